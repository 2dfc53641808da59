"""Runs one sequential program natively, in the simulator, and as C from `spmdc compile`."""

import difflib
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Union

Argument = Union[str, Path]
SKIP = 77
LIBRARIES = ["-lm", "-latomic", "-lstdc++"]


def run(*command: Argument) -> str:
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if result.returncode != 0:
        words = " ".join(map(str, command))
        raise AssertionError(f"{words} ended with {result.returncode}:\n{result.stderr}")
    return result.stdout


class Tools:
    def __init__(self, importer: str, spmdc: str) -> None:
        self.importer = str(Path(importer).resolve())
        self.spmdc = str(Path(spmdc).resolve())
        self.clang = run(importer, "--clang").strip()
        for needed in (self.clang, "mpicc"):
            if not shutil.which(needed):
                print(f"skipped: {needed} is not installed")
                sys.exit(SKIP)

    def compare(self, source: Path, folder: Path, simulate: bool = True) -> None:
        bitcode, text, lowered, program = (
            folder / name for name in ("in.bc", "in.mlir", "out.c", "program")
        )
        run(self.clang, "-w", "-g", "-O0", "-c", "-emit-llvm", source, "-o", bitcode)
        run(self.clang, bitcode, "-o", program, *LIBRARIES)
        wanted = run(program)
        assert wanted, f"{source} prints nothing"
        run(self.importer, bitcode, "-o", text)
        run(self.spmdc, "compile", "--no-verify", text, "-o", lowered)
        run("mpicc", "-w", lowered, "-o", program, *LIBRARIES)
        outputs = {"lowered": run(program)}
        if simulate:
            outputs["simulated"] = run(self.spmdc, "run", "-n", "1", "--target=sim", text)
        for way, output in outputs.items():
            changes = difflib.unified_diff(wanted.splitlines(), output.splitlines(), "native", way)
            assert output == wanted, f"{source} differs:\n" + "\n".join(list(changes)[:40])
