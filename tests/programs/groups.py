"""Groups, the further ways to a communicator, and Cartesian grids."""

from cases import UNTOUCHED, Case, assemble, store, view
from messages import NO_POSITION, NULL_PEER, store_flag

IDENTICAL, CONGRUENT, SIMILAR, UNEQUAL = range(4)


def define_list(name, *values, element="i32"):
    kind = f"memref<{len(values)}x{element}>"
    return f"{name} = memref.alloca() : {kind}\n" + "".join(
        f"memref.store {value if isinstance(value, str) else f'%c{value}_{element}'}, "
        f"{name}[%c{i}] : {kind}\n" for i, value in enumerate(values))


def position(items, item):
    return items.index(item) if item in items else NO_POSITION


def evens(p):
    return list(range(0, p.size, 2))


def odds(p):
    return list(range(1, p.size, 2))


def backwards(p):
    return list(range(p.size))[::-1]


GROUPS = (define_list("%down", "%last", 0, -1) + define_list("%by_two", 0, "%last", 2)
          + define_list("%only", "%last") + """\
%all = spmd.commGroup(%comm)
%reversed = spmd.groupSelect(%all, %c1_i32, %down) {hasRanges = true}
%evens = spmd.groupSelect(%all, %c1_i32, %by_two) {hasRanges = true}
%odds = spmd.groupSelect(%all, %c1_i32, %by_two) {hasRanges = true, isExcluding = true}
%final = spmd.groupSelect(%all, %c1_i32, %only)
""")


def describe_group(first, group):
    return (f"{group}_rank = spmd.getRankInGroup({group})\n"
            f"{group}_size = spmd.getSizeOfGroup({group})\n"
            + store(first, f"{group}_rank", f"{group}_size"))


def described(p, *groups):
    return [number for ranks in groups for number in (position(ranks, p.rank), len(ranks))]


def gather_on(comm, destroys=True):
    """IR that gathers the first value of each member, if this process is one."""
    return f"""\
%is_outside = spmd.commIsNull({comm})
scf.if %is_outside {{
}} else {{
  spmd.allgather({comm}, %send, %c1_i64, %int, %recv, %c1_i64, %int)
  {f"spmd.commDestroy({comm})" if destroys else ""}
}}
"""


def gathered(p, ranks):
    return [p.sent_by(rank)[0] for rank in ranks] if p.rank in ranks else []


def own_half(p):
    return odds(p) if p.rank % 2 else evens(p)


OWN_HALF = """
    %parity = arith.remsi %rank, %c2_i32 : i32
    %is_odd = arith.cmpi eq, %parity, %c1_i32 : i32
    %half = arith.select %is_odd, %odds, %evens : !spmd.group
"""

