/* Attributes: constant data on operations. Interned like types. */
#ifndef SPMD_IR_ATTRIBUTE_H
#define SPMD_IR_ATTRIBUTE_H

#include "ir/type.h"

enum attr_kind {
    ATTR_UNIT,
    /* type, integer: sign-extended from the type's width, so `true` is -1. A constant that needs
     * more than 64 bits is opaque. */
    ATTR_INTEGER,
    /* type, integer: the bits of the value as a double; see attr_real(). A constant that a double
     * cannot hold exactly is opaque. */
    ATTR_FLOAT,
    ATTR_STRING,      /* text, and a type if one was written */
    ATTR_TYPE,        /* type */
    ATTR_SYMBOL,      /* text, and the nested references after `::` as elements */
    ATTR_ARRAY,       /* elements */
    ATTR_DICTIONARY,  /* entries, sorted by name */
    ATTR_DENSE_ARRAY, /* array<type: integers>, each encoded as `integer` is above */
    /* dense<integers> : tensor<...>, in row-major order and encoded alike; one stands for all. The
     * type is the memref type of the tensor's shape and element. */
    ATTR_DENSE,
    ATTR_STRIDED, /* strided<integers, offset: integer> */
    ATTR_OPAQUE,  /* Any other: text is its spelling, up to the `: type` if it has one. */
};

struct spmd_named_attr {
    const struct spmd_string *name;
    const struct spmd_attr *value;
};

/* Fields that the kind does not name are zero. */
struct spmd_attr {
    enum attr_kind kind;
    uint32_t count; /* Of elements, entries or integers. */
    const struct spmd_type *type;
    const struct spmd_string *text;
    int64_t integer;
    union {
        const struct spmd_attr *const *elements;
        const struct spmd_named_attr *entries;
        const int64_t *integers;
    };
    /* Filled in by interning. */
    uint32_t depth;
    uint32_t id; /* Below the count of the context's attributes, for side tables. */
};

/* Copies the description and its array if the attribute is new. */
const struct spmd_attr *spmd_intern_attr(struct spmd_context *context,
                                         const struct spmd_attr *description);

const struct spmd_attr *spmd_unit_attr(struct spmd_context *context);
/* Wraps the value to the type's width. */
const struct spmd_attr *spmd_integer_attr(struct spmd_context *context,
                                          const struct spmd_type *type, int64_t value);
const struct spmd_attr *spmd_bool_attr(struct spmd_context *context, bool value);
/* Rounds the value to f32 if that is the type. */
const struct spmd_attr *spmd_float_attr(struct spmd_context *context, const struct spmd_type *type,
                                        double value);
const struct spmd_attr *spmd_string_attr(struct spmd_context *context,
                                         const struct spmd_string *text);
const struct spmd_attr *spmd_symbol_attr(struct spmd_context *context,
                                         const struct spmd_string *name);
const struct spmd_attr *spmd_type_attr(struct spmd_context *context, const struct spmd_type *type);
const struct spmd_attr *spmd_dense_array_attr(struct spmd_context *context,
                                              const struct spmd_type *element,
                                              const int64_t *values, uint32_t count);
/* Sorts `entries` in place. Their names must differ. */
const struct spmd_attr *spmd_dictionary_attr(struct spmd_context *context,
                                             struct spmd_named_attr *entries, uint32_t count);

/* NULL if the entry is absent. The dictionary may be NULL. Inline, since a constant name is then
 * compared without a call. */
static inline const struct spmd_attr *spmd_find_entry(const struct spmd_attr *dictionary,
                                                      const char *name)
{
    size_t length = strlen(name);
    for (uint32_t i = 0; dictionary && i < dictionary->count; i++) {
        const struct spmd_named_attr *entry = &dictionary->entries[i];
        if (entry->name->length == length && !memcmp(entry->name->text, name, length))
            return entry->value;
    }
    return NULL;
}

/* The dictionary with the entry set, or removed if `value` is NULL. NULL stands for an empty one.
 */
const struct spmd_attr *spmd_with_entry(struct spmd_context *context,
                                        const struct spmd_attr *dictionary, const char *name,
                                        const struct spmd_attr *value);

static inline int64_t sign_extend(int64_t value, uint32_t width)
{
    if (width == 0 || width >= 64)
        return width ? value : 0;
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)(((uint64_t)value & (2 * sign - 1)) ^ sign) - (int64_t)sign;
}

static inline uint64_t zero_extend(int64_t value, uint32_t width)
{
    return width >= 64 ? (uint64_t)value : (uint64_t)value & ((UINT64_C(1) << width) - 1);
}

static inline double real_of_bits(int64_t bits)
{
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline int64_t bits_of_real(double real)
{
    int64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double attr_real(const struct spmd_attr *attr)
{
    return real_of_bits(attr->integer);
}

#endif
