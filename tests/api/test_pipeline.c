/* Reading, linking, checking, analysing, printing and lowering through the public API. */
#include "fixture.h"

static void errors_have_place_and_line(void **state)
{
    const char text[] = "func.func @f() {\n  return %missing : i32\n}";
    assert_null(spmd_module_parse(*state, "bad.mlir", text, strlen(text)));
    assert_failure(*state, SPMD_ERROR_INPUT, "missing");
    const spmd_diagnostic *error = spmd_context_get_diagnostic(*state, 0);
    assert_int_equal(spmd_diagnostic_get_severity(error), SPMD_SEVERITY_ERROR);
    assert_string_equal(spmd_diagnostic_get_file(error), "bad.mlir");
    assert_int_equal(spmd_diagnostic_get_line(error), 2);
    assert_int_equal(spmd_diagnostic_get_column(error), 10);
    assert_string_equal(spmd_diagnostic_get_source_line(error, NULL), "  return %missing : i32");
    assert_null(spmd_diagnostic_get_rule(error));

    parse(*state, faulty_program);
    assert_int_equal(spmd_context_get_status(*state), SPMD_OK);
    assert_int_equal(spmd_context_get_diagnostic_count(*state), 0);
}

static void a_text_without_operations_has_no_line_to_show(void **state)
{
    const char text[] = "\xEF\xBB\xBF// Only a comment.\n";
    assert_null(spmd_module_parse(*state, "blank.mlir", text, strlen(text)));
    assert_failure(*state, SPMD_ERROR_INPUT, "it has no operations");
    assert_int_equal(spmd_diagnostic_get_line(spmd_context_get_diagnostic(*state, 0)), 0);
}

static void write_large_file(const char *path, char filler)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(faulty_program, file);
    for (int i = 0; i < 5000; i++)
        fprintf(file, "\n// %1000c\nfunc.func private @unused%d()\n", filler, i);
    assert_int_equal(fclose(file), 0);
}

static const char *quote_finding(spmd_module *module)
{
    const spmd_diagnostic *finding = spmd_report_get_finding(spmd_module_check(module, NULL), 0);
    assert_int_equal(spmd_diagnostic_get_line(finding), 9);
    return spmd_diagnostic_get_source_line(finding, NULL);
}

static void a_large_file_is_not_quoted_once_it_has_changed(void **state)
{
    const char *path = "changing.mlir";
    write_large_file(path, 'a');
    spmd_module *module = spmd_module_parse_file(*state, path);
    assert_non_null(strstr(quote_finding(module), "spmd.barrier"));
    write_large_file(path, 'b');
    assert_null(quote_finding(module));
    assert_int_equal(remove(path), 0);
}

static void text_needs_no_terminator(void **state)
{
    assert_non_null(spmd_module_parse(*state, "part", "module {} and more", strlen("module {}")));
}

static void unusable_input_is_refused(void **state)
{
    assert_null(spmd_module_parse_file(*state, "no such file.mlir"));
    assert_failure(*state, SPMD_ERROR_IO, "no such file.mlir");
    assert_null(spmd_module_parse_file(*state, "."));
    assert_failure(*state, SPMD_ERROR_IO, "directory");
    assert_null(spmd_module_parse(*state, "nothing", "", 0));
    assert_failure(*state, SPMD_ERROR_INPUT, "empty");
    assert_null(spmd_module_parse(*state, "huge", "", SIZE_MAX));
    assert_failure(*state, SPMD_ERROR_INPUT, "limit");
}

static void a_long_stream_is_read_to_its_end(void **state)
{
    FILE *stream = tmpfile();
    assert_non_null(stream);
    for (int i = 0; i < 20000; i++)
        fputs("// padding\n", stream);
    fputs(faulty_program, stream);
    rewind(stream);
    spmd_module *module = spmd_module_parse_stream(*state, "stream", stream);
    fclose(stream);
    uint32_t line = 0;
    assert_string_equal(spmd_op_get_location(module, find_op(module, "spmd.barrier"), &line, NULL),
                        "stream");
    assert_int_equal(line, 20009);
}

