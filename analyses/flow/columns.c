#include "analyses/flow/columns.h"

bool spmd_is_whole_column(struct flow *flow, const struct column *column, struct expr *rounds)
{
    struct expr *bytes = bytes_of_rounds(flow, rounds, column->stride);
    const struct spmd_op *global = column->object->op;
    if (!global || global->kind != OP_LLVM_GLOBAL)
        return spmd_is_whole(column->base, bytes);
    int64_t size = op_attr(global, "global_type")->type->size;
    return size > 0 && bytes->low >= size;
}

/* Whether these bytes of an element are all in the columns. */
static bool covers_bytes(const struct columns *columns, int64_t offset, int64_t size)
{
    int64_t start =
        (offset % columns->items->stride + columns->items->stride) % columns->items->stride;
    int64_t covered = 0;
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *column = &columns->items[i];
        int64_t first = column->offset > start ? column->offset : start;
        int64_t end = column->offset + column->size;
        end = end < start + size ? end : start + size;
        covered += end > first ? end - first : 0;
    }
    return covered == size;
}

static bool covers(const struct columns *columns, struct span span)
{
    int64_t stride = columns->items->stride;
    return covers_bytes(columns, 0, stride) ||
           (span.at.stride % stride == 0 && covers_bytes(columns, span.at.offset, span.size)) ||
           (span.within.length && span.within.stride % stride == 0 &&
            covers_bytes(columns, span.within.offset, span.within.length));
}

struct contents *spmd_replace_columns(struct flow *flow, const struct contents *contents,
                                      const struct columns *columns)
{
    struct contents *replaced = spmd_filled_contents(flow->pool, flow->pool->undefined);
    const struct targets *targets = NULL;
    replaced->is_many = contents->is_many;
    replaced->recent = contents->recent;
    for (size_t i = 0; i < part_count(contents); i++) {
        struct cell part = *part_at(contents, i);
        if (covers(columns, part.span))
            targets = spmd_join_targets(flow->arena, targets, part.value->targets);
        else if (i < contents->cells.count)
            PUSH(flow->arena, replaced->cells, part);
        else if (i == contents->cells.count)
            replaced->layers.items[0] = part;
        else
            PUSH(flow->arena, replaced->layers, part);
    }
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *column = &columns->items[i];
        struct cell layer = {
            {.at = {column->offset, column->stride}, .size = column->size},
            spmd_fresh_expr(flow->pool, (struct expr_parts){.kind = EXPR_SYMBOL,
                                                            .targets = targets,
                                                            OPERANDS(column->value)})};
        PUSH(flow->arena, replaced->layers, layer);
    }
    return replaced;
}
