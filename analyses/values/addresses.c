/* Pointers: their arithmetic, their comparison, and addresses as numbers. */
#include "analyses/values/memory.h"
#include "analyses/values/range.h"
#include "support/checked.h"

enum {
    SELECTION_DEPTH = 4,
};

static struct expr *base_of(struct expr *pointer)
{
    return pointer->kind == EXPR_POINTER ? pointer->operands[0] : pointer;
}

static struct expr *offset_of(struct expr_pool *pool, struct expr *pointer)
{
    return pointer->kind == EXPR_POINTER ? pointer->operands[1] : spmd_integer_expr(pool, 64, 0);
}

bool spmd_is_allocated(struct expr *pointer)
{
    return base_of(pointer)->kind == EXPR_SYMBOL && base_of(pointer)->data;
}

/* Whether the pointer is not that constant, which is null, a special value or a function. */
static bool differs_from_constant(struct expr *pointer, const struct expr *constant)
{
    if (expr_is_function(pointer, FUNCTION_CODE))
        return constant->number < pointer->low || constant->number > pointer->high;
    return pointer->kind == EXPR_CONSTANT || spmd_is_allocated(pointer);
}

static struct expr *compare_addresses(struct expr_pool *pool, struct expr *first,
                                      struct expr *second, unsigned depth)
{
    if (first->kind == EXPR_CONSTANT && second->kind != EXPR_CONSTANT)
        return compare_addresses(pool, second, first, depth);
    if (first == second || (second->kind == EXPR_CONSTANT && differs_from_constant(first, second)))
        return spmd_truth_expr(pool, first == second);
    if (base_of(first) == base_of(second))
        return spmd_compare(pool, CMP_EQ, offset_of(pool, first), offset_of(pool, second));
    if (second->kind == EXPR_CONSTANT && first->kind == EXPR_SELECT && (first->leaves || depth)) {
        depth -= !first->leaves;
        return spmd_select(pool, first->operands[0],
                           compare_addresses(pool, first->operands[1], second, depth),
                           compare_addresses(pool, first->operands[2], second, depth));
    }
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_SAME_ADDRESS,
                                                      .width = 1,
                                                      OPERANDS(first, second)});
}

struct expr *spmd_same_address(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    return compare_addresses(pool, first, second, SELECTION_DEPTH);
}

static struct expr *pointer_to(struct expr_pool *pool, struct expr *base, struct expr *offset,
                               const struct targets *targets)
{
    if (expr_is_zero(offset) && targets == base->targets)
        return base;
    return spmd_intern_expr(
        pool,
        (struct expr_parts){.kind = EXPR_POINTER, .targets = targets, OPERANDS(base, offset)});
}

static bool is_confined(const struct expr *pointer)
{
    for (uint32_t i = 0; i < target_count(pointer->targets); i++)
        if (pointer->targets->items[i].within.length)
            return true;
    return false;
}

struct expr *spmd_offset_pointer(struct expr_pool *pool, struct expr *pointer, struct expr *bytes)
{
    if (expr_is_zero(bytes))
        return pointer;
    struct expr *base = base_of(pointer);
    struct expr *offset =
        base == pointer ? bytes : spmd_binary(pool, OP_ADDI, pointer->operands[1], bytes);
    const struct targets *targets =
        is_confined(pointer)
            ? spmd_shift_targets(pool->arena, pointer->targets, spmd_progression_of(bytes))
            : spmd_shift_targets(pool->arena, base->targets, spmd_progression_of(offset));
    return pointer_to(pool, base, offset, targets);
}

struct expr *spmd_confine_pointer(struct expr_pool *pool, struct expr *pointer, int64_t bytes)
{
    return pointer_to(pool, base_of(pointer), offset_of(pool, pointer),
                      spmd_enclose_targets(pool->arena, pointer->targets, bytes));
}

bool spmd_is_constant_distance(const struct expr *first, const struct expr *second, int64_t *bytes)
{
    const struct expr *pointers[] = {first, second};
    const struct expr *rests[2] = {NULL};
    uint64_t offsets[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        if (pointers[i]->kind != EXPR_POINTER)
            continue;
        const struct expr *offset = pointers[i]->operands[1];
        bool adds = expr_is_scalar(offset, OP_ADDI) && expr_is_integer(offset->operands[1]);
        rests[i] = adds ? offset->operands[0] : expr_is_integer(offset) ? NULL : offset;
        offsets[i] = (uint64_t)(adds ? offset->operands[1]->number : rests[i] ? 0 : offset->number);
        pointers[i] = pointers[i]->operands[0];
    }
    *bytes = (int64_t)(offsets[0] - offsets[1]);
    return pointers[0] == pointers[1] && rests[0] == rests[1] && magnitude(*bytes) <= INT32_MAX;
}

