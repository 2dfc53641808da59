"""Each hazard: what the pass says, and the values that the program prints with and without it."""

import subprocess
import sys
import unittest

SPMDC = sys.argv.pop(1)
GLOBAL, LOCAL = "memref<?xi64, #spmd.pgas>", "memref<?xi64>"
# Rank 0 runs the body. %a starts as 100 * rank + index, %b as 50 + index, and %c as 0.
PROGRAM = """
func.func @nothing() {
  return
}
FUNCTIONS
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %own = arith.constant 0 : i32
  %other = arith.constant 1 : i32
  %zero = arith.constant 0 : i64
  %fifty = arith.constant 50 : i64
  %hundred = arith.constant 100 : i64
  %a = spmd.malloc(%world, %hundred) : GLOBAL
  %b = memref.alloc(%c6) : LOCAL
  %c = memref.alloc(%c6) : LOCAL
  %wide = arith.extsi %rank : i32 to i64
  %base = arith.muli %wide, %hundred : i64
  %none = arith.index_cast %rank : i32 to index
  scf.for %i = %c0 to %c6 step %c1 {
    %j = arith.index_cast %i : index to i64
    %x = arith.addi %base, %j : i64
    %y = arith.addi %fifty, %j : i64
    memref.store %x, %a[%i] : GLOBAL
    memref.store %y, %b[%i] : LOCAL
    memref.store %zero, %c[%i] : LOCAL
  }
  %whole = memref.subview %a[0] [%c6] [1] : GLOBAL to GLOBAL
  spmd.barrier(%world)
  %is_first = arith.cmpi eq, %rank, %own : i32
  scf.if %is_first {
    BODY
  }
  spmd.quiet(%world)
  spmd.barrier(%world)
  scf.for %i = %c0 to %c6 step %c1 {
    %x = memref.load %a[%i] : GLOBAL
    %y = memref.load %b[%i] : LOCAL
    printf.print_format "a{} {}\\nb{} {}\\n", %rank : i32, %x : i64, %rank : i32, %y : i64
  }
  spmd.finalize()
  return
}
"""
LOOP = "scf.for %i = %c0 to %c4 step %c1 {{\n{}\n}}\n"
COPY = "%v = memref.load %b[%i] : LOCAL\nspmd.store %v, %a[%i] on %other : GLOBAL\n"
SHIFT = """%j = arith.addi %i, %c1 : index
%v = spmd.load %a[%i] on {} : GLOBAL
memref.store %v, %a[%j] : GLOBAL"""
FILL = LOOP.format("memref.store %fifty, %c[%i] : LOCAL")
COPIED = [50, 51, 52, 53, 104, 105]
FETCHED = list(range(100, 106))


def write_program(body, functions=""):
    text = PROGRAM.replace("BODY", body).replace("FUNCTIONS", functions)
    return text.replace("GLOBAL", GLOBAL).replace("LOCAL", LOCAL)


def call(text, *arguments):
    return subprocess.run([SPMDC, *arguments, "-"], input=text, capture_output=True, text=True,
                          check=False, timeout=60)


class Case(unittest.TestCase):
    passes = "vectorise"

    def check(self, body, remark, functions="", flags=(), **expected):
        """Returns the IR after the passes."""
        text = write_program(body, functions)
        changed = call(text, "opt", "--remarks", f"--pass={self.passes}", *flags)
        self.assertEqual(changed.returncode, 0, changed.stderr)
        self.assertRegex(changed.stderr, r":\d+:\d+: remark: .*" + remark)
        for program in (text, changed.stdout):
            result = call(program, "run", "-n2")
            self.assertEqual(result.returncode, 0, result.stderr)
            lines = [line.split() for line in result.stdout.splitlines()]
            for name, values in expected.items():
                self.assertEqual([int(value) for key, value in lines if key == name], values)
        return changed.stdout


