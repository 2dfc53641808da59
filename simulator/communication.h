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
    size_t number; /* In the order of making. */
    uint32_t size;
    uint32_t model;
    uint32_t *members; /* Their ranks in the world. */
    uint64_t *joined;  /* How many collectives each has called. */
    uint64_t completed;
    int64_t allocations;
    VECTOR(struct meeting *) meetings; /* The open ones, from `first_open` on. */
    size_t first_open;
    const struct step *origin; /* NULL for one that is never destroyed. */
    const struct grid *grid;
    struct cell *handles;        /* By rank, of a subset. */
    struct comm *for_tasks;      /* Has the same members; see task_flow.h. */
    struct spmd_map tile_stores; /* In that one, by the number of their creation. */
};

struct group {
    uint32_t *members; /* Their ranks in the world. */
    uint32_t size;
};

/* What a handle of a communicator stands for. */
struct membership {
    struct comm *comm;
    uint32_t rank;
};

struct axis {
    int64_t size;
    int64_t stride; /* In bytes. */
};

/* Bytes from `start` up to `end`, counted from some address. */
struct span {
    int64_t start;
    int64_t end;
};

#define MOST_BUFFER_BYTES (INT64_C(1) << 37)

/* The place of a buffer among those that active requests own. */
struct claim_link {
    const struct request *owner; /* NULL if it has none. */
    struct buffer *previous;
    struct buffer *next;
};

/* `count` values of a datatype for each of `parts` processes, in the elements of a memref or
 * behind a pointer. */
struct buffer {
    struct cell address;
    const struct datatype *datatype; /* NULL for plain bytes, and where the buffer is ignored. */
    struct datatype *layout; /* Its own datatype, if each part has its own count: a block each. */
    int64_t count;
    int64_t parts;
    int64_t bytes;    /* Of all parts; 0 where the buffer is not used. */
    int64_t capacity; /* In bytes, or -1 if only its object limits it. */
    int64_t element_size;
    struct axis *axes;  /* NULL unless the memref has gaps. */
    struct span *spans; /* In rising order; NULL unless the datatype has gaps. */
    uint32_t span_count;
    uint32_t rank;
    bool is_faulty; /* Reads give doubtful bytes, and writes are dropped. */
    struct object *owned;
    struct claim_link claim;
};

/* What a buffer holds for one process. */
struct part {
    const struct datatype *datatype;
    int64_t count;
    int64_t start; /* The position of its first byte in the buffer's data. */
    int64_t bytes;
};

/* An operand that points to numbers or handles. */
struct array {
    struct process *process;
    struct cell address;
    int64_t entry_size;
};

struct reduction {
    enum reduce_operator kind;
    struct symbol *function; /* Of the program's own operator. */
    const struct datatype *datatype;
    int64_t datatype_handle;
    bool is_faulty;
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
    bool was_withdrawn;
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
    struct request *previous;
    struct request *next_alike;
    struct request *last_alike; /* Kept only in the first. */
    struct buffer send;
    struct buffer recv;
    struct parcel parcel;
    int64_t peer; /* Or the root. */
    int64_t tag;
    struct reduction reduction;
    struct cell arguments[3]; /* Of a split or an allocation. */
    const struct group *group;
    const struct grid *grid;
    const char *shape;       /* Describes the dimensions, which the members must agree on. */
    struct request *pattern; /* Of a persistent request; see persistent.c. */
    struct task_call *task;  /* Of a task operation, until it is complete. */
    struct cell result;
    struct status status;
    int64_t stream; /* 0 if it cannot be told. */
    bool has_stream;
    bool is_in_place;
    bool is_complete;
    bool is_queued;
    bool is_retired; /* The program is done with it. */
    bool is_cancelled;
    bool was_started; /* Of a pattern, as is the next. */
    bool was_awaited;
    bool was_forced; /* A standard send that had to be buffered. */
};

/* claims.c */
struct touch {
    const struct object *object;
    int64_t address;
    int64_t size;
    bool writes;
};

void spmd_list_as_active(struct request *request);
/* Takes a complete request off the active ones. The program may still wait for it. */
void spmd_deactivate_request(struct request *request);
/* An active request that forbids the touch, or NULL. */
const struct request *spmd_find_owner(const struct process *process, struct touch touch);

/* queues.c */
void spmd_enqueue(struct request_queue *queue, struct request *request);
void spmd_dequeue(struct request_queue *queue, struct request *request);
/* Goes in order through a part of the queue that holds all which may match the request. */
struct request *spmd_next_partner(const struct request_queue *queue, const struct request *request,
                                  const struct request *after);

