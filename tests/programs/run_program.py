"""Runs a test program through `spmdc run` and compares what it prints with what it should."""

import argparse
import itertools
import re
import sys
import tempfile
from pathlib import Path

from catalogue import PROGRAMS
from program import ANY

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import CONFIGURATIONS, SKIPPED, TIMED_OUT, Launcher, add_options  # noqa: E402

MOST_DIFFERENCES = 20


def matches(expected, actual):
    if ANY not in expected:
        return expected == actual
    return re.fullmatch(re.escape(expected).replace(ANY, r"\S+"), actual) is not None


def compare_output(program, processes, output):
    expected = program.expected(processes)
    actual = output.removesuffix("\n").split("\n") if output else []
    for (label, wanted), line in zip(expected, actual):
        if not matches(wanted, line):
            yield f"{label}\n  expected: {wanted}\n  printed:  {line}"
    if len(actual) < len(expected):
        yield f"the output ends before {expected[len(actual)][0]}"
    elif len(actual) > len(expected):
        yield f"the output goes on with: {actual[len(expected)]}"


def find_faults(program, processes, run):
    has_failed = run.returncode not in (0, *TIMED_OUT)
    if not (has_failed if program.status is None else run.returncode == program.status):
        yield f"the exit status is {run.returncode}"
    if program.error_message not in run.stderr:
        yield f"standard error lacks: {program.error_message}"
    findings = "warning|error" if program.is_provable else "error"
    if program.status == 0 and re.search(rf"\.mlir:\d+:\d+: ({findings})", run.stderr):
        yield "the verifier has findings for a correct program"
    yield from compare_output(program, processes, run.stdout)


def check_run(launcher, source, program, processes):
    run = launcher.run(source, processes, program.arguments)
    faults = list(itertools.islice(find_faults(program, processes, run), MOST_DIFFERENCES))
    if launcher.has_evaded_strict_compiler():
        faults.append("the strict C compiler made no program")
    print(f"{source.stem} on {processes}: {'FAILED' if faults else 'ok'}", *faults, sep="\n")
    if faults:
        print(run.stderr[:6000])
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=PROGRAMS)
    parser.add_argument("--print", action="store_true", help="print the program; do not run it")
    add_options(parser)
    parser.add_argument("--target", choices=CONFIGURATIONS, default="sim")
    parser.add_argument("-n", type=int, action="append", help="run only on this many processes")
    options = parser.parse_args()
    program = PROGRAMS[options.program]()
    if options.print:
        print(program.text, end="")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        launcher = Launcher(options, options.target, folder)
        if launcher.report_missing():
            return SKIPPED
        source = Path(folder, f"{options.program}.mlir")
        source.write_text(program.text, encoding="utf-8")
        passed = [check_run(launcher, source, program, processes)
                  for processes in options.n or program.process_counts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
