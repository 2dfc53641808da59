/* Vectors, which the x86-64 calling convention makes of small structs. LLVM splits the arithmetic
 * on them, and what is left treats them as arrays. */
#include "importer/program.h"

static bool is_vector(LLVMValueRef value)
{
    return kind_of(value) == LLVMVectorTypeKind;
}

static bool has_vectors(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_vector(instruction) || LLVMIsAExtractElementInst(instruction))
                return true;
    }
    return false;
}

/* A vector of single bits is packed in memory, unlike the array that it is written as. */
static bool is_bit_vector(LLVMValueRef value)
{
    LLVMTypeRef element = is_vector(value) ? LLVMGetElementType(LLVMTypeOf(value)) : NULL;
    return element && LLVMGetTypeKind(element) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(element) % 8 != 0;
}

static void cast_through_memory(struct program *program, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (is_bit_vector(cast) || is_bit_vector(source))
        return;
    LLVMTypeRef type = LLVMTypeOf(cast);
    bool grows = size_of(program, type) > size_of(program, LLVMTypeOf(source));
    LLVMValueRef local = build_local(program, function_of(cast), grows ? type : LLVMTypeOf(source));
    LLVMSetAlignment(local, 2 * sizeof(uint64_t));
    LLVMBuilderRef builder = build_before(program, cast);
    LLVMBuildStore(builder, source, local);
    replace_instruction(cast, LLVMBuildLoad2(builder, type, local, ""));
}

static bool is_array_like(LLVMValueRef value)
{
    return is_vector(value) || is_wide(LLVMTypeOf(value));
}

/* Above 8 bytes, C passes an array in other registers than a vector. */
static bool passes_large_vector(struct program *program, LLVMValueRef call)
{
    LLVMValueRef callee = direct_callee(call);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMGetIntrinsicID(callee))
        return false;
    for (unsigned i = 0; i <= LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef value = i ? LLVMGetOperand(call, i - 1) : call;
        if (is_vector(value) && size_of(program, LLVMTypeOf(value)) > sizeof(uint64_t))
            return true;
    }
    return false;
}

void split_vectors(struct program *program)
{
    if (has_vectors(program))
        run_passes(program, "function(scalarizer)");
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsABitCastInst(instruction) &&
                (is_array_like(instruction) || is_array_like(LLVMGetOperand(instruction, 0))))
                cast_through_memory(program, instruction);
            else if (passes_large_vector(program, instruction))
                replace_by_unknown(program, instruction, "call_with_vector");
        }
    }
}
