/* Arithmetic, with the meaning that ir/evaluate.h gives it. Integers are computed as unsigned
 * numbers wherever they may wrap. */
#include "ir/evaluate.h"
#include "lowering/emitter.h"

#include <inttypes.h>

/* In a pattern, $a, $b and $c are the operands, integers as signed numbers. $A and $B are integers
 * as unsigned numbers, $0 and $1 the variables as they are, $w the first operand's width, and $f
 * the suffix of libm's functions for its type. */
static const struct {
    const char *result;
    const char *second_result;
    /* A shorter pattern for a constant second operand from 1 up to the width, or above for a
     * division. */
    const char *by_constant;
    bool is_exact; /* An integer result needs no wrapping. */
} patterns[OP_KIND_COUNT] = {
    [OP_ADDI] = {.result = "$A + $B"},
    [OP_SUBI] = {.result = "$A - $B"},
    [OP_MULI] = {.result = "$A * $B"},
    [OP_SHLI] = {.result = "spmd_shift_left($A, $B, $w)", .by_constant = "$A << $b"},
    [OP_SHRUI] = {.result = "spmd_shift_right($A, $B, $w)", .by_constant = "$A >> $b"},
    [OP_SHRSI] = {.result = "spmd_shift_right_signed($a, $B, $w)", .by_constant = "$a >> $b"},
    [OP_DIVSI] = {.result = "$a / $b"},
    [OP_DIVUI] = {.result = "$A / $B"},
    [OP_CEILDIVSI] = {.result = "spmd_divide_up($a, $b)"},
    [OP_CEILDIVUI] = {.result = "spmd_divide_up_unsigned($A, $B)"},
    [OP_FLOORDIVSI] = {.result = "spmd_divide_down($a, $b)"},
    [OP_REMSI] = {.result = "spmd_remainder($a, $b)", .by_constant = "$a % $b"},
    [OP_REMUI] = {.result = "$A % $B"},
    [OP_ANDI] = {.result = "$0 & $1", .is_exact = true},
    [OP_ORI] = {.result = "$0 | $1", .is_exact = true},
    [OP_XORI] = {.result = "$0 ^ $1", .is_exact = true},
    [OP_ADDUI_EXTENDED] = {.result = "$A + $B", .second_result = "spmd_carries($A, $B, $w)"},
    [OP_MULSI_EXTENDED] = {.result = "$A * $B",
                           .second_result = "spmd_multiply_high_signed($a, $b, $w)"},
    [OP_MULUI_EXTENDED] = {.result = "$A * $B", .second_result = "spmd_multiply_high($A, $B, $w)"},
    [OP_ABSI] = {.result = "spmd_magnitude($a)"},
    [OP_CTLZ] = {.result = "spmd_leading_zeros($A, $w)"},
    [OP_CTTZ] = {.result = "spmd_trailing_zeros($A, $w)"},
    [OP_CTPOP] = {.result = "spmd_count_ones($A)"},
    [OP_IPOWI] = {.result = "spmd_power($a, $b)"},

    [OP_EXTSI] = {.result = "$a", .is_exact = true},
    [OP_EXTUI] = {.result = "$A"},
    [OP_TRUNCI] = {.result = "$a"},
    [OP_INDEX_CAST] = {.result = "$a"},
    [OP_INDEX_CASTUI] = {.result = "$A"},
    [OP_SITOFP] = {.result = "$a"},
    [OP_UITOFP] = {.result = "$A"},
    [OP_FPTOSI] = {.result = "spmd_to_signed($a)"},
    [OP_FPTOUI] = {.result = "spmd_to_unsigned($a)"},
    [OP_EXTF] = {.result = "$a"},

    [OP_ADDF] = {.result = "$a + $b"},
    [OP_SUBF] = {.result = "$a - $b"},
    [OP_MULF] = {.result = "$a * $b"},
    [OP_DIVF] = {.result = "$a / $b"},
    [OP_REMF] = {.result = "fmod$f($a, $b)"},
    [OP_NEGF] = {.result = "-$a"},
    [OP_MAXIMUMF] = {.result = "spmd_maximum($a, $b)"},
    [OP_MINIMUMF] = {.result = "spmd_minimum($a, $b)"},
    [OP_MAXNUMF] = {.result = "spmd_maximum_number($a, $b)"},
    [OP_MINNUMF] = {.result = "spmd_minimum_number($a, $b)"},
    [OP_ABSF] = {.result = "fabs$f($a)"},
    [OP_ROUNDEVEN] = {.result = "nearbyint$f($a)"},
    [OP_RSQRT] = {.result = "1 / sqrt$f($a)"},
    [OP_ATAN2] = {.result = "atan2$f($a, $b)"},
    [OP_COPYSIGN] = {.result = "copysign$f($a, $b)"},
    [OP_POWF] = {.result = "pow$f($a, $b)"},
    [OP_FMA] = {.result = "fma$f($a, $b, $c)"},
    [OP_CLAMPF] = {.result = "spmd_maximum(spmd_minimum($a, $c), $b)"},
    [OP_SINCOS] = {.result = "sin$f($a)", .second_result = "cos$f($a)"},
    [OP_FPOWI] = {.result = "spmd_real_power($a, $b)"},
    [OP_ISFINITE] = {.result = "isfinite($a)", .is_exact = true},
    [OP_ISINF] = {.result = "isinf($a)", .is_exact = true},
    [OP_ISNAN] = {.result = "isnan($a)", .is_exact = true},
    [OP_ISNORMAL] = {.result = "isnormal($a)", .is_exact = true},
};

