/* A program is large once enough of it has been followed. From then on, the verifier summarises
 * functions that are called often, and follows coarsely what calls no collective. */
#ifndef SPMD_TESTS_IDIOMS_LARGE_H
#define SPMD_TESTS_IDIOMS_LARGE_H

#include "cases.h"

#define FOUR_TIMES(action) action, action, action, action
#define MANY_TIMES(action) FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(action)))

static int step(int number)
{
    return MANY_TIMES(number = number * 3 % 7);
}

static int walk(int number)
{
    return MANY_TIMES(number = step(number));
}

/* Simulated runs skip it. */
static void become_large(int count)
{
    if (count > 99)
        MANY_TIMES(count = walk(count));
}

#endif
