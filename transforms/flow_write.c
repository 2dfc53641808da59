/* Writes the placed nodes out as scf operations. Operations are moved, never copied. Whatever has
 * to cross the border of a new region goes through a variable, and all of those become SSA values
 * at the end. */
#include "ir/evaluate.h"
#include "transforms/flow_graph.h"

struct writer {
    struct flow_graph *graph;
    struct spmd_module *module;
    struct spmd_arena *arena;
    struct spmd_value *truths[2];
    struct spmd_map finished_blocks;    /* New blocks whose values can no longer be named. */
    struct spmd_map variable_by_value;  /* For the values of those that are used later. */
    struct spmd_map single_allocations; /* Those outside every loop. */
    VECTOR(struct flow_node *) waiting; /* For each block being written, its next followers. */
};

/* A builder that appends to the block, with the location of the node's branch. */
static struct ir_builder builder_for(const struct writer *writer, const struct flow_node *node,
                                     struct spmd_block *block)
{
    return (struct ir_builder){writer->module, block, NULL, node->branch->location,
                               node->branch->has_written_location};
}

static struct spmd_value *read_variable(struct writer *writer, struct ir_builder *builder,
                                        struct variable *variable)
{
    struct spmd_value *value = spmd_build_value(builder, OP_LLVM_LOAD, variable->type, NULL, 0);
    spmd_mark_access(&writer->graph->variables, value->op, variable);
    return value;
}

static void write_variable(struct writer *writer, struct ir_builder *builder,
                           struct variable *variable, struct spmd_value *value)
{
    struct op_parts parts = {.operands = &value, .operand_count = 1};
    spmd_mark_access(&writer->graph->variables, spmd_build(builder, OP_LLVM_STORE, &parts),
                     variable);
}

static bool is_constant(const struct spmd_op *op)
{
    return op && (op->kind == OP_CONSTANT || op->kind == OP_LLVM_CONSTANT ||
                  op->kind == OP_LLVM_ZERO || op->kind == OP_LLVM_ADDRESSOF ||
                  op->kind == OP_GET_GLOBAL || op->kind == OP_FUNC_CONSTANT);
}

static bool is_in_new_code(const struct writer *writer, const struct spmd_op *op)
{
    return op->block->id >= writer->graph->body->id;
}

static void move_to_start(struct writer *writer, struct spmd_op *op)
{
    spmd_detach_op(op);
    spmd_insert_op(writer->graph->body, writer->graph->body->first, op);
}

/* Constants, and memory of a fixed size that is allocated once, can be defined for all the code. */
static bool try_hoisting(struct writer *writer, struct spmd_op *op)
{
    if (!is_constant(op) && !spmd_map_get(&writer->single_allocations, op->id))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!is_constant(defining_op(op_operand(op, i))))
            return false;
    move_to_start(writer, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_in_new_code(writer, op_operand(op, i)->op))
            move_to_start(writer, op_operand(op, i)->op);
    return true;
}

/* The value, in a form that can be named at the builder's position. */
static struct spmd_value *reach_value(struct writer *writer, struct ir_builder *builder,
                                      struct spmd_value *value)
{
    struct spmd_op *op = defining_op(value);
    if (!op || !spmd_map_get(&writer->finished_blocks, op->block->id) || try_hoisting(writer, op))
        return value;
    struct variable *variable = spmd_map_get(&writer->variable_by_value, value->id);
    if (!variable) {
        struct ir_builder after = spmd_builder_before(writer->module, op);
        after.before = op->next;
        variable = spmd_create_variable(&writer->graph->variables, value->type, value->name,
                                        writer->graph->body);
        write_variable(writer, &after, variable, value);
        spmd_map_put(writer->arena, &writer->variable_by_value, value->id, variable);
    }
    return read_variable(writer, builder, variable);
}

static void reach_operands(struct writer *writer, struct ir_builder *builder, struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct spmd_value *value = reach_value(writer, builder, op_operand(op, i));
        if (value != op_operand(op, i))
            spmd_set_operand(op, i, value);
    }
}

