"""Hold spmd-verify against the cases of one rule: run_rule.py SPMD_VERIFY RULE.mlir

The cases have the form of tests/analyses/run_cases.py, with the further values of EXTRA; one with
its own @main stands as it is. Each is two programs. With the left side of every `[[left|right]]`,
it has just the findings marked `// finds: SEVERITY [PROCESSES]`, all of the file's rule. With the
right sides it is a near miss, and verified.
"""
import json
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "analyses"))
from run_cases import expand, run_cases  # noqa: E402

EXTRA = """%any = arith.constant -1 : i32
%nobody = arith.constant -2 : i32
%f32 = spmd.constDatatype() {typeAttr = f32}
%second = arith.cmpi eq, %rank, %k1 : i32
%last = arith.subi %size, %k1 : i32
%above = arith.addi %rank, %k1 : i32
%right = arith.remsi %above, %size : i32
%below = arith.addi %rank, %last : i32
%left = arith.remsi %below, %size : i32
%wide = memref.alloca() : memref<4xi32>
%room = memref.alloca() : memref<4xi32>
scf.for %each = %c0 to %c4 step %c1 { memref.store %rank, %wide[%each] : memref<4xi32> }
"""
CHOICE = re.compile(r"\[\[(.*?)\|(.*?)\]\]")
MARK = re.compile(r"// finds: (error|warning) ?(\d*)")


def complete(case):
    if "@main" in case:
        return case
    module, _, body = case.rpartition("// main\n")
    return expand(f"{module}// main\n{EXTRA}{body}")


def compare(verify, text, options, wanted):
    done = subprocess.run([verify, "check", "--format=json", *options, "-"], input=text,
                          capture_output=True, text=True, timeout=120)
    findings = json.loads(done.stdout or "{}").get("findings", [])
    found = sorted((finding["line"], finding["rule"], finding["severity"],
                    finding.get("processes", 0)) for finding in findings)
    if (done.returncode, found) == (1 if wanted else 0, wanted):
        return ""
    messages = "".join(f"\n    {finding['message']}" for finding in findings)
    return f"\n  wanted {wanted}\n  found  {found}, exit {done.returncode}{messages}{done.stderr}"


def main():
    verify, file = sys.argv[1:]

    def problems(case, options):
        faulty, near_miss = (complete(CHOICE.sub(side, case)) for side in (r"\1", r"\2"))
        wanted = [(number, Path(file).stem, severity, int(processes or 0))
                  for number, line in enumerate(faulty.splitlines(), 1)
                  for severity, processes in MARK.findall(line)]
        return compare(verify, faulty, options, wanted) + compare(verify, near_miss, options, [])

    return run_cases(file, problems)


if __name__ == "__main__":
    sys.exit(main())
