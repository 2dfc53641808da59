/* Replaces intrinsics by plain instructions and calls of the C library. */
#include "importer/program.h"

enum {
    VA_LIST_SIZE = 24
};

/* Builds what replaces the call, before it. `detail` is from the table. NULL is no result. */
typedef LLVMValueRef expansion(struct program *program, LLVMValueRef call, const char *detail);

static LLVMValueRef argument(LLVMValueRef call, unsigned position)
{
    return LLVMGetOperand(call, position);
}

static LLVMValueRef drop(struct program *program, LLVMValueRef call, const char *detail)
{
    (void)detail;
    return LLVMTypeOf(call) == program->nothing ? NULL : LLVMConstNull(LLVMTypeOf(call));
}

static LLVMValueRef pass_on(struct program *program, LLVMValueRef call, const char *detail)
{
    (void)program;
    (void)detail;
    return argument(call, 0);
}

/* The second argument says whether a lower bound is asked for, or an upper one. */
static LLVMValueRef give_no_size(struct program *program, LLVMValueRef call, const char *detail)
{
    return LLVMIsNull(argument(call, 1)) ? LLVMConstAllOnes(LLVMTypeOf(call))
                                         : drop(program, call, detail);
}

static LLVMValueRef stop(struct program *program, LLVMValueRef call, const char *name)
{
    (void)call;
    return build_call(program, name, program->nothing, NULL, 0);
}

static LLVMValueRef call_memory(struct program *program, LLVMValueRef call, const char *name)
{
    LLVMValueRef arguments[] = {
        argument(call, 0), argument(call, 1),
        LLVMGetNumArgOperands(call) > 2
            ? LLVMBuildZExt(program->builder, argument(call, 2), program->i64, "")
            : LLVMConstInt(program->i64, VA_LIST_SIZE, false)};
    if (kind_of(arguments[1]) == LLVMIntegerTypeKind)
        arguments[1] = LLVMBuildZExt(program->builder, arguments[1], program->i32, "");
    return build_call(program, name, program->pointer, arguments, 3);
}

static const char *name_for_type(struct program *program, const char *name, LLVMValueRef value)
{
    const char *suffix = kind_of(value) == LLVMFloatTypeKind    ? "f"
                         : kind_of(value) == LLVMDoubleTypeKind ? ""
                                                                : "l";
    return spmd_format(program->arena, "%s%s", name, suffix);
}

static LLVMValueRef call_math(struct program *program, LLVMValueRef call, const char *name)
{
    value_list arguments = arguments_of(program, call);
    return build_call(program, name_for_type(program, name, argument(call, 0)), LLVMTypeOf(call),
                      arguments.items, (unsigned)arguments.count);
}

static LLVMValueRef build_pair(struct program *program, LLVMValueRef call, LLVMValueRef first,
                               LLVMValueRef second)
{
    LLVMValueRef pair = LLVMConstNull(LLVMTypeOf(call));
    pair = LLVMBuildInsertValue(program->builder, pair, first, 0, "");
    return LLVMBuildInsertValue(program->builder, pair, second, 1, "");
}

/* For `frexp` and `modf`, which give their second result through a pointer. */
static LLVMValueRef call_math_twice(struct program *program, LLVMValueRef call, const char *name)
{
    LLVMTypeRef type = LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 1);
    LLVMValueRef arguments[] = {argument(call, 0), build_local(program, function_of(call), type)};
    LLVMBuilderRef builder = build_before(program, call);
    LLVMValueRef first = build_call(program, name_for_type(program, name, arguments[0]),
                                    LLVMTypeOf(arguments[0]), arguments, 2);
    return build_pair(program, call, first, LLVMBuildLoad2(builder, type, arguments[1], ""));
}

static LLVMValueRef raise_to_integer(struct program *program, LLVMValueRef call, const char *name)
{
    LLVMValueRef arguments[] = {
        argument(call, 0),
        LLVMBuildSIToFP(program->builder, argument(call, 1), LLVMTypeOf(call), "")};
    return build_call(program, name_for_type(program, name, call), LLVMTypeOf(call), arguments, 2);
}

