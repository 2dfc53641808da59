"""Writes random programs out of the idioms of MPI programmers, meaning them to be correct.

Each idiom takes a Scope, returns statements, and adds to the scope what they declare.
"""

from dataclasses import replace

import applications
import tree as t
from scope import ONE, WORLD, ZERO, Comm, Scope, assign, first, plus, when

OPERATORS = ('SUM', 'MIN', 'MAX')
DEEPEST_NESTING = 3
PARAMETERS = (('comm', 'comm'), ('same', 'int'), ('mine', 'int'), ('out', 'array'))


class Generator:
    def __init__(self, random):
        self.random = random
        self.serial = 0
        self.budget = random.randint(3, 12)  # Idioms that may still hold others.
        self.functions = []
        self.phases = []  # The names of the functions that take PARAMETERS.
        self.globals = []
        self.shared = []  # Pairs of a global's element and its level.

    def name(self, stem):
        self.serial += 1
        return t.Name(f'{stem}{self.serial}')

    def array(self, scope, code, length, value):
        name = self.name('array')
        length = t.Const(length) if isinstance(length, int) else length
        code.append(t.Array(name.name, length, value, scope.chance(0.25)))
        return name

    def block(self, scope, most=2):
        return tuple(statement for _ in range(self.random.randint(1, most))
                     for statement in self.idiom(scope))

    def idiom(self, scope):
        self.budget -= 1
        idioms = dict(LOCAL_IDIOMS)
        if scope.together:
            idioms.update(SIMPLE_IDIOMS)
            if self.budget > 0 and scope.depth < DEEPEST_NESTING:
                idioms.update(NESTING_IDIOMS)
        return self.random.choices(list(idioms), list(idioms.values()))[0](self, scope)

    # Local work.

    def variable(self, scope):
        level = scope.pick(None, *scope.together)
        code, place = [], self.name('value')
        if scope.chance(0.5):
            code.append(t.Let(place.name, scope.number(level)))
        else:
            place = first(self.array(scope, code, 1, scope.number(level)))
        scope.values.append((place, level))
        scope.places.append((place, level))
        return code

    def update(self, scope):
        places = [(place, level) for place, level in scope.places
                  if level is None or level in scope.together]
        if not places:
            return self.variable(scope)
        place, level = scope.recent(places)
        change = assign(place, scope.pick(scope.number(level), plus(place, 1)))
        return [when(scope.condition(level), change) if scope.chance(0.4) else change]

    def record(self, scope):
        """An array used as a struct: a field that is the same next to one that differs."""
        code, level = [], scope.pick(scope.home, *scope.together)
        array = self.array(scope, code, 4, ZERO)
        same, different = map(t.Const, self.random.sample(range(4), 2))
        code.append(t.Store(array, same, scope.number(level)))
        if scope.chance(0.4):
            alias = self.name('alias')
            code.append(t.Let(alias.name, t.View(array, different, 1)))
            code.append(t.Store(alias, ZERO, scope.different()))
        else:
            code.append(t.Store(array, different, scope.different()))
        scope.values += [(t.Load(array, different), None), (t.Load(array, same), level)]
        return code

    def table(self, scope):
        """An array filled by a loop and read at a computed index."""
        code, index, length = [], self.name('index'), scope.small(2, 4)
        array = self.array(scope, code, length, ZERO)
        level = scope.pick(scope.home, *scope.together)
        entry = t.Store(array, index, t.Binary('+', index, scope.number(level)))
        code.append(t.For(index.name, ZERO, length, (entry,)))
        for each in None, level:
            result = self.name('entry')
            code.append(t.Let(result.name,
                              t.Load(array, t.Binary('%', scope.number(each), length))))
            scope.values.append((result, each))
        return code

    def helper(self, scope):
        """A function without communication, called with both kinds of number."""
        argument, function, code = t.Name('x'), self.name('helper').name, []
        test = t.Compare(scope.pick('<', '>', '=='), argument, scope.small())
        body = (when(test, t.Return(scope.small())),) if scope.chance(0.5) else ()
        result = t.Binary(scope.pick('+', '*', '/', '%'), argument, scope.small(2, 3))
        self.functions.append(t.Function(function, (('x', 'int'),), body, result))
        for level in None, scope.pick(scope.home, *scope.together):
            name = self.name('result')
            code.append(t.Call(name.name, t.Address(function), (scope.number(level),)))
            scope.values.append((name, level))
        return code

    def double_buffer(self, scope):
        """A write through a pointer to one of two arrays."""
        code, pointer = [], self.name('pointer')
        level = scope.pick(scope.home, *scope.together)
        arrays = [self.array(scope, code, 1, scope.number(level)) for _ in range(2)]
        scope.values.append((first(scope.pick(*arrays)), level))
        return code + [t.Let(pointer.name, t.Select(scope.condition(level), *arrays)),
                       t.Store(pointer, ZERO, scope.number(level))]

    def set_global(self, scope):
        """A global that one function sets, to be read by the caller."""
        setter, level = self.name('set').name, scope.pick(None, scope.home, *scope.together)
        place = first(t.Global(self.name('setting').name))
        self.globals.append((place.array.name, 1))
        self.functions.append(
            t.Function(setter, (('x', 'int'),), (assign(place, t.Name('x')),), ZERO))
        scope.values.append((place, level))
        scope.places.append((place, level))
        return [t.Call(self.name('result').name, t.Address(setter), (scope.number(level),))]

    def give_up(self, scope):
        comm = scope.recent(scope.known)
        rare = scope.pick(t.Compare('>', scope.different(), scope.small(4, 8)),
                          t.Compare('<', comm.size, t.Const(2)),
                          t.Compare('==', comm.rank, scope.small(3, 7)))
        return [scope.pick(when(rare, t.Abort()), when(rare, t.Exit(1)),
                           t.Assert(scope.opposite(rare)))]

    # Collectives.

    def barrier(self, scope):
        return self.start(scope, t.Collective('barrier', scope.comm().handle))

    def start(self, scope, collective):
        """The collective itself, or its non-blocking form with something to overlap."""
        if scope.chance(0.85):
            return [collective]
        request, overlap = self.name('request'), []
        if scope.chance(0.5):
            overlap = self.barrier(scope)
        return [replace(collective, request=request.name), *overlap, t.Wait(request)]

    def exchange(self, scope):
        comm, code = scope.comm(), []
        kind = scope.pick('bcast', 'bcast', 'bcast', 'allreduce', 'allreduce', 'allreduce',
                          'reduce', 'scan', 'allgather', 'gather', 'scatter', 'alltoall')
        length = scope.pick(1, 1, 2, 3)
        count = t.Const(length)
        if length > 1 and scope.chance(0.3):
            count = self.name('count')
            code.append(t.Let(count.name,
                              plus(t.Binary('%', scope.same(comm), t.Const(length)), 1)))
        whole = t.Binary('*', comm.size, t.Const(length)) if length > 1 else comm.size
        send = receive = self.array(
            scope, code, whole if kind in ('scatter', 'alltoall') else length, scope.different())
        if kind not in ('bcast', 'allreduce', 'scan') or scope.chance(0.2 + (kind != 'bcast') / 2):
            is_wide = kind in ('gather', 'allgather', 'alltoall')
            receive = self.array(scope, code, whole if is_wide else length,
                                 scope.pick(ZERO, scope.different()))
        operator = scope.pick(*OPERATORS) if kind in ('allreduce', 'reduce', 'scan') else None
        root = scope.root(comm) if kind in ('bcast', 'reduce', 'gather', 'scatter') else None
        code += self.start(
            scope, t.Collective(kind, comm.handle, send, receive, count, operator, root))
        index = scope.small(0, length - 1) if isinstance(count, t.Const) else ZERO
        if kind == 'allgather' and scope.chance(0.5):
            index = t.Binary('-', comm.size, ONE)
        level = comm if kind in ('bcast', 'allreduce', 'allgather') else None
        scope.values.append((t.Load(receive, index), level))
        return code

    def offset(self, scope):
        """An exclusive scan, whose result the first rank has to supply."""
        comm, code = scope.comm(), []
        send, receive = (self.array(scope, code, 1, value) for value in (scope.different(), ZERO))
        code += [t.Collective('exscan', comm.handle, send, receive, ONE, 'SUM'),
                 when(t.Compare('==', comm.rank, ZERO), t.Store(receive, ZERO, ZERO))]
        scope.values.append((first(receive), None))
        return code

    def parameters(self, scope):
        """The root packs and broadcasts; all unpack, or the root keeps its original."""
        comm, code = scope.comm(), []
        root, value, slot = self.name('root'), self.name('parameter'), scope.small(0, 1)
        code += [t.Let(root.name, scope.root(comm)), t.Let(value.name, ZERO)]
        packed, is_root = self.array(scope, code, 2, ZERO), t.Compare('==', comm.rank, root)
        unpack = assign(value, t.Load(packed, slot))
        code += [when(is_root, assign(value, plus(scope.different(), 1)),
                      t.Store(packed, slot, value)),
                 t.Collective('bcast', comm.handle, packed, packed, t.Const(2), root=root),
                 when(scope.opposite(is_root), unpack) if scope.chance(0.6) else unpack]
        scope.values.append((value, comm))
        return code

    def reduce_and_broadcast(self, scope):
        comm, code = scope.comm(), []
        send, total = (self.array(scope, code, 1, value) for value in (scope.different(), ZERO))
        root = scope.root(comm)
        code += [t.Collective('reduce', comm.handle, send, total, ONE, 'SUM', root),
                 t.Collective('bcast', comm.handle, total, total, ONE, root=root)]
        scope.values.append((first(total), comm))
        return code

    def agree(self, scope):
        """A variable in memory takes a local value, and is made the same again."""
        places = [(place, level) for place, level in scope.places
                  if isinstance(place, t.Load) and level in scope.together]
        if not places:
            return self.exchange(scope)
        place, level = scope.recent(places)
        part = place.array if place.index == ZERO else t.View(place.array, place.index, 1)
        scope.values.append((place, level))
        return [assign(place, scope.different()),
                scope.pick(t.Collective('allreduce', level.handle, part, part, ONE, 'MAX'),
                           t.Collective('bcast', level.handle, part, part, ONE, root=ZERO))]

    # Branches.

    def branch(self, scope):
        level = scope.comm()
        condition, then = scope.condition(level), self.block(scope.inner(level))
        return [t.If(condition, then, self.block(scope.inner(level)) if scope.chance(0.4) else ())]

    def local_branch(self, scope):
        return [when(scope.condition(None), *self.block(scope.inner(None)))]

    def twins(self, scope):
        """Two blocks with the same collectives and different local work."""
        common = self.block(scope.inner(WORLD, may_return=False))
        local = replace(scope.inner(None), places=[])
        return [(tuple(self.variable(local.inner(None))) if scope.chance(0.5) else ()) + common
                for _ in range(2)]

    def both_arms(self, scope):
        return [t.If(scope.condition(None), *self.twins(scope))]

    def related_conditions(self, scope):
        code, condition = [], scope.condition(None)
        if t.find(condition, (t.Load, t.Name)) and scope.places or scope.chance(0.3):
            flag = self.name('flag')  # The arms may change what the condition reads.
            code, condition = [t.Let(flag.name, condition)], flag
        one, other = self.twins(scope)
        return code + [t.If(condition, one, ()), t.If(scope.opposite(condition), other, ())]

    def three_roles(self, scope):
        rank, (one, other) = scope.recent(scope.known).rank, self.twins(scope)
        rest = t.If(t.Compare(scope.pick('<', '=='), rank, scope.small(1)), other, one)
        return [t.If(t.Compare('==', rank, ZERO), one, (rest,))]

    def everyone(self, scope):
        """A test of the rank that all pass at the sizes where it is reached."""
        comm, limit = scope.comm(), scope.small(1)
        body = self.block(scope.inner(comm))
        if scope.chance(0.3):
            return [t.If(t.Compare('<', comm.rank, comm.size), body, ())]
        return [when(t.Compare(scope.pick('<=', '=='), comm.size, limit),
                     t.If(t.Compare('<', comm.rank, limit), body, ()))]

    def leave(self, scope):
        if not scope.is_main:
            return (t.Return(scope.small()),)
        return t.Finalize(), scope.pick(t.Return(ZERO), t.Return(ZERO), t.Exit(0))

    def early_return(self, scope):
        if not scope.may_return or scope.home not in scope.together:
            return self.branch(scope)
        return [when(scope.condition(scope.home), *self.leave(scope))]

    # Loops.

    def for_loop(self, scope):
        level, index = scope.comm(), self.name('index')
        inner = scope.inner(level)
        inner.values.append((index, level))
        start, stop = scope.pick(ZERO, ZERO, ZERO, ONE), scope.bound(level)
        if scope.chance(0.08):  # Bounds that differ, with the same distance between them.
            start = scope.different()
            stop, inner.values[-1] = plus(start, 2), (index, None)
        body = self.block(inner)
        if scope.chance(0.1):
            body += (when(inner.condition(level), t.Break()),)
        return [t.For(index.name, start, stop, body)]

    def local_loop(self, scope):
        total, index, inner = self.name('total'), self.name('index'), scope.inner(None)
        body = self.block(inner, 1) + (assign(total, t.Binary('+', total, index)),)
        code = [t.Let(total.name, ZERO), t.For(index.name, ZERO, scope.bound(None), body)]
        scope.values.append((total, None))
        return code

    def each_root(self, scope):
        comm, code, index = scope.comm(), [], self.name('index')
        buffer = self.array(scope, code, 1, ZERO)
        body = (when(t.Compare('==', comm.rank, index), t.Store(buffer, ZERO, scope.different())),
                t.Collective('bcast', comm.handle, buffer, buffer, ONE, root=index))
        scope.values.append((first(buffer), comm))
        return code + [t.For(index.name, ZERO, comm.size, body)]

    def while_loop(self, scope):
        level, counter = scope.comm(), self.name('counter')
        start, condition, step = scope.pick(
            (ONE, t.Compare('<', counter, level.size), t.Binary('*', counter, t.Const(2))),
            (scope.bound(level), t.Compare('>', counter, ZERO), t.Binary('-', counter, ONE)))
        scope.values.append((counter, level))
        body = self.block(scope.inner(level)) + (assign(counter, step),)
        return [t.Let(counter.name, start), t.While(condition, body)]

    def converge(self, scope):
        """Iterates until an allreduce says that no process has work left."""
        comm, code = scope.comm(), []
        mine, most = (self.array(scope, code, 1, value) for value in (scope.bound(None), ONE))
        body = self.block(scope.inner(comm), 1) + (
            t.Store(mine, ZERO, t.Binary('/', first(mine), t.Const(2))),
            t.Collective('allreduce', comm.handle, mine, most, ONE, scope.pick('MAX', 'SUM')))
        if scope.chance(0.6):
            return code + [t.While(t.Compare('>', first(most), ZERO), body)]
        done = when(t.Compare('==', first(most), ZERO), t.Break())
        return code + [t.For(self.name('index').name, ZERO, t.Const(4), body + (done,))]

    # Communicators.

    def member_of(self, scope, code, handle, parent):
        """Adds a communicator to a scope, with its rank and size in variables or asked anew."""
        rank, size = t.Rank(handle), t.Size(handle)
        if scope.chance(0.7):
            names = self.name('rank'), self.name('size')
            code += [t.Let(names[0].name, rank), t.Let(names[1].name, size)]
            rank, size = names
        comm = Comm(handle, rank, size, parent)
        scope.known.append(comm)
        scope.together.append(comm)
        return comm

    def key(self, scope, parent):
        return scope.pick(parent.rank, parent.rank, ZERO, t.Binary('-', parent.size, parent.rank))

    def split(self, scope):
        inner, code, handles = scope.inner(WORLD, may_return=False), [], []
        parent = scope.comm()
        for _ in range(scope.pick(1, 1, 2)):
            handle, colour = self.name('comm'), self.name('colour')
            formula = scope.pick(t.Binary('%', parent.rank, scope.small(2, 3)),
                                 t.Binary('/', parent.rank, scope.small(2, 4)),
                                 t.Select(scope.condition(None), ONE, ZERO))
            code += [t.Let(colour.name, formula),
                     t.Split(handle.name, parent.handle, colour, self.key(scope, parent))]
            is_stable = not t.find(formula, t.Select)
            inner.values.append((formula if is_stable and scope.chance(0.3) else colour,
                                 self.member_of(inner, code, handle, parent)))
            handles.append(handle)
        return code + list(self.block(inner, 3)) + [t.Free(handle) for handle in handles]

    def row_or_column(self, scope):
        """A grid of processes, and work along the direction that a condition picks."""
        inner, parent = scope.inner(WORLD, may_return=False), scope.comm()
        row, column, chosen = (self.name(stem) for stem in ('row', 'column', 'comm'))
        width = scope.small(2, 3)
        code = [t.Split(handle.name, parent.handle, t.Binary(operator, parent.rank, width),
                        parent.rank) for handle, operator in ((row, '/'), (column, '%'))]
        code.append(t.Let(chosen.name, t.Select(scope.condition(parent), row, column)))
        self.member_of(inner, code, chosen, parent)
        return code + list(self.block(inner)) + [t.Free(row), t.Free(column)]

    def duplicate(self, scope):
        inner = scope.inner(WORLD, may_return=False)
        parent, handle = scope.comm(), self.name('comm')
        code = [t.Duplicate(handle.name, parent.handle)]
        self.member_of(inner, code, handle, parent)
        return code + list(self.block(inner)) + [t.Free(handle)]

    def subgroup(self, scope):
        """A split that leaves some processes out."""
        parent, handle, condition = scope.comm(), self.name('comm'), scope.condition(None)
        inner, body = scope.inner(None), []
        self.member_of(inner, body, handle, parent)
        body += [*self.block(inner), t.Free(handle)]
        colour = t.Select(condition, scope.pick(ZERO, ONE), t.Const(-1))
        return [t.Split(handle.name, parent.handle, colour, self.key(scope, parent)),
                when(scope.pick(condition, t.Not(t.IsNull(handle))), *body)]

    # Functions.

    def phase(self, scope):
        """Defines a function whose result, and what it writes to `out`, are the same over comm."""
        name, code = self.name('phase').name, []
        inner = Scope(self.random, WORLD, [WORLD], [], list(self.shared), depth=scope.depth + 1)
        comm = inner.home = self.member_of(inner, code, t.Name('comm'), WORLD)
        inner.values += [(t.Name('mine'), None), (t.Name('same'), comm)]
        is_recursive = scope.chance(0.2)
        if is_recursive:
            code.append(when(t.Compare('<=', t.Name('same'), ZERO), t.Return(ZERO)))
        code += self.block(inner)
        if is_recursive:
            less = scope.pick(t.Binary('-', t.Name('same'), ONE),
                              t.Binary('/', t.Name('same'), t.Const(2)))
            code.append(t.Call(self.name('result').name, t.Address(name),
                               (comm.handle, less, inner.different(), t.Name('out'))))
        if scope.chance(0.5):
            code.append(t.Store(t.Name('out'), ZERO, inner.number(comm)))
        result = inner.number(comm)
        if scope.chance(0.15):  # Some processes finish early, through the same collectives.
            last, result = tuple(self.barrier(inner)), scope.small()
            code += [when(inner.condition(None), *last, t.Return(result)), *last]
        self.functions.append(t.Function(name, PARAMETERS, tuple(code), result))
        self.phases.append(name)
        return t.Address(name)

    def callee(self, scope):
        if self.phases and scope.chance(0.4):
            return t.Address(self.random.choice(self.phases))
        return self.phase(scope)

    def call(self, scope):
        comm, callee = scope.comm(), self.callee(scope)
        if scope.chance(0.2):
            callee = t.Select(scope.condition(comm), callee, self.callee(scope))
        return self.call_on(scope, comm, callee)

    def call_on(self, scope, comm, callee):
        code, result = [], self.name('result')
        out = self.array(scope, code, 1, ZERO)
        code.append(t.Call(result.name, callee,
                           (comm.handle, scope.bound(comm), scope.different(), out)))
        scope.values += [(first(out), comm), (result, comm)]
        return code

    def program(self):
        scope, code = Scope(self.random, WORLD, [WORLD], [WORLD], is_main=True), []
        if scope.chance(0.3):
            self.globals.append(('state', 2))
            slots = [t.Load(t.Global('state'), index) for index in (ZERO, ONE)]
            code += [assign(slots[0], WORLD.rank), assign(slots[1], scope.number(WORLD))]
            self.shared = [(slots[0], None), (slots[1], WORLD)]
            scope.values += self.shared
            scope.places.append(self.shared[1])
        code += self.block(scope, 3)
        while self.budget > 0:
            code += self.idiom(scope)
        main = t.Function('main', (), (*code, t.Finalize()), ZERO)
        return t.Program(tuple(self.globals), (*self.functions, main))


# How often each idiom is chosen.
G = Generator
LOCAL_IDIOMS = {G.variable: 3, G.update: 4, G.record: 2, G.table: 1, G.helper: 1, G.give_up: 1,
                G.double_buffer: 1, G.set_global: 1}
SIMPLE_IDIOMS = {G.barrier: 8, G.exchange: 18, G.offset: 1, G.parameters: 4, G.agree: 3,
                 G.reduce_and_broadcast: 1, G.each_root: 1, **applications.SIMPLE_IDIOMS}
NESTING_IDIOMS = {G.branch: 12, G.local_branch: 3, G.both_arms: 4, G.related_conditions: 3,
                  G.three_roles: 1, G.everyone: 1, G.early_return: 4, G.for_loop: 8,
                  G.local_loop: 2, G.while_loop: 3, G.converge: 3, G.split: 8, G.duplicate: 2,
                  G.subgroup: 3, G.row_or_column: 1, G.call: 10, **applications.NESTING_IDIOMS}


def generate(random):
    return Generator(random).program()
