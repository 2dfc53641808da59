/* Making operations from a description that is given piece by piece. */
#include "ir/builder.h"
#include "api/module.h"
#include "ir/spmd_ops.h"
#include "support/limits.h"

struct spmd_builder {
    spmd_module *module;
    struct ir_builder place;

    /* The next operation. */
    VECTOR(struct spmd_value *) operands;
    VECTOR(const struct spmd_type *) results;
    VECTOR(struct spmd_block *) successors;
    const struct spmd_attr *attributes;
    uint32_t region_count;
    spmd_status first_failure;
};

/* The arguments of any of the builder's calls. */
struct step {
    spmd_builder *builder;
    const char *name;
    spmd_op *op;
    spmd_block *block;
    spmd_value *value;
    const spmd_type *type;
    const spmd_attr *attr;
    struct spmd_location location;
};

static spmd_status take_step(module_work *work, struct step *step)
{
    return spmd_run_module_call(step->builder ? step->builder->module : NULL, work, step);
}

static spmd_status describe(module_work *work, struct step step)
{
    spmd_status status = take_step(work, &step);
    if (step.builder && step.builder->first_failure == SPMD_OK)
        step.builder->first_failure = status;
    return status;
}

static spmd_status create_builder(spmd_module *module, void *argument)
{
    spmd_builder *builder = NEW(module->ir->arena, spmd_builder);
    builder->module = module;
    builder->place = (struct ir_builder){.module = module->ir, .block = module_body(module->ir)};
    *(spmd_builder **)argument = builder;
    return SPMD_OK;
}

spmd_builder *spmd_builder_create(spmd_module *module)
{
    spmd_builder *builder = NULL;
    spmd_run_module_call(module, create_builder, &builder);
    return builder;
}

static spmd_status move(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    if (spmd_require_block(module, step->block))
        return SPMD_ERROR_MISUSE;
    step->builder->place.block = step->block;
    step->builder->place.before = step->op;
    return SPMD_OK;
}

spmd_status spmd_builder_move_to_end(spmd_builder *builder, spmd_block *block)
{
    return describe(move, (struct step){.builder = builder, .block = block});
}

spmd_status spmd_builder_move_before(spmd_builder *builder, spmd_op *op)
{
    return describe(move,
                    (struct step){.builder = builder, .block = spmd_op_get_block(op), .op = op});
}

static spmd_status set_location(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    struct spmd_context *context = module->ir->context;
    struct spmd_location location = {0};
    if (step->name) {
        location = step->location;
        location.source = spmd_source_named(context, intern_string(context, step->name));
    }
    step->builder->place.location = location;
    step->builder->place.has_written_location = step->name != NULL;
    return SPMD_OK;
}

spmd_status spmd_builder_set_location(spmd_builder *builder, const char *file, uint32_t line,
                                      uint32_t column)
{
    struct step step = {.builder = builder, .name = file, .location = {0, line, column}};
    return describe(set_location, step);
}

static spmd_status add_operand(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    if (spmd_require_value(module, step->value))
        return SPMD_ERROR_MISUSE;
    PUSH(module->ir->arena, step->builder->operands, step->value);
    return SPMD_OK;
}

spmd_status spmd_builder_add_operand(spmd_builder *builder, spmd_value *value)
{
    return describe(add_operand, (struct step){.builder = builder, .value = value});
}

static spmd_status add_result(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    if (!step->type)
        return spmd_refuse_null(module->context, "result's type");
    PUSH(module->ir->arena, step->builder->results, step->type);
    return SPMD_OK;
}

spmd_status spmd_builder_add_result(spmd_builder *builder, const spmd_type *type)
{
    return describe(add_result, (struct step){.builder = builder, .type = type});
}

static spmd_status add_attr(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    if (!step->name || !*step->name || !step->attr)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "an attribute needs a name and a value");
    step->builder->attributes =
        spmd_with_entry(module->ir->context, step->builder->attributes, step->name, step->attr);
    return SPMD_OK;
}

spmd_status spmd_builder_add_attr(spmd_builder *builder, const char *name, const spmd_attr *value)
{
    return describe(add_attr, (struct step){.builder = builder, .name = name, .attr = value});
}

static spmd_status add_region(spmd_module *module, void *argument)
{
    (void)module;
    const struct step *step = argument;
    step->builder->region_count++;
    return SPMD_OK;
}

spmd_status spmd_builder_add_region(spmd_builder *builder)
{
    return describe(add_region, (struct step){.builder = builder});
}

