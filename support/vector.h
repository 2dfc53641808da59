/* Growing arrays in an arena. A zeroed vector is empty. Pushing may move the items. */
#ifndef SPMD_SUPPORT_VECTOR_H
#define SPMD_SUPPORT_VECTOR_H

#include "support/memory.h"

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them. */            \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Returns `items`, moved if need be so that it holds `wanted` items. */
void *spmd_reserve_items(struct spmd_arena *arena, void *items, size_t *capacity, size_t wanted,
                         size_t item_size);

/* These macros evaluate `vector` more than once. The pushed item must not read or change it. */
#define RESERVE(arena, vector, wanted)                                                             \
    ((wanted) > (vector).capacity                                                                  \
         ? (void)((vector).items = spmd_reserve_items((arena), (vector).items, &(vector).capacity, \
                                                      (wanted), sizeof *(vector).items))           \
         : (void)0)
#define PUSH(arena, vector, ...)                                                                   \
    (RESERVE(arena, vector, (vector).count + 1), (vector).items[(vector).count] = (__VA_ARGS__),   \
     (void)(vector).count++)
#define POP(vector) ((vector).items[--(vector).count])
#define LAST(vector) ((vector).items[(vector).count - 1])

#endif
