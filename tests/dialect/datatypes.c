/* Runs the MPI run time's strided buffers on real processes: the values that arrive, the copies
 * that are made, and the cache of derived datatypes. With an argument, it must stop on an overlap.
 */
#include <stdlib.h>

/* A copy needs an allocation, so the run time's are counted. */
static int allocations;
#define malloc(size) (allocations++, malloc(size))
#define calloc(count, size) (allocations++, calloc(count, size))

#include "runtime/mpi_collectives.h"
#include "runtime/mpi_messages.h"

enum {
    MEMORY = 1 << 18,
    ORIGIN = 1 << 12, /* Leaves room for negative strides. */
    UNTOUCHED = -1,
    PER_RANK = 1 << 20,
};

static int commits;
static int frees;
static spmd_comm world;
static int rank;
static int size;
static const char *subject = "";
static int32_t sent[MEMORY];
static int32_t received[MEMORY];
static int32_t wanted[MEMORY];

int MPI_Type_commit(MPI_Datatype *type)
{
    commits++;
    return PMPI_Type_commit(type);
}

int MPI_Type_free(MPI_Datatype *type)
{
    frees++;
    return PMPI_Type_free(type);
}

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d, rank %d of %d, %s: %s\n", line, rank, size, subject, condition);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The strides of parts x rows x columns, in a buffer with one part for each process. */
static const struct view {
    const char *name;
    int64_t strides[3];
    int64_t rows;
    int64_t columns;
    bool is_even;   /* One stride leads through all of it. */
    bool is_packed; /* It has no derived datatype for several parts. */
} views[] = {
    {"dense", {12, 4, 1}, 3, 4, true, false},
    {"every third", {36, 12, 3}, 3, 4, true, false},
    {"box", {50, 7, 1}, 3, 4, false, false},
    {"rows of a wider matrix", {21, 7, 1}, 3, 4, false, false},
    {"interleaved", {1, 160, 40}, 3, 4, false, false},
    {"transposed", {12, 1, 3}, 3, 4, false, false},
    {"reversed rows", {40, -9, 2}, 3, 4, false, false},
    {"reversed parts", {-40, 9, 2}, 3, 4, false, true},
};
#define VIEW_COUNT ((int)(sizeof views / sizeof *views))

static int64_t place(const struct view *view, int part, int64_t index)
{
    return ORIGIN + part * view->strides[0] + index / view->columns * view->strides[1] +
           index % view->columns * view->strides[2];
}

struct held_buffer {
    struct spmd_axis axes[3];
    spmd_layout layout;
};

static spmd_buffer buffer_of(struct held_buffer *held, const struct view *view, int32_t *memory,
                             int parts)
{
    *held = (struct held_buffer){{{parts, view->strides[0]},
                                  {view->rows, view->strides[1]},
                                  {view->columns, view->strides[2]}},
                                 {3, sizeof *memory, held->axes, 0, false}};
    return spmd_strided(memory + ORIGIN, view->rows * view->columns, SPMD_I32, &held->layout);
}

/* Puts into part `to` what process `owner` has in its part `from`. */
static void fill(int32_t *memory, const struct view *view, int to, int owner, int from)
{
    int64_t count = view->rows * view->columns;
    for (int64_t i = 0; i < count; i++)
        memory[place(view, to, i)] = (int32_t)((int64_t)owner * PER_RANK + from * count + i);
}

/* Only the large broadcast reaches beyond this. */
static size_t used_bytes = sizeof *sent * 2 * ORIGIN;

static void clear(void)
{
    memset(sent, UNTOUCHED, used_bytes);
    memset(received, UNTOUCHED, used_bytes);
    memset(wanted, UNTOUCHED, used_bytes);
    allocations = 0;
}

static void expect_arrival(spmd_request request, bool may_copy)
{
    int copies = allocations - (request != NULL);
    spmd_mpi_wait(request);
    CHECK(!memcmp(received, wanted, used_bytes));
    CHECK(may_copy || !copies);
}

static bool may_pack(const struct view *view, enum spmd_mpi_freedom freedom)
{
    return freedom == SPMD_MPI_DENSE || (freedom == SPMD_MPI_SAME_COUNT && !view->is_even);
}

static void test_message(const struct view *from, const struct view *to)
{
    struct held_buffer held[2];
    int left = (rank + size - 1) % size;
    clear();
    fill(sent, from, 0, rank, 0);
    fill(wanted, to, 0, left, 0);
    spmd_status status =
        spmd_mpi_sendrecv(world, buffer_of(&held[0], from, sent, 2), (rank + 1) % size, 0,
                          buffer_of(&held[1], to, received, 1), left, 0);
    CHECK(spmd_status_count(status, SPMD_I32) == to->rows * to->columns);
    expect_arrival(NULL, false);
}

