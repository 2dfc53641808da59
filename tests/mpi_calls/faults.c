/* Each function is checked as an entry on two processes. A comment gives its only finding, on
 * the next line; a function without one has none. */
#include <mpi.h>
#include <spmd/annotations.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

static int data[4];

static int own_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(WORLD, &rank);
    return rank;
}

static void sum(void *send, void *recv)
{
    /* aliased_in_callee: invalid-argument, MPI_IN_PLACE */
    MPI_Allreduce(send, recv, 1, MPI_INT, MPI_SUM, WORLD);
}

void aliased_in_callee(void)
{
    sum(data, data);
}

void in_place_in_callee(void)
{
    sum(MPI_IN_PLACE, data);
}

void aliased_at_root(void)
{
    /* aliased_at_root: invalid-argument, MPI_IN_PLACE */
    MPI_Gather(data, 1, MPI_INT, data, 1, MPI_INT, 1, WORLD);
}

void aliased_without_data(void)
{
    MPI_Allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, WORLD);
}

void in_place_everywhere(void)
{
    /* in_place_everywhere: invalid-argument, only the root */
    MPI_Reduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, 0, WORLD);
}

void aliased_exchange(void)
{
    int peer = 1 - own_rank();
    /* aliased_exchange: invalid-argument, MPI_Sendrecv_replace */
    MPI_Sendrecv(data, 1, MPI_INT, peer, 0, data, 1, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
}

void null_answer(void)
{
    /* null_answer: invalid-argument, argument 2 is a null pointer */
    MPI_Comm_size(WORLD, NULL);
}

void negative_colour(void)
{
    MPI_Comm half;
    /* negative_colour: invalid-argument, MPI_UNDEFINED */
    MPI_Comm_split(WORLD, -own_rank(), 0, &half);
    MPI_Comm_free(&half);
}

void freed_communicator(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_free(&copy);
    /* freed_communicator: invalid-argument, MPI_Barrier */
    MPI_Barrier(copy);
}

void send_to_any_source(void)
{
    /* send_to_any_source: invalid-argument, MPI_Send */
    MPI_Send(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD);
}

void packed_too_much(void)
{
    char packed[32];
    int position = 4;
    /* packed_too_much: invalid-argument, past the end */
    MPI_Pack(data, 4, MPI_INT, packed, 16, &position, WORLD);
}

void count_of_no_status(void)
{
    /* count_of_no_status: invalid-argument, MPI_STATUS_IGNORE */
    MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, data);
}

void checked_result(void)
{
    if (MPI_Barrier(WORLD) != MPI_SUCCESS && own_rank())
        MPI_Barrier(WORLD);
}

void whole_file(void)
{
    MPI_File file = MPI_FILE_NULL;
    MPI_File_open(WORLD, "out", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, own_rank(), data, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    if (file != MPI_FILE_NULL && own_rank())
        MPI_Barrier(WORLD);
}

void file_written_by_one(void)
{
    MPI_File file;
    MPI_File_open(WORLD, "out", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    if (!own_rank())
        /* file_written_by_one: collective-order, MPI_File_write_all */
        MPI_File_write_all(file, data, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

void whole_window(void)
{
    MPI_Win window;
    MPI_Win_create(data, sizeof data, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    if (window != MPI_WIN_NULL && own_rank())
        MPI_Barrier(WORLD);
}

static void solve(void)
{
    /* annotated_for_one: collective-order, solve */
    SPMD_COLLECTIVE(WORLD);
}

void annotated_for_one(void)
{
    if (own_rank())
        solve();
}

int main(void)
{
    MPI_Init(NULL, NULL);
    /* main: invalid-argument, MPI_Buffer_attach */
    MPI_Bsend(data, 1, MPI_INT, 0, 0, WORLD);
    return MPI_Finalize();
}
