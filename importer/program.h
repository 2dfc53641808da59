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

static inline bool is_in(const struct spmd_map *set, const void *item)
{
    return spmd_map_get(set, address_key(item)) != NULL;
}

/* Returns whether the item is new. */
static inline bool add_to(struct spmd_arena *arena, struct spmd_map *set, const void *item)
{
    bool is_new = !is_in(set, item);
    spmd_map_put(arena, set, address_key(item), item);
    return is_new;
}

/* program.c */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
const char *name_of(LLVMValueRef value);
void set_name(LLVMValueRef value, const char *name);
bool starts_with(const char *text, const char *prefix);
bool starts_with_any(const char *text, const char *const *prefixes, size_t count);
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);
bool is_call(LLVMValueRef value);
/* NULL unless the value is a call or invoke of a function by its name. */
LLVMValueRef direct_callee(LLVMValueRef value);
value_list calls_of(struct program *program, LLVMValueRef function);
value_list calls_by_name(struct program *program, const char *name);
bool is_address_taken(LLVMValueRef function);
/* A call through a declaration without a prototype need not have the type of its callee. */
bool fits_callee(LLVMValueRef call, LLVMValueRef callee);
value_list arguments_of(struct program *program, LLVMValueRef call);
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
void set_attribute(LLVMValueRef function, const char *name, bool is_set);
/* The type that a call passes by value behind its pointer argument, or NULL. */
LLVMTypeRef by_value_type(LLVMValueRef call_or_function, unsigned position);
/* The builder, placed before the instruction and with its source position. */
LLVMBuilderRef build_before(struct program *program, LLVMValueRef instruction);
/* Moves the builder. */
LLVMValueRef build_local(struct program *program, LLVMValueRef function, LLVMTypeRef type);
LLVMValueRef build_offset(struct program *program, LLVMValueRef pointer, uint64_t bytes);
/* Declares the function if need be. */
LLVMValueRef build_call(struct program *program, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
/* `replacement` may be NULL for an instruction without uses. */
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);
/* The same call or invoke as a call with other arguments, before it. Nothing uses it yet. */
LLVMValueRef build_call_like(struct program *program, LLVMValueRef call, LLVMTypeRef type,
                             value_list arguments);
/* Stands for what cannot be translated. The tools assume the worst of it, or refuse it by name. */
LLVMValueRef build_unknown(struct program *program, const char *what, LLVMTypeRef result,
                           value_list operands);
void replace_by_unknown(struct program *program, LLVMValueRef instruction, const char *what);
/* Adds the `linkonce_odr` definitions of LLVM assembly that the program has declarations for. */
void link_assembly(struct program *program, const char *assembly);
void run_passes(struct program *program, const char *pipeline);

static inline LLVMTypeKind kind_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline uint64_t size_of(const struct program *program, LLVMTypeRef type)
{
    return LLVMABISizeOfType(program->layout, type);
}

static inline LLVMValueRef constant_like(LLVMValueRef like, uint64_t value)
{
    return LLVMConstInt(LLVMTypeOf(like), value, false);
}

/* An integer of 65 to 128 bits, which is written as an array of two halves. */
static inline bool is_wide(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64 &&
           LLVMGetIntTypeWidth(type) <= 128;
}

/* blocks.c */
/* Maps each block that can be reached to itself. */
struct spmd_map find_live_blocks(struct spmd_arena *arena, LLVMValueRef function);
void fold_constant_branches(struct program *program, LLVMValueRef function);
void remove_dead_blocks(struct program *program, LLVMValueRef function);
bool is_in_loop(struct program *program, LLVMBasicBlockRef block);
/* Moves the instruction and all before it to a new block, which is returned without a terminator.
 */
LLVMBasicBlockRef split_after(struct program *program, LLVMValueRef instruction);
LLVMValueRef case_value(LLVMValueRef branch, unsigned successor);
void replace_indirect_branches(struct program *program, LLVMValueRef function);

/* The steps. prepare_program() runs those after it, in the order that they need. */
void load_program(struct program *program, char *const *paths, int count);
void prepare_program(struct program *program);
void spell_values(struct program *program);
void make_startup_explicit(struct program *program);
void make_unwinding_explicit(struct program *program);
void make_arguments_explicit(struct program *program);
void promote_to_registers(struct program *program);
/* The part of that step which LLVM would take long over. */
void promote_short_lives(struct program *program, LLVMValueRef function);
void split_vectors(struct program *program);
void expand_intrinsics(struct program *program);
void simplify_integers(struct program *program);
void split_integers(struct program *program);

/* Replaces a function by one that is not variadic. Its first parameters keep their uses. */
LLVMValueRef change_parameters(struct program *program, LLVMValueRef function,
                               LLVMTypeRef *parameters, unsigned count);
/* Whether an intrinsic is written as an operation of `arith` or `math`. */
bool has_operation(LLVMValueRef intrinsic);
/* The vector of the two halves of a wide constant. */
LLVMValueRef halves_of_constant(struct program *program, LLVMValueRef constant);

/* A call of a function with this prefix is written as an operation of that name. */
#define UNKNOWN_PREFIX "imported."

/* spell_values() names a value as the user would write it, followed by this mark. LLVM appends what
 * it likes, to keep names apart and when it derives one value from another. */
#define SPELLING_END '#'

/* NULL for a value without a spelling. */
static inline const char *spelling_end(LLVMValueRef value)
{
    const char *end = LLVMIsAConstant(value) ? NULL : strchr(name_of(value), SPELLING_END);
    return end == name_of(value) ? NULL : end;
}

#endif
