"""A program prints its expected lines in the simulator, on targets, and with its own library."""
import argparse
import difflib
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "launch"))
from launch import SKIPPED, Launcher, add_options  # noqa: E402

STAND_IN = HERE.parent / "nccl" / "stand_in"
# Library: the compiler wrapper that it needs, and the flags for spmdc.
LIBRARIES: dict = {
    "none": (None, ["--no-verify"]),
    "shmem": ("oshcc", []),
    "shmem-1.5": (None, [f"-I{HERE / 'version_1_5'}"]),
    "nccl": ("mpicc", [f"-I{STAND_IN}"]),
}


def run_natively(options, source, folder):
    wrapper, flags = LIBRARIES[options.library]
    command = [wrapper, str(source), *flags]
    if options.library == "nccl":
        command += [f"-L{options.nccl_home}/lib64", "-lnccl", "-lcudart"]
    launcher = Launcher(options, "shmem" if wrapper == "oshcc" else "mpi", folder)
    native, empty = launcher.natively(command)
    return native.run(empty, options.processes, seconds=60)


def matches(name, run, expected):
    difference = list(difflib.unified_diff(expected, sorted(run.stdout.splitlines()), lineterm=""))
    print(f"{name} ends with {run.returncode}", *difference, run.stderr, sep="\n")
    return not run.returncode and not difference


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("name")
    parser.add_argument("--processes", type=int, default=4)
    parser.add_argument("--native", action="store_true", help="compare with the library too")
    parser.add_argument("--target", action="append", default=[], help="a further configuration")
    options = parser.parse_args()
    wrapper, flags = LIBRARIES[options.library]
    if wrapper and not shutil.which(wrapper):
        return SKIPPED
    source = HERE / "programs" / options.name
    expected = source.with_suffix(".expected").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        launchers = [Launcher(options, name, folder) for name in ("sim", *options.target)]
        if any(launcher.report_missing() for launcher in launchers):
            return SKIPPED
        runs = {launcher.name: launcher.run(source, options.processes, flags=flags)
                for launcher in launchers}
        if options.native:
            runs["native"] = run_natively(options, source, folder)
    return 0 if all([matches(name, run, expected) for name, run in runs.items()]) else 1


if __name__ == "__main__":
    sys.exit(main())
