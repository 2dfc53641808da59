/* Loads and stores, through pointers that may have many targets. One without any is null. */
#include "analyses/values/broadcast.h"
#include "analyses/values/memory.h"
#include "analyses/values/recent.h"
#include "analyses/values/varying.h"

enum {
    /* How many selections between pointers are followed as if they were branches. */
    SELECTION_DEPTH = 2,
    GAP_DEPTH = 8,
    MOST_RECENT_TARGETS = 8,
    MOST_UNSCATTERED_TARGETS = 16,
    WRITES_BEFORE_POOLING = 2000, /* Counted for each target. */
};

static bool is_scattered(struct access access)
{
    return target_count(access.address->targets) > MOST_UNSCATTERED_TARGETS;
}

/* What decides the bytes that an access touches in one target, or NULL if nothing is open. */
static struct expr *choice_of(struct memory *memory, struct access access,
                              const struct target *target, const struct contents *contents)
{
    bool is_exact = access.address->targets->count == 1 && !target->at.stride && !contents->is_many;
    return is_exact ? access.extent : spmd_both(memory->pool, access.address, access.extent);
}

static struct span span_of(struct access access, const struct target *target)
{
    bool is_exact = !target->at.stride && access.size < UNBOUNDED;
    /* Without an extent, an unbounded access is one of the whole object. */
    bool is_whole_object = access.size == UNBOUNDED && !access.extent;
    /* A message may run on from one member of a struct into the next. */
    bool is_message = access.op && op_has_trait(access.op, MESSAGE | COLLECTIVE | TASK);
    bool fits = access.size == UNBOUNDED ? !is_message : access.size <= target->within.length;
    return (struct span){target->at, access.size,
                         is_exact || is_whole_object || !fits ? (struct enclosure){0}
                                                              : target->within};
}

static bool is_invalid(const struct expr *pointer)
{
    return pointer->kind == EXPR_UNDEFINED || expr_is_zero(pointer);
}

/* Drops the choices that the path decides, and those of a pointer that nobody may follow. Returns
 * the condition of the first that stays, or NULL. */
static struct expr *narrow(struct expr_pool *pool, struct expr **address, struct expr **arms)
{
    for (;;) {
        struct expr *condition = spmd_split_pointer(pool, *address, arms);
        if (!condition)
            return NULL;
        enum truth truth = is_invalid(arms[1])   ? KNOWN_TRUE
                           : is_invalid(arms[0]) ? KNOWN_FALSE
                                                 : spmd_truth_of(pool, condition);
        if (truth == NOT_KNOWN)
            return condition;
        *address = arms[truth == KNOWN_FALSE];
    }
}

static struct expr *stamp_of(struct memory *memory, struct object *object)
{
    if (!object->stamp || object->stamp_round != memory->round)
        object->stamp = spmd_fresh_expr(memory->pool, (struct expr_parts){.kind = EXPR_SYMBOL});
    object->stamp_round = memory->round;
    return object->stamp;
}

/* Whether a recent write may have been made on another way than this one: see merging.c. */
static bool may_be_gap(const struct expr_pool *pool, const struct expr *value, unsigned depth)
{
    if (!value->is_varying || (value->kind != EXPR_SELECT && value->kind != EXPR_SLICE))
        return value == pool->blur;
    for (uint32_t i = value->kind == EXPR_SELECT; i < value->count; i++)
        if (!depth || may_be_gap(pool, value->operands[i], depth - 1))
            return true;
    return false;
}

/* The value, or a multi-value in its place if the access is part of a race. */
static struct expr *watch(struct memory *memory, struct access access, const struct target *target,
                          struct expr *value, bool writes)
{
    if (!memory->watch)
        return value;
    struct store bytes = {target->object, span_of(access, target)};
    const struct spmd_op *rival = memory->watch(memory->user, access, bytes, writes ? value : NULL);
    return rival ? spmd_seed_expr(memory->pool, SEED_RACE, rival, 0, value->targets) : value;
}

bool spmd_is_racy_read(struct memory *memory, struct access access)
{
    const struct targets *targets = access.address->targets;
    struct expr *nothing = memory->pool->undefined;
    bool is_racy = false;
    for (uint32_t i = 0; memory->watch && i < target_count(targets); i++)
        is_racy |= watch(memory, access, &targets->items[i], nothing, false) != nothing;
    return is_racy;
}

