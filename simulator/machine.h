/* The state of one run: its processes, their values and their stacks. */
#ifndef SPMD_SIMULATOR_MACHINE_H
#define SPMD_SIMULATOR_MACHINE_H

#include "simulator/program.h"
#include "simulator/simulator.h"

/* Where a value or a byte comes from. A result has the greatest mark of its operands. From
 * MARK_FOREIGN on a value is doubtful: its bits are only a guess. */
enum mark {
    MARK_PLAIN,
    MARK_SIZE,
    MARK_RANK,
    MARK_FIRST_INPUT,   /* One for each input; see inputs.h. */
    MARK_FOREIGN = 250, /* A pointer of unknown origin, which is good as an address. */
    MARK_ADRIFT,        /* A pointer to some place in a known object. */
    MARK_UNKNOWN,       /* From a function of which too little is known. */
    MARK_UNINITIALISED,
    MARK_SKIPPED,
};

/* What a slot holds: a scalar as ir/evaluate.h encodes it, or eight bytes with their marks. */
struct cell {
    int64_t bits;
    union {
        uint8_t mark;
        uint8_t marks[8];
    };
};

/* A handle is an index with one of these in its high bits, or 0 for null. */
enum handle_tag {
    TAG_COMM = 0x7f01, /* This and the next four are of what the program makes. */
    TAG_GROUP,
    TAG_DERIVED_DATATYPE,
    TAG_USER_OPERATOR,
    TAG_REQUEST,
    TAG_WORLD,
    TAG_SELF,
    TAG_EMPTY_GROUP,
    TAG_DATATYPE,
    TAG_OPERATOR,
    TAG_GARBAGE, /* From a code that stands for nothing. */
    TAG_STREAM,
    TAG_FILE,
    TAG_EVENT,
    TAG_TILED,
};

enum {
    TAG_SHIFT = 48,
    MOST_HANDLES = 1 << 25, /* Of one tag, so that each has a code. */
    POOL_CLASSES = 9,
};

struct frame {
    const struct symbol *function;
    struct step *call; /* NULL in the entry. */
    size_t first_cell;
    size_t first_local;
};

/* A silent branch or loop whose effects are being approximated; see skipping.c. */
struct skip {
    struct construct *construct;
    size_t depth;    /* Of the call stack. */
    uint32_t serial; /* Objects born since belong to it alone. */
    uint32_t region;
    bool has_changed; /* This round of a loop made something doubtful. */
    bool has_results;
};

enum event_kind {
    EVENT_DECIDE,
    EVENT_LEAVE,
    EVENT_JOIN, /* A collective or a message. */
};

struct event {
    const struct step *step;
    union {
        const struct comm *comm;         /* Of a collective. */
        const struct spmd_value *tested; /* Of a decision. May be NULL. */
    };
    int64_t value; /* What was tested, or the number of a collective in `comm`. */
    uint32_t outcome;
    uint32_t depth : 30;
    uint32_t kind : 2;
};

enum process_state {
    PROCESS_READY,
    PROCESS_BLOCKED,
    PROCESS_CHOOSING,   /* Goes on when no other process can, with all outcomes before it. */
    PROCESS_POLLING,    /* The same for a test that would fail now. */
    PROCESS_ABANDONING, /* The path that is being skipped has come to a dead end. */
    PROCESS_WAITING, /* For another of its threads. This and the next two are only of a thread. */
    PROCESS_YIELDING,
    PROCESS_FINISHED,
    PROCESS_ENDED,
};

enum model_state {
    MODEL_UNSTARTED,
    MODEL_ASSUMED, /* Started by whoever calls the entry. */
    MODEL_RUNNING,
    MODEL_FINALIZED,
};

struct request_queue {
    struct request *first;
    struct request *last;
    struct spmd_map by_envelope; /* The first of each; see queues.c. */
    size_t wildcards;
};

/* What shows that a process only repeats tests that fail. */
struct polling {
    uint64_t failures; /* Since the last progress. */
    uint64_t fingerprint;
    uint64_t progress;
    uint64_t clock_readings;
    bool is_spinning; /* It has come back to the very same state. */
    bool may_give_up; /* It watches the clock, or is only in counted loops. */
    bool has_declined;
};

