"""Every operation on partitioned global memory, on the world and on a split in reverse order."""

import itertools

from cases import BUFFER, UNTOUCHED, WIDTH, Case, assemble, store

GLOBAL = f"memref<{WIDTH}xi32, #spmd.pgas>"
SETTLE = "spmd.quiet(%comm)\nspmd.barrier(%comm)"
DECLARATIONS = f'memref.global "private" @board : {GLOBAL} = dense<0>\n'


def on_heap(name, result, *parts):
    """The case has %a, which starts as %send."""
    return Case(name, result, f"""
        %a = spmd.malloc(%comm, %c{4 * WIDTH}_i64) : {GLOBAL}
        memref.copy %send, %a : {BUFFER} to {GLOBAL}
    """, SETTLE, *parts, SETTLE, "spmd.free(%comm, %a)")


SHOW = f"{SETTLE}\nmemref.copy %a, %recv : {GLOBAL} to {BUFFER}"


class View:
    """A part of a buffer. Its sizes and strides are not in its type."""

    def __init__(self, offset, *axes):
        self.offset, self.axes = offset, axes
        self.places = [offset + sum(steps) for steps in itertools.product(
            *([i * stride for i in range(size)] for size, stride in axes))]

    def define(self, name, buffer):
        sizes, strides = (", ".join(f"%c{axis[i]}" for axis in self.axes) for i in (0, 1))
        unknown = ["?"] * len(self.axes)
        whole, space = (GLOBAL, ", #spmd.pgas") if buffer == "%a" else (BUFFER, "")
        return (f"{name} = memref.reinterpret_cast {buffer} to offset: [%c{self.offset}], "
                f"sizes: [{sizes}], strides: [{strides}] : {whole} to "
                f"memref<{'x'.join([*unknown, 'i32'])}, "
                f"strided<[{', '.join(unknown)}], offset: ?>{space}>")


def moved(to, target, source, origin):
    values = dict(zip(target.places, (source[place] for place in origin.places)))
    return [values.get(place, old) for place, old in enumerate(to)]


# Name: the remote view, and the local one.
TRANSFERS = {
    "scalar": (View(3), View(9)),
    "empty": (View(0, (2, 4), (0, 1)), View(0, (2, 1), (0, 3))),
    "rows": (View(2, (3, 4), (4, 1)), View(1, (3, 4), (4, 1))),
    "columns": (View(1, (4, 4)), View(2, (4, 3))),
    "gathered": (View(5, (5, 1)), View(0, (5, 3))),
    "reversed": (View(14, (5, -3)), View(1, (5, 2))),
    "box": (View(1, (2, 8), (2, 4), (2, 1)), View(0, (2, 2), (2, 7), (2, 1))),
    "transposed": (View(0, (3, 1), (4, 4)), View(2, (3, 4), (4, 1))),
}


def make_transfer_cases():
    for number, (name, (remote, local)) in enumerate(TRANSFERS.items()):
        late = "{isDeferred = true}\nspmd.complete(%there)"
        yield on_heap(
            f"put_{name}",
            lambda p, to=remote, of=local: moved(p.sent_by(p.rank), to, p.from_left, of),
            remote.define("%there", "%a"), local.define("%here", "%send"),
            f"spmd.put(%there, %here, %right) {late * (number % 2)}",
            f"memref.copy %recv, %send : {BUFFER} to {BUFFER}", SHOW)
        yield on_heap(
            f"get_{name}",
            lambda p, to=local, of=remote: moved([UNTOUCHED] * WIDTH, to, p.from_left, of),
            remote.define("%there", "%a"), local.define("%here", "%recv"),
            f"spmd.get(%here, %there, %left) {late * (number // 2 % 2)}")


def wrap(value, bits):
    return (value + 2**(bits - 1)) % 2**bits - 2**(bits - 1)


