/* Variables that are read and written in structured code, and their rewriting as SSA values.
 *
 * Promotion makes variables of local memory. Structuring makes them of block arguments, of its
 * flags, and of values that come to be used outside the region that defines them. */
#ifndef SPMD_TRANSFORMS_VARIABLES_H
#define SPMD_TRANSFORMS_VARIABLES_H

#include "ir/builder.h"

struct definition;

struct variable {
    const struct spmd_type *type;
    const struct spmd_string *name;
    /* The block on whose entry it is undefined, and outside which it is not accessed. Only scf.if,
     * for, while and index_switch lie between that block and an access. */
    const struct spmd_block *scope;
    /* The rewriting's own; zero at first. */
    struct definition *current;
    size_t stamp;
};

/* Start one as `{.module = module, .arena = scratch}`. */
struct variables {
    struct spmd_module *module;
    struct spmd_arena *arena;
    struct spmd_map by_access;
};

struct variable *spmd_create_variable(struct variables *variables, const struct spmd_type *type,
                                      const struct spmd_string *name,
                                      const struct spmd_block *scope);
/* An access with a result reads the variable. One without writes its first operand to it. */
void spmd_mark_access(struct variables *variables, const struct spmd_op *op,
                      struct variable *variable);
/* Erases the accesses inside `root`, and passes the values through the regions that lie between
 * them. Operations in `root` that get more results are replaced. */
void spmd_rewrite_variables(struct variables *variables, struct spmd_op *root);

/* The opposite of an i1 value. */
struct spmd_value *spmd_build_negation(struct ir_builder *builder, struct spmd_value *condition);

#endif
