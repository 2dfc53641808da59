/* Integers that no C type holds. Accesses of odd sizes are split into those of 1, 2, 4 and 8 bytes,
 * and arithmetic on 65 to 128 bits into arithmetic on two halves. */
#include "importer/program.h"

enum {
    HALF = 64,
    WHOLE = 128,
};

struct halves {
    LLVMValueRef low;
    LLVMValueRef high;
};

struct splitter {
    struct program *program;
    LLVMBuilderRef builder;
    struct spmd_map known; /* The halves that a value was joined from. */
};

static const char division[] =
    "define linkonce_odr {i128, i128} @integer.divide(i128 %dividend, i128 %divisor) {\n"
    "entry:\n"
    "  br label %step\n"
    "step:\n"
    "  %count = phi i32 [0, %entry], [%next_count, %step]\n"
    "  %quotient = phi i128 [%dividend, %entry], [%next_quotient, %step]\n"
    "  %rest = phi i128 [0, %entry], [%next_rest, %step]\n"
    "  %bit = lshr i128 %quotient, 127\n"
    "  %doubled = shl i128 %rest, 1\n"
    "  %part = or i128 %doubled, %bit\n"
    "  %fits = icmp uge i128 %part, %divisor\n"
    "  %less = sub i128 %part, %divisor\n"
    "  %next_rest = select i1 %fits, i128 %less, i128 %part\n"
    "  %digit = zext i1 %fits to i128\n"
    "  %shifted = shl i128 %quotient, 1\n"
    "  %next_quotient = or i128 %shifted, %digit\n"
    "  %next_count = add i32 %count, 1\n"
    "  %is_done = icmp eq i32 %next_count, 128\n"
    "  br i1 %is_done, label %done, label %step\n"
    "done:\n"
    "  %half = insertvalue {i128, i128} zeroinitializer, i128 %next_quotient, 0\n"
    "  %both = insertvalue {i128, i128} %half, i128 %next_rest, 1\n"
    "  ret {i128, i128} %both\n"
    "}\n";

static unsigned width_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static LLVMTypeRef whole_type(struct program *program)
{
    return LLVMInt128TypeInContext(program->context);
}

static void split_odd_access(struct program *program, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access) != NULL;
    LLVMValueRef value = is_load ? access : LLVMGetOperand(access, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (kind_of(value) != LLVMIntegerTypeKind || width_of(value) > WHOLE)
        return;
    unsigned size = (width_of(value) + 7) / 8;
    if ((size & (size - 1)) == 0)
        return;
    LLVMBuilderRef builder = build_before(program, access);
    LLVMValueRef result = NULL;
    for (unsigned offset = 0, bytes = sizeof(uint64_t); offset < size; offset += bytes) {
        while (offset + bytes > size)
            bytes /= 2;
        LLVMTypeRef part_type = LLVMIntTypeInContext(program->context, bytes * 8);
        LLVMValueRef address = build_offset(program, LLVMGetOperand(access, !is_load), offset);
        LLVMValueRef shift = constant_like(value, (uint64_t)offset * 8);
        LLVMValueRef part =
            is_load
                ? LLVMBuildLoad2(builder, part_type, address, "")
                : LLVMBuildStore(builder,
                                 LLVMBuildTrunc(builder, LLVMBuildLShr(builder, value, shift, ""),
                                                part_type, ""),
                                 address);
        LLVMSetAlignment(part, 1);
        LLVMSetVolatile(part, LLVMGetVolatile(access));
        if (!is_load)
            continue;
        part = LLVMBuildZExt(builder, part, type, "");
        result = result ? LLVMBuildOr(builder, result, LLVMBuildShl(builder, part, shift, ""), "")
                        : part;
    }
    replace_instruction(access, result);
}

static LLVMValueRef choose(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef chosen,
                           LLVMValueRef other)
{
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? other : chosen;
    return LLVMBuildSelect(builder, condition, chosen, other, "");
}

static LLVMValueRef negate_if(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef value)
{
    return choose(builder, condition, LLVMBuildNeg(builder, value, ""), value);
}

