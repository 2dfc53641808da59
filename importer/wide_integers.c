/* Does arithmetic on 65 to 128 bits on two halves. */
#include "importer/integers.h"

struct halves {
    LLVMValueRef low;
    LLVMValueRef high;
};

struct splitter {
    struct program *program;
    LLVMBuilderRef builder;
    struct spmd_map known; /* The halves that a value was joined from. */
};

LLVMValueRef halves_of_constant(struct program *program, LLVMValueRef constant)
{
    LLVMValueRef high =
        LLVMBuildLShr(program->builder, constant, constant_like(constant, HALF), "");
    LLVMValueRef halves[] = {LLVMConstTrunc(constant, program->i64),
                             LLVMConstTrunc(high, program->i64)};
    return LLVMConstVector(halves, 2);
}

/* Extends an integer of any width. The bits above a wide value's own width are arbitrary. */
static struct halves split(struct splitter *splitter, LLVMValueRef value, bool is_signed)
{
    struct program *program = splitter->program;
    LLVMBuilderRef builder = splitter->builder;
    LLVMOpcode shift_down = is_signed ? LLVMAShr : LLVMLShr;
    struct halves result;
    if (width_of(value) <= HALF) {
        result.low = LLVMBuildIntCast2(builder, value, program->i64, is_signed, "");
        result.high =
            is_signed ? LLVMBuildAShr(builder, result.low, constant_like(result.low, HALF - 1), "")
                      : LLVMConstNull(program->i64);
        return result;
    }
    const struct halves *known = spmd_map_get(&splitter->known, address_key(value));
    if (known) {
        result = *known;
    } else {
        LLVMValueRef pair =
            LLVMIsAConstantInt(value)
                ? halves_of_constant(program, value)
                : LLVMBuildBitCast(builder, LLVMBuildZExt(builder, value, whole_type(program), ""),
                                   LLVMVectorType(program->i64, 2), "");
        result.low =
            LLVMBuildExtractElement(builder, pair, LLVMConstInt(program->i32, 0, false), "");
        result.high =
            LLVMBuildExtractElement(builder, pair, LLVMConstInt(program->i32, 1, false), "");
    }
    LLVMValueRef spare = constant_like(result.high, WHOLE - width_of(value));
    if (!LLVMIsNull(spare))
        result.high = LLVMBuildBinOp(builder, shift_down,
                                     LLVMBuildShl(builder, result.high, spare, ""), spare, "");
    return result;
}

static LLVMValueRef join(struct splitter *splitter, LLVMTypeRef type, struct halves halves)
{
    struct program *program = splitter->program;
    LLVMBuilderRef builder = splitter->builder;
    if (!is_wide(type))
        return LLVMBuildTrunc(builder, halves.low, type, "");
    if (LLVMIsAConstantInt(halves.low) && LLVMIsAConstantInt(halves.high)) {
        uint64_t words[] = {LLVMConstIntGetZExtValue(halves.low),
                            LLVMConstIntGetZExtValue(halves.high)};
        return LLVMConstIntOfArbitraryPrecision(type, 2, words);
    }
    LLVMValueRef value = LLVMConstNull(LLVMVectorType(program->i64, 2));
    for (unsigned i = 0; i < 2; i++)
        value = LLVMBuildInsertElement(builder, value, i ? halves.high : halves.low,
                                       LLVMConstInt(program->i32, i, false), "");
    value = LLVMBuildTrunc(builder, LLVMBuildBitCast(builder, value, whole_type(program), ""), type,
                           "");
    spmd_map_put(program->arena, &splitter->known, address_key(value),
                 spmd_copy(program->arena, &halves, sizeof halves));
    return value;
}

static struct halves add(LLVMBuilderRef builder, LLVMOpcode opcode, struct halves left,
                         struct halves right)
{
    LLVMValueRef low = LLVMBuildBinOp(builder, opcode, left.low, right.low, "");
    LLVMValueRef carries = opcode == LLVMAdd
                               ? LLVMBuildICmp(builder, LLVMIntULT, low, left.low, "")
                               : LLVMBuildICmp(builder, LLVMIntULT, left.low, right.low, "");
    LLVMValueRef high = LLVMBuildBinOp(builder, opcode, left.high, right.high, "");
    LLVMValueRef carry = LLVMBuildZExt(builder, carries, LLVMTypeOf(low), "");
    return (struct halves){low, LLVMBuildBinOp(builder, opcode, high, carry, "")};
}

/* The upper half of a product, by long multiplication with digits of 32 bits. */
static LLVMValueRef multiply_high(LLVMBuilderRef builder, LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef mask = constant_like(left, UINT32_MAX);
    LLVMValueRef digit = constant_like(left, HALF / 2);
    LLVMValueRef left_low = LLVMBuildAnd(builder, left, mask, "");
    LLVMValueRef left_high = LLVMBuildLShr(builder, left, digit, "");
    LLVMValueRef right_low = LLVMBuildAnd(builder, right, mask, "");
    LLVMValueRef right_high = LLVMBuildLShr(builder, right, digit, "");
    LLVMValueRef first =
        LLVMBuildLShr(builder, LLVMBuildMul(builder, left_low, right_low, ""), digit, "");
    first = LLVMBuildAdd(builder, first, LLVMBuildMul(builder, left_high, right_low, ""), "");
    LLVMValueRef second = LLVMBuildAnd(builder, first, mask, "");
    second = LLVMBuildAdd(builder, second, LLVMBuildMul(builder, left_low, right_high, ""), "");
    LLVMValueRef high = LLVMBuildMul(builder, left_high, right_high, "");
    high = LLVMBuildAdd(builder, high, LLVMBuildLShr(builder, first, digit, ""), "");
    return LLVMBuildAdd(builder, high, LLVMBuildLShr(builder, second, digit, ""), "");
}

