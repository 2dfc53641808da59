/* Follows the regions that run on threads, and notes which deeds may overlap. */
#include "analyses/flow/threads.h"

#include "ir/threads.h"

enum {
    MOST_UNROLLED_ITERATIONS = 16,
    MOST_UNROLLED_NESTED = 64,
};

/* Sections, or the iterations of an unrolled loop. */
struct parts {
    struct frame frame;
    uint32_t count;
    uint32_t done;
    size_t first_deed; /* Of the present part. */
    struct expr *counter;
    struct expr *reduced;
    bool never_joins;
};

struct region {
    struct frame frame;
    struct held_lock lock; /* Its `outer` is also what a task's spawner holds. */
    bool never_joins;      /* Of a barrier: one of its tasks does not come to its end. */
};

void spmd_log_deed(struct flow *flow, struct deed deed)
{
    if (!is_beside_threads(flow))
        return;
    deed.site = flow->site;
    deed.facts = flow->pool->facts;
    deed.locks = flow->log->locks;
    deed.joins_loose_tasks = deed.op->kind == OP_FINALIZE && !flow->log->depth;
    PUSH(flow->arena, flow->log->deeds, deed);
}

static const struct spmd_op *watch_access(void *user, struct access access, struct store bytes,
                                          const struct expr *stored)
{
    struct flow *flow = user;
    if (!is_beside_threads(flow) || bytes.object->is_constant)
        return NULL;
    const struct spmd_op *op = access.op ? access.op : flow->module->op;
    struct deed deed = {.kind = stored ? DEED_WRITE : DEED_READ,
                        .op = op,
                        .object = bytes.object,
                        .span = bytes.span,
                        .address = access.address,
                        .stored = stored};
    if (op->kind == OP_LOAD || op->kind == OP_STORE) {
        uint32_t memref = op->kind == OP_STORE;
        deed.element = spmd_exprs_of(flow, op, memref);
        deed.rank = op->operand_count - memref - 1;
    }
    spmd_log_deed(flow, deed);
    return bytes.object->is_raced
               ? spmd_map_get(flow->memory.races, spmd_key_of_access(&LAST(flow->log->deeds)))
               : NULL;
}

void spmd_prepare_threads(struct flow *flow)
{
    unsigned threading = 0;
    for (size_t i = 0; i < flow->graph->functions.count; i++)
        threading |= flow->graph->functions.items[i]->threading;
    flow->log->has_tasks = threading & MAY_SPAWN;
    flow->log->has_synchronisation = threading & (MAY_LOCK | MAY_USE_EVENT);
    if (threading & (MAY_SPAWN | MAY_FORK))
        flow->memory.watch = watch_access;
}

static void add_overlap(struct flow *flow, struct overlap overlap)
{
    if (overlap.first.start < overlap.first.end)
        PUSH(flow->arena, flow->log->overlaps, overlap);
}

/* ---- Reductions ---- */

static bool takes_both_arguments(const struct spmd_op *op, uint32_t first,
                                 const struct spmd_block *block)
{
    const struct spmd_value *left = op_operand(op, first);
    const struct spmd_value *right = op_operand(op, first + 1);
    return (left == block->arguments[0] && right == block->arguments[1]) ||
           (left == block->arguments[1] && right == block->arguments[0]);
}

/* Whether any order and grouping of the operands gives the same bits. */
static bool is_exact_reduction(const struct spmd_block *block)
{
    const struct spmd_op *op = defining_op(op_operand(block->last, 0));
    const struct spmd_op *test =
        op && op->kind == OP_SELECT ? defining_op(op_operand(op, 0)) : NULL;
    if (test)
        return test->kind == OP_CMPI && spmd_decode_scalar(test).predicate > CMP_NE &&
               takes_both_arguments(test, 0, block) && takes_both_arguments(op, 1, block);
    static const enum op_kind exact[] = {OP_ADDI,  OP_MULI,     OP_ANDI,    OP_ORI,
                                         OP_XORI,  OP_MINSI,    OP_MAXSI,   OP_MINUI,
                                         OP_MAXUI, OP_MINIMUMF, OP_MAXIMUMF};
    for (size_t i = 0; op && i < COUNT_OF(exact); i++)
        if (op->kind == exact[i])
            return takes_both_arguments(op, 0, block);
    return false;
}

