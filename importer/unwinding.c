/* Turns C++ exceptions into branches.
 *
 * A throw sets a flag and returns. The flag is tested after each call that can reach a throw, and
 * leads to the call's landing pad, or to a return. A landing pad clears it, and `resume` sets it
 * again. Where no handler can be waiting, a throw is `abort`, and costs nothing. */
#include "importer/call_graph.h"
#include "importer/debug_info.h"
#include "importer/exceptions.h"

#include <strings.h>

enum pad_kind {
    PAD_CLEANS_UP,
    PAD_CATCHES,
    PAD_TERMINATES,
};

struct unwinder {
    struct program *program;
    struct call_graph graph;
    struct spmd_map rethrowing; /* Functions of system headers whose handlers only clean up. */
    struct spmd_map guarded;    /* Functions above which a handler may be waiting. */
    struct spmd_map throwing;   /* Functions that may return with the flag set. */
    struct spmd_map doubtful;   /* Functions that may reach an external one that can throw. */
    struct spmd_map foreign;    /* Functions that may reach an external one of another library. */
    LLVMValueRef flag, object, type;
};

static LLVMValueRef landing_pad_of(LLVMValueRef invoke)
{
    LLVMValueRef pad = LLVMGetFirstInstruction(LLVMGetUnwindDest(invoke));
    while (LLVMIsAPHINode(pad))
        pad = LLVMGetNextInstruction(pad);
    return LLVMIsALandingPadInst(pad);
}

static bool calls_named(LLVMValueRef instruction, const char *name)
{
    return direct_callee(instruction) && strcmp(name_of(direct_callee(instruction)), name) == 0;
}

static enum pad_kind kind_of_pad(const struct unwinder *unwinder, LLVMValueRef call)
{
    LLVMValueRef pad = LLVMIsAInvokeInst(call) ? landing_pad_of(call) : NULL;
    if (!pad || !LLVMGetNumClauses(pad))
        return PAD_CLEANS_UP;
    FOR_EACH_IN_BLOCK (instruction, LLVMGetInstructionParent(pad))
        if (calls_named(instruction, "__clang_call_terminate"))
            return PAD_TERMINATES;
    /* An empty list of types is `throw()`. */
    LLVMTypeRef first = LLVMTypeOf(LLVMGetClause(pad, 0));
    if (LLVMGetTypeKind(first) == LLVMArrayTypeKind)
        return LLVMGetArrayLength2(first) ? PAD_CLEANS_UP : PAD_TERMINATES;
    return is_in(&unwinder->rethrowing, function_of(call)) ? PAD_CLEANS_UP : PAD_CATCHES;
}

static bool is_guarded(const struct unwinder *unwinder, LLVMValueRef call)
{
    enum pad_kind kind = kind_of_pad(unwinder, call);
    return kind == PAD_CATCHES ||
           (kind == PAD_CLEANS_UP && is_in(&unwinder->guarded, function_of(call)));
}

static void find_rethrowing(struct unwinder *unwinder)
{
    struct program *program = unwinder->program;
    value_list calls = calls_by_name(program, "__cxa_rethrow");
    for (size_t i = 0; i < calls.count; i++)
        if (LLVMGetSubprogram(function_of(calls.items[i])) &&
            is_system_function(program, function_of(calls.items[i])))
            add_to(program->arena, &unwinder->rethrowing, function_of(calls.items[i]));
}

static bool has_handler(const struct unwinder *unwinder, LLVMValueRef function)
{
    FOR_EACH_BASIC_BLOCK (block, function)
        if (kind_of_pad(unwinder, LLVMGetBasicBlockTerminator(block)) == PAD_CATCHES)
            return true;
    return false;
}

static value_list find_catching(const struct unwinder *unwinder)
{
    value_list found = {0};
    FOR_EACH_FUNCTION (function, unwinder->program)
        if (has_handler(unwinder, function))
            PUSH(unwinder->program->arena, found, function);
    return found;
}

static void find_guarded(struct unwinder *unwinder)
{
    struct spmd_arena *arena = unwinder->program->arena;
    value_list work = find_catching(unwinder);
    while (work.count) {
        LLVMValueRef function = POP(work);
        FOR_EACH_INSTRUCTION (call, function) {
            if (!is_call(call) || !is_guarded(unwinder, call))
                continue;
            LLVMValueRef callee = direct_callee(call);
            value_list callees =
                callee ? (value_list){&callee, 1, 1}
                       : targets_of(&unwinder->graph, LLVMGetCalledFunctionType(call));
            for (size_t i = 0; i < callees.count; i++)
                if (add_to(arena, &unwinder->guarded, callees.items[i]))
                    PUSH(arena, work, callees.items[i]);
        }
    }
}

