"""Runs random task programs on StarPU and in the simulator, which must print the same."""

import argparse
import sys
import tempfile
from pathlib import Path

from random_tasks import make_program

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import SKIPPED, Launcher, add_options  # noqa: E402

# Processes, and workers in each. Several workers show a dependence that is missing.
LAYOUTS = ((2, 3), (7, 1))


def agree(simulator, starpu, source, processes):
    runs = [launcher.run(source, processes, flags=["--no-verify", "-O0"], seconds=120)
            for launcher in (simulator, starpu)]
    expected, actual = (sorted(run.stdout.splitlines()) for run in runs)
    if expected and expected == actual and not any(run.returncode or run.stderr for run in runs):
        return True
    for run in runs:
        print(f"status {run.returncode}", *sorted(run.stdout.splitlines()), run.stderr[:3000],
              sep="\n")
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+", help="see `random_tasks.py SEED`")
    add_options(parser)
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        simulator, starpu = (Launcher(options, name, folder) for name in ("sim", "starpu"))
        if starpu.report_missing():
            return SKIPPED
        source = Path(folder, "random.mlir")
        for seed in options.seeds:
            source.write_text(make_program(seed))
            for processes, workers in LAYOUTS:
                starpu.environment["STARPU_NCPU"] = str(workers)
                is_same = agree(simulator, starpu, source, processes)
                print(f"seed {seed} on {processes}: {'ok' if is_same else 'FAILED'}", flush=True)
                failures += not is_same
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
