/* Cartesian grids. The sizes of a grid are the same on its members. A process's coordinates are
 * functions of its rank, and those of the dimensions that a subgrid drops are its colour. */
#include "analyses/flow/communication.h"

enum {
    MOST_DIMENSIONS = 8,
};

/* Their addresses tell functions apart. */
static const char factor, extent, period, coordinate;

static struct expr *integer(struct flow *flow, int64_t value)
{
    return spmd_integer_expr(flow->pool, 32, value);
}

static uint32_t known_count(const struct expr *count)
{
    bool is_small = expr_is_integer(count) && count->number > 0 && count->number <= MOST_DIMENSIONS;
    return is_small ? (uint32_t)count->number : 0;
}

static struct access element_of(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                                uint32_t index)
{
    struct expr *offset = spmd_integer_expr(flow->pool, 64, index * (int64_t)sizeof(int32_t));
    struct expr *array = spmd_buffer_address(flow, op_operand(op, operand));
    return (struct access){spmd_offset_pointer(flow->pool, array, offset), sizeof(int32_t), NULL,
                           op};
}

static struct expr *load_element(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                                 uint32_t index)
{
    struct expr *value = spmd_load(&flow->memory, element_of(flow, op, operand, index));
    return spmd_retype(flow->pool, spmd_refine(flow->pool, value), 32);
}

static struct expr *load_array(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                               struct expr *count)
{
    return spmd_load(&flow->memory,
                     spmd_array_access(flow, op, op_operand(op, operand), count, sizeof(int32_t)));
}

/* Something about the grid, on which its members agree. */
static struct expr *grid_of(struct flow *flow, const struct comm *comm)
{
    return spmd_both(flow->pool, comm->name, spmd_size_of_comm(flow, comm));
}

static struct expr *dimensions_of(struct flow *flow, const struct comm *comm)
{
    return comm->dimensions ? integer(flow, comm->dimensions)
                            : spmd_derive(flow, &extent, 32, grid_of(flow, comm), NULL);
}

static struct expr *entry_of(struct flow *flow, const char *what, struct expr *source,
                             uint32_t index)
{
    struct expr *entry = spmd_derive(flow, what, 32, source, integer(flow, index));
    entry->low = what == &factor || what == &extent;
    return entry;
}

static struct expr *place_of(struct flow *flow, const struct comm *comm, struct expr *rank)
{
    return spmd_derive(flow, &coordinate, 0, grid_of(flow, comm), rank);
}

/* Fills an array of which `count` entries are written. */
static void store_entries(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                          struct expr *count, const char *what, struct expr *source)
{
    for (uint32_t i = 0; i < known_count(count); i++)
        spmd_store(&flow->memory, element_of(flow, op, operand, i),
                   entry_of(flow, what, source, i));
    if (!known_count(count))
        spmd_store(&flow->memory,
                   spmd_array_access(flow, op, op_operand(op, operand), count, sizeof(int32_t)),
                   spmd_derive(flow, what, 0, source, count));
}

void spmd_follow_dims_create(struct flow *flow, const struct spmd_op *op)
{
    struct expr *count = spmd_number_of(flow, op_operand(op, 1), op);
    struct expr *source =
        spmd_derive(flow, &factor, 0, spmd_number_of(flow, op_operand(op, 0), op),
                    spmd_derive(flow, &factor, 0, count, load_array(flow, op, 2, count)));
    store_entries(flow, op, 2, count, &factor, source);
}

/* The number of processes in the grid that a cartCreate asks for. */
static struct expr *grid_size(struct flow *flow, const struct spmd_op *op)
{
    struct expr *count = spmd_role_expr(flow, op, ROLE_INTEGER);
    if (!known_count(count))
        return spmd_derive(flow, &extent, 32, count, load_array(flow, op, 2, count));
    struct expr *first = load_element(flow, op, 2, 0);
    struct expr *source = first->data == &factor && first->count ? first->operands[0] : NULL;
    bool are_all_factors = source && source->count == 2 && source->operands[1]->count &&
                           source->operands[1]->operands[0] == count;
    struct expr *product = integer(flow, 1);
    for (uint32_t i = 0; i < known_count(count); i++) {
        struct expr *size = load_element(flow, op, 2, i);
        are_all_factors = are_all_factors && size == entry_of(flow, &factor, source, i);
        product = spmd_binary(flow->pool, OP_MULI, product, size);
    }
    return are_all_factors ? source->operands[0] : product;
}

