"""What a test program is, and how one is read from a file or put together from text."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

HERE = Path(__file__).resolve().parent


@dataclass
class Program:
    text: str
    # For a number of processes: each line of output as (what it shows, the line). In a line, the
    # word ANY stands for a value that the operation leaves undefined.
    expected: Callable
    process_counts: tuple = (1,)
    arguments: tuple = ()
    # None means any failure.
    status: Optional[int] = 0
    error_message: str = ""
    # False if the verifier may warn of what it cannot prove.
    is_provable: bool = True


ANY = "<any>"


def read_program(name, **settings):
    """Reads a file whose `// PRINTS: line` comments are its output, in order."""
    text = (HERE / name).read_text(encoding="utf-8")
    lines = [(f"{name}:{number}", line.split("// PRINTS: ", 1)[1])
             for number, line in enumerate(text.split("\n"), 1) if "// PRINTS: " in line]
    return Program(text, lambda _: lines, **settings)


def join_parts(parts):
    return "\n".join(textwrap.dedent(part).strip("\n") for part in parts if part)


def define_function(signature, *parts):
    """Returns a function that defines the constants it uses: %c4 is an index, %c-1_i32 an i32."""
    body = join_parts(parts)
    used = sorted(set(re.findall(r"(%c(-?\d+)(?:_(i\d+))?)\b", body)))
    constants = "".join(f"{name} = arith.constant {value} : {kind or 'index'}\n"
                        for name, value, kind in used)
    return f"func.func {signature} {{\n{textwrap.indent(constants + body, '  ')}\n}}\n\n"
