"""The IR that allocates, fills, views and digests the buffers of a case."""

import re
import textwrap

from plan import MOST_PROCESSES, TYPES

BYTES = {"i1": 1, "i8": 1, "i16": 2, "i32": 4, "f32": 4, "i64": 8, "f64": 8, "index": 8}
# For layouts with one axis that runs forward: the offset and the stride.
STEPS = {"whole": (0, 1), "pointer": (0, 1), "offset": (1, 1), "strided": (1, 2)}
GUARD_ELEMENTS = 3
# Long buffers repeat their first elements, since the simulator copies far faster than it computes.
# A prime, so that no two chunks of a transfer look alike.
PERIOD = 1021


def write_function(signature, *parts):
    """Defines the constants that the parts use: %c4 is an index, and %c-1_i32 an i32."""
    body = "\n".join(textwrap.dedent(part).strip("\n") for part in parts if part)
    names = dict.fromkeys(re.findall(r"%c-?\d+(?:_i\d+)?\b", body))
    constants = [f"{name} = arith.constant {' : '.join((name[2:] + '_index').split('_')[:2])}"
                 for name in names]
    return "\n  ".join([f"func.func {signature} {{", *constants, *body.split("\n")]) + "\n}\n"


def write_conversions(element):
    """IR from the i64 %bits to the element %made, and from the element %value to the i64 %seen."""
    if element.startswith("f"):
        # Odd numbers up to 7: in any order, their sums and products are exact in an f32.
        integer = f"i{element[1:]}"
        return f"""
            %few = arith.andi %bits, %c14_i64 : i64
            %odd = arith.subi %few, %c7_i64 : i64
            %made = arith.sitofp %odd : i64 to {element}
        """, f"""
            %pattern = arith.bitcast %value : {element} to {integer}
            %seen = arith.{"extui" if element == "f32" else "bitcast"} %pattern : {integer} to i64
        """
    there, back = {"i64": ("bitcast",) * 2, "index": ("index_cast",) * 2}.get(
        element, ("trunci", "extui"))
    return (f"%made = arith.{there} %bits : i64 to {element}",
            f"%seen = arith.{back} %value : {element} to i64")


MIX = """
    %sum = arith.addi %so_far, %seen : i64
    %spread = arith.muli %sum, %c6364136223846793005_i64 : i64
    %high = arith.shrui %spread, %c32_i64 : i64
    %mixed = arith.xori %spread, %high : i64
"""


def write_helpers():
    yield write_function("private @mix(%so_far: i64, %seen: i64) -> i64", MIX,
                         "return %mixed : i64")
    for element in BYTES:
        memref = f"memref<?x{element}>"
        part = f"memref<?x{element}, strided<[1], offset: ?>>"
        make, see = write_conversions(element)
        yield write_function(
            f"private @fill_{element}(%buffer: {memref}, %salt: i64, %mask: i64)", f"""
            %end = memref.dim %buffer, %c0 : {memref}
            %head = arith.minsi %end, %c{PERIOD} : index
            %last = scf.for %i = %c0 to %head step %c1 iter_args(%so_far = %salt) -> i64 {{
            %seen = arith.index_cast %i : index to i64
            """, MIX, "%bits = arith.andi %mixed, %mask : i64", make, f"""
            memref.store %made, %buffer[%i] : {memref}
            scf.yield %mixed : i64
            }}
            scf.for %start = %head to %end step %c{PERIOD} {{
            %rest = arith.subi %end, %start : index
            %length = arith.minsi %rest, %head : index
            %from = memref.subview %buffer[%c0] [%length] [1] : {memref} to {part}
            %to = memref.subview %buffer[%start] [%length] [1] : {memref} to {part}
            memref.copy %from, %to : {part} to {part}
            }}
            return
            """)
        yield write_function(
            f"private @digest_{element}(%buffer: {memref}, %end: index, %start: i64) -> i64", f"""
            %digest = scf.for %i = %c0 to %end step %c1 iter_args(%so_far = %start) -> i64 {{
            %value = memref.load %buffer[%i] : {memref}
            """, see, MIX, """
            scf.yield %mixed : i64
            }
            return %digest : i64
            """)


