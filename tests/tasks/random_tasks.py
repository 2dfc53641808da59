"""Random task programs. They compute with integers, so every allowed order prints the same."""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "programs"))
from program import define_function  # noqa: E402

MODES = ("read", "read", "read", "write", "readwrite", "commute", "reduce", "reduce")
# What each mode makes of an element %old and a number %x.
UPDATES = {
    "write": "arith.addi %x, %x",
    "readwrite": "arith.subi %x, %old",
    "commute": "arith.addi %old, %x",
}


@dataclass(frozen=True)
class Kind:
    """A type of data, and the operator and neutral element of its reductions."""
    name: str
    rank: int
    element: str
    operator: str
    neutral: int

    @property
    def tile(self):
        return f"memref<{'?x' * self.rank}{self.element}>"

    @property
    def data(self):
        return f"!task.{'matrix' if self.rank == 2 else 'vector'}<{self.element}>"


KINDS = (Kind("sum", 2, "i32", "addi", 0), Kind("product", 2, "i16", "muli", 1),
         Kind("bits", 1, "i8", "xori", 0))


def each_element(kind, *body):
    """A loop over %tile that sets %n to a number for each element, whose indices are `AT`."""
    columns = ("arith.constant 1 : index", f"memref.dim %tile, %c1 : {kind.tile}")[kind.rank - 1]
    return "\n".join([
        f"%rows = memref.dim %tile, %c0 : {kind.tile}", f"%columns = {columns}",
        "scf.for %i = %c0 to %rows step %c1 {", "scf.for %j = %c0 to %columns step %c1 {",
        "%start = arith.muli %i, %c7 : index", "%place = arith.addi %start, %j : index",
        "%n = arith.index_cast %place : index to i64", *body, "}", "}",
    ]).replace("AT", f"[%i{', %j' * (kind.rank - 1)}] : {kind.tile}")


def define_helpers(kind):
    name, element, tile = kind.name, kind.element, kind.tile
    load, store = "%old = memref.load %tileAT", "memref.store %new, %tileAT"
    text = define_function(
        f"private @hash_{name}(%tile: {tile}, %seed: i64) -> i64",
        "%cell = memref.alloca() : memref<i64>", "memref.store %seed, %cell[] : memref<i64>",
        each_element(kind, load, f"%wide = arith.extsi %old : {element} to i64",
                     "%hash = memref.load %cell[] : memref<i64>",
                     "%moved = arith.muli %hash, %c1000003_i64 : i64",
                     "%new = arith.addi %moved, %wide : i64",
                     "memref.store %new, %cell[] : memref<i64>"),
        "%result = memref.load %cell[] : memref<i64>", "return %result : i64")
    for mode, update in {**UPDATES, "reduce": f"arith.{kind.operator} %old, %x"}.items():
        # An odd %x keeps a product from becoming 0.
        text += define_function(
            f"private @{mode}_{name}(%tile: {tile}, %hash: i64)",
            each_element(kind, "%high = arith.shrui %hash, %n : i64",
                         "%odd = arith.ori %high, %c1_i64 : i64",
                         f"%x = arith.trunci %odd : i64 to {element}", load * (mode != "write"),
                         f"%new = {update} : {element}", store), "return")
    text += define_function(
        f"private @init_{name}(%tile: {tile})",
        each_element(kind, f"memref.store %c{kind.neutral}_{element}, %tileAT"), "return")
    return text + define_function(
        f"private @combine_{name}(%tile: {tile}, %from: {tile})",
        each_element(kind, load, "%x = memref.load %fromAT",
                     f"%new = arith.{kind.operator} %old, %x : {element}", store), "return")


def define_kernel(name, parameters):
    lines, current = [], "%seed"
    for i, (mode, kind) in enumerate(parameters):
        if mode in ("read", "readwrite"):
            lines.append(f"%h{i} = func.call @hash_{kind.name}(%t{i}, {current})"
                         f" : ({kind.tile}, i64) -> i64")
            current = f"%h{i}"
    lines += [f"func.call @{mode}_{kind.name}(%t{i}, {current}) : ({kind.tile}, i64) -> ()"
              for i, (mode, kind) in enumerate(parameters) if mode != "read"]
    tiles = ", ".join(f"%t{i}: {kind.tile}" for i, (_, kind) in enumerate(parameters))
    return define_function(f"private @{name}(%seed: i64, {tiles})", *lines, "return")


def define_owner(rank):
    return define_function(
        f"private @owner{rank}(%i: index, {'%j: index, ' * (rank - 1)}%step: index, %size: index)"
        " -> i32",
        "%row = arith.muli %i, %step : index",
        f"%sum = arith.addi %row, {'%j' if rank == 2 else '%step'} : index",
        "%rest = arith.remui %sum, %size : index",
        "%rank = arith.index_cast %rest : index to i32", "return %rank : i32")


