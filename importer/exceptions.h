/* What the parts that turn C++ exceptions into control flow share. unwinding.c has the scheme. */
#ifndef SPMD_IMPORTER_EXCEPTIONS_H
#define SPMD_IMPORTER_EXCEPTIONS_H

#include "importer/program.h"

/* Defines the functions of the C++ run time that handle exceptions, and the classes of <stdexcept>.
 * With `has_handler`, also the functions through which the C++ library throws these. */
void link_exception_support(struct program *program, bool has_handler);
/* The name of the type information of the base of a standard exception class, or NULL. */
const char *standard_base_of(struct program *program, const char *type_information);

/* Adds a test that may throw to those of these direct calls whose callee can. */
void let_outside_calls_throw(struct program *program, value_list calls);

/* Numbers the thrown types from 1, and makes each test of a handler one of these numbers. */
void number_thrown_types(struct program *program);

#endif