/* Not fused, as on an x86-64 without options. */
static LLVMValueRef multiply_and_add(struct program *program, LLVMValueRef call, const char *detail)
{
    (void)detail;
    LLVMValueRef product =
        LLVMBuildFMul(program->builder, argument(call, 0), argument(call, 1), "");
    return LLVMBuildFAdd(program->builder, product, argument(call, 2), "");
}

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, value, constant_like(value, 0), "");
}

static LLVMValueRef product_overflows(struct program *program, LLVMValueRef call,
                                      LLVMValueRef product, bool is_signed)
{
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef left = argument(call, 0);
    LLVMValueRef right = argument(call, 1);
    LLVMValueRef all_ones = LLVMConstAllOnes(LLVMTypeOf(left));
    /* `new T[n]` asks this, and a comparison is easier to analyse than a division. */
    if (!is_signed && LLVMIsAConstantInt(right) && !LLVMIsNull(right))
        return LLVMBuildICmp(builder, LLVMIntUGT, left, LLVMBuildUDiv(builder, all_ones, right, ""),
                             "");
    LLVMValueRef is_zero = LLVMBuildICmp(builder, LLVMIntEQ, right, constant_like(right, 0), "");
    LLVMValueRef negates = is_signed ? LLVMBuildICmp(builder, LLVMIntEQ, right, all_ones, "")
                                     : LLVMConstNull(program->i1);
    LLVMValueRef is_special = LLVMBuildOr(builder, is_zero, negates, "");
    LLVMValueRef divisor = LLVMBuildSelect(builder, is_special, constant_like(right, 1), right, "");
    LLVMValueRef back =
        LLVMBuildBinOp(builder, is_signed ? LLVMSDiv : LLVMUDiv, product, divisor, "");
    LLVMValueRef keeps_sign = is_negative(builder, LLVMBuildAnd(builder, product, left, ""));
    LLVMValueRef special = LLVMBuildAnd(builder, negates, keeps_sign, "");
    return LLVMBuildSelect(builder, is_special, special,
                           LLVMBuildICmp(builder, LLVMIntNE, back, left, ""), "");
}

/* `detail` is the signedness and the operator, as in "s+". */
static LLVMValueRef build_checked(struct program *program, LLVMValueRef call, const char *detail,
                                  LLVMValueRef *overflows)
{
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef left = argument(call, 0);
    LLVMValueRef right = argument(call, 1);
    bool adds = detail[1] == '+';
    LLVMOpcode opcode = detail[1] == '*' ? LLVMMul : adds ? LLVMAdd : LLVMSub;
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, left, right, "");
    if (opcode == LLVMMul) {
        *overflows = product_overflows(program, call, result, detail[0] == 's');
    } else if (detail[0] == 'u') {
        *overflows =
            LLVMBuildICmp(builder, LLVMIntULT, adds ? result : left, adds ? left : right, "");
    } else {
        LLVMValueRef changed = LLVMBuildXor(builder, result, left, "");
        LLVMValueRef other = LLVMBuildXor(builder, adds ? result : left, right, "");
        *overflows = is_negative(builder, LLVMBuildAnd(builder, changed, other, ""));
    }
    return result;
}

static LLVMValueRef check(struct program *program, LLVMValueRef call, const char *detail)
{
    LLVMValueRef overflows = NULL;
    LLVMValueRef result = build_checked(program, call, detail, &overflows);
    return build_pair(program, call, result, overflows);
}

static LLVMValueRef saturate(struct program *program, LLVMValueRef call, const char *detail)
{
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef overflows = NULL;
    LLVMValueRef result = build_checked(program, call, detail, &overflows);
    LLVMValueRef all_ones = LLVMConstAllOnes(LLVMTypeOf(call));
    LLVMValueRef limit = detail[1] == '+' ? all_ones : constant_like(call, 0);
    if (detail[0] == 's') {
        LLVMValueRef largest = LLVMBuildLShr(builder, all_ones, constant_like(call, 1), "");
        limit = LLVMBuildSelect(builder, is_negative(builder, result), largest,
                                LLVMConstNot(largest), "");
    }
    return LLVMBuildSelect(builder, overflows, limit, result, "");
}

