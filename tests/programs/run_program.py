"""Runs a test program through `spmdc run` and compares what it prints with what it should."""

import argparse
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from catalogue import PROGRAMS
from program import ANY, HERE

SKIPPED = 77
MOST_DIFFERENCES = 20

# Target: the commands that it needs, and the variables that name the C compiler behind them.
TARGETS = {
    "sim": ((), ()),
    "mpi": (("mpicc", "mpiexec"), ("OMPI_CC", "MPICH_CC")),
}


def matches(expected, actual):
    if ANY not in expected:
        return expected == actual
    return re.fullmatch(re.escape(expected).replace(ANY, r"\S+"), actual) is not None


def compare_output(program, processes, output):
    expected = program.expected(processes)
    actual = output.removesuffix("\n").split("\n") if output else []
    if program.is_unordered:
        expected, actual = sorted(expected, key=lambda pair: pair[1]), sorted(actual)
    for (label, wanted), line in zip(expected, actual):
        if not matches(wanted, line):
            yield f"{label}\n  expected: {wanted}\n  printed:  {line}"
    if len(actual) < len(expected):
        yield f"the output ends before {expected[len(actual)][0]}"
    elif len(actual) > len(expected):
        yield f"the output goes on with: {actual[len(expected)]}"


def find_faults(program, processes, run):
    has_failed = run.returncode not in (0, 124, 137)  # The last two are timeout's.
    if not (has_failed if program.status is None else run.returncode == program.status):
        yield f"the exit status is {run.returncode}"
    if program.error_message not in run.stderr:
        yield f"standard error lacks: {program.error_message}"
    if program.status == 0 and re.search(r"\.mlir:\d+:\d+: (warning|error)", run.stderr):
        yield "the verifier has findings for a correct program"
    yield from compare_output(program, processes, run.stdout)


def check_run(options, program, processes, folder):
    source, marker = folder / f"{options.program}.mlir", folder / f"compiled-{processes}"
    source.write_text(program.text, encoding="utf-8")
    compiler_variables = TARGETS[options.target][1]
    environment = dict(os.environ, STRICT_CC_MARKER=str(marker))
    environment.update(dict.fromkeys(compiler_variables, str(HERE / "strict-cc")))
    run = subprocess.run(
        ["timeout", "-k", "5", "240", options.spmdc, "run", "-n", str(processes),
         f"--target={options.target}", str(source), "--", *program.arguments],
        env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
        errors="backslashreplace", check=False)
    faults = list(itertools.islice(find_faults(program, processes, run), MOST_DIFFERENCES))
    if compiler_variables and not marker.exists():
        faults.append("the strict C compiler was not called")
    print(f"{options.program} on {processes}: {'FAILED' if faults else 'ok'}", *faults, sep="\n")
    if faults:
        print(run.stderr[:6000])
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=PROGRAMS)
    parser.add_argument("--print", action="store_true", help="print the program; do not run it")
    parser.add_argument("--spmdc", default="spmdc")
    parser.add_argument("--target", choices=TARGETS, default="sim")
    parser.add_argument("-n", type=int, action="append", help="run only on this many processes")
    options = parser.parse_args()
    program = PROGRAMS[options.program]()
    if options.print:
        print(program.text, end="")
        return 0
    missing = [command for command in TARGETS[options.target][0] if not shutil.which(command)]
    if missing:
        print(f"skipped: {', '.join(missing)} not found")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        passed = [check_run(options, program, processes, Path(folder))
                  for processes in options.n or program.process_counts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
