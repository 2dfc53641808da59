/* Changes to the graph of blocks, for which LLVM's C interface has nothing. */
#include "importer/program.h"

/* A phi cannot be changed, only made anew. `sources` maps each predecessor that stays to the block
 * that takes its place. */
static void rebuild_phi(struct program *program, LLVMValueRef phi, const struct spmd_map *sources)
{
    LLVMValueRef copy = LLVMBuildPhi(build_before(program, phi), LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef source = spmd_map_get(sources, address_key(LLVMGetIncomingBlock(phi, i)));
        if (source)
            LLVMAddIncoming(copy, &value, &source, 1);
    }
    replace_instruction(phi, copy);
}

static struct spmd_map find_live_blocks(struct spmd_arena *arena, LLVMValueRef function)
{
    struct spmd_map live = {0};
    VECTOR(LLVMBasicBlockRef) work = {0};
    PUSH(arena, work, LLVMGetEntryBasicBlock(function));
    while (work.count) {
        LLVMBasicBlockRef block = POP(work);
        if (spmd_map_get(&live, address_key(block)))
            continue;
        spmd_map_put(arena, &live, address_key(block), block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            PUSH(arena, work, LLVMGetSuccessor(branch, i));
    }
    return live;
}

static void forget_dead_predecessors(struct program *program, LLVMBasicBlockRef block,
                                     const struct spmd_map *live)
{
    LLVMValueRef first = LLVMIsAPHINode(LLVMGetFirstInstruction(block));
    bool has_dead = false;
    for (unsigned i = 0; first && i < LLVMCountIncoming(first); i++)
        has_dead |= !spmd_map_get(live, address_key(LLVMGetIncomingBlock(first, i)));
    if (!has_dead)
        return;
    FOR_EACH_IN_BLOCK (instruction, block)
        if (LLVMIsAPHINode(instruction))
            rebuild_phi(program, instruction, live);
}

static void empty_block(LLVMBasicBlockRef block)
{
    FOR_EACH_IN_BLOCK (instruction, block)
        replace_instruction(instruction, LLVMGetFirstUse(instruction)
                                             ? LLVMGetPoison(LLVMTypeOf(instruction))
                                             : NULL);
}

void remove_dead_blocks(struct program *program, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return;
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(program->arena));
    struct spmd_map live = find_live_blocks(arena, function);
    FOR_EACH_BASIC_BLOCK (block, function) {
        if (spmd_map_get(&live, address_key(block)))
            forget_dead_predecessors(program, block, &live);
        else
            empty_block(block);
    }
    FOR_EACH_BASIC_BLOCK (block, function)
        if (!LLVMGetFirstInstruction(block))
            LLVMDeleteBasicBlock(block);
    spmd_destroy_arena(arena);
}
