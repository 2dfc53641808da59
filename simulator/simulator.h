/* Runs a valid, normalised module on simulated processes. It never changes the IR. */
#ifndef SPMD_SIMULATOR_SIMULATOR_H
#define SPMD_SIMULATOR_SIMULATOR_H

#include "analyses/analysis.h"

enum {
    MAX_SIMULATED_PROCESSES = 1 << 16
};

/* Receives one write of one process. `stream` is 1 for standard output and 2 for standard error. */
typedef void output_sink(void *user_data, uint32_t rank, int stream, const char *bytes,
                         size_t length);

struct run_options {
    const char *entry;            /* NULL for `main`. */
    uint32_t process_count;       /* From 1 to MAX_SIMULATED_PROCESSES. */
    const char *const *arguments; /* All of `argv`, the program's name first. May be empty. */
    size_t argument_count;
    output_sink *write; /* NULL discards the output. */
    void *user_data;
    struct spmd_text *graph; /* If not NULL, gets the task graph, and the run may skip work. */
};

enum run_outcome {
    RUN_ENDED,   /* The program ended by itself, with `*exit_status`. There may be warnings. */
    RUN_FAULTY,  /* There is an error among the findings. */
    RUN_REFUSED, /* No entry, or something that cannot be run: see the context's errors. */
};

/* Runs the program once, to its end, and adds the faults that it meets to `result->findings`.
 * Those that break no rule of communication, such as an access out of bounds, have no rule.
 * `*exit_status` is the first status other than 0 with which a process ended. */
enum run_outcome spmd_simulate(const struct spmd_module *module, const struct run_options *options,
                               struct check_result *result, int *exit_status);

/* Looks for runs that fail, after spmd_prove_collectives has filled `result`. Adds findings and
 * `counts_tried`, removes each warning whose cause a witness shows, and sorts the findings. */
void spmd_search_witnesses(const struct spmd_module *module, struct spmd_analysis *analysis,
                           const struct check_options *options, struct check_result *result);

#endif
