/* Runs a program on the library's simulator, and passes on its output or its task graph. */
#include "tools/simulate.h"

#include "tools/input.h"
#include "tools/output.h"
#include "tools/progress.h"
#include "tools/render.h"

#include <stdlib.h>

/* A program that prints for ever would otherwise outlive the reader of its pipe. */
static void pass_on(void *user, uint32_t rank, int stream, const char *bytes, size_t length)
{
    (void)user;
    (void)rank;
    stop_progress();
    fwrite(bytes, 1, length, stream == SPMD_STREAM_ERROR ? stderr : stdout);
    if (ferror(stdout) && !flush_standard_output())
        exit(STATUS_TROUBLE);
}

static bool pass_arguments(const struct request *request)
{
    const char *name = request->inputs.count ? request->inputs.items[0] : request->database;
    if (spmd_options_add_argument(request->options, name) != SPMD_OK)
        return false;
    for (char **argument = request->trailing; *argument; argument++)
        if (spmd_options_add_argument(request->options, *argument) != SPMD_OK)
            return false;
    return true;
}

int simulate_program(const struct request *request, spmd_module *module, const spmd_report *shown)
{
    /* As under a launcher, lines show as they come, and an interrupt loses none. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    spmd_report *report =
        pass_arguments(request)
            ? spmd_module_run(module, request->options, request->processes, pass_on, NULL)
            : NULL;
    stop_progress();
    if (!flush_standard_output())
        return STATUS_TROUBLE;
    if (!report) {
        print_failure(request);
        return STATUS_TROUBLE;
    }
    print_new_findings(stderr, request, report, shown);
    return spmd_report_get_exit_status(report);
}

int graph_command(struct request *request)
{
    if (!request->processes) {
        complain("'graph' needs the number of processes, as in -n 4");
        return STATUS_TROUBLE;
    }
    spmd_module *module = spares_inputs(request, request->output) ? load_program(request) : NULL;
    if (!module)
        return STATUS_TROUBLE;
    struct output output = {.path = request->output};
    spmd_report *report = pass_arguments(request)
                              ? spmd_module_draw_tasks(module, request->options, request->processes,
                                                       write_output, &output)
                              : NULL;
    stop_progress();
    if (report)
        print_new_findings(stderr, request, report, NULL);
    else if (!output.error)
        print_failure(request);
    int status = report ? spmd_report_get_exit_status(report) : STATUS_TROUBLE;
    bool is_written = close_output(&output, status == STATUS_CLEAN);
    return status == STATUS_CLEAN && !is_written ? STATUS_TROUBLE : status;
}
