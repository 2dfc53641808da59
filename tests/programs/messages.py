"""Messages, and the operations that wait for or test them.

Everything is sent to the right, so a wildcard has only one message that it can match.
"""

from cases import BUFFER, UNTOUCHED, Case, assemble, store, view

ANY_TAG, NULL_PEER, NO_POSITION = -1, -2, -1
REQUESTS = "memref<3x!spmd.req>"
STATUSES = "memref<3x!spmd.status>"
LATER = "{isBlocking = false}"


def store_status(first, status):
    return f"""\
{status}_source = spmd.getStatusSource({status})
{status}_tag = spmd.getStatusTag({status})
{status}_long = spmd.getStatusCount({status}, %int)
{status}_count = arith.trunci {status}_long : i64 to i32
""" + store(first, f"{status}_source", f"{status}_tag", f"{status}_count")


def store_flag(position, flag):
    return f"{flag}_number = arith.extui {flag} : i1 to i32\n" + store(position, f"{flag}_number")


def spread(values, positions):
    placed = dict(zip(positions, values))
    return [placed.get(i, UNTOUCHED) for i in range(max(positions) + 1)]


MESSAGES = [
    Case("blocking_receive", lambda p: p.from_left[:3], f"""
        %req = spmd.send(%comm, %send, %c3_i64, %int, %right, %c5_i32) {LATER}
        spmd.recv(%comm, %recv, %c3_i64, %int, %left, %c5_i32)
        spmd.wait(%req)
    """),
    Case("blocking_send_without_count", lambda p: p.from_left, f"""
        %req = spmd.recv(%comm, %recv, %left, %c32767_i32) {LATER}
        spmd.send(%comm, %send, %right, %c32767_i32)
        spmd.wait(%req)
    """),
    Case("buffered_send_frees_its_buffer", lambda p: p.from_left, f"""
        spmd.send(%comm, %send, %right, %c0_i32) {{isBuffered = true}}
        memref.store %c0_i32, %send[%c0] : {BUFFER}
        spmd.recv(%comm, %recv, %left, %c0_i32)
    """),
    Case("buffered_send_completes_alone", lambda p: p.from_left, """
        %req = spmd.send(%comm, %send, %right, %c0_i32) {isBuffered = true, isBlocking = false}
        spmd.wait(%req)
        spmd.recv(%comm, %recv, %left, %c0_i32)
    """),
    # Far more than a library sends without waiting for the receiver.
    Case("large_buffered_sends", lambda p: [p.left, p.left + 49999], """
        %large = memref.alloc() : memref<50000xi32>
        scf.for %i = %c0 to %c50000 step %c1 {
          %offset = arith.index_cast %i : index to i32
          %value = arith.addi %rank, %offset : i32
          memref.store %value, %large[%i] : memref<50000xi32>
        }
        spmd.send(%comm, %large, %right, %c1_i32) {isBuffered = true}
        spmd.send(%comm, %large, %right, %c2_i32) {isBuffered = true}
        spmd.recv(%comm, %large, %left, %c2_i32)
        %head = memref.load %large[%c0] : memref<50000xi32>
        spmd.recv(%comm, %large, %left, %c1_i32)
        %tail = memref.load %large[%c49999] : memref<50000xi32>
        memref.dealloc %large : memref<50000xi32>
    """, store(0, "%head", "%tail")),
    Case("tags_select_and_order_is_kept", lambda p: [p.from_left[i] for i in (2, 0, 1)],
         *(view(f"%from{i}", "%send", i, 1, 1) + view(f"%to{i}", "%recv", i, 1, 1)
           for i in range(3)), f"""
        %a = spmd.send(%comm, %from0, %right, %c1_i32) {LATER}
        %b = spmd.send(%comm, %from1, %right, %c1_i32) {LATER}
        %c = spmd.send(%comm, %from2, %right, %c2_i32) {LATER}
        spmd.recv(%comm, %to0, %left, %c2_i32)
        spmd.recv(%comm, %to1, %left, %c1_i32)
        spmd.recv(%comm, %to2, %left, %c1_i32)
        spmd.wait(%a)
        spmd.wait(%b)
        spmd.wait(%c)
    """),
    Case("strided_to_strided", lambda p: spread(p.from_left[1::2], range(2, 14, 3)),
         view("%from", "%send", 1, 4, 2), view("%to", "%recv", 2, 4, 3), f"""
        %req = spmd.send(%comm, %from, %right, %c0_i32) {LATER}
        spmd.recv(%comm, %to, %left, %c0_i32)
        spmd.wait(%req)
    """),
    Case("short_message_into_a_box", lambda p: spread(p.from_left, (1, 3, 6, 8, 11)), f"""
        %box = memref.reinterpret_cast %recv to offset: [1], sizes: [3, 2], strides: [5, 2]
          : {BUFFER} to memref<3x2xi32, strided<[5, 2], offset: 1>>
        %req = spmd.recv(%comm, %box, %left, %c0_i32) {LATER}
        spmd.send(%comm, %send, %c5_i64, %int, %right, %c0_i32)
        spmd.wait(%req)
    """),
    Case("transposed_buffered_send", lambda p: [p.from_left[i] for i in (0, 3, 1, 4, 2, 5)], f"""
        %turned = memref.reinterpret_cast %send to offset: [0], sizes: [3, 2], strides: [1, 3]
          : {BUFFER} to memref<3x2xi32, strided<[1, 3]>>
        spmd.send(%comm, %turned, %right, %c0_i32) {{isBuffered = true}}
        spmd.recv(%comm, %recv, %left, %c0_i32)
    """),
    Case("empty_message", lambda p: [UNTOUCHED, p.left, 9, 0], f"""
        %req = spmd.recv(%comm, %recv, %c1_i64, %int, %left, %c-1_i32) {LATER}
        spmd.send(%comm, %send, %c0_i64, %int, %right, %c9_i32)
        %status = spmd.waitStatus(%req)
    """, store_status(1, "%status")),
    Case("null_peer", lambda p: [UNTOUCHED, NULL_PEER, ANY_TAG, 0], f"""
        spmd.send(%comm, %send, %c-2_i32, %c0_i32)
        spmd.send(%comm, %send, %c-2_i32, %c0_i32) {{isBuffered = true}}
        spmd.recv(%comm, %recv, %c-2_i32, %c0_i32)
        %req = spmd.recv(%comm, %recv, %c-2_i32, %c0_i32) {LATER}
        %status = spmd.waitStatus(%req)
    """, store_status(1, "%status")),
    Case("sendrecv_in_a_ring", lambda p: p.from_left[:2] + [UNTOUCHED, p.left, 6, 2], """
        %status = spmd.sendrecv(%comm, %send, %c2_i64, %int, %right, %c6_i32,
                                %recv, %c3_i64, %int, %left, %c-1_i32)
    """, store_status(3, "%status")),
    Case("sendrecv_in_a_line",
         lambda p: [p.from_left[0], p.left, 6, 1] if p.rank else [UNTOUCHED, NULL_PEER, ANY_TAG, 0],
         """
        %is_first = arith.cmpi eq, %rank, %c0_i32 : i32
        %is_last = arith.cmpi eq, %rank, %last : i32
        %from = arith.select %is_first, %c-2_i32, %left : i32
        %to = arith.select %is_last, %c-2_i32, %right : i32
        %status = spmd.sendrecv(%comm, %send, %c1_i64, %int, %to, %c6_i32,
                                %recv, %c1_i64, %int, %from, %c6_i32)
    """, store_status(1, "%status")),
]

