/* The first contents of a global, which a process makes when it first touches it. */
#include "simulator/actions.h"
#include "simulator/libc/library.h"
#include "support/checked.h"

static const struct spmd_type *type_of_global(const struct spmd_op *global)
{
    return op_attr(global, global->kind == OP_GLOBAL ? "type" : "global_type")->type;
}

int64_t spmd_size_of_global(const struct spmd_op *global)
{
    const struct spmd_type *type = type_of_global(global);
    int64_t size = type->size;
    if (global->kind == OP_GLOBAL &&
        !checked_multiply(spmd_memref_elements(type), type->element->size, &size))
        return 0;
    return size < 0 ? 0 : size;
}

/* An initialiser is a block of pure operations, so it runs to its end at once. */
static void run_initialiser(struct process *process, struct symbol *symbol, struct cell address)
{
    if (!spmd_decode_symbol(process->machine->program, symbol)) {
        spmd_give_up(process, "the initial value of a global is too large");
        return;
    }
    struct cell *outer = process->cells;
    size_t size = symbol->slot_count * sizeof(struct cell);
    process->cells = memset(spmd_take_block(process->machine, size), 0, size);
    struct step *step = symbol->body.first;
    for (; op_has_trait(step->op, PURE); step++)
        step->run(process, step);
    if (step->run == spmd_run_return && step->op->operand_count)
        spmd_store_value(process, address, op_operand(step->op, 0)->type,
                         operand_of(process, step, 0));
    else
        spmd_give_up(process, "the initial value of a global is not a constant");
    spmd_return_block(process->machine, process->cells, size);
    process->cells = outer;
}

static void write_value(struct process *process, struct object *object, struct cell address,
                        const struct spmd_attr *value)
{
    const struct spmd_type *element = type_of_global(object->origin);
    while (element->kind == TYPE_ARRAY || element->kind == TYPE_MEMREF)
        element = element->element;
    bool is_scalar = value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT;
    bool is_numeric =
        (is_scalar || value->kind == ATTR_DENSE) && element->size > 0 && !is_held_as_bytes(element);
    if (!is_numeric && value->kind != ATTR_STRING) {
        object->fill = MARK_UNKNOWN;
        return;
    }
    const int64_t *values = is_scalar ? &value->integer : value->integers;
    uint32_t count = is_scalar ? 1 : value->count;
    if (is_numeric && (!count || (count == 1 && !values[0])))
        return;
    struct place place = spmd_access(process, address, object->size, MEMORY_WRITE);
    if (place.bytes && !is_numeric)
        memcpy(place.bytes, value->text->text,
               value->text->length < (size_t)object->size ? value->text->length
                                                          : (size_t)object->size);
    for (int64_t i = 0; place.bytes && is_numeric && i < object->size / element->size; i++) {
        struct cell number = plain_cell(values[i % count]);
        spmd_encode_value(place_after(place, i * element->size), element, &number);
    }
}

void spmd_initialise_global(struct process *process, struct symbol *symbol, struct object *object)
{
    const struct spmd_op *op = symbol->op;
    const struct spmd_attr *value = op_attr(op, op->kind == OP_GLOBAL ? "initial_value" : "value");
    struct cell address = plain_cell(spmd_locate_symbol(symbol));
    bool has_region = op->region_count && op_body(op, 0);
    bool is_constant = op_attr(op, "constant") != NULL;
    bool is_public = spmd_symbol_is_public(op);
    bool may_have_changed =
        is_searching(process) && !is_constant &&
        (!process->machine->is_whole_program || (process->has_called_unknown && is_public));
    if (!has_region && !value && spmd_initialise_variable(process, object, address))
        return;
    if (may_have_changed || (!has_region && !value && is_public)) {
        object->fill = MARK_UNKNOWN;
    } else if (has_region) {
        run_initialiser(process, symbol, address);
    } else if (value && value->kind != ATTR_UNIT) {
        write_value(process, object, address, value);
    }
    object->is_constant = is_constant;
    if (process->has_called_unknown && is_public)
        spmd_let_escape(process, address.bits);
}
