/* Reading, checking and printing modules for the unit tests of the transforms. */
#include "tests/transforms/harness.h"

#include "ir/print.h"
#include "ir/validate.h"
#include "parser/parse.h"

int create_context(void **state)
{
    *state = spmd_create_context(NULL, NULL);
    return *state ? 0 : -1;
}

int destroy_context(void **state)
{
    spmd_destroy_context(*state);
    return 0;
}

static void fail_with_diagnostic(const struct spmd_context *context)
{
    const struct spmd_diagnostic *first = context->diagnostics.list.items[0];
    fail_msg("%u:%u: %s", first->location.line, first->location.column, first->message);
}

void expect_valid(struct spmd_module *module)
{
    if (!spmd_validate(module))
        fail_with_diagnostic(module->context);
}

struct spmd_module *read_module(struct spmd_context *context, const char *path, const char *text)
{
    struct spmd_module *module = spmd_parse_module(context, path, text, strlen(text));
    if (module)
        expect_valid(module);
    else
        fail_with_diagnostic(context);
    return module;
}

static bool append_output(void *text, const char *bytes, size_t length)
{
    append_bytes(text, bytes, length);
    return true;
}

const char *module_text(const struct spmd_module *module)
{
    struct spmd_text text = {.arena = module->context->arena};
    assert_true(spmd_print_module(module, false, append_output, &text));
    return spmd_finish_text(&text);
}

size_t count_ops(const struct spmd_module *module, enum op_kind kind)
{
    size_t count = 0;
    FOR_EACH_NESTED_OP (op, module->op)
        count += op->kind == kind;
    return count;
}
