/* The memory of a process, at the point being followed. Changes go on a trail, so that the state
 * before a branch or a loop can be had back at a cost that follows what changed. */
#ifndef SPMD_ANALYSES_VALUES_MEMORY_H
#define SPMD_ANALYSES_VALUES_MEMORY_H

#include "analyses/values/contents.h"

/* Bytes that other processes or persistent requests may write. */
struct exposure {
    struct span span;
    const struct spmd_op *op;
    const struct exposure *next;
};

/* The objects that count as escaped on every path from now on. It is empty in most programs. */
struct escape_list {
    struct spmd_arena *arena;
    VECTOR(struct object *) all;
    VECTOR(struct object *) unsettled; /* Overwriting any of the others would change nothing. */
    const struct targets *taken;       /* The latest set of one path that is among them. */
    const struct targets *as_set;      /* The first so many. */
    uint64_t work;                     /* What has been spent on such sets. */
    bool has_new_scope;                /* A summary has begun, and has not seen them yet. */
};

struct object {
    uint64_t key; /* The same each time that the program is followed. */
    const struct exposure *exposures;
    /* If it is no memory but stands for a communicator: its name or code, or undefined for any. */
    struct expr *comm;
    /* Tells reads of parts that are given up on from those before a write. It holds for one round.
     */
    struct expr *stamp;
    uint64_t stamp_round;
    uint32_t id;
    uint32_t exposed_at; /* The number of its latest exposure. */
    uint32_t mark;
    uint32_t scope_depth; /* How many of the open scopes have seen it. */
    size_t written_at;    /* The length of the trail up to its latest change. */
    bool is_constant;
    bool is_local;
    bool is_raced;                  /* Threads race for some part of it. */
    bool has_pooled;                /* Some part of it has been pooled. */
    bool is_listed;                 /* In the escape list. */
    struct escape_list *settled_in; /* Or NULL. */
    const struct spmd_op *op;       /* The global or function that it is, or else NULL. */
    struct contents *contents; /* NULL while it does not exist. Read it with spmd_contents_of(). */
    const struct targets *start;
    const struct contents *newborn; /* Only during spmd_mark_referenced(). */
};

/* The `data` of an EXPR_SYMBOL that is an address, and so not null. The size is no operand: the
 * address does not depend on it. */
struct allocation {
    const struct expr *size; /* May be NULL. */
};

extern const struct allocation spmd_unsized_allocation;

struct change {
    struct object *object;
    struct contents *before;
    struct contents *after;
};

struct changes {
    struct change *items;
    size_t count;
    size_t capacity;
};

/* An entry of the trail. */
struct undoing {
    struct object *object;
    struct contents *before;
    size_t written_at;
};

/* Bytes that may have been written, even if the contents do not show it. */
struct store {
    struct object *object;
    struct span span;
};

struct access {
    struct expr *address;
    int64_t size;        /* In bytes, or UNBOUNDED. */
    struct expr *extent; /* If not NULL, it decides which of these bytes are accessed. */
    const struct spmd_op *op;
};

struct memory {
    struct expr_pool *pool;
    struct target_table *targets;
    VECTOR(struct undoing) trail;
    uint64_t epoch;
    uint64_t round; /* Goes up wherever memory may have been written without a trace of it. */
    uint32_t object_count;
    uint32_t exposures; /* How many this following has found, and the listed escapes. */
    /* All that the module did not allocate; as a target, also all that has escaped from it. Its
     * contents point to the latter. */
    struct object *outside;
    struct escape_list escapes;
    struct spmd_map *exposed;     /* By the key of an object, from all earlier followings too. */
    struct stretch *stretch;      /* The present one, or NULL. See analyses/values/pooling.h. */
    const bool *names_collective; /* By the id of an operation: no stretch starts there. */
    uint64_t scattered_writes;
    bool is_in_haste;
    uint32_t pooled_since; /* The first expression of the outermost open stretch, or 0. */
    /* While summaries are being made, `import` is told of the first use of an object in each. */
    uint32_t scope_depth;
    VECTOR(struct store) stores; /* Those since the outermost summary was begun. */
    void (*import)(void *user, struct object *object);
    /* In a program with threads, `watch` is told of each access; `stored` is NULL for a read. It
     * returns a write of another thread that the access is known to race with, or NULL. */
    const struct spmd_op *(*watch)(void *user, struct access access, struct store bytes,
                                   const struct expr *stored);
    struct spmd_map *races; /* By the key of an object or access, from earlier followings too. */
    void *user;
};

