"""Every collective that moves data, in every form, and every reduce operator."""

import functools
import operator

from cases import BUFFER, UNTOUCHED, WIDTH, Case, assemble, view

COUNT = 2
UNDEFINED = [None] * COUNT


def block(values, rank):
    return values[rank * COUNT:(rank + 1) * COUNT]


def add_up(inputs):
    return [sum(column) for column in zip(*inputs)]


def concatenate(inputs, position=0):
    return [value for values in inputs for value in block(values, position)]


# Name: the operands after the communicator, and what a process receives, given every rank's input.
# The root is the last rank.
ONE_COUNT = "{send}, {recv}{amount}"
TWO_COUNTS = "{send}{amount}, {recv}{amount}"
COLLECTIVES = {
    "bcast": (ONE_COUNT + ", %last", lambda p, inputs: block(inputs[p.last], 0)),
    "reduce": (ONE_COUNT + ", %add, %last",
               lambda p, inputs: block(add_up(inputs), 0) if p.rank == p.last else []),
    "allreduce": (ONE_COUNT + ", %add", lambda p, inputs: block(add_up(inputs), 0)),
    "scan": (ONE_COUNT + ", %add", lambda p, inputs: block(add_up(inputs[:p.rank + 1]), 0)),
    "exscan": (ONE_COUNT + ", %add",
               lambda p, inputs: block(add_up(inputs[:p.rank]), 0) if p.rank else UNDEFINED),
    "reduceScatter": (ONE_COUNT + ", %add", lambda p, inputs: block(add_up(inputs), p.rank)),
    "scatter": (TWO_COUNTS + ", %last", lambda p, inputs: block(inputs[p.last], p.rank)),
    "gather": (TWO_COUNTS + ", %last",
               lambda p, inputs: concatenate(inputs) if p.rank == p.last else []),
    "allgather": (TWO_COUNTS, lambda p, inputs: concatenate(inputs)),
    "alltoall": (TWO_COUNTS, lambda p, inputs: concatenate(inputs, p.rank)),
}


def call(name, is_blocking, send, recv, amount=f", %c{COUNT}_i64, %int"):
    operands = COLLECTIVES[name][0].format(send=send, recv=recv, amount=amount)
    text = f"spmd.{name}(%comm, {operands})"
    return text if is_blocking else f"%req = {text} {{isBlocking = false}}\nspmd.wait(%req)"


def deliver(name, process, source=slice(None), target=slice(None), before=None):
    inputs = [process.sent_by(rank)[source] for rank in range(process.size)]
    buffer = before or [UNTOUCHED] * WIDTH
    for position, value in zip(range(WIDTH)[target], COLLECTIVES[name][1](process, inputs)):
        buffer[position] = value
    return buffer


def deliver_in_place(name, process):
    """As MPI_IN_PLACE: a process's own part of gathered or scattered data stays in its slot."""
    own = process.sent_by(process.rank)
    is_root = process.rank == process.last
    if name == "allgather" or (name == "gather" and is_root):
        gathered = [value for rank in range(process.size) for value in block(
            process.sent_by(rank), rank if name == "allgather" or rank == process.last else 0)]
        return gathered + own[len(gathered):]
    if name == "scatter" and is_root:
        return own
    if name == "reduceScatter":
        own[:COUNT * process.size] = UNDEFINED * process.size
    return deliver(name, process, before=own)


def list_forms(name, is_blocking):
    prefix = name if is_blocking else f"{name}_nonblocking"
    copy = f"memref.copy %send, %recv : {BUFFER} to {BUFFER}"
    yield Case(prefix, lambda p: deliver(name, p), call(name, is_blocking, "%send", "%recv"))
    yield Case(f"{prefix}_in_place", lambda p: deliver_in_place(name, p),
               copy, call(name, is_blocking, "%recv", "%recv"))
    if not COLLECTIVES[name][0].startswith(ONE_COUNT):
        return
    sent = 4 * COUNT if name == "reduceScatter" else COUNT
    yield Case(f"{prefix}_without_count",
               lambda p: deliver(name, p, slice(3, None), slice(5, None)),
               view("%from", "%send", 3, sent, 1), view("%to", "%recv", 5, COUNT, 1),
               call(name, is_blocking, "%from", "%to", ""))
    yield Case(f"{prefix}_strided",
               lambda p: deliver(name, p, slice(1, None, 2), slice(2, None, 3)),
               view("%from", "%send", 1, sent, 2), view("%to", "%recv", 2, COUNT, 3),
               call(name, is_blocking, "%from", "%to", ""))
    if name != "reduceScatter":
        part = slice(1, None, 4)
        yield Case(f"{prefix}_strided_in_place",
                   lambda p: deliver(name, p, part, part, p.sent_by(p.rank)),
                   copy, view("%part", "%recv", 1, COUNT, 4),
                   call(name, is_blocking, "%part", "%part", ""))


