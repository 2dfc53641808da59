/* memref.alloc, memref.dealloc and both allocas.
 *
 * An alloca lasts until its function returns, and gives new memory each time that it runs. It is a
 * C array where that comes to the same and fits the stack, and otherwise a block on the heap. */
#include "lowering/memref.h"
#include "lowering/threads.h"

#include "support/checked.h"

#include <inttypes.h>

enum {
    LARGEST_ARRAY = 256 * 1024,
    LARGEST_FRAME = 1024 * 1024,
    LONGEST_VIEW_CHAIN = 8,
};

bool spmd_only_accesses(const struct spmd_use *use)
{
    switch (use->op->kind) {
    case OP_STORE:
    case OP_LLVM_STORE:
        return use != &use->op->operands[0];
    case OP_LOAD:
    case OP_LLVM_LOAD:
    case OP_COPY:
    case OP_DIM:
    case OP_PRINT:
        return true;
    default:
        return op_has_trait(use->op, COLLECTIVE | MESSAGE | COMPLETES) && spmd_is_blocking(use->op);
    }
}

static bool is_in_later_task(const struct emitter *emitter, const struct spmd_op *user,
                             const struct spmd_op *definition)
{
    struct threads *threads = emitter->threads;
    return threads && spmd_find_ancestor(&threads->spawns, user) !=
                          spmd_find_ancestor(&threads->spawns, definition);
}

/* Whether the address might be used once the block that defines it has ended. */
static bool may_escape(const struct emitter *emitter, const struct spmd_value *address,
                       int views_left)
{
    FOR_EACH_USE (use, address) {
        bool is_view = op_has_trait(use->op, VIEW);
        if (is_in_later_task(emitter, use->op, address->op))
            return true;
        if (is_view ? !views_left || may_escape(emitter, op_result(use->op, 0), views_left - 1)
                    : !spmd_only_accesses(use))
            return true;
    }
    return false;
}

/* Whether an alloca might be used after the C function that it stands in has returned. */
static bool is_shared(const struct emitter *emitter, const struct spmd_op *op)
{
    return emitter->threads && emitter->threads->frame->shares_allocas &&
           may_escape(emitter, op_result(op, 0), LONGEST_VIEW_CHAIN);
}

int64_t spmd_wanted_alignment(const struct spmd_op *op, int64_t least)
{
    const struct spmd_attr *written = op_attr(op, "alignment");
    int64_t alignment = least;
    while (written && alignment < written->integer && alignment < INT32_MAX)
        alignment *= 2;
    return alignment;
}

static int64_t alignment_of(const struct emitter *emitter, const struct spmd_op *op)
{
    bool holds_any_type =
        emitter->puns_types || op->kind == OP_LLVM_ALLOCA || op_attr(op, "alignment");
    return holds_any_type ? spmd_wanted_alignment(op, MALLOC_ALIGNMENT) : 1;
}

/* Returns false where the alloca cannot be an array. Zeroed, so that no compiler warns of a read.
 */
static bool emit_array(struct emitter *emitter, const struct spmd_op *op, const char *element,
                       int64_t length, int64_t element_size)
{
    struct c_function *function = &emitter->function;
    const struct spmd_value *result = op_result(op, 0);
    bool outlives_block = function->depth && may_escape(emitter, result, LONGEST_VIEW_CHAIN);
    int64_t bytes = 0;
    if (length < 0 || !checked_multiply(length, element_size, &bytes) || bytes > LARGEST_ARRAY ||
        function->stack_bytes + bytes > LARGEST_FRAME || (outlives_block && function->loop_depth) ||
        is_shared(emitter, op))
        return false;
    function->stack_bytes += bytes;
    int64_t alignment = alignment_of(emitter, op);
    const char *line =
        FORMAT(emitter, "%s%s[%" PRId64 "] = {0};",
               alignment > 1 ? FORMAT(emitter, "_Alignas(%" PRId64 ") ", alignment) : "",
               spmd_spell_declaration(emitter, element, spmd_name_variable(emitter, result)),
               length ? length : 1);
    if (outlives_block)
        spmd_append_format(&function->prologue, "    %s\n", line);
    else
        spmd_emit_line(emitter, "%s", line);
    return true;
}

static const char *spell_heap_memory(struct emitter *emitter, const struct spmd_op *op,
                                     const char *count, const char *element_size)
{
    const struct target *allocator = c_value_of(emitter, op_result(op, 0))->allocator;
    if (allocator)
        return FORMAT(emitter, "spmd_%s_new(%s, %s)", allocator->name, count, element_size);
    int64_t alignment = alignment_of(emitter, op);
    const char *memory = alignment > MALLOC_ALIGNMENT
                             ? FORMAT(emitter, "spmd_new_aligned(%s, %s, %" PRId64 ")", count,
                                      element_size, alignment)
                             : FORMAT(emitter, "spmd_new(%s, %s)", count, element_size);
    if (op->kind == OP_ALLOC)
        return memory;
    if (is_shared(emitter, op))
        return spmd_spell_shared_block(emitter, memory);
    struct c_function *function = &emitter->function;
    const char *blocks = spmd_name_helper(emitter, op_result(op, 0), "blocks");
    spmd_append_format(&function->prologue, "    spmd_blocks %s = NULL;\n", blocks);
    PUSH(emitter->arena, function->block_lists, blocks);
    if (function->loop_depth && !may_escape(emitter, op_result(op, 0), LONGEST_VIEW_CHAIN))
        spmd_emit_line(emitter, "spmd_release_blocks(&%s);", blocks);
    return FORMAT(emitter, "spmd_keep_block(&%s, %s)", blocks, memory);
}

