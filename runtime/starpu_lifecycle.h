/* The StarPU target: start-up and shut-down. Everything but tasks is the MPI target's, so MPI is
 * started for use by both the program and StarPU's own thread. */
#ifndef SPMD_RUNTIME_STARPU_LIFECYCLE_H
#define SPMD_RUNTIME_STARPU_LIFECYCLE_H

#include "runtime/mpi_communicators.h"

#include <ftw.h>
#include <pthread.h>
#include <sched.h>
#include <starpu_mpi.h>
#include <time.h>

static struct {
    bool is_running;
    MPI_Comm world; /* A copy that carries all tiles. */
    int idle_hook;
    uint32_t made_communicators;
    void (*free_data)(void);
} spmd_starpu;

static inline void spmd_starpu_check(int result, const char *action)
{
    if (!result)
        return;
    char message[200];
    snprintf(message, sizeof message, "StarPU cannot %s: %s", action, strerror(-result));
    spmd_stop(message);
}

/* How often this worker has looked for a task since its last one, and for how long it has slept. */
static _Thread_local struct {
    int rounds;
    long nanoseconds;
} spmd_starpu_idle;

/* A worker without a task spins, on a core that another process or the transfers could use.
 * Here it sleeps, for a small part of the time that it has been idle. */
static inline unsigned spmd_starpu_rest(void *unused)
{
    enum {
        EAGER_ROUNDS = 16,
        SHORTEST = 20000,
        LONGEST = 1000000,
        PART = 16
    };
    (void)unused;
    if (spmd_starpu_idle.rounds < EAGER_ROUNDS) {
        spmd_starpu_idle.rounds++;
    } else if (starpu_worker_get_id() >= 0) {
        struct timespec rest = {0, SHORTEST + spmd_starpu_idle.nanoseconds / PART};
        spmd_starpu_idle.nanoseconds += rest.tv_nsec < LONGEST ? rest.tv_nsec : 0;
        nanosleep(&rest, NULL);
    }
    return 1;
}

/* This process's share of the cores that the processes of its host may use. */
static inline int spmd_starpu_count_workers(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores))
        CPU_ZERO(&cores);
    int own = CPU_COUNT(&cores);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, host);
    int share = CPU_COUNT(&cores) / spmd_mpi_describe(host, false).size;
    MPI_Comm_free(&host);
    share = share < own ? share : own;
    return share < 1 ? 1 : share < STARPU_MAXCPUS ? share : STARPU_MAXCPUS;
}

/* Null unless the program is linked with OpenBLAS. */
extern void spmd_set_blas_threads(int count) SPMD_SYMBOL("openblas_set_num_threads")
    __attribute__((weak));

/* What the user has set stays. */
static inline void spmd_starpu_set_defaults(void)
{
    static const char *const defaults[][2] = {
        {"STARPU_SILENT", "1"},
        {"STARPU_WORKERS_NOBIND", "1"},
        {"STARPU_MPI_NOBIND", "1"},
        /* The trees say who sends what. */
        {"STARPU_MPI_CACHE", "0"},
        {"STARPU_MPI_COOP_SENDS", "0"},
        /* Under a limit, sends that nobody receives yet would hold up those that are awaited. */
        {"STARPU_MPI_NDETACHED_SEND", "2000000000"},
        /* StarPU's thread polls MPI for as long as a transfer is pending. */
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
    };
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        setenv(defaults[i][0], defaults[i][1], 0);
    if (spmd_set_blas_threads && !getenv("OPENBLAS_NUM_THREADS"))
        spmd_set_blas_threads(1);
}

static inline int spmd_starpu_remove(const char *path, const struct stat *status, int kind,
                                     struct FTW *position)
{
    (void)status;
    (void)kind;
    (void)position;
    return remove(path);
}

/* StarPU writes down what it measures of the machine when it starts, by default in the user's
 * home. Without accelerators that is not worth keeping. */
static inline void spmd_starpu_launch(struct starpu_conf *configuration)
{
    /* `spmdc run` names a folder that it removes even if the job is killed. */
    const char *parent = getenv("SPMD_TMPDIR") ? getenv("SPMD_TMPDIR") : getenv("TMPDIR");
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/spmd-starpu-XXXXXX", parent && *parent ? parent : "/tmp");
    bool is_temporary =
        !getenv("STARPU_HOME") && !getenv("STARPU_PERF_MODEL_DIR") && mkdtemp(folder);
    if (is_temporary)
        setenv("STARPU_PERF_MODEL_DIR", folder, 1);
    int result = starpu_mpi_init_conf(NULL, NULL, 0, spmd_starpu.world, configuration);
    if (is_temporary)
        nftw(folder, spmd_starpu_remove, 4, FTW_DEPTH | FTW_PHYS);
    spmd_starpu_check(result, "start");
}

/* The members learn each other's numbers while they are together anyway, so that task.create need
 * not wait. The lower numbers are for the worlds. */
static inline void spmd_starpu_number(spmd_mpi_comm *comm)
{
    uint32_t own =
        SPMD_MPI_MODELS + __atomic_fetch_add(&spmd_starpu.made_communicators, 1, __ATOMIC_RELAXED);
    comm->numbers = spmd_new(comm->size, sizeof *comm->numbers);
    MPI_Allgather(&own, 1, MPI_UINT32_T, comm->numbers, 1, MPI_UINT32_T, comm->handle);
}

static inline void spmd_starpu_shut_down(void)
{
    if (spmd_starpu.free_data)
        spmd_starpu.free_data();
    spmd_starpu.is_running = false;
    starpu_task_wait_for_all();
    starpu_progression_hook_deregister(spmd_starpu.idle_hook);
    starpu_mpi_shutdown();
    MPI_Comm_free(&spmd_starpu.world);
}

/* Goes before the MPI target's own start-up, which then finds MPI running. */
static inline void spmd_starpu_start(void)
{
    if (spmd_starpu.is_running)
        return;
    spmd_starpu_set_defaults();
    int is_started = 0;
    int level = MPI_THREAD_SINGLE;
    MPI_Initialized(&is_started);
    if (is_started)
        MPI_Query_thread(&level);
    else
        MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    if (level < MPI_THREAD_MULTIPLE)
        spmd_stop("tasks need MPI_THREAD_MULTIPLE, which MPI does not provide");
    MPI_Comm_dup(MPI_COMM_WORLD, &spmd_starpu.world);
    struct starpu_conf configuration;
    starpu_conf_init(&configuration);
    /* STARPU_NCPU overrides this. */
    configuration.ncpus = spmd_starpu_count_workers();
    configuration.ncuda = configuration.nopencl = 0;
    configuration.catch_signals = 0;
    spmd_starpu_launch(&configuration);
    spmd_starpu.idle_hook = starpu_progression_hook_register(spmd_starpu_rest, NULL);
    spmd_starpu.is_running = true;
    spmd_mpi.number_for_tasks = spmd_starpu_number;
    spmd_mpi.finish_tasks = spmd_starpu_shut_down;
}

#endif
