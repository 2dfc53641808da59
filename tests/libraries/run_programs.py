"""Each program must print in the simulator what it prints when it is compiled."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ARGUMENTS = "-ab one -s3 -x --size 4 two --qu --level=2 -l -s 5 --other -- -a".split()
INPUT = "1 2\n\n 3 x"


def run(command: list, folder: str) -> tuple:
    environment = {**os.environ, "LC_ALL": "C"}
    done = subprocess.run(command, cwd=folder, input=INPUT, capture_output=True, text=True,
                          env=environment, timeout=100)
    return done.returncode, done.stdout, done.stderr


def main() -> int:
    spmdc, importer, source = (os.path.abspath(path) for path in sys.argv[1:4])
    flags = sys.argv[4:]
    clang = subprocess.check_output([importer, "--clang"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        # Without its flags, a program for OpenMP needs no run time and prints the same.
        native = [clang, "-w", source, "-o", "native"]
        if Path(source).suffix == ".cpp":
            native += ["--driver-mode=g++", *flags]
        subprocess.run(native, cwd=folder, check=True)
        subprocess.run([clang, "-w", "-g", "-O0", "-c", "-emit-llvm", *flags, source, "-o", "a.bc"],
                       cwd=folder, check=True)
        wanted = run(["./native", *ARGUMENTS], folder)
        got = run([spmdc, "run", "--no-verify", "-n", "1", "a.bc", "--", *ARGUMENTS], folder)
    if got == wanted and wanted[1]:
        return 0
    for label, (status, output, errors) in ("compiled", wanted), ("simulated", got):
        print(f"--- {label}: status {status}\n{output}{errors}")
    return 1


if __name__ == "__main__":
    sys.exit(main())
