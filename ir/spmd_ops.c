#include "ir/spmd_ops.h"

#include "support/limits.h"

static const char *const operator_names[] = {
#define X(enumerator, name) [enumerator] = (name),
    REDUCE_OPERATORS(X)
#undef X
};

/* The strings are so short that a loop beats strlen(). */
static enum role role_at(const char *roles, size_t position)
{
    while (*roles && position--)
        roles++;
    return (enum role)roles[0];
}

/* Where the count would stand if it is left out with its datatype, or else UINT32_MAX. */
static uint32_t omitted_position(const struct spmd_op *op)
{
    const char *roles = spmd_op_table[op->kind].operand_roles;
    /* Without both, even an operation with a stream is shorter than one with both and no stream. */
    enum role missing = roles ? role_at(roles, op->operand_count) : 0;
    const char *count = missing && missing != ROLE_STREAM ? strchr(roles, ROLE_COUNT) : NULL;
    if (!count || strchr(roles, ROLE_RECV_COUNT))
        return UINT32_MAX;
    uint32_t position = (uint32_t)(count - roles);
    bool has_datatype = position + 1 < op->operand_count &&
                        type_is_handle(op_operand(op, position + 1)->type, HANDLE_DATATYPE);
    return has_datatype ? UINT32_MAX : position;
}

enum role spmd_operand_role(const struct spmd_op *op, uint32_t index)
{
    size_t skipped = index >= omitted_position(op) ? 2 : 0;
    return role_at(spmd_op_table[op->kind].operand_roles, index + skipped);
}

static bool lacks_request(const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE | MESSAGE) &&
           spmd_op_table[op->kind].result_roles[0] == ROLE_REQUEST && spmd_is_blocking(op);
}

enum role spmd_result_role(const struct spmd_op *op, uint32_t index)
{
    return role_at(spmd_op_table[op->kind].result_roles, (size_t)index + lacks_request(op));
}

struct spmd_value *spmd_operand_for(const struct spmd_op *op, enum role role)
{
    const char *roles = spmd_op_table[op->kind].operand_roles;
    const char *found = roles ? strchr(roles, (int)role) : NULL;
    if (!found)
        return NULL;
    uint32_t index = (uint32_t)(found - roles);
    if (index >= omitted_position(op)) {
        if (role == ROLE_COUNT || role == ROLE_DATATYPE)
            return NULL;
        index -= 2;
    }
    return index < op->operand_count ? op_operand(op, index) : NULL;
}

struct spmd_value *spmd_result_for(const struct spmd_op *op, enum role role)
{
    for (uint32_t i = 0; op_is_spmd(op) && i < op->result_count; i++)
        if (spmd_result_role(op, i) == role)
            return op_result(op, i);
    return NULL;
}

struct spmd_value *spmd_measuring_buffer(const struct spmd_op *op)
{
    if (omitted_position(op) == UINT32_MAX)
        return NULL;
    bool by_recv = op->kind == OP_REDUCE_SCATTER || op->kind == OP_RECV || op->kind == OP_UNPACK;
    return spmd_operand_for(op, by_recv ? ROLE_RECV : ROLE_SEND);
}