OTHER_FORMS = [
    Case("barriers", lambda p: [], """
        spmd.barrier(%comm)
        %req = spmd.barrier(%comm) {isBlocking = false}
        spmd.wait(%req)
    """),
    Case("count_of_zero", lambda p: [],
         call("allreduce", True, "%send", "%recv", ", %c0_i64, %int")),
    Case("pointers", lambda p: deliver("alltoall", p), f"""
        %from = "polygeist.memref2pointer"(%send) : ({BUFFER}) -> !llvm.ptr
        %to = "polygeist.memref2pointer"(%recv) : ({BUFFER}) -> !llvm.ptr
    """, call("alltoall", True, "%from", "%to")),
    Case("in_place_under_two_names", lambda p: deliver_in_place("allreduce", p), f"""
        memref.copy %send, %recv : {BUFFER} to {BUFFER}
        %alias = memref.cast %recv : {BUFFER} to memref<?xi32>
    """, call("allreduce", True, "%alias", "%recv")),
    Case("send_buffer_is_kept", lambda p: p.sent_by(p.rank),
         call("bcast", True, "%send", "%recv"), call("reduceScatter", True, "%send", "%recv"),
         f"memref.copy %send, %recv : {BUFFER} to {BUFFER}"),
    Case("completed_in_reverse",
         lambda p: deliver("scan", p)[:COUNT] + deliver("bcast", p)[:COUNT],
         view("%second", "%recv", COUNT, COUNT, 1), view("%first", "%recv", 0, COUNT, 1), f"""
        %a = spmd.scan(%comm, %send, %first, %c{COUNT}_i64, %int, %add) {{isBlocking = false}}
        %b = spmd.bcast(%comm, %send, %second, %c{COUNT}_i64, %int, %last) {{isBlocking = false}}
        spmd.wait(%b)
        spmd.wait(%a)
    """),
]

OPERATORS = {
    "SUM": operator.add, "PROD": operator.mul, "MIN": min, "MAX": max,
    "LAND": lambda a, b: bool(a and b), "LOR": lambda a, b: bool(a or b),
    "LXOR": lambda a, b: bool(a) != bool(b),
    "BAND": operator.and_, "BOR": operator.or_, "BXOR": operator.xor,
}
# A row for each world rank. No two operators agree on them, and every result fits in an i8.
OPERANDS = [[3, 0, -2, 5, 0], [2, 0, 1, -3, 0], [-5, 6, 0, 2, 0], [3, 0, -1, 4, 0]]
# Type: the casts from i32 and back, and the operators that are tried.
ARITHMETIC = ("SUM", "PROD", "MIN", "MAX")
ELEMENT_TYPES = {
    "i8": ("trunci", "extsi", ARITHMETIC + ("BXOR",)),
    "i16": ("trunci", "extsi", ARITHMETIC),
    "i32": ("bitcast", "bitcast", tuple(OPERATORS)),
    "i64": ("extsi", "trunci", ARITHMETIC + ("LOR",)),
    "index": ("index_cast", "index_cast", ("SUM", "MIN")),
    "f32": ("sitofp", "fptosi", ARITHMETIC),
    "f64": ("sitofp", "fptosi", ARITHMETIC),
}


def make_operator_case(name, element):
    there, back, _ = ELEMENT_TYPES[element]
    # With one process nothing is combined, so of a logical result only the truth is defined.
    is_logical = name.startswith("L")

    def result(process):
        columns = zip(*(OPERANDS[member] for member in process.members))
        values = [functools.reduce(OPERATORS[name], column) for column in columns]
        return map(bool, values) if is_logical else values

    return Case(f"{name.lower()}_of_{element}", result, f"""
        %world = spmd.commWorld()
        %world_rank = spmd.getRankInComm(%world)
        %row = arith.index_cast %world_rank : i32 to index
        %table = memref.get_global @operands : memref<4x5xi32>
        %in = memref.alloca() : memref<5x{element}>
        %out = memref.alloca() : memref<5x{element}>
        scf.for %i = %c0 to %c5 step %c1 {{
          %given = memref.load %table[%row, %i] : memref<4x5xi32>
          %typed = arith.{there} %given : i32 to {element}
          memref.store %typed, %in[%i] : memref<5x{element}>
        }}
        %operator = spmd.constReduceOp() {{stringAttr = "{name}"}}
        spmd.allreduce(%comm, %in, %out, %operator)
        scf.for %i = %c0 to %c5 step %c1 {{
          %typed = memref.load %out[%i] : memref<5x{element}>
          %value = arith.{back} %typed : {element} to i32
          %truth = arith.minui %value, %c1_i32 : i32
          memref.store {"%truth" if is_logical else "%value"}, %recv[%i] : {BUFFER}
        }}
    """)


def make_collectives():
    return assemble([case for name in COLLECTIVES for is_blocking in (True, False)
                     for case in list_forms(name, is_blocking)] + OTHER_FORMS)


def make_operators():
    table = f'memref.global "private" constant @operands : memref<4x5xi32> = dense<{OPERANDS}>\n\n'
    return assemble([make_operator_case(name, element)
                     for element, (_, _, names) in ELEMENT_TYPES.items() for name in names], table)