/* arguments.c. Those that return bool or a pointer give false or NULL if the process stopped. */
struct cell *spmd_find_role(const struct process *process, const struct step *step, enum role role);
int64_t spmd_relied_operand(struct process *process, uint32_t index);
/* Gives up if a value that is out of range is only the search's own choice or guess. */
bool spmd_is_made_up(struct process *process, uint8_t mark);
/* These rely on the number. */
bool spmd_check_range(struct process *process, struct cell number, const char *what, int64_t least,
                      int64_t most);
bool spmd_check_rank(struct process *process, struct cell rank, const char *what, int64_t size);
bool spmd_read_in_range(struct process *process, enum role role, const char *what, int64_t least,
                        int64_t most, int64_t *value);
/* Stops unless the operand points to `count` entries. */
bool spmd_open_array(struct process *process, uint32_t operand, const char *what, int64_t count,
                     struct array *array);
struct cell spmd_entry_of(const struct array *array, int64_t index);
int64_t spmd_relied_entry(const struct array *array, int64_t index);
void spmd_set_entry(const struct array *array, int64_t index, struct cell value);
/* Stops unless the array is null or has room for `bytes`. */
bool spmd_check_array(struct process *process, enum role role, const char *what, int64_t bytes);
/* Stops unless the buffer is null or the whole of a live symmetric allocation. */
bool spmd_check_allocation(struct process *process);
/* Stops at a handle that stands for nothing. Returns the fault, if it is a new one. */
struct fault *spmd_reject_handle(struct process *process, enum rule rule, struct cell handle,
                                 const char *what);
/* What is wrong with these bytes from the address on, or NULL. `capacity` may be -1. */
const char *spmd_find_memory_flaw(struct process *process, int64_t address, struct span bytes,
                                  int64_t capacity);
const char *spmd_describe_datatype(struct machine *machine, const struct datatype *datatype);
const char *spmd_describe_data(struct machine *machine, struct part data);

/* buffer_arguments.c */
/* The current step's ROLE_SEND or ROLE_RECV, with its count and datatype but no bytes yet. */
bool spmd_read_buffer(struct process *process, enum role role, struct buffer *buffer);
/* The same where each of the processes has its own count. */
bool spmd_read_parts(struct process *process, enum role role, uint32_t count,
                     struct buffer *buffer);
/* Checks that the buffer holds its count. */
void spmd_check_buffer(struct process *process, struct buffer *buffer, bool is_written);
/* The same for `parts` times the count, and that the request may use the buffer now. */
void spmd_claim_buffer(struct request *request, struct buffer *buffer, int64_t parts);
/* For two buffers that start at one address, such as a row and a column. */
void spmd_check_same_layout(struct process *process, const struct buffer *send,
                            const struct buffer *recv);
void spmd_check_aliasing(struct process *process, const struct buffer *send,
                         const struct buffer *recv);

/* buffers.c */
void spmd_view_buffer(struct process *process, const struct cell *value,
                      const struct spmd_type *type, struct buffer *buffer);
/* For a copy of a buffer that has been read, but not checked. */
void spmd_unshare_buffer(struct machine *machine, struct buffer *buffer);
void spmd_drop_buffer(struct machine *machine, struct buffer *buffer);
/* A buffer with one part gives that for any index. */
struct part spmd_part_of(const struct buffer *buffer, uint32_t index);
/* From the first byte of so many values to their last. */
struct span spmd_find_reach(const struct datatype *datatype, int64_t count);
/* Sets `spans`, which may lack the end of a huge buffer. Returns whether two of them overlap. */
bool spmd_list_spans(struct machine *machine, struct buffer *buffer);
struct parcel spmd_create_parcel(struct machine *machine, int64_t size);
void spmd_drop_parcel(struct machine *machine, struct parcel *parcel);
/* Moves `size` bytes between the buffer, from its byte `start` on, and `data`. */
void spmd_transfer(struct process *process, const struct buffer *buffer, int64_t start,
                   int64_t size, struct place data, enum access access);
/* May miss a byte of a transposed or huge buffer, but never claims one that is not in it. */
bool spmd_buffer_covers(const struct buffer *buffer, int64_t address, int64_t size);
/* Reports an access to memory that an operation in progress owns. */
void spmd_check_ownership(struct process *process, const struct object *object, int64_t address,
                          int64_t size, bool writes);

/* derived_types.c */
const struct datatype *spmd_find_datatype(struct process *process, struct cell handle,
                                          bool needs_commit);

/* operators.c */
bool spmd_read_reduction(struct process *process, const struct datatype *datatype,
                         struct reduction *reduction);
