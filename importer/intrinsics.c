/* Replaces intrinsics by plain instructions and calls of the C library. */
#include "importer/program.h"

static void call_memory_function(struct program *program, LLVMValueRef call, const char *name)
{
    LLVMBuilderRef builder = build_before(program, call);
    value_list arguments = arguments_of(program, call);
    if (kind_of(arguments.items[1]) == LLVMIntegerTypeKind)
        arguments.items[1] = LLVMBuildZExt(builder, arguments.items[1], program->i32, "");
    arguments.items[2] = LLVMBuildZExt(builder, arguments.items[2], program->i64, "");
    build_call(program, name, program->pointer, arguments.items, 3);
    replace_instruction(call, NULL);
}

void expand_intrinsics(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        const char *name = name_of(function);
        value_list calls =
            starts_with(name, "llvm.") ? calls_of(program, function) : (value_list){0};
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef call = calls.items[i];
            LLVMBuilderRef builder = build_before(program, call);
            if (starts_with(name, "llvm.memcpy."))
                call_memory_function(program, call, "memcpy");
            else if (starts_with(name, "llvm.memmove."))
                call_memory_function(program, call, "memmove");
            else if (starts_with(name, "llvm.memset."))
                call_memory_function(program, call, "memset");
            else if (starts_with(name, "llvm.stacksave"))
                replace_instruction(call, LLVMConstNull(program->pointer));
            else if (starts_with(name, "llvm.stackrestore"))
                replace_instruction(call, NULL);
            else if (starts_with(name, "llvm.fmuladd"))
                replace_instruction(call,
                                    LLVMBuildFAdd(builder,
                                                  LLVMBuildFMul(builder, LLVMGetOperand(call, 0),
                                                                LLVMGetOperand(call, 1), ""),
                                                  LLVMGetOperand(call, 2), ""));
        }
    }
}