static void a_report_outlives_linked_modules(void **state)
{
    spmd_module *original = parse(*state, faulty_program);
    spmd_module *copy = spmd_module_create(*state);
    assert_int_equal(spmd_module_link(copy, original), SPMD_OK);
    spmd_module_destroy(original);
    spmd_report *report = spmd_module_check(copy, NULL);
    spmd_module_destroy(copy);

    assert_int_not_equal(spmd_report_get_verdict(report), SPMD_VERDICT_VERIFIED);
    assert_int_equal(spmd_report_get_finding_count(report), 1);
    assert_true(spmd_report_get_proved_site_count(report) < spmd_report_get_site_count(report));
    const spmd_diagnostic *finding = spmd_report_get_finding(report, 0);
    assert_string_equal(spmd_diagnostic_get_rule(finding), "collective-order");
    assert_int_equal(spmd_diagnostic_get_line(finding), 9);
    assert_string_equal(spmd_diagnostic_get_source_line(finding, NULL), "    spmd.barrier(%world)");
    const spmd_diagnostic *note = spmd_diagnostic_get_note(finding, 0);
    assert_non_null(spmd_diagnostic_get_source_line(note, NULL));
    assert_int_equal(spmd_diagnostic_get_severity(note), SPMD_SEVERITY_NOTE);
    assert_null(spmd_report_get_finding(report, 1));
    spmd_report_destroy(report);
}

static void linking_refuses_two_definitions(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    spmd_module_link(module, parse(*state, correct_program));
    assert_failure(*state, SPMD_ERROR_INPUT, "main");
    spmd_module_link(module, module);
    assert_failure(*state, SPMD_ERROR_MISUSE, "different");
    assert_int_equal(spmd_module_validate(module), SPMD_OK);
}

static void options_choose_the_entry(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    spmd_options *options = spmd_options_create(*state);
    spmd_options_set_entry(options, "quiet");
    assert_int_equal(spmd_report_get_verdict(spmd_module_check(module, options)),
                     SPMD_VERDICT_VERIFIED);
    spmd_options_set_entry(options, "absent");
    assert_null(spmd_module_check(module, options));
    assert_failure(*state, SPMD_ERROR_INPUT, "absent");
    assert_int_equal(spmd_options_add_process_count(options, 0), SPMD_ERROR_MISUSE);
    assert_int_equal(spmd_options_set_optimisation(options, 1), SPMD_ERROR_MISUSE);
    spmd_options_destroy(options);
}

static void analysis_answers_until_a_change(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    assert_int_equal(spmd_module_analyse(module, NULL), SPMD_OK);
    spmd_value *rank = spmd_op_get_result(find_op(module, "spmd.getRankInComm"), 0);
    spmd_value *size = spmd_op_get_result(find_op(module, "spmd.getSizeOfComm"), 0);
    bool answer = false;
    assert_int_equal(spmd_value_is_multi_valued(module, rank, &answer), SPMD_OK);
    assert_true(answer);
    assert_int_equal(spmd_value_is_multi_valued(module, size, &answer), SPMD_OK);
    assert_false(answer);
    spmd_op_has_multi_valued_control(module, find_op(module, "scf.if"), &answer);
    assert_true(answer);
    spmd_op_has_multi_valued_control(module, find_op(module, "func.func"), &answer);
    assert_failure(*state, SPMD_ERROR_MISUSE, "not a conditional");

    assert_int_equal(spmd_value_replace_uses(module, rank, size), SPMD_OK);
    spmd_value_is_multi_valued(module, size, &answer);
    assert_failure(*state, SPMD_ERROR_MISUSE, "analysed");
    assert_int_equal(spmd_report_get_verdict(spmd_module_check(module, NULL)),
                     SPMD_VERDICT_VERIFIED);
}

