/* OpenSHMEM: collectives, on a team or on an active set. */
#include "transforms/calls/shmem_calls.h"

static struct spmd_value *operand_with(struct call *call, enum role role)
{
    return spmd_to_operand(call, role, argument_with(call, role));
}

static struct spmd_value *make_members(struct call *call)
{
    if (argument_with(call, ROLE_COMM))
        return operand_with(call, ROLE_COMM);
    struct spmd_value *world = spmd_make_world(call);
    if (!argument_with(call, ROLE_START))
        return world;
    struct spmd_value *start = operand_with(call, ROLE_START);
    struct spmd_value *logarithm = operand_with(call, ROLE_STRIDE);
    struct spmd_value *size = operand_with(call, ROLE_TEAM_SIZE);
    if (spmd_is_number(size, 1)) {
        spmd_make_require(call, spmd_make_compare(call, CMP_EQ, start, spmd_make_own_pe(call)),
                          "the process is not in the active set");
        return spmd_make_value(call, OP_COMM_SELF, NULL, 0);
    }
    spmd_make_require(call, spmd_make_compare_with(call, CMP_ULT, logarithm, 31),
                      "the logarithm of the stride is out of range");
    struct spmd_value *stride = spmd_make_binary(call, OP_SHLI, spmd_make_i32(call, 1), logarithm);
    return spmd_make_value(call, OP_COMM_SUBSET, OPERANDS(world, start, stride, size));
}

/* Gives the operands that every collective has, and returns its communicator. */
static struct spmd_value *give_members_and_type(struct call *call)
{
    call->given[ROLE_DATATYPE] = call->given[ROLE_RECV_DATATYPE] =
        spmd_make_datatype(call, spmd_signed_type(call, call->row->detail));
    return call->given[ROLE_COMM] = make_members(call);
}

static void convert_collective(struct call *call)
{
    give_members_and_type(call);
    spmd_convert_row(call);
}

static void convert_barrier(struct call *call)
{
    spmd_make_quiet(call);
    convert_collective(call);
}

static void convert_reduction(struct call *call)
{
    call->given[ROLE_REDUCE_OP] = spmd_make_operator(call, (enum reduce_operator)choice_of(call));
    convert_collective(call);
}

/* The root of an active set does not write its destination, so it broadcasts in place. */
static void convert_set_broadcast(struct call *call)
{
    struct spmd_value *members = give_members_and_type(call);
    struct spmd_value *rank = spmd_make_value(call, OP_RANK, OPERANDS(members));
    struct spmd_value *is_root =
        spmd_make_compare(call, CMP_EQ, rank, operand_with(call, ROLE_ROOT));
    call->given[ROLE_SEND] = operand_with(call, ROLE_SEND);
    call->given[ROLE_RECV] =
        spmd_make_select(call, is_root, call->given[ROLE_SEND], operand_with(call, ROLE_RECV));
    spmd_convert_row(call);
}

/* A buffer for a collective that is not the program's, and so need not be symmetric. */
static struct spmd_value *make_staging(struct call *call, const struct spmd_type *element,
                                       struct spmd_value *count)
{
    struct spmd_value *buffer = spmd_make_temporary(call, element, count);
    spmd_set_attr(call->builder.module, buffer->op, "spmd.is_staging",
                  spmd_unit_attr(call->context));
    return buffer;
}

/* Each member passes its own count, so they exchange those first. */
static void convert_collect(struct call *call)
{
    const struct spmd_type *i32 = call_integer(call, 32);
    struct spmd_value *members = give_members_and_type(call);
    struct spmd_value *size = spmd_make_value(call, OP_SIZE, OPERANDS(members));
    struct spmd_value *one = spmd_make_i64(call, 1);
    struct spmd_value *own = make_staging(call, i32, one);
    struct spmd_value *counts = make_staging(call, i32, size);
    struct spmd_value *starts = spmd_make_temporary(call, i32, size);
    spmd_write_local(call, own, argument_with(call, ROLE_COUNT));
    struct spmd_value *type = spmd_make_datatype(call, i32);
    spmd_make(call, OP_ALLGATHER, NULL, OPERANDS(members, own, one, type, counts, one, type));
    struct spmd_value *total = spmd_make_local(call, spmd_make_i32(call, 0));
    struct spmd_value *member = spmd_begin_loop(call, size);
    struct spmd_value *start = spmd_read_local(call, total);
    spmd_make_set(call, starts, member, start);
    spmd_write_local(call, total,
                     spmd_make_binary(call, OP_ADDI, start, spmd_make_get(call, counts, member)));
    spmd_end_region(call);
    call->given[ROLE_RECV_COUNTS] = counts;
    call->given[ROLE_RECV_DISPLACEMENTS] = starts;
    spmd_convert_row(call);
    spmd_release_temporary(call, counts);
    spmd_release_temporary(call, starts);
}

