library_sources += files(
  'annotations.c',
  'convert.c',
  'handles.c',
  'make.c',
  'make_memory.c',
  'mpi_abi.c',
  'mpi_calls.c',
  'mpi_collectives.c',
  'mpi_communicators.c',
  'mpi_datatypes.c',
  'mpi_environment.c',
  'mpi_messages.c',
  'mpi_requests.c',
  'mpi_status.c',
  'mpi_variants.c',
  'row.c',
  'simplify.c',
)

# OpenSHMEM and NCCL
library_sources += files(
  'make_state.c',
  'nccl_calls.c',
  'nccl_depths.c',
  'nccl_groups.c',
  'nccl_types.c',
  'shmem_access.c',
  'shmem_calls.c',
  'shmem_collectives.c',
  'shmem_setup.c',
  'shmem_teams.c',
  'shmem_waits.c',
)
