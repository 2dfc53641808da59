/* Threads in a process: locks, events, tasks, and the lock around communication.
 *
 * OpenMP runs only what neither waits nor is waited for. It may run such work in any order and on
 * one thread, and so does a build without OpenMP. All other work gets POSIX threads. */
#ifndef SPMD_RUNTIME_THREADS_H
#define SPMD_RUNTIME_THREADS_H

#include "runtime/buffers.h"

/* Room for a mutex or a condition of POSIX, whose header would take names from the program. Both
 * start as zeros on Linux. */
#ifndef __linux__
#error "the threads of a program from spmdc need Linux"
#endif
typedef struct {
    int64_t words[8];
} spmd_posix_object;
extern int spmd_lock_mutex(spmd_posix_object *) SPMD_SYMBOL("pthread_mutex_lock");
extern int spmd_unlock_mutex(spmd_posix_object *) SPMD_SYMBOL("pthread_mutex_unlock");
extern int spmd_await(spmd_posix_object *, spmd_posix_object *) SPMD_SYMBOL("pthread_cond_wait");
extern int spmd_await_until(spmd_posix_object *, spmd_posix_object *, const long time[2])
    SPMD_SYMBOL("pthread_cond_timedwait");
extern int spmd_wake_one(spmd_posix_object *) SPMD_SYMBOL("pthread_cond_signal");
extern int spmd_wake_all(spmd_posix_object *) SPMD_SYMBOL("pthread_cond_broadcast");
extern int spmd_create_thread(uintptr_t *, const void *, void *(*)(void *), void *)
    SPMD_SYMBOL("pthread_create");
extern int spmd_detach_thread(uintptr_t) SPMD_SYMBOL("pthread_detach");
extern int spmd_yield_thread(void) SPMD_SYMBOL("sched_yield");
extern int spmd_parent_process(void) SPMD_SYMBOL("getppid");
extern int spmd_read_affinity(int, size_t, uint64_t *) SPMD_SYMBOL("sched_getaffinity");

#ifdef _OPENMP
#define SPMD_OPENMP(...) _Pragma(SPMD_QUOTE_OPENMP(omp __VA_ARGS__))
#define SPMD_QUOTE_OPENMP(...) #__VA_ARGS__
extern int spmd_offered_threads(void) SPMD_SYMBOL("omp_get_max_threads");
extern int spmd_is_in_team(void) SPMD_SYMBOL("omp_in_parallel");
#else
#define SPMD_OPENMP(...)
#define spmd_offered_threads() 1
#define spmd_is_in_team() 0
#endif

/* 0 if no launcher says. */
static inline long spmd_processes_on_host(void)
{
    const char *text = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    text = text ? text : getenv("MPI_LOCALNRANKS");
    text = text ? text : getenv("SLURM_STEP_TASKS_PER_NODE");
    return text ? strtol(text, NULL, 10) : 0;
}

/* Those that the process may run on, or 0. */
static inline long spmd_count_cores(int process)
{
    uint64_t mask[128] = {0};
    long cores = 0;
    spmd_read_affinity(process, sizeof mask, mask);
    for (size_t i = 0; i < sizeof mask / sizeof *mask; i++)
        cores += __builtin_popcountll(mask[i]);
    return cores;
}

/* OpenMP would give each process all cores, and idle threads would spin on those of the others.
 * This process may be bound to a few, so the launcher and the first process say what the host has.
 */
static inline int spmd_share_of_cores(void)
{
    long processes = spmd_processes_on_host();
    if (processes <= 1 || getenv("OMP_NUM_THREADS"))
        return INT32_MAX;
    long of_launcher = spmd_count_cores(spmd_parent_process());
    long of_first = spmd_count_cores(1);
    long cores = of_launcher > of_first ? of_launcher : of_first;
    return !cores ? INT32_MAX : cores > processes ? (int)(cores / processes) : 1;
}

static inline int spmd_most_threads(void)
{
    static int known_share;
    int share = __atomic_load_n(&known_share, __ATOMIC_RELAXED);
    if (!share) {
        share = spmd_share_of_cores();
        __atomic_store_n(&known_share, share, __ATOMIC_RELAXED);
    }
    int offered = spmd_offered_threads();
    return offered < share ? offered : share;
}

static inline void spmd_start_thread(void *(*work)(void *), void *data)
{
    uintptr_t thread = 0;
    if (spmd_create_thread(&thread, NULL, work, data))
        spmd_stop("the system gives no thread for one more task, section or iteration");
    spmd_detach_thread(thread);
}

