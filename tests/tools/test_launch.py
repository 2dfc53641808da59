"""spmdc run with real MPI libraries, and nothing set in the environment."""
import shutil
import subprocess

from harness import CORRECT, SPMDC, ToolTest, is_running, main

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


class Launches:
    def setUp(self):
        super().setUp()
        if not shutil.which(self.compiler):
            self.skipTest(f"{self.compiler} is not installed")
        self.environment["SPMD_MPICC"] = self.compiler

    @staticmethod
    def command(processes, name):
        return "timeout", "-k", "10", "150", SPMDC, "run", "--target=mpi", f"-n{processes}", name

    def test_one_job_of_many_processes(self):
        output, _ = self.call(*self.command(5, "correct.mlir"))
        self.assertEqual(sorted(output.splitlines()), [f"{rank} of 5" for rank in range(5)])

    def test_status(self):
        self.write("seven.mlir", CORRECT.replace("constant 0", "constant 7"))
        self.call(*self.command(2, "seven.mlir"), status=7)

    def test_termination(self):
        self.write("wait.mlir", WAIT_FOR_EVER)
        with self.start(*self.command(2, "wait.mlir"), stderr=subprocess.DEVNULL) as process:
            ranks = [int(process.stdout.readline()) for _ in range(2)]
            process.terminate()
            self.assertNotEqual(process.wait(), 0)
        self.assertEqual([is_running(rank) for rank in ranks], [False, False])
        self.assert_tidy()


class DefaultMpi(Launches, ToolTest):
    compiler = "mpicc"


class Mpich(Launches, ToolTest):
    compiler = "mpicc.mpich"


main()
