"""The project can be used from outside: installed, through pkg-config, and as a subproject."""
import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PARENT_PROJECT = """project('parent', 'c')
executable('embed', 'embed.c', dependencies: dependency('spmd', fallback: 'spmd'))
"""


def output_of(*command, **settings):
    return subprocess.check_output(command, text=True, env={**os.environ, **settings})


def check_installed(args, folder):
    output_of("meson", "install", "--no-rebuild", "-C", args.build, "--destdir", folder)
    [description] = folder.rglob("spmd.pc")
    libraries = description.parent.parent
    search = {"PKG_CONFIG_PATH": str(description.parent), "PKG_CONFIG_SYSROOT_DIR": str(folder)}
    example = args.source / "examples"
    for kind, flags in ("shared", []), ("static", ["--static"]):
        found = output_of("pkg-config", "--cflags", "--libs", *flags, "spmd", **search).split()
        if flags:
            found[found.index("-lspmd")] = libraries / "libspmd.a"
        output_of(*args.compiler, example / "embed.c", *found, "-o", folder / kind)
        printed = output_of(folder / kind, example / "ring.mlir", LD_LIBRARY_PATH=str(libraries))
        assert "spmd.allreduce" in printed and "verified" in printed, printed
    for tool in args.tool:
        [installed] = folder.rglob(tool)
        assert output_of(installed, "--version").startswith(tool)
    assert any(folder.rglob("spmd/annotations.h"))
    if args.reads_c:
        source = folder / "a.c"
        source.write_text("#include <spmd/annotations.h>\nint main(void) {}\n")
        assert output_of(*folder.rglob("spmd-verify"), "check", source).startswith("verified")


def check_subproject(args, folder):
    """Only configures, since building would compile the whole library again."""
    (folder / "subprojects").mkdir()
    (folder / "subprojects/spmd").symlink_to(args.source)
    (folder / "meson.build").write_text(PARENT_PROJECT)
    shutil.copy(args.source / "examples/embed.c", folder)
    output_of("meson", "setup", "--force-fallback-for=spmd", "-Dspmd:tools=false",
              folder / "build", folder)
    assert output_of("meson", "introspect", "--tests", folder / "build").strip() == "[]"


def main():
    checks = {"installed": check_installed, "subproject": check_subproject}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("source", type=Path)
    parser.add_argument("build", type=Path)
    parser.add_argument("--tool", action="append", default=[])
    parser.add_argument("--reads-c", action="store_true")
    parser.add_argument("--compiler", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    if not shutil.which("meson") or not shutil.which("pkg-config"):
        return 77
    with tempfile.TemporaryDirectory() as folder:
        checks[args.check](args, Path(folder))
    return 0


sys.exit(main())
