/* Arithmetic at its edges. Operands and results are written as attributes. */
#include "tests/ir/modules.h"

#include "ir/evaluate.h"

#define MIN64 "-9223372036854775808"
#define NAN64 "0x7FF8000000000000 : f64"

struct example {
    enum op_kind kind;
    int mode; /* The predicate or the rounding mode. */
    const char *operands;
    const char *results;
};

static const struct example defined[] = {
    {OP_ADDI, 0, "127 : i8, 1 : i8", "-128 : i8"},
    {OP_SUBI, 0, MIN64 ", 1", "9223372036854775807"},
    {OP_MULI, 0, "true, true", "true"},
    {OP_DIVSI, 0, "-7, 2", "-3"},
    {OP_DIVUI, 0, "-1 : i8, 2 : i8", "127 : i8"},
    {OP_CEILDIVSI, 0, "-7, -2", "4"},
    {OP_CEILDIVSI, 0, "-7, 2", "-3"},
    {OP_CEILDIVUI, 0, "-1, 2", MIN64},
    {OP_FLOORDIVSI, 0, "7, -2", "-4"},
    {OP_REMSI, 0, "-7, 2", "-1"},
    {OP_REMSI, 0, MIN64 ", -1", "0"},
    {OP_REMUI, 0, "-1 : i8, 10 : i8", "5 : i8"},
    {OP_SHLI, 0, "1 : i8, 7 : i8", "-128 : i8"},
    {OP_SHRSI, 0, "-128 : i8, 7 : i8", "-1 : i8"},
    {OP_SHRUI, 0, "-128 : i8, 7 : i8", "1 : i8"},
    {OP_MAXUI, 0, "-1 : i8, 1 : i8", "-1 : i8"},
    {OP_MINSI, 0, "-1 : i8, 1 : i8", "-1 : i8"},
    {OP_IPOWI, 0, "3 : i8, 5 : i8", "-13 : i8"},
    {OP_IPOWI, 0, "-1, -3", "-1"},
    {OP_IPOWI, 0, "2, -1", "0"},
    {OP_ABSI, 0, MIN64, MIN64},
    {OP_CTLZ, 0, "0 : i16", "16 : i16"},
    {OP_CTLZ, 0, "1 : i16", "15 : i16"},
    {OP_CTTZ, 0, MIN64, "63"},
    {OP_CTPOP, 0, "-1 : i8", "8 : i8"},
    {OP_ADDUI_EXTENDED, 0, "-1 : i8, 2 : i8", "1 : i8, true"},
    {OP_MULUI_EXTENDED, 0, "-1, -1", "1, -2"},
    {OP_MULSI_EXTENDED, 0, MIN64 ", 3", MIN64 ", -2"},
    {OP_MULSI_EXTENDED, 0, "-549755813888 : i40, -549755813888 : i40",
     "0 : i40, 274877906944 : i40"},
    {OP_CMPI, CMP_UGT, "-1 : i8, 1 : i8", "true"},
    {OP_CMPI, CMP_SLT, "true, false", "true"},
    {OP_CMPF, FCMP_ONE, NAN64 ", 1.0", "false"},
    {OP_CMPF, FCMP_ULT, NAN64 ", 1.0", "true"},
    {OP_CMPF, FCMP_OEQ, "0.0, -0.0", "true"},
    {OP_ADDF, 0, "16777216.0 : f32, 1.0 : f32", "16777216.0 : f32"},
    {OP_REMF, 0, "-7.0, 4.0", "-3.0"},
    {OP_MAXIMUMF, 0, "1.0, " NAN64, NAN64},
    {OP_MAXNUMF, 0, NAN64 ", 1.0", "1.0"},
    {OP_MAXIMUMF, 0, "-0.0, 0.0", "0.0"},
    {OP_MINIMUMF, 0, "0.0, -0.0", "-0.0"},
    {OP_ROUND, 0, "2.5", "3.0"},
    {OP_ROUNDEVEN, 0, "2.5", "2.0"},
    {OP_FMA, 0, "4097.0 : f32, 4097.0 : f32, -16785408.0 : f32", "1.0 : f32"},
    {OP_CLAMPF, 0, "5.0, 1.0, 2.0", "2.0"},
    {OP_SINCOS, 0, "0.0", "0.0, 1.0"},
    {OP_FPOWI, 0, "-1.0, 9007199254740993", "-1.0"},
    {OP_ISNORMAL, 0, "1.0e-40 : f32", "false"},
    {OP_EXTUI, 0, "true", "1 : i8"},
    {OP_EXTSI, 0, "true", "-1 : i8"},
    {OP_TRUNCI, 0, "384", "-128 : i8"},
    {OP_INDEX_CASTUI, 0, "-1 : i32", "4294967295 : index"},
    {OP_UITOFP, 0, "-1", "18446744073709551616.0"},
    /* By way of a double, this would round down. */
    {OP_SITOFP, 0, "1152921573326323713", "1152921642045800448.0 : f32"},
    {OP_FPTOSI, 0, "-128.9", "-128 : i8"},
    {OP_FPTOUI, 0, "-0.9", "0 : i8"},
    {OP_BITCAST, 0, "-1.0 : f32", "0xBF800000 : i32"},
    {OP_BITCAST, 0, "0x7FA00001 : i32", "0x7FA00001 : f32"},
    {OP_BITCAST, 0, "0x7FA00001 : f32", "0x7FA00001 : i32"},
    {OP_TRUNCF, 0, "16777217.0", "16777216.0 : f32"},
    {OP_TRUNCF, 1, "-16777217.0", "-16777218.0 : f32"},
    {OP_TRUNCF, 2, "16777217.0", "16777218.0 : f32"},
    {OP_TRUNCF, 3, "1.0e+300", "3.40282347e+38 : f32"},
    {OP_TRUNCF, 4, "16777217.0", "16777218.0 : f32"},
};

