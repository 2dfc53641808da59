/* Evaluates scalar operations, without undefined behaviour of its own for any operands. */
#include "ir/evaluate.h"

#include <float.h>
#include <math.h>

enum {
    /* How many more bits a double's fraction has than a float's. */
    FRACTION_GAP = DBL_MANT_DIG - FLT_MANT_DIG,
    FLOAT_FRACTION = 0x7fffff,
    FLOAT_EXPONENT = 0x7f800000,
};

/* The `roundingmode` of arith.truncf. */
enum rounding {
    ROUND_NEAREST_EVEN,
    ROUND_DOWNWARD,
    ROUND_UPWARD,
    ROUND_TOWARD_ZERO,
    ROUND_NEAREST_AWAY,
};

/* Each has a version for f32, since rounding the f64 result may give another value. */
static const struct {
    double (*wide)(double);
    float (*narrow)(float);
} unary_functions[OP_KIND_COUNT] = {
    [OP_ABSF] = {fabs, fabsf},    [OP_ACOS] = {acos, acosf},
    [OP_ACOSH] = {acosh, acoshf}, [OP_ASIN] = {asin, asinf},
    [OP_ASINH] = {asinh, asinhf}, [OP_ATAN] = {atan, atanf},
    [OP_ATANH] = {atanh, atanhf}, [OP_CBRT] = {cbrt, cbrtf},
    [OP_CEIL] = {ceil, ceilf},    [OP_COS] = {cos, cosf},
    [OP_COSH] = {cosh, coshf},    [OP_ERF] = {erf, erff},
    [OP_ERFC] = {erfc, erfcf},    [OP_EXP] = {exp, expf},
    [OP_EXP2] = {exp2, exp2f},    [OP_EXPM1] = {expm1, expm1f},
    [OP_FLOOR] = {floor, floorf}, [OP_LOG] = {log, logf},
    [OP_LOG10] = {log10, log10f}, [OP_LOG1P] = {log1p, log1pf},
    [OP_LOG2] = {log2, log2f},    [OP_ROUND] = {round, roundf},
    [OP_SIN] = {sin, sinf},       [OP_SINH] = {sinh, sinhf},
    [OP_SQRT] = {sqrt, sqrtf},    [OP_TAN] = {tan, tanf},
    [OP_TANH] = {tanh, tanhf},    [OP_ROUNDEVEN] = {nearbyint, nearbyintf},
    [OP_TRUNC] = {trunc, truncf},
};

struct scalar_op spmd_decode_scalar(const struct spmd_op *op)
{
    const struct spmd_attr *mode = NULL;
    if (op->kind == OP_CMPI || op->kind == OP_CMPF || op->kind == OP_LLVM_ICMP)
        mode = op_attr(op, "predicate");
    else if (op->kind == OP_TRUNCF)
        mode = op_attr(op, "roundingmode");
    return (struct scalar_op){op->kind, mode ? (int)mode->integer : 0, op_operand(op, 0)->type,
                              op_result(op, 0)->type};
}

static int64_t truth(bool value)
{
    return value ? -1 : 0;
}

static int64_t wrap(uint64_t value, uint32_t width)
{
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return sign_extend(bits, width);
}

static int64_t shift_right(int64_t value, uint32_t amount)
{
    return value < 0 ? ~(~value >> amount) : value >> amount;
}

/* Sign extension keeps the unsigned order, so the width does not matter. */
static bool compare_integers(enum integer_predicate predicate, int64_t left, int64_t right)
{
    bool less = predicate >= CMP_ULT ? (uint64_t)left < (uint64_t)right : left < right;
    switch (predicate) {
    case CMP_EQ:
        return left == right;
    case CMP_NE:
        return left != right;
    case CMP_SLT:
    case CMP_ULT:
        return less;
    case CMP_SLE:
    case CMP_ULE:
        return less || left == right;
    case CMP_SGT:
    case CMP_UGT:
        return !less && left != right;
    default:
        return !less;
    }
}

