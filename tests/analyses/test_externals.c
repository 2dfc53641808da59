/* The table of external functions. */
#include "analyses/externals.h"

#include <setjmp.h>

#include <cmocka.h>

static void find_each(void *context)
{
    for (const struct external_table *table = spmd_external_tables; table->rows; table++) {
        for (size_t i = 0; i < table->count; i++) {
            const char *name = table->rows[i].name;
            /* A pattern is a name that it matches, so this finds the rows that others hide. */
            if (spmd_find_external(intern_string(context, name)) != &table->rows[i])
                fail_msg("'%s' is out of order", name);
        }
    }
    assert_string_equal(spmd_find_external(intern_string(context, "__isoc23_strtol"))->name,
                        "strtol");
    assert_string_equal(spmd_find_external(intern_string(context, "fopen64"))->name, "fopen");
    assert_null(spmd_find_external(intern_string(context, "MPI_Put")));
    assert_null(spmd_find_external(spmd_intern(context, "exit\0x", 6)));
    assert_true(spmd_external_never_returns(intern_string(context, "abort")));
    assert_false(spmd_external_never_returns(intern_string(context, "free")));
    assert_true(spmd_is_communication_name(intern_string(context, "ncclAllReduce")));
    assert_false(spmd_is_communication_name(intern_string(context, "ncclGetUniqueId")));
}

static void every_row_is_found_by_its_name(void **state)
{
    (void)state;
    struct spmd_context *context = spmd_create_context(NULL, NULL);
    assert_true(spmd_guard(&context->heap, find_each, context));
    spmd_destroy_context(context);
}

static void conversions_have_their_sizes(void **state)
{
    (void)state;
    static const int64_t sizes[] = {4, 8, 1, 8, 0, 3, 16, 2, 1, 8, 0};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++)
        assert_int_equal(spmd_conversion_size("%d%% %*d %lf%c%7s %s %2[]%d] %Lg%hd%hhu%zu", i),
                         sizes[i]);
    assert_int_equal(spmd_conversion_size("%2$d %1$d", 0), 0);
    assert_int_equal(spmd_conversion_size("%[", 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_found_by_its_name),
                                       cmocka_unit_test(conversions_have_their_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
