#include "parser/task_forms.h"

#include "ir/tasks.h"
#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/names.h"
#include "parser/operations.h"

static void add_function(struct parser *parser, const char *name, struct token symbol)
{
    spmd_add_attribute(parser, name,
                       spmd_symbol_attr(parser->context, spmd_read_name(parser, symbol)));
}

void spmd_add_mapping(struct parser *parser, struct token word, struct token function)
{
    if (!token_is(word, function.length ? "owner" : "cyclic"))
        spmd_reject(parser, word.text, "expected 'cyclic(...)' or 'owner @function(...)'");
    if (function.length)
        add_function(parser, "owner", function);
}

void spmd_complete_reduction(struct parser *parser, struct token init, struct token word,
                             struct token combine)
{
    if (!token_is(word, "combine"))
        spmd_reject(parser, word.text, "expected 'combine', not '%.*s'", SHOWN(word));
    add_function(parser, "init", init);
    add_function(parser, "combine", combine);
}

static enum access_mode mode_named(struct parser *parser, struct token word)
{
    for (int mode = ACCESS_READ; mode < ACCESS_MODE_COUNT; mode++)
        if (token_is(word, spmd_access_mode_names[mode]))
            return (enum access_mode)mode;
    spmd_reject(parser, word.text,
                "'%.*s' is no access mode: there are read, write, readwrite, commute and reduce",
                SHOWN(word));
}

void spmd_add_task_argument(struct parser *parser, struct token mode, uint32_t indices)
{
    PUSH(parser->arena, parser->integers, mode.length ? mode_named(parser, mode) : ACCESS_VALUE);
    if (!mode.length)
        return;
    /* The operands are stored in one list, which would hide where the brackets stood. */
    struct token name = parser->operands.items[parser->operands.count - indices - 1].name;
    const struct spmd_value *data = spmd_find_value(parser, name);
    if (data && type_is_tiled(data->type) && tiled_rank(data->type) != indices)
        spmd_reject(parser, name.text, "a tile of %.*s has %s, not %u", SHOWN(name),
                    tiled_rank(data->type) == 1 ? "1 index" : "2 indices", indices);
}

void spmd_complete_submission(struct parser *parser, struct token kernel, uint32_t mark)
{
    add_function(parser, "kernel", kernel);
    spmd_add_integers(parser, "modes", parser->i32_type, mark);
}

void spmd_complete_tile_form(struct parser *parser)
{
    if (current_draft(parser)->kind == OP_TASK_OWNER)
        PUSH(parser->arena, parser->results, parser->i32_type);
}
