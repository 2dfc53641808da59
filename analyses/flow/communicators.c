/* Making and querying communicators and groups.
 *
 * Every way to make a communicator is a split by some colour. A group is a function of what it was
 * made from, so processes are known to hold the same one where they agree on that. */
#include "analyses/flow/communication.h"
#include "analyses/proof/null_comms.h"

enum {
    JOIN_KEY_BYTES = 128,
    DEEPEST_SEARCH = 8,
    MOST_RANKS_LISTED = 8,
};

/* Their addresses tell functions apart. */
static const char membership, position, identity, null_test;

static struct expr *integer(struct flow *flow, int64_t value)
{
    return spmd_integer_expr(flow->pool, 32, value);
}

static struct expr *natural(struct expr *number)
{
    number->low = 0;
    return number;
}

static struct expr *colour_if(struct flow *flow, struct expr *is_member, struct expr *colour)
{
    return spmd_select(flow->pool, is_member, colour, integer(flow, -1));
}

/* The group that numbers the members. A reordered grid shares all but that with its parent. */
static const struct group *order_of(const struct flow *flow, const struct comm *comm)
{
    const struct group *order = spmd_map_get(&flow->result->orders, comm->name->id);
    return order ? order : comm->group;
}

struct expr *spmd_rank_in_comm(struct flow *flow, const struct comm *comm)
{
    return comm->kind == COMM_ORDINARY ? spmd_rank_in(flow->pool, order_of(flow, comm))
                                       : integer(flow, 0);
}

struct expr *spmd_size_of_comm(struct flow *flow, const struct comm *comm)
{
    return comm->kind == COMM_ORDINARY ? spmd_size_of(flow->pool, comm->group) : integer(flow, 1);
}

struct expr *spmd_comm_is_null(struct flow *flow, const struct comm *comm)
{
    const struct group *group = comm->group;
    if (comm->kind != COMM_ORDINARY || !group->parent)
        return spmd_truth_expr(flow->pool, comm->kind == COMM_NULL);
    if (group->colour)
        return spmd_compare(flow->pool, CMP_SLT, group->colour, integer(flow, 0));
    /* Like the size, it is the same on all members, and on nobody else for certain. */
    return spmd_derive(flow, &null_test, 1, spmd_size_of_comm(flow, comm), NULL);
}

/* The members of a communicator, as a group. */
static struct expr *group_of(struct flow *flow, const struct comm *comm)
{
    struct expr *which = comm->kind == COMM_ORDINARY
                             ? spmd_size_of(flow->pool, order_of(flow, comm))
                             : spmd_rank_in(flow->pool, &flow->result->comms.world);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_MEMBERS,
                                                            .is_handle = true,
                                                            OPERANDS(which)});
}

/* The communicator's group that the value stands for, or NULL. */
static const struct group *members_of(const struct expr *group)
{
    bool is_whole = expr_is_function(group, FUNCTION_MEMBERS);
    return is_whole && group->operands[0]->kind == EXPR_SIZE ? group->operands[0]->data : NULL;
}

static struct expr *is_in_group(struct flow *flow, struct expr *group)
{
    if (expr_is_function(group, FUNCTION_MEMBERS))
        return spmd_truth_expr(flow->pool, true);
    struct expr *known = spmd_map_get(&flow->result->memberships, group->id);
    return known ? known
                 : spmd_derive(flow, &membership, 1, group,
                               spmd_rank_in(flow->pool, &flow->result->comms.world));
}

static struct expr *rank_in_group(struct flow *flow, struct expr *group)
{
    if (members_of(group))
        return spmd_rank_in(flow->pool, members_of(group));
    struct expr *is_member = is_in_group(flow, group);
    struct expr *rank = spmd_rank_in(flow->pool, &flow->result->comms.world);
    return colour_if(flow, is_member, natural(spmd_derive(flow, &position, 32, group, rank)));
}

