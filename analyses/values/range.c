#include "analyses/values/range.h"

#include "support/checked.h"

enum {
    DEEPEST_LOOK = 6,
    MOST_FACTORS = 8,
};

struct range spmd_full_range(uint32_t width)
{
    int64_t high = width && width < 64 ? (INT64_C(1) << (width - 1)) - 1 : INT64_MAX;
    return (struct range){-high - 1, high};
}

static struct range range_in(const struct expr *expr)
{
    return (struct range){expr->low, expr->high};
}

static struct range hull(struct range first, struct range second)
{
    return (struct range){first.low < second.low ? first.low : second.low,
                          first.high > second.high ? first.high : second.high};
}

static bool multiply_ranges(struct range first, struct range second, struct range *product)
{
    *product = (struct range){INT64_MAX, INT64_MIN};
    for (unsigned corner = 0; corner < 4; corner++) {
        int64_t value = 0;
        if (!checked_multiply(corner & 1 ? first.low : first.high,
                              corner & 2 ? second.low : second.high, &value))
            return false;
        *product = hull(*product, (struct range){value, value});
    }
    return true;
}

bool spmd_is_integer_cast(const struct expr *expr)
{
    return expr->kind == EXPR_SCALAR && expr->width && expr->operands[0]->width &&
           (expr->tag == OP_EXTSI || expr->tag == OP_EXTUI || expr->tag == OP_TRUNCI);
}

/* The range of the mathematical result. Returns false if that may not fit the width. */
static bool exact_range(const struct expr *expr, struct range *range)
{
    struct range first = range_in(expr->operands[0]);
    struct range second = range_in(expr->operands[expr->count - 1]);
    bool is_known = false;
    if (spmd_is_integer_cast(expr)) {
        *range = first;
        is_known = expr->tag != OP_EXTUI || first.low >= 0;
    } else if (expr->tag == OP_ADDI) {
        is_known = checked_add(first.low, second.low, &range->low) &&
                   checked_add(first.high, second.high, &range->high);
    } else if (expr->tag == OP_SUBI) {
        is_known = second.low > INT64_MIN && checked_add(first.low, -second.high, &range->low) &&
                   checked_add(first.high, -second.low, &range->high);
    } else if (expr->tag == OP_MULI) {
        is_known = multiply_ranges(first, second, range);
    }
    struct range full = spmd_full_range(expr->width);
    return is_known && range->low >= full.low && range->high <= full.high;
}

bool spmd_is_exact(const struct expr *expr)
{
    struct range range;
    return expr->kind == EXPR_SCALAR && expr->width &&
           ((expr->number & SCALAR_NO_WRAP) || exact_range(expr, &range));
}

static struct range scalar_range(const struct expr *expr)
{
    struct range range;
    if (exact_range(expr, &range))
        return range;
    struct range first = range_in(expr->operands[0]);
    struct range second = range_in(expr->operands[expr->count - 1]);
    bool is_sum = (expr->tag == OP_ADDI || expr->tag == OP_MULI) && (expr->number & SCALAR_NO_WRAP);
    if (is_sum && first.low >= 0 && second.low >= 0)
        return (struct range){expr->tag == OP_ADDI && (first.low || second.low),
                              spmd_full_range(expr->width).high};
    if (expr->tag == OP_REMSI && second.low >= 0 && second.high > 0)
        return (struct range){first.low >= 0 ? 0 : 1 - second.high, second.high - 1};
    if (expr->tag == OP_DIVSI && second.low > 0)
        return hull((struct range){first.low / second.low, first.high / second.low},
                    (struct range){first.low / second.high, first.high / second.high});
    if (expr->tag == OP_ANDI && second.low >= 0)
        return (struct range){0, second.high};
    if (expr->tag == OP_EXTUI && expr->operands[0]->width)
        return (struct range){0, (int64_t)zero_extend(-1, expr->operands[0]->width)};
    return spmd_full_range(expr->width);
}