static void execution_kinds_come_with_their_ranks(void **state)
{
    spmd_module *module = parse(*state, "func.func @main() {\n"
                                        "  %three = arith.constant 3 : i32\n"
                                        "  %world = spmd.commWorld()\n"
                                        "  %rank = spmd.getRankInComm(%world)\n"
                                        "  %high = arith.cmpi sge, %rank, %three : i32\n"
                                        "  scf.if %high { spmd.barrier(%world) }\n"
                                        "  return\n"
                                        "}\n");
    assert_int_equal(spmd_module_analyse(module, NULL), SPMD_OK);
    spmd_op *barrier = find_op(module, "spmd.barrier");
    spmd_execution_kind kind = SPMD_EXECUTION_DYNAMIC;
    assert_int_equal(spmd_op_get_execution_kind(module, barrier, &kind), SPMD_OK);
    assert_int_equal(kind, SPMD_EXECUTION_ALL_BUT);
    int32_t ranks[] = {-1, -1, -1};
    size_t count = 0;
    assert_int_equal(spmd_op_get_execution_ranks(module, barrier, ranks, 2, &count), SPMD_OK);
    assert_int_equal(count, 3);
    assert_memory_equal(ranks, ((int32_t[]){0, 1, -1}), sizeof ranks);
    assert_int_equal(spmd_op_get_execution_ranks(module, barrier, NULL, 2, &count),
                     SPMD_ERROR_MISUSE);
}

static void every_listed_pass_runs(void **state)
{
    spmd_module *module = parse(*state, correct_program);
    assert_non_null(spmd_pass_get_name(0));
    for (size_t i = 0; spmd_pass_get_name(i); i++) {
        assert_non_null(spmd_pass_get_summary(i));
        assert_int_equal(spmd_module_run_pass(module, spmd_pass_get_name(i)), SPMD_OK);
        assert_int_equal(spmd_module_validate(module), SPMD_OK);
    }
    spmd_module_run_pass(module, "polish");
    assert_failure(*state, SPMD_ERROR_MISUSE, "polish");
}

static void count_remark(void *user, const char *pass, const spmd_diagnostic *remark)
{
    assert_string_equal(pass, "unroll");
    assert_string_equal(spmd_diagnostic_get_message(remark), "loop unrolled: 3 times");
    assert_int_equal(spmd_diagnostic_get_line(remark), 2);
    ++*(int *)user;
}

static void passes_take_options_and_make_remarks(void **state)
{
    spmd_module *module =
        parse(*state, "func.func @f(%a: memref<?xi32, #spmd.pgas>, %n: index, %pe: i32) {\n"
                      "  scf.for %i = %n to %n step %n {\n"
                      "    spmd.store %pe, %a[%i] on %pe : memref<?xi32, #spmd.pgas>\n"
                      "  }\n"
                      "  return\n"
                      "}");
    spmd_options *options = spmd_options_create(*state);
    int remarks = 0;
    spmd_options_add_pass(options, "polish");
    assert_failure(*state, SPMD_ERROR_MISUSE, "polish");
    spmd_options_set_strip_size(options, 0);
    assert_failure(*state, SPMD_ERROR_MISUSE, "strip");
    assert_int_equal(spmd_options_add_pass(options, "unroll"), SPMD_OK);
    assert_int_equal(spmd_options_set_unroll_factor(options, 3), SPMD_OK);
    assert_int_equal(spmd_options_set_remark_handler(options, count_remark, &remarks), SPMD_OK);
    assert_int_equal(spmd_module_run_passes(module, options), SPMD_OK);
    assert_int_equal(remarks, 1);
    assert_int_equal(spmd_module_validate(module), SPMD_OK);
}

