/* Building, walking and changing modules through the public API. */
#include "fixture.h"

/* Leaves the builder in the function's empty body. */
static spmd_block *start_function(spmd_context *context, spmd_module *module, spmd_builder *builder)
{
    const spmd_type *type = spmd_type_parse(context, "() -> ()");
    spmd_builder_add_attr(builder, "sym_name", spmd_attr_create_string(context, "main", 4));
    spmd_builder_add_attr(builder, "function_type", spmd_attr_create_type(context, type));
    spmd_builder_add_region(builder);
    spmd_op *function = spmd_builder_insert(builder, "func.func");
    spmd_block *body = spmd_region_add_block(module, spmd_op_get_region(function, 0));
    assert_int_equal(spmd_builder_move_to_end(builder, body), SPMD_OK);
    return body;
}

static void a_built_program_equals_its_text(void **state)
{
    static struct capture built;
    static struct capture read;
    spmd_module *module = spmd_module_create(*state);
    spmd_builder *builder = spmd_builder_create(module);
    start_function(*state, module, builder);
    spmd_builder_insert(builder, "spmd.init");
    spmd_value *world = spmd_op_get_result(spmd_builder_insert(builder, "spmd.commWorld"), 0);
    spmd_builder_add_operand(builder, world);
    spmd_builder_add_attr(builder, "isBlocking", spmd_attr_parse(*state, "false"));
    spmd_op *barrier = spmd_builder_insert(builder, "spmd.barrier");
    spmd_builder_insert(builder, "spmd.finalize");
    spmd_builder_insert(builder, "func.return");
    spmd_builder_move_before(builder, spmd_op_get_next(barrier));
    spmd_builder_set_location(builder, "solver.c", 41, 9);
    spmd_builder_add_operand(builder, spmd_op_get_result(barrier, 0));
    assert_non_null(spmd_builder_insert(builder, "spmd.wait"));

    assert_int_equal(spmd_module_print(module, 0, capture_text, &built), SPMD_OK);
    spmd_module_print(parse(*state, built.text), 0, capture_text, &read);
    assert_string_equal(built.text, read.text);
    assert_non_null(strstr(built.text, "loc(\"solver.c\":41:9)"));
    assert_ptr_equal(spmd_value_get_type(spmd_op_get_result(barrier, 0)),
                     spmd_type_parse(*state, "!spmd.req"));
    assert_int_equal(spmd_report_get_verdict(spmd_module_check(module, NULL)),
                     SPMD_VERDICT_VERIFIED);
}

static void branches_pass_block_arguments(void **state)
{
    spmd_module *module = spmd_module_create(*state);
    spmd_builder *builder = spmd_builder_create(module);
    spmd_block *entry = start_function(*state, module, builder);
    const spmd_type *type = spmd_type_parse(*state, "i8");
    spmd_block *next =
        spmd_region_add_block(module, spmd_op_get_region(spmd_block_get_parent(entry), 0));
    spmd_value *argument = spmd_block_add_argument(module, next, type);
    spmd_builder_add_attr(builder, "value", spmd_attr_create_integer(*state, type, 7));
    spmd_builder_add_result(builder, type);
    spmd_value *seven = spmd_op_get_result(spmd_builder_insert(builder, "arith.constant"), 0);
    spmd_builder_add_operand(builder, seven);
    spmd_builder_add_successor(builder, next);
    spmd_op *branch = spmd_builder_insert(builder, "cf.br");
    spmd_builder_move_to_end(builder, next);
    spmd_builder_insert(builder, "func.return");

    assert_int_equal(spmd_module_validate(module), SPMD_OK);
    assert_ptr_equal(spmd_block_get_last_op(entry), branch);
    assert_ptr_equal(spmd_op_get_successor(branch, 0), spmd_block_get_next(entry));
    assert_ptr_equal(spmd_block_get_argument(next, 0), argument);
    assert_null(spmd_value_get_defining_op(argument));
    spmd_op *user = NULL;
    assert_int_equal(spmd_value_get_users(seven, &user, 1), 1);
    assert_ptr_equal(user, branch);
}

