#include "analyses/values/expression.h"

#include "analyses/values/range.h"

enum {
    MOST_LEAVES = 32,
    MOST_LISTED_USERS = 3,
};

void spmd_open_pool(struct expr_pool *pool, struct spmd_arena *arena, struct spmd_context *context)
{
    *pool = (struct expr_pool){.arena = arena, .context = context, .scope = 1};
    pool->undefined = spmd_fresh_expr(pool, (struct expr_parts){.kind = EXPR_UNDEFINED});
    pool->blur = spmd_seed_expr(pool, SEED_BLUR, NULL, 0, NULL);
}

static uint8_t leaves_of(const struct expr *expr)
{
    if (expr->kind != EXPR_SELECT)
        return expr->kind == EXPR_CONSTANT || expr->kind == EXPR_UNDEFINED;
    unsigned first = expr->operands[1]->leaves;
    unsigned second = expr->operands[2]->leaves;
    return first && second && first + second <= MOST_LEAVES ? (uint8_t)(first + second) : 0;
}

static uint64_t excluded_by(const struct expr_parts *parts)
{
    if (parts->kind == EXPR_UNDEFINED)
        return UINT64_MAX;
    if (parts->kind == EXPR_CONSTANT)
        return parts->data || parts->number < 0 || parts->number >= 63
                   ? 0
                   : ~(UINT64_C(1) << parts->number);
    bool converts =
        parts->kind == EXPR_SCALAR
            ? parts->tag == OP_EXTSI || parts->tag == OP_EXTUI || parts->tag == OP_TRUNCI
            : parts->kind == EXPR_FUNCTION && parts->tag == FUNCTION_RETYPE;
    uint64_t excluded = converts ? parts->operands[0]->excluded : parts->excluded;
    /* Conditions have their own ways, and a byte holds every value that is listed. */
    return excluded & EXCLUDES_OTHERS && (!parts->width || parts->width >= 8) ? excluded : 0;
}

struct expr *spmd_fresh_expr(struct expr_pool *pool, struct expr_parts parts)
{
    if (pool->count == UINT32_MAX)
        spmd_out_of_memory(spmd_arena_heap(pool->arena));
    struct expr *expr =
        spmd_allocate(pool->arena, sizeof *expr + parts.count * sizeof(struct expr *));
    expr->kind = (uint8_t)parts.kind;
    expr->width = (uint8_t)parts.width;
    expr->is_handle = parts.is_handle;
    expr->tag = (uint16_t)parts.tag;
    expr->id = pool->count++;
    expr->newest = expr->id;
    expr->count = parts.count;
    expr->number = parts.number;
    expr->data = parts.data;
    expr->targets = parts.targets;
    for (uint32_t i = 0; i < parts.count; i++)
        expr->operands[i] = parts.operands[i];
    expr->is_about_ranks = parts.kind == EXPR_RANK || parts.kind == EXPR_SIZE;
    for (uint32_t i = 0; i < parts.count && (parts.kind == EXPR_SCALAR || parts.kind == EXPR_NOT ||
                                             parts.kind == EXPR_SELECT);
         i++)
        expr->is_about_ranks |= parts.operands[i]->is_about_ranks;
    /* What is uninitialised or an address in the first pass of a cycle may be fine in the last. */
    expr->is_varying =
        (parts.kind == EXPR_SEED && parts.tag != SEED_UNINITIALISED && parts.tag != SEED_ADDRESS) ||
        parts.kind == EXPR_RANK;
    for (uint32_t i = 0; i < parts.count && parts.kind != EXPR_SHARED && parts.kind != EXPR_HISTORY;
         i++)
        expr->is_varying |= parts.operands[i]->is_varying;
    expr->is_fleeting = parts.kind == EXPR_FUNCTION && parts.tag == FUNCTION_PRESENT;
    bool is_unique = parts.kind == EXPR_SYMBOL || parts.kind == EXPR_CARRIED ||
                     (parts.kind == EXPR_FUNCTION && parts.tag == FUNCTION_VARYING);
    for (uint32_t i = 0; i < parts.count && !is_unique; i++)
        expr->is_fleeting |= parts.operands[i]->is_fleeting;
    expr->leaves = leaves_of(expr);
    expr->excluded = excluded_by(&parts);
    struct range range = spmd_range_of(expr);
    expr->low = parts.is_natural && parts.width > 1 && range.low < 0 ? 0 : range.low;
    expr->high = range.high;
    return expr;
}

