/* Reports, and setting findings aside. */
#include "api/report.h"

#include "api/fingerprint.h"
#include "api/silence.h"

struct diagnostic_list {
    VECTOR(const spmd_diagnostic *) all;
};

struct spmd_report {
    struct check_result result;
    struct diagnostic_list findings;
    struct diagnostic_list lists[SPMD_LIST_LIMITS + 1];
    size_t stale_baseline_count;
    spmd_verdict verdict;
    int exit_status;
};

static spmd_report *create_report(const struct check_result *result)
{
    spmd_report *report = NEW(result->findings.arena, spmd_report);
    report->result = *result;
    return report;
}

static void add_to(spmd_report *report, struct diagnostic_list *list, const spmd_diagnostic *item)
{
    PUSH(report->result.findings.arena, list->all, item);
}

static void add_all(struct spmd_context *context, spmd_report *report, struct diagnostic_list *list,
                    const struct spmd_diagnostics *items)
{
    const spmd_diagnostic *published = spmd_publish_diagnostics(context, items);
    for (size_t i = 0; i < items->list.count; i++)
        add_to(report, list, &published[i]);
}

static spmd_report *finish_report(spmd_report *report, bool is_verified)
{
    report->verdict = is_verified ? SPMD_VERDICT_VERIFIED : SPMD_VERDICT_UNPROVEN;
    for (size_t i = 0; i < report->findings.all.count; i++)
        if (report->findings.all.items[i]->severity == SPMD_SEVERITY_ERROR)
            report->verdict = SPMD_VERDICT_ERROR;
    spmd_keep_arena(report->result.findings.arena);
    return report;
}

static void file_finding(spmd_report *report, const struct baseline *baseline,
                         const spmd_diagnostic *finding, bool has_grown)
{
    const struct baseline_entry *entry = spmd_find_baseline_entry(baseline, finding->fingerprint);
    report->stale_baseline_count -= entry != NULL;
    if (finding->reason)
        add_to(report, &report->lists[SPMD_LIST_SILENCED], finding);
    else if (entry && finding->severity <= entry->severity && !has_grown)
        add_to(report, &report->lists[SPMD_LIST_BASELINED], finding);
    else
        add_to(report, &report->findings, finding);
}

spmd_report *spmd_publish_check_report(const struct spmd_module *module,
                                       const struct check_result *result,
                                       const struct report_options *options)
{
    struct spmd_context *context = module->context;
    const struct spmd_diagnostics *findings = &result->findings;
    struct line_finder finder = {.context = context,
                                 .arena = spmd_create_arena(&context->heap),
                                 .read = options->read_source,
                                 .user = options->user};
    struct spmd_diagnostics remarks = {.arena = findings->arena};
    const char **reasons = spmd_silence_findings(&finder, module, findings, &remarks);
    const struct finding_names *names = spmd_name_findings(&finder, module, findings);
    bool *has_grown = NEW_ARRAY(finder.arena, bool, findings->list.count);
    for (size_t i = 0; i < findings->list.count; i++)
        has_grown[i] = spmd_note_new_places(&options->baseline, findings->list.items[i], &names[i]);
    spmd_diagnostic *published = spmd_publish_diagnostics(context, findings);
    spmd_report *report = create_report(result);
    report->stale_baseline_count = options->baseline.entry_count;
    for (size_t i = 0; i < findings->list.count; i++) {
        published[i].reason = reasons[i];
        published[i].function = names[i].function;
        published[i].fingerprint = names[i].fingerprint;
        published[i].places = names[i].places;
        published[i].place_count = findings->list.items[i]->places.count;
        file_finding(report, &options->baseline, &published[i], has_grown[i]);
    }
    spmd_destroy_arena(finder.arena);
    add_all(context, report, &report->lists[SPMD_LIST_REMARKS], &remarks);
    add_all(context, report, &report->lists[SPMD_LIST_LIMITS], &result->limits);
    /* A finding that is set aside is still there. */
    return finish_report(report, !findings->list.count);
}

spmd_report *spmd_publish_run_report(struct spmd_context *context,
                                     const struct check_result *result, int exit_status)
{
    spmd_report *report = create_report(result);
    add_all(context, report, &report->findings, &result->findings);
    report->exit_status = exit_status;
    /* One run proves nothing about others. */
    return finish_report(report, false);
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
    return report ? report->findings.all.count : 0;
}

const spmd_diagnostic *spmd_report_get_finding(const spmd_report *report, size_t index)
{
    return index < spmd_report_get_finding_count(report) ? report->findings.all.items[index] : NULL;
}

size_t spmd_report_get_count(const spmd_report *report, spmd_report_list list)
{
    return report && (size_t)list < COUNT_OF(report->lists) ? report->lists[list].all.count : 0;
}

const spmd_diagnostic *spmd_report_get_item(const spmd_report *report, spmd_report_list list,
                                            size_t index)
{
    return index < spmd_report_get_count(report, list) ? report->lists[list].all.items[index]
                                                       : NULL;
}

size_t spmd_report_get_stale_baseline_count(const spmd_report *report)
{
    return report ? report->stale_baseline_count : 0;
}

size_t spmd_report_get_site_count(const spmd_report *report)
{
    return report ? report->result.collective_sites : 0;
}

size_t spmd_report_get_proved_site_count(const spmd_report *report)
{
    return report ? report->result.proved_sites : 0;
}

size_t spmd_report_get_unfollowed_site_count(const spmd_report *report)
{
    return report ? report->result.unfollowed_sites : 0;
}

size_t spmd_report_get_message_site_count(const spmd_report *report)
{
    return report ? report->result.message_sites : 0;
}

size_t spmd_report_get_simulated_message_site_count(const spmd_report *report)
{
    return report ? report->result.simulated_message_sites : 0;
}

size_t spmd_report_get_annotation_count(const spmd_report *report)
{
    return report ? report->result.annotations : 0;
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
