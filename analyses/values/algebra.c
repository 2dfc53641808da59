#include "analyses/values/algebra.h"

#include "analyses/values/blocks.h"
#include "analyses/values/range.h"
#include "support/checked.h"

enum {
    RETYPE_DEPTH = 4,
};

static struct expr *fold(struct expr_pool *pool, const struct scalar_op *op, int64_t flags,
                         struct expr *const *operands, uint32_t count)
{
    int64_t inputs[3] = {0};
    int64_t outputs[2] = {0};
    /* Floats are left symbolic: no proof turns on their arithmetic. */
    if (!tracked_width(op->result_type) || (flags & SCALAR_SECOND_RESULT))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!expr_is_integer(operands[i]))
            return NULL;
        inputs[i] = operands[i]->number;
    }
    if (spmd_evaluate(op, inputs, outputs) != EVALUATED)
        return NULL;
    return spmd_integer_expr(pool, op->result_type->width, outputs[0]);
}

static struct expr *node(struct expr_pool *pool, const struct scalar_op *op, int64_t flags,
                         struct expr *const *operands, uint32_t count)
{
    struct expr_parts parts = {.kind = EXPR_SCALAR,
                               .tag = op->kind,
                               .width = tracked_width(op->result_type),
                               .number = op->predicate | flags,
                               .operands = operands,
                               .count = count};
    parts.data = parts.width ? NULL : op->result_type;
    /* A number that was made from an address may become one again. */
    for (uint32_t i = 0; i < count && parts.width != 1; i++)
        parts.targets =
            spmd_join_targets(pool->arena, parts.targets,
                              spmd_shift_targets(pool->arena, operands[i]->targets, ANY_OFFSET));
    return spmd_intern_expr(pool, parts);
}

static struct scalar_op integer_op(struct expr_pool *pool, enum op_kind kind, uint32_t from,
                                   uint32_t to)
{
    const struct spmd_type *type = spmd_integer_type(pool->context, from);
    return (struct scalar_op){.kind = kind,
                              .operand_type = type,
                              .result_type =
                                  to == from ? type : spmd_integer_type(pool->context, to)};
}

/* Splits `x + c`; anything else has the addend 0. */
static struct expr *without_addend(struct expr *expr, int64_t *addend)
{
    bool is_sum = expr_is_scalar(expr, OP_ADDI) && expr_is_integer(expr->operands[1]);
    *addend = is_sum ? expr->operands[1]->number : 0;
    return is_sum ? expr->operands[0] : expr;
}

static struct expr *compare_in_normal_form(struct expr_pool *pool, enum integer_predicate predicate,
                                           struct expr *first, struct expr *second)
{
    if (predicate == CMP_ULT && first->low >= 0 && second->low >= 0)
        predicate = CMP_SLT;
    if (first == second)
        return spmd_truth_expr(pool, predicate == CMP_EQ);
    bool are_listed = first->excluded && second->excluded && ~first->excluded && ~second->excluded;
    if (predicate == CMP_EQ && first->low == first->high && second->low == second->high)
        return spmd_truth_expr(pool, first->low == second->low);
    if (predicate == CMP_EQ && (first->high < second->low || second->high < first->low ||
                                (are_listed && !~(first->excluded | second->excluded))))
        return spmd_truth_expr(pool, false);
    if (predicate == CMP_SLT && (first->high < second->low || first->low >= second->high))
        return spmd_truth_expr(pool, first->high < second->low);
    struct expr *of_length = predicate == CMP_SLT ? spmd_compare_bounds(pool, first, second) : NULL;
    if (of_length)
        return of_length;
    if (predicate == CMP_SLT && expr_is_integer(first))
        return spmd_not(pool,
                        spmd_compare(pool, CMP_SLT, second,
                                     spmd_integer_expr(pool, first->width, first->number + 1)));
    if (predicate == CMP_EQ && first->width == 1)
        return spmd_select(pool, first, second, spmd_not(pool, second));
    bool swaps = predicate == CMP_EQ && !expr_is_integer(second) &&
                 (expr_is_integer(first) || first->id > second->id);
    struct scalar_op op = integer_op(pool, OP_CMPI, first->width, 1);
    op.predicate = (int)predicate;
    return node(pool, &op, 0, (struct expr *[]){swaps ? second : first, swaps ? first : second}, 2);
}

