"""Every row fits its function as the real mpi.h declares it, and none minds other arguments."""
import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from headers import COMPILERS, import_file, is_installed

SKIPPED = 77
TABLES = sorted(Path(__file__).resolve().parents[2].glob("transforms/calls/mpi_*.c"))
# These are converted only for constant arguments, or depend on calls that they are not alone with.
CONDITIONAL = {"MPI_Attr_get", "MPI_Comm_get_attr", "MPI_Get_elements", "MPI_Topo_test"}
ODD_TYPES = ("i1", "i32", "ui32", "i128", "f64", "index", "!llvm.ptr", "!llvm.ptr<1>",
             "memref<?xi32>", "memref<*xi8>", "memref<f32>", "!spmd.comm")


def row_names():
    tables = "".join(table.read_text().partition(" rows[] = {")[2] for table in TABLES)
    return sorted(set(re.findall(r'"(MPI_\w+)"', tables)))


def normalise(spmdc, text):
    """Twice, so that the output is checked for validity."""
    for _ in range(2):
        text = subprocess.run([spmdc, "opt", "--pass=normalise", "-"], input=text, text=True,
                              stdout=subprocess.PIPE, check=True).stdout
    return text


def unconverted(spmdc, header, folder):
    source, module = Path(folder, "all.c"), Path(folder, "all.mlir")
    source.write_text("#include <mpi.h>\n")
    declared = subprocess.check_output([COMPILERS[header], "-E", source], text=True)
    names = [name for name in row_names() if re.search(rf"\b{name} *\(", declared)]
    source.write_text("#include <mpi.h>\nvoid *functions[] = {" + ", ".join(names) + "};\n"
                      "int main(void) { return MPI_Barrier(MPI_COMM_WORLD); }\n")
    import_file(spmdc, header, source, module)
    calls = [line for line in normalise(spmdc, module.read_text()).splitlines()
             if "spmd.is_modelled" not in line]
    print(f"{len(names)} of {len(row_names())} rows are declared")
    return set(re.findall(r"call @(MPI_\w+)\(", "\n".join(calls)))


def odd_module(kind, count):
    types = ", ".join([kind] * count)
    arguments = ", ".join(["%x"] * count)
    lines = ['module attributes {spmd.mpi_abi = "mpich"} {', "func.func @main() { return }"]
    for name in row_names():
        lines += [f"func.func private @{name}({types}) -> {kind}",
                  f"func.func @use_{name}(%x: {kind}) -> {kind} {{",
                  f"%r = call @{name}({arguments}) : ({types}) -> {kind}", f"return %r : {kind} }}"]
    return "\n".join([*lines, "}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spmdc")
    parser.add_argument("header", choices=[*COMPILERS, "odd"])
    options = parser.parse_args()
    if options.header == "odd":
        for kind in ODD_TYPES:
            for count in range(13):
                normalise(options.spmdc, odd_module(kind, count))
        return 0
    if not is_installed(options.header):
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        left = unconverted(options.spmdc, options.header, folder)
    return f"not converted: {sorted(left)}" if left != CONDITIONAL else 0


if __name__ == "__main__":
    sys.exit(main())
