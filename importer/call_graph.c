/* Which function may call which. Direct calls are found through LLVM's lists of uses. */
#include "importer/call_graph.h"

static void add_to_list(struct program *program, struct spmd_map *lists, LLVMTypeRef type,
                        LLVMValueRef value)
{
    value_list *list = spmd_map_get(lists, address_key(type));
    if (!list) {
        list = NEW(program->arena, value_list);
        spmd_map_put(program->arena, lists, address_key(type), list);
    }
    PUSH(program->arena, *list, value);
}

static value_list list_for(const struct spmd_map *lists, LLVMTypeRef type)
{
    const value_list *list = spmd_map_get(lists, address_key(type));
    return list ? *list : (value_list){0};
}

struct call_graph build_call_graph(struct program *program)
{
    struct call_graph graph = {.program = program};
    FOR_EACH_FUNCTION (function, program) {
        if (is_address_taken(function))
            add_to_list(program, &graph.targets, LLVMGlobalGetValueType(function), function);
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_call(instruction) && !direct_callee(instruction) &&
                !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
                add_to_list(program, &graph.indirect_calls, LLVMGetCalledFunctionType(instruction),
                            instruction);
    }
    return graph;
}

value_list indirect_calls_of(const struct call_graph *graph, LLVMTypeRef type)
{
    return list_for(&graph->indirect_calls, type);
}

value_list targets_of(const struct call_graph *graph, LLVMTypeRef type)
{
    return list_for(&graph->targets, type);
}

value_list possible_calls_of(const struct call_graph *graph, LLVMValueRef function)
{
    value_list calls = calls_of(graph->program, function);
    if (!is_address_taken(function))
        return calls;
    value_list indirect = indirect_calls_of(graph, LLVMGlobalGetValueType(function));
    for (size_t i = 0; i < indirect.count; i++)
        PUSH(graph->program->arena, calls, indirect.items[i]);
    return calls;
}

void add_with_callers(const struct call_graph *graph, struct spmd_map *set, LLVMValueRef function)
{
    struct spmd_arena *arena = graph->program->arena;
    value_list work = {0};
    if (add_to(arena, set, function))
        PUSH(arena, work, function);
    while (work.count) {
        value_list calls = possible_calls_of(graph, POP(work));
        for (size_t i = 0; i < calls.count; i++)
            if (add_to(arena, set, function_of(calls.items[i])))
                PUSH(arena, work, function_of(calls.items[i]));
    }
}

bool may_call_any(const struct call_graph *graph, LLVMValueRef call, const struct spmd_map *set)
{
    if (!is_call(call) || LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return false;
    if (direct_callee(call))
        return is_in(set, direct_callee(call));
    value_list targets = targets_of(graph, LLVMGetCalledFunctionType(call));
    for (size_t i = 0; i < targets.count; i++)
        if (is_in(set, targets.items[i]))
            return true;
    return false;
}

bool is_standard_function(LLVMValueRef function)
{
    static const char *const prefixes[] = {
        "llvm.", "__",    "_ZS",     "_ZNS",   "_ZNKS",  "_Zn",    "_Zd",  "abort",  "fflush",
        "fputc", "fputs", "fprintf", "fwrite", "perror", "printf", "puts", "putchar"};
    /* The C library promises not to throw, but for its functions that print. */
    return starts_with_any(name_of(function), prefixes, COUNT_OF(prefixes)) ||
           (has_attribute(function, "nounwind") && !starts_with(name_of(function), "_Z"));
}
