/* The rules of the spmd dialect, by role, and of printf.print_format. */
#include "ir/validator.h"

#include "ir/global_memory.h"
#include "ir/handle_codes.h"
#include "ir/spmd_ops.h"
#include "support/limits.h"

static const char *const role_names[] = {
    [ROLE_COMM] = "a communicator",
    [ROLE_SEND] = "a send buffer",
    [ROLE_RECV] = "a receive buffer",
    [ROLE_BUFFER] = "a buffer",
    [ROLE_COUNT] = "a count",
    [ROLE_DATATYPE] = "a datatype",
    [ROLE_RECV_COUNT] = "a receive count",
    [ROLE_RECV_DATATYPE] = "a receive datatype",
    [ROLE_REDUCE_OP] = "a reduction operator",
    [ROLE_ROOT] = "a root",
    [ROLE_PEER] = "a peer",
    [ROLE_TAG] = "a tag",
    [ROLE_RECV_PEER] = "a source",
    [ROLE_RECV_TAG] = "a receive tag",
    [ROLE_COLOUR] = "a colour",
    [ROLE_KEY] = "a key",
    [ROLE_START] = "a start",
    [ROLE_STRIDE] = "a stride",
    [ROLE_TEAM_SIZE] = "a size",
    [ROLE_EXIT_CODE] = "an exit code",
    [ROLE_REQUEST_COUNT] = "a number of requests",
    [ROLE_INTEGER] = "a number",
    [ROLE_BYTES] = "a size in bytes",
    [ROLE_FLAG] = "a flag",
    [ROLE_SECONDS] = "a time",
    [ROLE_REQUEST] = "a request",
    [ROLE_STATUS] = "a status",
    [ROLE_REQUESTS] = "a buffer of requests",
    [ROLE_STATUSES] = "a buffer of statuses",
    [ROLE_INDICES] = "a buffer of indices",
    [ROLE_STREAM] = "a stream",
    [ROLE_CONFIG] = "a configuration",
    [ROLE_ERROR] = "an error code",
    [ROLE_COUNTS] = "a buffer of counts",
    [ROLE_DISPLACEMENTS] = "a buffer of displacements",
    [ROLE_RECV_COUNTS] = "a buffer of receive counts",
    [ROLE_RECV_DISPLACEMENTS] = "a buffer of receive displacements",
    [ROLE_DATATYPES] = "a buffer of datatypes",
    [ROLE_RECV_DATATYPES] = "a buffer of receive datatypes",
    [ROLE_GROUP] = "a group",
    [ROLE_NUMBER] = "a number",
    [ROLE_INTEGERS] = "a buffer of numbers",
    [ROLE_ANSWERS] = "a buffer for numbers",
    [ROLE_OFFSETS] = "a buffer of offsets",
    [ROLE_FUNCTION] = "a function",
    [ROLE_HANDLE] = "a handle",
    [ROLE_CODE] = "a code",
    [ROLE_REMOTE] = "a remote view",
    [ROLE_ELEMENT] = "a value",
};

const char *spmd_describe_role(enum role role)
{
    return role_names[role];
}

static const struct spmd_type *type_for(struct validator *validator, enum role role)
{
    if (!validator->role_types[role])
        validator->role_types[role] = spmd_role_type(validator->context, role);
    return validator->role_types[role];
}

/* For a role that allows several types: NULL if this is one of them, and otherwise which are. */
static const char *unmet_kind(enum role role, const struct spmd_type *type)
{
    if (role == ROLE_HANDLE)
        return spmd_type_has_codes(type) ? NULL
                                         : "a communicator, group, datatype, operator or request";
    if (role == ROLE_CODE)
        return type_is_integer(type, 32) || type->kind == TYPE_POINTER ? NULL : "i32 or a pointer";
    if (role == ROLE_ELEMENT)
        return type_is_integer_like(type) || type->kind == TYPE_FLOAT ? NULL : "a number";
    if (role == ROLE_REMOTE)
        return spmd_is_global_view(type) ? NULL : "a ranked memref in " GLOBAL_SPACE;
    return type_is_buffer(type) ? NULL : "a memref or a pointer";
}

/* The role of each element, where the buffer is an array of a fixed kind. */
static const enum role element_roles[COUNT_OF(role_names)] = {
    [ROLE_COUNTS] = ROLE_INTEGER,      [ROLE_DISPLACEMENTS] = ROLE_INTEGER,
    [ROLE_RECV_COUNTS] = ROLE_INTEGER, [ROLE_RECV_DISPLACEMENTS] = ROLE_INTEGER,
    [ROLE_INTEGERS] = ROLE_INTEGER,    [ROLE_ANSWERS] = ROLE_INTEGER,
    [ROLE_DATATYPES] = ROLE_DATATYPE,  [ROLE_RECV_DATATYPES] = ROLE_DATATYPE,
    [ROLE_OFFSETS] = ROLE_BYTES,
};

