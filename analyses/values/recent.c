#include "analyses/values/recent.h"

#include "analyses/values/range.h"

enum {
    MOST_WRITES = 40,
};

/* A list that is being thinned out. */
struct selection {
    struct recent_write writes[MOST_WRITES];
    uint32_t count;
    bool has_changed;
};

static const struct recent_write *prepend(struct expr_pool *pool, struct recent_write write,
                                          const struct recent_write *older)
{
    write.older = older;
    write.count = older ? older->count + 1 : 1;
    return spmd_copy(pool->arena, &write, sizeof write);
}

static void start_selection(struct selection *selection)
{
    selection->count = 0;
    selection->has_changed = false;
}

/* A NULL value drops the write. */
static void select_write(struct selection *selection, const struct recent_write *write,
                         struct expr *value)
{
    selection->has_changed |= value != write->value;
    if (!value)
        return;
    selection->writes[selection->count] = *write;
    selection->writes[selection->count++].value = value;
}

static const struct recent_write *finish_selection(struct expr_pool *pool,
                                                   struct selection *selection,
                                                   const struct recent_write *original)
{
    if (!selection->has_changed)
        return original;
    /* The oldest part of the list is shared, as far as it is unchanged. */
    const struct recent_write *nodes[MOST_WRITES];
    uint32_t count = 0;
    for (; original; original = original->older)
        nodes[count++] = original;
    const struct recent_write *list = NULL;
    while (selection->count &&
           nodes[count - 1]->address == selection->writes[selection->count - 1].address &&
           nodes[count - 1]->kind == selection->writes[selection->count - 1].kind &&
           nodes[count - 1]->bytes == selection->writes[selection->count - 1].bytes &&
           nodes[count - 1]->span.size == selection->writes[selection->count - 1].span.size &&
           nodes[count - 1]->value == selection->writes[selection->count - 1].value) {
        list = nodes[--count];
        selection->count--;
    }
    while (selection->count)
        list = prepend(pool, selection->writes[--selection->count], list);
    return list;
}

static struct expr *without_casts(struct expr *number)
{
    while (spmd_is_integer_cast(number) && spmd_is_exact(number))
        number = number->operands[0];
    return number;
}

/* `bytes` as a number of elements of that size, or NULL. */
static struct expr *in_elements(struct expr_pool *pool, struct expr *bytes, int64_t size)
{
    if (expr_is_integer(bytes))
        return bytes->number % size ? NULL : spmd_integer_expr(pool, 64, bytes->number / size);
    bool is_scaled = expr_is_scalar(bytes, OP_MULI) && expr_is_integer(bytes->operands[1]) &&
                     bytes->operands[1]->number == size;
    return is_scaled ? bytes->operands[0] : size == 1 ? bytes : NULL;
}

static bool is_known_less(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    if (expr_is_integer(first) && second->width)
        first = spmd_integer_expr(pool, second->width, first->number);
    if (expr_is_integer(second) && first->width &&
        sign_extend(second->number, first->width) == second->number)
        second = spmd_integer_expr(pool, first->width, second->number);
    return first->width && first->width == second->width &&
           (spmd_truth_of(pool, spmd_compare(pool, CMP_SLT, first, second)) == KNOWN_TRUE ||
            spmd_truth_of(pool, spmd_compare(pool, CMP_ULT, first, second)) == KNOWN_TRUE);
}

/* Whether the path shows that the index is below the count, as in `i < n` or `i <= n - 1`. */
static bool is_below(struct expr_pool *pool, struct expr *index, struct expr *count)
{
    if (is_known_less(pool, index, count) || is_known_less(pool, without_casts(index), count) ||
        is_known_less(pool, without_casts(index), without_casts(count)))
        return true;
    index = without_casts(index);
    if (expr_is_function(index, FUNCTION_LAST_VALUE))
        return is_below(pool, spmd_refine(pool, index->operands[0]), count);
    count = without_casts(count);
    if (count->width != index->width || !count->width)
        return false;
    if (expr_is_scalar(count, OP_ADDI) && count->operands[1]->low > 0 &&
        spmd_truth_of(pool, spmd_compare(pool, CMP_SLE, index, count->operands[0])) == KNOWN_TRUE)
        return true;
    struct scalar_op sum = {.kind = OP_ADDI};
    sum.operand_type = sum.result_type = spmd_integer_type(pool->context, count->width);
    struct expr *last =
        spmd_apply(pool, &sum, SCALAR_NO_WRAP,
                   (struct expr *[]){count, spmd_integer_expr(pool, count->width, -1)}, 2);
    return spmd_truth_of(pool, spmd_compare(pool, CMP_SLE, index, last)) == KNOWN_TRUE;
}

