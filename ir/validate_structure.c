/* The first stage of the validity check: nesting, terminators, successors, and that each value is
 * defined on every path to its uses. */
#include "ir/validator.h"

#include "ir/prefetch.h"
#include "support/limits.h"

/* A region that the walk is in. */
struct scope {
    const struct spmd_region *region;
    const struct spmd_block *block; /* Where the walk is. */
    const struct scope *isolated;   /* The innermost of an isolated operation, maybe this. */
    uint32_t depth;
    bool has_order; /* In a module or an unknown operation, a use may come before its definition. */
    bool is_in_code;
};

struct walk {
    struct validator *validator;
    const struct scope **scopes; /* By block id, for the regions that the walk is in. */
    struct dominance *dominance; /* By block id, for regions with several blocks. */
    bool *is_defined;            /* By value id: whether the walk has passed the definition. */
};

static void check_region(struct walk *walk, const struct spmd_region *region,
                         const struct scope *outer);

static bool refuse_use(struct walk *walk, const struct spmd_op *op, const struct spmd_value *value,
                       const char *why)
{
    struct validator *validator = walk->validator;
    spmd_refuse(validator, op, "uses %s%s", spmd_spell_value(validator, value), why);
    if (!value->is_argument)
        return spmd_explain(validator, value->op, "it is defined here");
    return value->block->region &&
           spmd_explain(validator, value->block->region->op, "it is an argument of a block here");
}

static bool check_use(struct walk *walk, const struct spmd_op *op, const struct spmd_value *value,
                      const struct scope *scope)
{
    const struct spmd_module *module = walk->validator->module;
    const struct spmd_block *block = value->is_argument ? value->block : value->op->block;
    const struct scope *home =
        block && block->id < module->block_count ? walk->scopes[block->id] : NULL;
    if (!home || home->region != block->region)
        return refuse_use(walk, op, value, " outside the region that defines it");
    if (home->depth < scope->isolated->depth)
        return refuse_use(walk, op, value,
                          spmd_format(walk->validator->arena, ", which is defined outside the '%s'",
                                      op_name(scope->isolated->region->op)));
    if (block == home->block) {
        if (home->has_order && !walk->is_defined[value->id])
            return refuse_use(walk, op, value, " before it is defined");
    } else if (!dominates(walk->dominance[block->id], walk->dominance[home->block->id])) {
        return refuse_use(walk, op, value, ", which is not defined on every path that leads here");
    }
    return true;
}

static bool check_place(struct validator *validator, const struct spmd_op *op,
                        const struct scope *scope)
{
    if (op->next && (op_has_trait(op, TERMINATOR) || op->successor_count)) {
        spmd_refuse(validator, op, "must be the last operation of its block");
        return spmd_explain(validator, op->next, "this operation follows it");
    }
    if ((op_has_trait(op, SYMBOL) || op->kind == OP_MODULE) && scope->is_in_code)
        return spmd_refuse(validator, op, "must stand directly in a module");
    return true;
}

static bool check_op(struct walk *walk, const struct spmd_op *op, const struct scope *scope)
{
    struct validator *validator = walk->validator;
    if (op->kind == OP_UNKNOWN && !(op->extra && op->extra->name && op->extra->name->length))
        return spmd_refuse(validator, op, "is not the name of an operation");
    if (!check_place(validator, op, scope) || !spmd_check_attributes(validator, op))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!spmd_check_type(validator, op, op_result(op, i)->type))
            return false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!op_operand(op, i))
            return spmd_refuse(validator, op, "has no value for operand %u", i + 1);
        if (!check_use(walk, op, op_operand(op, i), scope))
            return false;
    }
    uint32_t limit = validator->module->context->max_region_depth;
    if (op->region_count && scope->depth >= limit)
        return spmd_refuse(validator, op, "is nested too deeply: the limit is %u regions", limit);
    for (uint32_t i = 0; i < op->region_count; i++)
        check_region(walk, op_region(op, i), scope);
    return true;
}

