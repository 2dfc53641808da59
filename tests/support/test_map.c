/* Maps and sets. */
#include "tests/support/unit.h"

static void a_map_agrees_with_an_array(void **state)
{
    struct spmd_context *context = *state;
    static const char values[64];
    const void *expected[100] = {0};
    struct spmd_map map = {0};
    uint64_t seed = 0;
    for (int step = 0; step < 5000; step++) {
        uint64_t key = next_random(&seed) % COUNT_OF(expected);
        expected[key] = next_random(&seed) % 5 < 2 ? NULL : &values[step % 64];
        if (expected[key])
            spmd_map_put(context->arena, &map, key, expected[key]);
        else
            spmd_map_remove(&map, key);
        size_t count = 0;
        for (key = 0; key < COUNT_OF(expected); key++) {
            assert_ptr_equal(spmd_map_get(&map, key), expected[key]);
            count += expected[key] != NULL;
        }
        assert_int_equal(map.count, count);
    }
}

static void a_cleared_map_is_empty_and_usable(void **state)
{
    struct spmd_context *context = *state;
    struct spmd_map map = {0};
    for (uint64_t key = 0; key < 1000; key++)
        spmd_map_put(context->arena, &map, key << 40, context);
    spmd_map_clear(context->arena, &map);
    spmd_map_remove(&map, 0);
    assert_null(spmd_map_get(&map, 0));
    spmd_map_put(context->arena, &map, UINT64_MAX, context);
    assert_ptr_equal(spmd_map_get(&map, UINT64_MAX), context);
}

static bool same_text(const void *item, const void *wanted)
{
    return !strcmp(item, wanted);
}

static void a_set_tells_apart_items_with_one_hash(void **state)
{
    struct spmd_context *context = *state;
    struct spmd_set set = {0};
    for (int i = 0; i < 50; i++)
        spmd_set_add(context->arena, &set, 7, spmd_format(context->arena, "%d", i));
    assert_string_equal(spmd_set_find(&set, 7, same_text, "0"), "0");
    assert_string_equal(spmd_set_find(&set, 7, same_text, "49"), "49");
    assert_null(spmd_set_find(&set, 7, same_text, "50"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_map_agrees_with_an_array),
        CONTEXT_TEST(a_cleared_map_is_empty_and_usable),
        CONTEXT_TEST(a_set_tells_apart_items_with_one_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
