"""Lists what programs may count on, one fact in a line. A later release must have every line."""
import json
import re
import subprocess
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include" / "spmd"
# The folders of a release for what `spmdc opt` writes, and the flags for each.
FORMS = {"custom": [], "generic": ["--generic"]}
# The arguments of `spmd-verify check`, for the files in a release's folder.
REPORTS = (["faulty.mlir"], ["mended.mlir"], ["faulty.mlir", "--baseline=baseline.json"],
           ["faulty.mlir", "--list-collectives"], ["absent.mlir"])


def run(folder, *command, check=True):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=check)


def list_declarations():
    text = re.sub(r"/\*.*?\*/", "", (HEADERS / "spmd.h").read_text(), flags=re.DOTALL)
    for declaration in re.findall(r"^(?:SPMD_API|typedef) [^;{]*;", text, re.MULTILINE):
        yield " ".join(declaration.removeprefix("SPMD_API").split())
    for name, body in re.findall(r"enum (\w*) ?\{(.*?)\}", text, re.DOTALL):
        yield from (" ".join(f"enum {name} {member}".split()) for member in body.split(","))
    macros = re.findall(r"#define \w+\(.*?\)", (HEADERS / "annotations.h").read_text())
    yield from sorted(set(macros))


def list_flags(tool):
    for usage in run(None, tool, "--help").stdout.split("Usage: ")[1:]:
        command = " ".join(usage.split()[:2])
        yield command
        for flag, value in re.findall(r"^  (-[\w-]+)[= ]?(\S*)", usage, re.MULTILINE):
            yield f"{command} {flag}"
            yield from (f"{command} {flag} {choice}" for choice in value.split("|")
                        if "|" in value and not choice.isupper())


def list_names(kind, *command):
    return [f"{kind} {name}"
            for name in re.findall(r"^([a-z-]+)  ", run(None, *command).stdout, re.MULTILINE)]


def list_keys(path, value):
    yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from list_keys(f"{path}.{key}", member)
    elif isinstance(value, list):
        for member in value:
            yield from list_keys(f"{path}[]", member)


def list_reports(spmd_verify, folder):
    for arguments in REPORTS:
        result = run(folder, spmd_verify, "check", "--format=json", *arguments, check=False)
        report = json.loads(result.stdout or "{}")
        yield f"check {' '.join(arguments)}: status {result.returncode}, {report.get('verdict')}"
        yield from list_keys("json report", report)


def list_interface(spmdc, spmd_verify, folder):
    facts = [*list_declarations(), *list_flags(spmdc), *list_flags(spmd_verify),
             *list_names("pass", spmdc, "opt", "--list-passes"),
             *list_names("rule", spmd_verify, "explain"), *list_reports(spmd_verify, folder)]
    return list(dict.fromkeys(facts))