const struct spmd_type *spmd_role_type(struct spmd_context *context, enum role role)
{
    switch (role) {
    case ROLE_COMM:
        return spmd_handle_type(context, HANDLE_COMM);
    case ROLE_DATATYPE:
    case ROLE_RECV_DATATYPE:
        return spmd_handle_type(context, HANDLE_DATATYPE);
    case ROLE_REDUCE_OP:
        return spmd_handle_type(context, HANDLE_REDUCE_OP);
    case ROLE_REQUEST:
        return spmd_handle_type(context, HANDLE_REQUEST);
    case ROLE_STATUS:
        return spmd_handle_type(context, HANDLE_STATUS);
    case ROLE_STREAM:
        return spmd_handle_type(context, HANDLE_STREAM);
    case ROLE_CONFIG:
        return spmd_handle_type(context, HANDLE_COMM_CONFIG);
    case ROLE_ERROR:
        return spmd_handle_type(context, HANDLE_ERROR);
    case ROLE_GROUP:
        return spmd_handle_type(context, HANDLE_GROUP);
    case ROLE_FUNCTION:
        return spmd_pointer_type(context);
    case ROLE_NUMBER:
    case ROLE_COUNT:
    case ROLE_RECV_COUNT:
    case ROLE_BYTES:
        return spmd_integer_type(context, 64);
    case ROLE_FLAG:
        return spmd_integer_type(context, 1);
    case ROLE_SECONDS:
        return spmd_float_type(context, 64);
    case ROLE_ROOT:
    case ROLE_PEER:
    case ROLE_TAG:
    case ROLE_RECV_PEER:
    case ROLE_RECV_TAG:
    case ROLE_COLOUR:
    case ROLE_KEY:
    case ROLE_START:
    case ROLE_STRIDE:
    case ROLE_TEAM_SIZE:
    case ROLE_EXIT_CODE:
    case ROLE_REQUEST_COUNT:
    case ROLE_INTEGER:
        return spmd_integer_type(context, 32);
    case ROLE_SEND:
    case ROLE_RECV:
    case ROLE_BUFFER:
    case ROLE_REQUESTS:
    case ROLE_STATUSES:
    case ROLE_INDICES:
    case ROLE_COUNTS:
    case ROLE_DISPLACEMENTS:
    case ROLE_RECV_COUNTS:
    case ROLE_RECV_DISPLACEMENTS:
    case ROLE_DATATYPES:
    case ROLE_RECV_DATATYPES:
    case ROLE_INTEGERS:
    case ROLE_ANSWERS:
    case ROLE_OFFSETS:
    case ROLE_HANDLE:
    case ROLE_CODE:
    case ROLE_REMOTE:
    case ROLE_ELEMENT:
        break;
    }
    return NULL;
}

bool spmd_is_blocking(const struct spmd_op *op)
{
    const struct spmd_attr *flag = op_attr(op, "isBlocking");
    return !flag || flag->integer;
}

bool spmd_has_flag(const struct spmd_op *op, const char *name)
{
    const struct spmd_attr *flag = op_attr(op, name);
    return flag && flag->integer;
}

const struct spmd_string *spmd_variant_of(const struct spmd_op *op)
{
    const struct spmd_attr *variant = op_attr(op, "variant");
    return variant ? variant->text : NULL;
}

uint32_t spmd_model_of(const struct spmd_op *op)
{
    const struct spmd_attr *model = op_attr(op, "usedModel");
    return model ? (uint32_t)model->integer : 0;
}

void spmd_find_model_rules(const struct spmd_module *module, enum model_rules *rules)
{
    for (uint32_t i = 0; i < MAX_MODELS; i++)
        rules[i] = RULES_MPI;
    const struct spmd_attr *names = op_attr(module->op, "spmd.models");
    uint32_t named = names ? names->count : 0;
    for (uint32_t i = 0; i < named && i < MAX_MODELS; i++) {
        if (string_is(names->elements[i]->text, "shmem"))
            rules[i] = RULES_SHMEM;
        else if (string_is(names->elements[i]->text, "nccl"))
            rules[i] = RULES_NCCL;
    }
    FOR_EACH_NESTED_OP (op, module->op)
        if (op_is_spmd(op) && spmd_operand_for(op, ROLE_STREAM) && spmd_model_of(op) >= named)
            rules[spmd_model_of(op)] = RULES_NCCL;
}

enum reduce_operator spmd_reduce_operator_of(const struct spmd_op *op)
{
    const struct spmd_attr *name = op_attr(op, "stringAttr");
    for (int i = 0; name && i < REDUCE_UNKNOWN; i++)
        if (string_is(name->text, operator_names[i]))
            return (enum reduce_operator)i;
    return REDUCE_UNKNOWN;
}

const char *spmd_reduce_operator_name(enum reduce_operator reduction)
{
    return reduction < REDUCE_UNKNOWN ? operator_names[reduction] : "an unknown operator";
}
