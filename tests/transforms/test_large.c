/* Functions of thousands of blocks stay shallow, and grow only in proportion. */
#include "support/limits.h"
#include "tests/transforms/harness.h"
#include "tests/transforms/interpreter.h"
#include "transforms/flow_graph.h"
#include "transforms/normalise.h"

enum {
    STEPS = 2500
};

/* In a step, `#` stands for its number and `+` for the next one's. */
static const char *repeat_step(struct spmd_context *context, const char *step, int count)
{
    struct spmd_text text = {.arena = context->arena};
    append_string(&text, "func.func @subject() -> i32 {\n"
                         "%limit = arith.constant 5 : i32\n"
                         "%memory = memref.alloca() : memref<i32>\n"
                         "memref.store %limit, %memory[] : memref<i32>\n"
                         "cf.br ^s0\n");
    for (int i = 0; i < count; i++) {
        spmd_append_format(&text,
                           "^s%d:\n%%old%d = memref.load %%memory[] : memref<i32>\n"
                           "%%v%d = call @note(%%old%d) {site = %d} : (i32) -> i32\n"
                           "%%b%d = arith.cmpi eq, %%v%d, %%limit : i32\n",
                           i, i, i, i, i, i, i);
        for (const char *next = step; *next; next++)
            if (*next == '#' || *next == '+')
                spmd_append_integer(&text, i + (*next == '+'));
            else
                append_char(&text, *next);
    }
    spmd_append_format(
        &text,
        "^s%d:\ncf.br ^end\n^e%d:\ncf.br ^end\n"
        "^end:\n%%last = memref.load %%memory[] : memref<i32>\nreturn %%last : i32\n}\n"
        "func.func private @note(i32) -> i32\nfunc.func private @exit(i32)\n",
        count, count);
    return spmd_finish_text(&text);
}

static struct spmd_module *expect_shallow(struct spmd_context *context, const char *step)
{
    struct spmd_module *module = read_module(context, "large", repeat_step(context, step, STEPS));
    const char *trace = trace_program(context->arena, module, 0);
    size_t operands = 0;
    assert_true(spmd_normalise(module));
    expect_valid(module);
    assert_in_range(spmd_region_depth(module->op), 2, 8);
    FOR_EACH_NESTED_OP (op, module->op)
        operands += op->operand_count;
    assert_in_range(operands, STEPS, 40 * STEPS);
    assert_string_equal(trace_program(context->arena, module, 0), trace);
    return module;
}

#define STORE "memref.store %v#, %memory[] : memref<i32>\n"

static void early_returns(void **state)
{
    expect_shallow(*state, "cf.cond_br %b#, ^e#, ^s+\n^e#:\nreturn %v# : i32\n");
}

static void else_if_chain(void **state)
{
    expect_shallow(*state, "cf.cond_br %b#, ^e#, ^s+\n^e#:\n" STORE "cf.br ^end\n");
}

static void ladder_of_clean_ups(void **state)
{
    expect_shallow(*state, "cf.cond_br %b#, ^e#, ^s+\n^e#:\n"
                           "%w# = call @note(%limit) {site = #} : (i32) -> i32\ncf.br ^e+\n");
}

static void loops_that_return(void **state)
{
    expect_shallow(*state, STORE "cf.switch %v# : i32, [default: ^s+, 1: ^s#, 5: ^end]\n");
}

static void exits_need_no_flag(void **state)
{
    const struct spmd_module *module = expect_shallow(
        *state, "cf.cond_br %b#, ^e#, ^s+\n^e#:\ncall @exit(%v#) {site = 0} : (i32) -> ()\n"
                "cf.br ^end\n");
    assert_int_equal(count_ops(module, OP_IF), STEPS);
    FOR_EACH_NESTED_OP (op, module->op)
        assert_true(op->kind != OP_IF || (!op->result_count && op_parent(op)->kind == OP_FUNC));
}

/* Each step may go back to the one before, so that each is a loop around all later ones. */
static void loops_past_the_limit_are_refused(void **state)
{
    struct spmd_context *context = *state;
    const char *step = "cf.cond_br %b#, ^e#, ^t#\n^e#:\ncf.br ^s+\n^t#:\n" STORE "cf.br ^back#\n"
                       "^back+:\ncf.br ^s#\n";
    struct spmd_text text = {.arena = context->arena};
    const char *steps = repeat_step(context, step, MAX_BRANCH_LOOP_DEPTH + 2);
    const char *end = strstr(steps, "^end:");
    append_bytes(&text, steps, (size_t)(end - steps));
    spmd_append_format(&text, "^back0:\ncf.br ^end\n%s", end);
    struct spmd_module *module = read_module(context, "deep", spmd_finish_text(&text));
    const char *before = module_text(module);
    assert_false(spmd_normalise(module));
    assert_string_equal(LAST(context->diagnostics.list)->message,
                        "these branches make loops that nest deeper than the limit of 2048");
    assert_string_equal(module_text(module), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(early_returns),       cmocka_unit_test(else_if_chain),
        cmocka_unit_test(ladder_of_clean_ups), cmocka_unit_test(loops_that_return),
        cmocka_unit_test(exits_need_no_flag),  cmocka_unit_test(loops_past_the_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, create_context, destroy_context);
}
