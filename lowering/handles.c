/* Datatypes and operators as C, and the codes under which C programs keep handles. */
#include "lowering/communication.h"

#include "ir/handle_codes.h"

#include <inttypes.h>

static bool is_number_of_all_targets(const struct spmd_type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type->width == 32 || type->width == 64;
    return type_is_integer_like(type) && type->width <= 64;
}

static bool is_float(const struct spmd_type *type)
{
    return type->kind == TYPE_FLOAT && (is_number_of_all_targets(type) || type->width == 80);
}

static bool is_complex(const struct spmd_type *type)
{
    return type->kind == TYPE_ARRAY && type->length == 2 && is_float(type->element);
}

static bool is_pair(const struct spmd_type *type)
{
    return type->kind == TYPE_STRUCT && type->member_count == 2 && !type->is_packed &&
           type_is_integer(type->members[1], 32) && type->members[0]->signedness != UNSIGNED &&
           (is_float(type->members[0]) || is_number_of_all_targets(type->members[0]));
}

bool spmd_is_folded_type(const struct spmd_type *type)
{
    return is_complex(type) || (is_float(type) && !is_number_of_all_targets(type));
}

const struct spmd_type *spmd_known_datatype(const struct spmd_value *datatype)
{
    const struct spmd_op *origin = defining_op(datatype);
    return origin && origin->kind == OP_DATATYPE ? op_attr(origin, "typeAttr")->type : NULL;
}

const struct spmd_type *spmd_moved_type(const struct spmd_op *op)
{
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    return measure ? measure->type->element
                   : spmd_known_datatype(spmd_operand_for(op, ROLE_DATATYPE));
}

static enum reduce_operator known_operator(const struct spmd_op *op)
{
    const struct spmd_op *origin = defining_op(spmd_operand_for(op, ROLE_REDUCE_OP));
    return origin && origin->kind == OP_REDUCE_OP ? spmd_reduce_operator_of(origin)
                                                  : REDUCE_UNKNOWN;
}

bool spmd_may_have_gaps(const struct emitter *emitter, const struct spmd_type *type)
{
    return emitter->needs.any_data && (!type || is_pair(type));
}

/* A stream takes nothing that the host computes afterwards. */
bool spmd_may_need_folding(const struct emitter *emitter, const struct spmd_op *op)
{
    if (!spmd_operand_for(op, ROLE_REDUCE_OP) || spmd_operand_for(op, ROLE_STREAM))
        return false;
    const struct spmd_type *type = spmd_moved_type(op);
    if (type && !is_number_of_all_targets(type))
        return true;
    return emitter->needs.any_data && (!type || known_operator(op) == REDUCE_UNKNOWN);
}

void spmd_check_reducible(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_type *type = spmd_moved_type(op);
    enum reduce_operator known = known_operator(op);
    if (!type || (known == REDUCE_UNKNOWN && emitter->needs.any_data))
        return;
    known = known == REDUCE_UNKNOWN ? REDUCE_SUM : known;
    const char *name = spmd_spell_ir_type(emitter, type);
    const char *wanted = NULL;
    if (known >= REDUCE_MINLOC)
        wanted = is_pair(type) ? NULL : "pairs of a value and an i32";
    else if (!is_number_of_all_targets(type) && !spmd_is_folded_type(type))
        spmd_refuse_op(emitter, "values of type '%s' cannot be reduced", name);
    else if (known > REDUCE_MAX)
        wanted = type_is_integer_like(type) ? NULL : "integers";
    else if (known > REDUCE_PROD && is_complex(type))
        wanted = "real numbers";
    if (wanted)
        spmd_refuse_op(emitter, "the operator %s needs %s, not '%s'",
                       spmd_reduce_operator_name(known), wanted, name);
    if (spmd_operand_for(op, ROLE_STREAM) && !is_number_of_all_targets(type))
        spmd_refuse_op(emitter, "values of type '%s' cannot be reduced on a stream", name);
}

/* Where nothing can tell a pair from other bytes, it moves with its padding. */
const char *spmd_spell_datatype(struct emitter *emitter, const struct spmd_type *type)
{
    if (type_is_integer(type, 1))
        return "SPMD_I1";
    if (is_number_of_all_targets(type)) {
        const char *prefix = type->signedness == UNSIGNED ? "U" : "I";
        return FORMAT(emitter, "SPMD_%s%" PRId64, type->kind == TYPE_FLOAT ? "F" : prefix,
                      type->size * 8);
    }
    if (spmd_is_folded_type(type))
        return FORMAT(emitter, "SPMD_TYPE(SPMD_%s, %" PRId64 ")",
                      is_complex(type) ? "COMPLEX" : "FLOAT", type->size);
    if (is_pair(type) && emitter->needs.any_data)
        return FORMAT(emitter, "SPMD_TYPE(SPMD_%s_PAIR, %" PRId64 ")",
                      is_float(type->members[0]) ? "FLOAT" : "SIGNED",
                      type->members[0]->size + type->members[1]->size);
    if (type->size <= 0 || type->size > INT32_MAX)
        spmd_refuse_op(emitter,
                       "'%s' cannot be a datatype, since its size is unknown, 0 or too large",
                       spmd_spell_ir_type(emitter, type));
    return FORMAT(emitter, "SPMD_TYPE(SPMD_OPAQUE, %" PRId64 ")", type->size);
}

