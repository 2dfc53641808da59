"""A C or C++ program for MPI prints on each target what it prints when it is compiled natively."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import (CONFIGURATIONS, SKIPPED, Launcher, add_options,  # noqa: E402
                    describe_differences)

PROCESSES = 4


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("targets", choices=CONFIGURATIONS, nargs="+")
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        native = Launcher(options, "mpi", folder)
        launchers = [Launcher(options, name, folder) for name in options.targets]
        if any([launcher.report_missing() for launcher in (native, *launchers)]):
            return SKIPPED
        differences = describe_differences(
            native.run_natively(options.source, PROCESSES),
            {launcher.name: launcher.run(options.source, PROCESSES, flags=["--no-verify"])
             for launcher in launchers})
    print(differences, end="")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
