/* Finding clang and the importer, and running them in a workspace. */
#include "tools/import.h"

#include "tools/clang.h"
#include "tools/paths.h"
#include "tools/process.h"
#include "tools/progress.h"
#include "tools/render.h"
#include "tools/workspace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMPORTER "spmd-import"

/* When installed, and in the build tree. */
static const char *const importer_places[] = {IMPORTER, "../importer/" IMPORTER};

static char *importer_beside_tool(void)
{
    char *tool = realpath("/proc/self/exe", NULL);
    char *found = NULL;
    for (size_t i = 0; tool && !found && i < LENGTH_OF(importer_places); i++) {
        char *path = sibling_path(tool, importer_places[i]);
        found = find_program(path);
        free(path);
    }
    free(tool);
    return found;
}

static char *find_importer(const char *input)
{
    if (setting_named("SPMD_IMPORT"))
        return find_chosen_program("SPMD_IMPORT");
    char *found = importer_beside_tool();
    if (!found)
        found = find_program(IMPORTER);
    if (!found)
        complain("cannot read '%s' without " IMPORTER "; install LLVM and clang (Debian: "
                 "llvm-19-dev clang-19) and build again with -Dimporter=enabled",
                 input);
    return found;
}

static bool are_readable(const struct request *request, const struct unit_list *units)
{
    for (size_t i = 0; i < units->count; i++) {
        const char *path = units->items[i].path;
        int error = is_folder(path) ? EISDIR : access(path, R_OK) ? errno : 0;
        if (error)
            return complain(
                "cannot read '%s': %s%s", path, strerror(error),
                request->database
                    ? "; build first if the build makes it, or leave it out with --exclude"
                    : "");
    }
    return true;
}

static bool is_empty_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !status.st_size;
}

/* Clang would print its bytes as source lines. A pipe is not looked at, since that would use it up.
 */
static bool is_binary_file(const char *path)
{
    struct stat status;
    FILE *stream = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    char start[BUFSIZ];
    size_t length = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return memchr(start, '\0', length) != NULL;
}

/* Projects do have an empty source file among others, but empty LLVM IR is a failed compilation.
 * Either alone would be reported as verified. */
static bool have_content(const struct unit_list *units)
{
    struct string_list empty = {0};
    bool is_usable = true;
    for (const struct unit *unit = units->items; is_usable && unit < units->items + units->count;
         unit++) {
        bool is_source = unit->language != LANGUAGE_LLVM;
        if (is_empty_file(unit->path)) {
            add_string(&empty, "%s", unit->path);
            if (!is_source || empty.count == units->count)
                is_usable = complain("'%s' is empty", unit->path);
        } else if (is_source && is_binary_file(unit->path)) {
            is_usable = complain("'%s' is binary or UTF-16, not source text: it has a NUL byte",
                                 unit->path);
        }
    }
    if (is_usable)
        warn_of_files(&empty, "empty, with nothing to check");
    free_strings(&empty);
    return is_usable;
}

static spmd_module *parse_imported(const struct request *request, const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        complain(IMPORTER " left no output: %s", strerror(errno));
        return NULL;
    }
    show_progress("reading");
    spmd_module *module = spmd_module_parse_stream(request->context, "<imported>", stream);
    fclose(stream);
    if (!module)
        print_failure(request);
    return module;
}

/* With the status for trouble, the importer has said why. */
static void explain_failure(const struct request *request, const struct job *job)
{
    if (request->database && has_logged(job, "is defined in both"))
        complain("the build makes several programs; choose one by naming its files or folders "
                 "after '-p %s', or leave the others out with --exclude=PATTERN",
                 request->database);
    else if (job->status != STATUS_TROUBLE)
        complain("'%s' failed with status %d", IMPORTER, job->status);
}

static spmd_module *run_importer(const struct request *request, const char *importer,
                                 const struct string_list *files, const char *workspace)
{
    char *output = join_path(workspace, "program.mlir");
    struct job job = {.log = join_path(workspace, "importer.log")};
    add_string(&job.command, "%s", importer);
    add_string(&job.command, "-o");
    add_string(&job.command, "%s", output);
    add_string(&job.command, "--");
    add_strings(&job.command, files);
    show_progress("importing");
    bool has_run = run_jobs(&job, 1, &(struct string_list){0}) && !complain_if_full(&job);
    if (has_run)
        print_log(&job);
    if (has_run && job.status)
        explain_failure(request, &job);
    spmd_module *module = has_run && !job.status ? parse_imported(request, output) : NULL;
    free_job(&job);
    free(output);
    return module;
}

spmd_module *import_units(const struct request *request, const struct unit_list *units)
{
    if (!are_readable(request, units) || !have_content(units))
        return NULL;
    char *importer = find_importer(units->items[0].path);
    char *workspace = importer ? create_workspace() : NULL;
    spmd_module *module = NULL;
    struct string_list files = {0};
    if (workspace && compile_units(request, units, importer, workspace, &files))
        module = run_importer(request, importer, &files, workspace);
    if (workspace)
        remove_workspace(workspace);
    free_strings(&files);
    free(importer);
    return module;
}
