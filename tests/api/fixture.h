/* What the tests of the public API share. They see the library only through its header. */
#ifndef SPMD_TESTS_API_FIXTURE_H
#define SPMD_TESTS_API_FIXTURE_H

#include <spmd/spmd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Only rank 0 reaches the barrier on line 9; `@quiet` has no collective. */
extern const char faulty_program[];
/* With a loop of branches, local memory, a call, a message and two collectives besides. */
extern const char correct_program[];

/* For tests whose state is a context. */
int open_context(void **state);
int close_context(void **state);
#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

struct capture {
    char text[1 << 18];
    size_t length;
};

/* An spmd_writer for a struct capture. */
bool capture_text(void *user, const char *bytes, size_t length);

/* Counts what a context allocates, and fails the allocation numbered `fail_at` (from 1). */
struct ledger {
    size_t allocations;
    size_t fail_at;
    size_t live_bytes;
};

void *allocate_from_ledger(void *user, void *block, size_t size);

/* These assert that they succeed. */
spmd_module *parse(spmd_context *context, const char *text);
spmd_op *find_op(const spmd_module *module, const char *name);
void assert_failure(const spmd_context *context, spmd_status status, const char *message_part);

#endif
