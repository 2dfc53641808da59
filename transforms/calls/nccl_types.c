/* NCCL's datatypes and operators, which need not be constants. */
#include "transforms/calls/nccl_calls.h"

/* By ncclDataType_t. */
static const struct number_type types[] = {
    {"i8", NUMBER_SIGNED, 8},      {"ui8", NUMBER_UNSIGNED, 8},    {"i32", NUMBER_SIGNED, 32},
    {"ui32", NUMBER_UNSIGNED, 32}, {"i64", NUMBER_SIGNED, 64},     {"ui64", NUMBER_UNSIGNED, 64},
    {"f16", NUMBER_FLOAT, 16},     {"f32", NUMBER_FLOAT, 32},      {"f64", NUMBER_FLOAT, 64},
    {"bf16", NUMBER_OPAQUE, 16},   {"f8E4M3FN", NUMBER_OPAQUE, 8}, {"f8E5M2", NUMBER_OPAQUE, 8},
};

/* By ncclRedOp_t. ncclAvg follows them, and starts as the first. */
static const enum reduce_operator operators[] = {REDUCE_SUM, REDUCE_PROD, REDUCE_MAX, REDUCE_MIN};
enum {
    AVERAGE = COUNT_OF(operators),
    CUDA_MEMCPY_DEFAULT = 4,
};

static struct spmd_value *choose(struct call *call, struct spmd_value *code, size_t number,
                                 struct spmd_value *chosen, struct spmd_value *otherwise)
{
    if (!otherwise)
        return chosen;
    return spmd_make_select(call, spmd_make_compare_with(call, CMP_EQ, code, (int64_t)number),
                            chosen, otherwise);
}

struct spmd_value *spmd_nccl_datatype(struct call *call, struct spmd_value *type)
{
    struct spmd_value *datatype = NULL;
    spmd_make_require(call, spmd_make_compare_with(call, CMP_ULT, type, COUNT_OF(types)),
                      "the datatype is unknown");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        datatype = choose(call, type, i,
                          spmd_make_datatype(call, spmd_signed_type(call, &types[i])), datatype);
    return datatype;
}

struct spmd_value *spmd_nccl_type_size(struct call *call, struct spmd_value *type)
{
    struct spmd_value *size = NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        size = choose(call, type, i, spmd_make_i64(call, types[i].width / 8), size);
    return size;
}

struct spmd_value *spmd_nccl_operator(struct call *call, struct spmd_value *code)
{
    struct spmd_value *reduction = NULL;
    spmd_make_require(call, spmd_make_compare_with(call, CMP_ULE, code, AVERAGE),
                      "the operator is unknown");
    for (size_t i = 0; i < AVERAGE; i++)
        reduction = choose(call, code, i, spmd_make_operator(call, operators[i]), reduction);
    return reduction;
}

bool spmd_nccl_may_average(const struct spmd_value *code)
{
    int64_t number = 0;
    return !spmd_known_number(code, &number) || number == AVERAGE;
}

struct spmd_value *spmd_nccl_is_average(struct call *call, struct spmd_value *code)
{
    return spmd_make_compare_with(call, CMP_EQ, code, AVERAGE);
}

static struct spmd_value *divide(struct call *call, const struct number_type *type,
                                 struct spmd_value *sum, struct spmd_value *divisor)
{
    if (type->kind == NUMBER_FLOAT) {
        divisor = spmd_build_value(&call->builder, OP_SITOFP, sum->type, OPERANDS(divisor));
        return spmd_build_value(&call->builder, OP_DIVF, sum->type, OPERANDS(sum, divisor));
    }
    /* The divisor may not fit the type of the sum. */
    const struct spmd_type *i64 = call_integer(call, 64);
    bool is_signed = type->kind == NUMBER_SIGNED;
    struct spmd_value *wide =
        sum->type == i64
            ? sum
            : spmd_build_value(&call->builder, is_signed ? OP_EXTSI : OP_EXTUI, i64, OPERANDS(sum));
    return spmd_make_cast(
        call, spmd_make_binary(call, is_signed ? OP_DIVSI : OP_DIVUI, wide, divisor), sum->type);
}

static void divide_all(struct call *call, const struct average *average, struct spmd_value *sums)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        /* The IR has no arithmetic on narrower floats, so their sums are unknown already. */
        if (types[i].kind >= NUMBER_FLOAT && types[i].width < 32)
            continue;
        const struct spmd_type *element = spmd_stored_type(call, &types[i]);
        spmd_begin_if(call, spmd_make_compare_with(call, CMP_EQ, average->type, (int64_t)i));
        struct spmd_value *index = spmd_begin_loop(call, average->count);
        struct spmd_value *place = spmd_make_element(call, sums, index, element->size);
        struct spmd_value *sum = spmd_make_load(call, element, place, 0);
        spmd_make_store(call, divide(call, &types[i], sum, average->divisor), place, 0);
        spmd_end_region(call);
        spmd_end_region(call);
    }
}

static void copy_with_cuda(struct call *call, struct spmd_value *to, struct spmd_value *from,
                           struct spmd_value *bytes)
{
    struct spmd_value *direction = spmd_make_i32(call, CUDA_MEMCPY_DEFAULT);
    spmd_make_call_with(call, "cudaMemcpy", direction->type, OPERANDS(to, from, bytes, direction));
}

/* The host cannot touch the device's memory, so it divides a copy. */
void spmd_make_average(struct call *call, const struct average *average)
{
    spmd_begin_if(call, spmd_make_compare_with(call, CMP_NE, average->count, 0));
    struct spmd_value *bytes =
        spmd_make_binary(call, OP_MULI, average->count, spmd_nccl_type_size(call, average->type));
    struct spmd_value *copy = spmd_make_temporary(call, call_integer(call, 64), average->count);
    struct spmd_value *sums = spmd_make_pointer(call, copy);
    spmd_make_call_with(call, "cudaDeviceSynchronize", call_integer(call, 32), NULL, 0);
    copy_with_cuda(call, sums, average->address, bytes);
    divide_all(call, average, sums);
    copy_with_cuda(call, average->address, sums, bytes);
    spmd_release_temporary(call, copy);
    spmd_end_region(call);
}
