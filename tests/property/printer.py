"""Prints a tree as IR text: in `scf` form, or in `cf` form where a function jumps."""

import tree as t

COMM = '!spmd.comm'
ANY_ARRAY = 'memref<?xi32, strided<[1], offset: ?>>'
RECORD = 'memref<?xi32>'
PHASE = f'({COMM}, i32, i32, {ANY_ARRAY}) -> i32'
TABLES = {'records': f'memref<?x{RECORD}>', 'comms': f'memref<?x{COMM}>',
          'phases': f'memref<?x{PHASE}>'}
TYPES = {'int': 'i32', 'comm': COMM, 'array': ANY_ARRAY, **TABLES}
ARITHMETIC = {'+': 'addi', '-': 'subi', '*': 'muli', '/': 'divsi', '%': 'remsi',
              'min': 'minsi', 'max': 'maxsi', 'and': 'andi', 'or': 'ori'}
PREDICATES = {'==': 'eq', '!=': 'ne', '<': 'slt', '<=': 'sle', '>': 'sgt', '>=': 'sge'}
TWO_COUNTS = ('gather', 'scatter', 'allgather', 'alltoall')


class IllFormed(Exception):
    """The tree breaks the rules of scope, as a mutant or a shrunk tree may."""


def look_up(table, name):
    if name not in table:
        raise IllFormed(name)
    return table[name]


def signature(function):
    return '({}) -> i32'.format(', '.join(TYPES[kind] for _, kind in function.parameters))


