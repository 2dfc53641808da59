"""Generated collectives against the library's own."""

import sys
from typing import Iterator

from harness import HERE, Bench, Result

# The doubles in a buffer, and the calls in one timing.
COLLECTIVES = ((1, 1024), (131072, 8))
COLLECTIVE_ROUNDS = 50
COLLECTIVE_GOAL = 1.10


def time_collectives(bench: Bench, target: str) -> Iterator[Result]:
    program = bench.build(target, HERE / "collectives.mlir", f"direct_{target}.c")
    answers = [sum(range(1, bench.processes + 1))] * 2 + [1] * 2
    for count, calls in COLLECTIVES:
        sides: list[list[float]] = [[] for _ in answers]
        for _ in range(bench.jobs):
            for line in bench.launch(target, program, count, calls, COLLECTIVE_ROUNDS):
                side, seconds, answer = line.split()
                if float(answer) != answers[int(side)]:
                    sys.exit(f"bench: a collective on {target} has the wrong result: {line}")
                sides[int(side)].append(float(seconds) / calls)
        for name, first in (("allreduce", 0), ("bcast", 2)):
            yield Result(f"{target} {name}, {8 * count} B", COLLECTIVE_GOAL,
                         list(zip(sides[first], sides[first + 1])))
