/* Which function may call which. A call through a pointer may reach every function of its type
 * whose address is taken, so the type stands for the callee. */
#ifndef SPMD_IMPORTER_CALL_GRAPH_H
#define SPMD_IMPORTER_CALL_GRAPH_H

#include "importer/program.h"

struct call_graph {
    struct program *program;
    struct spmd_map indirect_calls; /* Lists, by function type. */
    struct spmd_map targets;        /* The same, of functions whose address is taken. */
};

struct call_graph build_call_graph(struct program *program);
value_list indirect_calls_of(const struct call_graph *graph, LLVMTypeRef type);
value_list targets_of(const struct call_graph *graph, LLVMTypeRef type);
/* The calls that may reach the function. */
value_list possible_calls_of(const struct call_graph *graph, LLVMValueRef function);
/* Adds the function to the set, and all that may call it, however indirectly. */
void add_with_callers(const struct call_graph *graph, struct spmd_map *set, LLVMValueRef function);
bool may_call_any(const struct call_graph *graph, LLVMValueRef call, const struct spmd_map *set);
/* Whether an external function belongs to the compiler, or to the C or C++ library. */
bool is_standard_function(LLVMValueRef function);

#endif
