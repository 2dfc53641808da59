"""The tools at their limits and past them: run_limits.py SPMDC SPMD_VERIFY"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from nests import expected_output, nest

SPMDC, VERIFY = sys.argv[1:]
DEPTH = 131_072
FILE_BYTES = 2_000_000_000
COMMANDS = [[SPMDC, "opt"], [SPMDC, "compile"], [SPMDC, "run", "-n", "1"], [VERIFY, "check"]]


class Limits(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.source = Path(folder.name, "input.mlir")

    def call(self, *command, stdout=subprocess.PIPE):
        return subprocess.run([*command, self.source], stdout=stdout, stderr=subprocess.PIPE,
                              text=True, check=False)

    def assert_refused(self, message, commands=COMMANDS):
        for command in commands:
            run = self.call(*command)
            self.assertEqual((run.returncode, run.stdout), (2, ""))
            self.assertIn(message, run.stderr)

    def test_the_longest_chain(self):
        self.source.write_text(nest(["bare else"], DEPTH))
        self.assertIn("verified: no findings", self.call(VERIFY, "check").stdout)
        self.assertEqual(self.call(SPMDC, "run", "-n", "1", "--no-verify").stdout,
                         expected_output(["bare else"], DEPTH))
        for command in ["opt"], ["compile", "--no-verify"]:
            run = self.call(SPMDC, *command, stdout=subprocess.DEVNULL)
            self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_one_level_more(self):
        self.source.write_text(nest(["bare else"], DEPTH + 1))
        self.assert_refused(f"regions nest deeper than the limit of {DEPTH}")

    def test_one_byte_more(self):
        """The file has a hole, and so takes no room."""
        with self.source.open("w") as file:
            file.write("// A comment.\n" * 10_000)
            file.truncate(FILE_BYTES + 1)
        self.assert_refused(f"longer than the limit of {FILE_BYTES} bytes")

    def test_simulated_processes(self):
        self.source.write_text("func.func @main() {\n  return\n}\n")
        self.assertEqual(self.call(SPMDC, "run", "-n", "65536").returncode, 0)
        self.assert_refused("65536", [[SPMDC, "run", "-n", "65537"]])

    def test_verified_processes(self):
        self.source.write_text("func.func @main() {\n  return\n}\n")
        self.assertEqual(self.call(VERIFY, "check", "--np=16777216").returncode, 0)
        self.assert_refused("16777216", [[VERIFY, "check", "--np=16777217"]])


unittest.main(argv=sys.argv[:1])
