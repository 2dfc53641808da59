/* The text form of diagnostics and their notes. */
#include "tools/render.h"

#include "tools/progress.h"
#include "tools/sources.h"
#include "tools/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Generated IR can have lines of any length; this many bytes show on each side of the caret. */
    LINE_REACH = 160,
};

static const struct {
    const char *name;
    enum style style;
} severities[] = {
    [SPMD_SEVERITY_NOTE] = {"note", STYLE_NOTE},
    [SPMD_SEVERITY_WARNING] = {"warning", STYLE_WARNING},
    [SPMD_SEVERITY_ERROR] = {"error", STYLE_ERROR},
};

const char *severity_name(spmd_severity severity)
{
    return severities[severity].name;
}

static size_t character_start(const char *line, size_t length, size_t at)
{
    for (int steps = 0; steps < 3 && at > 0 && at < length && (line[at] & 0xc0) == 0x80; steps++)
        at--;
    return at;
}

static void print_excerpt(FILE *stream, const spmd_diagnostic *diagnostic, const char *line,
                          size_t length)
{
    uint32_t column = spmd_diagnostic_get_column(diagnostic);
    size_t caret = column ? column - 1 : 0;
    caret = character_start(line, length, caret < length ? caret : length);
    size_t first = caret > LINE_REACH ? character_start(line, length, caret - LINE_REACH) : 0;
    size_t end =
        length - caret > LINE_REACH ? character_start(line, length, caret + LINE_REACH) : length;
    int margin = fprintf(stream, "%5" PRIu32, spmd_diagnostic_get_line(diagnostic));
    fputs(first ? " | ..." : " | ", stream);
    put_visible(stream, line + first, end - first);
    fputs(end < length ? "...\n" : "\n", stream);
    if (!column)
        return;
    fprintf(stream, "%*s | %s", margin, "", first ? "   " : "");
    put_blanks(stream, line + first, caret - first);
    put_styled(stream, STYLE_GOOD, "^");
    fputc('\n', stream);
}

static char *describe_place(const spmd_diagnostic *diagnostic)
{
    const char *file = spmd_diagnostic_get_file(diagnostic);
    uint32_t line = spmd_diagnostic_get_line(diagnostic);
    uint32_t column = spmd_diagnostic_get_column(diagnostic);
    if (!file || !line)
        return format_text("%s", file ? file : tool_name);
    if (!column)
        return format_text("%s:%" PRIu32, file, line);
    return format_text("%s:%" PRIu32 ":%" PRIu32, file, line, column);
}

/* `pass` is NULL but for the remark of a pass. */
static void print_message(FILE *stream, struct source_files *files,
                          const spmd_diagnostic *diagnostic, const char *pass)
{
    spmd_severity severity = spmd_diagnostic_get_severity(diagnostic);
    char *place = describe_place(diagnostic);
    put_styled(stream, STYLE_BOLD, place);
    free(place);
    fputs(": ", stream);
    put_styled(stream, severities[severity].style, pass ? "remark" : severity_name(severity));
    fputs(": ", stream);
    put_styled(stream, severity == SPMD_SEVERITY_NOTE ? STYLE_PLAIN : STYLE_BOLD,
               spmd_diagnostic_get_message(diagnostic));
    if (pass || spmd_diagnostic_get_rule(diagnostic))
        fprintf(stream, " [%s]", pass ? pass : spmd_diagnostic_get_rule(diagnostic));
    fputc('\n', stream);
    size_t length = 0;
    const char *line = find_source_line(files, diagnostic, &length);
    if (line)
        print_excerpt(stream, diagnostic, line, length);
}

static void print_with_notes(FILE *stream, struct source_files *files,
                             const spmd_diagnostic *diagnostic, const char *pass)
{
    stop_progress();
    print_message(stream, files, diagnostic, pass);
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(diagnostic); i++)
        print_message(stream, files, spmd_diagnostic_get_note(diagnostic, i), NULL);
}

static void print_diagnostic(FILE *stream, struct source_files *files,
                             const spmd_diagnostic *diagnostic)
{
    print_with_notes(stream, files, diagnostic, NULL);
}

void print_remark(void *request, const char *pass, const spmd_diagnostic *remark)
{
    struct source_files files = {.inputs = &((const struct request *)request)->inputs};
    print_with_notes(stderr, &files, remark, pass);
    free_source_files(&files);
}

static bool is_same_text(const char *first, const char *second)
{
    return first && second ? !strcmp(first, second) : first == second;
}

static bool is_same_finding(const spmd_diagnostic *first, const spmd_diagnostic *second)
{
    return spmd_diagnostic_get_line(first) == spmd_diagnostic_get_line(second) &&
           spmd_diagnostic_get_column(first) == spmd_diagnostic_get_column(second) &&
           is_same_text(spmd_diagnostic_get_file(first), spmd_diagnostic_get_file(second)) &&
           is_same_text(spmd_diagnostic_get_rule(first), spmd_diagnostic_get_rule(second));
}

static bool repeats_warning(const spmd_diagnostic *finding, const spmd_report *shown)
{
    if (spmd_diagnostic_get_severity(finding) != SPMD_SEVERITY_WARNING)
        return false;
    for (size_t i = 0; i < spmd_report_get_finding_count(shown); i++)
        if (is_same_finding(finding, spmd_report_get_finding(shown, i)))
            return true;
    for (size_t i = 0; i < spmd_report_get_count(shown, SPMD_LIST_SILENCED); i++)
        if (is_same_finding(finding, spmd_report_get_item(shown, SPMD_LIST_SILENCED, i)))
            return true;
    return false;
}

void print_new_findings(FILE *stream, const struct request *request, const spmd_report *report,
                        const spmd_report *shown)
{
    struct source_files files = {.inputs = &request->inputs};
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        if (!repeats_warning(spmd_report_get_finding(report, i), shown))
            print_diagnostic(stream, &files, spmd_report_get_finding(report, i));
    for (size_t i = 0; i < spmd_report_get_count(report, SPMD_LIST_REMARKS); i++)
        print_diagnostic(stream, &files, spmd_report_get_item(report, SPMD_LIST_REMARKS, i));
    free_source_files(&files);
}

void print_findings(FILE *stream, const struct request *request, const spmd_report *report)
{
    print_new_findings(stream, request, report, NULL);
}

bool print_failure(const struct request *request)
{
    struct source_files files = {.inputs = &request->inputs};
    for (size_t i = 0; i < spmd_context_get_diagnostic_count(request->context); i++)
        print_diagnostic(stderr, &files, spmd_context_get_diagnostic(request->context, i));
    free_source_files(&files);
    return false;
}
