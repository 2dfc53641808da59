#!/usr/bin/env python3
"""Run the passes that a file's first line names, and compare with the file's .expected.

That holds the printed module, or the messages if the input is refused. `--update` rewrites it.
"""
import argparse
import difflib
import pathlib
import subprocess
import sys


def run_passes(spmdc, passes, text):
    return subprocess.run([spmdc, "opt", f"--pass={passes}", "-"], input=text, text=True,
                          capture_output=True, check=False)


def differences(expected, actual):
    return "".join(difflib.unified_diff(expected.splitlines(True), actual.splitlines(True),
                                        "expected", "actual"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("spmdc")
    parser.add_argument("case", type=pathlib.Path)
    arguments = parser.parse_args()

    text = arguments.case.read_text()
    passes = text.splitlines()[0].split("// passes: ")[1]
    result = run_passes(arguments.spmdc, passes, text)
    if result.returncode != (2 if arguments.case.stem.startswith("refuse-") else 0):
        return f"exit status {result.returncode}\n{result.stderr}"
    actual = result.stdout + result.stderr
    expected = arguments.case.with_suffix(".expected")
    if arguments.update:
        expected.write_text(actual)
    problem = differences(expected.read_text(), actual)
    if not problem and result.returncode == 0:
        again = run_passes(arguments.spmdc, passes, actual)
        problem = differences(actual, again.stdout + again.stderr)
    return problem or 0


if __name__ == "__main__":
    sys.exit(main())