/* What was last written through this very pointer, or NULL. */
static struct expr *recall(struct memory *memory, struct access access)
{
    const struct targets *targets = access.address->targets;
    struct expr *value = NULL;
    for (uint32_t i = 0; i < targets->count && !access.extent; i++) {
        struct object *object = targets->items[i].object;
        const struct contents *contents = spmd_contents_of(memory, object);
        if (!contents)
            continue;
        struct expr *held =
            spmd_recall(memory->pool, contents->recent, access.address, access.size);
        held = held && held->is_varying ? spmd_refine(memory->pool, held) : held;
        if (!held || may_be_gap(memory->pool, held, GAP_DEPTH) || (value && held != value) ||
            object->exposures)
            return NULL;
        value = held;
    }
    return value && spmd_is_racy_read(memory, access) ? NULL : value;
}

struct expr *spmd_detach(struct memory *memory, const struct object *object, struct expr *value)
{
    bool is_plain = !object->has_pooled || !memory->pooled_since || is_given_up(value);
    return is_plain ? value : spmd_without_pooled(memory->pool, value, memory->pooled_since);
}

static struct expr *load_from(struct memory *memory, struct access access,
                              const struct target *target, bool is_alone)
{
    struct expr_pool *pool = memory->pool;
    /* What lies outside may change at any time, so no two loads are known to be equal. */
    if (target->object == memory->outside) {
        spmd_escape(memory, NULL, 0, access.op);
        return spmd_seed_expr(pool, SEED_UNKNOWN, access.op, 0, memory->outside->start);
    }
    const struct contents *contents = spmd_contents_of(memory, target->object);
    if (!contents)
        return watch(memory, access, target, pool->undefined, false);
    struct span span = span_of(access, target);
    struct expr *choice = is_scattered(access) ? NULL : choice_of(memory, access, target, contents);
    if (!choice && (access.size == UNBOUNDED || is_scattered(access)))
        choice = pool->undefined;
    struct expr *value = spmd_read_contents(pool, contents, span, choice,
                                            is_alone ? stamp_of(memory, target->object) : NULL);
    for (const struct exposure *exposure = target->object->exposures; exposure;
         exposure = exposure->next)
        if (spmd_spans_overlap(exposure->span, span))
            value = spmd_seed_expr(pool, SEED_EXPOSED, exposure->op, 0, value->targets);
    value = watch(memory, access, target, value, false);
    return is_scattered(access) ? value : spmd_detach(memory, target->object, value);
}

static struct expr *either_of(struct expr_pool *pool, struct expr *first, struct expr *second,
                              struct expr *choice)
{
    return spmd_intern_expr(
        pool, (struct expr_parts){
                  .kind = EXPR_FUNCTION,
                  .tag = FUNCTION_READ,
                  .targets = spmd_join_targets(pool->arena, first->targets, second->targets),
                  .excluded = first->excluded & second->excluded,
                  OPERANDS(first, second, choice)});
}

/* The address comes in last, so that reads through other addresses share all else. */
static struct expr *pick_from(struct memory *memory, struct access access, struct expr *all)
{
    struct expr_pool *pool = memory->pool;
    if (all->kind == EXPR_CONSTANT || all == pool->undefined || is_given_up(all))
        return all;
    struct expr *value = either_of(pool, all, all, spmd_both(pool, access.address, access.extent));
    const struct targets *targets = access.address->targets;
    for (uint32_t i = 0; i < targets->count; i++)
        if (targets->items[i].object->has_pooled)
            return spmd_detach(memory, targets->items[i].object, value);
    return value;
}

static bool is_function_or_null(const struct expr *value)
{
    return expr_is_zero(value) || (value->kind == EXPR_CONSTANT && value->data && value->targets);
}

/* An entry of one of several tables of functions, or NULL. It is chosen by the table, so that all
 * calls through one pointer are known to go to the same implementation. */