/* An element among the first ones of an array, which the write has filled. */
static struct expr *recall_element(struct expr_pool *pool, const struct recent_write *write,
                                   struct expr *address, int64_t size)
{
    bool is_inside = address->kind == EXPR_POINTER && address->operands[0] == write->address;
    if (!is_inside && address != write->address)
        return NULL;
    struct expr *offset = is_inside ? address->operands[1] : spmd_integer_expr(pool, 64, 0);
    if (expr_is_integer(offset) && write->span.size < UNBOUNDED)
        return NULL;
    struct expr *index = in_elements(pool, offset, size);
    struct expr *count = in_elements(pool, write->bytes, size);
    if (write->bytes != pool->undefined && (!index || !count || !is_below(pool, index, count)))
        return NULL;
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_READ,
                                                      .number = size,
                                                      .targets = write->value->targets,
                                                      OPERANDS(offset, write->value)});
}

struct expr *spmd_recall(struct expr_pool *pool, const struct recent_write *writes,
                         struct expr *address, int64_t size)
{
    for (const struct recent_write *write = writes; write; write = write->older) {
        if (write->kind != WRITE_OF_BYTES)
            continue;
        struct expr *element =
            write->bytes && size > 0 ? recall_element(pool, write, address, size) : NULL;
        if (element)
            return element;
        int64_t offset = 0;
        if (write->span.size == UNBOUNDED ||
            !spmd_is_constant_distance(address, write->address, &offset) || offset < 0 ||
            offset + size > write->span.size)
            continue;
        return size == write->span.size ? write->value
                                        : spmd_slice(pool, write->value, offset, size);
    }
    return NULL;
}

struct expr *spmd_recall_text(const struct recent_write *writes, const struct expr *address)
{
    int64_t offset = 0;
    for (const struct recent_write *write = writes; write; write = write->older)
        if (write->kind == WRITE_OF_STRING &&
            spmd_is_constant_distance(address, write->address, &offset) && !offset)
            return write->value;
    return NULL;
}

const struct recent_write *spmd_forget_writes(struct expr_pool *pool,
                                              const struct recent_write *writes, struct span span)
{
    struct selection selection;
    start_selection(&selection);
    for (const struct recent_write *write = writes; write; write = write->older)
        select_write(&selection, write,
                     spmd_spans_overlap(write->span, span) ? NULL : write->value);
    return finish_selection(pool, &selection, writes);
}

const struct recent_write *spmd_remember(struct expr_pool *pool, const struct recent_write *writes,
                                         struct recent_write write)
{
    if (writes && writes->count == MOST_WRITES) {
        /* Handles stay longest, since their identity is hardest to get back. */
        const struct recent_write *oldest = writes;
        for (const struct recent_write *other = writes; other; other = other->older)
            oldest = other->value->is_handle && !oldest->value->is_handle ? oldest : other;
        writes = spmd_forget_writes(pool, writes, oldest->span);
    }
    return prepend(pool, write, writes);
}

const struct recent_write *spmd_common_writes(struct expr_pool *pool,
                                              const struct recent_write *first,
                                              const struct recent_write *second,
                                              value_merger *merge, void *user)
{
    if (first == second)
        return first;
    struct selection selection;
    start_selection(&selection);
    for (const struct recent_write *write = first; write; write = write->older) {
        const struct recent_write *other = second;
        while (other && (other->address != write->address || other->bytes != write->bytes ||
                         other->kind != write->kind || !same_span(other->span, write->span)))
            other = other->older;
        struct expr *value = other && other->value == write->value ? write->value : NULL;
        select_write(&selection, write,
                     other && !value && merge ? merge(user, write->value, other->value) : value);
    }
    return finish_selection(pool, &selection, first);
}

const struct recent_write *spmd_writes_before(struct expr_pool *pool,
                                              const struct recent_write *writes, uint32_t id)
{
    struct selection selection;
    start_selection(&selection);
    for (const struct recent_write *write = writes; write; write = write->older)
        select_write(&selection, write,
                     write->address->newest < id && (!write->bytes || write->bytes->newest < id) &&
                             write->value->newest < id
                         ? write->value
                         : NULL);
    return finish_selection(pool, &selection, writes);
}
