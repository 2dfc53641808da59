/* Exercises the SHMEM run time where the programs of other folders do not reach: large and
 * symmetric buffers, long runs of native calls, progress, and many communicators. */
#include <shmem.h>

static struct {
    const void *result;
    int count;
} native_calls;

static void note_call(const void *result)
{
    native_calls.result = result;
    native_calls.count++;
}

/* Each macro notes a call, and then makes it. */
#define shmem_getmem(to, ...) (note_call(to), shmem_getmem(to, __VA_ARGS__))
#if SHMEM_MINOR_VERSION >= 5
#define shmem_int32_sum_reduce(team, to, ...)                                                      \
    (note_call(to), shmem_int32_sum_reduce(team, to, __VA_ARGS__))
#define shmem_broadcastmem(team, to, ...) (note_call(to), shmem_broadcastmem(team, to, __VA_ARGS__))
#else
#define shmem_int_sum_to_all(to, ...) (note_call(to), shmem_int_sum_to_all(to, __VA_ARGS__))
#define shmem_broadcast32(to, ...) (note_call(to), shmem_broadcast32(to, __VA_ARGS__))
#endif

#include "support/limits.h"

#include "runtime/shmem_lifecycle.h"
#include "runtime/shmem_memory.h"
#include "runtime/shmem_messages.h"
#include "runtime/shmem_primitives.h"
#include "runtime/shmem_windows.h"

_Static_assert((int)SPMD_SHMEM_MODELS == (int)MAX_MODELS, "models");
_Static_assert(sizeof(spmd_shmem_packet) <= SPMD_SHMEM_LINE, "a packet fills at most a line");

#define EXPECT(condition) ((condition) ? (void)0 : spmd_stop("line " SPMD_QUOTE(__LINE__)))

enum {
    LARGE = 300001, /* Values; several rings and chunks, and no multiple of either. */
    ROOM = 8 * LARGE,
    GUARD = -7,
};

static spmd_comm world;
static int me;
static int processes;

static spmd_buffer values(int32_t *data, int64_t count)
{
    return spmd_dense(data, count, SPMD_I32);
}

static void fill(int32_t *data, int64_t count, int first, int step)
{
    for (int i = 0; i < count; i++)
        data[i] = first + i * step;
}

static bool holds(const int32_t *data, int64_t count, int first, int step)
{
    for (int i = 0; i < count; i++)
        if (data[i] != first + i * step)
            return false;
    return true;
}

static int sum_below(int end)
{
    return end * (end - 1) / 2;
}

static void check_reductions(spmd_comm comm, int32_t *from, int32_t *to, int count,
                             enum spmd_form form)
{
    int rank = spmd_shmem_rank(comm);
    int size = spmd_shmem_size(comm);
    spmd_buffer send = values(from, count);
    spmd_buffer recv = values(to, count);
    fill(from, (int64_t)count * size, rank, 1);
    fill(to, count + 1, GUARD, 0);
    spmd_shmem_wait(spmd_shmem_allreduce(comm, send, recv, SPMD_SUM, form));
    EXPECT(holds(to, count, sum_below(size), size) && to[count] == GUARD);
    spmd_shmem_wait(spmd_shmem_allreduce(comm, recv, recv, SPMD_SUM, form));
    EXPECT(holds(to, count, size * sum_below(size), size * size));
    spmd_shmem_wait(spmd_shmem_scan(comm, send, recv, SPMD_SUM, form));
    EXPECT(holds(to, count, sum_below(rank + 1), rank + 1));
    spmd_shmem_wait(spmd_shmem_reduce(comm, send, recv, SPMD_MAX, size / 2, form));
    EXPECT(rank != size / 2 || holds(to, count, size - 1, 1));
    spmd_shmem_wait(spmd_shmem_reduce_scatter(comm, send, recv, SPMD_SUM, form));
    EXPECT(holds(to, count, sum_below(size) + rank * count * size, size) && to[count] == GUARD);
}