static spmd_status add_successor(spmd_module *module, void *argument)
{
    const struct step *step = argument;
    if (spmd_require_block(module, step->block))
        return SPMD_ERROR_MISUSE;
    PUSH(module->ir->arena, step->builder->successors, step->block);
    return SPMD_OK;
}

spmd_status spmd_builder_add_successor(spmd_builder *builder, spmd_block *block)
{
    return describe(add_successor, (struct step){.builder = builder, .block = block});
}

/* What the description refers to may have been erased or moved since it was given. */
static spmd_status require_live_parts(const spmd_builder *builder)
{
    spmd_module *module = builder->module;
    const struct ir_builder *place = &builder->place;
    if (spmd_require_block(module, place->block))
        return SPMD_ERROR_MISUSE;
    if (place->before && place->before->block != place->block)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "the operation to insert before has been erased or moved");
    for (size_t i = 0; i < builder->operands.count; i++)
        if (spmd_require_value(module, builder->operands.items[i]))
            return SPMD_ERROR_MISUSE;
    for (size_t i = 0; i < builder->successors.count; i++)
        if (builder->successors.items[i]->region != place->block->region)
            return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                             "a successor must be in the region of its operation");
    return SPMD_OK;
}

static uint32_t depth_of(const struct spmd_block *block)
{
    uint32_t depth = 0;
    for (const struct spmd_op *op = block->region->op; op; op = op_parent(op))
        depth++;
    return depth;
}

/* Stops at a buffer, whose type the op table cannot know; the validity check then reports it. */
static void add_implied_results(spmd_builder *builder, enum op_kind kind)
{
    struct spmd_module *ir = builder->module->ir;
    const struct spmd_op model = {.kind = kind, .attributes = builder->attributes};
    while (op_is_spmd(&model)) {
        enum role role = spmd_result_role(&model, (uint32_t)builder->results.count);
        const struct spmd_type *type = role ? spmd_role_type(ir->context, role) : NULL;
        if (!type)
            return;
        PUSH(ir->arena, builder->results, type);
    }
}

static struct spmd_op *build(spmd_builder *builder, enum op_kind kind, const char *name)
{
    struct spmd_module *ir = builder->module->ir;
    add_implied_results(builder, kind);
    struct op_parts parts = {.operands = builder->operands.items,
                             .operand_count = (uint32_t)builder->operands.count,
                             .result_types = builder->results.items,
                             .result_count = (uint32_t)builder->results.count,
                             .region_count = builder->region_count,
                             .successors = builder->successors.items,
                             .successor_count = (uint32_t)builder->successors.count,
                             .attributes = builder->attributes};
    spmd_begin_change(builder->module);
    struct spmd_op *op = spmd_build(&builder->place, kind, &parts);
    if (kind == OP_UNKNOWN)
        spmd_ensure_extra(ir, op)->name = intern_string(ir->context, name);
    spmd_end_change(builder->module, MODULE_UNCHECKED);
    return op;
}

static spmd_status insert(spmd_module *module, void *argument)
{
    struct step *step = argument;
    spmd_builder *builder = step->builder;
    if (!step->name || !*step->name)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "an operation needs a name");
    if (builder->first_failure != SPMD_OK)
        return spmd_fail(module->context, builder->first_failure,
                         "an earlier call that described this '%s' failed", step->name);
    if (require_live_parts(builder))
        return SPMD_ERROR_MISUSE;
    if (builder->region_count > MAX_OP_REGIONS)
        return spmd_fail(module->context, SPMD_ERROR_INPUT,
                         "'%s' has more regions than the limit of %d", step->name, MAX_OP_REGIONS);
    uint32_t limit = module->ir->context->max_region_depth;
    if (builder->region_count && depth_of(builder->place.block) >= limit)
        return spmd_fail(module->context, SPMD_ERROR_INPUT,
                         "regions are nested deeper than the limit of %u", limit);
    enum op_kind kind = spmd_op_kind_named(step->name, strlen(step->name));
    if (kind == OP_UNKNOWN && spmd_is_of_own_dialect(step->name, strlen(step->name)))
        return spmd_fail(module->context, SPMD_ERROR_INPUT, "there is no operation '%s'",
                         step->name);
    step->op = build(builder, kind, step->name);
    return SPMD_OK;
}

spmd_op *spmd_builder_insert(spmd_builder *builder, const char *name)
{
    if (!builder)
        return NULL;
    struct step step = {.builder = builder, .name = name};
    take_step(insert, &step);
    builder->operands.count = builder->results.count = builder->successors.count = 0;
    builder->attributes = NULL;
    builder->region_count = 0;
    builder->first_failure = SPMD_OK;
    return step.op;
}