struct object *spmd_new_object(struct memory *memory, uint64_t key);
/* A pointer to the start of an object, unequal to any earlier one. `size` may be NULL. */
struct expr *spmd_new_address(struct memory *memory, const struct object *object,
                              struct expr *size);
/* Whether the address is that of an allocation, which has no more than these bytes. */
bool spmd_is_whole(const struct expr *address, const struct expr *bytes);
/* An access of `bytes` bytes, which need not be a constant. */
struct access spmd_access_of(struct expr *address, struct expr *bytes, const struct spmd_op *op);
/* The object that the pointer is known to point to the start of, if it stands for one allocation.
 */
struct object *spmd_sole_object(struct memory *memory, const struct expr *pointer);

struct contents *spmd_contents_of(struct memory *memory, struct object *object);
void spmd_set_contents(struct memory *memory, struct object *object, struct contents *contents);
/* The two halves of that: the change, which no undoing takes back, and its entry in the trail. */
void spmd_replace_contents(struct object *object, struct contents *contents);
void spmd_add_to_trail(struct memory *memory, struct object *object, struct contents *before);

/* For code that was followed without the object's recent writes, and may have undone them. */
void spmd_forget_recent(struct memory *memory, struct object *object);
/* The same, where the code is known to write only these bytes. */
void spmd_forget_stored(struct memory *memory, struct store store);
/* Tells the summaries that are being made. */
void spmd_note_store(struct memory *memory, struct store store);

size_t spmd_mark_memory(struct memory *memory);
/* One entry for each object that differs from what it was at the mark. */
struct changes spmd_changes_since(struct memory *memory, size_t mark);
void spmd_undo_memory(struct memory *memory, size_t mark);
void spmd_apply_changes(struct memory *memory, const struct changes *changes);
/* Marks, with a new mark that it returns, the objects among the changes that are new, and that
 * the values or older objects lead to. */
uint32_t spmd_mark_referenced(struct memory *memory, const struct changes *changes,
                              struct expr *const *values, size_t count);

/* escape.c */
/* Lets the targets escape, with all that they or what escaped before point to now. Returns all that
 * has escaped, or NULL once the escape list holds that. */
const struct targets *spmd_escape(struct memory *memory, const struct targets *const *added,
                                  size_t count, const struct spmd_op *op);
const struct targets *spmd_all_escaped(struct memory *memory, const struct spmd_op *op);
/* To be called right after spmd_escape(). */
void spmd_overwrite_escaped(struct memory *memory, const struct spmd_op *op);
/* Of two states of a listed object, one that is overwritten and covers the other, or NULL. */
struct contents *spmd_covering_contents(const struct memory *memory, const struct object *object,
                                        struct contents *first, struct contents *second);

/* To be called wherever the object's contents change. */
static inline void unsettle(struct object *object)
{
    if (object->settled_in)
        PUSH(object->settled_in->arena, object->settled_in->unsettled, object);
    object->settled_in = NULL;
}

/* loads.c */
struct expr *spmd_load(struct memory *memory, struct access access);
/* For a read that bypasses spmd_load(): whether another thread may write these bytes meanwhile. */
bool spmd_is_racy_read(struct memory *memory, struct access access);
/* The same as spmd_load(), but it may give a part that is given up on as it is. */
struct expr *spmd_load_part(struct memory *memory, struct access access);
/* What was read from the object, in a form that may leave memory although parts are pooled. */
struct expr *spmd_detach(struct memory *memory, const struct object *object, struct expr *value);
void spmd_store(struct memory *memory, struct access access, struct expr *value);
/* Notes that the store just made has filled all of its bytes, from an object's start. */
void spmd_note_filling(struct memory *memory, struct access access, struct expr *bytes,
                       struct expr *value);
/* Makes every later load of these bytes a multi-value. Returns whether any of them is new. */
bool spmd_expose_memory(struct memory *memory, struct access access);

#endif
