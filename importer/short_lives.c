/* Turns the short-lived scalars of a huge function into SSA values.
 *
 * For each variable, LLVM searches all blocks that its stores dominate. With a loop counter for
 * every few blocks, that is the square of the function's size. This visits only the blocks in which
 * a variable is live, and leaves to LLVM any for which those are many. */
#include "importer/program.h"

#include <stdlib.h>

enum {
    /* Blocks times variables, below which LLVM is fast enough. */
    LEAST_WORK = 1 << 18,
    MOST_LIVE_EDGES = 256,
};

struct access {
    LLVMValueRef instruction;
    size_t position;
};

/* One block, for one variable. */
struct passage {
    LLVMBasicBlockRef block;
    LLVMValueRef last_store;
    bool is_live_on_entry;
    LLVMValueRef phi;
};

struct local {
    struct spmd_arena *arena;
    LLVMValueRef memory;
    VECTOR(struct access) accesses; /* In the function's order. */
    struct spmd_map passages;
    VECTOR(struct passage *) live;
};

static bool is_plain_access(LLVMValueRef user, LLVMValueRef memory)
{
    if (!LLVMIsALoadInst(user) && !LLVMIsAStoreInst(user))
        return false;
    LLVMValueRef value = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : user;
    return value != memory && LLVMTypeOf(value) == LLVMGetAllocatedType(memory) &&
           !LLVMGetVolatile(user);
}

static int compare_positions(const void *left, const void *right)
{
    size_t one = ((const struct access *)left)->position;
    size_t other = ((const struct access *)right)->position;
    return (one > other) - (one < other);
}

static bool list_accesses(struct local *local, const struct spmd_map *positions)
{
    FOR_EACH_LLVM_USE (use, local->memory) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_plain_access(user, local->memory))
            return false;
        const size_t *position = spmd_map_get(positions, address_key(user));
        PUSH(local->arena, local->accesses, (struct access){user, *position});
    }
    if (!local->accesses.count)
        return false;
    qsort(local->accesses.items, local->accesses.count, sizeof(struct access), compare_positions);
    return true;
}

static struct passage *passage_around(struct local *local, LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    struct passage *passage = spmd_map_get(&local->passages, address_key(block));
    if (!passage) {
        passage = NEW(local->arena, struct passage);
        passage->block = block;
        spmd_map_put(local->arena, &local->passages, address_key(block), passage);
    }
    return passage;
}

static void need_value(struct local *local, struct passage *passage)
{
    if (passage->last_store || passage->is_live_on_entry)
        return;
    passage->is_live_on_entry = true;
    PUSH(local->arena, local->live, passage);
}

/* Returns false if they are too many, or if a load may come before any store. */
static bool find_live_passages(struct local *local)
{
    for (size_t i = 0; i < local->accesses.count; i++) {
        LLVMValueRef access = local->accesses.items[i].instruction;
        if (LLVMIsAStoreInst(access))
            passage_around(local, access)->last_store = access;
        else
            need_value(local, passage_around(local, access));
    }
    unsigned edges = 0;
    for (size_t i = 0; i < local->live.count; i++) {
        LLVMValueRef label = LLVMBasicBlockAsValue(local->live.items[i]->block);
        if (!LLVMGetFirstUse(label))
            return false;
        FOR_EACH_LLVM_USE (use, label) {
            if (++edges > MOST_LIVE_EDGES || !LLVMIsATerminatorInst(LLVMGetUser(use)))
                return false;
            need_value(local, passage_around(local, LLVMGetUser(use)));
        }
    }
    return true;
}

static LLVMValueRef latest_value(const struct passage *passage)
{
    return passage->last_store ? LLVMGetOperand(passage->last_store, 0) : passage->phi;
}

static void pass_values(struct program *program, struct local *local)
{
    for (size_t i = 0; i < local->live.count; i++) {
        struct passage *passage = local->live.items[i];
        LLVMBuilderRef builder = build_before(program, LLVMGetFirstInstruction(passage->block));
        passage->phi =
            LLVMBuildPhi(builder, LLVMGetAllocatedType(local->memory), name_of(local->memory));
        passage->last_store = NULL;
    }
    for (size_t i = 0; i < local->accesses.count; i++) {
        LLVMValueRef access = local->accesses.items[i].instruction;
        if (LLVMIsAStoreInst(access))
            passage_around(local, access)->last_store = access;
        else
            LLVMReplaceAllUsesWith(access, latest_value(passage_around(local, access)));
    }
    for (size_t i = 0; i < local->live.count; i++)
        FOR_EACH_LLVM_USE (use, LLVMBasicBlockAsValue(local->live.items[i]->block)) {
            struct passage *source = passage_around(local, LLVMGetUser(use));
            LLVMValueRef value = latest_value(source);
            LLVMAddIncoming(local->live.items[i]->phi, &value, &source->block, 1);
        }
}

/* The one value other than itself that the phi is given, or NULL. */
static LLVMValueRef only_input(LLVMValueRef phi)
{
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        if (input != phi && only && input != only)
            return NULL;
        only = input == phi ? only : input;
    }
    return only;
}

static void remove_idle_phis(const struct local *local)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < local->live.count; i++) {
            struct passage *passage = local->live.items[i];
            LLVMValueRef input = passage->phi ? only_input(passage->phi) : NULL;
            if (!input)
                continue;
            LLVMReplaceAllUsesWith(passage->phi, input);
            LLVMInstructionEraseFromParent(passage->phi);
            passage->phi = NULL;
            has_changed = true;
        }
    }
}

static void try_promoting(struct program *program, LLVMValueRef memory,
                          const struct spmd_map *positions)
{
    struct local local = {spmd_create_arena(spmd_arena_heap(program->arena)), .memory = memory};
    if (list_accesses(&local, positions) && find_live_passages(&local)) {
        pass_values(program, &local);
        for (size_t i = 0; i < local.accesses.count; i++)
            LLVMInstructionEraseFromParent(local.accesses.items[i].instruction);
        LLVMInstructionEraseFromParent(memory);
        remove_idle_phis(&local);
    }
    spmd_destroy_arena(local.arena);
}

static bool is_scalar_variable(LLVMValueRef instruction)
{
    if (!LLVMIsAAllocaInst(instruction))
        return false;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(instruction));
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind;
}

void promote_short_lives(struct program *program, LLVMValueRef function)
{
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(program->arena));
    value_list variables = {0};
    FOR_EACH_IN_BLOCK (instruction, LLVMGetEntryBasicBlock(function))
        if (is_scalar_variable(instruction))
            PUSH(arena, variables, instruction);
    if (variables.count * LLVMCountBasicBlocks(function) >= LEAST_WORK) {
        struct spmd_map positions = {0};
        FOR_EACH_INSTRUCTION (instruction, function)
            spmd_map_put(arena, &positions, address_key(instruction),
                         spmd_copy(arena, &positions.count, sizeof positions.count));
        for (size_t i = 0; i < variables.count; i++)
            try_promoting(program, variables.items[i], &positions);
    }
    spmd_destroy_arena(arena);
}
