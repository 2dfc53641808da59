/* Conveniences on top of LLVM's C interface. */
#include "importer/program.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("spmd-import: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(2);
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

LLVMValueRef direct_callee(LLVMValueRef value)
{
    if (!LLVMIsACallInst(value) && !LLVMIsAInvokeInst(value))
        return NULL;
    return LLVMIsAFunction(LLVMGetCalledValue(value));
}

value_list calls_of(struct program *program, LLVMValueRef function)
{
    value_list calls = {0};
    FOR_EACH_LLVM_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (direct_callee(user) &&
            use == LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1))
            PUSH(program->arena, calls, user);
    }
    return calls;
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

void run_passes(struct program *program, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(program->module, pipeline, NULL, options);
    if (error)
        fail("LLVM cannot run '%s': %s", pipeline, LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       attribute_kind(name)) != NULL;
}
