/* Types. A struct is written once, as an alias. A vector is written as an array. */
#include "importer/writer.h"

#include <ctype.h>

enum {
    MAX_ALIAS_LENGTH = 32
};

bool is_aggregate(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

uint64_t member_count(LLVMTypeRef aggregate)
{
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(aggregate);
    return LLVMGetTypeKind(aggregate) == LLVMArrayTypeKind ? LLVMGetArrayLength2(aggregate)
                                                           : LLVMGetVectorSize(aggregate);
}

static void put_struct(struct writer *writer, struct spmd_text *alias, LLVMTypeRef type)
{
    struct spmd_text text = {.arena = writer->arena};
    for (unsigned i = 0; i < member_count(type); i++)
        put(writer, &text, "%s%t", i ? ", " : "", LLVMStructGetTypeAtIndex(type, i));
    const char *name = LLVMGetStructName(type);
    name = name && strchr(name, '.') ? strchr(name, '.') + 1 : "struct";
    put(writer, alias, "!%s", isalpha((unsigned char)*name) ? "" : "_");
    for (size_t i = 0; name[i] && i < MAX_ALIAS_LENGTH; i++)
        if (isalnum((unsigned char)name[i]))
            append_char(alias, name[i]);
        else if (alias->bytes[alias->length - 1] != '_')
            append_char(alias, '_');
    put(writer, alias, "_%d", (int64_t)writer->alias_count++);
    put(writer, &writer->aliases, "%s = !llvm.struct<%s(%s)>\n", spmd_finish_text(alias),
        LLVMIsPackedStruct(type) ? "packed " : "", spmd_finish_text(&text));
}

static void put_function_type(struct writer *writer, struct spmd_text *text, LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef *parameters = NEW_ARRAY(writer->arena, LLVMTypeRef, count);
    LLVMGetParamTypes(type, parameters);
    put(writer, text, "!llvm.func<%t (", LLVMGetReturnType(type));
    for (unsigned i = 0; i < count; i++)
        put(writer, text, "%s%t", i ? ", " : "", parameters[i]);
    if (LLVMIsFunctionVarArg(type))
        append_string(text, count ? ", ..." : "...");
    append_string(text, ")>");
}

static const char *const plain_names[] = {
    [LLVMVoidTypeKind] = "void",   [LLVMHalfTypeKind] = "f16",
    [LLVMBFloatTypeKind] = "bf16", [LLVMFloatTypeKind] = "f32",
    [LLVMDoubleTypeKind] = "f64",  [LLVMX86_FP80TypeKind] = "f80",
    [LLVMFP128TypeKind] = "f128",  [LLVMPointerTypeKind] = "!llvm.ptr",
};

const char *type_name(struct writer *writer, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind < COUNT_OF(plain_names) && plain_names[kind])
        return plain_names[kind];
    const char *name = spmd_map_get(&writer->type_names, address_key(type));
    if (name)
        return name;
    struct spmd_text text = {.arena = writer->arena};
    if (kind == LLVMIntegerTypeKind)
        put(writer, &text, "i%d", (int64_t)LLVMGetIntTypeWidth(type));
    else if (kind == LLVMStructTypeKind)
        put_struct(writer, &text, type);
    else if (is_aggregate(type))
        put(writer, &text, "!llvm.array<%d x %t>", (int64_t)member_count(type),
            LLVMGetElementType(type));
    else if (kind == LLVMFunctionTypeKind)
        put_function_type(writer, &text, type);
    else
        append_string(&text, "!imported.unknown");
    spmd_map_put(writer->arena, &writer->type_names, address_key(type), spmd_finish_text(&text));
    return text.bytes;
}
