"""The manual pages as man shows them, and the completions as the shells use them."""
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

from harness import SPMDC, VERIFY, ToolTest, main

BUILD = Path(SPMDC).parent.parent
MADE = BUILD / "packaging"
IMPORTERS = [str(path) for path in BUILD.glob("importer/spmd-import")
             if (MADE / "spmd-import.1").exists()]
TOOLS = SPMDC, VERIFY, *IMPORTERS

# What is typed before the tab key, and the last word after it.
COMPLETIONS = {
    "spmdc co": "compile",
    "spmdc --v": "--version",
    "spmdc compile --li": "--link",
    "spmdc opt --li": "--list-passes",
    "spmdc run --link --li": "--li",
    "spmdc run -n 4 --target=si": "--target=sim",
    "spmdc compile --target=si": "--target=si",
    "spmdc compile --target sh": "shmem",
    "spmdc opt --pass=unify,vec": "--pass=unify,vectorise",
    "spmdc opt cor": "correct.mlir",
    "spmdc opt correct.mlir -o unp": "unproven.mlir",
    "spmdc run -n cor": "cor",
    "spmd-verify check --format=sa": "--format=sarif",
    "spmd-verify check --baseline=unp": "--baseline=unproven.mlir",
    "spmd-verify check a": "a é.c",
    "spmd-verify check -p bu": "build",
    "spmd-verify explain dea": "deadlock",
    "spmd-verify explain cor": "cor",
    **({"spmd-import --cl": "--clang"} if IMPORTERS else {}),
}


class Help(ToolTest):
    program = ""

    def setUp(self):
        super().setUp()
        if not shutil.which(self.program):
            self.skipTest(f"{self.program} is not installed")
        self.environment.update(HOME=str(self.folder), LC_ALL="C.UTF-8")
        for name in "a é.c", "build/compile_commands.json", "bulk.c":
            self.write(name, "")

    def list_options(self, *command):
        options = re.findall(r"^  (-[-\w]+)", self.call(*command, "--help")[0], re.MULTILINE)
        self.assertTrue(options)
        return [option for option in options if option != "-h"]


class ManualPages(Help):
    program = "man"

    def show(self, name):
        page, warnings = self.call("man", "--warnings", "-l", MADE / name)
        self.assertEqual(warnings, "")
        self.assertNotIn("@", page)
        return page

    def test_tools_have_every_option(self):
        for tool in TOOLS:
            page = self.show(Path(tool).name + ".1")
            self.assertIn("spmd " + self.call(tool, "--version")[0].split()[1], page)
            for option in self.list_options(tool):
                self.assertRegex(page, rf"(?m)^ +{option}\b")

    def test_spmdc_has_every_variable(self):
        sources = (Path(__file__).resolve().parents[2] / "tools").glob("*.c")
        pattern = r'(?:setting_named\(|er = \{"[-\w]+", )"(\w+)"'
        names = {name for path in sources for name in re.findall(pattern, path.read_text("utf-8"))}
        self.assertLessEqual({"SPMD_MPICC", "TMPDIR"}, names)
        self.assertLessEqual(names, set(re.findall(r"\w+", self.show("spmdc.1"))))

    def test_the_library_has_the_functions(self):
        header = (Path(__file__).resolve().parents[2] / "include/spmd/spmd.h").read_text()
        names = set(re.findall(r"\bspmd_\w+", self.show("libspmd.3")))
        self.assertIn("spmd_module_check", names)
        self.assertLessEqual(names, set(re.findall(r"\w+", header)))


class Shell(Help):
    def complete(self, line):
        raise NotImplementedError

    def test_words(self):
        for line, expected in COMPLETIONS.items():
            with self.subTest(line):
                self.assertEqual(self.complete(line).rstrip("/,"), expected)

    def test_every_long_option(self):
        for tool, command in (SPMDC, "compile"), (VERIFY, "check"):
            for option in self.list_options(tool, command):
                if len(option) > len("--np"):
                    word = self.complete(f"{Path(tool).name} {command} {option[:-1]}")
                    self.assertEqual(word.rstrip("="), option)


class TypedShell(Shell):
    """Runs on a terminal, where each tool is a function that prints its last argument."""
    options: list[str] = []

    def load_completion(self):
        raise NotImplementedError

    def setUp(self):
        super().setUp()
        self.terminal, other_end = pty.openpty()
        shell = self.start(self.program, *self.options, start_new_session=True,
                           preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)),
                           stdin=other_end, stdout=other_end, stderr=other_end)
        os.close(other_end)
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        functions = "".join(f'{Path(tool).name}() {{ printf "<<%s>>" "${{@: -1}}"; }}; '
                            for tool in TOOLS)
        self.enter(f"PS1=re''ady:; {functions}{self.load_completion()}; spmdc loaded")

    def enter(self, keys):
        """Waits for the next prompt, since a shell may drop what is typed before it."""
        os.write(self.terminal, keys.encode() + b"\n")
        shown = b""
        while not (answer := re.search(rb"<<([^%\n]*)>>.*ready:", shown, re.DOTALL)):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], shown)
            shown += os.read(self.terminal, 4096)
        return answer[1].decode()

    def complete(self, line):
        return self.enter(line + "\t")


class Bash(TypedShell):
    program, options = "bash", ["--norc", "-i"]

    def load_completion(self):
        self.write("joined.bash", "".join(path.read_text() for path in MADE.glob("*.bash")))
        return ". ./joined.bash"


class Zsh(TypedShell):
    program, options = "zsh", ["-f", "-i"]

    def load_completion(self):
        (self.folder / "functions").symlink_to(MADE)
        return "fpath=(~/functions $fpath); autoload compinit; compinit -u -D"


class Fish(Shell):
    program = "fish"

    def complete(self, line):
        script = "set fish_complete_path $argv[1]; function $argv[2]; end; complete -C $argv[3]"
        offers = subprocess.check_output(
            ["fish", "--no-config", "-c", script, MADE, line.split()[0], line],
            cwd=self.folder, env=self.environment, encoding="utf-8").splitlines()
        # Fish also offers what only holds the letters.
        typed = line.split()[-1]
        words = [offer.split("\t")[0] for offer in offers if offer.startswith(typed)]
        return os.path.commonprefix(words) or typed


main()
