#include "analyses/values/contents.h"

#include "analyses/values/varying.h"

/* Past these, an object is described more coarsely. They bound the cost of one access. */
enum {
    MOST_CELLS = 512,
    MOST_LAYERS = 32,
    AGGREGATE_DEPTH = 8,
    CELLS_OF_A_TABLE = 32,
};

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
    struct cell layer = {EVERYWHERE, fill};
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
    copy->recent = contents->recent;
    return copy;
}

size_t spmd_find_cell(const struct cell_list *cells, int64_t offset)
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

/* A part of the list that holds all cells which the span may overlap. */
static struct cell_list cells_near(const struct cell_list *cells, struct span span)
{
    if (!cells->items)
        return (struct cell_list){0};
    if (!cells->count || (span.at.stride && (!span.within.length || span.within.stride)))
        return *cells;
    struct span range = span.at.stride ? array_around(span) : span;
    size_t first = spmd_find_cell(cells, range.at.offset);
    size_t last = first;
    while (last < cells->count && cells->items[last].span.at.offset < end_of(range))
        last++;
    return (struct cell_list){cells->items + first, last - first, 0};
}

/* A function of several parts. Their places go into `shape`, which tells such functions apart. */
struct blend {
    struct expr *operands[MOST_CELLS + MOST_LAYERS + 2];
    uint32_t count;
    uint64_t shape;
    const struct targets *targets;
    struct span span;
    uint64_t excluded;
    struct expr *given_up; /* The first such part. */
    bool is_varying;
};

uint64_t spmd_hash_span(uint64_t hash, struct span span)
{
    hash = hash_word(hash_word(hash + 1, (uint64_t)span.at.offset), (uint64_t)span.at.stride);
    return hash_word(hash, (uint64_t)span.size + ((uint64_t)span.within.length << 32));
}

static void start_blend(struct blend *blend, struct span span, struct expr *choice)
{
    blend->count = 0;
    blend->shape = spmd_hash_span(choice != NULL, span);
    blend->targets = NULL;
    blend->given_up = NULL;
    blend->span = span;
    blend->excluded = UINT64_MAX;
    blend->is_varying = choice && choice->is_varying;
    if (choice)
        blend->operands[blend->count++] = choice;
}

static bool is_only_zero(const struct expr *value)
{
    return value->excluded == ~UINT64_C(1);
}

/* Whether an element of one is either an element of the other, or apart from all of those. */
static bool are_aligned(struct span first, struct span second)
{
    int64_t size = first.size;
    return size == second.size && size > 0 && size <= (int64_t)sizeof(int64_t) &&
           first.at.stride % size == 0 && second.at.stride % size == 0 &&
           (first.at.offset - second.at.offset) % size == 0;
}

static void add_part(struct expr_pool *pool, struct blend *blend, const struct cell *part)
{
    if (part->value->kind == EXPR_UNDEFINED)
        return;
    struct expr *value = part->value;
    blend->is_varying |= value->is_varying;
    blend->excluded &=
        is_only_zero(value) || are_aligned(part->span, blend->span) ? value->excluded : 0;
    if (is_given_up(value) && !blend->given_up)
        blend->given_up = value;
    /* Merging may have made more parts than one write can. */
    if (blend->count == COUNT_OF(blend->operands))
        value = spmd_both(pool, blend->operands[--blend->count], value);
    blend->operands[blend->count++] = value;
    blend->shape = spmd_hash_span(blend->shape, part->span);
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
    if (blend->given_up)
        return spmd_give_up_on(pool, blend->given_up, blend->targets);
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = tag,
                                                      .number = (int64_t)(blend->shape >> 1),
                                                      .targets = blend->targets,
                                                      .excluded = blend->excluded,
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
    if (end - start == cell.span.size || is_given_up(cell.value))
        return (struct cell){exact_span(start, end), cell.value};
    return (struct cell){exact_span(start, end),
                         spmd_slice(pool, cell.value, start - cell.span.at.offset, end - start)};
}

static struct expr *wrap(struct expr_pool *pool, struct cell part, struct expr *choice,
                         struct expr *stamp)
{
    if (!stamp || !is_given_up(part.value))
        return part.value;
    return spmd_intern_expr(
        pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                  .tag = FUNCTION_READ,
                                  .number = (int64_t)(spmd_hash_span(0, part.span) >> 1),
                                  .targets = part.value->targets,
                                  OPERANDS(part.value, stamp, choice ? choice : stamp)});
}

