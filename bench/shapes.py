"""Correct SPMD modules of any size, each large in another way. All verify and run."""

from typing import Callable, Iterator

MODEL = "usedModel = 0 : i32"
BLOCKING = f"<{{isBlocking = true, {MODEL}}}>"
SIGNATURE = "(!spmd.comm, i32, memref<64xf64>) -> ()"
ALLREDUCE = ("(!spmd.comm, memref<64xf64>, memref<1xf64>, i64, !spmd.datatype, !spmd.reduceOp)"
             " -> !spmd.error")
INDICES = """\
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
"""
ONE = "  %one = arith.constant 1 : i64\n"
HANDLES = f"""\
  %type = "spmd.constDatatype"() <{{typeAttr = f64, {MODEL}}}> : () -> !spmd.datatype
  %max = "spmd.constReduceOp"() <{{stringAttr = "MAX", {MODEL}}}> : () -> !spmd.reduceOp
"""
MAIN_START = f"""\
func.func @main() -> i32 {{
  %e0 = "spmd.init"() <{{{MODEL}}}> : () -> !spmd.error
  %comm = "spmd.commWorld"() <{{{MODEL}}}> : () -> !spmd.comm
  %rank, %e1 = "spmd.getRankInComm"(%comm) <{{{MODEL}}}> : (!spmd.comm) -> (i32, !spmd.error)
{INDICES}\
  %start = arith.sitofp %rank : i32 to f64
  %data = memref.alloca() : memref<64xf64>
  scf.for %i = %c0 to %c64 step %c1 {{
    memref.store %start, %data[%i] : memref<64xf64>
  }}
"""
MAIN_END = f"""\
  %e2 = "spmd.finalize"() <{{{MODEL}}}> : () -> !spmd.error
  %zero = arith.constant 0 : i32
  return %zero : i32
}}
"""


def step_constants(index: int, tag: str) -> str:
    return f"""\
  %limit{tag} = arith.constant {index % 97 + 1}.5 : f64
  %owner{tag} = arith.constant {index % 5} : i32
"""


def step(tag: str, comm: str = "%comm") -> str:
    """One process works, and a value that an allreduce made uniform guards a barrier."""
    return f"""\
  %global{tag} = memref.alloca() : memref<1xf64>
  %mine{tag} = arith.cmpi eq, %rank, %owner{tag} : i32
  scf.if %mine{tag} {{
    scf.for %i = %c0 to %c64 step %c1 {{
      %x = memref.load %data[%i] : memref<64xf64>
      %y = arith.addf %x, %limit{tag} : f64
      memref.store %y, %data[%i] : memref<64xf64>
    }}
  }}
  %e0{tag} = "spmd.allreduce"({comm}, %data, %global{tag}, %one, %type, %max) \
{BLOCKING} : {ALLREDUCE}
  %top{tag} = memref.load %global{tag}[%c0] : memref<1xf64>
  %over{tag} = arith.cmpf ogt, %top{tag}, %limit{tag} : f64
  scf.if %over{tag} {{
    %e1{tag} = "spmd.barrier"({comm}) {BLOCKING} : (!spmd.comm) -> !spmd.error
  }}
"""


def call(index: int) -> str:
    return f"  func.call @f{index}(%comm, %rank, %data) : {SIGNATURE}\n"


def functions(size: int, callees: Callable[[int], list[int]]) -> Iterator[str]:
    for index in range(size):
        yield (f"func.func private @f{index}"
               "(%comm: !spmd.comm, %rank: i32, %data: memref<64xf64>) {\n"
               + INDICES + ONE + step_constants(index, "") + HANDLES + step("")
               + "".join(call(callee) for callee in callees(index) if callee < size)
               + "  return\n}\n")
    yield MAIN_START + call(0) + MAIN_END


def call_tree(size: int) -> Iterator[str]:
    """Functions in a binary call tree."""
    return functions(size, lambda index: [2 * index + 1, 2 * index + 2])


