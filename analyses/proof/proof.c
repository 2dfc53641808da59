#include "analyses/proof/proof.h"

/* Work is the solver's. A program with many hard places gets less for each of the later ones. */
enum {
    WORK_FOR_A_WINDOW = 1000000,
    WORK_IN_A_LARGE_PROGRAM = 20000,
    ITEMS_OF_A_LARGE_PROGRAM = 1000,
    WORK_BEFORE_HASTE = 4000000,
    WORK_IN_HASTE = 4000,
    WORK_WITHOUT_FACTS = 200000,
    LONGEST_WINDOW = 48,
    DEEPEST_OPEN_ITEM = 24,
    HEAVIEST_OPEN_ARM = 24,
    MOST_FACTS_SEEN = 64,
};

/* A doubt that was raised because open choices lay too deep in each other. The open choices around
 * them join it, so that a long `else if` chain with one fault gives one finding. */
struct chain {
    size_t doubt;
    bool has_grown;
};

struct prover {
    struct spmd_arena *arena;
    struct proof *proof;
    struct solver *solver;
    struct flow_result *flow;
    VECTOR(struct item *) order; /* Each after the items in it. */
    VECTOR(struct item *) stack;
    struct spmd_map chains; /* By the address of the choice that each has grown to. */
    uint32_t doubted;       /* The mark of items in doubt. */
    unsigned depth;         /* Of settle_arms(). */
    uint64_t work_for_a_window;
    bool must_restart;
};

static void push_trace(struct prover *prover, const struct trace *trace)
{
    for (uint32_t i = 0; trace && i < trace->count; i++)
        PUSH(prover->arena, prover->stack, trace->items[i]);
}

/* Calls `visit` on the items on the stack and on all inside them, but for those with the mark. */
static void visit_stack(struct prover *prover, uint32_t mark,
                        void (*visit)(struct prover *prover, const struct item *item))
{
    while (prover->stack.count) {
        struct item *item = POP(prover->stack);
        if (item->mark == mark)
            continue;
        item->mark = mark;
        visit(prover, item);
        push_trace(prover, item->parts[0]);
        push_trace(prover, item->parts[1]);
    }
}

static void doubt_site(struct prover *prover, const struct item *item)
{
    if (item->collective)
        prover->proof->sites[item->op->id] = SITE_DOUBTED;
}

static void distrust_result(struct prover *prover, const struct item *item)
{
    struct expr *result = item->collective ? item->collective->result : NULL;
    if (result && result->kind == EXPR_SHARED && !result->is_misaligned) {
        result->is_misaligned = true;
        prover->must_restart = true;
    }
}

static bool is_closed(const struct trace *trace)
{
    return !trace || trace->closed == trace->count;
}

static struct mismatch try_window(struct prover *prover, struct window window)
{
    struct mismatch mismatch = spmd_match_window(prover->solver, window);
    if (mismatch.kind == MATCHED && mismatch.is_misaligned) {
        for (uint32_t i = 0; i < window.count; i++)
            PUSH(prover->arena, prover->stack, window.items[i]);
        visit_stack(prover, spmd_new_mark(&prover->flow->pool), distrust_result);
    }
    return mismatch;
}

static uint64_t last_work(const struct prover *prover)
{
    uint64_t work = spmd_solver_work(prover->solver);
    return work + (work >= WORK_BEFORE_HASTE ? WORK_IN_HASTE : prover->work_for_a_window);
}

/* Closes as much of the trace as it can, and returns what stops it. */
static struct mismatch close_trace(struct prover *prover, struct trace *trace)
{
    while (!is_closed(trace)) {
        struct window window = {trace->items + trace->closed, 1, last_work(prover), false};
        struct mismatch mismatch = {.kind = MATCHED};
        if (!window.items[0]->is_closed)
            mismatch = try_window(prover, window);
        /* Deep in a large program, the facts alone can use up the work. */
        if (mismatch.kind == MISMATCH_TOO_HARD && window.items[0]->facts &&
            window.items[0]->weight <= HEAVIEST_OPEN_ARM) {
            window.ignores_facts = true;
            window.last_work = last_work(prover) + WORK_WITHOUT_FACTS;
            mismatch = try_window(prover, window);
        }

        while (mismatch.kind != MATCHED && mismatch.is_unfinished &&
               window.count < LONGEST_WINDOW && trace->closed + window.count < trace->count) {
            window.count++;
            struct mismatch longer = try_window(prover, window);
            if (longer.kind == MISMATCH_TOO_HARD)
                break;
            mismatch = longer;
        }
        if (mismatch.kind != MATCHED)
            return mismatch;
        window.items[0]->is_closed |= window.count == 1;
        trace->closed += window.count;
    }
    return (struct mismatch){.kind = MATCHED};
}