def make_atomic_case(bits):
    """All add to the second element of rank 0, then each works on the third of its neighbour."""
    kind = f"i{bits}"
    whole = f"memref<4x{kind}, #spmd.pgas>"
    large = 2**(bits - 1) - 3
    to_i32 = "arith.trunci" if bits > 32 else "arith.extsi" if bits < 32 else "arith.bitcast"
    steps = [("SWAP", large), ("ADD", 5), ("AND", -3), ("OR", 3), ("XOR", -1), ("FETCH", 0)]
    lines = [f'%old{i} = spmd.atomic(%third, %right, %c{value}_{kind}) {{stringAttr = "{name}"}}'
             for i, (name, value) in enumerate(steps)]
    olds = [-1, large, large + 5, large + 5 & -3, large + 5 & -3 | 3, large - 1, large - 1,
            large - 1, -1, -9, -1]

    def result(process):
        return [wrap(wrap(value, bits), 32) for value in (*olds, large * 3 * process.size - 1)]

    return Case(f"atomics_{kind}", result, f"""
        %a = spmd.malloc(%comm, %c32_i64) : {whole}
        scf.for %i = %c0 to %c4 step %c1 {{
          memref.store %c-1_{kind}, %a[%i] : {whole}
        }}
    """, *(f"%{name} = memref.subview %a[{i}] [1] [1] : {whole} to "
           f"memref<1x{kind}, strided<[1], offset: {i}>, #spmd.pgas>"
           for i, name in ((1, "second"), (2, "third"))), SETTLE, f"""
        scf.for %i = %c0 to %c3 step %c1 {{
          spmd.atomic(%second, %c0_i32, %c{large}_{kind}) {{stringAttr = "ADD"}}
        }}
    """, *lines, f"""
        %old6 = spmd.compareSwap(%third, %right, %c7_{kind}, %c8_{kind})
        %old7 = spmd.compareSwap(%third, %right, %old6, %c-9_{kind})
    """, SETTLE, *(f"%old{8 + i} = spmd.load %a[%c{place}] on %c0_i32 : {whole}"
                   for i, place in enumerate((0, 2, 3, 1))),
        *(f"%shown{i} = {to_i32} %old{i} : {kind} to i32" for i in range(12)),
        store(0, *(f"%shown{i}" for i in range(12))), SETTLE, "spmd.free(%comm, %a)")


def make_float_case(kind):
    whole = f"memref<2x{kind}, #spmd.pgas>"
    swap = 'spmd.atomic(%a, %right, %mine) {stringAttr = "SWAP"}'
    first = f"spmd.load %a[%c0] on %right : {whole}" if kind == "f80" else swap
    return Case(f"elements_{kind}", lambda p: [p.rank, -((p.rank + 1) % p.size)], f"""
        %a = spmd.malloc(%comm, %c32_i64) : {whole}
        %mine = arith.sitofp %rank : i32 to {kind}
        %negated = arith.negf %mine : {kind}
        memref.store %negated, %a[%c0] : {whole}
        spmd.store %mine, %a[%c1] on %right : {whole}
    """, SETTLE, f"""
        %stored = spmd.load %a[%c1] on %right : {whole}
        %first = {first}
        %one = arith.fptosi %stored : {kind} to i32
        %other = arith.fptosi %first : {kind} to i32
    """, store(0, "%one", "%other"), SETTLE, "spmd.free(%comm, %a)")


COMPARISONS = {"EQ": (0, 1, 0), "NE": (1, 0, 1), "LT": (0, 0, 1), "LE": (0, 1, 1), "GT": (1, 0, 0),
               "GE": (1, 1, 0), "ULT": (0, 0, 0), "ULE": (0, 1, 0), "UGT": (1, 0, 1),
               "UGE": (1, 1, 1)}
# Each bit of a result says how -2 compares with one of these.
BOUNDS = (-3, -2, 5)


def compare(position, name):
    lines = [f"%{name}_0 = arith.constant 0 : i32"]
    for i, bound in enumerate(BOUNDS):
        lines += [f'%{name}_is{i} = spmd.testUntil(%a, %c{bound}_i32) {{stringAttr = "{name}"}}',
                  f"%{name}_bit{i} = arith.select %{name}_is{i}, %c{2**i}_i32, %c0_i32 : i32",
                  f"%{name}_{i + 1} = arith.ori %{name}_{i}, %{name}_bit{i} : i32"]
    return "\n".join([*lines, store(position, f"%{name}_3")])


