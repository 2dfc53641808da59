/* A root that keeps what it broadcast holds the same value as those that unpack it. */
#ifndef SPMD_ANALYSES_VALUES_BROADCAST_H
#define SPMD_ANALYSES_VALUES_BROADCAST_H

#include "analyses/values/algebra.h"

/* Records that `shared` is `sent` on the process where `is_root` holds. */
void spmd_note_broadcast(struct expr_pool *pool, struct expr *shared, struct expr *is_root,
                         struct expr *sent);
/* Like spmd_select(), but gives the other processes' value if the root's is the same. */
struct expr *spmd_merge_values(struct expr_pool *pool, struct expr *condition, struct expr *then,
                               struct expr *otherwise);

#endif
