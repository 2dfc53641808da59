/* The rules of modules, functions, calls, branches and structured control flow. An operation with
 * regions checks what their terminators pass; a terminator checks only where it stands. */
#include "ir/validator.h"

static bool check_single_block(struct validator *validator, const struct spmd_op *op,
                               uint32_t index)
{
    const struct spmd_region *region = op_region(op, index);
    return (region->first && region->first == region->last) ||
           spmd_refuse(validator, op, "needs exactly one block in region %u", index + 1);
}

static bool check_arguments(struct validator *validator, const struct spmd_op *op, uint32_t region,
                            struct type_list expected)
{
    return spmd_match_types(validator, op, "has a block that takes",
                            arguments_from(op_body(op, region), 0), "it must take", expected);
}

static const struct type_list no_types = {LIST_MEMBERS, NULL, 0, 0};

/* That the region is one block, which ends with `terminator` passing `passed`. */
static bool check_body(struct validator *validator, const struct spmd_op *op, uint32_t region,
                       enum op_kind terminator, struct type_list passed)
{
    if (!check_single_block(validator, op, region))
        return false;
    const struct spmd_op *last = op_body(op, region)->last;
    if (last->kind != terminator)
        return spmd_refuse(validator, last, "cannot end this region of '%s', which needs '%s'",
                           op_name(op), spmd_op_table[terminator].name);
    uint32_t first = terminator == OP_CONDITION && last->operand_count ? 1 : 0;
    return spmd_match_types(validator, last, "passes", operands_from(last, first),
                            "the operation around it needs", passed) ||
           spmd_explain(validator, op, "that operation is here");
}

bool spmd_check_plain_body(struct validator *validator, const struct spmd_op *op, uint32_t region)
{
    return check_body(validator, op, region, OP_YIELD, results_of(op)) &&
           check_arguments(validator, op, region, no_types);
}

bool spmd_check_module(struct validator *validator, const struct spmd_op *op)
{
    return check_single_block(validator, op, 0) && check_arguments(validator, op, 0, no_types) &&
           spmd_check_module_attributes(validator, op);
}

static bool check_dictionary_list(struct validator *validator, const struct spmd_op *op,
                                  const char *name, uint32_t count)
{
    const struct spmd_attr *list = op_attr(op, name);
    return !list || list->count == count ||
           spmd_refuse(validator, op, "needs '%s' to hold %s", name,
                       spmd_spell_count(validator, count, "item"));
}

static bool check_dictionary_lists(struct validator *validator, const struct spmd_op *op,
                                   uint32_t inputs, uint32_t results)
{
    return check_dictionary_list(validator, op, "arg_attrs", inputs) &&
           check_dictionary_list(validator, op, "res_attrs", results);
}

bool spmd_check_function(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = function_type(op);
    if (!check_dictionary_lists(validator, op, type_input_count(type), type->result_count) ||
        (op_body(op, 0) && !check_arguments(validator, op, 0, inputs_of(type))))
        return false;
    FOR_EACH_BLOCK (block, op_region(op, 0)) {
        const struct spmd_op *last = block->last;
        if ((last->kind == OP_RETURN || last->kind == OP_LLVM_RETURN) &&
            !spmd_match_types(validator, last, "returns", operands_from(last, 0),
                              "the function returns", outputs_of(type)))
            return spmd_explain(validator, op, "the function is declared here");
    }
    return true;
}

static bool refuse_place(struct validator *validator, const struct spmd_op *op, const char *place)
{
    return spmd_refuse(validator, op, "must stand directly in %s, not in '%s'", place,
                       op_name(op_parent(op)));
}

