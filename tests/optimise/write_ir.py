"""The program of some random loops, as IR text."""

from loops import ARRAYS, LENGTH, MIDDLE, PRIVATE, SYMMETRIC

GLOBAL = "memref<?xi64, #spmd.pgas>"
LOCAL = "memref<?xi64>"
PROLOGUE = f"""
memref.global "private" @global : memref<{LENGTH}xi64, #spmd.pgas> = dense<0>
func.func @nothing() {{
  return
}}
func.func @digest(%p: !llvm.ptr, %start: i64) -> i64 {{
  %a = "polygeist.pointer2memref"(%p) : (!llvm.ptr) -> {LOCAL}
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant {LENGTH} : index
  %odd = arith.constant 1000003 : i64
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%h = %start) -> (i64) {{
    %v = memref.load %a[%i] : {LOCAL}
    %m = arith.muli %h, %odd : i64
    %next = arith.addi %m, %v : i64
    scf.yield %next : i64
  }}
  return %sum : i64
}}
func.func @fill(%p: !llvm.ptr, %start: i64) {{
  %a = "polygeist.pointer2memref"(%p) : (!llvm.ptr) -> {LOCAL}
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant {LENGTH} : index
  scf.for %i = %c0 to %n step %c1 {{
    %j = arith.index_cast %i : index to i64
    %v = arith.addi %j, %start : i64
    memref.store %v, %a[%i] : {LOCAL}
  }}
  return
}}
"""