class Printer:
    """What both forms share. A value is a pair of its IR name and its type."""

    def __init__(self, program):
        self.functions = {function.name: function for function in program.functions}
        self.globals = dict(program.globals)
        self.lines = []
        self.depth = 1
        self.serial = 0
        self.variables = {}

    def line(self, text):
        self.lines.append('  ' * self.depth + text)

    def fresh(self, stem='%'):
        self.serial += 1
        return f'{stem}{self.serial}'

    def define(self, text, kind='i32'):
        name = self.fresh()
        self.line(f'{name} = {text}')
        return name, kind

    def declare(self, name, value):
        if name in self.variables:
            raise IllFormed(name)
        self.variables[name] = value

    def value(self, expression):
        return getattr(self, 'print_' + type(expression).__name__.lower())(expression)

    def operand(self, expression):
        return self.value(expression)[0]

    def widened(self, expression, kind='index'):
        if isinstance(expression, t.Const):
            return self.define(f'arith.constant {expression.value} : {kind}')[0]
        cast = 'index_cast' if kind == 'index' else 'extsi'
        return self.define(f'arith.{cast} {self.operand(expression)} : i32 to {kind}')[0]

    def general(self, expression):
        """A value whose type, if it is an array, tells neither its length nor its offset."""
        name, kind = self.value(expression)
        if kind.startswith('memref') and kind not in TYPES.values():
            return self.define(f'memref.cast {name} : {kind} to {ANY_ARRAY}', ANY_ARRAY)
        return name, kind

    def print_const(self, node):
        return self.define(f'arith.constant {node.value} : i32')

    def print_name(self, node):
        return look_up(self.variables, node.name)

    def print_global(self, node):
        kind = f'memref<{look_up(self.globals, node.name)}xi32>'
        return self.define(f'memref.get_global @{node.name} : {kind}', kind)

    def print_address(self, node):
        kind = signature(look_up(self.functions, node.name))
        return self.define(f'func.constant @{node.name} : {kind}', kind)

    def print_world(self, _):
        return self.define('spmd.commWorld()', COMM)

    def print_rank(self, node):
        return self.define(f'spmd.getRankInComm({self.operand(node.comm)})')

    def print_size(self, node):
        return self.define(f'spmd.getSizeOfComm({self.operand(node.comm)})')

    def print_isnull(self, node):
        return self.define(f'spmd.commIsNull({self.operand(node.comm)})', 'i1')

    def print_binary(self, node):
        left, (right, kind) = self.operand(node.left), self.value(node.right)
        return self.define(f'arith.{ARITHMETIC[node.operator]} {left}, {right} : {kind}', kind)

    print_logic = print_binary

    def print_compare(self, node):
        left, right = self.operand(node.left), self.operand(node.right)
        return self.define(f'arith.cmpi {PREDICATES[node.operator]}, {left}, {right} : i32', 'i1')

    def print_not(self, node):
        true, _ = self.define('arith.constant true')
        return self.define(f'arith.xori {self.operand(node.condition)}, {true} : i1', 'i1')

    def print_select(self, node):
        condition = self.operand(node.condition)
        (left, kind), (right, _) = self.general(node.left), self.general(node.right)
        return self.define(f'arith.select {condition}, {left}, {right} : {kind}', kind)

    def print_load(self, node):
        array, kind = self.value(node.array)
        return self.define(f'memref.load {array}[{self.widened(node.index)}] : {kind}')

    def print_entry(self, node):
        table, kind = self.value(node.table)
        return self.define(f'memref.load {table}[{self.widened(node.index)}] : {kind}',
                           kind.removeprefix('memref<?x').removesuffix('>'))

    def print_view(self, node):
        array, kind = self.value(node.array)
        view = f'memref<{node.length}xi32, strided<[1], offset: ?>>'
        return self.define(f'memref.subview {array}[{self.widened(node.offset)}] [{node.length}] '
                           f'[1] : {kind} to {view}', view)

    def print_let(self, node):
        self.declare(node.name, self.value(node.value))

    def print_assign(self, node):
        look_up(self.variables, node.name)
        self.variables[node.name] = self.value(node.value)

    def print_array(self, node):
        value = self.operand(node.value)
        allocate = 'memref.alloc' if node.on_heap else 'memref.alloca'
        if isinstance(node.length, t.Const):
            kind = f'memref<{node.length.value}xi32>'
            array, _ = self.define(f'{allocate}() : {kind}')
            for index in range(node.length.value):
                self.line(f'memref.store {value}, {array}[{self.widened(t.Const(index))}] : {kind}')
        else:
            kind = 'memref<?xi32>'
            zero, one, length = map(self.widened, (t.Const(0), t.Const(1), node.length))
            array, _ = self.define(f'{allocate}({length}) : {kind}')
            index = self.fresh()
            self.line(f'scf.for {index} = {zero} to {length} step {one} {{')
            self.line(f'  memref.store {value}, {array}[{index}] : {kind}')
            self.line('}')
        self.declare(node.name, (array, kind))

    def print_store(self, node):
        value, (array, kind) = self.operand(node.value), self.value(node.array)
        self.line(f'memref.store {value}, {array}[{self.widened(node.index)}] : {kind}')

    def print_table(self, node):
        kind = TABLES[node.kind]
        self.declare(node.name,
                     self.define(f'memref.alloc({self.widened(node.length)}) : {kind}', kind))

    def print_put(self, node):
        (value, value_kind), (table, kind) = self.value(node.value), self.value(node.table)
        if kind == TABLES['records']:
            value, _ = self.define(f'memref.cast {value} : {value_kind} to {RECORD}')
        self.line(f'memref.store {value}, {table}[{self.widened(node.index)}] : {kind}')

    def print_call(self, node):
        arguments = ', '.join(self.general(argument)[0] for argument in node.arguments)
        if isinstance(node.callee, t.Address):
            kind = signature(look_up(self.functions, node.callee.name))
            call = f'func.call @{node.callee.name}'
        else:
            pointer, kind = self.value(node.callee)
            call = f'func.call_indirect {pointer}'
        self.declare(node.name, self.define(f'{call}({arguments}) : {kind}'))

    def print_exit(self, node):
        self.line(f'func.call @exit({self.operand(t.Const(node.status))}) : (i32) -> ()')

    def print_abort(self, _):
        self.line(f'spmd.abort({self.operand(t.World())}, {self.operand(t.Const(1))})')

    def print_assert(self, node):
        self.line(f'cf.assert {self.operand(node.condition)}, "failed"')

    def print_collective(self, node):
        operands = [self.operand(node.comm)]
        if node.send:
            send = self.operand(node.send)
            receive = send if node.receive == node.send else self.operand(node.receive)
            amount = [self.widened(node.count, 'i64'),
                      self.define('spmd.constDatatype() {typeAttr = i32}')[0]]
            operands += [send, *(amount if node.kind in TWO_COUNTS else []), receive, *amount]
        if node.operator:
            operands.append(self.operator(node.operator))
        if node.root:
            operands.append(self.operand(node.root))
        text = f'spmd.{node.kind}({", ".join(operands)})'
        if node.request:
            self.declare(node.request, self.define(text + ' {isBlocking = false}', '!spmd.req'))
        else:
            self.line(text)

    def operator(self, choice):
        """A reduction operator: its name, or a Select between names."""
        if isinstance(choice, str):
            return self.define(f'spmd.constReduceOp() {{stringAttr = "{choice}"}}')[0]
        operands = self.operand(choice.condition), *map(self.operator, (choice.left, choice.right))
        return self.define(f'arith.select {", ".join(operands)} : !spmd.reduceOp')[0]

    def print_wait(self, node):
        self.line(f'spmd.wait({self.operand(node.request)})')

    def print_split(self, node):
        operands = ', '.join(map(self.operand, (node.comm, node.colour, node.key)))
        self.declare(node.name, self.define(f'spmd.commSplit({operands})', COMM))

    def print_duplicate(self, node):
        self.declare(node.name, self.define(f'spmd.commDup({self.operand(node.comm)})', COMM))

    def print_free(self, node):
        self.line(f'spmd.commDestroy({self.operand(node.comm)})')

    def print_finalize(self, _):
        self.line('spmd.finalize()')

    def carried(self, node):
        """The variables in scope that a branch or loop assigns, which are all numbers."""
        assigned = {assign.name for _, assign in t.find(node, t.Assign)}
        return [name for name in self.variables if name in assigned]

    def current(self, names):
        return ', '.join(self.variables[name][0] for name in names)

    def typed(self, names):
        return f'{self.current(names)} : {", ".join(["i32"] * len(names))}' if names else ''

    def rename(self, names):
        """Gives the variables new IR names, for results or block arguments to define."""
        for name in names:
            self.variables[name] = self.fresh(), 'i32'
        return [self.variables[name][0] for name in names]

    def function(self, function):
        for name, kind in function.parameters:
            self.declare(name, (f'%{name}', TYPES[kind]))
        parameters = ', '.join(f'%{name}: {TYPES[kind]}' for name, kind in function.parameters)
        visibility = '' if function.name == 'main' else 'private '
        self.lines.append(f'func.func {visibility}@{function.name}({parameters}) -> i32 {{')
        if function.name == 'main':
            self.line('spmd.init()')
        for statement in function.body:
            self.value(statement)
        self.line(f'return {self.operand(function.result)} : i32')
        return self.lines + ['}']