static struct expr *strided_colour(struct flow *flow, const struct spmd_op *op,
                                   const struct comm *comm)
{
    struct expr_pool *pool = flow->pool;
    struct expr *stride = spmd_role_expr(flow, op, ROLE_STRIDE);
    struct expr *size = spmd_role_expr(flow, op, ROLE_TEAM_SIZE);
    struct expr *past = spmd_binary(pool, OP_SUBI, spmd_rank_in_comm(flow, comm),
                                    spmd_role_expr(flow, op, ROLE_START));
    struct expr *is_member = spmd_derive(flow, &membership, 1, past, spmd_both(pool, stride, size));
    if (stride->low > 0) {
        struct expr *rest = spmd_binary(pool, OP_REMSI, past, stride);
        struct expr *place = spmd_binary(pool, OP_DIVSI, past, stride);
        is_member = spmd_and(pool, spmd_compare(pool, CMP_SGE, past, integer(flow, 0)),
                             spmd_and(pool, spmd_compare(pool, CMP_EQ, rest, integer(flow, 0)),
                                      spmd_compare(pool, CMP_SLT, place, size)));
    }
    return colour_if(flow, is_member, integer(flow, 0));
}

/* NULL where the new communicator has the parent's processes, in their order. */
static struct expr *colour_of(struct flow *flow, const struct spmd_op *op,
                              const struct comm *parent)
{
    struct expr *group = spmd_role_expr(flow, op, ROLE_GROUP);
    switch ((int)op->kind) {
    case OP_COMM_SPLIT_STRIDED:
        return strided_colour(flow, op, parent);
    case OP_COMM_SPLIT_SHARED:
        return colour_if(flow, spmd_role_expr(flow, op, ROLE_FLAG),
                         natural(spmd_seed_expr(flow->pool, SEED_EXTERNAL, op, 32, NULL)));
    case OP_COMM_CREATE:
        if (members_of(group) == parent->group)
            return NULL;
        return colour_if(flow, is_in_group(flow, group),
                         natural(spmd_derive(flow, &identity, 32, group, NULL)));
    case OP_COMM_JOIN:
        return spmd_role_expr(flow, op, ROLE_INTEGER) == spmd_rank_in_comm(flow, parent)
                   ? NULL
                   : integer(flow, 0);
    case OP_CART_CREATE:
    case OP_CART_SUB:
        return spmd_grid_colour(flow, op, parent);
    default:
        return spmd_role_expr(flow, op, ROLE_COLOUR);
    }
}

static struct expr *part_of_special(struct flow *flow, const struct comm *comm, struct expr *colour)
{
    if (!colour)
        return comm->name;
    return spmd_select(flow->pool, spmd_compare(flow->pool, CMP_SLT, colour, integer(flow, 0)),
                       spmd_special_comm(&flow->result->comms, COMM_NULL), comm->name);
}

/* The members of a communicator, in an order that the library picks. */
static const struct comm *reordered(struct flow *flow, const struct comm *comm)
{
    struct comm_table *comms = &flow->result->comms;
    struct expr *choice = spmd_derive(flow, &position, 0, flow->history, NULL);
    const struct comm *same = spmd_child_comm(comms, comm, choice, NULL);
    spmd_map_put(flow->arena, &flow->result->orders, same->name->id,
                 spmd_child_comm(comms, comm, choice, integer(flow, 0))->group);
    return same;
}

struct expr *spmd_make_comm(struct flow *flow, const struct spmd_op *op,
                            const struct collective *collective)
{
    const struct comm *parent = collective->comm;
    bool reorders = parent->kind == COMM_ORDINARY && spmd_has_flag(op, "spmd.may_reorder");
    const struct comm *source = reorders ? reordered(flow, parent) : parent;
    struct expr *colour = colour_of(flow, op, source);
    if (parent->kind != COMM_ORDINARY)
        return part_of_special(flow, parent, colour);
    struct comm *comm = spmd_child_comm(&flow->result->comms, parent, flow->history, colour);
    comm->dimensions = spmd_grid_dimensions(flow, op, parent);
    comm->is_many |= spmd_is_in_cycle(flow);
    if (!colour && !spmd_operand_for(op, ROLE_GROUP) && order_of(flow, source) != source->group)
        spmd_map_put(flow->arena, &flow->result->orders, comm->name->id, order_of(flow, source));
    spmd_mark_if_nullable(flow, op, comm, colour);
    return comm->name;
}

/* The processes that `choice` names, who take part without the others. Each is known to mean the
 * same ones only if all processes agree on the choice. */