static void lowering_normalises_in_place(void **state)
{
    static struct capture code;
    static struct capture text;
    spmd_module *module = parse(*state, correct_program);
    spmd_options *options = spmd_options_create(*state);
    spmd_options_set_target(options, "abacus");
    spmd_module_lower(module, options, capture_text, &code);
    assert_failure(*state, SPMD_ERROR_INPUT, "abacus");
    assert_int_equal(code.length, 0);
    assert_int_equal(spmd_module_lower(module, NULL, capture_text, &code), SPMD_OK);
    assert_non_null(strstr(code.text, "MPI_Allreduce"));
    assert_int_equal(spmd_module_print(module, SPMD_PRINT_GENERIC, capture_text, &text), SPMD_OK);
    assert_non_null(strstr(text.text, "\"scf."));
    assert_null(strstr(text.text, "cf.br"));
}

static bool refuse_text(void *user, const char *bytes, size_t length)
{
    (void)user;
    (void)bytes;
    (void)length;
    return false;
}

static void a_writer_can_stop(void **state)
{
    spmd_module *module = parse(*state, correct_program);
    assert_int_equal(spmd_module_print(module, 0, refuse_text, NULL), SPMD_ERROR_IO);
    assert_int_equal(spmd_module_lower(module, NULL, refuse_text, NULL), SPMD_ERROR_IO);
}

static void null_is_misuse(void **state)
{
    spmd_module *module = parse(*state, correct_program);
    const spmd_status statuses[] = {
        spmd_module_validate(NULL),
        spmd_module_link(module, NULL),
        spmd_module_print(module, 0, NULL, NULL),
        spmd_module_print(module, 2, refuse_text, NULL),
        spmd_module_lower(module, NULL, NULL, NULL),
        spmd_module_run_pass(module, NULL),
        spmd_module_analyse(NULL, NULL),
        spmd_value_is_multi_valued(module, NULL, NULL),
        spmd_options_set_strict(NULL, true),
        spmd_options_set_target(spmd_options_create(*state), NULL),
        spmd_type_print(*state, NULL, refuse_text, NULL),
        spmd_op_erase(module, NULL),
        spmd_op_set_operand(module, NULL, 0, NULL),
        spmd_builder_add_region(NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof statuses[0]; i++)
        assert_int_equal(statuses[i], SPMD_ERROR_MISUSE);
    assert_null(spmd_module_parse(NULL, "name", "module {}", 9));
    assert_null(spmd_module_parse(*state, "name", NULL, 9));
    assert_null(spmd_module_parse_file(*state, NULL));
    assert_null(spmd_module_check(NULL, NULL));
    assert_null(spmd_op_walk(NULL, spmd_module_get_op(module)));
    assert_null(spmd_op_get_result(spmd_module_get_op(module), 0));
    assert_int_not_equal(spmd_report_get_verdict(NULL), SPMD_VERDICT_VERIFIED);
}

static void rules_are_listed(void **state)
{
    (void)state;
    assert_string_equal(spmd_rule_get_name(0), "collective-order");
    size_t count = 0;
    for (; spmd_rule_get_name(count); count++)
        assert_non_null(spmd_rule_get_summary(count));
    assert_null(spmd_rule_get_summary(count));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(errors_have_place_and_line),
        CONTEXT_TEST(a_text_without_operations_has_no_line_to_show),
        CONTEXT_TEST(a_large_file_is_not_quoted_once_it_has_changed),
        CONTEXT_TEST(text_needs_no_terminator),
        CONTEXT_TEST(unusable_input_is_refused),
        CONTEXT_TEST(a_long_stream_is_read_to_its_end),
        CONTEXT_TEST(a_report_outlives_linked_modules),
        CONTEXT_TEST(linking_refuses_two_definitions),
        CONTEXT_TEST(options_choose_the_entry),
        CONTEXT_TEST(analysis_answers_until_a_change),
        CONTEXT_TEST(execution_kinds_come_with_their_ranks),
        CONTEXT_TEST(every_listed_pass_runs),
        CONTEXT_TEST(passes_take_options_and_make_remarks),
        CONTEXT_TEST(lowering_normalises_in_place),
        CONTEXT_TEST(a_writer_can_stop),
        CONTEXT_TEST(null_is_misuse),
        cmocka_unit_test(rules_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
