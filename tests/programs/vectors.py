"""Collectives with a count for each process, in both forms.

Rank r has (r + 1) % 3 values, so some parts are empty. Displacements fall as ranks rise.
"""

from cases import BUFFER, UNTOUCHED, Case, assemble, view

LIST = "memref<4xi32>"


def count_of(rank):
    return (rank + 1) % 3


def place_of(rank):
    return 3 * (3 - rank)


def pair_count(one, other):
    return (one + other) % 3


def fill_list(name, *lines):
    """IR for a list with the value %entry for each rank %peer."""
    body = "\n".join(lines)
    return f"""\
{name} = memref.alloca() : {LIST}
scf.for %i = %c0 to %c4 step %c1 {{
  %peer = arith.index_cast %i : index to i32
  {body}
  memref.store %entry, {name}[%i] : {LIST}
}}
"""


def remainder(addend):
    return (f"%sum = arith.addi %peer, {addend} : i32", "%entry = arith.remsi %sum, %c3_i32 : i32")


def falling(step):
    return ("%rest = arith.subi %c3_i32, %peer : i32",
            f"%entry = arith.muli %rest, %c{step}_i32 : i32")


LISTS = (fill_list("%counts", *remainder("%c1_i32")) + fill_list("%pairs", *remainder("%rank"))
         + fill_list("%places", *falling(3)) + fill_list("%offsets", *falling(12))
         + fill_list("%rising", "%entry = arith.muli %peer, %c2_i32 : i32") + """\
%own = arith.remsi %above, %c3_i32 : i32
%count = arith.extsi %own : i32 to i64
%types = memref.alloca() : memref<4x!spmd.datatype>
scf.for %i = %c0 to %c4 step %c1 {
  memref.store %int, %types[%i] : memref<4x!spmd.datatype>
}
""")
COPY = f"memref.copy %send, %recv : {BUFFER} to {BUFFER}"


def placed(process, part_of, background=None, place=place_of, stride=1):
    values = list(background or [UNTOUCHED] * 16)
    for rank in range(process.size):
        for i, value in enumerate(part_of(rank)):
            values[(place(rank) + i) * stride] = value
    return values


def gathered(p, **settings):
    return placed(p, lambda rank: p.sent_by(rank)[:count_of(rank)], **settings)


def gathered_in_place(p):
    return placed(p, lambda rank: p.sent_by(rank)[place_of(rank):][:count_of(rank)],
                  p.sent_by(p.rank))


def scattered(p):
    return p.sent_by(p.last)[place_of(p.rank):][:count_of(p.rank)]


def exchanged(p, start, background=None):
    return placed(p, lambda rank: p.sent_by(rank)[start:][:pair_count(rank, p.rank)], background)


def reduced(p):
    start = sum(count_of(rank) for rank in range(p.rank))
    return [sum(p.sent_by(rank)[start + i] for rank in range(p.size))
            for i in range(count_of(p.rank))]


# Each is a name, a result, what comes first, and the operation.
VECTORS = [
    ("gatherv", lambda p: gathered(p) if p.rank == p.last else [], "",
     "gatherv(%comm, %send, %count, %int, %recv, %counts, %places, %int, %last)"),
    ("gatherv_in_place", lambda p: gathered_in_place(p) if p.rank == 0 else p.sent_by(p.rank),
     COPY + f"""
        %index = arith.index_cast %rank : i32 to index
        %place = memref.load %places[%index] : {LIST}
        %is_root = arith.cmpi eq, %rank, %c0_i32 : i32
        %start = arith.select %is_root, %c0_i32, %place : i32
        %base = "polygeist.memref2pointer"(%recv) : ({BUFFER}) -> !llvm.ptr
        %mine = llvm.getelementptr %base[%start] : (!llvm.ptr, i32) -> !llvm.ptr, i32
     """, "gatherv(%comm, %mine, %count, %int, %base, %counts, %places, %int, %c0_i32)"),
    ("scatterv", scattered, "",
     "scatterv(%comm, %send, %counts, %places, %int, %recv, %count, %int, %last)"),
    ("scatterv_in_place",
     lambda p: p.sent_by(p.rank) if p.rank == p.last
     else scattered(p) + p.sent_by(p.rank)[count_of(p.rank):], COPY,
     "scatterv(%comm, %recv, %counts, %places, %int, %recv, %count, %int, %last)"),
    ("allgatherv", gathered, "",
     "allgatherv(%comm, %send, %count, %int, %recv, %counts, %places, %int)"),
    ("allgatherv_in_place", gathered_in_place, COPY,
     "allgatherv(%comm, %recv, %c0_i64, %int, %recv, %counts, %places, %int)"),
    ("allgatherv_strided", lambda p: gathered(p, place=lambda rank: 2 * rank, stride=2),
     view("%even", "%recv", 0, 8, 2),
     "allgatherv(%comm, %send, %count, %int, %even, %counts, %rising, %int)"),
    ("alltoallv", lambda p: exchanged(p, 2 * p.rank), "",
     "alltoallv(%comm, %send, %pairs, %rising, %int, %recv, %pairs, %places, %int)"),
    ("alltoallv_in_place", lambda p: exchanged(p, place_of(p.rank), p.sent_by(p.rank)), COPY,
     "alltoallv(%comm, %recv, %counts, %rising, %int, %recv, %pairs, %places, %int)"),
    ("alltoallw", lambda p: exchanged(p, place_of(p.rank)), "",
     "alltoallw(%comm, %send, %pairs, %offsets, %types, %recv, %pairs, %offsets, %types)"),
    ("reduce_scatterv", reduced, "", "reduceScatterv(%comm, %send, %recv, %counts, %int, %add)"),
    ("reduce_scatterv_in_place", lambda p: reduced(p) + [None] * (16 - count_of(p.rank)), COPY,
     "reduceScatterv(%comm, %recv, %recv, %counts, %int, %add)"),
]

# The last rank starts only once the first has, and the lists change while it is under way.
UNDER_WAY = Case("does_not_block", gathered, LISTS, f"""
    %is_first = arith.cmpi eq, %rank, %c0_i32 : i32
    %is_last = arith.cmpi eq, %rank, %last : i32
    %late = arith.xori %is_first, %is_last : i1
    %waits = arith.andi %late, %is_last : i1
    %tells = arith.andi %late, %is_first : i1
    scf.if %waits {{
      spmd.recv(%comm, %recv, %c0_i64, %int, %c0_i32, %c0_i32)
    }}
    %req = spmd.allgatherv(%comm, %send, %count, %int, %recv, %counts, %places, %int)
        {{isBlocking = false}}
    memref.copy %rising, %places : {LIST} to {LIST}
    scf.if %tells {{
      spmd.send(%comm, %send, %c0_i64, %int, %last, %c0_i32)
    }}
    %reqs = memref.alloca() : memref<1x!spmd.req>
    memref.store %req, %reqs[%c0] : memref<1x!spmd.req>
    spmd.waitAny(%c1_i32, %reqs)
""")


def in_both_forms(rows, common=""):
    cases = []
    for name, result, first, operation in rows:
        cases.append(Case(name, result, common, first, f"spmd.{operation}"))
        cases.append(Case(f"{name}_later", result, common, first,
                          f"%req = spmd.{operation} {{isBlocking = false}}", "spmd.wait(%req)"))
    return cases


def make_vectors():
    return assemble(in_both_forms(VECTORS, LISTS) + [UNDER_WAY])
