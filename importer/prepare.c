/* The order of the rewriting steps, and those that are too small for a file of their own.
 *
 * No step may merge or copy a call of the user's, which rules out most of LLVM's passes. */
#include "importer/containers.h"
#include "support/symbols.h"

static void resolve_aliases(struct program *program)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(program->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

static void remove_dead_code(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        remove_dead_blocks(program, function);
    run_passes(program, "globaldce");
}

static bool starts_threads(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        if (spmd_is_thread_starter(name_of(function)))
            return true;
    return false;
}

static bool is_atomic(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
           LLVMIsAFenceInst(instruction);
}

/* With one thread, an atomic operation is a plain one. */
static void replace_atomics(struct program *program)
{
    bool has_threads = starts_threads(program);
    bool has_atomics = false;
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (!is_atomic(instruction))
                continue;
            has_atomics = true;
            if (has_threads)
                replace_by_unknown(program, instruction, "atomic_among_threads");
        }
    }
    if (has_atomics)
        run_passes(program, "function(lower-atomic)");
}

static void replace_assembly(struct program *program, LLVMValueRef call)
{
    static const char *const harmless[] = {"", "nop", "pause"};
    size_t length = 0;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (LLVMTypeOf(call) == program->nothing && length == strlen(harmless[i]) &&
            memcmp(text, harmless[i], length) == 0) {
            replace_instruction(call, NULL);
            return;
        }
    }
    replace_by_unknown(program, call, "inline_asm");
}

static void free_array(struct program *program, LLVMValueRef slot, LLVMValueRef before)
{
    LLVMValueRef old = LLVMBuildLoad2(build_before(program, before), program->pointer, slot, "");
    build_call(program, "free", program->nothing, &old, 1);
}

/* Our IR frees locals only on return, so a variable-length array in a loop would fill the stack. */
static void move_array_to_heap(struct program *program, LLVMValueRef local)
{
    LLVMValueRef function = function_of(local);
    LLVMValueRef slot = build_local(program, function, program->pointer);
    LLVMBuilderRef builder = program->builder;
    LLVMBuildStore(builder, LLVMConstNull(program->pointer), slot);
    FOR_EACH_BASIC_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            free_array(program, slot, LLVMGetBasicBlockTerminator(block));
    free_array(program, slot, local);
    LLVMValueRef count = LLVMBuildZExt(builder, LLVMGetOperand(local, 0), program->i64, "");
    LLVMValueRef size = LLVMBuildMul(
        builder, count, constant_like(count, size_of(program, LLVMGetAllocatedType(local))), "");
    LLVMValueRef array = build_call(program, "malloc", program->pointer, &size, 1);
    LLVMBuildStore(builder, array, slot);
    replace_instruction(local, array);
}

/* Unlike the result of `alloca()`, such an array is a variable of its own. */
static bool is_repeated_array(struct program *program, LLVMValueRef instruction)
{
    const unsigned malloc_alignment = 16;
    return LLVMIsAAllocaInst(instruction) && spelling_end(instruction) &&
           !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) &&
           LLVMGetAlignment(instruction) <= malloc_alignment &&
           is_in_loop(program, LLVMGetInstructionParent(instruction));
}

static void replace_rare_instructions(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
                replace_assembly(program, instruction);
            else if (is_repeated_array(program, instruction))
                move_array_to_heap(program, instruction);
        }
    }
}

/* The value that was inserted where a member is extracted, or NULL. */
static LLVMValueRef find_inserted(LLVMValueRef extraction)
{
    if (!LLVMIsAExtractValueInst(extraction) || LLVMGetNumIndices(extraction) != 1)
        return NULL;
    for (LLVMValueRef whole = LLVMGetOperand(extraction, 0);
         LLVMIsAInsertValueInst(whole) && LLVMGetNumIndices(whole) == 1;
         whole = LLVMGetOperand(whole, 0))
        if (*LLVMGetIndices(whole) == *LLVMGetIndices(extraction))
            return LLVMGetOperand(whole, 1);
    return NULL;
}

static void forward_members(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function)
            if (find_inserted(instruction))
                replace_instruction(instruction, find_inserted(instruction));
    }
}

void prepare_program(struct program *program)
{
    resolve_aliases(program);
    make_sizes_explicit(program);
    FOR_EACH_FUNCTION (function, program) {
        set_attribute(function, "optnone", false);
        replace_indirect_branches(program, function);
    }
    remove_dead_code(program);
    spell_values(program);
    make_startup_explicit(program);
    make_unwinding_explicit(program);
    remove_dead_code(program);
    replace_atomics(program);
    replace_rare_instructions(program);
    make_arguments_explicit(program);
    promote_to_registers(program);
    split_vectors(program);
    expand_intrinsics(program);
    simplify_integers(program);
    split_integers(program);
    forward_members(program);
    run_passes(program, "function(dce),globaldce");
}
