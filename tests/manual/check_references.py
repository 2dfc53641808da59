"""What the manual points to exists: links, anchors, files, names, options and quoted code."""

import fnmatch
import os
import re
import sys
from pathlib import Path

from pages import ROOT, Page, commands_of, exceptions_for, line_of, read_exceptions, read_pages

CHECKED_LANGUAGES = ("inline", "sh", "console", "mlir", "c", "text")
SOURCE_NAME = r"[\w*-]+\.(c|cpp|h|def|py|y|mlir|md)"
OPTION_OR_IR_NAME = r"^--[a-z][\w-]+(?==|$)|\b(?:spmd|par|task)\.[a-zA-Z_]+"
# Files of other projects, which pages may name.
FOREIGN_FILES = {"mpi.h", "shmem.h", "omp.h", "check_sum.c"}


def list_files():
    """Not from git, since an archive has none. Build folders are left out."""
    for folder, folders, files in os.walk(ROOT):
        if "build.ninja" in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name == ".ci" or name[0] not in "._"]
        yield from (Path(folder, name).relative_to(ROOT).as_posix() for name in folders + files)


def squeeze(text):
    return " ".join(text.split())


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", Page(path).prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Project:
    def __init__(self):
        self.files = list(list_files())
        self.top_folders = {file.split("/")[0] for file in self.files if "/" in file}
        self.code = squeeze(" ".join(
            (ROOT / file).read_text(encoding="utf-8", errors="replace") for file in self.files
            if (ROOT / file).is_file() and not file.endswith((".md", "/not-run.txt"))))
        self.words = set(re.findall(r"\w+", self.code))
        self.exceptions = read_exceptions()
        self.used_exceptions = set()

    def check_links(self, page):
        prose = re.sub(r"`[^`]+`", lambda code: "\n" * code[0].count("\n"), page.prose)
        for link in re.finditer(r"\]\(([^)\s]+)\)", prose):
            target, place = link[1], page.place(line_of(link))
            file, _, anchor = target.partition("#")
            path = page.path.parent / file if file else page.path
            if "://" in target:
                continue
            if not path.exists():
                yield f"{place}: the link to {target} leads to no file"
            elif anchor and anchor not in anchors_of(path):
                yield f"{place}: the link to {target} leads to no heading"

    def lacks_file(self, page, name):
        """Capitals, as in `NAME-bug.c`, stand for anything."""
        pattern = re.sub(r"[A-Z]{3,}", "*", name).rstrip("/")
        if re.fullmatch(r"[\w.*/-]+", name) and "/" in name:
            is_ours = name.split("/")[0] in self.top_folders
            return is_ours and not fnmatch.filter(self.files, pattern)
        is_shown = name in FOREIGN_FILES or any(
            block.language != "inline" and name in [block.file, *block.text.split()]
            for block in page.blocks)
        return re.fullmatch(SOURCE_NAME, name) and not is_shown and not fnmatch.filter(
            [file.rpartition("/")[2] for file in self.files], pattern)

    def check_names(self, page, block):
        if block.language == "inline" and self.lacks_file(page, block.text):
            yield f"there is no file {block.text}"
        for name in re.findall(r"\b_*(?:spmd|SPMD)_\w*[^\W_]\b", block.text):
            if name not in self.words and f"{name}=" not in page.text:
                yield f"the code has no {name}"
        if block.language == "inline":
            for name in re.findall(OPTION_OR_IR_NAME, block.text):
                if name not in self.code and not self.is_option(name):
                    yield f"the code has no {name}"

    def is_option(self, name):
        return name.startswith("--") and f'"{name[2:]}"' in self.code

    def is_excepted(self, text):
        patterns = exceptions_for(text, self.exceptions)
        self.used_exceptions.update(patterns)
        return bool(patterns)

    def check_block(self, page, block):
        commands = [command.text for other in page.blocks for command in commands_of(other)]
        if block.language not in CHECKED_LANGUAGES and not self.is_excepted("```" + block.language):
            yield f"nothing checks a block of '{block.language}', and not-run.txt does not say why"
        if block.language == "text" and re.search(r"^\$ ", block.text, re.MULTILINE):
            yield "a command belongs in a block of 'console' or 'sh'"
        if block.file and not any(block.file in command.split() for command in commands):
            yield f"no command uses {block.file}"
        if block.language == "c" and not block.file and squeeze(block.text) not in self.code:
            yield "C must be quoted from a file, or have a file name and a command that uses it"

    def check_exceptions(self, block):
        """Of a command that is not run, at least the action and the suite exist."""
        for command in commands_of(block):
            if not self.is_excepted(command.text):
                continue
            for action in re.findall(r"\./dev ([a-z]+)", command.text):
                if not re.search(rf"^{action}\)", (ROOT / "dev").read_text(), re.MULTILINE):
                    yield f"./dev has no command '{action}'"
            for suite in re.findall(r"--suite[ =]([a-z_]+)", command.text):
                if not re.search(rf"suite: [^:]*'{suite}'", self.code):
                    yield f"there is no suite '{suite}'"

    def check_page(self, page):
        yield from self.check_links(page)
        for block in page.blocks:
            faults = [*self.check_names(page, block), *self.check_exceptions(block)]
            if block.language != "inline":
                faults += self.check_block(page, block)
            yield from (f"{page.place(block.line)}: {fault}" for fault in faults)

    def check(self, pages):
        for page in pages:
            yield from self.check_page(page)
            if page is not pages[0] and f"](docs/{page.path.name})" not in pages[0].text:
                yield f"README.md does not list {page.path.name}"
        for pattern in self.exceptions:
            if pattern not in self.used_exceptions:
                yield f"not-run.txt: no page has `{pattern}`"
        for page in set(re.findall(r"\bdocs/[\w-]+\.md", self.code)) - set(self.files):
            yield f"the code refers to {page}, which does not exist"


if __name__ == "__main__":
    sys.exit("\n".join(Project().check(read_pages())) or None)
