/* The NCCL target. */
#include "lowering/target.h"

const struct target spmd_nccl_target = {
    .name = "nccl", .compiler = "mpicc", .libraries = " -lnccl -lcudart"};
