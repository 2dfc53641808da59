"""spmdc run on the simulator, and what an error does to compile and run."""
import os

from harness import CORRECT, FAULTY, SPMDC, ToolTest, main

RUN = SPMDC, "run", "-n"

ECHO = """func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.index_cast %argc : i32 to index
  scf.for %i = %zero to %count step %one {
    %word = memref.load %argv[%i] : memref<?xmemref<?xi8>>
    printf.print_format "<{}>", %word : memref<?xi8>
  }
  return %argc : i32
}
"""

# Rank 0 waits on line 10 and rank 1 on line 12, each for the other.
STUCK = """func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %box = memref.alloc() : memref<1xi32>
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    spmd.recv(%world, %box, %one, %zero)
  } else {
    spmd.recv(%world, %box, %zero, %zero)
  }
  spmd.finalize()
  return
}
"""

# Both send first, which works only while the library buffers.
EAGER = """func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %one = arith.constant 1 : i32
  %other = arith.subi %one, %rank : i32
  %box = memref.alloc() : memref<i32>
  memref.store %rank, %box[] : memref<i32>
  spmd.send(%world, %box, %other, %one)
  spmd.recv(%world, %box, %other, %one)
  printf.print_format "done\\n"
  spmd.finalize()
  return
}
"""

OVERRUN = """func.func @main() {
  %two = arith.constant 2 : index
  %pair = memref.alloc() : memref<2xindex>
  printf.print_format "before\\n"
  memref.store %two, %pair[%two] : memref<2xindex>
  printf.print_format "after\\n"
  return
}
"""

ENDLESS = """func.func @main() {
  cf.br ^again
^again:
  printf.print_format "more\\n"
  cf.br ^again
}
"""


class Simulate(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = str(self.temporary)  # No compiler and no launcher.
        self.write("faulty.mlir", FAULTY)

    def test_it_is_the_default_target(self):
        for options in [], ["--target=sim", "-O0"]:
            output, errors = self.call(*RUN, "300", *options, "correct.mlir")
            self.assertCountEqual(output.splitlines(), [f"{rank} of 300" for rank in range(300)])
            self.assertEqual(errors, "")

    def test_arguments_and_status(self):
        self.write("echo.mlir", ECHO)
        streams = self.call(*RUN, "1", "echo.mlir", "--", "a b", ":", "", "--help", status=5)
        self.assertEqual(streams, ("<echo.mlir><a b><:><><--help>", ""))
        self.call(*RUN, "2", "-", text=CORRECT.replace("constant 0", "constant 7"), status=7)

    def test_it_verifies_for_its_own_count_only(self):
        self.assertEqual(self.call(*RUN, "2", "faulty.mlir"), ("", ""))
        for target in "sim", "mpi":
            _, errors = self.call(*RUN, "5", "--target", target, "faulty.mlir", status=1)
            self.assertRegex(errors, r"^faulty.mlir:8:5: error: with 5 processes, ")
            self.assertIn("--no-verify", errors)

    def test_an_error_stops_it_before_any_output(self):
        self.write("loud.mlir", FAULTY.replace("spmd.init()", 'printf.print_format "hi\\n" '
                                                              'spmd.init()'))
        self.assertEqual(self.call(*RUN, "3", "loud.mlir", status=1)[0], "")
        output, errors = self.call(*RUN, "3", "--no-verify", "loud.mlir", status=1)
        self.assertEqual(output, "hi\n" * 3)
        self.assertRegex(errors, r"error: .* \[collective-order\]\n")

    def test_a_deadlock_shows_the_place_of_each_process(self):
        for options in [], ["--no-verify"]:
            _, errors = self.call(*RUN, "2", *options, "-", text=STUCK, status=1)
            self.assertEqual(errors.count("[deadlock]"), 1)
            self.assertRegex(errors, r"<stdin>:10:5: .*rank 0")
            self.assertRegex(errors, r"<stdin>:12:5: .*rank 1")

    def test_a_warning_is_shown_once_and_stops_nothing(self):
        output, errors = self.call(*RUN, "2", "-", text=EAGER)
        self.assertEqual(output, "done\n" * 2)
        self.assertEqual(errors.count(": warning: "), 1, errors)

    def test_bounds_are_checked(self):
        output, errors = self.call(*RUN, "1", "-", text=OVERRUN, status=1)
        self.assertEqual(output, "before\n")
        self.assertRegex(errors, r"^<stdin>:5:3: error: ")

    def test_what_cannot_be_run_is_refused(self):
        self.assertRegex(self.call(*RUN, "2", "--no-verify", "unproven.mlir", status=2)[1],
                         r"^unproven.mlir:5:10: error: .*mystery")
        self.assert_refused("main", *RUN, "2", "-", text=CORRECT.replace("@main", "@other"))
        self.assert_refused("65536", *RUN, "65537", "correct.mlir")

    def test_a_closed_pipe_ends_an_endless_program(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_refused("Broken pipe", *RUN, "1", "--no-verify", "-", text=ENDLESS,
                            stdout=writer)
        os.close(writer)

    def test_compile_has_nothing_to_write_for_it(self):
        self.assert_refused("spmdc run", SPMDC, "compile", "--target=sim", "correct.mlir")

    def test_an_error_stops_compile(self):
        old = self.write("out.c", "old")
        _, errors = self.call(SPMDC, "compile", "faulty.mlir", "-o", old, status=1)
        self.assertRegex(errors, r"^faulty.mlir:8:5: error: .* \[collective-order\]\n")
        self.assertEqual(old.read_text(), "old")
        for option in "--no-verify", "--np=1,2":
            code, errors = self.call(SPMDC, "compile", option, "faulty.mlir")
            self.assertEqual(("int main(" in code, errors), (True, ""))


main()
