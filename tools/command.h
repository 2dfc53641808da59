/* The commands of both tools, and what a command is asked to do. */
#ifndef SPMD_TOOLS_COMMAND_H
#define SPMD_TOOLS_COMMAND_H

#include "tools/cli.h"

#include <spmd/spmd.h>

enum command_id {
    COMMAND_CHECK = 1 << 0,
    COMMAND_COMPILE = 1 << 1,
    COMMAND_RUN = 1 << 2,
    COMMAND_OPT = 1 << 3,
    COMMAND_EXPLAIN = 1 << 4,
    COMMAND_GRAPH = 1 << 5,
};

/* What the user asked for. Options that were not given are zero. */
struct request {
    spmd_context *context;
    spmd_options *options; /* With --np, -n, --entry, --strict and -O applied. */
    struct string_list inputs;
    char **trailing;      /* The arguments after `--`, and a NULL. */
    const char *database; /* -p */
    struct string_list excluded;
    const char *output;
    const char *target;
    const char *format;
    const char *baseline;
    const char *new_baseline;
    struct string_list process_counts; /* From --np and -n. */
    struct string_list run_arguments;
    struct string_list passes;
    struct string_list compile_flags; /* -I, -D, and what follows `--` for `check` */
    struct string_list link_flags;    /* -L and -l */
    uint32_t processes;               /* -n */
    bool is_unoptimised;
    bool fails_on_errors_only;
    bool skips_verifying;
    bool reads_files;
    bool links;
    bool prints_generic;
    bool lists_passes;
    bool lists_collectives;
    bool reports_times;
};

struct command {
    const char *name;
    enum command_id id;
    const char *synopsis;
    const char *summary;
    int (*run)(struct request *request); /* Returns the exit status. */
};

/* All of a tool's main(). */
int run_tool(const struct command *commands, size_t command_count, int argc, char **argv);

#endif
