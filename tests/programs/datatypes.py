"""Derived datatypes, the program's own operators, pairs and complex numbers."""

from functools import reduce

from cases import BUFFER, UNTOUCHED, Case, assemble, store
from groups import define_list
from messages import LATER, spread
from program import define_function
from vectors import in_both_forms

# %spaced has the values 0 and 2 of every 3, and %woven 0 and 4, with the next value at 1.
TYPES = """
    %spaced = spmd.typeVector(%c2_i64, %c1_i64, %c8_i64, %int)
    %wide = spmd.typeVector(%c2_i64, %c1_i64, %c16_i64, %int)
    %woven = spmd.typeResized(%wide, %c0_i64, %c4_i64)
    spmd.typeFree(%wide)
    spmd.typeCommit(%spaced)
    spmd.typeCommit(%woven)
"""
ONES = define_list("%ones", 1, 1, 1, 1) + define_list("%ranks", 0, 1, 2, 3)


def measure(first, kind):
    names = [f"{kind}_{word}" for word in ("size", "lower", "extent")]
    return (f"{names[0]} = spmd.typeSize({kind})\n"
            f"{names[1]}, {names[2]} = spmd.typeExtent({kind})\n"
            + "".join(f"{name}32 = arith.trunci {name} : i64 to i32\n" for name in names)
            + store(first, *(f"{name}32" for name in names)))


def woven(p, part_of):
    return spread([part_of(rank)[i] for i in (0, 1) for rank in range(p.size)],
                  [4 * i + rank for i in (0, 1) for rank in range(p.size)])


def subarray(name, is_row_major, positions):
    return Case(name, lambda p: [p.from_left[i] for i in positions], define_list("%sizes", 3, 5),
                define_list("%subsizes", 2, 2), define_list("%starts", 1, 2), f"""
        %order = arith.constant {str(is_row_major).lower()}
        %tile = spmd.typeSubarray(%c2_i32, %sizes, %subsizes, %starts, %order, %int)
        spmd.typeCommit(%tile)
        spmd.sendrecv(%comm, %send, %c1_i64, %tile, %right, %c0_i32,
                      %recv, %c4_i64, %int, %left, %c0_i32)
    """)


DERIVED = [
    Case("sizes_and_extents", lambda p: [8, 0, 12, 8, 0, 4, 12, 8, 16, 8, -8, 12, 12, 0, 16], TYPES,
         "%double = spmd.constDatatype() {typeAttr = f64}", define_list("%lengths", 1, 1),
         define_list("%offsets", 8, 16, element="i64"),
         define_list("%types", "%double", "%int", element="!spmd.datatype"), """
        %record = spmd.typeStruct(%c2_i32, %lengths, %offsets, %types)
        %falling = spmd.typeVector(%c2_i64, %c1_i64, %c-8_i64, %int)
        %pair = spmd.constDatatype() {typeAttr = !llvm.struct<(f64, i32)>}
    """, *(measure(3 * i, kind)
           for i, kind in enumerate(("%spaced", "%woven", "%record", "%falling", "%pair")))),
    Case("message_outlives_its_datatypes",
         lambda p: spread([p.from_left[i] for i in (0, 4, 1, 5)] + [2], [0, 2, 3, 5, 9]),
         TYPES, f"""
        %sending = spmd.send(%comm, %send, %c2_i64, %woven, %right, %c0_i32) {LATER}
        %receiving = spmd.recv(%comm, %recv, %c3_i64, %spaced, %left, %c0_i32) {LATER}
        spmd.typeFree(%spaced)
        %status = spmd.waitStatus(%receiving)
        spmd.wait(%sending)
        %long = spmd.getStatusCount(%status, %woven)
        %count = arith.trunci %long : i64 to i32
    """, store(9, "%count")),
    subarray("row_major_subarray", True, (7, 8, 12, 13)),
    subarray("column_major_subarray", False, (7, 8, 10, 11)),
    Case("pack_and_unpack", lambda p: spread([p.from_left[0], p.from_left[2]], [0, 4]), TYPES, """
        %packed = spmd.constDatatype() {typeAttr = !llvm.array<1 x i8>}
        %out = memref.alloca() : memref<8xi8>
        %in = memref.alloca() : memref<8xi8>
        spmd.pack(%send, %c1_i64, %spaced, %out)
        spmd.sendrecv(%comm, %out, %c8_i64, %packed, %right, %c0_i32,
                      %in, %c8_i64, %packed, %left, %c0_i32)
        spmd.unpack(%in, %recv, %c1_i64, %woven)
    """),
]

