"""Programs that are too large to write out, each with a faulty twin: run_shapes.py PROVE"""
import sys

from run_cases import expand, problems

TYPE = "(!spmd.comm, i32, memref<1xi32>) -> i32"


def function(index, body):
    return (f"func.func private @f{index}(%w: !spmd.comm, %x: i32, %m: memref<1xi32>) -> i32 {{\n"
            f"%c = arith.constant 0 : index\n{body}}}\n")


def call(result, index, argument):
    return f"%{result} = func.call @f{index}(%w, %{argument}, %m) : {TYPE}\n"


def caller(argument, buffer):
    return (f"// main\nmemref.store %{buffer}, %a[%c0] : memref<1xi32>\n"
            f"%out = func.call @f0(%world, %{argument}, %a) : {TYPE}\n")


def doubling(leaf):
    """2^40 calls, which only summaries can cover."""
    return "".join(function(i, call("y", i + 1, "x") + call("z", i + 1, "y") + "return %z : i32\n")
                   for i in range(40)) + function(40, leaf)


def chain(leaf):
    return "".join(function(i, call("y", i + 1, "x") + "return %y : i32\n")
                   for i in range(20000)) + function(20000, leaf)


def cycle(tested, mark):
    """Each function calls the next, and may start again at the first."""
    count = 3000

    def body(value, rest):
        return ("%k = arith.constant 9 : i32\n%r = spmd.getRankInComm(%w)\n"
                f"%go = arith.cmpi sgt, %{value}, %k : i32\n%less = arith.subi %x, %k : i32\n"
                f"scf.if %go {{ {call('z', 0, 'less')} }}\n{rest}return %x : i32\n")

    return ("".join(function(i, body("x", call("y", i + 1, "x"))) for i in range(count))
            + function(count, body(tested, f"spmd.barrier(%w) {mark}\n")))


def nested_loops(value, mark):
    depth = 40
    return ("%n = arith.index_cast %size : i32 to index\n"
            "memref.store %k0, %a[%c0] : memref<1xi32>\n"
            + "".join(f"scf.for %level{i} = %c0 to %n step %c1 {{\n" for i in range(depth))
            + f"%x = memref.load %a[%c0] : memref<1xi32>\nbarrier_if %x {mark}\n"
            + f"%y = arith.addi %x, %{value} : i32\nmemref.store %y, %a[%c0] : memref<1xi32>\n"
            + "}\n" * depth)


def else_chain(last, mark=""):
    return "".join(f"%v{i} = arith.constant {i} : i32 %is{i} = arith.cmpi eq, %rank, %v{i} : i32\n"
                   f"scf.if %is{i} {{ spmd.barrier(%world) }} else {{ {mark if i == 499 else ''}\n"
                   for i in range(500)) + last + "}\n" * 500


def own_cells(form, subject, stored, tested, mark):
    """Each of 300 arms stores to a cell of its own, and one cell decides a barrier afterwards."""
    arms = range(300)
    store = [f"memref.store %{stored if i == 250 else 'k1'}, %cell{i}[%c0] : memref<1xi32>\n"
             for i in arms]
    test = [f"%v{i} = arith.constant {i} : i32 %is{i} = arith.cmpi ne, %{subject}, %v{i} : i32\n"
            for i in arms]
    forms = {
        "else": "".join(f"{test[i]}scf.if %is{i} {{\n" for i in arms)
                + "".join(f"}} else {{ {store[i]} }}\n" for i in reversed(arms)),
        "nest": "".join(f"{test[i]}scf.if %is{i} {{ {store[i]}" for i in arms) + "}\n" * len(arms),
        "switch": f"%index = arith.index_cast %{subject} : i32 to index\nscf.index_switch %index\n"
                  + "".join(f"case {i} {{ {store[i]} scf.yield }}\n" for i in arms)
                  + "default { }\n",
    }
    return ("".join(f"%cell{i} = memref.alloca() : memref<1xi32>\n"
                    f"memref.store %k0, %cell{i}[%c0] : memref<1xi32>\n" for i in arms)
            + "memref.store %k0, %a[%c0] : memref<1xi32>\n" + forms[form]
            + f"%x = memref.load %{tested}[%c0] : memref<1xi32>\nbarrier_if %x {mark}\n")


