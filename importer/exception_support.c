/* The part of the C++ run time that imported exceptions need, as LLVM assembly. */
#include "importer/exceptions.h"

/* Before each exception lie 16 bytes: the one caught before it, the number of its type, and how
 * many handlers hold it. As in the Itanium ABI, that count is negated while it is being rethrown.
 */
static const char run_time[] =
    "@exception.in_flight = linkonce_odr global i1 false\n"
    "@exception.object = linkonce_odr global ptr null\n"
    "@exception.type = linkonce_odr global i32 0\n"
    "@exception.caught = linkonce_odr global ptr null\n"
    "declare ptr @malloc(i64) nounwind\n"
    "declare void @free(ptr) nounwind\n"
    "declare void @abort() nounwind\n"
    "declare void @exception.destroy(ptr, i32)\n"
    "define linkonce_odr ptr @__cxa_allocate_exception(i64 %size) alwaysinline {\n"
    "  %total = add i64 %size, 16\n"
    "  %header = call ptr @malloc(i64 %total)\n"
    "  %object = getelementptr i8, ptr %header, i64 16\n"
    "  ret ptr %object\n"
    "}\n"
    "define linkonce_odr void @__cxa_free_exception(ptr %object) alwaysinline {\n"
    "  %header = getelementptr i8, ptr %object, i64 -16\n"
    "  call void @free(ptr %header)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @exception.raise(ptr %object, i32 %type) alwaysinline {\n"
    "  store ptr %object, ptr @exception.object\n"
    "  store i32 %type, ptr @exception.type\n"
    "  store i1 true, ptr @exception.in_flight\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @__cxa_throw(ptr %object, ptr %number, ptr) alwaysinline {\n"
    "  %type = ptrtoint ptr %number to i32\n"
    "  %type_field = getelementptr i32, ptr %object, i64 -2\n"
    "  %count_field = getelementptr i32, ptr %object, i64 -1\n"
    "  store i32 %type, ptr %type_field\n"
    "  store i32 0, ptr %count_field\n"
    "  call void @exception.raise(ptr %object, i32 %type)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @__cxa_rethrow() alwaysinline {\n"
    "  %object = load ptr, ptr @exception.caught\n"
    "  %is_none = icmp eq ptr %object, null\n"
    "  br i1 %is_none, label %none, label %some\n"
    "none:\n"
    "  call void @abort()\n"
    "  unreachable\n"
    "some:\n"
    "  %type_field = getelementptr i32, ptr %object, i64 -2\n"
    "  %count_field = getelementptr i32, ptr %object, i64 -1\n"
    "  %type = load i32, ptr %type_field\n"
    "  %count = load i32, ptr %count_field\n"
    "  %negated = sub i32 0, %count\n"
    "  store i32 %negated, ptr %count_field\n"
    "  call void @exception.raise(ptr %object, i32 %type)\n"
    "  ret void\n"
    "}\n";

static const char handlers[] =
    "declare i32 @llvm.abs.i32(i32, i1)\n"
    "define linkonce_odr ptr @__cxa_get_exception_ptr(ptr %object) alwaysinline {\n"
    "  ret ptr %object\n"
    "}\n"
    "define linkonce_odr ptr @__cxa_begin_catch(ptr %object) alwaysinline {\n"
    "  %header = getelementptr i8, ptr %object, i64 -16\n"
    "  %count_field = getelementptr i32, ptr %object, i64 -1\n"
    "  %count = load i32, ptr %count_field\n"
    "  %held = call i32 @llvm.abs.i32(i32 %count, i1 false)\n"
    "  %more = add i32 %held, 1\n"
    "  store i32 %more, ptr %count_field\n"
    "  %is_new = icmp eq i32 %count, 0\n"
    "  br i1 %is_new, label %push, label %done\n"
    "push:\n"
    "  %previous = load ptr, ptr @exception.caught\n"
    "  store ptr %previous, ptr %header\n"
    "  store ptr %object, ptr @exception.caught\n"
    "  br label %done\n"
    "done:\n"
    "  ret ptr %object\n"
    "}\n"
    "define linkonce_odr void @__cxa_end_catch() alwaysinline {\n"
    "  %object = load ptr, ptr @exception.caught\n"
    "  %header = getelementptr i8, ptr %object, i64 -16\n"
    "  %type_field = getelementptr i32, ptr %object, i64 -2\n"
    "  %count_field = getelementptr i32, ptr %object, i64 -1\n"
    "  %count = load i32, ptr %count_field\n"
    "  %is_rethrown = icmp slt i32 %count, 0\n"
    "  %step = select i1 %is_rethrown, i32 1, i32 -1\n"
    "  %fewer = add i32 %count, %step\n"
    "  store i32 %fewer, ptr %count_field\n"
    "  %is_last = icmp eq i32 %fewer, 0\n"
    "  br i1 %is_last, label %pop, label %done\n"
    "pop:\n"
    "  %previous = load ptr, ptr %header\n"
    "  store ptr %previous, ptr @exception.caught\n"
    "  br i1 %is_rethrown, label %done, label %destroy\n"
    "destroy:\n"
    "  %type = load i32, ptr %type_field\n"
    "  call void @exception.destroy(ptr %object, i32 %type)\n"
    "  call void @free(ptr %header)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n";

