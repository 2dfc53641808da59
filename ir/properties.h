/* What the properties that ir/ops.def names must hold, and their defaults. */
#ifndef SPMD_IR_PROPERTIES_H
#define SPMD_IR_PROPERTIES_H

#include "ir/ir.h"

enum property_type {
    PROPERTY_ANY,
    PROPERTY_UNIT,
    PROPERTY_BOOL,
    PROPERTY_NUMBER, /* An integer from 0 to the rule's `largest`. */
    PROPERTY_ALIGNMENT,
    PROPERTY_STRING,
    PROPERTY_VISIBILITY,
    PROPERTY_SYMBOL,
    PROPERTY_TYPE,
    PROPERTY_FUNCTION_TYPE,
    PROPERTY_LLVM_FUNCTION_TYPE,
    PROPERTY_I32_ARRAY,
    PROPERTY_I64_ARRAY,
    PROPERTY_DENSE,
    PROPERTY_DICTIONARIES,
    PROPERTY_KEYWORDS, /* Such as `#arith.overflow<nsw, nuw>`. */
};

enum property_presence {
    PROPERTY_OPTIONAL,
    PROPERTY_REQUIRED,
    PROPERTY_DEFAULTED,
};

struct property_rule {
    const char *name;
    enum op_kind only_for; /* OP_UNKNOWN for every operation that has no earlier rule. */
    enum property_type type;
    enum property_presence presence;
    uint32_t width;       /* Of a number's type in MLIR. */
    int64_t largest;      /* Of a number. */
    int64_t standard;     /* The default of a number or a Boolean. */
    const char *spelling; /* Of keywords: the attribute with the default keyword. */
};

struct property {
    const struct spmd_string *name;
    const struct property_rule *rule;
    const struct spmd_attr *standard; /* NULL if there is no default. */
};

struct property_list {
    const struct property *items; /* Sorted by name. */
    uint32_t count;
    bool is_made;
};

/* The lists of each kind of operation, made when first asked for. Set the first two fields. */
struct property_cache {
    struct spmd_context *context;
    struct spmd_arena *arena;
    struct property_list lists[OP_KIND_COUNT];
};

void spmd_make_property_list(struct property_cache *cache, enum op_kind kind);

static inline struct property_list list_properties(struct property_cache *cache, enum op_kind kind)
{
    if (!cache->lists[kind].is_made)
        spmd_make_property_list(cache, kind);
    return cache->lists[kind];
}

/* NULL for an attribute that is no property. */
static inline const struct property *find_property(struct property_list list,
                                                   const struct spmd_string *name)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i].name == name)
            return &list.items[i];
    return NULL;
}

/* The value of a property in an operation's attributes, or NULL. */
static inline const struct spmd_attr *property_in(const struct spmd_attr *attributes,
                                                  const struct property *property)
{
    for (uint32_t i = 0; attributes && i < attributes->count; i++)
        if (attributes->entries[i].name == property->name)
            return attributes->entries[i].value;
    return NULL;
}

#endif