static void test_bcast(const struct view *view, enum spmd_form form)
{
    struct held_buffer held;
    clear();
    if (rank == size - 1)
        fill(received, view, 0, rank, 0);
    fill(wanted, view, 0, size - 1, 0);
    spmd_buffer buffer = buffer_of(&held, view, received, 1);
    expect_arrival(spmd_mpi_bcast(world, buffer, buffer, size - 1, form),
                   may_pack(view, spmd_mpi_freedom_on(world, SPMD_MPI_SAME_COUNT)));
}

enum movement {
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    MOVEMENTS
};

static spmd_request move(enum movement movement, spmd_buffer send, spmd_buffer recv, int root,
                         enum spmd_form form)
{
    return movement == GATHER      ? spmd_mpi_gather(world, send, recv, root, form)
           : movement == SCATTER   ? spmd_mpi_scatter(world, send, recv, root, form)
           : movement == ALLGATHER ? spmd_mpi_allgather(world, send, recv, form)
                                   : spmd_mpi_alltoall(world, send, recv, form);
}

static bool may_copy(enum movement movement, const struct view *view)
{
    static const enum spmd_mpi_freedom safe[] = {[GATHER] = SPMD_MPI_SAME_COUNT,
                                                 [SCATTER] = SPMD_MPI_ANY_DATATYPE,
                                                 [ALLGATHER] = SPMD_MPI_ANY_DATATYPE,
                                                 [ALLTOALL] = SPMD_MPI_DENSE};
    return view->is_packed || may_pack(view, spmd_mpi_freedom_on(world, safe[movement]));
}

static void test_movement(enum movement movement, const struct view *from, const struct view *to,
                          enum spmd_form form)
{
    struct held_buffer held[2];
    int root = size / 2;
    int sent_parts = movement == SCATTER || movement == ALLTOALL ? size : 1;
    int received_parts = movement == SCATTER ? 1 : size;
    clear();
    for (int part = 0; part < sent_parts; part++)
        fill(sent, from, part, rank, part);
    for (int part = 0; part < received_parts && (movement != GATHER || rank == root); part++)
        fill(wanted, to, part, movement == SCATTER ? root : part, sent_parts > 1 ? rank : 0);
    expect_arrival(move(movement, buffer_of(&held[0], from, sent, sent_parts),
                        buffer_of(&held[1], to, received, received_parts), root, form),
                   may_copy(movement, from) || may_copy(movement, to));
}

static void test_in_place(enum movement movement, const struct view *view, enum spmd_form form)
{
    struct held_buffer held[2];
    clear();
    for (int part = 0; part < size; part++) {
        if (movement == ALLTOALL || part == rank)
            fill(received, view, part, rank, movement == ALLTOALL ? part : 0);
        fill(wanted, view, part, part, movement == ALLTOALL ? rank : 0);
    }
    /* An allgather's send buffer may be the first part alone. */
    spmd_buffer send = buffer_of(&held[0], view, received, movement == ALLTOALL ? size : 1);
    expect_arrival(move(movement, send, buffer_of(&held[1], view, received, size), 0, form),
                   may_copy(movement, view));
}

/* Neighbours have different layouts, and so have a process's two buffers. */
static void test_views(int first, enum spmd_form form)
{
    const struct view *from = &views[(first + rank) % VIEW_COUNT];
    const struct view *to = &views[(first + 3 * rank + 1) % VIEW_COUNT];
    subject = to->name;
    test_message(from, to);
    test_bcast(to, form);
    for (enum movement movement = 0; movement < MOVEMENTS; movement++)
        test_movement(movement, from, to, form);
    test_in_place(ALLGATHER, to, form);
    test_in_place(ALLTOALL, to, form);
}

/* Libraries cut a long broadcast into pieces, which must agree between the layouts. */
static void test_large_bcast(enum spmd_form form)
{
    static const struct view large[] = {{"large and dense", {0, 200, 1}, 400, 200, true, false},
                                        {"large box", {0, 300, 1}, 400, 200, false, false},
                                        {"large and even", {0, 400, 2}, 400, 200, true, false}};
    used_bytes = sizeof sent;
    subject = large[rank % 3].name;
    test_bcast(&large[rank % 3], form);
}

static spmd_request start_receiving_pair(int32_t *first, int stride)
{
    const struct spmd_axis axis = {2, stride};
    const spmd_layout layout = {1, sizeof *first, &axis, 0, false};
    return spmd_mpi_recv(world, spmd_strided(first, 2, SPMD_I32, &layout), rank, stride,
                         SPMD_NONBLOCKING);
}

static void finish_pair(spmd_request request, const int32_t *first, int stride)
{
    int32_t pair[] = {stride, -stride};
    spmd_mpi_send(world, spmd_dense(pair, 2, SPMD_I32), rank, stride, SPMD_BLOCKING);
    spmd_mpi_wait(request);
    CHECK(first[0] == stride && first[stride] == -stride);
}

static void pass_pair(int stride)
{
    finish_pair(start_receiving_pair(sent, stride), sent, stride);
}

