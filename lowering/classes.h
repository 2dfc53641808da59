/* Values between which a handle or an address may pass, also through memory, are in one class. */
#ifndef SPMD_LOWERING_CLASSES_H
#define SPMD_LOWERING_CLASSES_H

#include "ir/ir.h"

struct value_classes {
    const struct spmd_module *module;
    bool (*is_followed)(const struct spmd_type *type);
    size_t count;      /* Every class has a number below this. */
    uint32_t *parents; /* Plus one, and 0 for a root. */
};

/* A value of a type that is not followed is alone in its class. */
struct value_classes spmd_group_values(struct spmd_arena *arena, const struct spmd_module *module,
                                       bool (*is_followed)(const struct spmd_type *type));
uint32_t spmd_class_of_value(const struct value_classes *classes, const struct spmd_value *value);
/* For an `spmd` operation, the class of its communicators and requests. */
uint32_t spmd_class_of_op(const struct value_classes *classes, const struct spmd_op *op);

#endif
