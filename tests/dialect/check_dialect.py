"""Checks of the mpi dialect through the tools: check_dialect.py CHECK SPMDC SPMD_VERIFY"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
MLIR_OPT = "mlir-opt-22"
HERE = Path(__file__).resolve().parent


def output(*command, text=None, status=0):
    run = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if run.returncode != status:
        sys.exit(f"{command} ended with {run.returncode}\n{run.stdout}{run.stderr}")
    return run.stdout + run.stderr


def function(lines):
    return ("func.func @f(%m: memref<i32>, %c: !mpi.comm, %e: !mpi.retval) {\n"
            + "".join(lines) + "return\n}\n")


def list_names(line):
    """The names that mlir-opt offers in place of a wrong one, in the order of their numbers."""
    refusal = output(MLIR_OPT, text=function([line.format(0, "wrong")]), status=1)
    return re.findall(r"\bMPI_[A-Z_]+\b", refusal)


def check_enumerations(spmdc, _):
    """Every operator and error class has the name and the number that mlir-opt gives it."""
    if not shutil.which(MLIR_OPT):
        print(f"{MLIR_OPT} is not installed")
        return SKIPPED
    reduction = "mpi.allreduce(%m, %m, {1}, %c) : memref<i32>, memref<i32>\n"
    comparison = "%b{0} = mpi.retval_check %e = <{1}> : i1\n"
    operators, classes = list_names(reduction), list_names(comparison)
    if (len(operators), len(classes)) != (14, 63):
        return f"mlir-opt lists {operators} and {classes}"
    comparisons = [comparison.format(*pair) for pair in enumerate(classes)]
    text = function([reduction.format(0, name) for name in operators] + comparisons)
    expected = output(MLIR_OPT, text=text)
    generic = output(MLIR_OPT, "--mlir-print-op-generic", text=text)
    for source, form in ((text, ["--generic"]), (generic, [])):
        if output(MLIR_OPT, text=output(spmdc, "opt", *form, "-", text=source)) != expected:
            return f"mlir-opt reads something else from the form {form}"
    unified = output(spmdc, "opt", "--pass=unify", "-", text=function(comparisons))
    numbers = [int(number) for number in re.findall(r"constant (\d+)", unified)]
    return 0 if numbers == list(range(len(classes))) else unified


def check_findings(_, spmd_verify):
    """Each `// FINDS rule: text` marks the line of a finding, whose message has that text."""
    for path in sorted((HERE / "findings").glob("*.mlir")):
        source = path.read_text(encoding="utf-8")
        marks = [(number, *mark) for number, line in enumerate(source.split("\n"), 1)
                 for mark in re.findall(r"// FINDS ([\w-]+): (.*)", line)]
        report = output(spmd_verify, "check", "--format=json", path, status=1 if marks else 0)
        findings = json.loads(report)["findings"]
        if len(findings) != len(marks) or not all(
                (found["line"], found["rule"]) == (number, rule) and text in found["message"]
                for found, (number, rule, text) in zip(findings, marks)):
            return f"{path.name}: expected {marks}\n{report}"
    return 0


if __name__ == "__main__":
    CHECKS = {"enumerations": check_enumerations, "findings": check_findings}
    sys.exit(CHECKS[sys.argv[1]](*sys.argv[2:]))