class StructuredPrinter(Printer):
    def region(self, statements, carried, outer):
        self.depth += 1
        for statement in statements:
            self.value(statement)
        self.line(f'scf.yield {self.typed(carried)}'.rstrip())
        self.depth -= 1
        self.variables = dict(outer)

    def results(self, carried):
        """The text that defines an operation's results, their types, and the scope after it."""
        before = dict(self.variables)
        names = ', '.join(self.rename(carried))
        after, self.variables = self.variables, before
        return names and names + ' = ', '({})'.format(', '.join(['i32'] * len(carried))), after

    def initial(self, carried):
        values = [self.variables[name][0] for name in carried]
        return ', '.join(f'{new} = {old}' for new, old in zip(self.rename(carried), values))

    def print_if(self, node):
        condition, carried = self.operand(node.condition), self.carried(node)
        results, types, after = self.results(carried)
        self.line(f'{results}scf.if {condition}{f" -> {types}" if carried else ""} {{')
        self.region(node.then, carried, dict(self.variables))
        if node.otherwise or carried:
            self.line('} else {')
            self.region(node.otherwise, carried, after)
        self.line('}')
        self.variables = after

    def print_for(self, node):
        start, stop, step = map(self.widened, (node.start, node.stop, t.Const(1)))
        carried, index = self.carried(node), self.fresh()
        results, types, after = self.results(carried)
        arguments = f' iter_args({self.initial(carried)}) -> {types}' if carried else ''
        self.line(f'{results}scf.for {index} = {start} to {stop} step {step}{arguments} {{')
        self.depth += 1
        self.declare(node.name, self.define(f'arith.index_cast {index} : index to i32'))
        self.depth -= 1
        self.region(node.body, carried, after)
        self.line('}')

    def print_while(self, node):
        carried = self.carried(node)
        results, types, after = self.results(carried)
        arguments = f'({self.initial(carried)}) ' if carried else ''
        self.line(f'{results}scf.while {arguments}: {types} -> {types} {{')
        self.depth += 1
        self.line(f'scf.condition({self.operand(node.condition)}) {self.typed(carried)}'.rstrip())
        self.depth -= 1
        self.line('} do {')
        if carried:
            self.line('^body({}):'.format(', '.join(f'{n}: i32' for n in self.rename(carried))))
        self.region(node.body, carried, after)
        self.line('}')


