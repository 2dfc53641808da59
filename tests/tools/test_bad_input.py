"""Each command with files that it cannot use, odd paths, and output that cannot be written."""
import json
import os
import signal
from pathlib import Path

from harness import CORRECT, SPMDC, VERIFY, ToolTest, limit_files, main

IMPORTER = Path(SPMDC).parent.parent / "importer/spmd-import"
TASKS = Path(__file__).resolve().parents[2] / "examples/summa.mlir"
GRAPH = SPMDC, "graph", "-n1", TASKS, "--", "4", "2", "A", "1"
READERS = [(VERIFY, "check"), (VERIFY, "check", "--format=json"), (SPMDC, "opt"),
           (SPMDC, "compile"), (SPMDC, "run", "-n2"), (SPMDC, "graph", "-n2")]
BINARY = "\x7fELF\2\1\1\0\0"
GREETING = 'int puts(const char *);\nint main(void) { puts("hello"); }\n'
LLVM = "define i32 @main() {\n  ret i32 0\n}\n"


class BadInput(ToolTest):
    def assert_unusable_files_are_refused(self, suffix, binary_cause, commands):
        (self.folder / f"folder{suffix}").mkdir()
        self.write(f"empty{suffix}", "")
        self.write(f"binary{suffix}", BINARY)
        causes = {"absent": "No such file", "folder": "Is a directory", "empty": "is empty",
                  "binary": binary_cause}
        for name, cause in causes.items():
            for command in commands:
                with self.subTest(command=command, file=name + suffix):
                    self.assert_refused(cause, *command, name + suffix)


class Text(BadInput):
    def test_unusable_files(self):
        self.assert_unusable_files_are_refused(".mlir", "is binary", READERS)
        self.assert_refused("No such file", VERIFY, "check", "ab\nsent.mlir")

    def test_unusable_json(self):
        self.assert_unusable_files_are_refused(
            ".json", "not JSON", [(VERIFY, "check", "correct.mlir", "--baseline")])
        self.assert_refused("is empty", VERIFY, "check", "-p", "empty.json")

    def test_bad_input_keeps_the_old_output(self):
        old = self.write("old", "old")
        self.write("empty.mlir", "")
        for command in [(SPMDC, "opt", "-o"), (SPMDC, "compile", "-o"),
                        (SPMDC, "graph", "-n1", "-o"), (VERIFY, "check", "--write-baseline")]:
            self.assert_refused("is empty", *command, old, "empty.mlir")
        self.assertEqual(old.read_text(), "old")

    def test_standard_output_that_is_lost(self):
        for command in [*READERS[:-1], (VERIFY, "check", "--format=sarif"),
                        (VERIFY, "check", "--list-collectives")]:
            self.assert_lost_output_is_told(*command, "correct.mlir")
        for command in [GRAPH, (VERIFY, "explain"), (VERIFY, "explain", "deadlock"),
                        (SPMDC, "--help"), (SPMDC, "opt", "--list-passes")]:
            self.assert_lost_output_is_told(*command)

    def test_a_full_disk_keeps_the_old_output(self):
        old = self.write("old", "old")
        for start, rest in [((SPMDC, "opt", "-o"), ["correct.mlir"]),
                            ((SPMDC, "compile", "-o"), ["correct.mlir"]),
                            ((SPMDC, "graph", "-o"), GRAPH[2:]),
                            ((VERIFY, "check", "--write-baseline"), ["unproven.mlir"])]:
            self.assert_refused("No space left", *start, "/dev/full", *rest)
            self.assert_refused("too large", *start, old, *rest, preexec_fn=limit_files(20))
        self.assertEqual(old.read_text(), "old")

    def test_odd_paths(self):
        expected, _ = self.call(SPMDC, "opt", "correct.mlir")
        for name in "año nuevo/é $x.mlir", "./-x.mlir":
            self.write(name, CORRECT)
            self.assertEqual(self.call(SPMDC, "run", "-n1", name)[0], "0 of 1\n")
        for name in "año nuevo/out é", "-out", "-h", "--":
            self.call(SPMDC, "opt", "-o", name, "correct.mlir")
            self.assertEqual((self.folder / name).read_text(), expected)

    def test_a_name_that_reads_as_an_option_gets_advice(self):
        self.write("-x.mlir", CORRECT)
        for command in READERS:
            self.assert_refused("write './-x.mlir'", *command, "-x.mlir")
            self.assert_refused("write './-x.mlir'", *command, "--", "-x.mlir")

    def test_an_interrupted_simulation(self):
        self.write("loop.mlir", 'func.func @main() {\n  cf.br ^again\n^again:\n'
                   '  printf.print_format "more\\n"\n  cf.br ^again\n}\n')
        for sent in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            self.assert_interrupted(sent, (SPMDC, "run", "-n2", "--no-verify", "loop.mlir"),
                                    lambda process: process.stdout.readline() and [process.pid])


