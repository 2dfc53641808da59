/* Loops that copy between arrays, element by element.
 *
 * Memory does not say which element holds what, so such a loop leaves a note on the objects that it
 * read and wrote. A note is kept among an object's recent writes, and is gone once the object may
 * have been written. */
#ifndef SPMD_ANALYSES_FLOW_COPIES_H
#define SPMD_ANALYSES_FLOW_COPIES_H

#include "analyses/flow/columns.h"
#include "analyses/values/recent.h"

enum {
    MOST_CONVERSIONS = 3,
};

struct copied_column {
    struct column from;
    struct column to;
    const struct spmd_type *type;                        /* Of what is loaded. */
    const struct spmd_op *conversions[MOST_CONVERSIONS]; /* The last one first. */
    uint32_t conversion_count;
    struct expr *shared; /* The broadcast that had filled `from`, or NULL. */
};

enum note_kind {
    NOTE_OF_COPY,     /* On both sides of each column. */
    NOTE_OF_SENDING,  /* On what the root had packed the buffer of a broadcast from. */
    NOTE_OF_DELIVERY, /* On the buffer of a broadcast. */
};

struct note {
    enum note_kind kind;
    /* Of a copy, or of the one that packed what is sent. */
    VECTOR(struct copied_column) columns;
    struct expr *rounds;
    /* Of a broadcast. */
    struct expr *shared;
    struct expr *buffer;
    struct expr *bytes;
};

/* The note, which is to hold on the processes where `guard` does, as a recent write. */
struct recent_write spmd_make_note(struct flow *flow, struct note note, struct expr *guard);
struct contents *spmd_with_note(struct flow *flow, const struct contents *contents,
                                struct recent_write note);
void spmd_leave_note(struct flow *flow, struct object *object, struct recent_write note);
/* The object that the pointer can only point to the start of, or NULL. */
struct object *spmd_array_at(struct flow *flow, const struct expr *pointer);

/* A store of one round, with the address of the load that its value comes from, or NULL. */
struct move {
    const struct spmd_op *store;
    const struct expr *to;
    const struct expr *from;
    struct expr *value;
};

struct moves {
    VECTOR(struct move) list;
    bool is_incomplete;
};

/* NULL unless the loop does nothing but load, compute and store,
 * also in inner loops. */
struct moves *spmd_watch_moves(struct flow *flow, const struct spmd_op *loop);
/* Adds the stores of a round that has just been followed, of that loop or an unrolled inner one. */
void spmd_add_moves(struct flow *flow, struct moves *moves, const struct spmd_op *loop);
/* After the loop: clears the arrays that it has overwritten, and leaves the notes.
 * `counter` is the induction variable, or NULL. The loop makes `rounds` rounds, if any. */
void spmd_conclude_moves(struct flow *flow, const struct moves *moves, const struct cycle *cycle,
                         const struct expr *counter, struct expr *rounds);

/* NULL unless the write is a note of this kind. */
static inline const struct note *note_in(const struct recent_write *write, enum note_kind kind)
{
    const struct note *note = write->kind == WRITE_OF_NOTE ? write->value->data : NULL;
    return note && note->kind == kind ? note : NULL;
}

static inline struct expr *guard_of(const struct recent_write *note)
{
    return note->address;
}

#endif
