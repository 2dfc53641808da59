/* Communicators, buffers and the operations in progress between processes. */
#ifndef SPMD_SIMULATOR_COMMUNICATION_H
#define SPMD_SIMULATOR_COMMUNICATION_H

#include "simulator/objects.h"

/* The calls that the members of a communicator make as their n-th collective. */
struct meeting {
    struct comm *comm;
    struct request **calls; /* By rank; NULL until it arrives. */
    uint32_t arrived;
    uint64_t number;
};

struct comm {
    uint32_t size;
    uint32_t model;
    uint32_t *members; /* Their ranks in the world. */
    uint64_t *joined;  /* How many collectives each has called. */
    uint64_t completed;
    int64_t allocations;
    VECTOR(struct meeting *) meetings; /* The open ones, from `first_open` on. */
    size_t first_open;
    const struct step *origin; /* NULL for a predefined one. */
};

/* What a handle of a communicator stands for. */
struct membership {
    struct comm *comm;
    uint32_t rank;
    const struct step *freed_at;
};

struct axis {
    int64_t size;
    int64_t stride; /* In bytes. */
};

/* `count` values of a datatype for each of `parts` processes, in the elements of a memref or
 * behind a pointer. */
struct buffer {
    struct cell address;
    const struct datatype *datatype;
    int64_t count;
    int64_t bytes;    /* Of all parts; 0 where the buffer is not used. */
    int64_t capacity; /* In bytes, or -1 if only its object limits it. */
    int64_t element_size;
    struct axis *axes; /* NULL if it has no gaps. */
    uint32_t rank;
    bool is_faulty; /* Reads give doubtful bytes, and writes are dropped. */
    struct object *owned;
};

/* Bytes on their way, with their marks. */
struct parcel {
    struct place place;
    int64_t size;
};

enum request_kind {
    REQUEST_SEND,
    REQUEST_RECEIVE,
    REQUEST_COLLECTIVE,
};

struct status {
    int32_t source;
    int32_t tag;
    int64_t bytes;
};

/* One process's part in an operation, blocking or not. */
struct request {
    enum request_kind kind;
    struct process *process;
    const struct step *step;
    struct comm *comm;
    uint32_t rank;   /* In `comm`. */
    int64_t handle;  /* 0 for a blocking operation. */
    size_t position; /* In the process's active requests, or SIZE_MAX. */
    size_t trace_length;
    struct request *next;
    struct buffer send;
    struct buffer recv;
    struct parcel parcel;
    int64_t peer; /* Or the root. */
    int64_t tag;
    enum reduce_operator reduction;
    struct cell arguments[3]; /* Of a split or an allocation. */
    struct cell result;
    struct status status;
    int64_t stream; /* 0 if it cannot be told. */
    bool has_stream;
    bool is_in_place;
    bool is_complete;
    bool is_queued;
    bool is_retired; /* The program is done with it. */
    bool was_forced; /* A standard send that had to be buffered. */
};

/* arguments.c. Those that return bool or a pointer give false or NULL if the process stopped. */
struct cell *spmd_find_role(const struct process *process, const struct step *step, enum role role);
/* An integer operand, which the run relies on, from `least` to `most`. */
bool spmd_read_in_range(struct process *process, enum role role, const char *what, int64_t least,
                        int64_t most, int64_t *value);
const struct datatype *spmd_read_datatype(struct process *process, enum role role);
/* The current step's ROLE_SEND or ROLE_RECV, with its count and datatype but no bytes yet. */
bool spmd_read_buffer(struct process *process, enum role role, struct buffer *buffer);
/* Checks that the buffer holds `parts` times its count, and may be used so now. */
void spmd_claim_buffer(struct request *request, struct buffer *buffer, int64_t parts);
/* For two buffers that start at one address, such as a row and a column. */
void spmd_check_same_layout(struct process *process, const struct buffer *send,
                            const struct buffer *recv);
void spmd_check_aliasing(struct process *process, const struct buffer *send,
                         const struct buffer *recv);
/* Stops unless the array has room for `bytes`. */
bool spmd_check_array(struct process *process, enum role role, const char *what, int64_t bytes);
/* Stops unless the buffer is null or the whole of a live symmetric allocation. */
bool spmd_check_allocation(struct process *process);
/* Stops at a handle that stands for nothing. Returns the fault, if it is a new one. */
struct fault *spmd_reject_handle(struct process *process, enum rule rule, struct cell handle,
                                 const char *what);
