"""Silencing comments, baselines, the list of collective functions and the time report."""
import json
import re

from harness import FAULTY, SPMDC, UNPROVEN, VERIFY, ToolTest, main

BARRIER = "    spmd.barrier(%world)\n"
IGNORE = "spmd-verify: ignore collective-order: known"


class Adoption(ToolTest):
    def check(self, text, *options, status=0, name="a.mlir"):
        self.write(name, text)
        return json.loads(self.call(VERIFY, "check", "--format=json", name, *options,
                                    status=status)[0])

    def check_c(self, source, line, status=0):
        """Checks a faulty program whose barrier is on that line of a C file."""
        self.write("a.c", source)
        return self.check(FAULTY.replace(BARRIER, f'spmd.barrier(%world) loc("a.c":{line}:1)\n'),
                          status=status)


class Silencing(Adoption):
    def test_a_silenced_finding_is_counted_and_not_verified(self):
        report = self.check(FAULTY.replace(BARRIER, f"// {IGNORE}\n{BARRIER}"))
        self.assertEqual((report["verdict"], report["findings"], report["remarks"]),
                         ("unproven", [], []))
        self.assertEqual([(item["line"], item["reason"]) for item in report["silenced"]],
                         [(9, "known")])
        text, _ = self.call(VERIFY, "check", "a.mlir")
        self.assertIn("unproven: no findings, apart from 1 silenced\n", text)
        self.assertIn("silenced:  a.mlir:9: known [collective-order]\n", text)
        self.assertEqual(self.call(SPMDC, "compile", "a.mlir")[1], "")
        self.call(SPMDC, "run", "-n3", "a.mlir", status=1)

    def test_where_a_comment_may_stand(self):
        for source, line in [
            (f"wait(); // {IGNORE}", 1),
            (f"\ufeff//{IGNORE} \r\n\r\nwait();\r\n", 3),
            (f"/* {IGNORE} */ wait();", 1),
            (f"/* Why:\n * {IGNORE}\n */\n// More.\n*p = wait();", 5),
            (f"wait('\"', 1'000, \"\\\"\"); /* {IGNORE}*/", 1),
        ]:
            with self.subTest(source):
                report = self.check_c(source, line)
                self.assertEqual([item["reason"] for item in report["silenced"]], ["known"])

    def test_comments_that_silence_nothing(self):
        for comment, remark in [
            ("// spmd-verify: ignore collective-order", "no reason"),
            ("/* spmd-verify: ignore collective-order: */", "no reason"),
            ("// spmd-verify: ignore order: known", "no rule 'order'"),
            ("// spmd-verify: hush collective-order: known", "not understood"),
            ("// spmd-verify:", "not understood"),
            ("// spmd-verify: ignore deadlock: known", "no 'deadlock' finding"),
            (f"other(); // {IGNORE}", "no 'collective-order' finding"),
            (f'puts("// {IGNORE}");', None),
            (f"// One could write {IGNORE}", None),
        ]:
            with self.subTest(comment):
                report = self.check_c(comment + "\nwait();\n", 2, status=1)
                self.assertEqual((report["verdict"], report["silenced"]), ("error", []))
                self.assertEqual([item["line"] for item in report["remarks"]], [1] * bool(remark))
                for item in report["remarks"]:
                    self.assertIn(remark, item["message"])

    def test_an_unused_comment_does_not_fail(self):
        self.write("a.mlir", (self.folder / "correct.mlir").read_text() + f"/// {IGNORE}")
        text, _ = self.call(VERIFY, "check", "a.mlir")
        self.assertRegex(text, r"^a.mlir:12:5: warning: this comment silences nothing")
        run = json.loads(self.call(VERIFY, "check", "--format=sarif", "a.mlir")[0])["runs"][0]
        self.assertEqual(len(run["invocations"][0]["toolConfigurationNotifications"]), 1)


