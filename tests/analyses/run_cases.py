"""Hold the static proof against files of cases: run_cases.py PROVE FILE

A case starts with `//--- name [| options]`. Lines before a line `// main` stand in the module, and
the others in a @main that defines %world, %rank, %size, %odd, %first (rank 0), %sum, %max, the
constants %k0 to %k9 (i32), %c0 to %c9 (index) and %n0 to %n9 (i64), and the buffers %a and %b
(memref<1xi32>, holding the rank). `// finds: RULE` marks each line with a finding; there must be no
other. `// notes: TEXT` marks a line at which a note holds the text. A case with a finding
must also have one under `--hasty`.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CONSTANTS = "".join(f"%{prefix}{i} = arith.constant {i} : {type}\n" for i in range(10)
                    for prefix, type in (("k", "i32"), ("c", "index"), ("n", "i64")))
OPENING = """func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) {
""" + CONSTANTS + """spmd.init()
%world = spmd.commWorld()
%rank = spmd.getRankInComm(%world)
%size = spmd.getSizeOfComm(%world)
%sum = spmd.constReduceOp() {stringAttr = "SUM"}
%max = spmd.constReduceOp() {stringAttr = "MAX"}
%i32 = spmd.constDatatype() {typeAttr = i32}
%parity = arith.remsi %rank, %k2 : i32
%odd = arith.cmpi ne, %parity, %k0 : i32
%first = arith.cmpi eq, %rank, %k0 : i32
%a = memref.alloca() : memref<1xi32>
%b = memref.alloca() : memref<1xi32>
memref.store %rank, %a[%c0] : memref<1xi32>
memref.store %rank, %b[%c0] : memref<1xi32>
"""
CLOSING = "spmd.finalize()\nreturn\n}\n"
# `barrier_if %x` is short for a barrier on the world under `%x > 0`.
BARRIER_IF = re.compile(r"barrier_if %(\w+)")


def expand(case):
    module, _, body = case.rpartition("// main\n")
    text = module + OPENING + body + CLOSING
    return BARRIER_IF.sub(r"%\1_zero = arith.constant 0 : i32 %\1_world = spmd.commWorld() "
                          r"%\1_set = arith.cmpi sgt, %\1, %\1_zero : i32 "
                          r"scf.if %\1_set { spmd.barrier(%\1_world) }", text)


def run_proof(prove, text, options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.mlir")
        path.write_text(text)
        return subprocess.run([prove, path, *options], capture_output=True, text=True, timeout=120)


def hasty_problems(prove, text, options):
    done = run_proof(prove, text, [*options, "--hasty"])
    if done.returncode == 0 and done.stdout:
        return None
    return f"no finding under --hasty; exit {done.returncode}\n{done.stderr}"


def problems(prove, text, options):
    done = run_proof(prove, text, options)
    rows = [line.split(" ", 2) for line in done.stdout.splitlines()]
    lines = list(enumerate(text.splitlines(), 1))
    found = sorted((int(row[0]), row[1]) for row in rows if row[1] != "note")
    wanted = [(number, rule) for number, line in lines
              for rule in re.findall(r"// finds: ([\w-]+)", line)]
    missing = [note for number, line in lines for note in re.findall(r"// notes: (.*)", line)
               if not any(row[:2] == [str(number), "note"] and note in row[2] for row in rows)]
    if done.returncode == 0 and found == wanted and not missing:
        return hasty_problems(prove, text, options) if wanted else None
    return f"wanted {wanted}, notes {missing}; exit {done.returncode}\n{done.stdout}{done.stderr}"


def run_cases(file, judge):
    """`judge` takes a case's text and options, and returns what is wrong, if anything."""
    cases = Path(file).read_text().split("//--- ")[1:]
    failures = 0
    for case in cases:
        title, _, rest = case.partition("\n")
        problem = judge(rest, title.partition("|")[2].split())
        if problem:
            failures += 1
            print(f"FAILED {title}: {problem}")
    print(f"{len(cases) - failures} of {len(cases)} cases hold")
    return 1 if failures or not cases else 0


def main():
    prove, file = sys.argv[1:]
    return run_cases(file, lambda case, options: problems(prove, expand(case), options))


if __name__ == "__main__":
    sys.exit(main())
