"""Help, wrong usage, and how output files are written."""
import re
from pathlib import Path

from harness import SPMDC, VERIFY, ToolTest, limit_files, main


class Usage(ToolTest):
    def test_version(self):
        self.assertRegex(self.call(SPMDC, "--version")[0], r"^spmdc \d+\.\d+\.\d+\n$")
        self.assertRegex(self.call(VERIFY, "--version")[0], r"^spmd-verify \d+\.\d+\.\d+\n$")

    def test_the_manual_has_every_option(self):
        manual = (Path(__file__).parent / "../../docs/command-line.md").read_text()
        for tool in SPMDC, VERIFY:
            options = re.findall(r"^  (-[-\w]+)", self.call(tool, "--help")[0], re.MULTILINE)
            self.assertIn("--strict", options)
            for option in options:
                self.assertIn("`" + option, manual)

    def test_help_of_one_command(self):
        text, _ = self.call(SPMDC, "opt", "--help")
        self.assertIn("--generic", text)
        self.assertNotIn("--link", text)

    def test_wrong_usage(self):
        for cause, *command in [
            ("no command", SPMDC),
            ("unknown command 'correct.mlir'", VERIFY, "correct.mlir"),
            ("no input", VERIFY, "check"),
            ("no option '--stric'", VERIFY, "check", "--stric", "correct.mlir"),
            ("no option '--link'", SPMDC, "opt", "--link", "correct.mlir"),
            ("takes no value", VERIFY, "check", "--strict=no", "correct.mlir"),
            ("needs a value", SPMDC, "compile", "correct.mlir", "-o"),
            ("needs a value", VERIFY, "check", "--entry=", "correct.mlir"),
            ("'0' is not a process count", VERIFY, "check", "--np=4,0", "correct.mlir"),
            ("'' is not a process count", VERIFY, "check", "--np=4,", "correct.mlir"),
            ("not a process count", SPMDC, "run", "-n", "4294967297", "correct.mlir"),
            ("not 'note'", VERIFY, "check", "--fail-on=note", "correct.mlir"),
            ("not '3'", SPMDC, "compile", "-O3", "correct.mlir"),
            ("unknown format 'xml'", VERIFY, "check", "--format=xml", "correct.mlir"),
            ("unknown target 'pvm'", SPMDC, "compile", "--target=pvm", "correct.mlir"),
            ("no pass 'polish'", SPMDC, "opt", "--pass=polish", "correct.mlir"),
            ("one input", SPMDC, "opt", "correct.mlir", "unproven.mlir"),
            ("-n 4", SPMDC, "run", "--target=mpi", "correct.mlir"),
            ("':'", SPMDC, "run", "-n1", "--target=mpi", "correct.mlir", "--", ":"),
            ("overwrite an input", SPMDC, "compile", "correct.mlir", "-o", "./correct.mlir"),
        ]:
            with self.subTest(cause):
                self.assert_refused(cause, *command)

    def test_an_unknown_target_is_named(self):
        for target in "parsec", "mpi,parsec":
            self.assert_refused("'parsec'; use --target=mpi",
                                SPMDC, "compile", "--target", target, "correct.mlir")


class Output(ToolTest):
    def test_failure_keeps_the_old_file(self):
        old = self.write("out.c", "old")
        self.write("bad.mlir", 'func.func @main() {\n  "my.op"() : () -> ()\n  return\n}\n')
        self.assertIn("my.op", self.call(SPMDC, "compile", "bad.mlir", "-o", old, status=2)[1])
        self.assert_refused("too large", SPMDC, "compile", "correct.mlir", "-o", old,
                            preexec_fn=limit_files(100))
        self.assertEqual(old.read_text(), "old")
        self.assert_refused("No such file", SPMDC, "opt", "correct.mlir", "-o", "absent/out")
        self.assert_refused("Is a directory", SPMDC, "opt", "correct.mlir", "-o", self.temporary)

    def test_success_keeps_link_and_mode(self):
        real = self.write("real.c", "old")
        real.chmod(0o640)
        (self.folder / "link.c").symlink_to("real.c")
        self.call(SPMDC, "compile", "correct.mlir", "-olink.c")
        self.assertEqual(real.read_text(), self.call(SPMDC, "compile", "correct.mlir")[0])
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)

    def test_open_files_are_written_in_place(self):
        expected, _ = self.call(SPMDC, "opt", "correct.mlir")
        for name in "-", "/dev/stdout", "/dev/fd/1":
            self.assertEqual(self.call(SPMDC, "opt", "correct.mlir", "-o", name)[0], expected)
            log = self.write("log", "before\n")
            with log.open("a") as stream:
                self.call(SPMDC, "opt", "correct.mlir", "-o", name, stdout=stream)
            self.assertEqual(log.read_text(), "before\n" + expected)

    def test_opt(self):
        self.write("a.mlir", "func.func @main() {\n  cf.br ^next\n^next:\n  return\n}\n")
        self.assertIn("normalise", self.call(SPMDC, "opt", "--list-passes")[0])
        text, _ = self.call(SPMDC, "opt", "--pass=structure,promote", "--generic", "a.mlir")
        self.assertIn('"func.return"', text)
        self.assertNotIn("cf.br", text)
        self.assertEqual(self.call(SPMDC, "opt", "--generic", "-", text=text)[0], text)

    def test_compile_prints_warnings_and_goes_on(self):
        code, errors = self.call(SPMDC, "compile", "unproven.mlir")
        self.assertIn("warning:", errors)
        self.assertEqual(self.call(SPMDC, "compile", "--no-verify", "unproven.mlir"), (code, ""))


main()
