"""The tools keep the interface of each release, and open all of the IR that it read or wrote."""
import re
import sys
from pathlib import Path

from interface import FORMS, list_interface, run


def find_faults(spmdc, spmd_verify, release):
    present = set(list_interface(spmdc, spmd_verify, release))
    for fact in (release / "interface.txt").read_text().splitlines():
        if fact not in present:
            yield f"{release.name} had, and this version lacks: {fact}"
    for form, flags in FORMS.items():
        for expected in sorted((release / form).iterdir()):
            for source in (f"read/{expected.name}", f"{form}/{expected.name}"):
                printed = run(release, spmdc, "opt", *flags, source, check=False).stdout
                if printed != expected.read_text(encoding="utf-8"):
                    yield f"{release.name}/{source} no longer gives {form}/{expected.name}"


def main():
    spmdc, spmd_verify = (Path(tool).resolve() for tool in sys.argv[1:])
    releases = [folder for folder in Path(__file__).resolve().parent.iterdir()
                if re.fullmatch(r"[\d.]+", folder.name)]
    faults = [fault for release in releases for fault in find_faults(spmdc, spmd_verify, release)]
    print(*faults, sep="\n")
    return 1 if faults or not releases else 0


if __name__ == "__main__":
    sys.exit(main())
