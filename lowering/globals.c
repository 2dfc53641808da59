/* memref.global and llvm.mlir.global. Each is a C array, so its name is its address. */
#include "lowering/memref.h"

#include <inttypes.h>

enum {
    VALUES_PER_LINE = 8
};

struct c_array {
    const char *element;
    int64_t length;
    const char *initialiser; /* NULL for zeros. */
};

static const char *spell_values(struct emitter *emitter, const struct spmd_type *element,
                                const int64_t *values, uint32_t count)
{
    struct spmd_text text = {.arena = emitter->arena};
    append_char(&text, '{');
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            append_string(&text, i % VALUES_PER_LINE ? ", " : ",\n    ");
        append_string(&text, spmd_spell_scalar(emitter, element, values[i]));
    }
    append_char(&text, '}');
    return spmd_finish_text(&text);
}

/* Opens a function that runs before `main`, for what a C initialiser cannot say briefly. */
static const char *begin_constructor(struct emitter *emitter, const char *global)
{
    const char *name =
        spmd_claim_c_name(&emitter->names, SCOPE_FILE, FORMAT(emitter, "initialise_%s", global));
    spmd_begin_c_function(emitter);
    return FORMAT(emitter, "__attribute__((constructor)) static void %s(void)", name);
}

static void fill_at_start(struct emitter *emitter, const char *name, int64_t length,
                          const char *value)
{
    const char *heading = begin_constructor(emitter, name);
    const char *index = spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION, "i");
    spmd_emit_line(emitter, "for (int64_t %s = 0; %s < %" PRId64 "; %s++) {", index, index, length,
                   index);
    spmd_emit_line(emitter, "%s[%s] = %s;", name, index, value);
    spmd_emit_line(emitter, "}");
    spmd_end_c_function(emitter, heading);
}

static void compute_at_start(struct emitter *emitter, const struct spmd_op *op, const char *name)
{
    const struct spmd_block *block = op_body(op, 0);
    const struct spmd_value *value = op_operand(block->last, 0);
    const struct spmd_op *origin = defining_op(value);
    if (!value->type->size ||
        (origin && spmd_op_table[origin->kind].syntax == SYNTAX_TYPED_NULLARY))
        return;
    const char *heading = begin_constructor(emitter, name);
    spmd_emit_operations(emitter, block);
    emitter->op = op;
    spmd_emit_line(emitter, "SPMD_STORE(%s, %s, %s);", spmd_spell_stored_type(emitter, value->type),
                   name, spmd_spell_c_value(emitter, value));
    spmd_leave_c_function(emitter);
    spmd_end_c_function(emitter, heading);
}

/* An array of `length` numbers with an attribute's values. */
static struct c_array array_of_numbers(struct emitter *emitter, const char *name,
                                       const struct spmd_type *element, int64_t length,
                                       const struct spmd_attr *value)
{
    struct c_array array = {spmd_spell_stored_type(emitter, element), length, NULL};
    bool is_scalar = value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT;
    const char *list =
        is_long_double(element) ? spmd_spell_long_doubles(emitter, value, length) : NULL;
    if (list) {
        array.initialiser = FORMAT(emitter, "{%s}", list);
        return array;
    }
    if (!is_scalar && value->kind != ATTR_DENSE) {
        spmd_refuse_op(emitter, "this initial value cannot be compiled to C");
        return array;
    }
    const int64_t *values = is_scalar ? &value->integer : value->integers;
    uint32_t count = is_scalar ? 1 : value->count;
    if ((element->kind == TYPE_FLOAT) !=
            ((is_scalar ? value->type : value->type->element)->kind == TYPE_FLOAT) ||
        !(type_is_integer_like(element) || element->kind == TYPE_FLOAT) ||
        (count != 1 && count != length))
        spmd_refuse_op(emitter, "the initial value does not fit the type of the global");
    else if (length && count == length)
        array.initialiser = spell_values(emitter, element, values, count);
    else if (length && values[0])
        fill_at_start(emitter, name, length, spmd_spell_exact_scalar(emitter, element, values[0]));
    return array;
}

static struct c_array array_of_memref(struct emitter *emitter, const struct spmd_op *op,
                                      const char *name)
{
    const struct spmd_type *type = op_attr(op, "type")->type;
    const struct spmd_attr *value = op_attr(op, "initial_value");
    int64_t length = spmd_memref_elements(type);
    if (length == DYNAMIC || !spmd_memref_is_contiguous(type))
        spmd_refuse_op(emitter, "a global needs a static shape and a layout without gaps");
    if (value && value->kind != ATTR_UNIT)
        return array_of_numbers(emitter, name, type->element, length, value);
    return (struct c_array){spmd_spell_stored_type(emitter, type->element), length, NULL};
}

static struct c_array array_of_llvm(struct emitter *emitter, const struct spmd_op *op,
                                    const char *name)
{
    const struct spmd_type *type = op_attr(op, "global_type")->type;
    const struct spmd_attr *value = op_attr(op, "value");
    const struct spmd_block *block = op->region_count ? op_body(op, 0) : NULL;
    struct c_array bytes = {"char", type->size, NULL};
    if (type->size < 0 && spmd_is_defined_here(op)) {
        spmd_refuse_op(emitter, "the size of '%s' is unknown", spmd_spell_ir_type(emitter, type));
    } else if (block) {
        compute_at_start(emitter, op, name);
    } else if (value && value->kind == ATTR_STRING) {
        /* Room for the literal's own NUL, without which newer compilers warn. */
        bytes.length = (int64_t)value->text->length + 1;
        bytes.initialiser = spmd_spell_string(emitter, value->text->text, value->text->length);
    } else if (value) {
        const struct spmd_type *element = type;
        while (element->kind == TYPE_ARRAY)
            element = element->element;
        return array_of_numbers(emitter, name, element,
                                element->size > 0 ? type->size / element->size : 0, value);
    }
    return bytes;
}

void spmd_emit_global(struct emitter *emitter, const struct spmd_op *op)
{
    const char *name = spmd_find_c_symbol(emitter, op)->name;
    struct c_array array = op->kind == OP_GLOBAL ? array_of_memref(emitter, op, name)
                                                 : array_of_llvm(emitter, op, name);
    emitter->op = op;
    const char *length = array.length > 0           ? FORMAT(emitter, "%" PRId64, array.length)
                         : spmd_is_defined_here(op) ? "1"
                                                    : "";
    const char *declarator =
        FORMAT(emitter, "%s%s[%s]", op_attr(op, "thread_local_") ? "_Thread_local " : "",
               spmd_spell_declaration(emitter, array.element, name), length);
    if (spmd_is_defined_here(op) &&
        (op->kind == OP_LLVM_GLOBAL || emitter->puns_types || op_attr(op, "alignment")))
        declarator = FORMAT(emitter, "_Alignas(%" PRId64 ") %s",
                            spmd_wanted_alignment(op, MALLOC_ALIGNMENT), declarator);
    spmd_append_format(&emitter->declarations, "%s%s%s;\n",
                       spmd_spell_linkage(emitter, op, declarator), array.initialiser ? " = " : "",
                       array.initialiser ? array.initialiser : "");
}

void spmd_emit_get_global(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_op *global = spmd_find_referenced(emitter, op);
    spmd_emit_from_pointer(emitter, op_result(op, 0), spmd_find_c_symbol(emitter, global)->name,
                           NULL);
}
