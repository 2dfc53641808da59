/* Dominance, against its definition and on a graph too deep for recursion. */
#include "tests/ir/modules.h"

#include "ir/dominance.h"

enum {
    BLOCKS = 12,
    LONG_CHAIN = 200000,
};

static struct spmd_block **add_blocks(struct spmd_module *module, uint32_t count)
{
    struct spmd_block **blocks = NEW_ARRAY(module->arena, struct spmd_block *, count);
    blocks[0] = module_body(module);
    for (uint32_t i = 1; i < count; i++)
        spmd_append_block(blocks[0]->region, blocks[i] = spmd_create_block(module));
    return blocks;
}

static void branch(struct spmd_module *module, struct spmd_block *from, struct spmd_block **targets,
                   uint32_t count)
{
    struct ir_builder builder = {.module = module, .block = from};
    spmd_build(&builder, OP_UNKNOWN,
               &(struct op_parts){.successors = targets, .successor_count = count});
}

static void reach(const struct spmd_block *block, const struct spmd_block *avoided, bool *reached)
{
    if (block == avoided || reached[block->id])
        return;
    reached[block->id] = true;
    for (uint32_t i = 0; i < block->last->successor_count; i++)
        reach(op_successors(block->last)[i], avoided, reached);
}

static void a_dominator_cuts_every_path(void **state)
{
    struct spmd_context *context = *state;
    uint64_t seed = 0;
    for (int graph = 0; graph < 2000; graph++) {
        struct spmd_module *module = spmd_create_module(context);
        struct spmd_block **blocks = add_blocks(module, BLOCKS);
        for (uint32_t i = 0; i < BLOCKS; i++) {
            struct spmd_block *targets[3];
            for (size_t at = 0; at < COUNT_OF(targets); at++)
                targets[at] = blocks[1 + next_random(&seed) % (BLOCKS - 1)];
            branch(module, blocks[i], targets, (uint32_t)(next_random(&seed) % 4));
        }
        struct dominance found[BLOCKS];
        spmd_find_dominance(&context->heap, blocks[0]->region, found);
        for (uint32_t above = 0; above < BLOCKS; above++) {
            bool reached[BLOCKS] = {false};
            reach(blocks[0], blocks[above], reached);
            for (uint32_t below = 0; below < BLOCKS; below++)
                assert_int_equal(dominates(found[above], found[below]), !reached[below]);
        }
        spmd_destroy_module(module);
    }
}

static void a_long_chain_with_back_edges(void **state)
{
    struct spmd_module *module = spmd_create_module(*state);
    struct spmd_block **blocks = add_blocks(module, LONG_CHAIN);
    for (uint32_t i = 0; i + 1 < LONG_CHAIN; i++)
        branch(module, blocks[i], (struct spmd_block *[]){blocks[i + 1], blocks[1]}, 2);
    struct dominance *found = NEW_ARRAY(module->arena, struct dominance, LONG_CHAIN);
    spmd_find_dominance(&module->context->heap, blocks[0]->region, found);
    for (uint32_t i = 0; i < LONG_CHAIN; i++)
        assert_int_equal(found[i].count, LONG_CHAIN - i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_dominator_cuts_every_path),
        CONTEXT_TEST(a_long_chain_with_back_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
