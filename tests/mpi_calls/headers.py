"""Imports C files with the mpi.h of one library."""
import os
import shutil
import subprocess

COMPILERS = {"openmpi": "mpicc", "mpich": "mpicc.mpich"}


def is_installed(header):
    return shutil.which(COMPILERS[header]) is not None


def environment_for(header):
    return {**os.environ, "SPMD_MPICC": COMPILERS[header]}


def import_file(spmdc, header, source, output, passes=()):
    subprocess.run([spmdc, "opt", *(f"--pass={name}" for name in passes), source, "-o", output],
                   env=environment_for(header), check=True)