bool spmd_check_yield(struct validator *validator, const struct spmd_op *op)
{
    enum op_kind parent = op_parent(op)->kind;
    switch (op->kind) {
    case OP_RETURN:
        return parent == OP_FUNC || refuse_place(validator, op, "a 'func.func'");
    case OP_LLVM_RETURN:
        return op_has_trait(op_parent(op), SYMBOL) || parent == OP_UNKNOWN ||
               refuse_place(validator, op, "an 'llvm.func'");
    case OP_CONDITION:
        return parent == OP_WHILE || refuse_place(validator, op, "an 'scf.while'");
    case OP_REDUCE_RETURN:
        return parent == OP_SCF_REDUCE || refuse_place(validator, op, "an 'scf.reduce'");
    default:
        return (parent != OP_MODULE && !op_has_trait(op_parent(op), SYMBOL)) ||
               refuse_place(validator, op, "an 'scf' operation");
    }
}

/* The symbol that `op` refers to, if it is of one of the two kinds. */
static const struct spmd_op *resolve(struct validator *validator, const struct spmd_op *op,
                                     enum op_kind wanted, enum op_kind also_allowed)
{
    const struct spmd_op *target = spmd_resolve_symbol(validator, op);
    if (!target || target->kind == wanted || target->kind == also_allowed)
        return target;
    spmd_refuse(validator, op, "needs %s to be defined by '%s', not by '%s'",
                spmd_spell_symbol(validator, spmd_referenced_name(op)), spmd_op_table[wanted].name,
                op_name(target));
    spmd_explain(validator, target, "it is defined here");
    return NULL;
}

static bool check_signature(struct validator *validator, const struct spmd_op *op,
                            const struct spmd_type *type)
{
    struct type_list passed = operands_from(op, first_argument(op));
    if (type->is_variadic && passed.count > type_input_count(type))
        passed.count = type_input_count(type);
    return spmd_match_types(validator, op, "passes", passed, "the callee takes", inputs_of(type)) &&
           spmd_match_types(validator, op, "expects", results_of(op), "the callee returns",
                            outputs_of(type));
}

bool spmd_check_call(struct validator *validator, const struct spmd_op *op)
{
    enum op_kind kind = op->kind == OP_CALL ? OP_FUNC : OP_LLVM_FUNC;
    const struct spmd_op *callee = resolve(validator, op, kind, kind);
    return callee && (check_signature(validator, op, function_type(callee)) ||
                      spmd_explain(validator, callee, "the callee is declared here"));
}

bool spmd_check_indirect_call(struct validator *validator, const struct spmd_op *op)
{
    return check_signature(validator, op, op_operand(op, 0)->type);
}

bool spmd_check_llvm_call(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *bundles = op_attr(op, "op_bundle_sizes");
    const struct spmd_attr *variadic = op_attr(op, "var_callee_type");
    bool has_segments = op_attr(op, "operandSegmentSizes");
    uint32_t first = first_argument(op);
    if (has_segments && !check_segments(validator, op, 2))
        return false;
    if ((bundles && bundles->count) || (has_segments && spmd_operand_segment(op, 1).count))
        return spmd_refuse(validator, op, "has operand bundles, which are not supported");
    if (op->result_count > 1)
        return spmd_expect_count(validator, op, "result", op->result_count, 1);
    if (first && (!op->operand_count || op_operand(op, 0)->type->kind != TYPE_POINTER))
        return spmd_refuse(validator, op, "needs a callee: a symbol, or a pointer as operand 1");
    return check_dictionary_lists(validator, op, op->operand_count - first, op->result_count) &&
           (first || spmd_check_call(validator, op)) &&
           (!variadic || check_signature(validator, op, variadic->type));
}

bool spmd_check_address(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    if (op->kind == OP_LLVM_ADDRESSOF)
        return resolve(validator, op, OP_LLVM_GLOBAL, OP_LLVM_FUNC) &&
               (type->kind == TYPE_POINTER ||
                spmd_expect_type(validator, op, "a result", type,
                                 spmd_pointer_type(validator->context)));
    enum op_kind kind = op->kind == OP_GET_GLOBAL ? OP_GLOBAL : OP_FUNC;
    const struct spmd_op *target = resolve(validator, op, kind, kind);
    if (!target)
        return false;
    const struct spmd_type *declared =
        kind == OP_FUNC ? function_type(target) : op_attr(target, "type")->type;
    return spmd_expect_type(validator, op, "a result", type, declared) ||
           spmd_explain(validator, target, "the symbol is defined here");
}

