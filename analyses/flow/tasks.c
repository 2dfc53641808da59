/* The task dialect. Each operation but `task.owner` is a collective on its data's communicator.
 *
 * A matrix or a vector is a value that its creation shares among the members, like the result of a
 * broadcast. It points to a marker, which tells the communicator wherever the value is copied. */
#include "ir/tasks.h"
#include "analyses/flow/communication.h"
#include "analyses/flow/threads.h"
#include "analyses/proof/null_comms.h"
#include "analyses/tasks/footprint.h"

enum {
    MOST_SIZES = 4,
};

struct creation {
    const struct comm *comm;
    struct expr *sizes[MOST_SIZES]; /* Of the data, then of a tile. NULL where branches differ. */
};

struct task_state {
    struct footprint footprint;
    struct spmd_map creations; /* By the id of the data's expression. */
    struct spmd_map markers;   /* By the id of a communicator's name. */
    struct spmd_map comms;     /* By the id of a marker's object. */
};

struct expr_list {
    VECTOR(struct expr *) list;
};

/* Their addresses tell functions apart. */
static const char any_index;
static const char owner_of_tile;
static const char nothing;

static struct task_state *state_of(struct flow *flow)
{
    if (!flow->tasks) {
        flow->tasks = NEW(flow->arena, struct task_state);
        flow->tasks->footprint = spmd_find_footprint(flow->arena, flow->graph);
    }
    return flow->tasks;
}

static void add(struct flow *flow, struct expr_list *parts, struct expr *part)
{
    PUSH(flow->arena, parts->list, part);
}

static void add_operands(struct flow *flow, struct expr_list *parts, const struct spmd_op *op,
                         uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        add(flow, parts, spmd_number_of(flow, op_operand(op, i), op));
}

static struct expr *tuple_of(struct flow *flow, struct expr_list parts)
{
    if (parts.list.count <= 1)
        return parts.list.count ? parts.list.items[0] : spmd_constant_handle(flow, &nothing);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_TUPLE,
                                                            .operands = parts.list.items,
                                                            .count = (uint32_t)parts.list.count});
}

static struct expr *operand_tuple(struct flow *flow, const struct spmd_op *op, uint32_t first,
                                  uint32_t count)
{
    struct expr_list parts = {0};
    add_operands(flow, &parts, op, first, count);
    return tuple_of(flow, parts);
}

/* ---- Communicators ---- */

/* One that is made or picked in a cycle is another in each round, so no marker can stand for it. */
static const struct targets *marker_of(struct flow *flow, const struct comm *comm)
{
    struct task_state *state = state_of(flow);
    if (comm->is_many || (comm->name->kind != EXPR_COMM && spmd_is_in_cycle(flow)))
        return flow->any_comm;
    const struct targets *marker = spmd_map_get(&state->markers, comm->name->id);
    if (!marker) {
        marker = spmd_new_marker(flow);
        spmd_map_put(flow->arena, &state->markers, comm->name->id, marker);
        spmd_map_put(flow->arena, &state->comms, marker->items[0].object->id, comm);
    }
    return marker;
}

/* Where nothing tells, the data stands for a communicator that was picked at run time. */
static const struct comm *comm_of_data(struct flow *flow, const struct spmd_op *op,
                                       uint32_t position)
{
    struct task_state *state = state_of(flow);
    struct expr *data = spmd_number_of(flow, op_operand(op, position), op);
    const struct creation *creation = spmd_map_get(&state->creations, data->id);
    if (creation)
        return creation->comm;
    const struct comm *marked =
        flow->is_whole_program && target_count(data->targets) == 1
            ? spmd_map_get(&state->comms, data->targets->items[0].object->id)
            : NULL;
    return marked ? marked : spmd_comm_of(&flow->result->comms, data);
}

/* ---- Collectives ---- */

/* Kernels run on some processes only, at any time between the operations. */
static void let_kernels_run(struct flow *flow, const struct spmd_op *op)
{
    const struct footprint *footprint = &state_of(flow)->footprint;
    if (footprint->callback)
        spmd_add_gap(flow, footprint->callback, "'%s', which communicates, may be called in a task",
                     spmd_display_name(footprint->callback));
    if (footprint->changes_library_state)
        spmd_expose_memory(&flow->memory,
                           (struct access){flow->libc, UNBOUNDED, flow->pool->undefined, op});
    const struct targets *written = NULL;
    for (size_t i = 0; i < footprint->globals.count; i++) {
        struct expr *global = spmd_address_of_symbol(flow, footprint->globals.items[i]);
        if (!op_attr(footprint->globals.items[i], "constant"))
            spmd_expose_memory(&flow->memory,
                               (struct access){global, UNBOUNDED, flow->pool->undefined, op});
        written = spmd_join_targets(flow->arena, written, global->targets);
    }
    flow->result->calls_unknown_functions |= footprint->calls_unknown_functions;
    if (written || footprint->calls_unknown_functions || footprint->reaches_everything)
        spmd_overwrite_from(flow, op, written,
                            footprint->reaches_everything        ? ALL_GLOBALS
                            : footprint->calls_unknown_functions ? PUBLIC_GLOBALS
                                                                 : NO_GLOBALS);
}

