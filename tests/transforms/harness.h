/* What the unit tests of the transforms share. */
#ifndef SPMD_TESTS_TRANSFORMS_HARNESS_H
#define SPMD_TESTS_TRANSFORMS_HARNESS_H

#include "ir/ir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* cmocka fixtures, whose state is a context. */
int create_context(void **state);
int destroy_context(void **state);

/* These fail the test, with the reason, if the module is not valid. */
struct spmd_module *read_module(struct spmd_context *context, const char *path, const char *text);
void expect_valid(struct spmd_module *module);

const char *module_text(const struct spmd_module *module);
size_t count_ops(const struct spmd_module *module, enum op_kind kind);

#endif
