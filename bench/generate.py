"""Prints a correct SPMD program of a shape and a size: IR, or C for the names that start with c-.

The size counts what the shape repeats: functions, steps, arms or communicators.
"""

import argparse
import sys

from c_shapes import C_SHAPES
from shapes import SHAPES


def main() -> None:
    shapes = SHAPES | C_SHAPES
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=shapes)
    parser.add_argument("size", type=int)
    options = parser.parse_args()
    if options.size < 1:
        parser.error("the size must be positive")
    sys.stdout.writelines(shapes[options.shape](options.size))


if __name__ == "__main__":
    main()
