/* Verifying, lowering, compiling and launching a program. */
#include "tools/build.h"

#include "tools/input.h"
#include "tools/launcher.h"
#include "tools/output.h"
#include "tools/process.h"
#include "tools/progress.h"
#include "tools/relay.h"
#include "tools/render.h"
#include "tools/simulate.h"
#include "tools/timing.h"
#include "tools/toolchain.h"
#include "tools/units.h"
#include "tools/workspace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct build {
    const struct request *request;
    struct toolchain toolchain;
    spmd_module *module;
    spmd_report *report; /* NULL unless the program was verified. */
    char *compiler;
    char *launcher;
    char *workspace;
    char *executable;
    bool uses_openmp;
    bool uses_starpu;
};

static bool choose_toolchain(struct build *build, const char *target)
{
    return combine_toolchains(target, &build->toolchain) &&
           (spmd_options_set_target(build->request->options, target) == SPMD_OK ||
            print_failure(build->request));
}

/* Returns an exit status. */
static int load_and_verify(struct build *build)
{
    const struct request *request = build->request;
    build->module = load_program(request);
    if (!build->module)
        return STATUS_TROUBLE;
    if (request->skips_verifying)
        return STATUS_CLEAN;
    build->report = check_program(request, build->module);
    if (!build->report)
        return STATUS_TROUBLE;
    print_findings(stderr, request, build->report);
    bool has_errors = spmd_report_get_verdict(build->report) == SPMD_VERDICT_ERROR;
    if (has_errors)
        complain("the program has errors; --no-verify goes on regardless");
    return has_errors ? STATUS_FINDINGS : STATUS_CLEAN;
}

static bool write_c(const struct build *build, const char *path)
{
    struct output output = {.path = path};
    spmd_status status =
        spmd_module_lower(build->module, build->request->options, write_output, &output);
    if (status != SPMD_OK && !output.error)
        print_failure(build->request);
    return close_output(&output, status == SPMD_OK);
}

static bool add_module_libraries(struct string_list *command, const spmd_module *module)
{
    const spmd_attr *names = spmd_op_get_attr(spmd_module_get_op(module), "spmd.link");
    for (size_t i = 0; spmd_attr_get_element(names, i); i++) {
        size_t length = 0;
        const char *name = spmd_attr_get_string(spmd_attr_get_element(names, i), &length);
        if (!length || strlen(name) != length)
            return complain("entry %zu of spmd.link is not the name of a library", i + 1);
        add_string(command, "-l%s", name);
    }
    return true;
}

/* A folder for the program's sources may hold another mpi.h or shmem.h than the target's. */
static void add_compile_flags(struct string_list *command, const struct request *request)
{
    bool has_sources = request->database != NULL;
    for (size_t i = 0; i < request->inputs.count; i++)
        has_sources |= language_of_file(request->inputs.items[i]) != LANGUAGE_NONE;
    for (size_t i = 0; i < request->compile_flags.count; i++) {
        const char *flag = request->compile_flags.items[i];
        if (has_sources && starts_with(flag, "-I"))
            add_string(command, "-idirafter%s", flag + strlen("-I"));
        else
            add_string(command, "%s", flag);
    }
}

/* Returns false after complaining. */
static bool write_compile_command(const struct build *build, const char *source,
                                  struct string_list *command)
{
    const struct request *request = build->request;
    add_string(command, "%s", build->compiler);
    add_string(command, "-std=c11");
    add_string(command, "-O%d", request->is_unoptimised ? 0 : 2);
    if (build->uses_openmp)
        add_string(command, "-fopenmp");
    add_compile_flags(command, request);
    add_string(command, "%s", source);
    add_string(command, "-o");
    add_string(command, "%s", build->executable);
    add_strings(command, &request->link_flags);
    add_library_flags(&build->toolchain, command);
    if ((build->uses_starpu && !add_starpu_flags(command, build->workspace)) ||
        !add_module_libraries(command, build->module))
        return false;
    add_string(command, "-lm");
    return true;
}

static bool call_compiler(const struct build *build, const char *source)
{
    struct job job = {.log = format_text("%s.log", source)};
    show_progress("compiling");
    bool has_run = write_compile_command(build, source, &job.command) &&
                   run_compilers(&job, 1, build->workspace) && !complain_if_full(&job);
    stop_progress();
    if (has_run)
        print_log(&job);
    if (has_run && job.status) {
        complain("'%s' failed with status %d", build->compiler, job.status);
        advise_on_libraries(&build->toolchain);
    }
    free_job(&job);
    return has_run && !job.status;
}

