/* How values change from one iteration to the next. */
#include "support/limits.h"
#include "transforms/optimise/nest.h"

enum {
    LONGEST_CHAIN = 4 * LARGEST_UNROLL_FACTOR,
    MOST_OPERANDS = 16,
    /* Steps and counts of so many bits cannot overflow when they are multiplied. */
    NARROW_WIDTH = 32,
};

static const struct affine *find(struct nest *nest, struct spmd_value *value, uint32_t chain);

static bool is_invariant(const struct affine *form)
{
    for (size_t i = 0; i < DEEPEST_NEST; i++)
        if (form->steps[i])
            return false;
    return true;
}

static void add_steps(struct nest *nest, struct affine *sum, const struct affine *term,
                      struct spmd_value *factor)
{
    for (size_t i = 0; i < DEEPEST_NEST; i++) {
        if (!term->steps[i])
            continue;
        struct spmd_value *step = spmd_put_binary(&nest->builder, OP_MULI, term->steps[i], factor);
        if (sum->steps[i])
            step = spmd_put_binary(&nest->builder, OP_ADDI, sum->steps[i], step);
        sum->steps[i] = spmd_is_number(step, 0) ? NULL : step;
    }
}

static void add_multiple(struct nest *nest, struct affine *sum, const struct affine *term,
                         int64_t factor)
{
    add_steps(nest, sum, term, spmd_put_number(&nest->builder, factor));
}

void spmd_put_extremes(struct nest *nest, struct spmd_value *start, struct spmd_value *const *steps,
                       struct spmd_value **extremes)
{
    struct ir_builder *builder = &nest->builder;
    extremes[0] = extremes[1] = start;
    for (size_t i = 0; i < DEEPEST_NEST; i++) {
        if (!steps[i])
            continue;
        struct spmd_value *span = spmd_put_binary(
            builder, OP_MULI, steps[i], spmd_put_with_number(builder, OP_SUBI, nest->counts[i], 1));
        for (size_t end = 0; end < 2; end++)
            extremes[end] =
                spmd_put_binary(builder, OP_ADDI, extremes[end],
                                spmd_put_with_number(builder, end ? OP_MAXSI : OP_MINSI, span, 0));
    }
}

/* Tests that an integer with small steps stays between two bounds. */
static void test_range(struct nest *nest, const struct affine *form, bool is_signed, int64_t least,
                       int64_t greatest)
{
    struct ir_builder *builder = &nest->builder;
    struct spmd_value *extremes[2];
    for (size_t i = 0; i < DEEPEST_NEST; i++)
        if (form->steps[i])
            spmd_add_test(nest, spmd_put_bound_test(builder, CMP_SLE, nest->counts[i], INT32_MAX));
    spmd_put_extremes(nest, spmd_put_as_index(builder, form->first, is_signed), form->steps,
                      extremes);
    spmd_add_test(nest, spmd_put_bound_test(builder, CMP_SGE, extremes[0], least));
    spmd_add_test(nest, spmd_put_comparison(builder, CMP_SLE, extremes[0], extremes[1]));
    spmd_add_test(nest, spmd_put_bound_test(builder, CMP_SLE, extremes[1], greatest));
}

/* Adds a multiple of an integer that is extended to 64 bits, which is affine unless it wraps. */
static bool add_widened(struct nest *nest, struct affine *sum, const struct affine *term,
                        bool is_signed, int64_t factor)
{
    const struct spmd_type *type = term->first->type;
    struct affine wide = *term;
    if (!is_invariant(term) && type->width != 64 && !(is_signed && term->is_exact)) {
        if (type->width > NARROW_WIDTH)
            return false;
        for (size_t i = 0; i < DEEPEST_NEST; i++)
            if (wide.steps[i])
                wide.steps[i] = spmd_put_as_index(
                    &nest->builder, spmd_put_narrowed(&nest->builder, wide.steps[i], type), true);
        int64_t least = is_signed ? -(INT64_C(1) << (type->width - 1)) : 0;
        test_range(nest, &wide, is_signed, least, least + (INT64_C(1) << type->width) - 1);
    }
    add_multiple(nest, sum, &wide, factor);
    return true;
}

