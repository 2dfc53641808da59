/* Every mode of sending around a ring, probes, and what a status says. */
#include "parts.h"

#include <stdio.h>

enum {
    LENGTH = 3,
    TAG = 5
};

#define NEXT ((rank + 1) % SIZE)
#define PREVIOUS ((rank + SIZE - 1) % SIZE)

typedef int send_function(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int start_function(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static void show_status(const char *label, MPI_Status *status)
{
    int count = 0;
    int elements = 0;
    int doubles = 0;
    MPI_Get_count(status, MPI_INT, &count);
    MPI_Get_elements(status, MPI_SHORT, &elements);
    MPI_Get_count(status, MPI_DOUBLE, &doubles);
    printf("%d %s: from %d, tag %d, %d ints, %d shorts, %d doubles\n", rank, label,
           name_peer(status->MPI_SOURCE), status->MPI_TAG, count, elements, doubles);
}

/* The receive is posted first, as a ready send needs. */
static void pass_on(const char *label, send_function *send, start_function *start,
                    int is_persistent)
{
    int sent[LENGTH];
    int received[LENGTH + 1] = {0};
    MPI_Request receiving;
    MPI_Request sending = MPI_REQUEST_NULL;
    MPI_Status status;
    fill(sent, LENGTH);
    MPI_Irecv(received, LENGTH + 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
              &receiving);
    MPI_Barrier(MPI_COMM_WORLD);
    if (send)
        send(sent, LENGTH, MPI_INT, NEXT, TAG + rank, MPI_COMM_WORLD);
    else
        start(sent, LENGTH, MPI_INT, NEXT, TAG + rank, MPI_COMM_WORLD, &sending);
    if (is_persistent)
        MPI_Start(&sending);
    MPI_Wait(&receiving, &status);
    MPI_Wait(&sending, MPI_STATUS_IGNORE);
    show_one("request is null", sending == MPI_REQUEST_NULL);
    if (is_persistent)
        MPI_Request_free(&sending);
    show(label, received, LENGTH + 1);
    show_status(label, &status);
}

static void run_modes(void)
{
    static char room[3 * (LENGTH * sizeof(int) + MPI_BSEND_OVERHEAD)];
    MPI_Buffer_attach(room, sizeof room);
    pass_on("MPI_Send", MPI_Send, NULL, 0);
    pass_on("MPI_Ssend", MPI_Ssend, NULL, 0);
    pass_on("MPI_Rsend", MPI_Rsend, NULL, 0);
    pass_on("MPI_Bsend", MPI_Bsend, NULL, 0);
    pass_on("MPI_Isend", NULL, MPI_Isend, 0);
    pass_on("MPI_Issend", NULL, MPI_Issend, 0);
    pass_on("MPI_Irsend", NULL, MPI_Irsend, 0);
    pass_on("MPI_Ibsend", NULL, MPI_Ibsend, 0);
    pass_on("MPI_Send_init", NULL, MPI_Send_init, 1);
    pass_on("MPI_Ssend_init", NULL, MPI_Ssend_init, 1);
    pass_on("MPI_Rsend_init", NULL, MPI_Rsend_init, 1);
    pass_on("MPI_Bsend_init", NULL, MPI_Bsend_init, 1);
    char *detached = NULL;
    int size = 0;
    MPI_Buffer_detach(&detached, &size);
    show_one("detached", detached == room && size == sizeof room);
}

/* A chain with open ends, whose peers are known only at run time. */
static void shift(MPI_Status *status)
{
    int up = rank + 1 < SIZE ? rank + 1 : MPI_PROC_NULL;
    int down = rank ? rank - 1 : MPI_PROC_NULL;
    int sent[LENGTH];
    int received[LENGTH] = {0};
    fill(sent, LENGTH);
    MPI_Sendrecv(sent, 2, MPI_INT, up, TAG, received, LENGTH, MPI_INT, down, TAG, MPI_COMM_WORLD,
                 status);
    show("MPI_Sendrecv", received, LENGTH);
    if (status != MPI_STATUS_IGNORE)
        show_status("MPI_Sendrecv", status);
    MPI_Sendrecv_replace(sent, LENGTH, MPI_INT, down, TAG, up, MPI_ANY_TAG, MPI_COMM_WORLD, status);
    show("MPI_Sendrecv_replace", sent, LENGTH);
    MPI_Send(sent, 1, MPI_INT, up, TAG, MPI_COMM_WORLD);
    MPI_Recv(received, LENGTH, MPI_INT, down, TAG, MPI_COMM_WORLD, status);
    show("MPI_Recv", received, LENGTH);
    if (status != MPI_STATUS_IGNORE)
        show_status("MPI_Recv", status);
}

static void run_probes(void)
{
    int sent[SIZE];
    int received[SIZE] = {0};
    int is_there = 0;
    MPI_Request request;
    MPI_Status status;
    fill(sent, SIZE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Iprobe(PREVIOUS, TAG + 1, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
    show_one("nothing to probe", is_there);
    MPI_Isend(sent, rank + 1, MPI_INT, NEXT, TAG, MPI_COMM_WORLD, &request);
    while (!is_there)
        MPI_Iprobe(PREVIOUS, MPI_ANY_TAG, MPI_COMM_WORLD, &is_there, &status);
    show_status("MPI_Iprobe", &status);
    MPI_Probe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &status);
    show_status("MPI_Probe", &status);
    MPI_Recv(received, SIZE, MPI_INT, status.MPI_SOURCE, TAG, MPI_COMM_WORLD, &status);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    show("probed", received, SIZE);
    MPI_Barrier(MPI_COMM_WORLD);
}

void run_messages(void)
{
    MPI_Status status;
    run_modes();
    shift(&status);
    shift(MPI_STATUS_IGNORE);
    run_probes();
}
