/* From source files and LLVM IR to one module, through clang and spmd-import. */
#ifndef SPMD_TOOLS_IMPORT_H
#define SPMD_TOOLS_IMPORT_H

#include "tools/command.h"
#include "tools/units.h"

/* Returns NULL after saying why. */
spmd_module *import_units(const struct request *request, const struct unit_list *units);

#endif