static bool has_parts(const void *item, const void *wanted)
{
    const struct expr *expr = item;
    const struct expr_parts *parts = wanted;
    if (expr->kind != parts->kind || expr->tag != parts->tag || expr->width != parts->width ||
        expr->number != parts->number || expr->data != parts->data || expr->count != parts->count)
        return false;
    for (uint32_t i = 0; i < parts->count; i++)
        if (expr->operands[i] != parts->operands[i])
            return false;
    return expr->targets == parts->targets;
}

static struct expr *make_interned(struct expr_pool *pool, const struct expr_parts *parts)
{
    struct expr *expr = spmd_fresh_expr(pool, *parts);
    expr->newest = parts->newest;
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->operands[i]->newest > expr->newest)
            expr->newest = parts->operands[i]->newest;
    return expr;
}

static struct expr *intern_in(struct expr_pool *pool, struct spmd_set *set,
                              const struct expr_parts *parts)
{
    uint64_t hash = (uint64_t)parts->kind << 32 | parts->tag << 8 | parts->width;
    hash =
        hash_word(hash_word(hash_word(0, hash), (uint64_t)parts->number), address_key(parts->data));
    hash += parts->targets ? parts->targets->id : 0;
    for (uint32_t i = 0; i < parts->count; i++)
        hash = hash_word(hash, parts->operands[i]->id);
    struct expr *expr = spmd_set_find(set, hash, has_parts, parts);
    if (!expr) {
        expr = make_interned(pool, parts);
        spmd_set_add(pool->arena, set, hash, expr);
    }
    return expr;
}

/* The newest operand is likely to be in the cache, and a table of all expressions is not. */
struct expr *spmd_intern_expr(struct expr_pool *pool, struct expr_parts parts)
{
    if (!parts.count)
        return intern_in(pool, &pool->interned_leaves, &parts);
    struct expr *newest = parts.operands[0];
    for (uint32_t i = 1; i < parts.count; i++)
        if (parts.operands[i]->id > newest->id)
            newest = parts.operands[i];
    struct expr **link = &newest->users;
    for (unsigned i = 0; i < MOST_LISTED_USERS; i++, link = &(*link)->next_user) {
        if (!*link)
            return *link = make_interned(pool, &parts);
        if (has_parts(*link, &parts))
            return *link;
    }
    return intern_in(pool, &pool->interned, &parts);
}

uint32_t spmd_new_mark(struct expr_pool *pool)
{
    return ++pool->marks;
}

struct expr *spmd_integer_expr(struct expr_pool *pool, uint32_t width, int64_t value)
{
    return spmd_bits_expr(pool, width, sign_extend(value, width));
}

struct expr *spmd_bits_expr(struct expr_pool *pool, uint32_t width, int64_t value)
{
    struct expr_parts parts = {
        .kind = EXPR_CONSTANT, .width = width, .number = width ? sign_extend(value, width) : value};
    for (size_t i = 0; i < COUNT_OF(pool->pointing); i++)
        if (value == pool->pointing[i].number)
            parts.targets = pool->pointing[i].targets;
    return spmd_intern_expr(pool, parts);
}

struct expr *spmd_seed_expr(struct expr_pool *pool, enum seed seed, const struct spmd_op *op,
                            uint32_t width, const struct targets *targets)
{
    return spmd_fresh_expr(
        pool, (struct expr_parts){
                  .kind = EXPR_SEED, .tag = seed, .data = op, .width = width, .targets = targets});
}

struct expr *spmd_both(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    if (!first || !second || first == second)
        return first ? first : second;
    return spmd_intern_expr(
        pool,
        (struct expr_parts){.kind = EXPR_FUNCTION, .tag = FUNCTION_BOTH, OPERANDS(first, second)});
}

struct expr_parts spmd_merged_parts(struct expr_pool *pool, const struct expr *first,
                                    const struct expr *second)
{
    if (first->kind == EXPR_UNDEFINED)
        first = second;
    if (second->kind == EXPR_UNDEFINED)
        second = first;
    return (struct expr_parts){.width = first->width == second->width ? first->width : 0,
                               .targets =
                                   spmd_join_targets(pool->arena, first->targets, second->targets),
                               .is_handle = first->is_handle || second->is_handle,
                               .is_natural = first->low >= 0 && second->low >= 0,
                               .excluded = first->excluded & second->excluded};
}
