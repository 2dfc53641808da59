/* Interning, and the layout of types in memory. */
#include "tests/ir/modules.h"

static void equal_types_and_attributes_have_one_address(void **state)
{
    const struct spmd_type *byte = spmd_integer_type(*state, 8);
    assert_ptr_equal(spmd_parse_type(*state, "memref<2x?xi8>")->element, byte);
    assert_ptr_not_equal(spmd_parse_type(*state, "ui8"), byte);
    assert_ptr_not_equal(spmd_parse_type(*state, "(i8) -> ()"),
                         spmd_parse_type(*state, "() -> i8"));
    assert_ptr_equal(spmd_integer_attr(*state, byte, 255), spmd_integer_attr(*state, byte, -1));
    assert_ptr_not_equal(spmd_parse_attr(*state, "0.0"), spmd_parse_attr(*state, "-0.0"));
}

static void dictionaries_stay_sorted(void **state)
{
    const struct spmd_attr *unit = spmd_unit_attr(*state);
    const struct spmd_attr *one = spmd_with_entry(*state, NULL, "ab", unit);
    const struct spmd_attr *two = spmd_with_entry(*state, one, "a", unit);
    assert_ptr_equal(two, spmd_parse_attr(*state, "{a, ab}"));
    assert_ptr_equal(spmd_with_entry(*state, two, "a", NULL), one);
    assert_null(spmd_with_entry(*state, one, "ab", NULL));
    assert_null(spmd_find_entry(one, "a"));
}

static void sizes_are_those_of_c(void **state)
{
    static const struct {
        const char *type;
        int64_t size;
    } cases[] = {
        {"i1", 1},
        {"i24", 4},
        {"f80", 16},
        {"!llvm.struct<(i8, f64, i16)>", 24},
        {"!llvm.struct<packed (i8, f64, i16)>", 11},
        {"!llvm.array<3 x struct<(i32, i8)>>", 24},
        {"!llvm.array<4611686018427387904 x i64>", -1},
        {"!llvm.struct<(i8, !other.type)>", -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(spmd_parse_type(*state, cases[i].type)->size, cases[i].size);
    assert_int_equal(spmd_member_offset(spmd_parse_type(*state, cases[3].type), 2), 16);
}

static void strides_follow_from_the_shape(void **state)
{
    int64_t strides[3];
    int64_t offset = 1;
    assert_true(spmd_memref_strides(spmd_parse_type(*state, "memref<2x?x4xi8>"), strides, &offset));
    assert_memory_equal(strides, ((int64_t[]){DYNAMIC, 4, 1}), sizeof strides);
    assert_int_equal(offset, 0);
    assert_true(
        spmd_memref_is_contiguous(spmd_parse_type(*state, "memref<1x4xi8, strided<[9, 1]>>")));
    assert_false(
        spmd_memref_is_contiguous(spmd_parse_type(*state, "memref<2x4xi8, strided<[9, 1]>>")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(equal_types_and_attributes_have_one_address),
        CONTEXT_TEST(dictionaries_stay_sorted),
        CONTEXT_TEST(sizes_are_those_of_c),
        CONTEXT_TEST(strides_follow_from_the_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