struct expr *spmd_split_pointer(struct expr_pool *pool, struct expr *pointer, struct expr **arms)
{
    struct expr *base = base_of(pointer);
    if (base->kind != EXPR_SELECT)
        return NULL;
    for (size_t i = 0; i < 2; i++) {
        struct expr *arm = spmd_refine(pool, base->operands[i + 1]);
        if (base == pointer || arm->kind == EXPR_UNDEFINED || expr_is_zero(arm)) {
            arms[i] = arm;
            continue;
        }
        arms[i] = spmd_offset_pointer(pool, arm, pointer->operands[1]);
        if (is_confined(pointer))
            arms[i] = pointer_to(pool, base_of(arms[i]), offset_of(pool, arms[i]),
                                 spmd_enclose_like(arms[i]->targets, pointer->targets));
    }
    return base->operands[0];
}

static bool is_fresh_allocation(const struct expr *base)
{
    return base->kind == EXPR_SYMBOL && base->data && base->data != &spmd_unsized_allocation;
}

/* Whether the expressions show a case in which the pointers are into two objects. */
static bool may_lie_apart(struct expr_pool *pool, struct expr *first, struct expr *second,
                          unsigned depth)
{
    first = spmd_refine(pool, base_of(first));
    second = spmd_refine(pool, base_of(second));
    if (first == second || !first->targets || !second->targets)
        return false;
    if (!spmd_share_object(first->targets, second->targets) ||
        (is_fresh_allocation(first) && is_fresh_allocation(second)))
        return true;
    struct expr *chosen = first->kind == EXPR_SELECT ? first : second;
    struct expr *other = chosen == first ? second : first;
    if (chosen->kind != EXPR_SELECT || !depth)
        return false;
    bool is_alike = other->kind == EXPR_SELECT && other->operands[0] == chosen->operands[0];
    if (other->kind == EXPR_SELECT && !is_alike)
        return false;
    for (unsigned arm = 1; arm <= 2; arm++)
        if (may_lie_apart(pool, chosen->operands[arm], is_alike ? other->operands[arm] : other,
                          depth - 1))
            return true;
    return false;
}

struct expr *spmd_pointer_difference(struct expr_pool *pool, struct expr *first,
                                     struct expr *second)
{
    if (base_of(first) == base_of(second))
        return spmd_binary(pool, OP_SUBI, offset_of(pool, first), offset_of(pool, second));
    if (!spmd_share_object(first->targets, second->targets) ||
        may_lie_apart(pool, first, second, SELECTION_DEPTH))
        return NULL;
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_DIFFERENCE,
                                                      .width = 64,
                                                      OPERANDS(first, second)});
}

static bool points_to_function(const struct expr *pointer)
{
    for (uint32_t i = 0; i < target_count(pointer->targets); i++)
        if (pointer->targets->items[i].object->op)
            return true;
    return false;
}

struct expr *spmd_address_as_number(struct expr_pool *pool, struct expr *pointer, uint32_t width,
                                    const struct spmd_op *op)
{
    if (pointer->kind == EXPR_UNDEFINED || (pointer->leaves && !points_to_function(pointer)))
        return spmd_retype(pool, pointer, width);
    struct expr *seed = spmd_seed_expr(pool, SEED_ADDRESS, op, 0, NULL);
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_ADDRESS,
                                                      .width = width,
                                                      .targets = pointer->targets,
                                                      OPERANDS(pointer, seed)});
}

struct expr *spmd_number_as_address(struct expr_pool *pool, struct expr *number)
{
    if (expr_is_function(number, FUNCTION_ADDRESS) && number->width == 64)
        return number->operands[0];
    if (expr_is_integer(number))
        return spmd_bits_expr(pool, 0, (int64_t)zero_extend(number->number, number->width));
    if (number->kind != EXPR_SELECT || !number->leaves)
        return spmd_retype(pool, number, 0);
    return spmd_select(pool, number->operands[0], spmd_number_as_address(pool, number->operands[1]),
                       spmd_number_as_address(pool, number->operands[2]));
}
