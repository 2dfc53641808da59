/* The custom forms of modules, functions and globals, and of llvm.call, which has a signature. */
#include "ir/printer.h"

#include "ir/query.h"

static const char *const visibilities[] = {"", " hidden", " protected"};
static const char *const unnamed_addresses[] = {"", " local_unnamed_addr", " unnamed_addr"};

static void print_symbol_name(struct printer *printer, const struct spmd_op *op)
{
    put(printer, " ");
    spmd_append_symbol(&printer->out, spmd_symbol_name(op));
}

static void print_body_if_any(struct printer *printer, const struct spmd_op *op, unsigned style)
{
    if (op_body(op, 0)) {
        put(printer, " ");
        spmd_print_region(printer, op_region(op, 0), style);
    }
}

void spmd_print_module_op(struct printer *printer, const struct spmd_op *op)
{
    if (spmd_symbol_name(op))
        print_symbol_name(printer, op);
    spmd_print_attributes(printer, op, " attributes ");
    print_body_if_any(printer, op, HIDE_ARGUMENTS);
}

/* An entry of `arg_attrs` or `res_attrs`, or NULL if it is absent or empty. */
static const struct spmd_attr *dictionary_at(const struct spmd_attr *list, uint32_t index)
{
    return list && list->elements[index]->count ? list->elements[index] : NULL;
}

static void print_parameter(struct printer *printer, const struct spmd_type *type,
                            const struct spmd_attr *dictionary)
{
    spmd_print_type(printer, type);
    if (dictionary) {
        put(printer, " ");
        spmd_print_attr(printer, dictionary);
    }
}

static void print_returned(struct printer *printer, const struct spmd_op *op,
                           const struct spmd_type *const *types, uint32_t count)
{
    const struct spmd_attr *list = op_attr(op, "res_attrs");
    bool is_bare = count == 1 && types[0]->kind != TYPE_FUNCTION && !dictionary_at(list, 0);
    put(printer, is_bare ? " -> " : " -> (");
    for (uint32_t i = 0; i < count; i++) {
        put(printer, i ? ", " : "");
        print_parameter(printer, types[i], dictionary_at(list, i));
    }
    put(printer, is_bare ? "" : ")");
}

static void print_function_keywords(struct printer *printer, const struct spmd_op *op)
{
    if (op->kind == OP_LLVM_FUNC) {
        spmd_print_keyword(printer, op, "linkage", "external");
        spmd_print_choice(printer, op, "visibility_", visibilities);
        spmd_print_choice(printer, op, "unnamed_addr", unnamed_addresses);
        spmd_print_keyword(printer, op, "CConv", "ccc");
    } else if (op_attr(op, "sym_visibility")) {
        put(printer, " ");
        put(printer, op_attr(op, "sym_visibility")->text->text);
    }
}

void spmd_print_function(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_type *type = function_type(op);
    const struct spmd_block *entry = op_body(op, 0);
    const struct spmd_attr *list = op_attr(op, "arg_attrs");
    uint32_t inputs = type_input_count(type);
    print_function_keywords(printer, op);
    print_symbol_name(printer, op);
    if (entry)
        spmd_name_arguments(printer, entry);
    put(printer, "(");
    for (uint32_t i = 0; i < inputs; i++) {
        put(printer, i ? ", " : "");
        if (entry) {
            spmd_print_value(printer, entry->arguments[i]);
            put(printer, ": ");
        }
        print_parameter(printer, type->members[i], dictionary_at(list, i));
    }
    if (type->is_variadic)
        put(printer, inputs ? ", ..." : "...");
    put(printer, ")");
    if (type->result_count)
        print_returned(printer, op, type->members + inputs, type->result_count);
    spmd_print_attributes(printer, op, " attributes ");
    print_body_if_any(printer, op, HIDE_ARGUMENTS);
}

void spmd_print_llvm_call(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *variadic = op_attr(op, "var_callee_type");
    const struct spmd_attr *list = op_attr(op, "arg_attrs");
    uint32_t first = first_argument(op);
    spmd_print_keyword(printer, op, "CConv", "ccc");
    spmd_print_keyword(printer, op, "TailCallKind", "none");
    put(printer, " ");
    if (first)
        spmd_print_value(printer, op_operand(op, 0));
    else
        spmd_append_symbol(&printer->out, spmd_referenced_name(op));
    put(printer, "(");
    spmd_print_operands(printer, op, first, op->operand_count - first);
    put(printer, ")");
    if (variadic) {
        put(printer, " vararg(");
        spmd_print_attr(printer, variadic);
        put(printer, ")");
    }
    spmd_print_attributes(printer, op, " ");
    put(printer, " : ");
    spmd_print_operand_types(printer, op, 0, first);
    put(printer, first ? ", (" : "(");
    for (uint32_t i = first; i < op->operand_count; i++) {
        put(printer, i > first ? ", " : "");
        print_parameter(printer, op_operand(op, i)->type, dictionary_at(list, i - first));
    }
    put(printer, ")");
    print_returned(printer, op, op->result_count ? &op_result(op, 0)->type : NULL,
                   op->result_count ? 1 : 0);
}

void spmd_print_global(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *visibility = op_attr(op, "sym_visibility");
    const struct spmd_attr *value = op_attr(op, "initial_value");
    if (visibility) {
        put(printer, " ");
        spmd_append_quoted(&printer->out, visibility->text);
    }
    spmd_print_flag(printer, op, "constant", " constant");
    print_symbol_name(printer, op);
    put(printer, " : ");
    spmd_print_attr(printer, op_attr(op, "type"));
    if (value)
        put(printer, value->kind == ATTR_UNIT ? " = uninitialized" : " = ");
    if (value && value->kind == ATTR_DENSE)
        spmd_append_dense(&printer->out, value);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_llvm_global(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *value = op_attr(op, "value");
    if (!op_attr(op, "linkage"))
        put(printer, " external");
    spmd_print_keyword(printer, op, "linkage", "");
    spmd_print_choice(printer, op, "visibility_", visibilities);
    spmd_print_flag(printer, op, "thread_local_", " thread_local");
    spmd_print_choice(printer, op, "unnamed_addr", unnamed_addresses);
    spmd_print_flag(printer, op, "constant", " constant");
    print_symbol_name(printer, op);
    put(printer, "(");
    if (value)
        spmd_print_attr(printer, value);
    put(printer, ")");
    spmd_print_attributes(printer, op, " ");
    /* A string gives the type. */
    if (value && value->kind == ATTR_STRING)
        return;
    put(printer, " : ");
    spmd_print_attr(printer, op_attr(op, "global_type"));
    print_body_if_any(printer, op, HIDE_ARGUMENTS);
}
