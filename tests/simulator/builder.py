"""Writes a program that calls the C library, and offers the tools' harness to run it."""
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
from harness import SPMDC, VERIFY, ToolTest, main  # noqa: E402, F401

POINTER = "!llvm.ptr"
FIXED_ARGUMENTS = {"printf": 1, "fprintf": 2, "snprintf": 3, "sprintf": 2, "sscanf": 2}


@dataclass
class Value:
    name: str
    type: str


class Program:
    """An argument is a Value, or a str, int or float for a C string, int or double."""

    def __init__(self):
        self.declarations = {}
        self.lines = ["spmd.init()", "%world = spmd.commWorld()"]
        self.argc = Value("%argc", "i32")
        self.rank = self.add("spmd.getRankInComm(%world)", "i32")

    def add(self, text, type):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}" if type else text)
        return Value(name, type)

    def constant(self, number, type):
        return self.add(f"arith.constant {number:{'.17e' if type[0] == 'f' else 'd'}} : {type}",
                        type)

    def value(self, item):
        if isinstance(item, str):
            name = f"@text{len(self.lines)}"
            escaped = "".join(f"\\{byte:02X}" for byte in item.encode() + b"\0")
            self.declarations[name] = f'llvm.mlir.global internal constant {name}("{escaped}")'
            return self.add(f"llvm.mlir.addressof {name} : {POINTER}", POINTER)
        if isinstance(item, Value):
            return item
        return self.constant(item, "f64" if isinstance(item, float) else "i32")

    def long(self, number):
        return self.constant(number, "i64")

    def null(self):
        return self.add(f"llvm.mlir.zero : {POINTER}", POINTER)

    def buffer(self, size=64):
        return self.add(f"llvm.alloca {self.long(size).name} x i8 : (i64) -> {POINTER}", POINTER)

    def load(self, address, type):
        return self.add(f"llvm.load {address.name} : {POINTER} -> {type}", type)

    def store(self, item, address):
        value = self.value(item)
        self.add(f"llvm.store {value.name}, {address.name} : {value.type}, {POINTER}", None)

    def after(self, address, size):
        return self.add(f"llvm.getelementptr {address.name}[{size}] : ({POINTER}) -> {POINTER}, i8",
                        POINTER)

    def argument(self, index):
        return self.load(self.after(Value("%argv", POINTER), 8 * index), POINTER)

    def stream(self, name):
        self.declarations[name] = f"llvm.mlir.global external @{name}() : {POINTER}"
        return self.load(self.add(f"llvm.mlir.addressof @{name} : {POINTER}", POINTER), POINTER)

    def call(self, name, result, *arguments):
        values = [self.value(argument) for argument in arguments]
        types = [value.type for value in values]
        fixed = FIXED_ARGUMENTS.get(name)
        declared = ", ".join(types[:fixed] + ["..."] * bool(fixed))
        self.declarations[name] = f"llvm.func @{name}({declared})" + f" -> {result}" * bool(result)
        variadic = f" vararg(!llvm.func<{result} ({declared})>)" if fixed else ""
        return self.add(f"llvm.call @{name}({', '.join(value.name for value in values)}){variadic}"
                        f" : ({', '.join(types)}) -> {result or '()'}", result)

    def print(self, format, *arguments):
        self.call("printf", "i32", format + "\n", *arguments)

    def compute(self, operation, left, right):
        """Takes the name of an operation of arith, or a predicate."""
        if not isinstance(right, Value):
            right = self.constant(right, left.type)
        operands = f"{left.name}, {right.name} : {left.type}"
        if left.type == POINTER:
            return self.add(f'llvm.icmp "{operation}" {operands}', "i1")
        if operation in ("eq", "ne", "sgt", "slt"):
            return self.add(f"arith.cmpi {operation}, {operands}", "i1")
        return self.add(f"arith.{operation} {operands}", left.type)

    @contextmanager
    def when(self, predicate, left, right):
        self.lines.append(f"scf.if {self.compute(predicate, left, right).name} {{")
        yield
        self.lines.append("}")

    def barrier_when(self, predicate, left, right):
        with self.when(predicate, left, right):
            self.lines.append("spmd.barrier(%world)")

    def text(self):
        return "\n".join([*self.declarations.values(),
                          f"func.func @main(%argc: i32, %argv: {POINTER}) {{", *self.lines,
                          "spmd.finalize()", "return", "}", ""])


class ProgramTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.program = Program()

    def simulate(self, *arguments, processes=1, status=0):
        return self.call(SPMDC, "run", "--no-verify", "-n", str(processes), "-", "--", *arguments,
                         text=self.program.text(), status=status)
