/* spmd-verify: its commands, and `check`. */
#include "tools/baseline.h"
#include "tools/explain.h"
#include "tools/input.h"
#include "tools/listing.h"
#include "tools/progress.h"
#include "tools/render.h"
#include "tools/report.h"

#include <string.h>

const char tool_name[] = "spmd-verify";

struct report_format {
    const char *name;
    bool (*write)(const struct request *request, const spmd_report *report);
};

static const struct report_format formats[] = {
    {"text", write_text_report},
    {"json", write_json_report},
    {"sarif", write_sarif_report},
};

static const struct report_format *find_format(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        if (!strcmp(name, formats[i].name))
            return &formats[i];
    complain("unknown format '%s'; use --format=text, json or sarif", name);
    return NULL;
}

static int list_command(const struct request *request, const struct report_format *format)
{
    if (format->write == write_sarif_report || request->baseline || request->new_baseline) {
        complain("--list-collectives gives text or JSON, and has no findings for a baseline");
        return STATUS_TROUBLE;
    }
    spmd_module *module = load_program(request);
    bool is_done = module && list_collectives(request, module, format->write == write_json_report);
    return is_done ? STATUS_CLEAN : STATUS_TROUBLE;
}

static bool pass_run_arguments(const struct request *request)
{
    const struct string_list *arguments = &request->run_arguments;
    bool is_done = (!arguments->count && !request->reads_files) ||
                   spmd_options_add_argument(request->options, "program") == SPMD_OK;
    for (size_t i = 0; is_done && i < arguments->count; i++)
        is_done = spmd_options_add_argument(request->options, arguments->items[i]) == SPMD_OK;
    return is_done || print_failure(request);
}

static int check_command(struct request *request)
{
    const struct report_format *format = find_format(request->format ? request->format : "text");
    if (format && request->lists_collectives)
        return list_command(request, format);
    if (!format || !pass_run_arguments(request) || !spares_inputs(request, request->new_baseline) ||
        (request->baseline && !read_baseline(request, request->baseline)))
        return STATUS_TROUBLE;
    spmd_module *module = load_program(request);
    spmd_report *report = module ? check_program(request, module) : NULL;
    stop_progress();
    if (!report || (request->new_baseline && !write_baseline(report, request->new_baseline)) ||
        !format->write(request, report))
        return STATUS_TROUBLE;
    if (request->new_baseline)
        return STATUS_CLEAN;
    bool fails = spmd_report_get_verdict(report) == SPMD_VERDICT_ERROR ||
                 (spmd_report_get_finding_count(report) && !request->fails_on_errors_only);
    return fails ? STATUS_FINDINGS : STATUS_CLEAN;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"check", COMMAND_CHECK, "[OPTIONS] INPUT... [-- COMPILER FLAGS]",
         "Verify a program's communication, and report on standard output.", check_command},
        {"explain", COMMAND_EXPLAIN, "[RULE]",
         "Describe a rule, with a faulty and a mended example. Without one, list the rules.",
         explain_command},
    };
    return run_tool(commands, LENGTH_OF(commands), argc, argv);
}
