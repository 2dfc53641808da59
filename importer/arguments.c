/* Spells out what the calling convention does unseen: variadic arguments, structs that are passed
 * by value, and calls that do not match their callee. */
#include "importer/call_graph.h"

/* The x86-64 `va_list`. With both offsets at their end, every argument is taken from the area. */
enum {
    GENERAL_OFFSET_FIELD = 0,
    FLOAT_OFFSET_FIELD = 4,
    AREA_FIELD = 8,
    REGISTERS_FIELD = 16,
    GENERAL_REGISTERS_END = 48,
    FLOAT_REGISTERS_END = 176,
    SLOT_SIZE = 8,
    AREA_ALIGNMENT = 16,
};

LLVMValueRef change_parameters(struct program *program, LLVMValueRef function,
                               LLVMTypeRef *parameters, unsigned count)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    const char *name = spmd_format(program->arena, "%s", name_of(function));
    set_name(function, "");
    LLVMValueRef changed =
        LLVMAddFunction(program->module, name, LLVMFunctionType(result, parameters, count, false));
    LLVMSetLinkage(changed, LLVMGetLinkage(function));
    set_attribute(changed, "cold", has_attribute(function, "cold"));
    if (LLVMGetSubprogram(function))
        LLVMSetSubprogram(changed, LLVMGetSubprogram(function));
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(changed, LLVMGetPersonalityFn(function));
    for (unsigned i = 0; i < count && i < LLVMCountParams(function); i++) {
        set_name(LLVMGetParam(changed, i), name_of(LLVMGetParam(function, i)));
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(changed, i));
    }
    FOR_EACH_BASIC_BLOCK (block, function) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(changed, block);
    }
    LLVMReplaceAllUsesWith(function, changed);
    LLVMDeleteFunction(function);
    return changed;
}

static void build_copy(struct program *program, LLVMValueRef to, LLVMValueRef from,
                       LLVMTypeRef type)
{
    LLVMBuildMemCpy(program->builder, to, 1, from, 1,
                    LLVMConstInt(program->i64, size_of(program, type), false));
}

/* The callee makes the copy, so that calls through pointers need none. */
static void copy_parameters(struct program *program, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = by_value_type(function, i);
        if (!type)
            continue;
        LLVMValueRef parameter = LLVMGetParam(function, i);
        LLVMValueRef copy = build_local(program, function, type);
        set_name(copy, name_of(parameter));
        LLVMReplaceAllUsesWith(parameter, copy);
        build_copy(program, copy, parameter, type);
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, attribute_kind("byval"));
    }
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Returns the size of the area. Without an area, nothing is stored. */
static uint64_t store_arguments(struct program *program, LLVMValueRef call, unsigned first,
                                LLVMValueRef area)
{
    uint64_t end = 0;
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef value = LLVMGetOperand(call, i);
        LLVMTypeRef copied = by_value_type(call, i);
        LLVMTypeRef type = copied ? copied : LLVMTypeOf(value);
        bool is_strict = LLVMABIAlignmentOfType(program->layout, type) > SLOT_SIZE;
        uint64_t offset = round_up(end, is_strict ? AREA_ALIGNMENT : SLOT_SIZE);
        end = offset + round_up(size_of(program, type), SLOT_SIZE);
        if (area && copied)
            build_copy(program, build_offset(program, area, offset), value, type);
        else if (area)
            LLVMBuildStore(program->builder, value, build_offset(program, area, offset));
    }
    return end;
}

static void pass_in_area(struct program *program, LLVMValueRef call, unsigned fixed_count)
{
    if (LLVMGetNumArgOperands(call) < fixed_count)
        return;
    uint64_t size = store_arguments(program, call, fixed_count, NULL);
    LLVMValueRef area = LLVMConstNull(program->pointer);
    if (size) {
        area = build_local(program, function_of(call), LLVMArrayType2(program->i8, size));
        LLVMSetAlignment(area, AREA_ALIGNMENT);
        build_before(program, call);
        store_arguments(program, call, fixed_count, area);
    }
    value_list arguments = arguments_of(program, call);
    arguments.count = fixed_count;
    PUSH(program->arena, arguments, area);
    LLVMTypeRef *types = NEW_ARRAY(program->arena, LLVMTypeRef, arguments.count);
    for (size_t i = 0; i < arguments.count; i++)
        types[i] = LLVMTypeOf(arguments.items[i]);
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, fixed_count + 1, false);
    replace_instruction(call, build_call_like(program, call, type, arguments));
}

static void start_list(struct program *program, LLVMValueRef call, LLVMValueRef area)
{
    LLVMBuilderRef builder = build_before(program, call);
    LLVMValueRef list = LLVMGetOperand(call, 0);
    LLVMBuildStore(builder, LLVMConstInt(program->i32, GENERAL_REGISTERS_END, false),
                   build_offset(program, list, GENERAL_OFFSET_FIELD));
    LLVMBuildStore(builder, LLVMConstInt(program->i32, FLOAT_REGISTERS_END, false),
                   build_offset(program, list, FLOAT_OFFSET_FIELD));
    LLVMBuildStore(builder, area, build_offset(program, list, AREA_FIELD));
    LLVMBuildStore(builder, area, build_offset(program, list, REGISTERS_FIELD));
    replace_instruction(call, NULL);
}