/* For the operations whose pattern would round an f80 operand to a double. */
static const char *const long_patterns[OP_KIND_COUNT] = {
    [OP_FPTOSI] = "spmd_f80_to_signed($a)",
    [OP_FPTOUI] = "spmd_f80_to_unsigned($a)",
    [OP_TRUNCF] = "$a",
    [OP_MAXIMUMF] = "spmd_f80_extreme($a, $b, true)",
    [OP_MINIMUMF] = "spmd_f80_extreme($a, $b, false)",
    [OP_MAXNUMF] = "fmaxl($a, $b)",
    [OP_MINNUMF] = "fminl($a, $b)",
    [OP_CLAMPF] = "spmd_f80_extreme(spmd_f80_extreme($a, $c, false), $b, true)",
    [OP_FPOWI] = "powl($a, $b)",
};

static const char *const integer_comparisons[] = {
    [CMP_EQ] = "$0 == $1", [CMP_NE] = "$0 != $1",  [CMP_SLT] = "$a < $b", [CMP_SLE] = "$a <= $b",
    [CMP_SGT] = "$a > $b", [CMP_SGE] = "$a >= $b", [CMP_ULT] = "$A < $B", [CMP_ULE] = "$A <= $B",
    [CMP_UGT] = "$A > $B", [CMP_UGE] = "$A >= $B",
};

static const char *const float_comparisons[] = {
    [FCMP_FALSE] = "false",
    [FCMP_OEQ] = "$a == $b",
    [FCMP_OGT] = "$a > $b",
    [FCMP_OGE] = "$a >= $b",
    [FCMP_OLT] = "$a < $b",
    [FCMP_OLE] = "$a <= $b",
    [FCMP_ONE] = "islessgreater($a, $b)",
    [FCMP_ORD] = "!isunordered($a, $b)",
    [FCMP_UEQ] = "!islessgreater($a, $b)",
    [FCMP_UGT] = "!islessequal($a, $b)",
    [FCMP_UGE] = "!isless($a, $b)",
    [FCMP_ULT] = "!isgreaterequal($a, $b)",
    [FCMP_ULE] = "!isgreater($a, $b)",
    [FCMP_UNE] = "$a != $b",
    [FCMP_UNO] = "isunordered($a, $b)",
    [FCMP_TRUE] = "true",
};

/* By the `roundingmode` of arith.truncf. */
static const char *const roundings[] = {
    "(float)$a",
    "spmd_round_down($a)",
    "spmd_round_up($a)",
    "spmd_round_to_zero($a)",
    "spmd_round_ties_away($a)",
};

/* The comparison under which a minimum or maximum is its first operand. */
static const enum integer_predicate extremes[OP_KIND_COUNT] = {
    [OP_MAXSI] = CMP_SGT, [OP_MAXUI] = CMP_UGT, [OP_MINSI] = CMP_SLT, [OP_MINUI] = CMP_ULT};