static bool check_successor(struct validator *validator, const struct spmd_op *op,
                            uint32_t successor, struct operand_range passed)
{
    const struct spmd_block *target = op_successors(op)[successor];
    if (!passed.count && !target->argument_count)
        return true;
    const char *takes = target->name
                            ? spmd_format(validator->arena, "^%s takes", target->name->text)
                            : "its successor takes";
    return spmd_match_types(validator, op, "passes",
                            (struct type_list){LIST_OPERANDS, op, passed.first, passed.count},
                            takes, arguments_from(target, 0));
}

static bool check_branch_segments(struct validator *validator, const struct spmd_op *op)
{
    return check_segments(validator, op, 3) &&
           spmd_expect_count(validator, op, "condition", spmd_operand_segment(op, 0).count, 1);
}

bool spmd_check_branch(struct validator *validator, const struct spmd_op *op)
{
    if (op->kind == OP_COND_BR) {
        const struct spmd_attr *weights = op_attr(op, "branch_weights");
        if (!check_branch_segments(validator, op) ||
            (weights && !spmd_expect_count(validator, op, "weight", weights->count, 2)))
            return false;
    }
    for (uint32_t i = 0; i < op->successor_count; i++)
        if (!check_successor(validator, op, i, spmd_successor_operands(op, i)))
            return false;
    return true;
}

bool spmd_check_switch(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = op_operand(op, 0)->type;
    const struct spmd_attr *values = op_attr(op, "case_values");
    const struct spmd_attr *sizes = op_attr(op, "case_operand_segments");
    if (type->kind != TYPE_INTEGER)
        return spmd_refuse(validator, op, "needs an integer as operand 1, not %s",
                           spmd_spell_type(validator, type));
    if (!op->successor_count)
        return spmd_refuse(validator, op, "needs a default successor");
    uint32_t cases = op->successor_count - 1;
    if (values && (values->type->rank != 1 || values->type->element != type))
        return spmd_refuse(validator, op, "needs 'case_values' to be a vector of %s",
                           spmd_spell_type(validator, type));
    if (!spmd_expect_count(validator, op, "case value",
                           values ? (uint64_t)values->type->shape[0] : 0, cases) ||
        !check_branch_segments(validator, op) ||
        !spmd_check_sizes(validator, op, "case_operand_segments", cases,
                          spmd_operand_segment(op, 2).count))
        return false;
    if (values && values->count < cases)
        return spmd_refuse(validator, op, "has the same value for all its cases");
    struct operand_range passed = spmd_operand_segment(op, 1);
    for (uint32_t i = 0; check_successor(validator, op, i, passed); i++) {
        if (i == cases)
            return true;
        passed = (struct operand_range){passed.first + passed.count, (uint32_t)sizes->integers[i]};
    }
    return false;
}

bool spmd_check_if(struct validator *validator, const struct spmd_op *op)
{
    if (op->result_count && !op_body(op, 1))
        return spmd_refuse(validator, op, "has results, so it needs an else region");
    return spmd_check_plain_body(validator, op, 0) &&
           (!op_body(op, 1) || spmd_check_plain_body(validator, op, 1));
}

static bool check_initial_values(struct validator *validator, const struct spmd_op *op,
                                 uint32_t first)
{
    return spmd_match_types(validator, op, "starts with", operands_from(op, first),
                            "its results are", results_of(op));
}

