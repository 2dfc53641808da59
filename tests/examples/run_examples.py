"""Runs the examples on one target, and checks what they print."""

import argparse
import sys
import tempfile
from pathlib import Path

import expected

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import CONFIGURATIONS, SKIPPED, Launcher, add_options  # noqa: E402

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

# Name: its check, and its runs as a process count with the arguments. Some divide the mesh
# unevenly, and some leave processes without any of it.
RUNS = {
    "ring": (expected.is_ring_right, [(1,), (4,)]),
    "hello": (expected.is_hello_right, [(1,), (2,)]),
    "strided": (expected.is_strided_right, [(4,)]),
    "bucket-sort": (expected.is_bucket_sort_right, [(1,), (3,)]),
    "put-loop": (expected.is_put_loop_right, [(4,)]),
    "heat": (expected.is_heat_right, [(1,), (6, 11, 9), (4, 1, 2)]),
    "phaser": (expected.is_phaser_right, [(1,), (3,)]),
    "hybrid-stencil": (expected.is_hybrid_stencil_right, [(1,), (5,)]),
    "cg": (expected.is_cg_right, [(2,), (4, 3)]),
}


def check_run(launcher, level, name, processes, *arguments):
    run = launcher.run(EXAMPLES / f"{name}.mlir", processes, arguments, [f"-O{level}"])
    is_right = RUNS[name][0](run.stdout, processes, *arguments)
    has_passed = is_right and run.returncode == 0 and f"{name}.mlir:" not in run.stderr
    print(f"{name} {arguments} on {processes}:",
          "ok" if has_passed else f"FAILED, status {run.returncode}\n{run.stdout}{run.stderr}")
    return has_passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=CONFIGURATIONS, required=True)
    parser.add_argument("examples", nargs="+", choices=RUNS)
    parser.add_argument("-O", dest="level", default="2")
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        launcher = Launcher(options, options.target, folder)
        if launcher.report_missing():
            return SKIPPED
        passed = [check_run(launcher, options.level, name, *run)
                  for name in options.examples for run in RUNS[name][1]]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