static const struct example poison[] = {
    {OP_SHLI, 0, "1 : i8, 8 : i8", "0 : i8"},
    {OP_SHRSI, 0, "1, -1", "0"},
    {OP_FPTOSI, 0, "9223372036854775808.0", "0"},
    {OP_FPTOSI, 0, NAN64, "0"},
    {OP_FPTOUI, 0, "-1.0", "0"},
    {OP_CLAMPF, 0, "1.0, 2.0, 1.0", "0.0"},
};

static const struct example undefined[] = {
    {OP_DIVSI, 0, "-128 : i8, -1 : i8", "0 : i8"},
    {OP_FLOORDIVSI, 0, MIN64 ", -1", "0"},
    {OP_REMSI, 0, "1, 0", "0"},
    {OP_DIVUI, 0, "1, 0", "0"},
    {OP_IPOWI, 0, "0, -1", "0"},
};

static const struct example unsupported[] = {
    {OP_ADDI, 0, "1 : i128, 1 : i128", "0 : i128"},
    {OP_TRUNCF, 0, "1.0", "0.0 : f16"},
};

static const struct spmd_attr *read_list(struct spmd_context *context, const char *text)
{
    const struct spmd_attr *list =
        spmd_parse_attr(context, spmd_format(context->arena, "[%s]", text));
    assert_non_null(list);
    return list;
}

static void check(struct spmd_context *context, const struct example *examples, size_t count,
                  enum evaluation outcome)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        const struct spmd_attr *inputs = read_list(context, example->operands);
        const struct spmd_attr *expected = read_list(context, example->results);
        struct scalar_op op = {example->kind, example->mode, inputs->elements[0]->type,
                               expected->elements[0]->type};
        int64_t operands[3] = {0};
        int64_t results[2] = {1, 1};
        for (uint32_t i = 0; i < inputs->count; i++)
            operands[i] = inputs->elements[i]->integer;
        bool agrees = spmd_evaluate(&op, operands, results) == outcome;
        for (uint32_t i = 0; i < expected->count; i++)
            agrees = agrees && results[i] == expected->elements[i]->integer;
        if (!agrees)
            fail_msg("%s %s", spmd_op_table[example->kind].name, example->operands);
    }
}

static void examples_give_their_results(void **state)
{
    check(*state, defined, COUNT_OF(defined), EVALUATED);
    check(*state, poison, COUNT_OF(poison), EVALUATED_POISON);
    check(*state, undefined, COUNT_OF(undefined), EVALUATED_UNDEFINED);
    check(*state, unsupported, COUNT_OF(unsupported), EVALUATED_UNSUPPORTED);
}

static void every_scalar_operation_has_a_meaning(void **state)
{
    const struct spmd_type *type = spmd_float_type(*state, 32);
    for (int kind = 0; kind < OP_KIND_COUNT; kind++) {
        struct scalar_op op = {(enum op_kind)kind, 0, type, type};
        int64_t values[3] = {0};
        bool has_meaning = spmd_evaluate(&op, values, values) != EVALUATED_UNSUPPORTED;
        assert_int_equal(has_meaning, (spmd_op_table[kind].traits & SCALAR) != 0);
    }
}

static void decoding_finds_the_predicate(void **state)
{
    struct spmd_module *module =
        read_valid(*state, "func.func @f(%a: f32) { %b = arith.cmpf uge, %a, %a : f32 return }");
    struct scalar_op op = spmd_decode_scalar(op_body(module_body(module)->first, 0)->first);
    assert_int_equal(op.predicate, FCMP_UGE);
    assert_int_equal(op.operand_type->width, 32);
    assert_int_equal(op.result_type->width, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(examples_give_their_results),
        CONTEXT_TEST(every_scalar_operation_has_a_meaning),
        CONTEXT_TEST(decoding_finds_the_predicate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