static struct halves multiply(LLVMBuilderRef builder, struct halves left, struct halves right)
{
    LLVMValueRef high = multiply_high(builder, left.low, right.low);
    high = LLVMBuildAdd(builder, high, LLVMBuildMul(builder, left.low, right.high, ""), "");
    high = LLVMBuildAdd(builder, high, LLVMBuildMul(builder, left.high, right.low, ""), "");
    return (struct halves){LLVMBuildMul(builder, left.low, right.low, ""), high};
}

/* Bits leave one half, the giver, for the other. They move in two steps, as 64 is no valid shift.
 */
static struct halves shift(LLVMBuilderRef builder, LLVMOpcode opcode, struct halves value,
                           LLVMValueRef count)
{
    bool is_up = opcode == LLVMShl;
    LLVMValueRef giver = is_up ? value.low : value.high;
    LLVMValueRef taker = is_up ? value.high : value.low;
    LLVMValueRef last = constant_like(count, HALF - 1);
    LLVMValueRef within = LLVMBuildAnd(builder, count, last, "");
    LLVMOpcode back = is_up ? LLVMLShr : LLVMShl;
    LLVMValueRef crossing = LLVMBuildBinOp(builder, back, giver, constant_like(count, 1), "");
    crossing = LLVMBuildBinOp(builder, back, crossing, LLVMBuildSub(builder, last, within, ""), "");
    taker = LLVMBuildBinOp(builder, is_up ? LLVMShl : LLVMLShr, taker, within, "");
    taker = LLVMBuildOr(builder, taker, crossing, "");
    LLVMValueRef fill =
        opcode == LLVMAShr ? LLVMBuildAShr(builder, giver, last, "") : constant_like(count, 0);
    giver = LLVMBuildBinOp(builder, opcode, giver, within, "");
    LLVMValueRef is_far = LLVMBuildICmp(builder, LLVMIntUGT, count, last, "");
    taker = choose(builder, is_far, giver, taker);
    giver = choose(builder, is_far, fill, giver);
    return is_up ? (struct halves){giver, taker} : (struct halves){taker, giver};
}

static LLVMValueRef compare(struct splitter *splitter, LLVMValueRef comparison)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMIntPredicate as_unsigned = is_signed ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    struct halves left = split(splitter, LLVMGetOperand(comparison, 0), is_signed);
    struct halves right = split(splitter, LLVMGetOperand(comparison, 1), is_signed);
    LLVMValueRef by_low = LLVMBuildICmp(builder, as_unsigned, left.low, right.low, "");
    LLVMValueRef by_high = LLVMBuildICmp(builder, predicate, left.high, right.high, "");
    return choose(builder, LLVMBuildICmp(builder, LLVMIntEQ, left.high, right.high, ""), by_low,
                  by_high);
}

static struct halves calculate(struct splitter *splitter, LLVMValueRef instruction,
                               LLVMOpcode opcode)
{
    LLVMBuilderRef builder = splitter->builder;
    struct halves left =
        split(splitter, LLVMGetOperand(instruction, 0), opcode == LLVMSExt || opcode == LLVMAShr);
    if (LLVMIsACastInst(instruction))
        return left;
    struct halves right = split(splitter, LLVMGetOperand(instruction, 1), false);
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return add(builder, opcode, left, right);
    if (opcode == LLVMMul)
        return multiply(builder, left, right);
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        return shift(builder, opcode, left, right.low);
    LLVMValueRef low = LLVMBuildBinOp(builder, opcode, left.low, right.low, "");
    return (struct halves){low, LLVMBuildBinOp(builder, opcode, left.high, right.high, "")};
}

static bool is_too_wide(LLVMValueRef value)
{
    return kind_of(value) != LLVMIntegerTypeKind || width_of(value) > WHOLE;
}

static void split_instruction(struct splitter *splitter, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_calculation = LLVMIsABinaryOperator(instruction) || opcode == LLVMZExt ||
                          opcode == LLVMSExt || opcode == LLVMTrunc;
    if ((!is_calculation && opcode != LLVMICmp) || !involves_wide(instruction) ||
        is_too_wide(instruction) || is_too_wide(LLVMGetOperand(instruction, 0)))
        return;
    build_before(splitter->program, instruction);
    LLVMValueRef result = is_calculation ? join(splitter, LLVMTypeOf(instruction),
                                                calculate(splitter, instruction, opcode))
                                         : compare(splitter, instruction);
    LLVMReplaceAllUsesWith(instruction, result);
}

void split_integers(struct program *program)
{
    struct splitter splitter = {.program = program, .builder = program->builder};
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            split_instruction(&splitter, instruction);
    }
}
