/* The direct puts on OpenSHMEM. */
#include "direct_put.h"

#include <shmem.h>
#include <stdlib.h>

static size_t length;
static long *source;
static long *inbox;

void open_direct(int64_t bytes)
{
    length = (size_t)((size_t)bytes / sizeof *source);
    source = malloc((size_t)bytes);
    inbox = shmem_malloc((size_t)bytes);
    if (!source || !inbox)
        abort();
    for (size_t i = 0; i < length; i++)
        source[i] = inbox[i] = (long)i;
}

void close_direct(void)
{
    shmem_free(inbox);
    free(source);
}

void put_directly(int32_t target)
{
    shmem_long_put(inbox, source, length, target);
    shmem_quiet();
}

void put_each_directly(int32_t target)
{
    for (size_t i = 0; i < length; i++)
        shmem_long_p(&inbox[i], source[i], target);
    shmem_quiet();
}