/* Whether both hold the same kind of value; and whether also the same number of them. */
bool spmd_types_match(const struct buffer *sent, const struct buffer *received);
bool spmd_signatures_match(const struct buffer *left, const struct buffer *right);
const char *spmd_describe_data(struct machine *machine, const struct buffer *buffer);

/* buffers.c */
void spmd_view_buffer(struct process *process, const struct cell *value,
                      const struct spmd_type *type, struct buffer *buffer);
void spmd_drop_buffer(struct machine *machine, struct buffer *buffer);
struct parcel spmd_create_parcel(struct machine *machine, int64_t size);
void spmd_drop_parcel(struct machine *machine, struct parcel *parcel);
/* Moves `size` bytes between the buffer, from its byte `start` on, and `data`. */
void spmd_transfer(struct process *process, const struct buffer *buffer, int64_t start,
                   int64_t size, struct place data, enum access access);
/* May miss a byte of a transposed buffer, but never claims one that is not in it. */
bool spmd_buffer_covers(const struct buffer *buffer, int64_t address, int64_t size);
/* Reports an access to memory that an operation in progress owns. */
void spmd_check_ownership(struct process *process, const struct object *object, int64_t address,
                          int64_t size, bool writes);

/* codes.c */
uint32_t spmd_code_of(struct process *process, int64_t handle, enum handle_kind kind);
/* 0 if the code is outside the range of those that programs make. */
int64_t spmd_made_handle_of(uint32_t code);

/* communicators.c */
struct comm *spmd_world_of(struct machine *machine, uint32_t model);
/* The current step's communicator. Returns false if the process stopped. */
bool spmd_read_comm(struct process *process, struct membership *membership);
void spmd_make_comms(struct machine *machine, const struct meeting *meeting);
void spmd_report_lost_comms(struct process *process, uint32_t model);

/* lifecycle.c */
bool spmd_require_running(struct process *process);
/* Whether the process takes part in this init or finalize. */
bool spmd_begin_lifecycle_call(struct process *process);
void spmd_end_lifecycle_call(struct process *process);
void spmd_end_process(struct process *process, struct cell status, bool has_returned);
/* Reports what is left undone when all processes have ended. */
void spmd_check_ending(struct machine *machine);

/* requests.c */
struct request *spmd_create_request(struct process *process, enum request_kind kind,
                                    struct membership membership);
void spmd_complete_request(struct request *request);
/* Frees it once it is neither queued nor of use to the program. */
void spmd_retire_request(struct request *request);
/* Returns true if it is complete, and otherwise suspends the process. */
bool spmd_await(struct process *process, struct request *request);
/* Gives the request to the program, as the current step's result. */
void spmd_hand_out(struct request *request);
void spmd_set_status(struct cell *value, struct status status);
/* Takes a complete request off the active ones. The program may still wait for it. */
void spmd_deactivate_request(struct request *request);
/* A test fails only when nothing else can happen. Returns false if the process must wait. */
bool spmd_may_fail(struct process *process, bool is_released);
bool spmd_is_in_open_loop(const struct process *process);

/* streams.c */
/* Returns false if the current step has no stream. */
bool spmd_read_stream(struct process *process, int64_t *stream);
/* Returns false if the process has to wait. The default stream, 0, stands for all. */
bool spmd_synchronise_stream(struct process *process, int64_t stream);
/* The same for what the current step must follow on its stream. Non-blocking operations form a
 * group, in which only one that sends what another receives has to wait. */
bool spmd_follow_stream(struct process *process);

/* messages.c. Each returns whether it did something. */
bool spmd_match_wildcard(struct machine *machine);
bool spmd_buffer_sends(struct machine *machine, bool is_forced);

/* exchange.c */
void spmd_exchange_data(struct machine *machine, const struct meeting *meeting);

/* collectives.c */
bool spmd_calls_match(const struct machine *machine, const struct step *left,
                      const struct step *right);

static inline enum model_rules rules_of(const struct machine *machine, const struct step *step)
{
    return machine->program->rules[step->model];
}

static inline const char *name_of(const struct step *step)
{
    return spmd_display_name(step->op);
}

#endif
