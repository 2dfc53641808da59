/* A collective fills the first elements of an array, and only those may be trusted. */
#include "cases.h"

#include <stdio.h>

static int *filled_with(int length, int value)
{
    int *values = malloc(length * sizeof *values);
    for (int i = 0; i < length; i++)
        values[i] = value;
    return values;
}

CASE(first_elements_are_filled)
{
    int *values = filled_with(2 * size + 2, rank);
    int length = size;
    MPI_Bcast(values, length, MPI_INT, 0, WORLD);
    if (FAULT(2))
        values[size - 1] = rank;
    length += FAULT(3);
    for (int i = 0; FAULT(1) ? i <= length : i < length; i++)
        AGREE(FAULT(4) ? values[i + 1] : FAULT(5) ? values[2 * i] : values[i]);
}

CASE(filled_with_another_type)
{
    int *values = filled_with(2 * size + 2, rank);
    MPI_Bcast(values + FAULT(4), size, FAULT(1) ? MPI_SHORT : MPI_INT, 0, WORLD);
    if (FAULT(3))
        values[rank] = rank;
    for (int i = 0; i <= size - 1; i++)
        AGREE(FAULT(2) ? ((long *)values)[i] : FAULT(5) ? values[i + size] : values[i]);
}

CASE(filled_on_some_paths)
{
    int *values = filled_with(size + 2, rank);
    int *other = filled_with(size + 2, rank);
    if (!FAULT(1) || size > 2)
        MPI_Bcast(FAULT(2) && rank ? other : values, size, MPI_INT, 0, WORLD);
    for (int i = 0; i < size; i++) {
        AGREE(values[i]);
        if (FAULT(3))
            values[i + 1] = rank;
        if (FAULT(4))
            values = other;
    }
    if (FAULT(5) && rank < size)
        AGREE(values[rank] + rank);
}

CASE(filled_with_a_count_that_changes)
{
    int *values = filled_with(size + 3, rank);
    for (int length = 1; length <= size; length++) {
        if (!FAULT(1) || length == 1)
            MPI_Bcast(values, length, MPI_INT, 0, WORLD);
        for (int i = 0; i < length; i++)
            AGREE(values[i]);
    }
}

CASE(filled_and_read_by_rank)
{
    int *values = filled_with(size + 1, 0);
    MPI_Allgather(&rank, 1, MPI_INT, values, 1, MPI_INT, WORLD);
    for (int i = FAULT(2) ? rank : 0; i < size; i++)
        AGREE(values[FAULT(1) ? rank : i]);
}

CASE(filled_then_freed)
{
    int *values = NULL;
    for (int round = 0; round < size + 1; round++) {
        free(values);
        values = filled_with(size, rank);
        if (!FAULT(1) || round == 0)
            MPI_Bcast(values, size, MPI_INT, 0, WORLD);
        for (int i = 0; i < size; i++)
            AGREE(values[i]);
    }
}

CASE(one_of_many_is_cleared)
{
    int *rows[20];
    for (int i = 0; i < 20; i++)
        rows[i] = filled_with(size, FAULT(1) || FAULT(2) || FAULT(3) ? rank : 1);
    if (FAULT(1))
        memset(rows[0], 0, size * sizeof(int));
    if (FAULT(2))
        MPI_Bcast(rows[0], size, MPI_INT, 0, WORLD);
    if (FAULT(3))
        for (int i = 0; i < 19; i++)
            MPI_Bcast(rows[i], size, MPI_INT, 0, WORLD);
    for (int i = 0; i < size; i++)
        AGREE(rows[19][i]);
}

CASE(filled_through_a_chosen_pointer)
{
    int *first = filled_with(size + 1, rank);
    int *second = filled_with(size + 1, rank);
    int *chosen = size % 2 ? first : second;
    MPI_Bcast(chosen, size, MPI_INT, 0, WORLD);
    if (FAULT(2))
        second[0] = rank;
    for (int i = 0; i < size; i++)
        AGREE(FAULT(1) ? first[i] : chosen[i]);
}

CASE(filled_with_a_narrowed_count)
{
    int *values = filled_with(300 * size, rank);
    int length = 128 * size;
    MPI_Bcast(values,
              FAULT(1)   ? (unsigned char)length
              : FAULT(2) ? length / 2
                         : length,
              MPI_INT, 0, WORLD);
    for (int i = length - 1; i < length; i++)
        AGREE(values[i]);
}

CASE(filled_from_the_middle)
{
    int *values = filled_with(2 * size + 3, rank);
    int *middle = values + (FAULT(1) ? size : FAULT(2) ? 1 : 0);
    MPI_Bcast(middle, size, MPI_INT, 0, WORLD);
    for (int i = -(FAULT(1) || FAULT(2)); i < size; i++)
        AGREE(middle[i]);
}

