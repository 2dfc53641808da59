/* Surveys a module, emits its symbols, and puts the C file together. */
#include "lowering/lower.h"

#include "lowering/memref.h"
#include "lowering/models.h"
#include "lowering/remote.h"
#include "lowering/runtime.h"
#include "lowering/tasks.h"
#include "lowering/threads.h"

/* The llvm dialect's own accesses need no such care: they always go through memcpy. */
static bool can_pun_types(const struct spmd_op *op)
{
    if (op->kind == OP_LLVM_LOAD || op->kind == OP_LLVM_EXTRACTVALUE)
        return op_result(op, 0)->type->kind == TYPE_MEMREF;
    if (op->kind == OP_REALLOC)
        return op_result(op, 0)->type->element != spmd_operand_for(op, ROLE_BUFFER)->type->element;
    return op->kind == OP_VIEW || op->kind == OP_POINTER_TO_MEMREF ||
           op->kind == OP_MEMREF_TO_POINTER || op->kind == OP_CONVERSION_CAST;
}

static bool can_lose_size(const struct emitter *emitter, const struct spmd_op *op)
{
    if (!op->result_count || !spmd_has_descriptor(op_result(op, 0)->type))
        return false;
    const struct spmd_op *callee =
        op_has_trait(op, CALLS) ? spmd_find_referenced(emitter, op) : NULL;
    return (callee && !op_body(callee, 0)) || op->kind == OP_LOAD || op->kind == OP_LLVM_LOAD ||
           op->kind == OP_POINTER_TO_MEMREF || op->kind == OP_CONVERSION_CAST ||
           op->kind == OP_LLVM_EXTRACTVALUE;
}

static void survey_symbol(struct emitter *emitter, const struct spmd_op *symbol)
{
    if (op_is_function(symbol) && !op_body(symbol, 0))
        emitter->may_call_cuda |= spmd_may_use_cuda(spmd_symbol_name(symbol));
    FOR_EACH_NESTED_OP (op, symbol) {
        emitter->puns_types |= can_pun_types(op);
        emitter->uses_streams |= op_is_spmd(op) && spmd_operand_for(op, ROLE_STREAM);
        emitter->loses_sizes |= can_lose_size(emitter, op);
        if (op_is_spmd(op))
            emitter->used_models |= 1U << spmd_model_of(op);
        const struct spmd_op *referenced = spmd_find_referenced(emitter, op);
        bool is_emitted =
            !op_has_trait(op, PURE) || (op->result_count && op_result(op, 0)->first_use);
        if (referenced && referenced != symbol && is_emitted)
            spmd_find_c_symbol(emitter, referenced)->is_referenced = true;
    }
}

static void find_driven_models(struct emitter *emitter)
{
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        uint32_t models = op_has_trait(op, COLLECTIVE | MESSAGE) ? possible_models(emitter, op) : 0;
        for (uint32_t model = 0; models >> model; model++) {
            const struct target *target = emitter->targets[model];
            if (models >> model & 1 && target->needs_driving &&
                target->needs_driving(op, emitter->rules[model]))
                emitter->driven_models |= 1U << model;
        }
    }
}

static void emit_symbols(struct emitter *emitter)
{
    FOR_EACH_OP (op, module_body(emitter->module)) {
        emitter->op = op;
        if (op_is_function(op))
            spmd_emit_function(emitter, op);
        else if (op->kind == OP_GLOBAL || op->kind == OP_LLVM_GLOBAL)
            spmd_emit_global(emitter, op);
        else
            spmd_refuse_op(emitter, "'%s' cannot be compiled to C outside a function", op_name(op));
    }
    FOR_EACH_OP (op, module_body(emitter->module))
        if (op_is_function(op))
            spmd_emit_task_entry(emitter, op);
    spmd_emit_exposure(emitter);
    if (emitter->entry)
        spmd_emit_entry(emitter);
}

static const char *const shared_parts[] = {
    spmd_runtime_base,       spmd_runtime_arithmetic,    spmd_runtime_buffers,
    spmd_runtime_reductions, spmd_runtime_codes,         spmd_runtime_groups,
    spmd_runtime_datatypes,  spmd_runtime_operators,     spmd_runtime_requests,
    spmd_runtime_library,    spmd_runtime_exchanges,     spmd_runtime_folds,
    spmd_runtime_services,   spmd_runtime_communicators, spmd_runtime_grids,
    spmd_runtime_windows,    spmd_runtime_remote,
};