static void take_area(struct program *program, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);
    value_list calls = calls_of(program, function);
    for (size_t i = 0; i < calls.count; i++)
        pass_in_area(program, calls.items[i], count);
    LLVMTypeRef *parameters = NEW_ARRAY(program->arena, LLVMTypeRef, count + 1);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), parameters);
    parameters[count] = program->pointer;
    function = change_parameters(program, function, parameters, count + 1);
    /* On another machine, `va_start` stays behind as an unknown operation. */
    if (*LLVMGetTarget(program->module) && !starts_with(LLVMGetTarget(program->module), "x86_64"))
        return;
    FOR_EACH_INSTRUCTION (instruction, function)
        if (direct_callee(instruction) &&
            starts_with(name_of(direct_callee(instruction)), "llvm.va_start"))
            start_list(program, instruction, LLVMGetLastParam(function));
}

/* Makes `pointer == external ? external(...) : pointer(...)` of a call, and returns the last call.
 */
static LLVMValueRef call_directly_if(struct program *program, LLVMValueRef call,
                                     LLVMValueRef external)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMBuilderRef builder = build_before(program, call);
    LLVMValueRef is_external =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetCalledValue(call), external, "");
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef head = split_after(program, LLVMGetPreviousInstruction(call));
    LLVMValueRef calls[2];
    LLVMBasicBlockRef arms[2];
    for (int i = 0; i < 2; i++) {
        calls[i] = build_call_like(program, call, type, arguments_of(program, call));
        arms[i] = split_after(program, calls[i]);
    }
    LLVMSetOperand(calls[0], LLVMGetNumArgOperands(call), external);
    LLVMValueRef result = NULL;
    if (LLVMTypeOf(call) != program->nothing) {
        result = LLVMBuildPhi(build_before(program, call), LLVMTypeOf(call), "");
        LLVMAddIncoming(result, calls, arms, 2);
    }
    for (int i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(builder, arms[i]);
        LLVMBuildBr(builder, rest);
    }
    LLVMPositionBuilderAtEnd(builder, head);
    LLVMBuildCondBr(builder, is_external, arms[0], arms[1]);
    replace_instruction(call, result);
    return calls[1];
}

/* A pointer may also lead to an external function, such as `printf`, which takes no area. */
static void rewrite_indirect_calls(const struct call_graph *graph, LLVMTypeRef type)
{
    value_list targets = targets_of(graph, type);
    value_list calls = indirect_calls_of(graph, type);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        for (size_t j = 0; j < targets.count; j++)
            if (LLVMIsDeclaration(targets.items[j]))
                call = call_directly_if(graph->program, call, targets.items[j]);
        pass_in_area(graph->program, call, LLVMCountParamTypes(type));
    }
}

static bool is_defined_variadic(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

static void rewrite_variadic_functions(struct program *program)
{
    struct call_graph graph = {0};
    struct spmd_map done = {0};
    FOR_EACH_FUNCTION (function, program) {
        if (!is_defined_variadic(function) || !is_address_taken(function))
            continue;
        if (!graph.program)
            graph = build_call_graph(program);
        if (add_to(program->arena, &done, LLVMGlobalGetValueType(function)))
            rewrite_indirect_calls(&graph, LLVMGlobalGetValueType(function));
    }
    FOR_EACH_FUNCTION (function, program)
        if (is_defined_variadic(function))
            take_area(program, function);
}

/* What the callee finds in the register, which is undefined if it looks in one of another kind. */
static LLVMValueRef build_coercion(struct program *program, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMBuilderRef builder = program->builder;
    bool wants_pointer = type == program->pointer;
    if (LLVMTypeOf(value) == type)
        return value;
    if ((kind_of(value) != LLVMIntegerTypeKind && kind_of(value) != LLVMPointerTypeKind) ||
        (LLVMGetTypeKind(type) != LLVMIntegerTypeKind && !wants_pointer))
        return LLVMBuildFreeze(builder, LLVMGetPoison(type), "");
    if (kind_of(value) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(builder, value, program->i64, "");
    value = LLVMBuildIntCast2(builder, value, wants_pointer ? program->i64 : type, true, "");
    return wants_pointer ? LLVMBuildIntToPtr(builder, value, type, "") : value;
}

static void fit_to_callee(struct program *program, LLVMValueRef call, LLVMValueRef callee)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(callee);
    value_list arguments = arguments_of(program, call);
    build_before(program, call);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        LLVMTypeRef wanted = LLVMTypeOf(LLVMGetParam(callee, i));
        if (i == arguments.count)
            PUSH(program->arena, arguments, LLVMGetUndef(wanted));
        arguments.items[i] = build_coercion(program, arguments.items[i], wanted);
    }
    if (!LLVMIsFunctionVarArg(type))
        arguments.count = LLVMCountParams(callee);
    LLVMValueRef result = build_call_like(program, call, type, arguments);
    replace_instruction(
        call, LLVMGetFirstUse(call) ? build_coercion(program, result, LLVMTypeOf(call)) : NULL);
}

/* Two files may declare one external function in two ways, and either may be the right one. */
static bool should_fit(LLVMValueRef call, LLVMValueRef callee)
{
    return !fits_callee(call, callee) &&
           (!LLVMIsDeclaration(callee) || LLVMGetNumArgOperands(call) == LLVMCountParams(callee));
}

void make_arguments_explicit(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        if (!LLVMIsDeclaration(function))
            copy_parameters(program, function);
    rewrite_variadic_functions(program);
    FOR_EACH_FUNCTION (function, program) {
        FOR_EACH_INSTRUCTION (instruction, function) {
            LLVMValueRef callee = direct_callee(instruction);
            if (callee && should_fit(instruction, callee))
                fit_to_callee(program, instruction, callee);
        }
    }
}
