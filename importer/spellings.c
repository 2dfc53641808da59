/* Names values as the user would write them. */
#include "importer/debug_info.h"

static void name_variable(void *user, LLVMValueRef address, LLVMMetadataRef variable)
{
    struct program *program = user;
    const char *name = variable_name(program, variable);
    if (!name || LLVMIsAConstant(address))
        return;
    name = spmd_format(program->arena, "%s%c", name, SPELLING_END);
    set_name(address, name);
    FOR_EACH_LLVM_USE (use, address) {
        LLVMValueRef user_value = LLVMGetUser(use);
        if (LLVMIsALoadInst(user_value))
            set_name(user_value, name);
        else if (LLVMIsAStoreInst(user_value) && !LLVMIsAConstant(LLVMGetOperand(user_value, 0)) &&
                 !*name_of(LLVMGetOperand(user_value, 0)))
            set_name(LLVMGetOperand(user_value, 0), name);
    }
}

void spell_values(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        visit_variables(program, function, name_variable, program);
}
