"""Builds exercise.c with the run time's headers, and runs it on one setting of OpenSHMEM.

SPMD_OSHCC and SPMD_OSHRUN choose another library, such as one with real teams.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

SKIPPED = 77
HERE = Path(__file__).resolve().parent
COMPILER = os.environ.get("SPMD_OSHCC", "oshcc")
LAUNCHER = os.environ.get("SPMD_OSHRUN", "oshrun")
ONE_HOST = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_oob_tcp_if_include": "lo", "HYDRA_IFACE": "lo",
    "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_memory": "^patcher",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "UCX_TLS": "sm,self"}
EVERY_TEST = "staging odd-broadcasts no-copies long-runs progress flood stations pool"


@dataclass
class Setting:
    tests_by_processes: dict
    environment: dict = field(default_factory=dict)
    flags: tuple = ()
    # If set, the job must fail with this message.
    error: str = ""


SETTINGS = {
    "default": Setting({5: EVERY_TEST}),
    # These collectives spin, so long runs get no more processes than any machine has cores.
    "basic": Setting({4: "staging odd-broadcasts no-copies progress", 2: "long-runs stations"},
                     {"OMPI_MCA_scoll": "basic"}),
    # Here a put arrives only while its target calls the library.
    "tcp": Setting({3: "no-copies progress flood"},
                   {"UCX_TLS": "tcp,self", "UCX_NET_DEVICES": "lo"}),
    "teams": Setting({5: EVERY_TEST}, flags=(f"-I{HERE / 'teams'}",)),
    "small heap": Setting({2: "pool"}, {"SHMEM_SYMMETRIC_HEAP_SIZE": "4M"},
                          error="the symmetric heap has no room"),
}


def check_run(setting, program, processes, tests):
    run = subprocess.run(
        ["timeout", "-k", "5", "300", LAUNCHER, "-n", str(processes), program, *tests],
        env={**os.environ, **ONE_HOST, **setting.environment}, stdin=subprocess.DEVNULL,
        capture_output=True, encoding="utf-8", errors="replace", check=False)
    print(f"{processes} processes, status {run.returncode}\n{run.stdout}{run.stderr}")
    if setting.error:
        return run.returncode != 0 and setting.error in run.stderr
    return (run.returncode == 0 and all(f"{test}: ok" in run.stdout for test in tests)
            and ("finished with teams" if setting.flags else "finished") in run.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setting", choices=SETTINGS)
    setting = SETTINGS[parser.parse_args().setting]
    if not (shutil.which(COMPILER) and shutil.which(LAUNCHER)):
        print(f"skipped: {COMPILER} or {LAUNCHER} not found")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "exercise")
        subprocess.run(
            [COMPILER, *setting.flags, f"-I{HERE.parents[1]}", "-std=c11", "-O1", "-Wall",
             "-Wextra", "-Wconversion", "-Werror", "-fsanitize=undefined",
             "-fno-sanitize-recover=all", HERE / "exercise.c", "-lm", "-o", program], check=True)
        passed = [check_run(setting, program, processes, tests.split())
                  for processes, tests in setting.tests_by_processes.items()]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
