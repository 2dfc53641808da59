/* No id or count wraps. The counts are set by hand, since reaching them takes 100 GB. */
#include "api/module.h"
#include "support/limits.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char program[] = "func.func @f(%a: i32) -> i32 {\n  return %a : i32\n}\n";

static void expect_limit(const spmd_context *context, const char *limit)
{
    assert_int_not_equal(spmd_context_get_status(context), SPMD_OK);
    assert_non_null(
        strstr(spmd_diagnostic_get_message(spmd_context_get_diagnostic(context, 0)), limit));
}

static void ids_stop_at_the_limit(void **state)
{
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        spmd_context *context = spmd_context_create();
        spmd_module *module = spmd_module_create(context);
        spmd_module *added = spmd_module_parse(context, "added", program, strlen(program));
        assert_int_equal(spmd_module_validate(module), SPMD_OK);
        uint32_t *counts[] = {&module->ir->op_count, &module->ir->value_count,
                              &module->ir->block_count};
        *counts[i] = MAX_COUNT;
        spmd_module_link(module, added);
        expect_limit(context, "limit of 1073741824");
        spmd_context_destroy(context);
    }
}

static spmd_status reserve_too_many(spmd_context *context, void *argument)
{
    (void)argument;
    VECTOR(char) items = {0};
    RESERVE(context->core->arena, items, (size_t)MAX_COUNT + 1);
    return SPMD_OK;
}

static void vectors_stop_at_the_limit(void **state)
{
    (void)state;
    spmd_context *context = spmd_context_create();
    spmd_run_call(context, reserve_too_many, NULL);
    expect_limit(context, "limit of 1073741824");
    spmd_context_destroy(context);
}

static void regions_stop_at_the_limit(void **state)
{
    (void)state;
    spmd_context *context = spmd_context_create();
    spmd_builder *builder = spmd_builder_create(spmd_module_create(context));
    for (int i = 0; i <= MAX_OP_REGIONS; i++)
        spmd_builder_add_region(builder);
    assert_null(spmd_builder_insert(builder, "my.op"));
    expect_limit(context, "limit of 2097151");
    spmd_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_stop_at_the_limit),
                                       cmocka_unit_test(vectors_stop_at_the_limit),
                                       cmocka_unit_test(regions_stop_at_the_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
