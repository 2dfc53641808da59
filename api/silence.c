/* Finds the comments of C, C++ and IR text, which have the same form. A comment speaks of the code
 * before it on its line, or else of the next line with code. */
#include "api/silence.h"

#include "ir/query.h"

#define VERB "ignore"
#define BLANKS " \t\r"

struct silencer {
    struct spmd_location location;
    uint32_t target_line;
    const char *rule;
    const char *reason;
    bool is_used;
    struct silencer *next; /* With the same target. */
};

struct scan {
    struct spmd_arena *scratch;
    struct spmd_diagnostics *remarks;
    VECTOR(struct silencer *) silencers;

    const char *at;
    const char *end;
    const char *line_start;
    struct spmd_location location; /* Without a column. */
    uint32_t code_line;            /* The latest line that has code. */
    size_t first_waiting;          /* Silencers from here on wait for the next code. */
};

static bool comes_next(const struct scan *scan, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(scan->end - scan->at) >= length && !memcmp(scan->at, text, length);
}

static bool is_one_of(const struct scan *scan, const char *characters)
{
    return scan->at < scan->end && *scan->at && strchr(characters, *scan->at);
}

static void advance(struct scan *scan, size_t count)
{
    for (; count && scan->at < scan->end; count--) {
        if (*scan->at++ == '\n') {
            scan->location.line++;
            scan->line_start = scan->at;
        }
    }
}

static void skip(struct scan *scan, const char *characters)
{
    while (is_one_of(scan, characters))
        advance(scan, 1);
}

/* Takes text up to one of `stops` or the comment's `closer`, and drops blanks round it. */
static const char *take_text(struct scan *scan, const char *stops, const char *closer)
{
    skip(scan, BLANKS);
    const char *start = scan->at;
    const char *end = start;
    while (scan->at < scan->end && !is_one_of(scan, stops) && !comes_next(scan, closer)) {
        if (!is_one_of(scan, BLANKS))
            end = scan->at + 1;
        advance(scan, 1);
    }
    return spmd_format(scan->remarks->arena, "%.*s", (int)(end - start), start);
}

static bool is_rule(const char *name)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (!strcmp(name, spmd_name_of_rule((enum rule)rule)))
            return true;
    return false;
}

static void read_directive(struct scan *scan, const char *closer, uint32_t target_line)
{
    struct silencer silencer = {.location = scan->location, .target_line = target_line};
    silencer.location.column = (uint32_t)(scan->at - scan->line_start) + 1;
    advance(scan, strlen(SILENCING_MARKER));
    const char *verb = take_text(scan, BLANKS "\n", closer);
    silencer.rule = take_text(scan, BLANKS ":\n", closer);
    skip(scan, BLANKS);
    bool has_colon = is_one_of(scan, ":");
    advance(scan, has_colon);
    silencer.reason = take_text(scan, "\n", closer);
    const char *fault = NULL;
    if (strcmp(verb, VERB) != 0 || !*silencer.rule)
        fault = "it is not understood";
    else if (!is_rule(silencer.rule))
        fault = spmd_format(scan->scratch, "there is no rule '%s'", silencer.rule);
    else if (!has_colon || !*silencer.reason)
        fault = "it gives no reason";
    if (!fault) {
        PUSH(scan->scratch, scan->silencers, spmd_copy(scan->scratch, &silencer, sizeof silencer));
        return;
    }
    const char *message = spmd_format(
        scan->remarks->arena,
        "this comment silences nothing, as %s; write '" SILENCING_MARKER " " VERB " RULE: REASON'",
        fault);
    spmd_add_diagnostic(scan->remarks, SEVERITY_WARNING, silencer.location, message);
}

/* The marker must start a line of the comment, so that prose may mention it. */
static void read_comment(struct scan *scan, const char *closer)
{
    uint32_t target_line = scan->code_line == scan->location.line ? scan->code_line : 0;
    advance(scan, strlen("//"));
    bool starts_line = true;
    while (scan->at < scan->end && !comes_next(scan, closer)) {
        if (starts_line && comes_next(scan, SILENCING_MARKER)) {
            read_directive(scan, closer, target_line);
            continue;
        }
        starts_line = is_one_of(scan, starts_line ? BLANKS "\n*/!" : "\n");
        advance(scan, 1);
    }
    advance(scan, strlen(closer));
}