struct expr *spmd_grid_shape(struct flow *flow, const struct spmd_op *op, const struct comm *parent)
{
    if (op->kind == OP_CART_SUB)
        return load_array(flow, op, 1, dimensions_of(flow, parent));
    struct expr *count = spmd_role_expr(flow, op, ROLE_INTEGER);
    return spmd_derive(flow, &extent, 0, load_array(flow, op, 2, count),
                       spmd_both(flow->pool, count, load_array(flow, op, 3, count)));
}

static struct expr *subgrid_colour(struct flow *flow, const struct spmd_op *op,
                                   const struct comm *parent)
{
    struct expr *place = place_of(flow, parent, spmd_rank_in_comm(flow, parent));
    struct expr *kept[MOST_DIMENSIONS + 1] = {integer(flow, 0)};
    uint32_t count = 1;
    bool is_known = parent->dimensions != 0;
    for (uint32_t i = 0; i < parent->dimensions; i++) {
        const struct expr *remains = load_element(flow, op, 1, i);
        is_known &= expr_is_integer(remains);
        if (expr_is_zero(remains))
            kept[count++] = entry_of(flow, &coordinate, place, i);
    }
    if (!is_known)
        return entry_of(flow, &period,
                        spmd_both(flow->pool, place, spmd_grid_shape(flow, op, parent)), 0);
    struct expr *colour = spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                                           .tag = FUNCTION_TUPLE,
                                                                           .width = 32,
                                                                           .operands = kept,
                                                                           .count = count});
    colour->low = 0;
    return colour;
}

struct expr *spmd_grid_colour(struct flow *flow, const struct spmd_op *op,
                              const struct comm *parent)
{
    if (op->kind == OP_CART_SUB)
        return subgrid_colour(flow, op, parent);
    struct expr *size = grid_size(flow, op);
    if (spmd_is_known_equal(flow, size, spmd_size_of_comm(flow, parent)))
        return NULL;
    struct expr *fits = spmd_compare(flow->pool, CMP_SLT, spmd_rank_in_comm(flow, parent), size);
    return spmd_select(flow->pool, fits, integer(flow, 0), integer(flow, -1));
}

uint32_t spmd_grid_dimensions(struct flow *flow, const struct spmd_op *op,
                              const struct comm *parent)
{
    if (op->kind == OP_CART_CREATE)
        return known_count(spmd_role_expr(flow, op, ROLE_INTEGER));
    return op->kind == OP_COMM_DUP && !spmd_variant_of(op) ? parent->dimensions : 0;
}

static struct expr *at_most(struct flow *flow, struct expr *room, const struct comm *comm)
{
    return spmd_binary(flow->pool, OP_MINSI, room, dimensions_of(flow, comm));
}

bool spmd_query_grid(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct expr *grid = grid_of(flow, comm);
    struct expr *own_place = place_of(flow, comm, spmd_rank_in_comm(flow, comm));
    struct expr *first = spmd_role_expr(flow, op, ROLE_INTEGER);
    if (op->kind == OP_CART_DIMENSIONS) {
        spmd_give(flow, op, ROLE_INTEGER, dimensions_of(flow, comm));
    } else if (op->kind == OP_CART_GET) {
        store_entries(flow, op, 2, at_most(flow, first, comm), &extent, grid);
        store_entries(flow, op, 3, at_most(flow, first, comm), &period, grid);
        store_entries(flow, op, 4, at_most(flow, first, comm), &coordinate, own_place);
    } else if (op->kind == OP_CART_COORDS) {
        store_entries(flow, op, 3, at_most(flow, spmd_number_of(flow, op_operand(op, 2), op), comm),
                      &coordinate, place_of(flow, comm, first));
    } else if (op->kind == OP_CART_RANK) {
        spmd_give(flow, op, ROLE_INTEGER,
                  spmd_derive(flow, &spmd_op_table[op->kind], 32, grid,
                              load_array(flow, op, 1, dimensions_of(flow, comm))));
    } else if (op->kind == OP_CART_SHIFT) {
        struct expr *move =
            spmd_derive(flow, &period, 0, first, spmd_number_of(flow, op_operand(op, 2), op));
        for (uint32_t i = 0; i < 2; i++)
            spmd_bind(flow, op_result(op, i),
                      spmd_derive(flow, &spmd_op_table[op->kind], 32,
                                  spmd_both(flow->pool, own_place, move), integer(flow, i)));
    } else {
        return false;
    }
    return true;
}
