"""The simulator's C library, held against glibc."""
import ctypes
import ctypes.util
import platform
import re
import unittest
from pathlib import Path

from builder import POINTER, VERIFY, ProgramTest, main

C_TYPES = {"i32": ctypes.c_int, "i64": ctypes.c_long, "f32": ctypes.c_float,
           "f64": ctypes.c_double, POINTER: ctypes.c_char_p, None: None}
FORMATS = {"i32": "%d", "i64": "%ld", "f32": "%a", "f64": "%a", POINTER: "%s"}
EXTERNALS = Path(__file__).resolve().parents[2] / "analyses" / "libraries" / "mathematics.def"
NOT_COMPUTED = "cabs carg ccos cexp clog cpow csin csqrt exp10 ilogb".split()


class Buffer:
    """The same 64 bytes in the program and in the test."""

    def __init__(self, program):
        self.value, self.host = program.buffer(), ctypes.create_string_buffer(64)
        program.call("memset", POINTER, self.value, 0, program.long(64))


def long(number):
    return number, "i64"


@unittest.skipUnless(platform.libc_ver()[0] == "glibc", "needs glibc to compare with")
class Library(ProgramTest):
    def setUp(self):
        super().setUp()
        self.host = ctypes.CDLL(ctypes.util.find_library("m"))
        self.expected = []

    def convert(self, argument):
        """Return the argument for the program and for the host."""
        if isinstance(argument, Buffer):
            return argument.value, argument.host
        if isinstance(argument, tuple):
            return self.program.constant(*argument), C_TYPES[argument[1]](argument[0])
        if isinstance(argument, str):
            return argument, ctypes.c_char_p(argument.encode())
        return argument, ctypes.c_double(argument) if isinstance(argument, float) else argument

    def expect(self, label, type, value, wanted):
        if type == "f32":
            value = self.program.add(f"arith.extf {value.name} : f32 to f64", "f64")
        self.program.print(f"%s {FORMATS[type]}", label, value)
        text = ctypes.create_string_buffer(200)
        self.host.snprintf(text, ctypes.c_size_t(len(text)), FORMATS[type].encode(),
                           C_TYPES["f64" if type == "f32" else type](wanted))
        self.expected.append(f"{label} {text.value.decode()}")

    def both(self, name, result, *arguments):
        """Call a function in the program and here; expect the same result and buffers."""
        pairs = [self.convert(argument) for argument in arguments]
        value = self.program.call(name, result, *(pair[0] for pair in pairs))
        function = self.host[name]
        function.restype = C_TYPES[result]
        wanted = function(*(pair[1] for pair in pairs))
        label = f"{name}{[item for item in arguments if not isinstance(item, Buffer)]}"
        if result:
            self.expect(label, result, value, wanted)
        for buffer in arguments:
            for offset in range(0, 64, 8) if isinstance(buffer, Buffer) else ():
                word = self.program.load(self.program.after(buffer.value, offset), "i64")
                self.expect(f"{label} at {offset}", "i64", word,
                            ctypes.c_long.from_buffer(buffer.host, offset).value)

    def compare(self):
        output, errors = self.simulate()
        self.assertEqual(errors, "")
        lines = output.splitlines()
        self.assertEqual([pair for pair in zip(lines, self.expected) if pair[0] != pair[1]], [])
        self.assertEqual(len(lines), len(self.expected))

    def test_formats(self):
        cases = [
            ("%d|%5d|%-5d|%05d|%+d|% d", 1, -2, 3, -4, 5, 6), ("%.3d|%08.3d|%.0d|", 7, -8, 0),
            ("%u|%x|%#X|%#o|%#08x", -1, -1, 255, 8, 255), ("%hd|%hhd|%hhu", 70000, 200, -1),
            ("%ld|%llu|%zx", long(-2**40), long(-1), long(2**33)), ("%c|%3c|%%|%-3c|", 65, 66, 67),
            ("%s|%8s|%-8s|%.2s|%.*s", "a", "b", "c", "def", 1, "gh"), ("%*d|%*d|", 4, 1, -4, 2),
            ("%f|%.2f|%10.3e|%-9g|%G", 1.5, 2.675, 12345.678, 1e-5, 1e20), ("",),
            ("%+010.2f|%#.0f|%a|%012a|%.*f", 3.14159, 2.0, 0.1, -1.5, -1, 0.5), ("%100d", 1)]
        for case in cases:
            self.both("snprintf", "i32", Buffer(self.program), long(64), *case)
        self.both("snprintf", "i32", Buffer(self.program), long(0), "abc")
        self.both("sprintf", "i32", Buffer(self.program), "%s-%d", "x", 3)
        self.compare()

    def test_strings(self):
        for left, right in ("abc", "abd"), ("Ab", "aB"), ("", "a"), ("ab,c", ",b"), ("xéa", "éa"):
            for name in "strcmp", "strcasecmp":
                self.both(name, "i32", left, right)
            for name in "strncmp", "strncasecmp", "memcmp":
                self.both(name, "i32", left, right, long(1))
            for name in "strspn", "strcspn":
                self.both(name, "i64", left, right)
            for name in "strstr", "strpbrk":
                self.both(name, POINTER, left, right)
            self.both("strlen", "i64", left)
            self.both("strnlen", "i64", left, long(2))
            self.both("strdup", POINTER, left)
        for character in b"bz\0":
            self.both("strchr", POINTER, "abcb", character)
            self.both("strrchr", POINTER, "abcb", character)
            self.both("memchr", POINTER, "abcb", character, long(3))
        buffer = Buffer(self.program)
        for name, *arguments in (("strcpy", "a long text"), ("strncpy", "ab", long(5)),
                                 ("strncpy", "uvwxyz", long(3)), ("strcat", "12"),
                                 ("strncat", "345", long(2))):
            self.both(name, POINTER, buffer, *arguments)
        for name in "isalnum isalpha isdigit islower isspace isupper tolower toupper".split():
            for character in *b"aZ5 \n@[", -1:
                self.both(name, "i32", character)
        self.compare()

    def test_numbers(self):
        for text in "12", " -7x", "0x1F", "1.5e3,2", "1.2.3", ".", "", "9" * 25, "-inf", "0.1":
            for name, result in ("atoi", "i32"), ("atol", "i64"), ("atof", "f64"):
                self.both(name, result, text)
            for name, result, *base in (("strtol", "i64", 0), ("strtoul", "i64", 16),
                                        ("strtod", "f64"), ("strtof", "f32")):
                end, host_end = self.program.buffer(), ctypes.c_char_p()
                value = self.program.call(name, result, text, end, *base)
                function, encoded = self.host[name], text.encode()
                function.restype = C_TYPES[result]
                self.expect(name, result, value, function(encoded, ctypes.byref(host_end), *base))
                self.expect(name, POINTER, self.program.load(end, POINTER), host_end.value)
        for case in (("3 4", "%d %ld"), ("1.5x2.5", "%fx%lf"), ("", "%d"), ("a", "%d"),
                     ("12345", "%2hd%s"), ("n=ff% z", "n=%x%% %c"), ("1 2", "%*d%n%i")):
            self.both("sscanf", "i32", *case, Buffer(self.program), Buffer(self.program))
        self.compare()

    def test_mathematics(self):
        pure = re.findall(r'"(\w+)", PURE, "v"', EXTERNALS.read_text())
        names = [name for name in pure if name + "f" in pure and name not in NOT_COMPUTED]
        self.assertGreater(len(names), 40)
        binary = "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder".split()
        for name in names:
            for suffix, type in ("", "f64"), ("f", "f32"):
                for x in 0.625, 2.5:
                    more = ([(-1.75, type)] if name in binary else
                            [3] if name in ("ldexp", "scalbn") else
                            [(3.0, type), (0.25, type)] if name == "fma" else [])
                    result = "i64" if name in ("lrint", "llrint", "lround", "llround") else type
                    self.both(name + suffix, result, (x, type), *more)
        for name in "frexp", "modf":
            self.both(name, "f64", -10.25, Buffer(self.program))
        self.both("abs", "i32", -3)
        self.both("labs", "i64", long(-2**40))
        self.compare()

    def test_random_numbers(self):
        state = Buffer(self.program)
        for seed in None, 0, 42, -5:
            if seed is not None:
                self.both("srand", None, seed)
                self.both("srand48", None, long(seed))
            for _ in range(20):
                for name, result in (("rand", "i32"), ("random", "i64"), ("drand48", "f64"),
                                     ("lrand48", "i64"), ("mrand48", "i64")):
                    self.both(name, result)
            self.both("rand_r", "i32", state)
        self.compare()