struct process {
    struct machine *machine;
    struct step *next;
    struct step *current;
    struct cell *cells; /* Of the innermost frame. */
    enum process_state state;
    uint32_t rank;
    struct team *team;      /* NULL until it uses threads; see threads.h. */
    struct team *task_team; /* Stands in for that while a kernel runs, with locks of its own. */
    VECTOR(struct cell) stack;
    VECTOR(struct frame) frames;
    VECTOR(struct skip) skips;
    uint32_t skip_serial;
    bool has_skipped;
    bool has_lost_trace;
    int64_t skip_at; /* The `quiet_steps` from which silent loops are skipped. */
    int64_t quiet_steps;
    VECTOR(struct event) trace;

    VECTOR(struct object *) objects;
    VECTOR(struct object *) globals; /* Those that it has used. */
    struct spmd_map global_by_index; /* Of a symbol. */
    VECTOR(struct object *) locals;
    VECTOR(struct object *) escaped; /* Unknown code has their addresses. */
    VECTOR(struct object *) strays;
    bool are_strays_blurred;
    bool has_read_from_strays; /* A pointer, so that all which they point to strays too. */
    struct object *first_dead;
    struct object *last_dead;
    size_t dead_count;
    uint64_t writes; /* That changed something. */
    bool has_called_unknown;
    bool is_in_operator;
    const struct task_function *task_function; /* That is running; see task_flow.h. */
    bool has_failed_to_open; /* So the next resource is a file that does not exist. */

    enum model_state models[MAX_MODELS];
    const struct step *finalized_at[MAX_MODELS];
    VECTOR(struct resource) resources;
    const struct step *left_out_at; /* The last split that gave it no communicator. */
    struct comm *selves[MAX_MODELS];
    struct spmd_map allocations; /* The number of each symmetric one, by its address. */
    struct spmd_map requests;    /* By handle. */
    VECTOR(struct request *) active;
    struct spmd_map claims; /* The buffers that those own; see claims.c. */
    uint64_t claim_levels;
    VECTOR(struct request *) patterns; /* Of its persistent requests. */
    const struct step *unconfirmed;    /* A send that it has freed, and heard nothing since. */
    struct request *awaited[2];        /* Of the blocking operation that it is in. */
    struct request *blocker;
    struct request_queue sends; /* Unmatched ones to this process. */
    struct request_queue receives;
    struct polling polling;
    bool is_released; /* The step that waited for its turn has it now. */

    struct spmd_map library_objects; /* By an interned name. */
    double clock;
    uint64_t clock_readings;
};

/* A point at which a run could go several ways. */
struct decision {
    uint32_t taken;
    uint32_t options;
};

enum ending {
    ENDING_NONE,
    ENDING_COMPLETE,
    ENDING_FAULT,      /* At a fault that blocks progress. */
    ENDING_ABORTED,    /* The program ended the job. */
    ENDING_UNFINISHED, /* Out of steps, or at something that cannot be run. */
};

struct machine {
    struct spmd_arena *arena;
    struct program *program;
    const struct run_options *options;
    struct exploration *exploration; /* NULL in a plain run. */
    const struct plan *plan;
    struct drawing *drawing; /* NULL unless the task graph is wanted. */
    struct process *processes;
    uint32_t process_count;
    bool is_whole_program; /* The entry is `main`. */
    bool has_threads;
    int64_t steps;
    int64_t step_limit;
    int64_t kernel_steps; /* The part of `steps` that tasks have taken. */
    int64_t blind_steps;  /* What a run may still take once it relies on something skipped. */
    uint64_t progress;    /* Operations started or completed. */
    VECTOR(struct process *) ready;
    VECTOR(struct decision) decisions;
    size_t decided;
    size_t other_matches;         /* Decisions of wildcards that did not take the first outcome. */
    const struct step *contested; /* The last wildcard that had a choice. */
    VECTOR(struct cell) scratch;
    VECTOR(struct span) spans; /* Scratch too. */
    struct spmd_text text;

    VECTOR(struct comm *) comms;
    struct comm *worlds[MAX_MODELS];
    struct spmd_map venues;              /* The communicators that processes find by a key. */
    struct global_memory *global_memory; /* NULL until it is used; see remote.c. */
    uint64_t handles_made;
    struct request *free_requests;
    void *pool[POOL_CLASSES];
    int64_t stored_bytes;