def flags(second, mark):
    """As structuring writes many early returns, and then a branch on the rank that joins again."""
    return ("%no = arith.constant false\n%yes = arith.constant true\n%go0 = arith.constant true\n"
            + "".join(f"%go{i + 1} = scf.if %go{i} -> i1 {{ spmd.allreduce(%world, %a, %b, %max)\n"
                      "%x = memref.load %b[%c0] : memref<1xi32>\n"
                      "%on = arith.cmpi slt, %x, %k9 : i32\n"
                      "scf.yield %on : i1 } else { scf.yield %no : i1 }\n" for i in range(100))
            + "%even = arith.xori %odd, %yes : i1\n%low = arith.cmpi slt, %parity, %k1 : i32\n"
            + "%ways:2 = scf.if %go100 -> (i1, i1) {\n"
            + f"scf.yield %odd, %{second} : i1, i1 }} else {{ scf.yield %no, %no : i1, i1 }}\n"
            + "%met = arith.select %ways#0, %yes, %ways#1 : i1\n"
            + f"scf.if %met {{ spmd.barrier(%world) }} {mark}\n")


def aborting_chain(last):
    return ("".join(f"%v{i} = arith.constant {i} : i32 %is{i} = arith.cmpi eq, %rank, %v{i} : i32\n"
                    f"scf.if %is{i} {{ spmd.abort(%world, %k1) }} else {{ spmd.barrier(%world)\n"
                    for i in range(1000, 1500)) + last + "}\n" * 500)


def escapes():
    """Cases that start with so many calls of outside code that one list holds what has escaped."""
    cell = "memref<1xi32>"

    def give(name):
        return f"func.call @outside(%{name}) : ({cell}) -> ()\n"

    def put(value, name):
        return f"memref.store %{value}, %{name}[%c0] : {cell}\n"

    def test(name):
        return f"%x = memref.load %{name}[%c0] : {cell}\nbarrier_if %x MARK\n"

    # Too costly to follow at each call. It reads the cell between two calls of outside code.
    signature = f"({cell}, {cell}, {cell}) -> i32"
    relays = "".join(
        f"func.func private @relay{i}(%read: {cell}, %other: {cell}, %last: {cell}) -> i32 {{\n"
        + f"%y = func.call @relay{i + 1}(%read, %other, %last) : {signature}\n"
        + f"%z = func.call @relay{i + 1}(%read, %other, %last) : {signature}\n"
        + "return %z : i32 }\n" for i in range(20))
    relays += (f"func.func private @relay20(%read: {cell}, %other: {cell}, %last: {cell}) -> i32 {{"
               + "\n%c0 = arith.constant 0 : index\n%k1 = arith.constant 1 : i32\n"
               + put("k1", "read") + give("other") + f"%x = memref.load %read[%c0] : {cell}\n"
               + give("last") + "return %x : i32 }\n")

    def relay(result, read="cell1", last="cell0"):
        return f"%{result} = func.call @relay0(%{read}, %cell0, %{last}) : {signature}\n"

    start = (f"func.func private @outside({cell})\nfunc.func private @keep(memref<1x{cell}>)\n"
             + relays + "// main\n" + put("k1", "a")
             + "".join(f"%cell{i} = memref.alloca() : {cell}\n" + give(f"cell{i}")
                       for i in range(400)))
    loop = "%n = arith.index_cast %size : i32 to index\nscf.for %i = %c0 to %n step %c1 {\n"
    # CELL is %b in the correct case, and %a in its faulty twin.
    bodies = {
        "given": give("CELL") + test("a"),
        "given earlier": give("CELL") + put("k1", "a") + give("cell0") + test("a"),
        "given in an arm": f"scf.if %odd {{ {give('CELL')} }}\n" + test("a"),
        "written in an arm":
            give("CELL") + put("k1", "a") + f"scf.if %odd {{ {give('cell0')} }}\n" + test("a"),
        "written in an arm that aborts":
            give("CELL") + put("k1", "a")
            + f"scf.if %odd {{ {give('cell0')} spmd.abort(%world, %k1) }}\n"
            + give("cell0") + test("a"),
        "given in the round before":
            loop + put("k1", "a") + give("cell0") + test("a") + give("CELL") + put("k1", "a")
            + put("rank", "b") + "}\n",
        "linked later":
            f"%box = memref.alloca() : memref<1x{cell}>\n"
            + f"func.call @keep(%box) : (memref<1x{cell}>) -> ()\n"
            + f"memref.store %CELL, %box[%c0] : memref<1x{cell}>\n" + give("cell0") + test("a"),
        "written by a summary":
            give("CELL") + relay("early") + put("k1", "a") + relay("late") + test("a"),
        "given since a summary":
            relay("early") + give("CELL") + put("k1", "a") + relay("late") + test("a"),
        "written after a summary":
            give("CELL") + relay("early") + put("k1", "a") + give("cell0") + test("a"),
        "given by a summary": relay("out", "a", "CELL") + "barrier_if %out MARK\n",
    }
    return {f"escapes, {name}, %{given}":
            start + body.replace("CELL", given).replace("MARK", mark)
            for name, body in bodies.items()
            for given, mark in (("b", ""), ("a", "// finds: collective-order"))}