def call_chain(size: int) -> Iterator[str]:
    """Functions of which each calls the next."""
    return functions(size, lambda index: [index + 1])


def huge_function(size: int) -> Iterator[str]:
    """The bodies of those functions, one after another in @main."""
    yield MAIN_START + ONE + HANDLES
    for index in range(size):
        yield step_constants(index, f"_{index}") + step(f"_{index}")
    yield MAIN_END


def else_if_arms(size: int, subject: str, collective: Callable[[int], str]) -> Iterator[str]:
    """Not indented by depth, which would make the text grow with the square of the size."""
    for index in range(size):
        yield f"""\
  %case_{index} = arith.constant {index} : i32
  %is_{index} = arith.cmpi eq, {subject}, %case_{index} : i32
  %result_{index} = scf.if %is_{index} -> (f64) {{
    %weight = arith.constant {index % 97 + 1}.5 : f64
    %x = memref.load %data[%c0] : memref<64xf64>
    %y = arith.mulf %x, %weight : f64
    memref.store %y, %data[%c0] : memref<64xf64>
    %e = {collective(index)}
    scf.yield %y : f64
  }} else {{
"""
    yield f"  %e = {collective(size)}\n  scf.yield %start : f64\n  }}\n"
    for index in range(size - 1, 0, -1):
        yield f"  scf.yield %result_{index} : f64\n  }}\n"
    yield "  memref.store %result_0, %data[%c1] : memref<64xf64>\n"


def else_if_chain(size: int) -> Iterator[str]:
    """A chain on a value that all processes agree on, with different collectives in its arms."""
    barrier = f'"spmd.barrier"(%comm) {BLOCKING} : (!spmd.comm) -> !spmd.error'
    allreduce = (f'"spmd.allreduce"(%comm, %data, %global, %one, %type, %max) {BLOCKING}'
                 f" : {ALLREDUCE}")
    yield MAIN_START + ONE + HANDLES + f"""\
  %global = memref.alloca() : memref<1xf64>
  %e3 = {allreduce}
  %top = memref.load %global[%c0] : memref<1xf64>
  %command = arith.fptosi %top : f64 to i32
"""
    yield from else_if_arms(size, "%command", lambda index: barrier if index % 2 else allreduce)
    yield MAIN_END


def rank_chain(size: int) -> Iterator[str]:
    """An `else if` chain on the rank, whose arms all enter the same collective."""
    barrier = f'"spmd.barrier"(%comm) {BLOCKING} : (!spmd.comm) -> !spmd.error'
    yield MAIN_START
    yield from else_if_arms(size, "%rank", lambda index: barrier)
    yield MAIN_END


def communicators(size: int) -> Iterator[str]:
    """Splits of the world and duplicates of those, all made, then used, then destroyed."""
    yield MAIN_START + ONE + HANDLES
    for index in range(size):
        made = f"  %comm_{index}, %made_{index} ="
        if index % 4 == 3:
            yield (f'{made} "spmd.commDup"(%comm_{index - 1}) <{{{MODEL}}}>'
                   " : (!spmd.comm) -> (!spmd.comm, !spmd.error)\n")
            continue
        yield f"""\
  %parts_{index} = arith.constant {index + 2} : i32
  %colour_{index} = arith.remsi %rank, %parts_{index} : i32
{made} "spmd.commSplit"(%comm, %colour_{index}, %rank) <{{{MODEL}}}> \
: (!spmd.comm, i32, i32) -> (!spmd.comm, !spmd.error)
"""
    for index in range(size):
        yield step_constants(index, f"_{index}") + step(f"_{index}", f"%comm_{index}")
    for index in range(size):
        yield (f'  %freed_{index} = "spmd.commDestroy"(%comm_{index}) <{{{MODEL}}}>'
               " : (!spmd.comm) -> !spmd.error\n")
    yield MAIN_END


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    "call-tree": call_tree,
    "huge-function": huge_function,
    "call-chain": call_chain,
    "else-if": else_if_chain,
    "else-if-rank": rank_chain,
    "communicators": communicators,
}
