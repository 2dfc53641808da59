/* Arithmetic at its edges. Operands and results are written as attributes. */
#include "tests/ir/modules.h"

#include "ir/evaluate.h"

#define MIN64 "-9223372036854775808"
#define NAN64 "0x7FF8000000000000 : f64"

struct example {
    enum op_kind kind;
    const char *operands;
    const char *results;
    int mode;
};

static const struct example defined[] = {
    {OP_ADDI, "127 : i8, 1 : i8", .results = "-128 : i8"},
    {OP_SUBI, MIN64 ", 1", .results = "9223372036854775807"},
    {OP_MULI, "true, true", .results = "true"},
    {OP_DIVSI, "-7, 2", .results = "-3"},
    {OP_DIVUI, "-1 : i8, 2 : i8", .results = "127 : i8"},
    {OP_CEILDIVSI, "-7, -2", .results = "4"},
    {OP_CEILDIVSI, "-7, 2", .results = "-3"},
    {OP_CEILDIVUI, "-1, 2", .results = MIN64},
    {OP_FLOORDIVSI, "7, -2", .results = "-4"},
    {OP_REMSI, "-7, 2", .results = "-1"},
    {OP_REMSI, MIN64 ", -1", .results = "0"},
    {OP_REMUI, "-1 : i8, 10 : i8", .results = "5 : i8"},
    {OP_SHLI, "1 : i8, 7 : i8", .results = "-128 : i8"},
    {OP_SHRSI, "-128 : i8, 7 : i8", .results = "-1 : i8"},
    {OP_SHRUI, "-128 : i8, 7 : i8", .results = "1 : i8"},
    {OP_MAXUI, "-1 : i8, 1 : i8", .results = "-1 : i8"},
    {OP_MINSI, "-1 : i8, 1 : i8", .results = "-1 : i8"},
    {OP_IPOWI, "3 : i8, 5 : i8", .results = "-13 : i8"},
    {OP_IPOWI, "-1, -3", .results = "-1"},
    {OP_IPOWI, "2, -1", .results = "0"},
    {OP_ABSI, MIN64, .results = MIN64},
    {OP_CTLZ, "0 : i16", .results = "16 : i16"},
    {OP_CTLZ, "1 : i16", .results = "15 : i16"},
    {OP_CTTZ, MIN64, .results = "63"},
    {OP_CTPOP, "-1 : i8", .results = "8 : i8"},
    {OP_ADDUI_EXTENDED, "-1 : i8, 2 : i8", .results = "1 : i8, true"},
    {OP_MULUI_EXTENDED, "-1, -1", .results = "1, -2"},
    {OP_MULSI_EXTENDED, MIN64 ", 3", .results = MIN64 ", -2"},
    {OP_MULSI_EXTENDED, "-549755813888 : i40, -549755813888 : i40",
     .results = "0 : i40, 274877906944 : i40"},
    {OP_CMPI, "-1 : i8, 1 : i8", "true", CMP_UGT},
    {OP_CMPI, "true, false", "true", CMP_SLT},
    {OP_CMPF, NAN64 ", 1.0", "false", FCMP_ONE},
    {OP_CMPF, NAN64 ", 1.0", "true", FCMP_ULT},
    {OP_CMPF, "0.0, -0.0", "true", FCMP_OEQ},
    {OP_ADDF, "16777216.0 : f32, 1.0 : f32", .results = "16777216.0 : f32"},
    {OP_REMF, "-7.0, 4.0", .results = "-3.0"},
    {OP_MAXIMUMF, "1.0, " NAN64, .results = NAN64},
    {OP_MAXNUMF, NAN64 ", 1.0", .results = "1.0"},
    {OP_MAXIMUMF, "-0.0, 0.0", .results = "0.0"},
    {OP_MINIMUMF, "0.0, -0.0", .results = "-0.0"},
    {OP_ROUND, "2.5", .results = "3.0"},
    {OP_ROUNDEVEN, "2.5", .results = "2.0"},
    {OP_FMA, "4097.0 : f32, 4097.0 : f32, -16785408.0 : f32", .results = "1.0 : f32"},
    {OP_CLAMPF, "5.0, 1.0, 2.0", .results = "2.0"},
    {OP_SINCOS, "0.0", .results = "0.0, 1.0"},
    {OP_FPOWI, "-1.0, 9007199254740993", .results = "-1.0"},
    {OP_ISNORMAL, "1.0e-40 : f32", .results = "false"},
    {OP_EXTUI, "true", .results = "1 : i8"},
    {OP_EXTSI, "true", .results = "-1 : i8"},
    {OP_TRUNCI, "384", .results = "-128 : i8"},
    {OP_INDEX_CASTUI, "-1 : i32", .results = "4294967295 : index"},
    {OP_UITOFP, "-1", .results = "18446744073709551616.0"},
    /* By way of a double, this would round down. */
    {OP_SITOFP, "1152921573326323713", .results = "1152921642045800448.0 : f32"},
    {OP_FPTOSI, "-128.9", .results = "-128 : i8"},
    {OP_FPTOUI, "-0.9", .results = "0 : i8"},
    {OP_BITCAST, "-1.0 : f32", .results = "0xBF800000 : i32"},
    {OP_BITCAST, "0x7FA00001 : i32", .results = "0x7FA00001 : f32"},
    {OP_BITCAST, "0x7FA00001 : f32", .results = "0x7FA00001 : i32"},
    {OP_TRUNCF, "16777217.0", "16777216.0 : f32", 0},
    {OP_TRUNCF, "-16777217.0", "-16777218.0 : f32", 1},
    {OP_TRUNCF, "16777217.0", "16777218.0 : f32", 2},
    {OP_TRUNCF, "1.0e+300", "3.40282347e+38 : f32", 3},
    {OP_TRUNCF, "16777217.0", "16777218.0 : f32", 4},
};

static const struct example poison[] = {
    {OP_SHLI, "1 : i8, 8 : i8", .results = "0 : i8"},
    {OP_SHRSI, "1, -1", .results = "0"},
    {OP_FPTOSI, "9223372036854775808.0", .results = "0"},
    {OP_FPTOSI, NAN64, .results = "0"},
    {OP_FPTOUI, "-1.0", .results = "0"},
    {OP_CLAMPF, "1.0, 2.0, 1.0", .results = "0.0"},
};

static const struct example undefined[] = {
    {OP_DIVSI, "-128 : i8, -1 : i8", .results = "0 : i8"},
    {OP_FLOORDIVSI, MIN64 ", -1", .results = "0"},
    {OP_REMSI, "1, 0", .results = "0"},
    {OP_DIVUI, "1, 0", .results = "0"},
    {OP_IPOWI, "0, -1", .results = "0"},
};

static const struct example unsupported[] = {
    {OP_ADDI, "1 : i128, 1 : i128", .results = "0 : i128"},
    {OP_TRUNCF, "1.0", .results = "0.0 : f16"},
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