/* The strides of the destination and the source are the arguments `M` and `y`. */
static void convert_strided_alltoall(struct call *call)
{
    const struct spmd_type *element = element_of_call(call);
    struct spmd_value *size = spmd_make_value(call, OP_SIZE, OPERANDS(give_members_and_type(call)));
    struct spmd_value *total =
        spmd_make_binary(call, OP_MULI, operand_with(call, ROLE_COUNT), size);
    struct spmd_value *sent = call->given[ROLE_SEND] = make_staging(call, element, total);
    struct spmd_value *received = call->given[ROLE_RECV] = make_staging(call, element, total);

    struct spmd_value *index = spmd_begin_loop(call, total);
    struct spmd_value *place =
        spmd_make_binary(call, OP_MULI, index, argument_with(call, ROLE_BYTES));
    place = spmd_make_element(call, argument_with(call, ROLE_SEND), place, element->size);
    spmd_make_set(call, sent, index, spmd_make_load(call, element, place, 0));
    spmd_end_region(call);

    spmd_convert_row(call);

    index = spmd_begin_loop(call, total);
    place = spmd_make_binary(call, OP_MULI, index, argument_with(call, ROLE_NUMBER));
    place = spmd_make_element(call, argument_with(call, ROLE_RECV), place, element->size);
    spmd_make_store(call, spmd_make_get(call, received, index), place, 0);
    spmd_end_region(call);
    spmd_release_temporary(call, sent);
    spmd_release_temporary(call, received);
}

#define ON_TEAM(name, kind, words, convert, forms)                                                 \
    {                                                                                              \
        (name), (kind), "c " words, NULL, (convert), (forms), NULL                                 \
    }
/* An active set is a start, the logarithm of a stride and a size. Work arrays follow it. */
#define ON_SET(name, kind, words, convert, forms)                                                  \
    {                                                                                              \
        (name), (kind), words " a b z -", NULL, (convert), (forms), NULL                           \
    }
#define REDUCTION(name, operator)                                                                  \
    ON_TEAM(name "_reduce", OP_ALLREDUCE, "r s n", convert_reduction,                              \
            FORM_TYPED | CHOICE(operator)),                                                        \
    {                                                                                              \
        name "_to_all", OP_ALLREDUCE, "r s n a b z - -", NULL, convert_reduction,                  \
            FORM_TYPED | CHOICE(operator), NULL                                                    \
    }

enum {
    ANY_DATA = FORM_TYPED | FORM_BYTES
};

static const struct call_row rows[] = {
    {"barrier_all", OP_BARRIER, "", NULL, convert_barrier, FORM_PLAIN, NULL},
    {"sync_all", OP_BARRIER, "", NULL, NULL, FORM_PLAIN, NULL},
    ON_SET("barrier", OP_BARRIER, "", convert_barrier, FORM_PLAIN),
    ON_SET("sync", OP_BARRIER, "", convert_collective, FORM_PLAIN),
    ON_SET("sync_deprecated", OP_BARRIER, "", convert_collective, FORM_PLAIN),
    ON_SET("broadcast", OP_BCAST, "r s n R", convert_set_broadcast, FORM_PLAIN | FORM_SIZED),
    ON_SET("collect", OP_ALLGATHERV, "r s n", convert_collect, FORM_SIZED),
    ON_SET("fcollect", OP_ALLGATHER, "r s nN", convert_collective, FORM_SIZED),
    ON_SET("alltoall", OP_ALLTOALL, "r s nN", convert_collective, FORM_SIZED),
    ON_SET("alltoalls", OP_ALLTOALL, "r s M y nN", convert_strided_alltoall, FORM_SIZED),
    ON_TEAM("team_sync", OP_BARRIER, "", NULL, FORM_PLAIN),
    ON_TEAM("broadcast", OP_BCAST, "r s n R", convert_collective, ANY_DATA),
    ON_TEAM("collect", OP_ALLGATHERV, "r s n", convert_collect, ANY_DATA),
    ON_TEAM("fcollect", OP_ALLGATHER, "r s nN", convert_collective, ANY_DATA),
    ON_TEAM("alltoall", OP_ALLTOALL, "r s nN", convert_collective, ANY_DATA),
    ON_TEAM("alltoalls", OP_ALLTOALL, "r s M y nN", convert_strided_alltoall, ANY_DATA),
    REDUCTION("and", REDUCE_BAND),
    REDUCTION("or", REDUCE_BOR),
    REDUCTION("xor", REDUCE_BXOR),
    REDUCTION("max", REDUCE_MAX),
    REDUCTION("min", REDUCE_MIN),
    REDUCTION("sum", REDUCE_SUM),
    REDUCTION("prod", REDUCE_PROD),
};

const struct shmem_family spmd_shmem_collectives = {rows, COUNT_OF(rows)};
