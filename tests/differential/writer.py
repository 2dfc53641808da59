"""Writes cases as one program. For each, every process digests its buffers; rank 0 prints all."""

import random
import re

from data import STEPS, Storage, write_function, write_helpers
from plan import COMMUNICATORS, MESSAGES, TYPES

LATER = "{isBlocking = false}"
ROOTED = ("bcast", "reduce", "scatter", "gather")
TWO_COUNTS = ("scatter", "gather", "allgather", "alltoall")
WIDE_SEND = ("reduceScatter", "scatter", "alltoall")
WIDE_RECV = ("gather", "allgather", "alltoall")
REQUESTS = "memref<3x!spmd.req>"

# Each leaves something that it learnt in the i32 %note.
INTERLUDES = {
    "nothing": "%note = arith.constant 0 : i32",
    "barrier": """
        spmd.barrier(%comm)
        %note = arith.constant 0 : i32
    """,
    "second_collective": f"""
        %second = spmd.barrier(%comm) {LATER}
        spmd.wait(%second)
        %note = arith.constant 0 : i32
    """,
    "message": """
        %int = spmd.constDatatype() {typeAttr = i32}
        %cell = memref.alloca() : memref<1xi32>
        memref.store %rank, %cell[%c0] : memref<1xi32>
        spmd.sendrecv(%comm, %cell, %c1_i64, %int, %right, %c1_i32,
                      %cell, %c1_i64, %int, %left, %c1_i32)
        %note = memref.load %cell[%c0] : memref<1xi32>
    """,
}

NOTE_STATUS = """
    %source = spmd.getStatusSource(%status)
    %tag = spmd.getStatusTag(%status)
    %long = spmd.getStatusCount(%status, %type)
    %received = arith.trunci %long : i64 to i32
    %scaled = arith.muli %source, %c1000003_i32 : i32
    %envelope = arith.addi %scaled, %tag : i32
    %note = arith.xori %envelope, %received : i32
"""

# Each sets %done to the number of requests that it completed.
COMPLETIONS = {
    "waitAll": "spmd.waitAll(%c3_i32, %requests, %statuses)\n%done = arith.constant 2 : i32",
    "waitAny": "spmd.waitAny(%c3_i32, %requests)\n%done = arith.constant 1 : i32",
    "waitSome": "%done = spmd.waitSome(%c3_i32, %requests, %indices, %statuses)",
    "testAll": "%flag = spmd.testAll(%c3_i32, %requests, %statuses)\n"
               "%done = arith.select %flag, %c2_i32, %c0_i32 : i32",
    "testAny": "%position, %flag = spmd.testAny(%c3_i32, %requests)\n"
               "%done = arith.extui %flag : i1 to i32",
    "testSome": "%done = spmd.testSome(%c3_i32, %requests, %indices, %statuses)",
}


def write_amount(case, storage):
    """The count and datatype, or nothing if the case wants that and the buffer implies them."""
    is_implied = (storage.layout not in ("whole", "pointer") and not storage.is_wide
                  and TYPES[case.datatype] == case.datatype and case.operation not in TWO_COUNTS)
    return "" if case.omits_count and is_implied else f", %c{case.count}_i64, %type"


def write_collective(case, send, recv):
    amount = write_amount(case, recv if case.operation == "reduceScatter" else send)
    operands = f"%send_view{amount if case.operation in TWO_COUNTS else ''}, "
    operands += f"%{recv.name}_view{amount}"
    if case.operator:
        yield f'%operator = spmd.constReduceOp() {{stringAttr = "{case.operator}"}}'
        operands += ", %operator"
    call = f"spmd.{case.operation}(%comm, {operands}{', %root' * (case.operation in ROOTED)})"
    yield call if case.is_blocking else f"%request = {call} {LATER}"
    yield INTERLUDES[case.interlude]
    yield "" if case.is_blocking else "spmd.wait(%request)"


def write_completion(operation):
    return f"""
        %requests = memref.alloca() : {REQUESTS}
        %statuses = memref.alloca() : memref<3x!spmd.status>
        %indices = memref.alloca() : memref<3xi32>
        %null = spmd.reqNull()
        memref.store %receiving, %requests[%c0] : {REQUESTS}
        memref.store %null, %requests[%c1] : {REQUESTS}
        memref.store %sending, %requests[%c2] : {REQUESTS}
        %total = scf.while (%so_far = %c0_i32) : (i32) -> i32 {{
    """, COMPLETIONS[operation], f"""
        %now = arith.addi %so_far, %done : i32
        %again = arith.cmpi slt, %now, %c2_i32 : i32
        scf.condition(%again) %now : i32
        }} do {{
        ^body(%carried: i32):
        scf.yield %carried : i32
        }}
        %spent = memref.load %requests[%c0] : {REQUESTS}
        %is_spent = spmd.reqIsNull(%spent)
        %note = arith.select %is_spent, %total, %c-1_i32 : i32
    """


