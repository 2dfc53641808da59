/* The reductions that no target has: the program's own operators, MINLOC and MAXLOC, complex
 * numbers and long double. An operator of the program is the negated address of its record. */
#ifndef SPMD_RUNTIME_OPERATORS_H
#define SPMD_RUNTIME_OPERATORS_H

#include "runtime/codes.h"
#include "runtime/datatypes.h"
#include "runtime/reductions.h"

typedef struct {
    void (*function)(void *in, void *inout, void *count, void *datatype);
    const spmd_predefined *datatype_codes;
} spmd_own_operator;

/* Operands are always combined in the order of the ranks, so commutativity gains nothing. */
static inline spmd_reduction spmd_operator_create(void *function, bool is_commutative,
                                                  const spmd_predefined *datatype_codes)
{
    (void)is_commutative;
    if (!function)
        spmd_stop("the function of an operator is a null pointer");
    spmd_own_operator *own = spmd_new(1, sizeof *own);
    *own = (spmd_own_operator){(void (*)(void *, void *, void *, void *))(uintptr_t)function,
                               datatype_codes};
    return -(intptr_t)own;
}

static inline void spmd_operator_free(spmd_reduction reduction)
{
    if (reduction < 0)
        free((void *)(intptr_t)-reduction);
}

/* An operator in a form that outlives spmd_operator_free. */
typedef struct {
    spmd_reduction reduction;
    spmd_own_operator own;
} spmd_operator;

static inline spmd_operator spmd_operator_of(spmd_reduction reduction)
{
    spmd_operator result = {reduction, {NULL, NULL}};
    if (reduction < 0)
        result.own = *(const spmd_own_operator *)(intptr_t)-reduction;
    return result;
}

/* The program's function sees values where their datatype puts them. The caller frees `memory`. */
static inline void *spmd_unfold(void *packed, int64_t count, const spmd_layout *map, void **memory)
{
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (int i = 0; i < map->rank; i++) {
        struct spmd_axis run = map->axes[i];
        least = run.stride < least ? run.stride : least;
        most = run.stride + run.size > most ? run.stride + run.size : most;
    }
    int64_t reach = (count - 1) * map->extent;
    least = (least + (reach < 0 ? reach : 0)) & -(int64_t) _Alignof(long double);
    /* The function may copy whole values, with their padding. */
    most += (reach > 0 ? reach : 0) + llabs(map->extent);
    *memory = spmd_allocated(calloc((size_t)(most - least), 1));
    char *start = (char *)((uintptr_t)*memory - (uintptr_t)least);
    spmd_move(start, *map, packed, count * map->element_bytes, false);
    return start;
}

static inline void spmd_call_operator(spmd_own_operator own, void *in, void *inout, int64_t count,
                                      spmd_datatype type)
{
    if (count > INT32_MAX)
        spmd_stop("a count is above 2147483647, the most that an operator takes");
    int32_t length = (int32_t)count;
    int64_t code = spmd_to_code(type, own.datatype_codes);
    spmd_type_map room;
    const spmd_layout *map = &spmd_map_of(type, &room)->layout;
    if (!spmd_has_gaps(map)) {
        own.function(in, inout, &length, &code);
        return;
    }
    void *memory[2];
    char *result = spmd_unfold(inout, count, map, &memory[0]);
    own.function(spmd_unfold(in, count, map, &memory[1]), result, &length, &code);
    spmd_move(result, *map, inout, count * map->element_bytes, true);
    free(memory[0]);
    free(memory[1]);
}

#define SPMD_DEFINE_COMBINE_COMPLEX(name, type)                                                    \
    static inline void name(char *kept, const char *offered, int64_t count,                        \
                            spmd_reduction reduction)                                              \
    {                                                                                              \
        for (int64_t i = 0; i < count; i++) {                                                      \
            type left[2];                                                                          \
            type right[2];                                                                         \
            memcpy(left, kept + i * (int64_t)sizeof left, sizeof left);                            \
            memcpy(right, offered + i * (int64_t)sizeof left, sizeof left);                        \
            type sum[2] = {left[0] + right[0], left[1] + right[1]};                                \
            type product[2] = {left[0] * right[0] - left[1] * right[1],                            \
                               left[0] * right[1] + left[1] * right[0]};                           \
            memcpy(kept + i * (int64_t)sizeof left, reduction == SPMD_SUM ? sum : product,         \
                   sizeof left);                                                                   \
        }                                                                                          \
    }