static void emit_pointer_alloca(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_type *element = op_attr(op, "elem_type")->type;
    if (element->size < 0) {
        spmd_refuse_op(emitter, "the size of '%s' is unknown",
                       spmd_spell_ir_type(emitter, element));
        return;
    }
    struct amount count = spmd_amount_of(emitter, op_operand(op, 0));
    int64_t bytes = 0;
    if (!count.text && checked_multiply(count.factor, element->size, &bytes) &&
        emit_array(emitter, op, "unsigned char", bytes, 1))
        return;
    spmd_emit_variable(emitter, op_result(op, 0),
                       spell_heap_memory(emitter, op, spmd_spell_amount(emitter, count),
                                         FORMAT(emitter, "%" PRId64, element->size)));
}

/* Negative and overflowing sizes stop the program. */
static struct amount checked_product(struct emitter *emitter, struct amount left,
                                     struct amount right)
{
    bool is_trivial = (!left.text && left.factor == 1) || (!right.text && right.factor == 1);
    if (is_trivial || (!left.text && !right.text))
        return spmd_multiply_amounts(emitter, left, right);
    return (struct amount){1,
                           FORMAT(emitter, "spmd_product(%s, %s)", spmd_spell_amount(emitter, left),
                                  spmd_spell_amount(emitter, right))};
}

/* Reads sizes, offset and strides from the type and the operands, which come in that order.
 * Returns a number of elements that holds them all. */
static const char *measure(struct emitter *emitter, const struct spmd_op *op,
                           struct memref_parts *parts)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    uint32_t operand = 0;
    struct amount count = constant_amount(1);
    for (uint32_t i = 0; i < type->rank; i++) {
        parts->sizes[i] = needs_size(type, i) ? spmd_amount_of(emitter, op_operand(op, operand++))
                                              : constant_amount(type->shape[i]);
        count = checked_product(emitter, count, parts->sizes[i]);
    }
    if (!type->layout)
        return spmd_spell_amount(emitter, count);
    struct amount_sum extent = {.constant = 1};
    for (uint32_t i = 0; i <= type->rank; i++) {
        int64_t written = i ? type->layout->integers[i - 1] : type->layout->integer;
        struct amount *part = i ? &parts->strides[i - 1] : &parts->offset;
        if (written == DYNAMIC && operand < op->operand_count)
            *part = spmd_amount_of(emitter, op_operand(op, operand++));
        else if (written >= 0)
            *part = constant_amount(written);
        else
            spmd_refuse_op(emitter,
                           "a stride or offset of this allocation is negative or not given");
        spmd_add_amount(emitter, &extent,
                        i ? checked_product(emitter, parts->sizes[i - 1], *part) : *part);
    }
    return spmd_spell_sum(emitter, &extent);
}

void spmd_emit_allocation(struct emitter *emitter, const struct spmd_op *op)
{
    if (op->kind == OP_LLVM_ALLOCA) {
        emit_pointer_alloca(emitter, op);
        return;
    }
    const struct spmd_type *type = op_result(op, 0)->type;
    const char *element = spmd_spell_stored_type(emitter, type->element);
    if (op->kind == OP_ALLOCA && !type->layout &&
        emit_array(emitter, op, element, spmd_memref_elements(type), type->element->size))
        return;
    struct memref_parts parts = {0};
    const char *count = measure(emitter, op, &parts);
    parts.data = spell_heap_memory(emitter, op, count, FORMAT(emitter, "sizeof(%s)", element));
    if (parts.offset.factor)
        parts.data = FORMAT(emitter, "(%s)%s + %s", spmd_spell_pointer_to(emitter, element),
                            parts.data, spmd_spell_amount(emitter, parts.offset));
    spmd_emit_memref(emitter, op_result(op, 0), &parts);
}

void spmd_emit_deallocation(struct emitter *emitter, const struct spmd_op *op)
{
    const struct target *deallocator = c_value_of(emitter, op_operand(op, 0))->deallocator;
    const char *base = spmd_spell_base(emitter, op_operand(op, 0));
    if (deallocator)
        spmd_emit_line(emitter, "spmd_%s_delete(%s);", deallocator->name, base);
    else
        spmd_emit_line(emitter, "free(%s);", base);
}
