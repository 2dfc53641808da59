"""Conditionals that nest deeper than a C compiler's braces may still give the right C."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "launch"))

from launch import SKIPPED, UNOPTIMISED, Launcher, add_options  # noqa: E402
from nests import CHOICES, expected_output, nest  # noqa: E402

CLANG_BRACES = 256
# Each kind alone would be too deep.
DEPTH = 3 * CLANG_BRACES + 12


def deepest_braces(text):
    depth = deepest = 0
    for character in text:
        depth += (character == "{") - (character == "}")
        deepest = max(deepest, depth)
    return deepest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        launcher = Launcher(options, "mpi", folder, UNOPTIMISED)
        if launcher.report_missing() or not shutil.which("clang"):
            return SKIPPED
        source, code = Path(folder, "deep.mlir"), Path(folder, "deep.c")
        source.write_text(nest(list(CHOICES), DEPTH))
        run = launcher.run(source, 1)
        assert run.stdout == expected_output(list(CHOICES), DEPTH), run.stdout + run.stderr
        subprocess.run([options.spmdc, "compile", source, "-o", code], check=True)
        assert deepest_braces(code.read_text()) < 32
        subprocess.run(["mpicc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-c", code,
                        "-o", code.with_suffix(".o")],
                       env={**launcher.environment, "OMPI_CC": "clang", "MPICH_CC": "clang"},
                       check=True)
    return 0


sys.exit(main())