static bool check_successors(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_region *region = op->block->region;
    for (uint32_t i = 0; i < op->successor_count; i++) {
        const struct spmd_block *target = op_successors(op)[i];
        if (!target || target->region != region)
            return spmd_refuse(validator, op, "branches to a block that is not in its region");
        if (target == region->first)
            return spmd_refuse(validator, op, "cannot branch to the first block of its region");
    }
    return true;
}

/* An unknown operation may be a terminator, and a lone block of one may need none. */
static bool check_ending(struct validator *validator, const struct spmd_block *block,
                         const struct scope *scope)
{
    const struct spmd_op *owner = scope->region->op;
    const struct spmd_op *last = block->last;
    if (!scope->has_order || (last && (last->kind == OP_UNKNOWN || op_has_trait(last, TERMINATOR))))
        return true;
    if (!last)
        return spmd_refuse(validator, owner, "has an empty block, which needs a terminator");
    return spmd_refuse(validator, last, "ends its block, which needs a terminator such as '%s'",
                       owner->kind == OP_FUNC        ? "return"
                       : op_has_trait(owner, SYMBOL) ? "llvm.return"
                                                     : "scf.yield");
}

static void check_block(struct walk *walk, const struct spmd_block *block, struct scope *scope)
{
    struct validator *validator = walk->validator;
    scope->block = block;
    for (uint32_t i = 0; i < block->argument_count; i++) {
        spmd_check_type(validator, scope->region->op, block->arguments[i]->type);
        walk->is_defined[block->arguments[i]->id] = true;
    }
    uint32_t errors = validator->errors;
    FOR_EACH_OP (op, block) {
        prefetch_later_ops(op);
        if (!check_op(walk, op, scope) && spmd_has_enough_errors(validator))
            return;
        for (uint32_t i = 0; i < op->result_count; i++)
            walk->is_defined[op_result(op, i)->id] = true;
    }
    if (validator->errors == errors)
        check_ending(validator, block, scope);
}

static void check_region(struct walk *walk, const struct spmd_region *region,
                         const struct scope *outer)
{
    const struct spmd_op *owner = region->op;
    bool has_branches = region->first != region->last;
    bool is_code = owner->kind != OP_UNKNOWN && owner->kind != OP_MODULE;
    struct scope scope = {.region = region,
                          .depth = outer ? outer->depth + 1 : 0,
                          .has_order = has_branches || is_code,
                          .is_in_code = is_code || (outer && outer->is_in_code)};
    scope.isolated = outer && !op_has_trait(owner, ISOLATED) ? outer->isolated : &scope;
    FOR_EACH_BLOCK (block, region)
        if (block->last && !check_successors(walk->validator, block->last))
            return;
    if (has_branches)
        spmd_find_dominance(&walk->validator->context->heap, region, walk->dominance);
    FOR_EACH_BLOCK (block, region)
        walk->scopes[block->id] = &scope;
    FOR_EACH_BLOCK (block, region)
        check_block(walk, block, &scope);
    FOR_EACH_BLOCK (block, region)
        walk->scopes[block->id] = NULL;
}

void spmd_check_structure(struct validator *validator)
{
    const struct spmd_module *module = validator->module;
    const struct spmd_op *root = module->op;
    struct walk walk = {validator,
                        NEW_ARRAY(validator->arena, const struct scope *, module->block_count),
                        NEW_ARRAY(validator->arena, struct dominance, module->block_count),
                        NEW_ARRAY(validator->arena, bool, module->value_count)};
    if (spmd_expect_count(validator, root, "operand", root->operand_count, 0) &&
        spmd_expect_count(validator, root, "result", root->result_count, 0) &&
        spmd_expect_count(validator, root, "region", root->region_count, 1) &&
        spmd_check_attributes(validator, root))
        check_region(&walk, op_region(root, 0), NULL);
}
