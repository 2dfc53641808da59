"""Every scalar operation of arith and math on edge values, with results from their definitions.

Operands come from tables in memory, so that the arithmetic happens when the program runs.
"""

import ctypes
import ctypes.util
import itertools
import math
import operator
import struct
from fractions import Fraction

from program import Program, define_function

INTEGER_TYPES = ("i1", "i5", "i8", "i16", "i32", "i48", "i64", "index")
FLOAT_TYPES = ("f32", "f64")
NAN_BITS = -1
# The last bits of a result that need not be correctly rounded are rounded away.
INEXACT_BITS = 8


def width(kind):
    return 64 if kind == "index" else int(kind[1:])


def unsigned(value, bits):
    return value % (1 << bits)


def signed(value, bits):
    return unsigned(value + (1 << bits - 1), bits) - (1 << bits - 1)


def round_to(kind, value):
    return ctypes.c_float(value).value if kind == "f32" else float(value)


def encode(kind, value):
    """A scalar as the i64 that stands for it in tables and in the output."""
    if kind not in FLOAT_TYPES:
        return signed(int(value), width(kind))
    if math.isnan(value):
        return NAN_BITS
    formats = ("f", "i") if kind == "f32" else ("d", "q")
    return struct.unpack(formats[1], struct.pack(formats[0], round_to(kind, value)))[0]


def list_edge_values(kind):
    if kind in FLOAT_TYPES:
        tiny, huge = (1e-40, 3e38) if kind == "f32" else (5e-320, 1.7e308)
        values = (0.0, -0.0, 1, -1, 0.1, 2.5, -3.5, 200.75, tiny, huge, math.inf, -math.inf)
        return [round_to(kind, value) for value in (*values, math.nan)]
    bits = width(kind)
    top = 1 << bits - 1
    return sorted({signed(value, bits) for value in
                   (0, 1, -1, 2, -7, bits - 1, top, top - 1, 0x5A5A5A5A5A5A5A5A)})


def decode_ir(name, kind):
    """IR that makes the operand `name` from the i64 in `name`_bits."""
    if kind == "f32":
        return (f"{name}_low = arith.trunci {name}_bits : i64 to i32\n"
                f"{name} = arith.bitcast {name}_low : i32 to f32")
    cast = {"index": "index_cast", "i64": "bitcast", "f64": "bitcast"}.get(kind, "trunci")
    return f"{name} = arith.{cast} {name}_bits : i64 to {kind}"


def encode_ir(name, kind, is_exact):
    """IR that does what `encode` does, and leaves it in `name`_bits."""
    if kind not in FLOAT_TYPES:
        cast = {"index": "index_cast", "i64": "bitcast"}.get(kind, "extsi")
        return f"{name}_bits = arith.{cast} {name} : {kind} to i64"
    integer = f"i{width(kind)}"
    lines = [f"{name}_raw = arith.bitcast {name} : {kind} to {integer}",
             encode_ir(f"{name}_raw", integer, True)]
    if not is_exact:
        lines += [f"{name}_up = arith.addi {name}_raw_bits, %c{1 << INEXACT_BITS - 1}_i64 : i64",
                  f"{name}_rounded = arith.shrsi {name}_up, %c{INEXACT_BITS}_i64 : i64"]
    number = f"{name}_raw_bits" if is_exact else f"{name}_rounded"
    return "\n".join(lines + [
        f"{name}_is_nan = arith.cmpf uno, {name}, {name} : {kind}",
        f"{name}_bits = arith.select {name}_is_nan, %c{NAN_BITS}_i64, {number} : i64"])


def show(kind, value, is_exact):
    bits = encode(kind, value)
    if is_exact or math.isnan(value):
        return str(bits)
    return str(bits + (1 << INEXACT_BITS - 1) >> INEXACT_BITS)


