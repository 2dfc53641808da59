"""Programs that are large in one way: run_growth.py SPMD_VERIFY

Each is verified, and a fault at its far end is found by a run, which shows that the run gets there
within its budget of steps.
"""
import json
import subprocess
import sys

from run_cases import expand

CELL = "memref<1xi32>"
MOST_REPORT_BYTES = 10000
RING = """%above = arith.addi %rank, %k1 : i32
%right = arith.remsi %above, %size : i32
%last = arith.subi %size, %k1 : i32
%below = arith.addi %rank, %last : i32
%left = arith.remsi %below, %size : i32
"""


def repeat(count, text, backwards=False):
    numbers = reversed(range(count)) if backwards else range(count)
    return "".join(text.replace("#+", str(i + 1)).replace("#", str(i)) for i in numbers)


def nested_splits(faulty):
    """The sum is single over each communicator, and the last colour only over the last."""
    count = 1500
    return ("%d0 = spmd.commDup(%world)\n%total0 = arith.constant 0 : i32\n" + repeat(count, f"""\
%own# = spmd.getRankInComm(%d#)
%colour#+ = arith.divsi %own#, %k2 : i32
%d#+ = spmd.commSplit(%d#, %colour#+, %rank)
spmd.allreduce(%d#+, %a, %b, %max)
%top# = memref.load %b[%c0] : {CELL}
%both# = arith.xori %top#, %colour1 : i32
%total#+ = arith.addi %total#, %both# : i32
%is# = arith.cmpi sgt, %total#+, %k0 : i32
scf.if %is# {{ spmd.barrier(%d#+) }}
""") + f"""%shared = arith.cmpi eq, %colour1, %k0 : i32
scf.if %shared {{ spmd.barrier(%d{0 if faulty else count}) }}
""" + repeat(count + 1, "spmd.commDestroy(%d#)\n"))


def messages_in_reverse(faulty):
    count = 6000
    return (RING + repeat(count, """%tag# = arith.constant # : i32
%sent# = spmd.send(%world, %a, %right, %tag#) {isBlocking = false}
""") + repeat(count, "spmd.recv(%world, %b, %left, %tag#)\n", backwards=True)
            + repeat(count, "spmd.wait(%sent#)\n")
            + ("scf.if %odd { spmd.barrier(%world) }\n" if faulty else ""))


def owned_slices(faulty):
    """Slices of 12 bytes, with gaps of 4, lie across the blocks under which they are filed."""
    count = 500
    whole = f"memref<{4 * count + 4}xi32>"
    piece = "memref<3xi32, strided<[1], offset: ?>>"
    return (RING + f"%all = memref.alloc() : {whole}\n%at0 = arith.constant 3 : index\n"
            + "%three = memref.alloca() : memref<3xi32>\n" + repeat(count, f"""\
%at#+ = arith.addi %at#, %c4 : index
%piece# = memref.subview %all[%at#] [3] [1] : {whole} to {piece}
%got# = spmd.recv(%world, %piece#, %left, %k0) {{isBlocking = false}}
""") + f"""%place = arith.addi %at{count - 2}, %c{2 if faulty else 3} : index
memref.store %rank, %all[%place] : {whole}
""" + repeat(count, "spmd.send(%world, %three, %right, %k0)\nspmd.wait(%got#)\n"))


def problem(verify, case, rule):
    done = subprocess.run([verify, "check", "--format=json", "-"], input=expand(case),
                          capture_output=True, text=True, timeout=300)
    findings = json.loads(done.stdout or "{}").get("findings", [])
    found = [(finding["rule"], finding["severity"]) for finding in findings]
    wanted = (1, [(rule, "error")]) if rule else (0, [])
    if (done.returncode, found) == wanted and len(done.stdout) < MOST_REPORT_BYTES:
        return None
    return f"wanted {wanted}; exit {done.returncode}\n{done.stdout[:2000]}{done.stderr}"


def main():
    shapes = {nested_splits: "collective-order", messages_in_reverse: "collective-order",
              owned_slices: "request"}
    failures = [f"FAILED {shape.__name__}: {text}" for shape, rule in shapes.items()
                for faulty in (False, True)
                if (text := problem(sys.argv[1], shape(faulty), rule if faulty else None))]
    print("\n".join(failures))
    return 1 if failures else 0


sys.exit(main())
