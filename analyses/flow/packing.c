#include "analyses/flow/packing.h"

#include "analyses/flow/copies.h"
#include "analyses/values/varying.h"

enum {
    PARTLY_NULL_KEY = 4,
};

struct kept_array {
    const struct kept_array *next;
    struct expr *is_root;
    struct column original; /* Any of the root's columns. */
    struct columns columns; /* Of the other processes. */
    /* If the root and the others each allocated their own: */
    struct expr *pointers[2]; /* As the two arms have it. */
    struct expr *pointer;
};

static const struct recent_write *writes_of(const struct contents *contents)
{
    return contents ? contents->recent : NULL;
}

static bool holds_under(const struct recent_write *note, const struct expr *condition)
{
    return guard_of(note) == condition || guard_of(note)->kind == EXPR_CONSTANT;
}

static bool has_note(const struct contents *contents, const struct expr *name,
                     const struct expr *condition)
{
    for (const struct recent_write *write = writes_of(contents); write; write = write->older)
        if (write->value == name && holds_under(write, condition))
            return true;
    return false;
}

/* The pointer on the processes where the condition holds. */
static struct expr *pointer_under(struct flow *flow, struct expr *pointer, struct expr *condition)
{
    struct path_mark path = spmd_mark_path(flow->pool);
    spmd_assume_quietly(flow->pool, condition);
    pointer = spmd_refine(flow->pool, pointer);
    spmd_retract(flow->pool, path);
    return pointer;
}

void spmd_note_sending(struct flow *flow, struct expr *buffer, struct expr *shared,
                       struct expr *is_root)
{
    buffer = pointer_under(flow, buffer, is_root);
    struct object *object = spmd_array_at(flow, buffer);
    const struct recent_write *write =
        object ? writes_of(spmd_contents_of(&flow->memory, object)) : NULL;
    for (; write; write = write->older) {
        const struct note *copy = note_in(write, NOTE_OF_COPY);
        if (!copy || !holds_under(write, is_root))
            continue;
        struct note sending = *copy;
        sending.kind = NOTE_OF_SENDING;
        sending.shared = shared;
        sending.buffer = buffer;
        struct recent_write note = spmd_make_note(flow, sending, is_root);
        for (size_t i = 0; i < copy->columns.count; i++) {
            struct object *source = copy->columns.items[i].from.object;
            if (has_note(spmd_contents_of(&flow->memory, source), write->value, is_root))
                spmd_leave_note(flow, source, note);
        }
    }
}

void spmd_note_delivery(struct flow *flow, struct expr *buffer, struct expr *bytes,
                        struct expr *shared)
{
    struct object *object = spmd_array_at(flow, buffer);
    struct note delivery = {NOTE_OF_DELIVERY, .shared = shared, .buffer = buffer, .bytes = bytes};
    bool is_scalar = expr_is_integer(bytes) && bytes->number <= (int64_t)sizeof(int64_t);
    if (object && !is_scalar && !bytes->is_fleeting && !flow->scopes.count)
        spmd_leave_note(flow, object,
                        spmd_make_note(flow, delivery, spmd_truth_expr(flow->pool, true)));
}

static struct change *change_of(const struct changes *changes, const struct object *object)
{
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].object == object)
            return &changes->items[i];
    return NULL;
}

/* The two arms of a test for the root. */
struct meeting {
    struct flow *flow;
    struct expr *is_root;
    bool is_root_first;
    const struct changes *roots;
    const struct changes *others;
};

/* Returns false unless the condition may be a test for the root. */
static bool open_meeting(struct meeting *meeting, struct flow *flow, struct expr *condition,
                         const struct changes *then, const struct changes *otherwise)
{
    bool is_first = condition->kind != EXPR_NOT;
    *meeting = (struct meeting){flow, is_first ? condition : condition->operands[0], is_first,
                                is_first ? then : otherwise, is_first ? otherwise : then};
    return condition->is_about_ranks && expr_is_scalar(meeting->is_root, OP_CMPI) &&
           !flow->scopes.count;
}

