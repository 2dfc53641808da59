/* What functions outside the module read, write and return. The rows are in analyses/libraries/,
 * each as EXTERNAL(name, kind, arguments, flags). */
#ifndef SPMD_ANALYSES_EXTERNALS_H
#define SPMD_ANALYSES_EXTERNALS_H

#include "ir/ir.h"

/* What a function does beyond what the letters of its arguments say. */
enum external_kind {
    EXTERNAL_PURE,     /* Its outputs are a function of its arguments and what it reads. */
    EXTERNAL_INPUT,    /* Also of the environment or of files, which all processes share. */
    EXTERNAL_VARYING,  /* Its outputs may differ between processes: clocks, ids, standard input. */
    EXTERNAL_OUTPUT,   /* Prints. What it returns may differ. */
    EXTERNAL_OPEN,     /* Gives a file, which is input if it is opened only for reading. */
    EXTERNAL_ALLOCATE, /* Gives a new object: as its result, or through its 'p' argument. */
    EXTERNAL_ALLOCATE_ZEROED,
    EXTERNAL_REALLOCATE,
    EXTERNAL_FREE,
    EXTERNAL_COPY,   /* Copies 'n' bytes from its 'R' argument to its 'W' argument. */
    EXTERNAL_FILL,   /* Sets 'n' bytes of its 'W' argument to its second argument, or to 0. */
    EXTERNAL_SEED,   /* Seeds the random number generator. */
    EXTERNAL_RANDOM, /* Draws from it. */
    EXTERNAL_EXIT,   /* Ends the process with the status in its argument. */
    EXTERNAL_ABORT,  /* Ends the whole job. */
    EXTERNAL_JUMP,   /* Goes on somewhere else. */
    EXTERNAL_TOKEN,  /* Cuts the next token off a string. */
    EXTERNAL_OPTION, /* Reads the next option, into libc's variables. */
    EXTERNAL_FORK,   /* Has threads call its third argument with the further ones. */
    EXTERNAL_JOIN,   /* Shows what other threads have written. */
    EXTERNAL_KIND_COUNT,
};

enum external_flag {
    RETURNS_INTO = 1 << 0,   /* The result points into the first argument, or is null. */
    RETURNS_SAME = 1 << 1,   /* The result is the first argument. */
    OF_SECOND = 1 << 2,      /* These two and 'e' speak of the second argument instead, */
    OF_DATA = 1 << 3,        /* or of the characters of the C++ string. */
    RETURNS_STATIC = 1 << 4, /* The result points to memory of the library's, or is null. */
    RETURNS_TABLE = 1 << 5,  /* It points to a pointer into a constant table. */
    RETURNS_ERRNO = 1 << 6,
    RETURNS_LINK = 1 << 7,  /* It is one of the nodes that the 'l' argument leads to. */
    SUCCEEDS = 1 << 8,      /* Returns 0, for success, and writes all of each output with a size. */
    MAY_FAIL = 1 << 9,      /* What it returns may differ, whatever its kind. */
    YIELDS_ONE = 1 << 10,   /* Its outputs are 1. */
    SYNCHRONISES = 1 << 11, /* Waits for streams. */
    COLLECTIVE_CALL = 1 << 12, /* Known only where the attribute `spmd.is_modelled` says so. */
    SHARES_MEMORY = 1 << 13,   /* Other processes may have written the memory of windows. */
    /* The library's own state that it uses. An input function reads it, and a pure one changes it.
     */
    RAND48 = 1 << 14, /* The second of libc's two random number generators. */
    ENVIRONMENT = 1 << 15,
    DIRECTORY = 1 << 16,
    DESCRIPTOR = 1 << 17, /* The positions of files that are named by numbers. */
    /* Its 'r' and 'u' arguments are read only up to a null character, and its 'w' and 'u' ones get
     * a string that ends in one. So does 'W', if it has room for any. */
    ON_STRINGS = 1 << 18,
    SYSTEM_CALL = 1 << 19, /* The proof believes the row only for numbers of harmless calls. */
};

struct external {
    const char *name; /* In a table of patterns, `?` is any character and `*` any text. */
    enum external_kind kind;
    unsigned flags;
    /* One letter for each argument, the last standing for all further ones. A number after a letter
     * is a size in bytes. A letter for memory means a value if the argument is no pointer.
     *   v      a value, or a handle of the library's own
     *   n      a number of bytes; several are multiplied
     *   r w u  memory that it reads, overwrites in part or in whole, or both
     *   R W U  the same for 'n' bytes
     *   c      where a conversion of the format before it stores
     *   d D    memory that it reads, or also writes, with all that can be reached from there; its
     *          number is the most loads in a chain
     *   e      where it stores a pointer into its first argument
     *   p      where it stores the address of a new object
     *   f      memory that it frees
     *   k      where it keeps its position in a string
     *   x X    a pointer that it keeps, or memory with pointers that it keeps
     *   y      where it stores a pointer that it kept, or one to memory of its own
     *   g G    a function that it calls now, or that may be called later
     *   l L    a node whose links it follows, or also changes
     *   s t m  a C++ string or stream that it reads, reads and changes, or moves from
     *   S T z  one that it constructs, assigns to, or destroys */
    const char *arguments;
};

struct external_table {
    const struct external *rows;
    size_t count;
    bool has_patterns; /* Otherwise it is sorted by name. */
};

struct external_argument {
    char letter;
    int64_t size; /* 0 if the row gives none. */
};

/* The last has no rows. */
extern const struct external_table spmd_external_tables[];

/* NULL for a function of which nothing is known. */
const struct external *spmd_find_external(const struct spmd_string *name);
struct external_argument spmd_external_argument(const struct external *function, uint32_t index);
/* The position of the first argument with one of the letters, or UINT32_MAX. */
uint32_t spmd_find_lettered(const struct external *function, const char *letters);
/* The most bytes that scanf stores for its conversion of this index, or 0 if that is not known. */
int64_t spmd_conversion_size(const char *format, uint32_t index);
/* Whether a call has the arguments that the row speaks of; if not, it is another function. */
bool spmd_external_fits(const struct external *function, uint32_t argument_count);
/* Whether a call of the function ends the process, or jumps away. */
bool spmd_external_never_returns(const struct spmd_string *name);
/* Whether an environment variable or a file of this name is different for each process. */
bool spmd_names_local_input(const char *name);
/* Whether a variable of libc's starts with the same value on all processes. */
bool spmd_is_uniform_variable(const struct spmd_string *name);
/* Whether the name is one of MPI, OpenSHMEM or NCCL. */
bool spmd_is_communication_name(const struct spmd_string *name);

#endif
