"""spmdc run with real libraries, and nothing set in the environment."""
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import CORRECT, SPMDC, ToolTest, main

WAIT_FOR_EVER = """func.func private @getpid() -> i32
func.func private @sleep(i32) -> i32
func.func private @fflush(!llvm.ptr) -> i32
func.func @main() {
  spmd.init()
  %id = func.call @getpid() : () -> i32
  printf.print_format "{}\\n", %id : i32
  %all = llvm.mlir.zero : !llvm.ptr
  %flushed = func.call @fflush(%all) : (!llvm.ptr) -> i32
  %seconds = arith.constant 100 : i32
  %left = func.call @sleep(%seconds) : (i32) -> i32
  spmd.finalize()
  return
}
"""

PRINT_FOR_EVER = """func.func @main() {
  cf.br ^again
^again:
  printf.print_format "more\\n"
  cf.br ^again
}
"""


class Library(ToolTest):
    compiler, variable, target = "mpicc", "SPMD_MPICC", "mpi"

    def setUp(self):
        super().setUp()
        if not shutil.which(self.compiler):
            self.skipTest(f"{self.compiler} is not installed")
        self.environment[self.variable] = self.compiler

    def command(self, processes, name):
        return ("timeout", "-k", "10", "150", SPMDC, "run", f"--target={self.target}", "-O0",
                f"-n{processes}", name)

    def interrupt_two_ranks(self, sent):
        self.write("wait.mlir", WAIT_FOR_EVER)
        self.assert_interrupted(sent, self.command(2, "wait.mlir"), lambda process: [
            int(process.stdout.readline()) for _ in range(2)])


class DefaultMpi(Library):
    def test_one_job_of_many_processes(self):
        output, _ = self.call(*self.command(5, "correct.mlir"))
        self.assertEqual(sorted(output.splitlines()), [f"{rank} of 5" for rank in range(5)])

    def test_status(self):
        self.write("seven.mlir", CORRECT.replace("constant 0", "constant 7"))
        self.call(*self.command(2, "seven.mlir"), status=7)

    def test_interrupt(self):
        self.interrupt_two_ranks(signal.SIGTERM)

    def test_a_job_ends_with_the_reader_of_its_output(self):
        self.write("chatter.mlir", PRINT_FOR_EVER)
        with self.start(*self.command(1, "chatter.mlir")) as process:
            process.stdout.readline()
            process.stdout.close()
            self.assertIn("spmdc: error: cannot write to standard output: Broken pipe",
                          process.stderr.read())
            self.assertEqual(process.wait(), 2)
        self.assert_tidy()


class Mpich(DefaultMpi):
    compiler = "mpicc.mpich"


class Shmem(Library):
    compiler, variable, target = "oshcc", "SPMD_OSHCC", "shmem"

    def test_interrupt(self):
        self.interrupt_two_ranks(signal.SIGINT)


class Starpu(Library):
    target = "starpu"

    def wait_for_folder(self, process):
        while process.poll() is None and not any(self.temporary.glob("**/spmd-starpu-*")):
            time.sleep(0.005)
        return [process.pid]

    def test_interrupt_while_starpu_measures_the_machine(self):
        if subprocess.call(["pkg-config", "--exists", "starpumpi-1.3"]):
            self.skipTest("StarPU is not installed")
        tasks = Path(__file__).resolve().parents[2] / "examples/summa.mlir"
        command = *self.command(1, tasks), "--no-verify", "--", "4096", "64", "A", "1"
        self.assert_interrupted(signal.SIGINT, command, self.wait_for_folder)


main()
