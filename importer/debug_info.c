/* LLVM's C interface has few accessors for debug information, so most fields are read as operands.
 */
#include "importer/debug_info.h"

enum operand_position {
    VARIABLE_NAME = 1,
    VARIABLE_TYPE = 3,
    RANGE_COUNT = 0,
    SCOPE_PARENT = 1,
    SCOPE_NAME = 2,
    TYPE_BASE = LLVM_VERSION_MAJOR >= 21 ? 5 : 3,
    TYPE_ELEMENTS = TYPE_BASE + 1,
};

enum dwarf_tag {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42,
    TAG_ATOMIC = 0x47,
};

enum {
    MAX_NESTING = 64 /* Metadata may be cyclic. */
};

static unsigned operand_count(struct program *program, LLVMMetadataRef node)
{
    return node ? LLVMGetMDNodeNumOperands(LLVMMetadataAsValue(program->context, node)) : 0;
}

static LLVMValueRef operand_value(struct program *program, LLVMMetadataRef node, unsigned position)
{
    if (position >= operand_count(program, node))
        return NULL;
    return LLVMGetOperand(LLVMMetadataAsValue(program->context, node), position);
}

static LLVMMetadataRef operand_node(struct program *program, LLVMMetadataRef node,
                                    unsigned position)
{
    LLVMValueRef value = operand_value(program, node, position);
    return value && LLVMIsAMDNode(value) && !LLVMIsAValueAsMetadata(value)
               ? LLVMValueAsMetadata(value)
               : NULL;
}

static const char *operand_text(struct program *program, LLVMMetadataRef node, unsigned position)
{
    LLVMValueRef value = operand_value(program, node, position);
    unsigned length = 0;
    const char *text = value ? LLVMGetMDString(value, &length) : NULL;
    return length ? spmd_format(program->arena, "%.*s", (int)length, text) : NULL;
}

#if LLVM_VERSION_MAJOR >= 22
void visit_variables(struct program *program, LLVMValueRef function, variable_visitor *visit,
                     void *user)
{
    (void)program;
    FOR_EACH_INSTRUCTION (instruction, function) {
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare)
                continue;
            LLVMValueRef address = LLVMDbgVariableRecordGetValue(record, 0);
            if (address)
                visit(user, address, LLVMDbgVariableRecordGetVariable(record));
        }
    }
}
#else
void visit_variables(struct program *program, LLVMValueRef function, variable_visitor *visit,
                     void *user)
{
    if (LLVMIsNewDbgInfoFormat(program->module))
        LLVMSetIsNewDbgInfoFormat(program->module, false);
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (!LLVMIsADbgInfoIntrinsic(instruction))
            continue;
        LLVMValueRef wrapped = LLVMGetOperand(instruction, 0);
        if (LLVMIsADbgDeclareInst(instruction) && LLVMIsAValueAsMetadata(wrapped))
            visit(user, LLVMGetOperand(wrapped, 0),
                  LLVMValueAsMetadata(LLVMGetOperand(instruction, 1)));
        LLVMInstructionEraseFromParent(instruction);
    }
}
#endif

