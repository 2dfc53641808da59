"""This build can be installed and then moved, and the project can be a subproject."""
import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from installation import ODD_NAME, SOURCE, Installation, configure_parent, output_of


def check_installed(options, folder):
    output_of("meson", "install", "--no-rebuild", "-C", options.build, "--destdir", folder / "root")
    [tool] = folder.rglob("bin/spmdc")
    prefix = tool.parent.parent.rename(folder / ODD_NAME)
    installation = Installation(prefix, folder / "work", options.reads_c)
    installation.check_files()
    installation.check_tools()
    moved = "--define-variable=prefix=" + str(prefix).replace(" ", "\\ ")
    installation.check_library(options.compiler, *[moved] * options.fixed_prefix)


def check_subproject(_, folder):
    """Only configures, since building would compile the whole library again."""
    build = configure_parent(SOURCE, folder, "-Dspmd:importer=disabled")
    assert json.loads(output_of("meson", "introspect", "--tests", build)) == []


def main():
    checks = {"installed": check_installed, "subproject": check_subproject}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("build", type=Path)
    parser.add_argument("--reads-c", action="store_true")
    parser.add_argument("--fixed-prefix", action="store_true", help="spmd.pc names its prefix")
    parser.add_argument("--compiler", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not shutil.which("meson") or not shutil.which("pkg-config"):
        return 77
    with tempfile.TemporaryDirectory() as folder:
        checks[options.check](options, Path(folder))
    return 0


sys.exit(main())
