"""Check that a file prints as itself, also by way of the generic form.

Lines that start with `//` are left out of the comparison.
"""
import difflib
import pathlib
import subprocess
import sys
import tempfile


def main():
    spmdc, source = sys.argv[1], pathlib.Path(sys.argv[2])
    expected = [line for line in source.read_text().splitlines() if not line.startswith("//")]
    with tempfile.TemporaryDirectory() as folder:
        generic = pathlib.Path(folder, "generic.mlir")
        generic.write_bytes(subprocess.check_output([spmdc, "opt", "--generic", source]))
        for path in source, generic:
            printed = subprocess.check_output([spmdc, "opt", path], text=True).splitlines()
            if printed != expected:
                sys.exit("\n".join(difflib.unified_diff(expected, printed, "expected", path.name,
                                                        lineterm="")))


main()
