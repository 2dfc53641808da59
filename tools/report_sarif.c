/* The report for editors and code-scanning services, in SARIF 2.1.0. */
#include "tools/report.h"

#include "tools/explain.h"
#include "tools/input.h"
#include "tools/render.h"
#include "tools/sources.h"
#include "tools/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
/* Stands for the working directory, at which relative paths start. */
#define BASE_ID "SRCROOT"

struct sarif_run {
    struct source_files files;
    bool names_standard_input; /* It has no URI, so it is the run's only listed artifact. */
};

/* In a message, a single brace would start a placeholder, and "](" would make a link. */
static json_t *message_value(const char *text)
{
    char *escaped = resize(NULL, 2 * strlen(text) + 1);
    char *end = escaped;
    for (; *text; text++) {
        *end++ = *text;
        if (*text == '{' || *text == '}')
            *end++ = *text;
        else if (starts_with(text, "]("))
            *end++ = ' ';
    }
    *end = '\0';
    json_t *message = json_pack("{s:o}", "text", text_value(escaped));
    free(escaped);
    return message;
}

/* Drops empty and "." segments, and encodes every byte that RFC 3986 does not leave unreserved. */
static json_t *uri_value(const char *path)
{
    const char *scheme = path[0] == '/' ? "file:///" : "";
    char *uri = resize(NULL, strlen(scheme) + strlen("%FF") * strlen(path) + 1);
    char *end = stpcpy(uri, scheme);
    for (const char *at = path; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool starts_segment = at == path || at[-1] == '/';
        if (starts_segment && (byte == '/' || starts_with(at, "./")))
            at += byte == '.';
        else if ((isascii(byte) && isalnum(byte)) || strchr("/-._~", byte))
            *end++ = *at;
        else
            end += snprintf(end, sizeof "%FF", "%%%02X", byte);
    }
    json_t *value = json_stringn(uri, (size_t)(end - uri));
    free(uri);
    return value;
}

static json_t *artifact_value(struct sarif_run *run, const char *path)
{
    if (!strcmp(path, STANDARD_INPUT_NAME)) {
        run->names_standard_input = true;
        return json_pack("{s:i}", "index", 0);
    }
    /* A reader may refuse "..", and only the file system knows where it leads after a link. */
    char *real = starts_with(path, "../") || strstr(path, "/../") ? realpath(path, NULL) : NULL;
    json_t *artifact = json_pack("{s:o}", "uri", uri_value(real ? real : path));
    if (!real && path[0] != '/')
        json_object_set_new(artifact, "uriBaseId", json_string(BASE_ID));
    free(real);
    return artifact;
}

/* The library counts bytes, and SARIF characters. Bytes that cannot be read count as one each. */
static json_int_t character_column(struct sarif_run *run, const spmd_diagnostic *diagnostic)
{
    size_t length = 0;
    const char *line = find_source_line(&run->files, diagnostic, &length);
    size_t offset = spmd_diagnostic_get_column(diagnostic) - 1;
    size_t column = offset + 1;
    for (size_t at = 0; line && at < offset && at < length;) {
        uint32_t character = 0;
        size_t size =
            decode_character(line + at, (offset < length ? offset : length) - at, &character);
        column -= size ? size - 1 : 0;
        at += size ? size : 1;
    }
    return (json_int_t)column;
}

/* Empty for an unknown place. */
static json_t *location_value(struct sarif_run *run, const spmd_diagnostic *diagnostic)
{
    const char *path = find_source_path(&run->files, diagnostic);
    if (!path || !*path)
        return json_object();
    json_t *physical = json_pack("{s:o}", "artifactLocation", artifact_value(run, path));
    json_int_t line = spmd_diagnostic_get_line(diagnostic);
    if (line) {
        json_t *region = json_pack("{s:I}", "startLine", line);
        if (spmd_diagnostic_get_column(diagnostic))
            json_object_set_new(region, "startColumn",
                                json_integer(character_column(run, diagnostic)));
        json_object_set_new(physical, "region", region);
    }
    return json_pack("{s:o}", "physicalLocation", physical);
}

static json_t *described_location(struct sarif_run *run, const spmd_diagnostic *diagnostic)
{
    json_t *location = location_value(run, diagnostic);
    json_object_set_new(location, "message",
                        message_value(spmd_diagnostic_get_message(diagnostic)));
    return location;
}

static void add_notes(struct sarif_run *run, json_t *result, const spmd_diagnostic *finding)
{
    size_t count = spmd_diagnostic_get_note_count(finding);
    if (!count)
        return;
    json_t *related = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *location = described_location(run, spmd_diagnostic_get_note(finding, i));
        json_object_set_new(location, "id", json_integer((json_int_t)i));
        json_array_append_new(related, location);
    }
    json_object_set_new(result, "relatedLocations", related);
}

