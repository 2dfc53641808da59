"""Writes files as C arrays, which HEADER declares: embed.py OUTPUT HEADER PREFIX FILE..."""

import sys
from pathlib import Path

BYTES_PER_LINE = 20


def array(prefix: str, part: Path) -> str:
    """Numbers, since C11 lets a compiler refuse a string of more than 4095 bytes."""
    data = part.read_bytes() + b"\0"
    lines = (
        "    " + ",".join(map(str, data[start:start + BYTES_PER_LINE])) + ",\n"
        for start in range(0, len(data), BYTES_PER_LINE)
    )
    name = prefix + part.stem.replace("-", "_")
    return f"const char {name}[] = {{\n{''.join(lines)}}};\n"


def main() -> None:
    output, header, prefix, *parts = sys.argv[1:]
    arrays = "".join(array(prefix, Path(part)) for part in parts)
    Path(output).write_text(f'#include "{header}"\n{arrays}')


if __name__ == "__main__":
    main()