static struct expr *read_exactly(struct expr_pool *pool, const struct contents *contents,
                                 struct span span, struct expr *stamp)
{
    const struct cell_list *cells = &contents->cells;
    struct expr *whole = pool->undefined;
    size_t at = spmd_find_cell(cells, span.at.offset);
    for (int64_t next = span.at.offset; next < end_of(span);) {
        int64_t start = at < cells->count ? cells->items[at].span.at.offset : end_of(span);
        struct cell piece;
        if (start <= next) {
            piece = cut(pool, cells->items[at++], next, end_of(span));
        } else {
            piece.span = exact_span(next, start < end_of(span) ? start : end_of(span));
            piece.value = read_layers(pool, contents, piece.span);
        }
        piece.value = wrap(pool, piece, NULL, stamp);
        if (piece.span.size == span.size)
            return piece.value;
        if (is_given_up(whole) || is_given_up(piece.value))
            whole = spmd_absorb(pool, whole, piece.value);
        else
            whole = spmd_insert(pool, whole, piece.value, next - span.at.offset, piece.span.size);
        next = end_of(piece.span);
    }
    return whole;
}

struct reading {
    struct span span;
    struct expr *value;
    const struct reading *next;
};

/* All that a read with a stride may give, whatever its index. */
static struct expr *read_column(struct expr_pool *pool, const struct contents *contents,
                                struct span span)
{
    for (const struct reading *reading = contents->readings; reading; reading = reading->next)
        if (same_span(reading->span, span))
            return reading->value;
    struct blend blend;
    struct cell_list near = cells_near(&contents->cells, span);
    start_blend(&blend, span, NULL);
    add_overlapping(pool, &blend, &near, span);
    add_overlapping(pool, &blend, &contents->layers, span);
    struct reading reading = {
        span, blend.count ? finish_blend(pool, &blend, FUNCTION_READ) : pool->undefined,
        contents->readings};
    ((struct contents *)contents)->readings = spmd_copy(pool->arena, &reading, sizeof reading);
    return reading.value;
}

struct expr *spmd_read_contents(struct expr_pool *pool, const struct contents *contents,
                                struct span span, struct expr *choice, struct expr *stamp)
{
    if (!choice)
        return read_exactly(pool, contents, span, stamp);
    struct blend blend;
    start_blend(&blend, span, choice);
    if (span_is_exact(span)) {
        struct expr *value = read_exactly(pool, contents, span, NULL);
        /* Whichever object is read, it holds this. */
        if (value->kind == EXPR_CONSTANT)
            return value;
        add_part(pool, &blend, &(struct cell){span, value});
    } else if (contents->cells.count >= CELLS_OF_A_TABLE) {
        add_part(pool, &blend, &(struct cell){span, read_column(pool, contents, span)});
    } else {
        struct cell_list near = cells_near(&contents->cells, span);
        add_overlapping(pool, &blend, &near, span);
        add_overlapping(pool, &blend, &contents->layers, span);
    }
    if (blend.count == 1)
        return pool->undefined;
    return wrap(pool, (struct cell){span, finish_blend(pool, &blend, FUNCTION_READ)}, choice,
                stamp);
}

static void replace_bytes(struct expr_pool *pool, struct cell_list *cells, struct cell cell)
{
    size_t first = spmd_find_cell(cells, cell.span.at.offset);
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
    size_t at = spmd_find_cell(cells, span.at.offset);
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

static struct expr *finish_update(struct expr_pool *pool, const struct blend *blend)
{
    struct expr *value = finish_blend(pool, blend, FUNCTION_UPDATE);
    return blend->is_varying ? spmd_give_up_on(pool, value, value->targets) : value;
}

static struct expr *updated(struct expr_pool *pool, struct cell old, struct cell written,
                            struct expr *choice)
{
    if ((old.value == written.value && same_span(old.span, written.span)) ||
        (expr_is_zero(old.value) && expr_is_zero(written.value)))
        return old.value;
    struct blend blend;
    start_blend(&blend, old.span, choice);
    add_part(pool, &blend, &old);
    add_part(pool, &blend, &written);
    return finish_update(pool, &blend);
}

struct cell *spmd_find_layer(const struct cell_list *layers, struct span span)
{
    for (size_t i = 0; i < layers->count; i++)
        if (same_span(layers->items[i].span, span))
            return &layers->items[i];
    return NULL;
}

static void cut_at(struct expr_pool *pool, struct cell_list *cells, int64_t offset)
{
    size_t at = spmd_find_cell(cells, offset);
    if (at < cells->count && cells->items[at].span.at.offset < offset)
        replace_bytes(pool, cells, cut(pool, cells->items[at], offset, UNBOUNDED));
}

static void write_layer(struct expr_pool *pool, struct contents *contents, struct cell written,
                        struct expr *choice)
{
    if (written.span.within.length && !written.span.within.stride) {
        cut_at(pool, &contents->cells, written.span.within.offset);
        cut_at(pool, &contents->cells, end_of(array_around(written.span)));
    }
    struct cell_list near = cells_near(&contents->cells, written.span);
    for (size_t i = 0; i < near.count; i++)
        if (spmd_spans_overlap(near.items[i].span, written.span))
            near.items[i].value = updated(pool, near.items[i], written, choice);
    struct cell *layer = spmd_find_layer(&contents->layers, written.span);
    if (!layer && contents->layers.count < MOST_LAYERS) {
        PUSH(pool->arena, contents->layers, (struct cell){written.span, pool->undefined});
        layer = &LAST(contents->layers);
    }
    if (!layer)
        layer = &contents->layers.items[0];
    /* The layers under it are operands too, so that writes in another order give another value. */
    struct blend blend;
    start_blend(&blend, layer->span, choice);
    for (size_t i = 0; i < contents->layers.count; i++) {
        const struct cell *other = &contents->layers.items[i];
        /* A varying one must not spread beyond its own bytes. */
        if (other == layer ||
            (!other->value->is_varying && spmd_spans_overlap(other->span, layer->span)))
            add_part(pool, &blend, other);
    }
    add_part(pool, &blend, &written);
    layer->value = finish_update(pool, &blend);
}

/* Writes with a choice, and keeps the edges of the cells so that neighbours do not mix. */
static void update_cells(struct expr_pool *pool, struct contents *contents, struct cell written,
                         struct expr *choice)
{
    for (int64_t start = written.span.at.offset; start < end_of(written.span);) {
        size_t at = spmd_find_cell(&contents->cells, start);
        int64_t end = end_of(written.span);
        if (at < contents->cells.count) {
            struct span next = contents->cells.items[at].span;
            int64_t edge = next.at.offset <= start ? end_of(next) : next.at.offset;
            end = edge < end ? edge : end;
        }
        struct cell part = cut(pool, written, start, end);
        /* A scalar is not cut up for a write that may not be meant for it. */
        struct cell *around = at < contents->cells.count ? &contents->cells.items[at] : NULL;
        if (around && around->span.at.offset <= start &&
            around->span.size <= (int64_t)sizeof(int64_t)) {
            around->value = updated(pool, *around, part, choice);
        } else {
            struct cell old = {part.span, read_exactly(pool, contents, part.span, NULL)};
            replace_bytes(pool, &contents->cells,
                          (struct cell){part.span, updated(pool, old, part, choice)});
        }
        start = end;
    }
}

/* The same for each part of an aggregate. */
static void update_exactly(struct expr_pool *pool, struct contents *contents, struct cell cell,
                           struct expr *choice)
{
    struct cell_list parts = {0};
    if (cell.value->kind == EXPR_INSERT)
        write_exactly(pool, &parts, cell, AGGREGATE_DEPTH);
    else
        update_cells(pool, contents, cell, choice);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].value->kind != EXPR_UNDEFINED)
            update_cells(pool, contents, parts.items[i], choice);
}

