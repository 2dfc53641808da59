"""Each folder includes only what the table of docs/architecture.md lets it use."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = "spmd"  # The first part of a public header's name.
SOURCES = (".c", ".h", ".def", ".re", ".y")


def read_table():
    """Maps each folder to those that it may use, directly or through the others."""
    allowed = {}
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    for names, uses in re.findall(r"^\| (`\w+/.*?) \|.*\| (.*) \|$", text, re.MULTILINE):
        folders = re.findall(r"`([\w/]+)/`", names)
        used = [name for name in allowed if uses == "all above" or name in uses.split(", ")]
        reach = set().union(*(allowed[name] for name in used))
        if "the public API" in uses or f"include/{PUBLIC}" in folders:
            reach.add(PUBLIC)
        for index, folder in enumerate(folders):
            allowed[folder] = reach | set(folders[:index + 1])
    allowed[f"include/{PUBLIC}"] = {PUBLIC}
    return allowed


def find_faults(allowed):
    for folder, usable in allowed.items():
        for path in sorted(path for path in (ROOT / folder).rglob("*") if path.suffix in SOURCES):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                found = re.match(r'#\s*include ["<](\w+)/', line)
                if found and found[1] in {PUBLIC, *allowed} - usable:
                    yield f"{path.relative_to(ROOT)}:{number}: {folder}/ may not use {found[1]}/"


def main():
    allowed = read_table()
    unlisted = [folder.name for folder in ROOT.iterdir()
                if folder.name not in (*allowed, "tests", "examples", "bench")
                and (folder / "meson.build").exists() and any(folder.glob("*.[ch]"))]
    faults = [f"{name}/ has no row in the table" for name in unlisted] + list(find_faults(allowed))
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
