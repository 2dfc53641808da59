/* spmd-verify: its commands, and `check`. */
#include "tools/explain.h"
#include "tools/input.h"
#include "tools/progress.h"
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
        {"check", COMMAND_CHECK, "[OPTIONS] INPUT... [-- COMPILER FLAGS]",
         "Verify a program's communication, and report on standard output.", check_command},
        {"explain", COMMAND_EXPLAIN, "[RULE]",
         "Describe a rule, with a faulty and a mended example. Without one, list the rules.",
         explain_command},
    };
    return run_tool(commands, LENGTH_OF(commands), argc, argv);
}
