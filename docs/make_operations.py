#!/usr/bin/env python3
"""Writes docs/operations.md from ir/ops.def and the tables beside it."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/operations.md"
OWN_DIALECTS = ("spmd", "par", "task")

INTRODUCTION = """\
<!-- Made by docs/make_operations.py from ir/ops.def. Edit those, not this page. -->
# Operations

These are all the operations that the tools know. [The IR](ir.md) has the text format, and the rules
that hold for whole families of them.

- Brackets mark what may be absent, and `...` any number. In the attributes, a value is the default.
- A *buffer* is any memref or an `!llvm.ptr`, and `i32[]` is a buffer of `i32` without gaps.
- Every `spmd` operation also takes `usedModel`, by default 0.
- A request in brackets is a result exactly when `isBlocking = false`.
- A collective operation must be called by all members of its communicator, in one order.
"""

# For each role of ir/spmd_ops.h, its name and type. A row's comment names those without a name.
ROLES = {
    "COMM": ("comm", "!spmd.comm"), "GROUP": ("group", "!spmd.group"),
    "SEND": ("send", "buffer"), "RECV": ("recv", "buffer"), "BUFFER": ("buffer", "buffer"),
    "COUNT": ("count", "i64"), "RECV_COUNT": ("recvCount", "i64"),
    "DATATYPE": ("datatype", "!spmd.datatype"),
    "RECV_DATATYPE": ("recvDatatype", "!spmd.datatype"),
    "REDUCE_OP": ("operator", "!spmd.reduceOp"), "ROOT": ("root", "i32"),
    "PEER": ("peer", "i32"), "RECV_PEER": ("recvPeer", "i32"),
    "TAG": ("tag", "i32"), "RECV_TAG": ("recvTag", "i32"),
    "COLOUR": ("colour", "i32"), "KEY": ("key", "i32"),
    "START": ("start", "i32"), "STRIDE": ("stride", "i32"), "TEAM_SIZE": ("size", "i32"),
    "EXIT_CODE": ("exitCode", "i32"), "SECONDS": ("seconds", "f64"),
    "REQUEST": ("request", "!spmd.req"), "REQUESTS": ("requests", "!spmd.req[]"),
    "REQUEST_COUNT": ("requestCount", "i32"), "INDICES": ("indices", "i32[]"),
    "STATUS": ("status", "!spmd.status"), "STATUSES": ("statuses", "!spmd.status[]"),
    "STREAM": ("stream", "!spmd.stream"), "CONFIG": ("config", "!spmd.commConfig"),
    "ERROR": ("error", "!spmd.error"),
    "COUNTS": ("counts", "i32[]"), "RECV_COUNTS": ("recvCounts", "i32[]"),
    "DISPLACEMENTS": ("displacements", "i32[]"),
    "RECV_DISPLACEMENTS": ("recvDisplacements", "i32[]"),
    "DATATYPES": ("datatypes", "!spmd.datatype[]"),
    "RECV_DATATYPES": ("recvDatatypes", "!spmd.datatype[]"),
    "FUNCTION": ("function", "!llvm.ptr"), "REMOTE": ("remote", "memref in #spmd.pgas"),
    "HANDLE": ("handle", "a comm, group, datatype, operator or request"),
    "CODE": ("code", "i32 or !llvm.ptr"),
    "INTEGER": ("", "i32"), "NUMBER": ("", "i64"), "BYTES": ("", "i64"), "FLAG": ("", "i1"),
    "INTEGERS": ("", "i32[]"), "ANSWERS": ("", "i32[]"), "OFFSETS": ("", "i64[]"),
    "ELEMENT": ("", "element"),
}

# The operands and results of each syntax class, or of one operation that differs from its class.
SHAPES = {
    "MODULE": "->", "FUNC": "->", "LLVM_FUNC": "->", "GLOBAL": "->", "LLVM_GLOBAL": "->",
    "NULLARY": "->", "SECTIONS": "->", "THREAD_REGION": "->",
    "CONVERSION_CAST": "values... -> values...", "YIELD": "values... ->",
    "CALL": "arguments... -> results...", "CALL_INDIRECT": "function, arguments... -> results...",
    "LLVM_CALL": "[function], arguments... -> [result]", "SYMBOL_ADDRESS": "-> address",
    "BRANCH": "values... ->", "COND_BRANCH": "`i1`, values... ->",
    "SWITCH": "integer, values... ->", "ASSERT": "`i1` ->", "IF": "`i1` -> values...",
    "FOR": "lower, upper, step, initial values... -> values...",
    "WHILE": "initial values... -> values...", "INDEX_SWITCH": "`index` -> values...",
    "PARALLEL": "lowers..., uppers..., steps..., initial values... -> values...",
    "EXECUTE_REGION": "-> values...", "CONDITION": "`i1`, values... ->",
    "REDUCE": "values... ->", "REDUCE_RETURN": "value ->", "ATOMIC_REGION": "-> values...",
    "NEW_EVENT": "count: `i32` -> `!par.event`", "EVENT": "`!par.event` ->",
    "TASK_CREATE": "comm, sizes..., tile sizes..., mapping... -> data",
    "TASK_REDUCTION": "data ->", "TASK_DATA": "data ->",
    "TASK_SUBMIT": "numbers, and data with indices..., [rank] ->",
    "task.owner": "data, indices... -> rank", "task.fetch": "data, indices..., memref ->",
    "CONSTANT": "-> value", "LLVM_CONSTANT": "-> value", "TYPED_NULLARY": "-> value",
    "INTEGER_UNARY": "integer -> integer", "INTEGER_BINARY": "integer, integer -> integer",
    "ADD_EXTENDED": "integer, integer -> sum, `i1`",
    "MULTIPLY_EXTENDED": "integer, integer -> low, high",
    "FLOAT_UNARY": "float -> float", "FLOAT_BINARY": "float, float -> float",
    "FLOAT_TERNARY": "float, float, float -> float", "CLAMP": "float, float, float -> float",
    "SINCOS": "float -> sine, cosine", "FLOAT_POWER": "float, integer -> float",
    "FLOAT_TEST": "float -> `i1`", "COMPARE": "value, value -> `i1`",
    "LLVM_COMPARE": "value, value -> `i1`", "SELECT": "`i1`, value, value -> value",
    "CAST": "value -> value of another type",
    "ALLOC": "dynamic sizes..., symbols... -> memref", "DEALLOC": "memref ->",
    "LOAD": "memref, indices... -> element", "STORE": "element, memref, indices... ->",
    "COPY": "source, target ->", "DIM": "memref, `index` -> `index`", "GET_GLOBAL": "-> memref",
    "SUBVIEW": "memref, offsets..., sizes..., strides... -> memref",
    "VIEW": "memref, shift in bytes, sizes... -> memref",
    "REINTERPRET_CAST": "memref, [offset], sizes..., strides... -> memref",
    "LLVM_ALLOCA": "count -> pointer", "LLVM_LOAD": "pointer -> value",
    "LLVM_STORE": "value, pointer ->", "LLVM_GEP": "pointer, indices... -> pointer",
    "LLVM_EXTRACT": "aggregate -> value", "LLVM_INSERT": "aggregate, value -> aggregate",
    "polygeist.memref2pointer": "memref -> pointer",
    "polygeist.pointer2memref": "pointer -> memref",
    "polygeist.subindex": "memref, `index` -> memref", "PRINT": "values... ->",
    "REMOTE_LOAD": "remote, indices..., peer -> element",
    "REMOTE_STORE": "element, remote, indices..., peer ->",
}

Value = TypeVar("Value")


@dataclass
class Operation:
    kind: str
    name: str
    syntax: str  # Empty for an operation with roles.
    operands: str
    results: str
    traits: str
    properties: list[str]
    comment: str


def find_in(path: str, pattern: str) -> list[tuple[str, ...]]:
    text = (ROOT / path).read_text(encoding="utf-8")
    return [match.groups("") for match in re.finditer(pattern, text, re.MULTILINE)]


def look_up(table: dict[str, Value], key: str, table_name: str) -> Value:
    if key not in table:
        sys.exit(f"docs/make_operations.py: {table_name} lacks {key}")
    return table[key]


def read_sections() -> dict[str, list[Operation]]:
    sections: dict[str, list[Operation]] = {}
    comment: list[str] = []
    for (line,) in find_in("ir/ops.def", r"^(/\* .* \*/|// .*|\w*OP\(.*)$"):
        if line.startswith("/*"):
            rows = sections.setdefault(line[3:-3], [])
        elif line.startswith("//"):
            comment.append(line[3:])
        else:
            fields = [field.strip('"') for field in line[line.index("(") + 1:-1].split(", ")]
            has_roles = line.startswith("SPMD_OP")
            syntax, operands, results = ("", *fields[2:4]) if has_roles else (fields[2], "", "")
            rows.append(Operation(fields[0], fields[1], syntax, operands, results, fields[-2],
                                  fields[-1].split(), " ".join(comment)))
            comment = []
    return sections


class Writer:
    def __init__(self) -> None:
        self.sections = read_sections()
        self.names = {op.kind: op.name for rows in self.sections.values() for op in rows}
        self.roles = {letter: role
                      for role, letter in find_in("ir/spmd_ops.h", r"ROLE_(\w+) = '(.)'")}
        self.rules = find_in("ir/properties.c", r'\{"(\w+)", (?:OP_(\w+), )?(\w+)\((\w+)\)(.*)\}')
        self.mpi = {row[0]: row[1:] for row in find_in(
            "ir/mpi_dialect.c", r'\[OP_(\w+)\] = \{"(\w*)", "(\w*)", OP_(\w+)\}')}

    def attribute(self, op: Operation, name: str) -> str:
        rules = [rule for rule in self.rules if rule[0] == name and rule[1] in ("", op.kind)]
        _, _, presence, kind, rest = rules[0] if rules else ("", "", "OPTIONAL", "", "")
        if presence == "DEFAULTED" and kind == "BOOL":
            return f"[`{name} = {'true' if '.standard = true' in rest else 'false'}`]"
        return f"`{name}`" if presence == "REQUIRED" else f"[`{name}`]"

    def attributes(self, op: Operation) -> str:
        return ", ".join(self.attribute(op, name) for name in op.properties if name != "usedModel")

    def values(self, op: Operation, letters: str, given: str) -> list[str]:
        """The names of operands or results, with the types of those that the comment names."""
        names = re.findall(r"\w+", given)
        described = [look_up(ROLES, self.roles[letter], "ROLES") for letter in letters]
        wanted = sum(not name for name, _ in described)
        if wanted != len(names):
            sys.exit(f"ir/ops.def: the comment of {op.name} must give {wanted} names for the "
                     f"roles \"{letters}\", as in `// rank -> size: Gives ...`")
        return [name or f"{names.pop(0)}: {as_code(type_name)}" for name, type_name in described]

    def own_row(self, op: Operation) -> list[str]:
        parts = re.fullmatch(r"(?:([a-z][\w, ]*)?(?:-> ([\w, ]*))?: )?([A-Z].*\.)", op.comment)
        if not parts:
            sys.exit(f"ir/ops.def: {op.name} needs a `//` comment above it with its meaning, "
                     "as a sentence")
        if op.syntax:
            shape = shape_of(op)
        else:
            operands = ", ".join(self.values(op, op.operands, parts[1] or ""))
            operands = re.sub(r"(stream|config)$", r"[\g<0>]", operands)
            if "recvCount" not in operands:
                operands = re.sub(r"\bcount, datatype\b", r"[\g<0>]", operands)
            results = ", ".join(self.values(op, op.results, parts[2] or ""))
            if "isBlocking" in op.properties:
                results = results.replace("request", "[request]")
            shape = [operands, results]
        is_collective = "COLLECTIVE" in op.traits or "TASK" in op.traits and op.kind != "TASK_OWNER"
        return [f"`{op.name}`", *shape, self.attributes(op), "yes" * is_collective, parts[3]]

    def mpi_row(self, op: Operation) -> list[str]:
        operands, results, counterpart = look_up(self.mpi, op.kind, "ir/mpi_dialect.c")
        may_omit = {"COMM": operands.endswith("c")}

        def describe(letters: str, optional: dict[str, bool]) -> str:
            roles = [self.roles[letter] for letter in letters]
            names = ["retval" if role == "ERROR" else ROLES[role][0] or f"`{ROLES[role][1]}`"
                     for role in roles]
            return ", ".join(f"[{name}]" if optional.get(role) else name
                             for role, name in zip(roles, names))

        becomes = self.names.get(counterpart)
        return [f"`{op.name}`", describe(operands, may_omit),
                describe(results, {"ERROR": bool(becomes)}), self.attributes(op),
                f"`{becomes}`" if becomes else ""]

    def standard_rows(self, operations: list[Operation]) -> list[list[str]]:
        """Operations that differ only in their names share a row."""
        names: dict[tuple[str, ...], list[str]] = {}
        for op in operations:
            names.setdefault((*shape_of(op), self.attributes(op)), []).append(f"`{op.name}`")
        return [[", ".join(alike), *cells] for cells, alike in names.items()]

    def lines(self) -> Iterator[str]:
        yield INTRODUCTION
        names_by_type: dict[str, list[str]] = {}
        for name, type_name in ROLES.values():
            if name:
                names_by_type.setdefault(type_name, []).append(name)
        yield from table("Operand or result | Type", [
            [", ".join(names), as_code(type_name)]
            for type_name, names in names_by_type.items()])
        columns = "Operation | Operands | Results | Attributes"
        for dialect in OWN_DIALECTS:
            for title, operations in self.sections.items():
                if title.startswith(dialect + ":"):
                    yield f"## {title}\n"
                    yield from table(columns + " | Collective | Meaning",
                                     [self.own_row(op) for op in operations])
        yield "## Operations of MLIR and Polygeist\n"
        yield "These keep their meaning. An `mpi` operation is collective if what it becomes is.\n"
        for title, operations in self.sections.items():
            if title.startswith("mpi:"):
                yield f"### {title}\n"
                yield from table(columns + " | Becomes", [self.mpi_row(op) for op in operations])
            elif title.split(":")[0] not in OWN_DIALECTS:
                for op in operations:
                    if op.name.split(".")[0] in OWN_DIALECTS:
                        sys.exit(f"ir/ops.def: {op.name} stands under the heading '{title}'")
                yield f"### {title}\n"
                yield from table(columns, self.standard_rows(operations))


def as_code(type_name: str) -> str:
    return re.sub(r"\S*[!#\d]\S*", r"`\g<0>`", type_name)


def shape_of(op: Operation) -> list[str]:
    shape = SHAPES.get(op.name) or look_up(SHAPES, op.syntax, "SHAPES")
    return [side.strip() for side in shape.split("->")]


def table(heading: str, rows: list[list[str]]) -> Iterator[str]:
    yield f"| {heading} |"
    yield "|---" * len(heading.split("|")) + "|"
    for row in rows:
        yield "|" + "|".join(f" {cell} " if cell else " " for cell in row) + "|"
    yield ""


def make_page() -> str:
    return "\n".join(Writer().lines())


if __name__ == "__main__":
    PAGE.write_text(make_page(), encoding="utf-8")
