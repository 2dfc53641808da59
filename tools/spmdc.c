/* spmdc: its commands, and `opt`. */
#include "tools/build.h"
#include "tools/input.h"
#include "tools/output.h"
#include "tools/render.h"
#include "tools/simulate.h"

const char tool_name[] = "spmdc";

static bool transform_and_print(const struct request *request)
{
    if (request->inputs.count > 1)
        return complain("'opt' takes one input, not %zu", request->inputs.count);
    spmd_module *module = load_program(request);
    if (!module)
        return false;
    if (spmd_module_run_passes(module, request->options) != SPMD_OK)
        return print_failure(request);
    struct output output = {.path = request->output};
    unsigned flags = request->prints_generic ? SPMD_PRINT_GENERIC : 0;
    spmd_status status = spmd_module_print(module, flags, write_output, &output);
    if (status != SPMD_OK && !output.error)
        print_failure(request);
    return close_output(&output, status == SPMD_OK);
}

static int opt_command(struct request *request)
{
    if (!request->lists_passes)
        return transform_and_print(request) ? STATUS_CLEAN : STATUS_TROUBLE;
    for (size_t i = 0; spmd_pass_get_name(i); i++)
        printf("%-18s %s\n", spmd_pass_get_name(i), spmd_pass_get_summary(i));
    return STATUS_CLEAN;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"compile", COMMAND_COMPILE, "[OPTIONS] INPUT...",
         "Verify a program, and write it as C or as an executable.", compile_command},
        {"run", COMMAND_RUN, "-n N [OPTIONS] INPUT... [-- PROGRAM ARGUMENTS]",
         "Verify and run a program, and exit with its status. The simulator needs no MPI.\n"
         "SPMD_MPICC and SPMD_MPIEXEC name another compiler and launcher, SPMD_OSHCC and\n"
         "SPMD_OSHRUN those for SHMEM, and CUDA_HOME the folder of CUDA and NCCL.",
         run_command},
        {"graph", COMMAND_GRAPH, "-n N [OPTIONS] INPUT... [-- PROGRAM ARGUMENTS]",
         "Draw the tasks of a simulated run for Graphviz, coloured by process.", graph_command},
        {"opt", COMMAND_OPT, "[OPTIONS] INPUT", "Read IR, run passes on it, and print it.",
         opt_command},
    };
    return run_tool(commands, LENGTH_OF(commands), argc, argv);
}