LLVMMetadataRef variable_of_global(struct program *program, LLVMValueRef global)
{
    unsigned kind = LLVMGetMDKindIDInContext(program->context, "dbg", 3);
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef variable = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            variable = LLVMDIGlobalVariableExpressionGetVariable(
                LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return variable;
}

const char *variable_name(struct program *program, LLVMMetadataRef variable)
{
    return operand_text(program, variable, VARIABLE_NAME);
}

LLVMMetadataRef variable_type(struct program *program, LLVMMetadataRef variable)
{
    return operand_node(program, variable, VARIABLE_TYPE);
}

const char *function_name(struct program *program, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    const char *name = operand_text(program, scope, SCOPE_NAME);
    for (int depth = 0; name && depth < MAX_NESTING; depth++) {
        scope = operand_node(program, scope, SCOPE_PARENT);
        if (!scope || (LLVMGetMetadataKind(scope) != LLVMDINamespaceMetadataKind &&
                       LLVMGetMetadataKind(scope) != LLVMDICompositeTypeMetadataKind))
            break;
        const char *outer = operand_text(program, scope, SCOPE_NAME);
        if (outer)
            name = spmd_format(program->arena, "%s::%s", outer, name);
    }
    return name;
}

bool is_mentioned(struct program *program, const char *name)
{
    LLVMValueRef wanted = LLVMMetadataAsValue(
        program->context, LLVMMDStringInContext2(program->context, name, strlen(name)));
    struct spmd_map seen = {0};
    VECTOR(LLVMMetadataRef) work = {0};
    FOR_EACH_FUNCTION (function, program)
        PUSH(program->arena, work, LLVMGetSubprogram(function));
    for (size_t next = 0; next < work.count; next++) {
        LLVMMetadataRef node = work.items[next];
        for (unsigned i = 0, count = operand_count(program, node); i < count; i++) {
            if (operand_value(program, node, i) == wanted)
                return true;
            LLVMMetadataRef inner = operand_node(program, node, i);
            if (inner && add_to(program->arena, &seen, inner))
                PUSH(program->arena, work, inner);
        }
    }
    return false;
}

const char *path_of_file(struct program *program, LLVMMetadataRef file)
{
    if (!file)
        return NULL;
    unsigned length = 0;
    const char *text = LLVMDIFileGetFilename(file, &length);
    const char *path = spmd_format(program->arena, "%.*s", (int)length, length ? text : "");
    text = LLVMDIFileGetDirectory(file, &length);
    if (path[0] == '/' || !length)
        return path;
    return spmd_format(program->arena, "%.*s/%s", (int)length - (text[length - 1] == '/'), text,
                       path);
}

bool is_system_path(const char *path)
{
    return path && (starts_with(path, "/usr/include/") || strstr(path, "/include/c++/") ||
                    strstr(path, "/lib/clang/"));
}

bool is_system_function(struct program *program, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (!scope)
        return LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage;
    return is_system_path(path_of_file(program, LLVMDIScopeGetFile(scope)));
}

static unsigned tag_of(LLVMMetadataRef node)
{
    bool has_tag = node && (LLVMGetMetadataKind(node) == LLVMDIDerivedTypeMetadataKind ||
                            LLVMGetMetadataKind(node) == LLVMDICompositeTypeMetadataKind);
    return has_tag ? LLVMGetDINodeTag(node) : 0;
}

static bool is_transparent(unsigned tag)
{
    return tag == TAG_TYPEDEF || tag == TAG_CONST || tag == TAG_VOLATILE || tag == TAG_RESTRICT ||
           tag == TAG_ATOMIC;
}

struct source_type describe_type(struct program *program, LLVMMetadataRef type)
{
    for (int depth = 0; depth < MAX_NESTING && is_transparent(tag_of(type)); depth++)
        type = operand_node(program, type, TYPE_BASE);
    struct source_type result = {.node = type};
    if (tag_of(type) || (type && LLVMGetMetadataKind(type) == LLVMDIBasicTypeMetadataKind))
        result.size = LLVMDITypeGetSizeInBits(type) / 8;
    switch (tag_of(type)) {
    case TAG_POINTER:
        result.shape = SHAPE_POINTER;
        break;
    case TAG_REFERENCE:
    case TAG_RVALUE_REFERENCE:
        result.shape = SHAPE_REFERENCE;
        break;
    case TAG_ARRAY:
        result.shape = SHAPE_ARRAY;
        result.dimensions = operand_count(program, operand_node(program, type, TYPE_ELEMENTS));
        break;
    case TAG_CLASS:
    case TAG_STRUCTURE:
    case TAG_UNION:
        result.shape = SHAPE_RECORD;
        return result;
    default:
        return result;
    }
    result.element = operand_node(program, type, TYPE_BASE);
    return result;
}

uint64_t stride_of(struct program *program, struct source_type array, unsigned dimension)
{
    LLVMMetadataRef ranges = operand_node(program, array.node, TYPE_ELEMENTS);
    uint64_t stride = describe_type(program, array.element).size;
    for (unsigned i = dimension + 1; i < array.dimensions; i++) {
        LLVMValueRef count = operand_value(program, operand_node(program, ranges, i), RANGE_COUNT);
        stride *= count && LLVMIsAConstantInt(count) ? LLVMConstIntGetZExtValue(count) : 0;
    }
    return stride;
}

struct source_member member_at(struct program *program, LLVMMetadataRef record, uint64_t offset)
{
    LLVMMetadataRef elements = operand_node(program, record, TYPE_ELEMENTS);
    LLVMMetadataRef found = NULL;
    for (unsigned i = 0, count = operand_count(program, elements); i < count; i++) {
        LLVMMetadataRef member = operand_node(program, elements, i);
        unsigned tag = tag_of(member);
        if ((tag != TAG_MEMBER && tag != TAG_INHERITANCE) ||
            (LLVMDITypeGetFlags(member) & LLVMDIFlagStaticMember))
            continue;
        uint64_t start = LLVMDITypeGetOffsetInBits(member);
        uint64_t bits = LLVMDITypeGetSizeInBits(member);
        if (tag == TAG_INHERITANCE)
            bits = describe_type(program, operand_node(program, member, TYPE_BASE)).size * 8;
        if (start > offset * 8)
            break;
        if (offset * 8 >= start + bits)
            continue;
        /* The members of a union overlap. A member may also overlap an empty base class. */
        if ((LLVMDITypeGetFlags(member) & LLVMDIFlagBitField) || tag_of(found) == TAG_MEMBER)
            return (struct source_member){0};
        found = member;
    }
    return (struct source_member){operand_text(program, found, SCOPE_NAME),
                                  operand_node(program, found, TYPE_BASE),
                                  found ? LLVMDITypeGetOffsetInBits(found) / 8 : 0};
}
