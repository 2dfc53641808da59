/* spmd-verify: its commands, and `check`. */
#include "tools/input.h"
#include "tools/progress.h"
#include "tools/report.h"

#include <string.h>

const char tool_name[] = "spmd-verify";

struct report_format {
    const char *name;
    /* NULL for a format that this version lacks. */
    bool (*write)(const struct request *request, const spmd_report *report);
};

static const struct report_format formats[] = {
    {"text", write_text_report},
    {"json", write_json_report},
    {"sarif", NULL},
};

static const struct report_format *find_format(const char *name)
{
    const struct report_format *format = NULL;
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        if (!strcmp(name, formats[i].name))
            format = &formats[i];
    if (format && format->write)
        return format;
    complain("%s format '%s'; use --format=text or --format=json",
             format ? "this version has no" : "unknown", name);
    return NULL;
}

static int check_command(struct request *request)
{
    const struct report_format *format = find_format(request->format ? request->format : "text");
    spmd_module *module = format ? load_program(request) : NULL;
    spmd_report *report = module ? check_program(request, module) : NULL;
    stop_progress();
    if (!report || !format->write(request, report))
        return STATUS_TROUBLE;
    spmd_verdict verdict = spmd_report_get_verdict(report);
    bool fails = verdict == SPMD_VERDICT_ERROR ||
                 (verdict == SPMD_VERDICT_UNPROVEN && !request->fails_on_errors_only);
    return fails ? STATUS_FINDINGS : STATUS_CLEAN;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"check", COMMAND_CHECK, "[OPTIONS] INPUT...",
         "Verify a program's communication, and report on standard output.", check_command},
        {.name = "explain", .summary = "the manual's page command-line.md lists the rules"},
    };
    return run_tool(commands, LENGTH_OF(commands), argc, argv);
}
