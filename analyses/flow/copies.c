#include "analyses/flow/copies.h"

#include "analyses/values/range.h"
#include "support/checked.h"

enum {
    DEEPEST_INDEX = 12,
    MOST_FACTS_SEEN = 64,
    MOST_STORES = 256,
    LARGEST_ELEMENT = 1 << 16,
};

struct recent_write spmd_make_note(struct flow *flow, struct note note, struct expr *guard)
{
    struct expr *name = spmd_fresh_expr(
        flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                        .data = spmd_copy(flow->arena, &note, sizeof note)});
    return (struct recent_write){.kind = WRITE_OF_NOTE,
                                 .address = guard,
                                 .span = {.at = ANY_OFFSET, .size = 1},
                                 .bytes = name,
                                 .value = name};
}

struct contents *spmd_with_note(struct flow *flow, const struct contents *contents,
                                struct recent_write note)
{
    struct contents *noted = spmd_copy_contents(flow->pool, contents);
    noted->recent = spmd_remember(flow->pool, noted->recent, note);
    return noted;
}

void spmd_leave_note(struct flow *flow, struct object *object, struct recent_write note)
{
    const struct contents *contents = spmd_contents_of(&flow->memory, object);
    if (contents && !(contents->recent && contents->recent->value == note.value))
        spmd_set_contents(&flow->memory, object, spmd_with_note(flow, contents, note));
}

struct object *spmd_array_at(struct flow *flow, const struct expr *pointer)
{
    if (target_count(pointer->targets) != 1 || pointer->is_fleeting)
        return NULL;
    const struct target *target = pointer->targets->items;
    bool is_plain = !target->at.offset && !target->at.stride && !target->object->exposures &&
                    !target->object->is_raced && spmd_contents_of(&flow->memory, target->object);
    return is_plain ? target->object : NULL;
}

struct copying {
    struct flow *flow;
    const struct cycle *cycle;
    const struct expr *counter;
    VECTOR(struct column) stores;
    struct note note;
};

/* A number that is `first` in the first round, and grows by `step` in each. */
struct line {
    int64_t first;
    int64_t step;
};

static bool line_of_carried(const struct copying *copying, const struct expr *carried,
                            struct line *line)
{
    const struct expr *next = carried->operands[1];
    if (carried->data != copying->cycle || !expr_is_integer(carried->operands[0]))
        return false;
    *line = (struct line){carried->operands[0]->number, 1};
    if (carried == copying->counter)
        return true;
    if (!expr_is_scalar(next, OP_ADDI) || next->operands[0] != carried ||
        !expr_is_integer(next->operands[1]) || !(next->width == 64 || spmd_is_exact(next)))
        return false;
    line->step = next->operands[1]->number;
    return true;
}

static bool line_of(const struct copying *copying, const struct expr *number, struct line *line,
                    unsigned depth)
{
    *line = (struct line){number->number, 0};
    if (expr_is_integer(number))
        return true;
    if (number->kind == EXPR_CARRIED)
        return line_of_carried(copying, number, line);
    bool is_cast = spmd_is_integer_cast(number);
    if (!depth || number->kind != EXPR_SCALAR ||
        !(spmd_is_exact(number) || (number->width == 64 && !is_cast)) ||
        !line_of(copying, number->operands[0], line, depth - 1))
        return false;
    struct line other;
    if (is_cast || (number->tag != OP_ADDI && number->tag != OP_MULI) ||
        !line_of(copying, number->operands[1], &other, depth - 1))
        return is_cast;
    if (number->tag == OP_ADDI)
        return checked_add(line->first, other.first, &line->first) &&
               checked_add(line->step, other.step, &line->step);
    return !other.step && checked_multiply(line->first, other.first, &line->first) &&
           checked_multiply(line->step, other.first, &line->step);
}

/* Whether the accesses through an address go through an array from its first element on. */
static bool column_of(const struct copying *copying, const struct expr *address,
                      const struct spmd_type *type, struct column *column)
{
    struct line line;
    if (address->kind != EXPR_POINTER || address->is_fleeting ||
        address->operands[0]->newest >= copying->cycle->first_id ||
        !line_of(copying, address->operands[1], &line, DEEPEST_INDEX))
        return false;
    *column =
        (struct column){address->operands[0], spmd_array_at(copying->flow, address->operands[0]),
                        line.first,           line.step,
                        type->size,           NULL};
    return column->object && type->size > 0 && line.first >= 0 && line.step > 0 &&
           line.step <= LARGEST_ELEMENT && line.first <= line.step - type->size;
}

static bool are_apart(const struct column *first, const struct column *second)
{
    return first->object != second->object ||
           (first->base == second->base && first->stride == second->stride &&
            (first->offset + first->size <= second->offset ||
             second->offset + second->size <= first->offset));
}

/* The load of a number whose value the store converts and writes, or NULL. */
static const struct spmd_op *source_of(const struct spmd_op *store, struct copied_column *copied)
{
    const struct spmd_op *source = defining_op(op_operand(store, 0));
    while (source && spmd_op_table[source->kind].syntax == SYNTAX_CAST &&
           copied->conversion_count < MOST_CONVERSIONS) {
        copied->conversions[copied->conversion_count++] = source;
        source = defining_op(op_operand(source, 0));
    }
    if (!source || source->kind != OP_LLVM_LOAD)
        return NULL;
    copied->type = op_result(source, 0)->type;
    return tracked_width(copied->type) || copied->type->kind == TYPE_FLOAT ? source : NULL;
}

