"""The idioms of large applications, for the generator: heap records, tables and wrappers."""

from dataclasses import replace

import tree as t
from scope import ONE, WORLD, ZERO, Scope, first, plus, when

TWO = t.Const(2)
COMM, SAME, MINE = t.Name('comm'), t.Name('same'), t.Name('mine')


def define_once(generator, function):
    if function not in generator.functions:
        generator.functions.append(function)
    return t.Address(function.name)


def call(generator, code, callee, *arguments):
    result = generator.name('result')
    code.append(t.Call(result.name, callee, arguments))
    return result


def table_of(generator, code, kind, entries):
    table = generator.name('table')
    code.append(t.Table(table.name, t.Const(len(entries)), kind))
    code += [t.Put(table, t.Const(index), entry) for index, entry in enumerate(entries)]
    return table


def new_record(record, table, index, same, mine):
    """A record's first field is the same on all processes, and its second differs."""
    return (t.Array(record.name, TWO, same, True), t.Store(record, ONE, mine),
            t.Put(table, index, record))


CONSTRUCTOR = t.Function(
    'construct', (('table', 'records'), ('same', 'int'), ('mine', 'int'), ('index', 'int')),
    new_record(t.Name('record'), t.Name('table'), t.Name('index'), SAME, MINE), ZERO)


def heap_records(generator, scope):
    """Records from one allocation site, in a loop or in a constructor that all share."""
    level, table, index = scope.comm(), generator.name('table'), generator.name('index')
    length = scope.pick(TWO, t.Const(3), plus(level.size, 1))
    code, body = [t.Table(table.name, length, 'records')], []
    same, mine = t.Binary('+', index, scope.number(level)), scope.different()
    if scope.chance(0.5):
        call(generator, body, define_once(generator, CONSTRUCTOR), table, same, mine, index)
    else:
        body += new_record(generator.name('record'), table, index, same, mine)
    record = generator.name('record')
    code += [t.For(index.name, ZERO, length, tuple(body)),
             t.Let(record.name, t.Entry(table, t.Binary('%', scope.number(level), length)))]
    fields = [(t.Load(record, ONE), None), (first(record), level)]
    if scope.chance(0.3):  # In this one record, the second field becomes the same too.
        code.append(t.Store(record, ONE, scope.number(level)))
        fields = [(t.Load(t.Entry(table, ZERO), ONE), None), fields[1], (fields[0][0], level)]
    scope.values += fields
    return code


def buffers_apart(generator, scope):
    """The root and the others each allocate the buffer of a broadcast."""
    comm, table, buffer = scope.comm(), generator.name('table'), generator.name('buffer')
    root, arms = scope.root(comm), []
    for value in scope.different(), ZERO:
        array = generator.name('array')
        arms.append((t.Array(array.name, TWO, value, True), t.Put(table, ZERO, array)))
    scope.values.append((t.Load(buffer, scope.small(0, 1)), comm))
    return [t.Table(table.name, ONE, 'records'), t.If(t.Compare('==', comm.rank, root), *arms),
            t.Let(buffer.name, t.Entry(table, ZERO)),
            t.Collective('bcast', comm.handle, buffer, buffer, TWO, root=root)]


def root_keeps(generator, scope):
    """The root packs and broadcasts in its branch; the others receive and unpack in theirs."""
    comm, values = scope.comm(), [generator.name('parameter') for _ in range(2)]
    code = [t.Let(value.name, scope.different()) for value in values]
    packed = generator.array(scope, code, 2, ZERO)
    slots = [t.Load(packed, index) for index in (ZERO, ONE)]
    broadcast = t.Collective('bcast', comm.handle, packed, packed, TWO, root=ZERO)
    pack = (t.Store(packed, slot.index, value) for slot, value in zip(slots, values))
    unpack = (t.Assign(value.name, slot) for slot, value in zip(slots, values))
    scope.values += [(value, comm) for value in values]
    return code + [t.If(t.Compare('==', comm.rank, ZERO), (*pack, broadcast), (broadcast, *unpack))]


