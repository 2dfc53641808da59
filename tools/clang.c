/* Clang's command lines, and what to say when they fail. */
#include "tools/clang.h"

#include "tools/flags.h"
#include "tools/headers.h"
#include "tools/interrupt.h"
#include "tools/paths.h"
#include "tools/process.h"
#include "tools/progress.h"
#include "tools/stack.h"
#include "tools/toolchain.h"
#include "tools/workspace.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FAILURES_SHOWN = 3,
};

/* MPI's C++ bindings would add hundreds of calls that the program does not make. */
static const char *const leading_flags[] = {"-D__SPMD_VERIFY__", "-DOMPI_SKIP_MPICXX",
                                            "-DMPICH_SKIP_MPICXX"};

/* Optimisation merges and copies calls. Some of clang's warnings are errors that other compilers
 * do not have. With "." for the directory, files keep the names that they were given. */
static const char *const closing_flags[] = {"-g",
                                            "-O0",
                                            "-c",
                                            "-emit-llvm",
                                            "-Wno-everything",
                                            "-fdebug-compilation-dir=.",
                                            "-fno-crash-diagnostics",
                                            "-ferror-limit=5"};

static const char *const cuda_flags[] = {"--cuda-host-only", "--cuda-gpu-arch=sm_80", "-nocudalib"};

static const struct {
    const char *sign; /* In clang's output. */
    const char *advice;
} advice_table[] = {
    {"'mpi.h' file not found",
     "install an MPI (Debian: libopenmpi-dev), or set SPMD_MPICC to its compiler"},
    {"'shmem.h' file not found",
     "install an OpenSHMEM (Debian: libopenmpi-dev), or set SPMD_OSHCC to its compiler"},
    {"'nccl.h' file not found", "install NCCL, or set CUDA_HOME to the folder that has it"},
    {"'cuda_runtime.h' file not found", "install CUDA, or set CUDA_HOME to its folder"},
    {"cannot find CUDA installation", "install CUDA, or set CUDA_HOME to its folder"},
    {"'omp_", "install clang's OpenMP headers (Debian: libomp-19-dev)"},
    {"identifier 'MPI'", "MPI's C++ bindings are left out; '-- -UOMPI_SKIP_MPICXX "
                         "-UMPICH_SKIP_MPICXX' brings them back"},
};

struct compilation {
    const char *workspace;
    char *clang;
    struct string_list user_flags;
    enum language user_language;
    struct string_list folders;
    const char *wrapper; /* The latest that a unit had, and its folders. */
    struct string_list wrapper_folders;
};

static char *find_clang(const char *importer, const char *workspace)
{
    if (setting_named("SPMD_CLANG"))
        return find_chosen_program("SPMD_CLANG");
    /* Asking the importer costs a start of LLVM, and this build knows the answer for its own. */
    if (!setting_named("SPMD_IMPORT") && exists(OWN_CLANG))
        return format_text("%s", OWN_CLANG);
    char *name = ask_program(importer, "--clang", NULL, workspace);
    char *path = name ? find_program(name) : NULL;
    if (!path && !is_interrupted())
        complain("cannot find %s, which reads source files for the importer; install it, or set "
                 "SPMD_CLANG",
                 name ? name : "clang");
    free(name);
    return path;
}

static void add_flags(struct string_list *command, const char *const *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_string(command, "%s", flags[i]);
}

/* One list of flags may serve C and C++ files together. */
static void add_fitting_flags(struct string_list *command, const struct string_list *flags,
                              enum language language)
{
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (!starts_with(flag, "-std=") || (language == LANGUAGE_C) == !strstr(flag, "++"))
            add_string(command, "%s", flag);
    }
}

/* Naming a folder again, as the system's, would take it out of the user's order. */
static void add_folders(struct string_list *command, const struct string_list *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        bool is_named = false;
        for (size_t at = 0; at < command->count; at++) {
            const char *folder = included_folder(command->items[at]);
            is_named |= folder && !strcmp(folder, folders->items[i]);
        }
        if (!is_named)
            add_string(command, "-isystem%s", folders->items[i]);
    }
}