/* A standard exception is a pointer to a table and one to its message. Before the message lies the
 * header of a counted string, with a count that never runs out, so that libstdc++ can share it. */
static const char messages[] =
    "declare i64 @strlen(ptr) nounwind\n"
    "declare ptr @memcpy(ptr, ptr, i64) nounwind\n"
    "declare i32 @vsnprintf(ptr, i64, ptr, ptr) nounwind\n"
    "declare void @llvm.va_start.p0(ptr)\n"
    "define linkonce_odr void @exception.construct(ptr %this, ptr %table, ptr %text) cold {\n"
    "  %length = call i64 @strlen(ptr %text)\n"
    "  %size = add i64 %length, 1\n"
    "  %total = add i64 %length, 25\n"
    "  %header = call ptr @malloc(i64 %total)\n"
    "  %capacity = getelementptr i64, ptr %header, i64 1\n"
    "  %count = getelementptr i64, ptr %header, i64 2\n"
    "  %copy = getelementptr i64, ptr %header, i64 3\n"
    "  store i64 %length, ptr %header\n"
    "  store i64 %length, ptr %capacity\n"
    "  store i32 1073741824, ptr %count\n"
    "  call ptr @memcpy(ptr %copy, ptr %text, i64 %size)\n"
    "  %methods = getelementptr ptr, ptr %table, i64 2\n"
    "  %message = getelementptr ptr, ptr %this, i64 1\n"
    "  store ptr %methods, ptr %this\n"
    "  store ptr %copy, ptr %message\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr ptr @exception.what(ptr %this) {\n"
    "  %message = getelementptr ptr, ptr %this, i64 1\n"
    "  %text = load ptr, ptr %message\n"
    "  ret ptr %text\n"
    "}\n"
    "define linkonce_odr void @exception.delete(ptr %this) {\n"
    "  call void @_ZdlPv(ptr %this)\n"
    "  ret void\n"
    "}\n"
    "declare void @_ZdlPv(ptr) nounwind\n"
    "define linkonce_odr void @_ZNSt9exceptionD2Ev(ptr) { ret void }\n";

/* In the next three, $ is the mangled name of a class, and ^ each of the digits 1 and 2. */
static const char class_table[] =
    "@_ZTISt$ = external constant ptr\n"
    "@_ZTVSt$ = linkonce_odr constant [5 x ptr]\n"
    "  [ptr null, ptr @_ZTISt$, ptr @_ZNSt$D1Ev, ptr @exception.delete, ptr @exception.what]\n"
    "define linkonce_odr ptr @_ZNKSt$4whatEv(ptr %this) {\n"
    "  %text = call ptr @exception.what(ptr %this)\n"
    "  ret ptr %text\n"
    "}\n";

static const char class_methods[] =
    "define linkonce_odr void @_ZNSt$D^Ev(ptr) { ret void }\n"
    "define linkonce_odr void @_ZNSt$C^EPKc(ptr %this, ptr %text) {\n"
    "  call void @exception.construct(ptr %this, ptr @_ZTVSt$, ptr %text)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @_ZNSt$C^ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE(\n"
    "    ptr %this, ptr %string) {\n"
    "  %text = load ptr, ptr %string\n"
    "  call void @exception.construct(ptr %this, ptr @_ZTVSt$, ptr %text)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @_ZNSt$C^ERKS_(ptr %this, ptr %other) {\n"
    "  %text = call ptr @exception.what(ptr %other)\n"
    "  call void @exception.construct(ptr %this, ptr @_ZTVSt$, ptr %text)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @_ZNSt$C^EOS_(ptr %this, ptr %other) {\n"
    "  call void @_ZNSt$C^ERKS_(ptr %this, ptr %other)\n"
    "  ret void\n"
    "}\n";

