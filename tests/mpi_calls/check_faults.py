"""Each entry of faults.c gives the finding that its comment names, or none."""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from headers import COMPILERS, import_file, is_installed

SKIPPED = 77
SOURCE = Path(__file__).resolve().parent / "faults.c"


def read_entries() -> dict:
    """For each entry, a list of the (line, rule, part of the message) that it must give."""
    text = SOURCE.read_text()
    names = re.findall(r"^(?:void|int) (\w+)\(void\)", text, re.MULTILINE)
    entries: dict = {name: [] for name in names}
    for number, line in enumerate(text.splitlines(), start=1):
        if found := re.search(r"/\* (\w+): ([\w-]+), (.*) \*/", line):
            entries[found[1]].append((number + 1, found[2], found[3]))
    return entries


def gives(verify, module, entry, expected):
    run = subprocess.run([verify, "check", "--format=json", "--np=2", f"--entry={entry}", module],
                         capture_output=True, text=True, check=False)
    findings = json.loads(run.stdout)["findings"]
    is_right = len(findings) == len(expected) and all(
        (found["severity"], found["line"], found["rule"]) == ("error", line, rule)
        and words in found["message"] for found, (line, rule, words) in zip(findings, expected))
    if not is_right:
        print(f"{entry}: expected {expected}, but got",
              [(found["severity"], found["line"], found["message"]) for found in findings])
    return is_right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spmdc")
    parser.add_argument("verify")
    parser.add_argument("header", choices=COMPILERS)
    options = parser.parse_args()
    if not is_installed(options.header):
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "faults.mlir")
        import_file(options.spmdc, options.header, SOURCE, module)
        passed = [gives(options.verify, module, entry, expected)
                  for entry, expected in read_entries().items()]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