/* Of equal values, the one with the lower index wins. */
#define SPMD_DEFINE_COMBINE_PAIRS(name, type)                                                      \
    static inline void name(char *kept, const char *offered, int64_t count,                        \
                            spmd_reduction reduction)                                              \
    {                                                                                              \
        size_t size = sizeof(type) + sizeof(int32_t);                                              \
        for (int64_t i = 0; i < count; i++, kept += size, offered += size) {                       \
            type left = SPMD_LOAD(type, kept);                                                     \
            type right = SPMD_LOAD(type, offered);                                                 \
            bool is_earlier = SPMD_LOAD(int32_t, offered + sizeof(type)) <                         \
                              SPMD_LOAD(int32_t, kept + sizeof(type));                             \
            if (right == left ? is_earlier : (right < left) == (reduction == SPMD_MINLOC))         \
                memcpy(kept, offered, size);                                                       \
        }                                                                                          \
    }

SPMD_DEFINE_COMBINE_FLOATS(spmd_combine_f80, long double)
SPMD_DEFINE_COMBINE_COMPLEX(spmd_combine_complex_f32, float)
SPMD_DEFINE_COMBINE_COMPLEX(spmd_combine_complex_f64, double)
SPMD_DEFINE_COMBINE_COMPLEX(spmd_combine_complex_f80, long double)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_i8, int8_t)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_i16, int16_t)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_i32, int32_t)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_i64, int64_t)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_f32, float)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_f64, double)
SPMD_DEFINE_COMBINE_PAIRS(spmd_combine_pairs_f80, long double)

/* inout = in OPERATOR inout, for `count` packed values. */
static inline void spmd_apply(spmd_operator how, void *in, void *inout, int64_t count,
                              spmd_datatype type)
{
    static const struct {
        spmd_datatype type;
        spmd_reduction first;
        spmd_reduction last;
        void (*combine)(char *, const char *, int64_t, spmd_reduction);
    } rules[] = {
        {SPMD_TYPE(SPMD_FLOAT, 16), SPMD_SUM, SPMD_MAX, spmd_combine_f80},
        {SPMD_TYPE(SPMD_COMPLEX, 8), SPMD_SUM, SPMD_PROD, spmd_combine_complex_f32},
        {SPMD_TYPE(SPMD_COMPLEX, 16), SPMD_SUM, SPMD_PROD, spmd_combine_complex_f64},
        {SPMD_TYPE(SPMD_COMPLEX, 32), SPMD_SUM, SPMD_PROD, spmd_combine_complex_f80},
        {SPMD_TYPE(SPMD_SIGNED_PAIR, 5), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_i8},
        {SPMD_TYPE(SPMD_SIGNED_PAIR, 6), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_i16},
        {SPMD_TYPE(SPMD_SIGNED_PAIR, 8), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_i32},
        {SPMD_TYPE(SPMD_SIGNED_PAIR, 12), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_i64},
        {SPMD_TYPE(SPMD_FLOAT_PAIR, 8), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_f32},
        {SPMD_TYPE(SPMD_FLOAT_PAIR, 12), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_f64},
        {SPMD_TYPE(SPMD_FLOAT_PAIR, 20), SPMD_MINLOC, SPMD_MAXLOC, spmd_combine_pairs_f80},
    };
    int64_t bytes = spmd_product(count, spmd_type_size(type));
    if (!bytes)
        return;
    if (how.own.function) {
        spmd_call_operator(how.own, in, inout, count, type);
        return;
    }
    type = type < 0 ? spmd_derived_map(type)->element : type;
    count = type ? bytes / spmd_size_of(type) : 0;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].type == type && how.reduction >= rules[i].first &&
            how.reduction <= rules[i].last) {
            rules[i].combine(inout, in, count, how.reduction);
            return;
        }
    }
    spmd_combine(inout, in, count, type, how.reduction);
}

static inline void spmd_reduce_local(spmd_buffer send, spmd_buffer recv, spmd_reduction reduction)
{
    spmd_buffer to = SPMD_TYPED(recv);
    int64_t bytes = spmd_bytes_of(to);
    void *in = spmd_pack(SPMD_TYPED(send), bytes);
    void *inout = spmd_pack(to, bytes);
    spmd_apply(spmd_operator_of(reduction), in, inout, recv.count, recv.type);
    spmd_transfer(to, inout, bytes, false);
    free(in);
    free(inout);
}

#endif
