/* Settings that are written through a table of pointers to very many of them. */
#include "large.h"

#define FOUR(n) &values[n], &values[(n) + 1], &values[(n) + 2], &values[(n) + 3]
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)

static int values[64];
static int *const table[] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};

/* The verifier takes its short cut only once there has been enough of this. */
static void set_defaults(int count)
{
    MANY_TIMES(*table[count % 64] = count / 64);
}

static void parse(int rank, int count)
{
    set_defaults(count);
    for (int i = 0; i < count + (FAULT(1) ? rank : 0); i++)
        ++*table[i % 64];
    if (count > (FAULT(2) ? rank : 0))
        *table[(count + 7) % 64] = 1;
    *table[(count + (FAULT(3) ? rank : 9)) % 64] += FAULT(4) ? rank : 1;
    for (int i = 0; i < (FAULT(5) ? rank : count); i++)
        if (count < 9)
            values[20] = 1;
    if (count < 9)
        values[21] = FAULT(6) ? rank : 1;
}

CASE(table_of_settings)
{
    parse(rank, count);
    for (int i = 0; i < 64; i++)
        AGREE(values[i] == 1);
}

static int changes_between_reads(int count)
{
    set_defaults(count);
    int before = values[1];
    *table[count % 64] = FAULT(1) ? 5 : before;
    return before != values[1];
}

CASE(reads_around_a_write)
{
    int has_changed = changes_between_reads(count);
    AGREE(has_changed && (!FAULT(1) || rank));
}

static void parse_nested(int depth, int count)
{
    ++*table[count % 64];
    if (depth > 0)
        parse_nested(depth - 1, count);
}

static void parse_all(int depth, int count)
{
    set_defaults(count);
    parse_nested(depth, count);
}

CASE(recursive_parser)
{
    parse_all(FAULT(1) ? rank : count, count);
    AGREE(values[1] == 1);
}
