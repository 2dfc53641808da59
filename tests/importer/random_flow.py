"""Seeded random control flow, with jumps into loops, prints the same after importing.

Arguments: spmd-import, spmdc, and optionally the first seed and the number of seeds.
"""

import random
import sys
import tempfile
from pathlib import Path

from tools import Tools

FUNCTIONS = 40
HEAD = """#include <stdio.h>
#include <stdlib.h>
static unsigned trace;
static unsigned note(unsigned value) { return trace = trace * 31 + value; }
"""


class Function:
    """Every loop and label burns fuel, so the function ends."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.label_count = dice.randint(0, 8)
        self.unplaced = list(range(self.label_count))

    def variable(self) -> str:
        return self.dice.choice(["a", "b", "c", "pair.x", "pair.y", "row[a % 3]"])

    def condition(self, depth: int = 0) -> str:
        if depth < 2 and self.dice.random() < 0.35:
            operator = self.dice.choice(["&&", "||"])
            return f"({self.condition(depth + 1)} {operator} {self.condition(depth + 1)})"
        value = self.dice.choice([self.variable(), f"note({self.variable()})"])
        return f"{value} % {self.dice.randint(2, 5)} {self.dice.choice(['==', '!='])} 1"

    def simple(self) -> str:
        first, second = self.dice.sample("abc", 2)
        number = self.dice.randint(1, 99)
        return self.dice.choice(
            [
                f"{self.variable()} += {first} * 3 + {number};",
                f"{first} = {self.condition()} ? {second} : {number};",
                f"{{ unsigned old = {first}; {first} = {second}; {second} = old; }}",
                f"note({self.variable()} + {number});",
            ]
        )

    def jump(self, in_loop: bool) -> str:
        jumps = [f"return {self.variable()};", "if (fuel > 99) abort();"]
        jumps += [f"goto label{i};" for i in range(self.label_count)]
        if self.label_count:
            first, second = (self.dice.randrange(self.label_count) for _ in range(2))
            jumps.append(f"goto *(a % 2 ? &&label{first} : &&label{second});")
        return self.dice.choice(jumps + (["break;", "continue;"] * 3 if in_loop else []))

    def switch(self, depth: int, in_loop: bool) -> str:
        heads = [f"case {i}:" for i in range(6)] + ["default:"]
        arms = [
            f"{head} {self.block(depth, in_loop)} {self.dice.choice(['', 'break;'])}"
            for head in self.dice.sample(heads, self.dice.randint(1, 4))
        ]
        return f"switch ({self.variable()} % 6) {{ {' '.join(arms)} }}"

    def statement(self, depth: int, in_loop: bool) -> str:
        kind = self.dice.randrange(9 if depth < 3 else 4)
        test = self.condition()
        if kind == 0 and self.unplaced:
            return f"label{self.unplaced.pop()}: if (--fuel < 0) return c;"
        if kind < 3:
            return self.simple()
        if kind == 3:
            return f"if ({test}) {{ {self.jump(in_loop)} }}"
        if kind < 6:
            other = self.block(depth + 1, in_loop) if kind == 5 else "{}"
            return f"if ({test}) {self.block(depth + 1, in_loop)} else {other}"
        if kind == 6:
            return self.switch(depth + 1, in_loop)
        if kind == 7:
            return f"for (; --fuel > 0 && {test}; b++) {self.block(depth + 1, True)}"
        return f"do {self.block(depth + 1, True)} while (--fuel > 0 && {test});"

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.dice.randint(1, 3 if depth else 7)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def text(self, name: str) -> str:
        body = self.block(0, False)
        while self.unplaced:
            body += f"\nlabel{self.unplaced.pop()}: if (--fuel < 0) return b;"
            body += self.block(2, False)
        return (
            f"static unsigned {name}(unsigned a, unsigned b) {{\n"
            "int fuel = 60; unsigned c = a ^ b, row[3] = {1, 2, 3};\n"
            "struct { unsigned x, y; } pair = {b, 5};\n"
            f"{body}\nreturn a + 3 * b + 5 * c + pair.x + row[1];\n}}\n"
        )


def make_program(seed: int) -> str:
    dice = random.Random(seed)
    names = [f"function{i}" for i in range(FUNCTIONS)]
    calls = "".join(
        f'note({name}(i, i * i / 3)); printf("{name} %u\\n", trace);\n' for name in names
    )
    functions = "".join(Function(dice).text(name) for name in names)
    loop = f"for (unsigned i = 0; i < 12; i++) {{\n{calls}}}"
    return f"{HEAD}{functions}int main(void) {{ {loop} }}\n"


def main() -> None:
    tools = Tools(*sys.argv[1:3])
    first, count = map(int, sys.argv[3:5] or ["1", "3"])
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / f"seed{seed}.c"
            source.write_text(make_program(seed))
            tools.compare(source, Path(folder))
    print(f"{count * FUNCTIONS} functions keep their output")


if __name__ == "__main__":
    main()
