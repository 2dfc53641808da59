"""The heat example against the same solver in C."""

import sys
from typing import Iterator

from harness import HERE, Bench, Result

# The side of the plate, and the steps.
STENCILS = ((256, 2000), (2048, 40))
STENCIL_GOAL = 1.03


def time_stencil(bench: Bench) -> Iterator[Result]:
    programs = [bench.build("mpi", source, "mpi_timer.c")
                for source in (HERE.parent / "examples/heat.mlir", HERE / "heat.c")]
    for size, steps in STENCILS:
        pairs = []
        for turn in range(4 * bench.jobs):
            outputs = {program: bench.launch("mpi", program, size, steps)
                       for program in programs[::-1 if turn % 2 else 1]}
            (our_answer, ours), (their_answer, theirs) = map(outputs.__getitem__, programs)
            if our_answer != their_answer:
                sys.exit(f"bench: the stencils disagree:\n{our_answer}\n{their_answer}")
            pairs.append((float(ours) / steps, float(theirs) / steps))
        yield Result(f"mpi stencil, {size} x {size}", STENCIL_GOAL, pairs)