static struct expr *simplify_comparison(struct expr_pool *pool, int predicate, struct expr *first,
                                        struct expr *second)
{
    static const struct {
        enum integer_predicate base;
        bool swaps;
        bool negates;
    } forms[] = {
        [CMP_EQ] = {CMP_EQ, false, false},   [CMP_NE] = {CMP_EQ, false, true},
        [CMP_SLT] = {CMP_SLT, false, false}, [CMP_SLE] = {CMP_SLT, true, true},
        [CMP_SGT] = {CMP_SLT, true, false},  [CMP_SGE] = {CMP_SLT, false, true},
        [CMP_ULT] = {CMP_ULT, false, false}, [CMP_ULE] = {CMP_ULT, true, true},
        [CMP_UGT] = {CMP_ULT, true, false},  [CMP_UGE] = {CMP_ULT, false, true},
    };
    bool swaps = forms[predicate].swaps;
    struct expr *result = compare_in_normal_form(pool, forms[predicate].base,
                                                 swaps ? second : first, swaps ? first : second);
    return forms[predicate].negates ? spmd_not(pool, result) : result;
}

static struct expr *simplify_cast(struct expr_pool *pool, struct scalar_op op, struct expr *value)
{
    uint32_t to = op.result_type->width;
    bool is_unsigned = op.kind == OP_EXTUI || op.kind == OP_INDEX_CASTUI;
    if (to == value->width)
        return value;
    if (value->width == 1)
        return spmd_select(pool, value, spmd_integer_expr(pool, to, is_unsigned ? 1 : -1),
                           spmd_integer_expr(pool, to, 0));
    op.kind = to < value->width ? OP_TRUNCI : is_unsigned && value->low < 0 ? OP_EXTUI : OP_EXTSI;
    if (op.kind == OP_TRUNCI && spmd_is_integer_cast(value) && value->operands[0]->width == to)
        return value->operands[0];
    int64_t addend = 0;
    struct expr *base = without_addend(value, &addend);
    if (op.kind != OP_EXTSI || !addend || !spmd_is_exact(value))
        return node(pool, &op, 0, &value, 1);
    struct scalar_op sum = integer_op(pool, OP_ADDI, to, to);
    struct expr *terms[] = {spmd_apply(pool, &op, 0, &base, 1),
                            spmd_integer_expr(pool, to, addend)};
    return spmd_apply(pool, &sum, SCALAR_NO_WRAP, terms, 2);
}

static struct expr *simplify_logic(struct expr_pool *pool, enum op_kind kind, struct expr *first,
                                   struct expr *second)
{
    if (kind == OP_ANDI)
        return spmd_and(pool, first, second);
    if (kind == OP_ORI)
        return spmd_select(pool, first, spmd_truth_expr(pool, true), second);
    return kind == OP_XORI ? spmd_select(pool, first, spmd_not(pool, second), second) : NULL;
}

static struct expr *simplify_with_constant(struct expr_pool *pool, const struct scalar_op *op,
                                           int64_t flags, struct expr *first, int64_t constant)
{
    uint32_t width = first->width;
    enum op_kind kind = op->kind;
    if ((kind == OP_ADDI && constant == 0) ||
        ((kind == OP_MULI || kind == OP_DIVSI) && constant == 1))
        return first;
    if ((kind == OP_MULI && constant == 0) || (kind == OP_REMSI && constant == 1))
        return spmd_integer_expr(pool, width, 0);
    struct scalar_op other = *op;
    int64_t addend = 0;
    struct expr *base = without_addend(first, &addend);
    if (kind == OP_ADDI && addend) {
        int64_t total = 0;
        bool fits = checked_add(constant, addend, &total) && sign_extend(total, width) == total;
        flags &= fits ? first->number : 0;
        constant = (int64_t)((uint64_t)constant + (uint64_t)addend);
        first = base;
    } else if (kind == OP_SUBI && constant != spmd_full_range(width).low) {
        other.kind = OP_ADDI;
        constant = -constant;
    } else if (constant >= 0 && constant < (int64_t)width - 1 &&
               (kind == OP_SHLI || ((kind == OP_SHRSI || kind == OP_SHRUI) && first->low >= 0))) {
        other.kind = kind == OP_SHLI ? OP_MULI : OP_DIVSI;
        constant = INT64_C(1) << constant;
    } else if (kind == OP_ANDI && first->low >= 0 && constant > 0 &&
               constant < spmd_full_range(width).high && !(constant & (constant + 1))) {
        other.kind = OP_REMSI;
        constant++;
    } else if (kind == OP_DIVSI && constant > 0 && expr_is_scalar(first, OP_MULI) &&
               spmd_is_exact(first) && first->operands[1]->low == constant &&
               first->operands[1]->high == constant) {
        return first->operands[0];
    } else {
        return NULL;
    }
    return spmd_apply(pool, &other, flags,
                      (struct expr *[]){first, spmd_integer_expr(pool, width, constant)}, 2);
}

