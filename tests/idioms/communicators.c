/* Communicators as the codes that C programs keep. */
#include "cases.h"

#include <stdint.h>

static MPI_Comm some_of(int is_member)
{
    MPI_Comm comm;
    MPI_Comm_split(WORLD, is_member ? 0 : MPI_UNDEFINED, 0, &comm);
    return comm;
}

struct level {
    int depth;
    MPI_Comm comm;
    struct level *coarser;
};

static struct level *new_levels(int length, MPI_Comm comm)
{
    struct level *finest = NULL;
    for (int i = 0; i < length; i++) {
        struct level *level = malloc(sizeof *level);
        *level = (struct level){i, comm, finest};
        finest = level;
    }
    return finest;
}

CASE(code_in_many_objects)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    struct level *levels = new_levels(size + 1, copy);
    if (FAULT(1) && rank)
        levels->coarser->comm = WORLD;
    if (FAULT(2) && rank)
        levels->coarser->comm = MPI_COMM_SELF;
    if (FAULT(3) && rank)
        levels->coarser->comm = MPI_COMM_NULL;
    if (FAULT(4))
        MPI_Comm_dup(WORLD, rank ? &levels->comm : &levels->coarser->comm);
    for (struct level *level = levels; level; level = level->coarser)
        if (level->comm != MPI_COMM_NULL)
            MPI_Barrier(level->comm);
    MPI_Comm_free(&copy);
}