static bool compare_floats(enum float_predicate predicate, double left, double right)
{
    if (isunordered(left, right))
        return predicate >= FCMP_UEQ;
    switch (predicate) {
    case FCMP_OEQ:
    case FCMP_UEQ:
        return left == right;
    case FCMP_OGT:
    case FCMP_UGT:
        return left > right;
    case FCMP_OGE:
    case FCMP_UGE:
        return left >= right;
    case FCMP_OLT:
    case FCMP_ULT:
        return left < right;
    case FCMP_OLE:
    case FCMP_ULE:
        return left <= right;
    case FCMP_ONE:
    case FCMP_UNE:
        return left != right;
    default:
        return predicate == FCMP_ORD || predicate == FCMP_TRUE;
    }
}

static enum evaluation divide_unsigned(enum op_kind kind, uint32_t width, const int64_t *operands,
                                       int64_t *result)
{
    uint64_t left = zero_extend(operands[0], width);
    uint64_t right = zero_extend(operands[1], width);
    if (!right)
        return EVALUATED_UNDEFINED;
    uint64_t rest = left % right;
    *result = wrap(kind == OP_REMUI ? rest : left / right + (kind == OP_CEILDIVUI && rest), width);
    return EVALUATED;
}

static enum evaluation divide_signed(enum op_kind kind, uint32_t width, const int64_t *operands,
                                     int64_t *result)
{
    int64_t left = operands[0];
    int64_t right = operands[1];
    if (!right)
        return EVALUATED_UNDEFINED;
    if (right == -1 && left == wrap(UINT64_C(1) << (width - 1), width))
        return kind == OP_REMSI ? EVALUATED : EVALUATED_UNDEFINED;
    int64_t rest = left % right;
    *result = kind == OP_REMSI ? rest : left / right;
    if (kind == OP_CEILDIVSI && rest && (rest < 0) == (right < 0))
        ++*result;
    if (kind == OP_FLOORDIVSI && rest && (rest < 0) != (right < 0))
        --*result;
    return EVALUATED;
}

static enum evaluation shift(enum op_kind kind, uint32_t width, const int64_t *operands,
                             int64_t *result)
{
    uint64_t bits = zero_extend(operands[0], width);
    uint64_t amount = zero_extend(operands[1], width);
    if (amount >= width)
        return EVALUATED_POISON;
    if (kind == OP_SHRSI)
        *result = shift_right(operands[0], (uint32_t)amount);
    else
        *result = wrap(kind == OP_SHLI ? bits << amount : bits >> amount, width);
    return EVALUATED;
}

static enum evaluation integer_power(uint32_t width, int64_t base, int64_t exponent,
                                     int64_t *result)
{
    if (exponent < 0 && base != 1 && base != -1)
        return base ? EVALUATED : EVALUATED_UNDEFINED;
    uint64_t power = 1;
    uint64_t square = (uint64_t)base;
    for (uint64_t rest = (uint64_t)exponent; rest; rest >>= 1, square *= square)
        if (rest & 1)
            power *= square;
    *result = wrap(power, width);
    return EVALUATED;
}

static uint64_t wrapping_result(enum op_kind kind, int64_t first, int64_t second)
{
    uint64_t left = (uint64_t)first;
    uint64_t right = (uint64_t)second;
    switch (kind) {
    case OP_ADDI:
        return left + right;
    case OP_SUBI:
        return left - right;
    case OP_MULI:
        return left * right;
    case OP_ANDI:
        return left & right;
    case OP_ORI:
        return left | right;
    case OP_XORI:
        return left ^ right;
    case OP_MAXSI:
        return first > second ? left : right;
    case OP_MINSI:
        return first < second ? left : right;
    case OP_MAXUI:
        return left > right ? left : right;
    default:
        return left < right ? left : right;
    }
}

