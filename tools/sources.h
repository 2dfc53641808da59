/* The lines of files that the library knows only by name, from `loc(...)`. */
#ifndef SPMD_TOOLS_SOURCES_H
#define SPMD_TOOLS_SOURCES_H

#include "tools/cli.h"

#include <spmd/spmd.h>

/* The files that were looked for so far. Start with only `inputs` set. */
struct source_files {
    const struct string_list *inputs;
    struct source_file *first;
};

/* The diagnostic's line without its end, or NULL. A relative name is looked for in the working
 * directory, and then beside each input. */
const char *find_source_line(struct source_files *files, const spmd_diagnostic *diagnostic,
                             size_t *length);
/* The path at which that search finds the diagnostic's file; otherwise its name, or NULL. */
const char *find_source_path(struct source_files *files, const spmd_diagnostic *diagnostic);
/* An spmd_source_reader for a struct source_files, with the same search. */
const char *read_source(void *files, const char *name, size_t *length);
void free_source_files(struct source_files *files);

#endif
