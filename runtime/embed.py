"""Writes the run-time parts as C arrays: embed.py OUTPUT PART..."""

import sys
from pathlib import Path

BYTES_PER_LINE = 20


def array(part: Path) -> str:
    """Numbers, since C11 lets a compiler refuse a string of more than 4095 bytes."""
    data = part.read_bytes() + b"\0"
    lines = (
        "    " + ",".join(map(str, data[start:start + BYTES_PER_LINE])) + ",\n"
        for start in range(0, len(data), BYTES_PER_LINE)
    )
    return f"const char spmd_runtime_{part.stem}[] = {{\n{''.join(lines)}}};\n"


def main() -> None:
    output, *parts = map(Path, sys.argv[1:])
    output.write_text('#include "lowering/runtime.h"\n' + "".join(map(array, parts)))


if __name__ == "__main__":
    main()