void spmd_write_contents(struct expr_pool *pool, struct contents *contents, struct span span,
                         struct expr *value, struct expr *choice)
{
    struct cell cell = {span, value};
    if (span.size <= 0)
        return;
    contents->readings = NULL;
    if (!span_is_exact(span) || !has_room_for(&contents->cells, span)) {
        write_layer(pool, contents, cell, choice ? choice : pool->undefined);
        return;
    }
    if (choice)
        update_exactly(pool, contents, cell, choice);
    else
        write_exactly(pool, &contents->cells, cell, AGGREGATE_DEPTH);
}

static bool takes_in(struct expr_pool *pool, const struct expr *part, const struct expr *value,
                     const struct stretch *stretch)
{
    return (is_given_up(part) || (stretch && spmd_is_pooled_in(part, stretch))) &&
           spmd_join_targets(pool->arena, part->targets, value->targets) == part->targets;
}

bool spmd_absorbs(struct expr_pool *pool, const struct contents *contents, struct span span,
                  const struct expr *value, const struct stretch *stretch)
{
    struct cell_list near = cells_near(&contents->cells, span);
    int64_t covered = span.at.offset; /* Up to here, by cells. */
    for (size_t i = 0; i < near.count; i++) {
        const struct cell *cell = &near.items[i];
        if (!spmd_spans_overlap(cell->span, span))
            continue;
        bool is_whole = same_span(cell->span, span);
        if (!takes_in(pool, cell->value, value, stretch) && !(is_whole && cell->value == value))
            return false;
        if (cell->span.at.offset <= covered && (is_whole || stretch))
            covered = end_of(cell->span);
    }
    if (span_is_exact(span) && covered >= end_of(span))
        return true;
    const struct cell *layer = spmd_find_layer(&contents->layers, span);
    return takes_in(pool, contents->layers.items[0].value, value, stretch) ||
           (layer && takes_in(pool, layer->value, value, stretch));
}

static void pool_blends(struct expr_pool *pool, const struct stretch *stretch,
                        struct cell_list parts, struct span span)
{
    for (struct cell *part = parts.items; part != parts.items + parts.count; part++)
        if (expr_is_function(part->value, FUNCTION_UPDATE) && !part->value->is_varying &&
            spmd_spans_overlap(part->span, span))
            part->value = spmd_pool_value(pool, stretch, part->value, part->value->targets);
}

void spmd_pool_parts(struct expr_pool *pool, const struct stretch *stretch,
                     struct contents *contents, struct span span)
{
    if (contents->cells.count)
        pool_blends(pool, stretch, cells_near(&contents->cells, span), span);
    pool_blends(pool, stretch, contents->layers, span);
}
