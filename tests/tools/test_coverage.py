"""What `check` says that it did and did not check in C and C++ programs, and in which words."""
import json
import shutil

from harness import SPMDC, VERIFY, ToolTest, main

FRAME = """#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#define WORLD MPI_COMM_WORLD
%s
int main(int argc, char **argv) {
    int rank, size, x = 0;
    MPI_Init(&argc, &argv); MPI_Comm_rank(WORLD, &rank); MPI_Comm_size(WORLD, &size);
    %s
    MPI_Finalize();
}
"""
FIRST_LINE = 10
NEVER_SENT = "MPI_Recv(&x, 1, MPI_INT, 0, 7, WORLD, MPI_STATUS_IGNORE);"
READS_INPUT = """char line[64]; FILE *file = fopen(argc > 1 ? argv[1] : "in.txt", "r");
    if (!file || !fgets(line, 64, file) || strncmp(line, "steps", 5)) return MPI_Finalize();
    """ + NEVER_SENT


class SourceTest(ToolTest):
    def setUp(self):
        if not shutil.which("mpicc"):
            self.skipTest("needs MPI's headers")
        super().setUp()

    def source(self, body, head="", name="a.c"):
        self.write(name, FRAME % (head, body))
        return name

    def check(self, verdict, *arguments):
        output, _ = self.call(VERIFY, "check", "--format=json", *arguments,
                              status=int(verdict != "verified"))
        report = json.loads(output)
        self.assertEqual(report["verdict"], verdict, output)
        return report

    def notes(self, *arguments):
        findings = self.check("error", *arguments)["findings"]
        return "\n".join(note["message"] for finding in findings for note in finding["notes"])


class Summary(SourceTest):
    def test_message_behind_an_input(self):
        name = self.source(READS_INPUT)
        report = self.check("verified", name)
        self.assertEqual((report["simulatedMessageSites"], report["messageSites"]), (0, 1))
        self.assertIn(FIRST_LINE + 2, [limit["line"] for limit in report["limits"]])
        output, _ = self.call(VERIFY, "check", name)
        self.assertIn("messages:  0 of 1 call site checked", output)
        self.assertIn("a.c:12: no run of several processes checks this MPI_Recv", output)

    def test_real_inputs(self):
        name = self.source(READS_INPUT)
        self.write("good.txt", "steps 3\n")
        self.check("error", name, "--run-argument=good.txt")
        self.check("verified", name, "--read-files")
        self.write("in.txt", "steps 3\n")
        self.check("error", name, "--read-files")

    def test_real_inputs_are_not_written(self):
        self.write("kept.txt", "kept")
        name = self.source('FILE *file = fopen("kept.txt", "w"); fputs("lost", file); '
                           'fclose(file); remove("kept.txt");')
        self.check("verified", name, "--read-files")
        self.assertEqual((self.folder / "kept.txt").read_text(), "kept")

    def test_run_that_relies_on_a_skip_is_not_listed(self):
        report = self.check("verified", self.source(
            "for (int i = 0; i < 100000000; i++) x = x * 3 % 7 + 1;\n"
            "if (x > 2) MPI_Barrier(WORLD);"))
        self.assertEqual(report["processCountsTried"], [])
        self.assertEqual(report["limits"][0]["line"], FIRST_LINE + 1)

    def test_reason_of_a_stop(self):
        report = self.check("verified", self.source("if (8 / (size - 2)) MPI_Barrier(WORLD);"))
        self.assertNotIn(2, report["processCountsTried"])
        self.assertIn("divides by zero", report["limits"][0]["message"])

    def test_abort(self):
        report = self.check("verified", self.source("if (size != 4) MPI_Abort(WORLD, 1);"))
        self.assertEqual(report["processCountsTried"], [4])
        self.assertIn("ends the job", report["limits"][0]["message"])

    def test_one_process(self):
        self.assertIn("simulated: 1 process\n",
                      self.call(VERIFY, "check", "--np=1", self.source(""))[0])

    def test_neighbourhood_assumption(self):
        name = self.source("MPI_Comm ring; int yes = 1, in[2], out[2] = {0};\n"
                           "MPI_Cart_create(WORLD, 1, &size, &yes, 0, &ring);\n"
                           "MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring);")
        self.assertIn("neighbourhood", " ".join(self.check("verified", name)["assumptions"]))


class Simulation(SourceTest):
    def test_long_double(self):
        name = self.source(
            "long double third = 1.0L / (3 + x), big = 0x1p63L + size, tiny = 0x1p-16440L;\n"
            'printf("%.3f %d %llu %d %g\\n", (double)sqrtl(third), third > (double)third,\n'
            "(unsigned long long)big, (int)-(third * 7), (double)logl(tiny * size));",
            "#include <math.h>")
        self.assertEqual(self.call(SPMDC, "run", "-n", "1", name)[0],
                         "0.577 1 9223372036854775809 -2 -11395.3\n")

    def test_random_distribution(self):
        self.check("error", self.source(
            "std::mt19937 bits(rank); std::uniform_real_distribution<double> draw(0, 1);\n"
            "if (draw(bits) < 2) " + NEVER_SENT, "#include <random>", "a.cpp"))

    def test_fault_after_access(self):
        self.check("error", self.source(
            'int rounds = access("fast", F_OK) ? 10 : 5;\n'
            "for (int i = 0; i < rounds; i++) MPI_Barrier(WORLD);\n"
            "if (!rank) MPI_Bcast(&x, 1, MPI_INT, 0, WORLD);"))


