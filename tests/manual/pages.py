"""The manual's pages, cut into prose, code and commands. docs/development.md has the rules."""

import fnmatch
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TOOLS = ("spmdc", "spmd-verify", "spmd-import")
# Code within a sentence is a command if it has arguments, and starts with one of these or a path.
PROGRAMS = (*TOOLS, "apt-get", "bear", "cc", "clang", "cmake", "git", "make", "man", "meson",
            "mlir-opt", "mpicc", "mpiexec", "ninja", "oshcc", "pkg-config", "python3", "sudo")
FENCED = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
INDENTED = re.compile(r"(?<=\n)\n(?: {4}.*\n)+")


@dataclass
class Block:
    line: int  # Of its fence, or of the blank line before it if it is indented.
    language: str  # `inline` for code within a sentence.
    file: str
    text: str


@dataclass
class Command:
    line: int
    text: str
    output: object = None  # The lines that the page shows, if it shows them.
    status: int = 0


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.blocks = []
        self.prose = FENCED.sub(self.take_fenced, self.text)
        self.prose = INDENTED.sub(self.take_indented, self.prose)
        for match in re.finditer(r"`([^`]+)`", self.prose):
            text = " ".join(match[1].replace("\\|", "|").split())
            self.blocks.append(Block(line_of(match), "inline", "", text))
        self.blocks.sort(key=lambda block: block.line)

    def take(self, match, language, file, text):
        self.blocks.append(Block(line_of(match), language, file, text))
        return "\n" * match[0].count("\n")

    def take_fenced(self, match):
        language, file = (match[2] + " ").split(" ")[:2]
        return self.take(match, language, file, re.sub(f"(?m)^{match[1]}", "", match[3]))

    def take_indented(self, match):
        text = re.sub(r"(?m)^ +", "", match[0][1:])
        return self.take(match, "console" if text.startswith("$ ") else "sh", "", text)

    def place(self, line):
        return f"{self.path.name}:{line}"


def line_of(match):
    return match.string.count("\n", 0, match.start()) + 1


def read_pages():
    return [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]


def is_mention(block):
    """Whether this is a tool's command with no input, as `spmdc run` is, or with a placeholder."""
    words = block.text.split()
    return block.language == "inline" and words[0] in TOOLS and (
        not re.search(r" -p |\.(c|cpp|mlir|bc)\b", block.text)
        or bool(re.search(r"[ =][A-Z_]+\b|\.\.\.", block.text)))


def commands_of(block):
    if block.language == "inline":
        first, _, arguments = block.text.partition(" ")
        is_program = first in PROGRAMS or re.fullmatch(r"(\./|build/)\S+|\S+/\S+\.py", first)
        return [Command(block.line, block.text)] * bool(
            is_program and arguments and not is_mention(block))
    commands = []
    lines = block.text.replace("\\\n", "").splitlines()
    for number, line in enumerate(lines, block.line + 1):
        if block.language == "sh" and line and not line.startswith("#"):
            commands.append(Command(number, re.sub(r"\s+# .*", "", line)))
        elif block.language == "console" and line.startswith("$ "):
            commands.append(Command(number, line[2:], []))
        elif block.language == "console":
            commands[-1].output.append(line)
    for command, following in zip(commands, commands[1:]):
        if following.text == "echo $?":
            command.status = int(following.output[0])
    return [command for command in commands if command.text != "echo $?"]


def read_exceptions():
    """The patterns of not-run.txt. Each of its paragraphs must start with a reason."""
    patterns = []
    for paragraph in (HERE / "not-run.txt").read_text(encoding="utf-8").split("\n\n"):
        if not paragraph.startswith("# "):
            raise SystemExit(f"not-run.txt gives no reason for:\n{paragraph}")
        patterns += [line for line in paragraph.splitlines() if not line.startswith("#")]
    return patterns


def exceptions_for(text, patterns):
    return [pattern for pattern in patterns if fnmatch.fnmatchcase(text, pattern)]
