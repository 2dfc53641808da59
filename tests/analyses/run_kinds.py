"""Each barrier gets the execution kind that its comment names: run_kinds.py SPMDC FILE"""
import re
import subprocess
import sys
from pathlib import Path


def kind_of(line):
    kind = re.search(r'spmd\.executionKind = "(\w+)"', line)[1]
    lists = re.findall(r"spmd\.executed(By|NotBy) = array<i32: ([^>]*)>", line)
    names = {"Static": ["By"], "AllBut": ["NotBy"]}.get(kind, [])
    assert [name for name, _ in lists] == names, line
    return " ".join([kind] + [ranks for _, ranks in lists])


spmdc, file = sys.argv[1:]
printed = subprocess.run([spmdc, "opt", "--pass=multi-value,execution-kind", file], check=True,
                         stdout=subprocess.PIPE, text=True).stdout
wanted = re.findall(r"spmd\.barrier.*// (.*)", Path(file).read_text())
found = [kind_of(line) for line in printed.splitlines() if "spmd.barrier" in line]
assert wanted and found == wanted, f"\n{found}\n{wanted}"
