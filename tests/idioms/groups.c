/* Communicators that are made from groups and grids. */
#include "cases.h"

CASE(made_from_a_group)
{
    MPI_Group all;
    MPI_Group some;
    MPI_Comm part;
    int left_out = FAULT(1) ? rank : 0;
    int place = 0;
    int members = 0;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_excl(all, 1, &left_out, &some);
    MPI_Group_rank(some, &place);
    MPI_Group_size(some, &members);
    if (FAULT(1))
        MPI_Group_translate_ranks(some, size > 1, &(int){0}, all, &members);
    AGREE(FAULT(2) ? place == MPI_UNDEFINED : members > 0);
    MPI_Comm_create(WORLD, some, &part);
    AGREE(FAULT(3) && part == MPI_COMM_NULL);
    if (part != MPI_COMM_NULL) {
        AGREE_ON(part, FAULT(4) ? place : members);
        MPI_Comm_free(&part);
    }
    MPI_Group_free(&some);
    MPI_Group_free(&all);
}

CASE(group_of_a_part)
{
    MPI_Comm part;
    MPI_Group all;
    MPI_Group own;
    MPI_Group rest;
    int members = 0;
    int leader = 0;
    int relation = 0;
    MPI_Comm_split(WORLD, rank > 0, rank, &part);
    MPI_Comm_group(WORLD, &all);
    MPI_Comm_group(part, &own);
    MPI_Group_difference(all, own, &rest);
    MPI_Group_size(rest, &members);
    MPI_Group_translate_ranks(own, 1, &(int){0}, all, &leader);
    MPI_Comm_compare(part, MPI_COMM_SELF, &relation);
    AGREE_ON(FAULT(1) ? WORLD : part, members > 1);
    AGREE_ON(FAULT(2) ? WORLD : part, leader);
    AGREE(FAULT(3) && relation == MPI_CONGRUENT);
    MPI_Group_free(&rest);
    MPI_Group_free(&own);
    MPI_Group_free(&all);
    MPI_Comm_free(&part);
}

CASE(empty_group)
{
    MPI_Group all;
    MPI_Group some;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, (FAULT(1) ? rank : size) % 2, &(int){0}, &some);
    AGREE(some == MPI_GROUP_EMPTY);
    if (some != MPI_GROUP_EMPTY)
        MPI_Group_free(&some);
    MPI_Group_free(&all);
}

CASE(made_by_the_members_alone)
{
    MPI_Group all;
    MPI_Group some;
    MPI_Comm part;
    int place = 0;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_excl(all, 1, &(int){0}, &some);
    MPI_Group_rank(some, &place);
    if (place != MPI_UNDEFINED && (!FAULT(1) || rank != 2)) {
        MPI_Comm_create_group(WORLD, some, FAULT(2) ? rank : 0, &part);
        AGREE_ON(part, FAULT(3) ? place : size);
        MPI_Comm_free(&part);
    }
    MPI_Group_free(&some);
    MPI_Group_free(&all);
}

CASE(rows_of_a_grid)
{
    int sizes[2] = {0, 0};
    int periods[2] = {0, 0};
    int place[2];
    int remains[2] = {0, 1};
    MPI_Comm grid;
    MPI_Comm row;
    MPI_Dims_create(size, 2, sizes);
    MPI_Cart_create(WORLD, 2, sizes, periods, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, place);
    remains[0] = FAULT(3) && rank;
    MPI_Cart_sub(grid, remains, &row);
    AGREE_ON(FAULT(1) ? grid : row, place[FAULT(2)]);
    int before = 0;
    int after = 0;
    MPI_Cart_shift(grid, 1, 1, &before, &after);
    AGREE_ON(row, FAULT(4) && after == MPI_PROC_NULL);
    MPI_Cart_get(grid, 2, sizes, periods, place);
    AGREE(FAULT(5) ? place[0] : sizes[0] > 1);
    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);
}

CASE(grid_that_leaves_some_out)
{
    int sizes[2] = {0, 0};
    int periods[2] = {0, FAULT(3) && rank};
    MPI_Comm grid;
    MPI_Dims_create(FAULT(1) ? (size + 1) / 2 : size, 2, sizes);
    if (FAULT(2))
        sizes[1] = 1;
    if (FAULT(4))
        sizes[0] = sizes[1];
    MPI_Cart_create(WORLD, FAULT(5) ? 1 : 2, sizes, periods, 0, &grid);
    if (grid != MPI_COMM_NULL) {
        MPI_Barrier(WORLD);
        MPI_Comm_free(&grid);
    }
}

CASE(place_in_another_grid)
{
    int wide[2] = {1, size};
    int tall[2] = {size, 1};
    int periods[2] = {0, 0};
    int place[2];
    MPI_Comm first;
    MPI_Comm second;
    MPI_Comm row;
    MPI_Cart_create(WORLD, 2, wide, periods, 0, &first);
    MPI_Cart_create(WORLD, 2, tall, periods, 0, &second);
    MPI_Cart_coords(FAULT(1) ? second : first, rank, 2, place);
    MPI_Cart_sub(first, (int[]){0, 1}, &row);
    AGREE_ON(row, place[0]);
    int owner = 0;
    MPI_Cart_rank(first, FAULT(2) ? place : (int[]){0, 0}, &owner);
    AGREE_ON(row, owner);
    MPI_Comm_free(&row);
    MPI_Comm_free(&second);
    MPI_Comm_free(&first);
}

CASE(grid_is_read_into_a_short_array)
{
    int sizes[2] = {1, size};
    int periods[2] = {0, 0};
    int place[3] = {rank, rank, rank};
    MPI_Comm grid;
    MPI_Comm line;
    MPI_Cart_create(WORLD, 2, sizes, periods, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &line);
    MPI_Cart_coords(FAULT(2) ? line : grid, 0, 3, place);
    AGREE(place[FAULT(1) ? 2 : 1]);
    MPI_Comm_free(&line);
    MPI_Comm_free(&grid);
}

CASE(rows_of_grids_of_two_shapes)
{
    int sizes[2] = {0, 0};
    int periods[2] = {0, 0};
    int place[2];
    MPI_Comm half;
    MPI_Comm grid;
    MPI_Comm row;
    int members = 0;
    int own = 0;
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Comm_size(half, &members);
    MPI_Dims_create(members, 2, sizes);
    MPI_Cart_create(half, 2, sizes, periods, 0, &grid);
    MPI_Comm_rank(grid, &own);
    MPI_Cart_coords(grid, FAULT(2) ? (own + 1) % members : own, 2, place);
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    AGREE_ON(FAULT(1) ? WORLD : row, sizes[0] > 1);
    AGREE_ON(row, place[0]);
    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);
    MPI_Comm_free(&half);
}
