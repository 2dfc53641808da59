library_sources += custom_target(
  'runtime-text',
  input: files(
    'arithmetic.h',
    'base.h',
    'buffers.h',
    'mpi_calls.h',
    'mpi_collectives.h',
    'mpi_communicators.h',
    'mpi_messages.h',
  ),
  output: 'runtime_text.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@'],
)
