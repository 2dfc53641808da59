"""spmd-verify check --format=sarif."""
import json

from harness import FAULTY, RULES, UNPROVEN, VERIFY, ToolTest, main


def place(location):
    physical = location["physicalLocation"]
    region = physical["region"]
    return physical["artifactLocation"]["uri"], region["startLine"], region["startColumn"]


def described(location):
    return (*place(location), location["message"]["text"])


class Sarif(ToolTest):
    def run_of(self, *arguments, status=1, **options):
        log = json.loads(
            self.call(VERIFY, "check", "--format=sarif", *arguments, status=status, **options)[0])
        self.assertEqual(log["version"], "2.1.0")
        self.assertTrue(log["$schema"].endswith("/sarif-schema-2.1.0.json"))
        [run] = log["runs"]
        return run

    def physical(self, *arguments, **options):
        [result] = self.run_of(*arguments, **options)["results"]
        return result["locations"][0]["physicalLocation"]

    def located(self, where):
        call = "spmd.barrier(%world)"
        self.write("in/a.mlir", UNPROVEN.replace(call, f"{call} loc({where})"))
        return self.physical("in/a.mlir")

    def test_a_clean_run_has_rules_and_no_results(self):
        run = self.run_of("correct.mlir", status=0)
        self.assertEqual((run["results"], run["properties"]["verdict"]), ([], "verified"))
        driver = run["tool"]["driver"]
        self.assertEqual(f"{driver['name']} {driver['version']}\n",
                         self.call(VERIFY, "--version")[0])
        self.assertEqual([rule["id"] for rule in driver["rules"]], RULES)
        for rule in driver["rules"]:
            self.assertIn(rule["shortDescription"]["text"], rule["fullDescription"]["text"])
            self.assertIn(f"explain {rule['id']}", rule["help"]["text"])
            self.assertEqual(rule["defaultConfiguration"]["level"],
                             "warning" if rule["id"] == "incomplete" else "error")

    def test_it_says_what_json_says(self):
        self.write("faulty.mlir", FAULTY)
        for name in "unproven.mlir", "faulty.mlir":
            report = json.loads(self.call(VERIFY, "check", "--format=json", name, status=1)[0])
            [finding] = report.pop("findings")
            run = self.run_of(name)
            [result] = run["results"]
            for key in "silenced", "baselined", "remarks", "limits":
                del report[key]
            self.assertEqual(run["properties"], report)
            self.assertEqual((result["ruleId"], RULES[result["ruleIndex"]], result["level"]),
                             (finding["rule"], finding["rule"], finding["severity"]))
            self.assertEqual(result.get("properties", {}).get("processes"),
                             finding.get("processes"))
            fault, *notes = [(part["file"], part["line"], part["column"], part["message"])
                             for part in (finding, *finding["notes"])]
            self.assertEqual((*place(result["locations"][0]), result["message"]["text"]), fault)
            related = result["relatedLocations"]
            self.assertEqual(list(map(described, related)), notes)
            self.assertEqual([location["id"] for location in related], list(range(len(notes))))
            steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
            causes = [note for note in notes if not note[3].endswith(("instead", "called here"))]
            self.assertRegex(causes[-1][3], "depends on (the rank|.mystery)")
            self.assertEqual([described(step["location"]) for step in steps],
                             [*causes[::-1], fault])

    def test_uris(self):
        odd = self.write("a:b é#%\udcff.mlir", UNPROVEN)
        self.assertEqual(self.physical(".//" + odd.name)["artifactLocation"],
                         {"uri": "a%3Ab%20%C3%A9%23%25%FF.mlir", "uriBaseId": "SRCROOT"})
        for name in odd, f"{self.temporary.name}/../{odd.name}":
            self.assertEqual(self.physical(name)["artifactLocation"], {"uri": odd.as_uri()})
        self.assertEqual(self.run_of(odd)["originalUriBaseIds"],
                         {"SRCROOT": {"uri": self.folder.as_uri() + "/"}})

    def test_standard_input_has_no_uri(self):
        self.assertEqual(self.physical("-", text=UNPROVEN)["artifactLocation"], {"index": 0})
        self.assertEqual(self.run_of("-", text=UNPROVEN)["artifacts"][0]["roles"],
                         ["standardStream"])

    def test_columns_count_characters_of_the_file_that_was_found(self):
        self.write("in/solver.c", "first\n\té = 漢😀; x();\n")
        self.assertEqual(self.run_of("unproven.mlir")["columnKind"], "unicodeCodePoints")
        self.assertEqual(place({"physicalLocation": self.located('"solver.c":2:16')}),
                         ("in/solver.c", 2, 10))
        self.assertEqual(place({"physicalLocation": self.located('"absent.c":2:16')}),
                         ("absent.c", 2, 16))
        self.assertEqual(self.located('"solver.c":2:0')["region"], {"startLine": 2})

    def test_names_are_neither_placeholders_nor_links(self):
        self.write("odd.mlir", UNPROVEN.replace("@mystery", '@"{0}[a](1)"'))
        [result] = self.run_of("odd.mlir")["results"]
        self.assertIn("{{0}}[a] (1)", json.dumps(result["relatedLocations"]))


main()
