"""Prints the NAME=VALUE settings under which some programs and packages cannot be found."""
import argparse
import os
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

# pkg-config takes the first file of a name, and fails if what that requires is missing.
BROKEN_PACKAGE = "Name: hidden\nDescription: Hidden\nVersion: 0\nRequires: a-disabled-feature\n"


def without_programs(folder, patterns, mirror):
    """The folder itself if it has none of them, and otherwise one with links to all the rest."""
    names = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []
    kept = [name for name in names if not any(fnmatchcase(name, each) for each in patterns)]
    if len(kept) == len(names):
        return folder
    mirror.mkdir()
    for name in kept:
        (mirror / name).symlink_to(Path(folder, name).absolute())
    return str(mirror)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="is made anew, for the files that this needs")
    parser.add_argument("--program", action="append", default=[], metavar="PATTERN")
    parser.add_argument("--package", action="append", default=[])
    options = parser.parse_args()
    shutil.rmtree(options.folder, ignore_errors=True)
    options.folder.mkdir(parents=True)
    path = [without_programs(folder, options.program, options.folder / f"bin-{number}")
            for number, folder in enumerate(os.get_exec_path())]
    print("PATH=" + os.pathsep.join(path))
    for package in options.package:
        (options.folder / f"{package}.pc").write_text(BROKEN_PACKAGE)
    path = [str(options.folder), os.environ.get("PKG_CONFIG_PATH")]
    print("PKG_CONFIG_PATH=" + os.pathsep.join(filter(None, path)))


main()
