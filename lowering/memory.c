/* Loads, stores, copies and addresses. In a module that can pun types, every access goes through
 * memcpy, which compilers turn into the same instructions without C's rules on aliasing. */
#include "lowering/remote.h"

const char *spmd_spell_element(struct emitter *emitter, const struct spmd_op *op, uint32_t memref)
{
    const struct spmd_value *buffer = op_operand(op, memref);
    struct amount_sum position = {0};
    for (uint32_t i = 0; i < buffer->type->rank; i++)
        spmd_add_steps(emitter, &position, buffer, i,
                       (struct mixed_value){op_operand(op, memref + 1 + i), 0});
    return FORMAT(emitter, "%s[%s]", spmd_spell_data(emitter, buffer),
                  spmd_spell_sum(emitter, &position));
}

/* What an access names: an lvalue, or else an address for SPMD_LOAD and SPMD_STORE. */
struct place {
    const char *lvalue;
    const char *address;
};

static struct place place_of(struct emitter *emitter, const struct spmd_op *op, uint32_t buffer,
                             const char *stored_type)
{
    if (op->kind == OP_LOAD || op->kind == OP_STORE) {
        const char *element = spmd_spell_element(emitter, op, buffer);
        return emitter->puns_types ? (struct place){NULL, FORMAT(emitter, "&%s", element)}
                                   : (struct place){element, NULL};
    }
    const struct spmd_attr *ordering = op_attr(op, "ordering");
    if (ordering && ordering->integer)
        spmd_refuse_op(emitter, "an atomic access cannot be compiled to C");
    const char *pointer = spell_operand(emitter, op, buffer);
    if (op_attr(op, "volatile_"))
        return (struct place){FORMAT(emitter, "*(%s volatile *)%s", stored_type, pointer), NULL};
    return (struct place){NULL, pointer};
}

void spmd_emit_load(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *result = op_result(op, 0);
    if (result->type->size == 0) {
        spmd_emit_variable(emitter, result, spmd_spell_zero(emitter, result->type));
        return;
    }
    const char *type = spmd_spell_stored_type(emitter, result->type);
    spmd_emit_poll(emitter, op);
    struct place place = place_of(emitter, op, 0, type);
    spmd_emit_from_stored(emitter, result,
                          place.lvalue ? place.lvalue
                                       : FORMAT(emitter, "SPMD_LOAD(%s, %s)", type, place.address));
}

void spmd_emit_store(struct emitter *emitter, const struct spmd_op *op)
{
    if (op_operand(op, 0)->type->size == 0)
        return;
    /* To a compiler, an array that is only stored to is unused. */
    struct c_value *buffer = c_value_of(emitter, op_operand(op, 1));
    bool was_read = buffer->is_read;
    const char *type = spmd_spell_stored_type(emitter, op_operand(op, 0)->type);
    struct place place = place_of(emitter, op, 1, type);
    buffer->is_read = was_read || !place.lvalue;
    const char *value = spmd_spell_data(emitter, op_operand(op, 0));
    if (place.lvalue)
        spmd_emit_line(emitter, "%s = %s;", place.lvalue, value);
    else
        spmd_emit_line(emitter, "SPMD_STORE(%s, %s, %s);", type, place.address, value);
}

static bool has_known_size(const struct emitter *emitter, const struct spmd_value *memref)
{
    return !memref->type->rank || !needs_size(memref->type, 0) ||
           c_value_of(emitter, memref)->first_size == SIZE_KNOWN;
}

void spmd_emit_copy(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *from = op_operand(op, 0);
    const struct spmd_value *to = op_operand(op, 1);
    bool by_target =
        has_known_size(emitter, to) || c_value_of(emitter, from)->first_size == SIZE_LOST;
    struct amount bytes =
        spmd_multiply_amounts(emitter, spmd_element_count(emitter, by_target ? to : from),
                              constant_amount(from->type->element->size));
    const char *count = spmd_spell_amount(emitter, bytes);
    if (spmd_is_dense_buffer(from) && spmd_is_dense_buffer(to))
        spmd_emit_line(emitter, "memmove(%s, %s, %s);", spmd_spell_data(emitter, to),
                       spmd_spell_data(emitter, from), count);
    else
        spmd_emit_line(emitter, "spmd_copy_buffer(%s, %s);",
                       spmd_spell_buffer(emitter, from, count, "SPMD_I8"),
                       spmd_spell_buffer(emitter, to, count, "SPMD_I8"));
}

/* Terms may wrap, and an address may start from null, as in the idiom for offsetof. */
void spmd_emit_element_address(struct emitter *emitter, const struct spmd_op *op)
{
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = spmd_gep_terms(op, terms);
    if (count < 0)
        spmd_refuse_op(emitter, "the offset of this address is unknown or too large");
    struct amount_sum offset = {0};
    for (int i = 0; i < count; i++) {
        struct amount index =
            terms[i].value ? spmd_amount_of(emitter, terms[i].value) : constant_amount(1);
        if (index.text)
            index.text = FORMAT(emitter, "(uintptr_t)%s", index.text);
        spmd_add_amount(emitter, &offset,
                        spmd_multiply_amounts(emitter, index, constant_amount(terms[i].constant)));
    }
    const char *address = spell_operand(emitter, op, 0);
    const struct spmd_op *origin = defining_op(op_operand(op, 0));
    bool is_from_null = origin && spmd_op_table[origin->kind].syntax == SYNTAX_TYPED_NULLARY;
    if (is_from_null)
        address = FORMAT(emitter, "(void *)(uintptr_t)(%s)", spmd_spell_sum(emitter, &offset));
    else if (offset.constant || offset.terms.length)
        address = FORMAT(emitter, "(char *)%s + (intptr_t)(%s)", address,
                         spmd_spell_sum(emitter, &offset));
    spmd_emit_variable(emitter, op_result(op, 0), address);
}
