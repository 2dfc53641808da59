/* The table of targets, and finding their programs and libraries. */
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
        char *answer = ask_program(program, options[i], "starpumpi-1.3", workspace);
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
    if (setting_named(choice->variable))
        return find_chosen_program(choice->variable);
    char *path = find_program(choice->name);
    if (!path)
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
