/* Making one description of an object out of two. */
#include "analyses/values/recent.h"
#include "analyses/values/varying.h"

struct merger {
    struct expr_pool *pool;
    value_merger *merge;
    void *user;
    bool *is_stable;  /* NULL unless it widens. */
    bool has_changed; /* From the first. */
};

static struct expr *widen_part(struct merger *merger, struct expr *head, struct expr *next,
                               bool is_weak)
{
    struct expr_pool *pool = merger->pool;
    if (!is_given_up(head) && !is_given_up(next) && !(is_weak && head != next && next->is_varying))
        return merger->merge(merger->user, head, next);
    struct expr *part =
        spmd_give_up_on(pool, is_given_up(head) ? head : next,
                        spmd_widen_targets(pool->arena, head->targets, next->targets));
    *merger->is_stable &= part == head;
    return part;
}

/* No later write can replace a weak part, so there is no use in keeping more than that it varies.
 */
static struct expr *join_part(struct merger *merger, struct expr *first, struct expr *second,
                              bool is_weak)
{
    struct expr_pool *pool = merger->pool;
    if (is_weak ? is_given_up(first) || is_given_up(second)
                : is_given_up(first) && is_given_up(second))
        return spmd_absorb(pool, first, second);
    struct expr *part =
        merger->merge(merger->user, spmd_some_value(pool, first), spmd_some_value(pool, second));
    part = spmd_pool_merged(pool, first, second, part);
    return is_weak && part != first && part->is_varying ? spmd_give_up_on(pool, part, part->targets)
                                                        : part;
}

static struct expr *merge_part(struct merger *merger, struct expr *first, struct expr *second,
                               bool is_weak)
{
    struct expr *part = merger->is_stable ? widen_part(merger, first, second, is_weak)
                                          : join_part(merger, first, second, is_weak);
    merger->has_changed |= part != first;
    return part;
}

/* One object's cells, gone through in order. */
struct walk {
    const struct contents *contents;
    size_t at;
};

/* The nearest edge of a cell after `offset`, and whether a cell covers the bytes up to it. */
static int64_t next_edge(struct walk *walk, int64_t offset, bool *is_covered)
{
    const struct cell_list *cells = &walk->contents->cells;
    while (walk->at < cells->count &&
           cells->items[walk->at].span.at.offset + cells->items[walk->at].span.size <= offset)
        walk->at++;
    if (walk->at == cells->count)
        return INT64_MAX;
    struct span span = cells->items[walk->at].span;
    *is_covered |= span.at.offset <= offset;
    return span.at.offset <= offset ? span.at.offset + span.size : span.at.offset;
}

static const struct cell *cell_at(const struct walk *walk, struct span span)
{
    const struct cell_list *cells = &walk->contents->cells;
    return walk->at < cells->count && same_span(cells->items[walk->at].span, span)
               ? &cells->items[walk->at]
               : NULL;
}

static struct expr *value_at(struct merger *merger, const struct walk *walk, struct span span)
{
    const struct cell *cell = cell_at(walk, span);
    return cell ? cell->value : spmd_read_contents(merger->pool, walk->contents, span, NULL, NULL);
}

static bool have_same_spans(const struct cell_list *first, const struct cell_list *second)
{
    for (size_t i = 0; first->count == second->count && i < first->count; i++)
        if (first->items[i].span.at.offset != second->items[i].span.at.offset ||
            first->items[i].span.size != second->items[i].span.size)
            return false;
    return first->count == second->count;
}

/* The usual case, in which no cell needs cutting. */
static void merge_like_cells(struct merger *merger, struct contents *merged,
                             const struct cell_list *first, const struct cell_list *second)
{
    RESERVE(merger->pool->arena, merged->cells, first->count);
    for (size_t i = 0; i < first->count; i++) {
        struct cell cell = first->items[i];
        /* Only what a cycle carries, or what is new in it, can change when it meets itself. */
        if (cell.value != second->items[i].value || merger->is_stable ||
            (cell.value->kind == EXPR_CARRIED && !spmd_is_pooled(cell.value)))
            cell.value = merge_part(merger, cell.value, second->items[i].value, merged->is_many);
        merged->cells.items[merged->cells.count++] = cell;
    }
}

static void merge_cells(struct merger *merger, struct contents *merged,
                        const struct contents *first, const struct contents *second)
{
    struct walk walks[] = {{first, 0}, {second, 0}};
    for (int64_t start = INT64_MIN; start != INT64_MAX;) {
        bool is_covered = false;
        int64_t end = next_edge(&walks[0], start, &is_covered);
        int64_t other_end = next_edge(&walks[1], start, &is_covered);
        end = other_end < end ? other_end : end;
        if (is_covered) {
            struct span span = {.at = {start, 0}, .size = end - start};
            struct expr *left = value_at(merger, &walks[0], span);
            struct cell cell = {
                span, merge_part(merger, left, value_at(merger, &walks[1], span), merged->is_many)};
            merger->has_changed |= !cell_at(&walks[0], span);
            PUSH(merger->pool->arena, merged->cells, cell);
        }
        start = end;
    }
}

