"""What a user does with an installation, wherever it lies."""
import os
import shlex
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
ODD_NAME = "mis programas año 2"
LIBRARY_FILES = ["libspmd.so", "libspmd.so.1", "libspmd.a", "include/spmd/spmd.h",
                 "include/spmd/annotations.h", "man3/libspmd.3", "spmd/runtime/base.h",
                 "doc/spmd/README.md", "doc/spmd/docs/c-api.md"]
TOOL_FILES = ["bin/{}", "man1/{}.1", "completions/{}.bash", "site-functions/_{}",
              "vendor_completions.d/{}.fish"]
RING_OUTPUT = ["rank 0 got 1, sum 1", "rank 1 got 0, sum 1"]

PARENT_PROJECT = """project('parent', 'c')
executable('embed', 'embed.c', dependencies: dependency('spmd', fallback: 'spmd'))
custom_target(input: 'ring.mlir', output: 'ring.c', build_by_default: true,
              command: [find_program('spmdc'), 'compile', '@INPUT@', '-o', '@OUTPUT@'])
"""


def output_of(*command, status=0, folder=None, **settings):
    result = subprocess.run(command, cwd=folder, env={**os.environ, **settings}, check=False,
                            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                            errors="surrogateescape")
    assert result.returncode == status, \
        f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}"
    return result.stdout


def assert_embeds(program, examples, **settings):
    printed = output_of(program, examples / "ring.mlir", **settings)
    assert "spmd.allreduce" in printed and "verified" in printed, printed


def configure_parent(source, folder, *options):
    """Sets up a project that has `source` as a subproject, and returns its build folder."""
    (folder / "subprojects").mkdir(parents=True)
    (folder / "subprojects/spmd").symlink_to(source)
    (folder / "meson.build").write_text(PARENT_PROJECT)
    for name in "embed.c", "ring.mlir":
        shutil.copy(source / "examples" / name, folder)
    output_of("meson", "setup", "--force-fallback-for=spmd", *options, "build", folder=folder)
    return folder / "build"


class Installation:
    """Its tools are called through links in `folder`, which also takes what they write."""

    def __init__(self, prefix, folder, reads_c):
        self.prefix, self.folder, self.reads_c = prefix, folder, reads_c
        self.examples = prefix / "share/doc/spmd/examples"
        folder.mkdir()
        for tool in "spmdc", "spmd-verify":
            (folder / tool).symlink_to(prefix / "bin" / tool)

    def call(self, tool, *arguments, status=0):
        return output_of("timeout", "-k", "5", "150", self.folder / tool, *arguments,
                         status=status, folder=self.folder)

    def check_files(self):
        tools = ["spmdc", "spmd-verify"] + ["spmd-import"] * self.reads_c
        for name in LIBRARY_FILES + [form.format(tool) for form in TOOL_FILES for tool in tools]:
            assert any(path.stat().st_size for path in self.prefix.rglob(name)), name

    def check_tools(self):
        ring = self.examples / "ring.mlir"
        assert self.call("spmd-verify", "check", ring).startswith("verified")
        assert sorted(self.call("spmdc", "run", "-n2", ring).splitlines()) == RING_OUTPUT
        for target, sign in [("mpi", "MPI_Allreduce"), ("shmem", "shmem_init"),
                             ("nccl", "ncclAllReduce"), ("mpi,nccl", "MPI_Init")]:
            assert sign in self.call("spmdc", "compile", f"--target={target}", ring), target
        tasks = self.examples / "summa.mlir"
        assert "starpu_mpi_init" in self.call("spmdc", "compile", "--target=starpu", tasks)
        (self.folder / "a.c").write_text("#include <spmd/annotations.h>\nint main(void) {}\n")
        if self.reads_c:
            assert self.call("spmd-verify", "check", "a.c").startswith("verified")

    def check_with_mpi(self):
        report = self.call("spmd-verify", "check", self.examples / "converge.c", status=1)
        assert "converge.c:14:9: error:" in report and "[collective-order]" in report, report
        printed = self.call("spmdc", "run", "-n2", "--target=mpi", self.examples / "ring.mlir")
        assert sorted(printed.splitlines()) == RING_OUTPUT, printed

    def check_library(self, compiler, *pkg_config_options):
        [description] = self.prefix.rglob("spmd.pc")
        libraries = description.parent.parent
        for kind, options in ("shared", []), ("static", ["--static"]):
            answer = output_of("pkg-config", "--cflags", "--libs", *options, *pkg_config_options,
                               "spmd", PKG_CONFIG_PATH=str(description.parent))
            flags = shlex.split(answer)
            if options:
                flags[flags.index("-lspmd")] = "-l:libspmd.a"
            output_of(*compiler, self.examples / "embed.c", *flags, "-o", self.folder / kind)
        assert b"libspmd.so.1\0" in (self.folder / "shared").read_bytes()
        assert_embeds(self.folder / "shared", self.examples, LD_LIBRARY_PATH=str(libraries))
        assert_embeds(self.folder / "static", self.examples, LD_LIBRARY_PATH="")
