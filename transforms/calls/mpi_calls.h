/* What the files that convert MPI's calls share. */
#ifndef SPMD_TRANSFORMS_CALLS_MPI_CALLS_H
#define SPMD_TRANSFORMS_CALLS_MPI_CALLS_H

#include "transforms/calls/make_state.h"

/* The same in every ABI that is known. */
enum {
    MPI_UNDEFINED_VALUE = -32766,
};

enum mpi_attribute {
    KEY_TAG_UB,
    KEY_HOST,
    KEY_IO,
    KEY_WTIME_IS_GLOBAL,
    KEY_COUNT,
};

/* Offsets in an MPI_Status. */
struct status_layout {
    int64_t size;
    int64_t source;
    int64_t tag;
    int64_t error;
    int64_t bytes;
    int64_t cancelled;
    /* The bytes are 32 bits, and their higher bits share a word with `cancelled`, above it. */
    bool is_count_split;
};

struct mpi_abi {
    const char *name; /* In the module attribute `spmd.mpi_abi`. */
    bool has_pointer_handles;
    int64_t any_source;
    int64_t null_peer;
    int64_t in_place;
    int64_t status_ignore;
    int64_t order_c;
    int64_t cartesian;
    int64_t split_shared;
    int64_t keys[KEY_COUNT];
    struct status_layout status;
};

/* The flags of a row. The first few say what state the call reads or sets up, which the other
 * calls keep only in a program that needs it. */
enum mpi_flag {
    MAKES_PERSISTENT = 1 << 0,
    CANCELS = 1 << 1,
    ASKS_PHASE = 1 << 2,
    ASKS_THREAD_LEVEL = 1 << 3,
    MAKES_GRAPH = 1 << 4,
    HAS_LARGE_FORM = 1 << 5, /* MPI 4 has the same with `_c`, where only scalar counts differ. */
    GIVES_PEERS = 1 << 6,
    GIVES_POSITION = 1 << 7, /* Or else MPI_UNDEFINED. */
    ON_FILE = 1 << 8,        /* Its word `c` is a file, which is a pointer in every ABI. */
    STAYS = 1 << 9,          /* It has effects on memory that only the call describes. */
};

/* What the library would keep for itself, as globals of the program. */
enum mpi_variable {
    VARIABLE_INITIALISED,
    VARIABLE_FINALISED,
    VARIABLE_THREAD_LEVEL,
    VARIABLE_BUFFER,
    VARIABLE_BUFFER_SIZE,
    VARIABLE_FIRST_KEY,
};

struct mpi_state {
    const struct mpi_abi *abi;       /* NULL if nothing in the module shows it. */
    unsigned flags;                  /* Those of all rows that the program may call. */
    bool has_pointer_handles;        /* Known even without the ABI, if a call takes one by value. */
    bool is_whole_program;           /* It has `main`, and uses MPI only through calls. */
    bool has_only_constant_in_place; /* No variable or parameter can hold MPI_IN_PLACE. */
};

struct row_table {
    const struct call_row *rows;
    size_t count;
};

extern const struct row_table spmd_mpi_collectives;
extern const struct row_table spmd_mpi_messages;
extern const struct row_table spmd_mpi_requests;
extern const struct row_table spmd_mpi_environment;
extern const struct row_table spmd_mpi_communicators;
extern const struct row_table spmd_mpi_datatypes;
extern const struct row_table spmd_mpi_variants;

static inline struct mpi_state *mpi_state_of(const struct call *call)
{
    return call->conversion->state;
}

/* ---- mpi_abi.c ---- */

/* Finds the ABI, and replaces Open MPI's predefined handles by their codes. */
bool spmd_prepare_mpi_abi(struct conversion *conversion);
/* Where the module does not show it, fails the conversion and returns a stand-in. */
const struct mpi_abi *spmd_mpi_abi(struct call *call);
/* Whether the argument is a predefined handle that has no code, such as a Fortran datatype. */
bool spmd_mpi_lacks_code(const struct spmd_value *argument);

/* ---- mpi_calls.c ---- */

struct spmd_value *spmd_mpi_variable(struct call *call, enum mpi_variable variable);
/* MPI_UNDEFINED for the IR's -1, and any other number as it is. */
struct spmd_value *spmd_mpi_position(struct call *call, struct spmd_value *position);
/* The operand of that role, which is made once and then given to the row's operation too. */
struct spmd_value *spmd_mpi_operand(struct call *call, enum role role);
/* A temporary with the handles of an array of codes. */
struct spmd_value *spmd_mpi_decode_array(struct call *call, enum role role,
                                         struct spmd_value *array, struct spmd_value *count);
/* The type of an operand that is a predefined datatype other than a pair; otherwise NULL. */
const struct spmd_type *spmd_mpi_simple_type(const struct spmd_value *datatype);
/* In bytes, of the call's datatype. They are constants for a simple one. */
struct spmd_value *spmd_mpi_type_size(struct call *call);
struct spmd_value *spmd_mpi_type_extent(struct call *call);
/* The size of the data that the call's count and datatype describe. */
struct spmd_value *spmd_mpi_data_bytes(struct call *call);

/* ---- mpi_status.c ---- */

struct spmd_value *spmd_mpi_wants_status(struct call *call, struct spmd_value *address);
void spmd_mpi_store_status(struct call *call, struct spmd_value *status,
                           struct spmd_value *address);
/* Stores the operation's status where the word `u` says, unless that is MPI_STATUS_IGNORE or the
 * operation has a flag that is false. */
void spmd_mpi_deliver_status(struct call *call, const struct spmd_op *op);
struct spmd_value *spmd_mpi_load_bytes(struct call *call, struct spmd_value *address);
struct spmd_value *spmd_mpi_load_cancelled(struct call *call, struct spmd_value *address);

#endif