class Graph:
    """One function that submits random tasks on a communicator, and returns a hash of all tiles."""

    def __init__(self, generator, kernels):
        self.random, self.kernels = generator, kernels
        self.lines = ["%size = spmd.getSizeOfComm(%comm)",
                      "%processes = arith.index_cast %size : i32 to index"]
        self.hash = "%c0_i64"
        self.tiles = {kind: self.create(kind) for kind in KINDS}

    def create(self, kind):
        sizes = [self.random.randint(1, 5 if kind.rank == 2 else 9) for _ in range(kind.rank)]
        tile = [self.random.randint(2, 3) for _ in sizes]
        grid = self.random.sample(["%processes", "%c1"], 2) if kind.rank == 2 else ["%processes"]
        mapping = self.random.choice([
            f"cyclic({', '.join(grid)})",
            f"owner @owner{kind.rank}(%c{self.random.randint(1, 5)}, %processes)"])
        tree = self.random.choice(["binomial", "chain", "flat"])
        self.lines += [
            f"%{kind.name} = task.create(%comm, {', '.join(f'%c{n}' for n in sizes + tile)})"
            f' {mapping} {{tree = "{tree}"}} : {kind.data}',
            f"task.reduction %{kind.name} init @init_{kind.name} combine @combine_{kind.name}"]
        indices = [[]]
        for size, step in zip(sizes, tile):
            indices = [[*known, f"%c{i}"] for known in indices for i in range(-(-size // step))]
        return [f"%{kind.name}[{', '.join(each)}]" for each in indices]

    def submit(self, name, parameters, tiles):
        rank = ""
        if self.random.random() < 0.7 or all(mode == "read" for mode, _ in parameters):
            rank, number = f"%rank{len(self.lines)}", self.random.randrange(60)
            self.lines.append(f"{rank} = arith.remui %c{number}_i32, %size : i32")
        uses = ", ".join(f"{mode} {tile}" for (mode, _), tile in zip(parameters, tiles))
        self.lines.append(f"task.submit @{name}(%c{self.random.getrandbits(60)}_i64, {uses})"
                          + f" on {rank}" * bool(rank))

    def choose_tiles(self, parameters):
        """A tile may come twice, except that one with a partial result is used in no other way."""
        for _ in range(20):
            tiles = [self.random.choice(self.tiles[kind]) for _, kind in parameters]
            uses = {(tile, mode == "reduce") for (mode, _), tile in zip(parameters, tiles)}
            if len(uses) == len(set(tiles)):
                return tiles
        return None

    def fetch(self, kind, tile):
        number, shape = len(self.lines), ", ".join(["%c3"] * kind.rank)
        self.lines += [
            f"%copy{number} = memref.alloca({shape}) : {kind.tile}",
            f"func.call @init_{kind.name}(%copy{number}) : ({kind.tile}) -> ()",
            f"task.fetch {tile} to %copy{number}",
            f"%hash{number} = func.call @hash_{kind.name}(%copy{number}, {self.hash})"
            f" : ({kind.tile}, i64) -> i64"]
        self.hash = f"%hash{number}"

    def step(self):
        kind, choice = self.random.choice(KINDS), self.random.random()
        if choice < 0.1:
            self.fetch(kind, self.random.choice(self.tiles[kind]))
        elif choice < 0.15:
            waits = [f"task.wait(%{kind.name})", "spmd.barrier(%comm)"]
            self.lines.append(self.random.choice(waits))
        else:
            name, parameters = self.random.choice(list(self.kernels.items()))
            tiles = self.choose_tiles(parameters)
            # The same tiles on several ranks make deep trees.
            for _ in range(self.random.choice([1, 1, 2, 6]) if tiles else 0):
                self.submit(name, parameters, tiles)

    def define(self, name, steps):
        for _ in range(steps):
            self.step()
        for kind in KINDS:
            for tile in self.tiles[kind]:
                self.fetch(kind, tile)
        # Some data is left to finalize, with work under way.
        for _ in range(4):
            self.step()
        self.lines += [f"task.free(%{kind.name})" for kind in self.random.sample(KINDS, 2)]
        return define_function(f"private @{name}(%comm: !spmd.comm) -> i64", *self.lines,
                               f"return {self.hash} : i64")


def make_program(seed, graphs=4, steps=40):
    """Every second graph runs on two halves of the world at once, whose ranks are reversed."""
    generator = random.Random(seed)
    kernels = {
        f"kernel{i}": [(generator.choice(MODES), generator.choice(KINDS)) for _ in range(count)]
        for i, count in enumerate([1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5])}
    kernels["wide"] = [(generator.choice(MODES[:6]), KINDS[i % 3]) for i in range(18)]
    main = ["spmd.init()", "%world = spmd.commWorld()", "%rank = spmd.getRankInComm(%world)",
            "%colour = arith.remui %rank, %c2_i32 : i32", "%key = arith.subi %c99_i32, %rank : i32",
            "%half = spmd.commSplit(%world, %colour, %key)"]
    for i in range(graphs):
        main += [f"%hash{i} = func.call @graph{i}({'%half' if i % 2 else '%world'})"
                 " : (!spmd.comm) -> i64",
                 f'printf.print_format "graph {i} on {{}}: {{}}\\n", %rank : i32, %hash{i} : i64']
    return "".join([
        *map(define_helpers, KINDS), define_owner(1), define_owner(2),
        *(define_kernel(name, parameters) for name, parameters in kernels.items()),
        *(Graph(generator, kernels).define(f"graph{i}", steps) for i in range(graphs)),
        define_function("@main()", *main, "spmd.finalize()", "return")])


if __name__ == "__main__":
    print(make_program(int(sys.argv[1])), end="")
