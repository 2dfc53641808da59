/* The custom forms of branches and of structured control flow. */
#include "ir/printer.h"

#include "ir/query.h"

/* `(%a, %b : t, u)`, or nothing. */
static void print_passed_values(struct printer *printer, const struct spmd_op *op,
                                struct operand_range range)
{
    if (!range.count)
        return;
    put(printer, "(");
    spmd_print_operands(printer, op, range.first, range.count);
    put(printer, " : ");
    spmd_print_operand_types(printer, op, range.first, range.count);
    put(printer, ")");
}

static void print_successor(struct printer *printer, const struct spmd_op *op, const char *prefix,
                            uint32_t successor)
{
    put(printer, prefix);
    spmd_print_label(printer, op_successors(op)[successor]);
    print_passed_values(printer, op, spmd_successor_operands(op, successor));
}

static void print_operand(struct printer *printer, const struct spmd_op *op, const char *prefix,
                          uint32_t index)
{
    put(printer, prefix);
    spmd_print_value(printer, op_operand(op, index));
}

static void print_body(struct printer *printer, const struct spmd_op *op, const char *prefix,
                       uint32_t region, unsigned style)
{
    put(printer, prefix);
    spmd_print_region(printer, op_region(op, region), style);
}

void spmd_print_branch(struct printer *printer, const struct spmd_op *op)
{
    print_successor(printer, op, " ", 0);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_cond_branch(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *weights = op_attr(op, "branch_weights");
    print_operand(printer, op, " ", 0);
    if (weights) {
        put(printer, " weights([");
        spmd_print_integers(printer, weights);
        put(printer, "])");
    }
    print_successor(printer, op, ", ", 0);
    print_successor(printer, op, ", ", 1);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_switch(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *values = op_attr(op, "case_values");
    const struct spmd_attr *sizes = op_attr(op, "case_operand_segments");
    print_operand(printer, op, " ", 0);
    put(printer, " : ");
    spmd_print_operand_types(printer, op, 0, 1);
    put(printer, ", [");
    printer->depth++;
    spmd_start_line(printer);
    print_successor(printer, op, "default: ", 0);
    struct operand_range passed = spmd_operand_segment(op, 1);
    for (uint32_t i = 0; i < sizes->count; i++) {
        passed = (struct operand_range){passed.first + passed.count, (uint32_t)sizes->integers[i]};
        put(printer, ",");
        spmd_start_line(printer);
        spmd_append_integer(&printer->out, values->integers[i]);
        put(printer, ": ");
        spmd_print_label(printer, op_successors(op)[i + 1]);
        print_passed_values(printer, op, passed);
    }
    printer->depth--;
    if (sizes->count)
        spmd_start_line(printer);
    put(printer, "]");
    spmd_print_attributes(printer, op, " ");
}

static void print_results_in_parentheses(struct printer *printer, const struct spmd_op *op)
{
    if (!op->result_count)
        return;
    put(printer, " -> (");
    spmd_print_result_types(printer, op, op->result_count);
    put(printer, ")");
}

void spmd_print_if(struct printer *printer, const struct spmd_op *op)
{
    print_operand(printer, op, " ", 0);
    print_results_in_parentheses(printer, op);
    print_body(printer, op, " ", 0, HIDE_ARGUMENTS | HIDE_TERMINATOR);
    if (op_body(op, 1))
        print_body(printer, op, " else ", 1, HIDE_ARGUMENTS | HIDE_TERMINATOR);
    spmd_print_attributes(printer, op, " ");
}

/* `prefix(%argument = %operand, ...)` for the body's arguments from `argument` on, or nothing. */
static void print_initial_values(struct printer *printer, const struct spmd_op *op,
                                 const char *prefix, uint32_t argument, uint32_t operand)
{
    const struct spmd_block *body = op_body(op, 0);
    for (uint32_t i = argument; i < body->argument_count; i++) {
        put(printer, i == argument ? prefix : ", ");
        spmd_print_value(printer, body->arguments[i]);
        print_operand(printer, op, " = ", operand++);
    }
    if (argument < body->argument_count)
        put(printer, ")");
}

void spmd_print_for(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_value *counter = op_body(op, 0)->arguments[0];
    spmd_name_arguments(printer, op_body(op, 0));
    spmd_print_flag(printer, op, "unsignedCmp", " unsigned");
    put(printer, " ");
    spmd_print_value(printer, counter);
    print_operand(printer, op, " = ", 0);
    print_operand(printer, op, " to ", 1);
    print_operand(printer, op, " step ", 2);
    print_initial_values(printer, op, " iter_args(", 1, 3);
    print_results_in_parentheses(printer, op);
    if (counter->type->kind != TYPE_INDEX) {
        put(printer, "  : ");
        spmd_print_type(printer, counter->type);
    }
    print_body(printer, op, " ", 0, HIDE_ARGUMENTS | HIDE_TERMINATOR);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_while(struct printer *printer, const struct spmd_op *op)
{
    size_t outer_names = printer->values.taken.count;
    spmd_name_arguments(printer, op_body(op, 0));
    print_initial_values(printer, op, " (", 0, 0);
    put(printer, " : ");
    spmd_print_signature(printer, op, 0);
    print_body(printer, op, " ", 0, HIDE_ARGUMENTS);
    spmd_release_names(&printer->values, outer_names);
    print_body(printer, op, " do ", 1, 0);
    spmd_print_attributes(printer, op, " attributes ");
}

void spmd_print_index_switch(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_attr *cases = op_attr(op, "cases");
    print_operand(printer, op, " ", 0);
    spmd_print_attributes(printer, op, " ");
    put(printer, op->result_count ? " -> " : "");
    spmd_print_result_types(printer, op, op->result_count);
    for (uint32_t i = 0; i < cases->count; i++) {
        spmd_start_line(printer);
        put(printer, "case ");
        spmd_append_integer(&printer->out, cases->integers[i]);
        print_body(printer, op, " ", i + 1, HIDE_ARGUMENTS);
    }
    spmd_start_line(printer);
    print_body(printer, op, "default ", 0, HIDE_ARGUMENTS | HIDE_TERMINATOR);
}

void spmd_print_parallel(struct printer *printer, const struct spmd_op *op)
{
    static const char *const openings[] = {") = (", ") to (", ") step (", ") init ("};
    const struct spmd_block *body = op_body(op, 0);
    spmd_name_arguments(printer, body);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        put(printer, i ? ", " : " (");
        spmd_print_value(printer, body->arguments[i]);
    }
    for (uint32_t i = 0; i < COUNT_OF(openings); i++) {
        struct operand_range range = spmd_operand_segment(op, i);
        put(printer, range.count ? openings[i] : "");
        spmd_print_operands(printer, op, range.first, range.count);
    }
    put(printer, ")");
    if (op->result_count)
        spmd_print_arrow_types(printer, op);
    print_body(printer, op, " ", 0, HIDE_ARGUMENTS);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_execute_region(struct printer *printer, const struct spmd_op *op)
{
    if (op->result_count)
        spmd_print_arrow_types(printer, op);
    spmd_print_flag(printer, op, "no_inline", " no_inline");
    print_body(printer, op, " ", 0, HIDE_ARGUMENTS);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_reduce(struct printer *printer, const struct spmd_op *op)
{
    print_passed_values(printer, op, (struct operand_range){0, op->operand_count});
    for (uint32_t i = 0; i < op->region_count; i++)
        print_body(printer, op, i ? ", " : " ", i, 0);
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_thread_regions(struct printer *printer, const struct spmd_op *op)
{
    if (op->kind == OP_ATOMIC_REGION) {
        put(printer, " ");
        spmd_append_quoted(&printer->out, op_attr(op, "lock")->text);
    }
    print_results_in_parentheses(printer, op);
    for (uint32_t i = 0; i < op->region_count; i++)
        print_body(printer, op, i ? ", " : " ", i, HIDE_ARGUMENTS | HIDE_TERMINATOR);
    spmd_print_attributes(printer, op, " ");
}
