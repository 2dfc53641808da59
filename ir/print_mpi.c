/* The custom forms of the mpi dialect. */
#include "ir/printer.h"

#include "ir/mpi_dialect.h"

static void print_arguments(struct printer *printer, const struct spmd_op *op, uint32_t typed)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        put(printer, i ? ", " : "(");
        spmd_print_value(printer, op_operand(op, i));
        if (op->kind == OP_MPI_ALLREDUCE && i + 1 == typed) {
            put(printer, ", ");
            spmd_print_choice(printer, op, "op", spmd_mpi_operators);
        }
    }
    put(printer, op->operand_count ? ")" : "");
}

void spmd_print_mpi(struct printer *printer, const struct spmd_op *op)
{
    uint32_t typed = spmd_count_written_mpi_types(spmd_mpi_signature_of(op->kind));
    print_arguments(printer, op, typed);
    spmd_print_attributes(printer, op, " ");
    put(printer, typed ? " : " : "");
    spmd_print_operand_types(printer, op, 0, typed);
    if (op->result_count)
        put(printer, typed || (op->kind == OP_MPI_BARRIER && op->operand_count) ? " -> " : " : ");
    spmd_print_result_types(printer, op, op->result_count);
}

void spmd_print_mpi_check(struct printer *printer, const struct spmd_op *op)
{
    put(printer, " ");
    spmd_print_value(printer, op_operand(op, 0));
    put(printer, " = <");
    put(printer, spmd_mpi_error_classes[spmd_mpi_error_class_of(op_attr(op, "errclass"))]);
    put(printer, ">");
    spmd_print_attributes(printer, op, " ");
    put(printer, " : i1");
}
