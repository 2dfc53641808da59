"""spmd-verify explain, and that its examples are what it says they are."""
import json
import re
import textwrap

from harness import RULES, VERIFY, ToolTest, main


class Explain(ToolTest):
    def sections(self, rule):
        title, *parts = self.call(VERIFY, "explain", rule)[0].split("\n\n")
        self.assertEqual(title, rule)
        return {heading: textwrap.dedent(text)
                for heading, text in (part.split("\n", 1) for part in parts)}

    def check(self, text, status):
        return json.loads(
            self.call(VERIFY, "check", "--format=json", "-", text=text, status=status)[0])

    def test_without_a_rule_it_lists_them(self):
        text, _ = self.call(VERIFY, "explain")
        self.assertEqual(re.findall(r"^([a-z-]+)  +[A-Z]", text, re.MULTILINE), RULES)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_each_rule_has_every_section(self):
        for rule in RULES:
            self.assertEqual(list(self.sections(rule)),
                             ["What it finds", "Why it matters", "What to do", "Faulty", "Mended"])

    def test_faulty_examples_break_their_rule_and_no_other(self):
        for rule in RULES:
            with self.subTest(rule):
                report = self.check(self.sections(rule)["Faulty"], 1)
                self.assertEqual([finding["rule"] for finding in report["findings"]], [rule])
                self.assertEqual(report["verdict"], "unproven" if rule == "incomplete" else "error")

    def test_mended_examples_are_verified(self):
        for rule in RULES:
            with self.subTest(rule):
                self.assertEqual(self.check(self.sections(rule)["Mended"], 0)["verdict"],
                                 "verified")

    def test_wrong_names(self):
        for name, rule in [("dedlock", "deadlock"), ("Collective_Order", "collective-order"),
                           ("requests", "request"), ("invalid", "invalid-argument")]:
            self.assert_refused(f"'{name}'; did you mean '{rule}'?", VERIFY, "explain", name)
        for name in "weather", "", "x" * 5000:
            self.assert_refused(", ".join(RULES), VERIFY, "explain", name)
        self.assert_refused("one rule", VERIFY, "explain", "message", "request")


main()
