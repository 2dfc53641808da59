"""Runs the matrix product and Cholesky, and checks traffic by StarPU's byte counts."""

import argparse
import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from itertools import product
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "launch"))
from launch import SKIPPED, Launcher, add_options  # noqa: E402

SUMMA, CHOLESKY = (HERE.parents[1] / "examples" / name for name in ("summa.mlir", "cholesky.mlir"))
TRAFFIC = HERE / "traffic.mlir"
TOLERANCE = 1e-10
DOUBLE = 8


def least_elements_sent(order, tile, variant, r, c, h):
    """By the published mappings: a tile goes once to each other process that reads it, and one
    partial result leaves each other process that has any."""
    sides = [min(tile, order - start) for start in range(0, order, tile)]
    transfers = set()
    for i, j, k in product(range(len(sides)), repeat=3):
        rank = {"A": k % c + c * (i % r) + r * c * (j % h),
                "B": j % c + c * (k % r) + r * c * (i % h),
                "C": j % c + c * (i % r) + r * c * (k % h)}[variant]
        transfers |= {("A", i, k, rank), ("B", k, j, rank), ("C", i, j, rank)}
    return sum(sides[i] * sides[j] for _, i, j, rank in transfers if rank != j % c + c * (i % r))


class Launched(unittest.TestCase):
    launcher: Launcher

    def residual_of(self, output):
        match = re.fullmatch(r"residual (\S+)\ngflops (\S+)\n", output)
        self.assertTrue(match, output)
        self.assertGreater(float(match[2]), 0)
        return float(match[1])


class Simulated(Launched):
    def check_run(self, source, processes, *arguments):
        with self.subTest(processes=processes, arguments=arguments):
            run = self.launcher.run(source, processes, arguments)
            self.assertEqual((run.returncode, run.stderr), (0, ""))
            self.assertLess(self.residual_of(run.stdout), TOLERANCE)

    def test_product(self):
        for variant, (processes, layers) in product("ABC", [(1, 1), (7, 1), (12, 2), (27, 3)]):
            self.check_run(SUMMA, processes, 11, 3, variant, layers)

    def test_cholesky(self):
        for processes, order, tile in [(1, 1, 1), (2, 5, 9), (6, 11, 3)]:
            self.check_run(CHOLESKY, processes, order, tile)


class OnStarpu(Launched):
    def launch(self, source, processes, *arguments):
        """The output, and the bytes by sender and receiver."""
        run = self.launcher.run(source, processes, arguments, seconds=120)
        self.assertEqual(run.returncode, 0, run.stderr)
        reporters = re.findall(r"\[starpu_comm_stats\]\[(\d+)\] TOTAL", run.stderr)
        self.assertCountEqual(map(int, reporters), range(processes), run.stderr)
        pairs = re.findall(r"\[starpu_comm_stats\]\[(\d+):(\d+)\]\s+([\d.]+) B", run.stderr)
        return run.stdout, {(int(sender), int(receiver)): float(count)
                            for sender, receiver, count in pairs}