/* The tasks of one barrier, or those outside any. */
typedef struct {
    int64_t pending;
    spmd_blocks blocks; /* Allocas of functions that have returned, which its tasks may use. */
} spmd_task_scope;

static struct {
    spmd_posix_object mutex;
    spmd_posix_object task_ended;
    spmd_task_scope outermost;
    int64_t threaded_tasks; /* Those that have a thread of their own. */
    int64_t waiting;        /* Threads that wait for a lock, an event, tasks or communication. */
} spmd_threads;

typedef struct {
    spmd_task_scope *scope;
    bool is_in_loop; /* One that keeps all threads busy, so inner loops need none. */
} spmd_thread_place;
static _Thread_local spmd_thread_place spmd_this_thread = {&spmd_threads.outermost, false};

static inline void spmd_count_waiting(int64_t change)
{
    __atomic_add_fetch(&spmd_threads.waiting, change, __ATOMIC_RELAXED);
}

/* The thread that holds it may take it again. */
typedef struct {
    spmd_posix_object mutex;
    const void *holder;
    int64_t depth;
} spmd_lock;

static inline void spmd_take_lock(spmd_lock *lock)
{
    if (__atomic_load_n(&lock->holder, __ATOMIC_RELAXED) != &spmd_this_thread) {
        spmd_lock_mutex(&lock->mutex);
        __atomic_store_n(&lock->holder, &spmd_this_thread, __ATOMIC_RELAXED);
    }
    lock->depth++;
}

/* For a lock whose holder may wait. */
static inline void spmd_wait_for_lock(spmd_lock *lock)
{
    spmd_count_waiting(1);
    spmd_take_lock(lock);
    spmd_count_waiting(-1);
}

static inline void spmd_release_lock(spmd_lock *lock)
{
    if (--lock->depth)
        return;
    __atomic_store_n(&lock->holder, NULL, __ATOMIC_RELAXED);
    spmd_unlock_mutex(&lock->mutex);
}

typedef struct spmd_event_state {
    spmd_posix_object mutex;
    spmd_posix_object signalled;
    int64_t count;
} * spmd_event;

static inline spmd_event spmd_new_event(int32_t count)
{
    if (count < 0)
        spmd_stop("the count of an event is negative");
    spmd_event event = spmd_allocated(calloc(1, sizeof *event));
    event->count = count;
    return event;
}

static inline void spmd_signal_event(spmd_event event)
{
    spmd_lock_mutex(&event->mutex);
    event->count++;
    spmd_wake_one(&event->signalled);
    spmd_unlock_mutex(&event->mutex);
}

static inline void spmd_wait_event(spmd_event event)
{
    spmd_lock_mutex(&event->mutex);
    while (event->count <= 0) {
        spmd_count_waiting(1);
        spmd_await(&event->signalled, &event->mutex);
        spmd_count_waiting(-1);
    }
    event->count--;
    spmd_unlock_mutex(&event->mutex);
}

/* spmd_keep_block() for a list that several threads add to. */
static inline void *spmd_keep_shared_block(spmd_blocks *blocks, void *memory)
{
    struct spmd_kept_block *block = spmd_new(1, sizeof *block);
    block->memory = memory;
    block->next = __atomic_exchange_n(blocks, block, __ATOMIC_ACQ_REL);
    return memory;
}

/* When a function or a task ends. The tasks that it leaves behind may still use its allocas. */
static inline void spmd_leave_blocks(spmd_blocks *blocks)
{
    if (__atomic_load_n(&spmd_this_thread.scope->pending, __ATOMIC_ACQUIRE))
        for (struct spmd_kept_block *block = *blocks; block; block = block->next) {
            spmd_keep_shared_block(&spmd_this_thread.scope->blocks, block->memory);
            block->memory = NULL;
        }
    spmd_release_blocks(blocks);
}

/* A region as a function, which is given the values that it uses from outside. */
typedef void spmd_region_code(const void *captures);

typedef struct {
    spmd_region_code *code;
    spmd_thread_place place;
    _Alignas(16) char captures[];
} spmd_task;

static inline spmd_task *spmd_new_task(spmd_region_code *code, const void *captures, size_t bytes)
{
    spmd_task *task = spmd_new(1, (int64_t)(sizeof *task + bytes));
    task->code = code;
    task->place = spmd_this_thread;
    memcpy(task->captures, captures, bytes);
    __atomic_add_fetch(&task->place.scope->pending, 1, __ATOMIC_RELAXED);
    return task;
}

/* Returns the scope in which the task still counts as pending. */
static inline spmd_task_scope *spmd_run_task(spmd_task *task)
{
    spmd_task_scope *scope = task->place.scope;
    spmd_thread_place outer = spmd_this_thread;
    spmd_this_thread = task->place;
    task->code(task->captures);
    spmd_this_thread = outer;
    free(task);
    return scope;
}

