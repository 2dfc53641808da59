/* Shows that different rounds of a loop touch different bytes, from how the counters enter the
 * indices or the address. */
#include "analyses/flow/threads.h"
#include "analyses/values/range.h"

enum {
    DEEPEST_SUM = 16,
    MOST_FACTS_SEEN = 64,
    LARGEST_TERM = 1 << 30, /* So that no product or sum of them wraps. */
};

/* A number as `scale` times one counter, plus what two rounds share, plus something in a range. */
struct form {
    int64_t scale;
    uint64_t shared; /* A hash of those terms. */
    int64_t low;
    int64_t high;
};

/* The rounds in question differ in this counter, and in none before it. */
struct axis {
    const struct rounds *rounds;
    uint32_t counter;
};

static bool is_small(int64_t number)
{
    return number > -LARGEST_TERM && number < LARGEST_TERM;
}

static bool is_shared(const struct expr *expr, struct axis axis)
{
    for (uint32_t i = 0; i < axis.counter; i++)
        if (expr == axis.rounds->counters[i])
            return true;
    return expr->newest < axis.rounds->first_id && !expr->is_fleeting;
}

static bool add_term(struct form *form, const struct expr *term, int64_t factor, struct axis axis,
                     unsigned depth)
{
    if (!depth-- || !is_small(factor) || !is_small(form->low) || !is_small(form->high))
        return false;
    if (term == axis.rounds->counters[axis.counter]) {
        form->scale += factor;
        return true;
    }
    if (!expr_is_integer(term) && is_shared(term, axis) && !expr_is_scalar(term, OP_ADDI)) {
        form->shared += hash_word(1, term->id) * (uint64_t)factor;
        return true;
    }
    bool is_linear = term->kind == EXPR_SCALAR && (term->width == 64 || spmd_is_exact(term));
    if (is_linear && (term->tag == OP_ADDI || term->tag == OP_SUBI))
        return add_term(form, term->operands[0], factor, axis, depth) &&
               add_term(form, term->operands[1], term->tag == OP_ADDI ? factor : -factor, axis,
                        depth);
    if (is_linear && term->tag == OP_MULI && expr_is_integer(term->operands[1]))
        return is_small(term->operands[1]->number) &&
               add_term(form, term->operands[0], factor * term->operands[1]->number, axis, depth);
    if (spmd_is_integer_cast(term) && spmd_is_exact(term))
        return add_term(form, term->operands[0], factor, axis, depth);
    if (!term->width || !is_small(term->low) || !is_small(term->high))
        return false;
    form->low += factor * (factor > 0 ? term->low : term->high);
    form->high += factor * (factor > 0 ? term->high : term->low);
    return true;
}

static bool find_form(const struct expr *number, struct axis axis, struct form *form)
{
    *form = (struct form){0};
    return add_term(form, number, 1, axis, DEEPEST_SUM) && form->scale;
}

static bool keep_apart(const struct expr *first, const struct expr *second, int64_t size,
                       struct axis axis)
{
    struct form left;
    struct form right;
    if (!find_form(first, axis, &left) || !find_form(second, axis, &right) ||
        left.scale != right.scale || left.shared != right.shared)
        return false;
    const struct expr *step = axis.rounds->counters[axis.counter]->operands[1];
    int64_t distance = left.scale < 0 ? -left.scale : left.scale;
    if (expr_is_integer(step) && step->number > 0 && is_small(step->number) && is_small(distance))
        distance *= step->number;
    return left.high - right.low + size <= distance && right.high - left.low + size <= distance;
}

static bool are_apart_on(const struct deed *first, const struct deed *second, struct axis axis)
{
    if (first->element && second->element && first->element[0] == second->element[0] &&
        first->rank == second->rank && is_shared(first->element[0], axis))
        for (uint32_t i = 1; i <= first->rank; i++)
            if (keep_apart(first->element[i], second->element[i], 1, axis))
                return true;
    const struct expr *left = first->address;
    const struct expr *right = second->address;
    int64_t size = first->span.size > second->span.size ? first->span.size : second->span.size;
    return left && right && left->kind == EXPR_POINTER && right->kind == EXPR_POINTER &&
           left->operands[0] == right->operands[0] && is_shared(left->operands[0], axis) &&
           is_small(size) && keep_apart(left->operands[1], right->operands[1], size, axis);
}

/* The symbol of the allocation that the address is in, or NULL if that is not known. */
static const struct expr *allocation_of(const struct expr *address)
{
    if (address && (address->kind == EXPR_POINTER || address->kind == EXPR_VIEW))
        address = address->operands[0];
    bool is_known = address && address->kind == EXPR_SYMBOL && address->data &&
                    address->data != &spmd_unsized_allocation;
    return is_known ? address : NULL;
}

bool spmd_are_disjoint(const struct deed *first, const struct deed *second,
                       const struct rounds *rounds)
{
    if (!spmd_spans_overlap(first->span, second->span))
        return true;
    const struct expr *left = allocation_of(first->address);
    const struct expr *right = allocation_of(second->address);
    if (left && right && (left != right || left->id >= rounds->first_id))
        return true;
    for (uint32_t i = 0; i < rounds->counter_count; i++)
        if (!are_apart_on(first, second, (struct axis){rounds, i}))
            return false;
    return rounds->counter_count != 0;
}

static bool pins_counter(const struct expr *test, struct axis axis)
{
    struct form form = {0};
    return expr_is_scalar(test, OP_CMPI) && (test->number & SCALAR_PREDICATE) == CMP_EQ &&
           add_term(&form, test->operands[0], 1, axis, DEEPEST_SUM) &&
           add_term(&form, test->operands[1], -1, axis, DEEPEST_SUM) && form.scale &&
           form.low == form.high;
}

static bool has_fact(const struct deed *deed, const struct expr *condition)
{
    const struct fact *fact = deed->facts;
    for (unsigned seen = 0; fact && seen < MOST_FACTS_SEEN; fact = fact->outer, seen++)
        if (fact->condition == condition)
            return true;
    return false;
}

static bool are_in_one_round(const struct deed *first, const struct deed *second,
                             const struct rounds *rounds)
{
    for (uint32_t i = 0; i < rounds->counter_count; i++) {
        const struct fact *fact = first->facts;
        for (unsigned seen = 1; fact && !(pins_counter(fact->condition, (struct axis){rounds, i}) &&
                                          has_fact(second, fact->condition));
             seen++)
            fact = seen < MOST_FACTS_SEEN ? fact->outer : NULL;
        if (!fact)
            return false;
    }
    return rounds->counter_count != 0;
}

static bool negates(const struct expr *first, const struct expr *second)
{
    return first->kind == EXPR_NOT && first->operands[0] == second;
}

static bool are_in_opposite_arms(const struct deed *first, const struct deed *second,
                                 const struct rounds *rounds)
{
    const struct fact *left = first->facts;
    for (unsigned i = 0; left && i < MOST_FACTS_SEEN; left = left->outer, i++) {
        if (left->condition->newest >= rounds->first_id || left->condition->is_fleeting)
            continue;
        const struct fact *right = second->facts;
        for (unsigned j = 0; right && j < MOST_FACTS_SEEN; right = right->outer, j++)
            if (left->outer == right->outer && (negates(left->condition, right->condition) ||
                                                negates(right->condition, left->condition)))
                return true;
    }
    return false;
}

bool spmd_exclude_each_other(const struct deed *first, const struct deed *second,
                             const struct rounds *rounds)
{
    return are_in_one_round(first, second, rounds) || are_in_opposite_arms(first, second, rounds);
}