void spmd_keep_packings(struct flow *flow, struct expr *condition, const struct changes *then,
                        const struct changes *otherwise, struct changes *merged)
{
    struct meeting meeting;
    if (!open_meeting(&meeting, flow, condition, then, otherwise))
        return;
    for (size_t i = 0; i < meeting.roots->count; i++) {
        const struct change *change = &meeting.roots->items[i];
        for (const struct recent_write *write = writes_of(change->after); write;
             write = write->older) {
            if (!note_in(write, NOTE_OF_COPY) || !holds_under(write, meeting.is_root))
                continue;
            struct change *kept = change_of(merged, change->object);
            struct recent_write note = *write;
            note.address = meeting.is_root;
            if (!has_note(kept->after, note.value, meeting.is_root))
                kept->after = spmd_with_note(flow, kept->after, note);
        }
    }
}

static bool is_laid_out_like(const struct column *first, const struct column *second)
{
    return first->offset == second->offset && first->stride == second->stride &&
           first->size == second->size;
}

static struct expr *convert(struct flow *flow, const struct copied_column *copy, struct expr *value)
{
    value = spmd_retype(flow->pool, value, tracked_width(copy->type));
    for (uint32_t i = copy->conversion_count; i-- > 0;) {
        struct scalar_op conversion = spmd_decode_scalar(copy->conversions[i]);
        value = spmd_apply(flow->pool, &conversion, 0, &value, 1);
    }
    return value;
}

static bool undoes(struct flow *flow, const struct copied_column *unpacked,
                   const struct copied_column *packed)
{
    if (!is_laid_out_like(&packed->to, &unpacked->from) ||
        !is_laid_out_like(&packed->from, &unpacked->to))
        return false;
    struct expr *any = spmd_fresh_expr(
        flow->pool, (struct expr_parts){.kind = EXPR_SYMBOL, .width = tracked_width(packed->type)});
    return convert(flow, unpacked, convert(flow, packed, any)) == any;
}

/* The column of the root's object that went into the unpacked one, or NULL. */
static const struct column *original_in(const struct meeting *meeting, const struct change *roots,
                                        const struct copied_column *unpacked, struct expr *rounds)
{
    for (const struct recent_write *write = writes_of(roots->after); write; write = write->older) {
        const struct note *sending = note_in(write, NOTE_OF_SENDING);
        if (!sending || sending->shared != unpacked->shared ||
            guard_of(write) != meeting->is_root ||
            spmd_merge_values(meeting->flow->pool, meeting->is_root, sending->rounds, rounds) !=
                rounds)
            continue;
        for (size_t i = 0; i < sending->columns.count; i++) {
            const struct copied_column *packed = &sending->columns.items[i];
            if (packed->from.object == roots->object && packed->to.base == sending->buffer &&
                undoes(meeting->flow, unpacked, packed))
                return &packed->from;
        }
    }
    return NULL;
}

/* Either all processes had the array before the branch, or each arm allocated its own. Then every
 * other pointer to the two comes out of the branch as a multi-value. */
static const struct column *original_of(const struct meeting *meeting, const struct change *others,
                                        const struct copied_column *unpacked, struct expr *rounds)
{
    if (others->before) {
        const struct change *roots = change_of(meeting->roots, others->object);
        struct change unchanged = {others->object, others->before, others->before};
        const struct column *original =
            original_in(meeting, roots ? roots : &unchanged, unpacked, rounds);
        return original && original->base == unpacked->to.base ? original : NULL;
    }
    for (size_t i = 0; i < meeting->roots->count; i++) {
        const struct change *roots = &meeting->roots->items[i];
        const struct column *original =
            roots->before ? NULL : original_in(meeting, roots, unpacked, rounds);
        if (original && !change_of(meeting->others, roots->object) &&
            !change_of(meeting->roots, others->object))
            return original;
    }
    return NULL;
}

static void make_pointer(const struct meeting *meeting, struct kept_array *array)
{
    struct flow *flow = meeting->flow;
    struct expr *roots = array->original.base;
    struct expr *others = array->columns.items[0].base;
    struct expr_parts parts = {.kind = EXPR_SYMBOL,
                               .data = &spmd_unsized_allocation,
                               .targets =
                                   spmd_join_targets(flow->arena, roots->targets, others->targets)};
    if (!spmd_is_allocated(roots)) {
        if (!flow->partly_null)
            flow->partly_null = spmd_new_object(&flow->memory, PARTLY_NULL_KEY)->start;
        parts.data = NULL;
        parts.targets = spmd_join_targets(flow->arena, parts.targets, flow->partly_null);
    }
    array->pointers[!meeting->is_root_first] = roots;
    array->pointers[meeting->is_root_first] = others;
    array->pointer = spmd_fresh_expr(flow->pool, parts);
}