static const char thrower_body[] = "  %object = call ptr @__cxa_allocate_exception(i64 16)\n"
                                   "  call void @_ZNSt$C1EPKc(ptr %object, ptr %text)\n"
                                   "  call void @__cxa_throw(ptr %object, ptr @_ZTISt$, ptr null)\n"
                                   "  unreachable\n"
                                   "}\n";

static const char formatting_thrower[] =
    "define linkonce_odr void @_ZSt24__throw_out_of_range_fmtPKcz(ptr %format, ...) cold {\n"
    "  %text = alloca [256 x i8]\n"
    "  %rest = alloca [3 x ptr]\n"
    "  call void @llvm.va_start.p0(ptr %rest)\n"
    "  call i32 @vsnprintf(ptr %text, i64 256, ptr %format, ptr %rest)\n"
    "  call void @_ZSt20__throw_out_of_rangePKc(ptr %text)\n"
    "  unreachable\n"
    "}\n";

/* The tests of outside_throws.c. */
static const char string_tests[] =
    "@exception.range = private constant [26 x i8] c\"basic_string out of range\\00\"\n"
    "declare i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv(ptr) nounwind\n"
    "define linkonce_odr void @exception.test_range(i1 %is_outside) alwaysinline {\n"
    "  br i1 %is_outside, label %throw, label %done\n"
    "throw:\n"
    "  call void @_ZSt20__throw_out_of_rangePKc(ptr @exception.range)\n"
    "  unreachable\n"
    "done:\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @exception.test_position(ptr %text, i64 %at) alwaysinline {\n"
    "  %size = call i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv(ptr %text)\n"
    "  %is_outside = icmp ugt i64 %at, %size\n"
    "  call void @exception.test_range(i1 %is_outside)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @exception.test_element(ptr %text, i64 %at) alwaysinline {\n"
    "  %size = call i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv(ptr %text)\n"
    "  %is_outside = icmp uge i64 %at, %size\n"
    "  call void @exception.test_range(i1 %is_outside)\n"
    "  ret void\n"
    "}\n";

static const char stream_tests[] =
    "declare i32 @_ZNKSt9basic_iosIcSt11char_traitsIcEE7rdstateEv(ptr) nounwind\n"
    "declare i32 @_ZNKSt9basic_iosIcSt11char_traitsIcEE10exceptionsEv(ptr) nounwind\n"
    "define linkonce_odr void @exception.test_ios(ptr %ios) alwaysinline {\n"
    "  %state = call i32 @_ZNKSt9basic_iosIcSt11char_traitsIcEE7rdstateEv(ptr %ios)\n"
    "  %mask = call i32 @_ZNKSt9basic_iosIcSt11char_traitsIcEE10exceptionsEv(ptr %ios)\n"
    "  %bits = and i32 %state, %mask\n"
    "  %fails = icmp ne i32 %bits, 0\n"
    "  call void @exception.fail.NSt8ios_base7failureB5cxx11E(i1 %fails)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @exception.test_stream(ptr %stream) alwaysinline {\n"
    "  %table = load ptr, ptr %stream\n"
    "  %field = getelementptr i8, ptr %table, i64 -24\n"
    "  %offset = load i64, ptr %field\n"
    "  %ios = getelementptr i8, ptr %stream, i64 %offset\n"
    "  call void @exception.test_ios(ptr %ios)\n"
    "  ret void\n"
    "}\n";

/* Only the real run time knows whether these have thrown, so they ask it. */
static const char blind_tests[] =
    "@exception.failure = private constant [21 x i8] c\"a library call fails\\00\"\n"
    "declare zeroext i1 @_ZSt18uncaught_exceptionv() nounwind\n"
    "define linkonce_odr void @exception.test_file_system() alwaysinline {\n"
    "  %fails = call i1 @_ZSt18uncaught_exceptionv()\n"
    "  call void @exception.fail.NSt10filesystem7__cxx1116filesystem_errorE(i1 %fails)\n"
    "  ret void\n"
    "}\n"
    "define linkonce_odr void @exception.test_anything() alwaysinline {\n"
    "  %fails = call i1 @_ZSt18uncaught_exceptionv()\n"
    "  call void @exception.fail.St13runtime_error(i1 %fails)\n"
    "  ret void\n"
    "}\n";

