"""Programs whose regions nest to a given depth. Level i takes the command i, or passes it on."""

# The module, the function and its loop over the commands.
OUTER_LEVELS = 3
TAKE = """%v{i} = arith.constant {value} : i32
memref.store %v{i}, %cell[] : memref<i32>
spmd.barrier(%world)
"""
TEST = "%k{i} = arith.constant {i} : index\n%is{i} = arith.cmpi %s, %command, %k{i} : index\n"
# What opens a level and what closes it. Only the first three ever take a command.
CHOICES = {
    "else": (TEST.replace("%s", "eq") + "scf.if %is{i} {{\n" + TAKE + "}} else {{\n", "}}\n"),
    "then": (TEST.replace("%s", "ne") + "scf.if %is{i} {{\n", "}} else {{\n" + TAKE + "}}\n"),
    "switch": ("scf.index_switch %command\ncase {i} {{\n" + TAKE + "scf.yield\n}}\ndefault {{\n",
               "scf.yield\n}}\n"),
}
KINDS = CHOICES | {
    "bare else": ("scf.if %false {{\n}} else {{\n", "}}\n"),
    "for": ("scf.for %i{i} = %c0 to %c1 step %c1 {{\n", "}}\n"),
    "while": ("scf.while : () -> () {{\n", "scf.condition(%false)\n}} do {{\nscf.yield\n}}\n"),
    "parallel": ("scf.parallel (%i{i}) = (%c0) to (%c1) step (%c1) {{\n", "}}\n"),
    "atomic": ('par.atomic "lock{i}" {{\n', "}}\n"),
    "region": ("scf.execute_region {{\n", "scf.yield\n}}\n"),
}


def commands(depth):
    """The first level, one in the middle, the last, and none."""
    levels = depth - OUTER_LEVELS
    return [0, levels // 2, levels - 1, levels]


def nest(kinds, depth):
    """The levels go through the kinds in turn."""
    def part(level, side):
        return KINDS[kinds[level % len(kinds)]][side].format(i=level, value=3 * level + 1)

    levels = range(depth - OUTER_LEVELS)
    return "".join([
        f'memref.global "private" constant @commands : memref<4xindex> = dense<{commands(depth)}>',
        """
func.func @main() {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c4 = arith.constant 4 : index
%false = arith.constant false
%none = arith.constant -1 : i32
spmd.init()
%world = spmd.commWorld()
%commands = memref.get_global @commands : memref<4xindex>
%cell = memref.alloca() : memref<i32>
scf.for %turn = %c0 to %c4 step %c1 {
%command = memref.load %commands[%turn] : memref<4xindex>
""", *(part(level, 0) for level in levels),
        "memref.store %none, %cell[] : memref<i32>\n",
        *(part(level, 1) for level in reversed(levels)),
        """%taken = memref.load %cell[] : memref<i32>
printf.print_format "{}\\n", %taken : i32
}
spmd.finalize()
return
}
"""])


def expected_output(kinds, depth):
    return "".join(
        f"{3 * command + 1}\n"
        if command < depth - OUTER_LEVELS and kinds[command % len(kinds)] in CHOICES else "-1\n"
        for command in commands(depth))
