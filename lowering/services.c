/* Calls of MPI, OpenSHMEM and NCCL that were not converted to operations. None may reach the
 * library, whose handles the program does not have, and which may not be the target. */
#include "lowering/memref.h"

/* A local function that runtime/services.h has for every target. Its parameters are one letter
 * each: a pointer, an integer, or `-` for one that it does not need. */
struct service {
    const char *name;
    const char *parameters;
    const char *function;  /* NULL if there is nothing to do. */
    enum type_kind result; /* For an integer, the function returns nothing, and the call gives 0. */
};

static const struct service services[] = {
    {"MPI_Get_processor_name", "pp", "spmd_get_processor_name", TYPE_INTEGER},
    {"MPI_Get_version", "pp", "spmd_get_mpi_version", TYPE_INTEGER},
    {"MPI_Get_library_version", "pp", "spmd_get_library_version", TYPE_INTEGER},
    {"MPI_Wtick", "", "spmd_get_tick", TYPE_FLOAT},
    {"MPI_Error_string", "ipp", "spmd_get_error_string", TYPE_INTEGER},
    {"MPI_Error_class", "ip", "spmd_get_error_class", TYPE_INTEGER},
    {"MPI_Buffer_attach", "pi", "spmd_attach_buffer", TYPE_INTEGER},
    {"MPI_Buffer_detach", "pp", "spmd_detach_buffer", TYPE_INTEGER},
    /* Nothing that reads what these write can be compiled. */
    {"MPI_Info_create", "", NULL, TYPE_INTEGER},
    {"MPI_Info_set", "", NULL, TYPE_INTEGER},
    {"MPI_Info_free", "", NULL, TYPE_INTEGER},
    {"shmem_info_get_version", "pp", "spmd_get_shmem_version", TYPE_INTEGER},
    {"shmem_info_get_name", "p", "spmd_get_library_name", TYPE_INTEGER},
    {"ncclGetErrorString", "i", "spmd_describe_error", TYPE_POINTER},
};

bool spmd_is_library_symbol(const struct spmd_op *symbol)
{
    static const char *const prefixes[] = {"MPI_",   "PMPI_",   "MPIX_",   "_ZN3MPI", "_ZNK3MPI",
                                           "shmem_", "pshmem_", "shmemx_", "nccl",    "pnccl"};
    for (size_t i = 0; i < COUNT_OF(prefixes) && !spmd_is_defined_here(symbol); i++)
        if (!strncmp(spmd_symbol_name(symbol)->text, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static bool fits(const struct service *service, const struct spmd_op *op)
{
    if (op->operand_count < strlen(service->parameters) || op->result_count > 1)
        return false;
    for (uint32_t i = 0; service->parameters[i]; i++) {
        const struct spmd_type *type = op_operand(op, i)->type;
        if (service->parameters[i] != '-' &&
            !(service->parameters[i] == 'p' ? type_is_buffer(type) : type_is_integer_like(type)))
            return false;
    }
    return !op->result_count || op_result(op, 0)->type->kind == service->result;
}

void spmd_emit_library_call(struct emitter *emitter, const struct spmd_op *op,
                            const struct spmd_op *callee)
{
    const struct service *service = NULL;
    for (size_t i = 0; i < COUNT_OF(services); i++)
        if (string_is(spmd_symbol_name(callee), services[i].name))
            service = &services[i];
    if (!service || !fits(service, op)) {
        spmd_refuse_op(emitter,
                       "this call of '%s' cannot be compiled, since no operation stands for it",
                       spmd_symbol_name(callee)->text);
        return;
    }
    struct spmd_text arguments = {.arena = emitter->arena};
    for (uint32_t i = 0; service->parameters[i]; i++)
        if (service->parameters[i] != '-')
            spmd_append_item(&arguments, spmd_spell_data(emitter, op_operand(op, i)));
    const char *value = "0";
    if (service->result != TYPE_INTEGER)
        value = FORMAT(emitter, "%s(%s)", service->function, spmd_finish_text(&arguments));
    else if (service->function)
        spmd_emit_line(emitter, "%s(%s);", service->function, spmd_finish_text(&arguments));
    if (op->result_count)
        spmd_emit_variable(emitter, op_result(op, 0), value);
}