static void check_moves(spmd_comm comm, int32_t *from, int32_t *to, int count, enum spmd_form form)
{
    int rank = spmd_shmem_rank(comm);
    int size = spmd_shmem_size(comm);
    spmd_buffer send = values(from, count);
    spmd_buffer recv = values(to, count);
    int64_t total = (int64_t)count * size;
    fill(from, total, rank, 1);
    fill(to, total + 1, GUARD, 0);
    spmd_shmem_wait(spmd_shmem_bcast(comm, send, recv, size - 1, form));
    EXPECT(holds(to, count, size - 1, 1) && to[count] == GUARD);
    spmd_shmem_wait(spmd_shmem_allgather(comm, send, recv, form));
    for (int peer = 0; peer < size; peer++)
        EXPECT(holds(to + (int64_t)peer * count, count, peer, 1));
    spmd_shmem_wait(spmd_shmem_alltoall(comm, send, recv, form));
    for (int peer = 0; peer < size; peer++)
        EXPECT(holds(to + (int64_t)peer * count, count, peer + rank * count, 1));
    EXPECT(to[total] == GUARD && holds(from, total, rank, 1));
}

/* Buffers are symmetric on all, on none, on some, and at offsets that differ. */
static void check_placements(spmd_comm comm, int32_t *symmetric, int32_t *private)
{
    static const int counts[] = {0, 3, SPMD_SHMEM_SMALL / 4, SPMD_SHMEM_SMALL / 4 + 1, LARGE};
    int32_t *places[] = {symmetric, private, me % 3 ? symmetric : private, symmetric + me};
    for (int place = 0; place < 4; place++) {
        for (int i = 0; i < 5; i++) {
            enum spmd_form form = place == 3 && i % 2 == 0 ? SPMD_NONBLOCKING : SPMD_BLOCKING;
            check_reductions(comm, places[place], places[place] + ROOM, counts[i], form);
            check_moves(comm, places[place], places[place] + ROOM, counts[i], form);
        }
    }
}

static void test_staging(void)
{
    int32_t *symmetric = spmd_shmem_new(2 * (int64_t)ROOM, sizeof *symmetric);
    int32_t *private = spmd_new(2 * (int64_t)ROOM, sizeof *private);
    EXPECT(spmd_shmem_place_of(symmetric, 1) != SPMD_SHMEM_PRIVATE);
    spmd_comm comms[] = {world, spmd_shmem_split(world, me % 2, 0),
                         spmd_shmem_split(world, me % 3, 0), spmd_shmem_split(world, 0, -me)};
    for (int i = 0; i < 4; i++) {
        check_placements(comms[i], symmetric, private);
        spmd_shmem_destroy(comms[i]);
    }
    spmd_shmem_delete(symmetric);
    free(private);
}

/* A count of bytes that is no multiple of the library's word. */
static void test_odd_broadcasts(void)
{
    char *bytes = spmd_shmem_malloc(world, LARGE + 1);
    for (int count = 5; count <= LARGE; count += LARGE - 5) {
        memset(bytes, me, LARGE + 1);
        spmd_buffer buffer = spmd_dense(bytes, count, SPMD_I8);
        spmd_shmem_bcast(world, buffer, buffer, 1, SPMD_BLOCKING);
        EXPECT(bytes[0] == 1 && bytes[count - 1] == 1 && bytes[count] == me);
    }
    spmd_shmem_free(world, bytes);
}

static void test_no_copies(void)
{
    int count = SPMD_SHMEM_WORK / 2 + 5; /* Just over one call's worth. */
    int32_t *data = spmd_shmem_malloc(world, (int64_t)count * 4);
    fill(data, count, me, 1);
    spmd_shmem_allreduce(world, values(data, count), values(data, count), SPMD_SUM, SPMD_BLOCKING);
    EXPECT(native_calls.result == data + count - 5);
    EXPECT(holds(data, count, sum_below(processes), processes));
    fill(data, count, me, 1);
    spmd_shmem_bcast(world, values(data, count), values(data, count), 1, SPMD_BLOCKING);
    EXPECT(native_calls.result == data && holds(data, count, 1, 1));
    int32_t *received = spmd_new(LARGE, sizeof *received);
    spmd_shmem_sendrecv(world, values(data, LARGE), (me + 1) % processes, 0,
                        values(received, LARGE), SPMD_ANY, 0);
    EXPECT(native_calls.result == received && holds(received, LARGE, 1, 1));
    free(received);
    spmd_shmem_free(world, data);
}

