"""Faulty uses of OpenSHMEM and NCCL get their findings, and their correct neighbours get none."""
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHMEM = """#include <shmem.h>
#include <stdlib.h>
static int shared[4], flag;
static long lock, work[64];
int main(void) {{
    shmem_init();
    int me = shmem_my_pe(), size = shmem_n_pes(), right = (me + 1) % size, local[4] = {{0}};
    {}
    shmem_finalize();
}}
"""
NCCL = """#include "gpus.h"
#define SEND ncclSend(in, 1, ncclInt32, (me + 1) % size, world, stream)
#define RECEIVE ncclRecv(out, 1, ncclInt32, (me + size - 1) % size, world, stream)
static void end(void) {{ ncclGroupEnd(); }}
int main(int count, char **arguments) {{
    start();
    {}
    return finish();
}}
"""


def check(template, body, *folders):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "case.c")
        source.write_text(template.format(body))
        run = subprocess.run(
            [VERIFY, "check", "--format=json", *(f"-I{HERE / name}" for name in folders), source],
            capture_output=True, text=True, check=False)
    assert run.stdout, run.stderr
    return [f"{finding['severity']} {finding['rule']}: {finding['message']}"
            for finding in json.loads(run.stdout)["findings"]]


class Cases(unittest.TestCase):
    def expect(self, template, cases, *folders):
        for body, pattern in cases.items():
            with self.subTest(body):
                findings = "\n".join(check(template, body, *folders))
                self.assertRegex(findings, pattern or r"\A\Z")

    @unittest.skipUnless(shutil.which("oshcc"), "needs OpenSHMEM")
    def test_open_mpi(self):
        self.expect(SHMEM, {
            "shmem_int_p(local, 1, right);": "error invalid-argument: .*shmem_int_p .*not symm",
            "shmem_int_g(shared, me + 1);": "error invalid-argument: .*the target 1",
            "shmem_int_iput(shared, local, 2, 1, 3, right);": "error invalid-argument: .*small",
            "shmem_int_iput(shared, local, 3, 1, 2, right);": None,
            "int *a = shmem_malloc(4); shmem_free(a); shmem_int_p(a, 1, 0);": "has been freed",
            "shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);": "error deadlock: .*for a write",
            "shmem_int_wait_until(&flag, 17, 1);": "the comparison is unknown",
            "shmem_int_p(&flag, 1, right); while (!*(volatile int *)&flag);": None,
            "if (me) shmem_set_lock(&lock); shmem_barrier_all();": "error deadlock: with 3 ",
            "if (shmem_int_g(&flag, right)) shmem_barrier_all();": "warning collective-order",
            "shmem_int_get(local, shared, 4, 0); if (local[2]) shmem_barrier_all();":
                "warning collective-order",
            "if (shmem_long_atomic_fetch_inc(work, 0)) shmem_barrier_all();":
                "error collective-order",
            "if (!me) shmem_int_p(&flag, 1, 0); shmem_barrier_all();"
            "if (flag) shmem_barrier_all();": "error collective-order",
            "if (!me) shmem_int_p(&flag, 1, 0); shmem_barrier_all();"
            "if (shared[0]) shmem_barrier_all();": None,
            "int *a = shmem_calloc(4, 4); shmem_int_put(a, local, 4, right);"
            "if (a[1]) shmem_barrier_all(); shmem_free(a);": "warning collective-order",
            "shmem_int_p(malloc(4), 1, right);": "error invalid-argument: .*not symm",
            "shmem_int_atomic_inc(&flag, size);": "error invalid-argument: .*the target",
            "shmem_int_put(shared, local, 4, -1);": "error invalid-argument: .*the target",
            "shmem_clear_lock(&lock);": "the lock is not set",
            "if (me) shmem_free(shmem_malloc(8));": "error collective-order",
            "if (me < 2 && size > 1) shmem_barrier(0, 0, 2, work);": None,
            "shmem_barrier(me, 0, 1, work);": None,
            "shmem_barrier(0, 0, 1, work);": "with 2 .*not in the active set",
            "shmem_broadcast32(shared, shared, 1, me, 0, 0, size, work);": "collective-argument",
        })

    def test_teams(self):
        split = ("shmem_team_t team;"
                 "shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, 0, 0, &team);")
        self.expect(SHMEM, {
            split + "shmem_team_sync(team);": "error invalid-argument: with 2 .*null comm",
            split + "if (team) shmem_team_sync(team); shmem_team_destroy(team);": None,
            split + "if (shmem_team_my_pe(team) >= 0) shmem_team_sync(team);"
                    "shmem_team_destroy(team);": None,
            "shmem_int_collect(SHMEM_TEAM_WORLD, shared, &flag, !me);": None,
            "shmem_int_wait_until_any(shared, 4, NULL, SHMEM_CMP_LE, -1);": "error deadlock",
        }, "version_1_5")

    @unittest.skipUnless(shutil.which("mpicc"), "needs MPI")
    def test_nccl(self):
        self.expect(NCCL, {
            "SEND; RECEIVE;": "error deadlock",
            "ncclGroupStart(); SEND; RECEIVE; end();": None,
            "ncclGroupStart(); SEND; end(); RECEIVE;": "error deadlock",
            "ncclGroupStart(); ncclGroupStart(); SEND; end(); RECEIVE; end();": None,
            "void (*volatile close)(void) = end; ncclGroupStart(); SEND; close(); RECEIVE;":
                "error deadlock",
            "end();": "no group is open",
            "ncclSend(in, 1, ncclInt32, -1, world, stream);": "the peer is negative",
            "ncclAllReduce(in, out, 1, (ncclDataType_t)9, ncclSum, world, stream);": None,
            "ncclAllReduce(in, out, 1, (ncclDataType_t)12, ncclSum, world, stream);":
                "the datatype is unknown",
            "ncclAllReduce(in, out, 1, ncclInt32, me ? ncclMax : ncclSum, world, stream);":
                "error collective-argument",
            "ncclUniqueId id; ncclComm_t own; ncclGetUniqueId(&id);"
            "ncclCommInitRank(&own, size, id, me); ncclCommDestroy(own);": "error .*with 2 ",
        }, "programs", "../nccl/stand_in")


if __name__ == "__main__":
    VERIFY = sys.argv.pop(1)
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