/* A remainder stays the same if every step is a multiple of the divisor, as after unrolling. */
static bool is_periodic(struct nest *nest, const struct spmd_op *op, const struct affine **operands)
{
    int64_t period = 0;
    if (!is_invariant(operands[1]) || !spmd_constant_integer(operands[1]->first, &period) ||
        period <= 0 || period >= INT32_MAX)
        return false;
    bool is_mask = op->kind == OP_ANDI;
    if (is_mask && (period & (period + 1)))
        return false;
    for (size_t i = 0; i < DEEPEST_NEST; i++) {
        int64_t step = 0;
        if (operands[0]->steps[i] && (!spmd_constant_integer(operands[0]->steps[i], &step) ||
                                      sign_extend(step, NARROW_WIDTH) != step))
            return false;
        if (step % (period + is_mask))
            return false;
    }
    if (!is_mask)
        test_range(nest, operands[0], true, 0, INT64_MAX >> (64 - op_result(op, 0)->type->width));
    return true;
}

static bool derive_product(struct nest *nest, const struct spmd_op *op,
                           const struct affine **operands, struct affine *form)
{
    size_t fixed = is_invariant(operands[1]);
    int64_t shift = 0;
    if (op->kind == OP_MULI && is_invariant(operands[fixed]))
        add_steps(nest, form, operands[!fixed],
                  spmd_put_as_index(&nest->builder, operands[fixed]->first, true));
    else if (op->kind == OP_SHLI && fixed && spmd_constant_integer(operands[1]->first, &shift) &&
             shift >= 0 && shift < NARROW_WIDTH)
        add_multiple(nest, form, operands[0], INT64_C(1) << shift);
    else
        return false;
    return true;
}

static bool derive_element_address(struct nest *nest, const struct spmd_op *op,
                                   const struct affine **operands, struct affine *form)
{
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = spmd_gep_terms(op, terms);
    add_multiple(nest, form, operands[0], 1);
    for (int i = 0; i < count; i++) {
        uint32_t position = 1;
        while (terms[i].value && op_operand(op, position) != terms[i].value)
            position++;
        if (terms[i].value && !add_widened(nest, form, operands[position], true, terms[i].constant))
            return false;
    }
    return count >= 0;
}

/* Fills in the steps of an operation with an operand that changes. */
static bool derive_steps(struct nest *nest, const struct spmd_op *op,
                         const struct affine **operands, struct affine *form)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    if (type->width > 64)
        return false;
    const struct affine *pair[] = {operands[0], operands[op->operand_count > 1]};
    form->is_exact = spmd_has_no_signed_wrap(op) && pair[0]->is_exact && pair[1]->is_exact;
    switch (op->kind) {
    case OP_ADDI:
    case OP_SUBI:
        add_multiple(nest, form, operands[0], 1);
        add_multiple(nest, form, pair[1], op->kind == OP_ADDI ? 1 : -1);
        return true;
    case OP_MULI:
    case OP_SHLI:
        return derive_product(nest, op, pair, form);
    case OP_REMSI:
    case OP_REMUI:
    case OP_ANDI:
        return is_periodic(nest, op, pair);
    case OP_EXTSI:
    case OP_EXTUI:
    case OP_TRUNCI:
    case OP_INDEX_CAST:
    case OP_INDEX_CASTUI:
        form->is_exact = type->width > operands[0]->first->type->width;
        if (form->is_exact)
            return add_widened(nest, form, operands[0],
                               op->kind == OP_EXTSI || op->kind == OP_INDEX_CAST, 1);
        add_multiple(nest, form, operands[0], 1);
        return true;
    case OP_LLVM_GEP:
        return derive_element_address(nest, op, operands, form);
    case OP_POINTER_TO_MEMREF:
    case OP_MEMREF_TO_POINTER:
    case OP_MEMREF_CAST:
        add_multiple(nest, form, operands[0], 1);
        return true;
    default:
        return false;
    }
}

/* The load runs ahead of the loop, so it must give what it gives in the first iteration. Memory in
 * a space may be changed by other processes or threads. */
static bool can_load_early(const struct nest *nest, struct spmd_op *op)
{
    struct element_access load;
    struct element_access other;
    if (!spmd_read_access(op, &load) || load.is_remote || accessed_memory(&load)->type->space)
        return false;
    FOR_EACH_NESTED_OP (earlier, nest->loops[0].op) {
        if (earlier == op)
            break;
        if (spmd_read_access(earlier, &other) && other.writes && !other.is_remote &&
            !spmd_are_apart(nest->optimiser->module, accessed_memory(&load), false,
                            accessed_memory(&other)))
            return false;
    }
    return true;
}

/* The level of the loop that runs the block in each of its iterations, or the nest's depth. */
static uint32_t level_of(const struct nest *nest, const struct spmd_block *block)
{
    uint32_t level = 0;
    while (level < nest->depth && block->region->op != nest->loops[level].op)
        level++;
    return level;
}

