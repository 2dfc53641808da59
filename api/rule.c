/* The rules that findings name. */
#include "analyses/findings.h"
#include "api/context.h"
#include "parser/errors.h"

const char *spmd_rule_get_name(size_t index)
{
    return index < RULE_COUNT ? spmd_name_of_rule((enum rule)index) : NULL;
}

const char *spmd_rule_get_summary(size_t index)
{
    static const char *const summaries[] = {
#define X(enumerator, name, summary) [enumerator] = (summary),
        RULES(X)
#undef X
    };
    return index < RULE_COUNT ? summaries[index] : NULL;
}

/* A slip of the keys, or else a part of a name. */
static const char *suggest_rule(const char *name)
{
    size_t length = strlen(name);
    if (!length || length > UINT32_MAX)
        return NULL;
    struct suggestion suggestion = {.word = {.text = name, .length = (uint32_t)length}};
    for (size_t i = 0; i < RULE_COUNT; i++)
        spmd_consider(&suggestion, spmd_rule_get_name(i));
    for (size_t i = 0; i < RULE_COUNT && !suggestion.best; i++)
        if (strstr(spmd_rule_get_name(i), name))
            return spmd_rule_get_name(i);
    return suggestion.best;
}

struct rule_search {
    const char *name;
    size_t *index;
};

static spmd_status find_rule(spmd_context *context, void *argument)
{
    const struct rule_search *search = argument;
    if (!search->name || !search->index)
        return spmd_refuse_null(context, search->name ? "place for the answer" : "name");
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (!strcmp(search->name, spmd_rule_get_name(i))) {
            *search->index = i;
            return SPMD_OK;
        }
    }
    const char *near = suggest_rule(search->name);
    if (near)
        return spmd_fail(context, SPMD_ERROR_MISUSE, "unknown rule '%s'; did you mean '%s'?",
                         search->name, near);
    struct spmd_text names = {.arena = context->core->diagnostics.arena};
    for (size_t i = 0; i < RULE_COUNT; i++)
        spmd_append_format(&names, "%s%s", i ? ", " : "", spmd_rule_get_name(i));
    return spmd_fail(context, SPMD_ERROR_MISUSE, "unknown rule '%s'; the rules are %s",
                     search->name, spmd_finish_text(&names));
}

spmd_status spmd_rule_find(spmd_context *context, const char *name, size_t *index)
{
    return spmd_run_call(context, find_rule, &(struct rule_search){name, index});
}