struct expr *spmd_add_reduced(struct flow *flow, const struct spmd_op *loop, struct expr *inputs)
{
    const struct spmd_op *reduce = op_body(loop, 0)->last;
    for (uint32_t i = 0; i < reduce->operand_count; i++)
        inputs = spmd_both(flow->pool, inputs, flow->values[op_operand(reduce, i)->id]);
    FOR_EACH_NESTED_OP (inner, reduce)
        for (uint32_t i = 0; i < inner->operand_count; i++)
            inputs = spmd_both(flow->pool, inputs, flow->values[op_operand(inner, i)->id]);
    return inputs;
}

void spmd_bind_reductions(struct flow *flow, const struct spmd_op *loop, struct expr *inputs)
{
    const struct spmd_op *reduce = op_body(loop, 0)->last;
    for (uint32_t i = 0; i < loop->operand_count; i++)
        inputs = spmd_both(flow->pool, inputs, spmd_expr_of(flow, op_operand(loop, i)));
    bool is_pure = true;
    FOR_EACH_NESTED_OP (inner, reduce)
        is_pure &= op_has_trait(inner, PURE | TERMINATOR) || inner->kind == OP_IF;
    for (uint32_t i = 0; i < loop->result_count; i++)
        is_pure &= !type_is_buffer(op_result(loop, i)->type);
    if (!is_pure) {
        spmd_follow_unknown(flow, loop);
        return;
    }
    for (uint32_t i = 0; i < loop->result_count; i++)
        spmd_bind(flow, op_result(loop, i),
                  spmd_starts_threads(loop) && !is_exact_reduction(op_body(reduce, i))
                      ? spmd_seed_expr(flow->pool, SEED_REDUCTION, reduce, 0, NULL)
                      : spmd_fresh_expr(flow->pool, (struct expr_parts){.kind = EXPR_SYMBOL,
                                                                        OPERANDS(inputs)}));
}

/* ---- Sections and loops ---- */

static void enter_part(struct flow *flow, struct parts *parts)
{
    const struct spmd_op *op = parts->frame.op;
    parts->first_deed = flow->log->deeds.count;
    spmd_enter_block(flow, &parts->frame, op_body(op, op->kind == OP_SECTIONS ? parts->done : 0),
                     &parts->counter);
}

static void leave_part(struct flow *flow, struct frame *frame)
{
    struct parts *parts = (struct parts *)frame;
    const struct spmd_op *op = frame->op;
    if (spmd_starts_threads(op)) {
        add_overlap(flow, (struct overlap){.first = {frame->first_deed, parts->first_deed},
                                           .second = {parts->first_deed, flow->log->deeds.count},
                                           .rounds = NO_ROUNDS});
        /* The others run even if this one seems never to end: it may be waiting for them. */
        parts->never_joins |= flow->has_ended;
        flow->has_ended = false;
    }
    if (op->kind == OP_PARALLEL) {
        parts->reduced = spmd_add_reduced(flow, op, parts->reduced);
        parts->counter = spmd_binary(flow->pool, OP_ADDI, parts->counter,
                                     spmd_number_of(flow, op_operand(op, 2), op));
    }
    if (++parts->done < parts->count && !flow->has_ended) {
        enter_part(flow, parts);
        return;
    }
    flow->frames.count--;
    flow->has_ended |= parts->never_joins;
    flow->log->depth -= spmd_starts_threads(op);
    if (op->kind == OP_PARALLEL) {
        flow->unrolled /= parts->count;
        spmd_bind_reductions(flow, op, parts->reduced);
    }
}

static void follow_parts(struct flow *flow, const struct spmd_op *op, uint32_t count,
                         struct expr *counter)
{
    struct parts *parts = NEW(flow->arena, struct parts);
    *parts = (struct parts){
        .frame = {.op = op, .resume = leave_part}, .count = count, .counter = counter};
    flow->log->depth += spmd_starts_threads(op);
    spmd_push_frame(flow, &parts->frame);
    enter_part(flow, parts);
}

void spmd_follow_sections(struct flow *flow, const struct spmd_op *op)
{
    follow_parts(flow, op, op->region_count, NULL);
}

bool spmd_unroll_parallel(struct flow *flow, const struct spmd_op *op)
{
    struct expr *bounds[3];
    for (uint32_t i = 0; i < COUNT_OF(bounds); i++) {
        bounds[i] = spmd_number_of(flow, op_operand(op, i), op);
        if (!expr_is_integer(bounds[i]) || bounds[i]->number < 0)
            return false;
    }
    int64_t distance = bounds[1]->number - bounds[0]->number;
    int64_t trips = distance > 0 && bounds[2]->number ? (distance - 1) / bounds[2]->number + 1 : 0;
    if (op_body(op, 0)->argument_count != 1 || !trips || trips > MOST_UNROLLED_ITERATIONS ||
        trips * flow->unrolled > MOST_UNROLLED_NESTED)
        return false;
    unsigned effects = 0;
    FOR_EACH_NESTED_OP (inner, op)
        effects |= spmd_effects_of(flow->graph, inner);
    if (!(effects & MAY_JOIN))
        return false;
    flow->unrolled *= (uint32_t)trips;
    spmd_record_control(flow, op, bounds[1]);
    follow_parts(flow, op, (uint32_t)trips, bounds[0]);
    return true;
}

