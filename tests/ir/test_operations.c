/* The builder, use lists, and changes to blocks. */
#include "tests/ir/modules.h"

#include "ir/properties.h"
#include "ir/query.h"

static size_t count_uses(const struct spmd_value *value)
{
    size_t count = 0;
    FOR_EACH_USE (use, value) {
        assert_ptr_equal(use->value, value);
        assert_ptr_equal(*use->link, use);
        count++;
    }
    return count;
}

static void uses_follow_operands(void **state)
{
    struct ir_builder builder = start_function(*state);
    struct spmd_value *one = build_number(&builder, 1);
    struct spmd_value *two = build_number(&builder, 2);
    struct spmd_op *sum = build_sum(&builder, one, one)->op;
    build_sum(&builder, one, two);
    assert_int_equal(count_uses(one), 3);
    spmd_set_operand(sum, 1, two);
    assert_int_equal(count_uses(one), 2);
    spmd_set_operands(builder.module, sum, (struct spmd_value *[]){two, two, one}, 3);
    assert_int_equal(count_uses(two), 3);
    spmd_replace_uses(one, two);
    spmd_replace_uses(two, two);
    assert_int_equal(count_uses(one), 0);
    assert_int_equal(count_uses(two), 5);
    assert_ptr_equal(op_operand(sum, 2), two);
}

static void erasing_drops_the_uses_inside(void **state)
{
    struct ir_builder builder = start_function(*state);
    struct spmd_value *one = build_number(&builder, 1);
    struct spmd_op *outer = enter_region(&builder);
    enter_region(&builder);
    build_sum(&builder, one, one);
    spmd_erase_op(outer);
    assert_int_equal(count_uses(one), 0);
    assert_int_equal(one->op->next->kind, OP_RETURN);
    assert_ptr_equal(one->op->next->previous, one->op);
}

static void the_walk_passes_empty_regions_and_blocks(void **state)
{
    struct spmd_module *module = read_valid(
        *state, "\"t.a\"() ({}, {^empty:}, {\"t.b\"() ({\"t.c\"() : () -> ()}) : () -> ()}, {})"
                " : () -> () \"t.d\"() : () -> ()");
    struct spmd_text names = {.arena = module->arena};
    FOR_EACH_NESTED_OP (op, module->op)
        append_string(&names, op_name(op));
    assert_string_equal(spmd_finish_text(&names), "t.at.bt.ct.d");
}

static void arguments_keep_their_addresses(void **state)
{
    struct ir_builder builder = start_function(*state);
    struct spmd_value *added[9];
    for (uint32_t i = 0; i < COUNT_OF(added); i++)
        added[i] = spmd_add_argument(builder.module, builder.block, spmd_index_type(*state));
    assert_memory_equal(builder.block->arguments, added, sizeof added);
    assert_int_equal(added[8]->index, 8);
}

static void built_constants_wrap(void **state)
{
    struct ir_builder builder = start_function(*state);
    int64_t number = 0;
    assert_true(spmd_constant_integer(build_number(&builder, UINT32_MAX), &number));
    assert_int_equal(number, -1);
    assert_true(spmd_validate(builder.module));
}

/* The printer relies on the order to give MLIR's. */
static void properties_are_sorted(void **state)
{
    struct spmd_context *context = *state;
    struct property_cache cache = {.context = context, .arena = context->arena};
    for (int kind = 0; kind < OP_KIND_COUNT; kind++) {
        struct property_list list = list_properties(&cache, (enum op_kind)kind);
        for (uint32_t i = 1; i < list.count; i++)
            assert_true(strcmp(list.items[i - 1].name->text, list.items[i].name->text) < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(uses_follow_operands),
        CONTEXT_TEST(erasing_drops_the_uses_inside),
        CONTEXT_TEST(the_walk_passes_empty_regions_and_blocks),
        CONTEXT_TEST(arguments_keep_their_addresses),
        CONTEXT_TEST(built_constants_wrap),
        CONTEXT_TEST(properties_are_sorted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
