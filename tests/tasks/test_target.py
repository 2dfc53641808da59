"""How programs on the starpu target stop on bad arguments, and what they leave behind."""

import argparse
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "launch"))
from launch import SKIPPED, Launcher, add_options  # noqa: E402

MESSAGES = {
    "a": "tile (1, 2) is outside a matrix of 2 x 2 tiles",
    "b": "tile -1 is outside a vector of 3 tiles",
    "c": "the rank of a task is 2, but the communicator has the ranks 0 to 1",
    "d": "a task reduces into a matrix or vector that has no task.reduction",
    "e": "the owner of a tile is 2, but the communicator has the ranks 0 to 1",
    "f": "the owner of a tile is 2, but the communicator has the ranks 0 to 1",
    "g": "a size of a cyclic mapping's grid is not positive",
    "h": "a size of a tile is not positive",
    "i": "a tile has more than 2147483647 bytes",
    "j": "the memref of a task.fetch is smaller than the tile",
    "k": "a matrix or vector is used before task.create or after task.free",
    "l": "the tiles of a task belong to different communicators",
    "m": "the tiles of a task belong to different communicators",
}


class Target(unittest.TestCase):
    options = None
    folder = None

    def run_case(self, letter, **environment):
        launcher = Launcher(self.options, "starpu", self.folder)
        # Open MPI would wait for a second after a process has failed.
        launcher.environment.update(environment, OMPI_MCA_odls_base_sigkill_timeout="0")
        return launcher.run(HERE / "cases.mlir", 2, [letter], ["--no-verify", "-lopenblas"],
                            seconds=60)

    def test_bad_arguments_stop_the_program(self):
        for letter, message in MESSAGES.items():
            with self.subTest(message):
                run = self.run_case(letter)
                self.assertEqual(run.returncode, 1, run.stderr)
                self.assertIn(f"error: {message}", run.stderr)

    def test_a_reduction_keeps_its_place_among_commuting_tasks(self):
        run = self.run_case("x", STARPU_NCPU="3")
        self.assertEqual((run.returncode, run.stdout), (0, "6\n" * 2), run.stderr)

    def test_transfers_of_two_communicators_stay_apart(self):
        run = self.run_case("w")
        self.assertEqual((run.returncode, run.stdout), (0, "3 7\n" * 2), run.stderr)

    def test_external_functions_are_kernels(self):
        run = self.run_case("y")
        self.assertEqual((run.returncode, run.stdout), (0, "-65.0039 0\n" * 2), run.stderr)

    def test_a_sparsely_used_matrix_runs_and_leaves_nothing(self):
        with tempfile.TemporaryDirectory() as home:
            run = self.run_case("z", HOME=home, TMPDIR=home)
            self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "ran\n", ""))
            self.assertEqual(list(Path(home).iterdir()), [])

    def test_a_missing_starpu_is_named(self):
        run = self.run_case("z", PKG_CONFIG_LIBDIR=self.folder, PKG_CONFIG_PATH="")
        self.assertEqual(run.returncode, 2)
        self.assertIn("libstarpu-dev", run.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    Target.options = parser.parse_args()
    with tempfile.TemporaryDirectory() as Target.folder:
        if Launcher(Target.options, "starpu", Target.folder).report_missing():
            return SKIPPED
        if subprocess.run(["pkg-config", "--exists", "openblas"], check=False).returncode:
            print("skipped without OpenBLAS")
            return SKIPPED
        return not unittest.main(argv=sys.argv[:1], exit=False).result.wasSuccessful()


if __name__ == "__main__":
    sys.exit(main())