static struct expr *simplify_binary(struct expr_pool *pool, struct scalar_op op, int64_t flags,
                                    struct expr *first, struct expr *second)
{
    enum op_kind kind = op.kind;
    bool commutes =
        kind == OP_ADDI || kind == OP_MULI || kind == OP_ANDI || kind == OP_ORI || kind == OP_XORI;
    if (commutes && !expr_is_integer(second) && (expr_is_integer(first) || first->id > second->id))
        return simplify_binary(pool, op, flags, second, first);
    if (first->low >= 0 && second->low >= 0 &&
        (kind == OP_DIVUI || kind == OP_FLOORDIVSI || kind == OP_REMUI))
        op.kind = kind == OP_REMUI ? OP_REMSI : OP_DIVSI;
    if (kind == OP_MINSI || kind == OP_MAXSI)
        return spmd_select(pool,
                           spmd_compare(pool, kind == OP_MINSI ? CMP_SLT : CMP_SGE, first, second),
                           first, second);
    if (kind == OP_SUBI && expr_is_function(first, FUNCTION_ADDRESS) &&
        expr_is_function(second, FUNCTION_ADDRESS)) {
        struct expr *distance =
            spmd_pointer_difference(pool, first->operands[0], second->operands[0]);
        if (distance && first->width == 64)
            return distance;
    }
    int64_t addends[2];
    if (kind == OP_SUBI &&
        without_addend(first, &addends[0]) == without_addend(second, &addends[1]))
        return spmd_integer_expr(pool, first->width,
                                 (int64_t)((uint64_t)addends[0] - (uint64_t)addends[1]));
    struct expr *simpler = NULL;
    if (first->width == 1)
        simpler = simplify_logic(pool, kind, first, second);
    else if (expr_is_integer(second))
        simpler = simplify_with_constant(pool, &op, flags, first, second->number);
    return simpler ? simpler : node(pool, &op, flags, (struct expr *[]){first, second}, 2);
}

/* Applies the operation to each constant that one operand selects among, if the others are
 * constants. This is what sees through the flags and selectors of structured control flow. */
static struct expr *distribute(struct expr_pool *pool, const struct scalar_op *op, int64_t flags,
                               struct expr *const *operands, uint32_t count)
{
    if (count > 2)
        return NULL;
    uint32_t at = operands[0]->kind == EXPR_SELECT ? 0 : count - 1;
    const struct expr *selection = operands[at];
    if (selection->kind != EXPR_SELECT || !selection->leaves ||
        (count == 2 && !expr_is_integer(operands[1 - at])))
        return NULL;
    struct expr *arms[2];
    for (uint32_t i = 0; i < 2; i++) {
        struct expr *chosen[] = {operands[0], operands[count - 1]};
        chosen[at] = selection->operands[i + 1];
        arms[i] = chosen[at]->kind == EXPR_UNDEFINED ? chosen[at]
                                                     : spmd_apply(pool, op, flags, chosen, count);
    }
    struct expr *result = spmd_select(pool, selection->operands[0], arms[0], arms[1]);
    return result->width ? result : NULL;
}

/* Whether a float is an integer of the type, converted without rounding. */
static bool holds_exactly(const struct expr *real, const struct spmd_type *type)
{
    return expr_is_scalar(real, OP_SITOFP) && ((const struct spmd_type *)real->data)->width >= 64 &&
           type_is_integer(type, 32) && real->operands[0]->width == 32;
}

struct expr *spmd_apply(struct expr_pool *pool, const struct scalar_op *op, int64_t flags,
                        struct expr *const *operands, uint32_t count)
{
    bool on_integers = tracked_width(op->result_type) != 0;
    for (uint32_t i = 0; i < count; i++)
        on_integers &= operands[i]->width != 0;
    if (op->kind == OP_FPTOSI && holds_exactly(operands[0], op->result_type))
        return operands[0]->operands[0];
    if (!on_integers)
        return node(pool, op, flags, operands, count);
    struct expr *simpler = fold(pool, op, flags, operands, count);
    if (!simpler)
        simpler = distribute(pool, op, flags, operands, count);
    if (simpler)
        return simpler;
    if (op->kind == OP_CMPI || op->kind == OP_LLVM_ICMP)
        return simplify_comparison(pool, op->predicate, operands[0], operands[1]);
    enum op_syntax syntax = spmd_op_table[op->kind].syntax;
    if (syntax == SYNTAX_CAST)
        return simplify_cast(pool, *op, operands[0]);
    if (syntax == SYNTAX_INTEGER_BINARY)
        return simplify_binary(pool, *op, flags, operands[0], operands[1]);
    return node(pool, op, flags, operands, count);
}