# Apart from the others, because NCCL refuses it.
ANY_SOURCE = [
    Case("wildcards", lambda p: p.from_left[:2] + [UNTOUCHED, p.left, 41 + p.left, 2], f"""
        %tag = arith.addi %rank, %c41_i32 : i32
        %req = spmd.recv(%comm, %recv, %c3_i64, %int, %c-1_i32, %c-1_i32) {LATER}
        spmd.send(%comm, %send, %c2_i64, %int, %right, %tag)
        %status = spmd.waitStatus(%req)
    """, store_status(3, "%status")),
]

NULL_REQUESTS = f"""
    %reqs = memref.alloca() : {REQUESTS}
    %statuses = memref.alloca() : {STATUSES}
    %indices = memref.alloca() : memref<3xi32>
    %null = spmd.reqNull()
    memref.store %null, %reqs[%c0] : {REQUESTS}
    memref.store %null, %reqs[%c1] : {REQUESTS}
    memref.store %null, %reqs[%c2] : {REQUESTS}
"""


def make_completion_case(name, extra, *parts):
    """Requests 0 and 2 receive with tags 20 and 22, the second strided; request 1 is null.

    `parts` completes them and puts the tag of request i into %recv[8 + i]. Afterwards all are null.
    """
    def result(process):
        return (spread(process.from_left[:1] + process.from_left[:2], (0, 1, 3))
                + [1, 1, 1, UNTOUCHED] + extra)

    checks = [f"%after{i} = memref.load %reqs[%c{i}] : {REQUESTS}\n"
              f"%is_null{i} = spmd.reqIsNull(%after{i})\n" + store_flag(4 + i, f"%is_null{i}")
              for i in range(3)]
    return Case(name, result, NULL_REQUESTS,
                view("%one", "%recv", 0, 1, 1), view("%two", "%recv", 1, 2, 2), f"""
        %first = spmd.recv(%comm, %one, %left, %c20_i32) {LATER}
        %second = spmd.recv(%comm, %two, %left, %c22_i32) {LATER}
        memref.store %first, %reqs[%c0] : {REQUESTS}
        memref.store %second, %reqs[%c2] : {REQUESTS}
        spmd.send(%comm, %send, %c2_i64, %int, %right, %c22_i32)
        spmd.send(%comm, %send, %c1_i64, %int, %right, %c20_i32)
    """, *parts, *checks)


