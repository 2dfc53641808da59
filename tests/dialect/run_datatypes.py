"""Builds datatypes.c with one MPI library and runs it: run_datatypes.py openmpi|mpich"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
HERE = Path(__file__).resolve().parent
ON_THIS_HOST = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "OMPI_MCA_oob_tcp_if_include": "lo",
    "HYDRA_IFACE": "lo",
}


def force(bcast):
    """Algorithms of larger jobs, which fail on datatypes that differ between processes."""
    settings = {"use_dynamic_rules": 1, "bcast_algorithm": bcast, "alltoall_algorithm": 3,
                "bcast_algorithm_segmentsize": 1024, "gather_algorithm": 3,
                "gather_algorithm_segmentsize": 16}
    return {f"OMPI_MCA_coll_tuned_{name}": str(value) for name, value in settings.items()}


RUNS = {
    "openmpi": [(1, {}), (2, {}), (7, {}), (8, force(bcast=4)), (8, force(bcast=8))],
    "mpich": [(3, {})],
}


def launch(library, processes, settings, *command):
    return subprocess.run(
        ["timeout", "-k", "5", "120", f"mpiexec.{library}", "-n", str(processes), *command],
        env={**os.environ, **ON_THIS_HOST, **settings}, stdin=subprocess.DEVNULL,
        capture_output=True, text=True, check=False)


def main(library):
    if not shutil.which(f"mpicc.{library}") or not shutil.which(f"mpiexec.{library}"):
        print(f"skipped: {library} not found")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "datatypes"))
        subprocess.run([f"mpicc.{library}", "-std=c11", "-O1", "-fsanitize=undefined",
                        "-fno-sanitize-recover=all", f"-I{HERE.parents[1]}",
                        HERE / "datatypes.c", "-o", program], check=True)
        for processes, settings in RUNS[library]:
            run = launch(library, processes, settings, program)
            if run.returncode or run.stdout != "passed\n":
                return f"{processes} processes, {settings}: status {run.returncode}\n{run.stderr}"
        run = launch(library, 1, {}, program, "overlap")
        if not run.returncode or "overlap, but are not the same" not in run.stderr:
            return f"a row was reduced into a column that shares an element\n{run.stderr}"
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
