/* Running out of memory at every allocation, and what a long-lived context keeps. */
#include "fixture.h"

static struct capture output;

/* Returns whether all succeeded. `module` is left for the caller to look at. */
static bool use_everything(spmd_context *context, const char *text, spmd_module **module)
{
    output.length = 0;
    spmd_module *part = spmd_module_parse(context, "input.mlir", text, strlen(text));
    *module = part ? spmd_module_create(context) : NULL;
    if (!*module || spmd_module_link(*module, part))
        return false;
    spmd_module_destroy(part);
    spmd_options *options = spmd_options_create(context);
    if (!options || spmd_options_add_process_count(options, 4))
        return false;
    spmd_report *report = spmd_module_check(*module, options);
    spmd_report_destroy(report);
    spmd_report *run = report ? spmd_module_run(*module, options, 3, NULL, NULL) : NULL;
    spmd_report_destroy(run);
    bool succeeded = run && !spmd_module_analyse(*module, options) &&
                     !spmd_module_run_pass(*module, "multi-value") &&
                     !spmd_module_print(*module, 0, capture_text, &output) &&
                     !spmd_module_lower(*module, options, capture_text, &output);
    spmd_options_destroy(options);
    return succeeded;
}

/* After a failure the module is either whole or refused, and the context gives right results. */
static bool check_recovery(spmd_context *context, spmd_module *module, const char *text,
                           const char *expected)
{
    assert_failure(context, SPMD_ERROR_MEMORY, "out of memory");
    bool is_broken = module && !spmd_module_get_op(module);
    if (module)
        assert_int_equal(spmd_module_validate(module), is_broken ? SPMD_ERROR_MISUSE : SPMD_OK);
    spmd_module_destroy(module);
    assert_true(use_everything(context, text, &module));
    assert_string_equal(output.text, expected);
    return is_broken;
}

static void fail_each_allocation(const char *text)
{
    static struct capture expected;
    struct ledger whole = {0};
    spmd_module *module = NULL;
    spmd_context *context = spmd_context_create_with_allocator(allocate_from_ledger, &whole);
    assert_true(use_everything(context, text, &module));
    spmd_context_destroy(context);
    expected = output;

    size_t broken = 0;
    for (size_t number = 1; number <= whole.allocations; number++) {
        struct ledger ledger = {.fail_at = number};
        context = spmd_context_create_with_allocator(allocate_from_ledger, &ledger);
        if (context) {
            assert_false(use_everything(context, text, &module));
            broken += check_recovery(context, module, text, expected.text);
        }
        spmd_context_destroy(context);
        assert_int_equal(ledger.live_bytes, 0);
    }
    assert_in_range(broken, 1, whole.allocations - 1);
}

static void each_allocation_can_fail(void **state)
{
    (void)state;
    fail_each_allocation(correct_program);
    fail_each_allocation(faulty_program);
}

static void reporting_an_error_can_fail(void **state)
{
    (void)state;
    const char text[] = "func.func @f() -> i32 {\n  return\n}";
    for (size_t number = 1;; number++) {
        struct ledger ledger = {.fail_at = number};
        spmd_context *context = spmd_context_create_with_allocator(allocate_from_ledger, &ledger);
        assert_null(spmd_module_parse(context, "bad.mlir", text, strlen(text)));
        bool has_run_out = ledger.allocations >= number;
        if (context)
            assert_failure(context, has_run_out ? SPMD_ERROR_MEMORY : SPMD_ERROR_INPUT, "");
        spmd_context_destroy(context);
        assert_int_equal(ledger.live_bytes, 0);
        if (!has_run_out)
            break;
    }
}

static void a_context_does_not_keep_texts_or_errors(void **state)
{
    (void)state;
    enum {
        PADDING = 200000,
        ROUNDS = 50,
    };
    static char text[PADDING + 4096];
    memset(text, ' ', PADDING);
    snprintf(text + PADDING, sizeof text - PADDING, "%s", correct_program);
    struct ledger ledger = {0};
    spmd_context *context = spmd_context_create_with_allocator(allocate_from_ledger, &ledger);
    size_t after_first = 0;
    for (int round = 0; round < ROUNDS; round++) {
        spmd_module *module = NULL;
        assert_null(spmd_module_parse(context, "cut.mlir", text, PADDING + 20));
        assert_true(use_everything(context, text, &module));
        spmd_module_destroy(module);
        if (!round)
            after_first = ledger.live_bytes;
    }
    assert_in_range(ledger.live_bytes, after_first, after_first + PADDING / 2);
    spmd_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail),
        cmocka_unit_test(reporting_an_error_can_fail),
        cmocka_unit_test(a_context_does_not_keep_texts_or_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