class Vectorise(Case):
    def test_plain_copy_leaves_no_loop(self):
        text = self.check(LOOP.format(COPY), r"one bulk put \[vectorise\]", a1=COPIED)
        self.assertNotIn("spmd.store", text)

    def test_variable_step(self):
        loop = """%step = arith.addi %none, {} : index
          %end = scf.while (%j = {}) : (index) -> index {{
            %goes_on = arith.cmpi ult, %j, %c4 : index
            scf.condition(%goes_on) %j : index
          }} do {{
          ^bb0(%i: index):
            {}%next = arith.addi %i, %step : index
            scf.yield %next : index
          }}
          %last = arith.index_cast %end : index to i64
          memref.store %last, %b[%c0] : LOCAL"""
        self.check(loop.format("%c2", "%c1", COPY), "one strided put",
                   a1=[100, 51, 102, 53, 104, 105], b0=[5, 51, 52, 53, 54, 55])
        self.check("%back = arith.constant -1 : index\n" + loop.format("%back", "%c2", COPY),
                   "one strided put", a1=[50, 51, 52, 103, 104, 105], b0=[-1, 51, 52, 53, 54, 55])

    def test_dependence_through_own_process(self):
        self.check(LOOP.format(SHIFT.format("%own")), "at run time", a0=[0, 0, 0, 0, 0, 5])

    def test_same_array_on_another_process(self):
        self.check(LOOP.format(SHIFT.format("%other")), "one bulk get",
                   a0=[0, 100, 101, 102, 103, 5])

    def test_aliased_parameters(self):
        function = """func.func @shift(%from: GLOBAL, %to: GLOBAL, %pe: i32, %c4: index) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          """ + LOOP.format(SHIFT.format("%pe").replace("%a[%i]", "%from[%i]")
                            .replace("%a[%j]", "%to[%j]")) + "return\n}"
        self.check("func.call @shift(%a, %a, %own, %c4) : (GLOBAL, GLOBAL, i32, index) -> ()",
                   "at run time", function, a0=[0, 0, 0, 0, 0, 5])

    def test_update_in_place(self):
        self.check(LOOP.format("""%v = spmd.load %a[%i] on %other : GLOBAL
          %w = arith.addi %v, %fifty : i64
          spmd.store %w, %a[%i] on %other : GLOBAL"""), "1 get and 1 put",
                   a1=[150, 151, 152, 153, 104, 105])

    def test_later_store_to_an_element_wins(self):
        self.check(LOOP.format("%j = arith.addi %i, %c1 : index\n" + COPY +
                               "spmd.store %zero, %a[%j] on %other : GLOBAL"),
                   "at run time", a1=[50, 51, 52, 53, 0, 105])

    def test_dependence_through_local_memory(self):
        self.check(LOOP.format(COPY + """%j = arith.addi %i, %c1 : index
          memref.store %v, %b[%j] : LOCAL"""), "through a buffer", a1=[50, 50, 50, 50, 104, 105])

    def test_bound_that_the_loop_changes(self):
        self.check("""%p = "polygeist.memref2pointer"(%b) : (LOCAL) -> !llvm.ptr
          %one = arith.constant 1 : i64
          scf.while (%k = %zero) : (i64) -> i64 {
            %n = llvm.load %p : !llvm.ptr -> i64
            %more = arith.cmpi slt, %k, %n : i64
            scf.condition(%more) %k : i64
          } do {
          ^bb0(%k: i64):
            %i = arith.index_cast %k : i64 to index
            %v = spmd.load %a[%i] on %own : GLOBAL
            memref.store %v, %b[%i] : LOCAL
            %next = arith.addi %k, %one : i64
            scf.yield %next : i64
          }""", "at run time", b0=[0, 51, 52, 53, 54, 55])

    def test_index_that_wraps(self):
        self.check(LOOP.format("""%k = arith.addi %i, %c2 : index
          %narrow = arith.index_cast %k : index to i2
          %j = arith.index_castui %narrow : i2 to index
          %v = memref.load %b[%i] : LOCAL
          spmd.store %v, %a[%j] on %other : GLOBAL"""), "at run time",
                   a1=[52, 53, 50, 51, 104, 105])

    def test_zero_trips_evaluate_nothing(self):
        self.check("""scf.for %i = %c0 to %none step %c1 {
          %pe = arith.divsi %other, %rank : i32
          spmd.store %zero, %a[%i] on %pe : GLOBAL
        }""", "loop vectorised", a1=FETCHED)

    def test_stride_known_only_at_run_time(self):
        kind = "memref<3xi64, strided<[?]>, #spmd.pgas>"
        self.check(f"""%step = arith.addi %none, %c2 : index
          %gaps = memref.subview %a[0] [3] [%step] : GLOBAL to {kind}
          scf.for %i = %c0 to %c2 step %c1 {{
            %v = memref.load %b[%i] : LOCAL
            spmd.store %v, %gaps[%i] on %other : {kind}
          }}""", "one strided put", a1=[50, 101, 51, 103, 104, 105])

    def test_transposing_nest(self):
        rows, square = "memref<2x2xi64>", "memref<2x2xi64, #spmd.pgas>"
        shape = "offset: [0], sizes: [2, 2], strides: [2, 1]"
        self.check(f"""%from = memref.reinterpret_cast %b to {shape} : LOCAL to {rows}
          %to = memref.reinterpret_cast %a to {shape} : GLOBAL to {square}
          scf.for %i = %c0 to %c2 step %c1 {{
            scf.for %j = %c0 to %c2 step %c1 {{
              %v = memref.load %from[%i, %j] : {rows}
              spmd.store %v, %to[%j, %i] on %other : {square}
            }}
          }}""", "one put for a nest of 2 loops", a1=[50, 52, 51, 53, 104, 105])

    def test_synchronisation_and_calls(self):
        for op, reason in (("spmd.fence(%world)", "synchronisation"),
                           ("spmd.quiet(%world)", "synchronisation"),
                           ('spmd.atomic(%a, %own, %zero) {stringAttr = "ADD"}', "synchronisation"),
                           ('spmd.waitUntil(%a, %zero) {stringAttr = "GE"}', "synchronisation"),
                           ("func.call @nothing() : () -> ()", "a call"),
                           ('par.atomic "lock" {\n}', "threads"),
                           ("par.barrier {\n}", "threads")):
            with self.subTest(op):
                self.check(LOOP.format(COPY + op), "not vectorised: .*" + reason, a1=COPIED)

    def test_parallel_loop(self):
        self.check(f"scf.parallel (%i) = (%c0) to (%c4) step (%c1) {{\n{COPY}}}",
                   "not vectorised: .*threads", a1=COPIED)

    def test_spinning(self):
        spin = """scf.while : () -> () {
          %seen = DIALECT.load %a[%i] ON : GLOBAL
          %waits = arith.cmpi slt, %seen, %fifty : i64
          scf.condition(%waits)
        } do {
          scf.yield
        }"""
        store = COPY.replace("%other", "%own")
        for dialect, target, reason in (("memref", "", "may wait"), ("spmd", "on %own", "known")):
            self.check(LOOP.format(store + spin.replace("DIALECT", dialect).replace("ON", target)),
                       "not vectorised: .*" + reason, a0=[50, 51, 52, 53, 4, 5])

    def test_polling_one_element(self):
        self.check(LOOP.format("""%v = spmd.load %a[%c0] on %other : GLOBAL
          memref.store %v, %b[%i] : LOCAL"""), "not vectorised: .*same remote element",
                   b0=[100, 100, 100, 100, 54, 55])


