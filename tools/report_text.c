/* The report for people: the findings, then what was and was not established. */
#include "tools/report.h"

#include "tools/render.h"
#include "tools/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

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

size_t count_unproven_sites(const spmd_report *report)
{
    size_t rest = spmd_report_get_site_count(report) - spmd_report_get_proved_site_count(report);
    size_t unfollowed = spmd_report_get_unfollowed_site_count(report);
    return rest > unfollowed ? rest - unfollowed : 0;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_item(const char *heading, size_t index, const char *text)
{
    printf("  %-11s", index ? "" : heading);
    put_styled(stdout, STYLE_PLAIN, text);
    putchar('\n');
}

static void print_verdict(const spmd_report *report)
{
    size_t count = spmd_report_get_finding_count(report);
    size_t errors = 0;
    for (size_t i = 0; i < count; i++)
        errors +=
            spmd_diagnostic_get_severity(spmd_report_get_finding(report, i)) == SPMD_SEVERITY_ERROR;
    size_t warnings = count - errors;
    size_t silenced = spmd_report_get_count(report, SPMD_LIST_SILENCED);
    size_t baselined = spmd_report_get_count(report, SPMD_LIST_BASELINED);
    if (count || spmd_report_get_count(report, SPMD_LIST_REMARKS))
        putchar('\n');
    put_styled(stdout, verdicts[spmd_report_get_verdict(report)].style, verdict_name(report));
    fputs(count ? ": " : ": no findings", stdout);
    if (errors)
        printf("%zu error%s%s", errors, plural(errors), warnings ? ", " : "");
    if (warnings)
        printf("%zu warning%s", warnings, plural(warnings));
    if (silenced)
        printf(", apart from %zu silenced", silenced);
    if (baselined)
        printf("%s %zu in the baseline", silenced ? " and" : ", apart from", baselined);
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

static void print_coverage(const spmd_report *report)
{
    size_t unproven = count_unproven_sites(report);
    size_t unfollowed = spmd_report_get_unfollowed_site_count(report);
    size_t annotations = spmd_report_get_annotation_count(report);
    if (unproven || unfollowed)
        printf("  the rest:  %zu unproven, %zu not followed\n", unproven, unfollowed);
    if (annotations)
        printf("  believed:  %zu annotation%s\n", annotations, plural(annotations));
}

static void print_set_aside(const spmd_report *report)
{
    for (size_t i = 0; i < spmd_report_get_count(report, SPMD_LIST_SILENCED); i++) {
        const spmd_diagnostic *finding = spmd_report_get_item(report, SPMD_LIST_SILENCED, i);
        char *text =
            format_text("%s:%" PRIu32 ": %s [%s]", spmd_diagnostic_get_file(finding),
                        spmd_diagnostic_get_line(finding), spmd_diagnostic_get_reason(finding),
                        spmd_diagnostic_get_rule(finding));
        print_item("silenced:", i, text);
        free(text);
    }
}

static void print_baseline(const struct request *request, const spmd_report *report)
{
    size_t stale = spmd_report_get_stale_baseline_count(report);
    if (request->new_baseline) {
        size_t count = spmd_report_get_finding_count(report) +
                       spmd_report_get_count(report, SPMD_LIST_BASELINED);
        char *text = format_text("%zu finding%s written to '%s'", count, plural(count),
                                 request->new_baseline);
        print_item("baseline:", 0, text);
        free(text);
    } else if (stale) {
        printf("  baseline:  %zu finding%s gone; --write-baseline brings it up to date\n", stale,
               stale == 1 ? " is" : "s are");
    }
}

static void print_simulations(const struct request *request, const spmd_report *report)
{
    fputs("  simulated: ", stdout);
    size_t tried = 0;
    for (; spmd_report_get_processes_tried(report, tried); tried++)
        printf("%s%" PRIu32, tried ? ", " : "", spmd_report_get_processes_tried(report, tried));
    bool is_one = tried == 1 && spmd_report_get_processes_tried(report, 0) == 1;
    puts(!tried ? "no process count to its end" : is_one ? " process" : " processes");
    if (!tried && !request->run_arguments.count && !request->reads_files)
        print_item("", 1, "a small real input may get further: see --run-argument and --np");
    size_t sites = spmd_report_get_message_site_count(report);
    if (sites)
        printf("  messages:  %zu of %zu call site%s checked by a run of several processes\n",
               spmd_report_get_simulated_message_site_count(report), sites, plural(sites));
    for (size_t i = 0; i < spmd_report_get_count(report, SPMD_LIST_LIMITS); i++) {
        const spmd_diagnostic *limit = spmd_report_get_item(report, SPMD_LIST_LIMITS, i);
        const char *file = spmd_diagnostic_get_file(limit);
        char *text =
            format_text("%s:%" PRIu32 ": %s", file ? file : "", spmd_diagnostic_get_line(limit),
                        spmd_diagnostic_get_message(limit));
        print_item("limits:", i, text);
        free(text);
    }
}

bool write_text_report(const struct request *request, const spmd_report *report)
{
    print_findings(stdout, request, report);
    print_verdict(report);
    print_proof(request, report);
    print_coverage(report);
    print_simulations(request, report);
    print_set_aside(report);
    print_baseline(request, report);
    for (size_t i = 0; spmd_report_get_assumption(report, i); i++)
        print_item("assumed:", i, spmd_report_get_assumption(report, i));
    return true;
}
