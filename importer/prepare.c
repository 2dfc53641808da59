/* The order of the rewriting steps, and those that are too small for a file of their own.
 *
 * No step may merge or copy a call of the user's, which rules out most of LLVM's passes. */
#include "importer/program.h"

static void remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                   attribute_kind(name));
}

static void resolve_aliases(struct program *program)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(program->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

void prepare_program(struct program *program)
{
    resolve_aliases(program);
    FOR_EACH_FUNCTION (function, program)
        remove_attribute(function, "optnone");
    spell_values(program);
    run_passes(program, "function(lower-invoke)");
    FOR_EACH_FUNCTION (function, program)
        remove_dead_blocks(program, function);
    run_passes(program, "globaldce");
    promote_to_registers(program);
    expand_intrinsics(program);
}
