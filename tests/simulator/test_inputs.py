"""Which inputs a witness may choose, and what stays a warning."""
import json

from builder import POINTER, VERIFY, Program, ProgramTest, main


def parity(program, value):
    return program.compute("andi", value, 1)


def read_microseconds(program):
    now = program.buffer()
    program.call("gettimeofday", "i32", now, program.null())
    return program.load(program.after(now, 8), "i64")


def compare_host(program):
    name = program.buffer()
    program.call("gethostname", "i32", name, program.long(64))
    return program.call("strcmp", "i32", name, "login")


def draw(program, seed, suffix=""):
    program.call("srand" + suffix, None, seed)
    number = program.call("lrand48", "i64") if suffix else program.call("rand", "i32")
    return parity(program, number)


def read_variable(program, name):
    return program.call("atoi", "i32", program.call("getenv", POINTER, name))


class Inputs(ProgramTest):
    def check(self, *options, status=1):
        output, _ = self.call(VERIFY, "check", "--format=json", *options, "-",
                              text=self.program.text(), status=status)
        return json.loads(output)["findings"]

    def assert_witness(self, choice="", *options):
        findings = self.check(*options)
        self.assertEqual([finding["severity"] for finding in findings], ["error"], findings)
        self.assertIn(choice, "\n".join(note["message"] for note in findings[0]["notes"]))

    def assert_no_witness(self):
        self.assertEqual({finding["severity"] for finding in self.check()}, {"warning"})

    def go_astray_when(self, predicate, left, right):
        with self.program.when(predicate, left, right):
            self.program.barrier_when("eq", self.program.rank, 0)

    def test_argument_count(self):
        self.go_astray_when("eq", self.program.argc, 4)
        self.assert_witness("argc is 4")

    def test_number_in_an_argument(self):
        self.go_astray_when("eq", self.program.call("atoi", "i32", self.program.argument(1)), 77)
        self.assert_witness("argv[1] is 77")

    def test_scanned_argument(self):
        program, number = self.program, self.program.buffer()
        with program.when("sgt", program.argc, 2):
            program.call("sscanf", "i32", program.argument(2), "%d", number)
            self.go_astray_when("sgt", program.load(number, "i32"), 1000)
        self.assert_witness("argv[2] is 1001")

    def test_word_in_an_argument(self):
        program = self.program
        with program.when("sgt", program.argc, 1):
            self.go_astray_when("eq", program.call("strcmp", "i32", program.argument(1), "-v"), 0)
        self.assert_witness('argv[1] is "-v"')

    def test_variable(self):
        program = self.program
        value = program.call("getenv", POINTER, "LEVEL")
        with program.when("ne", value, program.null()):
            self.go_astray_when("eq", program.call("atoi", "i32", value), 9)
        self.assert_witness("LEVEL is 9")

    def test_inputs_differ_only_under_strict(self):
        for read in (lambda program: read_variable(program, "LEVEL"),
                     lambda program: program.call("atoi", "i32", program.argument(1))):
            self.program = Program()
            self.program.barrier_when("eq", read(self.program), 3)
            self.assertEqual(self.check(status=0), [])
            self.assert_witness("on the last rank", "--strict")

    def test_what_differs_between_processes(self):
        for choice, read in [
            ("", lambda program: parity(program, program.call("getpid", "i32"))),
            ("process id is 7", lambda program: program.compute(
                "subi", program.call("getpid", "i32"), 7)),
            ("clock", lambda program: parity(program, program.call("time", "i64", program.null()))),
            ("", lambda program: parity(program, read_microseconds(program))),
            ('host name is "login"', compare_host),
            ("", lambda program: draw(program, program.rank)),
            ("", lambda program: draw(program, program.rank, "48")),
            ("", lambda program: read_variable(program, "OMPI_COMM_WORLD_RANK")),
        ]:
            self.program = Program()
            self.program.barrier_when("eq", read(self.program), 0)
            with self.subTest(self.program.text()):
                self.assert_witness(choice)

    def test_a_common_seed_is_harmless(self):
        self.program.barrier_when("eq", draw(self.program, 3), 0)
        self.assertEqual(self.check(status=0), [])

    def test_what_is_unknown_gives_no_witness(self):
        def formatted(program):
            text = program.buffer()
            program.call("sprintf", "i32", text, "%d", program.call("mystery", "i32"))
            return program.call("atoi", "i32", text)

        def copied(program):
            text = program.buffer()
            program.call("strcpy", POINTER, text, program.call("mystery", POINTER))
            return program.call("strcmp", "i32", text, "")

        def perhaps_drawn(program):
            with program.when("eq", program.call("mystery", "i32"), 1):
                program.call("rand", "i32")
            return program.compute("subi", program.call("rand", "i32"), 1804289383)

        def perhaps_set(program):
            program.call("setenv", "i32", "LEVEL", "0", 1)
            with program.when("eq", program.call("mystery", "i32"), 1):
                program.call("setenv", "i32", "LEVEL", "1", 1)
            return read_variable(program, "LEVEL")

        for read in (formatted, copied, perhaps_drawn, perhaps_set,
                     lambda program: draw(program, program.call("mystery", "i32")),
                     lambda program: program.call("getchar", "i32"),
                     lambda program: read_variable(program, "MY_RANK")):
            self.program = Program()
            self.program.barrier_when("eq", read(self.program), self.program.rank)
            with self.subTest(self.program.text()):
                self.assert_no_witness()

    def test_a_witness_chooses_only_what_can_happen(self):
        for read in (lambda program: program.call("getpid", "i32"), lambda program: program.argc,
                     lambda program: program.call("rand", "i32"),
                     lambda program: read_variable(program, "OMPI_COMM_WORLD_LOCAL_SIZE"),
                     lambda program: read_variable(program, "PMI_SIZE")):
            self.program = Program()
            self.go_astray_when("slt", read(self.program), 0)
            with self.subTest(self.program.text()):
                self.assert_no_witness()


main()
