"""What spmdc asks of the compiler and the launcher, seen by stand-ins for both."""
import json
import os
import signal
import sys

from harness import CORRECT, SPMDC, ToolTest, is_running, limit_files, main

RECORD = """import json, os, sys
with open(os.path.basename(sys.argv[0]) + ".json", "w") as log:
    json.dump({"arguments": sys.argv[1:], "environment": dict(os.environ)}, log)
"""
COMPILE = RECORD + 'open(sys.argv[sys.argv.index("-o") + 1], "w").write("built")\n'

# Leaves a temporary file, and a process in a session of its own.
HANG = """import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.{})
open(os.path.join(os.path.dirname(sys.argv[-1 if "-n" in sys.argv else 3]), "left"), "w")
if not os.fork():
    os.setsid()
    print(os.getppid(), os.getpid(), file=open("started", "w"), flush=True)
time.sleep(100)
"""
RUN = SPMDC, "run", "--target=mpi", "-n", "1000"


class Children(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = str(self.folder / "bin")
        self.program("mpicc", COMPILE)
        self.program("mpiexec", RECORD + "sys.exit(42)")

    def program(self, name, body):
        self.write("bin/" + name, f"#!{sys.executable}\n{body}\n").chmod(0o755)

    def seen_by(self, name):
        return json.loads((self.folder / f"{name}.json").read_text())

    def test_flags_and_libraries_stay_plain_arguments(self):
        self.write("a.mlir", 'module attributes {spmd.link = ["a b;$c", "-o"]} {' + CORRECT + "}")
        self.call(SPMDC, "compile", "--link", "-O0", "-I", "x y", "-DA=$(b)", "-L.", "-l", "z",
                  "a.mlir")
        arguments = self.seen_by("mpicc")["arguments"]
        self.assertLessEqual({"-O0", "-Ix y", "-DA=$(b)"}, set(arguments))
        self.assertEqual(arguments[-5:], ["-L.", "-lz", "-la b;$c", "-l-o", "-lm"])
        self.assertEqual((self.folder / "a.out").read_text(), "built")
        self.assertTrue((self.folder / "a.out").stat().st_mode & 0o100)

    def test_a_failed_compiler_keeps_the_old_file(self):
        self.program("mpicc", COMPILE + "sys.exit(3)")
        old = self.write("old", "old")
        self.assert_refused("status 3", SPMDC, "compile", "--link", "correct.mlir", "-o", old)
        self.assertEqual(old.read_text(), "old")

    def test_launch(self):
        self.environment.update(OMPI_MCA_btl="mine", OMPI_MCA_rmaps_base_no_oversubscribe="1")
        self.call(*RUN, "correct.mlir", "--", "--help", "a b", "", status=42)
        arguments, environment = self.seen_by("mpiexec").values()
        self.assertEqual(arguments[:2] + arguments[3:], ["-n", "1000", "--help", "a b", ""])
        self.assertEqual(environment["OMPI_ALLOW_RUN_AS_ROOT"], "1")
        self.assertEqual(environment["OMPI_MCA_btl"], "mine")
        self.assertNotIn("OMPI_MCA_rmaps_base_oversubscribe", environment)

    def test_a_batch_job_keeps_its_network(self):
        self.environment["SLURM_JOB_ID"] = "1"
        self.call(*RUN, "correct.mlir", status=42)
        self.assertNotIn("OMPI_MCA_btl", self.seen_by("mpiexec")["environment"])

    def test_the_launcher_matches_the_compiler(self):
        (self.folder / "bin/mpicc").rename(self.folder / "bin/mpicc.other")
        (self.folder / "bin/mpicc").symlink_to("mpicc.other")
        self.program("mpiexec.other", "import os; os.kill(os.getpid(), 9)")
        self.call(*RUN, "correct.mlir", status=128 + 9)
        self.environment["SPMD_MPIEXEC"] = "mpiexec"
        self.call(*RUN, "correct.mlir", status=42)

    def test_missing_programs(self):
        (self.folder / "bin/mpiexec").unlink()
        self.assert_refused("cannot find 'mpiexec'", *RUN, "correct.mlir")
        (self.folder / "bin/mpicc").unlink()
        self.assert_refused("cannot find 'mpicc'; install", *RUN, "correct.mlir")
        self.environment["SPMD_MPICC"] = "absent"
        self.assert_refused("'absent', which SPMD_MPICC names", *RUN, "correct.mlir")

    def test_an_interrupt_leaves_nothing(self):
        os.mkfifo(self.folder / "started")
        for name, reaction, sent in [("mpiexec", "SIG_IGN", signal.SIGTERM),
                                     ("mpiexec", "SIG_DFL", signal.SIGHUP),
                                     ("mpicc", "SIG_DFL", signal.SIGINT)]:
            self.program(name, HANG.format(reaction))
            self.assert_interrupted(sent, (*RUN, "correct.mlir"), self.read_started)

    def test_a_killed_launcher_leaves_nothing(self):
        self.program("mpiexec", "import os, time\nchild = os.fork()\n"
                     "if child: print(child, flush=True); os.kill(os.getpid(), 9)\n"
                     "time.sleep(100)")
        output, _ = self.call(*RUN, "correct.mlir", status=128 + 9)
        self.assertFalse(is_running(int(output)))

    def test_a_launcher_that_ignores_lost_output(self):
        self.program("mpiexec", "import os\ntry: os.write(1, b'result')\nexcept OSError: pass")
        self.assert_lost_output_is_told(*RUN, "correct.mlir")

    def test_a_reader_that_stalls_does_not_hold_up_an_interrupt(self):
        self.program("mpiexec", "import os\nprint(os.getpid())\nwhile True: print('x' * 9999)")
        self.assert_interrupted(signal.SIGTERM, (*RUN, "correct.mlir"),
                                lambda process: [int(process.stdout.readline())])

    def test_a_compiler_without_room(self):
        self.program("mpicc", "import signal, sys\nsignal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
                     "open(sys.argv[sys.argv.index('-o') + 1], 'wb').write(bytes(2 << 20))")
        self.assert_refused(f"mpicc cannot write its temporary files in '{self.temporary}': File "
                            "too large", *RUN, "correct.mlir", preexec_fn=limit_files(1 << 20))


main()