/* Adds the item. With `shares`, it returns a value that all members get, pointing to `targets`. */
static struct expr *join(struct flow *flow, const struct spmd_op *op, struct collective arguments,
                         bool shares, const struct targets *targets)
{
    const struct comm *comm = arguments.comm;
    if (comm->kind != COMM_NULL)
        spmd_log_deed(flow, (struct deed){.kind = DEED_COLLECTIVE, .op = op, .comm = comm});
    if (comm->kind != COMM_ORDINARY)
        return shares ? spmd_seed_expr(flow->pool, SEED_COLLECTIVE, op, 0, targets) : NULL;
    struct item *item = spmd_new_item(flow, ITEM_COLLECTIVE, op);
    item->collective = spmd_copy(flow->arena, &arguments, sizeof arguments);
    item->collective->is_blocking = true;
    spmd_advance_history(
        flow, spmd_both(flow->pool, comm->name, spmd_integer_expr(flow->pool, 16, op->kind)));
    if (shares)
        item->collective->result =
            spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_SHARED,
                                                             .data = comm->group,
                                                             .targets = targets,
                                                             .is_handle = targets != NULL,
                                                             OPERANDS(flow->history)});
    spmd_add_item(flow, item);
    return item->collective->result;
}

/* ---- Looking into a function ---- */

/* A function is followed for the sake of its values, and all else is undone afterwards: it may run
 * any number of times, and what it changes is in the footprint. */
struct trial {
    struct frame frame;
    struct checkpoint start;
    const struct comm *comm; /* Of the creation that waits for the result, if any. */
};

static void finish_creation(struct flow *flow, const struct spmd_op *op, const struct comm *comm,
                            struct expr *owner);

static void end_trial(struct flow *flow, struct frame *frame)
{
    const struct trial *trial = (const struct trial *)frame;
    struct expr *result =
        trial->comm && !flow->has_ended ? spmd_expr_of(flow, op_result(frame->op, 0)) : NULL;
    spmd_rewind(flow, trial->start, NULL);
    flow->frames.count--;
    if (trial->comm)
        finish_creation(flow, frame->op, trial->comm, result);
}

/* Those that communicate have a finding of their own. */
static const struct function_node *triable(const struct flow *flow, const struct spmd_op *function)
{
    const struct function_node *node = spmd_function_node(flow->graph, function);
    return node && op_body(function, 0) && !node->effects ? node : NULL;
}

static void start_trial(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct trial *trial = NEW(flow->arena, struct trial);
    *trial = (struct trial){
        .frame = {.op = op, .resume = end_trial}, .start = spmd_checkpoint(flow), .comm = comm};
    spmd_push_frame(flow, &trial->frame);
}

/* Goes through the functions of a submission or a reduction. Only recording needs their values. */
struct tour {
    struct frame frame;
    struct task_functions left;
};

static struct expr **kernel_arguments(struct flow *flow, const struct spmd_op *op,
                                      const struct spmd_block *body)
{
    struct expr **arguments = NEW_ARRAY(flow->arena, struct expr *, body->argument_count);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        const struct spmd_type *type = body->arguments[i]->type;
        arguments[i] = spmd_seed_expr(flow->pool, SEED_UNKNOWN, op, tracked_width(type),
                                      type_is_buffer(type) ? flow->foreign->start : NULL);
    }
    return arguments;
}

static void continue_tour(struct flow *flow, struct frame *frame)
{
    struct tour *tour = (struct tour *)frame;
    if (!tour->left.count) {
        flow->frames.count--;
        return;
    }
    const struct function_node *function = triable(flow, tour->left.items[--tour->left.count]);
    if (!function)
        return;
    start_trial(flow, frame->op, NULL);
    spmd_assume(flow->pool, FACT_BRANCH,
                spmd_seed_expr(flow->pool, SEED_UNKNOWN, frame->op, 1, NULL));
    spmd_follow_function(flow, frame->op, function,
                         kernel_arguments(flow, frame->op, op_body(function->op, 0)));
}

