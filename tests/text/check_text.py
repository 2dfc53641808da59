"""Checks of the text format through `spmdc opt`: check_text.py CHECK SPMDC FILE..."""

import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIP = 77
FORMS: tuple = ([], ["--generic"])
MLIR_OPT = "mlir-opt-22"
# A stock mlir-opt does not have these dialects, so standard.mlir cannot use them.
OWN_DIALECTS = ("polygeist.", "printf.")


def run(command, text):
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def output(command, text):
    result = run(command, text)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def opt(spmdc, text, form=()):
    return output([spmdc, "opt", *form, "-"], text)


def mlir_opt(text, *options):
    return output([MLIR_OPT, "--allow-unregistered-dialect", *options], text)


def require_equal(what, expected, actual):
    if expected != actual:
        lines = difflib.unified_diff(expected.splitlines(), actual.splitlines(), lineterm="")
        sys.exit(f"{what}:\n" + "\n".join(lines))


def require_none(what, names):
    if names:
        sys.exit(f"{what}: {', '.join(names)}")


def operation_names(table):
    return re.findall(r'^(?:SPMD_)?OP\(\w+, "([^"]+)"', table, re.MULTILINE)


def check_print(spmdc, text, expected):
    require_equal("the custom form", expected, opt(spmdc, text))


def check_round_trip(spmdc, text):
    """Either form, when read, prints as it was."""
    custom, generic = (opt(spmdc, text, form) for form in FORMS)
    require_equal("the custom form again", custom, opt(spmdc, custom))
    require_equal("the generic form again", generic, opt(spmdc, generic, ["--generic"]))
    require_equal("the custom form of the generic one", custom, opt(spmdc, generic))


def check_mlir_opt(spmdc, text):
    """Each tool reads both forms of the other, and MLIR finds the module unchanged."""
    if not shutil.which(MLIR_OPT):
        print(f"{MLIR_OPT} is not installed")
        sys.exit(SKIP)
    generic = "--mlir-print-op-generic"
    reference = mlir_opt(text, generic)
    sources = [text, reference, mlir_opt(text), mlir_opt(text, "--mlir-print-debuginfo")]
    for source in sources:
        for form in FORMS:
            require_equal("MLIR's reading", reference, mlir_opt(opt(spmdc, source, form), generic))


def check_coverage(spmdc, table, *texts):
    printed = "".join(opt(spmdc, text, ["--generic"]) for text in texts)
    names = [name for name in operation_names(table) if not name.startswith(OWN_DIALECTS)]
    require_none("not used", [name for name in names if f'"{name}"(' not in printed])


def check_errors(spmdc, cases):
    """A case is some lines of input, then `==> line:column: message`."""
    expected = re.findall(r"(.*?)^==> ([^\n]*)\n+", cases, re.DOTALL | re.MULTILINE)
    require_equal("the number of cases", str(cases.count("==> ")), str(len(expected)))
    failures = []
    for text, message in expected:
        result = run([spmdc, "opt", "-"], text)
        found = re.search(r":(\d+:\d+): error: (.*)", result.stderr)
        if result.returncode != 2 or not found or f"{found[1]}: {found[2]}" != message:
            failures.append(f"{text}expected {message}\nexit {result.returncode}: {result.stderr}")
    if failures:
        sys.exit("\n".join(failures))


def require_alike_when_commented(spmdc, text):
    """A line with a comment at its end is never copied from an earlier one."""
    commented = text.replace("\n", " // alone\n")
    require_equal("repeated lines", opt(spmdc, commented), opt(spmdc, text))


def check_repeats(spmdc, text):
    require_alike_when_commented(spmdc, text)
    for form in FORMS:
        printed = opt(spmdc, text, form)
        copies = [re.sub(r"(?<=%)(?=\w)", prefix, printed) for prefix in ("a", "b", "c", "dd")]
        require_alike_when_commented(spmdc, "".join(f"module {{\n{it}}}\n" for it in copies))