class Examples(OnStarpu):
    def check_product(self, order, tile, variant, r, c, h):
        with self.subTest(order=order, tile=tile, variant=variant, grid=(r, c, h)):
            processes = r * c * h
            output, sent = self.launch(SUMMA, processes, order, tile, variant, h)
            self.assertLess(self.residual_of(output), TOLERANCE)
            # The residual's two sums go to rank 0 and back.
            for_residual = 2 * (r * c - 1) + 2 * (processes - 1)
            self.assertEqual(sum(sent.values()) / DOUBLE,
                             least_elements_sent(order, tile, variant, r, c, h) + for_residual)

    def test_every_variant(self):
        for variant, grid in product("ABC", [(2, 2, 1), (1, 2, 2), (2, 2, 2)]):
            self.check_product(45, 10, variant, *grid)

    def test_whole_tiles_on_an_odd_grid(self):
        self.check_product(32, 8, "A", 1, 3, 1)

    def test_tile_larger_than_matrix(self):
        self.check_product(7, 100, "B", 1, 1, 2)

    def test_residual_shows_a_missing_product(self):
        text = SUMMA.read_text()
        submission = re.search(r"task\.submit @gemm.*", text)[0]
        broken = self.launcher.cache.parent / "broken.mlir"
        broken.write_text(text.replace(submission, f"""
            %ij = arith.addi %i, %j : index
            %ijl = arith.addi %ij, %l : index
            %is_kept = arith.cmpi ne, %ijl, %c0 : index
            scf.if %is_kept {{ {submission} }}"""))
        self.assertGreater(self.residual_of(self.launch(broken, 1, 45, 10, "C", 1)[0]), 0.01)

    def test_product_refuses_bad_arguments(self):
        for arguments, message in [((8, 4, "C"), "usage: summa N TILE VARIANT LAYERS"),
                                   (("8x", 4, "C", 1), "must be whole numbers"),
                                   ((8, 0, "C", 1), "must be whole numbers"),
                                   ((8, 4, "D", 1), "VARIANT must be A, B or C"),
                                   ((8, 4, "C", 2), "LAYERS must divide the number of processes")]:
            with self.subTest(arguments):
                run = self.launcher.run(SUMMA, 1, arguments, seconds=120)
                self.assertNotEqual(run.returncode, 0)
                self.assertIn(message, run.stderr)
                self.assertNotIn("residual", run.stdout)

    def test_cholesky(self):
        for processes, order, tile in [(4, 45, 7), (3, 32, 8)]:
            with self.subTest(processes=processes):
                output, _ = self.launch(CHOLESKY, processes, order, tile)
                self.assertLess(self.residual_of(output), TOLERANCE)


class Traffic(OnStarpu):
    TREES = ("flat", "binomial", "chain")
    LENGTH = 1000

    def count_tiles(self, processes, tree, contributors, readers):
        """Checks what the readers get, and gives the tiles that each rank sends and receives."""
        masks = (sum(1 << rank for rank in ranks) for ranks in (contributors, readers))
        output, pairs = self.launch(TRAFFIC, processes, self.TREES.index(tree), *masks)
        total = 3 * self.LENGTH * sum(rank + 1 for rank in contributors)
        self.assertCountEqual(output.splitlines(), [f"rank {rank} has {total}" for rank in readers])
        sent, received = Counter(), Counter()
        for (sender, receiver), count in pairs.items():
            sent[sender] += count / (DOUBLE * self.LENGTH)
            received[receiver] += count / (DOUBLE * self.LENGTH)
        return sent, received

    def test_tree_lowers_what_the_owner_sends(self):
        for tree, from_owner in zip(self.TREES, (3, 2, 1)):
            with self.subTest(tree):
                sent, received = self.count_tiles(4, tree, [0], [1, 2, 3])
                self.assertEqual(sent[0], from_owner)
                self.assertEqual(received, {1: 1, 2: 1, 3: 1})

    def test_only_contributors_take_part_in_a_reduction(self):
        """Rank 2 would be an inner node of a binomial tree or a chain of all five."""
        for tree, to_owner in zip(self.TREES, (3, 2, 1)):
            with self.subTest(tree):
                sent, received = self.count_tiles(5, tree, [0, 1, 3, 4], [0])
                self.assertEqual(sent, {1: 1, 3: 1, 4: 1})
                self.assertEqual((received[0], received[2]), (to_owner, 0))

    def test_owner_need_not_contribute(self):
        sent, received = self.count_tiles(4, "binomial", [2, 3], [0])
        self.assertEqual(sent, {2: 1, 3: 1})
        self.assertEqual(received[1], 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+")
    parser.add_argument("--target", choices=("starpu", "sim"), required=True)
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        Launched.launcher = Launcher(options, options.target, folder)
        if Launched.launcher.report_missing():
            return SKIPPED
        if options.target == "starpu" and subprocess.run(
                ["pkg-config", "--exists", "openblas"], check=False).returncode:
            print("starpu: skipped without OpenBLAS")
            return SKIPPED
        Launched.launcher.environment["STARPU_COMM_STATS"] = "1"
        run = unittest.main(argv=[sys.argv[0], "-v", *options.tests], exit=False)
    return 0 if run.result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