const char *spmd_spell_signed(struct emitter *emitter, const struct spmd_value *value)
{
    const char *text = spmd_spell_c_value(emitter, value);
    if (value->type->kind == TYPE_POINTER)
        return FORMAT(emitter, "(intptr_t)%s", text);
    return type_is_integer(value->type, 1) ? FORMAT(emitter, "-(int32_t)%s", text) : text;
}

const char *spmd_spell_unsigned(struct emitter *emitter, const struct spmd_value *value)
{
    const char *text = spmd_spell_c_value(emitter, value);
    if (value->type->kind == TYPE_POINTER)
        return FORMAT(emitter, "(uintptr_t)%s", text);
    uint32_t width = value->type->width;
    int held = width > 32 ? 64 : 32;
    int64_t bits = 0;
    if (spmd_find_scalar_constant(value, &bits))
        return FORMAT(emitter, "%" PRIu64 "%s", zero_extend(bits, width), held == 64 ? "ull" : "u");
    if (width == 1 || width == (uint32_t)held)
        return FORMAT(emitter, "(uint%d_t)%s", held, text);
    return FORMAT(emitter, "((uint%d_t)%s & 0x%" PRIx64 ")", held, text, zero_extend(-1, width));
}

const char *spmd_spell_wrapped(struct emitter *emitter, const struct spmd_type *type,
                               const char *expression)
{
    const char *name = spmd_spell_c_type(emitter, type);
    if (type->width == 1)
        return FORMAT(emitter, "(uint32_t)(%s) & 1", expression);
    if (type->width != type->size * 8)
        return FORMAT(emitter, "(%s)spmd_wrap((uint64_t)(%s), %u)", name, expression, type->width);
    return FORMAT(emitter, strchr(expression, ' ') ? "(%s)(%s)" : "(%s)%s", name, expression);
}

static const char *fill_in(struct emitter *emitter, const struct spmd_op *op, char letter)
{
    uint32_t width = op_operand(op, 0)->type->width;
    if (letter == 'w')
        return FORMAT(emitter, "%u", width);
    if (letter == 'f')
        return width == 32 ? "f" : width == 80 ? "l" : "";
    if (letter >= 'a')
        return spmd_spell_signed(emitter, op_operand(op, (uint32_t)(letter - 'a')));
    if (letter >= 'A')
        return spmd_spell_unsigned(emitter, op_operand(op, (uint32_t)(letter - 'A')));
    const struct spmd_value *operand = op_operand(op, (uint32_t)(letter - '0'));
    return operand->type->kind == TYPE_POINTER ? spmd_spell_unsigned(emitter, operand)
                                               : spmd_spell_c_value(emitter, operand);
}

static const char *expand(struct emitter *emitter, const struct spmd_op *op, const char *pattern)
{
    struct spmd_text text = {.arena = emitter->arena};
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            append_string(&text, fill_in(emitter, op, *++pattern));
        else
            append_char(&text, *pattern);
    }
    return spmd_finish_text(&text);
}

static bool compare_constants(const struct spmd_type *type, int predicate, int64_t left,
                              int64_t right)
{
    int64_t result = 0;
    spmd_evaluate(&(struct scalar_op){OP_CMPI, predicate, type, type}, (int64_t[]){left, right},
                  &result);
    return result != 0;
}

/* Compilers warn of a comparison that the operands' type decides, so that is decided here. */
static const char *comparison_pattern(const struct spmd_op *op, int predicate)
{
    const struct spmd_type *type = op_operand(op, 0)->type;
    if (op_operand(op, 0) == op_operand(op, 1)) {
        const struct spmd_type wide = {.kind = TYPE_INDEX, .width = 64};
        return compare_constants(&wide, predicate, 0, 0) ? "true" : "false";
    }
    for (uint32_t side = 0; side < 2 && predicate > CMP_NE; side++) {
        int64_t low[2] = {0, 0};
        if (!spmd_find_scalar_constant(op_operand(op, side), &low[side]))
            continue;
        int64_t high[2] = {low[0], low[1]};
        high[1 - side] = predicate >= CMP_ULT ? -1 : (int64_t)zero_extend(-1, type->width - 1);
        low[1 - side] = ~high[1 - side];
        bool outcome = compare_constants(type, predicate, low[0], low[1]);
        if (outcome == compare_constants(type, predicate, high[0], high[1]))
            return outcome ? "true" : "false";
    }
    return integer_comparisons[predicate];
}

