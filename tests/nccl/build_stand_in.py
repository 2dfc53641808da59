"""Builds the stand-in for CUDA and NCCL, laid out as a CUDA_HOME.

It is built by the compiler of the generated programs, so that it has their MPI and none of this
build's sanitizers. Usage: build_stand_in.py MPICC HOME STAMP
"""

import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).parent / "stand_in"
FLAGS = ["-std=c11", "-D_DEFAULT_SOURCE", "-O1", "-g", "-fPIC", "-Wall", "-Wextra"]


def main():
    compiler, home, stamp = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    shutil.rmtree(home, ignore_errors=True)
    (home / "include").mkdir(parents=True)
    (home / "lib64").mkdir()
    for header in ("cuda_runtime_api.h", "nccl.h"):
        shutil.copy(SOURCES / header, home / "include")
    (home / "include" / "cuda_runtime.h").write_text("#include <cuda_runtime_api.h>\n")
    for source, library in (("cuda.c", "libcudart.a"), ("nccl.c", "libnccl.a")):
        compiled = home / "compiled.o"
        subprocess.run([compiler, *FLAGS, "-c", SOURCES / source, "-o", compiled], check=True)
        subprocess.run(["ar", "rcs", home / "lib64" / library, compiled], check=True)
        compiled.unlink()
    stamp.touch()


if __name__ == "__main__":
    main()
