/* Functions, their blocks and their branches. A phi becomes an argument of its block. */
#include "importer/debug_info.h"
#include "importer/writer.h"

static const char *block_name(struct writer *writer, LLVMBasicBlockRef block)
{
    struct scope *scope = &writer->scope;
    const char *name = spmd_map_get(&scope->names, address_key(block));
    if (!name) {
        name = spmd_format(scope->arena, "^bb%u", scope->next_number++);
        spmd_map_put(scope->arena, &scope->names, address_key(block), name);
    }
    return name;
}

static LLVMValueRef next_phi(LLVMValueRef phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

static void put_successor(struct writer *writer, LLVMValueRef branch, unsigned position)
{
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, position);
    LLVMValueRef first = LLVMIsAPHINode(LLVMGetFirstInstruction(target));
    PUT(writer, "%s", block_name(writer, target));
    if (!first)
        return;
    unsigned edge = 0;
    for (LLVMValueRef phi = first; phi; phi = next_phi(phi)) {
        while (LLVMGetIncomingBlock(phi, edge) != LLVMGetInstructionParent(branch))
            edge = (edge + 1) % LLVMCountIncoming(phi);
        PUT(writer, "%s%v", phi == first ? "(" : ", ", LLVMGetIncomingValue(phi, edge));
    }
    for (LLVMValueRef phi = first; phi; phi = next_phi(phi))
        PUT(writer, "%s%T", phi == first ? " : " : ", ", phi);
    PUT(writer, ")");
}

static void put_switch(struct writer *writer, LLVMValueRef branch)
{
    LLVMValueRef selector = LLVMGetOperand(branch, 0);
    PUT(writer, "cf.switch %v : %T, [default: ", selector, selector);
    put_successor(writer, branch, 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
        PUT(writer, ", ");
        put_number(&writer->scope.body, case_value(branch, i));
        PUT(writer, ": ");
        put_successor(writer, branch, i);
    }
    PUT(writer, "]");
}

static void put_terminator(struct writer *writer, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMRet && LLVMGetNumOperands(instruction)) {
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        PUT(writer, "llvm.return %v : %T", value, value);
    } else if (opcode == LLVMRet) {
        PUT(writer, "llvm.return");
    } else if (opcode == LLVMSwitch) {
        put_switch(writer, instruction);
    } else if (opcode == LLVMBr && LLVMIsConditional(instruction)) {
        PUT(writer, "cf.cond_br %v, ", LLVMGetCondition(instruction));
        put_successor(writer, instruction, 0);
        PUT(writer, ", ");
        put_successor(writer, instruction, 1);
    } else if (opcode == LLVMBr) {
        PUT(writer, "cf.br ");
        put_successor(writer, instruction, 0);
    } else {
        if (opcode != LLVMUnreachable)
            fail("'%s' handles exceptions in a way that only Windows has",
                 name_of(function_of(instruction)));
        PUT(writer, "llvm.unreachable");
    }
}

static void write_instruction(struct writer *writer, LLVMValueRef instruction)
{
    struct position position = position_of_instruction(writer, instruction);
    if (position.line)
        writer->scope.position = position;
    PUT(writer, "  ");
    if (kind_of(instruction) != LLVMVoidTypeKind)
        PUT(writer, "%v = ", instruction);
    if (LLVMIsATerminatorInst(instruction))
        put_terminator(writer, instruction);
    else
        put_operation(writer, &writer->scope.body, instruction);
    put_position(&writer->scope.body, writer->scope.position);
}

/* Whether the block is only ever entered from the end of one other, and so can be written there. */
static bool is_continuation(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) && LLVMIsABranchInst(LLVMGetUser(use)) &&
           !LLVMIsConditional(LLVMGetUser(use)) && !LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

static void write_block(struct writer *writer, LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    if (LLVMGetPreviousBasicBlock(block)) {
        LLVMValueRef first = LLVMIsAPHINode(instruction);
        PUT(writer, "%s", block_name(writer, block));
        for (LLVMValueRef phi = first; phi; phi = next_phi(phi))
            PUT(writer, "%s%v: %T", phi == first ? "(" : ", ", phi, phi);
        PUT(writer, first ? "):\n" : ":\n");
    }
    while (instruction) {
        if (LLVMIsABranchInst(instruction) && is_continuation(LLVMGetSuccessor(instruction, 0))) {
            instruction = LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, 0));
            continue;
        }
        if (!LLVMIsAPHINode(instruction) && !is_alias(instruction))
            write_instruction(writer, instruction);
        instruction = LLVMGetNextInstruction(instruction);
    }
}

/* What a caller in C must know of a parameter to keep to the calling convention. */
static void put_convention(struct writer *writer, LLVMValueRef function, unsigned position)
{
    LLVMTypeRef copied = by_value_type(function, position);
    if (copied)
        put(writer, &writer->symbols, " {llvm.byval = %t}", copied);
    else if (LLVMGetEnumAttributeAtIndex(function, position + 1, attribute_kind("zeroext")))
        put(writer, &writer->symbols, " {llvm.zeroext}");
}

static void put_signature(struct writer *writer, LLVMValueRef function)
{
    struct spmd_text *text = &writer->symbols;
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    put(writer, text, "llvm.func %s%@(", linkage_of(function), function);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        append_string(text, i ? ", " : "");
        if (LLVMIsDeclaration(function)) {
            put(writer, text, "%T", parameter);
            put_convention(writer, function, i);
        } else {
            put(writer, text, "%v: %T", parameter, parameter);
        }
    }
    if (LLVMIsFunctionVarArg(type))
        append_string(text, count ? ", ..." : "...");
    append_char(text, ')');
    if (LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind)
        put(writer, text, " -> %t", LLVMGetReturnType(type));
    const char *name = function_name(writer->program, function);
    if (name && strcmp(name, name_of(function)) != 0)
        put(writer, text, " attributes {spmd.source_name = %q}", name);
}

void write_function(struct writer *writer, LLVMValueRef function)
{
    struct position position = position_of_symbol(writer, function);
    open_scope(writer, position);
    put_signature(writer, function);
    if (!LLVMIsDeclaration(function)) {
        append_string(&writer->symbols, " {\n");
        FOR_EACH_BASIC_BLOCK (block, function)
            if (!is_continuation(block))
                write_block(writer, block);
        PUT(writer, "}");
    }
    close_scope(writer);
    put_position(&writer->symbols, position);
}