static void an_invalid_module_goes_nowhere(void **state)
{
    static struct capture output;
    static const char *const names[] = {"arith.addi", "arith.constant", "scf.if",      "scf.for",
                                        "func.call",  "cf.cond_br",     "spmd.malloc", "func.func"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        spmd_module *module = spmd_module_create(*state);
        spmd_builder *builder = spmd_builder_create(module);
        start_function(*state, module, builder);
        assert_non_null(spmd_builder_insert(builder, names[i]));
        spmd_builder_insert(builder, "func.return");
        assert_int_equal(spmd_module_print(module, 0, capture_text, &output), SPMD_ERROR_INPUT);
        assert_int_equal(spmd_module_lower(module, NULL, capture_text, &output), SPMD_ERROR_INPUT);
        assert_null(spmd_module_check(module, NULL));
        assert_failure(*state, SPMD_ERROR_INPUT, "");
    }
    assert_int_equal(output.length, 0);
}

static void a_failed_step_fails_the_insertion(void **state)
{
    spmd_module *other = parse(*state, faulty_program);
    spmd_module *module = spmd_module_create(*state);
    spmd_builder *builder = spmd_builder_create(module);
    spmd_builder_add_operand(builder, spmd_op_get_result(find_op(other, "spmd.commWorld"), 0));
    assert_failure(*state, SPMD_ERROR_MISUSE, "another module");
    assert_null(spmd_builder_insert(builder, "spmd.barrier"));
    assert_failure(*state, SPMD_ERROR_MISUSE, "earlier call");
    assert_null(spmd_builder_insert(builder, "spmd.barier"));
    assert_failure(*state, SPMD_ERROR_INPUT, "spmd.barier");
    assert_null(spmd_block_get_first_op(spmd_module_get_body(module)));
    assert_string_equal(spmd_op_get_name(spmd_builder_insert(builder, "my.op")), "my.op");
}

static void nesting_stops_at_the_limit(void **state)
{
    spmd_module *module = spmd_module_create(*state);
    spmd_builder *builder = spmd_builder_create(module);
    for (int depth = 0; depth < 100000; depth++) {
        spmd_builder_add_region(builder);
        spmd_op *op = spmd_builder_insert(builder, "my.nest");
        if (!op)
            break;
        spmd_builder_move_to_end(builder, spmd_region_add_block(module, spmd_op_get_region(op, 0)));
    }
    assert_failure(*state, SPMD_ERROR_INPUT, "limit");
}

static void erasing_needs_no_uses(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    spmd_op *comparison = find_op(module, "arith.cmpi");
    spmd_op *conditional = find_op(module, "scf.if");
    spmd_op *barrier = find_op(module, "spmd.barrier");
    spmd_builder *builder = spmd_builder_create(module);
    spmd_builder_move_before(builder, conditional);
    assert_ptr_equal(spmd_op_get_parent(barrier), conditional);
    assert_string_equal(spmd_value_get_name(spmd_op_get_operand(conditional, 0)), "is_root");

    spmd_op_erase(module, comparison);
    assert_failure(*state, SPMD_ERROR_MISUSE, "still used");
    assert_int_equal(spmd_op_erase(module, conditional), SPMD_OK);
    assert_int_equal(spmd_op_erase(module, comparison), SPMD_OK);
    spmd_op_erase(module, barrier);
    assert_failure(*state, SPMD_ERROR_MISUSE, "erased");
    assert_null(spmd_builder_insert(builder, "my.op"));
    assert_int_equal(spmd_op_erase(module, spmd_module_get_op(module)), SPMD_ERROR_MISUSE);
    assert_int_equal(spmd_report_get_verdict(spmd_module_check(module, NULL)),
                     SPMD_VERDICT_VERIFIED);
}

