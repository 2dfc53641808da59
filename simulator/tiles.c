/* The contents of tiles, and what a task operation does to them once all members have called it. */
#include "simulator/task_flow.h"

enum {
    LARGEST_SEARCHED_TILE = 16 << 10
};

struct task_run {
    struct machine *machine;
    const struct meeting *meeting;
};

static struct parcel create_zeros(const struct machine *machine, const struct task_operand *tile)
{
    int64_t size = tile_size(tile, 0) * tile_size(tile, 1) * tile->data->type->element->size;
    bool is_kept = !machine->exploration || size <= LARGEST_SEARCHED_TILE;
    return (struct parcel){{.mark = is_kept ? MARK_PLAIN : MARK_SKIPPED}, size};
}

static struct tile *find_tile(const struct task_run *run, const struct task_operand *name)
{
    struct spmd_arena *arena = run->machine->arena;
    struct tile_store *store = store_of(name->data);
    uint64_t position = (uint64_t)position_of_tile(name);
    struct tile *tile = spmd_map_get(&store->by_position, position);
    if (tile)
        return tile;
    tile = NEW(arena, struct tile);
    tile->name = *name;
    tile->contents = create_zeros(run->machine, name);
    spmd_map_put(arena, &store->by_position, position, tile);
    PUSH(arena, store->tiles, tile);
    return tile;
}

static struct loan lend(const struct tile *tile, enum access_mode mode, struct parcel *contents)
{
    struct loan loan = {.operand = tile->name, .contents = contents};
    loan.operand.mode = mode;
    return loan;
}

static bool run_on(const struct task_run *run, uint32_t rank, const struct step *step,
                   const char *attribute, struct loan *loans, uint32_t count)
{
    struct task_function function = {step, task_symbol(run->machine->program, step, attribute),
                                     loans, count};
    return spmd_run_task_function(run->meeting->calls[rank]->process, &function);
}

static bool combine_partials(const struct task_run *run, struct tile *tile)
{
    const struct step *reduction = store_of(tile->name.data)->reduction;
    for (size_t i = 0; i < tile->partials.count; i++) {
        struct parcel *part = &tile->partials.items[i].contents;
        struct loan loans[] = {lend(tile, ACCESS_READ_WRITE, &tile->contents),
                               lend(tile, ACCESS_READ, part)};
        if (!run_on(run, tile->name.owner, reduction, "combine", loans, COUNT_OF(loans)))
            return false;
        spmd_drop_parcel(run->machine, part);
    }
    tile->partials.count = 0;
    return true;
}

static struct parcel *find_partial(struct tile *tile, uint32_t rank)
{
    for (size_t i = 0; i < tile->partials.count; i++)
        if (tile->partials.items[i].rank == rank)
            return &tile->partials.items[i].contents;
    return NULL;
}

static bool start_partial(const struct task_run *run, struct tile *tile, uint32_t rank)
{
    if (find_partial(tile, rank))
        return true;
    PUSH(run->machine->arena, tile->partials,
         (struct partial){rank, create_zeros(run->machine, &tile->name)});
    struct loan loan = lend(tile, ACCESS_WRITE, &LAST(tile->partials).contents);
    return run_on(run, rank, store_of(tile->name.data)->reduction, "init", &loan, 1);
}

static bool uses_contents(const struct task_run *run, const struct task_call *task,
                          const struct tile *tile)
{
    for (uint32_t i = 0; i < task->count; i++)
        if (task->operands[i].data && task->operands[i].mode != ACCESS_REDUCE &&
            find_tile(run, &task->operands[i]) == tile)
            return true;
    return false;
}

/* As on StarPU, the owner reduces into the tile itself unless the task uses that too. */
static bool prepare_reduction(const struct task_run *run, const struct task_call *task,
                              struct tile *tile)
{
    bool is_in_place = task->rank == tile->name.owner && !uses_contents(run, task, tile);
    return is_in_place || start_partial(run, tile, task->rank);
}

