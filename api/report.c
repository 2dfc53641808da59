/* Reports. */
#include "api/report.h"

struct spmd_report {
    struct check_result result;
    const spmd_diagnostic *findings;
    spmd_verdict verdict;
    int exit_status;
};

static spmd_verdict verdict_of(const struct spmd_diagnostics *findings)
{
    for (size_t i = 0; i < findings->list.count; i++)
        if (findings->list.items[i]->severity == SEVERITY_ERROR)
            return SPMD_VERDICT_ERROR;
    return findings->list.count ? SPMD_VERDICT_UNPROVEN : SPMD_VERDICT_VERIFIED;
}

spmd_report *spmd_publish_report(struct spmd_context *context, const struct check_result *result)
{
    spmd_report *report = NEW(result->findings.arena, spmd_report);
    report->result = *result;
    report->findings = spmd_publish_diagnostics(context, &result->findings);
    report->verdict = verdict_of(&result->findings);
    spmd_keep_arena(result->findings.arena);
    return report;
}

spmd_report *spmd_publish_run_report(struct spmd_context *context,
                                     const struct check_result *result, int exit_status)
{
    spmd_report *report = spmd_publish_report(context, result);
    report->exit_status = exit_status;
    /* One run proves nothing about others. */
    if (report->verdict == SPMD_VERDICT_VERIFIED)
        report->verdict = SPMD_VERDICT_UNPROVEN;
    return report;
}

void spmd_report_destroy(spmd_report *report)
{
    if (report)
        spmd_destroy_arena(report->result.findings.arena);
}

spmd_verdict spmd_report_get_verdict(const spmd_report *report)
{
    return report ? report->verdict : SPMD_VERDICT_ERROR;
}

int spmd_report_get_exit_status(const spmd_report *report)
{
    if (!report)
        return 0;
    return report->verdict == SPMD_VERDICT_ERROR ? 1 : report->exit_status;
}

size_t spmd_report_get_finding_count(const spmd_report *report)
{
    return report ? report->result.findings.list.count : 0;
}

const spmd_diagnostic *spmd_report_get_finding(const spmd_report *report, size_t index)
{
    return index < spmd_report_get_finding_count(report) ? &report->findings[index] : NULL;
}

size_t spmd_report_get_site_count(const spmd_report *report)
{
    return report ? report->result.collective_sites : 0;
}

size_t spmd_report_get_proved_site_count(const spmd_report *report)
{
    return report ? report->result.proved_sites : 0;
}

uint32_t spmd_report_get_processes_tried(const spmd_report *report, size_t index)
{
    if (!report || index >= report->result.counts_tried.count)
        return 0;
    return report->result.counts_tried.items[index];
}

const char *spmd_report_get_assumption(const spmd_report *report, size_t index)
{
    if (!report || index >= report->result.assumptions.count)
        return NULL;
    return report->result.assumptions.items[index];
}
