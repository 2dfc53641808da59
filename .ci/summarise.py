"""Prints `N passed, N failed` for Meson's test logs. A skip is a failure outside the suite gpu."""

import argparse
import json
import re
import sys
from pathlib import Path


def needs_gpu(test_name: str) -> bool:
    """Meson writes a test's suites before its name, as in `spmd:gpu+slow / name`."""
    suites = re.split(r" [/-] ", test_name, maxsplit=1)
    return len(suites) == 2 and "gpu" in re.split(r"[:+]", suites[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--failed-step", action="append", default=[])
    options = parser.parse_args()
    passed = 0
    failures = [f"./dev {step} failed" for step in options.failed_step]
    for log in options.logs:
        lines = log.read_text(encoding="utf-8").split("\n") if log.exists() else []
        tests = [json.loads(line) for line in lines if line]
        if not tests:
            failures.append(f"{log}: no test was run")
        for test in tests:
            if test["result"] in ("OK", "EXPECTEDFAIL"):
                passed += 1
            elif test["result"] != "SKIP" or not needs_gpu(test["name"]):
                failures.append(f"{log.parts[0]}: {test['name']}: {test['result']}")
    print(*failures, f"{passed} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
