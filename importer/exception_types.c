/* Which handler catches which exception. The whole program is known, so that is decided here, from
 * the type information of the Itanium C++ ABI, and what remains are comparisons of numbers. */
#include "importer/exceptions.h"

enum {
    MAX_DERIVATION = 32,
    /* Fields of type information. */
    SINGLE_BASE = 2,
    POINTEE = 3,
    FIRST_BASE = 4,
    /* Bits of the field that follows each of several bases. */
    BASE_IS_VIRTUAL = 1,
    BASE_IS_PUBLIC = 2,
    BASE_OFFSET_UNIT = 256,
};

struct thrown_type {
    LLVMValueRef information;
    LLVMValueRef destructor;
};

typedef VECTOR(struct thrown_type) thrown_list;

/* The way from an object to one of its bases: the field of each base on it. */
struct derivation {
    int64_t steps[MAX_DERIVATION];
    unsigned count;
};

static LLVMValueRef field_of(LLVMValueRef information, unsigned field)
{
    LLVMValueRef value =
        LLVMIsAGlobalVariable(information) ? LLVMGetInitializer(information) : NULL;
    return value ? LLVMGetAggregateElement(value, field) : NULL;
}

static bool is_pointer_type(LLVMValueRef information)
{
    return starts_with(name_of(information), "_ZTIP");
}

static bool find_base(struct program *program, LLVMValueRef type, const char *wanted,
                      struct derivation *way)
{
    for (const char *name = name_of(type); name; name = standard_base_of(program, name))
        if (strcmp(name, wanted) == 0)
            return true;
    LLVMValueRef single = field_of(type, SINGLE_BASE);
    if (!single || way->count == MAX_DERIVATION || is_pointer_type(type))
        return false;
    unsigned depth = way->count++;
    way->steps[depth] = 0;
    if (LLVMIsAGlobalVariable(single) && find_base(program, single, wanted, way))
        return true;
    for (unsigned i = FIRST_BASE;
         field_of(type, i + 1) && LLVMIsAConstantInt(field_of(type, i + 1)); i += 2) {
        way->steps[depth] = LLVMConstIntGetSExtValue(field_of(type, i + 1));
        if ((way->steps[depth] & BASE_IS_PUBLIC) &&
            find_base(program, field_of(type, i), wanted, way))
            return true;
    }
    way->count = depth;
    return false;
}

static bool catches_pointer(struct program *program, LLVMValueRef handled, LLVMValueRef thrown,
                            struct derivation *way)
{
    const char *from = name_of(thrown) + strlen("_ZTIP");
    const char *to = name_of(handled) + strlen("_ZTIP");
    if (*from == 'K' && *to != 'K')
        return false;
    from += *from == 'K';
    to += *to == 'K';
    if (strcmp(to, "v") == 0 || strcmp(to, from) == 0)
        return true;
    return field_of(thrown, POINTEE) && field_of(handled, POINTEE) &&
           find_base(program, field_of(thrown, POINTEE), name_of(field_of(handled, POINTEE)), way);
}

static bool catches(struct program *program, LLVMValueRef handled, LLVMValueRef thrown,
                    struct derivation *way)
{
    if (is_pointer_type(handled) && is_pointer_type(thrown))
        return catches_pointer(program, handled, thrown, way);
    return find_base(program, thrown, name_of(handled), way);
}

static bool moves_pointer(const struct derivation *way)
{
    for (unsigned i = 0; i < way->count; i++)
        if (way->steps[i] & ~(int64_t)BASE_IS_PUBLIC)
            return true;
    return false;
}

/* For a virtual base, the field tells where the object's table of methods has the offset. */
static LLVMValueRef build_base(struct program *program, LLVMValueRef object,
                               const struct derivation *way)
{
    LLVMBuilderRef builder = program->builder;
    for (unsigned i = 0; i < way->count; i++) {
        int64_t flags = way->steps[i] & (BASE_OFFSET_UNIT - 1);
        uint64_t offset = (uint64_t)((way->steps[i] - flags) / BASE_OFFSET_UNIT);
        if (!(flags & BASE_IS_VIRTUAL)) {
            object = build_offset(program, object, offset);
            continue;
        }
        LLVMValueRef table = LLVMBuildLoad2(builder, program->pointer, object, "");
        LLVMValueRef distance =
            LLVMBuildLoad2(builder, program->i64, build_offset(program, table, offset), "");
        object = LLVMBuildGEP2(builder, program->i8, object, &distance, 1, "");
    }
    return object;
}

/* Gives a function of an object and the number of a type its switch, which returns by default. */
static LLVMValueRef begin_dispatch(struct program *program, LLVMValueRef function)
{
    LLVMBuilderRef builder = program->builder;
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    set_attribute(function, "alwaysinline", true);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(program->context, function, "");
    LLVMBasicBlockRef other = LLVMAppendBasicBlockInContext(program->context, function, "");
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, other);
    if (LLVMGetReturnType(LLVMGlobalGetValueType(function)) == program->nothing)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMGetParam(function, 0));
    LLVMPositionBuilderAtEnd(builder, entry);
    return LLVMBuildSwitch(builder, LLVMGetParam(function, 1), other, 0);
}

static void begin_case(struct program *program, LLVMValueRef dispatch, size_t type)
{
    LLVMBasicBlockRef block =
        LLVMAppendBasicBlockInContext(program->context, function_of(dispatch), "");
    LLVMAddCase(dispatch, LLVMConstInt(program->i32, type + 1, false), block);
    LLVMPositionBuilderAtEnd(program->builder, block);
}