/* The first notes lead from the fault back to its source; a code flow goes the other way. */
static void add_code_flow(struct sarif_run *run, json_t *result, const spmd_diagnostic *finding)
{
    size_t count = spmd_diagnostic_get_cause_count(finding);
    if (!count)
        return;
    json_t *steps = json_array();
    for (size_t i = 1; i <= count + 1; i++) {
        const spmd_diagnostic *step =
            i <= count ? spmd_diagnostic_get_note(finding, count - i) : finding;
        json_array_append_new(steps, json_pack("{s:o}", "location", described_location(run, step)));
    }
    json_object_set_new(result, "codeFlows",
                        json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps));
}

static json_t *result_value(struct sarif_run *run, spmd_context *context,
                            const spmd_diagnostic *finding)
{
    const char *rule = spmd_diagnostic_get_rule(finding);
    json_t *result =
        json_pack("{s:s, s:o}", "level", severity_name(spmd_diagnostic_get_severity(finding)),
                  "message", message_value(spmd_diagnostic_get_message(finding)));
    size_t index = 0;
    if (spmd_rule_find(context, rule, &index) == SPMD_OK) {
        json_object_set_new(result, "ruleId", json_string(rule));
        json_object_set_new(result, "ruleIndex", json_integer((json_int_t)index));
    }
    json_t *location = location_value(run, finding);
    if (json_object_size(location))
        json_object_set_new(result, "locations", json_pack("[O]", location));
    json_decref(location);
    add_notes(run, result, finding);
    add_code_flow(run, result, finding);
    json_object_set_new(
        result, "partialFingerprints",
        json_pack("{s:s}", "spmdVerify/v1", spmd_diagnostic_get_fingerprint(finding)));
    json_int_t processes = spmd_diagnostic_get_processes(finding);
    if (processes)
        json_object_set_new(result, "properties", json_pack("{s:I}", "processes", processes));
    return result;
}

static json_t *rule_value(size_t index)
{
    const struct explanation *explanation = find_explanation(index);
    char *summary = format_text("%s.", spmd_rule_get_summary(index));
    char *description = format_text("%s %s", summary, explanation->reason);
    char *help = format_text("%s '%s explain %s' shows a faulty and a mended example.",
                             explanation->remedy, tool_name, explanation->rule);
    json_t *rule = json_pack("{s:s, s:o, s:o, s:o, s:{s:s}}", "id", explanation->rule,
                             "shortDescription", message_value(summary), "fullDescription",
                             message_value(description), "help", message_value(help),
                             "defaultConfiguration", "level", severity_name(explanation->severity));
    free(summary);
    free(description);
    free(help);
    return rule;
}

static json_t *tool_value(void)
{
    json_t *rules = json_array();
    for (size_t i = 0; spmd_rule_get_name(i); i++)
        json_array_append_new(rules, rule_value(i));
    return json_pack("{s:{s:s, s:s, s:s, s:o}}", "driver", "name", tool_name, "version",
                     spmd_version(), "semanticVersion", spmd_version(), "rules", rules);
}

static void add_base(json_t *run)
{
    char *directory = realpath(".", NULL);
    if (!directory)
        return;
    char *base = format_text("%s/", directory);
    json_object_set_new(run, "originalUriBaseIds",
                        json_pack("{s:{s:o}}", BASE_ID, "uri", uri_value(base)));
    free(base);
    free(directory);
}

static json_t *invocations_value(struct sarif_run *run, const spmd_report *report)
{
    json_t *notifications = json_array();
    for (size_t i = 0; i < spmd_report_get_count(report, SPMD_LIST_REMARKS); i++) {
        const spmd_diagnostic *remark = spmd_report_get_item(report, SPMD_LIST_REMARKS, i);
        json_array_append_new(notifications,
                              json_pack("{s:o, s:[o]}", "message",
                                        message_value(spmd_diagnostic_get_message(remark)),
                                        "locations", location_value(run, remark)));
    }
    return json_pack("[{s:b, s:o}]", "executionSuccessful", true, "toolConfigurationNotifications",
                     notifications);
}

/* Findings that are set aside are only counted: GitHub would show a suppressed result as open. */
bool write_sarif_report(const struct request *request, const spmd_report *report)
{
    struct sarif_run run = {.files.inputs = &request->inputs};
    json_t *results = json_array();
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        json_array_append_new(
            results, result_value(&run, request->context, spmd_report_get_finding(report, i)));
    json_t *invocations = invocations_value(&run, report);
    free_source_files(&run.files);
    json_t *object = json_pack("{s:o, s:o, s:s, s:o, s:o}", "tool", tool_value(), "invocations",
                               invocations, "columnKind", "unicodeCodePoints", "results", results,
                               "properties", summary_value(report));
    add_base(object);
    if (run.names_standard_input)
        json_object_set_new(object, "artifacts",
                            json_pack("[{s:o, s:[s]}]", "description",
                                      message_value("Standard input."), "roles", "standardStream"));
    return write_json(
        json_pack("{s:s, s:s, s:[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", object),
        NULL);
}