/* $ is the mangled name of runtime_error or of a class derived from it. */
static const char failure[] =
    "define linkonce_odr void @exception.fail.$(i1 %fails) alwaysinline {\n"
    "  br i1 %fails, label %throw, label %done\n"
    "throw:\n"
    "  %object = call ptr @__cxa_allocate_exception(i64 48)\n"
    "  call void @_ZNSt13runtime_errorC1EPKc(ptr %object, ptr @exception.failure)\n"
    "  call void @__cxa_throw(ptr %object, ptr @_ZTI$, ptr null)\n"
    "  unreachable\n"
    "done:\n"
    "  ret void\n"
    "}\n";

static const struct standard_class {
    const char *name;
    const char *base;
    bool has_message;
    bool is_thrown; /* By the library's `__throw_` function. The others of those end the program. */
} standard_classes[] = {
    {"logic_error", "exception", true, true},
    {"domain_error", "logic_error", true, true},
    {"invalid_argument", "logic_error", true, true},
    {"length_error", "logic_error", true, false},
    {"out_of_range", "logic_error", true, true},
    {"runtime_error", "exception", true, true},
    {"overflow_error", "runtime_error", true, true},
    {"range_error", "runtime_error", true, true},
    {"underflow_error", "runtime_error", true, true},
    {"future_error", "logic_error", false, false},
    {"regex_error", "runtime_error", false, false},
    {"system_error", "runtime_error", false, false},
    {"bad_alloc", "exception", false, false},
    {"bad_array_new_length", "bad_alloc", false, false},
    {"bad_cast", "exception", false, false},
    {"bad_exception", "exception", false, false},
    {"bad_function_call", "exception", false, false},
    {"bad_typeid", "exception", false, false},
    {"bad_weak_ptr", "exception", false, false},
};

static const char *mangle(struct program *program, const char *prefix, const char *name)
{
    return spmd_format(program->arena, "%s%zu%s", prefix, strlen(name), name);
}

const char *standard_base_of(struct program *program, const char *type_information)
{
    if (starts_with(type_information, "_ZTINSt8ios_base7failure"))
        return "_ZTISt12system_error";
    if (starts_with(type_information, "_ZTINSt10filesystem7__cxx1116filesystem_error"))
        return "_ZTISt12system_error";
    for (size_t i = 0; i < COUNT_OF(standard_classes); i++)
        if (strcmp(type_information, mangle(program, "_ZTISt", standard_classes[i].name)) == 0)
            return mangle(program, "_ZTISt", standard_classes[i].base);
    return NULL;
}

static void append_for_class(struct spmd_text *text, const char *pattern, const char *class_name,
                             char digit)
{
    for (; *pattern; pattern++)
        if (*pattern == '$')
            append_string(text, class_name);
        else if (*pattern == '^')
            append_char(text, digit);
        else
            append_char(text, *pattern);
}

static void append_class(struct program *program, struct spmd_text *text,
                         const struct standard_class *class, bool has_handler)
{
    const char *name = mangle(program, "", class->name);
    append_for_class(text, class_table, name, 0);
    append_for_class(text, class_methods, name, '1');
    append_for_class(text, class_methods, name, '2');
    if (!has_handler || !class->is_thrown)
        return;
    const char *thrower = spmd_format(program->arena, "__throw_%s", class->name);
    spmd_append_format(text, "define linkonce_odr void @%sPKc(ptr %%text) cold {\n",
                       mangle(program, "_ZSt", thrower));
    append_for_class(text, thrower_body, name, 0);
}

static void append_tests(struct spmd_text *text)
{
    static const char *const derived[] = {"NSt8ios_base7failureB5cxx11E",
                                          "NSt10filesystem7__cxx1116filesystem_errorE"};
    spmd_append_format(text, "%s%s%s", string_tests, stream_tests, blind_tests);
    append_for_class(text, failure, "St13runtime_error", 0);
    for (size_t i = 0; i < COUNT_OF(derived); i++) {
        append_for_class(text, "@_ZTI$ = external constant ptr\n", derived[i], 0);
        append_for_class(text, failure, derived[i], 0);
    }
}

void link_exception_support(struct program *program, bool has_handler)
{
    struct spmd_text text = {.arena = program->arena};
    spmd_append_format(&text, "%s%s%s%s", run_time, handlers, messages,
                       has_handler ? formatting_thrower : "");
    for (size_t i = 0; i < COUNT_OF(standard_classes); i++)
        if (standard_classes[i].has_message)
            append_class(program, &text, &standard_classes[i], has_handler);
    if (has_handler)
        append_tests(&text);
    link_assembly(program, spmd_finish_text(&text));
}