static const struct comm *chosen_part(struct flow *flow, const struct comm *comm,
                                      struct expr *choice, struct expr *colour)
{
    struct comm *part = spmd_child_comm(&flow->result->comms, comm, choice, colour);
    part->group->picked = choice;
    part->is_many |= spmd_is_in_cycle(flow);
    return part;
}

/* The group over which some part of the value was shared, or NULL. */
static struct group *sharing_group(const struct expr *value, unsigned depth)
{
    if (value->kind == EXPR_SHARED)
        return (struct group *)value->data;
    struct group *found = NULL;
    for (uint32_t i = value->count; depth && !found && i-- > 0 && value->count - i <= 2;)
        found = sharing_group(value->operands[i], depth - 1);
    return found;
}

/* Those who join are taken to be one group, which is right if they agree on the key, and the size
 * is the group's. */
static const struct comm *joining_comm(struct flow *flow, const struct spmd_op *op,
                                       struct collective *collective)
{
    struct expr *size = collective->arguments[ARGUMENT_TEAM_SIZE];
    struct expr *key =
        spmd_load(&flow->memory, spmd_array_access(flow, op, spmd_operand_for(op, ROLE_BUFFER),
                                                   integer(flow, JOIN_KEY_BYTES), 1));
    struct group *group =
        size->kind == EXPR_SIZE ? (struct group *)size->data : sharing_group(key, DEEPEST_SEARCH);
    group = group ? group : &flow->result->comms.world;
    collective->arguments[ARGUMENT_KEY] = key;
    collective->arguments[ARGUMENT_BALANCE] =
        spmd_compare(flow->pool, CMP_NE, size, spmd_size_of(flow->pool, group));
    return spmd_comm_over(&flow->result->comms, group, spmd_model_of(op));
}

const struct comm *spmd_prepare_maker(struct flow *flow, const struct spmd_op *op,
                                      struct collective *collective)
{
    const struct comm *comm = collective->comm;
    if (op->kind == OP_COMM_JOIN)
        return joining_comm(flow, op, collective);
    if (op->kind == OP_CART_CREATE || op->kind == OP_CART_SUB)
        collective->arguments[ARGUMENT_SHAPE] = spmd_grid_shape(flow, op, comm);
    if (op->kind != OP_COMM_CREATE_GROUP || comm->kind != COMM_ORDINARY)
        return comm;
    struct expr *group = spmd_role_expr(flow, op, ROLE_GROUP);
    collective->arguments[ARGUMENT_KEY] = spmd_role_expr(flow, op, ROLE_TAG);
    if (members_of(group) == comm->group)
        return comm;
    return chosen_part(flow, comm, group,
                       colour_if(flow, is_in_group(flow, group), integer(flow, 0)));
}

static struct expr *subset_of(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct expr *start = spmd_role_expr(flow, op, ROLE_START);
    struct expr *stride = spmd_role_expr(flow, op, ROLE_STRIDE);
    struct expr *size = spmd_role_expr(flow, op, ROLE_TEAM_SIZE);
    /* Any other start or stride would reach beyond the communicator. */
    if (size == spmd_size_of_comm(flow, comm) || comm->kind != COMM_ORDINARY)
        return comm->name;
    struct expr *choice =
        spmd_derive(flow, &identity, 0, start, spmd_derive(flow, &identity, 0, stride, size));
    return chosen_part(flow, comm, choice, strided_colour(flow, op, comm))->name;
}

bool spmd_query_comm(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct expr *answer = NULL;
    if (op->kind == OP_RANK) {
        answer = spmd_rank_in_comm(flow, comm);
    } else if (op->kind == OP_SIZE) {
        answer = spmd_size_of_comm(flow, comm);
    } else if (op->kind == OP_COMM_IS_NULL) {
        answer = spmd_comm_is_null(flow, comm);
    } else if (op->kind == OP_COMM_GROUP) {
        answer = group_of(flow, comm);
    } else if (op->kind == OP_COMM_SUBSET) {
        answer = subset_of(flow, op, comm);
    } else if (op->kind == OP_COMM_COMPARE) {
        const struct comm *other =
            spmd_comm_of(&flow->result->comms, spmd_number_of(flow, op_operand(op, 1), op));
        answer = spmd_derive(flow, &spmd_op_table[op->kind], 32,
                             spmd_both(flow->pool, comm->name, group_of(flow, comm)),
                             spmd_both(flow->pool, other->name, group_of(flow, other)));
    }
    if (answer)
        spmd_bind(flow, op_result(op, 0), answer);
    return answer != NULL;
}

