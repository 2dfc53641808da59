/* Lets calls of C++ functions outside the program throw. Each such call goes through a function
 * that also makes a test, which exception_support.c defines. */
#include "importer/exceptions.h"
#include "support/symbols.h"

#define OF_CHAR "IcSt11char_traitsIcEE"
#define SET_EXCEPTIONS "_ZNSt9basic_ios" OF_CHAR "10exceptionsESt12_Ios_Iostate"

enum test {
    TEST_POSITION, /* These two come before the call, and take a string and a number. */
    TEST_ELEMENT,
    TEST_STREAM, /* These two take the first argument. */
    TEST_IOS,
    TEST_FILE_SYSTEM,
    TEST_ANYTHING,
};

static const char *const test_names[] = {
    [TEST_POSITION] = "exception.test_position",       [TEST_ELEMENT] = "exception.test_element",
    [TEST_STREAM] = "exception.test_stream",           [TEST_IOS] = "exception.test_ios",
    [TEST_FILE_SYSTEM] = "exception.test_file_system", [TEST_ANYTHING] = "exception.test_anything",
};

static const struct thrower {
    const char *prefix;
    enum test test;
    unsigned string;
    unsigned position;
} throwers[] = {
    {STD_STRING "2atEm", TEST_ELEMENT, 0, 1},
    {STD_STRING "5eraseEmm", TEST_POSITION, 0, 1},
    {STD_STRING "6insertEm", TEST_POSITION, 0, 1},
    {STD_STRING "7replaceEmm", TEST_POSITION, 0, 1},
    {STD_STRING "6appendERKS4_mm", TEST_POSITION, 1, 2},
    {STD_STRING "6assignERKS4_mm", TEST_POSITION, 1, 2},
    {STD_STRING "C1ERKS4_m", TEST_POSITION, 1, 2},
    {STD_STRING "C2ERKS4_m", TEST_POSITION, 1, 2},
    {CONST_STRING "2atEm", TEST_ELEMENT, 0, 1},
    {CONST_STRING "4copyEPcmm", TEST_POSITION, 0, 3},
    {CONST_STRING "6substrEmm", TEST_POSITION, 1, 2},
    {CONST_STRING "7compareEmm", TEST_POSITION, 0, 1},
    {CONST_STRING "8_M_checkEmPKc", TEST_POSITION, 0, 1},
    {SET_EXCEPTIONS, TEST_IOS, 0, 0},
    {"_ZNSt9basic_ios" OF_CHAR "5clearE", TEST_IOS, 0, 0},
    {"_ZNSt9basic_ios" OF_CHAR "8setstateE", TEST_IOS, 0, 0},
    {"_ZNSt13basic_fstream" OF_CHAR "4openE", TEST_STREAM, 0, 0},
    {"_ZNSt13basic_fstream" OF_CHAR "5closeE", TEST_STREAM, 0, 0},
    {"_ZNSt14basic_ifstream" OF_CHAR "4openE", TEST_STREAM, 0, 0},
    {"_ZNSt14basic_ifstream" OF_CHAR "5closeE", TEST_STREAM, 0, 0},
    {"_ZNSt14basic_ofstream" OF_CHAR "4openE", TEST_STREAM, 0, 0},
    {"_ZNSt14basic_ofstream" OF_CHAR "5closeE", TEST_STREAM, 0, 0},
    {"_ZNSi", TEST_STREAM, 0, 0},
    {"_ZNSo", TEST_STREAM, 0, 0},
    {"_ZStrsI", TEST_STREAM, 0, 0},
    {"_ZStlsI", TEST_STREAM, 0, 0},
    {"_ZSt7getlineI", TEST_STREAM, 0, 0},
    {"_ZNSt10filesystem", TEST_FILE_SYSTEM, 0, 0},
};