def write_message(case, send, recv):
    tag = f"%c{2 + case.salt % 32766}_i32"
    sending = f"spmd.send(%comm, %send_view{write_amount(case, send)}, %right, {tag})"
    receiving = f"spmd.recv(%comm, %recv_view{write_amount(case, recv)}, %left, {tag})"
    both = f"""
        %status = spmd.sendrecv(%comm, %send_view, %c{case.count}_i64, %type, %to, {tag},
                                %recv_view, %c{case.count}_i64, %type, %from, {tag})
    """
    if case.operation in COMPLETIONS:
        return [f"%receiving = {receiving} {LATER}", f"%sending = {sending} {LATER}",
                *write_completion(case.operation)]
    return {
        "isend": [f"%request = {sending} {LATER}", receiving, "spmd.wait(%request)",
                  INTERLUDES["nothing"]],
        "irecv": [f"%request = {receiving} {LATER}", sending,
                  "%status = spmd.waitStatus(%request)", NOTE_STATUS],
        "buffered": [sending + " {isBuffered = true}", receiving, INTERLUDES["nothing"]],
        "two_tags": [f"%request = {sending} {LATER}", INTERLUDES["message"], receiving,
                     "spmd.wait(%request)"],
        "sendrecv": [both.replace("%to", "%right").replace("%from", "%left"), NOTE_STATUS],
        "line": ["""
            %wraps_right = arith.cmpi sle, %right, %rank : i32
            %wraps_left = arith.cmpi sge, %left, %rank : i32
            %to = arith.select %wraps_right, %c-2_i32, %right : i32
            %from = arith.select %wraps_left, %c-2_i32, %left : i32
        """, both, NOTE_STATUS],
    }[case.operation]


def write_mask(case):
    """Logical operators get zeros often. A lone operand is passed on as it is, so then 0 or 1."""
    if case.operator not in ("LAND", "LOR", "LXOR") or case.datatype == "i1":
        return "%mask = arith.constant -1 : i64"
    if case.operation in ("scan", "exscan"):
        return "%mask = arith.constant 1 : i64"
    return """
        %is_alone = arith.cmpi eq, %size, %c1_i32 : i32
        %mask = arith.select %is_alone, %c1_i64, %c6_i64 : i64
    """


def write_defined_end(case, recv):
    """Sets %defined to the end of the memory whose contents the operation defines."""
    if case.operation == "exscan":
        return f"""
            %is_first = arith.cmpi eq, %rank, %c0_i32 : i32
            %defined = arith.select %is_first, %c0, %{recv.name}_extent : index
        """
    if case.operation == "reduceScatter" and not case.recv:
        offset, stride = STEPS[recv.layout]
        return f"%defined = arith.constant {offset + stride * case.count} : index"
    return f"%defined = arith.addi %{recv.name}_extent, %c0 : index"


def write_round(case, send, recv):
    """One round, from %salt to the digest of the receive buffer."""
    for storage in dict.fromkeys((send, recv)):
        yield from storage.write_start()
    write_operation = write_message if case.operation in MESSAGES else write_collective
    yield from write_operation(case, send, recv)
    yield """
        %long_note = arith.extsi %note : i32 to i64
        %noted = func.call @mix(%salt, %long_note) : (i64, i64) -> i64
    """
    if case.recv:
        # To save time, a large send buffer is not checked for damage.
        yield from send.write_end("%noted", "%c0" if case.is_large else None)
    yield write_defined_end(case, recv)
    yield from recv.write_end("%send_digest" if case.recv else "%noted", "%defined")


def write_case(number, case):
    """A function with a round for each root. Each round's digest seeds the next one's data."""
    wide_send, wide_recv = case.operation in WIDE_SEND, case.operation in WIDE_RECV
    send = Storage("send", case, case.send, wide_send or (wide_recv and not case.recv))
    recv = Storage("recv", case, case.recv, wide_recv) if case.recv else send
    rounds = "%size" if case.operation in ROOTED and not case.is_large else "%c1_i32"
    function = write_function(f"private @case{number}(%comm: !spmd.comm, %seed: i64) -> i64", f"""
        %rank = spmd.getRankInComm(%comm)
        %size = spmd.getSizeOfComm(%comm)
        %members = arith.index_cast %size : i32 to index
        %type = spmd.constDatatype() {{typeAttr = {case.datatype}}}
        %distance = arith.remsi %c{1 + case.salt % 3}_i32, %size : i32
        %ahead = arith.addi %rank, %distance : i32
        %right = arith.remsi %ahead, %size : i32
        %wrapped = arith.addi %rank, %size : i32
        %behind = arith.subi %wrapped, %distance : i32
        %left = arith.remsi %behind, %size : i32
        %first = func.call @mix(%seed, %c{case.salt}_i64) : (i64, i64) -> i64
    """, write_mask(case), f"""
        %digest = scf.for %round = %c0_i32 to {rounds} step %c1_i32
            iter_args(%salt = %first) -> i64 : i32 {{
        %turned = arith.addi %round, %c{case.salt % 1000}_i32 : i32
        %root = arith.remsi %turned, %size : i32
    """, *write_round(case, send, recv), f"""
        scf.yield %{recv.name}_digest : i64
        }}
        return %digest : i64
    """)
    globals_ = "".join(storage.write_global() for storage in dict.fromkeys((send, recv)))
    return f"// {case}\n{globals_}{give_to_model(function, case.model)}"


