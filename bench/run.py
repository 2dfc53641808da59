"""Times generated programs against the same work written directly in C, and prints the ratios."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Callable, Iterator

from collectives import time_collectives
from harness import Bench, Result
from matrix_product import time_matrix_product
from stencil import time_stencil
from threads import time_threads
from transfers import time_transfers

SECTIONS: dict[str, Callable[[Bench], Iterator[Result]]] = {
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
    parser.add_argument("--spmdc", default="spmdc")
    parser.add_argument("--only", choices=SECTIONS, action="append",
                        help="one section; mpi and shmem are those libraries' collectives")
    parser.add_argument("-n", type=int, default=2, help="processes; at most one for each core")
    parser.add_argument("--jobs", type=int, default=7,
                        help="launches for each size of collective; a stencil gets 4 times as many")
    options = parser.parse_args()
    if min(options.n, options.jobs) < 1:
        parser.error("-n and --jobs must be positive")
    print(f"{options.n} processes, load average {os.getloadavg()[0]:.1f}; medians in microseconds")
    print(f"{'':44}{'generated':>12}{'peer':>12}{'ratio':>9}   {'quartiles':18}{'goal':>7}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.spmdc, Path(folder), options.n, options.jobs)
        for part in options.only or SECTIONS:
            for result in SECTIONS[part](bench):
                print(result, flush=True)


if __name__ == "__main__":
    main()
