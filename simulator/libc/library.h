/* Calls of functions outside the module. */
#ifndef SPMD_SIMULATOR_LIBRARY_H
#define SPMD_SIMULATOR_LIBRARY_H

#include "simulator/objects.h"

struct call {
    struct process *process;
    struct step *step;
    const struct symbol *callee;
    const char *name;
    uint32_t first; /* The operand that is the first argument. */
    uint32_t count;
    const struct cell *arguments; /* Of a kernel, instead of operands. */
    uint8_t mark;                 /* Of all that it has read so far. */
    struct cell list; /* If not null, where the variable arguments are, from `first_listed` on. */
    uint32_t first_listed;
};

/* A function that the machine computes. What it reads and writes is in analyses/externals.h. */
struct library_function {
    const char *name; /* A pattern, for the name of the row or for a mangled name. */
    library_action *action;
    int variant;        /* Tells apart the functions that share an action. */
    void (*host)(void); /* The same function of the host's libm; the action knows its type. */
};

/* Each ends with a row without a name. */
extern const struct library_function spmd_algebra_functions[];
extern const struct library_function spmd_calendar_functions[];
extern const struct library_function spmd_callback_functions[];
extern const struct library_function spmd_container_functions[];
extern const struct library_function spmd_cxx_stream_functions[];
extern const struct library_function spmd_cxx_string_functions[];
extern const struct library_function spmd_cxx_transfer_functions[];
extern const struct library_function spmd_file_functions[];
extern const struct library_function spmd_format_functions[];
extern const struct library_function spmd_math_functions[];
extern const struct library_function spmd_number_functions[];
extern const struct library_function spmd_parallel_functions[];
extern const struct library_function spmd_parsing_functions[];
extern const struct library_function spmd_random_functions[];
extern const struct library_function spmd_scan_functions[];
extern const struct library_function spmd_string_functions[];
extern const struct library_function spmd_system_functions[];
extern const struct library_function spmd_variable_functions[];

/* Sets `external` and `action` of a declared function. */
void spmd_bind_external(struct symbol *symbol);
void spmd_run_external(struct process *process, struct step *step, const struct symbol *callee);
/* For a plain run. Stops the process unless the function is one that can be a kernel. */
void spmd_run_external_kernel(struct process *process, const struct symbol *callee,
                              const struct cell *arguments, uint32_t count);
/* For what is not computed: a search makes all its outputs doubtful, and a plain run stops. */
void spmd_call_opaque(struct call *call);
/* The same for an operation that may write whatever it can reach. */
void spmd_run_opaque(struct process *process, struct step *step, const char *name);

/* These add to the call's mark. A missing argument is a doubtful 0. */
int64_t spmd_integer_argument(struct call *call, uint32_t index);
/* Appends a string of at most `limit` bytes to the machine's text. */
void spmd_append_string_at(struct call *call, struct cell address, int64_t limit);
/* The same for an argument, with a terminator. Returns where it starts, for `text_at`. */
size_t spmd_string_argument(struct call *call, uint32_t index, int64_t limit);

/* In a search, treats the call as opaque and returns true if it has read something doubtful. */
bool spmd_yields_to_doubt(struct call *call);
/* Writes bytes with the call's mark. */
void spmd_write_bytes(struct call *call, struct cell address, const char *bytes, size_t length);
/* The address of what the library keeps under a name, zeroed at first. It is in the process's
 * memory so that a write on a skipped path makes it doubtful. Names without a `=` are those of
 * environment variables. `initialise` may be NULL. */
struct cell spmd_library_state(struct call *call, const char *name, int64_t size,
                               void (*initialise)(struct call *call, struct cell state));
/* What the host's locale has for the full stop in a number. */
struct decimal_point {
    char text[16];
};
struct decimal_point spmd_find_decimal_point(void);
struct cell spmd_argument(const struct call *call, uint32_t index);
void spmd_return_cell(struct call *call, struct cell value);

/* Returns a struct of two words. */
void spmd_return_pair(struct call *call, struct cell first, struct cell second);
library_action spmd_return_variant;
/* Makes the va_list in this argument stand for it and all later ones. */
void spmd_open_argument_list(struct call *call, uint32_t index);
struct cell spmd_variable_argument(struct call *call, uint32_t index, int64_t size);

/* callbacks.c */
typedef void resumption(struct call *call, void *state, struct cell result);
/* Starts a function of the program's; `resume`, which may be NULL, goes on when it has returned.
 * Returns false if the pointer is to no such function that takes these arguments. */
bool spmd_call_back(struct call *call, struct cell function, const struct cell *arguments,
                    uint32_t count, resumption *resume, void *state);
void spmd_resume_library(struct process *process, struct cell result);
/* Starts the next handler of atexit, after which the step runs again. False if none is left. */
bool spmd_run_exit_handler(struct process *process, struct step *step);

/* formats.c */
void spmd_warn_if_uninitialised(struct process *process, uint8_t mark);
/* The format takes a precision and a double. */
void spmd_append_real(struct spmd_text *text, const char *format, int precision, int64_t bits);

/* numbers.c */
enum number_kind {
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_DOUBLE,
    NUMBER_FLOAT,
};

enum {
    LONGEST_NUMBER = 1100 /* More than the digits of any double. */
};

struct number {
    int64_t bits;
    size_t length; /* Of its text; 0 if there is no number. */
    int error;
};

struct number spmd_parse_number(const char *text, enum number_kind kind, int base);

/* variables.c */
/* Gives a global that the module only declares its contents, if it is one of the libraries'. */
bool spmd_initialise_variable(struct process *process, struct object *object, struct cell address);
struct cell spmd_locate_errno(struct call *call);
void spmd_set_errno(struct call *call, int error);

static inline void return_integer(struct call *call, int64_t value)
{
    spmd_return_cell(call, make_cell(value, call->mark));
}

static inline int variant_of(const struct call *call)
{
    return call->callee->function->variant;
}

/* A size_t as a limit. */
static inline int64_t limit_argument(struct call *call, uint32_t index)
{
    int64_t limit = spmd_integer_argument(call, index);
    return limit < 0 ? INT64_MAX : limit;
}

/* Valid until the machine's text grows. */
static inline char *text_at(const struct call *call, size_t start)
{
    return spmd_finish_text(&call->process->machine->text) + start;
}

static inline bool is_white_space(int64_t character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* The machine's text, emptied. It lasts until the end of the step. */
static inline struct spmd_text *scratch_text(struct process *process)
{
    process->machine->text.length = 0;
    return &process->machine->text;
}

#endif