const char *spmd_spell_operator(struct emitter *emitter, enum reduce_operator reduction)
{
    if (reduction == REDUCE_UNKNOWN)
        spmd_refuse_op(emitter, "this reduction operator cannot be compiled to C");
    return FORMAT(emitter, "SPMD_%s", spmd_reduce_operator_name(reduction));
}

static const char *spell_predefined(struct emitter *emitter, const struct handle_code *code,
                                    uint32_t model)
{
    switch (code->meaning) {
    case CODE_NULL:
        return code->kind == HANDLE_REDUCE_OP ? "SPMD_NO_OPERATOR" : "0";
    case CODE_WORLD:
    case CODE_SELF:
        return FORMAT(emitter, "(intptr_t)spmd_%s_%s(%u)", emitter->targets[model]->name,
                      code->meaning == CODE_WORLD ? "world" : "self", model);
    case CODE_EMPTY:
        return "(intptr_t)&spmd_empty_group";
    case CODE_OPERATOR:
        return spmd_spell_operator(emitter, (enum reduce_operator)code->detail);
    default:
        return spmd_spell_datatype(emitter, spmd_type_of_code(emitter->module->context, code));
    }
}

/* Datatypes and operators are numbers, and the other handles pointers. */
static bool is_number(enum handle_kind kind)
{
    return kind == HANDLE_DATATYPE || kind == HANDLE_REDUCE_OP;
}

/* A list with addresses is a macro, since it is no constant. */
const char *spmd_spell_predefined_handles(struct emitter *emitter, enum handle_kind kind,
                                          uint32_t model)
{
    static const char *const names[] = {
        [HANDLE_COMM] = "SPMD_COMM_CODES",          [HANDLE_GROUP] = "SPMD_GROUP_CODES",
        [HANDLE_REQUEST] = "SPMD_REQUEST_CODES",    [HANDLE_DATATYPE] = "spmd_datatype_codes",
        [HANDLE_REDUCE_OP] = "spmd_operator_codes",
    };
    model = kind == HANDLE_COMM ? model : 0;
    const char *name = model ? FORMAT(emitter, "%s%u", names[kind], model) : names[kind];
    if (emitter->listed_handles[model] >> kind & 1)
        return name;
    emitter->listed_handles[model] |= 1U << kind;
    struct spmd_text *text = &emitter->declarations;
    spmd_append_format(text,
                       is_number(kind) ? "static const spmd_predefined %s[] = {\n"
                                       : "#define %s (const spmd_predefined[]){",
                       name);
    const struct handle_code *code = NULL;
    for (size_t i = 0; (code = spmd_handle_code_at(i)); i++)
        if (code->kind == kind)
            spmd_append_format(text, is_number(kind) ? "    {0x%08x, %s},\n" : "{0x%08x, %s}, ",
                               code->code, spell_predefined(emitter, code, model));
    append_string(text, is_number(kind) ? "    {0, 0},\n};\n" : "{0, 0}}\n");
    return name;
}

void spmd_emit_code_conversion(struct emitter *emitter, const struct spmd_op *op)
{
    bool gives_code = op->kind == OP_TO_CODE;
    const struct spmd_value *result = op_result(op, 0);
    enum handle_kind kind = (gives_code ? op_operand(op, 0) : result)->type->handle;
    bool is_pointer = (gives_code ? result : op_operand(op, 0))->type->kind == TYPE_POINTER;
    const char *list = spmd_spell_predefined_handles(emitter, kind, spmd_model_of(op));
    const char *operand = spell_operand(emitter, op, 0);
    spmd_emit_variable(emitter, result,
                       gives_code ? FORMAT(emitter, "%sspmd_to_code(%s%s, %s)",
                                           is_pointer ? "(void *)(uintptr_t)" : "(int32_t)",
                                           is_number(kind) ? "" : "(intptr_t)", operand, list)
                                  : FORMAT(emitter, "%sspmd_from_code((uint32_t)%s%s, %s)",
                                           is_number(kind) ? "" : "(void *)(intptr_t)",
                                           is_pointer ? "(uintptr_t)" : "", operand, list));
}
