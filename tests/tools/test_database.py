"""-p: reading compile_commands.json, and choosing among its files."""
import json
import shutil

from harness import SPMDC, VERIFY, ToolTest, main

MAIN = """#include <stdio.h>
#include "part.h"
int main(void) { printf("%s %d\\n", TEXT, part()); }
"""


class Database(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("src/main.c", MAIN)
        self.write("my include/part.h", "int part(void);\n")
        self.write("src/part.c", "int part(void) { return PART; }\n")
        self.main = self.entry("main.c", command=r'''cc '-I../my include' -DTEXT="\"a  b\"" -c x''')
        self.part = self.entry("part.c", arguments=["cc", "-D", "PART=1"])

    def entry(self, name, **fields):
        return {"directory": str(self.folder / "build"), "file": "../src/" + name, **fields}

    def run_build(self, entries, *options, status=0):
        self.write("build/compile_commands.json", json.dumps(entries))
        return self.call(SPMDC, "run", "-n1", "-p", "build", *options, status=status)

    def test_command_and_arguments(self):
        self.assertEqual(self.run_build([self.main, self.part]), ("a  b 1\n", ""))
        self.assertIn("verified", self.call(VERIFY, "check", "-pbuild/compile_commands.json")[0])

    def test_sources_are_not_overwritten(self):
        self.write("build/compile_commands.json", json.dumps([self.part]))
        for command in ("compile", "-pbuild"), ("opt", "src/part.c"):
            self.assert_refused("overwrite an input", SPMDC, *command, "-o", "src/part.c")

    def test_compilers_and_their_flags(self):
        self.write("build/outer.rsp", "-O2\r\n@inner.rsp\r\n")
        self.write("build/inner.rsp", '"-DPART=(3 + 4)"')
        self.write("build/forced.h", "#define PART 7\n")
        self.write("build/forced.h.pch", "made with other flags")
        self.write("wrapped/mpi.h", "#define PART 7\n")
        self.write("mpicc", f"#!/bin/sh\necho cc -I{self.folder}/wrapped").chmod(0o755)
        for command in [
            "gcc @outer.rsp -Werror -fno-tree-vrp -fopenmp -MD -MT a.o -MF a.d -o a.o",
            "env A=b/c /usr/bin/ccache ../mpicc -include mpi.h",
            "gcc -include forced.h -Xlinker -UPART -fplugin=absent.so",
            "nvcc -gencode arch=compute_80,code=sm_80 -isystem=. -Xcompiler=-fPIC,-DPART=7",
            "clang -Xclang -include-pch -Xclang forced.h.pch -Xclang -include -Xclang forced.h",
            "gcc -Wp,-MD,a.d,-DPART=7",
        ]:
            with self.subTest(command):
                entries = [self.main, self.entry("part.c", command=command, directory=".")]
                self.assertEqual(self.run_build(entries), ("a  b 7\n", ""))

    def test_a_cxx_compiler_reads_c_files_as_cxx(self):
        self.write("src/part.c", 'extern "C" int part() { return int{2}; }\n')
        self.assertEqual(self.run_build([self.main, self.entry("part.c", command="g++")])[0],
                         "a  b 2\n")

    def test_a_folder_of_objects_is_no_other_flag(self):
        self.write("build/one.p/part.c.o", "")
        twins = [self.entry("part.c", command=f"cc -I{name}.p -DPART=1") for name in ("one", "two")]
        self.assertEqual(self.run_build([self.main, *twins]), ("a  b 1\n", ""))
        self.write("build/two.p/config.h", "")
        self.assertIn("other flags", self.run_build([self.main, *twins])[1])

    def test_repeats_and_other_languages(self):
        other = self.entry("../src/part.c", command="cc -DPART=2", output="two.dir/part.o")
        entries = [self.main, self.main, self.part, other, self.entry("io.f90", command="gfortran")]
        output, errors = self.run_build(entries)
        self.assertEqual(output, "a  b 1\n")
        self.assertRegex(errors, r"^.*not checked.*: src/io.f90\n.*other flags.*: src/part.c\n$")
        self.assertEqual(self.run_build([self.main, other, self.part], "--exclude=two.dir"),
                         ("a  b 1\n", ""))

    def test_several_programs(self):
        self.write("src/tests/unit.c", "int main(void) { return 9; }\n")
        entries = [self.main, self.part, self.entry("tests/unit.c", command="cc")]
        self.assertRegex(self.run_build(entries, status=2)[1],
                         r"'main' .* src/main.c and src/tests/unit.c.*\n.*--exclude")
        for choice in (["--exclude=tests"], ["--exclude=./src/tests/"], ["--exclude=un*.c"],
                       ["src/main.c", self.folder / "src/part.c"]):
            self.assertEqual(self.run_build(entries, *choice), ("a  b 1\n", ""))
        self.run_build(entries, "src/tests", status=9)
        self.assertIn("--exclude=est matches no", self.run_build(entries[2:], "--exclude=est",
                                                                 status=9)[1])
        self.assert_refused("no entry for 'src/main.c'", VERIFY, "check", "-pbuild", "src/main.c")

    def test_unusable_databases(self):
        self.assert_refused("bear -- make", VERIFY, "check", "-p", "src")
        self.write("build/loop.rsp", "@loop.rsp")
        for cause, entries in [
            ("lists no files", []),
            ("not a list", {}),
            ('no "directory"', [3]),
            ("entry 2", [self.main, self.entry("part.c")]),
            ("not a string", [self.entry("part.c", arguments=["cc", 1])]),
            ("quote", [self.entry("part.c", command="cc 'a")]),
            ("'-I' needs a value", [self.entry("part.c", command="cc -I")]),
            ("includes itself", [self.entry("part.c", command="cc @loop.rsp")]),
            ("'build/no.rsp'", [self.entry("part.c", command="cc @no.rsp")]),
            ("'src/made.c': No such file", [self.entry("made.c", command="cc")]),
        ]:
            with self.subTest(cause):
                self.write("build/compile_commands.json", "\ufeff" + json.dumps(entries))
                self.assert_refused(cause, VERIFY, "check", "-p", "build")
        self.write("build/compile_commands.json", "[\n{]")
        self.assert_refused("compile_commands.json:2:2", VERIFY, "check", "-p", "build")

    def test_a_database_from_meson(self):
        if not shutil.which("meson"):
            self.skipTest("no meson")
        self.write("meson.build", """project('a', 'c')
executable('a', 'src/main.c', 'src/part.c', include_directories: 'my include',
           c_args: ['-DTEXT="it\\'s"', '-DPART=5'])
""")
        self.call("meson", "setup", "build")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "-pbuild"), ("it's 5\n", ""))


main()
