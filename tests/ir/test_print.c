/* What only the builder can put before the printer: names, exact floats, and the sink. */
#include "tests/ir/modules.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static struct spmd_value *named(struct ir_builder *builder, const char *name)
{
    struct spmd_value *value =
        spmd_build_undefined(builder, spmd_index_type(builder->module->context));
    value->name = name ? intern_string(builder->module->context, name) : NULL;
    return value;
}

/* Compares the names that are defined, and checks that reading and printing keeps them. */
static void assert_names(struct spmd_module *module, const char *expected)
{
    assert_true(spmd_validate(module));
    for (int generic = 0; generic < 2; generic++) {
        const char *text = printed(module, generic);
        struct spmd_module *again = read_valid(module->context, text);
        struct spmd_text names = {.arena = module->arena};
        FOR_EACH_NESTED_OP (op, again->op)
            if (op->result_count)
                spmd_append_format(&names, "%%%s", op_result(op, 0)->name->text);
        assert_string_equal(spmd_finish_text(&names), expected);
        assert_string_equal(printed(again, generic), text);
    }
}

static void names_are_made_legal_and_unique(void **state)
{
    static const char *const hints[] = {"x", "x", "x_1", "a b", "a_b", "1st", "", NULL, "7", "7"};
    struct ir_builder builder = start_function(*state);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        named(&builder, hints[i]);
    assert_names(builder.module, "%x%x_1%x_1_1%a_b%a_b_1%_1st%_%8%7%9");
}

static void a_name_is_free_again_after_its_region(void **state)
{
    struct ir_builder outer = start_function(*state);
    named(&outer, "x");
    struct ir_builder inner = outer;
    enter_region(&inner);
    named(&inner, "x");
    named(&inner, "y");
    named(&outer, "y");
    assert_names(outer.module, "%x%x_1%y%y");
}

static void an_inner_name_does_not_capture_a_later_value(void **state)
{
    struct ir_builder outer = start_function(*state);
    enter_region(&outer);
    struct ir_builder inner = outer;
    enter_region(&inner);
    build_sum(&inner, named(&inner, "x"), named(&outer, "x"));
    assert_names(outer.module, "%x_1%0%x");
}

static void labels_are_made_unique(void **state)
{
    struct spmd_module *module =
        read_valid(*state, "func.func @f() { cf.br ^a ^a: cf.br ^b ^b: cf.br ^bb1 ^bb1: return }");
    struct spmd_block *second = op_body(module_body(module)->first, 0)->next;
    second->name = NULL;
    second->next->name = second->next->next->name;
    assert_non_null(strstr(printed(module, false), "^bb2:\n    cf.br ^bb1\n  ^bb1:\n"
                                                   "    cf.br ^bb1_1\n  ^bb1_1:\n"));
}

static void assert_floats_read_back(struct spmd_context *context)
{
    uint64_t seed = 0;
    for (int i = 0; i < 4000; i++) {
        uint32_t width = i % 2 ? 32 : 64;
        int64_t bits = (int64_t)(next_random(&seed) >> 1);
        double value =
            i % 4 < 2 ? ldexp((double)(bits >> (i % 60)), -(i % 190)) : real_of_bits(bits);
        const struct spmd_attr *attr =
            spmd_float_attr(context, spmd_float_type(context, width), i % 3 ? value : -value);
        struct spmd_text text = {.arena = context->arena};
        spmd_append_attr(&text, attr);
        if (spmd_parse_attr(context, spmd_finish_text(&text)) != attr)
            fail_msg("%s is not %a", text.bytes, attr_real(attr));
    }
}

static void floats_read_back_exactly(void **state)
{
    assert_floats_read_back(*state);
    /* The user's locale may have a decimal comma. */
    if (setlocale(LC_NUMERIC, ""))
        assert_floats_read_back(*state);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

/* They take a quicker way in both directions. */
static void short_decimals_agree_with_libc(void **state)
{
    uint64_t seed = 0;
    for (int i = 0; i < 4000; i++) {
        double digits = (double)(next_random(&seed) % 10000000) * (i % 3 ? 1 : -1);
        char spelt[32];
        (void)snprintf(spelt, sizeof spelt, "%.6e", digits * pow(10, i % 70 - 40));
        const struct spmd_attr *attr = spmd_parse_attr(*state, spelt);
        assert_int_equal(attr->integer, bits_of_real(strtod(spelt, NULL)));
        struct spmd_text text = {.arena = ((struct spmd_context *)*state)->arena};
        spmd_append_attr(&text, attr);
        assert_string_equal(spmd_finish_text(&text), spmd_format(text.arena, "%s : f64", spelt));
    }
}

static bool take_two_pieces(void *calls, const char *bytes, size_t length)
{
    assert_true(length && bytes[length - 1] == '\n');
    return ++*(int *)calls < 2;
}

static void the_sink_gets_pieces_until_it_refuses(void **state)
{
    struct ir_builder builder = start_function(*state);
    for (int i = 0; i < 20000; i++)
        build_number(&builder, i);
    int calls = 0;
    assert_false(spmd_print_module(builder.module, false, take_two_pieces, &calls));
    assert_int_equal(calls, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(names_are_made_legal_and_unique),
        CONTEXT_TEST(a_name_is_free_again_after_its_region),
        CONTEXT_TEST(an_inner_name_does_not_capture_a_later_value),
        CONTEXT_TEST(labels_are_made_unique),
        CONTEXT_TEST(floats_read_back_exactly),
        CONTEXT_TEST(short_decimals_agree_with_libc),
        CONTEXT_TEST(the_sink_gets_pieces_until_it_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
