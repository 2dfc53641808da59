"""The library works at the depth that a stack allows, and refuses more: run_stack.py ON_STACK"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from nests import KINDS, expected_output, nest

STACK_KIB = 1024
LIMIT = 256


class SmallStack(unittest.TestCase):
    def outcome(self, text):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "nest.mlir")
            source.write_text(text)
            run = subprocess.run([sys.argv[1], str(STACK_KIB), source], stdout=subprocess.PIPE,
                                 text=True, check=False)
        return run.returncode, run.stdout

    def test_each_kind_of_region_at_the_limit(self):
        for kind in KINDS:
            with self.subTest(kind):
                self.assertEqual(self.outcome(nest([kind], LIMIT)),
                                 (0, "verified\n" + expected_output([kind], LIMIT)))

    def test_one_level_more_is_refused(self):
        for kind in KINDS:
            with self.subTest(kind):
                self.assertEqual(self.outcome(nest([kind], LIMIT + 1)),
                                 (1, f"regions nest deeper than the limit of {LIMIT}\n"))


unittest.main(argv=sys.argv[:1])