class Libraries(SourceTest):
    def guarded(self, code):
        head = "".join(f"#include <{name}>\n" for name in ["filesystem", "fstream", "iostream"])
        return self.source("try { %s; MPI_Barrier(WORLD); } catch (std::exception &) {}" % code,
                           head + "void other();", "a.cpp")

    def test_string_throws(self):
        self.check("error", self.guarded('std::string text = "abc"; text.erase(rank * 5, 1)'))
        self.check("verified", self.guarded(
            'std::string text = "abc"; text = text.substr(size); if (!rank) std::cout << text'))

    def test_stream_throws(self):
        opens = 'std::ifstream file; file.exceptions(std::ios::failbit); file.open("in");'
        self.check("error", self.guarded("if (!rank) { %s }" % opens))
        self.check("verified", self.guarded(opens + 'if (!rank) std::cout << x << std::endl'))

    def test_others_may_throw(self):
        self.check("unproven", self.guarded('if (!rank) std::filesystem::file_size("in")'))
        self.check("unproven", self.guarded("if (!rank) other()"))

    def test_file_that_cannot_be_opened(self):
        opens = 'MPI_File_open(%s, "in", MPI_MODE_RDONLY, MPI_INFO_NULL, &file)'
        head = "MPI_File file;"
        self.check("error", self.source(
            "if (!rank) { if (%s) return MPI_Finalize(); MPI_File_close(&file); }\n"
            "MPI_Barrier(WORLD);" % (opens % "MPI_COMM_SELF"), head))
        name = self.source('if (%s) puts("none"); else MPI_File_close(&file);' % (opens % "WORLD"),
                           head)
        self.check("verified", name)
        self.assertEqual(self.call(SPMDC, "run", "-n", "1", name)[0], "none\n")
        self.write("in", "")
        self.assertEqual(self.call(SPMDC, "run", "-n", "1", name)[0], "")
        self.check("unproven", self.source(
            opens % "WORLD" + "; if (!MPI_File_sync(file)) MPI_File_close(&file);", head))

    def test_openmp_macro(self):
        name = self.source("\n#ifdef _OPENMP\nif (rank == omp_get_thread_num()) MPI_Barrier(WORLD);"
                           "\n#endif", "#include <omp.h>")
        self.check("verified", name)
        report = self.check("error", name, "--", "-fopenmp")
        self.assertIn("one thread", " ".join(report["assumptions"]))

    def test_buffer_of_a_stream_and_names(self):
        self.write("in", "some\nwords")
        name = self.source(
            'std::ifstream file("in"); std::stringstream all; all << file.rdbuf();\n'
            "char name[MPI_MAX_OBJECT_NAME]; MPI_Comm_get_name(WORLD, name, &x); puts(name);\n"
            'MPI_Comm_set_name(WORLD, all.str().c_str()); MPI_Comm_get_name(WORLD, name, &x);\n'
            "puts(name);", "#include <fstream>\n#include <sstream>", "a.cpp")
        self.assertEqual(self.call(SPMDC, "run", "-n", "1", name)[0],
                         "MPI_COMM_WORLD\nsome\nwords\n")


class Words(SourceTest):
    MEETS = "namespace app { void meet(int n) { if (n) MPI_Barrier(WORLD); } }"

    def test_names_of_functions(self):
        name = self.source("app::meet(rank);", self.MEETS, "a.cpp")
        self.assertNotIn("_ZN", self.notes(name))
        listed, _ = self.call(VERIFY, "check", "--list-collectives", "--format=json", name)
        entry, = {row["name"] for row in json.loads(listed)["collectiveFunctions"]} - {"main"}
        self.check("verified", name, "--entry=" + entry)

    def test_condition_behind_a_flag(self):
        notes = self.notes(self.source(
            'if (size > 90 || rank == 1) puts("idle"); else MPI_Barrier(WORLD);'))
        self.assertRegex(notes, "because 'rank' is [01]")

    def test_exception(self):
        self.assertRegex(self.notes(self.source(
            "try { test(rank); MPI_Barrier(WORLD); } catch (int) {}",
            "void test(int n) { if (n) throw n; }", "a.cpp")), "because (an|no) exception was")


class Causes(SourceTest):
    LOOP = "for (int i = 0; i < %s + %d; i++) MPI_Barrier(WORLD);\n"

    def warnings(self, body):
        return self.check("unproven", self.source(body, "int cells(void);"))["findings"]

    def test_one_value_that_decides_many_places(self):
        finding, = self.warnings(
            "int n = cells();\n" + "".join(self.LOOP % ("n", i) for i in range(7)))
        self.assertEqual([note["line"] for note in finding["notes"]
                          if note["message"].startswith("for the same reason")],
                         list(range(FIRST_LINE + 2, FIRST_LINE + 8)))

    def test_many_places_with_values_of_their_own(self):
        self.assertEqual(len(self.warnings("".join(self.LOOP % ("cells()", i) for i in range(7)))),
                         7)

    def test_branch_that_only_the_root_comes_to(self):
        finding, = self.warnings("""if (cells()) MPI_Bcast(&x, 1, MPI_INT, 0, WORLD); else {
            if (argc < 9) MPI_Bcast(&x, 1, MPI_INT, 0, WORLD); }""")
        self.assertEqual([note["line"] for note in finding["notes"]
                          if "on one side" in note["message"]], [FIRST_LINE + 1])


if __name__ == "__main__":
    main()
