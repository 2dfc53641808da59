"""Judges a tree by running it on each of a range of process counts.

Every collective synchronises, and there are no wildcards, so one schedule decides a count. A run is
CORRECT, breaks one of the verifier's rules, or is UNJUDGED: it has undefined behaviour, runs too
long, or does something that the verifier is free to report or to let pass.
"""

import functools
import math
import operator
from dataclasses import dataclass

import tree as t

CORRECT = 'correct'
UNJUDGED = 'unjudged'
ENDLESS = 'too many steps'
NULL_COMMUNICATOR = 'a null communicator'
STEPS_FOR_A_PROCESS = 20000
DEEPEST_CALL = 80
LARGEST_COUNT = 300


@dataclass(frozen=True)
class Outcome:
    rule: str
    reason: str = ''

    @property
    def is_fault(self):
        return self.rule not in (CORRECT, UNJUDGED)


class Stop(Exception):
    """Ends the run with an outcome: the arguments are its rule and reason."""


class Ended(Exception):
    """Ends one process: the argument tells whether it takes the whole job with it."""


def divide(left, right):
    if right == 0:
        raise Stop(UNJUDGED, 'division by zero')
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPERATORS = {
    '+': operator.add, '-': operator.sub, '*': operator.mul, '/': divide,
    '%': lambda left, right: left - divide(left, right) * right, 'min': min, 'max': max,
    '==': operator.eq, '!=': operator.ne, '<': operator.lt, '<=': operator.le, '>': operator.gt,
    '>=': operator.ge, 'and': operator.and_, 'or': operator.or_,
    'SUM': operator.add, 'MIN': min, 'MAX': max,
}


def apply(name, left, right):
    result = OPERATORS[name](left, right)
    if not -2**31 <= result < 2**31:
        raise Stop(UNJUDGED, 'overflow')
    return result


class Cell:
    """An element of an array, which is a list of cells that its aliases share."""

    __slots__ = 'value', 'readers', 'writers'

    def __init__(self, value):
        self.value = value
        self.readers = self.writers = 0  # The pending operations that own it.

    def read(self):
        if self.writers:
            raise Stop('request', 'a buffer is read while an operation owns it')
        if self.value is None:
            raise Stop(UNJUDGED, 'an undefined value is read')
        return self.value

    def write(self, value):
        if self.readers or self.writers:
            raise Stop('request', 'a buffer is written while an operation owns it')
        self.value = value


class Communicator:
    def __init__(self, members):
        self.ranks = {member: rank for rank, member in enumerate(members)}
        self.calls = {member: 0 for member in members}
        self.meetings = []  # For the n-th collective, the parts that have arrived, by rank.
        self.freed_by = set()


class Part:
    """One process's part in a collective."""

    def __init__(self, kind, arguments=(), data=None):
        self.kind, self.arguments, self.data = kind, arguments, data
        self.sources = self.targets = ()
        self.is_complete = False
        self.result = None


def exchange(kind, arguments, data):
    """What each rank receives, given what each sends. None in a list is an undefined element."""
    count, name, root = arguments
    ranks = range(len(data))

    def combine(left, right):
        return [apply(name, a, b) for a, b in zip(left, right)]

    def piece(values, rank):
        return values[rank * count:(rank + 1) * count]

    if kind == 'bcast':
        return [data[root] for _ in ranks]
    if kind == 'scatter':
        return [piece(data[root], rank) for rank in ranks]
    if kind == 'alltoall':
        return [[value for sent in data for value in piece(sent, rank)] for rank in ranks]
    if kind in ('gather', 'allgather'):
        return [[value for sent in data for value in sent]] * len(data)
    if kind in ('reduce', 'allreduce'):
        return [functools.reduce(combine, data)] * len(data)
    prefixes = [data[0]]
    for sent in data[1:]:
        prefixes.append(combine(prefixes[-1], sent))
    return prefixes if kind == 'scan' else [[None] * count] + prefixes[:-1]


def split(members, choices):
    """Each rank's new communicator, given its colour and key."""
    groups = {}
    for rank in sorted(range(len(members)), key=lambda rank: choices[rank][1]):
        groups.setdefault(choices[rank][0], []).append(members[rank])
    made = {colour: Communicator(group) for colour, group in groups.items() if colour >= 0}
    return [made.get(colour) for colour, _ in choices]