class Baseline(Adoption):
    def accept(self, text, *options):
        return self.check(text, "--write-baseline=known.json", *options)

    def test_moved_lines_stay_known(self):
        finding, = self.accept(FAULTY)["findings"]
        self.assertEqual(finding["function"], "main")
        moved = "// New.\n\n" + FAULTY.replace("  ", "\t").replace("\n", " // More.\r\n")
        report = self.check(moved, "--baseline=known.json", name="elsewhere/a.mlir")
        self.assertEqual((report["verdict"], report["findings"]), ("unproven", []))
        self.assertEqual([item["line"] for item in report["baselined"]], [10])
        run = json.loads(self.call(VERIFY, "check", "--format=sarif", "a.mlir", status=1)[0])
        self.assertEqual(run["runs"][0]["results"][0]["partialFingerprints"],
                         {"spmdVerify/v1": finding["fingerprint"]})

    def test_fingerprints_do_not_change_between_versions(self):
        finding, = self.accept(FAULTY)["findings"]
        value = 0xcbf29ce484222325
        lines = [FAULTY.splitlines()[number - 1].replace(" ", "") for number in (8, 7, 4)]
        for byte in "\0".join(["collective-order", "a.mlir", "main", *lines, ""]).encode():
            value = (value ^ byte) * 0x100000001b3 % 2**64
        self.assertEqual(finding["fingerprint"], f"{value:016x}:1")

    def test_another_branch_makes_a_new_finding(self):
        self.accept(FAULTY)
        self.check(FAULTY.replace("%is_low", "%is_first"), "--baseline=known.json", status=1)

    def test_a_copy_of_a_known_finding_is_new(self):
        call = "  func.call @MPI_Mystery() : () -> ()\n"
        once, twice = (f"func.func private @MPI_Mystery()\nfunc.func @main() {{\n{call * count}"
                       "  return\n}\n" for count in (1, 2))
        self.accept(once)
        report = self.check(twice, "--baseline=known.json", status=1)
        self.assertEqual([item["line"] for item in report["findings"]], [4])
        self.accept(twice, "--baseline=known.json")
        self.assertEqual(self.check(twice, "--baseline=known.json")["baselinedFindings"], 2)
        self.assertEqual(self.check(once, "--baseline=known.json")["staleBaselineEntries"], 1)
        self.assertIn("1 finding is gone",
                      self.call(VERIFY, "check", "--baseline=known.json", "a.mlir")[0])

    def test_writing_is_confirmed_or_refused(self):
        text, _ = self.call(VERIFY, "check", "--write-baseline=known.json", "unproven.mlir")
        self.assertIn("baseline:  1 finding written to 'known.json'\n", text)
        self.assert_refused("cannot write",
                            VERIFY, "check", "--write-baseline=no/known.json", "unproven.mlir")

    def test_a_known_warning_does_not_cover_an_error(self):
        self.accept(FAULTY)
        path = self.folder / "known.json"
        path.write_text(path.read_text().replace('"error"', '"warning"'))
        self.assertEqual(self.check(FAULTY, "--baseline=known.json", status=1)["verdict"], "error")

    def test_unusable_baselines(self):
        for cause, text in [("known.json:1:1", "{"), ("not a baseline", "[]"),
                            ("entry 1", '{"spmdVerifyBaseline": 1, "findings": [{}]}')]:
            self.write("known.json", text)
            self.assert_refused(cause, VERIFY, "check", "--baseline=known.json", "correct.mlir")
        self.assert_refused("--write-baseline", VERIFY, "check", "--baseline=no", "correct.mlir")
        self.assert_refused("overwrite an input",
                            VERIFY, "check", "--write-baseline", "correct.mlir", "correct.mlir")


class Overview(Adoption):
    def test_coverage(self):
        report = self.check(UNPROVEN, status=1)
        self.assertEqual([report[key + "Sites"] for key in ("collective", "proved", "unproven")],
                         [3, 2, 1])
        self.assertIn("the rest:  1 unproven, 0 not followed",
                      self.call(VERIFY, "check", "a.mlir", status=1)[0])

    def test_collective_functions(self):
        bodies = {
            "wait": "%world = spmd.commWorld()\n spmd.barrier(%world)",
            "step": "llvm.call @step() : () -> ()\n llvm.call @wait() : () -> ()",
            "quiet": "llvm.call @quiet() : () -> ()",
            "hook": "%f = llvm.mlir.addressof @step : !llvm.ptr\n"
                    "llvm.call %f() : !llvm.ptr, () -> ()",
        }
        text = "".join(f"llvm.func @{name}() {{\n{body}\n llvm.return\n}}\n"
                       for name, body in bodies.items())
        functions = self.check(text, "--list-collectives")["collectiveFunctions"]
        self.assertEqual(
            [(item["name"], item["calls"], item["throughPointer"]) for item in functions],
            [("wait", "spmd.barrier", False), ("step", "wait", False), ("hook", "step", True)])
        self.assertIn("a.mlir:6: step calls wait\n",
                      self.call(VERIFY, "check", "--list-collectives", "a.mlir")[0])

    def test_time_report(self):
        _, errors = self.call(VERIFY, "check", "--time-report", "correct.mlir")
        phases = re.findall(r"^ +\d+\.\d+ s +\d+%  (.+)$", errors, re.MULTILINE)
        self.assertLessEqual({"parsing", "unify", "promote", "proving", "simulating"}, {*phases})


main()
