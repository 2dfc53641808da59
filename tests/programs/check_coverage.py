"""Checks that every operation of the op table is used by a program that the build runs."""

import re
import sys
from pathlib import Path

from catalogue import PROGRAMS


def main(table, *registered):
    names = set(re.findall(r'^(?:SPMD_)?OP\(\w+, "([^"]+)"', Path(table).read_text(), re.M))
    text = "".join(PROGRAMS[name]().text for name in registered)
    used = set(re.findall(r"[\w.]+", re.sub(r"//.*", "", text)))
    faults = [f"no program uses {name}" for name in sorted(names - used)]
    faults += [f"meson.build lacks {name}" for name in PROGRAMS if name not in registered]
    print(f"{len(names & used)} of {len(names)} operations are used", *faults, sep="\n")
    return 1 if faults or not names else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
