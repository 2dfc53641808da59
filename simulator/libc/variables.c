/* The variables and tables that the libraries define: standard streams, getopt's, and errno. */
#include "simulator/libc/cxx.h"

enum variable_kind {
    VARIABLE_INTEGER,
    VARIABLE_POINTER,
    VARIABLE_EMPTY_LIST,
    VARIABLE_FILE,
    VARIABLE_STREAM,
};

enum {
    SIZE_OF_STANDARD_STREAM = 280,
};

static const struct {
    const char *name;
    enum variable_kind kind;
    int value;
} variables[] = {
    {"stdin", VARIABLE_FILE, FILE_INPUT},
    {"stdout", VARIABLE_FILE, FILE_OUTPUT},
    {"stderr", VARIABLE_FILE, FILE_ERRORS},
    {"_ZSt3cin", VARIABLE_STREAM, FILE_INPUT},
    {"_ZSt4cout", VARIABLE_STREAM, FILE_OUTPUT},
    {"_ZSt4cerr", VARIABLE_STREAM, FILE_ERRORS},
    {"_ZSt4clog", VARIABLE_STREAM, FILE_ERRORS},
    {"environ", VARIABLE_EMPTY_LIST, 0},
    {"optarg", VARIABLE_POINTER, 0},
    {"optind", VARIABLE_INTEGER, 1},
    {"opterr", VARIABLE_INTEGER, 1},
    {"optopt", VARIABLE_INTEGER, '?'},
    {"__libc_single_threaded", VARIABLE_INTEGER, 1},
};

bool spmd_initialise_variable(struct process *process, struct object *object, struct cell address)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (!string_is(spmd_symbol_name(object->origin), variables[i].name))
            continue;
        enum variable_kind kind = variables[i].kind;
        object->size = kind == VARIABLE_STREAM    ? SIZE_OF_STANDARD_STREAM
                       : kind == VARIABLE_INTEGER ? 4
                                                  : 8;
        if (kind == VARIABLE_STREAM)
            spmd_construct_standard_stream(process, address, (enum file_kind)variables[i].value);
        else if (kind == VARIABLE_EMPTY_LIST)
            spmd_store_integer(
                process, address, 8,
                spmd_library_state(&(struct call){.process = process}, "=environ", 8, NULL));
        else
            spmd_store_integer(process, address, object->size,
                               kind == VARIABLE_FILE
                                   ? standard_file((enum file_kind)variables[i].value)
                                   : plain_cell(variables[i].value));
        object->is_constant = kind == VARIABLE_FILE;
        return true;
    }
    return false;
}

struct cell spmd_locate_errno(struct call *call)
{
    return spmd_library_state(call, "=errno", 4, NULL);
}

void spmd_set_errno(struct call *call, int error)
{
    spmd_store_integer(call->process, spmd_locate_errno(call), 4, plain_cell(error));
}

static void call_errno_location(struct call *call)
{
    spmd_return_cell(call, spmd_locate_errno(call));
}

static void call_strerror(struct call *call)
{
    int error = (int)spmd_integer_argument(call, 0);
    if (!spmd_yields_to_doubt(call))
        spmd_return_cell(call, spmd_create_string(call->process, strerror(error), MARK_PLAIN));
}

const struct library_function spmd_variable_functions[] = {
    {"__errno_location", call_errno_location, 0, NULL},
    {"strerror", call_strerror, 0, NULL},
    {0},
};
