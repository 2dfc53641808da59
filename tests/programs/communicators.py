"""Making and destroying communicators, collective allocation, and two models in one program."""

from cases import BUFFER, UNTOUCHED, Case, assemble, store, view

SECOND = "usedModel = 1 : i32"

# Notes the rank and size in %new, and who its members are.
DESCRIBE = f"""
    %is_null = spmd.commIsNull(%new)
    scf.if %is_null {{
      memref.store %c-1_i32, %recv[%c4] : {BUFFER}
    }} else {{
      %new_rank = spmd.getRankInComm(%new)
      %new_size = spmd.getSizeOfComm(%new)
      spmd.allgather(%new, %send, %c1_i64, %int, %recv, %c1_i64, %int)
      memref.store %new_rank, %recv[%c4] : {BUFFER}
      memref.store %new_size, %recv[%c5] : {BUFFER}
      spmd.commDestroy(%new)
    }}
"""


def make_communicator_case(name, list_members, *parts):
    """`list_members` gives the ranks of %comm that make up %new, in their new order."""
    def result(process):
        members = list(list_members(process))
        if process.rank not in members:
            return pad([], 4) + [-1]
        firsts = [process.sent_by(rank)[0] for rank in members]
        return pad(firsts, 4) + [members.index(process.rank), len(members)]

    return Case(name, result, *parts, DESCRIBE)


def pad(values, length):
    return values + [UNTOUCHED] * (length - len(values))


def add_up(process, position):
    return sum(process.sent_by(rank)[position] for rank in range(process.size))


COMMUNICATORS = [
    Case("rank_and_size", lambda p: [p.rank, p.size, 0, 1, p.sent_by(p.rank)[0]], """
        %self = spmd.commSelf()
        %self_rank = spmd.getRankInComm(%self)
        %self_size = spmd.getSizeOfComm(%self)
    """, store(0, "%rank", "%size", "%self_rank", "%self_size"), view("%to", "%recv", 4, 1, 1),
         "spmd.allreduce(%self, %send, %to, %c1_i64, %int, %add)"),
    make_communicator_case("null", lambda p: [], "%new = spmd.commNull()"),
    make_communicator_case("duplicate", lambda p: range(p.size), "%new = spmd.commDup(%comm)"),
    make_communicator_case(
        "equal_keys_keep_the_order", lambda p: [r for r in range(p.size) if r // 3 == p.rank // 3],
        """
        %colour = arith.divsi %rank, %c3_i32 : i32
        %new = spmd.commSplit(%comm, %colour, %c0_i32)
    """),
    make_communicator_case("negative_keys", lambda p: reversed(range(p.size)), """
        %key = arith.subi %c0_i32, %rank : i32
        %new = spmd.commSplit(%comm, %c1000_i32, %key)
    """),
    make_communicator_case("negative_colour", lambda p: range(1, p.size), """
        %is_first = arith.cmpi eq, %rank, %c0_i32 : i32
        %colour = arith.select %is_first, %c-5_i32, %c0_i32 : i32
        %new = spmd.commSplit(%comm, %colour, %rank)
    """),
    make_communicator_case("every_other_rank", lambda p: range(p.last % 2, p.size, 2), """
        %start = arith.remsi %last, %c2_i32 : i32
        %members = arith.ceildivsi %size, %c2_i32 : i32
        %new = spmd.commSplitStrided(%comm, %start, %c2_i32, %members)
    """),
    make_communicator_case("first_half", lambda p: range((p.size + 1) // 2), """
        %members = arith.ceildivsi %size, %c2_i32 : i32
        %new = spmd.commSplitStrided(%comm, %c0_i32, %c1_i32, %members)
    """),
    Case("duplicate_keeps_messages_apart", lambda p: [p.from_left[1], p.from_left[0]],
         view("%second", "%send", 1, 1, 1), view("%to", "%recv", 1, 1, 1), """
        %copy = spmd.commDup(%comm)
        %a = spmd.send(%comm, %send, %c1_i64, %int, %right, %c0_i32) {isBlocking = false}
        %b = spmd.send(%copy, %second, %right, %c0_i32) {isBlocking = false}
        spmd.recv(%copy, %recv, %c1_i64, %int, %left, %c0_i32)
        spmd.recv(%comm, %to, %left, %c0_i32)
        spmd.wait(%a)
        spmd.wait(%b)
        spmd.commDestroy(%copy)
    """),
    Case("allocation", lambda p: [add_up(p, 0), add_up(p, 1), 2, 1000, p.rank], """
        %small = spmd.malloc(%comm, %c8_i64) : memref<?xi32>
        spmd.allreduce(%comm, %send, %small, %c2_i64, %int, %add)
        %small_length = memref.dim %small, %c0 : memref<?xi32>
        %large = spmd.realloc(%comm, %small, %c4000_i64) : memref<?xi32>
        %large_length = memref.dim %large, %c0 : memref<?xi32>
        memref.store %rank, %large[%c999] : memref<?xi32>
        %first = memref.load %large[%c0] : memref<?xi32>
        %second = memref.load %large[%c1] : memref<?xi32>
        %final = memref.load %large[%c999] : memref<?xi32>
        spmd.free(%comm, %large)
        %before = arith.index_cast %small_length : index to i32
        %after = arith.index_cast %large_length : index to i32
    """, store(0, "%first", "%second", "%before", "%after", "%final")),
    Case("allocation_as_pointer", lambda p: [add_up(p, 0)], """
        %memory = spmd.malloc(%comm, %c4_i64) : !llvm.ptr
        spmd.allreduce(%comm, %send, %memory, %c1_i64, %int, %add)
        %sum = llvm.load %memory : !llvm.ptr -> i32
        spmd.free(%comm, %memory)
    """, store(0, "%sum")),
    Case("time_does_not_go_back", lambda p: [1], """
        %earlier = spmd.wtime()
        %later = spmd.wtime()
        %in_order = arith.cmpf oge, %later, %earlier : f64
        %number = arith.extui %in_order : i1 to i32
    """, store(0, "%number")),
    Case("second_model_has_its_own_world",
         lambda p: [p.world_rank, p.world_size, 100 * (p.world_rank + 1) + 1,
                    100 * (p.world_rank + 1), sum(range(100, 100 * p.world_size + 1, 100))],
         view("%second", "%send", 1, 1, 1),
         *(view(f"%to{i}", "%recv", i, 1, 1) for i in (2, 3, 4)), f"""
        %world = spmd.commWorld()
        %other = spmd.commWorld() {{{SECOND}}}
        %me = spmd.getRankInComm(%other) {{{SECOND}}}
        %all = spmd.getSizeOfComm(%other) {{{SECOND}}}
        %a = spmd.send(%world, %send, %c1_i64, %int, %me, %c0_i32) {{isBlocking = false}}
        %b = spmd.send(%other, %second, %me, %c0_i32) {{isBlocking = false, {SECOND}}}
        spmd.recv(%other, %to2, %me, %c0_i32) {{{SECOND}}}
        spmd.recv(%world, %to3, %me, %c0_i32)
        spmd.wait(%a)
        spmd.wait(%b) {{{SECOND}}}
        %other_int = spmd.constDatatype() {{typeAttr = i32, {SECOND}}}
        %other_add = spmd.constReduceOp() {{stringAttr = "SUM", {SECOND}}}
        spmd.allreduce(%other, %send, %to4, %c1_i64, %other_int, %other_add) {{{SECOND}}}
    """, store(0, "%me", "%all")),
]


def make_communicators():
    return assemble(COMMUNICATORS, models=2)
