/* Turns local variables into SSA values, without losing the fact that one is uninitialised.
 *
 * LLVM would make `int root; if (rank) root = 0;` the constant 0, which hides the bug. So each
 * local first gets a value that LLVM cannot look into, `freeze poison`, which is written as
 * undefined. */
#include "importer/call_graph.h"
#include "importer/debug_info.h"

static bool is_unset(LLVMValueRef value)
{
    return LLVMIsAFreezeInst(value) && LLVMIsUndef(LLVMGetOperand(value, 0));
}

static LLVMValueRef build_unset(LLVMBuilderRef builder, LLVMTypeRef type)
{
    return LLVMBuildFreeze(builder, LLVMGetPoison(type), "");
}

static void fill_local(struct program *program, LLVMValueRef local)
{
    LLVMTypeRef type = LLVMGetAllocatedType(local);
    LLVMBuilderRef builder = build_before(program, LLVMGetNextInstruction(local));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        LLVMBuildMemSet(builder, local, build_unset(builder, program->i8),
                        LLVMConstInt(program->i64, size_of(program, type), false), 1);
    else
        LLVMBuildStore(builder, build_unset(builder, type), local);
}

/* Removes what is left of the filling: writes to memory, and the widening of the unset byte. */
static void clean_instruction(struct program *program, LLVMValueRef instruction, bool is_filling)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_fill = LLVMIsAMemSetInst(instruction) != NULL;
    if (!LLVMGetNumOperands(instruction) || !is_unset(LLVMGetOperand(instruction, is_fill)))
        return;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (is_filling && (is_fill || opcode == LLVMStore))
        replace_instruction(instruction, NULL);
    else if (is_filling && (LLVMIsACastInst(instruction) || opcode == LLVMMul))
        replace_instruction(instruction, build_unset(build_before(program, instruction), type));
    else if (opcode == LLVMAnd && strstr(name_of(instruction), ".mask"))
        /* The rest of an integer, while its parts are put together. */
        replace_instruction(instruction, LLVMConstNull(type));
}

/* Leaves LLVM free to inline only the functions of system headers that never reach other code. So
 * no call that the user wrote, or that may communicate, is copied. */
static void choose_what_to_inline(struct program *program)
{
    struct call_graph graph = build_call_graph(program);
    struct spmd_map kept = {0};
    FOR_EACH_FUNCTION (function, program) {
        bool is_kept = LLVMIsDeclaration(function) ? !is_standard_function(function)
                                                   : !is_system_function(program, function);
        FOR_EACH_INSTRUCTION (instruction, function)
            is_kept |= is_call(instruction) && !direct_callee(instruction);
        if (is_kept)
            add_with_callers(&graph, &kept, function);
    }
    FOR_EACH_FUNCTION (function, program)
        if (!LLVMIsDeclaration(function) && !has_attribute(function, "alwaysinline"))
            set_attribute(function, "noinline",
                          is_in(&kept, function) || has_attribute(function, "cold"));
}

static bool has_inlining(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        if (!LLVMIsDeclaration(function) && !has_attribute(function, "noinline"))
            return true;
    return false;
}

/* Without debug information, a variable cannot be told from one of the compiler's temporaries. */
static void fill_variables(struct program *program, LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    bool has_names = false;
    FOR_EACH_IN_BLOCK (instruction, entry)
        has_names |= LLVMIsAAllocaInst(instruction) && spelling_end(instruction);
    FOR_EACH_IN_BLOCK (instruction, entry)
        if (LLVMIsAAllocaInst(instruction) && (!has_names || spelling_end(instruction)) &&
            LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            fill_local(program, instruction);
}

void promote_to_registers(struct program *program)
{
    choose_what_to_inline(program);
    FOR_EACH_FUNCTION (function, program) {
        if (LLVMIsDeclaration(function) || is_system_function(program, function))
            continue;
        fill_variables(program, function);
        promote_short_lives(program, function);
    }
    run_passes(program, has_inlining(program)
                            ? "cgscc(inline,function(sroa<preserve-cfg>)),globaldce"
                            : "function(sroa<preserve-cfg>)");
    FOR_EACH_FUNCTION (function, program) {
        remove_dead_blocks(program, function);
        FOR_EACH_INSTRUCTION (instruction, function)
            clean_instruction(program, instruction, !LLVMInstructionGetDebugLoc(instruction));
    }
}
