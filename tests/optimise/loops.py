"""Random loops over global memory, as IR text or as C, in programs without races.

Each loop is a function of four arrays, which may be the same or overlap: `s` and `t` are symmetric,
`x` and `y` may be. One process calls it while the others wait, and then each prints a checksum.
A loop never reads what it has stored remotely, since when such a store arrives is not defined. It
may well read, through a remote load from its own process, what it has stored locally.
"""

from dataclasses import dataclass, field
from itertools import product

LENGTH = 320
MIDDLE = 150  # Where indices start, so that they may also descend.
ARRAYS = ("s", "t", "x", "y")
SYMMETRIC, PRIVATE = ("heap", "spare", "global"), ("first", "second")


@dataclass
class Access:
    array: str
    is_remote: bool
    writes: bool
    steps: tuple  # For each loop of the nest; "k" is a step that only the caller knows.
    offset: int
    is_scattered: bool = False
    is_conditional: bool = False


@dataclass
class Loop:
    ranges: list  # (first, count, step), the outermost first.
    accesses: list
    computes: bool
    period: int  # With which the target cycles, or 0.
    obstacle: str
    is_constant: bool
    form: int
    width: int
    transfer: str  # A put or get of other elements, which stands before or after the loop.
    is_inlined: bool
    caller: int
    distance: int  # From the caller to the target.
    k: int
    memory: dict = field(default_factory=dict)  # The object and offset of each array.


def choose_accesses(rng, depth):
    def access(arrays, is_remote, writes):
        steps = [rng.choice((1, 1, 1, 1, 1, 2, 3, -1, -2, "k", 0 if rng.random() < 0.3 else 1))]
        for _ in range(depth - 1):
            steps.insert(0, rng.choice((12, 12, 12, 4, 1, -12)))
        return Access(rng.choice(arrays), is_remote, writes, tuple(steps), rng.randrange(-2, 3),
                      rng.random() < 0.04, writes and rng.random() < 0.05)

    if rng.random() < (0.8 if depth > 1 else 0.35):
        is_put = rng.random() < 0.5
        return [access("xy" if is_put else "st", not is_put, False),
                access("st" if is_put else "xy", is_put, True)], False
    kinds = [(True, rng.random() < 0.5)]
    kinds += [(rng.random() < 0.4, rng.random() < 0.5) for _ in range(rng.randrange(4))]
    rng.shuffle(kinds)
    accesses = [access("st" if remote else "xy", remote, writes) for remote, writes in kinds]
    if rng.random() < 0.4:
        for other in accesses:
            other.steps = accesses[0].steps
    return accesses, True


def has_defined_result(loop, processes):
    """Whether no access meets a remote store that may still be on its way."""
    pending = set()
    for counters in product(*(range(first, first + count * step, step)
                              for first, count, step in loop.ranges)):
        target = ((counters[-1] + 40) % loop.period if loop.period else
                  (loop.caller + loop.distance) % processes)
        for access in loop.accesses:
            index = MIDDLE + access.offset + sum((loop.k if step == "k" else step) * counter
                                                 for step, counter in zip(access.steps, counters))
            memory, offset = loop.memory[access.array]
            element = (target if access.is_remote else loop.caller, memory,
                       offset + (index ^ 5 * access.is_scattered))
            if access.is_remote and access.writes:
                pending.add(element)
            elif element in pending:
                return False
    return True


def choose_loop(rng, processes):
    depth = rng.choice((1, 1, 1, 1, 1, 2, 2, 3))
    counts = (0, 1, 2, 3, 5, 7, 8, 9, 12, 13, 16, 17) if depth == 1 else (0, 2, 2, 3, 3, 3)
    steps = (1, 1, 1, 2, -1) if depth == 1 else (1,)
    accesses, computes = choose_accesses(rng, depth)
    loop = Loop([(rng.randrange(2), rng.choice(counts), rng.choice(steps)) for _ in range(depth)],
                accesses, computes, rng.choice((0,) * 9 + (2, processes)),
                rng.choice(("",) * 20 + ("fence", "call")), rng.random() < 0.4, rng.randrange(4),
                rng.choice((32, 64)), rng.choice(("", "", "get before", "get after", "put before")),
                rng.random() < 0.5, rng.randrange(processes), rng.choice((0, 0, 1, 2)),
                rng.choice((1, 2, 3, 0, -1)))
    loop.distance %= processes
    loop.memory = {name: (rng.choice(SYMMETRIC if name in "st" else SYMMETRIC + PRIVATE),
                          rng.choice((0, 0, 0, 1, 2))) for name in ARRAYS}
    return loop if has_defined_result(loop, processes) else choose_loop(rng, processes)
