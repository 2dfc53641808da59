embed_files = [find_program('python3'), files('embed.py')]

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
    'reductions.h',
    'shmem_collectives.h',
    'shmem_communicators.h',
    'shmem_library.h',
    'shmem_lifecycle.h',
    'shmem_memory.h',
    'shmem_messages.h',
    'shmem_plans.h',
    'shmem_state.h',
    'shmem_tasks.h',
    'shmem_transport.h',
  ),
  output: 'runtime_text.c',
  command: [embed_files, '@OUTPUT@', 'lowering/runtime.h', 'spmd_runtime_', '@INPUT@'],
)
