/* The compiler and launcher of each target. */
#ifndef SPMD_TOOLS_TOOLCHAIN_H
#define SPMD_TOOLS_TOOLCHAIN_H

#include "tools/cli.h"

#include <stdint.h>

struct program_choice {
    const char *name;
    const char *variable; /* In the environment, names another program. */
};

struct toolchain {
    const char *target;
    struct program_choice compiler; /* Without a name for a target that this version lacks. */
    struct program_choice launcher;
    const char *how_to_install;
};

/* Each returns NULL after complaining. The paths are to be freed. */
const struct toolchain *find_toolchain(const char *target);
char *find_compiler(const struct toolchain *toolchain);
/* The launcher that belongs to the compiler: another library's would start separate jobs. */
char *find_launcher(const struct toolchain *toolchain, const char *compiler);

/* The NAME=VALUE settings that make the launcher just work, less those that the user has set. */
struct string_list launch_settings(const char *launcher, uint32_t processes, const char *workspace);

#endif