/* Leaves wide instructions, but simpler ones. */
static void replace_division(struct program *program, LLVMValueRef instruction, LLVMOpcode opcode)
{
    LLVMBuilderRef builder = build_before(program, instruction);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
    LLVMTypeRef whole = whole_type(program);
    LLVMValueRef operands[2];
    LLVMValueRef is_negative[2];
    for (unsigned i = 0; i < 2; i++) {
        operands[i] =
            LLVMBuildIntCast2(builder, LLVMGetOperand(instruction, i), whole, is_signed, "");
        is_negative[i] =
            is_signed ? LLVMBuildICmp(builder, LLVMIntSLT, operands[i], LLVMConstNull(whole), "")
                      : LLVMConstNull(program->i1);
        operands[i] = negate_if(builder, is_negative[i], operands[i]);
    }
    LLVMTypeRef pair =
        LLVMStructTypeInContext(program->context, (LLVMTypeRef[]){whole, whole}, 2, false);
    LLVMValueRef result = LLVMBuildExtractValue(
        builder, build_call(program, "integer.divide", pair, operands, 2), !is_quotient, "");
    result = negate_if(builder,
                       is_quotient ? LLVMBuildXor(builder, is_negative[0], is_negative[1], "")
                                   : is_negative[0],
                       result);
    replace_instruction(instruction, LLVMBuildTrunc(builder, result, LLVMTypeOf(instruction), ""));
}

static void replace_switch(struct program *program, LLVMValueRef branch)
{
    LLVMBuilderRef builder = build_before(program, branch);
    LLVMValueRef number = LLVMConstNull(program->i32);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
        number = choose(
            builder,
            LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetOperand(branch, 0), case_value(branch, i), ""),
            constant_like(number, i), number);
    LLVMValueRef choice = LLVMBuildSwitch(builder, number, LLVMGetSuccessor(branch, 0), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
        LLVMAddCase(choice, constant_like(number, i), LLVMGetSuccessor(branch, i));
    replace_instruction(branch, NULL);
}

/* The compiler's support library converts to and from floats. */
static void replace_conversion(struct program *program, LLVMValueRef instruction, LLVMOpcode opcode)
{
    bool is_to_float = opcode == LLVMSIToFP || opcode == LLVMUIToFP;
    bool is_signed = opcode == LLVMSIToFP || opcode == LLVMFPToSI;
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMTypeKind kind = kind_of(is_to_float ? instruction : value);
    const char *mode = kind == LLVMFloatTypeKind ? "sf" : kind == LLVMDoubleTypeKind ? "df" : "xf";
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind && kind != LLVMX86_FP80TypeKind)
        return;
    LLVMBuilderRef builder = build_before(program, instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (is_to_float) {
        const char *name =
            spmd_format(program->arena, "__float%sti%s", is_signed ? "" : "un", mode);
        value = LLVMBuildIntCast2(builder, value, whole_type(program), is_signed, "");
        value = build_call(program, name, type, &value, 1);
    } else {
        const char *name = spmd_format(program->arena, "__fix%s%sti", is_signed ? "" : "uns", mode);
        value = LLVMBuildTrunc(builder, build_call(program, name, whole_type(program), &value, 1),
                               type, "");
    }
    replace_instruction(instruction, value);
}

static bool involves_wide(LLVMValueRef instruction)
{
    return is_wide(LLVMTypeOf(instruction)) ||
           (LLVMGetNumOperands(instruction) && is_wide(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
}

static void simplify(struct program *program, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        split_odd_access(program, instruction);
    else if (!involves_wide(instruction))
        return;
    else if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem)
        replace_division(program, instruction, opcode);
    else if (opcode == LLVMSwitch)
        replace_switch(program, instruction);
    else if (opcode == LLVMSIToFP || opcode == LLVMUIToFP || opcode == LLVMFPToSI ||
             opcode == LLVMFPToUI)
        replace_conversion(program, instruction, opcode);
}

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
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            simplify(program, instruction);
    }
    if (LLVMGetNamedFunction(program->module, "integer.divide"))
        link_assembly(program, division);
    struct splitter splitter = {.program = program, .builder = program->builder};
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            split_instruction(&splitter, instruction);
    }
}