class StripMine(Case):
    passes = "vectorise,strip-mine"
    body = """scf.for %i = %c0 to END step %c1 {
      %v = arith.index_cast %i : index to i64
      spmd.store %v, %a[%i] on %other : GLOBAL
    }"""

    def test_last_strip_is_shorter(self):
        text = self.check(self.body.replace("END", "%c6"), "at most 4 elements",
                          flags=["--strip-size=4"], a1=list(range(6)))
        self.assertRegex(text, r"(%\w+) = arith.constant 4 : index\s+%strip = arith.minsi %\w+, \1")

    def test_default_size_and_zero_trips(self):
        self.check(self.body.replace("END", "%none"), "at most 2048 elements", a1=FETCHED)

    def test_levels(self):
        text = write_program(self.body.replace("END", "%none"))
        self.assertIn("[strip-mine]", call(text, "compile", "--remarks", "--no-verify").stderr)
        for flags in (["-O0", "--remarks"], []):
            result = call(text, "compile", "--no-verify", *flags)
            self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_bad_settings(self):
        for flag in ("--strip-size=0", "--strip-size=x", "--unroll-factor=1", "--unroll-factor=65"):
            result = call("", "opt", flag)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, "strip size|unroll factor")


class Unroll(Case):
    passes = "unroll,vectorise"

    def test_target_that_cycles(self):
        text = self.check("""scf.for %i = %c0 to %c6 step %c1 {
          %turn = arith.remui %i, %c2 : index
          %pe = arith.index_cast %turn : index to i32
          """ + COPY.replace("%other", "%pe") + "}", "unrolled: 2 times",
                          a0=[50, 1, 52, 3, 54, 5], a1=[100, 51, 102, 53, 104, 55])
        self.assertEqual(text.count("spmd.put"), 2)

    def test_remainder_and_synchronisation(self):
        text = self.check(LOOP.format(COPY + "spmd.fence(%world)"), "unrolled: 3 times",
                          flags=["--unroll-factor=3"], a1=COPIED)
        self.assertEqual(text.count("spmd.fence"), 4)

    def test_counter_that_would_wrap_after_the_end(self):
        self.check("""%low = arith.constant 100 : i8
          %high = arith.constant 127 : i8
          %step = arith.constant 7 : i8
          %some = arith.trunci %rank : i32 to i8
          %end = arith.addi %high, %some : i8
          scf.for %k = %low to %end step %step : i8 {
            spmd.atomic(%a, %other, %fifty) {stringAttr = "ADD"}
          }""", "unrolled: 4 times", a1=[300, *FETCHED[1:]])