CASE(filled_twice)
{
    int *values = filled_with(size + 3, rank);
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank / 2, 0, &pair);
    MPI_Bcast(values, size, MPI_INT, 0, WORLD);
    if (FAULT(1))
        MPI_Allreduce(&rank, values, 1, MPI_INT, MPI_MIN, pair);
    if (FAULT(2))
        sprintf((char *)values, "%.0d", rank);
    if (FAULT(3))
        MPI_Reduce(&size, values, 1, MPI_INT, MPI_SUM, 0, WORLD);
    if (FAULT(4))
        MPI_Comm_rank(WORLD, values);
    if (FAULT(5) && rank)
        memset(values, 1, size);
    for (int i = 0; i < size; i++)
        AGREE(values[i]);
    MPI_Comm_free(&pair);
}

CASE(filled_in_both_arms)
{
    int *values = filled_with(size + 3, rank + 1);
    int *other = filled_with(size + 3, 0);
    if (rank % 2) {
        MPI_Bcast(FAULT(1) ? other : values, size, MPI_INT, 0, WORLD);
        MPI_Bcast(FAULT(1) ? values : other, size, MPI_INT, 0, WORLD);
    } else {
        MPI_Bcast(values, size, MPI_INT, 0, WORLD);
        MPI_Bcast(other, size, MPI_INT, 0, WORLD);
    }
    for (int i = 0; i < size; i++)
        AGREE(values[i]);
}

CASE(elements_of_two_widths)
{
    int *array = filled_with(size + 2, 0);
    array[0] = 256;
    MPI_Bcast(array, size + 1, MPI_INT, 0, WORLD);
    for (int i = 0; i < size; i++)
        AGREE(FAULT(1) && rank ? ((char *)array)[4 * i] : array[i]);
}

CASE(element_read_before_a_break)
{
    int *own = calloc((size_t)size + 1, sizeof *own);
    int *bins = calloc((size_t)size + 1, sizeof *bins);
    int found = 0;
    own[rank] = 1;
    bins[size] = rank;
    MPI_Allreduce(own, bins, size, MPI_INT, MPI_SUM, WORLD);
    for (int i = 0, sum = 0; i < size + FAULT(1); i++) {
        if (FAULT(1) ? i == size : (sum += bins[i]) >= size) {
            found = bins[i + FAULT(2)];
            break;
        }
    }
    AGREE(found);
    free(own);
    free(bins);
}

CASE(element_after_a_search)
{
    int *own = calloc((size_t)size + 1, sizeof *own);
    int *bins = calloc((size_t)size + 1, sizeof *bins);
    int i = 0;
    bins[size] = rank;
    MPI_Allreduce(own, bins, size, MPI_INT, MPI_SUM, WORLD);
    for (; i < size; i++)
        if (bins[i])
            break;
    if (i < size || FAULT(1))
        AGREE(bins[i]);
    free(own);
    free(bins);
}

CASE(constant_number_of_elements)
{
    int own[20] = {0};
    int *bins = calloc((size_t)size + 20, sizeof *bins);
    bins[size + 19] = bins[19 + (size > 0)] = rank;
    MPI_Allreduce(own, bins, 20, MPI_INT, MPI_SUM, WORLD);
    for (int i = 0; i < 20 + FAULT(1); i++)
        AGREE(bins[i]);
    free(bins);
}

CASE(array_overwritten_by_a_loop)
{
    int n = size + 1;
    int *numbers = malloc((size_t)n * sizeof *numbers);
    for (int i = 0; i < n; i++)
        numbers[i] = rank;
    for (int i = FAULT(1); i < n - FAULT(2); i++)
        numbers[FAULT(3) ? i / 2 : i] = FAULT(4) ? numbers[i] * 2 : FAULT(5) ? i * rank : i % 2;
    for (int i = 0; i < n; i++)
        AGREE(numbers[i]);
    free(numbers);
}

CASE(field_overwritten_by_a_loop)
{
    struct {
        int steps, own;
    } cells[20];
    for (int i = 0; i < 20; i++)
        cells[i].steps = cells[i].own = rank;
    int last = FAULT(1) ? rank : 0;
    if (!FAULT(2) || rank == 0)
        for (int i = 0; i < 20 - FAULT(4); i++) {
            cells[i].steps = last;
            last = i % 2;
        }
    for (int i = 0; i < 20; i++)
        AGREE(FAULT(3) ? cells[i].own : cells[i].steps);
}
