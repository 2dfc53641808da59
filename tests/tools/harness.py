"""What the tests of the tools share. Each takes the paths of spmdc and spmd-verify."""
import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SPMDC, VERIFY = (os.path.abspath(path) for path in sys.argv[1:3])

# Prints "RANK of SIZE".
CORRECT = """func.func @main() -> i32 {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  printf.print_format "{} of {}\\n", %rank : i32, %size : i32
  spmd.barrier(%world)
  spmd.finalize()
  %status = arith.constant 0 : i32
  return %status : i32
}
"""

# Nothing says that the unknown function gives every process the same answer.
UNPROVEN = """func.func private @mystery() -> i1
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %odd = func.call @mystery() : () -> i1
  scf.if %odd {
    spmd.barrier(%world)
  }
  spmd.finalize()
  return
}
"""

# Right for up to two processes: only ranks 0 and 1 reach the barrier on line 8.
FAULTY = """func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %two = arith.constant 2 : i32
  %is_low = arith.cmpi slt, %rank, %two : i32
  scf.if %is_low {
    spmd.barrier(%world)
  }
  spmd.finalize()
  return
}
"""

RULES = ["collective-order", "collective-argument", "deadlock", "message", "request",
         "invalid-argument", "lifecycle", "incomplete"]


class ToolTest(unittest.TestCase):
    """Runs in a folder with correct.mlir, unproven.mlir and an empty TMPDIR."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.temporary = self.folder / "tmp é"
        self.temporary.mkdir()
        own = ("OMPI_", "PRTE_", "HYDRA_", "UCX_", "SPMD_", "SLURM_", "NO_COLOR")
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(own)}
        self.environment.update(TMPDIR=str(self.temporary), TERM="xterm")
        self.write("correct.mlir", CORRECT)
        self.write("unproven.mlir", UNPROVEN)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(text))
        return path

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    def start(self, *command, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, encoding="utf-8",
                                **{**streams, **options})

    def call(self, *command, status=0, text="", **options):
        """Return standard output and standard error."""
        with self.start(*command, **options) as process:
            try:
                output, errors = process.communicate(text, timeout=200)
            except subprocess.TimeoutExpired:
                process.terminate()
                raise
        self.assertEqual(process.returncode, status, f"{command}\n{output}\n{errors}")
        self.assert_tidy()
        return output, errors

    def assert_tidy(self):
        self.assertEqual([*self.temporary.iterdir(), *self.folder.glob(".spmdc*")], [])

    def assert_refused(self, cause, *command, **options):
        output, errors = self.call(*command, status=2, **options)
        self.assertFalse(output)
        self.assertEqual(len(errors.splitlines()), 1, errors)
        self.assertIn(cause, errors)

    def assert_lost_output_is_told(self, *command):
        with open("/dev/full", "w") as full:
            self.assert_refused("No space left", *command, stdout=full)
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_refused("Broken pipe", *command, stdout=writer)
        os.close(writer)

    def read_started(self, _):
        """The process ids that a stand-in writes to the named pipe `started`."""
        with open(self.folder / "started") as pipe:
            return [int(word) for word in pipe.readline().split()]

    def assert_interrupted(self, sent, command, wait_for_start):
        """Sends the signal once that function has returned the ids of some descendants."""
        with self.start(*command, stderr=subprocess.DEVNULL,
                        preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL)) as process:
            try:
                descendants = wait_for_start(process)
            finally:
                process.send_signal(sent)
            self.assertEqual(process.wait(60), -sent)
        self.assertTrue(descendants)
        self.assertEqual([each for each in descendants if is_running(each)], [])
        self.assert_tidy()


def limit_files(size):
    """For `preexec_fn`: stands in for a disk that fills up."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def is_running(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


def main():
    result = unittest.main(argv=sys.argv[:1] + sys.argv[3:], exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