static bool agrees_in_all_groups(struct prover *prover, const struct item *item)
{
    for (uint32_t i = 0; i < group_count(item->groups); i++)
        if (!spmd_is_single(prover->solver->uniformity, item->condition, item->groups->items[i]))
            return false;
    return true;
}

/* The cheap ways to close a choice. The trace around it tries the others. */
static void close_choice(struct prover *prover, struct item *item)
{
    item->is_closed |= is_closed(item->parts[0]) && is_closed(item->parts[1]) &&
                       ((item->parts[0] && item->parts[1] && item->key == item->parts[0]->key) ||
                        agrees_in_all_groups(prover, item));
}

/* Takes an item as closed, and brings those around it, up to `top`, up to date. */
static void excuse(struct prover *prover, struct item *item, const struct trace *top)
{
    item->is_closed = true;
    PUSH(prover->arena, prover->stack, item);
    visit_stack(prover, prover->doubted, doubt_site);
    for (; item->parent != top && item->parent->owner; item = item->parent->owner) {
        close_trace(prover, item->parent);
        if (item->parent->owner->kind == ITEM_CHOICE)
            close_choice(prover, item->parent->owner);
    }
}

static void settle(struct prover *prover, struct trace *trace);

/* Whether the arm has both collectives that are fine and something that is open. That is then a
 * matter of its own, which a doubt about the choice must not hide. */
static bool has_own_doubts(const struct trace *arm)
{
    for (uint32_t i = 0; !is_closed(arm) && i < arm->count; i++)
        if (arm->items[i]->is_closed && arm->items[i]->groups && arm->items[i]->kind != ITEM_EXIT)
            return true;
    return !is_closed(arm) && (arm->count > 1 || arm->items[0]->kind == ITEM_LOOP);
}

/* Settles the arms of a choice. Returns whether there was anything to settle. */
static bool settle_arms(struct prover *prover, struct item *item)
{
    bool has_settled = false;
    for (unsigned part = 0;
         part < 2 && item->kind == ITEM_CHOICE && prover->depth < DEEPEST_OPEN_ITEM; part++) {
        if (is_closed(item->parts[part]) ||
            !(has_own_doubts(item->parts[part]) || agrees_in_all_groups(prover, item)))
            continue;
        prover->depth++;
        settle(prover, item->parts[part]);
        prover->depth--;
        has_settled = true;
    }
    if (has_settled)
        close_choice(prover, item);
    return has_settled;
}

/* Closes the trace, with a doubt for each thing in the way. */
static void settle(struct prover *prover, struct trace *trace)
{
    for (;;) {
        struct mismatch mismatch = close_trace(prover, trace);
        if (mismatch.kind == MATCHED)
            return;
        bool has_settled = settle_arms(prover, trace->items[trace->closed]);
        for (uint32_t i = 0; i < mismatch.culprit_count && !has_settled; i++)
            has_settled = settle_arms(prover, mismatch.culprits[i]);
        if (has_settled)
            continue;
        struct item *head = mismatch.heads[0];
        bool is_own_fault = head && head == mismatch.heads[1] && !head->is_closed &&
                            mismatch.kind != MISMATCH_TOO_HARD;
        if (is_own_fault)
            mismatch.culprit_count = 0;
        else if (!mismatch.culprit_count)
            mismatch.culprits[mismatch.culprit_count++] = trace->items[trace->closed];
        PUSH(prover->arena, prover->proof->doubts, mismatch);
        if (is_own_fault)
            excuse(prover, head, trace);
        for (uint32_t i = 0; i < mismatch.culprit_count; i++)
            excuse(prover, mismatch.culprits[i], trace);
    }
}