struct expr *spmd_binary(struct expr_pool *pool, enum op_kind kind, struct expr *first,
                         struct expr *second)
{
    uint32_t width = first->width ? first->width : 64;
    struct scalar_op op = integer_op(pool, kind, width, width);
    return spmd_apply(pool, &op, 0, (struct expr *[]){first, second}, 2);
}

struct expr *spmd_compare(struct expr_pool *pool, enum integer_predicate predicate,
                          struct expr *first, struct expr *second)
{
    struct scalar_op op = integer_op(pool, OP_CMPI, first->width ? first->width : 64, 1);
    op.predicate = (int)predicate;
    return spmd_apply(pool, &op, 0, (struct expr *[]){first, second}, 2);
}

struct expr *spmd_widen(struct expr_pool *pool, struct expr *integer)
{
    if (!integer->width || integer->width == 64)
        return spmd_retype(pool, integer, 64);
    struct scalar_op op = integer_op(pool, OP_EXTSI, integer->width, 64);
    return spmd_apply(pool, &op, 0, &integer, 1);
}

static struct expr *retype_at(struct expr_pool *pool, struct expr *expr, uint32_t width,
                              unsigned depth)
{
    if (expr->kind == EXPR_FUNCTION && expr->tag == FUNCTION_RETYPE &&
        expr->operands[0]->width == width && expr->width % 8 == 0 && width % 8 == 0)
        return expr->operands[0];
    if (expr->width == width || expr->kind == EXPR_UNDEFINED)
        return expr;
    if (expr_is_zero(expr) || (expr->kind == EXPR_CONSTANT && !expr->width && !expr->data))
        return spmd_integer_expr(pool, width, expr->number);
    if (expr->kind == EXPR_SELECT && depth)
        return spmd_select(pool, expr->operands[0],
                           retype_at(pool, expr->operands[1], width, depth - 1),
                           retype_at(pool, expr->operands[2], width, depth - 1));
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_RETYPE,
                                                      .width = width,
                                                      .targets = expr->targets,
                                                      OPERANDS(expr)});
}

struct expr *spmd_retype(struct expr_pool *pool, struct expr *expr, uint32_t width)
{
    return expr->width == width ? expr : retype_at(pool, expr, width, RETYPE_DEPTH);
}

struct expr *spmd_slice(struct expr_pool *pool, struct expr *whole, int64_t offset, int64_t size)
{
    while (whole->kind == EXPR_SLICE || whole->kind == EXPR_INSERT) {
        if (whole->kind == EXPR_SLICE) {
            offset += whole->number;
            whole = whole->operands[0];
            continue;
        }
        int64_t start = whole->number;
        int64_t length = whole->operands[2]->number;
        if (offset == start && size == length)
            return whole->operands[1];
        if (offset >= start && offset + size <= start + length) {
            offset -= start;
            whole = whole->operands[1];
        } else if (offset + size <= start || offset >= start + length) {
            whole = whole->operands[0];
        } else {
            break;
        }
    }
    if (whole->kind == EXPR_UNDEFINED)
        return whole;
    if (expr_is_zero(whole))
        return spmd_integer_expr(pool, 0, 0);
    struct expr *operands[] = {whole, spmd_integer_expr(pool, 64, size)};
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_SLICE,
                                                      .number = offset,
                                                      .targets = whole->targets,
                                                      .operands = operands,
                                                      .count = COUNT_OF(operands)});
}

struct expr *spmd_insert(struct expr_pool *pool, struct expr *whole, struct expr *part,
                         int64_t offset, int64_t size)
{
    struct expr *operands[] = {whole, part, spmd_integer_expr(pool, 64, size)};
    const struct targets *targets = spmd_join_targets(pool->arena, whole->targets, part->targets);
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_INSERT,
                                                      .number = offset,
                                                      .targets = targets,
                                                      .operands = operands,
                                                      .count = COUNT_OF(operands)});
}
