/* The threads of a process. One of them is loaded: its context is in the fields of the process. */
#ifndef SPMD_SIMULATOR_THREADS_H
#define SPMD_SIMULATOR_THREADS_H

#include "simulator/faults.h"

struct thread_queue {
    struct thread *first;
    struct thread *last;
};

struct kept_local {
    struct object *object;
    struct kept_local *next;
};

/* Threads whose end others wait for: the parts of a loop or of sections, or a barrier's tasks. */
struct scope {
    struct scope *outer;
    uint32_t pending;
    struct kept_local *kept; /* Allocas that have outlived their function or thread. */
    struct thread_queue waiters;
};

struct lock {
    struct thread *holder;
    const struct step *taken_at;
    struct thread_queue waiters;
};

/* A !par.event. */
struct counter {
    int64_t count;
    const struct step *origin;
    const struct step *freed_at;
    struct thread_queue waiters;
};

/* A parallel loop that is being run by threads. Its counters and results are in its parent. */
struct shared_loop {
    struct scope workers;
    struct thread *parent;
    struct step start; /* The first step of each worker. */
    struct lock reduction;
    bool has_more;
    bool has_spare; /* A worker that has not begun. */
};

struct thread {
    /* Its own values of these fields of the process, while it is not loaded. */
    struct step *next;
    struct step *current;
    struct cell *cells;
    enum process_state state;
    VECTOR(struct cell) stack;
    VECTOR(struct frame) frames;
    VECTOR(struct object *) locals;
    struct request *awaited[2];
    struct request *blocker;
    struct polling polling;
    bool is_released;

    uint32_t number;          /* Its place among the team's threads. */
    struct thread *behind;    /* In the one queue that it is in. */
    struct construct *origin; /* NULL in the first thread, and in one that has finished. */
    size_t depth;             /* Of the frame that it starts in. */
    struct scope *counted_in;
    struct scope *barrier;    /* That waits for the tasks which it spawns. */
    struct shared_loop *loop; /* Of a worker. */
    const struct lock *wanted;
    size_t shared_locals; /* So many of its allocas are older than a thread that it started. */
    uint32_t locks_held;
    bool has_let_others_go; /* Before the lock that it is about to take. */
    bool is_in_task;
};

struct team {
    VECTOR(struct thread *) threads;
    struct thread *loaded;
    struct thread_queue ready;
    struct thread_queue finished;   /* To be used again. */
    VECTOR(struct thread *) parked; /* They wait for other processes. */
    uint32_t live;
    uint32_t most_workers; /* Of one loop, until that holds the run up. */
    bool is_scheduled;     /* The process is running, or among the machine's ready ones. */
    bool is_contrary;      /* It runs threads in the opposite of the usual order. */
    struct scope loose_tasks;
    struct spmd_map locks; /* By name. */
    VECTOR(struct counter) counters;
};

/* threads.c */
struct team *spmd_team_of(struct process *process);
/* A thread with the values of the loaded one's frame. NULL if the process has stopped. */
struct thread *spmd_start_thread(struct process *process, struct construct *origin,
                                 struct step *first, struct scope *counted_in);
/* Ends the loaded thread's allocas from this one on, or leaves them to the tasks that may use them.
 */
void spmd_end_locals(struct process *process, size_t first);
void spmd_finish_thread(struct process *process);
void spmd_load_thread(struct process *process, struct thread *thread);
/* The loaded thread runs the current step again, once it has been woken from the queue. */
void spmd_wait_in(struct process *process, struct thread_queue *queue);
/* NULL if the queue is empty. */
struct thread *spmd_wake_first(struct process *process, struct thread_queue *queue);
/* Puts the loaded thread where its state says, after it has run. */
void spmd_file_thread(struct process *process);
/* Loads the next thread that is ready. Without one, the process is no longer scheduled. */
bool spmd_resume_thread(struct process *process);
void spmd_wake_parked(struct process *process);
/* Loads a thread that waits for another process and passes the test, if there is one. A process
 * without threads is only tested. */
typedef bool waiter_test(const struct process *process, const void *data);
bool spmd_find_waiter(struct process *process, waiter_test *test, const void *data);
/* Gives all such threads their turn. */
void spmd_release_waiters(struct process *process, waiter_test *test, const void *data);

/* tasks.c */
/* Whether the loaded thread was started for this construct, in the current frame. */
bool spmd_is_thread_of(const struct process *process, const struct construct *construct);
/* Hands a loop whose counters are set to threads. Returns false if it needs none. */
bool spmd_share_loop(struct process *process, struct construct *loop);
/* These two surround a worker's reductions. The first returns false if it has to wait. */
bool spmd_begin_reductions(struct process *process);
void spmd_end_iteration(struct process *process);
/* Lets loops have more iterations in progress. Returns whether any could use that. */
bool spmd_add_workers(struct machine *machine);
/* Waits for the tasks outside any barrier. Returns false if the step must run again. */
bool spmd_join_loose_tasks(struct process *process);

/* locks.c */
/* Returns false if the thread has to wait. It holds the lock when it is woken. */
bool spmd_take_lock(struct process *process, struct lock *lock);
void spmd_release_lock(struct process *process, struct lock *lock);
/* Reports a collective that another thread's is in the way of. Returns false if so. */
bool spmd_check_sole_caller(struct process *process, const struct comm *comm);
/* Reports a process whose threads only wait for each other. In the others, it loads a thread that
 * waits for another process. */
bool spmd_diagnose_threads(struct machine *machine);

static inline bool has_other_threads(const struct process *process)
{
    return process->team && process->team->live > 1;
}

#endif