/* Whether all processes get here or none does, so that no choice around can rule out a way. */
static bool is_reached_by_all(const struct prover *prover, const struct item *item)
{
    const struct fact *fact = item->facts;
    for (unsigned seen = 0; fact && seen < MOST_FACTS_SEEN; fact = fact->outer, seen++)
        if (!spmd_is_single(prover->solver->uniformity, fact->condition, prover->solver->world))
            return false;
    return !fact;
}

static void start_chain(struct prover *prover, const struct item *choice, size_t first_doubt)
{
    size_t count = prover->proof->doubts.count;
    if (count > first_doubt && prover->proof->doubts.items[count - 1].culprit_count)
        spmd_map_put(
            prover->arena, &prover->chains, address_key(choice),
            spmd_copy(prover->arena, &(struct chain){count - 1, false}, sizeof(struct chain)));
}

static struct chain *chain_in(const struct prover *prover, const struct item *choice)
{
    struct chain *chain = spmd_map_get(&prover->chains, address_key(choice));
    for (unsigned part = 0; part < 2 && prover->chains.count; part++)
        for (uint32_t i = 0; !chain && choice->parts[part] && i < choice->parts[part]->count; i++)
            chain = spmd_map_get(&prover->chains, address_key(choice->parts[part]->items[i]));
    return chain;
}

static void extend_chain(struct prover *prover, struct item *choice)
{
    struct chain *chain = choice->is_closed ? NULL : chain_in(prover, choice);
    if (!chain || !is_closed(choice->parts[0]) || !is_closed(choice->parts[1])) {
        spmd_map_remove(&prover->chains, address_key(choice));
        return;
    }
    struct mismatch *doubt = &prover->proof->doubts.items[chain->doubt];
    if (!chain->has_grown) {
        doubt->culprit_count -= doubt->culprit_count == MOST_CULPRITS;
        memmove(doubt->culprits + 1, doubt->culprits,
                doubt->culprit_count++ * sizeof(struct item *));
    }
    doubt->culprits[0] = choice;
    chain->has_grown = true;
    spmd_map_put(prover->arena, &prover->chains, address_key(choice), chain);
    excuse(prover, choice, choice->parent);
}

static void close_arm(struct prover *prover, struct item *choice, struct trace *arm)
{
    struct mismatch mismatch = close_trace(prover, arm);
    if (mismatch.kind == MATCHED)
        return;
    uint8_t depth = 0;
    for (uint32_t i = arm->closed; i < arm->count; i++)
        if (!arm->items[i]->is_closed && arm->items[i]->open_depth > depth)
            depth = arm->items[i]->open_depth;
    size_t first_doubt = prover->proof->doubts.count;
    if (depth >= DEEPEST_OPEN_ITEM || (arm->weight > HEAVIEST_OPEN_ARM && has_own_doubts(arm)) ||
        (!mismatch.is_unfinished && is_reached_by_all(prover, arm->items[arm->closed])))
        settle(prover, arm);
    else if (depth >= choice->open_depth)
        choice->open_depth = (uint8_t)(depth + 1);
    if (depth >= DEEPEST_OPEN_ITEM)
        start_chain(prover, choice, first_doubt);
}

/* The group that must agree on a loop's trip count for a group of its body to stay together. A
 * communicator that each round replaces by a part of itself needs only its own members. */
static struct group *deciding_group(struct prover *prover, const struct item *loop,
                                    struct group *group)
{
    struct group *outer = spmd_group_at(group, 1); /* A picked one lies right in the world. */
    const struct expr *picked = outer->picked;
    if (picked && picked->kind == EXPR_CARRIED && picked->data == loop->cycle &&
        picked->operands[1]->kind == EXPR_COMM &&
        spmd_is_within(spmd_comm_of(&prover->flow->comms, picked->operands[1])->group, outer))
        return outer;
    return spmd_group_outside(group, loop->cycle);
}

static bool close_loop(struct prover *prover, struct item *loop)
{
    for (unsigned part = 0; part < 2; part++) {
        const struct group_set *groups = loop->parts[part] ? loop->parts[part]->groups : NULL;
        for (uint32_t i = 0; i < group_count(groups); i++)
            if (!spmd_agree_on_control(prover->solver, loop,
                                       deciding_group(prover, loop, groups->items[i]), &loop, 1))
                return false;
    }
    return true;
}