static const char *const task_parts[] = {
    spmd_runtime_mpi_communicators, spmd_runtime_starpu_lifecycle, spmd_runtime_starpu_jobs,
    spmd_runtime_starpu_trees,      spmd_runtime_starpu_tasks,
};

struct part_list {
    VECTOR(const char *) texts;
};

/* Targets may share parts. */
static void add_part(struct emitter *emitter, struct part_list *parts, const char *part)
{
    for (size_t i = 0; i < parts->texts.count; i++)
        if (parts->texts.items[i] == part)
            return;
    PUSH(emitter->arena, parts->texts, part);
}

static void assemble(struct emitter *emitter, struct spmd_text *output)
{
    struct part_list parts = {0};
    for (size_t i = 0; i < COUNT_OF(shared_parts); i++)
        add_part(emitter, &parts, shared_parts[i]);
    for (const char *const *part = spmd_thread_parts(emitter); *part; part++)
        add_part(emitter, &parts, *part);
    const char *compiler = emitter->targets[0]->compiler;
    const char *libraries = "";
    for (uint32_t model = 0; model < MAX_MODELS; model++) {
        const struct target *target = emitter->targets[model];
        if (!(emitter->used_models >> model & 1))
            continue;
        compiler = target->has_main_compiler ? target->compiler : compiler;
        libraries = target->libraries ? target->libraries : libraries;
        for (const char *const *part = target->runtime; *part; part++)
            add_part(emitter, &parts, *part);
    }
    for (size_t i = 0; emitter->uses_tasks && i < COUNT_OF(task_parts); i++)
        add_part(emitter, &parts, task_parts[i]);
    if (emitter->uses_tasks)
        libraries = " $(pkg-config --cflags --libs starpumpi-1.3)";
    struct spmd_text *program = &emitter->types;
    append_bytes(program, emitter->declarations.bytes, emitter->declarations.length);
    append_bytes(program, emitter->definitions.bytes, emitter->definitions.length);
    spmd_append_format(output, "/* Generated by spmdc. Build it with: %s -O2%s FILE.c%s -lm */\n\n",
                       compiler, emitter->needs.openmp ? " -fopenmp" : "", libraries);
    if (emitter->uses_tasks)
        append_string(output, "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n\n");
    spmd_append_runtime(emitter->arena, parts.texts.items, parts.texts.count,
                        spmd_finish_text(program), output);
    append_string(output, "/* The program. */\n\n");
    append_bytes(output, program->bytes, program->length);
}

bool spmd_lower_module(const struct spmd_module *module, const struct lowering_options *options,
                       struct spmd_text *output)
{
    struct emitter emitter = {.module = module};
    emitter.targeted_models =
        spmd_choose_targets(module->context, options->target, emitter.targets, &emitter.has_starpu);
    if (!emitter.targeted_models)
        return false;
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    emitter.arena = emitter.names.arena = arena;
    emitter.types.arena = emitter.declarations.arena = emitter.definitions.arena = arena;
    emitter.loops = (struct ancestor_search){arena, .is_wanted = op_is_any_loop};
    emitter.values = NEW_ARRAY(arena, struct c_value, module->value_count);
    spmd_find_model_rules(module, emitter.rules);
    spmd_reserve_c_names(&emitter.names);
    emitter.uses_tasks = emitter.has_starpu && spmd_has_task_operations(module);
    /* StarPU's headers bring in too many names to list. */
    emitter.names.prefixes_all = emitter.uses_tasks;
    spmd_name_symbols(&emitter);
    spmd_name_task_entries(&emitter);
    FOR_EACH_OP (op, module_body(module))
        survey_symbol(&emitter, op);
    if (emitter.used_models & (emitter.used_models - 1))
        emitter.traced_models = spmd_trace_models(arena, module);
    spmd_plan_global_memory(&emitter);
    find_driven_models(&emitter);
    spmd_find_runtime_needs(&emitter);
    spmd_place_buffers(&emitter);
    spmd_survey_threads(&emitter);
    emit_symbols(&emitter);
    if (!emitter.last_refused)
        assemble(&emitter, output);
    spmd_destroy_arena(arena);
    return !emitter.last_refused;
}