COMMUNICATORS = [
    Case("selections", lambda p: described(p, backwards(p), evens(p), odds(p), [p.last]), GROUPS,
         *(describe_group(2 * i, group)
           for i, group in enumerate(("%reversed", "%evens", "%odds", "%final"))),
         "spmd.groupFree(%reversed)", "spmd.groupFree(%all)"),
    Case("combinations",
         lambda p: described(p, odds(p) + evens(p)[::-1], evens(p)[::-1], backwards(p)[1:]),
         GROUPS, """
        %union = spmd.groupCombine(%odds, %reversed) {stringAttr = "UNION"}
        %both = spmd.groupCombine(%reversed, %evens) {stringAttr = "INTERSECTION"}
        %rest = spmd.groupCombine(%reversed, %final) {stringAttr = "DIFFERENCE"}
    """, describe_group(0, "%union"), describe_group(2, "%both"), describe_group(4, "%rest")),
    Case("translations", lambda p: [p.members[p.last], position(evens(p), p.rank), NULL_PEER],
         GROUPS, f"""
        %world = spmd.commWorld()
        %everyone = spmd.commGroup(%world)
        %a = spmd.groupTranslate(%reversed, %c0_i32, %everyone)
        %b = spmd.groupTranslate(%all, %rank, %evens)
        %c = spmd.groupTranslate(%all, %c{NULL_PEER}_i32, %evens)
    """, store(0, "%a", "%b", "%c")),
    Case("comparisons",
         lambda p: [SIMILAR if p.last else IDENTICAL, UNEQUAL, IDENTICAL, CONGRUENT,
                    SIMILAR if p.last else CONGRUENT], GROUPS, """
        %a = spmd.groupCompare(%all, %reversed)
        %b = spmd.groupCompare(%evens, %odds)
        %copy = spmd.commDup(%comm)
        %turned = spmd.commCreate(%comm, %reversed)
        %c = spmd.commCompare(%comm, %comm)
        %d = spmd.commCompare(%comm, %copy)
        %e = spmd.commCompare(%turned, %comm)
        spmd.commDestroy(%copy)
        spmd.commDestroy(%turned)
    """, store(0, "%a", "%b", "%c", "%d", "%e")),
    Case("create_for_some", lambda p: gathered(p, odds(p)), GROUPS,
         "%made = spmd.commCreate(%comm, %odds)", gather_on("%made")),
    Case("create_disjoint", lambda p: gathered(p, own_half(p)), GROUPS, OWN_HALF,
         "%made = spmd.commCreate(%comm, %half)", gather_on("%made")),
    Case("create_by_the_group_alone", lambda p: gathered(p, evens(p)[::-1]), GROUPS, OWN_HALF, """
        %group = spmd.groupCombine(%reversed, %evens) {stringAttr = "INTERSECTION"}
        scf.if %is_odd {
        } else {
          %made = spmd.commCreateGroup(%comm, %group, %c3_i32)
    """, gather_on("%made"), "}"),
    Case("split_by_machine", lambda p: gathered(p, backwards(p)[:-1]), """
        %joins = arith.cmpi ne, %rank, %c0_i32 : i32
        %key = arith.subi %size, %rank : i32
        %made = spmd.commSplitShared(%comm, %joins, %key)
    """, gather_on("%made")),
    Case("join", lambda p: [100 * rank for rank in range(p.world_size, 0, -1)], """
        %world = spmd.commWorld()
        %world_rank = spmd.getRankInComm(%world)
        %world_size = spmd.getSizeOfComm(%world)
        %id = memref.alloca() : memref<32xi32>
        scf.for %i = %c0 to %c32 step %c1 {
          memref.store %c5_i32, %id[%i] : memref<32xi32>
        }
        spmd.assumeSame(%world, %id, %c128_i64)
        %end = arith.subi %world_size, %c1_i32 : i32
        %place = arith.subi %end, %world_rank : i32
        %made = spmd.commJoin(%id, %world_size, %place)
    """, gather_on("%made")),
    Case("subsets", lambda p: (gathered(p, evens(p)) + [UNTOUCHED] * 2)[:2] + [IDENTICAL], """
        %more = arith.addi %size, %c1_i32 : i32
        %members = arith.divsi %more, %c2_i32 : i32
        %made = spmd.commSubset(%comm, %c0_i32, %c2_i32, %members)
        %whole = spmd.commSubset(%comm, %c0_i32, %c1_i32, %size)
        %same = spmd.commCompare(%whole, %comm)
    """, gather_on("%made", destroys=False), store(2, "%same")),
    Case("codes", lambda p: [p.rank, 1, 0x44000000, 0x44000001, 0x48000000, 1], GROUPS, """
        %code = spmd.toCode(%comm) : !llvm.ptr
        %again = spmd.fromCode(%code) : !spmd.comm
        %own = spmd.getRankInComm(%again)
        %first = spmd.toCode(%all) : i32
        %second = spmd.toCode(%all) : i32
        %is_same = arith.cmpi eq, %first, %second : i32
        spmd.require(%is_same) {stringAttr = "a code has changed"}
        %world = spmd.commWorld()
        %world_code = spmd.toCode(%world) : i32
        %self = spmd.commSelf()
        %self_code = spmd.toCode(%self) : i32
        %empty = spmd.groupCombine(%all, %all) {stringAttr = "DIFFERENCE"}
        %empty_code = spmd.toCode(%empty) : i32
        %null = spmd.fromCode(%c0_i32) : !spmd.comm
        %is_null = spmd.commIsNull(%null)
        spmd.fence(%comm)
        spmd.quiet(%comm)
    """, store(0, "%own"), store_flag(1, "%is_same"),
         store(2, "%world_code", "%self_code", "%empty_code"), store_flag(5, "%is_null")),
]

