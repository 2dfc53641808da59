"""Probes, synchronous sends, and requests that are persistent, freed or cancelled."""

from cases import BUFFER, UNTOUCHED, Case, assemble, store, view
from messages import ANY_TAG, LATER, NO_POSITION, NULL_PEER, store_flag, store_status

PERSISTENT = "{isBlocking = false, isPersistent = true}"
SYNCHRONOUS = "{isBlocking = false, isSynchronous = true}"
PAIR = "memref<2x!spmd.req>"


def keep(*requests):
    return (f"%reqs = memref.alloca() : {PAIR}\n%none = llvm.mlir.zero : !llvm.ptr\n"
            + "".join(f"memref.store {request}, %reqs[%c{i}] : {PAIR}\n"
                      for i, request in enumerate(requests)))


def synchronous(count):
    """No receive starts before the barrier, so the test cannot succeed."""
    return Case(f"synchronous_send_of_{count}",
                lambda p: (p.from_left[:count] + [UNTOUCHED] * 3)[:3] + [0], f"""
        %req = spmd.send(%comm, %send, %c{count}_i64, %int, %right, %c1_i32) {SYNCHRONOUS}
        %null = spmd.reqNull()
        spmd.barrier(%comm)
        spmd.barrier(%comm)
    """, keep("%req", "%null"), f"""
        %early = spmd.testAll(%c2_i32, %reqs, %none)
        spmd.barrier(%comm)
        spmd.recv(%comm, %recv, %c{count}_i64, %int, %left, %c1_i32)
        spmd.waitAll(%c2_i32, %reqs, %none)
    """, store_flag(3, "%early"))


REQUESTS = [
    synchronous(0),
    synchronous(3),
    Case("blocking_synchronous_send", lambda p: p.from_left, f"""
        %req = spmd.recv(%comm, %recv, %left, %c0_i32) {LATER}
        spmd.send(%comm, %send, %right, %c0_i32) {{isSynchronous = true}}
        spmd.wait(%req)
    """),
    Case("probe_leaves_the_message", lambda p: p.from_left[:3] + [p.left, 9, 3, 1, 3], f"""
        %req = spmd.send(%comm, %send, %c3_i64, %int, %right, %c9_i32) {LATER}
        %status = spmd.probe(%comm, %left, %c{ANY_TAG}_i32)
        %found, %again = spmd.testProbe(%comm, %left, %c9_i32)
        %long = spmd.getStatusCount(%again, %int)
        %short = arith.trunci %long : i64 to i32
        spmd.recv(%comm, %recv, %long, %int, %left, %c9_i32)
        spmd.wait(%req)
    """, store_status(3, "%status"), store_flag(6, "%found"), store(7, "%short")),
    Case("probes_of_nothing", lambda p: [NULL_PEER, ANY_TAG, 0, 0], f"""
        %status = spmd.probe(%comm, %c{NULL_PEER}_i32, %c4_i32)
        %found = spmd.testProbe(%comm, %left, %c77_i32)
    """, store_status(0, "%status"), store_flag(3, "%found")),
    Case("persistent_requests", lambda p: [2, UNTOUCHED, p.from_left[1], NO_POSITION, 1, 0],
         view("%even", "%recv", 0, 2, 2), f"""
        %sending = spmd.send(%comm, %send, %c2_i64, %int, %right, %c1_i32) {PERSISTENT}
        %receiving = spmd.recv(%comm, %even, %left, %c1_i32) {PERSISTENT}
    """, keep("%sending", "%receiving"), f"""
        scf.for %round = %c0 to %c3 step %c1 {{
          %number = arith.index_cast %round : index to i32
          memref.store %number, %send[%c0] : {BUFFER}
          spmd.start(%receiving)
          spmd.start(%sending)
          spmd.waitAll(%c2_i32, %reqs, %none)
        }}
        %position = spmd.waitAny(%c2_i32, %reqs)
        %kept = memref.load %reqs[%c1] : {PAIR}
        %stays = spmd.reqIsPersistent(%kept)
        %null = spmd.reqNull()
        %is_not = spmd.reqIsPersistent(%null)
        spmd.wait(%kept)
        spmd.reqFree(%sending)
        spmd.reqFree(%receiving)
    """, store(3, "%position"), store_flag(4, "%stays"), store_flag(5, "%is_not")),
    Case("freed_sends_go_on", lambda p: p.from_left[:6:2] + p.from_left[:2],
         view("%even", "%send", 0, 3, 2), view("%rest", "%recv", 3, 2, 1), f"""
        %first = spmd.send(%comm, %even, %right, %c1_i32) {LATER}
        spmd.reqFree(%first)
        %second = spmd.send(%comm, %send, %c2_i64, %int, %right, %c2_i32) {PERSISTENT}
        spmd.start(%second)
        spmd.reqFree(%second)
        spmd.recv(%comm, %recv, %c3_i64, %int, %left, %c1_i32)
        spmd.recv(%comm, %rest, %left, %c2_i32)
        spmd.barrier(%comm)
    """),
    Case("cancelled_receive", lambda p: [p.from_left[0], 1, 0], f"""
        %withdrawn = spmd.recv(%comm, %recv, %left, %c3_i32) {LATER}
        spmd.cancel(%withdrawn)
        %first = spmd.waitStatus(%withdrawn)
        %was = spmd.getStatusCancelled(%first)
        spmd.barrier(%comm)
        %second = spmd.sendrecv(%comm, %send, %c1_i64, %int, %right, %c3_i32,
                                %recv, %c1_i64, %int, %left, %c3_i32)
        %was_not = spmd.getStatusCancelled(%second)
    """, store_flag(1, "%was"), store_flag(2, "%was_not")),
    Case("requests_by_code", lambda p: [p.from_left[0], 0x2c000000], f"""
        %req = spmd.recv(%comm, %recv, %c1_i64, %int, %left, %c0_i32) {LATER}
        %code = spmd.toCode(%req) : i32
        spmd.send(%comm, %send, %c1_i64, %int, %right, %c0_i32)
        %again = spmd.fromCode(%code) : !spmd.req
        spmd.wait(%again)
        %null = spmd.fromCode(%c0_i32) : !spmd.req
        %null_code = spmd.toCode(%null) : i32
    """, store(1, "%null_code")),
]


def make_more_messages():
    return assemble(REQUESTS)
