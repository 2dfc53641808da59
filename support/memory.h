/* Arenas, the only way in which the library gets memory.
 *
 * Allocation never returns NULL. When memory runs out it jumps to the innermost spmd_guard(), which
 * frees the scratch arenas made since and reports failure. So code between the two holds no
 * resource but arenas, and checks no allocation. */
#ifndef SPMD_SUPPORT_MEMORY_H
#define SPMD_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct spmd_arena;
struct heap_guard;

/* Like realloc; a size of 0 frees the block. */
typedef void *heap_reallocate(void *user, void *block, size_t size);

/* The arenas of one context. Zero-initialise it; `reallocate` may stay NULL for libc's. */
struct spmd_heap {
    heap_reallocate *reallocate;
    void *user;
    struct spmd_arena *newest;
    struct heap_guard *guard;
    uint64_t arenas_made;
    bool has_passed_count; /* Why the latest guard failed, if not for lack of memory. */
};

/* Runs `work`. Returns false if memory ran out in it. Guards may nest. */
bool spmd_guard(struct spmd_heap *heap, void (*work)(void *), void *argument);
_Noreturn void spmd_out_of_memory(struct spmd_heap *heap);
/* Fails in the same way, for more than MAX_COUNT of something. */
_Noreturn void spmd_refuse_count(struct spmd_heap *heap);
/* Frees every arena. */
void spmd_release_heap(struct spmd_heap *heap);

struct spmd_arena *spmd_create_arena(struct spmd_heap *heap);
/* Lets the arena outlive a failed guard: for one that an object of the user's now owns. */
void spmd_keep_arena(struct spmd_arena *arena);
void spmd_destroy_arena(struct spmd_arena *arena);
struct spmd_heap *spmd_arena_heap(const struct spmd_arena *arena);

/* Zeroed, and aligned to 8 bytes. */
void *spmd_allocate(struct spmd_arena *arena, size_t size);
void *spmd_allocate_array(struct spmd_arena *arena, size_t count, size_t size);
/* Grows a block, whose added bytes are not zeroed. `old_size` is exactly its current size. */
void *spmd_grow(struct spmd_arena *arena, void *block, size_t old_size, size_t new_size);
/* Gives a block back early, where it is large enough for that to matter. */
void spmd_release(struct spmd_arena *arena, void *block, size_t size);
/* Lets the arena allocate from memory that stays someone else's, and that must outlive it. */
void spmd_lend(struct spmd_arena *arena, void *block, size_t size);
void *spmd_copy(struct spmd_arena *arena, const void *bytes, size_t size);

#define NEW(arena, type) ((type *)spmd_allocate((arena), sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)spmd_allocate_array((arena), (count), sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
