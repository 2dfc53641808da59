"""The simulator's BLAS and LAPACK against OpenBLAS: test_algebra.py SPMDC"""
import ctypes
import ctypes.util
import itertools
import math
import random
import subprocess
import sys

LEADING = 4
ORDERS, TRANSPOSITIONS, TRIANGLES = (101, 102), (111, 112, 113), (121, 122)
DIAGONALS, SIDES = (131, 132), (141, 142)


def matrix():
    """Both of its triangles are those of positive definite matrices."""
    return [random.randint(1, 8) / 8 + 4 * (i % (LEADING + 1) == 0) for i in range(LEADING ** 2)]


def list_calls():
    """A list is an array of reals, and a tuple is a pointer to an integer."""
    for options in itertools.product(ORDERS, TRANSPOSITIONS, TRANSPOSITIONS):
        yield "cblas_?gemm", [*options, 2, 3, 4, 1.5, matrix(), 4, matrix(), 4, -2.0, matrix(), 4]
    for options in itertools.product(ORDERS, TRIANGLES, TRANSPOSITIONS):
        yield "cblas_?syrk", [*options, 3, 2, 1.5, matrix(), 4, 0.0, matrix(), 4]
    for options in itertools.product(ORDERS, SIDES, TRIANGLES, TRANSPOSITIONS, DIAGONALS):
        yield "cblas_?trsm", [*options, 2, 3, 1.5, matrix(), 4, matrix(), 4]
    for triangle in "LUl":
        yield "?potrf_", [(ord(triangle),), (3,), matrix(), (4,), (9,)]


def call_library(library, name, arguments, real):
    passed = [(real * len(value))(*value) if isinstance(value, list)
              else (ctypes.c_int * 1)(*value) if isinstance(value, tuple)
              else real(value) if isinstance(value, float) else value for value in arguments]
    getattr(library, name)(*passed)
    return [x for value in passed if isinstance(value, ctypes.Array) for x in value]


def write_call(name, arguments, real):
    """Return a declaration, and a block that makes the call and prints all arrays."""
    before, after, types = [], [], []
    for i, value in enumerate(arguments):
        element = real if isinstance(value, (list, float)) else "i32"
        if not isinstance(value, (list, tuple)):
            before.append(f"%a{i} = arith.constant {value} : {element}")
            types.append(element)
            continue
        types.append("!llvm.ptr")
        before.append(f"%a{i} = llvm.alloca %length x {element} : (i32) -> !llvm.ptr")
        for j, entry in enumerate(value):
            at = f"%p{i}_{j}"
            before += [f"{at} = llvm.getelementptr %a{i}[{j}]",
                       f"  : (!llvm.ptr) -> !llvm.ptr, {element}",
                       f"{at}_old = arith.constant {entry} : {element}",
                       f"llvm.store {at}_old, {at} : {element}, !llvm.ptr"]
            after += [f"{at}_new = llvm.load {at} : !llvm.ptr -> {element}",
                      f'printf.print_format "{{}} ", {at}_new : {element}']
    operands = ", ".join(f"%a{i}" for i in range(len(arguments)))
    call = f"func.call @{name}({operands}) : ({', '.join(types)}) -> ()"
    return (f"func.func private @{name}({', '.join(types)})",
            "\n".join(["scf.if %true {", *before, call, *after, "}"]))


def main():
    path = ctypes.util.find_library("openblas")
    if not path:
        return 77
    library = ctypes.CDLL(path)
    random.seed(1)
    declarations, blocks, wanted = set(), [], []
    for letter, real, host_real in ("s", "f32", ctypes.c_float), ("d", "f64", ctypes.c_double):
        for pattern, arguments in list_calls():
            name = pattern.replace("?", letter)
            declaration, block = write_call(name, arguments, real)
            declarations.add(declaration)
            blocks.append(block)
            wanted += [(name, arguments[:5], x)
                       for x in call_library(library, name, arguments, host_real)]
    program = "\n".join([*sorted(declarations), "func.func @main() {",
                         "%true = arith.constant true",
                         f"%length = arith.constant {LEADING ** 2} : i32", *blocks, "return", "}"])
    found = subprocess.run([sys.argv[1], "run", "--no-verify", "-n", "1", "-"], input=program,
                           stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    wrong = [(*case, word) for case, word in zip(wanted, found, strict=True)
             if not math.isclose(case[2], float(word), rel_tol=1e-5, abs_tol=1e-5)]
    print(f"{len(wrong)} of {len(wanted)} values differ", *wrong[:10], sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
