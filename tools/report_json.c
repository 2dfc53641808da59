/* The report for scripts. */
#include "tools/report.h"

#include "tools/render.h"
#include "tools/terminal.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* JSON is Unicode, while paths and names are any bytes: the stray ones become U+FFFD. */
static json_t *text_value(const char *text)
{
    size_t length = strlen(text);
    size_t stray_size = strlen(REPLACEMENT_CHARACTER);
    char *valid = resize(NULL, length * stray_size + 1);
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t size = decode_character(text + at, length - at, &character);
        memcpy(valid + used, size ? text + at : REPLACEMENT_CHARACTER, size ? size : stray_size);
        used += size ? size : stray_size;
        at += size ? size : 1;
    }
    json_t *value = json_stringn(valid, used);
    free(valid);
    return value;
}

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

static void *allocate(size_t size)
{
    return resize(NULL, size);
}

bool write_json_report(const struct request *request, const spmd_report *report)
{
    (void)request;
    /* Running out of memory then ends the tool, instead of leaving findings out. */
    json_set_alloc_funcs(allocate, free);
    json_t *tried = json_array();
    for (size_t i = 0; spmd_report_get_processes_tried(report, i); i++)
        json_array_append_new(tried, json_integer(spmd_report_get_processes_tried(report, i)));
    json_t *findings = json_array();
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        json_array_append_new(findings, finding_value(spmd_report_get_finding(report, i)));
    json_t *assumptions = json_array();
    for (size_t i = 0; spmd_report_get_assumption(report, i); i++)
        json_array_append_new(assumptions, text_value(spmd_report_get_assumption(report, i)));
    json_t *root = json_pack("{s:s, s:o, s:o}", "verdict", verdict_name(report),
                             "processCountsTried", tried, "findings", findings);
    json_object_set_new(root, "collectiveSites",
                        json_integer((json_int_t)spmd_report_get_site_count(report)));
    json_object_set_new(root, "provedSites",
                        json_integer((json_int_t)spmd_report_get_proved_site_count(report)));
    json_object_set_new(root, "assumptions", assumptions);
    /* A failed write is reported when standard output is flushed. */
    bool is_encoded = !json_dumpf(root, stdout, JSON_INDENT(2)) || ferror(stdout);
    json_decref(root);
    putchar('\n');
    return is_encoded || complain("the report could not be encoded as JSON");
}