TAGS = [20, UNTOUCHED, 22]
NOTE_TAG = f"""
    %tag = spmd.getStatusTag(%status)
    %slot = arith.addi %position, %c8_i32 : i32
    %slot_index = arith.index_cast %slot : i32 to index
    memref.store %tag, %recv[%slot_index] : {BUFFER}
"""
NOTE_ALL_TAGS = f"""
    scf.for %i = %c0 to %c3 step %c2 {{
      %position = arith.index_cast %i : index to i32
      %status = memref.load %statuses[%i] : {STATUSES}
      {NOTE_TAG.strip()}
    }}
"""
NOTE_SOME_TAGS = f"""
    %end = arith.index_cast %completed : i32 to index
    scf.for %i = %c0 to %end step %c1 {{
      %position = memref.load %indices[%i] : memref<3xi32>
      %status = memref.load %statuses[%i] : {STATUSES}
      {NOTE_TAG.strip()}
    }}
"""


def until_both_complete(*parts):
    """A loop around IR that sets %completed to the number of requests that it completed."""
    return ("%total = scf.while (%so_far = %c0_i32) : (i32) -> i32 {", *parts, """
          %now = arith.addi %so_far, %completed : i32
          %again = arith.cmpi slt, %now, %c2_i32 : i32
          scf.condition(%again) %now : i32
        } do {
        ^body(%carried: i32):
          scf.yield %carried : i32
        }
    """, store(11, "%total"))


COMPLETIONS = [
    make_completion_case("wait_all", TAGS, "spmd.waitAll(%c3_i32, %reqs, %statuses)",
                         NOTE_ALL_TAGS),
    make_completion_case("wait_all_without_statuses", [], """
        %none = llvm.mlir.zero : !llvm.ptr
        spmd.waitAll(%c3_i32, %reqs, %none)
    """),
    make_completion_case("test_all", TAGS + [2], *until_both_complete("""
        %done = spmd.testAll(%c3_i32, %reqs, %statuses)
        %completed = arith.select %done, %c2_i32, %c0_i32 : i32
    """), NOTE_ALL_TAGS),
    make_completion_case("wait_any", TAGS, "scf.for %round = %c0 to %c2 step %c1 {",
                         "%position, %status = spmd.waitAny(%c3_i32, %reqs)", NOTE_TAG, "}"),
    make_completion_case("test_any", TAGS + [2], *until_both_complete("""
        %position, %done, %status = spmd.testAny(%c3_i32, %reqs)
        %completed = arith.extui %done : i1 to i32
        scf.if %done {
    """, NOTE_TAG, "}")),
    *(make_completion_case(f"{verb}_some", TAGS + [2], *until_both_complete(
        f"%completed = spmd.{verb}Some(%c3_i32, %reqs, %indices, %statuses)", NOTE_SOME_TAGS))
      for verb in ("wait", "test")),
    Case("no_active_request", lambda p: [NO_POSITION] * 4 + [1, 1], NULL_REQUESTS, """
        spmd.wait(%null)
        spmd.waitAll(%c0_i32, %reqs, %statuses)
        %waited = spmd.waitAny(%c3_i32, %reqs)
        %tested, %any = spmd.testAny(%c3_i32, %reqs)
        %waited_some = spmd.waitSome(%c3_i32, %reqs, %indices, %statuses)
        %tested_some = spmd.testSome(%c3_i32, %reqs, %indices, %statuses)
        %all = spmd.testAll(%c3_i32, %reqs, %statuses)
    """, store(0, "%waited", "%tested", "%waited_some", "%tested_some"),
         store_flag(4, "%any"), store_flag(5, "%all")),
    # Nothing is sent before the barrier, so no test can succeed.
    Case("tests_before_the_send", lambda p: [p.from_left[0], NO_POSITION, 0, 0, 0, 0],
         NULL_REQUESTS, f"""
        %req = spmd.recv(%comm, %recv, %c1_i64, %int, %left, %c0_i32) {LATER}
        memref.store %req, %reqs[%c1] : {REQUESTS}
        %position, %any = spmd.testAny(%c3_i32, %reqs)
        %some = spmd.testSome(%c3_i32, %reqs, %indices, %statuses)
        %all = spmd.testAll(%c3_i32, %reqs, %statuses)
        %kept = memref.load %reqs[%c1] : {REQUESTS}
        %is_null = spmd.reqIsNull(%kept)
        spmd.barrier(%comm)
        spmd.send(%comm, %send, %c1_i64, %int, %right, %c0_i32)
        spmd.wait(%kept)
    """, store(1, "%position", "%some"), store_flag(3, "%any"), store_flag(4, "%all"),
         store_flag(5, "%is_null")),
]


def make_any_source():
    return assemble(ANY_SOURCE)


def make_messages():
    return assemble(MESSAGES + COMPLETIONS)
