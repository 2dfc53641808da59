/* The SHMEM target: the program's memory on the symmetric heap. */
#ifndef SPMD_RUNTIME_SHMEM_MEMORY_H
#define SPMD_RUNTIME_SHMEM_MEMORY_H

#include "runtime/shmem_communicators.h"

/* Only the whole world can allocate symmetric memory. All take the largest size that any asks for.
 * The constructor is in the program only if this function is, and keeps the pool small. */
static __attribute__((constructor)) void spmd_shmem_leave_room(void)
{
    spmd_shmem.program_allocates = true;
}
static inline void *spmd_shmem_malloc(spmd_comm comm, int64_t bytes)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    if (own->size < spmd_shmem_mail.pes)
        return spmd_new(bytes, 1);
    int64_t largest = spmd_product(bytes, 1) ? bytes : 1;
    spmd_shmem_meet(own, &largest, 1);
    return spmd_shmem_record(spmd_shmem_reserve(largest), largest);
}

/* Returns the link to the object that starts at `memory`, or the list's last link. */
static inline spmd_shmem_object **spmd_shmem_find_object(const void *memory)
{
    spmd_shmem_object **link = &spmd_shmem.objects;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    return link;
}

static inline void spmd_shmem_free(spmd_comm comm, void *memory)
{
    spmd_shmem_object **link = spmd_shmem_find_object(memory);
    spmd_shmem_object *object = *link;
    if (!object) {
        free(memory);
        return;
    }
    if (!spmd_shmem.is_running)
        return;
    if (spmd_shmem_size(comm) < spmd_shmem_mail.pes)
        spmd_stop("memory that all processes allocated together is freed by only some");
    spmd_shmem_meet(comm, NULL, 0);
    shmem_free(memory);
    *link = object->next;
    free(object);
}

static inline void *spmd_shmem_realloc(spmd_comm comm, void *memory, int64_t bytes)
{
    const spmd_shmem_object *object = *spmd_shmem_find_object(memory);
    if (memory && !object)
        return spmd_allocated(realloc(memory, bytes ? (size_t)spmd_product(bytes, 1) : 1));
    void *moved = spmd_shmem_malloc(comm, bytes);
    if (object)
        memcpy(moved, memory, (size_t)spmd_shmem_least(object->bytes, bytes));
    spmd_shmem_free(comm, memory);
    return moved;
}

/* One symmetric object, from which each process serves the allocations that the compiler placed.
 * shmem_malloc would make each of them a barrier, which can deadlock a valid program. Processes
 * that allocate alike get the same offsets, and collectives check that they did. */
static struct {
    char *memory;
    int64_t bytes;
    struct spmd_shmem_extent {
        struct spmd_shmem_extent *next;
        int64_t start;
        int64_t end;
    } * extents; /* In use, in ascending order. */
} spmd_shmem_pool;

/* No routine tells the heap's size. This is what its variable says, or the least usual default. */
static inline int64_t spmd_shmem_stated_heap(void)
{
    static const char units[] = "kKmMgGtT";
    const char *text = getenv("SHMEM_SYMMETRIC_HEAP_SIZE");
    text = text ? text : getenv("SHMEM_SYMMETRIC_SIZE");
    char *unit = NULL;
    double bytes = strtod(text ? text : "256M", &unit);
    const char *found = *unit ? strchr(units, *unit) : NULL;
    if (found)
        bytes *= (double)((int64_t)1024 << (found - units) / 2 * 10);
    return bytes > 0 && bytes < 0x1p60 ? (int64_t)bytes : 0;
}

/* Half the heap, or an eighth if the program allocates for itself too; less if that fails. */
static inline void spmd_shmem_reserve_pool(void)
{
    int64_t heap = spmd_shmem_stated_heap();
    spmd_shmem_meet(&spmd_shmem.everyone, &heap, 1);
    int64_t bytes = spmd_shmem.program_allocates ? heap / 4 : heap;
    char *memory = NULL;
    while (!memory && bytes > SPMD_SHMEM_CHUNK) {
        bytes = spmd_shmem_whole_lines(bytes / 2);
        memory = shmem_align(SPMD_SHMEM_LINE, (size_t)bytes);
    }
    if (!memory)
        return;
    spmd_shmem_pool.memory = spmd_shmem_record(memory, bytes);
    spmd_shmem_pool.bytes = bytes;
}

/* NULL if there is no room. */
static inline void *spmd_shmem_draw_on_pool(int64_t bytes)
{
    int64_t start = 0;
    struct spmd_shmem_extent **link = &spmd_shmem_pool.extents;
    for (; *link && (*link)->start - start < bytes; link = &(*link)->next)
        start = (*link)->end;
    if (bytes > spmd_shmem_pool.bytes - start)
        return NULL;
    struct spmd_shmem_extent *extent = spmd_new(1, sizeof *extent);
    *extent = (struct spmd_shmem_extent){*link, start, start + spmd_shmem_whole_lines(bytes)};
    *link = extent;
    return spmd_shmem_pool.memory + start;
}

/* Memory is private if it is small, comes before start-up, or finds no room. The constructor is in
 * the program only if this function is. */
static __attribute__((constructor)) void spmd_shmem_ask_for_pool(void)
{
    spmd_shmem.reserve_pool = spmd_shmem_reserve_pool;
}
static inline void *spmd_shmem_new(int64_t count, int64_t size)
{
    int64_t bytes = spmd_product(count, size);
    void *memory = bytes > SPMD_SHMEM_SMALL ? spmd_shmem_draw_on_pool(bytes) : NULL;
    return memory ? memory : spmd_new_aligned(bytes, 1, SPMD_SHMEM_LINE);
}

static inline void spmd_shmem_delete(void *memory)
{
    uintptr_t start = (uintptr_t)memory - (uintptr_t)spmd_shmem_pool.memory;
    if (start >= (uintptr_t)spmd_shmem_pool.bytes) {
        free(memory);
        return;
    }
    struct spmd_shmem_extent **link = &spmd_shmem_pool.extents;
    while (*link && (*link)->start != (int64_t)start)
        link = &(*link)->next;
    struct spmd_shmem_extent *extent = *link;
    if (!extent)
        spmd_stop("memory is freed that is not allocated");
    *link = extent->next;
    free(extent);
}

#endif
