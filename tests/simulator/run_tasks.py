"""Run programs with task graphs: run_tasks.py SPMDC SPMD_VERIFY CASES.mlir

The cases have the form of tests/analyses/run_cases.py, with the process count as their option. What
stands before the first is in every module. Each case prints the words after `// prints:`, or has a
line marked `// fails: RULE: MESSAGE`, which both a run and the search must report.
"""
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "analyses"))
from run_cases import expand, run_cases  # noqa: E402


def run(command, text):
    return subprocess.run([*command, "-"], input=text, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, timeout=60)


def main():
    spmdc, verifier, file = sys.argv[1:]
    shared = Path(file).read_text().partition("//--- ")[0]

    def problems(case, options):
        text = shared + expand(case)
        runs = [run([spmdc, "run", "--no-verify", "-n", *options], text),
                run([verifier, "check", "--np", *options], text)]
        fault = re.search(r"// fails: ([\w-]+): (.*)", text)
        if fault:
            line = text.count("\n", 0, fault.start()) + 1
            wanted = rf"^<stdin>:{line}:\d+: error: .*{re.escape(fault[2])}.*\[{fault[1]}\]"
            is_right = all(done.returncode == 1 and re.search(wanted, done.stdout, re.MULTILINE)
                           for done in runs)
        else:
            words = re.search(r"// prints: (.*)", text)[1].split()
            is_right = ((runs[0].returncode, runs[0].stdout.split()) == (0, words)
                        and runs[1].returncode < 2 and "error: with " not in runs[1].stdout)
        return "" if is_right else "".join(f"\nexit {done.returncode}\n{done.stdout}"
                                           for done in runs)

    return run_cases(file, problems)


if __name__ == "__main__":
    sys.exit(main())
