/* The table of external functions. */
#include "analyses/externals.h"

#include <setjmp.h>

#include <cmocka.h>

static void find_each(void *context)
{
    static const char *const names[] = {
#define EXTERNAL(name, ...) name,
#include "analyses/externals.def"
#undef EXTERNAL
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct external *row = spmd_find_external(intern_string(context, names[i]));
        assert_string_equal(row ? row->name : "(out of order)", names[i]);
    }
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_found_by_its_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
