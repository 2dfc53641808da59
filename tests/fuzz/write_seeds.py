"""Write the project's own small programs as seeds: write_seeds.py SPMDC FOLDER"""
import hashlib
import random
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests" / name) for name in ("rules", "optimise", "programs")]
from catalogue import PROGRAMS  # noqa: E402
from loops import choose_loop  # noqa: E402
from run_rule import CHOICE, complete  # noqa: E402
from write_ir import write_ir  # noqa: E402

MOST_BYTES = 16000
COMMENT = re.compile(r"^\s*//.*\n|\s+// .*|^ +", re.MULTILINE)
LOCATION = re.compile(r' loc\("[^"]*":\d+:\d+\)')
SYMBOL = re.compile(r'@"[^"]*"|@[\w.$]+')


def list_cases(text):
    if "//--- " not in text:
        yield from text.split("// -----")
        return
    shared, *cases = text.split("//--- ")
    for case in cases:
        for side in r"\1", r"\2":
            yield shared + complete(CHOICE.sub(side, case.partition("\n")[2]))


def drop_unused_values(text):
    """Most of the values that every case starts with would only dilute the mutations."""
    lines = text.splitlines(keepends=True)
    for line in lines[::-1]:
        defined = re.match(r"(%\w+) = (arith\.|spmd\.const).*[^{]\n", line)
        if defined and len(re.findall(defined[1] + r"\b", "".join(lines))) == 1:
            lines.remove(line)
    return "".join(lines)


def cut_up(printed):
    """Makes each function a module, with all that it refers to."""
    head, _, body = printed.partition("\n")
    items = re.findall(r"^  \w.*\n(?:(?:    |  [\^}]).*\n)*", body, re.MULTILINE)
    named = {found[0]: item for item in items if (found := SYMBOL.search(item))}
    for name, item in named.items():
        needed = [name]
        for each in needed:
            needed += sorted(set(SYMBOL.findall(named[each])).intersection(named) - set(needed))
        if item.count("\n") > 4:
            yield "".join([head, "\n", *map(named.get, needed), "}\n"])


def list_seeds(spmdc):
    def read(source, text=None):
        done = subprocess.run([spmdc, "opt", source], input=text, capture_output=True, text=True)
        return cut_up(LOCATION.sub("", done.stdout))

    for folder in ROOT / "examples", ROOT / "bench", ROOT / "tests":
        for path in sorted(folder.rglob("*.mlir")):
            yield from map(drop_unused_values, list_cases(path.read_text(encoding="utf-8")))
    for pattern in ("examples/*.c", "tests/sources/cases/*-bug.c", "tests/idioms/*.c",
                    "tests/mpi_calls/faults.c", "tests/*/program*/*.c*", "tests/*/idioms/*.c*"):
        for path in sorted(ROOT.glob(pattern)):
            yield from read(path)
    for make_program in PROGRAMS.values():
        yield from list(read("-", make_program().text))[:20]
    for seed in range(60):
        yield write_ir([choose_loop(random.Random(seed), 3)], 3)


def main():
    spmdc, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in list_seeds(spmdc):
        data = COMMENT.sub("", seed).encode()
        if len(data) <= MOST_BYTES:
            (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()
