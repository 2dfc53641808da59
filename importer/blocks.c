/* Changes to the graph of blocks, for which LLVM's C interface has nothing. */
#include "importer/program.h"

/* A phi cannot lose an edge, only be made anew: with those from `live`, or else all but `lost`. */
static void rebuild_phi(struct program *program, LLVMValueRef phi, const struct spmd_map *live,
                        LLVMBasicBlockRef lost)
{
    LLVMValueRef copy = LLVMBuildPhi(build_before(program, phi), LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, i);
        if (live ? is_in(live, source) : source != lost)
            LLVMAddIncoming(copy, &value, &source, 1);
    }
    replace_instruction(phi, copy);
}

static struct spmd_map find_blocks_after(struct spmd_arena *arena, LLVMBasicBlockRef start)
{
    struct spmd_map found = {0};
    VECTOR(LLVMBasicBlockRef) work = {0};
    PUSH(arena, work, start);
    while (work.count) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(POP(work));
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (add_to(arena, &found, LLVMGetSuccessor(branch, i)))
                PUSH(arena, work, LLVMGetSuccessor(branch, i));
    }
    return found;
}

struct spmd_map find_live_blocks(struct spmd_arena *arena, LLVMValueRef function)
{
    struct spmd_map live = find_blocks_after(arena, LLVMGetEntryBasicBlock(function));
    add_to(arena, &live, LLVMGetEntryBasicBlock(function));
    return live;
}

bool is_in_loop(struct program *program, LLVMBasicBlockRef block)
{
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(program->arena));
    struct spmd_map after = find_blocks_after(arena, block);
    bool is_repeated = is_in(&after, block);
    spmd_destroy_arena(arena);
    return is_repeated;
}

static void forget_dead_predecessors(struct program *program, LLVMBasicBlockRef block,
                                     const struct spmd_map *live)
{
    LLVMValueRef first = LLVMIsAPHINode(LLVMGetFirstInstruction(block));
    bool has_dead = false;
    for (unsigned i = 0; first && i < LLVMCountIncoming(first); i++)
        has_dead |= !is_in(live, LLVMGetIncomingBlock(first, i));
    if (!has_dead)
        return;
    FOR_EACH_IN_BLOCK (instruction, block)
        if (LLVMIsAPHINode(instruction))
            rebuild_phi(program, instruction, live, NULL);
}

/* An `unreachable` stays, to which LLVM moves the block's debug records. */
static void empty_block(struct program *program, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(program->builder, block);
    LLVMValueRef end = LLVMBuildUnreachable(program->builder);
    FOR_EACH_IN_BLOCK (instruction, block) {
        bool is_used = LLVMGetFirstUse(instruction) != NULL;
        if (instruction != end)
            replace_instruction(instruction,
                                is_used ? LLVMGetPoison(LLVMTypeOf(instruction)) : NULL);
    }
}

void remove_dead_blocks(struct program *program, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return;
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(program->arena));
    struct spmd_map live = find_live_blocks(arena, function);
    FOR_EACH_BASIC_BLOCK (block, function) {
        if (is_in(&live, block))
            forget_dead_predecessors(program, block, &live);
        else
            empty_block(program, block);
    }
    FOR_EACH_BASIC_BLOCK (block, function)
        if (!is_in(&live, block))
            LLVMDeleteBasicBlock(block);
    spmd_destroy_arena(arena);
}

LLVMBasicBlockRef split_after(struct program *program, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(program->context, tail, "");
    LLVMBuilderRef builder = program->builder;
    LLVMSetCurrentDebugLocation2(builder, NULL);
    /* Replacing a block also changes the phis of its successors, so these are hidden meanwhile. */
    LLVMPositionBuilderAtEnd(builder, tail);
    LLVMValueRef screen = LLVMBuildUnreachable(builder);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMInstructionEraseFromParent(screen);
    LLVMPositionBuilderAtEnd(builder, head);
    for (LLVMValueRef moved = NULL; moved != instruction;) {
        moved = LLVMGetFirstInstruction(tail);
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilderWithName(builder, moved, name_of(moved));
    }
    return head;
}

LLVMValueRef case_value(LLVMValueRef branch, unsigned successor)
{
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(branch, successor);
#else
    return LLVMGetOperand(branch, 2 * successor);
#endif
}

/* The number that stands for the address of a label. Each label gets one on its first use. */
static LLVMValueRef number_label(struct program *program, struct spmd_map *numbers,
                                 LLVMBasicBlockRef label)
{
    LLVMValueRef number = spmd_map_get(numbers, address_key(label));
    if (number)
        return number;
    number = LLVMConstInt(program->i64, numbers->count + 1, false);
    spmd_map_put(program->arena, numbers, address_key(label), number);
    LLVMReplaceAllUsesWith(LLVMBlockAddress(LLVMGetBasicBlockParent(label), label),
                           LLVMConstIntToPtr(number, program->pointer));
    return number;
}

static void replace_computed_goto(struct program *program, LLVMValueRef branch,
                                  struct spmd_map *numbers)
{
    unsigned count = LLVMGetNumSuccessors(branch);
    for (unsigned i = 0; i < count; i++)
        number_label(program, numbers, LLVMGetSuccessor(branch, i));
    LLVMBuilderRef builder = build_before(program, branch);
    LLVMValueRef number = LLVMBuildPtrToInt(builder, LLVMGetOperand(branch, 0), program->i64, "");
    LLVMValueRef choice = count
                              ? LLVMBuildSwitch(builder, number, LLVMGetSuccessor(branch, 0), count)
                              : LLVMBuildUnreachable(builder);
    struct spmd_map added = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMBasicBlockRef label = LLVMGetSuccessor(branch, i);
        if (add_to(program->arena, &added, label) && i)
            LLVMAddCase(choice, number_label(program, numbers, label), label);
    }
    replace_instruction(branch, NULL);
}

static void replace_asm_goto(struct program *program, LLVMValueRef branch)
{
    LLVMBuilderRef builder = build_before(program, branch);
    value_list operands = arguments_of(program, branch);
    LLVMValueRef outputs = build_unknown(program, "inline_asm", LLVMTypeOf(branch), operands);
    LLVMValueRef number = build_unknown(program, "asm_goto", program->i32, (value_list){0});
    LLVMValueRef choice = LLVMBuildSwitch(builder, number, LLVMGetSuccessor(branch, 0), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
        LLVMAddCase(choice, constant_like(number, i), LLVMGetSuccessor(branch, i));
    replace_instruction(branch, outputs);
}

void replace_indirect_branches(struct program *program, LLVMValueRef function)
{
    struct spmd_map numbers = {0};
    FOR_EACH_BASIC_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAIndirectBrInst(branch))
            replace_computed_goto(program, branch, &numbers);
        else if (LLVMIsACallBrInst(branch))
            replace_asm_goto(program, branch);
    }
}

void fold_constant_branches(struct program *program, LLVMValueRef function)
{
    FOR_EACH_BASIC_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
            !LLVMIsAConstantInt(LLVMGetCondition(branch)))
            continue;
        bool is_false = LLVMIsNull(LLVMGetCondition(branch));
        LLVMBasicBlockRef taken = LLVMGetSuccessor(branch, is_false);
        LLVMBasicBlockRef other = LLVMGetSuccessor(branch, !is_false);
        if (taken == other)
            continue;
        LLVMBuildBr(build_before(program, branch), taken);
        replace_instruction(branch, NULL);
        FOR_EACH_IN_BLOCK (instruction, other) {
            if (!LLVMIsAPHINode(instruction))
                break;
            rebuild_phi(program, instruction, NULL, block);
        }
    }
}