/* For a task that neither waits nor is waited for. Outside a team it runs at once. */
static inline void spmd_spawn_in_team(spmd_region_code *code, const void *captures, size_t bytes)
{
    spmd_task *task = spmd_new_task(code, captures, bytes);
    SPMD_OPENMP(task firstprivate(task) if (spmd_is_in_team()))
    __atomic_sub_fetch(&spmd_run_task(task)->pending, 1, __ATOMIC_RELEASE);
}

static inline void *spmd_run_threaded_task(void *task)
{
    spmd_task_scope *scope = spmd_run_task(task);
    spmd_lock_mutex(&spmd_threads.mutex);
    spmd_threads.threaded_tasks--;
    __atomic_sub_fetch(&scope->pending, 1, __ATOMIC_RELEASE);
    spmd_wake_all(&spmd_threads.task_ended);
    spmd_unlock_mutex(&spmd_threads.mutex);
    return NULL;
}

static inline void spmd_spawn_thread(spmd_region_code *code, const void *captures, size_t bytes)
{
    spmd_lock_mutex(&spmd_threads.mutex);
    spmd_threads.threaded_tasks++;
    spmd_unlock_mutex(&spmd_threads.mutex);
    spmd_start_thread(spmd_run_threaded_task, spmd_new_task(code, captures, bytes));
}

/* Waits until a count of tasks is 0. Any that OpenMP runs for this thread must have ended. */
static inline void spmd_await_tasks(const int64_t *count)
{
    spmd_count_waiting(1);
    spmd_lock_mutex(&spmd_threads.mutex);
    while (__atomic_load_n(count, __ATOMIC_ACQUIRE))
        spmd_await(&spmd_threads.task_ended, &spmd_threads.mutex);
    spmd_unlock_mutex(&spmd_threads.mutex);
    spmd_count_waiting(-1);
}

/* At finalize and at the end of @main, where there is no team. */
static inline void spmd_join_tasks(void)
{
    spmd_await_tasks(&spmd_threads.threaded_tasks);
    spmd_release_blocks(&spmd_threads.outermost.blocks);
}

static inline void spmd_run_barrier(spmd_region_code *code, const void *captures, bool wants_team)
{
    spmd_task_scope scope = {0, NULL};
    spmd_task_scope *outer = spmd_this_thread.scope;
    spmd_this_thread.scope = &scope;
    /* NOLINTNEXTLINE(bugprone-branch-clone) */
    if (wants_team && !spmd_is_in_team() && spmd_most_threads() > 1) {
        SPMD_OPENMP(parallel num_threads(spmd_most_threads()))
        SPMD_OPENMP(master)
        code(captures);
    } else {
        SPMD_OPENMP(taskgroup)
        code(captures);
    }
    if (__atomic_load_n(&scope.pending, __ATOMIC_ACQUIRE))
        spmd_await_tasks(&scope.pending);
    spmd_this_thread.scope = outer;
    spmd_release_blocks(&scope.blocks);
}

/* The program sets it if other threads than the first call a library. */
static bool spmd_threads_communicate;

/* And this if it starts threads besides OpenMP's. */
static bool spmd_starts_posix_threads;

/* Any level will then do, even that of a simulated MPI. */
static inline bool spmd_has_one_thread(void)
{
    return !spmd_starts_posix_threads && spmd_most_threads() == 1;
}

/* Guards the libraries and all state of the run time. */
static spmd_lock spmd_library_lock;

static inline void spmd_enter_library(void)
{
    spmd_count_waiting(1);
    spmd_take_lock(&spmd_library_lock);
}

static inline void spmd_leave_library(void)
{
    spmd_release_lock(&spmd_library_lock);
    spmd_count_waiting(-1);
}

/* To a thread that waits in a library, the other threads are one more library to serve. So it
 * polls, and gives up the lock each time round. */
static inline bool spmd_serve_threads(void)
{
    if (__atomic_load_n(&spmd_library_lock.holder, __ATOMIC_RELAXED) != &spmd_this_thread)
        return true;
    int64_t depth = spmd_library_lock.depth;
    spmd_library_lock.depth = 1;
    spmd_release_lock(&spmd_library_lock);
    spmd_yield_thread();
    spmd_take_lock(&spmd_library_lock);
    spmd_library_lock.depth = depth;
    return true;
}

static inline void spmd_enter_shared_library(void)
{
    spmd_enter_library();
    spmd_hybrid.serve = spmd_serve_threads;
}

#endif
