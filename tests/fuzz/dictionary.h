/* The words that mutations put into programs. */
#ifndef SPMD_TESTS_FUZZ_DICTIONARY_H
#define SPMD_TESTS_FUZZ_DICTIONARY_H

#include "text.h"

/* The name of an operation. It often has the syntax of `like`, if that is one. */
const char *pick_operation(uint64_t *dice, const char *like, size_t length);
/* A function that the library knows. */
const char *pick_function(uint64_t *dice);
const char *pick_type(uint64_t *dice);
const char *pick_attribute(uint64_t *dice);
const char *pick_number(uint64_t *dice);
const char *pick_keyword(uint64_t *dice);
/* Appends the name of a property of the operation, or else of another attribute. */
void write_property(uint64_t *dice, const char *operation, struct text *name);

#endif