static struct expr *load_method(struct memory *memory, struct access access)
{
    const struct targets *targets = access.address->targets;
    struct expr *methods[MOST_UNSCATTERED_TARGETS] = {NULL};
    bool has_function = false;
    if (is_scattered(access) || access.address->is_fleeting || access.extent)
        return NULL;
    for (uint32_t i = 0; i < targets->count; i++) {
        const struct target *target = &targets->items[i];
        if (!target->object->op || (i && target->object == target[-1].object))
            return NULL;
        methods[i] = load_from(memory, access, target, false);
        if (!is_function_or_null(methods[i]))
            return NULL;
        has_function |= methods[i]->data != NULL;
    }
    struct expr *base =
        access.address->kind == EXPR_POINTER ? access.address->operands[0] : access.address;
    struct expr *method = methods[targets->count - 1];
    for (uint32_t i = targets->count - 1; has_function && i-- > 0;) {
        struct expr *points_there =
            spmd_intern_expr(memory->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                               .width = 1,
                                                               .data = targets->items[i].object,
                                                               OPERANDS(base)});
        method = spmd_select(memory->pool, points_there, methods[i], method);
    }
    return has_function ? method : NULL;
}

static struct expr *load_from_all(struct memory *memory, struct access access, bool wraps)
{
    struct expr_pool *pool = memory->pool;
    const struct targets *targets = access.address->targets;
    if (!targets)
        return access.address->is_varying ? spmd_seed_expr(pool, SEED_UNKNOWN, access.op, 0, NULL)
                                          : pool->undefined;
    if (targets->count == 1)
        return load_from(memory, access, targets->items, wraps);
    struct expr *loaded = load_method(memory, access);
    if (loaded)
        return loaded;
    loaded = pool->undefined;
    for (uint32_t i = 0; i < targets->count; i++) {
        struct expr *value = load_from(memory, access, &targets->items[i], false);
        if (loaded == pool->undefined || value == pool->undefined || value == loaded)
            loaded = loaded == pool->undefined ? value : loaded;
        else if (is_given_up(loaded) || is_given_up(value))
            loaded = spmd_absorb(pool, loaded, value);
        else
            loaded = either_of(pool, loaded, value,
                               is_scattered(access) ? pool->undefined : access.address);
    }
    if (is_scattered(access))
        loaded = pick_from(memory, access, loaded);
    return wraps ? spmd_some_value(pool, loaded) : loaded;
}

static struct expr *load_at(struct memory *memory, struct access access, unsigned depth)
{
    struct expr_pool *pool = memory->pool;
    struct expr *arms[2];
    struct expr *condition = narrow(pool, &access.address, arms);
    if (is_invalid(access.address))
        return pool->undefined;
    struct expr *recalled = access.address->targets ? recall(memory, access) : NULL;
    if (recalled || !condition || !depth)
        return recalled ? recalled : load_from_all(memory, access, true);
    for (size_t i = 0; i < 2; i++) {
        struct path_mark path = spmd_mark_path(pool);
        spmd_assume(pool, FACT_BRANCH, i ? spmd_not(pool, condition) : condition);
        access.address = arms[i];
        arms[i] = spmd_refine(pool, load_at(memory, access, depth - 1));
        spmd_retract(pool, path);
    }
    return spmd_merge_values(pool, condition, arms[0], arms[1]);
}

struct expr *spmd_load_part(struct memory *memory, struct access access)
{
    struct expr *arms[2];
    if (narrow(memory->pool, &access.address, arms) || !access.address->targets)
        return spmd_load(memory, access);
    struct expr *recalled = recall(memory, access);
    return recalled ? recalled : load_from_all(memory, access, false);
}

/* The first edge of a cell after `done` bytes of the access, in any of its targets. */
static int64_t next_edge(struct memory *memory, struct access access, int64_t done)
{
    const struct targets *targets = access.address->targets;
    int64_t edge = access.size;
    for (uint32_t i = 0; i < targets->count; i++) {
        const struct contents *contents = spmd_contents_of(memory, targets->items[i].object);
        int64_t start = targets->items[i].at.offset;
        size_t at = contents && !targets->items[i].at.stride
                        ? spmd_find_cell(&contents->cells, start + done)
                        : SIZE_MAX;
        if (at == SIZE_MAX || at == contents->cells.count)
            continue;
        struct span cell = contents->cells.items[at].span;
        int64_t next = cell.at.offset - start + (cell.at.offset <= start + done ? cell.size : 0);
        edge = next < edge ? next : edge;
    }
    return edge;
}

