"""The manual's checkers complain about just the lines of faulty.md that are marked."""

import argparse
import sys
from pathlib import Path

from check_references import Project
from pages import HERE, Page
from run_commands import follow_page


def main(build):
    page = Page(HERE / "faulty.md")
    session = follow_page(page, argparse.Namespace(build=Path(build).resolve(), cc=["cc"]))
    faults = [*Project().check_page(page), *session.faults]
    found = {fault.partition(": ")[0] for fault in faults}
    marked = {page.place(number) for number, line in enumerate(page.text.splitlines(), 1)
              if line.endswith(" wrong")}
    return None if found == marked else "\n".join([f"unexpected: {found ^ marked}", *faults])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
