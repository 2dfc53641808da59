/* The report for people: the findings, then what was and was not established. */
#include "tools/report.h"

#include "tools/render.h"
#include "tools/terminal.h"

#include <inttypes.h>

static const struct {
    const char *name;
    enum style style;
} verdicts[] = {
    [SPMD_VERDICT_ERROR] = {"error", STYLE_ERROR},
    [SPMD_VERDICT_UNPROVEN] = {"unproven", STYLE_WARNING},
    [SPMD_VERDICT_VERIFIED] = {"verified", STYLE_GOOD},
};

const char *verdict_name(const spmd_report *report)
{
    return verdicts[spmd_report_get_verdict(report)].name;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_verdict(const spmd_report *report)
{
    size_t count = spmd_report_get_finding_count(report);
    size_t errors = 0;
    for (size_t i = 0; i < count; i++)
        errors +=
            spmd_diagnostic_get_severity(spmd_report_get_finding(report, i)) == SPMD_SEVERITY_ERROR;
    size_t warnings = count - errors;
    if (count)
        putchar('\n');
    put_styled(stdout, verdicts[spmd_report_get_verdict(report)].style, verdict_name(report));
    fputs(count ? ": " : ": no findings", stdout);
    if (errors)
        printf("%zu error%s%s", errors, plural(errors), warnings ? ", " : "");
    if (warnings)
        printf("%zu warning%s", warnings, plural(warnings));
    putchar('\n');
}

static void print_proof(const struct request *request, const spmd_report *report)
{
    const struct string_list *counts = &request->process_counts;
    size_t sites = spmd_report_get_site_count(report);
    printf("  proved:    %zu of %zu collective call site%s, for ",
           spmd_report_get_proved_site_count(report), sites, plural(sites));
    if (counts->count)
        printf("process count%s ", plural(counts->count));
    else
        fputs("any process count", stdout);
    for (size_t i = 0; i < counts->count; i++)
        printf("%s%s", i ? ", " : "", counts->items[i]);
    putchar('\n');
}

static void print_simulations(const spmd_report *report)
{
    fputs("  simulated: ", stdout);
    size_t tried = 0;
    for (; spmd_report_get_processes_tried(report, tried); tried++)
        printf("%s%" PRIu32, tried ? ", " : "", spmd_report_get_processes_tried(report, tried));
    puts(tried ? " processes" : "no process count, so messages and requests are not checked");
}

bool write_text_report(const struct request *request, const spmd_report *report)
{
    print_findings(stdout, request, report);
    print_verdict(report);
    print_proof(request, report);
    print_simulations(report);
    for (size_t i = 0; spmd_report_get_assumption(report, i); i++) {
        fputs(i ? "             " : "  assumed:   ", stdout);
        put_styled(stdout, STYLE_PLAIN, spmd_report_get_assumption(report, i));
        putchar('\n');
    }
    return true;
}