static void read_code(struct scan *scan)
{
    scan->code_line = scan->location.line;
    for (; scan->first_waiting < scan->silencers.count; scan->first_waiting++)
        if (!scan->silencers.items[scan->first_waiting]->target_line)
            scan->silencers.items[scan->first_waiting]->target_line = scan->code_line;
    bool follows_digit = scan->at > scan->line_start && scan->at[-1] >= '0' && scan->at[-1] <= '9';
    /* After a digit, an apostrophe is a separator, as in 1'000. */
    bool opens_literal = is_one_of(scan, follows_digit ? "\"" : "\"'");
    const char stops[] = {*scan->at, '\n', '\0'};
    advance(scan, 1);
    while (opens_literal && scan->at < scan->end && !is_one_of(scan, stops))
        advance(scan, *scan->at == '\\' ? 2 : 1);
    advance(scan, opens_literal);
}

static bool has_marker(struct scan scan)
{
    for (; (scan.at = memchr(scan.at, SILENCING_MARKER[0], (size_t)(scan.end - scan.at)));
         scan.at++)
        if (comes_next(&scan, SILENCING_MARKER))
            return true;
    return false;
}

static void read_file(struct scan *scan, uint32_t source, struct text_span text)
{
    if (!text.start)
        return;
    scan->at = scan->line_start = text.start;
    scan->end = text.start + text.length;
    scan->location = (struct spmd_location){source, 1, 0};
    scan->code_line = 0;
    scan->first_waiting = scan->silencers.count;
    if (!has_marker(*scan))
        return;
    for (skip(scan, BLANKS "\n"); scan->at < scan->end; skip(scan, BLANKS "\n")) {
        if (comes_next(scan, "//"))
            read_comment(scan, "\n");
        else if (comes_next(scan, "/*"))
            read_comment(scan, "*/");
        else
            read_code(scan);
    }
}

static void read_files(struct scan *scan, struct line_finder *finder,
                       const struct spmd_module *module)
{
    bool *is_read = NEW_ARRAY(scan->scratch, bool, module->context->sources.count + 1);
    FOR_EACH_NESTED_OP (op, module->op) {
        /* Text that was given up has no marker. */
        if (!is_read[op->location.source] &&
            !is_given_up(spmd_source_of(module->context, op->location)))
            read_file(scan, op->location.source, spmd_find_file_text(finder, op->location));
        is_read[op->location.source] = true;
    }
}

static const char *reason_at(const struct spmd_map *by_target, struct spmd_location location,
                             const char *rule)
{
    struct silencer *silencer = spmd_map_get(by_target, line_key(location));
    while (silencer && strcmp(silencer->rule, rule) != 0)
        silencer = silencer->next;
    if (!silencer)
        return NULL;
    silencer->is_used = true;
    return silencer->reason;
}

/* A comment in a wrapper would silence every finding about it, so the decider's line serves too. */
static const char *find_reason(const struct spmd_map *by_target,
                               const struct spmd_diagnostic *finding)
{
    const char *narrow = reason_at(by_target, finding->decider, finding->rule);
    const char *wide = reason_at(by_target, finding->location, finding->rule);
    return narrow ? narrow : wide;
}

const char **spmd_silence_findings(struct line_finder *finder, const struct spmd_module *module,
                                   const struct spmd_diagnostics *findings,
                                   struct spmd_diagnostics *remarks)
{
    struct scan scan = {.scratch = finder->arena, .remarks = remarks};
    read_files(&scan, finder, module);
    struct spmd_map by_target = {0};
    for (size_t i = 0; i < scan.silencers.count; i++) {
        struct silencer *silencer = scan.silencers.items[i];
        struct spmd_location target = {silencer->location.source, silencer->target_line, 0};
        silencer->next = spmd_map_get(&by_target, line_key(target));
        if (target.line)
            spmd_map_put(scan.scratch, &by_target, line_key(target), silencer);
    }
    const char **reasons = NEW_ARRAY(scan.scratch, const char *, findings->list.count);
    for (size_t i = 0; i < findings->list.count; i++)
        if (findings->list.items[i]->rule)
            reasons[i] = find_reason(&by_target, findings->list.items[i]);
    for (size_t i = 0; i < scan.silencers.count; i++) {
        const struct silencer *silencer = scan.silencers.items[i];
        if (!silencer->is_used)
            spmd_add_diagnostic(
                remarks, SEVERITY_WARNING, silencer->location,
                spmd_format(remarks->arena,
                            "this comment silences nothing, as its line has no '%s' finding",
                            silencer->rule));
    }
    return reasons;
}
