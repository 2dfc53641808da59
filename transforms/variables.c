/* Rewrites variables as the SSA values that transforms/definitions.c finds for them. */
#include "transforms/variables.h"

#include "transforms/definitions.h"

struct rewriter {
    struct spmd_module *module;
    struct spmd_arena *arena;
    struct definitions found;
    VECTOR(struct spmd_value *) operands;
};

struct variable *spmd_create_variable(struct variables *variables, const struct spmd_type *type,
                                      const struct spmd_string *name,
                                      const struct spmd_block *scope)
{
    struct variable *variable = NEW(variables->arena, struct variable);
    *variable = (struct variable){.type = type, .name = name, .scope = scope};
    return variable;
}

void spmd_mark_access(struct variables *variables, const struct spmd_op *op,
                      struct variable *variable)
{
    spmd_map_put(variables->arena, &variables->by_access, op->id, variable);
}

struct spmd_value *spmd_build_negation(struct ir_builder *builder, struct spmd_value *condition)
{
    struct spmd_value *operands[] = {condition, spmd_build_integer(builder, condition->type, 1)};
    return spmd_build_value(builder, OP_XORI, condition->type, operands, 2);
}

static bool gives_result(const struct spmd_op *op, const struct join *join)
{
    return join->is_needed && join->kind != JOIN_NEGATION &&
           (join->kind != JOIN_CARRIED || op->kind == OP_FOR);
}

/* Replaces the operation by one with more results, whose types are left to the caller. */
static struct spmd_op *widen(struct rewriter *rewriter, struct spmd_op *old, uint32_t more)
{
    struct spmd_op *op = spmd_create_op(rewriter->module, old->kind, old->operand_count,
                                        old->result_count + more, old->region_count, 0);
    op->attributes = old->attributes;
    op->extra = old->extra;
    op->location = old->location;
    op->has_written_location = old->has_written_location;
    for (uint32_t i = 0; i < old->operand_count; i++)
        spmd_set_operand(op, i, op_operand(old, i));
    for (uint32_t i = 0; i < old->region_count; i++)
        spmd_move_blocks(op_region(op, i), op_region(old, i));
    for (uint32_t i = 0; i < old->result_count; i++) {
        struct spmd_value *result = op_result(old, i);
        struct definition *definition = spmd_map_get(&rewriter->found.by_value, result->id);
        op_result(op, i)->type = result->type;
        op_result(op, i)->name = result->name;
        spmd_replace_uses(result, op_result(op, i));
        if (definition)
            definition->value = op_result(op, i);
    }
    spmd_insert_op(old->block, old, op);
    spmd_erase_op(old);
    if (op->kind == OP_IF && !op_body(op, 1)) {
        struct ir_builder builder = spmd_builder_before(rewriter->module, op);
        builder.block = spmd_create_block(rewriter->module);
        builder.before = NULL;
        spmd_append_block(op_region(op, 1), builder.block);
        spmd_build(&builder, OP_YIELD, &(struct op_parts){0});
    }
    return op;
}

/* Makes the results and block arguments of the construct's joins. */
static void define_joins(struct rewriter *rewriter, struct construct *construct)
{
    uint32_t next_result = construct->op->result_count;
    uint32_t more = 0;
    for (size_t i = 0; i < construct->joins.count; i++)
        more += gives_result(construct->op, construct->joins.items[i]);
    struct spmd_op *op = construct->op =
        more ? widen(rewriter, construct->op, more) : construct->op;
    for (size_t i = 0; i < construct->joins.count; i++) {
        struct join *join = construct->joins.items[i];
        const struct variable *variable = join->variable;
        if (!join->is_needed)
            continue;
        if (join->kind == JOIN_NEGATION) {
            struct ir_builder builder = spmd_builder_before(rewriter->module, op);
            join->result.value = spmd_build_negation(&builder, op_operand(op, 0));
        }
        if (join->kind == JOIN_CARRIED || join->kind == JOIN_EXIT) {
            struct spmd_block *body = op_body(op, join->kind == JOIN_EXIT);
            join->argument.value = spmd_add_argument(rewriter->module, body, variable->type);
            join->argument.value->name = variable->name;
        }
        if (gives_result(op, join)) {
            join->result.value = op_result(op, next_result++);
            join->result.value->type = variable->type;
            join->result.value->name = variable->name;
        }
    }
}

static struct spmd_value *value_for(struct rewriter *rewriter, struct definition *definition,
                                    const struct spmd_type *type, struct spmd_op *user)
{
    definition = final_definition(definition);
    if (definition)
        return definition->value;
    struct ir_builder builder = spmd_builder_before(rewriter->module, user);
    return spmd_build_undefined(&builder, type);
}

/* Gives `user` one of the inputs of each of the construct's joins of a kind. */
static void pass_inputs(struct rewriter *rewriter, const struct construct *construct,
                        enum join_kind kind, uint32_t input, struct spmd_op *user)
{
    rewriter->operands.count = 0;
    for (uint32_t i = 0; i < user->operand_count; i++)
        PUSH(rewriter->arena, rewriter->operands, op_operand(user, i));
    for (size_t i = 0; i < construct->joins.count; i++) {
        const struct join *join = construct->joins.items[i];
        if (join->is_needed && join->kind == kind)
            PUSH(rewriter->arena, rewriter->operands,
                 value_for(rewriter, join->inputs[input], join->variable->type, user));
    }
    spmd_set_operands(rewriter->module, user, rewriter->operands.items,
                      (uint32_t)rewriter->operands.count);
}

static void connect_joins(struct rewriter *rewriter, const struct construct *construct)
{
    struct spmd_op *op = construct->op;
    if (op->kind == OP_FOR || op->kind == OP_WHILE) {
        pass_inputs(rewriter, construct, JOIN_CARRIED, 0, op);
        pass_inputs(rewriter, construct, JOIN_CARRIED, 1, op_body(op, op->region_count - 1)->last);
        pass_inputs(rewriter, construct, JOIN_EXIT, 0, op_body(op, 0)->last);
        return;
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op_body(op, i))
            pass_inputs(rewriter, construct, JOIN_BRANCHES, i, op_body(op, i)->last);
}

void spmd_rewrite_variables(struct variables *variables, struct spmd_op *root)
{
    struct rewriter rewriter = {.module = variables->module, .arena = variables->arena};
    const struct definitions *found = &rewriter.found;
    spmd_find_definitions(variables, root, &rewriter.found);
    for (size_t i = 0; i < found->writes.count; i++)
        spmd_erase_op(found->writes.items[i]);
    for (size_t i = 0; i < found->constructs.count; i++)
        define_joins(&rewriter, found->constructs.items[i]);
    for (size_t i = 0; i < found->constructs.count; i++)
        connect_joins(&rewriter, found->constructs.items[i]);
    for (size_t i = 0; i < found->reads.count; i++) {
        struct spmd_value *read = op_result(found->reads.items[i], 0);
        struct definition *seen = spmd_map_get(&found->by_value, read->id);
        if (read->first_use)
            spmd_replace_uses(read, value_for(&rewriter, seen, read->type, read->op));
        spmd_erase_op(read->op);
    }
}
