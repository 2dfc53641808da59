"""The C programs of cases/, with their model-labelled verdicts."""
import csv
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "cases"


def read_cases(library):
    """The rows of cases.tsv for "mpi", "shmem" or "nccl"."""
    with open(FOLDER / "cases.tsv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [row for row in rows if library_of(row["file"]) == library]


def library_of(name):
    return next((prefix for prefix in ("shmem", "nccl") if name.startswith(prefix)), "mpi")
