/* Counts for each process, and memory that is written behind the program's back. */
#include "cases.h"

#include <stddef.h>

CASE(counts_by_process)
{
    int *counts = malloc(size * sizeof *counts);
    int *places = malloc(size * sizeof *places);
    int *values = calloc(2 * size + 1, sizeof *values);
    for (int i = 0; i < size; i++) {
        counts[i] = 1;
        places[i] = FAULT(1) && rank ? 2 * (size - 1 - i) : 2 * i;
    }
    if (FAULT(2))
        values[1] = rank;
    if (FAULT(3))
        MPI_Gatherv(&rank, 1, MPI_INT, values, counts, places, MPI_INT, 0, WORLD);
    else
        MPI_Allgatherv(&rank, 1, MPI_INT, values + (FAULT(4) && rank), counts, places, MPI_INT,
                       WORLD);
    for (int i = 0; i < 2 * size; i++)
        MPI_Bcast(&count, 1, MPI_INT, values[i] % size, WORLD);
}

CASE(places_before_the_buffer)
{
    int *counts = malloc(size * sizeof *counts);
    int *places = malloc(size * sizeof *places);
    int values[600] = {0};
    int own = 0;
    for (int i = 0; i < size; i++) {
        counts[i] = 1;
        places[i] = FAULT(1) ? i - 1 : i;
    }
    MPI_Gatherv(&size, 1, MPI_INT, values + 1, counts, places, MPI_INT, 0, WORLD);
    AGREE(FAULT(1) ? values[0] : own);
    if (FAULT(2))
        MPI_Scatterv(places, counts, places, MPI_INT, &own, 1, MPI_INT, 0, WORLD);
    if (FAULT(3))
        MPI_Reduce_scatter(places, &own, counts, MPI_INT, MPI_SUM, WORLD);
    AGREE(own);
}

CASE(gathered_in_place)
{
    int *values = calloc(size + 1, sizeof *values);
    values[rank] = rank;
    values[size] = rank;
    if (FAULT(2))
        MPI_Gather(rank ? &values[rank] : MPI_IN_PLACE, 1, MPI_INT, values, 1, MPI_INT, 0, WORLD);
    else
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, 1, MPI_INT, WORLD);
    for (int i = 0; i < size + FAULT(1); i++)
        AGREE(values[i]);
}

CASE(persistent_receive)
{
    int values[2] = {0, 0};
    MPI_Request request;
    MPI_Recv_init(values, FAULT(2) ? 2 : 1, MPI_INT, rank, 0, WORLD, &request);
    for (int round = 0; round < 2; round++) {
        values[0] = values[1] = 0;
        if (FAULT(3))
            MPI_Bcast(values, 2, MPI_INT, 0, WORLD);
        MPI_Start(&request);
        MPI_Send((int[]){rank, rank}, FAULT(2) ? 2 : 1, MPI_INT, rank, 0, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        int copy[2];
        memcpy(copy, values, sizeof copy);
        AGREE(FAULT(4)   ? copy[0]
              : FAULT(5) ? strlen((char *)values)
                         : values[!FAULT(1) && !FAULT(3)]);
    }
    MPI_Request_free(&request);
}

struct channel {
    int value;
    int tag;
    MPI_Request request;
};

static struct channel *new_channel(int rank)
{
    struct channel *channel = calloc(1, sizeof *channel);
    MPI_Recv_init(&channel->value, 1, MPI_INT, rank, 0, WORLD, &channel->request);
    return channel;
}

static int value_of(const struct channel *channel)
{
    return channel->value;
}

CASE(persistent_receives_on_the_heap)
{
    for (int round = 0; round < size; round++) {
        struct channel *channel = new_channel(rank);
        channel->value = 0;
        MPI_Start(&channel->request);
        MPI_Send(&rank, 1, MPI_INT, rank, 0, WORLD);
        MPI_Wait(&channel->request, MPI_STATUS_IGNORE);
        MPI_Request_free(&channel->request);
        if (FAULT(3))
            channel = realloc(channel, 2 * sizeof *channel);
        AGREE(FAULT(1) || FAULT(3) ? channel->value : FAULT(2) ? value_of(channel) : channel->tag);
    }
}

void shmem_init(void);
void shmem_finalize(void);
void shmem_barrier_all(void);
void *shmem_calloc(size_t count, size_t size);
void shmem_free(void *pointer);
void shmem_int_p(int *target, int value, int process);
void shmem_int_put(int *target, const int *source, size_t count, int process);
void shmem_int_iput(int *target, const int *source, ptrdiff_t target_stride,
                    ptrdiff_t source_stride, size_t count, int process);
void shmem_int_atomic_inc(int *target, int process);

static int symmetric[4];

CASE(written_by_a_put)
{
    shmem_init();
    int ones[] = {1, 1, 1};
    for (int round = 0; round < 2; round++) {
        AGREE(symmetric[2]);
        symmetric[2] = 0;
        shmem_barrier_all();
        if (rank == 0) {
            shmem_int_p(&symmetric[FAULT(1) ? 2 : 0], 1, 0);
            shmem_int_put(symmetric, ones, FAULT(2) ? 3 : 2, 0);
            shmem_int_atomic_inc(&symmetric[FAULT(3) ? 2 : 3], 0);
            if (FAULT(4))
                shmem_int_iput(symmetric, ones, 2, 1, 2, 0);
        }
        shmem_barrier_all();
    }
    shmem_finalize();
}

CASE(put_to_an_address_that_only_the_sender_has)
{
    shmem_init();
    int *first = shmem_calloc(2, sizeof *first);
    int *second = shmem_calloc(2, sizeof *second);
    int *target = rank == 0 && FAULT(1) ? second : first;
    second[0] = 0;
    shmem_barrier_all();
    if (rank == 0)
        shmem_int_p(FAULT(2) && size > 1 ? second : target, 1, size - 1);
    shmem_barrier_all();
    AGREE(second[0]);
    shmem_free(second);
    shmem_free(first);
    shmem_finalize();
}

CASE(late_write_of_a_receive)
{
    int value = 0;
    int other = 0;
    MPI_Request request;
    MPI_Irecv(FAULT(1) ? &value : &other, 1, MPI_INT, rank, 0, WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    AGREE(value);
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, rank, 0, &other, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
    AGREE(FAULT(2) && status.MPI_SOURCE);
}

CASE(persistent_requests_started_together)
{
    int value = 0;
    int sent = rank;
    MPI_Request requests[2];
    MPI_Recv_init(FAULT(1) ? &value : &count, 1, MPI_INT, rank, 0, WORLD, &requests[0]);
    MPI_Send_init(&sent, 1, MPI_INT, rank, 0, WORLD, &requests[1]);
    int *alias = size > 1 ? &value : &sent;
    *alias = 0;
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    int total = 0;
    MPI_Reduce_local(&value, &total, 1, MPI_INT, MPI_SUM);
    AGREE(total);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}