def extents(kind, count, size, is_root):
    """How many elements a process sends and receives."""
    at_root = count if is_root else 0
    return {'bcast': (at_root, count), 'reduce': (count, at_root),
            'gather': (count, at_root * size), 'scatter': (at_root * size, count),
            'allgather': (count, count * size),
            'alltoall': (count * size, count * size)}.get(kind, (count, count))


class Job:
    def __init__(self, program, size):
        self.functions = {function.name: function for function in program.functions}
        self.world = Communicator(range(size))
        self.mismatch = None
        self.processes = [Process(self, program, number) for number in range(size)]

    def join(self, comm, number, part):
        position = comm.calls[number]
        comm.calls[number] += 1
        if position == len(comm.meetings):
            comm.meetings.append({})
        meeting = comm.meetings[position]
        other = next(iter(meeting.values()), part)
        if other.kind != part.kind:
            self.mismatch = self.mismatch or Outcome(
                'collective-order', f'{other.kind} meets {part.kind}')
        elif other.arguments != part.arguments:
            self.mismatch = self.mismatch or Outcome(
                'collective-argument',
                f'{part.kind} with count, operator and root {other.arguments} and {part.arguments}')
        else:
            meeting[comm.ranks[number]] = part
            if len(meeting) == len(comm.ranks):
                self.complete(comm, [meeting[rank] for rank in range(len(meeting))])

    @staticmethod
    def complete(comm, parts):
        first, data = parts[0], [part.data for part in parts]
        if first.kind in ('split', 'duplicate'):
            results = split(list(comm.ranks), data)
        elif first.arguments:
            results = exchange(first.kind.split()[-1], first.arguments, data)
        else:
            results = [()] * len(parts)
        for part, result in zip(parts, results):
            part.is_complete, part.result = True, result

    def run(self):
        awaited = {process.run(): None for process in self.processes}
        is_aborted = False
        while ready := [run for run, part in awaited.items() if not part or part.is_complete]:
            for run in ready:
                try:
                    awaited[run] = next(run)
                except Ended as ended:
                    is_aborted |= ended.args[0]
                    del awaited[run]
        if is_aborted:
            return Outcome(UNJUDGED, 'a mismatch in a job that aborts') if self.mismatch \
                else Outcome(CORRECT)
        if self.mismatch:
            return self.mismatch
        if awaited:
            kinds = sorted({part.kind for part in awaited.values()})
            return Outcome('deadlock', 'processes wait in ' + ', '.join(kinds))
        if any(process.communicators for process in self.processes):
            return Outcome(UNJUDGED, 'a communicator is not freed')
        return Outcome(CORRECT)


