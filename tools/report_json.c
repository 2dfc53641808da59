/* The report for scripts. */
#include "tools/report.h"

#include "tools/json.h"
#include "tools/render.h"

static void add_message(json_t *object, const spmd_diagnostic *diagnostic)
{
    const char *file = spmd_diagnostic_get_file(diagnostic);
    json_object_set_new(object, "message", text_value(spmd_diagnostic_get_message(diagnostic)));
    json_object_set_new(object, "file", text_value(file ? file : ""));
    json_object_set_new(object, "line", json_integer(spmd_diagnostic_get_line(diagnostic)));
    json_object_set_new(object, "column", json_integer(spmd_diagnostic_get_column(diagnostic)));
}

static json_t *finding_value(const spmd_diagnostic *finding)
{
    json_t *object = json_pack("{s:s, s:s}", "rule", spmd_diagnostic_get_rule(finding), "severity",
                               severity_name(spmd_diagnostic_get_severity(finding)));
    add_message(object, finding);
    uint32_t processes = spmd_diagnostic_get_processes(finding);
    if (processes)
        json_object_set_new(object, "processes", json_integer(processes));
    json_t *notes = json_array();
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(finding); i++) {
        json_t *note = json_object();
        add_message(note, spmd_diagnostic_get_note(finding, i));
        json_array_append_new(notes, note);
    }
    json_object_set_new(object, "notes", notes);
    return object;
}

bool write_json_report(const struct request *request, const spmd_report *report)
{
    (void)request;
    prepare_json();
    json_t *findings = json_array();
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        json_array_append_new(findings, finding_value(spmd_report_get_finding(report, i)));
    json_t *root = summary_value(report);
    json_object_set_new(root, "findings", findings);
    return write_json(root);
}
