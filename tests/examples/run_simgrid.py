"""Runs the generated heat stencil on 256 ranks of a cluster that SimGrid's SMPI simulates."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from expected import heat_line

SKIPPED = 77
RANKS = 256
# Blocks of 3 and 4 cells a side, and enough steps for heat to reach every one of them.
SIZE, STEPS = 53, 60

# SimGrid insists on this DOCTYPE, but has the DTD built in.
PLATFORM = f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-{RANKS - 1}"
           speed="10Gf" bw="10GBps" lat="1us"/>
</platform>
"""


def main():
    spmdc, source = (Path(argument).resolve() for argument in sys.argv[1:])
    if not (shutil.which("smpicc") and shutil.which("smpirun")):
        print("skipped without smpicc and smpirun")
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        def run(*command):
            return subprocess.run(["timeout", "-k", "5", "240", *map(str, command)], cwd=folder,
                                  stdout=subprocess.PIPE, text=True, check=True).stdout

        Path(folder, "platform.xml").write_text(PLATFORM)
        Path(folder, "hosts").write_text("".join(f"node{rank}\n" for rank in range(RANKS)))
        run(spmdc, "compile", source, "-o", "heat.c")
        run("smpicc", "-O2", "heat.c", "-lm", "-o", "heat")
        output = run("smpirun", "-platform", "platform.xml", "-hostfile", "hosts", "-np", RANKS,
                     "--cfg=smpi/simulate-computation:no", "--log=root.thres:warning",
                     "./heat", SIZE, STEPS)
    wanted = heat_line(SIZE, STEPS) + "\n"
    print(f"expected: {wanted}printed:  {output}")
    return 0 if output == wanted else 1


if __name__ == "__main__":
    sys.exit(main())
