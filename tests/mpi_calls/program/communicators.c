/* Every way to a communicator or a group, and Cartesian grids. */
#include "parts.h"

/* Shows the members in order, and frees it. */
static void use_comm(const char *label, MPI_Comm comm)
{
    if (comm == MPI_COMM_NULL) {
        show_one(label, -1);
        return;
    }
    int members[SIZE + 1];
    int size = 0;
    MPI_Comm_size(comm, &size);
    MPI_Allgather(&rank, 1, MPI_INT, members, 1, MPI_INT, comm);
    MPI_Comm_compare(comm, MPI_COMM_WORLD, &members[size]);
    show(label, members, size + 1);
    MPI_Comm_free(&comm);
    show_one("freed", comm == MPI_COMM_NULL);
}

static void use_group(const char *label, MPI_Group group, MPI_Group everyone)
{
    const int ranks[SIZE + 1] = {0, 1, 2, 3, MPI_PROC_NULL};
    int facts[SIZE + 4];
    MPI_Group_translate_ranks(everyone, SIZE + 1, ranks, group, facts);
    MPI_Group_size(group, &facts[SIZE + 1]);
    MPI_Group_rank(group, &facts[SIZE + 2]);
    MPI_Group_compare(group, everyone, &facts[SIZE + 3]);
    facts[SIZE] = name_peer(facts[SIZE]);
    show(label, facts, SIZE + 4);
    MPI_Group_free(&group);
    show_one("freed", group == MPI_GROUP_NULL);
}

static void run_splits(void)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    use_comm("MPI_Comm_dup", comm);
    MPI_Comm_dup_with_info(MPI_COMM_SELF, MPI_INFO_NULL, &comm);
    use_comm("MPI_Comm_dup_with_info", comm);
    MPI_Comm_split(MPI_COMM_WORLD, rank == 2 ? MPI_UNDEFINED : rank % 2, -rank, &comm);
    use_comm("MPI_Comm_split", comm);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
    use_comm("MPI_Comm_split_type", comm);
    int is_inter = 1;
    MPI_Comm_test_inter(MPI_COMM_WORLD, &is_inter);
    show_one("MPI_Comm_test_inter", is_inter);
}

static void run_groups(void)
{
    const int chosen[] = {3, 0};
    int ranges[][3] = {{3, 1, -2}};
    MPI_Group everyone;
    MPI_Group groups[7];
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Group_incl(everyone, 2, chosen, &groups[0]);
    MPI_Group_excl(everyone, 2, chosen, &groups[1]);
    MPI_Group_range_incl(everyone, 1, ranges, &groups[2]);
    MPI_Group_range_excl(everyone, 1, ranges, &groups[3]);
    MPI_Group_union(groups[0], groups[1], &groups[4]);
    MPI_Group_intersection(groups[0], groups[2], &groups[5]);
    MPI_Group_difference(groups[4], groups[3], &groups[6]);
    MPI_Comm comm;
    MPI_Comm_create(MPI_COMM_WORLD, groups[0], &comm);
    use_comm("MPI_Comm_create", comm);
    if (rank % 2) {
        MPI_Comm_create_group(MPI_COMM_WORLD, groups[2], 1, &comm);
        use_comm("MPI_Comm_create_group", comm);
    }
    for (int i = 0; i < 7; i++)
        use_group("group", groups[i], everyone);
    MPI_Group_free(&everyone);
    int size = 1;
    MPI_Group_size(MPI_GROUP_EMPTY, &size);
    show_one("MPI_GROUP_EMPTY", size);
}

static void run_grid(void)
{
    const int periods[] = {0, 1};
    const int kept[] = {1, 0};
    int sizes[2] = {0, 0};
    int facts[16];
    MPI_Comm grid;
    MPI_Comm column;
    MPI_Dims_create(SIZE, 2, sizes);
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periods, 0, &grid);
    MPI_Cart_get(grid, 2, &facts[0], &facts[2], &facts[4]);
    MPI_Cart_coords(grid, SIZE - 1 - rank, 2, &facts[6]);
    MPI_Cart_rank(grid, &facts[6], &facts[8]);
    MPI_Cart_shift(grid, 0, 1, &facts[9], &facts[10]);
    MPI_Cart_shift(grid, 1, -1, &facts[11], &facts[12]);
    MPI_Cartdim_get(grid, &facts[13]);
    MPI_Topo_test(grid, &facts[14]);
    MPI_Topo_test(MPI_COMM_WORLD, &facts[15]);
    for (int i = 9; i < 13; i++)
        facts[i] = name_peer(facts[i]);
    facts[14] = facts[14] == MPI_CART;
    show("grid", facts, 16);
    MPI_Cart_sub(grid, kept, &column);
    use_comm("MPI_Cart_sub", column);
    use_comm("MPI_Cart_create", grid);
}

void run_communicators(void)
{
    run_splits();
    run_groups();
    run_grid();
}
