#include "support/memory.h"

#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

/* ASan knows only chunks, so it is told of the blocks in them, and each is followed by a gap. */
#if defined(__SANITIZE_ADDRESS__) || defined(HAS_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define GAP 32
#define POISON(block, size) __asan_poison_memory_region((block), (size))
#define UNPOISON(block, size) __asan_unpoison_memory_region((block), (size))
#else
#define GAP 0
#define POISON(block, size) ((void)0)
#define UNPOISON(block, size) ((void)0)
#endif

/* A block of this many bytes or more has a chunk to itself, so that it can be resized and released.
 * A test sets it to 1, so that the allocator sees every request. */
#ifndef SPMD_LARGE_BLOCK
#define SPMD_LARGE_BLOCK 4096
#endif

enum {
    ALIGNMENT = 8,
    LARGE = SPMD_LARGE_BLOCK,
    FIRST_CHUNK = 2 * LARGE + GAP,
    LARGEST_CHUNK = 1 << 20,
};

struct chunk {
    struct chunk *previous;
    struct chunk *next;
};

/* The start of lent memory that is not in use yet. */
struct loan {
    struct loan *next;
    size_t size;
};

struct spmd_arena {
    struct spmd_heap *heap;
    struct spmd_arena *older;
    struct spmd_arena *newer;
    struct chunk chunks; /* The head of a ring. */
    struct loan *loans;
    char *free;
    size_t room;
    size_t chunk_size;
    uint64_t serial;
    bool kept;
};

struct heap_guard {
    jmp_buf target;
    struct heap_guard *outer;
    uint64_t first_serial;
};

static void *reallocate(struct spmd_heap *heap, void *block, size_t size)
{
    void *result =
        heap->reallocate ? heap->reallocate(heap->user, block, size) : realloc(block, size);
    if (!result)
        spmd_out_of_memory(heap);
    return result;
}

static void deallocate(struct spmd_heap *heap, void *block)
{
    if (heap->reallocate)
        heap->reallocate(heap->user, block, 0);
    else
        free(block);
}

bool spmd_guard(struct spmd_heap *heap, void (*work)(void *), void *argument)
{
    struct heap_guard guard = {.outer = heap->guard, .first_serial = heap->arenas_made};
    heap->guard = &guard;
    heap->has_passed_count = false;
    if (setjmp(guard.target)) {
        heap->guard = guard.outer;
        return false;
    }
    work(argument);
    heap->guard = guard.outer;
    return true;
}

_Noreturn void spmd_out_of_memory(struct spmd_heap *heap)
{
    assert(heap->guard && "memory is allocated outside spmd_guard");
    struct spmd_arena *arena = heap->newest;
    while (arena && arena->serial >= heap->guard->first_serial) {
        struct spmd_arena *older = arena->older;
        if (!arena->kept)
            spmd_destroy_arena(arena);
        arena = older;
    }
    longjmp(heap->guard->target, 1);
}

_Noreturn void spmd_refuse_count(struct spmd_heap *heap)
{
    heap->has_passed_count = true;
    spmd_out_of_memory(heap);
}

void spmd_release_heap(struct spmd_heap *heap)
{
    for (struct spmd_arena *arena = heap->newest, *older = NULL; arena; arena = older) {
        older = arena->older;
        spmd_destroy_arena(arena);
    }
}

struct spmd_arena *spmd_create_arena(struct spmd_heap *heap)
{
    struct spmd_arena *arena = reallocate(heap, NULL, sizeof *arena);
    *arena = (struct spmd_arena){.heap = heap,
                                 .older = heap->newest,
                                 .chunks = {&arena->chunks, &arena->chunks},
                                 .chunk_size = FIRST_CHUNK,
                                 .serial = heap->arenas_made++};
    if (heap->newest)
        heap->newest->newer = arena;
    heap->newest = arena;
    return arena;
}