SHAPES = {1: (1, 1), 2: (2, 1), 3: (3, 1), 4: (2, 2)}

# The first dimension is periodic.
GRID = define_list("%sizes", 0, 0) + define_list("%periods", 1, 0) + """\
spmd.dimsCreate(%size, %c2_i32, %sizes)
%original = spmd.cartCreate(%comm, %c2_i32, %sizes, %periods)
%grid = spmd.commDup(%original)
spmd.commDestroy(%original)
"""


def place_in_grid(p):
    rows, columns = SHAPES[p.size]
    return rows, columns, *divmod(p.rank, columns)


def layout(p):
    rows, columns, row, column = place_in_grid(p)
    return [rows, columns, 1, 0, row, column, rows - 1, columns - 1, 2, NO_POSITION,
            (rows - 1) * columns]


def neighbours(p):
    rows, columns, row, column = place_in_grid(p)
    return [(row - 1) % rows * columns + column, (row + 1) % rows * columns + column,
            p.rank - 1 if column else NULL_PEER, p.rank + 1 if column + 1 < columns else NULL_PEER]


def own_column(p):
    _, columns, _, column = place_in_grid(p)
    return list(range(column, p.size, columns))


GRIDS = [
    Case("grid_layout", layout, GRID, define_list("%wrapped", -1, 0),
         *(view(f"%part{i}", "%recv", 2 * i, 2, 1) for i in range(4)), """
        spmd.cartGet(%grid, %c2_i32, %part0, %part1, %part2)
        spmd.cartCoords(%grid, %last, %c2_i32, %part3)
        %two = spmd.cartDimensions(%grid)
        %corner = spmd.cartRank(%grid, %wrapped)
        spmd.commDestroy(%grid)
        %plain = spmd.commDup(%comm)
        %none = spmd.cartDimensions(%plain)
        spmd.commDestroy(%plain)
    """, store(8, "%two", "%none", "%corner")),
    Case("grid_neighbours", neighbours, GRID, """
        %north, %south = spmd.cartShift(%grid, %c0_i32, %c1_i32)
        %west, %east = spmd.cartShift(%grid, %c1_i32, %c1_i32)
        spmd.commDestroy(%grid)
    """, store(0, "%north", "%south", "%west", "%east")),
    Case("grid_columns", lambda p: gathered(p, own_column(p)), GRID, """
        %column = spmd.cartSub(%grid, %periods)
        spmd.commDestroy(%grid)
    """, gather_on("%column")),
    Case("grid_with_processes_left_over", lambda p: gathered(p, [0]), define_list("%one", 1),
         "%grid = spmd.cartCreate(%comm, %c1_i32, %one, %one)", gather_on("%grid")),
    Case("even_factors", lambda p: [9, 8, 4, 3, 3, 5, 7, 1], view("%a", "%recv", 0, 2, 1),
         view("%b", "%recv", 2, 3, 1), view("%c", "%recv", 5, 3, 1),
         store(0, *["%c0_i32"] * 5, "%c5_i32", "%c0_i32", "%c0_i32"), """
        spmd.dimsCreate(%c72_i32, %c2_i32, %a)
        spmd.dimsCreate(%c36_i32, %c3_i32, %b)
        spmd.dimsCreate(%c35_i32, %c3_i32, %c)
    """),
]


def make_groups():
    return assemble(COMMUNICATORS + GRIDS, is_provable=False)
