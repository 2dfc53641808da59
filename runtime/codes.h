/* The numbers under which C programs keep handles. A handle that the program makes is an address,
 * and addresses are reused, so a code is never given back. */
#ifndef SPMD_RUNTIME_CODES_H
#define SPMD_RUNTIME_CODES_H

#include "runtime/buffers.h"

/* The compiler lists the predefined handles of a kind: first the null one, and last a code of 0. */
typedef struct {
    uint32_t code;
    int64_t handle;
} spmd_predefined;

enum {
    SPMD_FIRST_MADE_CODE = 0x60000000,
    SPMD_LAST_MADE_CODE = 0x7fffffff
};
static struct {
    int64_t *handles; /* By code. */
    uint32_t *slots;  /* A hash table of codes, which is at most half full. */
    uint32_t count;
    uint32_t capacity;
} spmd_codes;

static inline uint32_t *spmd_code_slot(int64_t handle)
{
    uint32_t mask = 2 * spmd_codes.capacity - 1;
    uint32_t at = (uint32_t)((uint64_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (spmd_codes.slots[at] &&
           spmd_codes.handles[spmd_codes.slots[at] - SPMD_FIRST_MADE_CODE] != handle)
        at = (at + 1) & mask;
    return &spmd_codes.slots[at];
}

static inline void spmd_grow_codes(void)
{
    if (spmd_codes.count > SPMD_LAST_MADE_CODE - SPMD_FIRST_MADE_CODE)
        spmd_stop("the program holds too many handles");
    spmd_codes.capacity = spmd_codes.capacity ? 2 * spmd_codes.capacity : 64;
    spmd_codes.handles =
        spmd_allocated(realloc(spmd_codes.handles, spmd_codes.capacity * sizeof(int64_t)));
    free(spmd_codes.slots);
    spmd_codes.slots = spmd_allocated(calloc(spmd_codes.capacity, 2 * sizeof(uint32_t)));
    for (uint32_t i = 0; i < spmd_codes.count; i++)
        *spmd_code_slot(spmd_codes.handles[i]) = SPMD_FIRST_MADE_CODE + i;
}

static inline uint32_t spmd_to_code(int64_t handle, const spmd_predefined *predefined)
{
    for (; predefined->code; predefined++)
        if (predefined->handle == handle)
            return predefined->code;
    if (spmd_codes.count == spmd_codes.capacity)
        spmd_grow_codes();
    uint32_t *slot = spmd_code_slot(handle);
    if (!*slot) {
        spmd_codes.handles[spmd_codes.count] = handle;
        *slot = SPMD_FIRST_MADE_CODE + spmd_codes.count++;
    }
    return *slot;
}

/* An argument that its call ignores may hold any number, so an unknown one is the null handle. */
static inline int64_t spmd_from_code(uint32_t code, const spmd_predefined *predefined)
{
    if (code - SPMD_FIRST_MADE_CODE < spmd_codes.count)
        return spmd_codes.handles[code - SPMD_FIRST_MADE_CODE];
    for (const spmd_predefined *known = predefined; known->code; known++)
        if (known->code == code)
            return known->handle;
    return predefined->handle;
}

#endif
