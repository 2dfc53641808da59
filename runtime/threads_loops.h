/* Parallel loops and sections. Their parts are numbered, and cut into pieces of neighbours.
 *
 * The cut depends only on the loop and the number of threads. Each piece reduces its own parts, and
 * the program combines the pieces in order, so no result depends on timing. */
#ifndef SPMD_RUNTIME_THREADS_LOOPS_H
#define SPMD_RUNTIME_THREADS_LOOPS_H

#include "runtime/threads.h"

enum spmd_sharing {
    SPMD_STATIC_SHARES,
    SPMD_DYNAMIC_SHARES,
    SPMD_PARTS_WAIT, /* For an event, a lock or communication. */
    SPMD_PARTS_POLL, /* They may wait in loops of their own. */
    SPMD_ONE_PIECE
};

typedef void spmd_piece_code(const void *captures, uint64_t piece, uint64_t first, uint64_t end);

typedef struct {
    enum spmd_sharing sharing;
    int threads;
    uint64_t pieces;
    uint64_t length;        /* Of a piece. */
    uint64_t longer_pieces; /* So many at the start have one part more. */
    uint64_t parts;
    spmd_piece_code *code;
    const void *captures;
    spmd_thread_place place;
} spmd_loop;

/* Saturates, so that a later dimension without trips still gives 0. */
static inline uint64_t spmd_nest_trips(uint64_t outer, uint64_t inner)
{
    return inner && outer > UINT64_MAX / inner ? UINT64_MAX : outer * inner;
}

/* Where pieces have results, chunks grow until there are at most `MOST_RESULTS`. */
static inline spmd_loop spmd_plan_loop(uint64_t parts, enum spmd_sharing sharing, uint64_t chunk,
                                       bool has_results)
{
    enum {
        MOST_RESULTS = 4096
    };
    spmd_loop loop = {.sharing = sharing, .threads = spmd_most_threads(), .parts = parts};
    if (!parts)
        return loop;
    if (sharing == SPMD_PARTS_WAIT || sharing == SPMD_PARTS_POLL) {
        loop.length = 1;
    } else if (sharing == SPMD_ONE_PIECE || spmd_this_thread.is_in_loop || loop.threads == 1) {
        loop.length = parts;
    } else if (chunk) {
        loop.length = has_results ? chunk * ((parts - 1) / chunk / MOST_RESULTS + 1) : chunk;
    } else {
        loop.pieces = parts < (uint64_t)loop.threads ? parts : (uint64_t)loop.threads;
        loop.length = parts / loop.pieces;
        loop.longer_pieces = parts % loop.pieces;
        return loop;
    }
    loop.pieces = (parts - 1) / loop.length + 1;
    return loop;
}

static inline void spmd_run_piece(const spmd_loop *loop, uint64_t piece)
{
    bool is_longer = piece < loop->longer_pieces;
    uint64_t first = piece * loop->length + (is_longer ? piece : loop->longer_pieces);
    uint64_t length = loop->length + is_longer;
    spmd_thread_place outer = spmd_this_thread;
    spmd_this_thread = loop->place;
    loop->code(loop->captures, piece, first,
               length < loop->parts - first ? first + length : loop->parts);
    spmd_this_thread = outer;
}

/* The team of a barrier exists already, and takes the pieces as tasks. */
static inline void spmd_run_loop_as_tasks(const spmd_loop *loop)
{
    uint64_t next = 0;
    SPMD_OPENMP(taskgroup)
    for (int i = 0; i < loop->threads; i++) {
        SPMD_OPENMP(task shared(next))
        for (uint64_t at; (at = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < loop->pieces;)
            spmd_run_piece(loop, at);
    }
}

static inline void spmd_run_loop(spmd_loop *loop, spmd_piece_code *code, const void *captures)
{
    loop->code = code;
    loop->captures = captures;
    loop->place = spmd_this_thread;
    loop->place.is_in_loop |= loop->pieces >= (uint64_t)loop->threads;
    if (loop->pieces <= 1) {
        if (loop->pieces)
            code(captures, 0, 0, loop->parts);
    } else if (spmd_is_in_team()) {
        spmd_run_loop_as_tasks(loop);
    } else if (loop->sharing == SPMD_STATIC_SHARES) { /* NOLINT(bugprone-branch-clone) */
        SPMD_OPENMP(parallel for schedule(static, 1) num_threads(loop->threads))
        for (uint64_t piece = 0; piece < loop->pieces; piece++)
            spmd_run_piece(loop, piece);
    } else {
        SPMD_OPENMP(parallel for schedule(dynamic, 1) num_threads(loop->threads))
        for (uint64_t piece = 0; piece < loop->pieces; piece++)
            spmd_run_piece(loop, piece);
    }
}

/* The threads of a loop whose parts may wait. */
typedef struct {
    const spmd_loop *loop;
    uint64_t next;
    uint64_t workers;
    spmd_posix_object mutex;
    spmd_posix_object ended;
} spmd_crew;

static inline void *spmd_work_in_crew(void *data)
{
    spmd_crew *crew = data;
    const spmd_loop *loop = crew->loop;
    for (uint64_t at; (at = __atomic_fetch_add(&crew->next, 1, __ATOMIC_RELAXED)) < loop->pieces;)
        spmd_run_piece(loop, at);
    spmd_lock_mutex(&crew->mutex);
    if (!--crew->workers)
        spmd_wake_one(&crew->ended);
    spmd_unlock_mutex(&crew->mutex);
    return NULL;
}

static inline void spmd_grow_crew(spmd_crew *crew, uint64_t wanted, uint64_t unstarted)
{
    for (uint64_t i = 0; i < wanted && i < unstarted; i++, crew->workers++)
        spmd_start_thread(spmd_work_in_crew, crew);
}

static inline void spmd_watch_crew(spmd_crew *crew)
{
    long time[2] = {0, 0};
    spmd_read_time_of_day(time, NULL);
    long microseconds = time[1] + 1000;
    spmd_await_until(&crew->ended, &crew->mutex,
                     (long[]){time[0] + microseconds / 1000000, microseconds % 1000000 * 1000});
}

/* A few parts each get a thread at once. With more, the crew doubles after each millisecond in
 * which no part has started, if all its threads may be waiting. */
static inline void spmd_run_waiting_loop(spmd_loop *loop, spmd_piece_code *code,
                                         const void *captures)
{
    enum {
        FEW_PARTS = 16
    };
    loop->code = code;
    loop->captures = captures;
    loop->place = spmd_this_thread;
    loop->place.is_in_loop |= loop->pieces > FEW_PARTS;
    spmd_crew crew = {.loop = loop};
    spmd_lock_mutex(&crew.mutex);
    spmd_grow_crew(&crew, loop->pieces <= FEW_PARTS ? FEW_PARTS : (uint64_t)loop->threads,
                   loop->pieces);
    for (uint64_t before = 0; crew.workers && before < loop->pieces;) {
        spmd_watch_crew(&crew);
        uint64_t started = __atomic_load_n(&crew.next, __ATOMIC_RELAXED);
        uint64_t waiting = (uint64_t)__atomic_load_n(&spmd_threads.waiting, __ATOMIC_RELAXED);
        if (started == before && (loop->sharing == SPMD_PARTS_POLL || waiting >= crew.workers))
            spmd_grow_crew(&crew, crew.workers, loop->pieces - started);
        before = started;
    }
    while (crew.workers)
        spmd_await(&crew.ended, &crew.mutex);
    spmd_unlock_mutex(&crew.mutex);
}

#endif
