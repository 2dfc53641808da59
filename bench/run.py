"""Times generated programs against the same work written directly in C, and prints the ratios."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

HERE = Path(__file__).resolve().parent
# For both sides. They are those of `spmdc compile --link`.
C_FLAGS = ("-std=c11", "-O2")
TOOLS = {"mpi": ("mpicc", "mpiexec"), "shmem": ("oshcc", "oshrun")}
# Open MPI on one host, with shared memory only. Your own settings win.
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_memory": "^patcher",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "UCX_TLS": "sm,self", **os.environ}

# The side of the plate, and the steps.
STENCILS = ((256, 2000), (2048, 40))
STENCIL_GOAL = 1.03
# The doubles in a buffer, and the calls in one timing.
COLLECTIVES = ((1, 1024), (131072, 8))
COLLECTIVE_ROUNDS = 50
COLLECTIVE_GOAL = 1.10


@dataclass
class Result:
    name: str
    goal: float
    # Seconds for one step or call: generated and direct, timed one after the other.
    pairs: list[tuple[float, float]]

    def __str__(self) -> str:
        low, ratio, high = statistics.quantiles([ours / theirs for ours, theirs in self.pairs])
        ours, theirs = (statistics.median(side) * 1e6 for side in zip(*self.pairs))
        return (f"{self.name:28}{ours:12.3f}{theirs:12.3f}{ratio:8.3f}   {low:.3f} to {high:.3f}"
                f"{self.goal:7.2f} {'met' if ratio <= self.goal else 'MISSED'}")


def call(*command: object) -> str:
    words = [str(word) for word in command]
    run = subprocess.run(["timeout", "-k", "5", "300", *words], env=ENVIRONMENT, text=True,
                         stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if run.returncode:
        sys.exit(f"bench: status {run.returncode} from {' '.join(words)}")
    return run.stdout


@dataclass
class Bench:
    spmdc: str
    folder: Path
    processes: int
    jobs: int

    def build(self, target: str, source: Path, support: str) -> Path:
        program = self.folder / f"{source.name}-{target}"
        if source.suffix == ".mlir":
            call(self.spmdc, "compile", f"--target={target}", source, "-o", f"{program}.c")
            source = Path(f"{program}.c")
        call(TOOLS[target][0], *C_FLAGS, source, HERE / support, "-lm", "-o", program)
        return program

    def launch(self, target: str, *command: object) -> list[str]:
        return call(TOOLS[target][1], "-n", self.processes, *command).splitlines()

    def time_stencil(self) -> Iterator[Result]:
        programs = [self.build("mpi", source, "mpi_timer.c")
                    for source in (HERE.parent / "examples/heat.mlir", HERE / "heat.c")]
        for size, steps in STENCILS:
            pairs = []
            for turn in range(4 * self.jobs):
                outputs = {program: self.launch("mpi", program, size, steps)
                           for program in programs[::-1 if turn % 2 else 1]}
                (our_answer, ours), (their_answer, theirs) = map(outputs.__getitem__, programs)
                if our_answer != their_answer:
                    sys.exit(f"bench: the stencils disagree:\n{our_answer}\n{their_answer}")
                pairs.append((float(ours) / steps, float(theirs) / steps))
            yield Result(f"mpi stencil, {size} x {size}", STENCIL_GOAL, pairs)

    def time_collectives(self, target: str) -> Iterator[Result]:
        program = self.build(target, HERE / "collectives.mlir", f"direct_{target}.c")
        answers = [sum(range(1, self.processes + 1))] * 2 + [1] * 2
        for count, calls in COLLECTIVES:
            sides: list[list[float]] = [[] for _ in answers]
            for _ in range(self.jobs):
                for line in self.launch(target, program, count, calls, COLLECTIVE_ROUNDS):
                    side, seconds, answer = line.split()
                    if float(answer) != answers[int(side)]:
                        sys.exit(f"bench: a collective on {target} has the wrong result: {line}")
                    sides[int(side)].append(float(seconds) / calls)
            for name, first in (("allreduce", 0), ("bcast", 2)):
                yield Result(f"{target} {name}, {8 * count} B", COLLECTIVE_GOAL,
                             list(zip(sides[first], sides[first + 1])))


def main() -> None:
    parts = ["stencil", *TOOLS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spmdc", default="spmdc")
    parser.add_argument("--only", choices=parts, action="append",
                        help="the stencil, or one library's collectives")
    parser.add_argument("-n", type=int, default=2, help="processes; at most one for each core")
    parser.add_argument("--jobs", type=int, default=7,
                        help="launches for each size of collective; a stencil gets 4 times as many")
    options = parser.parse_args()
    if min(options.n, options.jobs) < 1:
        parser.error("-n and --jobs must be positive")
    print(f"{options.n} processes, load average {os.getloadavg()[0]:.1f}; medians in microseconds")
    print(f"{'':28}{'generated':>12}{'direct':>12}{'ratio':>8}   {'quartiles':14}{'goal':>7}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.spmdc, Path(folder), options.n, options.jobs)
        for part in options.only or parts:
            for result in bench.time_collectives(part) if part in TOOLS else bench.time_stencil():
                print(result, flush=True)


if __name__ == "__main__":
    main()
