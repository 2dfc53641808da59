/* What the parser puts in memory, and how it meets odd files, its limits and a lack of memory. */
#include "ir/spmd_ops.h"
#include "parser/parse.h"
#include "support/limits.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

struct check {
    void (*run)(struct spmd_context *context);
    struct spmd_context *context;
};

static void run_check(void *argument)
{
    struct check *check = argument;
    check->run(check->context);
}

static void in_new_context(void **state)
{
    struct check *check = *state;
    check->context = spmd_create_context(NULL, NULL);
    assert_true(spmd_guard(&check->context->heap, run_check, check));
    spmd_destroy_context(check->context);
}

static struct spmd_module *parse(struct spmd_context *context, const char *text)
{
    return spmd_parse_module(context, "input.mlir", text, strlen(text));
}

static struct spmd_op *first_op(struct spmd_context *context, const char *text)
{
    struct spmd_module *module = parse(context, text);
    assert_non_null(module);
    return module_body(module)->first;
}

static void assert_refused(struct spmd_context *context, const void *result, const char *cause)
{
    assert_null(result);
    assert_int_equal(context->diagnostics.list.count, 1);
    const char *message = POP(context->diagnostics.list)->message;
    if (!strstr(message, cause))
        fail_msg("'%s' does not say '%s'", message, cause);
}

static void assert_place(struct spmd_context *context, struct spmd_location location,
                         const char *expected)
{
    const char *path = spmd_source_of(context, location)->path->text;
    assert_string_equal(
        spmd_format(context->arena, "%s:%u:%u", path, location.line, location.column), expected);
}

static const char *repeated(struct spmd_context *context, const char *opening, const char *middle,
                            const char *closing, int times)
{
    struct spmd_text text = {.arena = context->arena};
    for (int i = 0; i < times; i++)
        append_string(&text, opening);
    append_string(&text, middle);
    for (int i = 0; i < times; i++)
        append_string(&text, closing);
    return spmd_finish_text(&text);
}

static void integers_are_sign_extended(struct spmd_context *context)
{
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {
        {"true", -1},
        {"1 : i1", -1},
        {"255 : i8", -1},
        {"-128 : i8", -128},
        {"0x7f : si8", 127},
        {"18446744073709551615", -1},
        {"-9223372036854775808 : index", INT64_MIN},
        {"-5 : i128", -5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct spmd_attr *attr = spmd_parse_attr(context, cases[i].text);
        assert_int_equal(attr->kind, ATTR_INTEGER);
        assert_int_equal(attr->integer, cases[i].value);
    }
    assert_int_equal(spmd_parse_attr(context, "9223372036854775808 : i128")->kind, ATTR_OPAQUE);
}

static void floats_are_rounded_to_their_type(struct spmd_context *context)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"0.1", 0.1},
        {"0.1 : f32", 0.1F},
        {"0.1 : f16", 0x1.998p-4},
        {"-0.0", -0.0},
        {"12.e+2", 1200},
        {"4.9406564584124654e-324", 0x1p-1074},
        {"1.0e99999999999999999999", INFINITY},
        {"65519.0 : f16", 65504},
        {"65520.0 : f16", INFINITY},
        {"0x0001 : f16", 0x1p-24},
        {"0xBFC00000 : f32", -1.5},
        {"0xFF800000 : f32", -INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(spmd_parse_attr(context, cases[i].text)->integer,
                         bits_of_real(cases[i].value));
    assert_int_equal(spmd_parse_attr(context, "0x7F800001 : f32")->integer, 0x7FF0000020000000);
}

