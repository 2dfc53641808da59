"""The program that makes every converted call prints, on each target, what it prints natively."""
import argparse
import difflib
import shutil
import sys
import tempfile
from pathlib import Path

from headers import COMPILERS, import_file, is_installed

sys.path.append(str(Path(__file__).resolve().parents[1] / "launch"))
from launch import SKIPPED, Launcher, add_options  # noqa: E402

SOURCES = sorted((Path(__file__).resolve().parent / "program").glob("*.c"))
PROCESSES = 4
LAUNCHER = '#!/bin/sh\nexec %s --output-filename "$OUTPUT_FOLDER" "$@"\n'


def run_apart(launcher, folder, *arguments):
    """Open MPI mixes long outputs in the middle of lines, so each rank's is read from its file."""
    if launcher.name == "sim":
        return launcher.run(*arguments)
    outputs = Path(tempfile.mkdtemp(dir=folder))
    command = launcher.configuration.commands[1]
    # spmdc chooses its settings by the launcher's name.
    script = outputs / Path(shutil.which(command)).resolve().name
    script.write_text(LAUNCHER % command)
    script.chmod(0o755)
    launcher.environment.update({f"SPMD_{command.upper()}": str(script),
                                 "OUTPUT_FOLDER": str(outputs)})
    run = launcher.run(*arguments)
    run.stdout = "".join(path.read_text() for path in outputs.glob("*/rank.*/stdout"))
    return run


def lines_by_rank(run):
    return sorted(run.stdout.splitlines(), key=lambda line: line.split()[0])


def agrees(name, run, native):
    differences = list(difflib.unified_diff(lines_by_rank(native), lines_by_rank(run), "native",
                                            name, n=0, lineterm=""))
    print(f"{name} ends with {run.returncode}", *differences[:40], run.stderr, sep="\n")
    return not run.returncode and not differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("header", choices=COMPILERS)
    parser.add_argument("part", nargs="*", help="run only this part of the program")
    options = parser.parse_args()
    if not is_installed(options.header):
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        launchers = [Launcher(options, name, folder) for name in ("sim", "mpi", "shmem")]
        if launchers[1].report_missing():
            return SKIPPED
        launcher, empty = launchers[1].natively(["mpicc", *SOURCES])
        native = run_apart(launcher, folder, empty, PROCESSES, options.part)
        if native.returncode or not native.stdout:
            sys.exit(f"the native program fails:\n{native.stderr}")
        modules = [Path(folder, source.stem + ".mlir") for source in SOURCES]
        for source, module in zip(SOURCES, modules):
            import_file(options.spmdc, options.header, source, module)
        flags = ["--no-verify", "-O0", *modules[1:]]
        passed = [agrees(launcher.name,
                         run_apart(launcher, folder, modules[0], PROCESSES, options.part, flags),
                         native) for launcher in launchers if not launcher.report_missing()]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