static void add_outside_throws(struct unwinder *unwinder)
{
    struct program *program = unwinder->program;
    unwinder->graph = build_call_graph(program);
    find_guarded(unwinder);
    value_list calls = {0};
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (call, function)
            if (direct_callee(call) && LLVMIsDeclaration(direct_callee(call)) &&
                is_guarded(unwinder, call))
                PUSH(program->arena, calls, call);
    }
    let_outside_calls_throw(program, calls);
    unwinder->guarded = (struct spmd_map){0};
}

static bool may_throw(const struct unwinder *unwinder, LLVMValueRef call)
{
    return may_call_any(&unwinder->graph, call, &unwinder->throwing);
}

/* The only successor that a terminator can take, or NULL if there may be others. */
static LLVMBasicBlockRef certain_successor(const struct unwinder *unwinder, LLVMValueRef branch)
{
    if (LLVMIsAInvokeInst(branch) && !(may_throw(unwinder, branch) && is_guarded(unwinder, branch)))
        return LLVMGetNormalDest(branch);
    if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
        LLVMIsAConstantInt(LLVMGetCondition(branch)))
        return LLVMGetSuccessor(branch, LLVMIsNull(LLVMGetCondition(branch)) ? 1 : 0);
    return NULL;
}

static bool lets_exception_out(const struct unwinder *unwinder, LLVMValueRef function)
{
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(unwinder->program->arena));
    struct spmd_map seen = {0};
    VECTOR(LLVMBasicBlockRef) work = {0};
    bool is_found = false;
    PUSH(arena, work, LLVMGetEntryBasicBlock(function));
    while (work.count && !is_found) {
        LLVMBasicBlockRef block = POP(work);
        FOR_EACH_IN_BLOCK (instruction, block)
            is_found |= LLVMIsAResumeInst(instruction) ||
                        (LLVMIsACallInst(instruction) && may_throw(unwinder, instruction));
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        LLVMBasicBlockRef certain = certain_successor(unwinder, branch);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            if ((!certain || next == certain) && add_to(arena, &seen, next))
                PUSH(arena, work, next);
        }
    }
    spmd_destroy_arena(arena);
    return is_found;
}

static const char *const throw_names[] = {"__cxa_throw", "__cxa_rethrow"};

static bool is_throw(LLVMValueRef call)
{
    return calls_named(call, throw_names[0]) || calls_named(call, throw_names[1]);
}

static void find_throwing(struct unwinder *unwinder)
{
    struct program *program = unwinder->program;
    value_list work = {0};
    for (size_t i = 0; i < COUNT_OF(throw_names); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(program->module, throw_names[i]);
        if (function && add_to(program->arena, &unwinder->throwing, function))
            PUSH(program->arena, work, function);
    }
    while (work.count) {
        value_list calls = possible_calls_of(&unwinder->graph, POP(work));
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef caller = function_of(calls.items[i]);
            if (is_in(&unwinder->guarded, caller) && !is_in(&unwinder->throwing, caller) &&
                lets_exception_out(unwinder, caller)) {
                add_to(program->arena, &unwinder->throwing, caller);
                PUSH(program->arena, work, caller);
            }
        }
    }
}

/* Ends the builder's block with a return if a handler may be waiting, and else with `abort`. */
static void build_exit(struct program *program, LLVMValueRef function, bool returns)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (!returns) {
        build_call(program, "abort", program->nothing, NULL, 0);
        LLVMBuildUnreachable(program->builder);
    } else if (result == program->nothing) {
        LLVMBuildRetVoid(program->builder);
    } else {
        LLVMBuildRet(program->builder, LLVMConstNull(result));
    }
}

/* A throw that nothing can catch needs neither its type nor the flag. */
static void abort_unguarded_throws(struct unwinder *unwinder)
{
    struct program *program = unwinder->program;
    LLVMTypeRef type = LLVMFunctionType(program->nothing, NULL, 0, false);
    for (size_t name = 0; name < COUNT_OF(throw_names); name++) {
        value_list calls = calls_by_name(program, throw_names[name]);
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef call = calls.items[i];
            if (is_guarded(unwinder, call))
                continue;
            LLVMValueRef stop = LLVMGetNamedFunction(program->module, "abort");
            stop = stop ? stop : LLVMAddFunction(program->module, "abort", type);
            LLVMBuilderRef builder = build_before(program, call);
            if (LLVMIsAInvokeInst(call))
                LLVMBuildInvoke2(builder, type, stop, NULL, 0, LLVMGetNormalDest(call),
                                 LLVMGetUnwindDest(call), "");
            else
                LLVMBuildCall2(builder, type, stop, NULL, 0, "");
            replace_instruction(call, NULL);
        }
    }
}