class Overlap(Case):
    passes = "overlap"
    get = "spmd.get(%b, %whole, %other)\n"
    use = "%v = memref.load %b[%c1] : LOCAL\nmemref.store %v, %b[%c0] : LOCAL\n"

    def test_completes_at_first_use(self):
        text = self.check(self.get + FILL + self.use, "overlapped: it goes on",
                          b0=[101, *FETCHED[1:]])
        self.assertRegex(text, r"\}\s+spmd.complete\(%whole\)\s+%v\w* = memref.load")

    def test_starts_early(self):
        self.check(FILL + self.get, "starts early", b0=FETCHED)

    def test_loop_that_uses_the_data(self):
        self.check(self.get + LOOP.format(self.use), "not overlapped", b0=[101, *FETCHED[1:]])

    def test_loop_that_writes_the_own_source(self):
        self.check(LOOP.format("memref.store %fifty, %a[%i] : GLOBAL") +
                   self.get.replace("%other", "%own"), "not overlapped", b0=[50, 50, 50, 50, 4, 5])

    def test_loop_that_overwrites_the_source_of_a_put(self):
        self.check("spmd.put(%whole, %b, %other)\n" + FILL.replace("%c[", "%b["),
                   "not overlapped: its memory", a1=list(range(50, 56)))

    def test_synchronisation(self):
        self.check(FILL + COPY.replace("%i", "%c0") + "spmd.quiet(%world)\n" + self.get,
                   "not overlapped", b0=[50, *FETCHED[1:]])

    def test_get_stays_behind_the_read_of_a_flag(self):
        for flag in ("spmd.load %a[%c0] on %other", "memref.load %a[%c0]"):
            self.check(f"{FILL}%ready = {flag} : GLOBAL\n{self.get}", "not overlapped", b0=FETCHED)

    def test_transfer_ends_before_a_flag_releases_its_source(self):
        flag = """%flag = memref.get_global @flag : memref<1xi64, #spmd.pgas>
          spmd.store %fifty, %flag[%c0] on %other : memref<1xi64, #spmd.pgas>
          """
        declared = "memref.global @flag : memref<1xi64, #spmd.pgas> = dense<0>"
        put = "spmd.put(%whole, {}, %other)\n"
        refused = "not overlapped: a write may tell"
        self.check(self.get + flag + FILL, refused, declared, b0=FETCHED)
        self.check(put.format("%whole") + flag + FILL, refused, declared, a1=list(range(6)))
        self.check(put.format("%b") + flag + FILL, "overlapped: it goes on", declared,
                   a1=list(range(50, 56)))

    def test_deferred_data_is_a_multi_value_at_all_times(self):
        body = """memref.store %zero, %b[%c0] : LOCAL
          %v = memref.load %b[%c0] : LOCAL
          %is_zero = arith.cmpi eq, %v, %zero : i64
          scf.if %is_zero {
            spmd.fence(%world)
          }"""
        for flag in ("true", "false"):
            text = write_program(f"{self.get[:-1]} {{isDeferred = {flag}}}\n{body}")
            self.assertRegex(call(text, "opt", "--pass=multi-value").stdout,
                             r"spmd.fence\(%world\)\s+\} \{spmd.isMultiValued = " + flag)

    def test_use_before_completion_is_a_fault(self):
        for transfer, access, verb in (
                ("spmd.get(%b, %whole, %other)", "%v = memref.load %b[%c1] : LOCAL", "reads"),
                ("spmd.put(%whole, %b, %other)", "memref.store %zero, %b[%c1] : LOCAL", "overw")):
            early = f"{transfer} {{isDeferred = true}}\n{access}\nspmd.complete(%a)"
            result = call(write_program(early), "run", "-n2", "--no-verify")
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, verb + r".* still owns \[request\]")
            for ending in ("spmd.complete(%a)", "spmd.quiet(%world)"):
                late = f"{transfer} {{isDeferred = true}}\n{ending}\n{access}"
                self.assertEqual(call(write_program(late), "run", "-n2").returncode, 0)


if __name__ == "__main__":
    unittest.main()
