/* Compiling source files to the bitcode that the importer reads. */
#ifndef SPMD_TOOLS_CLANG_H
#define SPMD_TOOLS_CLANG_H

#include "tools/command.h"
#include "tools/units.h"

/* Adds a file of LLVM IR for each unit to `files`. Returns false after saying why. */
bool compile_units(const struct request *request, const struct unit_list *units,
                   const char *importer, const char *workspace, struct string_list *files);

#endif
