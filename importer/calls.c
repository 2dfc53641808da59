/* Calls, and the intrinsics that are operations of `arith` or `math`. */
#include "importer/writer.h"

struct intrinsic {
    const char *prefix;
    const char *operation;
    unsigned operand_count; /* Further arguments only say when the result is poison. */
};

static const struct intrinsic intrinsics[] = {
    {"abs.", "math.absi", 1},
    {"acos.", "math.acos", 1},
    {"asin.", "math.asin", 1},
    {"atan.", "math.atan", 1},
    {"atan2.", "math.atan2", 2},
    {"ceil.", "math.ceil", 1},
    {"copysign.", "math.copysign", 2},
    {"cos.", "math.cos", 1},
    {"cosh.", "math.cosh", 1},
    {"ctlz.", "math.ctlz", 1},
    {"ctpop.", "math.ctpop", 1},
    {"cttz.", "math.cttz", 1},
    {"exp.", "math.exp", 1},
    {"exp2.", "math.exp2", 1},
    {"fabs.", "math.absf", 1},
    {"floor.", "math.floor", 1},
    {"fma.", "math.fma", 3},
    {"log.", "math.log", 1},
    {"log10.", "math.log10", 1},
    {"log2.", "math.log2", 1},
    {"maximum.", "arith.maximumf", 2},
    {"maxnum.", "arith.maxnumf", 2},
    {"minimum.", "arith.minimumf", 2},
    {"minnum.", "arith.minnumf", 2},
    {"nearbyint.", "math.roundeven", 1},
    {"pow.", "math.powf", 2},
    {"rint.", "math.roundeven", 1},
    {"round.", "math.round", 1},
    {"roundeven.", "math.roundeven", 1},
    {"sin.", "math.sin", 1},
    {"sinh.", "math.sinh", 1},
    {"smax.", "arith.maxsi", 2},
    {"smin.", "arith.minsi", 2},
    {"sqrt.", "math.sqrt", 1},
    {"tan.", "math.tan", 1},
    {"tanh.", "math.tanh", 1},
    {"trunc.", "math.trunc", 1},
    {"umax.", "arith.maxui", 2},
    {"umin.", "arith.minui", 2},
};

static const struct intrinsic *find_intrinsic(LLVMValueRef function)
{
    if (!function || !LLVMGetIntrinsicID(function))
        return NULL;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (is_aggregate(result) || is_wide(result))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (starts_with(name_of(function) + strlen("llvm."), intrinsics[i].prefix))
            return &intrinsics[i];
    return NULL;
}

bool has_operation(LLVMValueRef intrinsic)
{
    return find_intrinsic(intrinsic) != NULL;
}

bool is_operation(LLVMValueRef function)
{
    return LLVMGetIntrinsicID(function) || starts_with(name_of(function), UNKNOWN_PREFIX);
}

static void put_arguments(struct writer *writer, struct spmd_text *text, LLVMValueRef call,
                          unsigned count, const char *format)
{
    for (unsigned i = 0; i < count; i++)
        put(writer, text, format, i ? ", " : "", LLVMGetOperand(call, i));
}

static void put_call_type(struct writer *writer, struct spmd_text *text, LLVMValueRef call)
{
    append_char(text, '(');
    put_arguments(writer, text, call, LLVMGetNumArgOperands(call), "%s%T");
    put(writer, text, kind_of(call) == LLVMVoidTypeKind ? ") -> ()" : ") -> %T", call);
}

static void put_as_operation(struct writer *writer, struct spmd_text *text, LLVMValueRef call)
{
    LLVMValueRef callee = direct_callee(call);
    const struct intrinsic *intrinsic = find_intrinsic(callee);
    if (intrinsic) {
        put(writer, text, "%s ", intrinsic->operation);
        put_arguments(writer, text, call, intrinsic->operand_count, "%s%v");
        put(writer, text, " : %T", call);
        return;
    }
    put(writer, text, "%q(", name_of(callee));
    put_arguments(writer, text, call, LLVMGetNumArgOperands(call), "%s%v");
    append_string(text, ") : ");
    put_call_type(writer, text, call);
}

void put_call(struct writer *writer, struct spmd_text *text, LLVMValueRef call)
{
    LLVMValueRef callee = direct_callee(call);
    if (callee && is_operation(callee)) {
        put_as_operation(writer, text, call);
        return;
    }
    bool is_direct = callee && fits_callee(call, callee);
    LLVMTypeRef type = is_direct ? LLVMGlobalGetValueType(callee) : LLVMGetCalledFunctionType(call);
    put(writer, text, is_direct ? "llvm.call %@(" : "llvm.call %v(", LLVMGetCalledValue(call));
    put_arguments(writer, text, call, LLVMGetNumArgOperands(call), "%s%v");
    put(writer, text, LLVMIsFunctionVarArg(type) ? ") vararg(%t)" : ")", type);
    append_string(text, is_direct ? " : " : " : !llvm.ptr, ");
    put_call_type(writer, text, call);
}
