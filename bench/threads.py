"""Times a compute-bound parallel loop on two threads against the same program on one."""

import sys
from typing import Iterator

from harness import HERE, TOOLS, Bench, Result, call

GOAL = 1.7


def time_threads(bench: Bench) -> Iterator[Result]:
    program = bench.folder / "threads"
    call(bench.spmdc, "compile", "--link", HERE / "threads.mlir", "-o", program)
    pairs = []
    for turn in range(max(bench.jobs, 2)):
        outputs = {threads: call("env", f"OMP_NUM_THREADS={threads}",
                                 "OMPI_MCA_hwloc_base_binding_policy=none",
                                 TOOLS["mpi"][1], "-n", 1, program).split()
                   for threads in ((1, 2) if turn % 2 else (2, 1))}
        if outputs[1][0] != outputs[2][0]:
            sys.exit(f"bench: one thread and two disagree: {outputs}")
        pairs.append((float(outputs[2][1]), float(outputs[1][1])))
    yield Result("parallel loop, 2 threads against 1", GOAL, pairs, is_speed_up=True)
