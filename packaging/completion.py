"""Prints a tool's completion for a shell: completion.py bash|zsh|fish TOOL"""

import re
import sys
from pathlib import Path
from shlex import quote

from help_text import Command, Option, Value, read_commands

HELP = Option("--help", None, "Print the help")
VERSION = Option("--version", None, "Print the version")

# Bash makes three words of --name=value. Without a reply, `-o default` has it complete a path.
BASH = """\
{function}() {{
    local word=$2 option=${{COMP_WORDS[COMP_CWORD - 1]}} command='' words='' start=''
{read_command}\
    if [[ $option == = ]]; then option=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    COMPREPLY=()
    case "$command $option $word" in
{cases}
    esac
    mapfile -t COMPREPLY < <(compgen -P "$start" -W "$words" -- "${{word#"$start"}}")
    if [[ ${{COMPREPLY[*]}} == *= ]]; then compopt -o nospace; fi
}}
complete -F {function} {tool}
"""
BASH_COMMAND = "    if ((COMP_CWORD > 1)); then command=${COMP_WORDS[1]}; fi\n"

ZSH = """\
#compdef {tool}
if (( CURRENT == 2 )); then
    local -a choices=({choices})
    _describe command choices
    return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{cases}
esac
"""


def options_of(command: Command) -> list[Option]:
    return command.options + [HELP] if command.name else command.options


def first_words(commands: list[Command]) -> list[tuple[str, str]]:
    return [*((command.name, command.first_sentence) for command in commands),
            *((option.name, option.meaning) for option in (HELP, VERSION))]


def bash_action(value: Value) -> str:
    if value.is_file or value.is_folder:
        return f"compopt -o {'default' if value.is_file else 'dirnames'}; return"
    start = '; start=${word%"${word##*,}"}' if value.is_list else ""
    return f"words={quote(' '.join(value.words))}{start}"


def for_bash(tool: str, commands: list[Command]) -> str:
    cases = []
    for command in commands:
        cases += [(f"'{command.name} {option.name} '*", bash_action(option.value))
                  for option in command.options if option.value]
        names = [option.name + "=" * bool(option.is_long and option.value)
                 for option in options_of(command)]
        cases += [(f"'{command.name} '*' -'*", f"words={quote(' '.join(names))}"),
                  (f"'{command.name} '*", bash_action(command.operand))]
    if commands[0].name:
        names = [name for name, _ in first_words(commands)]
        cases.append(("' '*", f"words={quote(' '.join(names))}"))
    return BASH.format(
        tool=tool, function="_" + tool.replace("-", "_"),
        read_command=BASH_COMMAND if commands[0].name else "",
        cases="\n".join(f"    {pattern}) {action} ;;" for pattern, action in cases))


def zsh_action(value: Value) -> str:
    words = " ".join(value.words)
    if value.is_file or value.is_folder:
        action = "_files" if value.is_file else "_files -/"
    elif words:
        action = f"_sequence compadd - {words}" if value.is_list else f"({words})"
    else:
        action = " "
    return f":{value.name}:{action}"


def zsh_arguments(command: Command) -> str:
    specifications = ["*" + zsh_action(command.operand)]
    for option in options_of(command):
        meaning = re.sub(r"[\[\]\\]", r"\\\g<0>", option.meaning)
        separator = "" if not option.value else "=" if option.is_long else "+"
        action = zsh_action(option.value) if option.value else ""
        specifications.append(f"*{option.name}{separator}[{meaning}]{action}")
    return " \\\n        ".join(["_arguments -S", *map(quote, specifications)])


def for_zsh(tool: str, commands: list[Command]) -> str:
    if not commands[0].name:
        return f"#compdef {tool}\n{zsh_arguments(commands[0])}\n"
    return ZSH.format(
        tool=tool,
        choices=" ".join(quote(f"{name}:{meaning}") for name, meaning in first_words(commands)),
        cases="\n".join(f"{each.name})\n    {zsh_arguments(each)} ;;" for each in commands))


def fish_action(value: Value) -> str:
    if value.is_file or value.is_folder:
        return "-F" if value.is_file else "-f -a '(__fish_complete_directories)'"
    words = " ".join(value.words)
    if words and value.is_list:
        words = f"(__fish_append , {words})"
    return f"-f -a {quote(words)}" if words else "-f"


def for_fish(tool: str, commands: list[Command]) -> str:
    lines = []
    if commands[0].name:
        lines += [f"-n 'test (count (commandline -opc)) = 1' -f -a {name} -d {quote(meaning)}"
                  for name, meaning in first_words(commands)]
    for command in commands:
        condition = f"-n 'contains -- {command.name} (commandline -opc)[2]' " * bool(command.name)
        if not command.operand.is_file:
            lines.append(condition + fish_action(command.operand))
        for option in options_of(command):
            action = f" -r {fish_action(option.value)}" if option.value else ""
            lines.append(f"{condition}{'-l' if option.is_long else '-s'} {option.name.lstrip('-')}"
                         f"{action} -d {quote(option.meaning)}")
    return "".join(f"complete -c {tool} {line}\n" for line in lines)


def main() -> None:
    write = {"bash": for_bash, "zsh": for_zsh, "fish": for_fish}[sys.argv[1]]
    tool = Path(sys.argv[2])
    sys.stdout.write(write(tool.name, read_commands(tool)))


if __name__ == "__main__":
    main()