static void spellings_of_one_type_are_one_type(struct spmd_context *context)
{
    static const char *const pairs[][2] = {
        {"memref<0x4xi8>", "memref < 0 x 4 x i8 >"},
        {"memref<?xf32>", "memref<?xf32, affine_map<(d0) -> (d0)>, 0>"},
        {"!llvm.struct<(ptr, array<2xi8>)>", "!llvm.struct<(!llvm.ptr, !llvm.array<2 x i8>)>"},
        {"!llvm.func<void ()>", "!llvm.func<!llvm.void ()>"},
        {"(i1) -> i8", "(i1) -> (i8)"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_non_null(spmd_parse_type(context, pairs[i][0]));
        assert_ptr_equal(spmd_parse_type(context, pairs[i][0]),
                         spmd_parse_type(context, pairs[i][1]));
    }
    assert_refused(context, spmd_parse_type(context, "i32 i32"), "expected the end of the text");
    assert_refused(context, spmd_parse_attr(context, ""), "expected an attribute");
}

static void the_short_form_gets_all_results(struct spmd_context *context)
{
    struct spmd_op *world = first_op(context, "%w = spmd.commWorld()\n"
                                              "%r = spmd.barrier(%w) {isBlocking = false}\n"
                                              "spmd.barrier(%w)");
    struct spmd_op *started = world->next;
    assert_int_equal(started->result_count, 2);
    assert_string_equal(spmd_result_for(started, ROLE_REQUEST)->name->text, "r");
    assert_true(type_is_handle(op_result(started, 1)->type, HANDLE_ERROR));
    assert_null(op_result(started, 1)->name);
    assert_int_equal(started->next->result_count, 1);
    assert_null(started->next->attributes);
}

static void names_resolve_forwards_and_within_functions(struct spmd_context *context)
{
    struct spmd_op *use = first_op(context, "\"t.use\"(%x#1, %x) : (i8, i1) -> ()\n"
                                            "func.func @f(%x: i32) { return %x : i32 }\n"
                                            "%x:2 = \"t.define\"() : () -> (i1, i8)");
    struct spmd_op *definition = use->next->next;
    assert_ptr_equal(op_operand(use, 0), op_result(definition, 1));
    assert_ptr_equal(op_operand(use, 1), op_result(definition, 0));
    assert_string_equal(op_result(definition, 1)->name->text, "x");
    const struct spmd_block *body = op_body(use->next, 0);
    assert_ptr_equal(op_operand(body->first, 0), body->arguments[0]);
}

static void locations_give_their_first_file_position(struct spmd_context *context)
{
    struct spmd_op *op = first_op(context, "spmd.init() loc(#a)\n"
                                           "spmd.init() loc(callsite(\"f\"(#b) at #a))\n"
                                           "  spmd.init() loc(unknown)\n"
                                           "#a = loc(\"a.c\":1:2)\n#b = loc(\"b.c\":3:4)");
    assert_place(context, op->location, "a.c:1:2");
    assert_true(op->has_written_location);
    assert_null(op->extra);
    op = op->next;
    assert_place(context, op->location, "b.c:3:4");
    assert_string_equal(op->extra->location->text->text,
                        "loc(callsite(\"f\"(\"b.c\":3:4) at \"a.c\":1:2))");
    assert_place(context, op->next->location, "input.mlir:3:3");
    assert_false(op->next->has_written_location);
}

static void files_from_other_editors_read_alike(struct spmd_context *context)
{
    struct spmd_op *op =
        first_op(context, "\xEF\xBB\xBFspmd.init()\t// gr\xC3\xBC\xC3\x9F\r\n"
                          "\tprintf.print_format \"\xC3\xA9\\n\" // \rspmd.init()");
    assert_place(context, op->location, "input.mlir:1:1");
    assert_place(context, op->next->location, "input.mlir:2:2");
    assert_string_equal(op_attr(op->next, "format_str")->text->text, "\xC3\xA9\n");
    assert_non_null(op->next->next);
}

static void other_files_get_their_cause(struct spmd_context *context)
{
    assert_refused(context, parse(context, ""), "empty");
    assert_refused(context, parse(context, "\xEF\xBB\xBF \r\n"), "empty");
    assert_refused(context, parse(context, "\xFF\xFEm"), "UTF-16");
    assert_refused(context, parse(context, "ML\xEFR"), "bytecode");
    assert_refused(context, spmd_parse_module(context, "a.out", "\177ELF\0\1", 6), "binary");
}

static void limits_are_reached_and_named(struct spmd_context *context)
{
    const char *opening = "\"t.op\"() ({";
    const char *closing = "}) : () -> ()";
    assert_non_null(
        parse(context, repeated(context, opening, "", closing, DEFAULT_REGION_DEPTH - 1)));
    assert_refused(context,
                   parse(context, repeated(context, opening, "", closing, DEFAULT_REGION_DEPTH)),
                   "limit of 2048");
    assert_non_null(spmd_parse_attr(context, repeated(context, "[", "", "]", MAX_TYPE_DEPTH)));
    static const char *const nests[][3] = {
        {"[", "", "]"}, {"memref<", "i1", ">"}, {"{a = ", "1", "}"}, {"tuple<", "", ">"}};
    static const int depths[] = {MAX_TYPE_DEPTH + 1, 100000};
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        for (size_t j = 0; j < COUNT_OF(depths); j++) {
            const char *text = repeated(context, nests[i][0], nests[i][1], nests[i][2], depths[j]);
            assert_refused(context, spmd_parse_attr(context, text), "limit of 128");
        }
    }
    const char *shape = repeated(context, "1x", "i8", "", MAX_MEMREF_RANK);
    assert_non_null(spmd_parse_type(context, spmd_format(context->arena, "memref<%s>", shape)));
    assert_refused(context,
                   spmd_parse_type(context, spmd_format(context->arena, "memref<1x%s>", shape)),
                   "limit of 32");
}

static void aliases_cannot_double_without_end(struct spmd_context *context)
{
    struct spmd_text text = {.arena = context->arena};
    append_string(&text, "#a0 = 1\n");
    for (int i = 0; i < 64; i++)
        spmd_append_format(&text, "#a%d = [#a%d, #a%d]\n", i + 1, i, i);
    assert_refused(context, parse(context, spmd_finish_text(&text)), "aliases expand");
}

static void *ration(void *user, void *block, size_t size)
{
    int *remaining = user;
    if (!size) {
        free(block);
        return NULL;
    }
    return (*remaining)-- > 0 ? realloc(block, size) : NULL;
}

/* Deep enough for the grammar's stack to grow. */
static void parse_deep_module(void *context)
{
    assert_non_null(parse(context, repeated(context, "scf.execute_region {", "", "}", 300)));
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    int failures = 0;
    for (bool is_read = false; !is_read; failures += !is_read) {
        int remaining = failures;
        struct spmd_context *context = spmd_create_context(ration, &remaining);
        is_read = context && spmd_guard(&context->heap, parse_deep_module, context);
        spmd_destroy_context(context);
    }
    assert_true(failures > 10);
}

#define CHECK(function)                                                                            \
    {                                                                                              \
#function, in_new_context, NULL, NULL, &(struct check)                                     \
        {                                                                                          \
            function, NULL                                                                         \
        }                                                                                          \
    }

int main(void)
{
    /* The results must hold in the user's locale, which may have a decimal comma. */
    (void)setlocale(LC_ALL, "");
    const struct CMUnitTest tests[] = {
        CHECK(integers_are_sign_extended),
        CHECK(floats_are_rounded_to_their_type),
        CHECK(spellings_of_one_type_are_one_type),
        CHECK(the_short_form_gets_all_results),
        CHECK(names_resolve_forwards_and_within_functions),
        CHECK(locations_give_their_first_file_position),
        CHECK(files_from_other_editors_read_alike),
        CHECK(other_files_get_their_cause),
        CHECK(limits_are_reached_and_named),
        CHECK(aliases_cannot_double_without_end),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
