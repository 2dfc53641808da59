"""Run programs with threads: run_threads.py SPMDC CASES.mlir

The cases have the form of tests/analyses/run_cases.py, with the process count as their option.
Each prints the words after `// prints:`, or stops at the line marked `// fails: MESSAGE`.
"""
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "analyses"))
from run_cases import expand, run_cases  # noqa: E402


def main():
    spmdc, file = sys.argv[1:]

    def problems(case, options):
        text = case if "@main" in case else expand(case)
        done = subprocess.run([spmdc, "run", "-n", *options, "-"], input=text,
                              capture_output=True, text=True, timeout=60)
        fault = re.search(r"// fails: (.*)", text)
        if fault:
            line = text.count("\n", 0, fault.start()) + 1
            is_right = done.returncode and re.match(
                rf"<stdin>:{line}:\d+: error: .*{re.escape(fault[1])}", done.stderr)
        else:
            words = re.search(r"// prints: (.*)", text)[1].split()
            is_right = (done.returncode, done.stdout.split(), done.stderr) == (0, words, "")
        return "" if is_right else f"\n  exit {done.returncode}\n{done.stdout}\n{done.stderr}"

    return run_cases(file, problems)


if __name__ == "__main__":
    sys.exit(main())
