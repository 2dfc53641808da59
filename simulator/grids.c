/* Cartesian grids. The last dimension varies fastest. */
#include "simulator/actions.h"
#include "simulator/faults.h"

#include <inttypes.h>

enum {
    MOST_FACTORS = 31, /* Above 1, of an i32. */
    MOST_DIVISORS = 1600,
};

struct dimension {
    int64_t size;
    int64_t stride; /* In ranks. */
    bool is_periodic;
};

struct grid {
    struct dimension *dimensions;
    int64_t count;
};

static struct grid *create_grid(struct machine *machine, int64_t room)
{
    struct grid *grid = NEW(machine->arena, struct grid);
    grid->dimensions = NEW_ARRAY(machine->arena, struct dimension, (size_t)room);
    return grid;
}

static void set_strides(struct grid *grid)
{
    int64_t stride = 1;
    for (int64_t i = grid->count; i--; stride *= grid->dimensions[i].size)
        grid->dimensions[i].stride = stride;
}

static int64_t coordinate_of(const struct dimension *dimension, int64_t rank)
{
    return rank / dimension->stride % dimension->size;
}

bool spmd_read_new_grid(struct request *call)
{
    struct process *process = call->process;
    struct cell count = *operand_of(process, call->step, 1);
    struct array sizes;
    struct array periods;
    if (!spmd_check_range(process, count, "number of dimensions", 0, INT32_MAX) ||
        !spmd_open_array(process, 2, "sizes", count.bits, &sizes) ||
        !spmd_open_array(process, 3, "periods", count.bits, &periods))
        return false;
    struct grid *grid = create_grid(process->machine, count.bits);
    struct spmd_text shape = {.arena = process->machine->arena};
    struct cell places = plain_cell(1);
    for (; grid->count < count.bits; grid->count++) {
        struct cell size = spmd_entry_of(&sizes, grid->count);
        bool is_periodic = spmd_relied_entry(&periods, grid->count);
        if (!spmd_check_range(process, size, "size", 1, INT32_MAX))
            return false;
        places = make_cell(places.bits * size.bits, mix_marks(places.mark, size.mark));
        if (places.bits > call->comm->size)
            return spmd_is_made_up(process, places.mark)
                       ? false
                       : spmd_reject_arguments(process,
                                               "a grid that is larger than the communicator");
        grid->dimensions[grid->count] = (struct dimension){size.bits, 0, is_periodic};
        spmd_append_format(&shape, "%s%" PRId64 "%s", grid->count ? " x " : "", size.bits,
                           is_periodic ? " (periodic)" : "");
    }
    set_strides(grid);
    call->grid = grid;
    call->shape = grid->count ? spmd_finish_text(&shape) : "none";
    call->arguments[0] = plain_cell(call->rank < places.bits ? 0 : -1);
    return true;
}

static const struct grid *require_grid(struct process *process, const struct comm *comm)
{
    if (!comm->grid)
        spmd_reject_arguments(process, "a communicator that has no Cartesian grid");
    return comm->grid;
}

bool spmd_read_subgrid(struct request *call)
{
    struct process *process = call->process;
    const struct grid *whole = require_grid(process, call->comm);
    struct array flags;
    if (!whole || !spmd_open_array(process, 1, "flags", whole->count, &flags))
        return false;
    struct grid *grid = create_grid(process->machine, whole->count);
    struct spmd_text shape = {.arena = process->machine->arena};
    for (int64_t i = 0; i < whole->count; i++) {
        const struct dimension *dimension = &whole->dimensions[i];
        bool remains = spmd_relied_entry(&flags, i);
        if (remains)
            grid->dimensions[grid->count++] = *dimension;
        else
            call->arguments[0].bits += coordinate_of(dimension, call->rank) * dimension->stride;
        spmd_append_format(&shape, "%s%s", i ? " x " : "", remains ? "kept" : "dropped");
    }
    set_strides(grid);
    call->grid = grid;
    call->shape = whole->count ? spmd_finish_text(&shape) : "none";
    return true;
}

/* -1 beyond an edge. */
static int64_t wrap(const struct dimension *dimension, int64_t coordinate)
{
    int64_t size = dimension->size;
    return dimension->is_periodic                 ? (coordinate % size + size) % size
           : coordinate >= 0 && coordinate < size ? coordinate
                                                  : -1;
}

/* Writes to the arrays from operand `first` on: the coordinates last, after sizes and periods. */
static void describe_place(struct process *process, const struct grid *grid, struct cell rank,
                           uint32_t first)
{
    static const char *const names[] = {"sizes", "periods", "coordinates"};
    uint32_t end = process->current->op->operand_count;
    if (!spmd_check_range(process, *operand_of(process, process->current, first - 1),
                          "length of the arrays", grid->count, INT32_MAX))
        return;
    for (uint32_t operand = first; operand < end; operand++) {
        size_t which = COUNT_OF(names) - (end - operand);
        struct array array;
        if (!spmd_open_array(process, operand, names[which], grid->count, &array))
            return;
        for (int64_t i = 0; i < grid->count; i++) {
            const struct dimension *dimension = &grid->dimensions[i];
            const int64_t answers[] = {dimension->size, dimension->is_periodic,
                                       coordinate_of(dimension, rank.bits)};
            spmd_set_entry(&array, i, plain_cell(answers[which]));
        }
    }
}