static bool check_array(struct validator *validator, const struct spmd_op *op, enum role role,
                        uint32_t index)
{
    const struct spmd_type *type = op_operand(op, index)->type;
    if (!element_roles[role] || type->kind != TYPE_MEMREF)
        return true;
    const struct spmd_type *element = type_for(validator, element_roles[role]);
    return (type->element == element && spmd_memref_is_contiguous(type)) ||
           spmd_refuse(validator, op, "needs %s (%s without gaps) as operand %u, not %s",
                       role_names[role], spmd_spell_type(validator, element), index + 1,
                       spmd_spell_type(validator, type));
}

static bool check_role(struct validator *validator, const struct spmd_op *op, enum role role,
                       const struct spmd_type *type, const char *noun, uint32_t index)
{
    const struct spmd_type *wanted = type_for(validator, role);
    if (wanted ? type == wanted : !unmet_kind(role, type))
        return true;
    return spmd_refuse(validator, op, "needs %s (%s) as %s %u, not %s", role_names[role],
                       wanted ? spmd_spell_type(validator, wanted) : unmet_kind(role, type), noun,
                       index + 1, spmd_spell_type(validator, type));
}

static bool is_optional(enum role role)
{
    return role == ROLE_STREAM || role == ROLE_CONFIG;
}

static bool refuse_operand_count(struct validator *validator, const struct spmd_op *op)
{
    const char *roles = spmd_op_table[op->kind].operand_roles;
    struct spmd_text list = {.arena = validator->arena};
    for (size_t i = 0; roles[i]; i++) {
        append_string(&list, !i ? "" : roles[i + 1] ? ", " : " and ");
        append_string(&list, is_optional((enum role)roles[i]) ? "optionally " : "");
        append_string(&list, role_names[(enum role)roles[i]]);
    }
    bool may_omit = strchr(roles, ROLE_COUNT) && !strchr(roles, ROLE_RECV_COUNT);
    return spmd_refuse(validator, op, "has %s, but takes %s%s",
                       spmd_spell_count(validator, op->operand_count, "operand"),
                       *roles ? spmd_finish_text(&list) : "none",
                       may_omit ? "; count and datatype may be left out together" : "");
}

static bool check_operands(struct validator *validator, const struct spmd_op *op)
{
    enum role next = spmd_operand_role(op, op->operand_count);
    if ((next && !is_optional(next)) ||
        (op->operand_count && !spmd_operand_role(op, op->operand_count - 1)))
        return refuse_operand_count(validator, op);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        enum role role = spmd_operand_role(op, i);
        const struct spmd_type *type = op_operand(op, i)->type;
        /* More likely than a wrong stream is that some other operand is missing or left over. */
        if (is_optional(role) && type != type_for(validator, role))
            return refuse_operand_count(validator, op);
        if (!check_role(validator, op, role, type, "operand", i) ||
            !check_array(validator, op, role, i))
            return false;
    }
    const struct spmd_value *measured = spmd_measuring_buffer(op);
    if (measured && (measured->type->kind != TYPE_MEMREF || measured->type->is_unranked))
        return spmd_refuse(validator, op, "needs a count and a datatype, which %s does not give",
                           spmd_spell_type(validator, measured->type));
    return true;
}

static bool check_results(struct validator *validator, const struct spmd_op *op)
{
    uint32_t wanted = 0;
    while (spmd_result_role(op, wanted))
        wanted++;
    if (!spmd_expect_count(validator, op, "result", op->result_count, wanted))
        return false;
    for (uint32_t i = 0; i < wanted; i++)
        if (!check_role(validator, op, spmd_result_role(op, i), op_result(op, i)->type, "result",
                        i))
            return false;
    return true;
}

bool spmd_expect_choice(struct validator *validator, const struct spmd_op *op,
                        const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (string_is(op_attr(op, "stringAttr")->text, words[i]))
            return true;
    struct spmd_text list = {.arena = validator->arena};
    for (size_t i = 0; i < count; i++)
        spmd_append_format(&list, "%s%s", i ? ", " : "", words[i]);
    return spmd_refuse(validator, op, "needs its attribute 'stringAttr' to be one of %s",
                       spmd_finish_text(&list));
}