static void move_operations(struct writer *writer, struct ir_builder *builder,
                            const struct flow_node *node)
{
    struct spmd_block *block = node->block;
    for (uint32_t i = 0; node->arguments && i < block->argument_count; i++) {
        struct spmd_value *value = read_variable(writer, builder, node->arguments[i]);
        value->name = block->arguments[i]->name;
        spmd_replace_uses(block->arguments[i], value);
    }
    while (block->first != node->end) {
        struct spmd_op *op = block->first;
        reach_operands(writer, builder, op);
        if (op->region_count)
            FOR_EACH_NESTED_OP (inner, op)
                reach_operands(writer, builder, inner);
        if (!node->loop && (op->kind == OP_ALLOCA || op->kind == OP_LLVM_ALLOCA))
            spmd_map_put(writer->arena, &writer->single_allocations, op->id, op);
        spmd_detach_op(op);
        spmd_insert_op(builder->block, NULL, op);
    }
}

static void write_assignments(struct writer *writer, struct ir_builder *builder,
                              const struct flow_node *node)
{
    for (size_t i = 0; i < node->handovers.count; i++) {
        const struct handover *handover = &node->handovers.items[i];
        for (uint32_t j = 0; j < handover->operands.count; j++) {
            struct spmd_value *value = op_operand(node->branch, handover->operands.first + j);
            write_variable(writer, builder, handover->receiver->arguments[j],
                           reach_value(writer, builder, value));
        }
    }
    if (!node->assigned)
        return;
    const struct spmd_type *type = node->assigned->type;
    write_variable(writer, builder, node->assigned,
                   type->width == 1 ? writer->truths[node->assigned_value]
                                    : spmd_build_integer(builder, type, node->assigned_value));
}

static void note_site(struct flow_edge *edge, struct spmd_block *block)
{
    edge->site = block;
    edge->site_op = block->last;
}

static void clear_flag(struct writer *writer, const struct flow_node *node, struct variable *flag,
                       struct spmd_block *block)
{
    struct ir_builder builder = builder_for(writer, node, block);
    builder.before = block == writer->graph->body ? writer->truths[true]->op->next : block->first;
    write_variable(writer, &builder, flag, writer->truths[false]);
}

/* Makes a flag that says whether an edge to the node was taken since the start of `scope`. It is
 * also cleared in each iteration of the loops that those edges leave, which then need not carry it.
 */
static struct variable *add_flag(struct writer *writer, const struct flow_node *node,
                                 struct spmd_block *scope, const char *name)
{
    struct variable *flag = spmd_add_selector(writer->graph, 1, name);
    for (const struct flow_edge *edge = node->incoming; edge; edge = edge->next_incoming) {
        struct ir_builder builder = builder_for(writer, edge->source, edge->site);
        builder.before = edge->site_op ? edge->site_op->next : edge->site->first;
        write_variable(writer, &builder, flag, writer->truths[true]);
    }
    for (const struct flow_edge *edge = node->incoming; edge; edge = edge->next_incoming)
        for (struct flow_loop *loop = edge->source->loop;
             loop != node->loop && loop->cleared_for != node; loop = loop->parent) {
            loop->cleared_for = node;
            clear_flag(writer, node, flag, loop->test_block);
        }
    clear_flag(writer, node, flag, scope);
    return flag;
}

static struct spmd_block *add_region_block(struct writer *writer, struct spmd_op *op,
                                           uint32_t index)
{
    struct spmd_block *block = spmd_create_block(writer->module);
    spmd_append_block(op_region(op, index), block);
    return block;
}

static void finish_block(struct writer *writer, struct spmd_block *block,
                         struct spmd_value *condition)
{
    struct ir_builder builder = spmd_builder_before(writer->module, block->region->op);
    struct op_parts parts = {.operands = &condition, .operand_count = condition != NULL};
    builder.block = block;
    builder.before = NULL;
    spmd_build(&builder, condition ? OP_CONDITION : OP_YIELD, &parts);
    spmd_map_put(writer->arena, &writer->finished_blocks, block->id, block);
}

static struct spmd_value *compare_with_cases(struct ir_builder *builder,
                                             const struct flow_node *node,
                                             struct spmd_value *subject)
{
    struct spmd_context *context = builder->module->context;
    const struct spmd_type *boolean = spmd_integer_type(context, 1);
    struct spmd_value *any = NULL;
    for (size_t i = 0; i < node->cases.count; i++) {
        struct spmd_value *compared[] = {
            subject, spmd_build_integer(builder, subject->type, node->cases.items[i])};
        struct spmd_value *both[] = {any, spmd_build_value(builder, OP_CMPI, boolean, compared, 2)};
        spmd_set_attr(builder->module, both[1]->op, "predicate",
                      spmd_integer_attr(context, spmd_integer_type(context, 64), CMP_EQ));
        any = any ? spmd_build_value(builder, OP_ORI, boolean, both, 2) : both[1];
    }
    return any;
}

