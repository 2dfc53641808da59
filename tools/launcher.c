/* The table of launchers' settings. */
#include "tools/launcher.h"

#include "tools/paths.h"
#include "tools/process.h"

#include <stdlib.h>
#include <string.h>

enum condition {
    ALWAYS,
    WHEN_CROWDED,  /* There are more processes than cores. */
    WHEN_ONE_HOST, /* Nothing in the environment points to other hosts. */
    WITH_THREADS,
    WHEN_ONE_HOST_WITH_TASKS,
    WHEN_ONE_HOST_WITHOUT_TASKS,
    WHEN_UNBOUND, /* On one host, or with threads, which one core would not serve. */
};

struct launch_setting {
    const char *launcher; /* The name of its real file, or NULL for any. */
    enum condition condition;
    const char *name;
    const char *value; /* NULL for the workspace, which is removed however the job ends. */
    const char *rival; /* A variable of the user's that this one would conflict with. */
};

/* Each library ignores the variables of the others. `orterun` is Open MPI up to version 4. */
static const struct launch_setting settings[] = {
    {NULL, ALWAYS, "OMPI_ALLOW_RUN_AS_ROOT", "1", NULL},
    {NULL, ALWAYS, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", NULL},
    /* Not only when crowded: Open MPI does not count hardware threads as cores. */
    {NULL, ALWAYS, "OMPI_MCA_rmaps_base_oversubscribe", "1",
     "OMPI_MCA_rmaps_base_no_oversubscribe"},
    {NULL, ALWAYS, "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", NULL},
    {NULL, WHEN_CROWDED, "OMPI_MCA_mpi_yield_when_idle", "1", NULL},
    {NULL, WHEN_UNBOUND, "OMPI_MCA_hwloc_base_binding_policy", "none", NULL},
    {NULL, WITH_THREADS, "PRTE_MCA_hwloc_default_binding_policy", "none", NULL},
    {NULL, WHEN_ONE_HOST, "OMPI_MCA_pml", "ob1", "OMPI_MCA_mtl"},
    {NULL, WHEN_ONE_HOST, "OMPI_MCA_btl", "self,vader", NULL},
    {"orterun", WHEN_ONE_HOST_WITHOUT_TASKS, "OMPI_MCA_osc", "sm,pt2pt", NULL},
    /* pt2pt refuses MPI_THREAD_MULTIPLE. */
    {"orterun", WHEN_ONE_HOST_WITH_TASKS, "OMPI_MCA_osc", "sm,ucx", NULL},
    /* Containers often forbid one process to read another's memory. */
    {"orterun", WHEN_ONE_HOST, "OMPI_MCA_btl_vader_single_copy_mechanism", "none", NULL},
    {"orterun", WHEN_ONE_HOST, "OMPI_MCA_btl_vader_backing_directory", NULL, NULL},
    {"orterun", WHEN_ONE_HOST, "OMPI_MCA_orte_tmpdir_base", NULL, NULL},
#ifdef __linux__
    {"orterun", WHEN_ONE_HOST, "OMPI_MCA_oob_tcp_if_include", "lo", "OMPI_MCA_oob_tcp_if_exclude"},
    {"mpiexec.hydra", WHEN_ONE_HOST, "HYDRA_IFACE", "lo", NULL},
#endif
    {NULL, WHEN_ONE_HOST_WITH_TASKS, "SPMD_TMPDIR", NULL, NULL},
    {NULL, WHEN_ONE_HOST, "UCX_TLS", "sm,self", NULL},
    /* With this component, Open MPI 4's OpenSHMEM crashes in shmem_finalize. */
    {"orterun", ALWAYS, "OMPI_MCA_memory", "^patcher", NULL},
};

static const char *const signs_of_other_hosts[] = {
    "SLURM_JOB_ID",
    "PBS_JOBID",
    "LSB_JOBID",
    "PE_HOSTFILE",
    "HYDRA_HOST_FILE",
    "OMPI_MCA_orte_default_hostfile",
    "PRTE_MCA_prte_default_hostfile",
};

static bool is_on_one_host(void)
{
    for (size_t i = 0; i < LENGTH_OF(signs_of_other_hosts); i++)
        if (getenv(signs_of_other_hosts[i]))
            return false;
    return true;
}

/* Each process would take all cores, and its idle threads would spin on those of the others. */
static void share_cores(struct string_list *chosen, uint32_t processes)
{
    long share = count_cores() / (long)processes;
    const char *wanted = getenv("OMP_NUM_THREADS");
    if (!wanted)
        add_string(chosen, "OMP_NUM_THREADS=%ld", share ? share : 1);
    else if (strtol(wanted, NULL, 10) > share && !getenv("OMP_WAIT_POLICY"))
        add_string(chosen, "OMP_WAIT_POLICY=passive");
}

struct string_list launch_settings(const char *launcher, uint32_t processes, bool has_threads,
                                   bool has_tasks, const char *workspace)
{
    has_threads |= has_tasks;
    const bool holds[] = {[ALWAYS] = true,
                          [WHEN_CROWDED] = (long)processes > count_cores(),
                          [WHEN_ONE_HOST] = is_on_one_host(),
                          [WITH_THREADS] = has_threads,
                          [WHEN_ONE_HOST_WITH_TASKS] = is_on_one_host() && has_tasks,
                          [WHEN_ONE_HOST_WITHOUT_TASKS] = is_on_one_host() && !has_tasks,
                          [WHEN_UNBOUND] = has_threads || is_on_one_host()};
    char *real_path = realpath(launcher, NULL);
    const char *real_name = base_name(real_path ? real_path : launcher);
    struct string_list chosen = {0};
    for (size_t i = 0; i < LENGTH_OF(settings); i++) {
        const struct launch_setting *setting = &settings[i];
        bool applies = holds[setting->condition] &&
                       (!setting->launcher || !strcmp(setting->launcher, real_name));
        if (applies && !getenv(setting->name) && !(setting->rival && getenv(setting->rival)))
            add_string(&chosen, "%s=%s", setting->name,
                       setting->value ? setting->value : workspace);
    }
    if (has_threads && is_on_one_host())
        share_cores(&chosen, processes);
    free(real_path);
    return chosen;
}
