#include "simulator/long_doubles.h"

#include "simulator/actions.h"

#include <math.h>
#include <stdlib.h>

/* The first cell has the significand, and the second starts with the sign and the exponent. */
enum {
    SIGNIFICAND_BITS = 64,
    SIGN = 0x8000,
    NOT_FINITE = 0x7fff,
    BIAS = 16383,
    USED_BYTES = 10,
};

static long double (*const unary_functions[OP_KIND_COUNT])(long double) = {
    [OP_ABSF] = fabsl,   [OP_CEIL] = ceill, [OP_COS] = cosl,     [OP_EXP] = expl,
    [OP_FLOOR] = floorl, [OP_LOG] = logl,   [OP_LOG10] = log10l, [OP_LOG2] = log2l,
    [OP_ROUND] = roundl, [OP_SIN] = sinl,   [OP_SQRT] = sqrtl,   [OP_TRUNC] = truncl,
};

static long double (*const binary_functions[OP_KIND_COUNT])(long double, long double) = {
    [OP_REMF] = fmodl,         [OP_MAXNUMF] = fmaxl, [OP_MINNUMF] = fminl,
    [OP_COPYSIGN] = copysignl, [OP_POWF] = powl,
};

bool spmd_uses_long_double(const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_f80(op_operand(op, i)->type))
            return true;
    return op->result_count && is_f80(op_result(op, 0)->type);
}

long double spmd_read_long_double(const struct cell *value, uint8_t *mark)
{
    for (size_t i = 0; i < USED_BYTES; i++)
        *mark = mix_marks(*mark, value[i / 8].marks[i % 8]);
    uint64_t significand = (uint64_t)value[0].bits;
    int exponent = (int)(value[1].bits & NOT_FINITE);
    long double size = exponent == NOT_FINITE
                           ? (significand << 1 ? (long double)NAN : (long double)INFINITY)
                           : ldexpl((long double)significand,
                                    (exponent ? exponent : 1) - BIAS - (SIGNIFICAND_BITS - 1));
    return value[1].bits & SIGN ? -size : size;
}

void spmd_write_long_double(struct cell *value, long double number, uint8_t mark)
{
    int exponent = NOT_FINITE;
    uint64_t significand = (isnan(number) ? UINT64_C(3) : UINT64_C(2)) << (SIGNIFICAND_BITS - 2);
    if (isfinite(number)) {
        long double fraction = frexpl(fabsl(number), &exponent);
        exponent += BIAS - 1;
        significand =
            (uint64_t)ldexpl(fraction, SIGNIFICAND_BITS + (exponent < 1 ? exponent - 1 : 0));
        exponent = significand && exponent > 0 ? exponent : 0;
    }
    value[0].bits = (int64_t)significand;
    value[1].bits = exponent | (signbit(number) ? SIGN : 0);
    memset(value[0].marks, mark, sizeof value[0].marks);
    memset(value[1].marks, mark, sizeof value[1].marks);
}

/* The parser keeps a hexadecimal constant as text. */
static bool read_constant(const struct spmd_attr *attr, long double *number)
{
    if (attr->kind == ATTR_FLOAT) {
        *number = real_of_bits(attr->integer);
        return true;
    }
    if (attr->kind != ATTR_OPAQUE || strncmp(attr->text->text, "0x", 2) != 0)
        return false;
    uint64_t head = 0;
    uint64_t significand = 0;
    const char *digits = attr->text->text + 2;
    for (size_t i = 0, count = strspn(digits, "0123456789abcdefABCDEF"); i < count; i++) {
        head = head << 4 | significand >> (SIGNIFICAND_BITS - 4);
        significand = significand << 4 | strtoul((char[]){digits[i], 0}, NULL, 16);
    }
    *number = spmd_read_long_double(
        (struct cell[]){plain_cell((int64_t)significand), plain_cell((int64_t)head)},
        &(uint8_t){0});
    return true;
}

static long double read_operand(const struct process *process, const struct step *step,
                                uint32_t index, uint8_t *mark)
{
    const struct spmd_type *type = op_operand(step->op, index)->type;
    const struct cell *value = operand_of(process, step, index);
    if (is_f80(type))
        return spmd_read_long_double(value, mark);
    *mark = mix_marks(*mark, is_held_as_bytes(type) ? MARK_UNKNOWN : value->mark);
    if (type->kind == TYPE_FLOAT)
        return real_of_bits(value->bits);
    return step->op->kind == OP_UITOFP ? (long double)zero_extend(value->bits, type->width)
                                       : (long double)value->bits;
}

/* Only the order of the two matters, so doubles can stand in for them. */
static long double compare(int predicate, long double left, long double right)
{
    static const struct spmd_type real = {.kind = TYPE_FLOAT, .width = 64, .size = 8};
    static const struct spmd_type flag = {.kind = TYPE_INTEGER, .width = 1, .size = 1};
    double order = isunordered(left, right) ? (double)NAN : (left > right) - (left < right);
    int64_t outcome = 0;
    spmd_evaluate(&(struct scalar_op){OP_CMPF, predicate, &real, &flag},
                  (int64_t[]){bits_of_real(order), 0, 0}, &outcome);
    return outcome != 0;
}

static bool compute(const struct step *step, const long double *x, long double *result)
{
    enum op_kind kind = step->op->kind;
    if (kind == OP_CONSTANT || kind == OP_LLVM_CONSTANT)
        return read_constant(op_attr(step->op, "value"), result);
    if (unary_functions[kind])
        *result = unary_functions[kind](x[0]);
    else if (binary_functions[kind])
        *result = binary_functions[kind](x[0], x[1]);
    else if (kind == OP_ADDF || kind == OP_SUBF)
        *result = kind == OP_ADDF ? x[0] + x[1] : x[0] - x[1];
    else if (kind == OP_MULF || kind == OP_DIVF)
        *result = kind == OP_MULF ? x[0] * x[1] : x[0] / x[1];
    else if (kind == OP_FMA)
        *result = fmal(x[0], x[1], x[2]);
    else if (kind == OP_NEGF)
        *result = -x[0];
    else if (kind == OP_CMPF)
        *result = compare(step->scalar.predicate, x[0], x[1]);
    else if (kind == OP_EXTF || kind == OP_TRUNCF || kind == OP_SITOFP || kind == OP_UITOFP ||
             kind == OP_FPTOSI || kind == OP_FPTOUI)
        *result = x[0];
    else
        return false;
    return true;
}

static struct cell to_integer(long double number, uint8_t mark)
{
    if (number >= -0x1p63L && number < 0x1p64L)
        return make_cell(number < 0 ? (int64_t)number : (int64_t)(uint64_t)number, mark);
    return make_cell(0, mix_marks(mark, MARK_UNINITIALISED));
}

void spmd_run_long_double(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    long double operands[3] = {0};
    long double result = 0;
    uint8_t mark = MARK_PLAIN;
    for (uint32_t i = 0; i < step->op->operand_count && i < COUNT_OF(operands); i++)
        operands[i] = read_operand(process, step, i, &mark);
    struct cell *target = results_of(process, step);
    if (!compute(step, operands, &result) || (!is_f80(type) && is_held_as_bytes(type)))
        spmd_run_unknown(process, step);
    else if (is_f80(type))
        spmd_write_long_double(target, result, mark);
    else if (type->kind != TYPE_FLOAT)
        spmd_set_value(target, type, to_integer(result, mark));
    else
        *target = make_cell(bits_of_real(type->width == 32 ? (float)result : (double)result), mark);
}