static enum evaluation integer_binary(enum op_kind kind, uint32_t width, const int64_t *operands,
                                      int64_t *result)
{
    switch (kind) {
    case OP_DIVUI:
    case OP_CEILDIVUI:
    case OP_REMUI:
        return divide_unsigned(kind, width, operands, result);
    case OP_DIVSI:
    case OP_CEILDIVSI:
    case OP_FLOORDIVSI:
    case OP_REMSI:
        return divide_signed(kind, width, operands, result);
    case OP_SHLI:
    case OP_SHRSI:
    case OP_SHRUI:
        return shift(kind, width, operands, result);
    case OP_IPOWI:
        return integer_power(width, operands[0], operands[1], result);
    default:
        *result = wrap(wrapping_result(kind, operands[0], operands[1]), width);
        return EVALUATED;
    }
}

static int64_t integer_unary(enum op_kind kind, uint32_t width, int64_t value)
{
    if (kind == OP_ABSI)
        return wrap(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, width);
    uint64_t bits = zero_extend(value, width);
    uint32_t count = 0;
    if (kind == OP_CTPOP) {
        for (; bits; bits &= bits - 1)
            count++;
    } else {
        while (count < width && !(bits >> (kind == OP_CTTZ ? count : width - 1 - count) & 1))
            count++;
    }
    return wrap(count, width);
}

/* The upper 64 bits of the 128-bit product. */
static uint64_t high_product(uint64_t left, uint64_t right)
{
    uint64_t low = (left & UINT32_MAX) * (right & UINT32_MAX);
    uint64_t first = (left >> 32) * (right & UINT32_MAX) + (low >> 32);
    uint64_t second = (left & UINT32_MAX) * (right >> 32) + (first & UINT32_MAX);
    return (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32);
}

static void multiply_extended(bool is_signed, uint32_t width, const int64_t *operands,
                              int64_t *results)
{
    uint64_t left = zero_extend(operands[0], is_signed ? 64 : width);
    uint64_t right = zero_extend(operands[1], is_signed ? 64 : width);
    uint64_t low = left * right;
    uint64_t high = high_product(left, right);
    if (is_signed)
        high -= (operands[0] < 0 ? right : 0) + (operands[1] < 0 ? left : 0);
    results[0] = wrap(low, width);
    results[1] = wrap(width == 64 ? high : high << (64 - width) | low >> width, width);
}

static double round_to(uint32_t width, double value)
{
    return width == 32 ? (float)value : value;
}

/* The greater or the lesser, where -0 is less than +0. */
static double extreme(bool greater, bool prefers_nan, double left, double right)
{
    if (isunordered(left, right))
        return (isnan(left) != 0) == prefers_nan ? left : right;
    bool is_less = left == right ? signbit(left) != 0 : left < right;
    return is_less == greater ? right : left;
}

/* A double is wide enough that rounding an f32 sum, product or quotient twice does no harm. */
static double float_binary(enum op_kind kind, uint32_t width, double left, double right)
{
    switch (kind) {
    case OP_ADDF:
        return left + right;
    case OP_SUBF:
        return left - right;
    case OP_MULF:
        return left * right;
    case OP_DIVF:
        return left / right;
    case OP_REMF:
        return fmod(left, right);
    case OP_COPYSIGN:
        return copysign(left, right);
    case OP_ATAN2:
        return width == 32 ? atan2f((float)left, (float)right) : atan2(left, right);
    case OP_POWF:
        return width == 32 ? powf((float)left, (float)right) : pow(left, right);
    default:
        return extreme(kind == OP_MAXIMUMF || kind == OP_MAXNUMF,
                       kind == OP_MAXIMUMF || kind == OP_MINIMUMF, left, right);
    }
}

static double float_unary(enum op_kind kind, uint32_t width, double value)
{
    if (kind == OP_NEGF)
        return -value;
    if (kind == OP_RSQRT)
        return round_to(width, 1 / round_to(width, sqrt(value)));
    return width == 32 ? unary_functions[kind].narrow((float)value)
                       : unary_functions[kind].wide(value);
}

