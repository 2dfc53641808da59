/* Makes `main` do what the loader and the C library do before it. */
#include "importer/writer.h"

#include <stdlib.h>

/* An initialiser is written as one insertion for each member, and each copies the whole value.
 * Above this many bytes in all, the members are stored one by one instead. */
static const uint64_t max_initialiser_cost = 1 << 16;

struct hook {
    uint64_t priority;
    size_t position;
    LLVMValueRef function;
};

static int compare_hooks(const void *left, const void *right)
{
    const struct hook *first = left;
    const struct hook *second = right;
    if (first->priority != second->priority)
        return first->priority < second->priority ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

/* Takes the functions of `llvm.global_ctors` or `llvm.global_dtors`, by rising priority. */
static value_list take_hooks(struct program *program, const char *name)
{
    LLVMValueRef table = LLVMGetNamedGlobal(program->module, name);
    value_list functions = {0};
    if (!table || LLVMIsDeclaration(table))
        return functions;
    size_t count = member_count(LLVMGlobalGetValueType(table));
    struct hook *hooks = NEW_ARRAY(program->arena, struct hook, count + 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(LLVMGetInitializer(table), i);
        hooks[i] = (struct hook){LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)), i,
                                 LLVMGetAggregateElement(entry, 1)};
    }
    qsort(hooks, count, sizeof *hooks, compare_hooks);
    for (size_t i = 0; i < count; i++)
        if (!LLVMIsNull(hooks[i].function))
            PUSH(program->arena, functions, hooks[i].function);
    LLVMDeleteGlobal(table);
    return functions;
}

static void call_hooks(struct program *program)
{
    LLVMValueRef null = LLVMConstNull(program->pointer);
    value_list destructors = take_hooks(program, "llvm.global_dtors");
    for (size_t i = 0; i < destructors.count; i++)
        build_call(program, "__cxa_atexit", program->i32,
                   (LLVMValueRef[]){destructors.items[i], null, null}, 3);
    value_list constructors = take_hooks(program, "llvm.global_ctors");
    for (size_t i = 0; i < constructors.count; i++)
        LLVMBuildCall2(program->builder, LLVMFunctionType(program->nothing, NULL, 0, false),
                       constructors.items[i], NULL, 0, "");
}

static bool is_blank(LLVMValueRef constant)
{
    return LLVMIsNull(constant) || LLVMIsUndef(constant);
}

static uint64_t cost_of(struct program *program, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    uint64_t cost = 0;
    if (!is_aggregate(type) || is_blank(constant))
        return 0;
    for (unsigned i = 0; i < member_count(type) && cost <= max_initialiser_cost; i++) {
        LLVMValueRef member = LLVMGetAggregateElement(constant, i);
        if (member && !is_blank(member))
            cost += size_of(program, type) + cost_of(program, member);
    }
    return cost;
}

static void store_members(struct program *program, LLVMValueRef global, uint64_t offset,
                          LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_blank(constant))
        return;
    LLVMValueRef address = build_offset(program, global, offset);
    if (!is_aggregate(type) || LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        LLVMValueRef store = LLVMBuildStore(program->builder, constant, address);
        if (offset % LLVMGetAlignment(store))
            LLVMSetAlignment(store, 1);
    } else if (is_dense(constant)) {
        LLVMValueRef part = LLVMAddGlobal(program->module, type, "initial");
        LLVMSetLinkage(part, LLVMPrivateLinkage);
        LLVMSetGlobalConstant(part, true);
        LLVMSetInitializer(part, constant);
        LLVMBuildMemCpy(program->builder, address, 1, part, 1,
                        LLVMConstInt(program->i64, size_of(program, type), false));
    } else {
        for (unsigned i = 0; i < member_count(type); i++)
            store_members(program, global,
                          offset + (LLVMGetTypeKind(type) == LLVMStructTypeKind
                                        ? LLVMOffsetOfElement(program->layout, type, i)
                                        : i * size_of(program, LLVMGetElementType(type))),
                          LLVMGetAggregateElement(constant, i));
    }
}

static void store_large_initialisers(struct program *program)
{
    FOR_EACH_GLOBAL (global, program) {
        LLVMValueRef value = LLVMGetInitializer(global);
        if (!value || starts_with(name_of(global), "llvm.") ||
            starts_with(name_of(global), "_ZT") || LLVMIsThreadLocal(global) || is_blank(value) ||
            is_dense(value) || cost_of(program, value) <= max_initialiser_cost)
            continue;
        LLVMSetGlobalConstant(global, false);
        LLVMSetInitializer(global, LLVMConstNull(LLVMTypeOf(value)));
        store_members(program, global, 0, value);
    }
}

/* Our `main` has no third parameter. */
static LLVMValueRef take_environment_from_library(struct program *program, LLVMValueRef entry)
{
    LLVMValueRef parameter = LLVMGetParam(entry, 2);
    LLVMValueRef variable = LLVMGetNamedGlobal(program->module, "environ");
    if (!variable)
        variable = LLVMAddGlobal(program->module, program->pointer, "environ");
    LLVMBuilderRef builder = build_before(program, first_instruction(entry));
    LLVMReplaceAllUsesWith(parameter, LLVMBuildLoad2(builder, LLVMTypeOf(parameter), variable, ""));
    LLVMTypeRef parameters[] = {LLVMTypeOf(LLVMGetParam(entry, 0)),
                                LLVMTypeOf(LLVMGetParam(entry, 1))};
    return change_parameters(program, entry, parameters, 2);
}

void make_startup_explicit(struct program *program)
{
    LLVMValueRef entry = LLVMGetNamedFunction(program->module, "main");
    if (!entry || LLVMIsDeclaration(entry))
        return;
    if (LLVMCountParams(entry) == 3)
        entry = take_environment_from_library(program, entry);
    LLVMValueRef start = first_instruction(entry);
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    LLVMBuilderRef builder = build_before(program, start);
    LLVMMetadataRef scope = LLVMGetSubprogram(entry);
    if (scope)
        LLVMSetCurrentDebugLocation2(
            builder, LLVMDIBuilderCreateDebugLocation(
                         program->context, LLVMDISubprogramGetLine(scope), 1, scope, NULL));
    store_large_initialisers(program);
    call_hooks(program);
}
