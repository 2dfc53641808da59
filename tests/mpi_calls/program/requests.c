/* Every wait and test, on few requests and on many, and requests that are kept or cancelled. */
#include "parts.h"

enum {
    MANY = 12
};

static int sent[MANY];
static int received[MANY];
static int tags[MANY]; /* From the status of each receive. */
static MPI_Request sends[MANY];
static MPI_Request receives[MANY];
static MPI_Status statuses[MANY];

static void post(int count)
{
    fill(sent, count);
    for (int i = 0; i < count; i++) {
        received[i] = tags[i] = -1;
        MPI_Irecv(&received[i], 1, MPI_INT, (rank + SIZE - 1) % SIZE, i, MPI_COMM_WORLD,
                  &receives[i]);
        MPI_Isend(&sent[i], 1, MPI_INT, (rank + 1) % SIZE, i, MPI_COMM_WORLD, &sends[i]);
    }
}

static void finish(const char *label, int count)
{
    MPI_Waitall(count, sends, MPI_STATUSES_IGNORE);
    int nulls = 0;
    for (int i = 0; i < count; i++)
        nulls += (sends[i] == MPI_REQUEST_NULL) + (receives[i] == MPI_REQUEST_NULL);
    show(label, received, count);
    show(label, tags, count);
    show_one(label, nulls);
}

static void run_all(int count, int waits)
{
    post(count);
    if (waits)
        MPI_Waitall(count, receives, statuses);
    for (int is_done = waits; !is_done;)
        MPI_Testall(count, receives, &is_done, statuses);
    for (int i = 0; i < count; i++)
        tags[i] = statuses[i].MPI_TAG;
    finish("all", count);
}

static void run_any(int count, int waits)
{
    post(count);
    for (;;) {
        int index = 0;
        int is_done = 1;
        MPI_Status status;
        if (waits)
            MPI_Waitany(count, receives, &index, &status);
        else
            MPI_Testany(count, receives, &index, &is_done, &status);
        if (is_done && index == MPI_UNDEFINED)
            break;
        if (is_done)
            tags[index] = status.MPI_TAG;
    }
    finish("any", count);
}

static void run_some(int count, int waits)
{
    post(count);
    for (int done = 0; done != MPI_UNDEFINED;) {
        int indices[MANY];
        if (waits)
            MPI_Waitsome(count, receives, &done, indices, statuses);
        else
            MPI_Testsome(count, receives, &done, indices, statuses);
        for (int i = 0; i < done; i++)
            tags[indices[i]] = statuses[i].MPI_TAG;
    }
    finish("some", count);
}

static void run_test(void)
{
    post(1);
    for (int is_done = 0; !is_done;)
        MPI_Test(receives, &is_done, statuses);
    tags[0] = statuses[0].MPI_TAG;
    finish("MPI_Test", 1);
}

static void run_persistent(void)
{
    int out = 0;
    int in = 0;
    MPI_Request pair[2];
    MPI_Status both[2];
    MPI_Recv_init(&in, 1, MPI_INT, (rank + 1) % SIZE, 0, MPI_COMM_WORLD, &pair[0]);
    MPI_Send_init(&out, 1, MPI_INT, (rank + SIZE - 1) % SIZE, 0, MPI_COMM_WORLD, &pair[1]);
    for (int round = 0; round < 3; round++) {
        out = in + rank + round;
        MPI_Startall(2, pair);
        MPI_Waitall(2, pair, both);
        show_one("persistent", 10 * in + both[0].MPI_SOURCE);
    }
    MPI_Request_free(&pair[0]);
    MPI_Request_free(&pair[1]);
    show_one("freed", pair[0] == MPI_REQUEST_NULL);
}

static void run_cancel(void)
{
    int is_cancelled = 0;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(received, 1, MPI_INT, MPI_ANY_SOURCE, MANY, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    show_one("cancelled", is_cancelled);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    show_one("empty status",
             !is_cancelled && status.MPI_SOURCE == MPI_ANY_SOURCE && status.MPI_TAG == MPI_ANY_TAG);
}

void run_requests(void)
{
    for (int waits = 0; waits < 2; waits++) {
        run_all(MANY, waits);
        run_any(MANY, waits);
        run_some(MANY, waits);
    }
    run_test();
    run_persistent();
    run_cancel();
}
