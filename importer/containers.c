/* The sizes of libstdc++'s vectors and strings.
 *
 * After `resize(n)` the size is n, but no analysis sees that through the code that grows the
 * container. So such a member ends by storing again what is there already, in terms of n. */
#include "importer/containers.h"

#include "support/symbols.h"

#define VECTOR_CLASS "_ZNSt6vectorI"

enum {
    VECTOR_BYTES = 24, /* With `bool`, or an allocator that has state, the layout is another. */
    OFFSET_OF_END = 8,
    OFFSET_OF_LENGTH = 8,
};

#define ROUTE_FROM_CONSTRUCTOR "_ZNSt12_Vector_baseI*EC2Em*", "*E17_M_create_storageEm*"

/* The members whose first argument is the new size. */
static const struct sizing_member {
    const char *name;
    const char *helper; /* Another member, which it calls. */
    /* Patterns of the calls that lead to a function that adds the size to a pointer. */
    const char *route[3];
} sizing_members[] = {
    {"E6resizeEm", "E15_M_erase_at_endE", {NULL}},
    {"EC2Em", "E17_S_check_init_lenE", {ROUTE_FROM_CONSTRUCTOR}},
    {"E14_M_fill_assignEm",
     "E15_M_erase_at_endE",
     {VECTOR_CLASS "*EC2Em*", ROUTE_FROM_CONSTRUCTOR}},
};

static const char *const sizing_string_members[] = {
    STD_STRING "6resizeEm",
    STD_STRING "6assignEmc",
    STD_STRING "12_M_constructEmc",
};

static LLVMValueRef find_callee(LLVMValueRef function, const char *pattern)
{
    FOR_EACH_INSTRUCTION (instruction, function) {
        LLVMValueRef callee = direct_callee(instruction);
        if (callee && spmd_matches_pattern(pattern, name_of(callee)))
            return callee;
    }
    return NULL;
}

/* The member's name may also occur in that of the element type, but then no helper has the same
 * text before its own name. */
static bool is_member(struct program *program, LLVMValueRef function,
                      const struct sizing_member *member)
{
    const char *name = name_of(function);
    for (const char *at = strstr(name, member->name); at; at = strstr(at + 1, member->name))
        if (find_callee(function, spmd_format(program->arena, "%.*s%s*", (int)(at - name), name,
                                              member->helper)))
            return true;
    return false;
}

/* NULL if the code is not as expected. Optimised code may count in other units than elements. */
static LLVMTypeRef element_type(LLVMValueRef function, const struct sizing_member *member)
{
    for (size_t i = 0; function && i < COUNT_OF(member->route) && member->route[i]; i++)
        function = find_callee(function, member->route[i]);
    if (!function || !has_attribute(function, "optnone"))
        return NULL;
    FOR_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAGetElementPtrInst(instruction) && LLVMGetNumOperands(instruction) == 2 &&
            LLVMIsALoadInst(LLVMGetOperand(instruction, 0)) &&
            LLVMIsALoadInst(LLVMGetOperand(instruction, 1)))
            return LLVMGetGEPSourceElementType(instruction);
    return NULL;
}

static bool takes_object_and_size(struct program *program, LLVMValueRef function)
{
    return LLVMCountParams(function) >= 2 &&
           LLVMTypeOf(LLVMGetParam(function, 0)) == program->pointer &&
           LLVMTypeOf(LLVMGetParam(function, 1)) == program->i64;
}

static bool has_plain_layout(LLVMValueRef member)
{
    LLVMAttributeRef bytes =
        LLVMGetEnumAttributeAtIndex(member, 1, attribute_kind("dereferenceable"));
    return bytes && LLVMGetEnumAttributeValue(bytes) == VECTOR_BYTES;
}

/* `element` is NULL for a string, which keeps its length where a vector keeps its end. */
static void restate_size(struct program *program, LLVMValueRef function, LLVMTypeRef element)
{
    LLVMValueRef object = LLVMGetParam(function, 0);
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (!LLVMIsAReturnInst(instruction))
            continue;
        LLVMBuilderRef builder = build_before(program, instruction);
        LLVMValueRef value = LLVMGetParam(function, 1);
        if (element) {
            LLVMValueRef start = LLVMBuildLoad2(builder, program->pointer, object, "");
            value = LLVMBuildInBoundsGEP2(builder, element, start, &value, 1, "");
        }
        LLVMBuildStore(builder, value,
                       build_offset(program, object, element ? OFFSET_OF_END : OFFSET_OF_LENGTH));
    }
}

static void restate_vector_size(struct program *program, LLVMValueRef function)
{
    for (size_t i = 0; i < COUNT_OF(sizing_members); i++) {
        const struct sizing_member *member = &sizing_members[i];
        LLVMTypeRef element =
            is_member(program, function, member) ? element_type(function, member) : NULL;
        if (element)
            restate_size(program, function, element);
    }
}

/* Before C++20 these have no body, and a call would depend on the characters too. */
static void load_string_lengths(struct program *program, const char *name, LLVMTypeRef result)
{
    value_list calls = calls_by_name(program, name);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        if (!LLVMIsACallInst(call) || LLVMGetNumArgOperands(call) != 1 ||
            LLVMTypeOf(LLVMGetOperand(call, 0)) != program->pointer || LLVMTypeOf(call) != result)
            continue;
        LLVMBuilderRef builder = build_before(program, call);
        LLVMValueRef address = build_offset(program, LLVMGetOperand(call, 0), OFFSET_OF_LENGTH);
        LLVMValueRef length = LLVMBuildLoad2(builder, program->i64, address, "");
        replace_instruction(call,
                            result == program->i1 ? LLVMBuildIsNull(builder, length, "") : length);
    }
}

void make_sizes_explicit(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        const char *name = name_of(function);
        if (!takes_object_and_size(program, function))
            continue;
        if (starts_with(name, VECTOR_CLASS) && has_plain_layout(function))
            restate_vector_size(program, function);
        else if (starts_with_any(name, sizing_string_members, COUNT_OF(sizing_string_members)))
            restate_size(program, function, NULL);
    }
    load_string_lengths(program, CONST_STRING "4sizeEv", program->i64);
    load_string_lengths(program, CONST_STRING "6lengthEv", program->i64);
    load_string_lengths(program, CONST_STRING "5emptyEv", program->i1);
}
