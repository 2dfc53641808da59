"""What the sections of the benchmark share: building, launching, and a row of results."""

import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

HERE = Path(__file__).resolve().parent
# For both sides: those of `spmdc compile --link`, and one that keeps a short loop's speed from
# depending on where it happens to lie.
C_FLAGS = ("-std=c11", "-O2", "-falign-loops=32")
TOOLS = {"mpi": ("mpicc", "mpiexec"), "shmem": ("oshcc", "oshrun")}
# Open MPI on one host, with shared memory only. Your own settings win.
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_memory": "^patcher",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "OMPI_MCA_osc": "sm,pt2pt",
    "UCX_TLS": "sm,self", **os.environ}


@dataclass
class Result:
    name: str
    goal: Optional[float]
    # Measurements, ours and the peer's. Unless the name says otherwise, seconds for one call.
    pairs: list[tuple[float, float]]
    # The ratio is then the peer's time to ours, and the goal is its least value.
    is_speed_up: bool = False
    # From the unit of the measurements to that which is shown.
    scale: float = 1e6

    def __str__(self) -> str:
        ratios = [theirs / ours if self.is_speed_up else ours / theirs
                  for ours, theirs in self.pairs]
        low, ratio, high = statistics.quantiles(ratios) if len(ratios) > 1 else ratios * 3
        ours, theirs = (statistics.median(side) * self.scale for side in zip(*self.pairs))
        row = (f"{self.name:44}{ours:12.3f}{theirs:12.3f}{ratio:9.3f}"
               f"{'x' if self.is_speed_up else ' '}  {f'{low:.3f} to {high:.3f}':18}")
        if self.goal is None:
            return row.rstrip()
        is_met = ratio >= self.goal if self.is_speed_up else ratio <= self.goal
        return f"{row}{self.goal:7.2f} {'met' if is_met else 'MISSED'}"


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
    small_files: Sequence[Path]
    shapes: Sequence[str]
    size: int

    def build(self, target: str, source: Path, support: str, flags: Sequence[str] = ()) -> Path:
        """Links a source with a C file of this folder. The flags are spmdc's."""
        program = self.folder / "-".join((source.name, target, *flags)).replace(",", "-")
        if source.suffix == ".mlir":
            call(self.spmdc, "compile", f"--target={target}", *flags, source, "-o", f"{program}.c")
            source = Path(f"{program}.c")
        call(TOOLS[target][0], *C_FLAGS, source, HERE / support, "-lm", "-o", program)
        return program

    def launch(self, target: str, *command: object) -> list[str]:
        return call(TOOLS[target][1], "-n", self.processes, *command).splitlines()
