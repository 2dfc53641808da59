"""The operation reference is up to date, and the validity check agrees with its signatures."""

import re
import subprocess
import sys

from pages import ROOT

sys.path.insert(0, str(ROOT / "docs"))
import make_operations  # type: ignore[import]  # noqa: E402

# One type for each that the reference describes in words.
EXAMPLE_TYPES = {"buffer": "memref<4xi64>", "memref in #spmd.pgas": "memref<4xi64, #spmd.pgas>",
                 "element": "i64", "i32 or !llvm.ptr": "i32",
                 "a comm, group, datatype, operator or request": "!spmd.comm"}
STRINGS = {"REDUCE_OP": "SUM", "GROUP_COMBINE": "UNION", "ATOMIC": "ADD"}
ATTRIBUTES = {"isBlocking": "false", "typeAttr": "i64"}


def write_use(writer, op):
    """A function with the operation in its longest form, from the types that the page gives."""
    def types(letters):
        names = [make_operations.ROLES[writer.roles[letter]][1] for letter in letters]
        return [re.sub(r"(.*)\[\]", r"memref<4x\1>", EXAMPLE_TYPES.get(name, name))
                for name in names]

    operands = types(op.operands)
    values = [f"%a{index}" for index in range(len(operands))]
    known = {**ATTRIBUTES, "stringAttr": f'"{STRINGS.get(op.kind, "EQ")}"'}
    attributes = [f"{name} = {known[name]}" for name in op.properties if name in known]
    return (f"func.func @{op.kind}({', '.join(map(': '.join, zip(values, operands)))}) {{\n"
            f"  {op.name}({', '.join(values)}) {{{', '.join(attributes)}}}"
            f" : ({', '.join(operands)}) -> ({', '.join(types(op.results))})\n  return\n}}\n")


def main(spmdc):
    if make_operations.PAGE.read_text(encoding="utf-8") != make_operations.make_page():
        return "docs/operations.md is out of date. Run: python3 docs/make_operations.py"
    writer = make_operations.Writer()
    uses = [write_use(writer, op) for rows in writer.sections.values() for op in rows
            if not op.syntax]
    print(f"{len(uses)} signatures")
    return not uses or subprocess.run([spmdc, "opt", "-"], input="".join(uses), text=True,
                                      stdout=subprocess.DEVNULL, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
