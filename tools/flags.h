/* From the flags of a build to those that clang needs in order to read the same program. */
#ifndef SPMD_TOOLS_FLAGS_H
#define SPMD_TOOLS_FLAGS_H

#include "tools/units.h"

struct flag_reader {
    const char *directory;     /* Where relative paths start; NULL to leave them as they are. */
    bool keeps_unknown;        /* For flags that the user meant for clang. */
    struct string_list *flags; /* Takes the result. */
    enum language language;    /* Set by -x. */
};

/* Returns false after complaining. */
bool read_flags(struct flag_reader *reader, char *const *words, size_t count);
/* The folder, if a flag of the result puts one on the include path; otherwise NULL. */
const char *included_folder(const char *flag);

#endif