class Surroundings(ProgramTest):
    def check(self, status):
        return self.call(VERIFY, "check", "-", text=self.program.text(), status=status)[0]

    def test_streams(self):
        program = self.program
        program.call("puts", "i32", "line")
        program.call("putchar", "i32", 65)
        program.call("fputs", "i32", "B", program.stream("stdout"))
        program.call("fprintf", "i32", program.stream("stderr"), "%d", 1)
        program.call("fputc", "i32", 50, program.stream("stderr"))
        program.call("fwrite", "i64", "3456", program.long(1), program.long(2),
                     program.stream("stderr"))
        program.call("fflush", "i32", program.stream("stdout"))
        self.assertEqual(self.simulate(), ("line\nAB", "1234"))

    def test_each_process_has_its_own_environment(self):
        program = self.program
        self.environment.update(KEPT="k", GONE="g")
        with program.when("eq", program.rank, 1):
            program.call("setenv", "i32", "KEPT", "no", 0)
            program.call("setenv", "i32", "NEW", "n", 0)
            program.call("unsetenv", "i32", "GONE")
            program.call("putenv", "i32", "PUT=p=q")
        program.print("%s %s %s %s %s", *(program.call("getenv", POINTER, name)
                                          for name in ("PMI_RANK", "KEPT", "NEW", "GONE", "PUT")))
        self.assertCountEqual(self.simulate(processes=2)[0].splitlines(),
                              ["0 k (null) g (null)", "1 k n (null) p=q"])

    def test_identity_and_time(self):
        program = self.program
        name = program.buffer()
        program.call("gethostname", "i32", name, program.long(64))
        before = program.call("time", "i64", program.null())
        program.call("sleep", "i32", 5)
        program.print("%s %ld %d", name,
                      program.compute("subi", program.call("time", "i64", program.null()), before),
                      program.call("getpid", "i32"))
        rows = [line.split() for line in self.simulate(processes=2)[0].splitlines()]
        self.assertEqual([row[:2] for row in rows], [["node0", "5"]] * 2)
        self.assertNotEqual(rows[0][2], rows[1][2])

    def test_a_failed_assertion(self):
        self.program.call("__assert_fail", None, "n > 0", "a.c", 7, "solve")
        self.assertEqual(self.simulate(status=134)[1], "a.c:7: solve: Assertion `n > 0' failed.\n")

    def test_devices(self):
        program = self.program
        fields = program.buffer(16)
        program.store("kept", program.after(fields, 8))
        program.call("ncclGetVersion", "i32", fields)
        program.call("cudaGetDeviceCount", "i32", program.after(fields, 4))
        status = program.call("cudaSetDevice", "i32", program.rank)
        program.call("cudaGetDevice", "i32", fields)
        program.print("%d of %d, %s, %s", program.load(fields, "i32"),
                      program.load(program.after(fields, 4), "i32"),
                      program.call("cudaGetErrorString", POINTER, status),
                      program.load(program.after(fields, 8), POINTER))
        self.assertCountEqual(self.simulate(processes=2)[0].splitlines(),
                              [f"{rank} of 2, no error, kept" for rank in range(2)])

    def test_another_program_is_refused(self):
        self.program.call("system", "i32", "true")
        self.assertIn("cannot run 'system'", self.simulate(status=2)[1])

    def test_a_closed_file_is_a_fault(self):
        file = self.program.call("fopen", POINTER, "data", "w")
        self.program.call("fclose", "i32", file)
        self.program.call("fputs", "i32", "late", file)
        self.assertIn("gives 'fputs' a file that is not open", self.simulate(status=1)[1])

    def test_a_search_touches_no_file(self):
        self.write("kept", "old")
        for name in "kept", "new":
            self.program.call("fputs", "i32", "x", self.program.call("fopen", POINTER, name, "w"))
        self.program.call("remove", "i32", "kept")
        self.check(status=0)
        self.assertEqual((self.folder / "kept").read_text(), "old")
        self.assertFalse((self.folder / "new").exists())

    def read_on_the_root(self, is_written):
        """Only the root calls a barrier, if it finds no number in the file."""
        program = self.program
        self.write("status", "7")
        with program.when("eq", program.rank, 0):
            if is_written:
                program.call("fputs", "i32", "7", program.call("fopen", POINTER, "status", "w"))
            file = program.call("fopen", POINTER, "status", "r")
            count = program.call("fscanf", "i32", file, "%d", program.buffer())
            program.barrier_when("eq", count, -1)
        return self.check(status=1)

    def test_an_empty_file_is_a_witness(self):
        report = self.read_on_the_root(is_written=False)
        self.assertIn("error:", report)
        self.assertIn('the size of the file "status" (-1 if it is missing) is 0', report)

    def test_a_file_that_the_program_writes_is_no_input(self):
        self.assertNotIn("error:", self.read_on_the_root(is_written=True))

    def test_an_unknown_conversion_is_refused(self):
        for format in "%Lf", "%", "%9999999999999999999999d":
            self.setUp()
            self.program.call("printf", "i32", format, 1)
            self.assertIn("is not supported", self.simulate(status=2)[1])


main()