def main():
    order = "// finds: collective-order"
    adds = ("%old = memref.load %m[%c] : memref<1xi32>\n%y = arith.addi %x, %old : i32\n"
            "memref.store %y, %m[%c] : memref<1xi32>\nreturn %y : i32\n")
    cases = {
        "summaries keep single values":
            doubling(adds) + caller("argc", "size") + "barrier_if %out\n",
        "summaries pass on an argument":
            doubling(adds) + caller("rank", "size") + f"barrier_if %out {order}\n",
        "summaries pass on memory":
            doubling(adds) + caller("argc", "rank") + f"barrier_if %out {order}\n",
        "summaries tell calls apart":
            doubling(adds) + caller("rank", "size")
            + "memref.store %size, %a[%c0] : memref<1xi32>\n"
            + f"%again = func.call @f0(%world, %argc, %a) : {TYPE}\nbarrier_if %again\n",
        "summaries with collectives": doubling("barrier_if %x\n" + adds) + caller("argc", "size"),
        "summaries that make communicators":
            doubling("%d = spmd.commDup(%w)\nspmd.commDestroy(%d)\n" + adds)
            + caller("argc", "size"),
        "a late call of a summary is checked":
            doubling(f"barrier_if %x {order}\n" + adds) + caller("argc", "size")
            + f"%again = func.call @f0(%world, %rank, %a) : {TYPE}\n",
        "deep calls": chain("barrier_if %x\n" + adds) + caller("size", "rank"),
        "deep calls, faulty": chain(f"barrier_if %x {order}\n" + adds) + caller("rank", "rank"),
        "cycle": cycle("x", "") + caller("argc", "size"),
        "cycle, faulty": cycle("r", order) + caller("argc", "size"),
        "nested loops": nested_loops("size", ""),
        "nested loops, faulty": nested_loops("rank", order),
        "else chain": else_chain("spmd.barrier(%world)\n"),
        "else chain, faulty": else_chain("", order),
        "flags": flags("even", ""),
        "flags that only the solver relates": flags("low", ""),
        "flags, faulty": flags("first", order),
        "aborting chain": aborting_chain(""),
        "aborting chain, faulty": aborting_chain(f"barrier_if %rank {order}\n"),
    }
    cases |= escapes()
    for form in ("else", "nest", "switch"):
        cases |= {
            f"own cells in {form}": own_cells(form, "argc", "size", "cell250", ""),
            f"own cells in {form}, other cell": own_cells(form, "argc", "rank", "cell251", ""),
            f"own cells in {form}, no cell": own_cells(form, "rank", "rank", "a", ""),
            f"own cells in {form}, value": own_cells(form, "argc", "rank", "cell250", order),
            f"own cells in {form}, path": own_cells(form, "rank", "size", "cell250", order),
        }
    failures = {name: problem for name, case in cases.items()
                if (problem := problems(sys.argv[1], expand(case), []))}
    for name, problem in failures.items():
        print(f"FAILED {name}: {problem}")
    return 1 if failures else 0


sys.exit(main())