void spmd_begin_iterations(struct flow *flow, const struct spmd_op *op)
{
    flow->log->depth += spmd_starts_threads(op);
}

void spmd_end_iterations(struct flow *flow, const struct frame *loop)
{
    if (!spmd_starts_threads(loop->op))
        return;
    flow->log->depth--;
    struct deed_range body = {loop->first_deed, flow->log->deeds.count};
    add_overlap(flow, (struct overlap){.first = body, .second = body, .rounds = loop->rounds});
}

/* ---- Tasks and locks ---- */

static struct region *enter_region(struct flow *flow, const struct spmd_op *op,
                                   void (*resume)(struct flow *flow, struct frame *frame))
{
    struct region *region = NEW(flow->arena, struct region);
    *region = (struct region){.frame = {.op = op, .resume = resume},
                              .lock = {op, flow->pool->count, flow->log->locks}};
    spmd_push_frame(flow, &region->frame);
    spmd_enter_block(flow, &region->frame, op_body(op, 0), NULL);
    return region;
}

static void leave_region(struct flow *flow, struct frame *frame)
{
    flow->frames.count--;
    flow->log->locks = ((struct region *)frame)->lock.outer;
    flow->has_ended |= ((struct region *)frame)->never_joins;
    frame->last_deed = flow->log->deeds.count;
    spmd_bind_results(flow, frame->op, spmd_yielded(flow, frame));
}

/* A task overlaps all that follows it up to the end of its barrier, and so all of the later rounds
 * of each cycle within that. */
static void leave_task(struct flow *flow, struct frame *frame)
{
    leave_region(flow, frame);
    flow->log->depth--;
    struct frame **frames = flow->frames.items;
    size_t inside = flow->frames.count;
    while (inside && !(frames[inside - 1]->op && frames[inside - 1]->op->kind == OP_TASK_BARRIER))
        inside--;
    if (inside == flow->frames.count)
        ((struct region *)frames[inside - 1])->never_joins |= flow->has_ended;
    flow->has_ended = false;
    struct overlap overlap = {.first = {frame->first_deed, frame->last_deed},
                              .second = {frame->last_deed, SIZE_MAX},
                              .rounds = NO_ROUNDS,
                              .until = inside ? frames[inside - 1] : NULL,
                              .is_of_loose_task = !inside};
    add_overlap(flow, overlap);
    for (size_t i = inside; i < flow->frames.count; i++) {
        overlap.second = (struct deed_range){frames[i]->first_deed, SIZE_MAX};
        overlap.rounds = frames[i]->rounds;
        overlap.until = frames[i];
        if (frames[i]->repeats)
            add_overlap(flow, overlap);
    }
}

void spmd_follow_spawn(struct flow *flow, const struct spmd_op *op)
{
    enter_region(flow, op, leave_task);
    flow->log->depth++;
    flow->log->locks = NULL;
}

void spmd_follow_task_barrier(struct flow *flow, const struct spmd_op *op)
{
    enter_region(flow, op, leave_region);
}

static bool may_be_polling(const struct flow *flow)
{
    for (size_t i = flow->frames.count; i--;) {
        const struct spmd_op *op = flow->frames.items[i]->op;
        if (op && (op->kind == OP_WHILE || spmd_starts_threads(op)))
            return op->kind == OP_WHILE;
    }
    return false;
}

void spmd_follow_atomic_region(struct flow *flow, const struct spmd_op *op)
{
    spmd_log_deed(flow,
                  (struct deed){.kind = may_be_polling(flow) ? DEED_WAIT : DEED_LOCK, .op = op});
    flow->log->locks = &enter_region(flow, op, leave_region)->lock;
}

void spmd_follow_new_event(struct flow *flow, const struct spmd_op *op)
{
    spmd_bind(flow, op_result(op, 0),
              spmd_fresh_expr(flow->pool, (struct expr_parts){.kind = EXPR_SYMBOL}));
}

void spmd_follow_event_wait(struct flow *flow, const struct spmd_op *op)
{
    spmd_log_deed(flow, (struct deed){.kind = DEED_WAIT, .op = op});
}
