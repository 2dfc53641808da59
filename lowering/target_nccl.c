/* The NCCL target: what it refuses, and what its run time must be told. */
#include "analyses/externals.h"
#include "lowering/emitter.h"
#include "lowering/runtime.h"

static const char *const runtime[] = {
    spmd_runtime_nccl_memory,        spmd_runtime_nccl_calls,      spmd_runtime_nccl_requests,
    spmd_runtime_nccl_communicators, spmd_runtime_nccl_messages,   spmd_runtime_nccl_collectives,
    spmd_runtime_mpi_groups,         spmd_runtime_nccl_primitives, NULL,
};

static const char *refusal(const struct spmd_op *op)
{
    if (!op_has_trait(op, MESSAGE) || op->kind == OP_SEND)
        return NULL;
    int64_t source = 0;
    if (spmd_constant_integer(
            spmd_operand_for(op, op->kind == OP_SENDRECV ? ROLE_RECV_PEER : ROLE_PEER), &source) &&
        source == ANY_SOURCE)
        return "NCCL has no wildcard receive from any source; name the source, or use --target=mpi";
    return NULL;
}

/* Without such operations, every process launches in the program's order. Under NCCL's rules a
 * collective may block, so its non-blocking form changes nothing. */
static bool may_reorder(const struct spmd_op *op, enum model_rules rules)
{
    return op_has_trait(op, MESSAGE) || (spmd_result_for(op, ROLE_REQUEST) &&
                                         op_has_trait(op, COLLECTIVE) && rules != RULES_NCCL);
}

static void declare_needs(struct emitter *emitter, const struct spmd_op *op, uint32_t model)
{
    if (may_reorder(op, emitter->rules[model]) && !emitter->agrees_on_order) {
        append_string(&emitter->declarations, "static bool spmd_nccl_agrees_on_order = true;\n\n");
        emitter->agrees_on_order = true;
    }
}

/* CUDA's functions, and unknown ones, may count on what the program has left to its streams. */
static const char *before_external(const struct spmd_string *name)
{
    const struct external *known = spmd_find_external(name);
    if (known && known->flags & SYNCHRONISES)
        return "spmd_nccl_settle();";
    return spmd_may_use_cuda(name) ? "spmd_nccl_flush();" : NULL;
}

const struct target spmd_nccl_target = {
    .name = "nccl",
    .compiler = "mpicc",
    .libraries = " -lnccl -lcudart",
    .runtime = runtime,
    .has_streams = true,
    .needs_driving = may_reorder,
    .refusal = refusal,
    .declare_needs = declare_needs,
    .before_external = before_external,
};
