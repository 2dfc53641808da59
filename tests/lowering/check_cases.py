"""Compiles each case of a file to C and checks what its comments say.

Cases stand between `// -----` lines. The comments are:
  refused: TEXT      an error with this text points at the next line, and there is no other
  target: NAME       compile for this target, or for each of several; `mpi` by default
  because: TEXT      the target is refused with this text
  has: / lacks: TEXT the C has the text, or lacks it
  vectorises:        GCC vectorises a loop
  prints: LINE       a line of the output, in sorted order, under every library
  stops: TEXT        the program fails with this message
  processes: N       for the last two; 1 by default
All C must compile without a warning under GCC and Clang.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import COMPILER_VARIABLES, SKIPPED, STRICT_CC, UBSAN, UNOPTIMISED  # noqa: E402

COMPILERS = ("gcc", "clang")
WRAPPERS = [name for name in ("mpicc.openmpi", "mpicc.mpich") if shutil.which(name)] or ["mpicc"]


def run(*command, **variables):
    return subprocess.run(["timeout", "-k", "5", "120", *map(str, command)],
                          env=dict(os.environ, **variables), stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="replace", check=False)


class Case:
    def __init__(self, spmdc, folder, text):
        self.spmdc, self.source, self.output = spmdc, folder / "case.mlir", folder / "case.c"
        self.source.write_text(text, encoding="utf-8")
        self.output.unlink(missing_ok=True)
        self.says, self.refusals = defaultdict(list), {}
        for number, line in enumerate(text.split("\n"), 1):
            if found := re.fullmatch(r"\s*// ([a-z]+): ?(.*)", line):
                self.says[found[1]].append(found[2])
                if found[1] == "refused":
                    self.refusals[number + 1] = found[2]

    def list_wrappers(self, otherwise):
        text = self.output.read_text(encoding="ascii")
        return ["oshcc"] if "<shmem.h>" in text else WRAPPERS if "<mpi.h>" in text else otherwise

    def find_faults(self):
        for target in self.says["target"] or ["mpi"]:
            yield from self.check_target(target)

    def check_target(self, target):
        result = run(self.spmdc, "compile", "--no-verify", f"--target={target}", self.source,
                     "-o", self.output)
        if self.refusals or self.says["because"]:
            yield from self.check_refusal(result)
        elif result.returncode:
            yield result.stderr
        else:
            yield from self.check_c()
            if self.says["prints"] or self.says["stops"]:
                yield from self.check_runs(target)

    def check_refusal(self, result):
        errors = re.findall(r"case\.mlir:(\d+):\d+: error: (.*)", result.stderr)
        if (result.returncode not in (1, 2) or self.output.exists()
                or [int(line) for line, _ in errors] != list(self.refusals)
                or any(self.refusals[int(line)] not in message for line, message in errors)
                or any(text not in result.stderr for text in self.says["because"])):
            yield f"not refused as expected (status {result.returncode}):\n{result.stderr}"

    def check_c(self):
        text = self.output.read_text(encoding="ascii")
        yield from (f"the C lacks: {part}" for part in self.says["has"] if part not in text)
        yield from (f"the C has: {part}" for part in self.says["lacks"] if part in text)
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-c", self.output, "-o", os.devnull]
        for compiler in COMPILERS:
            for wrapper in self.list_wrappers([compiler]):
                result = run(wrapper, "-O2", *flags, **dict.fromkeys(COMPILER_VARIABLES, compiler))
                if result.returncode:
                    yield f"{wrapper} with {compiler}: {result.stderr}"
        if self.says["vectorises"]:
            if "vectorized" not in run("gcc", "-O3", "-fopt-info-vec-optimized", *flags).stderr:
                yield "no loop is vectorised"

    def check_runs(self, target):
        processes = (self.says["processes"] or ["1"])[0]
        for wrapper in self.list_wrappers(WRAPPERS[:1]):
            # The cache knows only the source, so libraries cannot share one.
            with tempfile.TemporaryDirectory() as cache:
                result = run(self.spmdc, "run", "--no-verify", f"--target={target}", "-n",
                             processes, self.source, SPMD_MPICC=wrapper, STRICT_CC_CACHE=cache,
                             STRICT_CC_FLAGS=UNOPTIMISED if self.says["stops"] else UBSAN,
                             **dict.fromkeys(COMPILER_VARIABLES, str(STRICT_CC)))
            if self.says["stops"]:
                is_right = result.returncode and self.says["stops"][0] in result.stderr
            else:
                lines = sorted(result.stdout.splitlines())
                is_right = not result.returncode and lines == self.says["prints"]
            if not is_right:
                yield f"{wrapper}: status {result.returncode}\n{result.stdout}{result.stderr}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--spmdc", default="spmdc")
    parser.add_argument("--needs", action="append", default=[], help="a further command")
    options = parser.parse_args()
    missing = [name for name in (*COMPILERS, *WRAPPERS, *options.needs) if not shutil.which(name)]
    if missing:
        print(f"skipped: {', '.join(missing)} not found")
        return SKIPPED
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for text in options.cases.read_text(encoding="utf-8").split("// -----\n"):
            faults = list(Case(options.spmdc, Path(folder), text).find_faults())
            print("FAILED" if faults else "ok", text.split("\n")[0], *faults)
            failures += bool(faults)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
