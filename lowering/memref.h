/* Memrefs in C. One whose type says everything is a pointer to its first element. Any other is a
 * struct of that pointer, `data`, and what the type leaves open: `offset`, `sizeN` and `strideN`.
 */
#ifndef SPMD_LOWERING_MEMREF_H
#define SPMD_LOWERING_MEMREF_H

#include "lowering/emitter.h"

/* `factor` times an int64_t expression, or `factor` alone where that is NULL. */
struct amount {
    int64_t factor;
    const char *text;
};

/* A sum of amounts, whose constants are folded. */
struct amount_sum {
    struct spmd_text terms;
    int64_t constant;
};

/* The parts of a new memref. Only those that needs_size() and its like name are read. */
struct memref_parts {
    const char *data;
    struct amount offset;
    struct amount sizes[MAX_MEMREF_RANK];
    struct amount strides[MAX_MEMREF_RANK];
};

static inline struct amount constant_amount(int64_t value)
{
    return (struct amount){value, NULL};
}

static inline bool needs_size(const struct spmd_type *type, uint32_t axis)
{
    return type->shape[axis] == DYNAMIC;
}

/* Without a layout, strides follow from the sizes. */
static inline bool needs_stride(const struct spmd_type *type, uint32_t axis)
{
    return type->layout && type->layout->integers[axis] == DYNAMIC;
}

static inline bool needs_offset(const struct spmd_type *type)
{
    return type->layout && type->layout->integer == DYNAMIC;
}

/* Whether the type is ranked and strided. Everything else here takes only such memrefs. */
bool spmd_is_strided_memref(const struct spmd_type *type);
/* Whether the type is a memref that is a struct in C. */
bool spmd_has_descriptor(const struct spmd_type *type);

struct amount spmd_amount_of(struct emitter *emitter, const struct spmd_value *value);
struct amount spmd_amount_of_mixed(struct emitter *emitter, struct mixed_value mixed);
struct amount spmd_multiply_amounts(struct emitter *emitter, struct amount left,
                                    struct amount right);
void spmd_add_amount(struct emitter *emitter, struct amount_sum *sum, struct amount term);
const char *spmd_spell_amount(struct emitter *emitter, struct amount amount);
const char *spmd_spell_sum(struct emitter *emitter, struct amount_sum *sum);
/* Adds `index` steps along one axis of the memref. */
void spmd_add_steps(struct emitter *emitter, struct amount_sum *sum,
                    const struct spmd_value *memref, uint32_t axis, struct mixed_value index);
/* `pointer + sum`. */
const char *spmd_spell_advanced(struct emitter *emitter, const char *pointer,
                                struct amount_sum *sum);

/* The address of a memref's first element, or a pointer itself. */
const char *spmd_spell_data(struct emitter *emitter, const struct spmd_value *buffer);
/* The address from which a memref's offset counts. */
const char *spmd_spell_base(struct emitter *emitter, const struct spmd_value *memref);
/* A size as the memref holds it, to be passed on; it may be SPMD_UNKNOWN_SIZE. */
struct amount spmd_held_size(struct emitter *emitter, const struct spmd_value *memref,
                             uint32_t axis);
/* A size that the program needs. Refuses one that is lost. */
struct amount spmd_needed_size(struct emitter *emitter, const struct spmd_value *memref,
                               uint32_t axis);
struct amount spmd_stride_of(struct emitter *emitter, const struct spmd_value *memref,
                             uint32_t axis);
struct amount spmd_offset_of(struct emitter *emitter, const struct spmd_value *memref);
struct amount spmd_element_count(struct emitter *emitter, const struct spmd_value *memref);
/* Whether the type shows that the elements follow each other without gaps. */
bool spmd_is_dense_buffer(const struct spmd_value *buffer);
/* An spmd_buffer of the run time. */
const char *spmd_spell_buffer(struct emitter *emitter, const struct spmd_value *buffer,
                              const char *count, const char *datatype);

void spmd_emit_memref(struct emitter *emitter, const struct spmd_value *value,
                      const struct memref_parts *parts);
/* Declares a memref or pointer from a bare pointer. Without `bytes`, a dynamic size is lost. */
void spmd_emit_from_pointer(struct emitter *emitter, const struct spmd_value *value,
                            const char *pointer, const struct spmd_value *bytes);

#endif