static void merge_layers(struct merger *merger, struct contents *merged,
                         const struct contents *first, const struct contents *second)
{
    struct expr_pool *pool = merger->pool;
    for (size_t i = 0; i < first->layers.count; i++)
        PUSH(pool->arena, merged->layers, first->layers.items[i]);
    for (size_t i = 0; i < second->layers.count; i++)
        if (!spmd_find_layer(&first->layers, second->layers.items[i].span))
            PUSH(pool->arena, merged->layers,
                 (struct cell){second->layers.items[i].span, pool->undefined});
    for (size_t i = 0; i < merged->layers.count; i++) {
        struct cell *layer = &merged->layers.items[i];
        const struct cell *other = spmd_find_layer(&second->layers, layer->span);
        /* The first layer is replaced by a write to the whole object. */
        layer->value = merge_part(merger, layer->value, other ? other->value : pool->undefined,
                                  i || merged->is_many);
    }
}

static bool has_write(const struct recent_write *writes, const struct recent_write *wanted)
{
    while (writes && (writes->address != wanted->address || !same_span(writes->span, wanted->span)))
        writes = writes->older;
    return writes != NULL;
}

/* `writes`, with a gap for each write that only the other way has. So it is still known to the
 * processes that took that way, after a branch that sets some ranks apart. */
static const struct recent_write *with_gaps(const struct merger *merger,
                                            const struct recent_write *writes,
                                            const struct recent_write *others)
{
    struct expr_pool *pool = merger->pool;
    const struct recent_write *own = writes;
    for (; others; others = others->older) {
        if (others->kind != WRITE_OF_BYTES || others->bytes || has_write(own, others))
            continue;
        const struct expr *merged = merger->merge(merger->user, others->value, pool->blur);
        if (merged->kind != EXPR_SELECT || !merged->operands[0]->is_about_ranks)
            break;
        struct recent_write gap = *others;
        gap.value = pool->blur;
        writes = spmd_remember(pool, writes, gap);
    }
    return writes;
}

static const struct recent_write *merge_writes(const struct merger *merger,
                                               const struct recent_write *first,
                                               const struct recent_write *second)
{
    if (merger->is_stable || first == second)
        return spmd_common_writes(merger->pool, first, second, NULL, NULL);
    return spmd_common_writes(merger->pool, with_gaps(merger, first, second),
                              with_gaps(merger, second, first), merger->merge, merger->user);
}

static struct cell_list keep_list(struct spmd_arena *arena, struct cell_list list)
{
    return (struct cell_list){spmd_copy(arena, list.items, list.count * sizeof *list.items),
                              list.count, list.count};
}

static struct contents *merge_with(struct merger *merger, const struct contents *first,
                                   const struct contents *second)
{
    struct expr_pool *pool = merger->pool;
    struct contents merged = {.cells = {pool->spare[0].items, 0, pool->spare[0].capacity},
                              .layers = {pool->spare[1].items, 0, pool->spare[1].capacity},
                              .is_many = first->is_many || second->is_many};
    if (have_same_spans(&first->cells, &second->cells))
        merge_like_cells(merger, &merged, &first->cells, &second->cells);
    else
        merge_cells(merger, &merged, first, second);
    merge_layers(merger, &merged, first, second);
    pool->spare[0] = (struct spare_list){merged.cells.items, merged.cells.capacity};
    pool->spare[1] = (struct spare_list){merged.layers.items, merged.layers.capacity};
    merged.recent = merge_writes(merger, first->recent, second->recent);
    bool keeps_facts = merged.recent == first->recent && merged.is_many == first->is_many;
    if (merger->is_stable)
        *merger->is_stable &= keeps_facts;
    if (keeps_facts && !merger->has_changed)
        return (struct contents *)first;
    merged.cells = keep_list(pool->arena, merged.cells);
    merged.layers = keep_list(pool->arena, merged.layers);
    return spmd_copy(pool->arena, &merged, sizeof merged);
}

struct contents *spmd_merge_contents(struct expr_pool *pool, const struct contents *first,
                                     const struct contents *second, value_merger *merge, void *user)
{
    return merge_with(&(struct merger){.pool = pool, .merge = merge, .user = user}, first, second);
}

struct contents *spmd_widen_contents(struct expr_pool *pool, const struct contents *head,
                                     const struct contents *next, value_merger *merge, void *user,
                                     bool *is_stable)
{
    struct merger merger = {.pool = pool, .merge = merge, .user = user};
    merger.is_stable = is_stable;
    return merge_with(&merger, head, next);
}
