/* Changes to programs that have a fair chance of leaving them valid. */
#ifndef SPMD_TESTS_FUZZ_MUTATE_H
#define SPMD_TESTS_FUZZ_MUTATE_H

#include "text.h"

/* Changes a word, or deletes, copies, moves or wraps a statement. The text must not be empty. */
void mutate_text(uint64_t *dice, struct text *text);
/* Inserts a statement or a function of `donor`. Neither may be empty. */
void graft_text(uint64_t *dice, struct text *text, const struct text *donor);
/* Changes an operation, knowing the types of values. False, without a change, unless the text and
 * the result are valid. */
bool mutate_module(uint64_t *dice, struct text *text);

#endif
