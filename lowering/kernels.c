/* Finds kernels, and spells the test that their buffers lie apart. */
#include "lowering/kernels.h"

#include "lowering/memref.h"
#include "lowering/threads.h"

#include <inttypes.h>

/* An argument of a function, or a value from outside a loop. */
static bool is_given_to(const struct spmd_op *root, const struct spmd_value *memref)
{
    if (op_is_function(root))
        return memref->is_argument && memref->block == op_body(root, 0);
    return !spmd_is_defined_in(root, memref);
}

static bool note_access(struct kernel *kernel, const struct spmd_op *root,
                        const struct spmd_value *memref, bool is_written)
{
    if (!is_given_to(root, memref) || !spmd_is_strided_memref(memref->type) ||
        memref->type->layout || memref->type->element->size <= 0)
        return false;
    uint32_t position = 0;
    while (position < kernel->buffer_count && kernel->buffers[position].memref != memref)
        position++;
    if (position == MOST_KERNEL_BUFFERS)
        return false;
    if (position == kernel->buffer_count)
        kernel->buffers[kernel->buffer_count++].memref = memref;
    kernel->buffers[position].is_written |= is_written;
    return true;
}

static bool find_buffers(const struct spmd_op *root, struct kernel *kernel)
{
    *kernel = (struct kernel){0};
    bool has_loop = root->kind == OP_PARALLEL;
    bool has_store = false;
    FOR_EACH_NESTED_OP (op, root) {
        if (spmd_starts_threads(op))
            return false;
        bool is_store = op->kind == OP_STORE;
        bool is_loop = op->kind == OP_FOR || op->kind == OP_PARALLEL || op->kind == OP_WHILE;
        bool is_control = is_loop || op->kind == OP_IF || op->kind == OP_INDEX_SWITCH;
        if (is_store || op->kind == OP_LOAD) {
            if (!note_access(kernel, root, op_operand(op, is_store), is_store))
                return false;
        } else if (!is_control && !op_has_trait(op, PURE | TERMINATOR)) {
            return false;
        }
        has_loop |= is_loop;
        has_store |= is_store;
    }
    return has_loop && has_store && kernel->buffer_count > 1;
}

bool spmd_find_kernel(const struct spmd_op *function, struct kernel *kernel)
{
    return find_buffers(function, kernel) && !function_type(function)->is_variadic;
}

bool spmd_find_loop_kernel(const struct emitter *emitter, const struct spmd_op *loop,
                           struct kernel *kernel)
{
    if (!find_buffers(loop, kernel))
        return false;
    uint32_t variables = 0;
    for (size_t i = 0; i < emitter->variables.count; i++)
        for (uint32_t j = 0; j < kernel->buffer_count; j++)
            variables += emitter->variables.items[i] == kernel->buffers[j].memref;
    return variables == kernel->buffer_count;
}

/* The address and the bytes. As a double, the product cannot overflow. */
static const char *spell_extent(struct emitter *emitter, const struct spmd_value *memref)
{
    struct spmd_text text = {.arena = emitter->arena};
    spmd_append_format(&text, "%s, %" PRId64 ".0", spmd_spell_data(emitter, memref),
                       memref->type->element->size);
    for (uint32_t axis = 0; axis < memref->type->rank; axis++)
        spmd_append_format(&text, " * %s",
                           spmd_spell_amount(emitter, spmd_held_size(emitter, memref, axis)));
    return spmd_finish_text(&text);
}

const char *spmd_spell_apartness(struct emitter *emitter, const struct kernel *kernel)
{
    struct spmd_text text = {.arena = emitter->arena};
    const struct kernel_buffer *end = kernel->buffers + kernel->buffer_count;
    for (const struct kernel_buffer *one = kernel->buffers; one < end; one++)
        for (const struct kernel_buffer *other = one + 1; other < end; other++)
            if (one->is_written || other->is_written)
                spmd_append_format(&text, "%sspmd_are_apart(%s, %s)", text.length ? " && " : "",
                                   spell_extent(emitter, one->memref),
                                   spell_extent(emitter, other->memref));
    return spmd_finish_text(&text);
}