struct range spmd_range_of(const struct expr *expr)
{
    if (!expr->width)
        return spmd_full_range(0);
    if (expr->kind == EXPR_CONSTANT)
        return (struct range){expr->number, expr->number};
    if (expr->excluded && expr->excluded != UINT64_MAX) {
        struct range range = {0, 62};
        while (expr->excluded >> range.low & 1)
            range.low++;
        while (expr->excluded >> range.high & 1)
            range.high--;
        return range;
    }
    if (expr->kind == EXPR_RANK)
        return (struct range){0, MAX_PROCESSES - 1};
    if (expr->kind == EXPR_SIZE)
        return (struct range){1, MAX_PROCESSES};
    if (expr->kind == EXPR_SCALAR)
        return scalar_range(expr);
    if (expr->kind == EXPR_SELECT && expr->operands[1]->width && expr->operands[2]->width)
        return hull(range_in(expr->operands[1]), range_in(expr->operands[2]));
    return spmd_full_range(expr->width);
}

static struct progression progression_at(const struct expr *expr, unsigned depth)
{
    if (expr_is_integer(expr))
        return spmd_scale_progression((struct progression){1, 0}, expr->number);
    if (!depth--)
        return ANY_OFFSET;
    if (expr->kind == EXPR_SELECT)
        return spmd_join_progressions(progression_at(expr->operands[1], depth),
                                      progression_at(expr->operands[2], depth));
    /* An offset that wraps at 64 bits is out of bounds, so it is taken not to. */
    if (expr->kind != EXPR_SCALAR || !(expr->width == 64 || spmd_is_exact(expr)))
        return ANY_OFFSET;
    struct progression first = progression_at(expr->operands[0], depth);
    if (spmd_is_integer_cast(expr) && spmd_is_exact(expr))
        return first;
    if (expr->tag == OP_MULI && expr_is_integer(expr->operands[1]))
        return spmd_scale_progression(first, expr->operands[1]->number);
    if (expr->tag != OP_ADDI && expr->tag != OP_SUBI)
        return ANY_OFFSET;
    struct progression second = progression_at(expr->operands[1], depth);
    return spmd_add_progressions(first,
                                 spmd_scale_progression(second, expr->tag == OP_ADDI ? 1 : -1));
}

struct progression spmd_progression_of(const struct expr *expr)
{
    return progression_at(expr, DEEPEST_LOOK);
}

struct product {
    int64_t constant;
    unsigned count;
    const struct expr *factors[MOST_FACTORS];
};

static bool gather_factors(const struct expr *expr, struct product *product, unsigned depth)
{
    while (spmd_is_integer_cast(expr) && (expr->tag != OP_TRUNCI || spmd_is_exact(expr)))
        expr = expr->operands[0];
    if (expr_is_integer(expr))
        return checked_multiply(product->constant, expr->number, &product->constant);
    if (depth && expr_is_scalar(expr, OP_MULI))
        return gather_factors(expr->operands[0], product, depth - 1) &&
               gather_factors(expr->operands[1], product, depth - 1);
    if (product->count == MOST_FACTORS)
        return false;
    unsigned at = product->count++;
    for (; at && product->factors[at - 1]->id > expr->id; at--)
        product->factors[at] = product->factors[at - 1];
    product->factors[at] = expr;
    return true;
}

/* Widening `n + 1` gives a sum of its own, which is still the same number. */
static bool is_same_factor(const struct expr *first, const struct expr *second)
{
    const struct expr *sums[] = {first, second};
    const struct expr *bases[2];
    for (size_t i = 0; i < 2 && first != second; i++) {
        if (!expr_is_scalar(sums[i], OP_ADDI) || !spmd_is_exact(sums[i]) ||
            !expr_is_integer(sums[i]->operands[1]))
            return false;
        bases[i] = sums[i]->operands[0];
        while (expr_is_scalar(bases[i], OP_EXTSI))
            bases[i] = bases[i]->operands[0];
    }
    return first == second ||
           (bases[0] == bases[1] && first->operands[1]->number == second->operands[1]->number);
}

bool spmd_is_at_least(const struct expr *amount, const struct expr *needed)
{
    struct product first = {.constant = 1};
    struct product second = {.constant = 1};
    bool holds = gather_factors(amount, &first, DEEPEST_LOOK) &&
                 gather_factors(needed, &second, DEEPEST_LOOK) && first.count == second.count &&
                 second.constant > 0 && first.constant >= second.constant;
    for (unsigned i = 0; holds && i < first.count; i++)
        holds = is_same_factor(first.factors[i], second.factors[i]);
    return holds;
}
