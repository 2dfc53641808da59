/* The report for scripts. */
#include "tools/report.h"

#include "tools/render.h"

static void add_message(json_t *object, const spmd_diagnostic *diagnostic)
{
    json_object_set_new(object, "message", text_value(spmd_diagnostic_get_message(diagnostic)));
    json_object_set_new(object, "file", text_value(spmd_diagnostic_get_file(diagnostic)));
    json_object_set_new(object, "line", json_integer(spmd_diagnostic_get_line(diagnostic)));
    json_object_set_new(object, "column", json_integer(spmd_diagnostic_get_column(diagnostic)));
}

static json_t *note_value(const spmd_diagnostic *note)
{
    json_t *object = json_object();
    add_message(object, note);
    return object;
}

static json_t *finding_value(const spmd_diagnostic *finding)
{
    json_t *object = json_pack("{s:s, s:s}", "rule", spmd_diagnostic_get_rule(finding), "severity",
                               severity_name(spmd_diagnostic_get_severity(finding)));
    add_message(object, finding);
    json_object_set_new(object, "function", text_value(spmd_diagnostic_get_function(finding)));
    json_object_set_new(object, "fingerprint",
                        text_value(spmd_diagnostic_get_fingerprint(finding)));
    if (spmd_diagnostic_get_reason(finding))
        json_object_set_new(object, "reason", text_value(spmd_diagnostic_get_reason(finding)));
    uint32_t processes = spmd_diagnostic_get_processes(finding);
    if (processes)
        json_object_set_new(object, "processes", json_integer(processes));
    json_t *notes = json_array();
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(finding); i++)
        json_array_append_new(notes, note_value(spmd_diagnostic_get_note(finding, i)));
    json_object_set_new(object, "notes", notes);
    return object;
}

json_t *summary_value(const spmd_report *report)
{
    json_t *tried = json_array();
    for (size_t i = 0; spmd_report_get_processes_tried(report, i); i++)
        json_array_append_new(tried, json_integer(spmd_report_get_processes_tried(report, i)));
    json_t *assumptions = json_array();
    for (size_t i = 0; spmd_report_get_assumption(report, i); i++)
        json_array_append_new(assumptions, text_value(spmd_report_get_assumption(report, i)));
    const struct {
        const char *key;
        size_t count;
    } counts[] = {
        {"collectiveSites", spmd_report_get_site_count(report)},
        {"provedSites", spmd_report_get_proved_site_count(report)},
        {"unprovenSites", count_unproven_sites(report)},
        {"unfollowedSites", spmd_report_get_unfollowed_site_count(report)},
        {"messageSites", spmd_report_get_message_site_count(report)},
        {"simulatedMessageSites", spmd_report_get_simulated_message_site_count(report)},
        {"annotations", spmd_report_get_annotation_count(report)},
        {"silencedFindings", spmd_report_get_count(report, SPMD_LIST_SILENCED)},
        {"baselinedFindings", spmd_report_get_count(report, SPMD_LIST_BASELINED)},
        {"staleBaselineEntries", spmd_report_get_stale_baseline_count(report)},
    };
    json_t *summary =
        json_pack("{s:s, s:o}", "verdict", verdict_name(report), "processCountsTried", tried);
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        json_object_set_new(summary, counts[i].key, json_integer((json_int_t)counts[i].count));
    json_object_set_new(summary, "assumptions", assumptions);
    return summary;
}

static json_t *list_value(const spmd_report *report, spmd_report_list list,
                          json_t *(*item_value)(const spmd_diagnostic *item))
{
    json_t *items = json_array();
    for (size_t i = 0; i < spmd_report_get_count(report, list); i++)
        json_array_append_new(items, item_value(spmd_report_get_item(report, list, i)));
    return items;
}

bool write_json_report(const struct request *request, const spmd_report *report)
{
    (void)request;
    json_t *findings = json_array();
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        json_array_append_new(findings, finding_value(spmd_report_get_finding(report, i)));
    json_t *root = summary_value(report);
    json_object_set_new(root, "findings", findings);
    json_object_set_new(root, "silenced", list_value(report, SPMD_LIST_SILENCED, finding_value));
    json_object_set_new(root, "baselined", list_value(report, SPMD_LIST_BASELINED, finding_value));
    json_object_set_new(root, "remarks", list_value(report, SPMD_LIST_REMARKS, note_value));
    json_object_set_new(root, "limits", list_value(report, SPMD_LIST_LIMITS, note_value));
    return write_json(root, NULL);
}
