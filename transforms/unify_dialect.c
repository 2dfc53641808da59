/* An `!mpi.retval` becomes an i32 that holds the number of its error class. An operation that
 * fails stops the program on every target, so one that returns gives MPI_SUCCESS. */
#include "transforms/unify_dialect.h"

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/mpi_dialect.h"
#include "ir/query.h"
#include "transforms/retype.h"
#include "transforms/unify_models.h"

enum {
    MOST_OPERANDS = 4,
    MOST_RESULTS = 2,
};

struct converter {
    struct spmd_module *module;
    struct spmd_context *context;
    VECTOR(struct spmd_op *) ops;
    const struct spmd_op *foreign_code; /* Gives an `!mpi.retval` that may be a library's own. */
    uint32_t model;
    struct ir_builder builder;
};

static const char *operator_name(const struct spmd_op *allreduce)
{
    return spmd_mpi_operators[op_attr(allreduce, "op")->integer];
}

static enum reduce_operator operator_of(const struct spmd_op *allreduce)
{
    const char *name = operator_name(allreduce) + strlen("MPI_");
    /* MINLOC and MAXLOC need pairs, which the dialect has no datatype for. */
    for (int i = 0; i < REDUCE_MINLOC; i++)
        if (!strcmp(name, spmd_reduce_operator_name((enum reduce_operator)i)))
            return (enum reduce_operator)i;
    return REDUCE_UNKNOWN;
}

static int error_class_of(const struct spmd_op *check)
{
    return spmd_mpi_error_class_of(op_attr(check, "errclass"));
}

/* ---- What cannot be converted ---- */

static bool gives_foreign_code(const struct spmd_module *module, const struct spmd_op *op)
{
    bool gives_code = false;
    for (uint32_t i = 0; i < op->result_count; i++)
        gives_code |= spmd_mpi_type_role(op_result(op, i)->type) == ROLE_ERROR;
    if (!gives_code || !op_has_trait(op, CALLS))
        return gives_code && (op->kind == OP_UNKNOWN || op->kind == OP_CONVERSION_CAST);
    const struct spmd_string *name = spmd_referenced_name(op);
    const struct spmd_op *callee = name ? spmd_find_symbol(module, name) : NULL;
    return callee && op_is_function(callee) && !op_body(callee, 0);
}

static bool check_convertible(const struct converter *converter, const struct spmd_op *op)
{
    if (op->kind == OP_UNKNOWN) {
        spmd_error(converter->context, op->location,
                   "'%s' cannot be converted: LLVM 22's mpi dialect has no such operation",
                   op_name(op));
        return false;
    }
    if (op->kind == OP_MPI_ALLREDUCE && operator_of(op) == REDUCE_UNKNOWN) {
        spmd_error(converter->context, op->location,
                   "'%s' with %s is not supported; the operators are MPI_SUM, MPI_PROD, MPI_MIN, "
                   "MPI_MAX and the logical and bitwise ones",
                   op_name(op), operator_name(op));
        return false;
    }
    if (op->kind == OP_MPI_RETVAL_CHECK && converter->foreign_code &&
        error_class_of(op) != MPI_SUCCESS_CLASS) {
        struct spmd_diagnostic *error = spmd_error(
            converter->context, op->location,
            "'%s' can test only for MPI_SUCCESS in a program that takes return values from "
            "outside, since each MPI library numbers the other classes in its own way",
            op_name(op));
        spmd_add_note(error, converter->foreign_code->location, "one comes from here");
        return false;
    }
    return true;
}

static bool claim_model(struct converter *converter)
{
    const struct spmd_op *first = converter->ops.items[0];
    return spmd_claim_model(converter->module, RULES_MPI, first, op_name(first), &converter->model);
}

/* ---- Conversion ---- */

static const struct spmd_type *converted_type(struct spmd_context *context,
                                              const struct spmd_type *type)
{
    enum role role = spmd_mpi_type_role(type);
    if (!role)
        return type;
    return spmd_role_type(context, role == ROLE_ERROR ? ROLE_INTEGER : role);
}

static struct spmd_op *build_spmd(struct converter *converter, enum op_kind kind,
                                  struct op_parts parts)
{
    struct spmd_context *context = converter->context;
    if (converter->model)
        parts.attributes = spmd_with_entry(
            context, parts.attributes, "usedModel",
            spmd_integer_attr(context, spmd_integer_type(context, 32), converter->model));
    const struct spmd_op outline = {.kind = kind, .attributes = parts.attributes};
    const struct spmd_type *types[MOST_RESULTS];
    for (enum role role; (role = spmd_result_role(&outline, parts.result_count));)
        types[parts.result_count++] = spmd_role_type(context, role);
    parts.result_types = types;
    return spmd_build(&converter->builder, kind, &parts);
}

static const struct spmd_attr *with_string(struct spmd_context *context,
                                           const struct spmd_attr *dictionary, const char *name,
                                           const char *text)
{
    return spmd_with_entry(context, dictionary, name,
                           spmd_string_attr(context, intern_string(context, text)));
}

/* NULL for a role that the `spmd` operation can do without: a count and a datatype follow from the
 * memref. */
