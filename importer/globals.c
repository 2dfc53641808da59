/* Global variables and their initial values. */
#include "importer/debug_info.h"
#include "importer/writer.h"

const char *linkage_of(LLVMValueRef symbol)
{
    switch (LLVMGetLinkage(symbol)) {
    case LLVMPrivateLinkage:
    case LLVMInternalLinkage:
    case LLVMLinkOnceAnyLinkage:
    case LLVMLinkOnceODRLinkage:
        return "internal ";
    case LLVMExternalWeakLinkage:
        return "extern_weak ";
    default:
        return "";
    }
}

bool is_dense(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return is_number(constant);
    for (unsigned i = 0; i < member_count(type); i++)
        if (!is_dense(LLVMGetAggregateElement(constant, i)))
            return false;
    return member_count(type) > 0;
}

static void put_elements(struct spmd_text *text, LLVMValueRef constant)
{
    if (is_number(constant)) {
        put_number(text, constant);
        return;
    }
    for (unsigned i = 0; i < member_count(LLVMTypeOf(constant)); i++) {
        append_string(text, i ? ", " : "[");
        put_elements(text, LLVMGetAggregateElement(constant, i));
    }
    append_char(text, ']');
}

/* Returns false if no attribute can hold the value. */
static bool put_attribute(struct writer *writer, struct spmd_text *text, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_number(value)) {
        put_number(text, value);
        put(writer, text, " : %t", type);
    } else if (LLVMIsAConstantDataArray(value) && LLVMIsConstantString(value)) {
        size_t length = 0;
        const char *bytes = LLVMGetAsString(value, &length);
        put_quoted(text, bytes, length);
    } else if (LLVMIsNull(value) && type == LLVMArrayType2(writer->program->i8, 1)) {
        put_quoted(text, "", 1);
    } else if (!LLVMIsNull(value) && is_dense(value)) {
        append_string(text, "dense<");
        put_elements(text, value);
        append_string(text, "> : tensor<");
        for (; is_aggregate(type); type = LLVMGetElementType(type))
            put(writer, text, "%dx", (int64_t)member_count(type));
        put(writer, text, "%t>", type);
    } else {
        return false;
    }
    return true;
}

void write_global(struct writer *writer, LLVMValueRef global)
{
    struct program *program = writer->program;
    struct spmd_text *text = &writer->symbols;
    LLVMValueRef value = LLVMGetInitializer(global);
    struct position position = position_of_symbol(writer, global);
    put(writer, text, "llvm.mlir.global %s%s%s%@(", linkage_of(global),
        LLVMIsThreadLocal(global) ? "thread_local " : "",
        LLVMIsGlobalConstant(global) ? "constant " : "", global);
    bool needs_region = value && !put_attribute(writer, text, value);
    put(writer, text, ") {alignment = %d : i64",
        (int64_t)(LLVMGetAlignment(global) ? LLVMGetAlignment(global) : sizeof(void *)));
    const char *name = variable_name(program, variable_of_global(program, global));
    if (name && strcmp(name, name_of(global)) != 0)
        put(writer, text, ", spmd.source_name = %q", name);
    put(writer, text, "} : %t", LLVMGlobalGetValueType(global));
    if (needs_region) {
        append_string(text, " {\n");
        open_scope(writer, position);
        PUT(writer, "  llvm.return %v : %T", value, value);
        put_position(&writer->scope.body, position);
        close_scope(writer);
        append_char(text, '}');
    }
    put_position(text, position);
}
