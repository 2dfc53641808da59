/* The tables of targets and of launchers' settings. */
#include "tools/toolchain.h"

#include "tools/paths.h"
#include "tools/process.h"
#include "tools/words.h"

#include <stdlib.h>
#include <string.h>

static const struct toolchain toolchains[] = {
    {.target = "mpi",
     .compiler = {"mpicc", "SPMD_MPICC"},
     .launcher = {"mpiexec", "SPMD_MPIEXEC"},
     .how_to_install = "install Open MPI or MPICH (Debian: libopenmpi-dev)"},
    {.target = "shmem",
     .compiler = {"oshcc", "SPMD_OSHCC"},
     .launcher = {"oshrun", "SPMD_OSHRUN"},
     .how_to_install = "install an OpenSHMEM (Debian: libopenmpi-dev)",
     .leads_hybrids = true},
    {.target = "nccl",
     .compiler = {"mpicc", "SPMD_MPICC"},
     .launcher = {"mpiexec", "SPMD_MPIEXEC"},
     .how_to_install = "install Open MPI or MPICH, which starts NCCL (Debian: libopenmpi-dev)",
     .uses_cuda = true},
    {.target = "starpu",
     .compiler = {"mpicc", "SPMD_MPICC"},
     .launcher = {"mpiexec", "SPMD_MPIEXEC"},
     .how_to_install = "install StarPU 1.3 with its MPI (Debian: libstarpu-dev)"},
};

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

static const struct toolchain *toolchain_named(const char *name, size_t length)
{
    for (size_t i = 0; i < LENGTH_OF(toolchains); i++)
        if (strlen(toolchains[i].target) == length && starts_with(name, toolchains[i].target))
            return &toolchains[i];
    complain("unknown target '%.*s'; use --target=mpi, shmem, nccl or starpu", (int)length, name);
    return NULL;
}

bool combine_toolchains(const char *target, struct toolchain *chosen)
{
    bool uses_cuda = false;
    const char *name = target;
    do {
        size_t length = strcspn(name, ",");
        const struct toolchain *part = toolchain_named(name, length);
        if (!part)
            return false;
        if (name == target || part->leads_hybrids)
            *chosen = *part;
        uses_cuda |= part->uses_cuda;
        name += length;
    } while (*name++);
    chosen->target = target;
    chosen->uses_cuda = uses_cuda;
    return true;
}

const struct toolchain *find_toolchain(const char *library)
{
    return toolchain_named(library, strlen(library));
}

const char *cuda_home(void)
{
    const char *home = setting_named("CUDA_HOME");
    return home ? home : "/usr/local/cuda";
}

void add_cuda_folders(struct string_list *folders, const char *name)
{
    /* A toolkit, a conda environment and the system each have some of these. */
    static const char *const roots[] = {"", "/targets/x86_64-linux", "/targets/sbsa-linux"};
    for (size_t i = 0; i < LENGTH_OF(roots); i++) {
        char *wanted = format_text("%s%s/%s", cuda_home(), roots[i], name);
        char *folder = realpath(wanted, NULL);
        if (folder && !is_listed(folders, folder))
            add_string(folders, "%s", folder);
        free(wanted);
        free(folder);
    }
}

void add_library_flags(const struct toolchain *toolchain, struct string_list *command)
{
    if (!toolchain->uses_cuda)
        return;
    struct string_list folders = {0};
    add_cuda_folders(&folders, "include");
    for (size_t i = 0; i < folders.count; i++)
        add_string(command, "-isystem%s", folders.items[i]);
    free_strings(&folders);
    add_cuda_folders(&folders, "lib64");
    add_cuda_folders(&folders, "lib");
    for (size_t i = 0; i < folders.count; i++) {
        add_string(command, "-L%s", folders.items[i]);
        add_string(command, "-Xlinker");
        add_string(command, "-rpath=%s", folders.items[i]);
    }
    free_strings(&folders);
    add_string(command, "-lnccl");
    add_string(command, "-lcudart");
}

static char *ask_about_starpu(const char *program, const char *option, const char *workspace)
{
    struct string_list command = {0};
    add_string(&command, "%s", program);
    add_string(&command, "%s", option);
    add_string(&command, "starpumpi-1.3");
    char *answer = ask_command(&command, workspace);
    free_strings(&command);
    return answer;
}

bool add_starpu_flags(struct string_list *command, const char *workspace)
{
    static const char *const options[] = {"--cflags", "--libs"};
    static const struct toolchain finder = {
        .compiler = {"pkg-config", "PKG_CONFIG"},
        .how_to_install = "install it, since it finds StarPU (Debian: pkg-config)"};
    char *program = find_compiler(&finder);
    struct string_list flags = {0};
    bool is_found = program != NULL;
    for (size_t i = 0; is_found && i < LENGTH_OF(options); i++) {
        char *answer = ask_about_starpu(program, options[i], workspace);
        is_found = (answer && split_words(answer, &flags)) ||
                   complain("pkg-config cannot find starpumpi-1.3; install StarPU 1.3 (Debian: "
                            "libstarpu-dev), or set PKG_CONFIG_PATH");
        free(answer);
    }
    for (size_t i = 0; i < flags.count; i++) {
        if (starts_with(flags.items[i], "-I"))
            add_string(command, "-isystem%s", flags.items[i] + strlen("-I"));
        else
            add_string(command, "%s", flags.items[i]);
    }
    free_strings(&flags);
    free(program);
    return is_found;
}

void advise_on_libraries(const struct toolchain *toolchain)
{
    if (toolchain->uses_cuda)
        complain("NCCL and CUDA were looked for in '%s' and with the system; CUDA_HOME names "
                 "another place",
                 cuda_home());
}

static char *find_choice(const struct toolchain *toolchain, const struct program_choice *choice)
{
    const char *chosen = setting_named(choice->variable);
    char *path = find_program(chosen ? chosen : choice->name);
    if (!path && chosen)
        complain("cannot find the program '%s', which %s names", chosen, choice->variable);
    else if (!path)
        complain("cannot find '%s'; %s, or set %s", choice->name, toolchain->how_to_install,
                 choice->variable);
    return path;
}

char *find_compiler(const struct toolchain *toolchain)
{
    return find_choice(toolchain, &toolchain->compiler);
}

/* For DIRECTORY/mpicc.mpich, DIRECTORY/mpiexec.mpich if that exists. */
static char *launcher_beside(const struct toolchain *toolchain, const char *compiler)
{
    const char *name = base_name(compiler);
    if (!starts_with(name, toolchain->compiler.name))
        return NULL;
    char *wanted = format_text("%.*s%s%s", (int)(name - compiler), compiler,
                               toolchain->launcher.name, name + strlen(toolchain->compiler.name));
    char *found = find_program(wanted);
    free(wanted);
    return found;
}

/* Distributions choose the plain names of compiler and launcher separately, by links. So the match
 * that is furthest along the compiler's chain of links is the surest. */
char *find_launcher(const struct toolchain *toolchain, const char *compiler)
{
    char *launcher = NULL;
    char *step = setting_named(toolchain->launcher.variable) ? NULL : format_text("%s", compiler);
    while (step) {
        char *match = launcher_beside(toolchain, step);
        if (match) {
            free(launcher);
            launcher = match;
        }
        char *next = follow_link(step);
        free(step);
        step = next;
    }
    return launcher ? launcher : find_choice(toolchain, &toolchain->launcher);
}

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
