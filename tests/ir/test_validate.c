/* Faults that the parser lets no text have, but that the builder can make. */
#include "tests/ir/modules.h"

#include "support/limits.h"

static void assert_refused(struct spmd_module *module, const char *piece)
{
    module->context->diagnostics.list.count = 0;
    assert_false(spmd_validate(module));
    const char *message = module->context->diagnostics.list.items[0]->message;
    if (!strstr(message, piece))
        fail_msg("\"%s\" lacks \"%s\"", message, piece);
}

static void missing_parts(void **state)
{
    struct ir_builder builder = start_function(*state);
    struct spmd_value *one = build_number(&builder, 1);
    struct spmd_value *sum = build_sum(&builder, one, one);
    spmd_set_operand(sum->op, 1, NULL);
    assert_refused(builder.module, "has no value for operand 2");
    sum->type = NULL;
    assert_refused(builder.module, "without a type");
    spmd_erase_op(sum->op);
    spmd_erase_op(builder.before);
    spmd_insert_op(builder.block, NULL, spmd_create_op(builder.module, OP_BR, 0, 0, 0, 1));
    assert_refused(builder.module, "branches to a block that is not in its region");
}

static void values_out_of_reach(void **state)
{
    struct ir_builder builder = start_function(*state);
    struct ir_builder inner = builder;
    struct ir_builder foreign = start_function(*state);
    struct ir_builder top = {.module = builder.module, .block = module_body(builder.module)};
    struct spmd_value *erased = build_number(&builder, 1);
    enter_region(&inner);
    struct spmd_op *sum = build_sum(&builder, erased, erased)->op;
    spmd_erase_op(erased->op);
    assert_refused(builder.module, "outside the region that defines it");
    spmd_replace_uses(erased, build_number(&inner, 2));
    assert_refused(builder.module, "outside the region that defines it");
    spmd_replace_uses(op_operand(sum, 0), build_number(&foreign, 3));
    assert_refused(builder.module, "outside the region that defines it");
    spmd_replace_uses(op_operand(sum, 0), build_number(&top, 4));
    assert_refused(builder.module, "which is defined outside the 'func.func'");
}

static void regions_nest_up_to_the_limit(void **state)
{
    struct ir_builder builder = start_function(*state);
    for (int depth = 1; depth < DEFAULT_REGION_DEPTH; depth++)
        enter_region(&builder);
    assert_true(spmd_validate(builder.module));
    assert_non_null(strstr(printed(builder.module, false), "return"));
    enter_region(&builder);
    assert_refused(builder.module, "is nested too deeply");
}

static void assert_type_refused(struct spmd_context *context, const struct spmd_type *type,
                                const char *piece)
{
    struct ir_builder builder = start_function(context);
    spmd_build_undefined(&builder, spmd_intern_type(context, type));
    assert_refused(builder.module, piece);
}

static const struct spmd_type *nest(struct spmd_context *context, int depth, uint32_t members)
{
    const struct spmd_type *type = spmd_index_type(context);
    for (int i = 1; i < depth; i++) {
        const struct spmd_type *pair[] = {type, type};
        type = spmd_intern_type(
            context, &(struct spmd_type){TYPE_FUNCTION, .members = pair, .member_count = members});
    }
    return type;
}

static void types_beyond_the_limits(void **state)
{
    int64_t shape[MAX_MEMREF_RANK + 1] = {-1};
    struct spmd_type memref = {TYPE_MEMREF, .element = spmd_index_type(*state), .shape = shape,
                               .rank = MAX_MEMREF_RANK + 1};
    assert_type_refused(*state, &memref, "too many dimensions");
    memref.rank = 1;
    assert_type_refused(*state, &memref, "a negative size");
    memref.rank = 0;
    memref.layout = spmd_parse_attr(*state, "strided<[1]>");
    assert_type_refused(*state, &memref, "one stride for each size");
    assert_type_refused(*state, nest(*state, MAX_TYPE_DEPTH + 1, 1), "nested too deeply");
    assert_type_refused(*state, nest(*state, 64, 2), "too many parts");
}

static void attributes_that_contradict_their_types(void **state)
{
    const struct spmd_attr faulty[] = {
        {ATTR_INTEGER, .type = spmd_pointer_type(*state)},
        {ATTR_FLOAT, .type = spmd_index_type(*state)},
        {ATTR_DENSE, 2, spmd_parse_type(*state, "memref<3xi8>"), .integers = (int64_t[]){1, 2}},
    };
    struct ir_builder builder = start_function(*state);
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        spmd_set_attr(builder.module, builder.before, "a", spmd_intern_attr(*state, &faulty[i]));
        assert_refused(builder.module, "does not fit its type");
    }
}

static void errors_are_few_and_located(void **state)
{
    struct spmd_context *context = *state;
    struct ir_builder builder = start_function(context);
    builder.location = (struct spmd_location){0, 0, 0};
    for (int i = 0; i < 100; i++)
        spmd_build(&builder, OP_ADDI, &(struct op_parts){0});
    assert_refused(builder.module, "needs 2 operands");
    assert_int_equal(context->diagnostics.list.count, 20);
    assert_int_equal(LAST(context->diagnostics.list)->location.line, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(missing_parts),
        CONTEXT_TEST(values_out_of_reach),
        CONTEXT_TEST(regions_nest_up_to_the_limit),
        CONTEXT_TEST(types_beyond_the_limits),
        CONTEXT_TEST(attributes_that_contradict_their_types),
        CONTEXT_TEST(errors_are_few_and_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
