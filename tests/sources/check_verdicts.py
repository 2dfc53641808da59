"""Each correct case is verified, and each faulty one breaks its rule."""
import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from labels import FOLDER, read_cases

SKIPPED = 77
# Name: the library of its cases, and its compiler wrapper.
HEADERS = {
    "openmpi": ("mpi", "mpicc.openmpi"),
    "mpich": ("mpi", "mpicc.mpich"),
    "shmem": ("shmem", "oshcc"),
    "nccl": ("nccl", "mpicc"),
}


def find_fault(case, report):
    findings = report["findings"]
    if case["expect"] == "ok":
        return None if report["verdict"] == "verified" else "it is not verified"
    if not any(finding["rule"] in case["rules"].split(",") for finding in findings):
        return "no finding has its rule"
    for finding in findings:
        if finding["file"] != case["file"] or not finding["line"]:
            return "a finding is not in the source"
        if finding.get("processes", sys.maxsize) < int(case["fails from"]):
            return "it does not fail on so few processes"
    has_run = any("processes" in finding for finding in findings)
    return "no failing run was found" if case["confirmed"] == "ran" and not has_run else None


def check(verify, case, environment):
    run = subprocess.run([verify, "check", "--format=json", case["file"]], cwd=FOLDER,
                         env=environment, capture_output=True, text=True, check=False)
    fault = find_fault(case, json.loads(run.stdout)) if run.stdout else "it cannot be checked"
    print(f"{case['file']}:", f"FAILED, as {fault}\n{run.stdout}{run.stderr}" if fault else "ok")
    return not fault


def has_nccl():
    homes = os.environ.get("CUDA_HOME", "/usr/local/cuda"), "/usr"
    return any(Path(home, "include/nccl.h").exists() for home in homes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verify", type=os.path.abspath)
    parser.add_argument("header", choices=HEADERS)
    options = parser.parse_args()
    library, wrapper = HEADERS[options.header]
    if not shutil.which(wrapper) or (library == "nccl" and not has_nccl()):
        return SKIPPED
    environment = {**os.environ, "SPMD_OSHCC" if library == "shmem" else "SPMD_MPICC": wrapper}
    passed = [check(options.verify, case, environment) for case in read_cases(library)]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