class Writer:
    def __init__(self, processes):
        self.processes, self.lines, self.count = processes, [], 0

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def number(self, value, kind="i64"):
        return self.value(f"arith.constant {value} : {kind}")

    def binary(self, op, left, right, kind="i64"):
        right = right if isinstance(right, str) else self.number(right, kind)
        return self.value(f"arith.{op} {left}, {right} : {kind}")

    def view(self, pointer, kind):
        return self.value(f'"polygeist.pointer2memref"({pointer}) : (!llvm.ptr) -> {kind}')

    def index(self, loop, access, counters, k):
        kind = f"i{loop.width}"
        total = self.number(MIDDLE + access.offset, kind)
        for step, counter in zip(access.steps, counters):
            total = self.binary(
                "addi", total, self.binary("muli", counter, k if step == "k" else step, kind), kind)
        if access.is_scattered:
            total = self.binary("xori", total, 5, kind)
        return self.value(f"arith.index_cast {total} : {kind} to index")

    def body(self, loop, counters, total, names):
        kind, target, value = f"i{loop.width}", names["target"], total
        low = counters[-1] if loop.width == 32 else self.value(
            f"arith.trunci {counters[-1]} : i64 to i32")
        if loop.period:
            target = self.binary("remsi", self.binary("addi", low, 40, "i32"), loop.period, "i32")
        for access in loop.accesses:
            place = f"{names[access.array]}[{self.index(loop, access, counters, names['k'])}]"
            dialect = "spmd" if access.is_remote else "memref"
            place += f" on {target} : {GLOBAL}" if access.is_remote else f" : {LOCAL}"
            if not access.writes:
                value = self.value(f"{dialect}.load {place}")
            elif access.is_conditional:
                odd = self.value(f"arith.trunci {counters[-1]} : {kind} to i1")
                self.lines += [f"scf.if {odd} {{", f"{dialect}.store {value}, {place}", "}"]
            else:
                self.lines.append(f"{dialect}.store {value}, {place}")
            if loop.computes:
                value = total = self.binary("addi", self.binary("muli", total, 31),
                                            self.binary("addi", value, 1))
        if loop.obstacle:
            self.lines.append({"call": "func.call @nothing() : () -> ()",
                               "fence": "spmd.fence(%world)"}[loop.obstacle])
        return total

    def nest(self, loop, counters, total, names):
        if len(counters) == len(loop.ranges):
            return self.body(loop, counters, total, names)
        kind, (first, _, step) = f"i{loop.width}", loop.ranges[len(counters)]
        end, start, stride = names[len(counters)], self.number(first, kind), self.number(step, kind)
        counter, carried, result = self.name(), self.name(), self.name()
        inner = carried if loop.computes else total
        if step > 0 and loop.form < 2:
            self.lines.append(f"{result} = scf.for {counter} = {start} to {end} step {stride} "
                              f"iter_args({carried} = {total}) -> (i64) : {kind} {{"
                              if loop.computes else
                              f"scf.for {counter} = {start} to {end} step {stride} : {kind} {{")
            last = self.nest(loop, [*counters, counter], inner, names)
            self.lines += [f"scf.yield {last} : i64"] * loop.computes + ["}"]
            return result if loop.computes else total
        seen, kept = self.name(), self.name()
        self.lines.append(f"{result}:2 = scf.while ({seen} = {start}, {kept} = {total}) : "
                          f"({kind}, i64) -> (i64, {kind}) {{")
        predicate = "ne" if loop.form == 3 else "slt" if step > 0 else "sgt"
        runs = self.value(f"arith.cmpi {predicate}, {seen}, {end} : {kind}")
        self.lines += [f"scf.condition({runs}) {kept}, {seen} : i64, {kind}", "} do {",
                       f"^bb0({carried}: i64, {counter}: {kind}):"]
        last = self.nest(loop, [*counters, counter], carried, names)
        self.lines += [f"scf.yield {self.binary('addi', counter, stride, kind)}, "
                       f"{last if loop.computes else carried} : {kind}, i64", "}"]
        if counters:
            return f"{result}#0" if loop.computes else total
        final = f"{result}#1"
        if loop.width == 32:
            final = self.value(f"arith.extsi {final} : i32 to i64")
        return self.binary("addi", f"{result}#0", final)

    def transfer(self, loop, names, moment):
        """Between the first elements of `staged` and of `y`, which the loop never reaches."""
        if not loop.transfer.endswith(moment):
            return
        size = self.number(8, "index")
        size = self.binary("addi", size, 0, "index")
        remote, local = (self.value(
            f"memref.reinterpret_cast {view} to offset: [0], sizes: [{size}], strides: [1] : "
            f"{kind} to {kind}") for view, kind in ((names["staged"], GLOBAL), (names["y"], LOCAL)))
        operands = f"{local}, {remote}" if loop.transfer[:3] == "get" else f"{remote}, {local}"
        self.lines.append(f"spmd.{loop.transfer[:3]}({operands}, {names['target']})")

    def work(self, loop, names):
        names = dict(names)
        for name in (*ARRAYS, "staged"):
            names[name] = self.view(names[name], LOCAL if name in "xy" else GLOBAL)
        if loop.transfer and loop.form % 2:
            names["y"], own = self.view(names["inbox"], LOCAL), names["y"]
            moved, names = names, {**names, "y": own}
        else:
            moved = names
        for level, (first, count, step) in enumerate(loop.ranges):
            if loop.is_constant:
                names[level] = self.number(first + count * step, f"i{loop.width}")
        self.transfer(loop, moved, "before")
        total = self.nest(loop, [], self.number(7), names)
        self.transfer(loop, moved, "after")
        return total

    def function(self, number, loop):
        names = {name: f"%{name}" for name in (*ARRAYS, "staged", "inbox", "target", "k")}
        names.update({level: f"%end{level}" for level in range(len(loop.ranges))})
        parameters = ", ".join(f"{name}: {kind}" for name, kind in
                               zip(names.values(), parameter_types(loop)))
        self.lines += [f"func.func @loop{number}({parameters}) -> i64 {{",
                       "%world = spmd.commWorld()"]
        self.lines += [f"return {self.work(loop, names)} : i64", "}"]

    def call(self, number, loop):
        kind = f"i{loop.width}"
        is_caller = self.value(f"arith.cmpi eq, %rank, {self.number(loop.caller, 'i32')} : i32")
        result = self.value(f"scf.if {is_caller} -> (i64) {{")
        names = {name: self.value(f"llvm.getelementptr %{memory}[{offset}] : "
                                  "(!llvm.ptr) -> !llvm.ptr, i64")
                 for name, (memory, offset) in loop.memory.items()}
        names.update(staged="%staged", inbox="%inbox",
                     target=self.number((loop.caller + loop.distance) % self.processes, "i32"),
                     k=self.binary("addi", self.number(loop.k, kind), 0, kind))
        for level, (first, count, step) in enumerate(loop.ranges):
            names[level] = self.binary("addi", self.number(first, kind), count * step, kind)
        total = self.work(loop, names) if loop.is_inlined else self.value(
            f"func.call @loop{number}({', '.join(names.values())}) : "
            f"({', '.join(parameter_types(loop))}) -> i64")
        self.lines += [f"scf.yield {total} : i64", "} else {", "scf.yield %seed : i64", "}",
                       "spmd.quiet(%world)", "spmd.barrier(%world)"]
        for name in (*SYMMETRIC, *PRIVATE, "staged", "inbox"):
            result = self.value(f"func.call @digest(%{name}, {result}) : (!llvm.ptr, i64) -> i64")
        self.lines += [f'printf.print_format "loop {number} rank {{}}: {{}}\\n", %rank : i32, '
                       f"{result} : i64", "spmd.barrier(%world)"]

    def main(self, loops):
        self.lines += ["func.func @main() {", "spmd.init()", "%world = spmd.commWorld()",
                       "%rank = spmd.getRankInComm(%world)",
                       "%seed = arith.extsi %rank : i32 to i64"]
        size, length = self.number(8 * LENGTH), self.number(LENGTH, "index")
        for place, name in enumerate((*SYMMETRIC, *PRIVATE, "staged", "inbox")):
            maker, kind = f"spmd.malloc(%world, {size})", GLOBAL
            if name == "global":
                maker, kind = "memref.get_global @global", f"memref<{LENGTH}xi64, #spmd.pgas>"
            elif name in (*PRIVATE, "inbox"):
                maker, kind = f"memref.alloc({length})", LOCAL
            memory = self.value(f"{maker} : {kind}")
            start = self.binary("addi", self.binary("muli", "%seed", 100000), 1000 * place)
            self.lines += [
                f'%{name} = "polygeist.memref2pointer"({memory}) : ({kind}) -> !llvm.ptr',
                f"func.call @fill(%{name}, {start}) : (!llvm.ptr, i64) -> ()"]
        self.lines.append("spmd.barrier(%world)")
        for number, loop in enumerate(loops):
            self.call(number, loop)
        self.lines += ["spmd.finalize()", "return", "}"]


def parameter_types(loop):
    return ["!llvm.ptr"] * 6 + ["i32"] + [f"i{loop.width}"] * (1 + len(loop.ranges))


def write_ir(loops, processes):
    writer = Writer(processes)
    for number, loop in enumerate(loops):
        if not loop.is_inlined:
            writer.function(number, loop)
    writer.main(loops)
    return PROLOGUE + "\n".join(writer.lines) + "\n"