class Process:
    """Statements that may block are generators, which yield the Part they wait for."""

    def __init__(self, job, program, number):
        self.job, self.number = job, number
        self.globals = {name: [Cell(0) for _ in range(length)] for name, length in program.globals}
        self.variables = {}
        self.requests = set()
        self.stack = []  # The cells that go when their function returns.
        self.communicators = self.steps = self.depth = 0
        self.is_finalized = False

    def run(self):
        self.end((yield from self.call(self.job.functions['main'], ())), is_exit=False)

    def end(self, status, is_exit):
        if not self.is_finalized and not (is_exit and status):
            raise Stop('lifecycle', 'a process ends without finalize')
        raise Ended(not self.is_finalized)

    def value(self, node):
        return EXPRESSIONS[type(node)](self, node)

    def communicator(self, node):
        comm = self.value(node)
        if self.is_finalized:
            raise Stop('lifecycle', 'a call after finalize')
        if comm is None:
            raise Stop('invalid-argument', NULL_COMMUNICATOR)
        if self.number in comm.freed_by:
            raise Stop('invalid-argument', 'a freed communicator')
        return comm

    def cells(self, array, index, length=1):
        cells, first = self.value(array), self.value(index)
        if first < 0 or first + length > len(cells):
            raise Stop(UNJUDGED, 'an index out of bounds')
        return cells[first:first + length]

    def select(self, node):
        left, right = self.value(node.left), self.value(node.right)
        return left if self.value(node.condition) else right

    def binary(self, node):
        return apply(node.operator, self.value(node.left), self.value(node.right))

    def block(self, statements):
        """Returns None, or the Break or Return that leaves the block."""
        self.steps += len(statements) + 1
        if self.steps > STEPS_FOR_A_PROCESS:
            raise Stop(UNJUDGED, ENDLESS)
        for statement in statements:
            kind = type(statement)
            if kind in IMMEDIATE:
                IMMEDIATE[kind](self, statement)
            elif kind in (t.Break, t.Return):
                return statement
            elif jump := (yield from BLOCKING[kind](self, statement)):
                return jump
        return None

    def call(self, function, arguments):
        self.depth += 1
        if self.depth > DEEPEST_CALL:
            raise Stop(UNJUDGED, 'too deep a recursion')
        caller, height = self.variables, len(self.stack)
        self.variables = {name: value for (name, _), value in zip(function.parameters, arguments)}
        jump = yield from self.block(function.body)
        result = self.value(jump.value if jump else function.result)
        if any(cell.readers or cell.writers for cell in self.stack[height:]):
            raise Stop('request', 'a function returns while an operation owns its buffer')
        del self.stack[height:]
        self.variables = caller
        self.depth -= 1
        return result

    def run_assign(self, node):
        self.variables[node.name] = self.value(node.value)

    def run_array(self, node):
        value = self.value(node.value) if isinstance(node, t.Array) else None
        length = self.value(node.length)
        if not 0 <= length <= STEPS_FOR_A_PROCESS:
            raise Stop(UNJUDGED, 'an allocation fails')
        self.variables[node.name] = [Cell(value) for _ in range(length)]
        if isinstance(node, t.Array) and not node.on_heap:
            self.stack += self.variables[node.name]

    def run_store(self, node):
        self.cells(node.array, node.index)[0].write(self.value(node.value))

    def run_put(self, node):
        self.cells(node.table, node.index)[0].write(self.value(node.value))

    def run_abort(self, node):
        if isinstance(node, t.Abort) or not self.value(node.condition):
            if self.is_finalized:
                raise Stop(UNJUDGED, 'an abort after finalize')
            raise Ended(True)

    def run_if(self, node):
        return self.block(node.then if self.value(node.condition) else node.otherwise)

    def run_for(self, node):
        for index in range(self.value(node.start), self.value(node.stop)):
            self.variables[node.name] = index
            if jump := (yield from self.block(node.body)):
                return jump if isinstance(jump, t.Return) else None
        return None

    def run_while(self, node):
        while self.value(node.condition):
            if jump := (yield from self.block(node.body)):
                return jump if isinstance(jump, t.Return) else None
        return None

    def run_call(self, node):
        arguments = [self.value(argument) for argument in node.arguments]
        result = yield from self.call(self.value(node.callee), arguments)
        self.variables[node.name] = result

    def meet(self, comm, part):
        self.job.join(comm, self.number, part)
        yield part

    def run_split(self, node):
        part = Part('duplicate', data=(0, 0)) if isinstance(node, t.Duplicate) \
            else Part('split', data=(self.value(node.colour), self.value(node.key)))
        yield from self.meet(self.communicator(node.comm), part)
        self.variables[node.name] = part.result
        self.communicators += part.result is not None

    def run_free(self, node):
        comm = self.communicator(node.comm)
        if comm is self.job.world:
            raise Stop('invalid-argument', 'the world is freed')
        yield from self.meet(comm, Part('free'))
        comm.freed_by.add(self.number)
        self.communicators -= 1

    def run_finalize(self, _):
        if self.requests:
            raise Stop('request', 'a request is never completed')
        yield from self.meet(self.communicator(t.World()), Part('finalize'))
        self.is_finalized = True

    def take_buffers(self, node, comm, part):
        count, size = self.value(node.count), len(comm.ranks)
        root = node.root and self.value(node.root)
        if count < 0 or (node.root and not 0 <= root < size):
            raise Stop('invalid-argument', f'{node.kind} with count {count} and root {root}')
        sent, received = extents(node.kind, count, size, root == comm.ranks[self.number])
        send, receive = self.value(node.send), self.value(node.receive)
        if sent > len(send) or received > len(receive):
            raise Stop('invalid-argument', f'a buffer of {node.kind} is too small')
        part.arguments = count, node.operator and self.value(node.operator), root
        part.sources, part.targets = send[:sent], receive[:received]
        if node.send != node.receive and set(part.sources) & set(part.targets):
            raise Stop(UNJUDGED, 'buffers overlap')
        part.data = [cell.read() for cell in part.sources]
        for cell in part.targets:
            cell.write(None)
            cell.writers += 1
        for cell in part.sources:
            cell.readers += 1

    def run_collective(self, node):
        comm = self.communicator(node.comm)
        part = Part('non-blocking ' + node.kind if node.request else node.kind)
        if node.send:
            self.take_buffers(node, comm, part)
        self.job.join(comm, self.number, part)
        if node.request:
            self.variables[node.request] = part
            self.requests.add(part)
        else:
            yield from self.finish(part)

    def run_wait(self, node):
        part = self.value(node.request)
        if part not in self.requests:
            raise Stop(UNJUDGED, 'a request is completed twice')
        self.requests.remove(part)
        return self.finish(part)

    @staticmethod
    def finish(part):
        yield part
        for cell in part.sources:
            cell.readers -= 1
        for cell, value in zip(part.targets, part.result):
            cell.writers -= 1
            cell.value = value


