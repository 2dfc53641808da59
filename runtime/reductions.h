/* Element-wise reduction of host memory, for the targets whose library lacks an operator or a type.
 * Integers wrap, an i1 is a byte of 0 or 1, and a logical operator gives 0 or 1. */
#ifndef SPMD_RUNTIME_REDUCTIONS_H
#define SPMD_RUNTIME_REDUCTIONS_H

#include "runtime/buffers.h"

/* Whether every target has this reduction. */
static inline bool spmd_is_plain_reduction(spmd_reduction reduction, spmd_datatype type)
{
    int64_t kind = type % SPMD_CLASSES;
    return kind > SPMD_OPAQUE && kind <= SPMD_BOOL && type <= SPMD_F64 && reduction >= 0 &&
           reduction <= (kind == SPMD_FLOAT ? (int)SPMD_MAX : (int)SPMD_BXOR);
}

static inline void spmd_check_reduction(spmd_reduction reduction, spmd_datatype type)
{
    if (!spmd_is_plain_reduction(reduction, type))
        spmd_stop("a reduction's operator does not apply to its datatype");
}

/* One loop for each operator, so that compilers vectorise it. The memory may have any alignment. */
#define SPMD_COMBINE_EACH(type, ...)                                                               \
    for (int64_t at = 0; at < count * (int64_t)sizeof(type); at += (int64_t)sizeof(type)) {        \
        type left = SPMD_LOAD(type, kept + at);                                                    \
        type right = SPMD_LOAD(type, offered + at);                                                \
        SPMD_STORE(type, kept + at, (type)(__VA_ARGS__));                                          \
    }                                                                                              \
    break

/* The operators of all numbers. Sums and products are computed as `wide`. */
#define SPMD_COMBINE_NUMBERS(type, wide)                                                           \
    case SPMD_SUM:                                                                                 \
        SPMD_COMBINE_EACH(type, (wide)left + (wide)right);                                         \
    case SPMD_PROD:                                                                                \
        SPMD_COMBINE_EACH(type, (wide)(left) * (wide)(right));                                     \
    case SPMD_MIN:                                                                                 \
        SPMD_COMBINE_EACH(type, right < left ? right : left);                                      \
    case SPMD_MAX:                                                                                 \
        SPMD_COMBINE_EACH(type, right > left ? right : left)

#define SPMD_DEFINE_COMBINE_FLOATS(name, type)                                                     \
    static inline void name(char *kept, const char *offered, int64_t count,                        \
                            spmd_reduction reduction)                                              \
    {                                                                                              \
        switch (reduction) {                                                                       \
        default:                                                                                   \
            SPMD_COMBINE_NUMBERS(type, type);                                                      \
        }                                                                                          \
    }

#define SPMD_DEFINE_COMBINE_INTEGERS(name, type)                                                   \
    static inline void name(char *kept, const char *offered, int64_t count,                        \
                            spmd_reduction reduction)                                              \
    {                                                                                              \
        switch (reduction) {                                                                       \
            SPMD_COMBINE_NUMBERS(type, uint64_t);                                                  \
        case SPMD_LAND:                                                                            \
            SPMD_COMBINE_EACH(type, left != 0 && right != 0);                                      \
        case SPMD_LOR:                                                                             \
            SPMD_COMBINE_EACH(type, left != 0 || right != 0);                                      \
        case SPMD_LXOR:                                                                            \
            SPMD_COMBINE_EACH(type, (left != 0) != (right != 0));                                  \
        case SPMD_BAND:                                                                            \
            SPMD_COMBINE_EACH(type, (left) & (right));                                             \
        case SPMD_BOR:                                                                             \
            SPMD_COMBINE_EACH(type, left | right);                                                 \
        default:                                                                                   \
            SPMD_COMBINE_EACH(type, left ^ right);                                                 \
        }                                                                                          \
    }

SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_i8, int8_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_i16, int16_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_i32, int32_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_i64, int64_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_u8, uint8_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_u16, uint16_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_u32, uint32_t)
SPMD_DEFINE_COMBINE_INTEGERS(spmd_combine_u64, uint64_t)
SPMD_DEFINE_COMBINE_FLOATS(spmd_combine_f32, float)
SPMD_DEFINE_COMBINE_FLOATS(spmd_combine_f64, double)

/* kept[i] = kept[i] OPERATOR offered[i], for `count` dense values. */
static inline void spmd_combine(void *kept, const void *offered, int64_t count, spmd_datatype type,
                                spmd_reduction reduction)
{
    static void (*const functions[])(char *, const char *, int64_t, spmd_reduction) = {
        [SPMD_I1] = spmd_combine_u8,   [SPMD_I8] = spmd_combine_i8,   [SPMD_I16] = spmd_combine_i16,
        [SPMD_I32] = spmd_combine_i32, [SPMD_I64] = spmd_combine_i64, [SPMD_U8] = spmd_combine_u8,
        [SPMD_U16] = spmd_combine_u16, [SPMD_U32] = spmd_combine_u32, [SPMD_U64] = spmd_combine_u64,
        [SPMD_F32] = spmd_combine_f32, [SPMD_F64] = spmd_combine_f64,
    };
    spmd_check_reduction(reduction, type);
    functions[type](kept, offered, count,
                    type == SPMD_I1 && reduction == SPMD_SUM ? SPMD_BXOR : reduction);
}

#endif
