/* C identifiers for the IR's names. A name is kept unless C, a header or the run time has a claim
 * to it, or it is taken. */
#ifndef SPMD_LOWERING_NAMES_H
#define SPMD_LOWERING_NAMES_H

#include "support/context.h"

struct c_names {
    struct spmd_arena *arena;
    struct spmd_set taken;
    uint32_t function; /* Counts the functions, whose local names are free again afterwards. */
    bool prefixes_all; /* The headers may have a claim to any name. */
};

enum c_scope {
    SCOPE_FILE,
    SCOPE_FUNCTION,
};

static inline bool is_word_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

void spmd_reserve_c_names(struct c_names *names);
/* A free identifier that resembles the hint, which may hold any bytes. */
const char *spmd_claim_c_name(struct c_names *names, enum c_scope scope, const char *hint);

#endif
