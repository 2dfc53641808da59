/* SSA construction for structured code, in one walk (after Brandis and Moessenboeck, "Single-pass
 * generation of static single-assignment form for structured languages", 1994). */
#include "transforms/definitions.h"

#include "ir/query.h"

struct finder {
    const struct variables *variables;
    struct spmd_arena *arena;
    struct definitions *result;
    struct spmd_map construct_by_op;
    VECTOR(struct variable *) written; /* Those of the operations being walked, outermost first. */
    size_t stamp;
};

static struct variable *accessed_variable(const struct variables *variables,
                                          const struct spmd_op *op)
{
    return spmd_map_get(&variables->by_access, op->id);
}

/* Leaves in `written`, from `first` on, each variable once that outlives the operation. */
static void keep_outer_variables(struct finder *finder, const struct spmd_op *op, size_t first)
{
    size_t count = first;
    finder->stamp++;
    for (size_t i = first; i < finder->written.count; i++) {
        struct variable *variable = finder->written.items[i];
        if (variable->stamp != finder->stamp && variable->scope->region->op != op)
            finder->written.items[count++] = variable;
        variable->stamp = finder->stamp;
    }
    finder->written.count = count;
}

static void find_constructs(struct finder *finder, struct spmd_op *op)
{
    size_t first = finder->written.count;
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            FOR_EACH_OP (inner, block) {
                struct variable *variable = accessed_variable(finder->variables, inner);
                if (variable && !inner->result_count)
                    PUSH(finder->arena, finder->written, variable);
                else if (inner->region_count)
                    find_constructs(finder, inner);
            }
    keep_outer_variables(finder, op, first);
    size_t count = finder->written.count - first;
    if (!count)
        return;
    struct construct *construct = NEW(finder->arena, struct construct);
    construct->op = op;
    construct->written_count = count;
    construct->written =
        spmd_copy(finder->arena, finder->written.items + first, count * sizeof(struct variable *));
    spmd_map_put(finder->arena, &finder->construct_by_op, op->id, construct);
    PUSH(finder->arena, finder->result->constructs, construct);
}

static struct definition *definition_of(struct finder *finder, struct spmd_value *value)
{
    struct definition *definition = spmd_map_get(&finder->result->by_value, value->id);
    const struct spmd_op *op = defining_op(value);
    if (definition || (op && accessed_variable(finder->variables, op)))
        return final_definition(definition);
    definition = NEW(finder->arena, struct definition);
    definition->value = value;
    definition->block = op ? op->block : value->block;
    spmd_map_put(finder->arena, &finder->result->by_value, value->id, definition);
    return definition;
}

static struct join *add_join(struct finder *finder, struct construct *construct,
                             enum join_kind kind, const struct variable *variable,
                             struct definition *const *inputs, uint32_t input_count)
{
    struct join *join = NEW(finder->arena, struct join);
    join->kind = kind;
    join->variable = variable;
    join->inputs = spmd_copy(finder->arena, inputs, input_count * sizeof(struct definition *));
    join->input_count = input_count;
    join->argument.join = join->result.join = join;
    join->argument.block = op_body(construct->op, kind == JOIN_EXIT);
    join->result.block = construct->op->block;
    PUSH(finder->arena, construct->joins, join);
    return join;
}

static bool is_truth(const struct definition *definition, bool truth)
{
    int64_t constant = 0;
    return definition && definition->value && type_is_integer(definition->value->type, 1) &&
           definition->value->type->signedness == SIGNLESS &&
           spmd_constant_integer(definition->value, &constant) && (constant != 0) == truth;
}

/* What a variable holds after a conditional whose regions leave it with `inputs`. */
static struct definition *join_branches(struct finder *finder, struct construct *construct,
                                        const struct variable *variable,
                                        struct definition *const *inputs, const bool *continues)
{
    const struct spmd_op *op = construct->op;
    struct definition *common = NULL;
    bool is_first = true;
    bool differs = false;
    for (uint32_t i = 0; i < op->region_count; i++) {
        if (!continues[i])
            continue;
        differs |=
            (!is_first && inputs[i] != common) || (inputs[i] && inputs[i]->block == op_body(op, i));
        common = inputs[i];
        is_first = false;
    }
    if (!differs)
        return common;
    if (op->kind == OP_IF && is_truth(inputs[0], true) && is_truth(inputs[1], false))
        return definition_of(finder, op_operand(op, 0));
    if (op->kind == OP_IF && is_truth(inputs[0], false) && is_truth(inputs[1], true)) {
        struct definition *condition = definition_of(finder, op_operand(op, 0));
        return &add_join(finder, construct, JOIN_NEGATION, variable, &condition, 1)->result;
    }
    return &add_join(finder, construct, JOIN_BRANCHES, variable, inputs, op->region_count)->result;
}

static bool walk_block(struct finder *finder, const struct spmd_block *block);

