"""The time and memory of spmdc and spmd-verify themselves."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

from c_shapes import C_SHAPES
from harness import C_FLAGS, HERE, Bench, Result, call
from shapes import SHAPES

PEER = "mlir-opt-22"
LARGE_MODULE_FUNCTIONS = 40_000
ROUNDS = 5
SMALL_FILE_ROUNDS = 21
GROWTH_GOAL = 13


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


class Command(NamedTuple):
    words: Sequence[object]
    # Standard output must have a line that starts so.
    verdict: str = ""
    statuses: Sequence[int] = (0,)


def find_tool(bench: Bench, name: str) -> Path:
    return Path(shutil.which(bench.spmdc) or bench.spmdc).with_name(name)


def compile_once(bench: Bench, name: str) -> Path:
    program = bench.folder / name
    if not program.exists():
        call("cc", *C_FLAGS, HERE / f"{name}.c", "-o", program)
    return program


def measure(bench: Bench, command: Command) -> Cost:
    words = [str(word) for word in command.words]
    run = subprocess.run([str(compile_once(bench, "measure")), *words], text=True, check=False,
                         stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode not in command.statuses or f"\n{command.verdict}" not in f"\n{run.stdout}":
        sys.exit(f"bench: status {run.returncode} from {' '.join(words)}\n{run.stdout}{run.stderr}")
    seconds, kibibytes = run.stderr.split()[-2:]
    return Cost(float(seconds), int(kibibytes) / 1024)


def take_turns(bench: Bench, commands: Sequence[Command], rounds: int) -> list[list[Cost]]:
    """The costs of each command. Every other round goes backwards."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for turn in range(rounds):
        for index in sorted(range(len(commands)), reverse=turn % 2 == 1):
            costs[index].append(measure(bench, commands[index]))
    return costs


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.mebibytes for cost in costs))


def times(ours: Sequence[Cost], theirs: Sequence[Cost]) -> list[tuple[float, float]]:
    return [(one.seconds, other.seconds) for one, other in zip(ours, theirs)]


def peaks(ours: Sequence[Cost], theirs: Sequence[Cost]) -> list[tuple[float, float]]:
    return [(one.mebibytes, other.mebibytes) for one, other in zip(ours, theirs)]


def write_shape(bench: Bench, shape: str, size: int) -> Path:
    path = bench.folder / f"shape-{size}.{'c' if shape in C_SHAPES else 'mlir'}"
    with path.open("w", encoding="utf-8") as file:
        file.writelines((SHAPES | C_SHAPES)[shape](size))
    return path


def commands_on(bench: Bench, source: Path) -> dict[str, Command]:
    spmdc, output = find_tool(bench, "spmdc"), bench.folder / "output"
    return {"opt": Command([spmdc, "opt", source, "-o", output]),
            "check": Command([find_tool(bench, "spmd-verify"), "check", source], "verified:"),
            "compile": Command([spmdc, "compile", source, "-o", output])}


def time_large_module(bench: Bench) -> Iterator[Result]:
    peer = shutil.which(PEER)
    if not peer:
        print(f"large-module: skipped, since {PEER} is not installed")
        return
    source = write_shape(bench, "call-tree", LARGE_MODULE_FUNCTIONS)
    ours = commands_on(bench, source)
    theirs = Command([peer, "--allow-unregistered-dialect", source, "-o", bench.folder / "peer"])
    opt, mlir, check = take_turns(bench, [ours["opt"], theirs, ours["check"]], ROUNDS)
    yield Result(f"opt over {PEER}, s", 8, times(opt, mlir), is_speed_up=True, scale=1)
    yield Result(f"opt to {PEER}, MiB", 0.4, peaks(opt, mlir), scale=1)
    yield Result(f"check to {PEER}, s", 0.5, times(check, mlir), scale=1)
    yield Result(f"check to {PEER}, MiB", None, peaks(check, mlir), scale=1)


def time_small_files(bench: Bench) -> Iterator[Result]:
    files = [file for path in bench.small_files
             for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]
    if not files:
        sys.exit("bench: --small-files names no .mlir file")
    empty = Command([compile_once(bench, "empty")])
    pairs = []
    for file in files:
        check = Command([find_tool(bench, "spmd-verify"), "check", file], statuses=(0, 1))
        ours, theirs = map(median_cost, take_turns(bench, [check, empty], SMALL_FILE_ROUNDS))
        pairs.append((ours.seconds, theirs.seconds))
    yield Result(f"check to an empty program, {len(files)} files", 5, pairs)


def beyond_start(costs: Sequence[Cost], start: Cost) -> list[Cost]:
    return [Cost(cost.seconds - start.seconds, cost.mebibytes - start.mebibytes) for cost in costs]


def time_growth(bench: Bench) -> Iterator[Result]:
    for shape in bench.shapes:
        by_size = [commands_on(bench, write_shape(bench, shape, size))
                   for size in (1, bench.size, 10 * bench.size)]
        for name in by_size[0]:
            tiny, *costs = take_turns(bench, [commands[name] for commands in by_size], ROUNDS)
            small, large = (beyond_start(side, median_cost(tiny)) for side in costs)
            if any(cost.seconds <= 0 or cost.mebibytes <= 0 for cost in small):
                sys.exit(f"bench: {shape} at this --size is lost in the cost of starting")
            title = f"{name} on {shape}, 10 n to n"
            yield Result(f"{title}, ms", GROWTH_GOAL, times(large, small), scale=1e3)
            yield Result(f"{title}, MiB", GROWTH_GOAL, peaks(large, small), scale=1)
