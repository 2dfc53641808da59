"""Prints a manual page: manual_page.py TEMPLATE VERSION [TOOL]"""

import re
import sys
from pathlib import Path

from help_text import Command, read_commands


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("^", "\\(ha")


def mark_up(usage: str) -> str:
    """Words in capitals stand for something else, and the rest is typed as it is."""
    return re.sub(r"(?<![-\w])[A-Z][A-Z_]*", r"\\fI\g<0>\\fR", escape(usage))


def synopsis(tool: str, command: Command) -> list[str]:
    return [f"\\fB{escape(f'{tool} {command.name}'.strip())}\\fR {mark_up(command.synopsis)}",
            ".br"]


def description(tool: str, command: Command) -> list[str]:
    lines = [f".SS {escape(f'{tool} {command.name}')}"] if command.name else []
    lines.append(escape(command.summary))
    for option in command.options:
        separator = "=" if option.is_long else " "
        value = separator + mark_up(option.value.name) if option.value else ""
        lines += [".TP", f"\\fB{escape(option.name)}\\fR{value}", escape(option.meaning) + "."]
    return lines


def main() -> None:
    template, version, *tools = sys.argv[1:]
    page = Path(template).read_text(encoding="utf-8").replace("@VERSION@", version)
    for tool in map(Path, tools):
        commands = read_commands(tool)
        for mark, part in ("@SYNOPSIS@", synopsis), ("@COMMANDS@", description):
            lines = [line for command in commands for line in part(tool.name, command)]
            page = page.replace(mark, "\n".join(lines))
    sys.stdout.write(page)


if __name__ == "__main__":
    main()
