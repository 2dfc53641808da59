/* Child processes, and the temporary directory that they work in. */
#ifndef SPMD_TOOLS_PROCESS_H
#define SPMD_TOOLS_PROCESS_H

#include "tools/cli.h"

#include <sys/types.h>

/* The path of a program, searched for in PATH unless the name has a slash. NULL if there is none.
 * To be freed. */
char *find_program(const char *name);
long count_cores(void);

/* Makes a private directory, and holds interrupts until it is removed. NULL after complaining. */
char *create_workspace(void);
/* Removes it with all that it holds, and frees the path. */
void remove_workspace(char *path);

/* Runs a program, given by its path and arguments, without a shell. `settings` are NAME=VALUE, and
 * go before the tool's own environment. Interrupts must be held; one ends the child and all that it
 * started. Returns the status as a shell gives it, or -1 if interrupted or after complaining. */
int run_process(const struct string_list *command, const struct string_list *settings);

struct job {
    struct string_list command;
    char *log; /* The file that takes all its output, or NULL to share the tool's streams. */
    int status;
    pid_t child; /* While it runs. */
};

/* The same for many, with as many at once as there are cores. Returns whether all have a status. */
bool run_jobs(struct job *jobs, size_t count, const struct string_list *settings);
/* Copies what a job has printed to standard error. */
void print_log(const struct job *job);
bool has_logged(const struct job *job, const char *text);
void free_job(struct job *job);
/* What a command prints, less the last line's end. NULL if it fails. To be freed. */
char *ask_command(const struct string_list *command, const char *workspace);
/* The same for a program with one option. */
char *ask_program(const char *path, const char *option, const char *workspace);

#endif
