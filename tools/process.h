/* Finding programs, and running them as child processes. */
#ifndef SPMD_TOOLS_PROCESS_H
#define SPMD_TOOLS_PROCESS_H

#include "tools/cli.h"

#include <sys/types.h>

/* The path of a program, searched for in PATH unless the name has a slash. NULL if there is none.
 * To be freed. */
char *find_program(const char *name);
/* The same for the name in an environment variable that is set. NULL after complaining. */
char *find_chosen_program(const char *variable);
long count_cores(void);

enum {
    SIGNAL_STATUS = 128, /* A shell adds this to the signal that has ended a child. */
};

struct job {
    struct string_list command; /* A program's path and its arguments. No shell reads them. */
    char *log;   /* The file that takes all its output, or NULL to share the tool's streams. */
    int output;  /* Without a log: a descriptor that takes its standard output, or 0. */
    int status;  /* As a shell gives it. */
    pid_t child; /* While it runs. */
};

/* Runs as many at once as there are cores. `settings` are NAME=VALUE, and go before the tool's own
 * environment. Interrupts must be held; one ends the children and all that they started. Returns
 * whether all have a status; if not, it was interrupted or has complained. */
bool run_jobs(struct job *jobs, size_t count, const struct string_list *settings);
/* The same, with the jobs' own temporary files in the workspace. */
bool run_compilers(struct job *jobs, size_t count, const char *workspace);
/* The same for a child that runs already. */
bool finish_job(struct job *job);
/* Copies what a job has printed to standard error. */
void print_log(const struct job *job);
bool has_logged(const struct job *job, const char *text);
void free_job(struct job *job);
/* What a program prints, less the last line's end, or NULL if it fails. `operand` may be NULL. The
 * answer is to be freed. */
char *ask_program(const char *path, const char *option, const char *operand, const char *workspace);

#endif