class BranchingPrinter(Printer):
    def __init__(self, program):
        super().__init__(program)
        self.loop_exits = []

    def target(self, label, carried):
        return f'{label}({self.typed(carried)})' if carried else label

    def start(self, label, carried=()):
        arguments = ', '.join(f'{name}: i32' for name in self.rename(carried))
        self.lines.append(f'{label}({arguments}):' if carried else f'{label}:')

    def arm(self, label, statements, successor, carried):
        """Prints a block that goes on to the successor, unless it jumps elsewhere."""
        outer = dict(self.variables)
        self.start(label)
        for statement in statements:
            if isinstance(statement, t.Return):
                self.line(f'return {self.operand(statement.value)} : i32')
                break
            if isinstance(statement, t.Break):
                if not self.loop_exits:
                    raise IllFormed('break')
                self.line(f'cf.br {self.target(*self.loop_exits[-1])}')
                break
            self.value(statement)
        else:
            self.line(f'cf.br {self.target(successor, carried)}')
        self.variables = outer

    def print_return(self, _):
        raise IllFormed('a jump outside any branch')

    print_break = print_return

    def print_if(self, node):
        then, otherwise, join = (self.fresh('^bb') for _ in range(3))
        carried = self.carried(node)
        self.line(f'cf.cond_br {self.operand(node.condition)}, {then}, {otherwise}')
        self.arm(then, node.then, join, carried)
        self.arm(otherwise, node.otherwise, join, carried)
        self.start(join, carried)

    def print_for(self, node):
        counter, stop = t.Name(node.name), t.Name(node.name + '.stop')
        self.declare(stop.name, self.value(node.stop))
        self.declare(counter.name, self.value(node.start))
        step = t.Assign(node.name, t.Binary('+', counter, t.Const(1)))
        self.print_while(t.While(t.Compare('<', counter, stop), node.body + (step,)))
        del self.variables[counter.name], self.variables[stop.name]

    def print_while(self, node):
        head, body, end = (self.fresh('^bb') for _ in range(3))
        carried = self.carried(node)
        self.line(f'cf.br {self.target(head, carried)}')
        self.start(head, carried)
        self.line(f'cf.cond_br {self.operand(node.condition)}, {body}, {self.target(end, carried)}')
        self.loop_exits.append((end, carried))
        self.arm(body, node.body, head, carried)
        self.loop_exits.pop()
        self.start(end, carried)


def print_program(program):
    """Returns the IR text, or raises IllFormed."""
    lines = [f'memref.global "private" @{name} : memref<{length}xi32> = dense<0>'
             for name, length in program.globals]
    for function in program.functions:
        form = BranchingPrinter if t.find(function, (t.Return, t.Break)) else StructuredPrinter
        lines += form(program).function(function)
    text = '\n'.join(lines) + '\n'
    return ('func.func private @exit(i32)\n' if '@exit(' in text else '') + text


def is_well_formed(program):
    try:
        print_program(program)
    except IllFormed:
        return False
    return True