MOVED = [
    ("bcast", lambda p: spread(p.sent_by(p.last)[:3:2], [0, 2]), "",
     "bcast(%comm, %send, %recv, %c1_i64, %spaced, %last)"),
    ("gather", lambda p: woven(p, p.sent_by) if p.rank == p.last else [], "",
     "gather(%comm, %send, %c2_i64, %int, %recv, %c1_i64, %woven, %last)"),
    ("scatter", lambda p: p.sent_by(0)[p.rank::4][:2], "",
     "scatter(%comm, %send, %c1_i64, %woven, %recv, %c2_i64, %int, %c0_i32)"),
    ("alltoall", lambda p: woven(p, lambda rank: p.sent_by(rank)[3 * p.rank::2]), "",
     "alltoall(%comm, %send, %c1_i64, %spaced, %recv, %c1_i64, %woven)"),
    ("allgatherv", lambda p: woven(p, lambda rank: p.sent_by(rank)[::2]), ONES,
     "allgatherv(%comm, %send, %c1_i64, %spaced, %recv, %ones, %ranks, %woven)"),
]

# Composes the maps x -> a * x + b, which does not commute. Each is a value of %spaced.
COMPOSE = define_function(
    "private @compose(%in: !llvm.ptr, %inout: !llvm.ptr, %count: !llvm.ptr, %type: !llvm.ptr)", """
    %end = llvm.load %count : !llvm.ptr -> i32
    scf.for %i = %c0_i32 to %end step %c1_i32 : i32 {
      %a_at = llvm.getelementptr %in[%i, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
      %b_at = llvm.getelementptr %in[%i, 2] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
      %c_at = llvm.getelementptr %inout[%i, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
      %d_at = llvm.getelementptr %inout[%i, 2] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
      %a = llvm.load %a_at : !llvm.ptr -> i32
      %b = llvm.load %b_at : !llvm.ptr -> i32
      %c = llvm.load %c_at : !llvm.ptr -> i32
      %d = llvm.load %d_at : !llvm.ptr -> i32
      %factor = arith.muli %a, %c : i32
      %scaled = arith.muli %b, %c : i32
      %offset = arith.addi %scaled, %d : i32
      llvm.store %factor, %c_at : i32, !llvm.ptr
      llvm.store %offset, %d_at : i32, !llvm.ptr
    }
    llvm.return
""").replace("func.func private", "llvm.func internal")

OWN_OPERATOR = """
    %function = llvm.mlir.addressof @compose : !llvm.ptr
    %false = arith.constant false
    %own = spmd.reduceOpCreate(%function, %false)
"""


def wrap(value):
    return (value + 2**31) % 2**32 - 2**31


def compose(*maps):
    return reduce(lambda one, other: (wrap(one[0] * other[0]), wrap(one[1] * other[0] + other[1])),
                  maps)


def composed(p, ranks, first=0, count=2):
    if not ranks:
        return [None, UNTOUCHED, None] * count
    results = [compose(*(p.sent_by(rank)[3 * i::2][:2] for rank in range(ranks)))
               for i in range(first, first + count)]
    return [value for factor, offset in results for value in (factor, UNTOUCHED, offset)]


REDUCED = [
    ("own_reduce", lambda p: composed(p, p.size) if p.rank == p.last else [], "",
     "reduce(%comm, %send, %recv, %c2_i64, %spaced, %own, %last)"),
    ("own_allreduce", lambda p: composed(p, p.size), "",
     "allreduce(%comm, %send, %recv, %c2_i64, %spaced, %own)"),
    ("own_scan", lambda p: composed(p, p.rank + 1), "",
     "scan(%comm, %send, %recv, %c2_i64, %spaced, %own)"),
    ("own_exscan", lambda p: composed(p, p.rank), "",
     "exscan(%comm, %send, %recv, %c2_i64, %spaced, %own)"),
    ("own_reduce_scatter", lambda p: composed(p, p.size, p.rank, 1), "",
     "reduceScatter(%comm, %send, %recv, %c1_i64, %spaced, %own)"),
    ("own_reduce_scatterv", lambda p: composed(p, p.size, p.rank, 1), ONES,
     "reduceScatterv(%comm, %send, %recv, %ones, %spaced, %own)"),
]


