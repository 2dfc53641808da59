/* Paths and whole files. Each `char *` that is returned is to be freed. */
#ifndef SPMD_TOOLS_PATHS_H
#define SPMD_TOOLS_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* The part after the last slash. */
const char *base_name(const char *path);
/* The path of `name` in the directory of `path`; `name` itself if that is absolute. */
char *sibling_path(const char *path, const char *name);
/* The same for `name` in `folder`. */
char *join_path(const char *folder, const char *name);
/* That path without links to folders or "..": relative if it is in the working directory, and
 * otherwise absolute. */
char *plain_path(const char *folder, const char *name);
/* Whether a plain path is another, or lies below it. */
bool is_within(const char *path, const char *folder);

bool exists(const char *path);
bool is_folder(const char *path);
/* Where a symbolic link points, or NULL for anything else. */
char *follow_link(const char *path);
/* All of a regular file and a NUL after it, or NULL with `errno` set. */
char *read_file(const char *path, size_t *length);

#endif
