/* What depends on the machine, or on code that is not in the program. No run need show these. */
#include "cases.h"

#include <stdint.h>
#include <unistd.h>

void keep(void *pointer);
void keep_number(uintptr_t number);
void work(void);
int *kept(void);
MPI_Comm some_communicator(void);

CASE(clock_and_process_id)
{
    double start = MPI_Wtime();
    int id = getpid();
    if (!FAULT(1))
        MPI_Bcast(&start, 1, MPI_DOUBLE, 0, WORLD);
    if (!FAULT(2))
        MPI_Bcast(&id, 1, MPI_INT, 0, WORLD);
    AGREE(start > 1);
    AGREE(id % 2);
}

CASE(pointer_is_kept)
{
    int given = 0;
    int own = 0;
    keep(&given);
    if (FAULT(2) && size > 2)
        keep(&own);
    if (FAULT(3))
        keep_number((uintptr_t)&own + 1);
    given = own = 0;
    work();
    AGREE(FAULT(1) ? given : own);
    given = 0;
    if (FAULT(4))
        *kept() = rank;
    AGREE(given);
}

struct link {
    int *target;
};

CASE(reached_from_what_is_kept)
{
    int own = 0;
    struct link link = {NULL};
    struct link other = {&own};
    keep(&link);
    int **slot = (int **)kept();
    if (FAULT(1) || FAULT(2))
        link.target = &own;
    if (FAULT(3))
        *slot = &own;
    if (FAULT(4))
        memcpy(slot, &other, sizeof other);
    work();
    link.target = NULL;
    own = 0;
    if (FAULT(2))
        **slot = rank;
    else
        work();
    AGREE(own);
}

CASE(written_through_a_pointer_from_outside)
{
    int given = 0;
    keep(&given);
    int *pointer = kept();
    given = 0;
    if (FAULT(1))
        memset(pointer, rank, sizeof *pointer);
    if (FAULT(2))
        MPI_Scan(&rank, pointer, 1, MPI_INT, MPI_SUM, WORLD);
    if (FAULT(3)) {
        *pointer = 0;
        given = rank;
        AGREE(*pointer);
        given = 0;
    }
    if (FAULT(4)) {
        MPI_Request request;
        MPI_Recv_init(pointer, 1, MPI_INT, 0, 0, WORLD, &request);
        given = 0;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    AGREE(given);
}

static void work_a_while(void)
{
    work();
}

CASE(kept_in_a_later_round)
{
    int own = 0;
    int other = 0;
    for (int i = 0; i < 8; i++)
        work_a_while();
    for (int i = 0; i < size; i++) {
        own = 0;
        work_a_while();
        AGREE(own);
        keep(FAULT(1) ? &own : &other);
    }
}

int public_flag;
static int private_flag;
static int *public_target;

static void set_flag(void)
{
    private_flag = getpid();
}

CASE(globals_and_callbacks)
{
    if (FAULT(2))
        keep((void *)set_flag);
    if (FAULT(3))
        keep(&public_target);
    public_target = &private_flag;
    public_flag = private_flag = 0;
    work();
    AGREE(FAULT(1) ? public_flag : private_flag);
}

CASE(distance_between_objects)
{
    char **blocks = malloc((size + 1) * sizeof *blocks);
    for (int i = 0; i <= size; i++)
        blocks[i] = malloc(16);
    char *other = malloc(16);
    AGREE(FAULT(2) && (uintptr_t)other - (uintptr_t)blocks[0] > 64);
    AGREE(FAULT(3) && (uintptr_t)blocks[1] > (uintptr_t)blocks[0]);
    AGREE(FAULT(1) && (uintptr_t)other % 64);
}

CASE(processes_of_one_node)
{
    MPI_Comm node;
    int neighbours = 0;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);
    AGREE_ON(FAULT(1) ? WORLD : node, neighbours > 2);
    MPI_Comm_free(&node);
}
