#include "analyses/findings.h"

#include "ir/query.h"
#include "ir/spmd_ops.h"

const char *spmd_name_of_rule(enum rule rule)
{
    static const char *const names[] = {
#define X(enumerator, name, summary) [enumerator] = (name),
        RULES(X)
#undef X
    };
    return names[rule];
}

const char *spmd_display_name(const struct spmd_op *op)
{
    const struct spmd_attr *written = op_attr(op, SOURCE_NAME);
    if (written && written->kind == ATTR_STRING)
        return written->text->text;
    const struct spmd_string *callee =
        op_is_function(op) ? spmd_symbol_name(op) : spmd_referenced_name(op);
    return callee ? callee->text : op_name(op);
}

struct spmd_diagnostic *spmd_add_finding(struct check_result *result, enum rule rule,
                                         enum severity severity, struct spmd_location location,
                                         const char *format, ...)
{
    struct spmd_text message = {.arena = result->findings.arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    struct spmd_diagnostic *finding =
        spmd_add_diagnostic(&result->findings, severity, location, spmd_finish_text(&message));
    finding->rule = spmd_name_of_rule(rule);
    return finding;
}