static void start_tour(struct flow *flow, const struct spmd_op *op)
{
    if (!flow->result->values)
        return;
    struct tour *tour = NEW(flow->arena, struct tour);
    *tour = (struct tour){.frame = {.op = op, .resume = continue_tour},
                          .left = spmd_task_functions(flow->module, op)};
    spmd_push_frame(flow, &tour->frame);
}

/* ---- The operations ---- */

static void record_creation(struct flow *flow, const struct spmd_op *op, const struct comm *comm,
                            const struct expr *data)
{
    struct spmd_map *creations = &state_of(flow)->creations;
    const struct creation *twin = spmd_map_get(creations, data->id);
    struct creation *creation = NEW(flow->arena, struct creation);
    creation->comm = comm;
    for (uint32_t i = 0; i < 2 * tiled_rank(op_result(op, 0)->type); i++) {
        struct expr *size = spmd_number_of(flow, op_operand(op, 1 + i), op);
        creation->sizes[i] =
            expr_is_integer(size) && (!twin || twin->sizes[i] == size) ? size : NULL;
    }
    spmd_map_put(flow->arena, creations, data->id, creation);
}

/* `owner` is that of any tile, or NULL. */
static void finish_creation(struct flow *flow, const struct spmd_op *op, const struct comm *comm,
                            struct expr *owner)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    const struct spmd_op *function = spmd_task_function(flow->module, op, "owner");
    struct operand_range given = spmd_operand_segment(op, 1);
    struct expr_list mapping = {0};
    add_operands(flow, &mapping, op, given.first, given.count);
    if (function)
        add(flow, &mapping, spmd_constant_handle(flow, function));
    if (owner)
        add(flow, &mapping, owner);
    struct collective collective = {
        .comm = comm,
        .arguments = {[ARGUMENT_TYPE] = spmd_constant_handle(flow, type),
                      [ARGUMENT_SIZES] = operand_tuple(flow, op, 1, 2 * tiled_rank(type)),
                      [ARGUMENT_MAPPING] = tuple_of(flow, mapping),
                      [ARGUMENT_TREE] = spmd_integer_expr(flow->pool, 32, spmd_tree_of(op))}};
    struct expr *data = join(flow, op, collective, true, marker_of(flow, comm));
    record_creation(flow, op, comm, data);
    spmd_bind(flow, op_result(op, 0), data);
}

void spmd_create_tiles(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    const struct spmd_op *function = spmd_task_function(flow->module, op, "owner");
    const struct function_node *owner = triable(flow, function);
    if (function)
        let_kernels_run(flow, op);
    if (!owner) {
        bool is_unknown = function && !op_body(function, 0);
        finish_creation(flow, op, comm,
                        is_unknown ? spmd_seed_expr(flow->pool, SEED_UNKNOWN, function, 32, NULL)
                                   : NULL);
        return;
    }
    struct expr_list arguments = {0};
    for (uint32_t i = 0; i < tiled_rank(op_result(op, 0)->type); i++)
        add(flow, &arguments,
            spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                             .data = &any_index,
                                                             .number = i,
                                                             .width = 64,
                                                             .is_natural = true}));
    struct operand_range given = spmd_operand_segment(op, 1);
    add_operands(flow, &arguments, op, given.first, given.count);
    start_trial(flow, op, comm);
    spmd_follow_function(flow, op, owner, arguments.list.items);
}

static struct expr *named_functions(struct flow *flow, const struct spmd_op *op)
{
    struct task_functions named = spmd_task_functions(flow->module, op);
    struct expr_list parts = {0};
    for (uint32_t i = 0; i < named.count; i++)
        add(flow, &parts, spmd_constant_handle(flow, named.items[i]));
    return tuple_of(flow, parts);
}

