/* The linked LLVM module, and the steps that rewrite it until each instruction has a form in our
 * IR.
 */
#ifndef SPMD_IMPORTER_PROGRAM_H
#define SPMD_IMPORTER_PROGRAM_H

#include "support/map.h"
#include "support/text.h"
#include "support/vector.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

struct program {
    struct spmd_arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer, nothing, i1, i8, i32, i64;
};

typedef VECTOR(LLVMValueRef) value_list;

/* The body may erase the current item, and does not see what it inserts right after it. */
#define FOR_EACH_LINKED(type, item, first, next)                                                   \
    for (type item = (first), item##_next = NULL; (item) && (item##_next = next(item), true);      \
         (item) = item##_next)
#define FOR_EACH_FUNCTION(function, program)                                                       \
    FOR_EACH_LINKED(LLVMValueRef, function, LLVMGetFirstFunction((program)->module),               \
                    LLVMGetNextFunction)
#define FOR_EACH_GLOBAL(global, program)                                                           \
    FOR_EACH_LINKED(LLVMValueRef, global, LLVMGetFirstGlobal((program)->module), LLVMGetNextGlobal)
#define FOR_EACH_BASIC_BLOCK(block, function)                                                      \
    FOR_EACH_LINKED(LLVMBasicBlockRef, block, LLVMGetFirstBasicBlock(function),                    \
                    LLVMGetNextBasicBlock)
#define FOR_EACH_IN_BLOCK(instruction, block)                                                      \
    FOR_EACH_LINKED(LLVMValueRef, instruction, LLVMGetFirstInstruction(block),                     \
                    LLVMGetNextInstruction)
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
    FOR_EACH_LINKED(LLVMValueRef, instruction, first_instruction(function), next_instruction)
#define FOR_EACH_LLVM_USE(use, value)                                                              \
    FOR_EACH_LINKED(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

/* program.c */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
const char *name_of(LLVMValueRef value);
void set_name(LLVMValueRef value, const char *name);
bool starts_with(const char *text, const char *prefix);
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);
/* NULL unless the value is a call or invoke of a function by its name. */
LLVMValueRef direct_callee(LLVMValueRef value);
value_list calls_of(struct program *program, LLVMValueRef function);
value_list arguments_of(struct program *program, LLVMValueRef call);
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
/* The type that a call passes by value behind its pointer argument, or NULL. */
LLVMTypeRef by_value_type(LLVMValueRef call_or_function, unsigned position);
/* The builder, placed before the instruction and with its source position. */
LLVMBuilderRef build_before(struct program *program, LLVMValueRef instruction);
LLVMValueRef build_local(struct program *program, LLVMValueRef function, LLVMTypeRef type);
LLVMValueRef build_offset(struct program *program, LLVMValueRef pointer, uint64_t bytes);
/* Declares the function if need be. */
LLVMValueRef build_call(struct program *program, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
/* `replacement` may be NULL for an instruction without uses. */
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);
void run_passes(struct program *program, const char *pipeline);

static inline LLVMTypeKind kind_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline uint64_t size_of(const struct program *program, LLVMTypeRef type)
{
    return LLVMABISizeOfType(program->layout, type);
}

/* blocks.c */
void remove_dead_blocks(struct program *program, LLVMValueRef function);

/* The steps. prepare_program() runs those after it, in the order that they need. */
void load_program(struct program *program, char *const *paths, int count);
void prepare_program(struct program *program);
void spell_values(struct program *program);
void promote_to_registers(struct program *program);
void expand_intrinsics(struct program *program);

/* spell_values() names a value as the user would write it, followed by this mark. LLVM appends what
 * it likes, to keep names apart and when it derives one value from another. */
#define SPELLING_END '#'

#endif