static struct expr *listed_number(struct flow *flow, const struct spmd_op *op, uint32_t index)
{
    return spmd_retype(flow->pool, spmd_load(&flow->memory, spmd_integer_at(flow, op, 2, index)),
                       32);
}

/* Whether the rank is in the range at `index` of the list; NULL unless that ascends by a constant.
 */
static struct expr *is_in_range(struct flow *flow, const struct spmd_op *op, struct expr *rank,
                                uint32_t index)
{
    struct expr_pool *pool = flow->pool;
    struct expr *first = listed_number(flow, op, 3 * index);
    struct expr *last = listed_number(flow, op, 3 * index + 1);
    struct expr *stride = listed_number(flow, op, 3 * index + 2);
    if (!expr_is_integer(stride) || stride->number <= 0)
        return NULL;
    struct expr *is_between = spmd_and(pool, spmd_compare(pool, CMP_SGE, rank, first),
                                       spmd_compare(pool, CMP_SLE, rank, last));
    if (stride->number == 1)
        return is_between;
    struct expr *rest =
        spmd_binary(pool, OP_REMSI, spmd_binary(pool, OP_SUBI, rank, first), stride);
    return spmd_and(pool, is_between, spmd_compare(pool, CMP_EQ, rest, integer(flow, 0)));
}

/* Of a group that is a few ranks or ranges of a communicator, or all but those. */
static void note_membership(struct flow *flow, const struct spmd_op *op, const struct expr *made)
{
    const struct group *whole = members_of(spmd_role_expr(flow, op, ROLE_GROUP));
    const struct expr *count = spmd_role_expr(flow, op, ROLE_INTEGER);
    if (!whole || !expr_is_integer(count) || count->number > MOST_RANKS_LISTED)
        return;
    struct expr *rank = spmd_rank_in(flow->pool, whole);
    struct expr *is_listed = spmd_truth_expr(flow->pool, false);
    for (uint32_t i = 0; i < count->number; i++) {
        struct expr *is_here =
            spmd_has_flag(op, "hasRanges")
                ? is_in_range(flow, op, rank, i)
                : spmd_compare(flow->pool, CMP_EQ, rank, listed_number(flow, op, i));
        if (!is_here)
            return;
        is_listed = spmd_select(flow->pool, is_here, spmd_truth_expr(flow->pool, true), is_listed);
    }
    spmd_map_put(flow->arena, &flow->result->memberships, made->id,
                 spmd_has_flag(op, "isExcluding") ? spmd_not(flow->pool, is_listed) : is_listed);
}

bool spmd_follow_group(struct flow *flow, const struct spmd_op *op)
{
    struct expr *group = spmd_role_expr(flow, op, ROLE_GROUP);
    if (!group || op->kind == OP_GROUP_FREE)
        return group != NULL;
    /* The attributes tell apart what one kind of operation can compute. */
    struct expr *answer = spmd_derive(flow, op->attributes, 0, group, integer(flow, op->kind));
    for (uint32_t i = 1; i < op->operand_count; i++) {
        struct expr *input = spmd_number_of(flow, op_operand(op, i), op);
        if (spmd_operand_role(op, i) == ROLE_INTEGERS)
            input = spmd_load(&flow->memory,
                              spmd_array_access(flow, op, op_operand(op, i),
                                                spmd_role_expr(flow, op, ROLE_INTEGER),
                                                spmd_has_flag(op, "hasRanges") ? 12 : 4));
        answer = spmd_derive(flow, &identity, 0, answer, input);
    }
    if (op->kind == OP_GROUP_SELECT)
        note_membership(flow, op, answer);
    else if (op->kind == OP_GROUP_RANK)
        answer = rank_in_group(flow, group);
    else if (op->kind == OP_GROUP_SIZE && members_of(group))
        answer = group->operands[0];
    spmd_bind(flow, op_result(op, 0), answer);
    return true;
}