def check_large_file(spmdc):
    """The text of a large file is not kept, yet it reads and is quoted like one that is."""
    padding = "// " + "-" * 1000
    body = "".join(
        f"func.func @f{i}(%a: i32) {{\n  {padding}\n  %b = arith.addi %a, %a : i32\n  return\n}}\n"
        for i in range(4500)
    )
    texts = [
        (0, body),
        (0, "\ufeffmodule @all {\r\n" + body + "} loc(#end)\n#end = loc(unknown)\n"),
        (0, '%v = "a.b"() : () -> i1\n' + body + '"a.c"(%v) : (i1) -> ()\n'),
        (0, '"a.c"(%v) : (i1) -> () loc(#it)\n' + body + '%v = "a.b"() : () -> i1\n#it = loc("a")'),
        (2, "\ufeff" + body + "func.func private @f1()\n"),
        (2, "#twice = 1\n" + body + "#twice = 2\n"),
        (2, "\n module attributes {a, a} {\n" + body + "}\n"),
        (2, body + "func.func @g() {\n  cf.br ^nowhere\n}\n"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.mlir")
        for status, text in texts:
            path.write_bytes(text.encode())
            named, piped = run([spmdc, "opt", path], ""), run([spmdc, "opt", "-"], text)
            require_equal("the status", str(status), str(named.returncode))
            require_equal("the output", piped.stdout, named.stdout)
            require_equal("the errors", piped.stderr, named.stderr.replace(str(path), "<stdin>"))


def check_editors(spmdc, text):
    """What other editors save reads alike, and an error is shown at its place."""
    savers = [
        lambda clean: "\ufeff" + clean,
        lambda clean: clean.replace("\n", "\r\n"),
        lambda clean: clean.replace("\n", "\r"),
        lambda clean: clean.replace("\n", "\r") + "\n",
        lambda clean: clean.rstrip("\n"),
    ]
    faulty = '// grüße, 世界\nmodule {\n  "a.b"() {c = "é世"} : () -> () oops\n}\n'
    line = faulty.splitlines()[2]
    excerpt = f"    3 | {line}\n      | {' ' * (line.index('oops') + 1)}^\n"
    error = f"<stdin>:3:{line.encode().index(b'oops') + 1}: error: unknown operation 'oops'\n"
    for save in savers:
        require_equal("the module", opt(spmdc, text), opt(spmdc, save(text)))
        require_equal("the error", error + excerpt, run([spmdc, "opt", "-"], save(faulty)).stderr)
    for encoding in ("utf-16-le", "utf-16-be"):
        wide = ("\ufeff" + text).encode(encoding)
        result = subprocess.run([spmdc, "opt", "-"], input=wide, capture_output=True, check=False)
        cause = "spmdc: error: cannot read '<stdin>': this file is in UTF-16; save it as UTF-8\n"
        require_equal(encoding, cause, result.stderr.decode())
    require_equal("with tabs", opt(spmdc, text), opt(spmdc, text.replace("  ", "\t")))
    tabbed = run([spmdc, "opt", "-"], "module {\n\t\toops\n}").stderr
    require_equal("the caret after tabs", "      | \t\t^", tabbed.splitlines()[-1])


def check_depth(spmdc):
    """Indentation must not make the text grow as the square of the depth."""
    text = "module {\n" * 1000 + "}\n" * 1000
    widths = {len(line) - len(line.lstrip()) for line in opt(spmdc, text).splitlines()}
    require_equal("the deepest indentation", "64", str(max(widths)))
    check_round_trip(spmdc, text)


CHECKS: dict = {
    "print": check_print,
    "round-trip": check_round_trip,
    "mlir-opt": check_mlir_opt,
    "coverage": check_coverage,
    "errors": check_errors,
    "depth": check_depth,
    "editors": check_editors,
    "repeats": check_repeats,
    "large-file": check_large_file,
}

if __name__ == "__main__":
    texts = [Path(path).read_text(encoding="utf-8") for path in sys.argv[3:]]
    CHECKS[sys.argv[1]](sys.argv[2], *texts)
