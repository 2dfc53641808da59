/* Making and writing JSON values. */
#include "tools/json.h"

#include "tools/report.h"
#include "tools/terminal.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size)
{
    return resize(NULL, size);
}

void prepare_json(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *text_value(const char *text)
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

json_t *summary_value(const spmd_report *report)
{
    json_t *tried = json_array();
    for (size_t i = 0; spmd_report_get_processes_tried(report, i); i++)
        json_array_append_new(tried, json_integer(spmd_report_get_processes_tried(report, i)));
    json_t *assumptions = json_array();
    for (size_t i = 0; spmd_report_get_assumption(report, i); i++)
        json_array_append_new(assumptions, text_value(spmd_report_get_assumption(report, i)));
    json_int_t sites = (json_int_t)spmd_report_get_site_count(report);
    json_int_t proved = (json_int_t)spmd_report_get_proved_site_count(report);
    return json_pack("{s:s, s:o, s:I, s:I, s:o}", "verdict", verdict_name(report),
                     "processCountsTried", tried, "collectiveSites", sites, "provedSites", proved,
                     "assumptions", assumptions);
}

bool write_json(json_t *root)
{
    /* A failed write is reported when standard output is flushed. */
    bool is_encoded = !json_dumpf(root, stdout, JSON_INDENT(2)) || ferror(stdout);
    json_decref(root);
    putchar('\n');
    return is_encoded || complain("the report could not be encoded as JSON");
}
