"""Loops of remote stores with and without the passes, and against the library's own puts."""

import sys
from functools import cache
from pathlib import Path
from typing import Iterator

from harness import HERE, Bench, Result

# The loops of transfers.mlir.
COPIED, COMPUTED, ALTERNATING, OVERLAPPED = range(4)
# What it times after each of them.
BULK, EACH = range(2)
ELEMENTS = 65536
ROUNDS = 20

NO_PASS = "--pass=normalise"
STRIP_SIZES = (64, 2048, 65536)
SPEED_UP_GOAL = 30
BULK_GOAL = 1.10


def expected_checksum(loop: int) -> int:
    total = sum(range(ELEMENTS))
    checksum: int = total * (1 + {COMPUTED: 3, OVERLAPPED: 3**ROUNDS}.get(loop, 1))
    return (checksum + 2**63) % 2**64 - 2**63


def time_transfers(bench: Bench, target: str) -> Iterator[Result]:
    few_jobs = (bench.jobs + 2) // 3

    @cache
    def build(*flags: str) -> Path:
        return bench.build(target, HERE / "transfers.mlir", f"direct_put_{target}.c", flags)

    def launch(loop: int, direct: int, *flags: str) -> list[tuple[float, float]]:
        *lines, checksum = bench.launch(target, build(*flags), loop, direct, ROUNDS)
        if int(checksum) != expected_checksum(loop):
            sys.exit(f"bench: loop {loop} on {target} with {flags} has the checksum {checksum}")
        # The first round maps the pages of the other process.
        return [(float(ours), float(theirs)) for ours, theirs in map(str.split, lines[1:])]

    def against_library(name: str, direct: int, flag: str) -> Result:
        return Result(f"{target} {name}", BULK_GOAL if direct == BULK else None,
                      [pair for _ in range(bench.jobs) for pair in launch(COPIED, direct, flag)])

    @cache
    def times(loop: int, *flags: str) -> list[float]:
        return [ours for _ in range(few_jobs) for ours, _ in launch(loop, BULK, *flags)]

    def speed_up(name: str, loop: int, peer: str, *flags: str) -> Result:
        return Result(f"{target} {name}", None, list(zip(times(loop, *flags), times(loop, peer))),
                      is_speed_up=True)

    bulk = against_library("put loop, -O2 to a put in C", BULK, "-O2")
    each = against_library("put loop, -O0 to element puts in C", EACH, "-O0")
    yield Result(f"{target} put loop, -O2 over -O0", SPEED_UP_GOAL,
                 [(fast, slow) for (fast, _), (slow, _) in zip(bulk.pairs, each.pairs)],
                 is_speed_up=True)
    yield bulk
    yield each
    for size in STRIP_SIZES:
        yield speed_up(f"strips of {size} over no pass", COMPUTED, NO_PASS,
                       "--pass=vectorise,strip-mine", f"--strip-size={size}")
    yield speed_up("unroll over no pass", ALTERNATING, NO_PASS, "--pass=unroll")
    yield speed_up("unroll, vectorise over no pass", ALTERNATING, NO_PASS,
                   "--pass=unroll,vectorise")
    yield speed_up("overlap over no pass", OVERLAPPED, NO_PASS, "--pass=overlap")
