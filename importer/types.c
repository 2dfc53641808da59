/* Types. A struct is written once, as an alias.
 *
 * Vectors and wide integers are written as arrays, which are less strictly aligned. Where that
 * would move a member of a struct, the struct is packed, and each member is followed by its
 * padding. */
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

LLVMTypeRef member_type(LLVMTypeRef aggregate, unsigned member)
{
    return LLVMGetTypeKind(aggregate) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(aggregate, member)
               : LLVMGetElementType(aggregate);
}

static bool is_padded(struct writer *writer, LLVMTypeRef type)
{
    type_name(writer, type);
    return is_in(&writer->padded_structs, type);
}

int64_t written_member(struct writer *writer, LLVMTypeRef aggregate, unsigned member)
{
    return is_padded(writer, aggregate) ? 2 * (int64_t)member : member;
}

static unsigned largest_alignment(struct writer *writer, LLVMTypeRef record)
{
    unsigned largest = 1;
    for (unsigned i = 0; i < member_count(record); i++) {
        unsigned alignment = written_alignment(writer, member_type(record, i));
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

unsigned written_alignment(struct writer *writer, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMIsPackedStruct(type) || is_padded(writer, type)
                   ? 1
                   : largest_alignment(writer, type);
    if (is_aggregate(type))
        return written_alignment(writer, LLVMGetElementType(type));
    return is_wide(type) ? sizeof(uint64_t) : LLVMABIAlignmentOfType(writer->program->layout, type);
}

/* The bytes between a member and the next one, or the end. */
static uint64_t padding_after(struct program *program, LLVMTypeRef record, unsigned member)
{
    uint64_t next = member + 1 < member_count(record)
                        ? LLVMOffsetOfElement(program->layout, record, member + 1)
                        : size_of(program, record);
    return next - LLVMOffsetOfElement(program->layout, record, member) -
           size_of(program, member_type(record, member));
}

static bool needs_padding(struct writer *writer, LLVMTypeRef record)
{
    for (unsigned i = 0; i < member_count(record) && LLVMTypeIsSized(record); i++) {
        uint64_t padding = padding_after(writer->program, record, i);
        if (padding && padding >= (i + 1 < member_count(record)
                                       ? written_alignment(writer, member_type(record, i + 1))
                                       : largest_alignment(writer, record)))
            return true;
    }
    return false;
}

static void put_struct(struct writer *writer, struct spmd_text *alias, LLVMTypeRef type)
{
    struct spmd_text text = {.arena = writer->arena};
    bool has_padding = needs_padding(writer, type);
    if (has_padding)
        add_to(writer->arena, &writer->padded_structs, type);
    for (unsigned i = 0; i < member_count(type); i++) {
        put(writer, &text, "%s%t", i ? ", " : "", member_type(type, i));
        if (has_padding)
            put(writer, &text, ", array<%d x i8>",
                (int64_t)padding_after(writer->program, type, i));
    }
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
        LLVMIsPackedStruct(type) || has_padding ? "packed " : "", spmd_finish_text(&text));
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

/* A vector of three elements has room for four. */
static uint64_t written_length(struct program *program, LLVMTypeRef type)
{
    uint64_t count = member_count(type);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return count;
    uint64_t room = size_of(program, type) / size_of(program, LLVMGetElementType(type));
    return room > count ? room : count;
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
    if (is_wide(type))
        append_string(&text, "!llvm.array<2 x i64>");
    else if (kind == LLVMIntegerTypeKind)
        put(writer, &text, "i%d", (int64_t)LLVMGetIntTypeWidth(type));
    else if (kind == LLVMStructTypeKind)
        put_struct(writer, &text, type);
    else if (is_aggregate(type))
        put(writer, &text, "!llvm.array<%d x %t>", (int64_t)written_length(writer->program, type),
            LLVMGetElementType(type));
    else if (kind == LLVMFunctionTypeKind)
        put_function_type(writer, &text, type);
    else
        append_string(&text, "!imported.unknown");
    spmd_map_put(writer->arena, &writer->type_names, address_key(type), spmd_finish_text(&text));
    return text.bytes;
}
