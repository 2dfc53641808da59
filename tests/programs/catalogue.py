"""Every test program by name. meson.build says on which targets each runs."""

from arithmetic import make_floats, make_integers
from collectives import make_collectives, make_operators
from communicators import make_communicators
from messages import make_messages
from program import HERE, Program, read_program


def make_ring():
    def expected(size):
        return [("ring", f"rank {rank} got {(rank - 1) % size}, sum {sum(range(size))}")
                for rank in range(size)]

    text = (HERE.parents[1] / "examples" / "ring.mlir").read_text(encoding="utf-8")
    return Program(text, expected, (1, 3, 4), is_unordered=True)


def make_pair_example(name, line):
    """An example in which rank 1, if there is one, prints a line."""
    text = (HERE.parents[1] / "examples" / f"{name}.mlir").read_text(encoding="utf-8")
    return Program(text, lambda size: [(name, line)] if size > 1 else [], (1, 4))


PROGRAMS = {
    "ring": make_ring,
    "collectives": make_collectives,
    "operators": make_operators,
    "messages": make_messages,
    "communicators": make_communicators,
    "mpi_dialect": lambda: read_program("mpi_dialect.mlir", process_counts=(4,)),
    "hello": lambda: make_pair_example("hello", "hello, there"),
    "strided": lambda: make_pair_example("strided", "weighted sum 34736384"),
    "mixed_forms": lambda: read_program("mixed_forms.mlir", process_counts=(4,)),
    "streams": lambda: read_program("streams.mlir", process_counts=(4,)),
    "abort": lambda: read_program("abort.mlir", process_counts=(3,), status=7),
    "integers": make_integers,
    "floats": make_floats,
    "control_flow": lambda: read_program("control_flow.mlir"),
    "memrefs": lambda: read_program("memrefs.mlir"),
    "pointers": lambda: read_program("pointers.mlir", arguments=("two words", "$HOME;*")),
    "text": lambda: read_program("text.mlir"),
    "assertion": lambda: read_program("assertion.mlir", status=None,
                                      error_message='100%s "wrong" */ ??/'),
}