    struct check_result found;
    VECTOR(struct fault *) faults;
    struct spmd_map reported;
    struct fault *buffering; /* Holds if the run does not fail all the same. */
    bool needed_buffering;
    const struct step *guess;          /* Where the run first relied on a doubtful value. */
    const struct spmd_op *users_guess; /* The same, as spmd_find_users_op() has it. */
    uint8_t guess_mark;
    const char *stop_reason; /* Of a search's run that crashed or gave up. */
    const struct spmd_op *stopped_at;
    enum ending ending;
    const struct process *aborter;
    bool has_crashed;
    bool has_reached_new_site; /* Of communication, that no earlier run has reached or checked. */
    int exit_status;
};

static inline bool is_doubtful(uint8_t mark)
{
    return mark >= MARK_FOREIGN;
}

static inline bool is_input(uint8_t mark)
{
    return mark >= MARK_FIRST_INPUT && mark < MARK_FOREIGN;
}

/* The mark of a number computed from two values. */
static inline uint8_t mix_marks(uint8_t left, uint8_t right)
{
    uint8_t mark = left > right ? left : right;
    return mark == MARK_ADRIFT ? MARK_SKIPPED : mark == MARK_FOREIGN ? MARK_UNKNOWN : mark;
}

static inline struct cell make_cell(int64_t bits, uint8_t mark)
{
    return (struct cell){.bits = bits, .mark = mark};
}

static inline struct cell plain_cell(int64_t bits)
{
    return make_cell(bits, MARK_PLAIN);
}

static inline int64_t make_handle(enum handle_tag tag, uint64_t index)
{
    return (int64_t)((uint64_t)tag << TAG_SHIFT | index);
}

static inline bool has_tag(int64_t handle, enum handle_tag tag)
{
    return (uint64_t)handle >> TAG_SHIFT == tag;
}

static inline bool is_made_handle(int64_t handle)
{
    return ((uint64_t)handle >> TAG_SHIFT) - TAG_COMM <= TAG_REQUEST - TAG_COMM;
}

static inline uint64_t handle_index(int64_t handle)
{
    return zero_extend(handle, TAG_SHIFT);
}

static inline struct cell *operand_of(const struct process *process, const struct step *step,
                                      uint32_t index)
{
    return &process->cells[step->operands[index]];
}

static inline struct cell *results_of(const struct process *process, const struct step *step)
{
    return &process->cells[step->result];
}

static inline bool is_searching(const struct process *process)
{
    return process->machine->exploration != NULL;
}

static inline bool has_real_inputs(const struct process *process)
{
    return process->machine->options && process->machine->options->argument_count;
}

static inline bool is_running(const struct process *process)
{
    return process->state == PROCESS_READY;
}

/* Runs the entry on every process, until the machine has an ending. The fields down to
 * `process_count` must be set, but for `processes`, and so must `step_limit`. */
void spmd_run_machine(struct machine *machine, struct symbol *entry);
void spmd_wake(struct process *process);
/* Makes the process run the current step again when it is woken. */
void spmd_suspend(struct process *process, enum process_state state);
/* Runs a function of pointers to its end, within the current step. It must not communicate.
 * Returns false if the step cannot go on. */
bool spmd_call_at_once(struct process *process, struct symbol *function,
                       const struct cell *arguments, size_t count);
/* The same for the function whose frame has just been opened, after which `next` is the next step.
 * `result` may be NULL. */
bool spmd_finish_call(struct process *process, struct step *next, struct cell *result);
/* Which of several possible outcomes this run takes. A plain run takes the first. */
uint32_t spmd_decide(struct machine *machine, uint32_t options);

/* The process's current operation or, if that is in a system header, the call that leads there. */
const struct spmd_op *spmd_find_users_op(const struct process *process);
/* Notes that the run goes on as if a value with this mark were right. */
void spmd_rely_on(struct process *process, uint8_t mark);
void spmd_end_job(struct process *process, int status);
/* Stops at undefined behaviour, and at what the machine cannot do. Neither is a search's finding.
 */
void spmd_crash(struct process *process, const char *format, ...) PRINTF_LIKE(2, 3);
void spmd_give_up(struct process *process, const char *format, ...) PRINTF_LIKE(2, 3);
void spmd_write_output(struct process *process, int stream, const char *bytes, size_t length);

#endif
