/* IR as text. Reading what is printed and printing again gives the same text. */
#ifndef SPMD_IR_PRINT_H
#define SPMD_IR_PRINT_H

#include "ir/ir.h"

/* Takes the next piece of output. Returns false to stop. */
typedef bool text_sink(void *user, const char *bytes, size_t length);

/* The module must be valid. Returns false if the sink did. */
bool spmd_print_module(const struct spmd_module *module, bool generic, text_sink *sink, void *user);

void spmd_append_type(struct spmd_text *text, const struct spmd_type *type);
void spmd_append_attr(struct spmd_text *text, const struct spmd_attr *attr);

#endif