def partial_fill(generator, scope):
    """A collective fills the first elements of an array, and a loop reads just those."""
    comm, count, index = scope.comm(), generator.name('count'), generator.name('index')
    code = [t.Let(count.name, scope.bound(comm))]
    array = generator.array(scope, code, plus(count, 2), scope.different())
    inner = scope.inner(comm)
    test = t.Compare(scope.pick('>', '=='), t.Load(array, index), scope.small(0, 2))
    return code + [
        scope.pick(t.Collective('bcast', comm.handle, array, array, count, root=ZERO),
                   t.Collective('allreduce', comm.handle, array, array, count, 'MAX')),
        t.For(index.name, ZERO, count, (t.If(test, generator.block(inner, 1), ()),))]


def wrapper(kind, **fields):
    value = t.Name('value')
    return t.Function('wrap_' + kind, (('comm', 'comm'), ('mine', 'int')),
                      (t.Array(value.name, ONE, MINE),
                       t.Collective(kind, COMM, value, value, ONE, **fields)), first(value))


WRAPPERS = wrapper('allreduce', operator='MAX'), wrapper('bcast', root=ZERO)


def wrapped_collectives(generator, scope):
    code = []
    for _ in range(scope.pick(1, 2, 3)):
        comm, callee = scope.comm(), define_once(generator, scope.pick(*WRAPPERS))
        scope.values.append((call(generator, code, callee, comm.handle, scope.different()), comm))
    return code


def error_code(generator, scope):
    """A failure on some processes is returned through calls, and ends in an abort."""
    callee = None
    for _ in range(scope.pick(1, 2)):
        inner = Scope(scope.random, WORLD, [WORLD], [], depth=scope.depth + 2, may_return=False)
        code = []
        inner.home = generator.member_of(inner, code, COMM, WORLD)
        if callee:
            status = call(generator, code, callee, COMM, MINE)
            code.append(when(t.Compare('!=', status, ZERO), t.Return(status)))
        else:
            code.append(when(t.Compare('>', MINE, scope.small(3, 8)), t.Return(scope.small(1))))
        callee = define_once(generator, t.Function(
            generator.name('step').name, (('comm', 'comm'), ('mine', 'int')),
            (*code, *generator.block(inner, 1)), ZERO))
    code = []
    status = call(generator, code, callee, scope.comm().handle, scope.different())
    return code + [when(t.Compare('!=', status, ZERO), t.Abort())]


def function_table(generator, scope):
    comm, code = scope.comm(), []
    table = table_of(generator, code, 'phases', [generator.callee(scope) for _ in range(2)])
    callee = t.Entry(table, t.Binary('%', scope.same(comm), TWO))
    return code + generator.call_on(scope, comm, callee)


def communicator_table(generator, scope):
    """Rows and columns in an array, and work along the one that an index picks, or along both."""
    inner, parent = scope.inner(WORLD, may_return=False), scope.comm()
    handles, chosen = [generator.name('comm') for _ in range(2)], generator.name('comm')
    width = scope.small(2, 3)
    code = [t.Split(handle.name, parent.handle, t.Binary(operator, parent.rank, width), parent.rank)
            for handle, operator in zip(handles, '/%')]
    table = table_of(generator, code, 'comms', handles)
    index = scope.pick(generator.name('index'), t.Binary('%', scope.same(parent), TWO))
    body = [t.Let(chosen.name, t.Entry(table, index))]
    generator.member_of(inner, body, chosen, parent)
    body += generator.block(inner)
    if isinstance(index, t.Name):
        body = [t.For(index.name, ZERO, TWO, tuple(body))]
    return code + body + [t.Free(handle) for handle in handles]


def leave_on_null(generator, scope):
    """All call a function that returns at once on those that a split has left out."""
    parent, handle, callee = scope.comm(), generator.name('comm'), generator.phase(scope)
    phase = generator.functions.pop()
    leave = when(t.IsNull(COMM), t.Return(ZERO))
    generator.functions.append(replace(phase, body=(leave, *phase.body)))
    colour = t.Select(scope.condition(None), ZERO, t.Const(-1))
    code = [t.Split(handle.name, parent.handle, colour, generator.key(scope, parent))]
    out = generator.array(scope, code, 1, ZERO)
    call(generator, code, callee, handle, scope.bound(parent), scope.different(), out)
    scope.values.append((first(out), None))
    return code + [when(t.Not(t.IsNull(handle)), t.Free(handle))]


# How often each idiom is chosen.
SIMPLE_IDIOMS = {heap_records: 4, buffers_apart: 2, root_keeps: 2, wrapped_collectives: 3}
NESTING_IDIOMS = {partial_fill: 3, error_code: 2, function_table: 2, communicator_table: 2,
                  leave_on_null: 2}
