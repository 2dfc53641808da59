#include "analyses/values/blocks.h"

#include "analyses/values/range.h"
#include "support/checked.h"

enum {
    DEEPEST_SUM = 6,
    MOST_TERMS = 4,
};

struct term {
    struct expr *value;
    int times;
};

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count;
    int64_t constant;
    bool has_cancelled;
};

static struct expr *without_widening(struct expr *number)
{
    while (expr_is_scalar(number, OP_EXTSI))
        number = number->operands[0];
    return number;
}

/* `sign` is 1 or -1. */
static bool add_to(struct sum *sum, struct expr *number, int sign, unsigned depth)
{
    number = without_widening(number);
    if (expr_is_integer(number))
        return magnitude(number->number) <= INT32_MAX &&
               checked_add(sum->constant, sign * number->number, &sum->constant);
    bool subtracts = expr_is_scalar(number, OP_SUBI);
    if (depth && (subtracts || expr_is_scalar(number, OP_ADDI)) && spmd_is_exact(number))
        return add_to(sum, number->operands[0], sign, depth - 1) &&
               add_to(sum, number->operands[1], subtracts ? -sign : sign, depth - 1);
    for (unsigned i = 0; i < sum->count; i++) {
        if (sum->terms[i].value != number)
            continue;
        sum->terms[i].times += sign;
        if (!sum->terms[i].times) {
            sum->has_cancelled |= number->is_about_ranks;
            sum->terms[i] = sum->terms[--sum->count];
        }
        return true;
    }
    if (sum->count == MOST_TERMS || number->width <= 1)
        return false;
    sum->terms[sum->count++] = (struct term){number, sign};
    return true;
}

static struct expr *compare_with(struct expr_pool *pool, enum integer_predicate predicate,
                                 struct expr *number, int64_t constant)
{
    if (sign_extend(constant, number->width) != constant)
        return NULL;
    return spmd_compare(pool, predicate, number, spmd_integer_expr(pool, number->width, constant));
}

/* Whether the sum is negative, or NULL unless it has at most one term. */
static struct expr *is_negative(struct expr_pool *pool, const struct sum *sum)
{
    if (!sum->count)
        return spmd_truth_expr(pool, sum->constant < 0);
    if (sum->count > 1 || magnitude(sum->terms->times) != 1)
        return NULL;
    return sum->terms->times > 0 ? compare_with(pool, CMP_SLT, sum->terms->value, -sum->constant)
                                 : compare_with(pool, CMP_SGT, sum->terms->value, sum->constant);
}

static bool is_one_term(const struct sum *sum, const struct expr *value)
{
    return !sum->constant && sum->count == 1 && sum->terms->value == value && sum->terms->times > 0;
}

/* The same, or NULL unless the sum is the start of a block, `index * length`, or its end. */
static struct expr *is_negative_bound(struct expr_pool *pool, struct sum sum,
                                      const struct expr *start, size_t place_of_index)
{
    struct expr *index = without_widening(start->operands[place_of_index]);
    struct expr *length = start->operands[1 - place_of_index];
    struct sum lengths = {0};
    if (!index->is_about_ranks || index->low < 0 || index->width <= 1 ||
        !add_to(&lengths, length, 1, DEEPEST_SUM))
        return NULL;
    bool is_start = is_one_term(&sum, start);
    if (!is_start && !(add_to(&sum, length, -1, DEEPEST_SUM) && is_one_term(&sum, start)))
        return NULL;
    struct expr *is_wrong = is_negative(pool, &lengths);
    return is_wrong && is_start ? spmd_and(pool, is_wrong, compare_with(pool, CMP_NE, index, 0))
                                : is_wrong;
}

struct expr *spmd_compare_bounds(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    struct sum sum = {0};
    if ((!first->is_about_ranks && !second->is_about_ranks) ||
        !add_to(&sum, first, 1, DEEPEST_SUM) || !add_to(&sum, second, -1, DEEPEST_SUM))
        return NULL;
    struct expr *is_less = sum.has_cancelled ? is_negative(pool, &sum) : NULL;
    for (unsigned i = 0; i < sum.count && !is_less; i++) {
        const struct expr *start = sum.terms[i].value;
        bool is_product = expr_is_scalar(start, OP_MULI) && spmd_is_exact(start) &&
                          !expr_is_integer(start->operands[1]);
        for (size_t place = 0; is_product && place < 2 && !is_less; place++)
            is_less = is_negative_bound(pool, sum, start, place);
    }
    return is_less;
}
