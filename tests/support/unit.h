/* cmocka with the headers that it needs, and a fresh context for each test. */
#ifndef SPMD_TESTS_SUPPORT_UNIT_H
#define SPMD_TESTS_SUPPORT_UNIT_H

#include "support/context.h"

#include <setjmp.h>

#include <cmocka.h>

static inline int open_context(void **state)
{
    *state = spmd_create_context(NULL, NULL);
    return *state ? 0 : -1;
}

static inline int close_context(void **state)
{
    spmd_destroy_context(*state);
    return 0;
}

/* The test finds the context in `*state`. */
#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

/* The same sequence on every machine. */
static inline uint64_t next_random(uint64_t *seed)
{
    return hash_word(hash_word(0, ++*seed), 0);
}

#endif