bool spmd_check_for(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *counter = op_operand(op, 0)->type;
    /* The step stands for the counter, whose type it has. */
    return spmd_expect_type(validator, op, "an upper bound", op_operand(op, 1)->type, counter) &&
           spmd_expect_type(validator, op, "a step", op_operand(op, 2)->type, counter) &&
           check_initial_values(validator, op, 3) &&
           check_body(validator, op, 0, OP_YIELD, results_of(op)) &&
           check_arguments(validator, op, 0, operands_from(op, 2));
}

bool spmd_check_while(struct validator *validator, const struct spmd_op *op)
{
    return check_body(validator, op, 0, OP_CONDITION, results_of(op)) &&
           check_arguments(validator, op, 0, operands_from(op, 0)) &&
           check_body(validator, op, 1, OP_YIELD, operands_from(op, 0)) &&
           check_arguments(validator, op, 1, results_of(op));
}

bool spmd_check_index_switch(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *cases = op_attr(op, "cases");
    if (!spmd_expect_count(validator, op, "region", op->region_count, (uint64_t)cases->count + 1))
        return false;
    struct spmd_map seen = {0};
    for (uint32_t i = 0; i < cases->count; i++) {
        if (spmd_map_get(&seen, (uint64_t)cases->integers[i]))
            return spmd_refuse(validator, op, "has case %lld twice", (long long)cases->integers[i]);
        spmd_map_put(validator->arena, &seen, (uint64_t)cases->integers[i], op);
    }
    spmd_map_clear(validator->arena, &seen);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (!spmd_check_plain_body(validator, op, i))
            return false;
    return true;
}

bool spmd_check_parallel(struct validator *validator, const struct spmd_op *op)
{
    if (!check_segments(validator, op, 4))
        return false;
    uint32_t loops = spmd_operand_segment(op, 0).count;
    if (!loops || spmd_operand_segment(op, 1).count != loops ||
        spmd_operand_segment(op, 2).count != loops)
        return spmd_refuse(validator, op, "needs two bounds and a step for each of its loops");
    for (uint32_t i = 0; i < 3 * loops; i++) {
        int64_t step = 0;
        if (!spmd_expect_type(validator, op, "bounds and steps", op_operand(op, i)->type,
                              op_operand(op, 0)->type))
            return false;
        if (i >= 2 * loops && spmd_constant_integer(op_operand(op, i), &step) && step <= 0)
            return spmd_refuse(validator, op, "needs a positive step, not %lld", (long long)step);
    }
    return spmd_check_schedule(validator, op) && check_initial_values(validator, op, 3 * loops) &&
           check_body(validator, op, 0, OP_SCF_REDUCE, results_of(op)) &&
           check_arguments(validator, op, 0, (struct type_list){LIST_OPERANDS, op, 0, loops});
}

bool spmd_check_execute_region(struct validator *validator, const struct spmd_op *op)
{
    if (!op_body(op, 0))
        return spmd_refuse(validator, op, "needs at least one block");
    FOR_EACH_BLOCK (block, op_region(op, 0))
        if (block->last->kind == OP_YIELD &&
            !spmd_match_types(validator, block->last, "passes", operands_from(block->last, 0),
                              "the operation around it needs", results_of(op)))
            return spmd_explain(validator, op, "that operation is here");
    return check_arguments(validator, op, 0, no_types);
}

bool spmd_check_reduce(struct validator *validator, const struct spmd_op *op)
{
    if (op_parent(op)->kind != OP_PARALLEL)
        return refuse_place(validator, op, "an 'scf.parallel'");
    if (!spmd_expect_count(validator, op, "region", op->region_count, op->operand_count))
        return false;
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct spmd_type *pair[] = {op_operand(op, i)->type, op_operand(op, i)->type};
        struct spmd_type combiner = {.members = pair, .member_count = 2};
        if (!check_body(validator, op, i, OP_REDUCE_RETURN,
                        (struct type_list){LIST_OPERANDS, op, i, 1}) ||
            !check_arguments(validator, op, i, inputs_of(&combiner)))
            return false;
    }
    return true;
}
