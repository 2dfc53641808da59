/* Setting findings aside, collective functions and phases. */
#include "fixture.h"

static const char located_program[] = "func.func private @MPI_Mystery()\n"
                                      "func.func @main() {\n"
                                      "  call @MPI_Mystery() : () -> () loc(\"a.c\":2:1)\n"
                                      "  return\n"
                                      "}\n";

/* The text goes on after its length, as a reader's may. */
static const char *read_source(void *user, const char *file, size_t *length)
{
    assert_string_equal(file, "a.c");
    *length = strcspn(user, "|");
    return user;
}

static spmd_report *check_with_source(spmd_context *context, char *source)
{
    spmd_options *options = spmd_options_create(context);
    assert_int_equal(spmd_options_set_source_reader(options, read_source, source), SPMD_OK);
    spmd_module *module = parse(context, located_program);
    spmd_report *report = spmd_module_check(module, options);
    spmd_module_destroy(module);
    memset(source, 0, strlen(source));
    return report;
}

static void comments_come_from_the_reader(void **state)
{
    char source[] = "\nMPI_Mystery(); /* spmd-verify: ignore incomplete: it is local| no more";
    spmd_report *report = check_with_source(*state, source);
    assert_int_equal(spmd_report_get_verdict(report), SPMD_VERDICT_UNPROVEN);
    assert_int_equal(spmd_report_get_finding_count(report), 0);
    const spmd_diagnostic *finding = spmd_report_get_item(report, SPMD_LIST_SILENCED, 0);
    assert_string_equal(spmd_diagnostic_get_reason(finding), "it is local");
    assert_string_equal(spmd_diagnostic_get_function(finding), "main");
    assert_null(spmd_report_get_item(report, SPMD_LIST_SILENCED, 1));
    assert_int_equal(spmd_report_get_count(report, (spmd_report_list)99), 0);
    report = spmd_module_check(parse(*state, located_program), NULL);
    assert_int_equal(spmd_report_get_finding_count(report), 1);
}

static void a_baseline_accepts_a_finding(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    const char *fingerprint = spmd_diagnostic_get_fingerprint(
        spmd_report_get_finding(spmd_module_check(module, NULL), 0));
    spmd_options *options = spmd_options_create(*state);
    assert_int_equal(spmd_options_add_baseline(options, NULL, SPMD_SEVERITY_ERROR),
                     SPMD_ERROR_MISUSE);
    spmd_options_add_baseline(options, "gone", SPMD_SEVERITY_ERROR);
    spmd_options_add_baseline(options, fingerprint, SPMD_SEVERITY_WARNING);
    assert_int_equal(spmd_report_get_exit_status(spmd_module_check(module, options)), 1);
    spmd_options_add_baseline(options, fingerprint, SPMD_SEVERITY_ERROR);
    spmd_report *report = spmd_module_check(module, options);
    assert_int_equal(spmd_report_get_exit_status(report), 0);
    assert_int_equal(spmd_report_get_count(report, SPMD_LIST_BASELINED), 1);
    assert_int_equal(spmd_report_get_stale_baseline_count(report), 1);

    assert_int_equal(spmd_options_add_baseline_place(options, NULL), SPMD_ERROR_MISUSE);
    spmd_options_add_baseline_place(options, "another");
    report = spmd_module_check(module, options);
    assert_int_equal(spmd_report_get_finding_count(report), 1);
    const spmd_diagnostic *finding = spmd_report_get_finding(report, 0);
    for (size_t i = 0; spmd_diagnostic_get_place(finding, i); i++)
        spmd_options_add_baseline_place(options, spmd_diagnostic_get_place(finding, i));
    assert_int_equal(spmd_report_get_finding_count(spmd_module_check(module, options)), 0);
}

static void note_word(void *user, const char *word)
{
    capture_text(user, word ? word : "end", strlen(word ? word : "end"));
    capture_text(user, " ", 1);
}

static void note_function(void *user, const spmd_op *function, const char *name,
                          const char *through, bool needs_pointer)
{
    assert_string_equal(spmd_op_get_name(function), "func.func");
    assert_non_null(through);
    assert_false(needs_pointer);
    note_word(user, name);
}

static void collective_functions_are_visited(void **state)
{
    static struct capture names;
    spmd_module *module = parse(*state, faulty_program);
    assert_int_equal(spmd_module_visit_collective_functions(module, note_function, &names),
                     SPMD_OK);
    assert_string_equal(names.text, "main ");
    assert_int_equal(spmd_module_visit_collective_functions(module, NULL, NULL), SPMD_ERROR_MISUSE);
}

static void phases_end_with_their_call(void **state)
{
    static struct capture phases;
    spmd_context_set_phase_handler(*state, note_word, &phases);
    spmd_module *module = parse(*state, faulty_program);
    spmd_options_create(*state);
    spmd_module_run_pass(module, "promote");
    assert_null(spmd_module_parse(*state, "bad.mlir", "}", 1));
    assert_string_equal(phases.text, "parsing validating end promote end parsing end ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(comments_come_from_the_reader),
        CONTEXT_TEST(a_baseline_accepts_a_finding),
        CONTEXT_TEST(collective_functions_are_visited),
        CONTEXT_TEST(phases_end_with_their_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