static bool follow_result(struct nest *nest, const struct spmd_value *value, uint32_t chain,
                          struct affine *form)
{
    struct spmd_op *op = value->op;
    bool is_load = !spmd_only_computes(op);
    if (level_of(nest, op->block) == nest->depth || op->operand_count > MOST_OPERANDS ||
        (is_load && !can_load_early(nest, op)))
        return false;
    const struct affine *operands[MOST_OPERANDS];
    struct spmd_map firsts = {0};
    bool changes = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        operands[i] = find(nest, op_operand(op, i), chain + 1);
        if (!operands[i])
            return false;
        changes |= !is_invariant(operands[i]);
    }
    if (changes && !derive_steps(nest, op, operands, form))
        return false;
    if (is_load)
        PUSH(nest->optimiser->arena, nest->fixed_loads, op);
    struct spmd_op *copy = spmd_put_copy(&nest->builder, nest->optimiser->arena, &firsts, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        spmd_set_operand(copy, i, operands[i]->first);
    form->first = op_result(copy, value->index);
    form->is_exact |= is_invariant(form);
    return true;
}

static bool follow_argument(struct nest *nest, struct spmd_value *value, uint32_t chain,
                            struct affine *form)
{
    uint32_t level = level_of(nest, value->block);
    if (level == nest->depth || !nest->counts[level])
        return false;
    const struct counted_loop *loop = &nest->loops[level];
    struct spmd_value *passed = spmd_look_through_head(loop, value);
    const struct induction *induction = passed == value ? &loop->inductions[value->index] : NULL;
    if (induction && !induction->exists)
        return false;
    const struct affine *start =
        find(nest, induction ? loop->initial[value->index] : passed, chain + 1);
    if (!start)
        return false;
    *form = *start;
    if (!induction)
        return true;
    form->is_exact &= induction->never_wraps;
    if (induction->step.value)
        form->steps[level] = spmd_put_as_index(
            &nest->builder, spmd_find_invariant(nest, induction->step.value), true);
    else if (induction->step.constant)
        form->steps[level] = spmd_put_number(&nest->builder, induction->step.constant);
    return true;
}

static const struct affine *find(struct nest *nest, struct spmd_value *value, uint32_t chain)
{
    struct affine *form = spmd_map_get(&nest->forms, value->id);
    if (form || chain > LONGEST_CHAIN)
        return form;
    form = NEW(nest->optimiser->arena, struct affine);
    if (!spmd_is_defined_in(nest->loops[0].op, value))
        *form = (struct affine){.first = value, .is_exact = true};
    else if (!(value->is_argument ? follow_argument(nest, value, chain, form)
                                  : follow_result(nest, value, chain, form)))
        return NULL;
    spmd_map_put(nest->optimiser->arena, &nest->forms, value->id, form);
    return form;
}

struct spmd_value *spmd_find_invariant(struct nest *nest, struct spmd_value *value)
{
    const struct affine *form = find(nest, value, 0);
    return form && is_invariant(form) ? form->first : NULL;
}

static const struct affine *find_address(struct nest *nest, const struct element_access *access)
{
    struct ir_builder *builder = &nest->builder;
    const struct affine *base = find(nest, accessed_memory(access), 0);
    if (!base || base->first->type->kind == TYPE_POINTER)
        return base;
    struct spmd_value *memref = base->first;
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset = 0;
    if (!spmd_memref_strides(memref->type, strides, &offset))
        return NULL;
    struct affine *address = spmd_copy(nest->optimiser->arena, base, sizeof *base);
    address->first = spmd_build_value(builder, OP_MEMREF_TO_POINTER,
                                      spmd_pointer_type(builder->module->context), &memref, 1);
    for (uint32_t i = 0; i < memref->type->rank; i++) {
        const struct affine *index =
            find(nest, op_operand(access->op, access->position + 1 + i), 0);
        if (!index)
            return NULL;
        struct spmd_value *bytes = spmd_put_with_number(
            builder, OP_MULI, spmd_put_stride(builder, memref, i), access->element->size);
        add_steps(nest, address, index, bytes);
        address->first = spmd_put_advanced(builder, address->first,
                                           spmd_put_binary(builder, OP_MULI, index->first, bytes));
    }
    return address;
}

const struct affine *spmd_find_address(struct nest *nest, const struct element_access *access)
{
    if (access->element->size <= 0 || level_of(nest, access->op->block) == nest->depth)
        return NULL;
    size_t load_count = nest->fixed_loads.count;
    struct spmd_value *was_safe = nest->is_safe;
    const struct affine *address = find_address(nest, access);
    if (!address) {
        /* What was assumed on the way is not needed, so nothing may build on it. */
        nest->fixed_loads.count = load_count;
        nest->is_safe = was_safe;
        spmd_map_clear(nest->optimiser->arena, &nest->forms);
    }
    return address;
}
