/* Output that replaces a file only when it is complete. */
#ifndef SPMD_TOOLS_OUTPUT_H
#define SPMD_TOOLS_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Start with only the first two fields set. Nothing is opened until the first write. */
struct output {
    const char *path; /* NULL or "-" for standard output. */
    bool is_executable;

    FILE *stream;
    char *destination; /* The path with its links followed. */
    char *temporary;   /* NULL when writing straight to a device or pipe. */
    int error;         /* The errno of the first failure. */
};

/* An spmd_writer for a struct output. */
bool write_output(void *user, const char *bytes, size_t length);
/* Puts the file in place if `is_complete`, and otherwise drops it. Returns whether it is in place,
 * and complains if writing failed. */
bool close_output(struct output *output, bool is_complete);

/* For a path as above and an errno value. Returns false. */
bool complain_of_writing(const char *path, int error);
/* Returns false after complaining, if anything written to standard output was lost. */
bool flush_standard_output(void);

#endif
