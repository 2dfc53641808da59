"""What a plain run says about bad uses of memory."""
from builder import POINTER, ProgramTest, main


class Memory(ProgramTest):
    def setUp(self):
        super().setUp()
        self.block = self.program.call("malloc", POINTER, self.program.long(8))

    def assert_reported(self, message, severity="error"):
        """It must be at the operation that was added last."""
        line = len(self.program.declarations) + 1 + len(self.program.lines)
        _, errors = self.simulate(status=int(severity == "error"))
        self.assertRegex(errors, rf"^<stdin>:{line}:\d+: {severity}: .*rank 0 {message}")

    def test_every_byte_may_be_used(self):
        program = self.program
        program.call("strcpy", POINTER, self.block, "1234567")
        grown = program.call("realloc", POINTER, self.block, program.long(9))
        program.print("%s", program.call("strcat", POINTER, grown, "8"))
        program.call("free", None, grown)
        self.assertEqual(self.simulate(), ("12345678\n", ""))

    def test_padding_and_bit_fields_are_not_blamed(self):
        program = self.program
        program.store(5, self.block)
        padded = program.load(self.block, "i64")
        rest = program.compute("andi", program.load(program.after(self.block, 4), "i32"), -8)
        field = program.compute("andi", program.compute("ori", rest, 3), 7)
        program.print("%d %d", program.add(f"arith.trunci {padded.name} : i64 to i32", "i32"),
                      field)
        self.assertEqual(self.simulate(), ("5 3\n", ""))

    def test_past_the_end(self):
        self.program.load(self.program.after(self.block, 5), "i32")
        self.assert_reported("reads out of bounds: 4 bytes at offset 5 of an object of 8 bytes")

    def test_before_the_start(self):
        self.program.store(1, self.program.after(self.block, -4))
        self.assert_reported("writes out of bounds: 4 bytes at offset -4")

    def test_a_copy_without_room_for_its_terminator(self):
        self.program.call("strcpy", POINTER, self.block, "12345678")
        self.assert_reported("writes out of bounds")

    def test_a_string_without_a_terminator(self):
        self.program.call("memset", POINTER, self.block, 65, self.program.long(8))
        self.program.print("%s", self.block)
        self.assert_reported("reads out of bounds")

    def test_use_after_free(self):
        self.program.call("free", None, self.block)
        self.program.store(1, self.block)
        self.assert_reported("writes memory that has been freed")

    def test_use_after_realloc(self):
        self.program.call("realloc", POINTER, self.block, self.program.long(16))
        self.program.load(self.block, "i32")
        self.assert_reported("reads memory that has been freed")

    def test_double_free(self):
        for _ in range(2):
            self.program.call("free", None, self.block)
        self.assert_reported("frees memory that is freed already")

    def test_free_of_the_stack(self):
        self.program.call("free", None, self.program.buffer())
        self.assert_reported("frees memory that is not an allocation")

    def test_null(self):
        self.program.call("atoi", "i32", self.program.argument(1))
        self.assert_reported("reads through a null or invalid pointer")

    def test_a_constant(self):
        self.program.call("strcpy", POINTER, "fixed", "a")
        self.assert_reported("writes to a constant")

    def test_an_uninitialised_address(self):
        self.program.store(1, self.program.load(self.block, POINTER))
        self.assert_reported("accesses memory at an address that is not initialised")

    def test_an_uninitialised_number(self):
        self.program.print("%d", self.program.load(self.block, "i32"))
        self.assert_reported("prints a value that is not initialised", "warning")


main()