/* `detail` is the number of bits that keep their order. */
static LLVMValueRef reverse(struct program *program, LLVMValueRef call, const char *detail)
{
    LLVMBuilderRef builder = program->builder;
    unsigned unit = (unsigned)(detail[0] - '0');
    LLVMValueRef step = constant_like(call, unit);
    LLVMValueRef mask = constant_like(call, (1U << unit) - 1);
    LLVMValueRef rest = argument(call, 0);
    LLVMValueRef result = LLVMBuildAnd(builder, rest, mask, "");
    for (unsigned done = unit; done < LLVMGetIntTypeWidth(LLVMTypeOf(call)); done += unit) {
        rest = LLVMBuildLShr(builder, rest, step, "");
        result = LLVMBuildShl(builder, result, step, "");
        result = LLVMBuildOr(builder, result, LLVMBuildAnd(builder, rest, mask, ""), "");
    }
    return result;
}

static LLVMValueRef funnel_shift(struct program *program, LLVMValueRef call, const char *direction)
{
    LLVMBuilderRef builder = program->builder;
    bool is_left = direction[0] == '<';
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(call));
    LLVMValueRef count = LLVMBuildURem(builder, argument(call, 2), constant_like(call, width), "");
    LLVMValueRef rest = LLVMBuildSub(builder, constant_like(call, width - 1), count, "");
    LLVMOpcode forward = is_left ? LLVMShl : LLVMLShr;
    LLVMOpcode back = is_left ? LLVMLShr : LLVMShl;
    LLVMValueRef kept = LLVMBuildBinOp(builder, forward, argument(call, !is_left), count, "");
    LLVMValueRef entering = LLVMBuildBinOp(builder, back, argument(call, is_left), rest, "");
    entering = LLVMBuildBinOp(builder, back, entering, constant_like(call, 1), "");
    return LLVMBuildOr(builder, kept, entering, "");
}

/* As an offset, so that the result is still seen to point into the same object. */
static LLVMValueRef mask_pointer(struct program *program, LLVMValueRef call, const char *detail)
{
    (void)detail;
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef mask = argument(call, 1);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, argument(call, 0), LLVMTypeOf(mask), "");
    LLVMValueRef excess = LLVMBuildAnd(builder, address, LLVMBuildNot(builder, mask, ""), "");
    LLVMValueRef offset = LLVMBuildNeg(builder, excess, "");
    return LLVMBuildGEP2(builder, program->i8, argument(call, 0), &offset, 1, "");
}

static LLVMValueRef call_intrinsic(struct program *program, const char *name,
                                   LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        program->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(function), function, arguments,
                          count, "");
}

/* The classes by magnitude, with the bits of `llvm.is.fpclass` for a positive and a negative value.
 */
