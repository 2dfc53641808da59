"""The benchmark's programs are correct, and what the tools write grows in proportion to them:
run_shapes.py SPMDC SPMD_VERIFY ir|c"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from c_shapes import C_SHAPES, program  # noqa: E402
from shapes import SHAPES  # noqa: E402

SPMDC, VERIFY, LANGUAGE = sys.argv[1:]
SIZE = 100
SKIPPED = 77


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


class Shapes(unittest.TestCase):
    shapes, suffix = SHAPES, ".mlir"

    def test_each_shape(self):
        for name, shape in self.shapes.items():
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "shape" + self.suffix)
                lengths = []
                for size in 4 * SIZE, SIZE:
                    source.write_text("".join(shape(size)))
                    lengths.append(len(output_of(SPMDC, "opt", "--pass=normalise", source)))
                self.assertLess(lengths[0], 6 * lengths[1])
                self.assertIn("verified: no findings", output_of(VERIFY, "check", source))


class CShapes(Shapes):
    shapes, suffix = C_SHAPES, ".c"

    def test_long_chains_on_the_rank(self):
        ends = {"arms": "MPI_Barrier(comm); else", "returns": "{ MPI_Barrier(comm); return; }"}
        for name, end in ends.items():
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "ranks.c")
                tests = [f"if (rank == {i}) {end}\n" for i in range(6 * SIZE)]
                source.write_text("".join(program(*tests, "MPI_Barrier(comm);\n")))
                self.assertIn("verified: no findings", output_of(VERIFY, "check", source))
                tests[-1] = tests[-1].replace("MPI_Barrier(comm)", "data[0]++")
                source.write_text("".join(program(*tests, "MPI_Barrier(comm);\n")))
                done = subprocess.run([VERIFY, "check", f"--np={6 * SIZE}", source],
                                      stdout=subprocess.PIPE, text=True)
                self.assertEqual(done.returncode, 1)
                self.assertIn("[collective-order]", done.stdout)

    def test_the_variables_of_a_huge_function_keep_their_values(self):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "huge.c")
            source.write_text("".join(C_SHAPES["c-gotos"](4 * SIZE)))
            total = sum(index % 97 + 1.5 for index in range(0, 4 * SIZE, 5))
            self.assertEqual(output_of(SPMDC, "run", "-n", "1", "--no-verify", source),
                             f"0 {total:g}\n")


if LANGUAGE == "c" and not shutil.which("mpicc"):
    sys.exit(SKIPPED)
unittest.main(argv=[sys.argv[0], "CShapes" if LANGUAGE == "c" else "Shapes"])
