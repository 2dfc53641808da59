/* Only a new thread can choose its stack. That is address space: unused pages cost no memory. */
#include "tools/stack.h"

#include "tools/heap.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum {
    LARGE_STACK = 512 << 20,
    ORDINARY_STACK = 8 << 20,
    /* Under a limit on memory the stack takes one part in so many, and the heap gets the rest. */
    SHARES = 16,
};

struct job {
    stack_work *work;
    void *user;
    size_t stack_size;
    sigset_t signal_mask;
    int status;
};

static size_t at_most(size_t size, rlim_t limit)
{
    return limit < size ? (size_t)limit : size;
}

static size_t large_size(void)
{
    struct rlimit space = {.rlim_cur = RLIM_INFINITY};
    struct rlimit data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return at_most(at_most(LARGE_STACK, space.rlim_cur / SHARES), data.rlim_cur / SHARES);
}

static size_t own_size(void)
{
    struct rlimit stack = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &stack);
    return at_most(ORDINARY_STACK, stack.rlim_cur);
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    pthread_sigmask(SIG_SETMASK, &job->signal_mask, NULL);
    job->status = job->work(job->user, job->stack_size);
    return NULL;
}

static bool run_on_thread(struct job *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    tune_heap();
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &job->signal_mask);
    pthread_t thread;
    bool has_started = !pthread_attr_setstacksize(&attributes, job->stack_size) &&
                       !pthread_create(&thread, &attributes, run_job, job);
    if (has_started)
        join_and_map_heap(thread);
    pthread_sigmask(SIG_SETMASK, &job->signal_mask, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

int run_on_large_stack(stack_work *work, void *user)
{
    size_t size = large_size();
    struct job job = {.work = work, .user = user, .stack_size = size};
    if (size >= ORDINARY_STACK && run_on_thread(&job))
        return job.status;
    return work(user, own_size());
}

int run_on_ordinary_stack(stack_work *work, void *user)
{
    if (own_size() < ORDINARY_STACK)
        return run_on_large_stack(work, user);
    return work(user, ORDINARY_STACK);
}

struct rlimit enlarge_child_stacks(void)
{
    struct rlimit old = {0};
    getrlimit(RLIMIT_STACK, &old);
    rlim_t size = large_size() < old.rlim_max ? large_size() : old.rlim_max;
    if (size > old.rlim_cur)
        setrlimit(RLIMIT_STACK, &(struct rlimit){size, old.rlim_max});
    return old;
}
