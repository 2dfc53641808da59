"""A known finding must not hide a new fault, and findings about one wrapper must differ."""
import json

from harness import VERIFY, ToolTest, main

BARRIER = "spmd.barrier(%world)"
WAIT = "func.call @wait() : () -> ()"


def program(*lines):
    """No run can tell what @mystery returns, so what depends on it stays a warning."""
    body = "\n".join(lines)
    return f"""func.func private @mystery() -> i32
func.func private @wait() {{
  %world = spmd.commWorld()
  spmd.barrier(%world)
  return
}}
func.func private @wait_if(%flag: i1) {{
  scf.if %flag {{
    {WAIT}
  }}
  return
}}
func.func @main() {{
spmd.init()
%world = spmd.commWorld()
%rank = spmd.getRankInComm(%world)
%value = func.call @mystery() : () -> i32
{body}
spmd.finalize()
return
}}
"""


def above(bound, value="value"):
    return (f"%n{bound} = arith.constant {bound} : i32\n"
            f"%above{bound} = arith.cmpi sgt, %{value}, %n{bound} : i32")


def branch(bound, *lines, value="value"):
    return "\n".join([above(bound, value), f"scf.if %above{bound} {{", *lines, "}"])


def line_of(text, part):
    return text[:text.index(part)].count("\n") + 1


class Places(ToolTest):
    def check(self, text, *options, status):
        self.write("a.mlir", text)
        return json.loads(self.call(VERIFY, "check", "--format=json", "a.mlir", *options,
                                    status=status)[0])

    def assert_new(self, old, new, part):
        """The finding of `old` is known wherever it stands, but not once `part` joins it."""
        known, = self.check(old, "--write-baseline=known.json", status=0)["findings"]
        self.check("\n\n" + old, "--baseline=known.json", status=0)
        finding, = self.check(new, "--baseline=known.json", status=1)["findings"]
        self.assertEqual(finding["fingerprint"], known["fingerprint"])
        self.assertIn(line_of(new, part), [note["line"] for note in finding["notes"]
                                           if note["message"].startswith("new since")])
        self.check(new, "--baseline=known.json", "--write-baseline=known.json", status=0)
        self.check(new, "--baseline=known.json", status=0)
        self.check(old, "--baseline=known.json", status=0)

    def test_a_new_consequence(self):
        old = [f"{branch(bound, BARRIER)}\n%w{bound} = spmd.commDup(%world)" for bound in range(8)]
        self.assert_new(program(*old[:7]), program(*old), "scf.if %above7")

    def test_a_collective_moves_under_the_branch(self):
        moved = BARRIER + " // Moved."
        self.assert_new(program(branch(0, WAIT), moved), program(branch(0, WAIT, moved)), moved)

    def test_a_second_call_of_a_wrapper_under_the_branch(self):
        added = WAIT + " // Added."
        self.assert_new(program(branch(0, WAIT)), program(branch(0, WAIT, added)), added)

    def test_a_new_caller_of_the_branch(self):
        calls = [f"{above(bound)}\nfunc.call @wait_if(%above{bound}) : (i1) -> ()\n"
                 f"%w{bound} = spmd.commDup(%world)" for bound in (0, 1)]
        self.assert_new(program(calls[0]), program(*calls), "@wait_if(%above1)")

    def test_a_collective_outside_the_branch_is_not_new(self):
        self.check(program(branch(0, WAIT)), "--write-baseline=known.json", status=0)
        self.check(program(BARRIER, branch(0, WAIT)), "--baseline=known.json", status=0)

    def test_a_known_error_does_not_hide_the_warnings_that_it_replaces(self):
        added = WAIT + " // Added."
        self.assert_new(program(branch(0, WAIT, value="rank")),
                        program(branch(0, WAIT, added, value="rank")), added)

    def test_a_known_error_does_not_hide_another_caller_of_its_wrapper(self):
        fault = branch(0, WAIT, value="rank").replace("sgt", "sle")
        fault += "\n%w = spmd.commDup(%world)"
        self.check(program(fault), "--write-baseline=known.json", status=0)
        text = program(fault, branch(1, WAIT))
        finding, = self.check(text, "--baseline=known.json", status=1)["findings"]
        self.assertEqual(finding["severity"], "warning")
        self.assertIn(line_of(text, "scf.if %above1"), [note["line"] for note in finding["notes"]])

    def test_a_new_way_out_of_a_loop(self):
        def loop(tested):
            return program(
                "%nine = arith.constant 9 : i32", "%no = arith.constant false",
                "scf.while : () -> () {", BARRIER, "%again = func.call @mystery() : () -> i32",
                above(0, "again"),
                f"%early = arith.cmpi sle, %{tested}, %nine : i32",
                "%goes_on = arith.select %above0, %early, %no : i1",
                "scf.condition(%goes_on)", "} do {", "scf.yield", "}")
        known = self.check(loop("nine"), "--write-baseline=known.json", status=0)["findings"][0]
        finding, = self.check(loop("value"), "--baseline=known.json", status=1)["findings"]
        exits = [[note["line"] for note in item["notes"] if "may end the loop" in note["message"]]
                 for item in (known, finding)]
        line = line_of(loop("value"), "%early =")
        self.assertEqual(exits, [[line - 1], [line - 1, line]])

    def test_an_error_names_the_branch_of_the_warning_that_it_replaces(self):
        text = program(branch(0, WAIT, value="rank").replace("sgt", "sle"),
                       "%w = spmd.commDup(%world)", branch(1, WAIT))
        lines = {finding["severity"]: [note["line"] for note in finding["notes"]]
                 for finding in self.check(text, status=1)["findings"]}
        self.assertIn(line_of(text, "scf.if %above0"), lines["error"])
        self.assertNotIn(line_of(text, "scf.if %above1"), lines["error"])
        self.assertIn(line_of(text, "scf.if %above1"), lines["warning"])

    def test_unusable_places(self):
        for places in '"a"', "[1]":
            self.write("known.json", '{"spmdVerifyBaseline": 1, "findings": [{"fingerprint": "a", '
                                     f'"severity": "error", "places": {places}}}]}}')
            self.assert_refused("not a list of strings",
                                VERIFY, "check", "--baseline=known.json", "correct.mlir")

    def test_findings_about_a_wrapper_differ_and_are_silenced_apart(self):
        text = program(branch(0, WAIT), "%w = spmd.commDup(%world)", branch(1, WAIT))
        lines = [line_of(text, f"scf.if %above{bound}") for bound in (0, 1)]
        findings = self.check(text, "--write-baseline=known.json", status=0)["findings"]
        self.assertEqual([(item["line"], item["message"].split(", ")[-1]) for item in findings],
                         [(4, f"because of the branch in 'main' at line {line}") for line in lines])
        self.assertNotIn("at line", (self.folder / "known.json").read_text())
        report = self.check(text.replace(
            "%above0 {", "%above0 { // spmd-verify: ignore collective-order: known"), status=1)
        self.assertEqual([[item["notes"][0]["line"] for item in report[key]]
                          for key in ("silenced", "findings")], [lines[:1], lines[1:]])


main()
