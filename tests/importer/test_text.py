"""What the importer prints and says. Arguments: spmd-import, spmdc."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools import Tools, run

TOOLS = Tools(*sys.argv[1:3])


class ImporterTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.warnings = ""

    def compile(self, name: str, source: str, *flags: str) -> str:
        path = self.folder / name
        path.write_text(source)
        run(TOOLS.clang, "-w", "-g", *flags, "-c", "-emit-llvm", path, "-o", f"{path}.bc")
        return f"{name}.bc"

    def start(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command = [TOOLS.importer, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def link(self, *inputs: str) -> str:
        result = self.start("-o", "out.mlir", *inputs)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.warnings = result.stderr
        run(TOOLS.spmdc, "opt", "--pass=structure,promote", self.folder / "out.mlir")
        return (self.folder / "out.mlir").read_text()

    def text(self, name: str, source: str, *flags: str) -> str:
        return self.link(self.compile(name, source, *flags))

    def refuses(self, message: str, *arguments: str) -> None:
        result = self.start(*arguments)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertEqual(result.stderr.count("\n"), 1, result.stderr)
        self.assertIn(message, result.stderr)

    def test_spellings(self) -> None:
        spellings = ["m->nodes", "cfg.n", "cfg.rows[1][i]", "m[i].nodes", "m->next->ids[i + 1]"]
        spellings += ["*p", "p[2]", "(*list)->nodes", "cfg.inner.nodes"]
        text = self.text(
            "a.c",
            "struct mesh { int nodes; struct mesh *next; int ids[4]; };\n"
            "struct { int n; int rows[2][3]; struct mesh inner; } cfg;\n"
            "int f(struct mesh *m, struct mesh **list, int *p, int i) {\n"
            f"int total = {' + '.join(spellings)}; return total; }}",
        )
        for spelling in spellings:
            self.assertIn(f'spmd.source_name = "{spelling}"', text)
        self.assertIn("%total = arith.addi", text)
        self.assertIn("overflow<nsw>", text)

    def test_each_operation_has_a_position(self) -> None:
        source = (Path(__file__).parent / "programs" / "exceptions.cpp").read_text()
        text = self.text('odd "name".cpp', source)
        self.assertIn('loc("odd \\22name\\22.cpp":', text)
        for line in text.splitlines():
            if line.startswith("  "):
                self.assertRegex(line, r' loc\(".*":\d+:\d+\)$')

    def test_uninitialised_variable_is_no_constant(self) -> None:
        for declaration, use in [("int root", "root"), ("struct { int a, b; } s", "s.b")]:
            for flag in ["-g", "-g0"]:
                source = f"int f(int rank) {{ {declaration}; if (rank) {use} = 0; return {use}; }}"
                text = self.text("a.c", source, flag)
                self.assertIn("llvm.mlir.undef : i32", text)
                self.assertRegex(text, r"\^bb\d+\(%[\w.]+: i32\)")

    def test_calls_are_neither_merged_nor_copied(self) -> None:
        text = self.text(
            "a.cpp",
            '#include <algorithm>\n#include <vector>\nextern "C" void talk(int);\n'
            "namespace n { struct S { static void once(int i) { talk(i); } }; }\n"
            "int f(std::vector<int> &v, int i) {\n"
            "if (i) talk(0); else talk(0);\n"
            "std::for_each(v.begin(), v.end(), n::S::once); n::S::once(1);\n"
            "return v[i] + v.size(); }",
        )
        self.assertEqual(text.count("llvm.call @talk("), 3)
        self.assertIn('spmd.source_name = "n::S::once"', text)
        self.assertRegex(text, r'spmd.source_name = "v\[i\]".*loc\("a.cpp":8:')
        self.assertNotIn("::size", text)

    def test_throw_without_handler_is_abort(self) -> None:
        text = self.text("a.cpp", "void f(int i) { if (i) throw i; } int main() { f(1); }")
        self.assertIn("llvm.call @abort()", text)
        self.assertNotIn("in_flight", text)

    def test_exception_that_no_handler_takes_aborts(self) -> None:
        for body in ["try { f(); } catch (char) {}", "try { g(); } catch (...) {}"]:
            self.text(
                "a.cpp",
                'extern "C" int puts(const char *); void f() { throw 1; }\n'
                f'void g() noexcept {{ f(); }} int main() {{ {body} puts("went on"); }}',
            )
            with self.assertRaisesRegex(AssertionError, "ended with 134"):
                run(TOOLS.spmdc, "run", "-n", "1", "--target=sim", self.folder / "out.mlir")

    def test_lost_handler_is_reported(self) -> None:
        source = 'extern "C" void talk(); {} void outside(); struct Own {{}};\n'
        source += "void f() {{ try {{ outside(); }} catch (Own &) {{\ntalk(); }} }}"
        self.assertNotIn("@talk", self.text("a.cpp", source.format("")))
        self.assertIn("a.cpp:3: this call of 'talk' is left out", self.warnings)
        self.text("a.cpp", source.format('extern "C"'))
        self.assertEqual(self.warnings, "")

    def test_untranslatable_code_is_kept(self) -> None:
        text = self.text(
            "a.c",
            'int f(int i) {\n__asm__("" : "+r"(i));\n__asm__ goto("" :::: out);\n'
            "return __builtin_frame_address(0) != 0; out: return i; }",
        )
        found = re.findall(r'"imported\.([\w.]+)".*loc\("a.c":(\d)', text)
        wanted = [("inline_asm", "2"), ("inline_asm", "3"), ("asm_goto", "3")]
        self.assertEqual(found, wanted + [("llvm.frameaddress.p0", "4")])

    def test_long_double_is_exact(self) -> None:
        text = self.text("a.c", "long double f(long double x) { return x * 0.5L + 1.0L / 3; }")
        self.assertIn("arith.constant 0.5 : f80", text)
        self.assertIn("arith.constant 0x3FFDAAAAAAAAAAAAAAAB : f80", text)

    def test_files_are_linked(self) -> None:
        first = "int g(); static int n = 1;\n"
        first += "int main(int c, char **v, char **e) { return g(n, 2L); }"
        second = "static int n = 20; int g(int i) { return n + i - 21; }"
        text = self.link(self.compile("a.c", first), self.compile("b.c", second))
        self.assertRegex(text, r"llvm.call @g\(%\w+\) : \(i32\)")
        self.assertRegex(text, r'@n\.\d+\(20 : i32\).*spmd.source_name = "n"')
        run(TOOLS.spmdc, "run", "-n", "1", "--target=sim", self.folder / "out.mlir")
        self.refuses("'g' is defined in both", "b.c.bc", self.compile("c.c", "void g() {}"))

    def test_header_is_recognised(self) -> None:
        source = "typedef struct ompi_communicator_t *C; int MPI_Barrier(C);\n"
        source += "struct s { C comm; }; void f(struct s *s) { MPI_Barrier(s->comm); }"
        self.assertIn('spmd.mpi_abi = "openmpi"', self.text("a.c", source))
        self.assertNotIn("spmd.mpi_abi", self.text("a.c", source.replace("ompi", "other")))
        source = "{} void shmem_int_wait_until(int *, int, int);\n"
        source += "void f(int *p) {{ shmem_int_wait_until(p, SHMEM_CMP_EQ, 1); }}"
        for value, head in [("openmpi", "enum { SHMEM_CMP_EQ };"), ("sandia", "")]:
            macro = "-DSHMEM_CMP_EQ=" + ("1" if value == "sandia" else "SHMEM_CMP_EQ")
            self.assertIn(f'shmem_abi = "{value}"', self.text("a.c", source.format(head), macro))

    def test_optimised_input_is_read_with_a_warning(self) -> None:
        for name in ["builtins.c", "classes.cpp", "wide.c"]:
            self.text(name, (Path(__file__).parent / "programs" / name).read_text(), "-O2")
            self.assertIn("was optimised", self.warnings)

    def test_bad_input(self) -> None:
        (self.folder / "text.ll").write_text("int main() {}\n")
        (self.folder / "cycle.ll").write_text("define i8 @f() {\n%a = add i8 %a, 1\nret i8 %a\n}")
        bitcode = self.compile("a.c", "int main() {}")
        (self.folder / "short.bc").write_bytes((self.folder / bitcode).read_bytes()[:200])
        self.refuses("no input file")
        self.refuses("unknown option '-x'", "-x")
        self.refuses("-o needs a file name", bitcode, "-o")
        self.refuses("cannot read absent.bc", "absent.bc")
        self.refuses("text.ll is not bitcode or assembly", "text.ll")
        self.refuses("short.bc is not bitcode or assembly", "short.bc")
        self.refuses("cycle.ll is not valid LLVM IR", "cycle.ll")
        self.refuses("cannot write absent/out", bitcode, "-o", "absent/out")
        self.refuses("only 64-bit", self.compile("b.c", "int i;", "--target=i386-linux-gnu"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
