"""Correct MPI programs in C of any size. Imported, they have blocks, stack slots and calls."""

from typing import Callable, Iterator

HEADER = "#include <mpi.h>\n#include <stdio.h>\n\n"
PARAMETERS = "(MPI_Comm comm, int rank, double *data)"
AGREE = """\
    double top;
    MPI_Allreduce(data, &top, 1, MPI_DOUBLE, MPI_MAX, comm);
    int command = (int)top;
"""
MAIN = """
int main(int argc, char **argv)
{
    int rank;
    double data[64];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 64; i++)
        data[i] = rank;
    f0(MPI_COMM_WORLD, rank, data);
    printf("%d %g\\n", rank, data[0]);
    MPI_Finalize();
    return 0;
}
"""


def step(index: int, comm: str = "comm", then: str = "") -> str:
    """One process works, and a value that an allreduce made uniform guards a statement."""
    return f"""\
    double top{index};
    if (rank == {index % 5})
        for (int i = 0; i < 64; i++)
            data[i] += {index % 97 + 1}.5;
    MPI_Allreduce(data, &top{index}, 1, MPI_DOUBLE, MPI_MAX, {comm});
    if (top{index} > {index % 97 + 1}e6)
        {then or f"MPI_Barrier({comm});"}
"""


def arm(index: int) -> str:
    collective = ("MPI_Barrier(comm);" if index % 2
                  else "MPI_Allreduce(data, &top, 1, MPI_DOUBLE, MPI_SUM, comm);")
    return f"        data[0] *= {index % 97 + 1}.5;\n        {collective}\n"


def program(*parts: str) -> Iterator[str]:
    yield f"{HEADER}static void f0{PARAMETERS}\n{{\n"
    yield from parts
    yield "}\n" + MAIN


def huge_function(size: int) -> Iterator[str]:
    return program(*map(step, range(size)))


def early_returns(size: int) -> Iterator[str]:
    return program(*(step(index, then="return;") for index in range(size)))


def gotos(size: int) -> Iterator[str]:
    """Jumps to the next step but one, and to labels that clean up in reverse order."""
    steps = (f"step{index}:;\n" + step(index, then=f"goto undo{index};")
             + f"    if (top{index} < 0)\n        goto step{index + 2};\n" for index in range(size))
    undoing = (f"undo{index}:\n    data[1] -= {index};\n" for index in reversed(range(size)))
    return program(*steps, f"step{size}:\nstep{size + 1}:\n", *undoing)


def switch(size: int) -> Iterator[str]:
    """Every fourth case falls through."""
    cases = (f"    case {index}:\n{arm(index)}" + ("        break;\n" if index % 4 else "")
             for index in range(size))
    return program(AGREE, "    switch (command) {\n", *cases, "    }\n")


def else_if_chain(size: int) -> Iterator[str]:
    arms = (f"if (command == {index}) {{\n{arm(index)}    }} else " for index in range(size))
    return program(AGREE, "    ", *arms, "{\n        data[0] = 0;\n    }\n")


def call_chain(size: int) -> Iterator[str]:
    yield HEADER
    for index in reversed(range(size)):
        call = f"    f{index + 1}(comm, rank, data);\n" if index + 1 < size else ""
        yield f"static void f{index}{PARAMETERS}\n{{\n{step(index)}{call}}}\n"
    yield MAIN


def communicators(size: int) -> Iterator[str]:
    made = (f"    MPI_Comm comm{index};\n"
            f"    MPI_Comm_split(comm, rank % {index + 2}, rank, &comm{index});\n"
            for index in range(size))
    used = (step(index, f"comm{index}") for index in range(size))
    freed = (f"    MPI_Comm_free(&comm{index});\n" for index in range(size))
    return program(*made, *used, *freed)


C_SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    "c-huge-function": huge_function,
    "c-early-returns": early_returns,
    "c-gotos": gotos,
    "c-switch": switch,
    "c-else-if": else_if_chain,
    "c-call-chain": call_chain,
    "c-communicators": communicators,
}
