"""Reads a tool's --help, from which its manual page and its completions are made."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

OPTION_LINE = re.compile(r"  (?:-h, )?(-[-\w]+)(?:[= ](\S+))? {2,}(\S.*)")
LIST_ENTRY = re.compile(r"^([a-z][-a-z]*)  ", re.MULTILINE)


@dataclass
class Value:
    """What follows an option, or a command."""
    name: str
    words: list[str] = field(default_factory=list)

    @property
    def is_file(self) -> bool:
        return self.name in ("FILE", "INPUT")

    @property
    def is_folder(self) -> bool:
        return self.name in ("DIRECTORY", "BUILD_DIR")

    @property
    def is_list(self) -> bool:
        return self.name.endswith(",...")


@dataclass
class Option:
    name: str
    value: Value | None
    meaning: str

    @property
    def is_long(self) -> bool:
        return self.name.startswith("--")


@dataclass
class Command:
    name: str  # Empty for a tool without commands.
    synopsis: str
    operand: Value
    summary: str = ""
    options: list[Option] = field(default_factory=list)

    @property
    def first_sentence(self) -> str:
        return self.summary.split(". ")[0].rstrip(".")


def ask(path: Path, *arguments: str) -> str:
    return subprocess.check_output([path.absolute(), *arguments], encoding="utf-8")


def read_option(path: Path, name: str, value: str | None, meaning: str) -> Option:
    if not value:
        return Option(name, None, meaning)
    words = value.split("|") if "|" in value else []
    if name == "--target":
        words = re.split(r", (?:or )?", meaning.replace(" (default)", ""))
    elif name == "--pass":
        words = LIST_ENTRY.findall(ask(path, "opt", "--list-passes"))
    return Option(name, Value(value, words), meaning)


def read_usage(path: Path, line: str) -> Command:
    usage = re.fullmatch(r"Usage: \S+ (?:([a-z]+) )?(.*)", line)
    assert usage, line
    name, synopsis = usage[1] or "", usage[2]
    if "RULE" in synopsis:
        return Command(name, synopsis, Value("RULE", LIST_ENTRY.findall(ask(path, name))))
    return Command(name, synopsis, Value("INPUT"))


def read_commands(path: Path) -> list[Command]:
    """Each has a line of usage, a summary up to the next empty line, and its options."""
    commands: list[Command] = []
    is_in_summary = False
    for line in ask(path, "--help").splitlines():
        if line.startswith("Usage: "):
            commands.append(read_usage(path, line))
            is_in_summary = True
        elif line.startswith("  -"):
            parts = OPTION_LINE.fullmatch(line)
            assert parts, f"an option needs two spaces before its meaning: {line}"
            commands[-1].options.append(read_option(path, parts[1], parts[2], parts[3]))
        elif not line:
            is_in_summary = is_in_summary and not commands[-1].summary
        elif is_in_summary:
            commands[-1].summary = f"{commands[-1].summary} {line}".strip()
    return commands