static bool classify(enum op_kind kind, uint32_t width, double value)
{
    if (kind == OP_ISNORMAL)
        return isfinite(value) && fabs(value) >= (width == 32 ? FLT_MIN : DBL_MIN);
    if (kind == OP_ISFINITE)
        return isfinite(value);
    return kind == OP_ISINF ? isinf(value) : isnan(value);
}

static float narrow_float(enum rounding mode, double value)
{
    float nearest = (float)value;
    if (mode == ROUND_NEAREST_EVEN || nearest == value || isnan(value))
        return nearest;
    float below = nearest < value ? nearest : nextafterf(nearest, -INFINITY);
    float above = nextafterf(below, INFINITY);
    if (mode == ROUND_NEAREST_AWAY && value - below != above - value)
        return nearest;
    bool up = mode == ROUND_UPWARD || (mode == ROUND_TOWARD_ZERO && value < 0) ||
              (mode == ROUND_NEAREST_AWAY && value > 0);
    return up ? above : below;
}

static enum evaluation float_to_integer(bool is_signed, uint32_t width, double value,
                                        int64_t *result)
{
    double whole = trunc(value);
    double limit = ldexp(1, (int)width - is_signed);
    if (!(whole >= (is_signed ? -limit : 0) && whole < limit))
        return EVALUATED_POISON;
    *result = is_signed ? (int64_t)whole : wrap((uint64_t)whole, width);
    return EVALUATED;
}

/* NaNs are converted by hand, because the processor would change a signalling one. */
static int64_t bits_of_f32(int64_t scalar)
{
    float value = (float)real_of_bits(scalar);
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = (uint64_t)scalar >> FRACTION_GAP & FLOAT_FRACTION;
    if (isnan(value) && fraction)
        return (bits & ~FLOAT_FRACTION) | (int64_t)fraction;
    return bits;
}

static int64_t f32_of_bits(int64_t scalar)
{
    int32_t bits = (int32_t)scalar;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    if ((bits & FLOAT_EXPONENT) != FLOAT_EXPONENT)
        return bits_of_real(value);
    int64_t fraction = (int64_t)(bits & FLOAT_FRACTION) << FRACTION_GAP;
    return bits_of_real(bits < 0 ? -INFINITY : INFINITY) | fraction;
}

static enum evaluation cast(const struct scalar_op *op, int64_t value, int64_t *result)
{
    uint32_t width = op->result_type->width;
    uint64_t bits = zero_extend(value, op->operand_type->width);
    switch (op->kind) {
    case OP_EXTUI:
    case OP_INDEX_CASTUI:
        *result = wrap(bits, width);
        break;
    case OP_SITOFP:
        *result = bits_of_real(width == 32 ? (float)value : (double)value);
        break;
    case OP_UITOFP:
        *result = bits_of_real(width == 32 ? (float)bits : (double)bits);
        break;
    case OP_FPTOSI:
    case OP_FPTOUI:
        return float_to_integer(op->kind == OP_FPTOSI, width, real_of_bits(value), result);
    case OP_TRUNCF:
        *result = bits_of_real(narrow_float((enum rounding)op->predicate, real_of_bits(value)));
        break;
    case OP_BITCAST:
        *result = value;
        if (width == 32 && op->operand_type->kind != op->result_type->kind)
            *result = op->result_type->kind == TYPE_FLOAT ? f32_of_bits(value) : bits_of_f32(value);
        break;
    default:
        *result = sign_extend(value, width);
    }
    return EVALUATED;
}

