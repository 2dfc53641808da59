/* Arenas, and the guards that turn a failed allocation into a result. */
#include "tests/support/unit.h"

#include <stdlib.h>

struct rationed_heap {
    struct spmd_heap heap;
    int allowed; /* How many more allocations succeed. */
    int live;
    struct spmd_arena *kept;
    bool inner_succeeded;
};

static void *rationed(void *user, void *block, size_t size)
{
    struct rationed_heap *ration = user;
    if (!size) {
        ration->live--;
        free(block);
        return NULL;
    }
    if (ration->allowed-- <= 0)
        return NULL;
    ration->live += !block;
    return realloc(block, size);
}

static void start(struct rationed_heap *ration, int allowed)
{
    *ration = (struct rationed_heap){{.reallocate = rationed, .user = ration}, .allowed = allowed};
}

static void blocks_are_zeroed_aligned_and_apart(void **state)
{
    struct spmd_context *context = *state;
    unsigned char *blocks[200];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        size_t size = 1 + i * 37;
        blocks[i] = spmd_allocate(context->arena, size);
        assert_int_equal(address_key(blocks[i]) % 8, 0);
        assert_int_equal(blocks[i][0] | blocks[i][size - 1], 0);
        memset(blocks[i], (int)i, size);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        assert_true(blocks[i][0] == i && blocks[i][i * 37] == i);
}

static void a_growing_vector_keeps_its_items(void **state)
{
    struct spmd_context *context = *state;
    VECTOR(size_t) numbers = {0};
    for (size_t i = 0; i < 10000; i++)
        PUSH(context->arena, numbers, i * i);
    for (size_t i = 10000; i-- > 0;)
        assert_int_equal(POP(numbers), i * i);
}

static void use_scratch(void *argument)
{
    struct rationed_heap *ration = argument;
    struct spmd_arena *first = spmd_create_arena(&ration->heap);
    struct spmd_arena *second = spmd_create_arena(&ration->heap);
    spmd_allocate(first, 1);
    void *large = spmd_grow(second, spmd_allocate(second, 5000), 5000, 50000);
    spmd_destroy_arena(first);
    spmd_release(second, large, 50000);
    spmd_destroy_arena(second);
}

static void any_failed_allocation_frees_the_scratch(void **state)
{
    (void)state;
    struct rationed_heap ration;
    for (int allowed = 0; allowed <= 5; allowed++) {
        start(&ration, allowed);
        assert_int_equal(spmd_guard(&ration.heap, use_scratch, &ration), allowed == 5);
        assert_int_equal(ration.live, 0);
        assert_null(ration.heap.guard);
    }
}

static void keep_then_overflow(void *argument)
{
    struct rationed_heap *ration = argument;
    ration->kept = spmd_create_arena(&ration->heap);
    spmd_keep_arena(ration->kept);
    spmd_allocate_array(spmd_create_arena(&ration->heap), SIZE_MAX / 2, 4);
}

static void fail_in_an_inner_guard(void *argument)
{
    struct rationed_heap *ration = argument;
    spmd_create_arena(&ration->heap);
    ration->inner_succeeded = spmd_guard(&ration->heap, keep_then_overflow, ration);
}

static void a_failure_spares_kept_and_older_arenas(void **state)
{
    (void)state;
    struct rationed_heap ration;
    start(&ration, 100);
    assert_true(spmd_guard(&ration.heap, fail_in_an_inner_guard, &ration));
    assert_false(ration.inner_succeeded);
    assert_ptr_equal(ration.heap.newest, ration.kept);
    assert_int_equal(ration.live, 2);
    spmd_release_heap(&ration.heap);
    assert_int_equal(ration.live, 0);
}

static void a_context_that_cannot_be_made_is_null(void **state)
{
    (void)state;
    struct rationed_heap ration;
    for (int allowed = 0; allowed < 2; allowed++) {
        start(&ration, allowed);
        assert_null(spmd_create_context(rationed, &ration));
        assert_int_equal(ration.live, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(blocks_are_zeroed_aligned_and_apart),
        CONTEXT_TEST(a_growing_vector_keeps_its_items),
        cmocka_unit_test(any_failed_allocation_frees_the_scratch),
        cmocka_unit_test(a_failure_spares_kept_and_older_arenas),
        cmocka_unit_test(a_context_that_cannot_be_made_is_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
