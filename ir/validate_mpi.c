/* The rules of the mpi dialect. */
#include "ir/validator.h"

#include "ir/mpi_dialect.h"

static bool check_role(struct validator *validator, const struct spmd_op *op, enum role role,
                       const struct spmd_type *type, const char *noun, uint32_t index)
{
    const char *name = spmd_mpi_type_name(role);
    const struct spmd_type *plain = name ? NULL : spmd_role_type(validator->context, role);
    bool is_ranked = type->kind == TYPE_MEMREF && !type->is_unranked;
    if (name ? spmd_mpi_type_role(type) == role : plain ? type == plain : is_ranked)
        return true;
    if (!name)
        name = plain ? spmd_spell_type(validator, plain) : "a memref of known rank";
    return spmd_refuse(validator, op, "needs %s (%s) as %s %u, not %s", spmd_describe_role(role),
                       name, noun, index + 1, spmd_spell_type(validator, type));
}

static bool check_operands(struct validator *validator, const struct spmd_op *op,
                           const struct mpi_signature *signature)
{
    size_t count = strlen(signature->operands);
    bool omits_comm = mpi_may_omit_comm(signature) && op->operand_count + 1 == count;
    if (!omits_comm && !spmd_expect_count(validator, op, "operand", op->operand_count, count))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!check_role(validator, op, (enum role)signature->operands[i], op_operand(op, i)->type,
                        "operand", i))
            return false;
    return true;
}

static bool check_results(struct validator *validator, const struct spmd_op *op,
                          const struct mpi_signature *signature)
{
    const char *roles = signature->results;
    if (signature->counterpart && *roles == ROLE_ERROR && op->result_count < strlen(roles))
        roles++;
    if (!spmd_expect_count(validator, op, "result", op->result_count, strlen(roles)))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!check_role(validator, op, (enum role)roles[i], op_result(op, i)->type, "result", i))
            return false;
    return true;
}

bool spmd_check_mpi(struct validator *validator, const struct spmd_op *op)
{
    const struct mpi_signature *signature = spmd_mpi_signature_of(op->kind);
    if (op->kind == OP_MPI_RETVAL_CHECK && spmd_mpi_error_class_of(op_attr(op, "errclass")) < 0)
        return spmd_refuse(validator, op,
                           "needs its attribute 'errclass' to be one of MPI's error classes, "
                           "such as #mpi.errclass<MPI_SUCCESS>");
    return check_operands(validator, op, signature) && check_results(validator, op, signature);
}
