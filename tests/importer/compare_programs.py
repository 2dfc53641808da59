"""Each program of programs/ prints the same after importing. Arguments: spmd-import, spmdc."""

import sys
import tempfile
from pathlib import Path

from tools import Tools

# The simulator has no support library of the compiler.
NOT_SIMULATED = {"wide_floats.c"}


def main() -> None:
    tools = Tools(*sys.argv[1:3])
    for source in sorted((Path(__file__).parent / "programs").iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            tools.compare(source, Path(folder), simulate=source.name not in NOT_SIMULATED)
        print("same:", source.name)


if __name__ == "__main__":
    main()
