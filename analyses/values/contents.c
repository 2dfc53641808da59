#include "analyses/values/contents.h"

/* Past these, an object is described more coarsely. They bound the cost of one access. */
enum {
    MOST_CELLS = 512,
    MOST_LAYERS = 32,
};

static const struct span everywhere = {.at = {0, 1}, .size = 1};

static int64_t end_of(struct span span)
{
    return span.at.offset + span.size;
}

static struct span exact_span(int64_t start, int64_t end)
{
    return (struct span){.at = {start, 0}, .size = end - start};
}

static bool meet(struct span first, struct span second)
{
    int64_t period = spmd_gcd(first.at.stride, second.at.stride);
    if (!period)
        return first.at.offset < end_of(second) && second.at.offset < end_of(first);
    int64_t ahead = ((second.at.offset - first.at.offset) % period + period) % period;
    return ahead < first.size || period - ahead < second.size;
}

static struct span array_around(struct span span)
{
    return (struct span){.at = {span.within.offset, span.within.stride},
                         .size = span.within.length};
}

bool spmd_spans_overlap(struct span first, struct span second)
{
    return meet(first, second) && (!first.within.length || meet(array_around(first), second)) &&
           (!second.within.length || meet(first, array_around(second))) &&
           (!first.within.length || !second.within.length ||
            meet(array_around(first), array_around(second)));
}

struct contents *spmd_filled_contents(struct expr_pool *pool, struct expr *fill)
{
    struct contents *contents = NEW(pool->arena, struct contents);
    struct cell layer = {everywhere, fill};
    contents->layers = (struct cell_list){spmd_copy(pool->arena, &layer, sizeof layer), 1, 1};
    return contents;
}

static struct cell_list copy_list(struct spmd_arena *arena, struct cell_list list)
{
    return (struct cell_list){spmd_copy(arena, list.items, list.count * sizeof *list.items),
                              list.count, list.count};
}

struct contents *spmd_copy_contents(struct expr_pool *pool, const struct contents *contents)
{
    struct contents *copy = NEW(pool->arena, struct contents);
    copy->cells = copy_list(pool->arena, contents->cells);
    copy->layers = copy_list(pool->arena, contents->layers);
    copy->is_many = contents->is_many;
    return copy;
}

