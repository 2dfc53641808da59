"""Imports C files with the mpi.h of one library."""
import os
import shutil
import subprocess

COMPILERS = {"openmpi": "mpicc", "mpich": "mpicc.mpich"}


def is_installed(header):
    return shutil.which(COMPILERS[header]) is not None


def import_file(spmdc, header, source, output):
    subprocess.run([spmdc, "opt", source, "-o", output], check=True,
                   env={**os.environ, "SPMD_MPICC": COMPILERS[header]})
