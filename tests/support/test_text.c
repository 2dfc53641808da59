/* Text, interned strings, source lines and checked arithmetic. */
#include "tests/support/unit.h"

#include "support/checked.h"

static void text_can_grow_after_it_is_finished(void **state)
{
    struct spmd_text text = {.arena = ((struct spmd_context *)*state)->arena};
    assert_string_equal(spmd_finish_text(&text), "");
    spmd_append_integer(&text, INT64_MIN);
    append_char(&text, ' ');
    spmd_append_integer(&text, 0);
    assert_string_equal(spmd_finish_text(&text), "-9223372036854775808 0");
    spmd_append_format(&text, "%9000s", "end");
    assert_int_equal(strlen(spmd_finish_text(&text)), 9022);
    assert_string_equal(text.bytes + 9018, " end");
}

static void equal_strings_have_one_address(void **state)
{
    const struct spmd_string *with_nul = spmd_intern(*state, "a\0b", 3);
    assert_ptr_equal(spmd_intern(*state, "a\0bc", 3), with_nul);
    assert_ptr_not_equal(intern_string(*state, "a"), with_nul);
    assert_false(string_is(with_nul, "a"));
    assert_ptr_equal(spmd_intern(*state, NULL, 0), intern_string(*state, ""));
}

static void sources_are_found_by_path(void **state)
{
    uint32_t source = spmd_add_source(*state, intern_string(*state, "a"), "one", 3);
    assert_int_equal(spmd_source_named(*state, intern_string(*state, "a")), source);
    assert_int_not_equal(spmd_source_named(*state, intern_string(*state, "b")), source);
    assert_null(spmd_source_of(*state, (struct spmd_location){0}));
}

static void overflow_is_reported(void **state)
{
    (void)state;
    int64_t result = 5;
    assert_false(checked_add(INT64_MAX, 1, &result));
    assert_false(checked_add(INT64_MIN, -1, &result));
    assert_false(checked_multiply(INT64_C(1) << 32, INT64_C(1) << 31, &result));
    assert_false(checked_multiply(INT64_MIN, 1, &result));
    assert_int_equal(result, 5);
    assert_true(checked_multiply(INT64_MAX, -1, &result) && result == -INT64_MAX);
    assert_true(checked_add(INT64_MIN, INT64_MAX, &result) && result == -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(text_can_grow_after_it_is_finished),
        CONTEXT_TEST(equal_strings_have_one_address),
        CONTEXT_TEST(sources_are_found_by_path),
        cmocka_unit_test(overflow_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
