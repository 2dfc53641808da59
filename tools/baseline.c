/* A baseline is JSON. It has no line numbers, so it changes only when the findings do. */
#include "tools/baseline.h"

#include "tools/json.h"
#include "tools/render.h"

#include <stdlib.h>
#include <string.h>

#define VERSION_KEY "spmdVerifyBaseline"

enum {
    VERSION = 1,
};

static bool add_places(const struct request *request, const char *path, json_t *places,
                       size_t entry)
{
    bool is_list = !places || json_is_array(places);
    for (size_t i = 0; is_list && i < json_array_size(places); i++) {
        const char *place = json_string_value(json_array_get(places, i));
        is_list = place != NULL;
        if (place && spmd_options_add_baseline_place(request->options, place) != SPMD_OK)
            return print_failure(request);
    }
    return is_list || complain("the \"places\" of entry %zu of '%s' are not a list of strings",
                               entry + 1, path);
}

static bool add_entry(const struct request *request, const char *path, json_t *entries,
                      size_t index)
{
    const char *fingerprint = NULL;
    const char *severity = NULL;
    if (json_unpack(json_array_get(entries, index), "{s:s, s:s}", "fingerprint", &fingerprint,
                    "severity", &severity))
        return complain("entry %zu of '%s' lacks its \"fingerprint\" or \"severity\"", index + 1,
                        path);
    if (!add_places(request, path, json_object_get(json_array_get(entries, index), "places"),
                    index))
        return false;
    bool is_error = !strcmp(severity, severity_name(SPMD_SEVERITY_ERROR));
    return spmd_options_add_baseline(request->options, fingerprint,
                                     is_error ? SPMD_SEVERITY_ERROR : SPMD_SEVERITY_WARNING) ==
               SPMD_OK ||
           print_failure(request);
}

bool read_baseline(const struct request *request, const char *path)
{
    json_t *root = read_json(path, "--write-baseline makes it");
    if (!root)
        return false;
    json_t *entries = json_object_get(root, "findings");
    bool is_read =
        json_integer_value(json_object_get(root, VERSION_KEY)) == VERSION && json_is_array(entries);
    if (!is_read)
        complain("'%s' is not a baseline of this version; --write-baseline makes one", path);
    for (size_t i = 0; is_read && i < json_array_size(entries); i++)
        is_read = add_entry(request, path, entries, i);
    json_decref(root);
    return is_read;
}

static json_t *message_without_line(const spmd_diagnostic *finding)
{
    const char *message = spmd_diagnostic_get_message(finding);
    const char *line = strstr(message, "' at line ");
    char *text =
        format_text("%.*s", (int)(line ? (size_t)(line + 1 - message) : strlen(message)), message);
    json_t *value = text_value(text);
    free(text);
    return value;
}

static json_t *entry_value(const spmd_diagnostic *finding)
{
    json_t *places = json_array();
    for (size_t i = 0; spmd_diagnostic_get_place(finding, i); i++)
        json_array_append_new(places, json_string(spmd_diagnostic_get_place(finding, i)));
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o}", "fingerprint",
                     spmd_diagnostic_get_fingerprint(finding), "severity",
                     severity_name(spmd_diagnostic_get_severity(finding)), "rule",
                     spmd_diagnostic_get_rule(finding), "file",
                     text_value(spmd_diagnostic_get_file(finding)), "function",
                     text_value(spmd_diagnostic_get_function(finding)), "message",
                     message_without_line(finding), "places", places);
}

bool write_baseline(const spmd_report *report, const char *path)
{
    json_t *entries = json_array();
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        json_array_append_new(entries, entry_value(spmd_report_get_finding(report, i)));
    for (size_t i = 0; i < spmd_report_get_count(report, SPMD_LIST_BASELINED); i++)
        json_array_append_new(entries,
                              entry_value(spmd_report_get_item(report, SPMD_LIST_BASELINED, i)));
    return write_json(json_pack("{s:i, s:o}", VERSION_KEY, VERSION, "findings", entries), path);
}
