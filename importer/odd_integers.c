/* Splits accesses of odd sizes into those of 1, 2, 4 and 8 bytes, and replaces the division, the
 * switches and the conversions of wide integers. */
#include "importer/integers.h"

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

void simplify_integers(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            simplify(program, instruction);
    }
    if (LLVMGetNamedFunction(program->module, "integer.divide"))
        link_assembly(program, division);
}
