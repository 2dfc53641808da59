"""Makes the folder of a release, which check.py then holds every later version to."""
import argparse
import shutil
from pathlib import Path

from interface import FORMS, list_interface, run

HERE = Path(__file__).resolve().parent
RULES = HERE.parents[1] / "examples" / "rules"
# Between them they have every operation and every form of text.
MODULES = sorted((HERE.parent / "text").glob("*.mlir"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of spmdc and spmd-verify")
    tools = parser.parse_args().tools.resolve()
    spmdc, spmd_verify = tools / "spmdc", tools / "spmd-verify"
    folder = HERE / run(None, spmdc, "--version").stdout.split()[1]
    for form in ("read", *FORMS):
        (folder / form).mkdir(parents=True)
    for module in MODULES:
        shutil.copy(module, folder / "read")
        for form, flags in FORMS.items():
            run(folder, spmdc, "opt", *flags, f"read/{module.name}", "-o", f"{form}/{module.name}")
    for state in ("faulty", "mended"):
        shutil.copy(RULES / f"collective-order-{state}.mlir", folder / f"{state}.mlir")
    run(folder, spmd_verify, "check", "faulty.mlir", "--write-baseline=baseline.json")
    facts = list_interface(spmdc, spmd_verify, folder)
    (folder / "interface.txt").write_text("".join(f"{fact}\n" for fact in facts))


if __name__ == "__main__":
    main()