/* The first line of generated C says how to build it. */
static bool asks_for(const char *source, const char *flag)
{
    char line[256] = "";
    FILE *stream = fopen(source, "r");
    if (!stream)
        return false;
    bool asks = fgets(line, sizeof line, stream) && strstr(line, flag);
    fclose(stream);
    return asks;
}

static bool make_executable(struct build *build)
{
    build->workspace = create_workspace();
    if (!build->workspace)
        return false;
    build->executable = format_text("%s/program", build->workspace);
    char *source = format_text("%s.c", build->executable);
    bool is_made = write_c(build, source);
    build->uses_openmp = is_made && asks_for(source, " -fopenmp ");
    build->uses_starpu = is_made && asks_for(source, " starpumpi-");
    is_made = is_made && call_compiler(build, source);
    free(source);
    return is_made;
}

static bool copy_executable(const char *from, const char *to)
{
    FILE *stream = fopen(from, "rb");
    if (!stream)
        return complain("the compiler left no executable: %s", strerror(errno));
    struct output output = {.path = to, .is_executable = true};
    char buffer[BUFSIZ];
    size_t length = 0;
    do
        length = fread(buffer, 1, sizeof buffer, stream);
    while (length && write_output(&output, buffer, length));
    bool is_read = !ferror(stream) || complain("cannot read '%s': %s", from, strerror(errno));
    fclose(stream);
    return close_output(&output, is_read);
}

static void finish_build(struct build *build)
{
    free(build->compiler);
    free(build->launcher);
    free(build->executable);
    if (build->workspace)
        remove_workspace(build->workspace);
}

int compile_command(struct request *request)
{
    const char *target = request->target ? request->target : "mpi";
    if (!strcmp(target, SIMULATOR_TARGET)) {
        complain("the simulator runs IR and has nothing to compile; use 'spmdc run -n N INPUT', or "
                 "--target=mpi");
        return STATUS_TROUBLE;
    }
    struct build build = {.request = request};
    if (!spares_inputs(request, request->output) || !choose_toolchain(&build, target))
        return STATUS_TROUBLE;
    int status = load_and_verify(&build);
    if (status != STATUS_CLEAN)
        return status;
    if (!request->links)
        return write_c(&build, request->output) ? STATUS_CLEAN : STATUS_TROUBLE;
    build.compiler = find_compiler(&build.toolchain);
    bool is_done = build.compiler && make_executable(&build) &&
                   copy_executable(build.executable, request->output ? request->output : "a.out");
    finish_build(&build);
    return is_done ? STATUS_CLEAN : STATUS_TROUBLE;
}

static int launch(const struct build *build)
{
    const struct request *request = build->request;
    struct string_list command = {0};
    add_string(&command, "%s", build->launcher);
    add_string(&command, "-n");
    add_string(&command, "%" PRIu32, request->processes);
    add_string(&command, "%s", build->executable);
    for (char **argument = request->trailing; *argument; argument++)
        add_string(&command, "%s", *argument);
    struct string_list settings =
        launch_settings(build->launcher, request->processes, build->uses_openmp, build->uses_starpu,
                        build->workspace);
    time_phase("running");
    int status = run_relayed(&command, &settings);
    free_strings(&settings);
    free_strings(&command);
    return status < 0 ? STATUS_TROUBLE : status;
}

/* A launcher would take what follows a lone colon for a second program, and run it. */
static bool can_pass_arguments(const struct request *request)
{
    for (char **argument = request->trailing; *argument; argument++)
        if (!strcmp(*argument, ":"))
            return complain("a launcher cannot pass the argument ':' to the program");
    return true;
}

int run_command(struct request *request)
{
    if (!request->processes) {
        complain("'run' needs the number of processes, as in -n 4");
        return STATUS_TROUBLE;
    }
    struct build build = {.request = request};
    bool simulates = !request->target || !strcmp(request->target, SIMULATOR_TARGET);
    if (!simulates && (!can_pass_arguments(request) || !choose_toolchain(&build, request->target)))
        return STATUS_TROUBLE;
    int status = load_and_verify(&build);
    if (status != STATUS_CLEAN)
        return status;
    if (simulates)
        return simulate_program(request, build.module, build.report);
    build.compiler = find_compiler(&build.toolchain);
    build.launcher = build.compiler ? find_launcher(&build.toolchain, build.compiler) : NULL;
    status = build.launcher && make_executable(&build) ? launch(&build) : STATUS_TROUBLE;
    finish_build(&build);
    return status;
}
