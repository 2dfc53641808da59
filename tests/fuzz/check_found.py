"""Check the outcome of each input that a fuzzer found: check_found.py SPMDC SPMD_VERIFY FILE

Inputs stand between `// -----` lines. Each has one or more lines `// ARGUMENTS => STATUS TEXT`:
with those arguments, a tool exits with the status, and has the text in its output or its errors.
"""
import re
import subprocess
import sys
from pathlib import Path

OUTCOME = re.compile(r"^// (.*) => (\d) (.*)\n", re.MULTILINE)


def find_faults(spmdc, verify, part):
    outcomes = OUTCOME.findall(part)
    if not outcomes:
        yield f"no outcome is given for{part}"
    for arguments, status, text in outcomes:
        command = [verify if arguments.startswith("check") else spmdc, *arguments.split(), "-"]
        done = subprocess.run(command, input=OUTCOME.sub("", part), stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=120)
        if done.returncode != int(status) or text not in done.stdout:
            yield f"{arguments} => {status} {text}\nexit {done.returncode}\n{done.stdout[-2000:]}"


def main():
    spmdc, verify, file = sys.argv[1:]
    parts = Path(file).read_text(encoding="utf-8").split("// -----")
    return "\n".join(fault for part in parts for fault in find_faults(spmdc, verify, part)) or 0


if __name__ == "__main__":
    sys.exit(main())
