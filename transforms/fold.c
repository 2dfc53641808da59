#include "transforms/fold.h"

#include "ir/query.h"

enum {
    MOST_CASTS = 8 /* In a block that nothing reaches, casts can form a cycle. */
};

static bool keeps_number(enum op_kind kind)
{
    return kind == OP_LLVM_INTTOPTR || kind == OP_POINTER_TO_MEMREF ||
           kind == OP_MEMREF_TO_POINTER || kind == OP_MEMREF_CAST || kind == OP_EXTSI;
}

bool spmd_known_number(const struct spmd_value *value, int64_t *number)
{
    const struct spmd_op *op = defining_op(value);
    for (int i = 0; op && keeps_number(op->kind) && i < MOST_CASTS; i++) {
        value = op_operand(op, 0);
        op = defining_op(value);
    }
    *number = 0;
    return op && (op->kind == OP_LLVM_ZERO || spmd_constant_integer(value, number));
}

bool spmd_is_number(const struct spmd_value *value, int64_t number)
{
    int64_t known = 0;
    return spmd_known_number(value, &known) && known == number;
}

struct spmd_value *spmd_fold_result(struct ir_builder *builder, struct spmd_value *result)
{
    int64_t operands[3] = {0};
    int64_t results[2] = {0};
    for (uint32_t i = 0; i < result->op->operand_count; i++)
        if (!spmd_known_number(op_operand(result->op, i), &operands[i]))
            return result;
    struct scalar_op scalar = spmd_decode_scalar(result->op);
    return spmd_evaluate(&scalar, operands, results) == EVALUATED
               ? spmd_build_integer(builder, result->type, results[0])
               : result;
}

/* A constant operand that decides the result, or that leaves the other operand as it is. */
static const struct law {
    enum op_kind kind;
    int number;
    bool decides;
    bool commutes; /* Otherwise the constant must be on the right. */
} laws[] = {
    {OP_ANDI, 0, true, true},    {OP_ANDI, -1, false, true}, {OP_ORI, -1, true, true},
    {OP_ORI, 0, false, true},    {OP_MULI, 0, true, true},   {OP_MULI, 1, false, true},
    {OP_ADDI, 0, false, true},   {OP_SUBI, 0, false, false}, {OP_DIVUI, 1, false, false},
    {OP_DIVSI, 1, false, false},
};

struct spmd_value *spmd_put_binary(struct ir_builder *builder, enum op_kind kind,
                                   struct spmd_value *left, struct spmd_value *right)
{
    for (const struct law *law = laws; law < laws + COUNT_OF(laws); law++) {
        if (law->kind != kind)
            continue;
        if (spmd_is_number(right, law->number))
            return law->decides ? right : left;
        if (law->commutes && spmd_is_number(left, law->number))
            return law->decides ? left : right;
    }
    struct spmd_value *operands[] = {left, right};
    return spmd_fold_result(builder, spmd_build_value(builder, kind, left->type, operands, 2));
}

struct spmd_value *spmd_put_comparison(struct ir_builder *builder, enum integer_predicate predicate,
                                       struct spmd_value *left, struct spmd_value *right)
{
    struct spmd_context *context = builder->module->context;
    const struct spmd_type *flag = spmd_integer_type(context, 1);
    int64_t numbers[2] = {0};
    if ((predicate == CMP_EQ || predicate == CMP_NE) &&
        (left == right ||
         (spmd_known_number(left, &numbers[0]) && spmd_known_number(right, &numbers[1]))))
        return spmd_build_integer(builder, flag,
                                  (numbers[0] == numbers[1]) == (predicate == CMP_EQ));
    bool is_address = left->type->kind == TYPE_POINTER;
    struct spmd_value *operands[] = {left, right};
    struct spmd_value *result =
        spmd_build_value(builder, is_address ? OP_LLVM_ICMP : OP_CMPI, flag, operands, 2);
    spmd_set_attr(builder->module, result->op, "predicate",
                  spmd_integer_attr(context, spmd_integer_type(context, 64), predicate));
    return is_address ? result : spmd_fold_result(builder, result);
}

struct spmd_value *spmd_put_choice(struct ir_builder *builder, struct spmd_value *flag,
                                   struct spmd_value *chosen, struct spmd_value *other)
{
    int64_t holds = 0;
    if (spmd_known_number(flag, &holds) || chosen == other)
        return holds ? chosen : other;
    struct spmd_value *operands[] = {flag, chosen, other};
    return spmd_build_value(builder, OP_SELECT, other->type, operands, 3);
}