static void a_change_is_validated_again(void **state)
{
    spmd_module *module = parse(*state, faulty_program);
    spmd_op *barrier = find_op(module, "spmd.barrier");
    spmd_value *zero = spmd_op_get_result(find_op(module, "arith.constant"), 0);
    assert_int_equal(spmd_op_set_operand(module, barrier, 1, zero), SPMD_ERROR_MISUSE);
    assert_int_equal(spmd_op_set_operand(module, barrier, 0, zero), SPMD_OK);
    assert_int_equal(spmd_module_validate(module), SPMD_ERROR_INPUT);
    assert_int_equal(spmd_diagnostic_get_line(spmd_context_get_diagnostic(*state, 0)), 9);
}

static void attributes_give_back_their_data(void **state)
{
    static struct capture text;
    const spmd_attr *all = spmd_attr_parse(
        *state, "{flag = true, list = [2.5 : f32, @name], ranks = array<i32: 3, -1>}");
    int64_t integer = 0;
    double real = 0;
    assert_string_equal(spmd_attr_get_element_name(all, 1), "list");
    assert_true(spmd_attr_get_integer(spmd_attr_get_element(all, 0), &integer) && integer == 1);
    const spmd_attr *list = spmd_attr_get_element(all, 1);
    assert_true(spmd_attr_get_float(spmd_attr_get_element(list, 0), &real) && real == 2.5);
    assert_ptr_equal(spmd_attr_get_element(list, 0),
                     spmd_attr_create_float(*state, spmd_type_parse(*state, "f32"), 2.5));
    assert_ptr_equal(spmd_attr_get_element(list, 1), spmd_attr_create_symbol(*state, "name"));
    assert_null(spmd_attr_get_element(list, 2));
    const spmd_attr *ranks = spmd_attr_get_element(all, 2);
    assert_true(spmd_attr_get_integer_element(ranks, 1, &integer) && integer == -1);
    assert_false(spmd_attr_get_integer_element(ranks, 2, &integer));
    assert_false(spmd_attr_get_integer(list, &integer));
    assert_null(spmd_attr_create_integer(*state, spmd_type_parse(*state, "f64"), 1));

    const spmd_type *buffer = spmd_type_parse(*state, "memref<?xf64>");
    assert_int_equal(spmd_type_get_width(spmd_type_get_element(buffer)), 64);
    spmd_type_print(*state, buffer, capture_text, &text);
    spmd_attr_print(*state, spmd_attr_create_string(*state, "a\0b", 3), capture_text, &text);
    assert_string_equal(text.text, "memref<?xf64>\"a\\00b\"");
    assert_null(spmd_type_parse(*state, "memref<"));
    assert_failure(*state, SPMD_ERROR_INPUT, "");
}

static void attributes_are_set_and_removed(void **state)
{
    spmd_module *module = parse(*state, "\"my.op\"() <{size = 1 : i32}> : () -> ()");
    spmd_op *op = find_op(module, "my.op");
    const spmd_attr *two = spmd_attr_parse(*state, "2 : i32");
    spmd_op_set_attr(module, op, "size", two);
    assert_ptr_equal(spmd_op_get_attr(op, "size"), two);
    assert_null(spmd_op_get_attrs(op));
    spmd_op_set_attr(module, op, "size", NULL);
    assert_null(spmd_op_get_attr(op, "size"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_built_program_equals_its_text),
        CONTEXT_TEST(branches_pass_block_arguments),
        CONTEXT_TEST(an_invalid_module_goes_nowhere),
        CONTEXT_TEST(a_failed_step_fails_the_insertion),
        CONTEXT_TEST(nesting_stops_at_the_limit),
        CONTEXT_TEST(erasing_needs_no_uses),
        CONTEXT_TEST(a_change_is_validated_again),
        CONTEXT_TEST(attributes_give_back_their_data),
        CONTEXT_TEST(attributes_are_set_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
