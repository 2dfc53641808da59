/* Communicators that are null on some processes. Most faults need more processes than a run of a
 * proved program has. */
#include "cases.h"

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

/* Leaves out each rank from 38 on. */
static MPI_Comm first_ranks(int rank)
{
    MPI_Comm part;
    MPI_Comm_split(WORLD, rank / 19 > 1 ? MPI_UNDEFINED : 0, rank, &part);
    return part;
}

CASE(each_kind_of_use)
{
    MPI_Comm part = first_ranks(rank);
    int value = 0;
    if (FAULT(1) || part != MPI_COMM_NULL)
        rank_in(part);
    if (FAULT(2) || rank < 38)
        MPI_Comm_size(part, &value);
    if (FAULT(3) || MPI_COMM_NULL != part)
        MPI_Barrier(part);
    if (FAULT(4) || size <= 38)
        MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, part);
    if (FAULT(5) || part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(replaced_where_null)
{
    MPI_Comm part = first_ranks(rank);
    MPI_Comm used = part;
    if (!FAULT(1) && used == MPI_COMM_NULL)
        used = MPI_COMM_SELF;
    rank_in(used);
    if (part == MPI_COMM_NULL)
        return;
    MPI_Comm_free(&part);
}

static MPI_Comm library_comm = MPI_COMM_NULL;

CASE(set_on_first_use)
{
    for (int i = 0; i < size + 20; i++) {
        if (library_comm == MPI_COMM_NULL && !FAULT(1))
            library_comm = WORLD;
        if (i == 19)
            rank_in(library_comm);
    }
}

CASE(kept_in_an_array)
{
    MPI_Comm *comms = malloc((size_t)(size + 1) * sizeof *comms);
    MPI_Comm part = first_ranks(rank);
    for (int i = 0; i <= size; i++)
        comms[i] = part;
    for (int i = 0; i < size; i++)
        if (FAULT(1) || comms[i] != MPI_COMM_NULL)
            rank_in(comms[i]);
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
    free(comms);
}

CASE(colours_from_the_root)
{
    int *colours = malloc((size_t)size * sizeof *colours);
    int colour = 0;
    MPI_Comm part;
    for (int i = 0; i < size; i++)
        colours[i] = FAULT(1) && i == 9 ? MPI_UNDEFINED : i % 3;
    MPI_Scatter(colours, 1, MPI_INT, &colour, 1, MPI_INT, 0, WORLD);
    MPI_Comm_split(WORLD, colour, rank, &part);
    MPI_Comm_free(&part);
    free(colours);
}

CASE(colour_from_an_argument)
{
    int width = count > 1 ? atoi(words[1]) : 2;
    MPI_Comm row;
    if (width == 0)
        return;
    MPI_Comm_split(WORLD, FAULT(1) ? (rank > 2) * MPI_UNDEFINED : rank / abs(width), rank, &row);
    MPI_Comm_free(&row);
}

CASE(left_out_of_a_grid)
{
    int sizes[] = {FAULT(1) && size > 20 ? 20 : size};
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 1, sizes, (int[]){0}, 1, &grid);
    MPI_Comm_free(&grid);
}

static void use_grid(int rows, int columns)
{
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 2, (int[]){rows, columns}, (int[]){0, 0}, 0, &grid);
    MPI_Comm_free(&grid);
}

CASE(grids_that_hold_everyone)
{
    int sizes[2] = {0, 0};
    int rows = (size + 1) / 2;
    int width = count % 5 + 2;
    MPI_Dims_create(size, 2, sizes);
    use_grid(sizes[1], sizes[FAULT(1)]);
    while (FAULT(2) ? size % rows > 1 : size % rows)
        rows--;
    use_grid(rows, size / rows);
    if (size >= width && (FAULT(3) ? size % width < 2 : size % width == 0))
        use_grid(size / width, width);
    if (FAULT(4) ? width * rows <= size : width * rows == size)
        use_grid(rows, width);
}

static MPI_Comm comm_of(MPI_Group *group)
{
    MPI_Comm comm;
    MPI_Comm_create(WORLD, *group, &comm);
    MPI_Group_free(group);
    return comm;
}

CASE(members_known_by_rank)
{
    MPI_Group all;
    MPI_Group some;
    int last = (size - 1) / 2;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_excl(all, 1, &last, &some);
    MPI_Comm others = comm_of(&some);
    if (rank != (FAULT(1) ? 0 : last))
        MPI_Comm_free(&others);
    MPI_Group_range_incl(all, 1, (int[][3]){{0, last, 2}}, &some);
    MPI_Comm even = comm_of(&some);
    if (rank <= last + FAULT(2) && (FAULT(3) || rank % 2 == 0))
        MPI_Comm_free(&even);
    MPI_Group_free(&all);
}

CASE(freed_on_one_path)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    if (size / 19 > 1)
        MPI_Comm_free(&copy);
    if (FAULT(1) || size < 38)
        MPI_Comm_free(&copy);
}

#define TEN_TIMES(call) call, call, call, call, call, call, call, call, call, call

static int sum_of_ranks(MPI_Comm comm)
{
    return TEN_TIMES(rank_in(comm));
}

static int sum_of_sums(MPI_Comm comm)
{
    return TEN_TIMES(sum_of_ranks(comm));
}

static int sum_of_all(MPI_Comm comm)
{
    return TEN_TIMES(TEN_TIMES(sum_of_sums(comm)));
}

CASE(tested_by_the_caller_of_a_summary)
{
    MPI_Comm part = first_ranks(rank);
    MPI_Comm some = rank % 2 ? WORLD : MPI_COMM_NULL;
    for (int i = 0; i < 8 && count > 1000; i++) {
        if (part != MPI_COMM_NULL)
            sum_of_all(part);
        if (some != MPI_COMM_NULL)
            sum_of_all(some);
    }
    if (FAULT(1) || part != MPI_COMM_NULL)
        sum_of_ranks(part);
    if (FAULT(2) || some != MPI_COMM_NULL)
        sum_of_ranks(some);
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(colour_from_a_reduction)
{
    MPI_Comm part;
    int colour = FAULT(1) && rank / 16 ? MPI_UNDEFINED : rank;
    MPI_Allreduce(MPI_IN_PLACE, &colour, 1, MPI_INT, MPI_MIN, WORLD);
    MPI_Comm_split(WORLD, colour, rank, &part);
    MPI_Comm_free(&part);
}

CASE(colour_from_a_long_table)
{
    static const int colours[80] = {[2] = FAULT(1) ? MPI_UNDEFINED : 1, [79] = 1};
    MPI_Comm part;
    MPI_Comm_split(WORLD, colours[rank % 80], rank, &part);
    MPI_Comm_free(&part);
}
