"""Source files as input: languages, flags, headers, and what is said when they cannot be read."""
import json
import os
import shutil
import signal
import time
from pathlib import Path

from harness import SPMDC, VERIFY, ToolTest, is_running, main

PRINTS_ANSWER = '#include <stdio.h>\nint main(void) { printf("%d\\n", ANSWER); }\n'
INCLUDE = Path(__file__).resolve().parents[2] / "include"

# Nothing says that the unknown function gives every process the same answer.
ANNOTATED = """#include <mpi.h>
#include <spmd/annotations.h>
int ask(void);
static void meet(MPI_Comm comm) { SPMD_COLLECTIVE(comm); }
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int wanted = ask();
    CLAIM;
    if (wanted) meet(MPI_COMM_WORLD);
    MPI_Finalize();
}
"""
CLAIMS = ["SPMD_SAME(MPI_COMM_WORLD, wanted)", "SPMD_SAME_EVERYWHERE(wanted)",
          "SPMD_SAME_BYTES(MPI_COMM_WORLD, &wanted, sizeof wanted)"]

THREADED = """#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
static void *rest(void *data) { return data; }
int main(int argc, char **argv) {
    int level;
    START;
    pthread_t thread;
#ifdef FORKS
    pthread_create(&thread, 0, rest, 0);
#endif
}
"""

CAUGHT = """#include <mpi.h>
#include <stdexcept>
#include <vector>
void outside();
int main() {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    try {
        TRIED;
    } catch (const std::out_of_range &) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
"""


class Sources(ToolTest):
    def test_all_kinds_are_one_program(self):
        self.write("main.c", "#include <stdio.h>\nint one(void), two(void), three(void);\n"
                   'int main(void) { printf("%d\\n", one() + two() + three()); }\n')
        self.write("a b/main.cpp", 'extern "C" int one() { return ONE; }\n')
        self.write("@two.ll", "define i32 @two() {\n  ret i32 20\n}\n")
        self.write("three.mlir", "llvm.func @three() -> i32 {\n  %x = arith.constant 300 : i32\n"
                   "  llvm.return %x : i32\n}\n")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "-DONE=1", "three.mlir", "main.c",
                                   "a b/main.cpp", "@two.ll"), ("321\n", ""))

    def test_flags_of_a_build_and_old_c(self):
        self.write("inc/n.h", "#define N 1\n")
        self.write("old.c", '#include "n.h"\n#if __OPTIMIZE__ || !__SPMD_VERIFY__\n#error\n#endif\n'
                   "main() { int *p = N; return later(); }\nlater() { return 0; }\n")
        before = {*self.folder.iterdir()}
        self.call(VERIFY, "check", "old.c", "--", "-I", "inc", "-O3", "-Wall", "-Werror",
                  "-std=c++17", "-MD", "-MF", "old.d", "-c", "-o", "old.o")
        self.assertEqual({*self.folder.iterdir()}, before)

    def test_source_that_does_not_compile(self):
        self.write("a.c", PRINTS_ANSWER)
        output, errors = self.call(VERIFY, "check", "--format=json", "a.c", status=2)
        self.assertEqual(output, "")
        self.assertRegex(errors, r"(?s)^a.c:2:\d+: error: .*ANSWER.*cannot compile 'a.c'.*-D")

    def test_missing_programs_and_files(self):
        self.write("a.c", "int main(void) {}\n")
        self.assert_refused("'b.c': No such file", VERIFY, "check", "a.c", "b.c")
        for variable in "SPMD_IMPORT", "SPMD_CLANG", "SPMD_MPICC":
            self.environment[variable] = "absent"
            self.assert_refused(f"'absent', which {variable} names", VERIFY, "check", "a.c")
            del self.environment[variable]
        self.environment["PATH"] = str(self.temporary)
        self.assert_refused("-Dimporter=enabled", shutil.copy(VERIFY, self.folder), "check", "a.c")

    def test_the_order_of_headers(self):
        self.write("a.c", "#include <mpi.h>\n" + PRINTS_ANSWER)
        for answer, folder in enumerate(["shown folder", "prefix/include", "own"]):
            self.write(folder + "/mpi.h", f"#define ANSWER {answer}\n")
        self.environment["SPMD_MPICC"] = self.script("mpicc", "echo \"cc -I'shown folder' -lmpi\"")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "a.c")[0], "0\n")
        self.environment["SPMD_MPICC"] = self.script("prefix/bin/mpicc", "exit 1")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "a.c")[0], "1\n")
        self.assertEqual(self.call(SPMDC, "run", "-n1", "-Iown", "a.c")[0], "2\n")

    def test_an_interrupt_ends_the_compilers_and_leaves_nothing(self):
        self.environment["SPMD_CLANG"] = self.script("clang", "echo $$ >>ids; exec sleep 100")
        ids = self.write("ids", "")
        names = [self.write(f"{i}.c", "int x;") for i in range(2)]
        with self.start(VERIFY, "check", *names) as process:
            while len(ids.read_text().split()) < min(2, len(os.sched_getaffinity(0))):
                self.assertIsNone(process.poll())
                time.sleep(0.01)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertFalse(any(is_running(int(word)) for word in ids.read_text().split()))
        self.assert_tidy()


