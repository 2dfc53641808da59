/* Integers that no C type holds. odd_integers.c leaves only simple arithmetic on those of 65 to 128
 * bits, and wide_integers.c does that on their halves. */
#ifndef SPMD_IMPORTER_INTEGERS_H
#define SPMD_IMPORTER_INTEGERS_H

#include "importer/program.h"

enum {
    HALF = 64,
    WHOLE = 128,
};

static inline unsigned width_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static inline LLVMTypeRef whole_type(struct program *program)
{
    return LLVMInt128TypeInContext(program->context);
}

static inline LLVMValueRef choose(LLVMBuilderRef builder, LLVMValueRef condition,
                                  LLVMValueRef chosen, LLVMValueRef other)
{
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? other : chosen;
    return LLVMBuildSelect(builder, condition, chosen, other, "");
}

static inline bool involves_wide(LLVMValueRef instruction)
{
    return is_wide(LLVMTypeOf(instruction)) ||
           (LLVMGetNumOperands(instruction) && is_wide(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
}

#endif
