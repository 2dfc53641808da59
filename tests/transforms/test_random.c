/* Random programs behave the same before and after each pass. An argument gives the number of
 * programs, for a longer search. */
#include "tests/transforms/harness.h"
#include "tests/transforms/interpreter.h"
#include "tests/transforms/random_program.h"
#include "transforms/normalise.h"
#include "transforms/promote.h"
#include "transforms/structure.h"

#include <stdlib.h>

enum {
    RUNS = 8
};

static void expect_traces(struct spmd_module *module, const char *const *traces, uint64_t seed)
{
    expect_valid(module);
    for (uint64_t run = 0; run < RUNS; run++) {
        const char *trace = trace_program(module->arena, module, run);
        if (strcmp(trace, traces[run]) != 0)
            fail_msg("program %llu: %s\nbecame %s", (unsigned long long)seed, traces[run], trace);
    }
}

static void expect_normal_form(const struct spmd_module *module)
{
    struct spmd_map sites = {0};
    FOR_EACH_NESTED_OP (op, module->op) {
        assert_null(op->block->next);
        assert_int_equal(op->successor_count, 0);
        assert_true(op->kind != OP_EXECUTE_REGION && op->kind != OP_LLVM_UNREACHABLE);
        assert_int_not_equal(op->location.line, 0);
        if (op->kind != OP_CALL)
            continue;
        assert_null(spmd_map_get(&sites, (uint64_t)op_attr(op, "site")->integer));
        spmd_map_put(module->arena, &sites, (uint64_t)op_attr(op, "site")->integer, op);
    }
    /* Only the memory that @peek is given may stay. */
    assert_int_equal(count_ops(module, OP_LLVM_ALLOCA), 0);
    assert_in_range(count_ops(module, OP_ALLOCA), 0, 1);
}

static void check_program(uint64_t seed)
{
    struct spmd_context *context = spmd_create_context(NULL, NULL);
    struct spmd_module *module =
        read_module(context, "random", random_program(context->arena, seed));
    const char *traces[RUNS];
    for (uint64_t run = 0; run < RUNS; run++) {
        traces[run] = trace_program(context->arena, module, run);
        assert_null(strstr(traces[run], "undefined"));
    }
    assert_true(seed % 4 ? spmd_structure(module) : spmd_promote(module));
    expect_traces(module, traces, seed);
    assert_true(spmd_normalise(module));
    expect_traces(module, traces, seed);
    expect_normal_form(module);

    uint32_t op_count = module->op_count;
    assert_true(spmd_normalise(module));
    assert_int_equal(module->op_count, op_count);
    spmd_destroy_context(context);
}

static void behaviour_is_kept(void **state)
{
    const uint64_t *count = *state;
    for (uint64_t seed = 0; seed < *count; seed++)
        check_program(seed);
}

int main(int argc, char **argv)
{
    uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 400;
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(behaviour_is_kept, &count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
