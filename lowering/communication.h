/* What the files that emit `spmd` operations share. */
#ifndef SPMD_LOWERING_COMMUNICATION_H
#define SPMD_LOWERING_COMMUNICATION_H

#include "lowering/memref.h"

/* handles.c */

/* Whether every target has reductions of this type. */
bool spmd_is_library_number(const struct spmd_type *type);
const char *spmd_spell_datatype(struct emitter *emitter, const struct spmd_type *type);
const char *spmd_spell_operator(struct emitter *emitter, enum reduce_operator reduction);
/* The list that the functions of runtime/codes.h take. */
const char *spmd_spell_predefined_handles(struct emitter *emitter, enum handle_kind kind,
                                          uint32_t model);
void spmd_emit_code_conversion(struct emitter *emitter, const struct spmd_op *op);

#endif
