/* The table of passes. */
#include "transforms/passes.h"

#include "transforms/annotate.h"
#include "transforms/normalise.h"
#include "transforms/promote.h"
#include "transforms/structure.h"
#include "transforms/unify.h"

static const struct spmd_pass passes[] = {
    {"unify", "Turn library calls and the mpi dialect into spmd operations", .run = spmd_unify},
    {"structure", "Turn branches between blocks into scf regions", .run = spmd_structure},
    {"promote", "Turn local memory whose address goes nowhere into SSA values",
     .run = spmd_promote},
    {"normalise", "Unify, structure, then promote", .run = spmd_normalise},
    {"multi-value", "Mark the conditionals and loops that may differ between processes",
     .run = spmd_annotate_multi_values},
    {"execution-kind", "Mark each operation with the processes that run it",
     .run = spmd_annotate_execution_kinds},
    {"vectorise", "Turn loops of remote loads and stores into gets and puts",
     .optimise = spmd_vectorise, .is_standard = true},
    {"strip-mine", "Bound the buffers of vectorised loops", .optimise = spmd_strip_mine,
     .is_standard = true},
    {"unroll", "Unroll loops that access remote memory", .optimise = spmd_unroll},
    {"overlap", "Let gets and puts go on during loops that do not need them",
     .optimise = spmd_overlap, .is_standard = true},
};

const struct spmd_pass *spmd_pass_at(size_t index)
{
    return index < COUNT_OF(passes) ? &passes[index] : NULL;
}