def located(kind, operator, choose):
    """Half of the ranks share the extreme value, and the lowest index among them must win."""
    pair = f"!llvm.struct<({kind}, i32)>"
    cast = "sitofp" if kind[0] == "f" else "extsi" if kind == "i64" else "trunci"

    def result(p):
        extreme = choose(rank % 2 for rank in range(p.size))
        return [min(10 - rank for rank in range(p.size) if rank % 2 == extreme)]
    return Case(f"{operator.lower()}_of_{kind}", result, f"""
        %parity = arith.remsi %rank, %c2_i32 : i32
        %value = arith.{cast} %parity : i32 to {kind}
        %index = arith.subi %c10_i32, %rank : i32
        %pairs = llvm.alloca %c2_i32 x {pair} : (i32) -> !llvm.ptr
        scf.for %i = %c0_i32 to %c2_i32 step %c1_i32 : i32 {{
          %value_at = llvm.getelementptr %pairs[%i, 0] : (!llvm.ptr, i32) -> !llvm.ptr, {pair}
          %index_at = llvm.getelementptr %pairs[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, {pair}
          llvm.store %value, %value_at : {kind}, !llvm.ptr
          llvm.store %index, %index_at : i32, !llvm.ptr
        }}
        %type = spmd.constDatatype() {{typeAttr = {pair}}}
        %operator = spmd.constReduceOp() {{stringAttr = "{operator}"}}
        spmd.allreduce(%comm, %pairs, %pairs, %c2_i64, %type, %operator)
        %winner_at = llvm.getelementptr %pairs[1, 1] : (!llvm.ptr) -> !llvm.ptr, {pair}
        %winner = llvm.load %winner_at : !llvm.ptr -> i32
    """, store(0, "%winner"))


def complex_numbers(kind, operator, combine):
    def result(p):
        total = reduce(combine, (complex(rank + 1, 2) for rank in range(p.size)))
        return [total.real, total.imag]
    return Case(f"complex_{operator.lower()}_of_{kind}", result, f"""
        %real = arith.sitofp %above : i32 to {kind}
        %imaginary = arith.constant 2.0 : {kind}
    """, define_list("%number", "%real", "%imaginary", element=kind), f"""
        %type = spmd.constDatatype() {{typeAttr = !llvm.array<2 x {kind}>}}
        %operator = spmd.constReduceOp() {{stringAttr = "{operator}"}}
        spmd.allreduce(%comm, %number, %number, %c1_i64, %type, %operator)
    """, *(f"%part{i} = memref.load %number[%c{i}] : memref<2x{kind}>\n"
           f"%whole{i} = arith.fptosi %part{i} : {kind} to i32" for i in (0, 1)),
                store(0, "%whole0", "%whole1"))


def local_result(p):
    own = p.sent_by(p.rank)
    factor, offset = compose(own[:3:2], (UNTOUCHED + own[0], UNTOUCHED))
    return [factor, UNTOUCHED, offset]


OPERATORS = [
    located("f64", "MAXLOC", max), located("f32", "MINLOC", min), located("i16", "MAXLOC", max),
    located("i64", "MINLOC", min),
    complex_numbers("f32", "SUM", complex.__add__), complex_numbers("f64", "PROD", complex.__mul__),
    Case("local_reductions", local_result, TYPES, OWN_OPERATOR, """
        spmd.reduceLocal(%send, %recv, %c1_i64, %int, %add)
        spmd.reduceLocal(%send, %recv, %c1_i64, %spaced, %own)
        spmd.reduceOpFree(%own)
    """),
    Case("handles_by_code", lambda p: [max(p.sent_by(r)[0] for r in range(p.size)), 0x4c000807],
         f"""
        memref.store %c{0x58000001}_i32, %recv[%c1] : {BUFFER}
        %code = memref.load %recv[%c1] : {BUFFER}
        %greatest = spmd.fromCode(%code) : !spmd.reduceOp
        %type = spmd.fromCode(%c{0x4c000439}_i32) : !spmd.datatype
        spmd.allreduce(%comm, %send, %recv, %c1_i64, %type, %greatest)
        %long = spmd.constDatatype() {{typeAttr = i64}}
        %long_code = spmd.toCode(%long) : i32
    """, store(1, "%long_code")),
]


def make_datatypes():
    return assemble(DERIVED + in_both_forms(MOVED, TYPES)
                    + in_both_forms(REDUCED, TYPES + OWN_OPERATOR) + OPERATORS, COMPOSE)
