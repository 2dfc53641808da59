/* Conveniences on top of LLVM's C interface. */
#include "importer/program.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>

static const LLVMAttributeIndex whole_function = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

static void report(const char *severity, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void report(const char *severity, const char *format, va_list arguments)
{
    fprintf(stderr, "spmd-import: %s: ", severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("error", format, arguments);
    va_end(arguments);
    _Exit(2);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}

const char *name_of(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool starts_with_any(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, prefixes[i]))
            return true;
    return false;
}

LLVMValueRef first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool is_call(LLVMValueRef value)
{
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

LLVMValueRef direct_callee(LLVMValueRef value)
{
    return is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

static bool is_use_as_callee(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return is_call(user) && use == LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1);
}

value_list calls_of(struct program *program, LLVMValueRef function)
{
    value_list calls = {0};
    FOR_EACH_LLVM_USE (use, function)
        if (is_use_as_callee(use))
            PUSH(program->arena, calls, LLVMGetUser(use));
    return calls;
}

value_list calls_by_name(struct program *program, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
    return function ? calls_of(program, function) : (value_list){0};
}

bool is_address_taken(LLVMValueRef function)
{
    FOR_EACH_LLVM_USE (use, function)
        if (!is_use_as_callee(use))
            return true;
    return false;
}

bool fits_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(callee);
    unsigned count = LLVMCountParams(callee);
    if (LLVMGetReturnType(type) != LLVMTypeOf(call) || LLVMGetNumArgOperands(call) < count ||
        (LLVMGetNumArgOperands(call) > count && !LLVMIsFunctionVarArg(type)))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(LLVMGetParam(callee, i)))
            return false;
    return true;
}

value_list arguments_of(struct program *program, LLVMValueRef call)
{
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        PUSH(program->arena, arguments, LLVMGetOperand(call, i));
    return arguments;
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, whole_function, attribute_kind(name)) != NULL;
}

void set_attribute(LLVMValueRef function, const char *name, bool is_set)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    if (is_set)
        LLVMAddAttributeAtIndex(function, whole_function,
                                LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
    else
        LLVMRemoveEnumAttributeAtIndex(function, whole_function, attribute_kind(name));
}

LLVMTypeRef by_value_type(LLVMValueRef call_or_function, unsigned position)
{
    unsigned kind = attribute_kind("byval");
    LLVMAttributeRef attribute =
        LLVMIsAFunction(call_or_function)
            ? LLVMGetEnumAttributeAtIndex(call_or_function, position + 1, kind)
            : LLVMGetCallSiteEnumAttribute(call_or_function, position + 1, kind);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

LLVMBuilderRef build_before(struct program *program, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(program->builder, instruction);
    LLVMSetCurrentDebugLocation2(program->builder, LLVMInstructionGetDebugLoc(instruction));
    return program->builder;
}

LLVMValueRef build_local(struct program *program, LLVMValueRef function, LLVMTypeRef type)
{
    return LLVMBuildAlloca(build_before(program, first_instruction(function)), type, "");
}

LLVMValueRef build_offset(struct program *program, LLVMValueRef pointer, uint64_t bytes)
{
    LLVMValueRef offset = LLVMConstInt(program->i64, bytes, false);
    return bytes ? LLVMBuildGEP2(program->builder, program->i8, pointer, &offset, 1, "") : pointer;
}

LLVMValueRef build_call(struct program *program, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *parameters = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
    if (!function)
        function = LLVMAddFunction(program->module, name, type);
    return LLVMBuildCall2(program->builder, type, function, arguments, count, "");
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (replacement && LLVMIsAInstruction(replacement) && *name_of(instruction) &&
        !*name_of(replacement))
        set_name(replacement, name_of(instruction));
    if (replacement && LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef build_call_like(struct program *program, LLVMValueRef call, LLVMTypeRef type,
                             value_list arguments)
{
    LLVMValueRef copy = LLVMBuildCall2(build_before(program, call), type, LLVMGetCalledValue(call),
                                       arguments.items, (unsigned)arguments.count, "");
    unsigned kind = attribute_kind("byval");
    for (unsigned i = 0; type == LLVMGetCalledFunctionType(call) && i < arguments.count; i++)
        if (by_value_type(call, i))
            LLVMAddCallSiteAttribute(copy, i + 1, LLVMGetCallSiteEnumAttribute(call, i + 1, kind));
    return copy;
}

LLVMValueRef build_unknown(struct program *program, const char *what, LLVMTypeRef result,
                           value_list operands)
{
    return build_call(program, spmd_format(program->arena, UNKNOWN_PREFIX "%s", what), result,
                      operands.items, (unsigned)operands.count);
}

void replace_by_unknown(struct program *program, LLVMValueRef instruction, const char *what)
{
    value_list operands = {0};
    unsigned count =
        (unsigned)LLVMGetNumOperands(instruction) - (direct_callee(instruction) != NULL);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (kind_of(operand) != LLVMMetadataTypeKind && !LLVMIsAInlineAsm(operand))
            PUSH(program->arena, operands, operand);
    }
    build_before(program, instruction);
    replace_instruction(instruction,
                        build_unknown(program, what, LLVMTypeOf(instruction), operands));
}

void link_assembly(struct program *program, const char *assembly)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(assembly, strlen(assembly), "support", true);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(program->context, buffer, &module, &message))
        fail("LLVM cannot read the importer's own code: %s", message);
    LLVMSetModuleDataLayout(module, program->layout);
    if (LLVMLinkModules2(program->module, module))
        fail("LLVM cannot link the importer's own code");
}

void run_passes(struct program *program, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(program->module, pipeline, NULL, options);
    if (error)
        fail("LLVM cannot run '%s': %s", pipeline, LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}
