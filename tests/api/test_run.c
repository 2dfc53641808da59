/* Running a module on the simulator, and finding rules, through the public API. */
#include "fixture.h"

static const char echo_program[] =
    "func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) -> i32 {\n"
    "  %one = arith.constant 1 : index\n"
    "  spmd.init()\n"
    "  %world = spmd.commWorld()\n"
    "  %rank = spmd.getRankInComm(%world)\n"
    "  %word = memref.load %argv[%one] : memref<?xmemref<?xi8>>\n"
    "  printf.print_format \"{} {}\", %word : memref<?xi8>, %rank : i32\n"
    "  spmd.finalize()\n"
    "  return %argc : i32\n"
    "}\n";

enum {
    PROCESSES = 3,
};

static void capture_by_rank(void *user, uint32_t rank, int stream, const char *bytes, size_t length)
{
    assert_in_range(rank, 0, PROCESSES - 1);
    assert_int_equal(stream, SPMD_STREAM_OUTPUT);
    capture_text((struct capture *)user + rank, bytes, length);
}

static void a_run_gives_output_and_status(void **state)
{
    static struct capture outputs[PROCESSES];
    char word[] = "hello";
    spmd_options *options = spmd_options_create(*state);
    assert_int_equal(spmd_options_add_argument(options, "echo"), SPMD_OK);
    assert_int_equal(spmd_options_add_argument(options, word), SPMD_OK);
    word[0] = 'j';
    spmd_report *report =
        spmd_module_run(parse(*state, echo_program), options, PROCESSES, capture_by_rank, outputs);
    assert_string_equal(outputs[0].text, "hello 0");
    assert_string_equal(outputs[2].text, "hello 2");
    assert_int_equal(spmd_report_get_exit_status(report), 2);
    assert_int_equal(spmd_report_get_finding_count(report), 0);
    assert_int_equal(spmd_report_get_verdict(report), SPMD_VERDICT_UNPROVEN);
    assert_int_equal(spmd_report_get_processes_tried(report, 0), PROCESSES);
    assert_int_equal(spmd_report_get_processes_tried(report, 1), 0);
}

static void a_fault_is_a_finding_of_its_own_run(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    spmd_report *crowded = spmd_module_run(module, NULL, PROCESSES, NULL, NULL);
    spmd_report *alone = spmd_module_run(module, NULL, 1, NULL, NULL);
    spmd_module_destroy(module);
    assert_non_null(alone);
    assert_int_equal(spmd_report_get_exit_status(alone), 0);
    assert_int_equal(spmd_report_get_exit_status(crowded), 1);
    assert_int_equal(spmd_report_get_verdict(crowded), SPMD_VERDICT_ERROR);
    const spmd_diagnostic *finding = spmd_report_get_finding(crowded, 0);
    assert_string_equal(spmd_diagnostic_get_rule(finding), "collective-order");
    assert_int_equal(spmd_diagnostic_get_line(finding), 9);
    assert_int_equal(spmd_diagnostic_get_processes(finding), PROCESSES);
}

static void what_cannot_be_run_is_a_failure(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    assert_null(spmd_module_run(NULL, NULL, 1, NULL, NULL));
    assert_null(spmd_module_run(module, NULL, 0, NULL, NULL));
    assert_failure(*state, SPMD_ERROR_MISUSE, "from 1 to");
    spmd_options *options = spmd_options_create(*state);
    assert_int_equal(spmd_options_add_argument(options, NULL), SPMD_ERROR_MISUSE);
    spmd_options_set_entry(options, "absent");
    assert_null(spmd_module_run(module, options, 1, NULL, NULL));
    assert_failure(*state, SPMD_ERROR_INPUT, "absent");
}

static void a_task_graph_goes_to_the_writer(void **state)
{
    static struct capture graph;
    spmd_module *module =
        parse(*state, "func.func private @kernel(!llvm.ptr)\n"
                      "func.func @main() {\n"
                      "  %one = arith.constant 1 : index\n"
                      "  %zero = arith.constant 0 : index\n"
                      "  spmd.init()\n"
                      "  %world = spmd.commWorld()\n"
                      "  %v = task.create(%world, %one, %one) cyclic(%one) : !task.vector<f32>\n"
                      "  task.submit @kernel(write %v[%zero])\n"
                      "  spmd.finalize()\n"
                      "  return\n"
                      "}\n");
    spmd_report *report = spmd_module_draw_tasks(module, NULL, PROCESSES, capture_text, &graph);
    assert_non_null(report);
    assert_int_equal(spmd_report_get_finding_count(report), 0);
    assert_non_null(strstr(graph.text, "t0 [label=\"kernel on 0\\nwrite v[0]\""));
    assert_null(spmd_module_draw_tasks(module, NULL, PROCESSES, NULL, NULL));
    assert_failure(*state, SPMD_ERROR_MISUSE, "writer");
}

static void rules_are_found_by_name(void **state)
{
    size_t index = 0;
    for (size_t i = 0; spmd_rule_get_name(i); i++) {
        assert_int_equal(spmd_rule_find(*state, spmd_rule_get_name(i), &index), SPMD_OK);
        assert_int_equal(index, i);
    }
    spmd_rule_find(*state, "mesage", &index);
    assert_failure(*state, SPMD_ERROR_MISUSE, "did you mean 'message'?");
    assert_int_equal(spmd_rule_find(*state, NULL, &index), SPMD_ERROR_MISUSE);
    assert_int_equal(spmd_rule_find(*state, "message", NULL), SPMD_ERROR_MISUSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_run_gives_output_and_status),
        CONTEXT_TEST(a_fault_is_a_finding_of_its_own_run),
        CONTEXT_TEST(what_cannot_be_run_is_a_failure),
        CONTEXT_TEST(a_task_graph_goes_to_the_writer),
        CONTEXT_TEST(rules_are_found_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
