/* Modules for unit tests to work on. */
#ifndef SPMD_TESTS_IR_MODULES_H
#define SPMD_TESTS_IR_MODULES_H

#include "ir/builder.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "parser/parse.h"
#include "tests/support/unit.h"

static inline struct spmd_module *read_valid(struct spmd_context *context, const char *text)
{
    struct spmd_module *module = spmd_parse_module(context, "test.mlir", text, strlen(text));
    if (!module || !spmd_validate(module))
        fail_msg("%s, in:\n%s", LAST(context->diagnostics.list)->message, text);
    return module;
}

static inline bool collect(void *text, const char *bytes, size_t length)
{
    append_bytes(text, bytes, length);
    return true;
}

static inline const char *printed(const struct spmd_module *module, bool generic)
{
    struct spmd_text text = {.arena = module->arena};
    assert_true(spmd_print_module(module, generic, collect, &text));
    return spmd_finish_text(&text);
}

/* A builder at the start of the only function of a new module. */
static inline struct ir_builder start_function(struct spmd_context *context)
{
    struct spmd_module *module = read_valid(context, "func.func @f() { return }");
    return spmd_builder_before(module, op_body(module_body(module)->first, 0)->first);
}

/* Adds an unknown operation, and moves the builder into its region. */
static inline struct spmd_op *enter_region(struct ir_builder *builder)
{
    struct spmd_module *module = builder->module;
    struct spmd_op *op = spmd_build(builder, OP_UNKNOWN, &(struct op_parts){.region_count = 1});
    spmd_ensure_extra(module, op)->name = intern_string(module->context, "other.region");
    builder->block = spmd_create_block(module);
    builder->before = NULL;
    spmd_append_block(op_region(op, 0), builder->block);
    return op;
}

static inline struct spmd_value *build_number(struct ir_builder *builder, int64_t number)
{
    return spmd_build_integer(builder, spmd_integer_type(builder->module->context, 32), number);
}

static inline struct spmd_value *build_sum(struct ir_builder *builder, struct spmd_value *left,
                                           struct spmd_value *right)
{
    return spmd_build_value(builder, OP_ADDI, left->type, (struct spmd_value *[]){left, right}, 2);
}

#endif
