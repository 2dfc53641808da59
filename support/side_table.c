#include "support/side_table.h"

char *spmd_add_page(struct spmd_arena *arena, struct side_table *table, size_t page, size_t size)
{
    while (table->pages.count <= page)
        PUSH(arena, table->pages, NULL);
    table->pages.items[page] = spmd_allocate(arena, size);
    return table->pages.items[page];
}
