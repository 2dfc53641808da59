/* A root that goes on with the originals of what it has broadcast. */
#include "cases.h"

static int own_number(int rank)
{
    return (rank + 3) * (rank + 3) % 7;
}

CASE(original_of_an_earlier_round)
{
    int kept = 0;
    for (int round = 0; round < size + 1; round++) {
        int fresh = own_number(rank + round) > 1;
        int packed = fresh;
        if (!FAULT(1) || round == 0)
            kept = fresh;
        MPI_Bcast(&packed, 1, MPI_INT, FAULT(2) ? round % size : 0, WORLD);
        if (rank != 0)
            kept = packed;
        AGREE(kept);
    }
}

CASE(root_of_a_part)
{
    MPI_Comm part;
    int place = 0;
    MPI_Comm_split(WORLD, rank / 3, -rank, &part);
    MPI_Comm_rank(part, &place);
    int kept = rank;
    int packed = kept;
    MPI_Bcast(&packed, 1, MPI_INT, 0, part);
    if ((FAULT(1) ? rank : place) != 0)
        kept = packed;
    AGREE_ON(FAULT(2) ? WORLD : part, kept % 3 == 2);
    MPI_Comm_free(&part);
}

CASE(two_broadcasts)
{
    int first = own_number(rank);
    int second = rank;
    int packed = first;
    MPI_Bcast(&packed, 1, MPI_INT, 0, WORLD);
    if (rank != 0)
        first = packed;
    int earlier = packed;
    packed = second;
    MPI_Bcast(&packed, 1, MPI_INT, FAULT(2) ? size - 1 : 0, WORLD);
    if (rank != 0)
        second = FAULT(1) ? earlier : packed;
    AGREE(first);
    AGREE(second);
}

static int shared(int value)
{
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    return value;
}

CASE(results_of_one_wrapper)
{
    int results[6];
    for (int i = 0; i < 6; i++)
        results[i] = shared(rank + i / 5);
    int picked = rank % 2 ? results[4] : results[FAULT(1) ? 5 : 4];
    AGREE(picked);
    int previous = 0;
    for (int i = 0; i < size + 1; i++) {
        int present = shared(i);
        AGREE(rank % 2 && FAULT(2) ? previous : present);
        previous = present;
    }
}

CASE(broadcasts_in_both_arms)
{
    int first = rank + 1;
    int second = 0;
    if (rank % 2) {
        MPI_Bcast(FAULT(1) ? &second : &first, 1, MPI_INT, 0, WORLD);
        MPI_Bcast(FAULT(1) ? &first : &second, 1, MPI_INT, 0, WORLD);
    } else {
        MPI_Bcast(&first, 1, MPI_INT, 0, WORLD);
        MPI_Bcast(&second, 1, MPI_INT, 0, WORLD);
    }
    AGREE(first);
}

CASE(conversions_on_the_way)
{
    int kept = own_number(rank) + 16777215;
    double wide = kept;
    float narrow = (float)kept;
    short half = (short)kept;
    MPI_Bcast(&wide, 1, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(&narrow, 1, MPI_FLOAT, 0, WORLD);
    MPI_Bcast(&half, 1, MPI_SHORT, 0, WORLD);
    if (rank != 0)
        kept = FAULT(1) ? (int)narrow : FAULT(2) ? half : (int)wide;
    AGREE(kept == 16777217);
    int negative = -own_number(rank);
    double packed = FAULT(3) ? (double)(unsigned)negative : negative;
    long whole = negative;
    MPI_Bcast(&packed, 1, MPI_DOUBLE, 0, WORLD);
    if (rank != 0)
        whole = (long)packed;
    AGREE(FAULT(3) && whole < 0);
}

CASE(packed_by_the_library)
{
    char buffer[32];
    int position = 0;
    int first = rank + 1;
    int second = rank;
    MPI_Pack(&first, 1, MPI_INT, buffer, sizeof buffer, &position, WORLD);
    MPI_Pack(&second, 1, MPI_INT, buffer, sizeof buffer, &position, WORLD);
    MPI_Bcast(buffer, FAULT(1) ? sizeof(int) : sizeof buffer, MPI_PACKED, 0, WORLD);
    position = FAULT(2) && rank ? 0 : sizeof(int);
    MPI_Unpack(buffer, sizeof buffer, &position, &second, 1, MPI_INT, WORLD);
    AGREE(second);
}

static int received_number(int rank)
{
    int sent = rank + 3;
    int number = 0;
    MPI_Sendrecv(&sent, 1, MPI_INT, rank, 0, &number, 1, MPI_INT, rank, 0, WORLD,
                 MPI_STATUS_IGNORE);
    return number;
}

CASE(renamed_in_the_roots_branch)
{
    long original = received_number(rank);
    long packed = 0;
    if (rank == 0) {
        packed = original;
        if (FAULT(1))
            *(char *)&packed = 0;
        if (FAULT(2))
            packed = received_number(rank) - 3;
        if (FAULT(3))
            *(int *)&packed = 0;
        if (FAULT(5))
            original = 0;
        MPI_Bcast(&packed, FAULT(4) ? 0 : sizeof packed, MPI_BYTE, 0, WORLD);
        AGREE(original > 1);
    } else {
        MPI_Bcast(&packed, FAULT(4) ? 0 : sizeof packed, MPI_BYTE, 0, WORLD);
        AGREE(packed > 1);
    }
}

CASE(renamed_with_a_short_count)
{
    int first = received_number(rank);
    int second = received_number(rank);
    int packed[2] = {0, 0};
    int length = FAULT(1) ? 1 : FAULT(2) ? 1 + size % 2 : FAULT(3) ? size % 2 : 2;
    if (rank == 0) {
        packed[0] = first;
        packed[1] = second;
        MPI_Bcast(packed, length, MPI_INT, 0, WORLD);
        AGREE(FAULT(3) ? first : second);
    } else {
        MPI_Bcast(packed, length, MPI_INT, 0, WORLD);
        AGREE(packed[!FAULT(3)]);
    }
}

CASE(kept_with_a_short_count)
{
    int kept = received_number(rank);
    int packed = rank ? 0 : kept;
    MPI_Bcast(&packed, FAULT(1) ? size % 2 : FAULT(2) ? 0 : 1, MPI_INT, 0, WORLD);
    if (rank)
        kept = packed;
    AGREE(kept);
}

CASE(sent_value_was_uninitialised_elsewhere)
{
    int value;
    int other;
    if (rank == 0)
        value = other = 1;
    else if (FAULT(1))
        value = other = 0;
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    AGREE(FAULT(1) ? other : value);
}

CASE(root_of_a_copy_or_a_reordering)
{
    MPI_Comm comm;
    if (FAULT(1))
        MPI_Comm_split(WORLD, 0, -rank, &comm);
    else if (FAULT(2)) {
        MPI_Group all;
        MPI_Group turned;
        MPI_Comm_group(WORLD, &all);
        MPI_Group_range_incl(all, 1, (int[][3]){{size - 1, 0, -1}}, &turned);
        MPI_Comm_create(WORLD, turned, &comm);
    } else if (FAULT(3))
        MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
    else
        MPI_Comm_dup(WORLD, &comm);
    int kept = rank;
    int packed = kept;
    MPI_Bcast(&packed, 1, MPI_INT, 0, comm);
    if (rank != 0)
        kept = packed;
    AGREE(kept);
    MPI_Comm_free(&comm);
}
