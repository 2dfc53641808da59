"""Every test program by name. meson.build says on which targets each runs."""

from arithmetic import make_floats, make_integers
from collectives import make_collectives, make_operators
from communicators import make_communicators
from datatypes import make_datatypes
from global_memory import make_global_memory
from groups import make_groups
from messages import make_any_source, make_messages
from more_messages import make_more_messages
from program import read_program
from vectors import make_vectors

PROGRAMS = {
    "collectives": make_collectives,
    "operators": make_operators,
    "messages": make_messages,
    "any_source": make_any_source,
    "communicators": make_communicators,
    "vectors": make_vectors,
    "more_messages": make_more_messages,
    "groups": make_groups,
    "datatypes": make_datatypes,
    "global_memory": make_global_memory,
    "mpi_dialect": lambda: read_program("mpi_dialect.mlir", process_counts=(4,)),
    "mixed_forms": lambda: read_program("mixed_forms.mlir", process_counts=(4,)),
    "streams": lambda: read_program("streams.mlir", process_counts=(4,)),
    "abort": lambda: read_program("abort.mlir", process_counts=(3,), status=7),
    "clock": lambda: read_program("clock.mlir"),
    "integers": make_integers,
    "floats": make_floats,
    "control_flow": lambda: read_program("control_flow.mlir"),
    "threads": lambda: read_program("threads.mlir"),
    "tasks": lambda: read_program("tasks.mlir", process_counts=(1, 4)),
    "memrefs": lambda: read_program("memrefs.mlir"),
    "pointers": lambda: read_program("pointers.mlir", arguments=("two words", "$HOME;*")),
    "text": lambda: read_program("text.mlir"),
    "assertion": lambda: read_program("assertion.mlir", status=None,
                                      error_message='100%s "wrong" */ ??/'),
}