static void define_destruction(struct program *program, thrown_list thrown)
{
    LLVMValueRef function = LLVMGetNamedFunction(program->module, "exception.destroy");
    if (!function)
        return;
    LLVMValueRef dispatch = begin_dispatch(program, function);
    LLVMValueRef object = LLVMGetParam(function, 0);
    LLVMTypeRef type = LLVMFunctionType(program->nothing, &program->pointer, 1, false);
    for (size_t i = 0; i < thrown.count; i++) {
        if (LLVMIsNull(thrown.items[i].destructor))
            continue;
        begin_case(program, dispatch, i);
        LLVMBuildCall2(program->builder, type, thrown.items[i].destructor, &object, 1, "");
        LLVMBuildRetVoid(program->builder);
    }
}

/* A function from a thrown object to its part of the handled type, or NULL if they are the same. */
static LLVMValueRef define_conversion(struct program *program, thrown_list thrown,
                                      LLVMValueRef handled)
{
    LLVMValueRef dispatch = NULL;
    for (size_t i = 0; i < thrown.count; i++) {
        struct derivation way = {0};
        if (!catches(program, handled, thrown.items[i].information, &way) || !moves_pointer(&way))
            continue;
        if (!dispatch) {
            LLVMTypeRef parameters[] = {program->pointer, program->i32};
            LLVMTypeRef type = LLVMFunctionType(program->pointer, parameters, 2, false);
            dispatch =
                begin_dispatch(program, LLVMAddFunction(program->module, "exception.base", type));
        }
        begin_case(program, dispatch, i);
        LLVMBuildRet(program->builder,
                     build_base(program, LLVMGetParam(function_of(dispatch), 0), &way));
    }
    return dispatch ? function_of(dispatch) : NULL;
}

/* A handler is given the part of the object that has its type, but a thrown pointer itself. */
static void convert_caught(struct program *program, LLVMValueRef call, LLVMValueRef handled,
                           LLVMValueRef conversion, LLVMValueRef number)
{
    LLVMBuilderRef builder = build_before(program, call);
    LLVMValueRef object = LLVMGetOperand(call, 0);
    if (is_pointer_type(handled))
        object = LLVMBuildLoad2(builder, program->pointer, object, "");
    if (conversion)
        object = LLVMBuildCall2(builder, LLVMGlobalGetValueType(conversion), conversion,
                                (LLVMValueRef[]){object, number}, 2, "");
    LLVMReplaceAllUsesWith(call, object);
}

static void convert_in_handler(struct program *program, thrown_list thrown, LLVMValueRef test,
                               LLVMValueRef handled)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(test));
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        LLVMGetCondition(branch) != test)
        return;
    LLVMValueRef conversion = define_conversion(program, thrown, handled);
    FOR_EACH_IN_BLOCK (instruction, LLVMGetSuccessor(branch, 0)) {
        const char *name = direct_callee(instruction) ? name_of(direct_callee(instruction)) : "";
        bool begins = strcmp(name, "__cxa_begin_catch") == 0;
        if (begins || strcmp(name, "__cxa_get_exception_ptr") == 0)
            convert_caught(program, instruction, handled, conversion, LLVMGetOperand(test, 0));
        if (begins)
            return;
    }
}

static void replace_test(struct program *program, thrown_list thrown, LLVMValueRef test,
                         LLVMValueRef handled)
{
    convert_in_handler(program, thrown, test, handled);
    LLVMBuilderRef builder = build_before(program, test);
    LLVMValueRef number = LLVMGetOperand(test, 0);
    LLVMValueRef result = LLVMConstNull(program->i1);
    size_t caught = 0;
    for (size_t i = 0; i < thrown.count; i++) {
        if (!catches(program, handled, thrown.items[i].information, &(struct derivation){0}))
            continue;
        LLVMValueRef is_this =
            LLVMBuildICmp(builder, LLVMIntEQ, number, constant_like(number, i + 1), "");
        result = caught++ ? LLVMBuildOr(builder, result, is_this, "") : is_this;
    }
    replace_instruction(test,
                        caught && caught == thrown.count ? LLVMConstAllOnes(program->i1) : result);
}

static thrown_list number_throws(struct program *program)
{
    thrown_list thrown = {0};
    value_list throws = calls_by_name(program, "__cxa_throw");
    for (size_t i = 0; i < throws.count; i++) {
        LLVMValueRef call = throws.items[i];
        struct thrown_type type = {LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
        if (!LLVMIsAConstant(type.information) || !LLVMIsAConstant(type.destructor))
            fail("the optimiser has merged throws of different types in '%s'; compile with -O0",
                 name_of(function_of(call)));
        size_t known = 0;
        while (known < thrown.count && thrown.items[known].information != type.information)
            known++;
        if (known == thrown.count)
            PUSH(program->arena, thrown, type);
        LLVMValueRef number = LLVMConstInt(program->i64, known + 1, false);
        LLVMSetOperand(call, 1, LLVMConstIntToPtr(number, program->pointer));
        LLVMSetOperand(call, 2, LLVMConstNull(program->pointer));
    }
    return thrown;
}

void number_thrown_types(struct program *program)
{
    thrown_list thrown = number_throws(program);
    define_destruction(program, thrown);
    value_list queries = calls_by_name(program, "llvm.eh.typeid.for.p0");
    for (size_t i = 0; i < queries.count; i++) {
        LLVMValueRef query = queries.items[i];
        FOR_EACH_LLVM_USE (use, query) {
            LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
            if (test && LLVMGetICmpPredicate(test) == LLVMIntEQ && LLVMGetOperand(test, 1) == query)
                replace_test(program, thrown, test, LLVMGetOperand(query, 0));
        }
        if (!LLVMGetFirstUse(query))
            replace_instruction(query, NULL);
    }
}