static bool check_choice(struct validator *validator, const struct spmd_op *op)
{
    static const char *const combinations[] = {"UNION", "INTERSECTION", "DIFFERENCE"};
    static const char *const reductions[] = {
#define X(enumerator, name) name,
        REDUCE_OPERATORS(X)
#undef X
    };
    if (op->kind == OP_GROUP_COMBINE)
        return spmd_expect_choice(validator, op, combinations, COUNT_OF(combinations));
    return op->kind != OP_REDUCE_OP ||
           spmd_expect_choice(validator, op, reductions, COUNT_OF(reductions));
}

static bool check_mode(struct validator *validator, const struct spmd_op *op)
{
    const char *results = spmd_op_table[op->kind].result_roles;
    bool may_start = op_has_trait(op, COLLECTIVE | MESSAGE) && results[0] == ROLE_REQUEST;
    if (!may_start && !spmd_is_blocking(op))
        return spmd_refuse(validator, op, "has no non-blocking form");
    if (spmd_has_flag(op, "isPersistent") && op->kind != OP_SEND && op->kind != OP_RECV)
        return spmd_refuse(validator, op, "has no persistent form");
    if (spmd_has_flag(op, "isPersistent") && spmd_is_blocking(op))
        return spmd_refuse(validator, op, "needs 'isBlocking = false' to be persistent");
    if (spmd_has_flag(op, "isSynchronous") && spmd_has_flag(op, "isBuffered"))
        return spmd_refuse(validator, op, "cannot be both synchronous and buffered");
    return true;
}

static bool differs_only_in_case(const struct spmd_string *name, const struct spmd_string *wanted)
{
    const int lower_case = 'a' - 'A';
    if (name == wanted || name->length != wanted->length)
        return false;
    for (size_t i = 0; i < name->length; i++)
        if ((name->text[i] | lower_case) != (wanted->text[i] | lower_case))
            return false;
    return true;
}

/* Any attribute may be attached, but `isblocking = false` would silently leave a call blocking. */
static bool check_spelling(struct validator *validator, const struct spmd_op *op)
{
    struct property_list list = list_properties(&validator->properties, op->kind);
    for (uint32_t i = 0; op->attributes && i < op->attributes->count; i++) {
        const struct spmd_string *name = op->attributes->entries[i].name;
        for (uint32_t j = 0; j < list.count; j++)
            if (differs_only_in_case(name, list.items[j].name))
                return spmd_refuse(validator, op, "has no attribute '%s'; did you mean '%s'?",
                                   name->text, list.items[j].name->text);
    }
    return true;
}

bool spmd_check_spmd(struct validator *validator, const struct spmd_op *op)
{
    return check_mode(validator, op) && check_choice(validator, op) &&
           check_spelling(validator, op) && check_operands(validator, op) &&
           (!op_has_trait(op, REMOTE) || spmd_check_remote(validator, op)) &&
           check_results(validator, op);
}

static bool holds_strings(const struct spmd_attr *attr)
{
    for (uint32_t i = 0; attr->kind == ATTR_ARRAY && i < attr->count; i++)
        if (attr->elements[i]->kind != ATTR_STRING)
            return false;
    return attr->kind == ATTR_ARRAY;
}

bool spmd_check_module_attributes(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *libraries = op_attr(op, "spmd.link");
    const struct spmd_attr *models = op_attr(op, "spmd.models");
    if (libraries && !holds_strings(libraries))
        return spmd_refuse(validator, op, "needs 'spmd.link' to be an array of strings");
    if (!models)
        return true;
    bool is_known = holds_strings(models);
    for (uint32_t i = 0; is_known && i < models->count; i++) {
        const struct spmd_string *name = models->elements[i]->text;
        is_known = string_is(name, "mpi") || string_is(name, "shmem") || string_is(name, "nccl");
    }
    if (!is_known)
        return spmd_refuse(validator, op,
                           "needs 'spmd.models' to be an array of \"mpi\", \"shmem\" and \"nccl\"");
    return models->count <= MAX_MODELS ||
           spmd_refuse(validator, op, "has too many 'spmd.models': the limit is %d", MAX_MODELS);
}

bool spmd_check_print(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_string *format = op_attr(op, "format_str")->text;
    uint64_t places = 0;
    for (size_t i = 0; i < format->length; i++)
        places += format->text[i] == '{' && format->text[i + 1] == '}';
    if (places != op->operand_count)
        return spmd_refuse(validator, op, "has %llu '{}' in its format, but %s",
                           (unsigned long long)places,
                           spmd_spell_count(validator, op->operand_count, "value"));
    return true;
}