static LLVMValueRef classify(struct program *program, LLVMValueRef call, const char *detail)
{
    (void)detail;
    static const unsigned nan_bits = 3, positive_zero = 64, negative_zero = 32, class_count = 4;
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef value = argument(call, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t wanted = LLVMConstIntGetZExtValue(argument(call, 1));
    const char *smallest = kind_of(value) == LLVMHalfTypeKind        ? "0x1p-14"
                           : kind_of(value) == LLVMDoubleTypeKind    ? "0x1p-1022"
                           : size_of(program, type) > sizeof(double) ? "0x1p-16382"
                                                                     : "0x1p-126";
    LLVMValueRef lowest[] = {LLVMConstNull(type), LLVMConstNull(type),
                             LLVMConstRealOfString(type, smallest),
                             LLVMConstRealOfString(type, "inf")};
    LLVMValueRef magnitude = call_intrinsic(program, "llvm.fabs", &value, 1);
    LLVMValueRef sign = call_intrinsic(program, "llvm.copysign",
                                       (LLVMValueRef[]){LLVMConstReal(type, 1), value}, 2);
    LLVMValueRef is_positive = LLVMBuildFCmp(builder, LLVMRealOGT, sign, lowest[0], "");
    LLVMValueRef result = LLVMConstInt(program->i1, (wanted & nan_bits) != 0, false);
    for (unsigned i = 0; i < class_count; i++) {
        LLVMValueRef if_positive = constant_like(result, (wanted & positive_zero << i) != 0);
        LLVMValueRef if_negative = constant_like(result, (wanted & negative_zero >> i) != 0);
        LLVMValueRef answer =
            if_positive == if_negative
                ? if_positive
                : LLVMBuildSelect(builder, is_positive, if_positive, if_negative, "");
        LLVMValueRef reaches =
            LLVMBuildFCmp(builder, i == 1 ? LLVMRealOGT : LLVMRealOGE, magnitude, lowest[i], "");
        result = answer == result ? result : LLVMBuildSelect(builder, reaches, answer, result, "");
    }
    return result;
}

static const struct {
    const char *prefix;
    expansion *expand;
    const char *detail;
} expansions[] = {
    {"annotation.", pass_on, NULL},
    {"arithmetic.fence.", pass_on, NULL},
    {"assume", drop, NULL},
    {"bitreverse.", reverse, "1"},
    {"bswap.", reverse, "8"},
    {"canonicalize.", pass_on, NULL},
    {"dbg.", drop, NULL},
    {"debugtrap", stop, "abort"},
    {"donothing", drop, NULL},
    {"exp10.", call_math, "exp10"},
    {"expect.", pass_on, NULL},
    {"experimental.noalias.", drop, NULL},
    {"fmuladd.", multiply_and_add, NULL},
    {"frexp.", call_math_twice, "frexp"},
    {"fshl.", funnel_shift, "<"},
    {"fshr.", funnel_shift, ">"},
    {"invariant.", drop, NULL},
    {"is.constant.", drop, NULL},
    {"is.fpclass.", classify, NULL},
    {"launder.invariant.", pass_on, NULL},
    {"ldexp.", call_math, "ldexp"},
    {"lifetime.", drop, NULL},
    {"llrint.", call_math, "llrint"},
    {"llround.", call_math, "llround"},
    {"lrint.", call_math, "lrint"},
    {"lround.", call_math, "lround"},
    {"memcpy.", call_memory, "memcpy"},
    {"memmove.", call_memory, "memmove"},
    {"memset.", call_memory, "memset"},
    {"modf.", call_math_twice, "modf"},
    {"objectsize.", give_no_size, NULL},
    {"powi.", raise_to_integer, "pow"},
    {"prefetch", drop, NULL},
    {"ptr.annotation.", pass_on, NULL},
    {"ptrmask.", mask_pointer, NULL},
    {"sadd.sat.", saturate, "s+"},
    {"sadd.with.overflow.", check, "s+"},
    {"sideeffect", drop, NULL},
    {"smul.with.overflow.", check, "s*"},
    {"ssub.sat.", saturate, "s-"},
    {"ssub.with.overflow.", check, "s-"},
    {"stackrestore", drop, NULL},
    {"stacksave", drop, NULL},
    {"strip.invariant.", pass_on, NULL},
    {"threadlocal.address.", pass_on, NULL},
    {"trap", stop, "abort"},
    {"uadd.sat.", saturate, "u+"},
    {"uadd.with.overflow.", check, "u+"},
    {"ubsantrap", stop, "abort"},
    {"umul.with.overflow.", check, "u*"},
    {"usub.sat.", saturate, "u-"},
    {"usub.with.overflow.", check, "u-"},
    {"va_copy", call_memory, "memcpy"},
    {"va_end", drop, NULL},
    {"var.annotation", drop, NULL},
    {"x86.sse2.pause", drop, NULL},
};

static bool has_vector(LLVMValueRef call)
{
    return kind_of(call) == LLVMVectorTypeKind ||
           (LLVMGetNumArgOperands(call) && kind_of(argument(call, 0)) == LLVMVectorTypeKind);
}

static void expand_call(struct program *program, LLVMValueRef call, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(expansions) && !has_vector(call); i++) {
        if (!starts_with(name + strlen("llvm."), expansions[i].prefix))
            continue;
        build_before(program, call);
        replace_instruction(call, expansions[i].expand(program, call, expansions[i].detail));
        return;
    }
    replace_by_unknown(program, call, name);
}

void expand_intrinsics(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        if (!LLVMGetIntrinsicID(function) || has_operation(function))
            continue;
        value_list calls = calls_of(program, function);
        for (size_t i = 0; i < calls.count; i++)
            expand_call(program, calls.items[i], name_of(function));
    }
}