class Mpi(ToolTest):
    def setUp(self):
        if not shutil.which("mpicc"):
            self.skipTest("no mpicc")
        super().setUp()

    def test_the_caret_is_under_the_call(self):
        line = "\tif (rank /* é */) MPI_Barrier(MPI_COMM_WORLD);"
        self.write("src/a.c", "#include <mpi.h>\r\nint main(void) {\r\nint rank; MPI_Init(0, 0);"
                   f"MPI_Comm_rank(MPI_COMM_WORLD, &rank);\r\n{line}\r\nMPI_Finalize(); }}")
        lines = self.call(VERIFY, "check", "src/a.c", status=1)[0].splitlines()
        self.assertRegex(lines[0], r"^src/a.c:4:21: error: .*MPI_Barrier")
        self.assertEqual(lines[2].index("^"), lines[1].index("MPI_Barrier"))

    def test_annotations_are_believed_and_counted(self):
        self.write("a.c", ANNOTATED)
        self.write("a.cpp", ANNOTATED)
        self.assertIn("[collective-order]",
                      self.call(VERIFY, "check", "-DCLAIM=", "a.c", status=1)[0])
        for claim, name in zip(CLAIMS, ["a.c", "a.cpp", "a.c"]):
            output, _ = self.call(VERIFY, "check", "--format=json", f"-DCLAIM={claim}", name)
            report = json.loads(output)
            self.assertEqual(report["verdict"], "verified")
            self.assertGreater(report["annotations"], 0)

    def test_a_throw_of_the_standard_library_reaches_its_handler(self):
        self.write("a.cpp", CAUGHT)
        output, _ = self.call(VERIFY, "check", "-DTRIED=std::vector<int>(1).at(rank)", "a.cpp",
                              status=1)
        self.assertRegex(output, r"a.cpp:12:9: error: .*MPI_Barrier is reached by rank 1 but not")

    def test_a_handler_that_is_left_out_is_named(self):
        self.write("a.cpp", CAUGHT)
        for command in [VERIFY, "check"], [SPMDC, "opt"]:
            _, errors = self.call(*command, "-DTRIED=outside()", "a.cpp")
            self.assertIn("a.cpp:12: this call of 'MPI_Barrier' is left out", errors)

    def test_threads_that_may_communicate_are_not_compiled(self):
        self.write("a.c", THREADED)
        for call in "MPI_Init_thread(0, 0, MPI_{}, &level)", "shmem_init_thread(SHMEM_{}, &level)":
            def start(level, call=call):
                return [SPMDC, "compile", "--no-verify", "a.c", "-DSTART=" + call.format(level)]
            self.call(*start("THREAD_MULTIPLE"))
            self.call(*start("THREAD_FUNNELED"), "-DFORKS")
            for level in "THREAD_SERIALIZED", "THREAD_SINGLE + argc":
                _, errors = self.call(*start(level), "-DFORKS", status=2)
                self.assertRegex(errors, "a.c:7:5: error: only one thread .* FUNNELED")

    def test_finding_headers_leaves_the_target_its_compiler(self):
        self.write("a.c", "int main(void) {}\n")
        self.environment["SPMD_MPICC"] = self.script("mpicc", "exit 3")
        for target in "mpi", "nccl":
            _, errors = self.call(SPMDC, "run", "-n1", "--target=" + target, "a.c", status=2)
            self.assertIn("/mpicc' failed with status 3", errors)

    def test_annotations_make_no_code(self):
        self.write("a.c", ANNOTATED)
        code, _ = self.call("mpicc", "-S", "-o-", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}",
                            "-DCLAIM=" + ";".join(CLAIMS), "a.c")
        self.assertNotIn("spmd", code)


class Cuda(ToolTest):
    def test_the_host_side_of_cuda(self):
        if not shutil.which("nvcc"):
            self.skipTest("no CUDA")
        self.write("a.cu", "#include <mpi.h>\n__global__ void clear(int *p) { *p = 0; }\n"
                   "void step() { clear<<<1, 1>>>(0); MPI_Barrier(MPI_COMM_WORLD); }\n")
        self.assertRegex(self.call(VERIFY, "check", "--list-collectives", "a.cu")[0],
                         r"^a.cu:3: step calls MPI_Barrier\n$")


main()