/* A root runs ahead of the others, far past a station's pSyncs and staging. */
static void test_long_runs(void)
{
    int32_t data[64];
    int calls = native_calls.count;
    for (int turn = 0; turn < 3 * SPMD_SHMEM_TURNS; turn++) {
        spmd_buffer buffer = values(data, turn < 2 * SPMD_SHMEM_TURNS ? 1 : 64);
        fill(data, buffer.count, me + turn, 1);
        if (turn % 500 > 490) {
            spmd_shmem_allreduce(world, buffer, buffer, SPMD_SUM, SPMD_BLOCKING);
            EXPECT(holds(data, buffer.count, sum_below(processes) + turn * processes, processes));
        } else {
            spmd_shmem_bcast(world, buffer, buffer, turn / 2000, SPMD_BLOCKING);
            EXPECT(holds(data, buffer.count, turn / 2000 + turn, 1));
        }
    }
    EXPECT(native_calls.count == calls + 3 * SPMD_SHMEM_TURNS);
}

static void block_in_library(int kind)
{
    int32_t value = 1;
    if (kind == 0)
        spmd_shmem_barrier(world, SPMD_BLOCKING);
    else if (kind == 1)
        spmd_shmem_allreduce(world, values(&value, 1), values(&value, 1), SPMD_SUM, SPMD_BLOCKING);
    else if (kind == 2)
        spmd_shmem_free(world, spmd_shmem_malloc(world, 8));
    else
        spmd_shmem_destroy(spmd_shmem_duplicate(world));
}

/* Rank 1 reaches the blocking call only once rank 0's pending operation has moved on. */
static void check_progress(int32_t *data, int operation, int kind, spmd_comm other)
{
    enum spmd_form form = me == 0 ? SPMD_NONBLOCKING : SPMD_BLOCKING;
    int sender = operation == 1;
    spmd_buffer buffer = values(data, LARGE);
    spmd_request request = NULL;
    fill(data, LARGE, me, 1);
    if (operation == 3)
        request = spmd_shmem_bcast(other, buffer, buffer, sender, SPMD_NONBLOCKING);
    else if (me == sender && operation == 2)
        spmd_shmem_send_buffered(world, buffer, 1, 0, SPMD_BLOCKING);
    else if (me == sender)
        request = spmd_shmem_send(world, buffer, 1 - me, 0, form);
    else if (me < 2)
        request = spmd_shmem_recv(world, buffer, sender, 0, form);
    if (me != 0)
        spmd_shmem_wait(request);
    block_in_library(kind);
    if (me == 0)
        spmd_shmem_wait(request);
    EXPECT(me >= 2 || holds(data, LARGE, sender, 1));
}

static void test_progress(void)
{
    int32_t *data = spmd_new(LARGE, sizeof *data);
    spmd_comm other = spmd_shmem_duplicate(world);
    for (int operation = 0; operation < 4; operation++)
        for (int kind = 0; kind < 4; kind++)
            check_progress(data, operation, kind, other);
    spmd_shmem_destroy(other);
    free(data);
}

/* Far more than the rings hold is sent before anything is received. Short messages must not
 * overtake long ones. */
static void test_flood(void)
{
    int32_t *data = spmd_new(LARGE, sizeof *data);
    int left = (me + processes - 1) % processes;
    for (int pass = 0; pass < 2; pass++) {
        for (int number = 0; number < 2000; number++) {
            int count = number % 250 ? number : LARGE;
            if (pass == 0) {
                fill(data, count, me + number, 1);
                spmd_shmem_send_buffered(world, values(data, count), (me + 1) % processes, number,
                                         SPMD_BLOCKING);
                continue;
            }
            spmd_status status = spmd_shmem_wait(
                spmd_shmem_recv(world, values(data, LARGE), left, SPMD_ANY, SPMD_NONBLOCKING));
            EXPECT(status.tag == number && spmd_status_count(status, SPMD_I32) == count);
            EXPECT(holds(data, count, left + number, 1));
        }
        spmd_shmem_barrier(world, SPMD_BLOCKING);
    }
    free(data);
}

