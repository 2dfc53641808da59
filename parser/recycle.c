#include "parser/recycle.h"

enum {
    LEAST_TEXT_USED_UP = 64 * 1024,
};

/* Between the symbols of a module, nothing usually refers to the text before. */
static bool is_earlier_text_needed(const struct parser *parser)
{
    return parser->drafts.count > 1 ||
           (parser->drafts.count && current_draft(parser)->kind != OP_MODULE) ||
           parser->names.count || parser->operands.count || parser->bindings.count ||
           parser->forward_uses.count || parser->labels.count || parser->late_locations.count;
}

void spmd_use_up_text(struct parser *parser)
{
    size_t size = (size_t)(parser->located.at - parser->intact.at);
    if (size < LEAST_TEXT_USED_UP || is_earlier_text_needed(parser))
        return;
    parser->context->sources.items[parser->source - 1].text = NULL;
    spmd_lend(parser->module->arena, (char *)parser->intact.at, size);
    parser->intact = parser->located;
}
