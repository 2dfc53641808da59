"""Each correct MPI case, imported and lowered again, prints what the native program prints."""
import argparse
import sys
import tempfile
from pathlib import Path

from labels import FOLDER, read_cases

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import SKIPPED, Launcher, add_options, describe_differences  # noqa: E402

PROCESSES = 3
# With any time to spend, its output would depend on the clock.
ARGUMENTS = {"timeloop-ok.c": ["0"]}


def compare(launchers, source):
    arguments = ARGUMENTS.get(source.name, [])
    differences = describe_differences(
        launchers[0].run_natively(source, PROCESSES, arguments, seconds=120),
        {launcher.name: launcher.run(source, PROCESSES, arguments) for launcher in launchers})
    print(f"{source.name}:", differences or "ok")
    return not differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        launchers = [Launcher(options, name, folder) for name in ("mpi", "sim")]
        if launchers[0].report_missing():
            return SKIPPED
        passed = [compare(launchers, FOLDER / case["file"])
                  for case in read_cases("mpi") if case["expect"] == "ok"]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
