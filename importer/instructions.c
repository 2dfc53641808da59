/* The operation for each instruction that is not a call or a branch. */
#include "importer/writer.h"

#include <ctype.h>

enum form {
    FORM_UNKNOWN,
    FORM_PLAIN,
    FORM_WRAPPING,
    FORM_CAST,
};

static const struct {
    const char *name;
    enum form form;
} operations[] = {
    [LLVMAdd] = {"arith.addi", FORM_WRAPPING},     [LLVMSub] = {"arith.subi", FORM_WRAPPING},
    [LLVMMul] = {"arith.muli", FORM_WRAPPING},     [LLVMShl] = {"arith.shli", FORM_WRAPPING},
    [LLVMUDiv] = {"arith.divui", FORM_PLAIN},      [LLVMSDiv] = {"arith.divsi", FORM_PLAIN},
    [LLVMURem] = {"arith.remui", FORM_PLAIN},      [LLVMSRem] = {"arith.remsi", FORM_PLAIN},
    [LLVMLShr] = {"arith.shrui", FORM_PLAIN},      [LLVMAShr] = {"arith.shrsi", FORM_PLAIN},
    [LLVMAnd] = {"arith.andi", FORM_PLAIN},        [LLVMOr] = {"arith.ori", FORM_PLAIN},
    [LLVMXor] = {"arith.xori", FORM_PLAIN},        [LLVMFNeg] = {"arith.negf", FORM_PLAIN},
    [LLVMFAdd] = {"arith.addf", FORM_PLAIN},       [LLVMFSub] = {"arith.subf", FORM_PLAIN},
    [LLVMFMul] = {"arith.mulf", FORM_PLAIN},       [LLVMFDiv] = {"arith.divf", FORM_PLAIN},
    [LLVMFRem] = {"arith.remf", FORM_PLAIN},       [LLVMSelect] = {"arith.select", FORM_PLAIN},
    [LLVMTrunc] = {"arith.trunci", FORM_CAST},     [LLVMZExt] = {"arith.extui", FORM_CAST},
    [LLVMSExt] = {"arith.extsi", FORM_CAST},       [LLVMFPToUI] = {"arith.fptoui", FORM_CAST},
    [LLVMFPToSI] = {"arith.fptosi", FORM_CAST},    [LLVMUIToFP] = {"arith.uitofp", FORM_CAST},
    [LLVMSIToFP] = {"arith.sitofp", FORM_CAST},    [LLVMFPTrunc] = {"arith.truncf", FORM_CAST},
    [LLVMFPExt] = {"arith.extf", FORM_CAST},       [LLVMBitCast] = {"arith.bitcast", FORM_CAST},
    [LLVMPtrToInt] = {"llvm.ptrtoint", FORM_CAST}, [LLVMIntToPtr] = {"llvm.inttoptr", FORM_CAST},
};

static const char *const integer_predicates[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                 "ule", "sgt", "sge", "slt", "sle"};
static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                               "one",   "ord", "uno", "ueq", "ugt", "uge",
                                               "ult",   "ule", "une", "true"};

static void put_operands(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        put(writer, text, "%s%v", i ? ", " : "", LLVMGetOperand(value, (unsigned)i));
}

static void put_unknown(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    append_string(text, "\"" UNKNOWN_PREFIX "instruction\"(");
    put_operands(writer, text, value);
    append_string(text, ") : (");
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        put(writer, text, "%s%T", i ? ", " : "", LLVMGetOperand(value, (unsigned)i));
    put(writer, text, kind_of(value) == LLVMVoidTypeKind ? ") -> ()" : ") -> %T", value);
}

static bool is_written_as_array(LLVMValueRef value)
{
    return kind_of(value) == LLVMVectorTypeKind || is_wide(LLVMTypeOf(value));
}

/* Whether the operation works on arrays where its form in our IR needs scalars. */
static bool has_vector(LLVMValueRef value)
{
    LLVMValueRef first = LLVMGetOperand(value, 0);
    return is_written_as_array(first) || (is_written_as_array(value) && !LLVMIsASelectInst(value));
}

static void put_from_table(struct writer *writer, struct spmd_text *text, LLVMValueRef value,
                           LLVMOpcode opcode)
{
    enum form form = opcode < COUNT_OF(operations) ? operations[opcode].form : FORM_UNKNOWN;
    if (form == FORM_UNKNOWN || has_vector(value)) {
        put_unknown(writer, text, value);
        return;
    }
    put(writer, text, "%s ", operations[opcode].name);
    put_operands(writer, text, value);
    if (form == FORM_WRAPPING && LLVMIsAInstruction(value) && LLVMGetNSW(value))
        append_string(text, " overflow<nsw>");
    if (form == FORM_CAST)
        put(writer, text, " : %T to %T", LLVMGetOperand(value, 0), value);
    else
        put(writer, text, " : %T", value);
}

static void put_comparison(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    LLVMValueRef left = LLVMGetOperand(value, 0);
    if (LLVMIsAFCmpInst(value))
        put(writer, text, "arith.cmpf %s, ", float_predicates[LLVMGetFCmpPredicate(value)]);
    else
        put(writer, text,
            kind_of(left) == LLVMPointerTypeKind ? "llvm.icmp %q " : "arith.cmpi %s, ",
            integer_predicates[LLVMGetICmpPredicate(value) - LLVMIntEQ]);
    put(writer, text, "%v, %v : %T", left, LLVMGetOperand(value, 1), left);
}