/* Data on several communicators makes it a collective on each. */
static void follow_submission(struct flow *flow, const struct spmd_op *op)
{
    struct expr_list data = {0};
    struct expr_list indices = {0};
    struct expr_list values = {0};
    VECTOR(const struct comm *) comms = {0};
    FOR_EACH_TASK_ARGUMENT (argument, op) {
        add_operands(flow, argument.mode == ACCESS_VALUE ? &values : &data, op, argument.operand,
                     1);
        if (argument.mode == ACCESS_VALUE)
            continue;
        add_operands(flow, &indices, op, argument.operand + 1,
                     tiled_rank(op_operand(op, argument.operand)->type));
        const struct comm *comm = comm_of_data(flow, op, argument.operand);
        size_t known = 0;
        while (known < comms.count && comms.items[known] != comm)
            known++;
        if (known == comms.count)
            PUSH(flow->arena, comms, comm);
    }
    const struct spmd_value *rank = spmd_task_rank(op);
    struct collective collective = {
        .arguments = {[ARGUMENT_KERNEL] = named_functions(flow, op),
                      [ARGUMENT_MODES] = spmd_constant_handle(flow, op_attr(op, "modes")),
                      [ARGUMENT_DATA] = tuple_of(flow, data),
                      [ARGUMENT_TILE] = tuple_of(flow, indices),
                      [ARGUMENT_VALUES] = tuple_of(flow, values),
                      [ARGUMENT_RANK] = rank ? spmd_number_of(flow, rank, op)
                                             : spmd_integer_expr(flow->pool, 32, INT32_MIN)}};
    for (size_t i = 0; i < comms.count; i++) {
        collective.comm = comms.items[i];
        join(flow, op, collective, false, NULL);
    }
}

/* Whether the tile that is fetched is known to be as large as the memref. */
static bool fills_memref(struct flow *flow, const struct spmd_op *op, const struct expr *data)
{
    const struct creation *creation = spmd_map_get(&state_of(flow)->creations, data->id);
    const struct spmd_type *type = op_operand(op, op->operand_count - 1)->type;
    for (uint32_t i = 0; i < type->rank; i++) {
        const struct expr *whole = creation ? creation->sizes[i] : NULL;
        const struct expr *tile = creation ? creation->sizes[type->rank + i] : NULL;
        if (!whole || !tile || tile->number <= 0 || tile->number != type->shape[i] ||
            (whole->number % tile->number &&
             spmd_number_of(flow, op_operand(op, 1 + i), op)->high >= whole->number / tile->number))
            return false;
    }
    return true;
}

static void follow_fetch(struct flow *flow, const struct spmd_op *op, struct collective collective)
{
    const struct spmd_value *copy = op_operand(op, op->operand_count - 1);
    int64_t element_size = copy->type->element->size;
    struct expr *data = collective.arguments[ARGUMENT_DATA];
    struct expr *tile = operand_tuple(flow, op, 1, copy->type->rank);
    collective.arguments[ARGUMENT_TILE] = tile;
    struct expr *result = join(flow, op, collective, true, NULL);
    if (!result->origin)
        result->origin = op_operand(op, 0);
    if (fills_memref(flow, op, data)) {
        spmd_fill_buffer(flow, copy,
                         spmd_binary(flow->pool, OP_MULI, spmd_memref_length(flow, copy),
                                     spmd_integer_expr(flow->pool, 64, element_size)),
                         result, op);
        return;
    }
    struct access access = spmd_buffer_access(flow, copy, NULL, op);
    access.extent = spmd_both(flow->pool, spmd_both(flow->pool, access.extent, result),
                              spmd_expr_of(flow, copy));
    spmd_store(&flow->memory, access, result);
    /* No tile is empty. */
    spmd_store(&flow->memory,
               (struct access){spmd_buffer_address(flow, copy), element_size, NULL, op},
               spmd_slice(flow->pool, result, 0, element_size));
}

static void follow_use_of_data(struct flow *flow, const struct spmd_op *op)
{
    struct collective collective = {.comm = comm_of_data(flow, op, 0),
                                    .arguments = {[ARGUMENT_DATA] = operand_tuple(flow, op, 0, 1),
                                                  [ARGUMENT_KERNEL] = named_functions(flow, op)}};
    if (op->kind == OP_TASK_FETCH)
        follow_fetch(flow, op, collective);
    else
        join(flow, op, collective, false, NULL);
}

void spmd_follow_task(struct flow *flow, const struct spmd_op *op)
{
    if (op->kind == OP_TASK_CREATE) {
        spmd_check_comm_uses(flow, op);
        spmd_follow_on_comm(flow, op, spmd_expr_of(flow, op_operand(op, 0)));
        return;
    }
    if (op->kind == OP_TASK_OWNER) {
        spmd_bind(flow, op_result(op, 0),
                  spmd_derive(flow, &owner_of_tile, 32,
                              operand_tuple(flow, op, 0, op->operand_count), NULL));
        return;
    }
    let_kernels_run(flow, op);
    if (op->kind == OP_TASK_SUBMIT)
        follow_submission(flow, op);
    else
        follow_use_of_data(flow, op);
    start_tour(flow, op);
}