static void check_balance(struct prover *prover, struct item *item)
{
    struct expr *unbalanced = item->collective->arguments[ARGUMENT_BALANCE];
    if (!unbalanced || expr_is_zero(unbalanced) ||
        !spmd_process_can(prover->solver, item->facts,
                          &(struct claim){.kind = CLAIM_TRUE, .expr = unbalanced}))
        return;
    PUSH(prover->arena, prover->proof->doubts,
         (struct mismatch){.kind = MISMATCH_ARGUMENT,
                           .group = item->collective->comm->group,
                           .heads = {item, item},
                           .argument = ARGUMENT_BALANCE});
    doubt_site(prover, item);
}

static void judge(struct prover *prover, struct item *item)
{
    for (unsigned part = 0; part < 2; part++) {
        if (item->kind == ITEM_CHOICE)
            close_arm(prover, item, item->parts[part]);
        else
            settle(prover, item->parts[part]);
    }
    switch (item->kind) {
    case ITEM_COLLECTIVE:
        check_balance(prover, item);
        item->is_closed = spmd_agree_on_collective(prover->solver, item);
        break;
    case ITEM_CHOICE:
        close_choice(prover, item);
        extend_chain(prover, item);
        break;
    case ITEM_LOOP:
        item->is_closed = close_loop(prover, item);
        break;
    case ITEM_RECURSION:
    case ITEM_CALL:
    case ITEM_EXIT:
    case ITEM_ABORT:
        item->is_closed = true;
        break;
    }
}

static void adopt(struct prover *prover, struct trace *trace, struct item *owner)
{
    /* The calls that share a summary share its trace. */
    if (!trace || trace->owner)
        return;
    trace->owner = owner;
    for (uint32_t i = trace->count; i-- > 0;) {
        trace->items[i]->parent = trace;
        PUSH(prover->arena, prover->stack, trace->items[i]);
    }
}

static void list_items(struct prover *prover, struct trace *entry)
{
    uint32_t opened = spmd_new_mark(&prover->flow->pool);
    adopt(prover, entry, NULL);
    while (prover->stack.count) {
        struct item *item = LAST(prover->stack);
        if (item->mark == opened) {
            PUSH(prover->arena, prover->order, item);
            prover->stack.count--;
            continue;
        }
        item->mark = opened;
        adopt(prover, item->parts[1], item);
        adopt(prover, item->parts[0], item);
    }
}

static void start_over(struct prover *prover)
{
    struct proof *proof = prover->proof;
    proof->uniformity = (struct uniformity){.arena = prover->arena};
    proof->doubts.count = 0;
    spmd_map_clear(prover->arena, &prover->chains);
    prover->doubted = spmd_new_mark(&prover->flow->pool);
    prover->must_restart = false;
    for (size_t i = 0; i < prover->order.count; i++) {
        struct item *item = prover->order.items[i];
        item->is_closed = false;
        item->open_depth = 0;
        item->parent->closed = 0;
        if (item->collective)
            proof->sites[item->op->id] = SITE_PROVED;
    }
}

struct proof *spmd_prove(struct spmd_arena *arena, const struct spmd_module *module,
                         struct flow_result *flow, const struct check_options *options)
{
    struct proof *proof = NEW(arena, struct proof);
    proof->sites = NEW_ARRAY(arena, uint8_t, module->op_count);
    proof->solver = (struct solver){.pool = &flow->pool,
                                    .uniformity = &proof->uniformity,
                                    .world = &flow->comms.world,
                                    .process_counts = options->process_counts,
                                    .process_count_count = options->process_count_count};
    struct prover prover = {.arena = arena, .proof = proof, .solver = &proof->solver, .flow = flow};
    for (size_t i = 0; i < flow->entries.count; i++)
        list_items(&prover, flow->entries.items[i]);
    prover.work_for_a_window =
        prover.order.count > ITEMS_OF_A_LARGE_PROGRAM ? WORK_IN_A_LARGE_PROGRAM : WORK_FOR_A_WINDOW;
    /* Shared results are trusted until a match shows otherwise, which undoes what relied on them.
     */
    do {
        start_over(&prover);
        for (size_t i = 0; i < prover.order.count; i++)
            judge(&prover, prover.order.items[i]);
        for (size_t i = 0; i < flow->entries.count; i++)
            settle(&prover, flow->entries.items[i]);
    } while (prover.must_restart);
    return proof;
}
