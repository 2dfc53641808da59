"""The shared library exports just what the header declares; the static one only spmd_ names."""
import re
import shutil
import subprocess
import sys
from pathlib import Path


def defined_names(library, *flags):
    listing = subprocess.check_output(["nm", "--defined-only", *flags, library], text=True)
    names = {fields[2] for fields in map(str.split, listing.splitlines()) if len(fields) == 3}
    return {name for name in names if not name.startswith("_")}  # Those are the toolchain's.


def main():
    header, shared, static = sys.argv[1:]
    if not shutil.which("nm"):
        return 77
    declared = set(re.findall(r"^SPMD_API [^(]*?(\w+)\(", Path(header).read_text(), re.MULTILINE))
    exported = defined_names(shared, "-D")
    every_name = exported | defined_names(static, "-g")
    problems = {
        "declared but not exported": declared - exported,
        "exported but not declared": exported - declared,
        "without the prefix": {name for name in every_name if not name.startswith("spmd_")},
    }
    for problem, names in problems.items():
        if names:
            print(problem + ":", *sorted(names))
    return 1 if any(problems.values()) or not declared else 0


sys.exit(main())