static void build_flag_test(struct unwinder *unwinder, bool is_certain, LLVMBasicBlockRef thrown,
                            LLVMBasicBlockRef returned)
{
    struct program *program = unwinder->program;
    LLVMValueRef is_thrown = is_certain ? LLVMConstAllOnes(program->i1)
                                        : LLVMBuildLoad2(program->builder, program->i1,
                                                         unwinder->flag, "exception_in_flight#");
    LLVMBuildCondBr(program->builder, is_thrown, thrown, returned);
}

/* Leaves the function if the call has thrown. */
static void test_after_call(struct unwinder *unwinder, LLVMValueRef call, bool returns)
{
    struct program *program = unwinder->program;
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef head = split_after(program, call);
    LLVMBasicBlockRef exit = LLVMInsertBasicBlockInContext(program->context, rest, "");
    LLVMSetCurrentDebugLocation2(program->builder, LLVMInstructionGetDebugLoc(call));
    LLVMPositionBuilderAtEnd(program->builder, exit);
    build_exit(program, function_of(call), returns);
    LLVMPositionBuilderAtEnd(program->builder, head);
    build_flag_test(unwinder, is_throw(call), exit, rest);
}

static void replace_invoke(struct unwinder *unwinder, LLVMValueRef invoke)
{
    struct program *program = unwinder->program;
    bool lands = is_guarded(unwinder, invoke);
    LLVMValueRef call = build_call_like(program, invoke, LLVMGetCalledFunctionType(invoke),
                                        arguments_of(program, invoke));
    /* An edge that is never taken keeps the pad's phis whole until dead blocks are removed. */
    if (lands)
        build_flag_test(unwinder, is_throw(call), LLVMGetUnwindDest(invoke),
                        LLVMGetNormalDest(invoke));
    else
        LLVMBuildCondBr(program->builder, LLVMConstNull(program->i1), LLVMGetUnwindDest(invoke),
                        LLVMGetNormalDest(invoke));
    replace_instruction(invoke, call);
    if (!lands)
        test_after_call(unwinder, call, false);
}

/* Its value is the exception and, in place of the selector, the number of the thrown type. */
static void replace_landing_pad(struct unwinder *unwinder, LLVMValueRef pad)
{
    struct program *program = unwinder->program;
    LLVMBuilderRef builder = build_before(program, pad);
    LLVMValueRef value = LLVMConstNull(LLVMTypeOf(pad));
    LLVMBuildStore(builder, LLVMConstNull(program->i1), unwinder->flag);
    value = LLVMBuildInsertValue(
        builder, value, LLVMBuildLoad2(builder, program->pointer, unwinder->object, "exception#"),
        0, "");
    value = LLVMBuildInsertValue(
        builder, value, LLVMBuildLoad2(builder, program->i32, unwinder->type, "exception_type#"), 1,
        "");
    replace_instruction(pad, value);
}

static void replace_resume(struct unwinder *unwinder, LLVMValueRef resume)
{
    struct program *program = unwinder->program;
    LLVMBuilderRef builder = build_before(program, resume);
    LLVMValueRef value = LLVMGetOperand(resume, 0);
    bool returns = is_in(&unwinder->throwing, function_of(resume));
    if (returns) {
        LLVMBuildStore(builder, LLVMBuildExtractValue(builder, value, 0, ""), unwinder->object);
        LLVMBuildStore(builder, LLVMBuildExtractValue(builder, value, 1, ""), unwinder->type);
        LLVMBuildStore(builder, LLVMConstAllOnes(program->i1), unwinder->flag);
    }
    build_exit(program, function_of(resume), returns);
    replace_instruction(resume, NULL);
}

static void rewrite_function(struct unwinder *unwinder, LLVMValueRef function)
{
    value_list calls = {0};
    FOR_EACH_INSTRUCTION (instruction, function)
        if (may_throw(unwinder, instruction))
            PUSH(unwinder->program->arena, calls, instruction);
    for (size_t i = 0; i < calls.count; i++) {
        if (LLVMIsAInvokeInst(calls.items[i]))
            replace_invoke(unwinder, calls.items[i]);
        else
            test_after_call(unwinder, calls.items[i], is_in(&unwinder->throwing, function));
    }
    if (is_in(&unwinder->throwing, function))
        set_attribute(function, "noreturn", false);
}

static void replace_pads(struct unwinder *unwinder, LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (LLVMIsALandingPadInst(instruction))
            replace_landing_pad(unwinder, instruction);
        else if (LLVMIsAResumeInst(instruction))
            replace_resume(unwinder, instruction);
    }
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(function, NULL);
}

static bool ends_the_job(const char *name)
{
    size_t length = strlen(name);
    return length >= strlen("abort") && strcasecmp(name + length - strlen("abort"), "abort") == 0;
}