static void test_cache(void)
{
    subject = "the cache";
    spmd_mpi_free_datatypes();
    commits = frees = 0;
    for (int i = 0; i < 3 * SPMD_MPI_CACHED_TYPES; i++)
        pass_pair(2 + i % SPMD_MPI_CACHED_TYPES);
    CHECK(commits == SPMD_MPI_CACHED_TYPES && frees == 0);
    /* One that is in use all the time stays, while as many others come and go. */
    for (int i = 0; i < SPMD_MPI_CACHED_TYPES; i++) {
        pass_pair(2);
        pass_pair(100 + i);
    }
    CHECK(commits == 2 * SPMD_MPI_CACHED_TYPES && frees == SPMD_MPI_CACHED_TYPES);
}

static void test_eviction_in_flight(void)
{
    struct held_buffer held[2];
    const struct view *view = &views[2];
    subject = "eviction";
    clear();
    int32_t pair[4] = {0};
    spmd_request message = start_receiving_pair(pair, 3);
    for (int part = 0; part < size; part++)
        fill(wanted, view, part, part, 0);
    fill(sent, view, 0, rank, 0);
    /* Rank 0 evicts before the others start, so its collective cannot have ended. */
    if (rank != 0)
        spmd_mpi_recv(world, spmd_dense(pair, 0, SPMD_I32), 0, 0, SPMD_BLOCKING);
    spmd_request collective =
        spmd_mpi_allgather(world, buffer_of(&held[0], view, sent, 1),
                           buffer_of(&held[1], view, received, size), SPMD_NONBLOCKING);
    int earlier = commits;
    for (int i = 0; i < SPMD_MPI_CACHED_TYPES; i++)
        pass_pair(200 + i);
    CHECK(commits == earlier + SPMD_MPI_CACHED_TYPES);
    for (int peer = 1; rank == 0 && peer < size; peer++)
        spmd_mpi_send(world, spmd_dense(pair, 0, SPMD_I32), peer, 0, SPMD_BLOCKING);
    finish_pair(message, pair, 3);
    expect_arrival(collective, true);
}

/* Elements that are no numbers move as bytes, and a count may end within a row. */
static void test_odd_messages(void)
{
    const struct spmd_axis axes[] = {{2, 4}, {2, 1}};
    const spmd_layout layout = {2, 3, axes, 0, false};
    char from[] = "abcdef......ghijkl";
    subject = "odd messages";
    for (int count = 0; count <= 4; count++) {
        char to[sizeof from] = "";
        spmd_datatype type = SPMD_TYPE(SPMD_OPAQUE, 3);
        allocations = 0;
        spmd_mpi_sendrecv(world, spmd_strided(from, count, type, &layout), rank, 0,
                          spmd_dense(to, count, type), rank, 0);
        CHECK(strlen(to) == (size_t)count * 3 && !strncmp(to, "abcdefghijkl", strlen(to)));
        CHECK(!allocations || count == 0 || count == 3);
    }
    const struct spmd_axis backwards = {3, -1};
    char reversed[4] = "";
    spmd_mpi_sendrecv(
        world, spmd_strided(from + 2, 3, SPMD_I8, &(spmd_layout){1, 1, &backwards, 0, false}), rank,
        0, spmd_dense(reversed, 3, SPMD_I8), rank, 0);
    CHECK(!strcmp(reversed, "cba"));
}

static void test_overlap(bool is_faulty)
{
    const struct spmd_axis column = {4, 2};
    const struct spmd_axis folded[] = {{2, 4}, {2, 2}};
    const spmd_layout layouts[] = {{1, sizeof(int32_t), &column, 0, false},
                                   {2, sizeof(int32_t), folded, 0, false}};
    int32_t data[] = {1, 0, 2, 0, 3, 0, 4};
    spmd_buffer send =
        is_faulty ? spmd_dense(data, 4, SPMD_I32) : spmd_strided(data, 4, SPMD_I32, &layouts[1]);
    subject = "one column under two layouts";
    spmd_mpi_allreduce(world, send, spmd_strided(data, 4, SPMD_I32, &layouts[0]), SPMD_SUM,
                       SPMD_BLOCKING);
    CHECK(data[0] == size && data[1] == 0 && data[6] == 4 * size);
}

int main(int argc, char **argv)
{
    (void)argv;
    spmd_mpi_init(1);
    world = spmd_mpi_world(0);
    rank = spmd_mpi_rank(world);
    size = spmd_mpi_size(world);
    test_overlap(argc > 1);
    for (int first = 0; first < VIEW_COUNT; first++) {
        test_views(first, SPMD_BLOCKING);
        test_views(first, SPMD_NONBLOCKING);
    }
    test_odd_messages();
    test_cache();
    test_eviction_in_flight();
    test_large_bcast(SPMD_BLOCKING);
    test_large_bcast(SPMD_NONBLOCKING);
    spmd_mpi_finalize(0, 1);
    if (rank == 0)
        puts("passed");
    return 0;
}
