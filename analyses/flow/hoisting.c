/* Keeps the cost of deep and of wide branches linear.
 *
 * A change is merged once for each branch around it and for each arm before its own, so arms that
 * each change another object would cost the square of their number. Such a change is instead made
 * at once to the state before those branches, as a selection by the whole path that leads to it.
 * That is exact on every process, also in the other arms, where the path does not hold. */
#include "analyses/flow/branches.h"

enum {
    MOST_MERGED_CHANGES = 32,
    FEWEST_SPARED_MERGES = 48,
};

static struct expr *passes_arms_before(struct flow *flow, struct branch *branch, uint32_t arm)
{
    if (!branch->passed) {
        branch->passed = NEW_ARRAY(flow->arena, struct expr *, branch->count);
        branch->passed[0] = spmd_truth_expr(flow->pool, true);
        for (uint32_t i = 1; i < branch->count; i++)
            branch->passed[i] =
                spmd_and(flow->pool, spmd_not(flow->pool, branch->arms[i - 1].condition),
                         branch->passed[i - 1]);
    }
    return branch->passed[arm];
}

void spmd_hoist_from_arms(struct flow *flow, struct branch *branch, uint32_t first_arm,
                          struct changes *changes)
{
    if (changes->count <= MOST_MERGED_CHANGES || first_arm < FEWEST_SPARED_MERGES)
        return;
    struct expr *path = passes_arms_before(flow, branch, first_arm);
    for (size_t i = 0; i < changes->count; i++) {
        struct object *object = changes->items[i].object;
        spmd_set_contents(
            &flow->memory, object,
            spmd_select_contents(flow, path, changes->items[i].after, object->contents));
    }
    changes->count = 0;
}

/* The path through the open branches from number `first` on. */
static struct expr *path_from(struct flow *flow, size_t first)
{
    struct branch **open = flow->branches.items;
    size_t next = flow->branches.count;
    while (next > first && !open[next - 1]->path)
        next--;
    struct expr *path = next > first ? open[next - 1]->path : spmd_truth_expr(flow->pool, true);
    for (; next < flow->branches.count; next++) {
        struct branch *branch = open[next];
        struct expr *taken = branch->current + 1 < branch->count
                                 ? branch->arms[branch->current].condition
                                 : passes_arms_before(flow, branch, branch->current);
        path = branch->path = spmd_and(flow->pool, taken, path);
    }
    return path;
}

/* The outermost open branch from number `first` on that has not changed the object so far. A new
 * local stays within its function, whose return must find it on the trail. */
static size_t find_host(const struct flow *flow, const struct object *object, size_t first)
{
    bool is_new_local = object->is_local && !object->contents;
    for (size_t end = flow->branches.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        const struct branch *branch = flow->branches.items[middle];
        if (branch->start.memory >= object->written_at &&
            (!is_new_local || branch->site == flow->site))
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

void spmd_hoist_from_nest(struct flow *flow, struct changes *changes)
{
    uint32_t nesting = LAST(flow->frames)->nesting;
    /* A recursive call needs all changes since its function began to be on the trail. */
    if (changes->count <= MOST_MERGED_CHANGES || nesting < FEWEST_SPARED_MERGES || flow->recursions)
        return;
    size_t first = flow->branches.count - nesting;
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        struct change change = changes->items[i];
        size_t host = find_host(flow, change.object, first);
        if (flow->branches.count - host < FEWEST_SPARED_MERGES) {
            changes->items[kept++] = change;
            continue;
        }
        change.before = change.object->contents;
        spmd_replace_contents(change.object, spmd_select_contents(flow, path_from(flow, first),
                                                                  change.after, change.before));
        PUSH(flow->arena, flow->branches.items[host]->hoisted, change);
    }
    changes->count = kept;
}

void spmd_admit_hoisted(struct flow *flow, const struct branch *branch)
{
    for (size_t i = 0; i < branch->hoisted.count; i++)
        spmd_add_to_trail(&flow->memory, branch->hoisted.items[i].object,
                          branch->hoisted.items[i].before);
}
