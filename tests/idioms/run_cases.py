"""Each case must be verified, and none of its faulty twins may be proved: see cases.h.

The proof is also run alone, since an error from the simulator would hide a wrong proof.
"""
import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CASE = re.compile(r".*?^CASE\((\w+)\)(.*?)\n\{.*?^\}", re.M | re.S)


def twins_of(source: Path) -> dict[str, set[int]]:
    return {case[1]: {0, *map(int, re.findall(r"FAULT\((\d+)\)", case[0]))}
            for case in CASE.finditer(source.read_text())}


def compiler_for(options: argparse.Namespace) -> list[str]:
    clang = subprocess.check_output([options.importer, "--clang"], text=True).strip()
    wrapped = subprocess.check_output([options.mpicc, "-show"], text=True).split()
    return [clang, "-w", "-g", "-O0", "-c", "-emit-llvm", "-D__SPMD_VERIFY__",
            f"-I{HERE.parents[1] / 'include'}", f"-I{HERE}",
            *(word for word in wrapped if word.startswith("-I"))]


def run(*command: object) -> tuple[int, str]:
    done = subprocess.run([str(word) for word in command], text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def problems_of_correct(options: argparse.Namespace, program: Path) -> list[str]:
    status, report = run(options.verify, "check", program)
    return [f"is not verified\n{report}"] if status else []


def problems_of_faulty(options: argparse.Namespace, program: Path) -> list[str]:
    problems = []
    for flags in (), ("--hasty",):
        status, findings = run(options.prove, program, *flags)
        if status or not re.search(r"^\d+ (?!note |incomplete )", findings, re.M):
            problems.append(f"has no finding from {' '.join(['prove', *flags])}, "
                            f"with status {status}\n{findings}")
    status, report = run(options.verify, "check", program)
    # A witness shows that the twin is as faulty as it is meant to be.
    if status != 1 or (not options.without_witness and ": error: " not in report):
        problems.append(f"has no witness\n{report}")
    return problems


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "verify", "prove", "importer", "source":
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("names", nargs="*", help="the cases to run; all by default")
    parser.add_argument("--mpicc", default="mpicc", help="the wrapper whose mpi.h is used")
    parser.add_argument("--without-witness", action="store_true",
                        help="a warning is enough for a faulty twin")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if not shutil.which(options.mpicc):
        return 77
    compiler = compiler_for(options)
    twins = twins_of(options.source)
    names = options.names or list(twins)
    programs = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.mlir")
        subprocess.run([*compiler, HERE / "main.c"], cwd=folder, check=True)
        for twin in sorted({twin for name in names for twin in twins[name]}):
            subprocess.run([*compiler, f"-DTWIN={twin}", options.source, "-o", "cases.bc"],
                           cwd=folder, check=True)
            text = subprocess.check_output([options.importer, "main.bc", "cases.bc"], cwd=folder,
                                           text=True)
            for name in (name for name in names if twin in twins[name]):
                program.write_text(text.replace("call @chosen_case(", f"call @{name}("))
                problems = (problems_of_faulty if twin else problems_of_correct)(options, program)
                programs += 1
                failures += bool(problems)
                for problem in problems:
                    print(f"--- {name} with TWIN={twin} {problem}")
    print(f"{failures} failures in {programs} programs of {len(names)} cases")
    return 1 if failures or not programs else 0


if __name__ == "__main__":
    sys.exit(main())
