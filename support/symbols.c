#include "support/symbols.h"

#include <string.h>

#include "support/memory.h"

bool spmd_matches_pattern(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name || *pattern == '?') {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool spmd_is_thread_starter(const char *name)
{
    static const char *const starters[] = {"pthread_create", "thrd_create", "__kmpc_fork_*",
                                           "_ZNSt6thread15_M_start_thread*"};
    for (size_t i = 0; i < COUNT_OF(starters); i++)
        if (spmd_matches_pattern(starters[i], name))
            return true;
    return false;
}