/* The first cell that ends after the offset. */
static size_t cell_from(const struct cell_list *cells, int64_t offset)
{
    size_t low = 0;
    for (size_t high = cells->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (end_of(cells->items[middle].span) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A function of several parts. Their places go into `shape`, which tells such functions apart. */
struct blend {
    struct expr *operands[MOST_CELLS + MOST_LAYERS + 2];
    uint32_t count;
    uint64_t shape;
    const struct targets *targets;
};

static uint64_t hash_span(uint64_t hash, struct span span)
{
    hash = hash_word(hash_word(hash + 1, (uint64_t)span.at.offset), (uint64_t)span.at.stride);
    return hash_word(hash, (uint64_t)span.size + ((uint64_t)span.within.length << 32));
}

static void start_blend(struct blend *blend, struct span span, struct expr *choice)
{
    blend->count = 0;
    blend->shape = hash_span(choice != NULL, span);
    blend->targets = NULL;
    if (choice)
        blend->operands[blend->count++] = choice;
}

static void add_part(struct expr_pool *pool, struct blend *blend, const struct cell *part)
{
    if (part->value->kind == EXPR_UNDEFINED)
        return;
    struct expr *value = part->value;
    /* Merging may have made more parts than one write can. */
    if (blend->count == COUNT_OF(blend->operands))
        value = spmd_both(pool, blend->operands[--blend->count], value);
    blend->operands[blend->count++] = value;
    blend->shape = hash_span(blend->shape, part->span);
    blend->targets = spmd_join_targets(pool->arena, blend->targets, part->value->targets);
}

static void add_overlapping(struct expr_pool *pool, struct blend *blend,
                            const struct cell_list *parts, struct span span)
{
    for (size_t i = 0; i < parts->count; i++)
        if (spmd_spans_overlap(parts->items[i].span, span))
            add_part(pool, blend, &parts->items[i]);
}

static struct expr *finish_blend(struct expr_pool *pool, const struct blend *blend,
                                 enum function_tag tag)
{
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = tag,
                                                      .number = (int64_t)(blend->shape >> 1),
                                                      .targets = blend->targets,
                                                      .operands = blend->operands,
                                                      .count = blend->count});
}

static struct expr *read_layers(struct expr_pool *pool, const struct contents *contents,
                                struct span span)
{
    struct blend blend;
    start_blend(&blend, span, NULL);
    add_overlapping(pool, &blend, &contents->layers, span);
    if (!blend.count)
        return pool->undefined;
    if (blend.count == 1 && expr_is_zero(blend.operands[0]))
        return blend.operands[0];
    return finish_blend(pool, &blend, FUNCTION_READ);
}

/* The part of a cell between two offsets of the object. */
static struct cell cut(struct expr_pool *pool, struct cell cell, int64_t start, int64_t end)
{
    start = start > cell.span.at.offset ? start : cell.span.at.offset;
    end = end < end_of(cell.span) ? end : end_of(cell.span);
    if (end - start == cell.span.size)
        return cell;
    return (struct cell){exact_span(start, end),
                         spmd_slice(pool, cell.value, start - cell.span.at.offset, end - start)};
}

static struct expr *read_exactly(struct expr_pool *pool, const struct contents *contents,
                                 struct span span)
{
    const struct cell_list *cells = &contents->cells;
    struct expr *whole = pool->undefined;
    size_t at = cell_from(cells, span.at.offset);
    for (int64_t next = span.at.offset; next < end_of(span);) {
        int64_t start = at < cells->count ? cells->items[at].span.at.offset : end_of(span);
        struct cell piece;
        if (start <= next) {
            piece = cut(pool, cells->items[at++], next, end_of(span));
        } else {
            piece.span = exact_span(next, start < end_of(span) ? start : end_of(span));
            piece.value = read_layers(pool, contents, piece.span);
        }
        if (piece.span.size == span.size)
            return piece.value;
        whole = spmd_insert(pool, whole, piece.value, next - span.at.offset, piece.span.size);
        next = end_of(piece.span);
    }
    return whole;
}

struct expr *spmd_read_contents(struct expr_pool *pool, const struct contents *contents,
                                struct span span, struct expr *choice)
{
    if (!choice)
        return read_exactly(pool, contents, span);
    struct blend blend;
    start_blend(&blend, span, choice);
    if (span_is_exact(span)) {
        add_part(pool, &blend, &(struct cell){span, read_exactly(pool, contents, span)});
    } else {
        add_overlapping(pool, &blend, &contents->cells, span);
        add_overlapping(pool, &blend, &contents->layers, span);
    }
    return blend.count == 1 ? pool->undefined : finish_blend(pool, &blend, FUNCTION_READ);
}

static void replace_bytes(struct expr_pool *pool, struct cell_list *cells, struct cell cell)
{
    size_t first = cell_from(cells, cell.span.at.offset);
    size_t last = first;
    while (last < cells->count && cells->items[last].span.at.offset < end_of(cell.span))
        last++;
    struct cell pieces[3];
    size_t count = 0;
    if (last > first && cells->items[first].span.at.offset < cell.span.at.offset)
        pieces[count++] = cut(pool, cells->items[first], -UNBOUNDED, cell.span.at.offset);
    pieces[count++] = cell;
    if (last > first && end_of(cells->items[last - 1].span) > end_of(cell.span))
        pieces[count++] = cut(pool, cells->items[last - 1], end_of(cell.span), UNBOUNDED);
    size_t total = cells->count - (last - first) + count;
    RESERVE(pool->arena, *cells, total);
    memmove(cells->items + first + count, cells->items + last, (cells->count - last) * sizeof cell);
    memcpy(cells->items + first, pieces, count * sizeof cell);
    cells->count = total;
}

static bool has_room_for(const struct cell_list *cells, struct span span)
{
    size_t at = cell_from(cells, span.at.offset);
    return cells->count < MOST_CELLS ||
           (at < cells->count && same_span(cells->items[at].span, span));
}

/* Writes an aggregate as its parts, which keeps its fields apart for accesses with a stride. */
static void write_exactly(struct expr_pool *pool, struct cell_list *cells, struct cell cell,
                          unsigned depth)
{
    VECTOR(struct cell) parts = {0};
    while (cell.value->kind == EXPR_INSERT && depth && cells->count + parts.count < MOST_CELLS) {
        int64_t start = cell.span.at.offset + cell.value->number;
        struct cell part = {exact_span(start, start + cell.value->operands[2]->number),
                            cell.value->operands[1]};
        if (end_of(part.span) > end_of(cell.span))
            break;
        PUSH(pool->arena, parts, part);
        cell.value = cell.value->operands[0];
    }
    replace_bytes(pool, cells, cell);
    while (parts.count)
        write_exactly(pool, cells, POP(parts), depth - 1);
}

static struct expr *updated(struct expr_pool *pool, struct cell old, struct cell written,
                            struct expr *choice)
{
    struct blend blend;
    start_blend(&blend, old.span, choice);
    add_part(pool, &blend, &old);
    add_part(pool, &blend, &written);
    return finish_blend(pool, &blend, FUNCTION_UPDATE);
}

static struct cell *find_layer(const struct cell_list *layers, struct span span)
{
    for (size_t i = 0; i < layers->count; i++)
        if (same_span(layers->items[i].span, span))
            return &layers->items[i];
    return NULL;
}

static void write_layer(struct expr_pool *pool, struct contents *contents, struct cell written,
                        struct expr *choice)
{
    for (size_t i = 0; i < contents->cells.count; i++) {
        struct cell *cell = &contents->cells.items[i];
        if (spmd_spans_overlap(cell->span, written.span))
            cell->value = updated(pool, *cell, written, choice);
    }
    struct cell *layer = find_layer(&contents->layers, written.span);
    if (!layer && contents->layers.count < MOST_LAYERS) {
        PUSH(pool->arena, contents->layers, (struct cell){written.span, pool->undefined});
        layer = &LAST(contents->layers);
    }
    if (!layer)
        layer = &contents->layers.items[0];
    /* The layers under it are operands too, so that writes in another order give another value. */
    struct blend blend;
    start_blend(&blend, layer->span, choice);
    add_overlapping(pool, &blend, &contents->layers, layer->span);
    add_part(pool, &blend, &written);
    layer->value = finish_blend(pool, &blend, FUNCTION_UPDATE);
}

void spmd_write_contents(struct expr_pool *pool, struct contents *contents, struct span span,
                         struct expr *value, struct expr *choice)
{
    enum {
        AGGREGATE_DEPTH = 8,
    };
    struct cell cell = {span, value};
    if (span.size <= 0)
        return;
    if (!span_is_exact(span) || !has_room_for(&contents->cells, span)) {
        write_layer(pool, contents, cell, choice ? choice : pool->undefined);
        return;
    }
    if (choice)
        cell.value =
            updated(pool, (struct cell){span, read_exactly(pool, contents, span)}, cell, choice);
    write_exactly(pool, &contents->cells, cell, AGGREGATE_DEPTH);
}

/* The nearest edge of a cell after `offset`, and whether a cell covers the bytes up to it. */
static int64_t next_edge(const struct cell_list *cells, int64_t offset, bool *is_covered)
{
    size_t at = cell_from(cells, offset);
    if (at == cells->count)
        return INT64_MAX;
    struct span span = cells->items[at].span;
    *is_covered |= span.at.offset <= offset;
    return span.at.offset <= offset ? end_of(span) : span.at.offset;
}

struct contents *spmd_merge_contents(struct expr_pool *pool, const struct contents *first,
                                     const struct contents *second, value_merger *merge, void *user)
{
    struct contents *merged = NEW(pool->arena, struct contents);
    merged->is_many = first->is_many || second->is_many;
    for (int64_t start = INT64_MIN; start != INT64_MAX;) {
        bool is_covered = false;
        int64_t end = next_edge(&first->cells, start, &is_covered);
        int64_t other_end = next_edge(&second->cells, start, &is_covered);
        end = other_end < end ? other_end : end;
        if (is_covered) {
            struct span span = exact_span(start, end);
            struct expr *left = read_exactly(pool, first, span);
            struct cell cell = {span, merge(user, left, read_exactly(pool, second, span))};
            PUSH(pool->arena, merged->cells, cell);
        }
        start = end;
    }
    merged->layers = copy_list(pool->arena, first->layers);
    for (size_t i = 0; i < second->layers.count; i++)
        if (!find_layer(&first->layers, second->layers.items[i].span))
            PUSH(pool->arena, merged->layers,
                 (struct cell){second->layers.items[i].span, pool->undefined});
    for (size_t i = 0; i < merged->layers.count; i++) {
        struct cell *layer = &merged->layers.items[i];
        const struct cell *other = find_layer(&second->layers, layer->span);
        layer->value = merge(user, layer->value, other ? other->value : pool->undefined);
    }
    return merged;
}