/* NULL unless the loop of the note has unpacked some columns into the object. */
static struct kept_array *kept_array_of(const struct meeting *meeting, const struct change *others,
                                        const struct note *copy)
{
    struct flow *flow = meeting->flow;
    struct kept_array array = {.is_root = meeting->is_root};
    for (size_t i = 0; i < copy->columns.count; i++) {
        const struct copied_column *unpacked = &copy->columns.items[i];
        if (!unpacked->shared || unpacked->to.object != others->object ||
            !spmd_is_whole_column(flow, &unpacked->to, copy->rounds))
            continue;
        const struct column *original = original_of(meeting, others, unpacked, copy->rounds);
        if (!original || (array.columns.count && original->base != array.original.base))
            continue;
        array.original = *original;
        PUSH(flow->arena, array.columns, unpacked->to);
        LAST(array.columns).value = spmd_both(flow->pool, copy->rounds, unpacked->shared);
    }
    if (!array.columns.count)
        return NULL;
    if (!others->before)
        make_pointer(meeting, &array);
    return spmd_copy(flow->arena, &array, sizeof array);
}

static bool is_listed(const struct kept_array *arrays, const struct object *original)
{
    while (arrays && arrays->original.object != original)
        arrays = arrays->next;
    return arrays != NULL;
}

const struct kept_array *spmd_find_kept_arrays(struct flow *flow, struct expr *condition,
                                               const struct changes *then,
                                               const struct changes *otherwise)
{
    struct meeting meeting;
    const struct kept_array *arrays = NULL;
    if (!open_meeting(&meeting, flow, condition, then, otherwise))
        return NULL;
    for (size_t i = 0; i < meeting.others->count; i++) {
        const struct change *change = &meeting.others->items[i];
        struct kept_array *array = NULL;
        for (const struct recent_write *write = writes_of(change->after);
             write && !array && !change->after->is_many; write = write->older)
            if (note_in(write, NOTE_OF_COPY) && guard_of(write)->kind == EXPR_CONSTANT)
                array = kept_array_of(&meeting, change, note_in(write, NOTE_OF_COPY));
        if (array && !is_listed(arrays, array->original.object)) {
            array->next = arrays;
            arrays = array;
        }
    }
    return arrays;
}

struct expr *spmd_merge_kept_pointers(const struct kept_array *arrays, const struct expr *then,
                                      const struct expr *otherwise)
{
    for (; arrays; arrays = arrays->next)
        if (arrays->pointers[0] == then && arrays->pointers[1] == otherwise)
            return arrays->pointer;
    return NULL;
}

struct expr *spmd_compare_partly_null(struct flow *flow, const struct spmd_op *op,
                                      struct expr *first, struct expr *second)
{
    if (!flow->partly_null || (!spmd_share_object(first->targets, flow->partly_null) &&
                               !spmd_share_object(second->targets, flow->partly_null)))
        return NULL;
    return spmd_seed_expr(flow->pool, SEED_ADDRESS, op, 1, NULL);
}

/* Where two objects are taken for one, nothing says that their other parts are equal. */
static struct contents *settle(struct flow *flow, const struct kept_array *array,
                               const struct contents *contents, bool keeps_fill)
{
    struct contents *apart = spmd_copy_contents(flow->pool, contents);
    apart->recent = NULL;
    for (size_t i = 0; array->pointer && i < part_count(apart); i++) {
        struct cell *part = part_at(apart, i);
        if (part->value->kind != EXPR_UNDEFINED && !(keeps_fill && i == apart->cells.count))
            part->value = spmd_give_up_on(flow->pool, array->is_root, part->value->targets);
    }
    return spmd_replace_columns(flow, apart, &array->columns);
}

void spmd_settle_kept_arrays(struct flow *flow, const struct kept_array *arrays,
                             struct changes *merged)
{
    for (; arrays; arrays = arrays->next) {
        struct change *roots = change_of(merged, arrays->original.object);
        struct change *others = change_of(merged, arrays->columns.items[0].object);
        bool are_zeroed = expr_is_zero(roots->after->layers.items[0].value) &&
                          expr_is_zero(others->after->layers.items[0].value);
        others->after = settle(flow, arrays, others->after, are_zeroed);
        if (roots != others)
            roots->after = settle(flow, arrays, roots->after, are_zeroed);
    }
}