/* Returns whether any region runs to its end. */
static bool walk_conditional(struct finder *finder, struct construct *construct)
{
    size_t regions = construct->op->region_count;
    size_t count = construct->written_count;
    struct definition **before = NEW_ARRAY(finder->arena, struct definition *, count);
    struct definition **inputs = NEW_ARRAY(finder->arena, struct definition *, count * regions);
    bool *continues = NEW_ARRAY(finder->arena, bool, regions);
    bool any_continues = false;
    for (size_t i = 0; i < count; i++)
        before[i] = construct->written[i]->current;
    for (uint32_t region = 0; region < regions; region++) {
        const struct spmd_block *body = op_body(construct->op, region);
        continues[region] = !body || walk_block(finder, body);
        any_continues |= continues[region];
        for (size_t i = 0; i < count; i++) {
            if (continues[region])
                inputs[i * regions + region] = final_definition(construct->written[i]->current);
            construct->written[i]->current = before[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        construct->written[i]->current = join_branches(finder, construct, construct->written[i],
                                                       inputs + i * regions, continues);
    return any_continues;
}

/* Makes the construct's first joins, one for each written variable. */
static void enter_loop(struct finder *finder, struct construct *loop)
{
    for (size_t i = 0; i < loop->written_count; i++) {
        struct variable *variable = loop->written[i];
        struct definition *inputs[] = {variable->current, NULL};
        variable->current = &add_join(finder, loop, JOIN_CARRIED, variable, inputs, 2)->argument;
    }
}

static void close_loop(const struct construct *loop)
{
    for (size_t i = 0; i < loop->written_count; i++) {
        struct join *join = loop->joins.items[i];
        struct definition *next = final_definition(loop->written[i]->current);
        join->inputs[1] = next;
        if (next && next->join && next->join->kind == JOIN_EXIT && next == &next->join->argument)
            next = next->join->inputs[0];
        if (next == &join->argument || next == final_definition(join->inputs[0]))
            join->argument.same_as = join->result.same_as = join->inputs[0];
    }
}

static void walk_for(struct finder *finder, struct construct *loop)
{
    enter_loop(finder, loop);
    walk_block(finder, op_body(loop->op, 0));
    close_loop(loop);
    for (size_t i = 0; i < loop->written_count; i++)
        loop->written[i]->current = &loop->joins.items[i]->result;
}

static void walk_while(struct finder *finder, struct construct *loop)
{
    struct definition **after = NEW_ARRAY(finder->arena, struct definition *, loop->written_count);
    enter_loop(finder, loop);
    walk_block(finder, op_body(loop->op, 0));
    for (size_t i = 0; i < loop->written_count; i++) {
        struct variable *variable = loop->written[i];
        struct definition *tested = after[i] = final_definition(variable->current);
        if (!tested || tested->block != op_body(loop->op, 0))
            continue;
        if (!tested->exit)
            tested->exit = add_join(finder, loop, JOIN_EXIT, variable, &tested, 1);
        variable->current = &tested->exit->argument;
        after[i] = &tested->exit->result;
    }
    walk_block(finder, op_body(loop->op, 1));
    close_loop(loop);
    for (size_t i = loop->written_count; i < loop->joins.count; i++) {
        struct join *exit = loop->joins.items[i];
        exit->argument.same_as = exit->result.same_as = exit->inputs[0]->same_as;
    }
    for (size_t i = 0; i < loop->written_count; i++)
        loop->written[i]->current = after[i];
}

/* Returns false if nothing after the operation runs. */
static bool walk_regions(struct finder *finder, const struct spmd_op *op)
{
    struct construct *construct = spmd_map_get(&finder->construct_by_op, op->id);
    if (!construct) {
        for (uint32_t i = 0; i < op->region_count; i++)
            FOR_EACH_BLOCK (block, op_region(op, i))
                walk_block(finder, block);
    } else if (op->kind == OP_FOR) {
        walk_for(finder, construct);
    } else if (op->kind == OP_WHILE) {
        walk_while(finder, construct);
    } else {
        return walk_conditional(finder, construct);
    }
    return true;
}

/* A computed value that is only numbered reads better under the name of its variable. */
static void lend_name(const struct variable *variable, struct spmd_value *value)
{
    bool is_named = value->name && !(value->name->text[0] >= '0' && value->name->text[0] <= '9');
    if (variable->name && !is_named && !value->is_argument && value->op->operand_count)
        value->name = variable->name;
}

static void visit_access(struct finder *finder, struct spmd_op *op, struct variable *variable)
{
    if (!op->result_count) {
        variable->current = definition_of(finder, op_operand(op, 0));
        lend_name(variable, op_operand(op, 0));
        PUSH(finder->arena, finder->result->writes, op);
        return;
    }
    struct definition *seen = final_definition(variable->current);
    if (seen)
        spmd_map_put(finder->arena, &finder->result->by_value, op_result(op, 0)->id, seen);
    PUSH(finder->arena, finder->result->reads, op);
}

/* Returns whether the block may run to its end. */
static bool walk_block(struct finder *finder, const struct spmd_block *block)
{
    bool continues = true;
    FOR_EACH_OP (op, block) {
        struct variable *variable = accessed_variable(finder->variables, op);
        if (variable)
            visit_access(finder, op, variable);
        else if (op_has_trait(op, ENDS_PATH) || (op->region_count && !walk_regions(finder, op)))
            continues = false;
    }
    return continues;
}

/* Marks the joins that lead to a read which is used for more than writing a variable. */
static void mark_needed_joins(struct finder *finder)
{
    VECTOR(struct definition *) work = {0};
    for (size_t i = 0; i < finder->result->reads.count; i++) {
        struct spmd_value *read = op_result(finder->result->reads.items[i], 0);
        FOR_EACH_USE (use, read)
            if (!accessed_variable(finder->variables, use->op)) {
                PUSH(finder->arena, work, definition_of(finder, read));
                break;
            }
    }
    while (work.count) {
        const struct definition *definition = final_definition(POP(work));
        struct join *join = definition ? definition->join : NULL;
        if (!join || join->is_needed)
            continue;
        join->is_needed = true;
        for (uint32_t i = 0; i < join->input_count; i++)
            PUSH(finder->arena, work, join->inputs[i]);
    }
}

void spmd_find_definitions(const struct variables *variables, struct spmd_op *root,
                           struct definitions *result)
{
    struct finder finder = {.variables = variables, .arena = variables->arena, .result = result};
    find_constructs(&finder, root);
    walk_regions(&finder, root);
    mark_needed_joins(&finder);
}
