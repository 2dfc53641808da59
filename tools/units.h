/* The files that go through the importer, and their languages. */
#ifndef SPMD_TOOLS_UNITS_H
#define SPMD_TOOLS_UNITS_H

#include "tools/cli.h"

enum language {
    LANGUAGE_NONE,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_CUDA,
    LANGUAGE_LLVM,
};

enum language language_of_file(const char *path);
/* From and to the name that follows a compiler's -x. */
enum language language_named(const char *name);
const char *name_of_language(enum language language);

struct unit {
    char *path;
    enum language language;
    struct string_list flags; /* Its own, for clang. */
    char *wrapper;            /* The program such as mpicc that its build uses, or NULL. */
};

struct unit_list {
    struct unit *items;
    size_t count;
};

/* The result lasts until the next is added. */
struct unit *add_unit(struct unit_list *units, const char *path, enum language language);
void free_units(struct unit_list *units);

#endif
