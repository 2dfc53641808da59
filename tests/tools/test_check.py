"""The reports of spmd-verify check."""
import json
import os
import pty

from harness import CORRECT, FAULTY, UNPROVEN, VERIFY, ToolTest, main


class Check(ToolTest):
    def report(self, *arguments, **options):
        return json.loads(self.call(VERIFY, "check", "--format=json", *arguments, **options)[0])

    def excerpt(self, line, column, name="solver.c"):
        """The two lines shown for a finding at that place in a source file."""
        self.write("in/solver.c", f"first\r\n{line}\r\nlast")
        located = f'spmd.barrier(%world) loc("{name}":2:{column})'
        self.write("in/a.mlir", UNPROVEN.replace("spmd.barrier(%world)", located))
        lines = self.call(VERIFY, "check", "in/a.mlir", status=1)[0].splitlines()
        self.assertTrue(lines[0].startswith(f"{name}:2:{column}: warning: "), lines)
        return lines[1:3]

    def test_verified(self):
        text, errors = self.call(VERIFY, "check", "--np=4,6", "-", "--", "-Iany", text=CORRECT)
        self.assertEqual(errors, "")
        self.assertRegex(text, r"^verified: no findings\n"
                               r"  proved: +(\d) of \1 collective call sites?, "
                               r"for process counts 4, 6\n  simulated: .*\n  assumed: ")
        report = self.report("correct.mlir")
        self.assertEqual((report["verdict"], report["findings"]), ("verified", []))
        self.assertLessEqual({1, 2, 3}, set(report["processCountsTried"]))
        self.assertEqual(report["provedSites"], report["collectiveSites"])

    def test_an_error_names_its_witness(self):
        self.write("faulty.mlir", FAULTY)
        report = self.report("faulty.mlir", status=1)
        [finding] = report["findings"]
        self.assertEqual((report["verdict"], finding["severity"], finding["processes"]),
                         ("error", "error", 3))
        tried = report["processCountsTried"]
        self.assertEqual((tried[:3], tried), ([1, 2, 3], sorted(set(tried))))
        for level in "warning", "error":
            text, _ = self.call(VERIFY, "check", "--fail-on", level, "faulty.mlir", status=1)
            self.assertIn("\nerror: 1 error\n", text)

    def test_only_the_given_counts_are_tried(self):
        self.write("faulty.mlir", FAULTY)
        report = self.report("--np=2,1", "faulty.mlir")
        self.assertEqual((report["verdict"], report["processCountsTried"]), ("verified", [1, 2]))
        report = self.report("--np=2,7", "faulty.mlir", status=1)
        self.assertEqual((report["findings"][0]["processes"], report["processCountsTried"]),
                         (7, [2, 7]))

    def test_strict_drops_an_assumption(self):
        usual = self.report("correct.mlir")["assumptions"]
        self.assertLess(set(self.report("--strict", "correct.mlir")["assumptions"]), set(usual))

    def test_unknown_kernel_is_an_assumption(self):
        self.write("tasks.mlir", """
            func.func private @elsewhere(!llvm.ptr)
            func.func private @idle(%tile: !llvm.ptr) { return }
            func.func @ask(%v: !task.vector<f64>, %i: index) {
              %owner = task.owner %v[%i]
              return
            }
            func.func @work(%v: !task.vector<f64>, %i: index) {
              task.submit @elsewhere(readwrite %v[%i])
              task.submit @idle(readwrite %v[%i])
              return
            }""")
        about_tiles = [text for text in self.report("tasks.mlir")["assumptions"] if "tile" in text]
        self.assertEqual(about_tiles,
                         ["'elsewhere', which has no body, keeps to the access modes of its tiles"])
        listed = self.report("--list-collectives", "tasks.mlir")["collectiveFunctions"]
        self.assertEqual([function["name"] for function in listed], ["work"])

    def test_finding_as_text(self):
        text, _ = self.call(VERIFY, "check", "unproven.mlir", status=1)
        self.assertRegex(text, r"^unproven.mlir:7:5: warning: .* \[collective-order\]\n")
        self.assertIn("\n    7 |     spmd.barrier(%world)\n      |     ^\n", text)
        self.assertIn(": note: ", text)
        self.assertIn("\nunproven: 1 warning\n", text)
        self.assertEqual(self.call(VERIFY, "check", "--fail-on=error", "unproven.mlir")[0], text)

    def test_finding_as_json_with_odd_names(self):
        self.write('é "\udcff\n.mlir', UNPROVEN)
        report = self.report('é "\udcff\n.mlir', status=1)
        self.assertEqual(report["verdict"], "unproven")
        [finding] = report["findings"]
        self.assertEqual([finding[key] for key in ("rule", "severity", "file", "line", "column")],
                         ["collective-order", "warning", 'é "\ufffd\n.mlir', 7, 5])
        self.assertNotIn("processes", finding)
        self.assertEqual(set(finding["notes"][0]), {"file", "line", "column", "message"})

    def test_carets_in_located_files(self):
        self.assertEqual(self.excerpt("\té = 漢; x();", 12),
                         ["    2 | \té = 漢; x();", "      | \t        ^"])
        self.assertEqual(self.excerpt("\x1b\udcffx", 3), ["    2 | \ufffd\ufffdx", "      |   ^"])
        self.assertEqual(self.excerpt("short", 99), ["    2 | short", "      |      ^"])
        shown, caret = self.excerpt("a" * 5000 + "X" + "b" * 5000, 5001)
        self.assertLess(len(shown), 400)
        self.assertEqual(shown.index("X"), caret.index("^"))
        self.assertIn(": note: ", self.excerpt("", 1, name="absent.c")[0])

    def test_several_inputs_and_entry(self):
        self.write("mystery.mlir", "func.func @mystery() -> i1 {\n"
                                   "  %yes = arith.constant true\n  return %yes : i1\n}\n")
        self.assertEqual(self.report("unproven.mlir", "mystery.mlir")["verdict"], "verified")
        self.assertIn("main", self.call(VERIFY, "check", "unproven.mlir", "correct.mlir",
                                        status=2)[1])
        self.assert_refused("absent", VERIFY, "check", "--entry=absent", "correct.mlir")

    def test_syntax_error_goes_to_standard_error(self):
        output, errors = self.call(VERIFY, "check", "--format=json", "-", status=2,
                                   text=CORRECT.replace("barrier", "barier"))
        self.assertEqual(output, "")
        self.assertRegex(errors, r"^<stdin>:7:3: error: .*\n    7 \|   spmd.barier.*\n +\|   \^\n")

    def on_terminal(self):
        ours, theirs = pty.openpty()
        self.call(VERIFY, "check", "correct.mlir", stdout=theirs)
        text = os.read(ours, 100)
        os.close(ours)
        os.close(theirs)
        return text

    def test_colour(self):
        self.assertTrue(self.on_terminal().startswith(b"\x1b["))
        self.environment["NO_COLOR"] = "1"
        self.assertTrue(self.on_terminal().startswith(b"verified"))

    def test_progress_shows_while_input_is_slow(self):
        os.mkfifo(self.folder / "slow.mlir")
        ours, theirs = pty.openpty()
        with self.start(VERIFY, "check", "slow.mlir", stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b" s)" not in shown:
                shown += os.read(ours, 100)
            (self.folder / "slow.mlir").write_text(CORRECT)
            self.assertIn("verified", process.communicate()[0])
        os.close(ours)
        self.assertIn(b"spmd-verify: reading (1 s)", shown)


main()
