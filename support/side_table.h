/* Records by id, for ids that are dense but not known beforehand. A zeroed table is empty. Records
 * start zeroed and never move, and memory goes only to the pages that are used. */
#ifndef SPMD_SUPPORT_SIDE_TABLE_H
#define SPMD_SUPPORT_SIDE_TABLE_H

#include "support/vector.h"

enum {
    PAGE_RECORDS = 64,
};

struct side_table {
    VECTOR(char *) pages;
};

char *spmd_add_page(struct spmd_arena *arena, struct side_table *table, size_t page, size_t size);

static inline void *side_record(struct spmd_arena *arena, struct side_table *table, uint32_t id,
                                size_t size)
{
    size_t page = id / PAGE_RECORDS;
    char *records = page < table->pages.count ? table->pages.items[page] : NULL;
    if (!records)
        records = spmd_add_page(arena, table, page, PAGE_RECORDS * size);
    return records + id % PAGE_RECORDS * size;
}

/* All records of one table have the same type. */
#define SIDE_RECORD(arena, table, type, id)                                                        \
    ((type *)side_record((arena), (table), (id), sizeof(type)))

#endif
