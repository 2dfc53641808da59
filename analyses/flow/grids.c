/* Cartesian grids. The sizes of a grid are the same on its members. A process's coordinates are
 * functions of its rank, and those of the dimensions that a subgrid drops are its colour. */
#include "analyses/flow/communication.h"

enum {
    MOST_DIMENSIONS = 8,
    MOST_FACTORS = 16,
    MOST_FACTS_SEEN = 256,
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

static struct expr *load_element(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                                 uint32_t index)
{
    struct expr *value = spmd_load(&flow->memory, spmd_integer_at(flow, op, operand, index));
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
        spmd_store(&flow->memory, spmd_integer_at(flow, op, operand, i),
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

/* The terms of a product, without those that are 1. */
struct factors {
    struct expr *items[MOST_FACTORS];
    uint32_t count;
};

/* Returns false if there are too many. */
static bool add_factors(struct factors *factors, struct expr *product, unsigned depth)
{
    if (expr_is_scalar(product, OP_MULI) && depth)
        return add_factors(factors, product->operands[0], depth - 1) &&
               add_factors(factors, product->operands[1], depth - 1);
    if (factors->count == MOST_FACTORS)
        return false;
    if (!expr_is_integer(product) || product->number != 1)
        factors->items[factors->count++] = product;
    return true;
}

static bool take_factor(struct factors *factors, const struct expr *wanted)
{
    for (uint32_t i = 0; i < factors->count; i++) {
        if (factors->items[i] == wanted) {
            factors->items[i] = factors->items[--factors->count];
            return true;
        }
    }
    return false;
}

static bool is_product_of(struct expr *product, struct factors factors)
{
    struct factors terms = {0};
    bool is_same = add_factors(&terms, product, MOST_DIMENSIONS);
    for (uint32_t i = 0; is_same && i < terms.count; i++)
        is_same = take_factor(&factors, terms.items[i]);
    return is_same && !factors.count;
}

/* The number that a dimsCreate has split into just these factors, or NULL. */
static struct expr *factorised_number(struct flow *flow, struct factors factors)
{
    const struct expr *first = factors.count ? factors.items[0] : NULL;
    struct expr *source =
        first && first->data == &factor && first->width ? first->operands[0] : NULL;
    if (!source || source->count != 2 || !source->operands[1]->count ||
        known_count(source->operands[1]->operands[0]) != factors.count)
        return NULL;
    for (uint32_t i = factors.count; i-- > 0;)
        if (!take_factor(&factors, entry_of(flow, &factor, source, i)))
            return NULL;
    return source->operands[0];
}

static bool is_equality(const struct expr *test)
{
    return expr_is_scalar(test, OP_CMPI) && (test->number & SCALAR_PREDICATE) == CMP_EQ;
}

/* The d of a test that `total % d == 0`, or NULL for any other. */
static struct expr *divisor_in(const struct expr *test, const struct expr *total)
{
    bool is_such = is_equality(test) && expr_is_scalar(test->operands[0], OP_REMSI) &&
                   test->operands[0]->operands[0] == total && expr_is_zero(test->operands[1]);
    return is_such ? test->operands[0]->operands[1] : NULL;
}

/* Whether a loop has searched for the value until it divided `total`. */
static bool is_found_divisor(const struct expr *value, const struct expr *total)
{
    return expr_is_function(value, FUNCTION_LAST_VALUE) && value->count == 2 &&
           value->operands[1]->kind == EXPR_NOT &&
           divisor_in(value->operands[1]->operands[0], total) == value->operands[0];
}

/* Whether the factors are those of a divisor of `total`, and the quotient. */
static bool are_cofactors(struct flow *flow, struct factors factors, struct expr *total,
                          struct expr *divisor)
{
    return divisor && take_factor(&factors, spmd_binary(flow->pool, OP_DIVSI, total, divisor)) &&
           is_product_of(divisor, factors);
}

/* Whether the program has made sure that the product, in whatever order, is `total`. */
static bool multiply_to(struct flow *flow, struct factors factors, struct expr *total)
{
    const struct expr_pool *pool = flow->pool;
    for (uint32_t i = 0; i < factors.count; i++)
        if (is_found_divisor(factors.items[i], total) &&
            are_cofactors(flow, factors, total, factors.items[i]))
            return true;
    for (size_t i = pool->assumptions.count, seen = 0; i-- > 0 && seen < MOST_FACTS_SEEN; seen++) {
        const struct expr *test = pool->assumptions.items[i].condition;
        if (!is_equality(test) || spmd_truth_of(pool, test) != KNOWN_TRUE)
            continue;
        if (are_cofactors(flow, factors, total, divisor_in(test, total)))
            return true;
        for (unsigned side = 0; side < 2; side++)
            if (test->operands[side] == total && is_product_of(test->operands[1 - side], factors))
                return true;
    }
    return false;
}

/* The number of processes in the grid that a cartCreate asks for, out of `total`. */
static struct expr *grid_size(struct flow *flow, const struct spmd_op *op, struct expr *total)
{
    struct expr *count = spmd_role_expr(flow, op, ROLE_INTEGER);
    if (!known_count(count))
        return spmd_derive(flow, &extent, 32, count, load_array(flow, op, 2, count));
    struct factors factors = {0};
    bool are_listed = true;
    struct expr *product = integer(flow, 1);
    for (uint32_t i = 0; i < known_count(count); i++) {
        struct expr *size = load_element(flow, op, 2, i);
        are_listed &= add_factors(&factors, size, MOST_DIMENSIONS);
        product = spmd_binary(flow->pool, OP_MULI, product, size);
    }
    if (are_listed && multiply_to(flow, factors, total))
        return total;
    struct expr *whole = are_listed ? factorised_number(flow, factors) : NULL;
    return whole ? whole : product;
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
    struct expr *size = grid_size(flow, op, spmd_size_of_comm(flow, parent));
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