static const struct string_list *folders_of_wrapper(struct compilation *compilation,
                                                    const char *wrapper)
{
    if (!compilation->wrapper || strcmp(compilation->wrapper, wrapper) != 0) {
        compilation->wrapper = wrapper;
        free_strings(&compilation->wrapper_folders);
        add_wrapper_folders(&compilation->wrapper_folders, wrapper, compilation->workspace);
    }
    return &compilation->wrapper_folders;
}

static struct job make_job(struct compilation *compilation, const struct unit *unit,
                           const char *output)
{
    enum language language =
        compilation->user_language ? compilation->user_language : unit->language;
    struct job job = {.log = format_text("%s.log", output)};
    struct string_list *command = &job.command;
    add_string(command, "%s", compilation->clang);
    add_flags(command, leading_flags, LENGTH_OF(leading_flags));
    if (language == LANGUAGE_CUDA) {
        add_flags(command, cuda_flags, LENGTH_OF(cuda_flags));
        add_string(command, "--cuda-path=%s", cuda_home());
    }
    add_fitting_flags(command, &unit->flags, language);
    add_fitting_flags(command, &compilation->user_flags, language);
    if (unit->wrapper)
        add_folders(command, folders_of_wrapper(compilation, unit->wrapper));
    add_folders(command, &compilation->folders);
    add_flags(command, closing_flags, LENGTH_OF(closing_flags));
    add_string(command, "-o%s", output);
    add_string(command, "-x%s", name_of_language(language));
    add_string(command, "%s%s", strchr("-@", unit->path[0]) ? "./" : "", unit->path);
    return job;
}

static const char *advice_for(const struct job *job)
{
    for (size_t i = 0; i < LENGTH_OF(advice_table); i++)
        if (has_logged(job, advice_table[i].sign))
            return advice_table[i].advice;
    return "it may need flags such as -I or -D";
}

static bool have_succeeded(const struct job *jobs, size_t count)
{
    size_t failures = 0;
    for (const struct job *job = jobs; job < jobs + count; job++) {
        if (!job->status || ++failures > MOST_FAILURES_SHOWN)
            continue;
        if (complain_if_full(job))
            break;
        print_log(job);
        complain("%s cannot compile '%s'; %s", base_name(job->command.items[0]),
                 job->command.items[job->command.count - 1], advice_for(job));
    }
    if (failures > MOST_FAILURES_SHOWN)
        complain("%zu of the %zu files do not compile", failures, count);
    return !failures;
}

static bool run_clang(struct compilation *compilation, const struct unit_list *units,
                      const struct string_list *files)
{
    struct job *jobs = resize(NULL, units->count * sizeof *jobs);
    size_t count = 0;
    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].language != LANGUAGE_LLVM)
            jobs[count++] = make_job(compilation, &units->items[i], files->items[i]);
    /* On 8 MiB, clang crashes in a long `else if` chain. */
    struct rlimit stack = enlarge_child_stacks();
    bool is_done =
        run_compilers(jobs, count, compilation->workspace) && have_succeeded(jobs, count);
    setrlimit(RLIMIT_STACK, &stack);
    for (size_t i = 0; i < count; i++)
        free_job(&jobs[i]);
    free(jobs);
    return is_done;
}

bool compile_units(const struct request *request, const struct unit_list *units,
                   const char *importer, const char *workspace, struct string_list *files)
{
    bool has_source = false;
    for (size_t i = 0; i < units->count; i++) {
        const struct unit *unit = &units->items[i];
        has_source |= unit->language != LANGUAGE_LLVM;
        if (unit->language == LANGUAGE_LLVM)
            add_string(files, "%s", unit->path);
        else
            add_string(files, "%s/%zu-%.100s.bc", workspace, i, base_name(unit->path));
    }
    if (!has_source)
        return true;
    show_progress("compiling sources");
    struct compilation compilation = {.workspace = workspace};
    struct flag_reader reader = {.keeps_unknown = true, .flags = &compilation.user_flags};
    if (read_flags(&reader, request->compile_flags.items, request->compile_flags.count))
        compilation.clang = find_clang(importer, workspace);
    compilation.user_language = reader.language;
    bool is_done = compilation.clang && add_header_folders(&compilation.folders, workspace) &&
                   run_clang(&compilation, units, files);
    free(compilation.clang);
    free_strings(&compilation.user_flags);
    free_strings(&compilation.folders);
    free_strings(&compilation.wrapper_folders);
    return is_done;
}
