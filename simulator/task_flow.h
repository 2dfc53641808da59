/* The task dialect. Its operations but task.owner meet as collectives do, in a sequence of their
 * own for each communicator. A task runs when the last member has submitted it. */
#ifndef SPMD_SIMULATOR_TASK_FLOW_H
#define SPMD_SIMULATOR_TASK_FLOW_H

#include "ir/tasks.h"
#include "simulator/faults.h"

/* One process's view of a matrix or a vector. A vector has one column. */
struct tiled {
    struct membership membership; /* In the communicator that task operations meet on. */
    const struct step *origin;
    const struct spmd_type *type;
    uint64_t number; /* Of its creation, among the task operations of the communicator. */
    struct cell sizes[2];
    struct cell tile_sizes[2];
    struct symbol *owner; /* NULL if it is cyclic. */
    struct cell *mapping; /* The grid, or room for the owner's indices and then its arguments. */
    uint32_t mapping_count;
    VECTOR(uint32_t) owners; /* What `owner` gives, row by row. */
    bool has_reduction;
};

/* A number that is passed to a kernel, or a tile. */
struct task_operand {
    enum access_mode mode;
    struct cell value;
    const struct tiled *data;
    int64_t indices[2];
    uint32_t owner;
};

/* One process's arguments of a task operation. For all but a submission, it has one operand. */
struct task_call {
    uint32_t rank; /* That runs the task. */
    uint32_t count;
    struct task_operand operands[];
};

struct partial {
    uint32_t rank;
    struct parcel contents;
};

struct tile {
    struct task_operand name;
    struct parcel contents; /* Without bytes while they are all 0, or not kept. */
    VECTOR(struct partial) partials;
    struct tile_history *history; /* For a drawing. */
};

/* What the members share of a matrix or a vector. */
struct tile_store {
    struct spmd_map by_position;
    VECTOR(struct tile *) tiles; /* Those that have been used. */
    const struct step *reduction;
    const char *name; /* In a drawing. */
};

struct drawing {
    struct spmd_text *text;
    VECTOR(size_t) latest_successors; /* Of each task, or itself. */
    struct spmd_map name_uses;
};

/* What a function gets for one parameter: `contents`, if that is not NULL, or else the value. */
struct loan {
    struct task_operand operand;
    struct parcel *contents;
    struct cell address;
};

/* A kernel, or another function that a task operation names, while it runs. */
struct task_function {
    const struct step *step;
    struct symbol *symbol;
    struct loan *loans;
    uint32_t count;
};

/* task_calls.c */
const char *spmd_describe_tile(struct machine *machine, const struct task_operand *tile);

/* task_agreement.c. Reports the first difference. */
bool spmd_task_calls_agree(const struct meeting *meeting);

/* tiles.c. Returns false if the run cannot go on. */
bool spmd_carry_out_task_calls(const struct request *host, const struct meeting *meeting);

/* task_graph.c */
const char *spmd_name_drawn_data(struct machine *machine, const struct step *creation);
/* `call` is that of the process which runs the task. */
void spmd_draw_task(struct machine *machine, const struct request *call);
/* For each tile of the task that was drawn last. */
void spmd_draw_dependences(struct machine *machine, struct tile *tile, enum access_mode mode);
/* Later tasks do not commute with those before a fetch. */
void spmd_note_fetch(struct tile *tile);

/* kernels.c */
/* Runs the function on the process, whatever that is doing. Returns false if it has stopped. */
bool spmd_run_task_function(struct process *process, struct task_function *function);
/* The same for the running process and a function with a result. */
bool spmd_call_owner(struct process *process, struct symbol *owner, const struct cell *arguments,
                     uint32_t count, struct cell *result);
/* Stops the process if the running task function must not take its next step. */
bool spmd_may_take_step(struct process *process);
/* For an access to a tile that the running function has got to read only, or to write only. */
void spmd_check_access_mode(struct process *process, const struct object *object,
                            const uint8_t *marks, int64_t size, bool writes);

static inline struct tile_store *store_of(const struct tiled *data)
{
    return spmd_map_get(&data->membership.comm->tile_stores, data->number);
}

static inline int64_t count_tiles(const struct tiled *data, uint32_t axis)
{
    int64_t size = data->sizes[axis].bits;
    return size / data->tile_sizes[axis].bits + (size % data->tile_sizes[axis].bits != 0);
}

static inline int64_t tile_size(const struct task_operand *tile, uint32_t axis)
{
    int64_t full = tile->data->tile_sizes[axis].bits;
    int64_t left = tile->data->sizes[axis].bits - tile->indices[axis] * full;
    return left < full ? left : full;
}

static inline int64_t position_of_tile(const struct task_operand *tile)
{
    return tile->indices[0] * count_tiles(tile->data, 1) + tile->indices[1];
}

static inline struct task_operand tile_at(const struct tiled *data, int64_t position)
{
    int64_t columns = count_tiles(data, 1);
    return (struct task_operand){.data = data, .indices = {position / columns, position % columns}};
}

static inline size_t size_of_task_call(uint32_t count)
{
    return sizeof(struct task_call) + count * sizeof(struct task_operand);
}

static inline struct symbol *task_symbol(struct program *program, const struct step *step,
                                         const char *attribute)
{
    const struct spmd_op *function = spmd_task_function(program->module, step->op, attribute);
    return function ? spmd_symbol_for(program, function) : NULL;
}

#endif