/* A struct from one of several objects is read a field at a time, so that its fields stay apart. */
static struct expr *load_fields(struct memory *memory, struct access access)
{
    struct expr_pool *pool = memory->pool;
    struct expr *whole = pool->undefined;
    for (int64_t done = 0, end = 0; done < access.size; done = end) {
        end = next_edge(memory, access, done);
        struct access field = {
            spmd_offset_pointer(pool, access.address, spmd_integer_expr(pool, 64, done)),
            end - done, NULL, access.op};
        struct expr *value = load_at(memory, field, SELECTION_DEPTH);
        if (field.size == access.size)
            return value;
        whole = spmd_insert(pool, whole, value, done, field.size);
    }
    return whole;
}

struct expr *spmd_load(struct memory *memory, struct access access)
{
    const struct targets *targets = access.address->targets;
    bool is_aggregate =
        access.size > (int64_t)sizeof(int64_t) && access.size < UNBOUNDED && !access.extent;
    if (!is_aggregate || !targets || targets->count > MOST_RECENT_TARGETS)
        return load_at(memory, access, SELECTION_DEPTH);
    const struct contents *first = spmd_contents_of(memory, targets->items[0].object);
    bool is_one_object = targets->count == 1 && !(first && first->is_many);
    return is_one_object ? load_at(memory, access, SELECTION_DEPTH) : load_fields(memory, access);
}

/* Elements of arrays are not, unless they are handles: loops would change memory in every round. */
static bool is_worth_recalling(struct access access, const struct target *target,
                               const struct expr *value)
{
    return !access.extent && access.size < UNBOUNDED && !access.address->is_fleeting &&
           !value->is_fleeting && access.address->targets->count <= MOST_RECENT_TARGETS &&
           (value->is_handle ||
            (!target->at.stride && !value->is_varying && value->kind != EXPR_UNDEFINED));
}

static bool add_store(struct memory *memory, struct access access, struct expr *value)
{
    struct expr_pool *pool = memory->pool;
    return !value->is_varying &&
           spmd_add_to_stretch(
               pool, memory->stretch,
               spmd_both(pool, spmd_both(pool, access.address, access.extent), value));
}

/* Whether the bytes are one pooled cell that covers the value. A branch around the store would pool
 * it again anyway, so it is not worth replacing. */
static bool fits_pooled_cell(struct memory *memory, const struct contents *contents,
                             struct span span, const struct expr *value)
{
    if (!memory->stretch || memory->pool->facts == memory->stretch->outer_facts || value->is_handle)
        return false;
    size_t at = spmd_find_cell(&contents->cells, span.at.offset);
    const struct cell *cell = at < contents->cells.count ? &contents->cells.items[at] : NULL;
    return cell && same_span(cell->span, span) && spmd_is_pooled_in(cell->value, memory->stretch) &&
           spmd_absorbs(memory->pool, contents, span, value, memory->stretch);
}

static void store_in(struct memory *memory, struct access access, const struct target *target,
                     struct expr *value, const struct stretch *stretch)
{
    struct expr_pool *pool = memory->pool;
    struct contents *contents = spmd_contents_of(memory, target->object);
    if (!contents || target->object->is_constant)
        return;
    struct expr *given = value;
    value = watch(memory, access, target, given, true);
    stretch = value == given ? stretch : NULL;
    target->object->stamp = NULL;
    struct expr *choice = choice_of(memory, access, target, contents);
    if (!choice && (access.size == UNBOUNDED ||
                    (expr_is_zero(value) && access.size > (int64_t)sizeof(int64_t) &&
                     spmd_is_whole(access.address, spmd_integer_expr(pool, 64, access.size))))) {
        spmd_note_store(memory, (struct store){target->object, EVERYWHERE});
        spmd_set_contents(memory, target->object, spmd_filled_contents(pool, value));
        return;
    }
    struct span span = span_of(access, target);
    spmd_note_store(memory, (struct store){target->object, span});
    const struct recent_write *recent = spmd_forget_writes(pool, contents->recent, span);
    if (choice && is_worth_recalling(access, target, value))
        recent = spmd_remember(
            pool, recent,
            (struct recent_write){.address = access.address, .span = span, .value = value});
    bool is_absorbed =
        (choice && spmd_absorbs(pool, contents, span, value, stretch)) ||
        (!stretch && target->object->has_pooled &&
         fits_pooled_cell(memory, contents, span, value) && add_store(memory, access, value));
    if (is_absorbed && recent == contents->recent)
        return;
    if (contents->epoch != memory->epoch) {
        contents = spmd_copy_contents(pool, contents);
        contents->epoch = memory->epoch;
        spmd_set_contents(memory, target->object, contents);
    }
    unsettle(target->object);
    contents->recent = recent;
    if (is_absorbed)
        return;
    spmd_write_contents(pool, contents, span, value, choice);
    if (stretch) {
        spmd_pool_parts(pool, stretch, contents, span);
        target->object->has_pooled = true;
    }
}