CASE(null_code_in_many_objects)
{
    MPI_Comm part = some_of(rank % 2);
    for (struct level *level = new_levels(size, part); level; level = level->coarser) {
        if (FAULT(2))
            AGREE(level->comm == MPI_COMM_NULL);
        if (level->comm != MPI_COMM_NULL)
            MPI_Barrier(FAULT(1) ? WORLD : level->comm);
    }
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(codes_in_an_array)
{
    MPI_Comm *comms = malloc((size + 1) * sizeof *comms);
    for (int i = 0; i <= size; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    MPI_Barrier(comms[FAULT(1) ? rank : size]);
    if (FAULT(2) && rank)
        comms[0] = comms[size];
    for (int i = 0; i <= size; i++)
        MPI_Comm_free(&comms[FAULT(3) && rank ? size - i : i]);
}

CASE(parts_from_one_call)
{
    MPI_Comm *comms = malloc((size + 2) * sizeof *comms);
    for (int i = 0; i < size + 2; i++)
        MPI_Comm_split(WORLD, rank / (i + 1), rank, &comms[i]);
    for (int i = 0; i <= size; i++) {
        int first = rank;
        MPI_Bcast(&first, 1, MPI_INT, 0, comms[i]);
        AGREE_ON(comms[i + FAULT(1)], first);
    }
    for (int i = 0; i < size + 2; i++)
        MPI_Comm_free(&comms[i]);
}

CASE(part_of_the_round_before)
{
    MPI_Comm previous = MPI_COMM_SELF;
    int first = 0;
    for (int i = 0; i <= size; i++) {
        MPI_Comm part;
        MPI_Comm_split(WORLD, rank / (i + 1), rank, &part);
        if (FAULT(1))
            AGREE_ON(part, first);
        first = rank;
        MPI_Bcast(&first, 1, MPI_INT, 0, FAULT(2) ? previous : part);
        AGREE_ON(part, first);
        if (i)
            MPI_Comm_free(&previous);
        previous = part;
    }
    MPI_Comm_free(&previous);
}

CASE(tests_for_null)
{
    MPI_Comm null = MPI_COMM_NULL;
    MPI_Comm part = some_of(rank % 2);
    MPI_Comm other = some_of(rank % 3);
    AGREE(part == WORLD);
    AGREE(FAULT(1) && part == MPI_COMM_NULL);
    AGREE(FAULT(2) && part == other);
    AGREE(FAULT(3) && (intptr_t)part == (intptr_t)MPI_COMM_NULL);
    if (part != null)
        MPI_Comm_free(&part);
    if (null != other)
        MPI_Comm_free(&other);
}

static int is_null(MPI_Comm comm)
{
#ifdef MPICH
    if (FAULT(1))
        switch (comm) {
        case MPI_COMM_NULL:
            return 1;
        case MPI_COMM_SELF:
            return 2;
        default:
            return 0;
        }
#endif
    if (FAULT(2))
        return !((intptr_t)comm ^ (intptr_t)MPI_COMM_NULL);
    if (FAULT(3))
        return !((intptr_t)comm - (intptr_t)MPI_COMM_NULL);
    if (FAULT(4))
        return (intptr_t)comm <= (intptr_t)MPI_COMM_NULL &&
               (intptr_t)comm >= (intptr_t)MPI_COMM_NULL;
    return comm == MPI_COMM_NULL;
}

CASE(arithmetic_on_a_code)
{
    MPI_Comm part = some_of(rank % 2);
    AGREE(TWIN && is_null(part));
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(code_is_copied)
{
    struct level original = {1, some_of(rank > 0), NULL};
    struct level copies[2] = {original};
    memcpy(&copies[1], &original, sizeof original);
    MPI_Comm bytes;
    for (size_t i = 0; i < sizeof bytes; i++)
        ((char *)&bytes)[i] = ((char *)&original.comm)[i];
    AGREE(FAULT(1) && bytes == MPI_COMM_NULL);
    AGREE(FAULT(2) && copies[size % 2].comm == MPI_COMM_NULL);
    if (copies[1].comm != MPI_COMM_NULL)
        MPI_Comm_free(&copies[0].comm);
    AGREE(FAULT(3) && copies[0].comm == copies[1].comm);
}

CASE(part_of_a_part)
{
    MPI_Comm outer = some_of(rank > 0);
    MPI_Comm inner = MPI_COMM_NULL;
    MPI_Comm copy = MPI_COMM_NULL;
    if (outer != MPI_COMM_NULL) {
        MPI_Comm_split(outer, rank > 1 ? 0 : MPI_UNDEFINED, 0, &inner);
        MPI_Comm_dup(outer, &copy);
    }
    AGREE(FAULT(1) && copy == MPI_COMM_NULL);
    if (inner != MPI_COMM_NULL) {
        MPI_Barrier(FAULT(2) ? outer : inner);
        MPI_Comm_free(&inner);
    }
    if (copy != MPI_COMM_NULL && (!FAULT(3) || rank > 1))
        MPI_Comm_free(&copy);
    if (outer != MPI_COMM_NULL)
        MPI_Comm_free(&outer);
}

CASE(part_or_the_world)
{
    MPI_Comm part = some_of(rank % 2);
    MPI_Comm used = part == MPI_COMM_NULL ? FAULT(1) ? WORLD : MPI_COMM_SELF : part;
    int members = 0;
    MPI_Barrier(used);
    MPI_Comm_size(used, &members);
    AGREE_ON(FAULT(2) ? WORLD : used, members > 1);
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(two_parts_from_one_split_in_both_arms)
{
    MPI_Comm part;
    if (rank < 2)
        MPI_Comm_split(WORLD, 0, 0, &part);
    else
        MPI_Comm_split(WORLD, FAULT(1) || FAULT(2), 0, &part);
    int first = rank;
    MPI_Bcast(&first, 1, MPI_INT, 0, part);
    AGREE_ON(FAULT(1) ? WORLD : part, first);
    int members = 0;
    MPI_Comm_size(part, &members);
    AGREE_ON(FAULT(2) ? WORLD : part, members == 2);
    MPI_Comm_free(&part);
}

CASE(colour_in_both_arms)
{
    MPI_Comm part;
    int colour = rank % 2;
    if (rank < 2)
        MPI_Comm_split(WORLD, colour, 0, &part);
    else
        MPI_Comm_split(WORLD, FAULT(1) ? 1 - colour : colour, 0, &part);
    AGREE_ON(part, colour);
    MPI_Comm_free(&part);
}

CASE(copies_in_both_arms)
{
    MPI_Comm first;
    MPI_Comm second;
    if (rank % 2) {
        MPI_Comm_dup(WORLD, FAULT(1) ? &second : &first);
        MPI_Comm_dup(WORLD, FAULT(1) ? &first : &second);
    } else {
        MPI_Comm_dup(WORLD, &first);
        MPI_Comm_dup(WORLD, &second);
    }
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
}

CASE(null_or_a_copy_in_many_objects)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm *comms = malloc((size + 1) * sizeof *comms);
    for (int i = 0; i <= size; i++)
        comms[i] = FAULT(1) && i == rank ? MPI_COMM_NULL : copy;
    if (FAULT(2))
        comms[rank] = MPI_COMM_SELF;
    MPI_Comm self = MPI_COMM_SELF;
    if (FAULT(3))
        for (size_t i = 0; i < sizeof self; i++)
            ((char *)&comms[rank])[i] = ((char *)&self)[i];
    if (FAULT(4))
        MPI_Comm_dup(MPI_COMM_SELF, &comms[rank]);
    if (!FAULT(1) || comms[0] != MPI_COMM_NULL)
        MPI_Barrier(comms[0]);
    MPI_Comm_free(&copy);
}

CASE(size_of_a_null_part)
{
    MPI_Comm part = some_of(rank > 0);
    int members = 0;
    int place = 0;
    if (part != MPI_COMM_NULL) {
        MPI_Comm_size(part, &members);
        MPI_Comm_rank(part, &place);
        MPI_Comm_free(&part);
    }
    AGREE(FAULT(1) && members);
    AGREE(FAULT(2) && place == rank);
    AGREE(part == MPI_COMM_NULL);
}

CASE(null_after_a_loop)
{
    MPI_Comm part = WORLD;
    for (int i = 0; i < size; i++) {
        if (i && part != MPI_COMM_NULL)
            MPI_Comm_free(&part);
        part = some_of(FAULT(1) || FAULT(2) ? rank >= i : 1);
        if (FAULT(2))
            AGREE(part == MPI_COMM_NULL);
    }
    if (FAULT(1))
        AGREE(part == MPI_COMM_NULL);
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}
