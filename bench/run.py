"""Times the tools and the code that they generate beside peers, and prints the ratios."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Callable, Iterator

from c_shapes import C_SHAPES
from collectives import time_collectives
from harness import HERE, Bench, Result
from matrix_product import time_matrix_product
from shapes import SHAPES
from stencil import time_stencil
from threads import time_threads
from tool_speed import time_growth, time_large_module, time_small_files
from transfers import time_transfers

SECTIONS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "large-module": time_large_module,
    "small-files": time_small_files,
    "growth": time_growth,
    "stencil": time_stencil,
    "mpi": lambda bench: time_collectives(bench, "mpi"),
    "shmem": lambda bench: time_collectives(bench, "shmem"),
    "mpi-transfers": lambda bench: time_transfers(bench, "mpi"),
    "shmem-transfers": lambda bench: time_transfers(bench, "shmem"),
    "threads": time_threads,
    "matrix-product": time_matrix_product,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spmdc", default="spmdc", help="with spmd-verify beside it")
    parser.add_argument("--only", choices=SECTIONS, action="append",
                        help="one section; mpi and shmem are those libraries' collectives")
    parser.add_argument("-n", type=int, default=2, help="processes; at most one for each core")
    parser.add_argument("--jobs", type=int, default=7,
                        help="launches for each size of collective; a stencil gets 4 times as many")
    parser.add_argument("--small-files", type=Path, nargs="+", metavar="PATH",
                        default=[HERE.parent / "examples"],
                        help="files, or folders of .mlir files, for that section")
    parser.add_argument("--shape", choices=SHAPES | C_SHAPES, action="append",
                        help="one shape for the section growth; by default those in IR")
    parser.add_argument("--size", type=int, default=2000, help="the smaller size of each shape")
    options = parser.parse_args()
    if min(options.n, options.jobs) < 1:
        parser.error("-n and --jobs must be positive")
    if options.size < 100:
        parser.error("--size must be at least 100")
    print(f"{options.n} processes, load average {os.getloadavg()[0]:.1f};"
          " medians, in microseconds unless a row names a unit")
    print(f"{'':44}{'ours':>12}{'peer':>12}{'ratio':>9}   {'quartiles':18}{'goal':>7}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.spmdc, Path(folder), options.n, options.jobs, options.small_files,
                      options.shape or list(SHAPES), options.size)
        for part in options.only or SECTIONS:
            for result in SECTIONS[part](bench):
                print(result, flush=True)


if __name__ == "__main__":
    main()