void spmd_keep_arena(struct spmd_arena *arena)
{
    arena->kept = true;
}

void spmd_destroy_arena(struct spmd_arena *arena)
{
    if (!arena)
        return;
    for (struct chunk *chunk = arena->chunks.next, *next = NULL; chunk != &arena->chunks;
         chunk = next) {
        next = chunk->next;
        deallocate(arena->heap, chunk);
    }
    if (arena->older)
        arena->older->newer = arena->newer;
    if (arena->newer)
        arena->newer->older = arena->older;
    else
        arena->heap->newest = arena->older;
    deallocate(arena->heap, arena);
}

struct spmd_heap *spmd_arena_heap(const struct spmd_arena *arena)
{
    return arena->heap;
}

/* Resizes a chunk of the ring, or adds one if `old` is NULL. Returns its payload. */
static void *resize_chunk(struct spmd_arena *arena, struct chunk *old, size_t size)
{
    if (size > PTRDIFF_MAX - sizeof *old)
        spmd_out_of_memory(arena->heap);
    struct chunk links = old ? *old : (struct chunk){&arena->chunks, arena->chunks.next};
    struct chunk *chunk = reallocate(arena->heap, old, sizeof *chunk + size);
    *chunk = links;
    chunk->previous->next = chunk;
    chunk->next->previous = chunk;
    return chunk + 1;
}

/* Makes room for any block that is not LARGE. */
static void refill(struct spmd_arena *arena)
{
    if (arena->loans) {
        arena->free = (char *)arena->loans;
        arena->room = arena->loans->size;
        arena->loans = arena->loans->next;
        return;
    }
    arena->free = resize_chunk(arena, NULL, arena->chunk_size);
    arena->room = arena->chunk_size;
    if (!arena->heap->reallocate) /* Another allocator might hand it out again as it is. */
        POISON(arena->free, arena->room);
    if (arena->chunk_size < LARGEST_CHUNK)
        arena->chunk_size *= 2;
}

static void *take(struct spmd_arena *arena, size_t size)
{
    if (size >= LARGE)
        return resize_chunk(arena, NULL, size);
    size_t stride = (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (stride > arena->room || !arena->free)
        refill(arena);
    void *block = arena->free;
    UNPOISON(block, size);
    arena->free += stride;
    arena->room -= stride;
    return block;
}

void *spmd_allocate(struct spmd_arena *arena, size_t size)
{
    return memset(take(arena, size), 0, size);
}

void *spmd_allocate_array(struct spmd_arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        spmd_out_of_memory(arena->heap);
    return spmd_allocate(arena, count * size);
}

void *spmd_grow(struct spmd_arena *arena, void *block, size_t old_size, size_t new_size)
{
    assert(new_size >= old_size);
    if (old_size >= LARGE)
        return resize_chunk(arena, (struct chunk *)block - 1, new_size);
    void *grown = take(arena, new_size);
    if (old_size) {
        memcpy(grown, block, old_size);
        spmd_release(arena, block, old_size);
    }
    return grown;
}

void spmd_release(struct spmd_arena *arena, void *block, size_t size)
{
    if (size < LARGE) {
        if (!arena->heap->reallocate)
            POISON(block, size);
        return;
    }
    struct chunk *chunk = (struct chunk *)block - 1;
    chunk->previous->next = chunk->next;
    chunk->next->previous = chunk->previous;
    deallocate(arena->heap, chunk);
}

void spmd_lend(struct spmd_arena *arena, void *block, size_t size)
{
    size_t padding = (size_t)(0 - (uintptr_t)block) & (ALIGNMENT - 1);
    if (size < padding + sizeof(struct loan) + FIRST_CHUNK)
        return;
    struct loan *loan = (struct loan *)((char *)block + padding);
    *loan = (struct loan){arena->loans, size - padding};
    arena->loans = loan;
}

void *spmd_copy(struct spmd_arena *arena, const void *bytes, size_t size)
{
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}