/* Combines each value of `total`, on the left, with that of `part`. The process must be running. */
void spmd_fold(struct process *process, const struct reduction *reduction, struct parcel total,
               struct parcel part);
const char *spmd_describe_reduction(struct machine *machine, const struct reduction *reduction);

/* codes.c */
uint32_t spmd_code_of(struct process *process, int64_t handle, enum handle_kind kind);
/* 0 if the code is outside the range of those that programs make. */
int64_t spmd_made_handle_of(uint32_t code);

/* communicators.c */
struct comm *spmd_create_comm(struct machine *machine, uint32_t model, uint32_t size);
struct comm *spmd_world_of(struct machine *machine, uint32_t model);
bool spmd_find_comm(struct process *process, struct cell handle, struct membership *membership);
/* The current step's communicator. Returns false if the process stopped. */
bool spmd_read_comm(struct process *process, struct membership *membership);

/* comm_makers.c */
/* Where commCreateGroup and commJoin meet. These return false if the process takes no part. */
bool spmd_find_group_venue(struct process *process, struct membership *membership);
bool spmd_find_join_venue(struct process *process, struct membership *membership);
/* Reads the arguments of any collective that makes communicators. */
bool spmd_read_split(struct request *call);
void spmd_make_comms(struct machine *machine, const struct meeting *meeting);

/* groups.c */
const struct group *spmd_read_group(struct process *process, uint32_t operand);
/* -1 if the process is no member. */
int64_t spmd_rank_in_group(const struct group *group, uint32_t process);
uint64_t spmd_hash_group(const struct group *group);
bool spmd_is_subgroup(struct machine *machine, const struct group *part, const struct group *whole);

/* grids.c. Each sets the call's colour, grid and shape. */
bool spmd_read_new_grid(struct request *call);
bool spmd_read_subgrid(struct request *call);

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
/* Gives the request a handle, as the current step's result. */
void spmd_name_request(struct request *request);
/* Makes its handle stand for it, until it is taken back. */
void spmd_activate_request(struct request *request);
void spmd_take_back_request(struct request *request);
/* NULL for a null request, and for one that is at fault. */
struct request *spmd_find_request(struct process *process, struct cell handle);
void spmd_set_status(struct cell *value, struct status status);
/* A test fails only when nothing else can happen. Returns false if the process must wait. */
bool spmd_may_fail(struct process *process, bool is_released);
/* Whether a test that could succeed fails in this run. */
bool spmd_declines(struct process *process);

/* persistent.c */
void spmd_keep_pattern(struct request *pattern);
/* At finalize: persistent requests that are not freed, and a send that is freed too early. */
void spmd_report_unfinished_requests(struct process *process, uint32_t model);

/* streams.c */
/* Returns false if the current step has no stream. */
bool spmd_read_stream(struct process *process, int64_t *stream);
/* Returns false if the process has to wait. The default stream, 0, stands for all. */
bool spmd_synchronise_stream(struct process *process, int64_t stream);
/* The same for what the current step must follow on its stream. Non-blocking operations form a
 * group, in which only one that sends what another receives has to wait. */
bool spmd_follow_stream(struct process *process);

/* messages.c */
/* Claims the buffer, unless the peer is null. Returns false if the process stopped. */
bool spmd_claim_message(struct request *request);
void spmd_post_message(struct request *request);
void spmd_withdraw_message(struct request *request);
bool spmd_may_be_buffered(const struct request *request);
/* These two return whether they did something. */
bool spmd_match_wildcard(struct machine *machine);
bool spmd_buffer_sends(struct machine *machine, bool is_forced);

/* exchange.c */
bool spmd_read_collective_data(struct request *call);
struct part spmd_part_sent(const struct request *call, uint32_t receiver);
/* `host` is the call of the process that is running. */
void spmd_exchange_data(const struct request *host, const struct meeting *meeting);

/* agreement.c */
/* Reports the first difference. */
bool spmd_members_agree(struct machine *machine, const struct meeting *meeting);

/* collectives.c */
void spmd_join_meeting(struct machine *machine, struct request *call);
bool spmd_calls_match(const struct machine *machine, const struct step *left,
                      const struct step *right);

static inline enum model_rules rules_of(const struct machine *machine, const struct step *step)
{
    return machine->program->graph->rules[step->model];
}

static inline struct group group_of(const struct comm *comm)
{
    return (struct group){comm->members, comm->size};
}

static inline bool is_inactive(const struct request *request)
{
    return request->pattern == request;
}

static inline const char *name_of(const struct step *step)
{
    return spmd_display_name(step->op);
}

#endif