/* The task sees the earlier contributions in a tile that it also uses in another mode. */
static bool prepare_tiles(const struct task_run *run, const struct task_call *task)
{
    for (uint32_t i = 0; i < task->count; i++)
        if (task->operands[i].data && task->operands[i].mode != ACCESS_REDUCE &&
            !combine_partials(run, find_tile(run, &task->operands[i])))
            return false;
    for (uint32_t i = 0; i < task->count; i++)
        if (task->operands[i].data && task->operands[i].mode == ACCESS_REDUCE &&
            !prepare_reduction(run, task, find_tile(run, &task->operands[i])))
            return false;
    return true;
}

static bool run_task(const struct task_run *run)
{
    uint32_t rank = run->meeting->calls[0]->task->rank;
    const struct request *call = run->meeting->calls[rank];
    const struct task_call *task = call->task;
    if (!prepare_tiles(run, task))
        return false;
    if (run->machine->drawing)
        spmd_draw_task(run->machine, call);
    struct loan *loans = spmd_take_block(run->machine, task->count * sizeof *loans);
    for (uint32_t i = 0; i < task->count; i++) {
        const struct task_operand *operand = &task->operands[i];
        struct tile *tile = operand->data ? find_tile(run, operand) : NULL;
        loans[i] = (struct loan){.operand = *operand};
        if (tile && run->machine->drawing)
            spmd_draw_dependences(run->machine, tile, operand->mode);
        if (!tile)
            continue;
        struct parcel *partial = operand->mode == ACCESS_REDUCE ? find_partial(tile, rank) : NULL;
        loans[i].contents = partial ? partial : &tile->contents;
    }
    bool has_run = run_on(run, rank, call->step, "kernel", loans, task->count);
    spmd_return_block(run->machine, loans, task->count * sizeof *loans);
    return has_run;
}

static bool fetch(const struct task_run *run)
{
    struct tile *tile = find_tile(run, run->meeting->calls[0]->task->operands);
    if (!combine_partials(run, tile))
        return false;
    spmd_note_fetch(tile);
    struct parcel contents = tile->contents;
    for (uint32_t i = 0; i < run->meeting->comm->size; i++) {
        struct parcel *copy = &run->meeting->calls[i]->parcel;
        *copy = !contents.place.bytes && contents.place.mark == MARK_SKIPPED
                    ? contents
                    : spmd_create_parcel(run->machine, contents.size);
        spmd_copy_bytes(copy->place, contents.place, contents.size);
    }
    return true;
}

/* For task.reduction, task.wait and task.free. */
static bool finish_reductions(const struct task_run *run, const struct step *step,
                              struct tile_store *store)
{
    run->machine->steps += (int64_t)store->tiles.count / 8;
    for (size_t i = 0; i < store->tiles.count; i++) {
        if (!combine_partials(run, store->tiles.items[i]))
            return false;
        if (step->op->kind == OP_TASK_FREE)
            spmd_drop_parcel(run->machine, &store->tiles.items[i]->contents);
    }
    if (step->op->kind == OP_TASK_REDUCTION)
        store->reduction = step;
    return true;
}

static bool carry_out(const struct task_run *run)
{
    const struct request *call = run->meeting->calls[0];
    struct spmd_arena *arena = run->machine->arena;
    switch (call->step->op->kind) {
    case OP_TASK_CREATE:
        spmd_map_put(arena, &run->meeting->comm->tile_stores, run->meeting->number,
                     NEW(arena, struct tile_store));
        if (run->machine->drawing)
            store_of(call->task->operands->data)->name =
                spmd_name_drawn_data(run->machine, call->step);
        return true;
    case OP_TASK_SUBMIT:
        return run_task(run);
    case OP_TASK_FETCH:
        return fetch(run);
    default:
        return finish_reductions(run, call->step, store_of(call->task->operands->data));
    }
}

bool spmd_carry_out_task_calls(const struct request *host, const struct meeting *meeting)
{
    struct machine *machine = host->process->machine;
    if (!spmd_task_calls_agree(meeting) || !carry_out(&(struct task_run){machine, meeting})) {
        spmd_stop_at_fault(host->process);
        return false;
    }
    for (uint32_t i = 0; i < meeting->comm->size; i++)
        spmd_return_block(machine, meeting->calls[i]->task,
                          size_of_task_call(meeting->calls[i]->task->count));
    return true;
}