class Builder:
    """Collects one function for each operation and type, and the lines that they must print."""

    def __init__(self):
        self.tables = {}
        self.functions = []
        self.lines = []

    def add(self, text, operand_types, result_types, meaning, is_exact=True, rows=None):
        """`text` uses %a, %b and %c. `meaning` returns None where the result is not defined."""
        table = []
        for row in rows or itertools.product(*map(list_edge_values, operand_types)):
            results = meaning(*row)
            if results is not None:
                table.append([encode(kind, value) for kind, value in zip(operand_types, row)])
                results = results if isinstance(results, tuple) else (results,)
                words = [show(kind, value, is_exact) for kind, value in zip(result_types, results)]
                self.lines.append((f"{text} for {row}", " ".join(words)))
        self.functions.append(self.make_loop(text, operand_types, result_types, is_exact, table))

    def make_loop(self, text, operand_types, result_types, is_exact, table):
        shape = f"memref<{len(table)}x{len(operand_types)}xi64>"
        number = self.tables.setdefault(f"{shape} = dense<{table}>", len(self.tables))
        results = ["%x", "%y"][:len(result_types)]
        body = []
        for column, (name, kind) in enumerate(zip(("%a", "%b", "%c"), operand_types)):
            body += [f"{name}_bits = memref.load %table[%row, %c{column}] : {shape}",
                     decode_ir(name, kind)]
        body.append(f"{', '.join(results)} = {text}")
        body += [encode_ir(name, kind, is_exact) for name, kind in zip(results, result_types)]
        body.append(f'printf.print_format "{" ".join("{}" for _ in results)}\\n", '
                    + ", ".join(f"{name}_bits : i64" for name in results))
        loop = "\n".join(body).replace("\n", "\n  ")
        return define_function(f"private @case{len(self.functions)}()",
                               f"%table = memref.get_global @table{number} : {shape}",
                               f"scf.for %row = %c0 to %c{len(table)} step %c1 {{\n  {loop}\n}}",
                               "return")

    def finish(self):
        tables = [f"memref.global constant @table{number} : {table}\n"
                  for table, number in self.tables.items()]
        calls = [f"call @case{number}() : () -> ()" for number in range(len(self.functions))]
        text = "".join(tables + self.functions) + define_function("@main()", *calls, "return")
        return Program(text, lambda _: self.lines)


def divide_signed(rounding):
    return lambda a, b, bits: (None if b == 0 or (a, b) == (-1 << bits - 1, -1)
                               else rounding(Fraction(a, b)))


def on_unsigned(function):
    return lambda a, b, bits: function(unsigned(a, bits), unsigned(b, bits))


def on_signed(function):
    return lambda a, b, bits: function(a, b)


def shift(function):
    return lambda a, b, bits: (function(a, unsigned(b, bits), bits)
                               if unsigned(b, bits) < bits else None)


def remainder_signed(a, b, bits):
    quotient = divide_signed(math.trunc)(a, b, bits)
    return None if quotient is None else a - b * quotient


def power_signed(a, b, bits):
    if b >= 0:
        return pow(a, b, 1 << bits)
    return {0: None, 1: 1, -1: -1 if b % 2 else 1}.get(a, 0)


