/* Streams: what a cast gives, and where operations must have been put on them. */
#include "analyses/externals.h"
#include "lowering/memref.h"

bool spmd_may_use_cuda(const struct spmd_string *name)
{
    return !spmd_find_external(name) || !strncmp(name->text, "cuda", strlen("cuda"));
}

/* A buffer is a variable that holds a stream, or the stream itself. Where it cannot have come from
 * CUDA it only stands for one, and its operations have none. */
const char *spmd_spell_stream(struct emitter *emitter, const struct spmd_value *buffer)
{
    const struct spmd_type *element = buffer->type->element;
    const struct spmd_op *origin = defining_op(buffer);
    if (emitter->entry && !emitter->may_call_cuda)
        return "NULL";
    if (buffer->type->kind == TYPE_MEMREF &&
        (element->kind == TYPE_MEMREF || element->size == sizeof(int64_t)))
        return FORMAT(emitter, "spmd_stream_in(%s)", spmd_spell_data(emitter, buffer));
    if (origin && (origin->kind == OP_ALLOC || origin->kind == OP_ALLOCA))
        return "NULL";
    return spmd_spell_data(emitter, buffer);
}

void spmd_emit_stream_flush(struct emitter *emitter, const struct spmd_op *external)
{
    for (uint32_t model = 0; model < MAX_MODELS && emitter->uses_streams; model++) {
        const struct target *target = emitter->targets[model];
        if (!(emitter->used_models >> model & 1) || !target->has_streams)
            continue;
        const char *statement = target->before_external(spmd_symbol_name(external));
        if (statement)
            spmd_emit_line(emitter, "%s", statement);
        return;
    }
}
