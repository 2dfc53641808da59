/* The OpenSHMEM target. */
#include "lowering/target.h"

const struct target spmd_shmem_target = {
    .name = "shmem", .compiler = "oshcc", .has_main_compiler = true};