INTEGER_BINARY = {
    "arith.addi": on_signed(operator.add),
    "arith.subi": on_signed(operator.sub),
    "arith.muli": on_signed(operator.mul),
    "arith.andi": on_signed(operator.and_),
    "arith.ori": on_signed(operator.or_),
    "arith.xori": on_signed(operator.xor),
    "arith.maxsi": on_signed(max),
    "arith.minsi": on_signed(min),
    "arith.maxui": on_unsigned(max),
    "arith.minui": on_unsigned(min),
    "arith.shli": shift(lambda a, by, bits: a << by),
    "arith.shrsi": shift(lambda a, by, bits: a >> by),
    "arith.shrui": shift(lambda a, by, bits: unsigned(a, bits) >> by),
    "arith.divsi": divide_signed(math.trunc),
    "arith.ceildivsi": divide_signed(math.ceil),
    "arith.floordivsi": divide_signed(math.floor),
    "arith.remsi": remainder_signed,
    "arith.divui": on_unsigned(lambda a, b: a // b if b else None),
    "arith.ceildivui": on_unsigned(lambda a, b: -(-a // b) if b else None),
    "arith.remui": on_unsigned(lambda a, b: a % b if b else None),
    "math.ipowi": power_signed,
}
INTEGER_UNARY = {
    "math.absi": lambda a, bits: abs(a),
    "math.ctlz": lambda a, bits: bits - unsigned(a, bits).bit_length(),
    "math.cttz": lambda a, bits: (a & -a).bit_length() - 1 if a else bits,
    "math.ctpop": lambda a, bits: bin(unsigned(a, bits)).count("1"),
}
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
EQUALITIES = {"eq": operator.eq, "ne": operator.ne}
INTEGER_PREDICATES = {
    **{name: on_signed(test) for name, test in EQUALITIES.items()},
    **{f"s{name}": on_signed(test) for name, test in ORDERS.items()},
    **{f"u{name}": on_unsigned(test) for name, test in ORDERS.items()},
}


def add_integer_operations(builder, kind):
    bits, two = width(kind), (kind, kind)
    for name, meaning in INTEGER_BINARY.items():
        builder.add(f"{name} %a, %b : {kind}", two, [kind], lambda a, b: meaning(a, b, bits))
    for name, meaning in INTEGER_UNARY.items():
        builder.add(f"{name} %a : {kind}", [kind], [kind], lambda a: meaning(a, bits))
    for name, meaning in INTEGER_PREDICATES.items():
        builder.add(f"arith.cmpi {name}, %a, %b : {kind}", two, ["i1"],
                    lambda a, b: meaning(a, b, bits))
    builder.add(f"arith.select %a, %b, %c : {kind}", ("i1", *two), [kind],
                lambda a, b, c: b if a else c)
    for name, meaning, second, types in (
            ("addui", on_unsigned(operator.add), "i1", f"{kind}, i1"),
            ("mului", on_unsigned(operator.mul), kind, kind),
            ("mulsi", on_signed(operator.mul), kind, kind)):
        builder.add(f"arith.{name}_extended %a, %b : {types}", two, (kind, second),
                    lambda a, b: divmod(meaning(a, b, bits), 1 << bits)[::-1])


def add_cast(builder, name, source, target, meaning):
    builder.add(f"arith.{name} %a : {source} to {target}", [source], [target], meaning)


def make_integers():
    builder = Builder()
    for kind in INTEGER_TYPES:
        add_integer_operations(builder, kind)
    for source, target in itertools.permutations(INTEGER_TYPES, 2):
        if "index" in (source, target):
            keeps_sign, fills_with_zeros = "index_cast", "index_castui"
        elif width(source) < width(target):
            keeps_sign, fills_with_zeros = "extsi", "extui"
        else:
            keeps_sign, fills_with_zeros = "trunci", None
        add_cast(builder, keeps_sign, source, target, int)
        if fills_with_zeros:
            add_cast(builder, fills_with_zeros, source, target,
                     lambda a: unsigned(a, width(source)))
    return builder.finish()


def from_libm(name):
    """Python's own functions raise exceptions where IEEE 754 has a result."""
    function = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
    function.restype = ctypes.c_double
    return lambda *operands: function(*map(ctypes.c_double, operands))


def divide(a, b):
    return a / b if b else a * math.copysign(math.inf, b)


def is_unordered(a, b):
    return math.isnan(a) or math.isnan(b)


def compare_floats(test, if_unordered):
    return lambda a, b: if_unordered if is_unordered(a, b) else test(a, b)


def extreme(choose):
    """NaN wins, and -0 is less than +0."""
    return lambda a, b: (math.nan if is_unordered(a, b)
                         else choose(a, b, key=lambda x: (x, math.copysign(1, x))))


def extreme_number(choose):
    """NaN loses, and of two zeros either may be chosen."""
    return lambda a, b: (None if a == b == 0 else b if math.isnan(a) else
                         a if math.isnan(b) else choose(a, b))


EXACT_BINARY = {
    "arith.addf": operator.add, "arith.subf": operator.sub, "arith.mulf": operator.mul,
    "arith.divf": divide, "arith.remf": from_libm("fmod"),
    "arith.maximumf": extreme(max), "arith.minimumf": extreme(min),
    "arith.maxnumf": extreme_number(max), "arith.minnumf": extreme_number(min),
    "math.copysign": lambda a, b: None if math.isnan(b) else math.copysign(a, b),
}
EXACT_UNARY = {
    "arith.negf": operator.neg, "math.absf": abs, "math.roundeven": from_libm("rint"),
    **{f"math.{name}": from_libm(name) for name in ("ceil", "floor", "round", "trunc", "sqrt")},
}
INEXACT_UNARY = {
    "math.rsqrt": lambda a: divide(1, from_libm("sqrt")(a)),
    **{f"math.{name}": from_libm(name) for name in """acos acosh asin asinh atan atanh cbrt cos cosh
       erf erfc exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh""".split()},
}
FLOAT_PREDICATES = {
    "false": lambda a, b: False, "true": lambda a, b: True,
    "uno": is_unordered, "ord": lambda a, b: not is_unordered(a, b),
    **{f"{letter}{name}": compare_floats(test, letter == "u")
       for letter in "ou" for name, test in {**ORDERS, **EQUALITIES}.items()},
}


def add_float_operations(builder, kind):
    one, two, three = [kind], [kind] * 2, [kind] * 3
    for name, meaning in EXACT_BINARY.items():
        builder.add(f"{name} %a, %b : {kind}", two, one, meaning)
    for name, meaning in {**EXACT_UNARY, **INEXACT_UNARY}.items():
        builder.add(f"{name} %a : {kind}", one, one, meaning, name in EXACT_UNARY)
    for name, meaning in FLOAT_PREDICATES.items():
        builder.add(f"arith.cmpf {name}, %a, %b : {kind}", two, ["i1"], meaning)
    least_normal = 2.0 ** (-126 if kind == "f32" else -1022)
    for name, meaning in (("isnan", math.isnan), ("isinf", math.isinf), ("isfinite", math.isfinite),
                          ("isnormal", lambda a: least_normal <= abs(a) < math.inf)):
        builder.add(f"math.{name} %a : {kind}", one, ["i1"], meaning)
    builder.add(f"math.atan2 %a, %b : {kind}", two, one, math.atan2, False)
    builder.add(f"math.powf %a, %b : {kind}", two, one, from_libm("pow"), False)
    builder.add(f"math.sincos %a : {kind}", one, two,
                lambda a: (from_libm("sin")(a), from_libm("cos")(a)), False)
    builder.add(f"math.fpowi %a, %b : {kind}, i32", (kind, "i32"), one, from_libm("pow"), False,
                itertools.product((2.0, -1.5, 0.0, -1.0), (0, 1, 5, -2, -3)))
    # A separate multiplication would round the first of these to 0.
    step = 2.0 ** (-20 if kind == "f32" else -40)
    builder.add(f"math.fma %a, %b, %c : {kind}", three, one,
                lambda *operands: float(Fraction(operands[0]) * Fraction(operands[1])
                                        + Fraction(operands[2])),
                rows=[(1 + step, 1 - step, -1.0), (2.0, 3.0, 4.0)])
    builder.add(f"math.clampf %a to [%b, %c] : {kind}", three, one,
                lambda a, low, high: None if math.isnan(a) else min(max(a, low), high),
                rows=[(a, -1.0, 2.0) for a in list_edge_values(kind)])


def add_float_casts(builder, kind, integer):
    bits = width(integer)

    def truncate_within(low, high):
        return lambda a: int(a) if math.isfinite(a) and low <= int(a) < high else None

    add_cast(builder, "sitofp", integer, kind, float)
    add_cast(builder, "uitofp", integer, kind, lambda a: float(unsigned(a, bits)))
    add_cast(builder, "fptosi", kind, integer, truncate_within(-1 << bits - 1, 1 << bits - 1))
    add_cast(builder, "fptoui", kind, integer, truncate_within(0, 1 << bits))


def make_floats():
    builder = Builder()
    for kind in FLOAT_TYPES:
        add_float_operations(builder, kind)
        for integer in ("i1", "i5", "i8", "i32", "i64"):
            add_float_casts(builder, kind, integer)
        builder.add(f"arith.fptoui %a : {kind} to i64", [kind], ["i64"], int, rows=[(1.5 * 2**63,)])
    add_cast(builder, "extf", "f32", "f64", float)
    add_cast(builder, "truncf", "f64", "f32", float)
    return builder.finish()
