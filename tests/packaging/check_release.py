"""Installs the last commit as users get it, and uses it with the source and build trees removed:
from a clone, from the archive of `meson dist`, as a subproject, and with every feature off."""
import argparse
import json
import os
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from installation import (ODD_NAME, SOURCE, Installation, assert_embeds, configure_parent,
                          output_of)

QUICK = "--buildtype=plain"
START = time.monotonic()


def say(text):
    print(f"== {time.monotonic() - START:3.0f} s: {text}", flush=True)


def meson(tree, *arguments):
    return output_of("meson", *map(str, arguments), folder=tree)


def list_scripted_tests(tree):
    """The others are cmocka's, which have one skip between them where it is missing."""
    return {(*test["suite"], test["name"])
            for test in json.loads(meson(tree, "introspect", "--tests", "build"))
            if "python" in Path(test["cmd"][0]).name}


def clone_and_make_archive(folder):
    say("Cloning, and making the archive")
    clone = folder / "clone"
    output_of("git", "clone", "--quiet", SOURCE.as_uri(), clone)
    meson(clone, "setup", "build")
    options = json.loads(meson(clone, "introspect", "--buildoptions", "build"))
    [level] = [option["value"] for option in options if option["name"] == "optimization"]
    assert level in ("2", "3"), "a plain `meson setup` must optimise"
    meson(clone, "dist", "-C", "build", "--no-tests", "--formats=gztar")
    [archive] = clone.glob("build/meson-dist/spmd-*.tar.gz")
    output_of("tar", "-xf", archive, "-C", folder)
    return clone, (folder / archive.name.removesuffix(".tar.gz")).rename(folder / f"de {ODD_NAME}")


def install(tree, prefix, *options):
    meson(tree, "setup", "build", QUICK, f"--prefix={prefix}", *options,
          *["--reconfigure"] * (tree / "build").exists())
    meson(tree, "install", "-C", "build")


def run_tests(tree):
    meson(tree, "test", "-C", "build", "--print-errorlogs", "--timeout-multiplier=4")
    [log] = tree.glob("build/meson-logs/testlog*.json")
    tests = [json.loads(line) for line in log.read_text(encoding="utf-8").split("\n") if line]
    results = Counter(test["result"] for test in tests)
    say(f"{results['OK']} tests pass and {results['SKIP']} skip")
    assert results["OK"] and all(
        test["result"] == "SKIP" for test in tests if test["name"].endswith(" on mpi"))


def use(name, prefix, has_features):
    say(f"Using the installation {name}")
    installation = Installation(prefix, prefix.with_name(prefix.name + " work"), has_features)
    installation.check_files()
    installation.check_tools()
    installation.check_library(["cc"])
    if has_features:
        installation.check_with_mpi()
    else:
        installation.call("spmd-verify", "check", "a.c", status=2)


def check_release(folder):
    clone, unpacked = clone_and_make_archive(folder)
    scripts = list_scripted_tests(clone)
    say("Building from the archive")
    install(unpacked, folder / ODD_NAME, "-Dimporter=enabled", "-Dtests=false")
    say("Building as a subproject")
    parent = configure_parent(unpacked, folder / "parent", QUICK, "-Dspmd:importer=disabled")
    meson(parent, "compile")
    assert_embeds(parent / "embed", unpacked / "examples")
    assert "MPI_Allreduce" in (parent / "ring.c").read_text()
    say("Building from the clone")
    install(clone, folder / "cloned", "-Dtests=false")
    say("Building and testing with every feature off")
    install(clone, folder / "least", "-Dtests=true", "-Dauto_features=disabled")
    vanished = scripts - list_scripted_tests(clone)
    assert not vanished, f"these tests vanish instead of skipping: {vanished}"
    run_tests(clone)
    for tree in clone, unpacked, folder / "parent":
        shutil.rmtree(tree)
    use("from the archive", folder / ODD_NAME, True)
    use("from the clone", folder / "cloned", True)
    use("with every feature off", folder / "least", False)
    say("All is well")


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    if output_of("git", "status", "--porcelain", "--untracked-files=no", folder=SOURCE):
        say("Changes that are not committed are left out")
    with tempfile.TemporaryDirectory() as folder:
        # Where Meson finds ccache, the trees then share what they compile.
        os.environ["CCACHE_BASEDIR"] = folder
        check_release(Path(folder).resolve())


main()