static void find_rank(struct process *process, const struct grid *grid)
{
    struct array coordinates;
    int64_t rank = 0;
    if (!spmd_open_array(process, 1, "coordinates", grid->count, &coordinates))
        return;
    for (int64_t i = 0; i < grid->count; i++) {
        const struct dimension *dimension = &grid->dimensions[i];
        struct cell coordinate = spmd_entry_of(&coordinates, i);
        spmd_rely_on(process, coordinate.mark);
        if (!dimension->is_periodic &&
            !spmd_check_range(process, coordinate, "coordinate", 0, dimension->size - 1))
            return;
        rank += wrap(dimension, coordinate.bits) * dimension->stride;
    }
    *results_of(process, process->current) = plain_cell(rank);
}

static void find_neighbours(struct process *process, const struct grid *grid, int64_t rank)
{
    struct cell axis = *operand_of(process, process->current, 1);
    int64_t distance = spmd_relied_operand(process, 2);
    if (!spmd_check_range(process, axis, "dimension", 0, grid->count - 1))
        return;
    const struct dimension *dimension = &grid->dimensions[axis.bits];
    int64_t own = coordinate_of(dimension, rank);
    for (unsigned i = 0; i < 2; i++) {
        int64_t other = wrap(dimension, i ? own + distance : own - distance);
        results_of(process, process->current)[i] =
            plain_cell(other < 0 ? NULL_PEER : rank + (other - own) * dimension->stride);
    }
}

void spmd_run_grid_query(struct process *process, struct step *step)
{
    enum op_kind kind = step->op->kind;
    struct membership membership;
    if (!spmd_read_comm(process, &membership))
        return;
    const struct grid *grid = membership.comm->grid;
    if (kind == OP_CART_DIMENSIONS)
        *results_of(process, step) = plain_cell(grid ? grid->count : NO_POSITION);
    else if (!require_grid(process, membership.comm))
        return;
    else if (kind == OP_CART_GET)
        describe_place(process, grid, plain_cell(membership.rank), 2);
    else if (kind == OP_CART_RANK)
        find_rank(process, grid);
    else if (kind == OP_CART_SHIFT)
        find_neighbours(process, grid, membership.rank);
    else if (spmd_check_rank(process, *operand_of(process, step, 1), "rank", membership.comm->size))
        describe_place(process, grid, *operand_of(process, step, 1), 3);
}

struct divisors {
    int32_t values[MOST_DIVISORS]; /* Rising. */
    size_t count;
};

static void list_divisors(int64_t number, struct divisors *divisors)
{
    divisors->count = 0;
    for (int64_t i = 1; i * i <= number; i++)
        if (number % i == 0)
            divisors->values[divisors->count++] = (int32_t)i;
    for (size_t i = divisors->count; i--;)
        if ((int64_t)divisors->values[i] * divisors->values[i] != number)
            divisors->values[divisors->count++] = (int32_t)(number / divisors->values[i]);
}

/* Finds `count` falling factors of at most `most`, each as small as the earlier ones allow. */
static bool factorise(const struct divisors *divisors, int64_t number, int64_t count, int64_t most,
                      int64_t *factors)
{
    for (size_t i = 1; number > 1 && count && i < divisors->count && divisors->values[i] <= most;
         i++) {
        int64_t factor = divisors->values[i];
        int64_t reach = 1;
        for (int64_t j = 0; j < count && reach < number; j++)
            reach *= factor;
        if (reach >= number && number % factor == 0 &&
            factorise(divisors, number / factor, count - 1, factor, factors + 1)) {
            *factors = factor;
            return true;
        }
    }
    return number == 1;
}

void spmd_run_dims_create(struct process *process, struct step *step)
{
    struct cell rest = *operand_of(process, step, 0);
    struct cell count = *operand_of(process, step, 1);
    struct array sizes;
    if (!spmd_require_running(process) ||
        !spmd_check_range(process, rest, "number of processes", 1, INT32_MAX) ||
        !spmd_check_range(process, count, "number of dimensions", 0, INT32_MAX) ||
        !spmd_open_array(process, 2, "sizes", count.bits, &sizes))
        return;
    int64_t open = 0;
    bool divides = true;
    for (int64_t i = 0; i < count.bits && divides; i++) {
        struct cell size = spmd_entry_of(&sizes, i);
        if (!spmd_check_range(process, size, "size", 0, INT32_MAX))
            return;
        open += !size.bits;
        divides = !size.bits || rest.bits % size.bits == 0;
        rest = make_cell(rest.bits / (size.bits ? size.bits : 1), mix_marks(rest.mark, size.mark));
    }
    struct divisors divisors;
    int64_t factors[MOST_FACTORS + 1] = {0};
    list_divisors(rest.bits, &divisors);
    if (!divides || !factorise(&divisors, rest.bits, open, rest.bits, factors)) {
        if (!spmd_is_made_up(process, rest.mark))
            spmd_reject_arguments(process, "sizes that do not fit the number of processes");
        return;
    }
    for (int64_t i = 0, used = 0; i < count.bits; i++)
        if (!spmd_entry_of(&sizes, i).bits)
            spmd_set_entry(&sizes, i, plain_cell(factors[used] ? factors[used++] : 1));
}
