"""Each idiom must be proved, and its faulty twin must not: see idioms/idioms.h."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    verify, importer, source = (os.path.abspath(path) for path in sys.argv[1:4])
    if not shutil.which("mpicc"):
        return 77
    clang = subprocess.check_output([importer, "--clang"], text=True).strip()
    wrapped = subprocess.check_output(["mpicc", "-show"], text=True).split()
    compiler = [clang, "-w", "-g", "-O0", "-c", "-emit-llvm", "-fopenmp",
                *(word for word in wrapped if word.startswith("-I"))]
    names = sys.argv[4:] or re.findall(r"^IDIOM\((\w+)\)", Path(source).read_text(), re.M)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for twin in "RIGHT", "FAULTY":
            subprocess.run([*compiler, f"-D{twin}", source, "-o", f"{twin}.bc"], cwd=folder,
                           check=True)
        for name in names:
            subprocess.run([*compiler, f"-DCHOSEN={name}", Path(source).with_name("main.c")],
                           cwd=folder, check=True)
            for twin in "RIGHT", "FAULTY":
                done = subprocess.run([verify, "check", "main.bc", f"{twin}.bc"], cwd=folder,
                                      text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                # An error would hide a wrong proof, so the proof's own count is what matters.
                is_proved = (re.search(r"proved: +(\d+) of \1 ", done.stdout)
                             and "[incomplete]" not in done.stdout)
                if (done.returncode, bool(is_proved)) != ((0, True), (1, False))[twin == "FAULTY"]:
                    failures += 1
                    print(f"--- {name}, {twin}\n{done.stdout}")
    print(f"{failures} failures in {len(names)} idioms")
    return 1 if failures or not names else 0


if __name__ == "__main__":
    sys.exit(main())