static bool is_of_cxx_library(const char *name)
{
    static const char *const prefixes[] = {
        "_ZS",  "_ZNS", "_ZNKS",          "_ZNKRS",         "_ZNOS",
        "_Zn",  "_Zd",  "_ZN9__gnu_cxx",  "_ZNK9__gnu_cxx", "_ZTv",
        "_ZTh", "_ZTH", "_ZN10__cxxabiv1"};
    return starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

/* A path only allocates, and a function that is given an error code reports through that. */
static bool can_fail_on_files(const char *name)
{
    return !starts_with(name, "_ZNSt10filesystem7__cxx114path") && !strstr(name, "St10error_code");
}

static const struct thrower *find_thrower(struct program *program, LLVMValueRef function)
{
    static const struct thrower other_library = {"", TEST_ANYTHING, 0, 0};
    const char *name = name_of(function);
    if (!LLVMIsDeclaration(function) || !starts_with(name, "_Z") ||
        has_attribute(function, "nounwind") || has_attribute(function, "noreturn") ||
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        return NULL;
    for (const struct thrower *row = throwers; row < throwers + COUNT_OF(throwers); row++) {
        if (!starts_with(name, row->prefix))
            continue;
        if (row->test == TEST_FILE_SYSTEM)
            return can_fail_on_files(name) ? row : NULL;
        bool is_off =
            row->test >= TEST_STREAM && !LLVMGetNamedFunction(program->module, SET_EXCEPTIONS);
        return is_off || row->position >= LLVMCountParams(function) ? NULL : row;
    }
    return is_of_cxx_library(name) ? NULL : &other_library;
}

/* Follows a chain such as `std::cout << a << b` back to its start. */
static bool is_standard_output(LLVMValueRef stream)
{
    static const char *const names[] = {"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};
    while (is_call(stream) && LLVMGetNumArgOperands(stream))
        stream = LLVMGetOperand(stream, 0);
    return LLVMIsAGlobalVariable(stream) &&
           starts_with_any(name_of(stream), names, COUNT_OF(names));
}

static bool needs_test(const struct thrower *thrower, LLVMValueRef call)
{
    if (thrower->test == TEST_POSITION) {
        LLVMValueRef position = LLVMGetOperand(call, thrower->position);
        return !LLVMIsAConstant(position) || !LLVMIsNull(position);
    }
    return thrower->test != TEST_STREAM || !is_standard_output(LLVMGetOperand(call, 0));
}

static void copy_parameter_attributes(struct program *program, LLVMValueRef from,
                                      LLVMValueRef wrapper, LLVMValueRef call)
{
    for (unsigned index = 0; index <= LLVMCountParams(from); index++) {
        unsigned count = LLVMGetAttributeCountAtIndex(from, index);
        LLVMAttributeRef *attributes = NEW_ARRAY(program->arena, LLVMAttributeRef, count + 1);
        LLVMGetAttributesAtIndex(from, index, attributes);
        for (unsigned i = 0; i < count; i++) {
            LLVMAddAttributeAtIndex(wrapper, index, attributes[i]);
            LLVMAddCallSiteAttribute(call, index, attributes[i]);
        }
    }
}

static LLVMValueRef build_wrapper(struct program *program, LLVMValueRef function,
                                  const struct thrower *thrower)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMValueRef wrapper = LLVMAddFunction(program->module, "exception.tested_call", type);
    LLVMSetLinkage(wrapper, LLVMInternalLinkage);
    set_attribute(wrapper, "alwaysinline", true);
    unsigned count = LLVMCountParams(wrapper);
    LLVMValueRef *parameters = NEW_ARRAY(program->arena, LLVMValueRef, count + 1);
    LLVMGetParams(wrapper, parameters);
    LLVMPositionBuilderAtEnd(program->builder,
                             LLVMAppendBasicBlockInContext(program->context, wrapper, ""));
    LLVMSetCurrentDebugLocation2(program->builder, NULL);
    const char *test = test_names[thrower->test];
    if (thrower->test < TEST_STREAM)
        build_call(program, test, program->nothing,
                   (LLVMValueRef[]){parameters[thrower->string], parameters[thrower->position]}, 2);
    LLVMValueRef call = LLVMBuildCall2(program->builder, type, function, parameters, count, "");
    copy_parameter_attributes(program, function, wrapper, call);
    if (thrower->test >= TEST_STREAM)
        build_call(program, test, program->nothing, parameters, thrower->test < TEST_FILE_SYSTEM);
    if (LLVMGetReturnType(type) == program->nothing)
        LLVMBuildRetVoid(program->builder);
    else
        LLVMBuildRet(program->builder, call);
    return wrapper;
}

void let_outside_calls_throw(struct program *program, value_list calls)
{
    struct spmd_map wrappers = {0};
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        LLVMValueRef function = direct_callee(call);
        const struct thrower *thrower = find_thrower(program, function);
        if (!thrower || !fits_callee(call, function) || !needs_test(thrower, call))
            continue;
        LLVMValueRef wrapper = spmd_map_get(&wrappers, address_key(function));
        if (!wrapper)
            wrapper = build_wrapper(program, function, thrower);
        spmd_map_put(program->arena, &wrappers, address_key(function), wrapper);
        LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, wrapper);
    }
}