/* Returns false if the store may spoil what another has copied. */
static bool add_store(struct copying *copying, struct move move)
{
    struct copied_column copied = {0};
    if (!column_of(copying, move.to, op_operand(move.store, 0)->type, &copied.to))
        return false;
    for (size_t i = 0; i < copying->stores.count; i++)
        if (!are_apart(&copying->stores.items[i], &copied.to))
            return false;
    copied.to.value = move.value;
    PUSH(copying->flow->arena, copying->stores, copied.to);
    if (source_of(move.store, &copied) && column_of(copying, move.from, copied.type, &copied.from))
        PUSH(copying->flow->arena, copying->note.columns, copied);
    return true;
}

static bool writes_a_source(const struct copying *copying)
{
    for (size_t i = 0; i < copying->note.columns.count; i++)
        for (size_t j = 0; j < copying->stores.count; j++)
            if (copying->note.columns.items[i].from.object == copying->stores.items[j].object)
                return true;
    return false;
}

static struct expr *broadcast_in(struct flow *flow, const struct column *column,
                                 struct expr *rounds)
{
    const struct recent_write *write = spmd_contents_of(&flow->memory, column->object)->recent;
    for (; write; write = write->older) {
        const struct note *delivery = note_in(write, NOTE_OF_DELIVERY);
        if (delivery && delivery->buffer == column->base &&
            spmd_is_at_least(delivery->bytes, bytes_of_rounds(flow, rounds, column->stride)))
            return delivery->shared;
    }
    return NULL;
}

/* Notes are of use only where a root and the others go different ways. */
static bool is_under_test_of_rank(const struct flow *flow)
{
    const struct fact *fact = flow->pool->facts;
    for (unsigned seen = 0; fact && seen < MOST_FACTS_SEEN; seen++, fact = fact->outer)
        if (fact->kind == FACT_BRANCH && fact->condition->is_about_ranks)
            return true;
    return false;
}

static const struct spmd_block *round_of(const struct spmd_op *loop)
{
    return op_body(loop, loop->region_count - 1);
}

/* The test of a while loop is made once more than there are rounds, so it must not write. */
static bool is_plain(const struct spmd_op *op)
{
    if (op->kind == OP_LLVM_STORE)
        return op->block == round_of(op_parent(op));
    if (op->region_count)
        return (op->kind == OP_FOR || op->kind == OP_WHILE) && op->block == round_of(op_parent(op));
    return op_has_trait(op, PURE | TERMINATOR) || op->kind == OP_LLVM_LOAD;
}

struct moves *spmd_watch_moves(struct flow *flow, const struct spmd_op *loop)
{
    if (loop->kind == OP_PARALLEL || flow->scopes.count)
        return NULL;
    FOR_EACH_NESTED_OP (op, loop)
        if (op != loop && !is_plain(op))
            return NULL;
    return NEW(flow->arena, struct moves);
}

void spmd_add_moves(struct flow *flow, struct moves *moves, const struct spmd_op *loop)
{
    FOR_EACH_OP (op, round_of(loop)) {
        if (op->kind != OP_LLVM_STORE)
            continue;
        moves->is_incomplete |= moves->list.count == MOST_STORES;
        if (moves->is_incomplete)
            return;
        const struct spmd_op *load = source_of(op, &(struct copied_column){0});
        struct move move = {op, spmd_expr_of(flow, op_operand(op, 1)),
                            load ? spmd_expr_of(flow, op_operand(load, 0)) : NULL,
                            spmd_expr_of(flow, op_operand(op, 0))};
        PUSH(flow->arena, moves->list, move);
    }
}

static bool holds_multi_values(const struct contents *contents)
{
    for (size_t i = 0; i < part_count(contents); i++)
        if (part_at(contents, i)->value->is_varying)
            return true;
    return false;
}

/* If the store is the first to its object, nothing stays of the fields that all elements got. */
static void clear_array(const struct copying *copying, size_t store)
{
    struct flow *flow = copying->flow;
    struct object *object = copying->stores.items[store].object;
    const struct contents *contents = spmd_contents_of(&flow->memory, object);
    struct columns columns = {0};
    for (size_t i = 0; i < copying->stores.count; i++) {
        struct column column = copying->stores.items[i];
        if (column.object == object && i < store)
            return;
        if (column.object != object || column.value->is_varying || column.value->is_fleeting ||
            !spmd_is_whole_column(flow, &column, copying->note.rounds))
            continue;
        column.value = spmd_both(flow->pool, column.value, copying->note.rounds);
        PUSH(flow->arena, columns, column);
    }
    if (columns.count && !contents->is_many && holds_multi_values(contents))
        spmd_set_contents(&flow->memory, object, spmd_replace_columns(flow, contents, &columns));
}

static void leave_notes(const struct copying *copying)
{
    struct flow *flow = copying->flow;
    struct recent_write note =
        spmd_make_note(flow, copying->note, spmd_truth_expr(flow->pool, true));
    for (size_t i = 0; i < copying->note.columns.count; i++) {
        struct copied_column *column = &copying->note.columns.items[i];
        column->shared = broadcast_in(flow, &column->from, copying->note.rounds);
        spmd_leave_note(flow, column->from.object, note);
        spmd_leave_note(flow, column->to.object, note);
    }
}

void spmd_conclude_moves(struct flow *flow, const struct moves *moves, const struct cycle *cycle,
                         const struct expr *counter, struct expr *rounds)
{
    struct copying copying = {flow, cycle, counter, .note = {NOTE_OF_COPY, .rounds = rounds}};
    if (moves->is_incomplete || rounds->is_fleeting)
        return;
    for (size_t i = 0; i < moves->list.count; i++)
        if (!add_store(&copying, moves->list.items[i]))
            return;
    for (size_t i = 0; i < copying.stores.count && !rounds->is_varying; i++)
        clear_array(&copying, i);
    if (copying.note.columns.count && !writes_a_source(&copying) && is_under_test_of_rank(flow))
        leave_notes(&copying);
}