static bool sums_natively(spmd_comm comm)
{
    int calls = native_calls.count;
    int32_t value = 1;
    spmd_shmem_allreduce(comm, values(&value, 1), values(&value, 1), SPMD_SUM, SPMD_BLOCKING);
    EXPECT(value == spmd_shmem_size(comm));
    return native_calls.count > calls;
}

static void test_stations(void)
{
    spmd_comm comms[2 * SPMD_SHMEM_STATIONS];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2 * SPMD_SHMEM_STATIONS; i++)
            comms[i] = spmd_shmem_split(world, me == i % processes ? -1 : 0, 0);
        EXPECT(me == 0 || processes == 2 || sums_natively(comms[0]));
        for (int i = 0; i < 2 * SPMD_SHMEM_STATIONS; i++) {
            if (comms[i])
                sums_natively(comms[i]);
            spmd_shmem_destroy(comms[i]);
        }
    }
    for (int i = 0; i < 2 * SPMD_SHMEM_STATIONS; i++)
        comms[i] = spmd_shmem_duplicate(world);
    EXPECT(sums_natively(comms[0]) && !sums_natively(comms[SPMD_SHMEM_STATIONS]));
    for (int i = 0; i < 2 * SPMD_SHMEM_STATIONS; i++)
        spmd_shmem_destroy(comms[i]);
    spmd_comm thirds = spmd_shmem_split_strided(world, 0, 3, 2);
    EXPECT(!thirds || processes < 4 || sums_natively(thirds) == SPMD_SHMEM_HAS_TEAMS);
    spmd_shmem_destroy(thirds);
}

static void test_pool(void)
{
    int64_t half = spmd_shmem_pool.bytes / 2;
    char *first = spmd_shmem_new(half, 1);
    char *second = spmd_shmem_new(half, 1);
    char *beyond = spmd_shmem_new(LARGE, 1);
    EXPECT(second == first + half && spmd_shmem_place_of(second, half) != SPMD_SHMEM_PRIVATE);
    EXPECT(spmd_shmem_place_of(beyond, 1) == SPMD_SHMEM_PRIVATE);
    spmd_shmem_delete(beyond);
    spmd_shmem_delete(first);
    char *again = spmd_shmem_new(LARGE, 1);
    EXPECT(again + half == second);
    spmd_shmem_delete(again);
    spmd_shmem_delete(second);
}

static bool is_chosen(const char *name, char **arguments)
{
    while (*arguments && strcmp(*arguments, name) != 0)
        arguments++;
    return *arguments != NULL;
}

/* The arguments name the tests to run. */
int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = {
        {"staging", test_staging},     {"odd-broadcasts", test_odd_broadcasts},
        {"no-copies", test_no_copies}, {"long-runs", test_long_runs},
        {"progress", test_progress},   {"flood", test_flood},
        {"stations", test_stations},   {"pool", test_pool},
    };
    spmd_shmem_init(1);
    world = spmd_shmem_world(0);
    me = spmd_shmem_rank(world);
    processes = spmd_shmem_size(world);
    EXPECT(count > 1 && processes >= 2 && processes < 8);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (!is_chosen(tests[i].name, arguments))
            continue;
        tests[i].run();
        spmd_shmem_barrier(world, SPMD_BLOCKING);
        if (me == 0)
            spmd_print("%s: ok\n", tests[i].name);
    }
    spmd_shmem_finalize(0, 1);
    if (me == 0)
        spmd_print("finished with %s\n", SPMD_SHMEM_HAS_TEAMS ? "teams" : "active sets");
    return 0;
}
