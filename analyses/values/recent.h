/* The latest writes to an object, where they could not replace anything.
 *
 * A write through a pointer to one of many objects leaves each of them as it may have been. But a
 * read through the very same pointer gives what was written, until another write may overlap it.
 * This keeps the fields of an object exact while a function sets it up and uses it. */
#ifndef SPMD_ANALYSES_VALUES_RECENT_H
#define SPMD_ANALYSES_VALUES_RECENT_H

#include "analyses/values/contents.h"

enum write_kind {
    WRITE_OF_BYTES,
    WRITE_OF_STRING, /* The value stands for the bytes up to the first null character only. */
    WRITE_OF_NOTE,   /* Nothing was written: see analyses/flow/copies.h. */
};

/* Lists are immutable, newest first. */
struct recent_write {
    struct expr *address;
    struct span span;
    struct expr
        *bytes; /* How many it wrote, if it filled an array; undefined for a whole object. */
    struct expr *value;
    const struct recent_write *older;
    uint32_t count;
    enum write_kind kind;
};

/* NULL unless one of the writes covers these bytes. */
struct expr *spmd_recall(struct expr_pool *pool, const struct recent_write *writes,
                         struct expr *address, int64_t size);
/* The string that was last written at the address, or NULL. */
struct expr *spmd_recall_text(const struct recent_write *writes, const struct expr *address);
/* The list without what a write to the span may change. */
const struct recent_write *spmd_forget_writes(struct expr_pool *pool,
                                              const struct recent_write *writes, struct span span);
const struct recent_write *spmd_remember(struct expr_pool *pool, const struct recent_write *writes,
                                         struct recent_write write);
/* The writes that both lists have. Without `merge`, only those of equal values. */
const struct recent_write *spmd_common_writes(struct expr_pool *pool,
                                              const struct recent_write *first,
                                              const struct recent_write *second,
                                              value_merger *merge, void *user);
/* Those whose address and value were made before an expression with this id. */
const struct recent_write *spmd_writes_before(struct expr_pool *pool,
                                              const struct recent_write *writes, uint32_t id);

#endif