/* The user's functions with a handler that an exception from outside the program could reach. */
static value_list find_doubtful_handlers(struct unwinder *unwinder)
{
    struct program *program = unwinder->program;
    FOR_EACH_FUNCTION (function, program) {
        const char *name = name_of(function);
        if (!LLVMIsDeclaration(function))
            continue;
        if (!has_attribute(function, "nounwind") &&
            (starts_with(name, "_Z") || starts_with(name, "__cxa_")))
            add_with_callers(&unwinder->graph, &unwinder->doubtful, function);
        if (!is_standard_function(function) && !ends_the_job(name))
            add_with_callers(&unwinder->graph, &unwinder->foreign, function);
    }
    value_list found = {0};
    FOR_EACH_FUNCTION (function, program) {
        bool is_doubtful = false;
        FOR_EACH_BASIC_BLOCK (block, function) {
            LLVMValueRef call = LLVMGetBasicBlockTerminator(block);
            is_doubtful |= kind_of_pad(unwinder, call) == PAD_CATCHES &&
                           may_call_any(&unwinder->graph, call, &unwinder->doubtful);
        }
        if (is_doubtful && !is_system_function(program, function))
            PUSH(program->arena, found, function);
    }
    return found;
}

static void warn_of_lost_calls(struct unwinder *unwinder, LLVMValueRef function)
{
    struct program *program = unwinder->program;
    struct spmd_map live = find_live_blocks(program->arena, function);
    struct spmd_map seen = {0};
    FOR_EACH_INSTRUCTION (call, function) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
        if (is_in(&live, LLVMGetInstructionParent(call)) || !direct_callee(call) ||
            !is_in(&unwinder->foreign, direct_callee(call)) ||
            (location && !add_to(program->arena, &seen, location)))
            continue;
        const char *name = function_name(program, direct_callee(call));
        LLVMMetadataRef file =
            location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
        warn("%s:%u: this call of '%s' is left out: it runs only if a function outside the program "
             "throws what it is assumed not to",
             file ? path_of_file(program, file) : name_of(function), LLVMGetDebugLocLine(call),
             name ? name : name_of(direct_callee(call)));
    }
}

static LLVMValueRef find_variable(struct program *program, const char *name, LLVMTypeRef type)
{
    LLVMValueRef global = LLVMGetNamedGlobal(program->module, name);
    if (global)
        return global;
    global = LLVMAddGlobal(program->module, type, name);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetInitializer(global, LLVMConstNull(type));
    return global;
}

/* These would ask the real run time, which knows nothing of our exceptions. */
static void refuse_exception_queries(struct program *program)
{
    static const char *const queries[][2] = {
        {"_ZSt17current_exceptionv", "std.current_exception"},
        {"_ZSt18uncaught_exceptionv", "std.uncaught_exception"},
        {"_ZSt19uncaught_exceptionsv", "std.uncaught_exceptions"},
        {"__cxa_current_exception_type", "current_exception_type"},
    };
    for (size_t query = 0; query < COUNT_OF(queries); query++) {
        value_list calls = calls_by_name(program, queries[query][0]);
        for (size_t i = 0; i < calls.count; i++)
            replace_by_unknown(program, calls.items[i], queries[query][1]);
    }
}

static bool uses_exceptions(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        if (LLVMHasPersonalityFn(function))
            return true;
    return LLVMGetNamedFunction(program->module, throw_names[0]) ||
           LLVMGetNamedFunction(program->module, throw_names[1]);
}

void make_unwinding_explicit(struct program *program)
{
    if (!uses_exceptions(program))
        return;
    struct unwinder unwinder = {.program = program};
    find_rethrowing(&unwinder);
    refuse_exception_queries(program);
    bool has_handlers = find_catching(&unwinder).count > 0;
    if (has_handlers)
        add_outside_throws(&unwinder);
    link_exception_support(program, has_handlers);
    unwinder.graph = build_call_graph(program);
    find_guarded(&unwinder);
    abort_unguarded_throws(&unwinder);
    number_thrown_types(program);
    find_throwing(&unwinder);
    value_list doubtful = find_doubtful_handlers(&unwinder);
    unwinder.flag = find_variable(program, "exception.in_flight", program->i1);
    unwinder.object = find_variable(program, "exception.object", program->pointer);
    unwinder.type = find_variable(program, "exception.type", program->i32);
    FOR_EACH_FUNCTION (function, program)
        rewrite_function(&unwinder, function);
    run_passes(program, "function(lower-invoke)");
    FOR_EACH_FUNCTION (function, program) {
        replace_pads(&unwinder, function);
        fold_constant_branches(program, function);
    }
    for (size_t i = 0; i < doubtful.count; i++)
        warn_of_lost_calls(&unwinder, doubtful.items[i]);
}