class Storage:
    """One buffer of a case. %NAME is all its memory, gaps and guards too, and %NAME_view its data.

    It holds `count` elements, for each process if it is wide.
    """

    def __init__(self, name, case, buffer, is_wide):
        self.name, self.case, self.is_wide = name, case, is_wide
        self.place, self.layout = buffer.place, buffer.layout
        self.element = TYPES[case.datatype]
        self.memref = f"memref<?x{self.element}>"
        self.spread = {"strided": 2, "box": 3}.get(self.layout, 1)
        room = case.count * self.spread * (MOST_PROCESSES if is_wide else 1) + GUARD_ELEMENTS
        self.static = f"memref<{room}x{self.element}>"
        self.symbol = f"@{name}_{case.salt}"

    def write_global(self):
        if self.place != "global":
            return ""
        return f'memref.global "private" {self.symbol} : {self.static} = uninitialized\n'

    def write_allocation(self):
        name = f"%{self.name}"
        if self.place == "heap":
            return f"{name} = memref.alloc({name}_extent) : {self.memref}"
        if self.place in ("stack", "global"):
            source = "alloca()" if self.place == "stack" else f"get_global {self.symbol}"
            return f"""
                {name}_static = memref.{source} : {self.static}
                {name} = memref.cast {name}_static : {self.static} to {self.memref}
            """
        made = f"{name}_old" if self.place == "reallocated" else name
        return f"""
            {name}_long = arith.index_cast {name}_extent : index to i64
            {name}_bytes = arith.muli {name}_long, %c{BYTES[self.element]}_i64 : i64
            {made} = spmd.malloc(%comm, {name}_bytes) : {self.memref}
        """

    def write_filling(self):
        name = f"%{self.name}"
        filled = f"{name}_old" if self.place == "reallocated" else name
        yield f"""
            {name}_salt = func.call @mix(%salt, %c{sum(self.name.encode())}_i64) : (i64, i64) -> i64
            func.call @fill_{self.element}({filled}, {name}_salt, %mask)
              : ({self.memref}, i64, i64) -> ()
        """
        if self.place == "reallocated":
            yield f"""
                {name}_more = arith.addi {name}_bytes, %c4096_i64 : i64
                {name} = spmd.realloc(%comm, {filled}, {name}_more)
            """

    def write_view(self):
        name = f"%{self.name}"
        if self.layout == "whole":
            return f"{name}_view = memref.cast {name} : {self.memref} to {self.memref}"
        if self.layout == "pointer":
            return (f'{name}_view = "polygeist.memref2pointer"({name})'
                    f" : ({self.memref}) -> !llvm.ptr")
        width = next(width for width in (4, 3, 2, 1) if self.case.count % width == 0)
        length, rows = f"{name}_length", f"{name}_rows"
        offset, sizes, strides = {
            "offset": ("1", [length], ["1"]),
            "strided": ("1", [length], ["2"]),
            "reversed": (length, [length], ["-1"]),
            "box": ("1", [rows, str(width)], [str(2 * width + 1), "2"]),
            "transposed": ("1", [rows, str(width)], ["1", rows]),
        }[self.layout]
        layout = f"strided<[{', '.join(strides)}], offset: {offset}>"
        view = re.sub(r"%\w+", "?", f"memref<{' x '.join(sizes)} x {self.element}, {layout}>")
        return f"""
            {rows} = arith.divui {length}, %c{width} : index
            {name}_view = memref.reinterpret_cast {name} to offset: [{offset}],
              sizes: [{", ".join(sizes)}], strides: [{", ".join(strides)}] : {self.memref}
              to {view.replace(" x ", "x")}
        """

    def write_start(self):
        name = f"%{self.name}"
        blocks = "%members" if self.is_wide else "%c1"
        return [f"""
            {name}_length = arith.muli %c{self.case.count}, {blocks} : index
            {name}_span = arith.muli {name}_length, %c{self.spread} : index
            {name}_extent = arith.addi {name}_span, %c{GUARD_ELEMENTS} : index
        """, self.write_allocation(), *self.write_filling(), self.write_view()]

    def write_end(self, before, end=None):
        """Digests the memory up to `end` into %NAME_digest, and frees it."""
        name = f"%{self.name}"
        yield f"""
            {name}_digest = func.call @digest_{self.element}({name}, {end or name + "_extent"},
              {before}) : ({self.memref}, index, i64) -> i64
        """
        if self.place == "heap":
            yield f"memref.dealloc {name} : {self.memref}"
        elif self.place in ("symmetric", "reallocated"):
            yield f"spmd.free(%comm, {name})"