def spin_until_negative(read):
    return f"""
        %seen = scf.while : () -> i32 {{
          %value = {read}
          %waits = arith.cmpi sge, %value, %c0_i32 : i32
          scf.condition(%waits) %value : i32
        }} do {{
        ^bb0(%unused: i32):
          scf.yield
        }}
        memref.store %seen, %recv[%c0] : {BUFFER}
    """


CASES = [
    *make_transfer_cases(),
    on_heap("elements", lambda p: [p.left, p.from_left[1]], f"""
        spmd.store %rank, %a[%c15] on %right : {GLOBAL}
        %got = spmd.load %a[%c1] on %left : {GLOBAL}
    """, SETTLE, f"%came = memref.load %a[%c15] : {GLOBAL}", store(0, "%came", "%got")),
    on_heap("own_views_overlap", lambda p: p.sent_by(p.rank)[:2] + p.sent_by(p.rank)[:-2],
            View(2, (14, 1)).define("%there", "%a"), View(0, (14, 1)).define("%here", "%a"),
            "spmd.put(%there, %here, %rank)", SHOW),
    on_heap("flagged", lambda p: [-1] + p.from_left[1:], View(1, (15, 1)).define("%there", "%a"),
            View(1, (15, 1)).define("%here", "%recv"),
            f"memref.copy %send, %recv : {BUFFER} to {BUFFER}", f"""
        spmd.put(%there, %here, %right)
        spmd.fence(%comm)
        spmd.atomic(%a, %right, %c-1_i32) {{stringAttr = "SWAP"}}
        spmd.waitUntil(%a, %c0_i32) {{stringAttr = "LT"}}
        memref.copy %a, %recv : {GLOBAL} to {BUFFER}
    """),
    on_heap("comparisons",
            lambda p: [sum(bit << i for i, bit in enumerate(row)) for row in COMPARISONS.values()],
            f"memref.store %c-2_i32, %a[%c0] : {GLOBAL}",
            *(compare(i, name) for i, name in enumerate(COMPARISONS))),
    on_heap("spin_on_own", lambda p: [-5], f"spmd.store %c-5_i32, %a[%c0] on %right : {GLOBAL}",
            spin_until_negative(f"memref.load %a[%c0] : {GLOBAL}")),
    on_heap("spin_on_other", lambda p: [-6], f"spmd.store %c-6_i32, %a[%c0] on %right : {GLOBAL}",
            spin_until_negative(f"spmd.load %a[%c0] on %left : {GLOBAL}")),
    *map(make_atomic_case, (8, 16, 24, 32, 64)),
    *map(make_float_case, ("f32", "f64", "f80")),
    Case("grown", lambda p: [p.from_left[1], p.left], f"""
        %small = spmd.malloc(%comm, %c{4 * WIDTH}_i64) : {GLOBAL}
        memref.copy %send, %small : {BUFFER} to {GLOBAL}
        %a = spmd.realloc(%comm, %small, %c400000_i64) : memref<?xi32, #spmd.pgas>
    """, SETTLE, "spmd.store %rank, %a[%c99999] on %right : memref<?xi32, #spmd.pgas>", SETTLE, """
        %kept = spmd.load %a[%c1] on %left : memref<?xi32, #spmd.pgas>
        %came = memref.load %a[%c99999] : memref<?xi32, #spmd.pgas>
    """, store(0, "%kept", "%came"), SETTLE, "spmd.free(%comm, %a)"),
    Case("in_a_global", lambda p: [100 * (p.world_size - p.world_rank)], f"""
        %world = spmd.commWorld()
        %me = spmd.getRankInComm(%world)
        %all = spmd.getSizeOfComm(%world)
        %after = arith.subi %all, %me : i32
        %opposite = arith.subi %after, %c1_i32 : i32
        %board = memref.get_global @board : {GLOBAL}
        spmd.put(%board, %send, %opposite)
        spmd.waitUntil(%board, %c0_i32) {{stringAttr = "NE"}}
        spmd.quiet(%world)
        spmd.barrier(%world)
        %came = spmd.atomic(%board, %me, %c0_i32) {{stringAttr = "SWAP"}}
    """, store(0, "%came")),
]


def make_global_memory():
    return assemble(CASES, DECLARATIONS)