class Sources(BadInput):
    def test_unusable_files(self):
        for suffix in ".c", ".cpp":
            self.assert_unusable_files_are_refused(suffix, "is binary", READERS)
        self.assert_unusable_files_are_refused(".ll", "not bitcode", [READERS[0]])
        self.assert_unusable_files_are_refused(".bc", "not bitcode", [READERS[0], (IMPORTER,)])

    def test_an_empty_file_among_others(self):
        self.write("a.c", GREETING)
        self.write("empty.c", "")
        self.write("empty.bc", "")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "a.c", "empty.c"),
                         ("hello\n", "spmdc: warning: empty, with nothing to check: empty.c\n"))
        self.assert_refused("'empty.bc' is empty", VERIFY, "check", "a.c", "empty.bc")

    def test_odd_paths_in_a_build(self):
        source = self.write("-año nuevo/-é x.c", '#include "é y.h"\n')
        self.write("-año nuevo/más h/é y.h", GREETING)
        self.write("-año nuevo/compile_commands.json", json.dumps([{
            "directory": str(source.parent), "file": source.name,
            "command": 'cc "-Imás h" -c "./-é x.c"'}]))
        self.assertEqual(self.call(SPMDC, "run", "-n1", "-p", "-año nuevo")[0], "hello\n")

    def test_no_room_for_temporary_files(self):
        self.write("a.c", GREETING + "".join(f"void f{i}(void) {{}}\n" for i in range(300)))
        self.write("a.ll", LLVM)
        for name, size in ("a.c", 0), ("a.c", 8000), ("a.ll", 20):
            self.assert_refused("File too large", VERIFY, "check", name,
                                preexec_fn=limit_files(size))
        self.environment["TMPDIR"] = "absent"
        self.assert_refused("temporary directory in 'absent'", VERIFY, "check", "a.c")

    def test_the_importer_cannot_write(self):
        self.write("a.ll", LLVM)
        old = self.write("out/old", "old")
        self.assert_lost_output_is_told(IMPORTER, "a.ll")
        self.assert_lost_output_is_told(IMPORTER, "--help")
        self.assert_refused("too large", IMPORTER, "a.ll", "-o", old, preexec_fn=limit_files(20))
        self.assertEqual([each.read_text() for each in old.parent.iterdir()], ["old"])

    def test_an_interrupt_while_sources_are_read(self):
        self.write("a.c", GREETING)
        self.write("a.ll", LLVM)
        os.mkfifo(self.folder / "started")
        hang = self.script("hang", "sleep 100 &\necho $$ $! >started\nwait")
        self.environment.update(SPMD_CLANG=hang, SPMD_IMPORT=hang)
        for name in "a.c", "a.ll":
            for sent in signal.SIGINT, signal.SIGHUP:
                self.assert_interrupted(sent, (SPMDC, "run", "-n1", name), self.read_started)


main()
