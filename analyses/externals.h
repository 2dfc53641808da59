/* What functions outside the module read, write and return. */
#ifndef SPMD_ANALYSES_EXTERNALS_H
#define SPMD_ANALYSES_EXTERNALS_H

#include "ir/ir.h"

/* What a function does beyond what the letters of its arguments say. */
enum external_kind {
    EXTERNAL_PURE,     /* Its outputs are a function of its arguments and what it reads. */
    EXTERNAL_INPUT,    /* Also of the environment or of files, which all processes share. */
    EXTERNAL_VARYING,  /* Its outputs may differ between processes: clocks, ids, standard input. */
    EXTERNAL_OUTPUT,   /* Prints. What it returns may differ. */
    EXTERNAL_OPEN,     /* Gives a file, which is input if its second argument says to read it. */
    EXTERNAL_ALLOCATE, /* Gives a new object: as its result, or through its 'p' argument. */
    EXTERNAL_ALLOCATE_ZEROED,
    EXTERNAL_REALLOCATE,
    EXTERNAL_FREE,
    EXTERNAL_COPY,   /* Copies 'n' bytes from its 'r' argument to its 'w' argument. */
    EXTERNAL_FILL,   /* Sets 'n' bytes of its 'w' argument to its 'v' argument. */
    EXTERNAL_SEED,   /* Seeds the random number generator. */
    EXTERNAL_RANDOM, /* Draws from it. */
    EXTERNAL_EXIT,   /* Ends the process with the status in its argument. */
    EXTERNAL_ABORT,  /* Ends the whole job. */
};

enum external_flag {
    RETURNS_ARGUMENT = 1 << 0, /* The result points into the first argument. */
    RETURNS_STATIC = 1 << 1,   /* The result points to memory of the library's. */
    SYNCHRONISES = 1 << 2,     /* Waits for streams. */
    SUCCEEDS = 1 << 3,         /* Returns 0, for success. */
    RAND48 = 1 << 4,           /* Uses the second of libc's two random number generators. */
    ENVIRONMENT = 1 << 5,      /* Reads the environment; a pure function changes it instead. */
};

struct external {
    const char *name;
    enum external_kind kind;
    unsigned flags;
    /* One letter for each argument, the last standing for all further ones:
     *   v  a value, or a handle of the library's own
     *   r  memory that it reads
     *   w  memory that it overwrites in part or in whole
     *   u  memory that it reads and writes
     *   e  where it stores a pointer into its first argument
     *   p  where it stores the address of the new object
     *   f  memory that it frees
     *   n  a number of bytes; several are multiplied */
    const char *arguments;
};

/* NULL for a function of which nothing is known. */
const struct external *spmd_find_external(const struct spmd_string *name);
/* The letter of one argument. */
char spmd_external_argument(const struct external *function, uint32_t index);
/* Whether a call has the arguments that the row speaks of; if not, it is another function. */
bool spmd_external_fits(const struct external *function, uint32_t argument_count);
/* Whether a call of the function ends the process. */
bool spmd_external_never_returns(const struct spmd_string *name);
/* Whether an environment variable or a file of this name is different for each process. */
bool spmd_names_local_input(const char *name);
/* Whether a variable of libc's starts with the same value on all processes. */
bool spmd_is_uniform_variable(const struct spmd_string *name);
/* Whether the name is one of MPI, OpenSHMEM or NCCL. */
bool spmd_is_communication_name(const struct spmd_string *name);

#endif
