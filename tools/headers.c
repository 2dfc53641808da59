/* A library's headers are those that its compiler wrapper would use. */
#include "tools/headers.h"

#include "tools/flags.h"
#include "tools/output.h"
#include "tools/paths.h"
#include "tools/process.h"
#include "tools/toolchain.h"
#include "tools/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct library {
    const char *target;
    const char *wrapper_prefix;
    const char *header;
} libraries[] = {{"mpi", "mpi", "mpi.h"}, {"shmem", "osh", "shmem.h"}};

static const struct library *library_of(const char *wrapper)
{
    for (size_t i = 0; i < LENGTH_OF(libraries); i++)
        if (starts_with(base_name(wrapper), libraries[i].wrapper_prefix))
            return &libraries[i];
    return NULL;
}

bool is_wrapper(const char *compiler)
{
    return library_of(compiler) != NULL;
}

static bool holds(const char *folder, const char *header)
{
    char *path = join_path(folder, header);
    bool is_there = exists(path);
    free(path);
    return is_there;
}

/* A library with a prefix of its own, as Spack, conda and modules have, needs no child process.
 * In the system's prefix several libraries may share the folder. */
static bool add_folder_beside(struct string_list *folders, const char *wrapper, const char *header)
{
    char *wanted = sibling_path(wrapper, "../include");
    char *folder = realpath(wanted, NULL);
    bool fits = folder && strcmp(folder, "/usr/include") != 0 && holds(folder, header);
    if (fits)
        add_string(folders, "%s", folder);
    free(folder);
    free(wanted);
    return fits;
}

static void add_shown_folders(struct string_list *folders, const char *wrapper,
                              const char *workspace)
{
    char *shown = ask_program(wrapper, "-show", NULL, workspace);
    struct string_list words = {0};
    struct string_list flags = {0};
    if (shown && split_words(shown, &words))
        read_flags(&(struct flag_reader){.flags = &flags}, words.items, words.count);
    for (size_t i = 0; i < flags.count; i++)
        if (included_folder(flags.items[i]))
            add_string(folders, "%s", included_folder(flags.items[i]));
    free_strings(&flags);
    free_strings(&words);
    free(shown);
}

void add_wrapper_folders(struct string_list *folders, const char *wrapper, const char *workspace)
{
    const struct library *library = library_of(wrapper);
    char *path = find_program(wrapper);
    if (path && !(library && add_folder_beside(folders, path, library->header)))
        add_shown_folders(folders, path, workspace);
    free(path);
}

static bool add_library_folders(struct string_list *folders, const struct library *library,
                                const char *workspace)
{
    const struct toolchain *toolchain = find_toolchain(library->target);
    if (!setting_named(toolchain->compiler.variable)) {
        for (size_t i = 0; i < folders->count; i++)
            if (holds(folders->items[i], library->header))
                return true;
        add_wrapper_folders(folders, toolchain->compiler.name, workspace);
        return true;
    }
    char *chosen = find_compiler(toolchain);
    if (!chosen)
        return false;
    add_wrapper_folders(folders, chosen, workspace);
    free(chosen);
    return true;
}

static bool write_header(const char *folder, const char *name, const char *text)
{
    char *path = join_path(folder, name);
    struct output output = {.path = path};
    bool is_written = close_output(&output, write_output(&output, text, strlen(text)));
    free(path);
    return is_written;
}

/* Clang has omp.h only where its OpenMP run time is installed, and cannot read GCC's. */
static const char openmp_header[] =
    "#pragma once\n"
    "#if __has_include_next(<omp.h>)\n"
    "#include_next <omp.h>\n"
    "#else\n"
    "#ifdef __cplusplus\n"
    "extern \"C\" {\n"
    "#endif\n"
    "typedef struct { void *state; } omp_lock_t;\n"
    "int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void);\n"
    "int omp_get_num_procs(void), omp_get_thread_limit(void), omp_in_parallel(void);\n"
    "int omp_get_dynamic(void), omp_get_nested(void), omp_get_level(void);\n"
    "void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int);\n"
    "double omp_get_wtime(void), omp_get_wtick(void);\n"
    "void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);\n"
    "void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);\n"
    "int omp_test_lock(omp_lock_t *);\n"
    "#ifdef __cplusplus\n"
    "}\n"
    "#endif\n"
    "#endif\n";

static bool write_own_headers(const char *workspace)
{
    char *folder = join_path(workspace, "spmd");
    (void)mkdir(folder, S_IRWXU); /* Writing says why it failed. */
    /* Clang includes the empty ones in all CUDA source, but not every CUDA has them. */
    bool are_written = write_header(folder, "annotations.h", text_of_annotations) &&
                       write_header(workspace, "omp.h", openmp_header) &&
                       write_header(workspace, "texture_fetch_functions.h", "") &&
                       write_header(workspace, "curand_mtgp32_kernel.h", "");
    free(folder);
    return are_written;
}

bool add_header_folders(struct string_list *folders, const char *workspace)
{
    /* Open MPI has both headers in one folder, so a library that the user chose goes first. */
    bool shmem_leads = setting_named(find_toolchain("shmem")->compiler.variable) &&
                       !setting_named(find_toolchain("mpi")->compiler.variable);
    if (!add_library_folders(folders, &libraries[shmem_leads], workspace) ||
        !add_library_folders(folders, &libraries[!shmem_leads], workspace))
        return false;
    add_cuda_folders(folders, "include");
    add_cuda_folders(folders, "include/cccl");
    add_string(folders, "%s", workspace);
    return write_own_headers(workspace);
}
