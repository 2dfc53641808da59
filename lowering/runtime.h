/* The files of runtime/ as text, and the choice of the pieces that a program needs.
 *
 * A piece is a paragraph that starts in the first column. It defines the names beginning with
 * `spmd_` or `SPMD_` that no earlier piece mentions, and needs the pieces that define the others.
 * A paragraph of `#include <...>` lines is always copied. */
#ifndef SPMD_LOWERING_RUNTIME_H
#define SPMD_LOWERING_RUNTIME_H

#include "support/context.h"

extern const char spmd_runtime_base[];
extern const char spmd_runtime_arithmetic[];
extern const char spmd_runtime_buffers[];
extern const char spmd_runtime_reductions[];
extern const char spmd_runtime_nccl_memory[];
extern const char spmd_runtime_nccl_calls[];
extern const char spmd_runtime_nccl_requests[];
extern const char spmd_runtime_nccl_communicators[];
extern const char spmd_runtime_nccl_messages[];
extern const char spmd_runtime_nccl_collectives[];
extern const char spmd_runtime_mpi_communicators[];
extern const char spmd_runtime_mpi_calls[];
extern const char spmd_runtime_mpi_datatypes[];
extern const char spmd_runtime_mpi_messages[];
extern const char spmd_runtime_mpi_collectives[];
extern const char spmd_runtime_shmem_state[];
extern const char spmd_runtime_shmem_transport[];
extern const char spmd_runtime_shmem_tasks[];
extern const char spmd_runtime_shmem_messages[];
extern const char spmd_runtime_shmem_plans[];
extern const char spmd_runtime_shmem_library[];
extern const char spmd_runtime_shmem_collectives[];
extern const char spmd_runtime_shmem_communicators[];
extern const char spmd_runtime_shmem_lifecycle[];
extern const char spmd_runtime_shmem_memory[];
extern const char spmd_runtime_codes[];
extern const char spmd_runtime_groups[];
extern const char spmd_runtime_datatypes[];
extern const char spmd_runtime_operators[];
extern const char spmd_runtime_requests[];
extern const char spmd_runtime_library[];
extern const char spmd_runtime_exchanges[];
extern const char spmd_runtime_folds[];
extern const char spmd_runtime_services[];
extern const char spmd_runtime_communicators[];
extern const char spmd_runtime_grids[];
extern const char spmd_runtime_threads[];
extern const char spmd_runtime_threads_loops[];
extern const char spmd_runtime_threads_mpi[];
extern const char spmd_runtime_threads_shmem[];
extern const char spmd_runtime_mpi_groups[];
extern const char spmd_runtime_mpi_primitives[];
extern const char spmd_runtime_shmem_primitives[];
extern const char spmd_runtime_nccl_primitives[];
extern const char spmd_runtime_windows[];
extern const char spmd_runtime_remote[];
extern const char spmd_runtime_mpi_windows[];
extern const char spmd_runtime_shmem_windows[];
extern const char spmd_runtime_starpu_lifecycle[];
extern const char spmd_runtime_starpu_jobs[];
extern const char spmd_runtime_starpu_trees[];
extern const char spmd_runtime_starpu_tasks[];

/* Appends what `program` needs of `parts`, each of which may use those before it. */
void spmd_append_runtime(struct spmd_arena *scratch, const char *const *parts, size_t part_count,
                         const char *program, struct spmd_text *output);

#endif