EXPRESSIONS = {
    str: lambda process, name: name,
    t.Const: lambda process, node: node.value,
    t.Name: lambda process, node: process.variables[node.name],
    t.Global: lambda process, node: process.globals[node.name],
    t.Address: lambda process, node: process.job.functions[node.name],
    t.World: lambda process, node: process.job.world,
    t.Rank: lambda process, node: process.communicator(node.comm).ranks[process.number],
    t.Size: lambda process, node: len(process.communicator(node.comm).ranks),
    t.IsNull: lambda process, node: process.value(node.comm) is None,
    t.Not: lambda process, node: not process.value(node.condition),
    t.Load: lambda process, node: process.cells(node.array, node.index)[0].read(),
    t.Entry: lambda process, node: process.cells(node.table, node.index)[0].read(),
    t.View: lambda process, node: process.cells(node.array, node.offset, node.length),
    t.Binary: Process.binary, t.Compare: Process.binary, t.Logic: Process.binary,
    t.Select: Process.select,
}
IMMEDIATE = {
    t.Let: Process.run_assign, t.Assign: Process.run_assign, t.Array: Process.run_array,
    t.Store: Process.run_store, t.Abort: Process.run_abort, t.Assert: Process.run_abort,
    t.Table: Process.run_array, t.Put: Process.run_put,
    t.Exit: lambda process, node: process.end(node.status, is_exit=True),
}
BLOCKING = {
    t.If: Process.run_if, t.For: Process.run_for, t.While: Process.run_while,
    t.Call: Process.run_call, t.Collective: Process.run_collective, t.Wait: Process.run_wait,
    t.Split: Process.run_split, t.Duplicate: Process.run_split, t.Free: Process.run_free,
    t.Finalize: Process.run_finalize,
}


def run(program, size):
    """The outcome on one process count."""
    job = Job(program, size)
    try:
        return job.run()
    except Stop as stop:
        return Outcome(*stop.args)


def process_counts(program, every_up_to=0):
    """The small counts, and those near where a comparison with a constant may change."""
    counts = {*range(1, max(every_up_to, 9) + 1), 13}
    # A rank in a communicator made by `rank % 3` grows three times as slowly as the count.
    strides = (1, 2, 3) if t.find(program, t.Split) else (1,)
    for _, comparison in t.find(program, t.Compare):
        limit = max((node.value for _, node in t.find(comparison, t.Const)), default=0)
        divisor = math.prod(node.right.value for _, node in t.find(comparison, t.Binary)
                            if node.operator == '/' and isinstance(node.right, t.Const))
        counts.update((limit - 1, limit, limit + 1, limit + 2, limit * divisor + 1))
        counts.update(stride * (limit + 1) * divisor for stride in strides)
    return sorted(count for count in counts if 0 < count <= max(LARGEST_COUNT, every_up_to))


def judge(program, every_up_to=0):
    """The first fault in the range; failing that, the first run unjudged; or else CORRECT."""
    verdict = Outcome(CORRECT)
    for size in process_counts(program, every_up_to):
        outcome = run(program, size)
        if outcome.is_fault or outcome.reason == ENDLESS:  # More processes only take longer.
            return outcome
        if verdict.rule == CORRECT:
            verdict = outcome
    return verdict