static struct spmd_value *operand_for(struct converter *converter, const struct spmd_op *op,
                                      enum role role)
{
    const char *roles = spmd_mpi_signature_of(op->kind)->operands;
    const char *found = strchr(roles, (int)role);
    if (found && found - roles < op->operand_count)
        return op_operand(op, (uint32_t)(found - roles));
    if (role == ROLE_COMM)
        return op_result(build_spmd(converter, OP_COMM_WORLD, (struct op_parts){0}), 0);
    if (role != ROLE_REDUCE_OP)
        return NULL;
    struct op_parts parts = {.attributes = with_string(converter->context, NULL, "stringAttr",
                                                       spmd_reduce_operator_name(operator_of(op)))};
    return op_result(build_spmd(converter, OP_REDUCE_OP, parts), 0);
}

static struct spmd_op *build_counterpart(struct converter *converter, const struct spmd_op *op,
                                         const struct mpi_signature *signature)
{
    struct spmd_context *context = converter->context;
    struct spmd_value *operands[MOST_OPERANDS];
    struct op_parts parts = {.operands = operands,
                             .attributes = with_string(context, NULL, SOURCE_NAME, op_name(op))};
    for (const char *role = spmd_op_table[signature->counterpart].operand_roles; *role; role++) {
        struct spmd_value *operand = operand_for(converter, op, (enum role) * role);
        if (operand)
            operands[parts.operand_count++] = operand;
    }
    if (strchr(signature->results, ROLE_REQUEST))
        parts.attributes = spmd_with_entry(context, parts.attributes, "isBlocking",
                                           spmd_bool_attr(context, false));
    struct spmd_op *counterpart = build_spmd(converter, signature->counterpart, parts);
    counterpart->extra = op->extra;
    return counterpart;
}

static void replace_result(struct spmd_value *result, struct spmd_value *value)
{
    value->name = result->name;
    spmd_replace_uses(result, value);
}

static void convert_communication(struct converter *converter, const struct spmd_op *op)
{
    const struct mpi_signature *signature = spmd_mpi_signature_of(op->kind);
    const struct spmd_op *counterpart = build_counterpart(converter, op, signature);
    const char *roles = signature->results + strlen(signature->results) - op->result_count;
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct spmd_value *result = op_result(op, i);
        if (roles[i] != ROLE_ERROR)
            replace_result(result, spmd_result_for(counterpart, (enum role)roles[i]));
        else if (result->first_use)
            replace_result(
                result, spmd_build_integer(&converter->builder, result->type, MPI_SUCCESS_CLASS));
    }
}

static void convert_check(struct converter *converter, const struct spmd_op *op)
{
    struct spmd_context *context = converter->context;
    struct spmd_value *code = op_operand(op, 0);
    struct spmd_value *operands[] = {
        code, spmd_build_integer(&converter->builder, code->type, error_class_of(op))};
    struct spmd_value *is_equal = spmd_build_value(
        &converter->builder, OP_CMPI, op_result(op, 0)->type, operands, COUNT_OF(operands));
    spmd_set_attr(converter->module, is_equal->op, "predicate",
                  spmd_integer_attr(context, spmd_integer_type(context, 64), CMP_EQ));
    replace_result(op_result(op, 0), is_equal);
}

static void convert(struct converter *converter, struct spmd_op *op)
{
    converter->builder = spmd_builder_before(converter->module, op);
    if (op->kind == OP_MPI_RETVAL_CHECK)
        convert_check(converter, op);
    else if (op->kind != OP_MPI_ERROR_CLASS)
        convert_communication(converter, op);
    else if (op_operand(op, 0) != op_result(op, 0))
        spmd_replace_uses(op_result(op, 0), op_operand(op, 0));
    else /* Only in a block that nothing reaches can it be its own operand. */
        spmd_replace_uses(op_result(op, 0),
                          spmd_build_undefined(&converter->builder, op_result(op, 0)->type));
    spmd_erase_op(op);
}

static bool is_of_dialect(const struct spmd_op *op)
{
    return spmd_mpi_signature_of(op->kind) ||
           (op->kind == OP_UNKNOWN && !strncmp(op_name(op), "mpi.", strlen("mpi.")));
}

bool spmd_unify_mpi_dialect(struct spmd_module *module)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct converter converter = {.module = module, .context = module->context};
    FOR_EACH_NESTED_OP (op, module->op) {
        if (is_of_dialect(op))
            PUSH(arena, converter.ops, op);
        else if (!converter.foreign_code && gives_foreign_code(module, op))
            converter.foreign_code = op;
    }
    bool is_convertible = true;
    for (size_t i = 0; is_convertible && i < converter.ops.count; i++)
        is_convertible = check_convertible(&converter, converter.ops.items[i]);
    is_convertible = is_convertible && (!converter.ops.count || claim_model(&converter));
    if (is_convertible)
        spmd_replace_opaque_types(module, converted_type);
    for (size_t i = 0; is_convertible && i < converter.ops.count; i++)
        convert(&converter, converter.ops.items[i]);
    spmd_destroy_arena(arena);
    return is_convertible;
}
