/* What the files that emit `spmd` operations share. */
#ifndef SPMD_LOWERING_COMMUNICATION_H
#define SPMD_LOWERING_COMMUNICATION_H

#include "lowering/memref.h"

enum provider {
    OF_TARGET, /* spmd_<target>_<name>, which has the same parameters on every target. */
    COMPOSED,  /* spmd_<name>, whose first argument is the target's spmd_library. */
    LOCAL,     /* spmd_<name>, which needs nothing of a target. */
};

/* One call of the run time. */
struct call {
    struct emitter *emitter;
    const struct spmd_op *op;
    uint32_t model;
    const struct target *target;
    enum provider provider;
    const char *name;
    const char *inner_requests; /* Stands for an array of requests that may be wrapped. */
};

/* arguments.c */

/* Also declares the results that come back through pointers. */
void spmd_append_arguments(const struct call *call, struct spmd_text *arguments);
/* Refuses an array with gaps. An absent one is a null pointer. */
const char *spmd_spell_array(struct emitter *emitter, const struct spmd_value *array);
const char *spmd_spell_sibling_models(struct emitter *emitter, uint32_t model);

/* handles.c */

/* The type that a datatype stands for, or that an operation moves; NULL unless the IR shows it. */
const struct spmd_type *spmd_known_datatype(const struct spmd_value *datatype);
const struct spmd_type *spmd_moved_type(const struct spmd_op *op);
/* Whether no target can reduce this type, but the run time can. */
bool spmd_is_folded_type(const struct spmd_type *type);
/* The type may be NULL, for any. */
bool spmd_may_have_gaps(const struct emitter *emitter, const struct spmd_type *type);
/* Whether the operation may be a reduction that its target lacks. */
bool spmd_may_need_folding(const struct emitter *emitter, const struct spmd_op *op);
/* Refuses a reduction whose operator is seen not to apply to its datatype. */
void spmd_check_reducible(struct emitter *emitter, const struct spmd_op *op);
const char *spmd_spell_datatype(struct emitter *emitter, const struct spmd_type *type);
const char *spmd_spell_operator(struct emitter *emitter, enum reduce_operator reduction);
/* The list that the functions of runtime/codes.h take. */
const char *spmd_spell_predefined_handles(struct emitter *emitter, enum handle_kind kind,
                                          uint32_t model);
void spmd_emit_code_conversion(struct emitter *emitter, const struct spmd_op *op);

#endif
