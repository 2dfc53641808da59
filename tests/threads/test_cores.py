"""A compiled program takes only its share of the cores, whoever launches it: test_cores.py SPMDC"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = """
func.func private @omp_get_num_threads() -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %parts = arith.constant 100000 : index
  scf.parallel (%i) = (%c0) to (%parts) step (%c1) {
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      %threads = func.call @omp_get_num_threads() : () -> i32
      printf.print_format "{}", %threads : i32
    }
  }
  return
}
"""
COUNTS = ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"]


def main():
    cores = len(os.sched_getaffinity(0))
    cases = [({name: "10000"}, 1) for name in COUNTS]
    cases += [({}, cores), ({COUNTS[0]: "1"}, cores), ({COUNTS[0]: "many"}, cores),
              ({COUNTS[0]: "10000", "OMP_NUM_THREADS": "3"}, 3)]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "cores.c"), Path(folder, "cores")
        subprocess.run([sys.argv[1], "compile", "-", "-o", source], input=PROGRAM, text=True,
                       check=True)
        subprocess.run(["cc", "-fopenmp", source, "-o", program, "-lm"], check=True)
        for settings, expected in cases:
            found = subprocess.check_output([program], env=settings, text=True, timeout=60)
            assert found == str(expected), f"{found} threads with {settings}, not {expected}"


if __name__ == "__main__":
    main()
