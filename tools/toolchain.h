/* The compiler and launcher of each target. */
#ifndef SPMD_TOOLS_TOOLCHAIN_H
#define SPMD_TOOLS_TOOLCHAIN_H

#include "tools/cli.h"

struct program_choice {
    const char *name;
    const char *variable; /* In the environment, names another program. */
};

struct toolchain {
    const char *target;
    struct program_choice compiler;
    struct program_choice launcher;
    const char *how_to_install;
    bool leads_hybrids; /* Its compiler and launcher serve the other libraries too. */
    bool uses_cuda;
};

/* The target may be a list of libraries. Returns false after complaining. */
bool combine_toolchains(const char *target, struct toolchain *chosen);

/* Each returns NULL after complaining. The paths are to be freed. */
const struct toolchain *find_toolchain(const char *library);
char *find_compiler(const struct toolchain *toolchain);
/* The launcher that belongs to the compiler: another library's would start separate jobs. */
char *find_launcher(const struct toolchain *toolchain, const char *compiler);

const char *cuda_home(void);
/* Adds those of CUDA's folders with this name, such as "include", that exist. */
void add_cuda_folders(struct string_list *folders, const char *name);
/* Adds what the compiler needs to find and link the target's libraries. */
void add_library_flags(const struct toolchain *toolchain, struct string_list *command);
/* The same for a program with tasks. Returns false after complaining. */
bool add_starpu_flags(struct string_list *command, const char *workspace);
/* Says where they were looked for, after the compiler has failed. */
void advise_on_libraries(const struct toolchain *toolchain);

#endif
