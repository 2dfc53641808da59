/* Constants, each of which is written once at the start of the function that uses it. */
#include "importer/writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool is_number(LLVMValueRef constant)
{
    return (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) &&
           !is_aggregate(LLVMTypeOf(constant)) && !is_wide(LLVMTypeOf(constant));
}

/* What LLVM prints after the type, which is the only way to the bits of a very wide integer. */
static void put_as_printed(struct spmd_text *text, LLVMValueRef integer)
{
    char *printed = LLVMPrintValueToString(integer);
    append_string(text, strchr(printed, ' ') + 1);
    LLVMDisposeMessage(printed);
}

static void put_float_bits(struct spmd_text *text, LLVMValueRef number)
{
    static const unsigned widths[] = {
        [LLVMHalfTypeKind] = 16,      [LLVMBFloatTypeKind] = 16,   [LLVMFloatTypeKind] = 32,
        [LLVMDoubleTypeKind] = 64,    [LLVMX86_FP80TypeKind] = 80, [LLVMFP128TypeKind] = 128,
        [LLVMPPC_FP128TypeKind] = 128};
    unsigned width = widths[kind_of(number)];
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(number));
    LLVMTypeRef type = LLVMIntTypeInContext(context, width);
    LLVMValueRef bits = LLVMConstBitCast(number, type);
    LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
    append_string(text, "0x");
    for (unsigned rest = width; rest; rest -= 16) {
        LLVMValueRef part = LLVMBuildLShr(folder, bits, LLVMConstInt(type, rest - 16, false), "");
        part = LLVMConstTruncOrBitCast(part, LLVMInt16TypeInContext(context));
        spmd_append_format(text, "%04llX", LLVMConstIntGetZExtValue(part));
    }
    LLVMDisposeBuilder(folder);
}

static void put_float(struct spmd_text *text, LLVMValueRef number)
{
    LLVMBool is_rounded = false;
    double value = LLVMConstRealGetDouble(number, &is_rounded);
    if (is_rounded || !isfinite(value)) {
        put_float_bits(text, number);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", DBL_DIG, value);
    if (strtod(digits, NULL) != value)
        snprintf(digits, sizeof digits, "%.*g", DBL_DECIMAL_DIG, value);
    int mantissa = (int)strcspn(digits, "e");
    spmd_append_format(text, "%.*s%s%s", mantissa, digits, strchr(digits, '.') ? "" : ".0",
                       digits + mantissa);
}

void put_number(struct spmd_text *text, LLVMValueRef number)
{
    if (LLVMIsAConstantFP(number))
        put_float(text, number);
    else if (LLVMGetIntTypeWidth(LLVMTypeOf(number)) == 1)
        spmd_append_integer(text, (int64_t)LLVMConstIntGetZExtValue(number));
    else if (LLVMGetIntTypeWidth(LLVMTypeOf(number)) <= 64)
        spmd_append_integer(text, LLVMConstIntGetSExtValue(number));
    else
        put_as_printed(text, number);
}

static const char *add_constant(struct writer *writer, struct spmd_text *operation)
{
    const char *name = new_temporary(writer);
    put(writer, &writer->scope.constants, "  %s = %s", name, spmd_finish_text(operation));
    put_position(&writer->scope.constants, writer->scope.start);
    return name;
}

static const char *write_aggregate(struct writer *writer, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    struct spmd_text text = {.arena = writer->scope.arena};
    put(writer, &text, "llvm.mlir.zero : %t", type);
    const char *name = add_constant(writer, &text);
    for (unsigned i = 0; i < member_count(type); i++) {
        LLVMValueRef member = LLVMGetAggregateElement(constant, i);
        if (LLVMIsNull(member) || LLVMIsUndef(member))
            continue;
        text.length = 0;
        put(writer, &text, "llvm.insertvalue %v, %s[%d] : %t", member, name,
            written_member(writer, type, i), type);
        name = add_constant(writer, &text);
    }
    return name;
}

const char *write_constant(struct writer *writer, LLVMValueRef constant)
{
    struct spmd_text text = {.arena = writer->scope.arena};
    if (is_number(constant)) {
        append_string(&text, "arith.constant ");
        put_number(&text, constant);
        put(writer, &text, " : %T", constant);
    } else if (LLVMIsUndef(constant)) {
        put(writer, &text, "llvm.mlir.undef : %T", constant);
    } else if (LLVMIsNull(constant)) {
        put(writer, &text, "llvm.mlir.zero : %T", constant);
    } else if (LLVMIsAFunction(constant) || LLVMIsAGlobalVariable(constant)) {
        put(writer, &text, "llvm.mlir.addressof %@ : !llvm.ptr", constant);
    } else if (LLVMIsAConstantExpr(constant)) {
        put_operation(writer, &text, constant);
    } else if (LLVMIsAConstantInt(constant) && is_wide(LLVMTypeOf(constant))) {
        return write_aggregate(writer, halves_of_constant(writer->program, constant));
    } else if (is_aggregate(LLVMTypeOf(constant))) {
        return write_aggregate(writer, constant);
    } else {
        put(writer, &text, "\"" UNKNOWN_PREFIX "constant\"() : () -> %T", constant);
    }
    return add_constant(writer, &text);
}
