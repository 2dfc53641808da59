"""Puts communication cases into one program that runs each on the world and on a split of it.

A case starts with the values of PREAMBLE, and leaves its result in %recv. World rank 0 prints that
for all processes, so the output has one order whatever the launcher does.
"""

import re
from dataclasses import dataclass

from program import ANY, Program, define_function, join_parts

WIDTH = 16
BUFFER = f"memref<{WIDTH}xi32>"
UNTOUCHED = -7

PREAMBLE = f"""
    %rank = spmd.getRankInComm(%comm)
    %size = spmd.getSizeOfComm(%comm)
    %last = arith.subi %size, %c1_i32 : i32
    %above = arith.addi %rank, %c1_i32 : i32
    %right = arith.remsi %above, %size : i32
    %below = arith.addi %rank, %last : i32
    %left = arith.remsi %below, %size : i32
    %int = spmd.constDatatype() {{typeAttr = i32}}
    %add = spmd.constReduceOp() {{stringAttr = "SUM"}}
    %send = memref.alloca() : {BUFFER}
    %recv = memref.alloca() : {BUFFER}
    func.call @fill(%send, %recv) : ({BUFFER}, {BUFFER}) -> ()
"""

FILL = define_function(f"private @fill(%send: {BUFFER}, %recv: {BUFFER})", f"""
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %above = arith.addi %rank, %c1_i32 : i32
    %base = arith.muli %above, %c100_i32 : i32
    scf.for %i = %c0 to %c{WIDTH} step %c1 {{
      %offset = arith.index_cast %i : index to i32
      %value = arith.addi %base, %offset : i32
      memref.store %value, %send[%i] : {BUFFER}
      memref.store %c{UNTOUCHED}_i32, %recv[%i] : {BUFFER}
    }}
    return
""")

REPORT = define_function(f"private @report(%values: {BUFFER})", f"""
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    %rows = arith.index_cast %size : i32 to index
    %all = memref.alloc(%rows) : memref<?x{WIDTH}xi32>
    %int = spmd.constDatatype() {{typeAttr = i32}}
    spmd.gather(%world, %values, %c{WIDTH}_i64, %int, %all, %c{WIDTH}_i64, %int, %c0_i32)
    %prints = arith.cmpi eq, %rank, %c0_i32 : i32
    scf.if %prints {{
      scf.for %row = %c0 to %rows step %c1 {{
        printf.print_format "rank {{}} of {{}}:", %row : index, %size : i32
        scf.for %i = %c0 to %c{WIDTH} step %c1 {{
          %value = memref.load %all[%row, %i] : memref<?x{WIDTH}xi32>
          printf.print_format " {{}}", %value : i32
        }}
        printf.print_format "\\n"
      }}
    }}
    memref.dealloc %all : memref<?x{WIDTH}xi32>
    return
""")

# The split puts even and odd ranks apart, each in reverse order.
MAIN = """
    %world = spmd.commWorld()
    func.call @run_cases(%world) : (!spmd.comm) -> ()
    %rank = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    %colour = arith.remsi %rank, %c2_i32 : i32
    %key = arith.subi %size, %rank : i32
    %half = spmd.commSplit(%world, %colour, %key)
    func.call @run_cases(%half) : (!spmd.comm) -> ()
    spmd.commDestroy(%half)
"""


@dataclass
class Process:
    world_rank: int
    world_size: int
    members: list  # The world ranks of %comm, in its order.

    def __post_init__(self):
        self.size = len(self.members)
        self.rank = self.members.index(self.world_rank)
        self.last = self.size - 1
        self.left = (self.rank - 1) % self.size
        self.from_left = self.sent_by(self.left)

    def sent_by(self, rank):
        """What %send holds at first on a rank of %comm."""
        return [100 * (self.members[rank] + 1) + i for i in range(WIDTH)]


class Case:
    """`result` maps a Process to the start of %recv, with None for an undefined value."""

    def __init__(self, name, result, *parts):
        self.name = name
        self.result = result
        self.body = join_parts(parts)


FREEING = {"commGroup|groupSelect|groupCombine": "groupFree", "reduceOpCreate": "reduceOpFree",
           "typeVector|typeStruct|typeSubarray|typeResized": "typeFree"}


def free_handles(body):
    """IR that frees the groups, datatypes and operators that a case has left."""
    calls = [f"spmd.{free}({name})" for makers, free in FREEING.items()
             for name in re.findall(rf"(%\w+) = spmd\.(?:{makers})\(", body)]
    return "\n".join(call for call in calls if call not in body)


def store(first, *values):
    """IR that puts i32 values into %recv."""
    return "".join(f"memref.store {value}, %recv[%c{first + i}] : {BUFFER}\n"
                   for i, value in enumerate(values))


def view(name, buffer, offset, count, stride):
    """IR that names a part of a buffer."""
    return (f"{name} = memref.subview {buffer}[{offset}] [{count}] [{stride}] : {BUFFER} to "
            f"memref<{count}xi32, strided<[{stride}], offset: {offset}>>\n")


def list_expected_lines(cases, size):
    world = list(range(size))
    communicators = {"the world": lambda rank: world,
                     "a split": lambda rank: world[rank % 2::2][::-1]}
    for where, members_with in communicators.items():
        for case in cases:
            for rank in world:
                values = list(case.result(Process(rank, size, members_with(rank))))
                values += [UNTOUCHED] * (WIDTH - len(values))
                words = " ".join(ANY if value is None else str(int(value)) for value in values)
                yield f"{case.name} on {where}", f"rank {rank} of {size}: {words}"


def assemble(cases, declarations="", models=1, **settings):
    text = declarations + FILL + REPORT
    for case in cases:
        text += define_function(f"private @{case.name}(%comm: !spmd.comm)", PREAMBLE, case.body,
                                free_handles(case.body),
                                f"func.call @report(%recv) : ({BUFFER}) -> ()", "return")
    calls = [f"func.call @{case.name}(%comm) : (!spmd.comm) -> ()" for case in cases]
    text += define_function("private @run_cases(%comm: !spmd.comm)", *calls, "return")
    starts = [f"spmd.init() {{usedModel = {model} : i32}}" for model in range(models)]
    ends = [start.replace("init", "finalize") for start in reversed(starts)]
    text += define_function("@main()", *starts, MAIN, *ends, "return")
    return Program(text, lambda size: list(list_expected_lines(cases, size)), (1, 3, 4), **settings)
