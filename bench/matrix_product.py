"""Times the task graph of examples/summa.mlir against BLAS without messages, and ScaLAPACK."""

import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from harness import C_FLAGS, HERE, TOOLS, Bench, Result, call

GOAL = 0.85
ORDER = 3072
TILES = (512, 768, 1536)
BLOCKS = (64, 128, 256, 512)
TOLERANCE = 1e-10


def build_peer(bench: Bench, name: str, *libraries: str) -> Path:
    program = bench.folder / name
    call(TOOLS["mpi"][0], *C_FLAGS, HERE / f"{name}.c", *libraries, "-lopenblas", "-o", program)
    return program


def measure(*command: object) -> float:
    """The seconds for one product at the speed that a command prints."""
    lines = call("env", "OPENBLAS_NUM_THREADS=1", *command).splitlines()
    figures = {name: float(figure) for name, figure in map(str.split, lines)}
    if not figures.get("residual", 0) < TOLERANCE:
        sys.exit(f"bench: the product is wrong, with a residual of {figures['residual']}")
    return 2e-9 * ORDER**3 / figures["gflops"]


def measure_tasks(bench: Bench, tile: int) -> float:
    return measure(bench.spmdc, "run", "-n", bench.processes, "--target=starpu",
                   HERE.parent / "examples" / "summa.mlir", "--", ORDER, tile, "C", 1)


def time_matrix_product(bench: Bench) -> Iterator[Result]:
    launch = partial(measure, TOOLS["mpi"][1], "-n", bench.processes)
    dgemm = build_peer(bench, "direct_dgemm")
    pdgemm = build_peer(bench, "direct_pdgemm", "-lscalapack-openmpi")
    block = min(BLOCKS, key=lambda size: launch(pdgemm, ORDER, size))
    tile = min(TILES, key=partial(measure_tasks, bench))
    sides = {
        "dgemm": partial(launch, dgemm, ORDER),
        "tasks": partial(measure_tasks, bench, tile),
        "pdgemm": partial(launch, pdgemm, ORDER, block),
    }
    rounds = [{name: sides[name]() for name in (reversed(sides) if turn % 2 else sides)}
              for turn in range(2 * bench.jobs)]
    for peer, name, goal in (("dgemm", f"{bench.processes} independent dgemm", GOAL),
                             ("pdgemm", f"pdgemm, block {block}", None)):
        yield Result(f"SUMMA, tile {tile}, over {name}", goal,
                     [(times["tasks"], times[peer]) for times in rounds], is_speed_up=True)