/* The stretch that a store has been added to, or NULL if it is not one to be pooled. */
static const struct stretch *pool_store(struct memory *memory, struct access access,
                                        struct expr *value)
{
    if (!memory->stretch || !is_scattered(access) || value->is_varying)
        return NULL;
    memory->scattered_writes += access.address->targets->count;
    if (memory->scattered_writes <= WRITES_BEFORE_POOLING && !memory->is_in_haste)
        return NULL;
    return add_store(memory, access, value) ? memory->stretch : NULL;
}

void spmd_store(struct memory *memory, struct access access, struct expr *value)
{
    struct expr *arms[2];
    narrow(memory->pool, &access.address, arms);
    const struct targets *targets = access.address->targets;
    if (value->is_fleeting)
        value = spmd_give_up_on(memory->pool, value, value->targets);
    const struct stretch *stretch = pool_store(memory, access, value);
    for (uint32_t i = 0; i < target_count(targets); i++) {
        if (targets->items[i].object != memory->outside) {
            store_in(memory, access, &targets->items[i], value, stretch);
            continue;
        }
        spmd_escape(memory, &value->targets, 1, access.op);
        spmd_overwrite_escaped(memory, access.op);
    }
}

void spmd_note_filling(struct memory *memory, struct access access, struct expr *bytes,
                       struct expr *value)
{
    struct expr *arms[2];
    narrow(memory->pool, &access.address, arms);
    const struct targets *targets = access.address->targets;
    bool is_whole = access.size == UNBOUNDED && !access.extent;
    bool is_plain = is_whole || (!access.extent && access.size <= (int64_t)sizeof(int64_t));
    if (target_count(targets) > MOST_RECENT_TARGETS || access.address->is_fleeting ||
        (is_plain && spmd_sole_object(memory, access.address)))
        return;
    for (uint32_t i = 0; i < target_count(targets); i++) {
        const struct target *target = &targets->items[i];
        struct contents *contents = spmd_contents_of(memory, target->object);
        if (!contents || target->object == memory->outside || target->at.offset ||
            target->at.stride)
            continue;
        struct recent_write write = {.address = access.address,
                                     .span = span_of(access, target),
                                     .bytes = is_whole ? memory->pool->undefined : bytes,
                                     .value = value};
        contents = spmd_copy_contents(memory->pool, contents);
        contents->recent = spmd_remember(memory->pool, contents->recent, write);
        spmd_set_contents(memory, target->object, contents);
    }
}

bool spmd_expose_memory(struct memory *memory, struct access access)
{
    bool is_new = false;
    const struct targets *targets = access.address->targets;
    if (spmd_share_object(targets, memory->outside->start))
        targets =
            spmd_join_targets(memory->pool->arena, targets, spmd_all_escaped(memory, access.op));
    for (uint32_t i = 0; i < target_count(targets); i++) {
        const struct target *target = &targets->items[i];
        struct exposure added = {span_of(access, target), access.op, target->object->exposures};
        const struct exposure *known = added.next;
        while (known && !same_span(known->span, added.span))
            known = known->next;
        if (known)
            continue;
        is_new = true;
        target->object->exposed_at = ++memory->exposures;
        target->object->exposures = spmd_copy(memory->pool->arena, &added, sizeof added);
        spmd_map_put(memory->pool->arena, memory->exposed, target->object->key,
                     target->object->exposures);
    }
    return is_new;
}
