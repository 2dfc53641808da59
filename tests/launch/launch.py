"""The targets and libraries that tests run programs on, and one way to run them: `spmdc run`."""

import copy
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

SKIPPED = 77
TIMED_OUT = (124, 137)
STRICT_CC = Path(__file__).resolve().parent / "strict-cc"
UBSAN = "-fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all"
# For a program that is meant to stop with a message. It compiles several times as fast.
UNOPTIMISED = UBSAN + " -O0"
# UBSan makes -O2 slow to compile. The differential test runs these at -O2 without it.
LIGHTLY_OPTIMISED = ("mpich", "shmem", "shmem-basic", "nccl", "mpi-shmem")
# What the libraries' compiler wrappers read to find the C compiler.
COMPILER_VARIABLES = ("OMPI_CC", "MPICH_CC", "OSHMEM_CC")
NATIVE_COMPILER = """#!/bin/sh
while [ "$1" != -o ]; do shift; done
exec %s -o "$2"
"""


@dataclass
class Configuration:
    target: str
    commands: tuple = ()
    environment: dict = field(default_factory=dict)


CONFIGURATIONS = {
    "sim": Configuration("sim"),
    "mpi": Configuration("mpi", ("mpicc", "mpiexec")),
    "mpich": Configuration("mpi", ("mpicc.mpich", "mpiexec.mpich"), {"SPMD_MPICC": "mpicc.mpich"}),
    "shmem": Configuration("shmem", ("oshcc", "oshrun")),
    # Open MPI's default collectives hide faults in the reuse of pSync.
    "shmem-basic": Configuration("shmem", ("oshcc", "oshrun"), {"OMPI_MCA_scoll": "basic"}),
    "nccl": Configuration("nccl", ("mpicc", "mpiexec")),
    "starpu": Configuration("starpu", ("mpicc", "mpiexec", "pkg-config")),
    "mpi-shmem": Configuration("mpi,shmem", ("oshcc", "oshrun")),
}


def add_options(parser):
    parser.add_argument("--spmdc", default="spmdc")
    parser.add_argument("--nccl-home", help="the folder of the NCCL stand-in")


class Launcher:
    """Runs programs on one configuration, and keeps their executables in `folder`."""

    def __init__(self, options, name, folder, c_flags=None):
        if c_flags is None:
            c_flags = UBSAN + " -O1" if name in LIGHTLY_OPTIMISED else UBSAN
        self.name, self.spmdc, self.nccl_home = name, options.spmdc, options.nccl_home
        self.configuration = CONFIGURATIONS[name]
        self.cache = Path(folder, "-".join(("cache", *self.configuration.commands)))
        self.cache.mkdir(exist_ok=True)
        self.environment = {
            **os.environ, **self.configuration.environment,
            **dict.fromkeys(COMPILER_VARIABLES, str(STRICT_CC)),
            "STRICT_CC_CACHE": str(self.cache), "STRICT_CC_FLAGS": c_flags}
        if self.nccl_home:
            self.environment["CUDA_HOME"] = self.nccl_home

    def report_missing(self):
        """Says what the configuration lacks here, and returns whether it lacks anything."""
        missing = [command for command in self.configuration.commands if not shutil.which(command)]
        if self.configuration.target == "nccl" and not self.nccl_home:
            missing.append("the NCCL stand-in")
        if self.configuration.target == "starpu" and not missing and subprocess.run(
                ["pkg-config", "--exists", "starpumpi-1.3"], check=False).returncode:
            missing.append("StarPU")
        if missing:
            print(f"{self.name}: skipped without {', '.join(missing)}")
        return bool(missing)

    def has_evaded_strict_compiler(self):
        return self.configuration.commands and not any(self.cache.iterdir())

    def run(self, source, processes, arguments=(), flags=(), seconds=240):
        return subprocess.run(
            ["timeout", "-k", "5", str(seconds), self.spmdc, "run", "-n", str(processes),
             f"--target={self.configuration.target}", *flags, str(source), "--",
             *map(str, arguments)],
            env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
            errors="backslashreplace", check=False)

    def natively(self, command):
        """A launcher, and the module to give it, that builds with `command` in place of compiling
        the generated C, so that a native program is launched as a generated one is."""
        compiler, empty = self.cache.parent / "native-cc", self.cache.parent / "empty.mlir"
        compiler.write_text(NATIVE_COMPILER % shlex.join(map(str, command)))
        compiler.chmod(0o755)
        empty.write_text("func.func @main() {\n  return\n}\n")
        native = copy.copy(self)
        native.environment = {**os.environ,
                              f"SPMD_{self.configuration.commands[0].upper()}": str(compiler)}
        return native, empty

    def run_natively(self, source, processes, arguments=(), seconds=240):
        """Runs a C or C++ source that uses MPI."""
        wrapper = "mpicc" if Path(source).suffix == ".c" else "mpicxx"
        native, empty = self.natively([wrapper, source, "-lm"])
        return native.run(empty, processes, arguments, seconds=seconds)


def describe_differences(native, runs):
    """Shows the named runs that fail, or print other lines than the native one. Empty if none."""
    expected = sorted(native.stdout.splitlines())
    runs = {"native": native, **runs}
    failed = [name for name, run in runs.items()
              if run.returncode or not expected or sorted(run.stdout.splitlines()) != expected]
    return "".join(f"{name} ends with {run.returncode}:\n{run.stdout}{run.stderr}\n"
                   for name, run in runs.items() if failed and name in ("native", *failed))