static enum evaluation float_operation(const struct scalar_op *op, const int64_t *operands,
                                       int64_t *results)
{
    uint32_t width = op->operand_type->width;
    double first = real_of_bits(operands[0]);
    double result = 0;
    switch (spmd_op_table[op->kind].syntax) {
    case SYNTAX_FLOAT_UNARY:
        result = float_unary(op->kind, width, first);
        break;
    case SYNTAX_FLOAT_BINARY:
        result = float_binary(op->kind, width, first, real_of_bits(operands[1]));
        break;
    case SYNTAX_FLOAT_POWER:
        /* The sign comes from the integer, whose parity a double may lose. */
        result = copysign(pow(fabs(first), (double)operands[1]), operands[1] % 2 ? first : 1);
        break;
    case SYNTAX_SINCOS:
        result = float_unary(OP_SIN, width, first);
        results[1] = bits_of_real(float_unary(OP_COS, width, first));
        break;
    case SYNTAX_FLOAT_TERNARY: {
        double factor = real_of_bits(operands[1]);
        double addend = real_of_bits(operands[2]);
        result = width == 32 ? fmaf((float)first, (float)factor, (float)addend)
                             : fma(first, factor, addend);
        break;
    }
    case SYNTAX_CLAMP: {
        double least = real_of_bits(operands[1]);
        double most = real_of_bits(operands[2]);
        if (least > most)
            return EVALUATED_POISON;
        result = extreme(true, true, extreme(false, true, first, most), least);
        break;
    }
    default:
        return EVALUATED_UNSUPPORTED;
    }
    results[0] = bits_of_real(round_to(width, result));
    return EVALUATED;
}

static bool is_supported(const struct spmd_type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type->width == 32 || type->width == 64;
    return type_is_integer_like(type) && type->width >= 1 && type->width <= 64;
}

static enum evaluation evaluate(const struct scalar_op *op, const int64_t *operands,
                                int64_t *results)
{
    uint32_t width = op->operand_type->width;
    switch (spmd_op_table[op->kind].syntax) {
    case SYNTAX_INTEGER_BINARY:
        return integer_binary(op->kind, width, operands, results);
    case SYNTAX_INTEGER_UNARY:
        results[0] = integer_unary(op->kind, width, operands[0]);
        break;
    case SYNTAX_ADD_EXTENDED:
        results[0] = wrap(wrapping_result(OP_ADDI, operands[0], operands[1]), width);
        results[1] = truth(compare_integers(CMP_ULT, results[0], operands[0]));
        break;
    case SYNTAX_MULTIPLY_EXTENDED:
        multiply_extended(op->kind == OP_MULSI_EXTENDED, width, operands, results);
        break;
    case SYNTAX_COMPARE:
    case SYNTAX_LLVM_COMPARE:
        results[0] =
            truth(op->kind == OP_CMPF
                      ? compare_floats((enum float_predicate)op->predicate,
                                       real_of_bits(operands[0]), real_of_bits(operands[1]))
                      : compare_integers((enum integer_predicate)op->predicate, operands[0],
                                         operands[1]));
        break;
    case SYNTAX_FLOAT_TEST:
        results[0] = truth(classify(op->kind, width, real_of_bits(operands[0])));
        break;
    case SYNTAX_CAST:
        return cast(op, operands[0], results);
    default:
        return float_operation(op, operands, results);
    }
    return EVALUATED;
}

enum evaluation spmd_evaluate(const struct scalar_op *op, const int64_t *operands, int64_t *results)
{
    /* Computed apart, so that `results` may overlap `operands` and need hold only what is made. */
    int64_t made[2] = {0, 0};
    enum evaluation outcome = EVALUATED_UNSUPPORTED;
    if ((spmd_op_table[op->kind].traits & SCALAR) && is_supported(op->operand_type) &&
        is_supported(op->result_type))
        outcome = evaluate(op, operands, made);
    enum op_syntax syntax = spmd_op_table[op->kind].syntax;
    results[0] = made[0];
    if (syntax == SYNTAX_ADD_EXTENDED || syntax == SYNTAX_MULTIPLY_EXTENDED ||
        syntax == SYNTAX_SINCOS)
        results[1] = made[1];
    return outcome;
}