static const char *bitcast_pattern(struct emitter *emitter, const struct scalar_op *scalar)
{
    if (scalar->operand_type->kind == scalar->result_type->kind)
        return "$0";
    return FORMAT(emitter, "SPMD_LOAD(%s, &(%s){$0})",
                  spmd_spell_c_type(emitter, scalar->result_type),
                  spmd_spell_c_type(emitter, scalar->operand_type));
}

/* The pattern of an operation that has no row in the table. Its result needs no wrapping. */
static const char *special_pattern(struct emitter *emitter, const struct spmd_op *op,
                                   const struct scalar_op *scalar)
{
    if (extremes[op->kind])
        return FORMAT(emitter, "%s ? $0 : $1", comparison_pattern(op, (int)extremes[op->kind]));
    switch (op->kind) {
    case OP_CMPI:
    case OP_LLVM_ICMP:
        return comparison_pattern(op, scalar->predicate);
    case OP_CMPF:
        return float_comparisons[scalar->predicate];
    case OP_BITCAST:
        return bitcast_pattern(emitter, scalar);
    case OP_TRUNCF:
        return roundings[(size_t)scalar->predicate < COUNT_OF(roundings) ? scalar->predicate : 0];
    default: /* The functions of one argument that libm has under the same name. */
        return FORMAT(emitter, "%s$f($a)", strchr(op_name(op), '.') + 1);
    }
}

static void emit_result(struct emitter *emitter, const struct spmd_op *op, uint32_t index,
                        const char *pattern, bool is_exact)
{
    const struct spmd_value *result = op_result(op, index);
    if (!result->first_use)
        return;
    const char *text = expand(emitter, op, pattern);
    if (!is_exact && type_is_integer_like(result->type))
        text = spmd_spell_wrapped(emitter, result->type, text);
    spmd_emit_variable(emitter, result, text);
}

/* Folds what compilers would warn of: operations on constants alone, and a division by 0. */
static bool emit_folded(struct emitter *emitter, const struct spmd_op *op,
                        const struct scalar_op *scalar)
{
    int64_t operands[3] = {0, 0, 0};
    int64_t results[2] = {0, 0};
    uint32_t constants = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (spmd_find_scalar_constant(op_operand(op, i), &operands[i]))
            constants |= 1U << i;
    bool is_constant = constants + 1 == 1U << op->operand_count;
    bool is_by_zero = constants == 2 && !operands[1] && op->kind != OP_IPOWI;
    if (!is_constant && !is_by_zero)
        return false;
    enum evaluation outcome = spmd_evaluate(scalar, operands, results);
    if (outcome == EVALUATED_UNDEFINED)
        spmd_emit_line(emitter, "spmd_stop(\"%s divides by zero or overflows\");", op_name(op));
    else if (!is_constant)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct spmd_value *result = op_result(op, i);
        spmd_emit_variable(emitter, result,
                           spmd_spell_exact_scalar(emitter, result->type, results[i]));
    }
    return true;
}

static bool has_ordinary_constant(const struct spmd_op *op)
{
    int64_t constant = 0;
    return spmd_constant_integer(op_operand(op, 1), &constant) && constant > 0 &&
           (op->kind == OP_REMSI || constant < op_operand(op, 0)->type->width);
}

void spmd_emit_scalar(struct emitter *emitter, const struct spmd_op *op)
{
    struct scalar_op scalar = spmd_decode_scalar(op);
    bool takes_long = is_long_double(scalar.operand_type);
    /* The evaluator computes with doubles. */
    if (!takes_long && !is_long_double(op_result(op, 0)->type) && emit_folded(emitter, op, &scalar))
        return;
    if (takes_long && op_attr(op, "roundingmode"))
        spmd_refuse_op(emitter, "an f80 can only be rounded to the nearest value");
    const char *pattern =
        takes_long && long_patterns[op->kind] ? long_patterns[op->kind] : patterns[op->kind].result;
    if (!pattern) {
        emit_result(emitter, op, 0, special_pattern(emitter, op, &scalar), true);
        return;
    }
    if (patterns[op->kind].by_constant && has_ordinary_constant(op))
        pattern = patterns[op->kind].by_constant;
    emit_result(emitter, op, 0, pattern, patterns[op->kind].is_exact);
    if (patterns[op->kind].second_result)
        emit_result(emitter, op, 1, patterns[op->kind].second_result, false);
}
