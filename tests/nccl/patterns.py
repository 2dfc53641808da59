"""Programs for the NCCL target that are made from a pattern."""

import random


def write_main(lines):
    numbers = "".join(f"  %n{i} = arith.constant {i} : i32\n" for i in range(-1, 100))
    body = "".join(f"  {line}\n" for line in lines)
    return f"func.func @main() {{\n{numbers}{body}  return\n}}\n"


def write_on_world(*lines):
    return write_main(["spmd.init()", "%world = spmd.commWorld()",
                       "%rank = spmd.getRankInComm(%world)", *lines, "spmd.finalize()"])


def write_hybrid(first_started, first_ended):
    """Each model communicates, also when the other has not started or has ended."""
    def use(model, step):
        attribute = f"usedModel = {model} : i32"
        return [f"%world{step} = spmd.commWorld() {{{attribute}}}",
                f"%comm{step} = spmd.commDup(%world{step}) {{{attribute}}}",
                f'%add{step} = spmd.constReduceOp() {{stringAttr = "SUM", {attribute}}}',
                f"spmd.allreduce(%comm{step}, %value, %value, %add{step}) {{{attribute}}}",
                f"spmd.commDestroy(%comm{step}) {{{attribute}}}"]

    def call(name, model):
        return f"spmd.{name}() {{usedModel = {model} : i32}}"

    return write_main([
        "%value = memref.alloca() : memref<i32>", "memref.store %n1, %value[] : memref<i32>",
        call("init", first_started), *use(first_started, 0), call("init", 1 - first_started),
        *use(0, 1), *use(1, 2), call("finalize", first_ended), *use(1 - first_ended, 3),
        call("finalize", 1 - first_ended), "%sum = memref.load %value[] : memref<i32>",
        r'printf.print_format "{}\n", %sum : i32'])


def write_crossing():
    """Rank 0 leaves a long message of model 0 pending, and blocks in model 1 until it has come.

    Before that it offers a message to rank 2, which has nothing of model 0 under way.
    """
    kind = "memref<400000xi32>"

    def on_rank(step, rank, *lines):
        return [f"%is{step} = arith.cmpi eq, %rank, %n{rank} : i32", f"scf.if %is{step} {{",
                *lines, "}"]

    lines = [f"spmd.init() {{usedModel = {model} : i32}}" for model in range(2)]
    lines += ["%own = spmd.commWorld()", "%other = spmd.commWorld() {usedModel = 1 : i32}",
              "%rank = spmd.getRankInComm(%own)", "%last = arith.constant 399999 : index",
              f"%data = memref.alloca() : {kind}", f"memref.store %n7, %data[%last] : {kind}"]
    for step, blocks in enumerate(("spmd.barrier(%other)", "%copy = spmd.commDup(%other)")):
        lines += on_rank(f"{step}_0", 0,
                         "%late = spmd.send(%own, %data, %n2, %n0) {isBlocking = false}",
                         "%early = spmd.send(%own, %data, %n1, %n0) {isBlocking = false}", blocks,
                         "spmd.wait(%early)", "spmd.wait(%late)")
        receive = [f"memref.store %n0, %data[%last] : {kind}", "spmd.recv(%own, %data, %n0, %n0)",
                   f"%got = memref.load %data[%last] : {kind}",
                   r'printf.print_format "{}\n", %got : i32']
        lines += on_rank(f"{step}_1", 1, *receive, blocks)
        lines += on_rank(f"{step}_2", 2, blocks, *receive)
    return write_main(lines + [f"spmd.finalize() {{usedModel = {i} : i32}}" for i in range(2)])


def write_tangle(seed, size, count):
    """Messages and collectives that each process starts in an order of its own, and what it prints.

    Only the collectives of one communicator keep their order. Half of the receives come after
    all else that the process starts, so that their messages may be early.
    """
    generator = random.Random(seed)
    later = "{isBlocking = false}"
    messages, expected = [[] for _ in range(size)], []
    collectives = {"%world": [], "%copy": [], "%half": []}
    for i in range(count):
        source, target = generator.randrange(size), generator.randrange(size)
        comm = generator.choice(["%world", "%copy"])
        messages[source].append((f"send({comm}, %a{i}, %n{target}, %n{i})", i, False))
        messages[target].append((f"recv({comm}, %b{i}, %n{source}, %n{i})", i, True))
        expected.append(f"{target} has {source + i} from {i}")
    for i in range(count, count + count // 3):
        comm = generator.choice(list(collectives))
        collectives[comm].append((f"allreduce({comm}, %a{i}, %b{i}, %add)", i, True))
        for rank in range(size):
            members = range(rank % 2, size, 2) if comm == "%half" else range(size)
            expected.append(f"{rank} has {sum(member + i for member in members)} from {i}")
    lines = ['%add = spmd.constReduceOp() {stringAttr = "SUM"}', "%copy = spmd.commDup(%world)",
             "%colour = arith.remsi %rank, %n2 : i32",
             "%half = spmd.commSplit(%world, %colour, %n0)"]
    for i in range(count + count // 3):
        lines += [f"%a{i} = memref.alloca() : memref<i32>",
                  f"%b{i} = memref.alloca() : memref<i32>",
                  f"%own{i} = arith.addi %rank, %n{i} : i32",
                  f"memref.store %own{i}, %a{i}[] : memref<i32>"]
    for rank in range(size):
        queues = [list(queue) for queue in collectives.values()]
        queues += [[message] for message in messages[rank]]
        turns = [queue for queue in queues for _ in queue]
        generator.shuffle(turns)
        steps = [queue.pop(0) for queue in turns]
        late = [step for step in steps if step[0].startswith("recv") and generator.random() < 0.5]
        early = [step for step in steps if step not in late]
        lines += [f"%is{rank} = arith.cmpi eq, %rank, %n{rank} : i32", f"scf.if %is{rank} {{"]
        lines += [f"%request{n} = spmd.{step[0]} {later}" for n, step in enumerate(early)]
        lines += [f"spmd.{step[0]}" for step in late]
        order = generator.sample(range(len(early)), len(early))
        lines += [f"spmd.wait(%request{n})" for n in order]
        for i in (i for _, i, receives in steps if receives):
            lines += [f"%got{i} = memref.load %b{i}[] : memref<i32>",
                      f'printf.print_format "{rank} has {{}} from {i}\\n", %got{i} : i32']
        lines.append("}")
    return write_on_world(*lines, "spmd.commDestroy(%half)", "spmd.commDestroy(%copy)"), expected