/* An index must be a value if it does not fit the 29 bits that MLIR has for a constant. */
static bool is_small_constant(LLVMValueRef index)
{
    const long long limit = 1 << 28;
    return LLVMIsAConstantInt(index) && LLVMGetIntTypeWidth(LLVMTypeOf(index)) <= 64 &&
           LLVMConstIntGetSExtValue(index) < limit && LLVMConstIntGetSExtValue(index) > -limit;
}

static void put_address(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    put(writer, text, "llvm.getelementptr %v[%s", LLVMGetOperand(value, 0), count > 1 ? "" : "0");
    LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef index = LLVMGetOperand(value, i);
        bool is_member = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
        unsigned member = is_member ? (unsigned)LLVMConstIntGetZExtValue(index) : 0;
        append_string(text, i > 1 ? ", " : "");
        if (is_member)
            spmd_append_integer(text, written_member(writer, type, member));
        else if (is_small_constant(index))
            spmd_append_integer(text, LLVMConstIntGetSExtValue(index));
        else
            put(writer, text, "%v", index);
        if (i > 1)
            type = member_type(type, member);
    }
    append_string(text, "] : (!llvm.ptr");
    for (unsigned i = 1; i < count; i++)
        if (!is_small_constant(LLVMGetOperand(value, i)))
            put(writer, text, ", %T", LLVMGetOperand(value, i));
    put(writer, text, ") -> !llvm.ptr, %t", LLVMGetGEPSourceElementType(value));
}

static bool is_identifier(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

/* The alignment is written only if it is not the type's own, and the spelling only if the name of
 * the result does not show it. */
static void put_memory_attributes(struct writer *writer, struct spmd_text *text, LLVMValueRef value,
                                  LLVMTypeRef type)
{
    unsigned alignment = LLVMGetAlignment(value);
    unsigned natural = written_alignment(writer, type);
    bool has_alignment = LLVMIsAAllocaInst(value) ? alignment > natural : alignment < natural;
    const char *spelling = spelling_of(writer, value);
    bool has_spelling = spelling && !is_identifier(spelling);
    if (has_alignment)
        put(writer, text, " {alignment = %d : i64", (int64_t)alignment);
    if (has_spelling)
        put(writer, text, "%sspmd.source_name = %q", has_alignment ? ", " : " {", spelling);
    if (has_alignment || has_spelling)
        append_char(text, '}');
}

static void put_access(struct writer *writer, struct spmd_text *text, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access) != NULL;
    LLVMTypeRef type = LLVMTypeOf(is_load ? access : LLVMGetOperand(access, 0));
    put(writer, text, "llvm.%s %s", is_load ? "load" : "store",
        LLVMGetVolatile(access) ? "volatile " : "");
    put_operands(writer, text, access);
    put_memory_attributes(writer, text, access, type);
    put(writer, text, is_load ? " : !llvm.ptr -> %t" : " : %t, !llvm.ptr", type);
}

static void put_local(struct writer *writer, struct spmd_text *text, LLVMValueRef local)
{
    LLVMTypeRef type = LLVMGetAllocatedType(local);
    put(writer, text, "llvm.alloca %v x %t", LLVMGetOperand(local, 0), type);
    put_memory_attributes(writer, text, local, type);
    put(writer, text, " : (%T) -> !llvm.ptr", LLVMGetOperand(local, 0));
}

static void put_member_access(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    LLVMValueRef whole = LLVMGetOperand(value, 0);
    bool is_insertion = LLVMIsAInsertValueInst(value) || LLVMIsAInsertElementInst(value);
    if (is_insertion)
        put(writer, text, "llvm.insertvalue %v, %v[", LLVMGetOperand(value, 1), whole);
    else
        put(writer, text, "llvm.extractvalue %v[", whole);
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (kind_of(whole) == LLVMVectorTypeKind)
        put_number(text, LLVMGetOperand(value, is_insertion ? 2 : 1));
    for (unsigned i = 0; kind_of(whole) != LLVMVectorTypeKind && i < LLVMGetNumIndices(value);
         i++) {
        unsigned member = LLVMGetIndices(value)[i];
        put(writer, text, "%s%d", i ? ", " : "", written_member(writer, type, member));
        type = member_type(type, member);
    }
    put(writer, text, "] : %T", whole);
}

static bool is_member_access(LLVMValueRef value)
{
    if (!LLVMIsAExtractElementInst(value) && !LLVMIsAInsertElementInst(value))
        return LLVMIsAExtractValueInst(value) || LLVMIsAInsertValueInst(value);
    LLVMValueRef index = LLVMGetOperand(value, (unsigned)LLVMGetNumOperands(value) - 1);
    return is_small_constant(index) &&
           LLVMConstIntGetZExtValue(index) < member_count(LLVMTypeOf(LLVMGetOperand(value, 0)));
}

void put_operation(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    LLVMOpcode opcode =
        LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
    if (opcode == LLVMCall)
        put_call(writer, text, value);
    else if (opcode == LLVMLoad || opcode == LLVMStore)
        put_access(writer, text, value);
    else if (opcode == LLVMAlloca)
        put_local(writer, text, value);
    else if (opcode == LLVMGetElementPtr && !has_vector(value))
        put_address(writer, text, value);
    else if ((opcode == LLVMICmp || opcode == LLVMFCmp) && !has_vector(value))
        put_comparison(writer, text, value);
    else if (is_member_access(value))
        put_member_access(writer, text, value);
    else
        put_from_table(writer, text, value, opcode);
}