static struct spmd_op *build_conditional(struct writer *writer, struct ir_builder *builder,
                                         const struct flow_node *node)
{
    struct spmd_context *context = writer->module->context;
    struct spmd_value *subject = node->tested
                                     ? read_variable(writer, builder, node->tested)
                                     : reach_value(writer, builder, op_operand(node->branch, 0));
    struct op_parts parts = {
        .operands = &subject, .operand_count = 1, .region_count = node->edge_count};
    if (!node->is_table) {
        if (node->cases.count)
            subject = compare_with_cases(builder, node, subject);
        return spmd_build(builder, OP_IF, &parts);
    }
    if (subject->type->kind != TYPE_INDEX)
        subject = spmd_build_value(builder, OP_INDEX_CAST, spmd_index_type(context), &subject, 1);
    parts.attributes =
        spmd_with_entry(context, NULL, "cases",
                        spmd_dense_array_attr(context, spmd_integer_type(context, 64),
                                              node->cases.items, (uint32_t)node->cases.count));
    return spmd_build(builder, OP_INDEX_SWITCH, &parts);
}

static void write_subtree(struct writer *writer, struct flow_node *root, struct spmd_block *block);

static void write_conditional(struct writer *writer, struct ir_builder *builder,
                              const struct flow_node *node)
{
    struct spmd_op *op = build_conditional(writer, builder, node);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        struct spmd_block *arm = add_region_block(writer, op, i);
        if (node->edges[i].target->placement == PLACED_IN_ARM)
            write_subtree(writer, node->edges[i].target, arm);
        else
            note_site(&node->edges[i], arm);
        finish_block(writer, arm, NULL);
    }
}

static void write_loop(struct writer *writer, struct flow_loop *loop, struct spmd_block *block)
{
    struct flow_node *first = loop->start->edges[0].target;
    struct ir_builder builder = builder_for(writer, loop->body->dominator.parent->node, block);
    struct spmd_op *op = spmd_build(&builder, OP_WHILE, &(struct op_parts){.region_count = 2});
    loop->test_block = builder.block = add_region_block(writer, op, 0);
    write_subtree(writer, first, loop->test_block);
    struct variable *repeats = add_flag(writer, loop->body, loop->test_block, "repeats");
    finish_block(writer, loop->test_block, read_variable(writer, &builder, repeats));
    write_subtree(writer, loop->body, add_region_block(writer, op, 1));
    finish_block(writer, op_body(op, 1), NULL);
}

static void write_node(struct writer *writer, struct flow_node *node, struct spmd_block *block)
{
    struct ir_builder builder = builder_for(writer, node, block);
    bool ends_path = !node->edge_count && !node_is_sink(writer->graph, node);
    node->new_block = block;
    if (node->block)
        move_operations(writer, &builder, node);
    write_assignments(writer, &builder, node);
    if (node->started) {
        write_loop(writer, node->started, block);
        ends_path = !node->leaving && !node->first_follower;
    } else if (node->edge_count == 1) {
        note_site(&node->edges[0], block);
    } else if (node->edge_count > 1) {
        write_conditional(writer, &builder, node);
    }
    if (ends_path && !(block->last && block->last->kind == OP_UNREACHABLE))
        spmd_build(&builder, OP_UNREACHABLE, &(struct op_parts){0});
}

static void write_guarded(struct writer *writer, struct flow_node *node, struct spmd_block *block)
{
    struct ir_builder builder = builder_for(writer, node->dominator.parent->node, block);
    struct variable *flag = add_flag(writer, node, node->host->new_block, "reached");
    flag->scope = node->host->new_block;
    struct spmd_value *condition = read_variable(writer, &builder, flag);
    struct op_parts parts = {.operands = &condition, .operand_count = 1, .region_count = 2};
    struct spmd_op *op = spmd_build(&builder, OP_IF, &parts);
    for (uint32_t i = 0; i == 0 || (node && node->placement == PLACED_OTHERWISE); i++) {
        write_subtree(writer, node, add_region_block(writer, op, i));
        finish_block(writer, op_body(op, i), NULL);
        node = node->next_follower;
    }
}

