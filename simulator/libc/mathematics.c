/* The functions of libm, which the host's libm computes, and the absolute values of integers. */
#include "simulator/libc/library.h"
#include "simulator/long_doubles.h"

#include <math.h>

/* A variant is the width of the floats. */
enum {
    SINGLE = 32,
    DOUBLE = 64,
};

/* Checks the call's type against a letter for its result and for each argument: 'f' for a float of
 * the function's width, and another for anything else. Reads the floats. */
static bool read_reals(struct call *call, const char *letters, double *reals)
{
    const struct spmd_op *op = call->step->op;
    bool fits = op->result_count == 1 && call->count + 1 == strlen(letters);
    for (uint32_t i = 0; fits && letters[i]; i++) {
        const struct spmd_type *type =
            (i ? op_operand(op, call->first + i - 1) : op_result(op, 0))->type;
        fits = letters[i] == 'f' ? type->kind == TYPE_FLOAT && (int)type->width == variant_of(call)
                                 : type->kind != TYPE_FLOAT;
        if (i && letters[i] == 'f')
            reals[i - 1] = real_of_bits(spmd_integer_argument(call, i - 1));
    }
    if (!fits)
        spmd_call_opaque(call);
    return fits;
}

static void return_real(struct call *call, double value)
{
    return_integer(call, bits_of_real(value));
}

static void call_unary(struct call *call)
{
    void (*host)(void) = call->callee->function->host;
    double x = 0;
    if (read_reals(call, "ff", &x))
        return_real(call, variant_of(call) == SINGLE ? ((float (*)(float))host)((float)x)
                                                     : ((double (*)(double))host)(x));
}

static void call_binary(struct call *call)
{
    void (*host)(void) = call->callee->function->host;
    double x[2] = {0};
    if (read_reals(call, "fff", x))
        return_real(call, variant_of(call) == SINGLE
                              ? ((float (*)(float, float))host)((float)x[0], (float)x[1])
                              : ((double (*)(double, double))host)(x[0], x[1]));
}

/* The variant is the number of arguments. */
static void call_long_double(struct call *call)
{
    const struct spmd_op *op = call->step->op;
    void (*host)(void) = call->callee->function->host;
    long double x[2] = {0};
    bool fits = op->result_count == 1 && is_f80(op_result(op, 0)->type) &&
                (int)call->count == variant_of(call);
    for (uint32_t i = 0; fits && i < call->count && i < COUNT_OF(x); i++) {
        fits = is_f80(op_operand(op, call->first + i)->type);
        if (fits)
            x[i] = spmd_read_long_double(operand_of(call->process, call->step, call->first + i),
                                         &call->mark);
    }
    if (!fits) {
        spmd_call_opaque(call);
        return;
    }
    long double result = call->count == 1
                             ? ((long double (*)(long double))host)(x[0])
                             : ((long double (*)(long double, long double))host)(x[0], x[1]);
    spmd_write_long_double(results_of(call->process, call->step), result, call->mark);
}

static void call_fma(struct call *call)
{
    double x[3] = {0};
    if (read_reals(call, "ffff", x))
        return_real(call, variant_of(call) == SINGLE ? fmaf((float)x[0], (float)x[1], (float)x[2])
                                                     : fma(x[0], x[1], x[2]));
}

static void call_round_to_integer(struct call *call)
{
    double x = 0;
    if (read_reals(call, "if", &x))
        return_integer(call, ((long long (*)(double))call->callee->function->host)(x));
}

static void call_ldexp(struct call *call)
{
    double x = 0;
    if (!read_reals(call, "ffi", &x))
        return;
    int exponent = (int)spmd_integer_argument(call, 1);
    return_real(call, variant_of(call) == SINGLE ? ldexpf((float)x, exponent) : ldexp(x, exponent));
}

static void call_frexp(struct call *call)
{
    double x = 0;
    int exponent = 0;
    if (!read_reals(call, "ffp", &x))
        return;
    double fraction = frexp(x, &exponent);
    spmd_store_integer(call->process, spmd_argument(call, 1), 4, make_cell(exponent, call->mark));
    return_real(call, fraction);
}

static void call_modf(struct call *call)
{
    double x = 0;
    if (!read_reals(call, "ffp", &x))
        return;
    double fraction = modf(x, &x);
    spmd_store_integer(call->process, spmd_argument(call, 1), 8,
                       make_cell(bits_of_real(x), call->mark));
    return_real(call, fraction);
}

static void call_abs(struct call *call)
{
    if (!read_reals(call, "ii", &(double){0}))
        return;
    int64_t value = spmd_integer_argument(call, 0);
    return_integer(call, value < 0 ? (int64_t) - (uint64_t)value : value);
}

/* clang-format off */
#define ROWS(name, action, wide, narrow) \
    {#name, action, DOUBLE, (void (*)(void))(wide)}, \
    {#name "f", action, SINGLE, (void (*)(void))(narrow)}
#define LONG_ROW(name, count) {#name "l", call_long_double, count, (void (*)(void))(name##l)}
#define UNARY(name) ROWS(name, call_unary, name, name##f), LONG_ROW(name, 1)
#define BINARY(name) ROWS(name, call_binary, name, name##f), LONG_ROW(name, 2)

const struct library_function spmd_math_functions[] = {
    UNARY(acos), UNARY(acosh), UNARY(asin), UNARY(asinh), UNARY(atan), UNARY(atanh), UNARY(cbrt),
    UNARY(ceil), UNARY(cos), UNARY(cosh), UNARY(erf), UNARY(erfc), UNARY(exp), UNARY(exp2),
    UNARY(expm1), UNARY(fabs), UNARY(floor), UNARY(lgamma), UNARY(log), UNARY(log10), UNARY(log1p),
    UNARY(log2), UNARY(nearbyint), UNARY(rint), UNARY(round), UNARY(sin), UNARY(sinh), UNARY(sqrt),
    UNARY(tan), UNARY(tanh), UNARY(tgamma), UNARY(trunc), UNARY(logb),
    BINARY(atan2), BINARY(copysign), BINARY(fdim), BINARY(fmax), BINARY(fmin), BINARY(fmod),
    BINARY(hypot), BINARY(pow), BINARY(remainder), BINARY(nextafter),
    ROWS(lrint, call_round_to_integer, llrint, llrint),
    ROWS(lround, call_round_to_integer, llround, llround),
    ROWS(llround, call_round_to_integer, llround, llround),
    ROWS(llrint, call_round_to_integer, llrint, llrint),
    ROWS(scalbn, call_ldexp, 0, 0),
    ROWS(fma, call_fma, 0, 0),
    ROWS(ldexp, call_ldexp, 0, 0),
    {"frexp", call_frexp, DOUBLE, NULL},
    {"modf", call_modf, DOUBLE, NULL},
    {"abs", call_abs, 0, NULL},
    {"labs", call_abs, 0, NULL},
    {"llabs", call_abs, 0, NULL},
    {0},
};
/* clang-format on */