def give_to_model(text, model):
    def add_attribute(match):
        others = f", {match[2]}" if match[2] else ""
        return f"{match[1]} {{usedModel = {model} : i32{others}}}"
    return re.sub(r"(spmd\.\w+\([^)]*\))(?: \{([^}]*)\})?", add_attribute, text) if model else text


def write_communicators(chooser, model):
    """A split with uneven, reordered parts that leaves a rank out, and the other kinds."""
    stride = chooser.choice((2, 3))
    text = f"""
        spmd.init()
        %world@ = spmd.commWorld()
        %self@ = spmd.commSelf()
        %rank@ = spmd.getRankInComm(%world@)
        %size@ = spmd.getSizeOfComm(%world@)
        %third@ = arith.remsi %rank@, %c3_i32 : i32
        %is_apart@ = arith.cmpi eq, %third@, %c{chooser.randrange(3)}_i32 : i32
        %is_out@ = arith.cmpi eq, %rank@, %c{chooser.randrange(3, 7)}_i32 : i32
        %part@ = arith.select %is_apart@, %c{chooser.randrange(1, 999)}_i32, %c0_i32 : i32
        %colour@ = arith.select %is_out@, %c-1_i32, %part@ : i32
        %scattered@ = arith.muli %rank@, %c{-chooser.randrange(1, 5)}_i32 : i32
        %key@ = arith.remsi %scattered@, %c5_i32 : i32
        %split@ = spmd.commSplit(%world@, %colour@, %key@)
        %last@ = arith.subi %size@, %c1_i32 : i32
        %start@ = arith.remsi %last@, %c{stride}_i32 : i32
        %taken@ = arith.ceildivsi %size@, %c{stride}_i32 : i32
        %strided@ = spmd.commSplitStrided(%world@, %start@, %c{stride}_i32, %taken@)
        %duplicate@ = spmd.commDup(%world@)
    """
    return give_to_model(text.replace("@", str(model)), model)


def list_slots(cases):
    """What each printed digest belongs to: a case's number, and a communicator."""
    return [(number, name) for number, case in enumerate(cases) for name in case.communicators]


def write_call(slot, number, name, model, digests):
    return give_to_model(f"""
        %is_out_of{slot} = spmd.commIsNull(%{name}{model})
        %digest{slot} = scf.if %is_out_of{slot} -> i64 {{
          scf.yield %c0_i64 : i64
        }} else {{
          %digest = func.call @case{number}(%{name}{model}, %seed) : (!spmd.comm, i64) -> i64
          scf.yield %digest : i64
        }}
        memref.store %digest{slot}, %own[%c{slot}] : {digests}
    """, model)


def write_report(slots):
    return f"""
        %processes = arith.index_cast %size0 : i32 to index
        %all = memref.alloc(%processes) : memref<?x{slots}xi64>
        %long = spmd.constDatatype() {{typeAttr = i64}}
        spmd.gather(%world0, %own, %c{slots}_i64, %long, %all, %c{slots}_i64, %long, %c0_i32)
        %is_root = arith.cmpi eq, %rank0, %c0_i32 : i32
        %printed = arith.select %is_root, %processes, %c0 : index
        scf.for %slot = %c0 to %c{slots} step %c1 {{
          scf.for %process = %c0 to %printed step %c1 {{
            %digest = memref.load %all[%process, %slot] : memref<?x{slots}xi64>
            printf.print_format "{{}} {{}} {{}}\\n", %slot : index, %process : index, %digest : i64
          }}
        }}
        memref.dealloc %all : memref<?x{slots}xi64>
    """


def write_ending(model):
    made = [name for name in COMMUNICATORS if name != "self"]
    return give_to_model("".join(f"""
        %lacks_{name}{model} = spmd.commIsNull(%{name}{model})
        scf.if %lacks_{name}{model} {{
        }} else {{
          spmd.commDestroy(%{name}{model})
        }}
    """ for name in made), model)


def write_program(cases, seed, models):
    chooser = random.Random(seed)
    slots = list_slots(cases)
    digests = f"memref<{len(slots)}xi64>"
    main = write_function(
        "@main()", *(write_communicators(chooser, model) for model in range(models)),
        f"%own = memref.alloca() : {digests}", "%seed = arith.extsi %rank0 : i32 to i64",
        *(write_call(slot, number, name, cases[number].model, digests)
          for slot, (number, name) in enumerate(slots)),
        write_report(len(slots)), *map(write_ending, range(models)),
        *(give_to_model("spmd.finalize()", model) for model in range(models)), "return")
    return "\n".join([*write_helpers(), *map(write_case, range(len(cases)), cases), main])
