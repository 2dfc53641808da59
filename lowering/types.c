/* The C type of each IR type. An integer of any width is held sign-extended, but an i1 as a bool.
 */
#include "ir/print.h"
#include "lowering/memref.h"

#include <inttypes.h>

static const char *const handle_names[] = {
    [HANDLE_COMM] = "spmd_comm",         [HANDLE_COMM_CONFIG] = "spmd_config",
    [HANDLE_ERROR] = "int32_t",          [HANDLE_REQUEST] = "spmd_request",
    [HANDLE_STATUS] = "spmd_status",     [HANDLE_STREAM] = "spmd_stream",
    [HANDLE_DATATYPE] = "spmd_datatype", [HANDLE_REDUCE_OP] = "spmd_reduction",
    [HANDLE_GROUP] = "spmd_group",       [HANDLE_EVENT] = "spmd_event",
    [HANDLE_MATRIX] = "spmd_tiled",      [HANDLE_VECTOR] = "spmd_tiled",
};

static const char *const integers_by_size[] = {
    [1] = "int8_t", [2] = "int16_t", [4] = "int32_t", [8] = "int64_t"};

const char *spmd_spell_ir_type(struct emitter *emitter, const struct spmd_type *type)
{
    struct spmd_text text = {.arena = emitter->arena};
    spmd_append_type(&text, type);
    return spmd_finish_text(&text);
}

const char *spmd_spell_pointer_to(struct emitter *emitter, const char *type)
{
    return spmd_spell_declaration(emitter, type, "*");
}

static const char *refuse_type(struct emitter *emitter, const struct spmd_type *type)
{
    spmd_refuse_op(emitter, "the type '%s' cannot be compiled to C",
                   spmd_spell_ir_type(emitter, type));
    return NULL;
}

/* Tags have a name space of their own, and no header has one that starts like these. */
static const char *declare_struct(struct emitter *emitter, const char *hint,
                                  struct spmd_text *members, bool is_packed)
{
    const char *tag = FORMAT(emitter, "struct %s%zu", hint, emitter->type_names.count);
    spmd_append_format(&emitter->types, "%s {\n%s}%s;\n\n", tag, spmd_finish_text(members),
                       is_packed ? " __attribute__((packed))" : "");
    return tag;
}

static void add_member(struct emitter *emitter, struct spmd_text *members, const char *type,
                       const char *name)
{
    spmd_append_format(members, "    %s;\n", spmd_spell_declaration(emitter, type, name));
}

static const char *declare_memref(struct emitter *emitter, const struct spmd_type *type)
{
    if (!spmd_is_strided_memref(type))
        return refuse_type(emitter, type);
    const char *element = spmd_spell_stored_type(emitter, type->element);
    if (!spmd_has_descriptor(type))
        return spmd_spell_pointer_to(emitter, element);
    struct spmd_text members = {.arena = emitter->arena};
    add_member(emitter, &members, element, "*data");
    if (needs_offset(type))
        add_member(emitter, &members, "int64_t", "offset");
    for (uint32_t i = 0; i < type->rank; i++) {
        if (needs_size(type, i))
            add_member(emitter, &members, "int64_t", FORMAT(emitter, "size%u", i));
        if (needs_stride(type, i))
            add_member(emitter, &members, "int64_t", FORMAT(emitter, "stride%u", i));
    }
    return declare_struct(emitter, "memref", &members, false);
}

static const char *declare_aggregate(struct emitter *emitter, const struct spmd_type *type)
{
    if (type->size < 0)
        return refuse_type(emitter, type);
    struct spmd_text members = {.arena = emitter->arena};
    if (type->size == 0) {
        /* C has no empty struct. Nothing reads or writes this byte in the program's memory. */
        add_member(emitter, &members, "char", "nothing");
        return declare_struct(emitter, "empty", &members, false);
    }
    if (type->kind == TYPE_ARRAY) {
        add_member(emitter, &members, spmd_spell_stored_type(emitter, type->element),
                   FORMAT(emitter, "items[%" PRId64 "]", type->length));
        return declare_struct(emitter, "array", &members, false);
    }
    for (uint32_t i = 0; i < type->member_count; i++) {
        const struct spmd_type *member = type->members[i];
        if (member->size)
            add_member(emitter, &members, spmd_spell_stored_type(emitter, member),
                       FORMAT(emitter, "member%u", i));
        else if (member->alignment > 1 && !type->is_packed)
            return refuse_type(emitter, type);
    }
    return declare_struct(emitter, "record", &members, type->is_packed);
}

/* NULL for a type that needs a declaration, or has no C form. */
static const char *plain_type(const struct spmd_type *type)
{
    if (type_is_integer_like(type) && type->width >= 1 && type->width <= 64)
        return type->width == 1 ? "bool" : integers_by_size[type->size];
    if (type->kind == TYPE_FLOAT && (type->width == 32 || type->width == 64))
        return type->width == 32 ? "float" : "double";
    if (type->kind == TYPE_FLOAT && type->width == 80)
        return "spmd_f80";
    if (type->kind == TYPE_HANDLE)
        return handle_names[type->handle];
    if (type->kind == TYPE_FUNCTION)
        return "spmd_function";
    return type->kind == TYPE_POINTER ? "void *" : NULL;
}

const char *spmd_spell_c_type(struct emitter *emitter, const struct spmd_type *type)
{
    const char *name = plain_type(type);
    if (!name)
        name = spmd_map_get(&emitter->type_names, address_key(type));
    if (name)
        return name;
    if (type->kind == TYPE_MEMREF)
        name = declare_memref(emitter, type);
    else if (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT)
        name = declare_aggregate(emitter, type);
    else
        refuse_type(emitter, type);
    /* A refused type is not remembered, so that every operation that has it is left out. */
    if (!name || emitter->last_refused == emitter->op)
        return "refused";
    spmd_map_put(emitter->arena, &emitter->type_names, address_key(type), name);
    return name;
}

const char *spmd_spell_stored_type(struct emitter *emitter, const struct spmd_type *type)
{
    if (type->kind == TYPE_MEMREF)
        return "void *";
    return type_is_integer(type, 1) ? "uint8_t" : spmd_spell_c_type(emitter, type);
}

void spmd_emit_from_stored(struct emitter *emitter, const struct spmd_value *value,
                           const char *stored)
{
    const struct spmd_type *type = value->type;
    if (type->kind == TYPE_MEMREF)
        spmd_emit_from_pointer(emitter, value, stored, NULL);
    else if (type->kind == TYPE_INTEGER && type->width != type->size * 8)
        spmd_emit_variable(emitter, value, spmd_spell_wrapped(emitter, type, stored));
    else
        spmd_emit_variable(emitter, value, stored);
}