/* Recurses only where a region is opened. */
static void write_subtree(struct writer *writer, struct flow_node *root, struct spmd_block *block)
{
    size_t outer = writer->waiting.count;
    write_node(writer, root, block);
    PUSH(writer->arena, writer->waiting, root->first_follower);
    while (writer->waiting.count > outer) {
        struct flow_node *node = POP(writer->waiting);
        if (!node)
            continue;
        PUSH(writer->arena, writer->waiting, node->next_follower);
        if (node->placement == PLACED_GUARDED) {
            write_guarded(writer, node, block);
        } else if (node->placement == PLACED_AFTER) {
            write_node(writer, node, block);
            PUSH(writer->arena, writer->waiting, node->first_follower);
        }
    }
}

static void write_return(struct writer *writer)
{
    struct flow_graph *graph = writer->graph;
    const struct spmd_op *model = graph->last_return ? graph->last_return : graph->region->op;
    enum op_kind parent = graph->region->op->kind;
    enum op_kind kind = parent == OP_FUNC ? OP_RETURN : OP_LLVM_RETURN;
    struct ir_builder builder = {writer->module, graph->body, NULL, model->location,
                                 model->has_written_location};
    struct spmd_value **values = NEW_ARRAY(writer->arena, struct spmd_value *, graph->result_count);
    for (uint32_t i = 0; i < graph->result_count; i++)
        values[i] = read_variable(writer, &builder, graph->exit->arguments[i]);
    spmd_build(&builder, parent == OP_EXECUTE_REGION ? OP_YIELD : kind,
               &(struct op_parts){.operands = values, .operand_count = graph->result_count});
}

static void replace_blocks(struct flow_graph *graph)
{
    while (graph->region->first) {
        struct spmd_block *block = graph->region->first;
        while (block->first)
            spmd_erase_op(block->first);
        spmd_detach_block(block);
    }
    spmd_append_block(graph->region, graph->body);
}

static bool is_empty(const struct spmd_block *block)
{
    return !block || block->first == block->last;
}

/* An arm that only set variables is empty now. */
static void drop_empty_arms(struct writer *writer, struct spmd_op *op)
{
    if (is_empty(op_body(op, 0)) && is_empty(op_body(op, 1))) {
        spmd_erase_op(op);
        return;
    }
    if (is_empty(op_body(op, 0))) {
        struct ir_builder builder = spmd_builder_before(writer->module, op);
        spmd_set_operand(op, 0, spmd_build_negation(&builder, op_operand(op, 0)));
        spmd_detach_block(op_body(op, 0));
        spmd_move_blocks(op_region(op, 0), op_region(op, 1));
    } else if (op_body(op, 1) && is_empty(op_body(op, 1))) {
        spmd_detach_block(op_body(op, 1));
    }
}

/* Removes what was made in vain. Goes backwards, so that users go before what they use. */
static void tidy_block(struct writer *writer, const struct spmd_block *block, uint32_t first_new_op)
{
    for (struct spmd_op *op = block->last, *previous = NULL; op; op = previous) {
        previous = op->previous;
        if (op->id < first_new_op)
            continue;
        for (uint32_t i = 0; i < op->region_count; i++)
            if (op_body(op, i))
                tidy_block(writer, op_body(op, i), first_new_op);
        if (op->kind == OP_IF && !op->result_count)
            drop_empty_arms(writer, op);
        else if (op_has_trait(op, PURE) && !op_result(op, 0)->first_use)
            spmd_erase_op(op);
    }
}

void spmd_write_structured(struct flow_graph *graph)
{
    struct writer writer = {.graph = graph, .module = graph->module, .arena = graph->arena};
    const struct spmd_block *entry = graph->region->first;
    uint32_t first_new_op = graph->module->op_count;
    for (uint32_t i = 0; i < entry->argument_count; i++) {
        struct spmd_value *old = entry->arguments[i];
        struct spmd_value *argument = spmd_add_argument(graph->module, graph->body, old->type);
        argument->name = old->name;
        spmd_replace_uses(old, argument);
    }
    struct ir_builder builder = builder_for(&writer, graph->entry, graph->body);
    for (int truth = 0; truth < 2; truth++) {
        struct spmd_context *context = graph->module->context;
        writer.truths[truth] = spmd_build_integer(&builder, spmd_integer_type(context, 1), truth);
        writer.truths[truth]->name = intern_string(context, truth ? "true" : "false");
    }
    write_subtree(&writer, graph->entry, graph->body);
    write_return(&writer);
    replace_blocks(graph);
    spmd_rewrite_variables(&graph->variables, graph->region->op);
    tidy_block(&writer, graph->body, first_new_op);
}
