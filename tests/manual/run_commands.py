"""Runs the commands and reads the IR of each page, in order, in a scratch folder for that page."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import (HERE, ROOT, Command, Page, commands_of, exceptions_for, is_mention,
                   read_exceptions, read_pages)

SKIPPED = 77
SECONDS = "240"
# What a command needs if it matches, as a command that tests for it.
NEEDS = {
    # A source file as an input.
    r"spmd-import|\bspmd(c|-verify) .*( -p |(?<!-o) \S+\.c\b)":
        "command -v spmd-import && command -v mpicc",
    r"mpicc|\brun .*--target=|--target mpi|--link": "command -v mpicc",
    r"mpich": "command -v mpicc.mpich",
    r"oshcc|shmem|send\.c": "command -v oshcc",
    r"nccl": "test -d build/tests/nccl/cuda-home",
    r"starpu": "pkg-config --exists starpumpi-1.3 openblas",
    r"\bdot\b": "command -v dot",
}


def make_scratch(folder, options):
    """A user's project, with the examples and the build of this one in their usual places."""
    shutil.copytree(HERE / "project", folder)
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "tests").symlink_to(ROOT / "tests")
    (folder / "build").mkdir()
    for name in "tools", "importer", "tests":
        (folder / "build" / name).symlink_to(options.build / name)
    (folder / "build/compile_commands.json").write_text(json.dumps([
        {"directory": str(folder), "file": source.name,
         "command": f"mpicc -Iinclude -c {source.name}"} for source in folder.glob("*.c")]))
    compiler = folder / "build/cc"
    compiler.write_text(f'#!/bin/sh\nexec {shlex.join(options.cc)} -Wall -Wextra -Werror "$@"\n')
    compiler.chmod(0o755)


def make_environment(folder, build):
    """As if the build were installed, with the stand-in for CUDA and NCCL."""
    def before(variable, *paths):
        return os.pathsep.join(filter(None, [*map(str, paths), os.environ.get(variable)]))

    return {**os.environ, "PYTHONDONTWRITEBYTECODE": "1",
            "PATH": before("PATH", build / "tools", build / "importer"),
            "PKG_CONFIG_PATH": before("PKG_CONFIG_PATH", build / "meson-uninstalled"),
            "LD_LIBRARY_PATH": before("LD_LIBRARY_PATH", build),
            "CUDA_HOME": str(folder / "build/tests/nccl/cuda-home")}


def shows(lines, output):
    """A line of `...` stands for any lines, and `...` within a line for any text."""
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..."
                      else ".*".join(map(re.escape, line.split("..."))) + r"\n" for line in lines)
    return re.fullmatch(pattern, output)


class Session:
    def __init__(self, page, folder, options):
        self.page, self.folder = page, folder
        make_scratch(folder, options)
        self.environment = make_environment(folder, options.build)
        self.exceptions = read_exceptions()
        self.faults, self.skipped, self.count = [], [], 0

    def shell(self, text, given=""):
        # Only the page's own `cc` is the build's compiler. MPI's wrappers keep theirs.
        script = f'cc() {{ build/cc "$@"; }}; {text}'
        return subprocess.run(
            ["timeout", "-k", "5", SECONDS, "bash", "-o", "pipefail", "-c", script],
            cwd=self.folder, env=self.environment, input=given, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", check=False)

    def lacks_something(self, command):
        for pattern, test in NEEDS.items():
            if re.search(pattern, command.text) and self.shell(test).returncode:
                self.skipped.append(f"{self.page.place(command.line)}: skipped, as `{test}` fails")
                return True
        return False

    def run(self, command, given=""):
        result = self.shell(command.text, given)
        self.count += 1
        if result.returncode != command.status:
            fault = f"ends with status {result.returncode}"
        elif command.output is not None and not shows(command.output, result.stdout):
            fault = "prints something else than the page shows"
        else:
            return
        self.faults.append(f"{self.page.place(command.line)}: `{command.text}` {fault}. Mend it, "
                           "or give a reason in tests/manual/not-run.txt.\n"
                           + result.stdout[-3000:])

    def check_mention(self, block):
        """The command and its options exist."""
        words = block.text.split()
        if self.lacks_something(Command(block.line, words[0])):
            return
        chosen = words[:2] if words[1:] and words[1].isalpha() else words[:1]
        usage = self.shell(shlex.join([*chosen, "--help"]))
        options = re.findall(r" (--?[a-z][-a-z]*)", block.text)
        if usage.returncode or any(option not in usage.stdout + " --help --version"
                                   for option in options):
            self.faults.append(f"{self.page.place(block.line)}: --help lacks `{block.text}`")

    def follow(self, block):
        if block.file:
            (self.folder / block.file).write_text(block.text, encoding="utf-8")
        if block.language == "mlir":
            self.run(Command(block.line, "spmdc opt -"), block.text)
        if is_mention(block):
            self.check_mention(block)
        commands = [command for command in commands_of(block)
                    if not exceptions_for(command.text, self.exceptions)]
        if not any(map(self.lacks_something, commands)):
            for command in commands:
                self.run(command)


def follow_page(page, options):
    with tempfile.TemporaryDirectory() as folder:
        session = Session(page, Path(folder, "project"), options)
        for block in page.blocks:
            session.follow(block)
    return session


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default="build")
    parser.add_argument("--cc", action="append", help="a word of the C compiler's command")
    parser.add_argument("pages", nargs="*", type=Path, help="by default, all")
    options = parser.parse_args()
    options.cc = options.cc or ["cc"]
    faults, skipped, count = [], [], 0
    for page in [Page(path) for path in options.pages] or read_pages():
        session = follow_page(page, options)
        faults += session.faults
        skipped += session.skipped
        count += session.count
    print(*faults, *skipped, f"{count} commands ran, and {len(faults)} failed", sep="\n")
    return 1 if faults or not count else SKIPPED if skipped else 0


if __name__ == "__main__":
    sys.exit(main())
