/* What the conversions of OpenSHMEM's calls share.
 *
 * A row's name is that of the function without `shmem_`, `ctx_`, the type and the size, and its
 * flags say which of these may be there. A conversion sees the row with a `struct number_type` as
 * its detail, and the call without its context. A context is kept as the code of its team. */
#ifndef SPMD_TRANSFORMS_CALLS_SHMEM_CALLS_H
#define SPMD_TRANSFORMS_CALLS_SHMEM_CALLS_H

#include "transforms/calls/make_state.h"

enum name_form {
    FORM_PLAIN = 1 << 0,   /* shmem_quiet. The type is `long`. */
    FORM_TYPED = 1 << 1,   /* shmem_int_put */
    FORM_SIZED = 1 << 2,   /* shmem_put32 */
    FORM_BYTES = 1 << 3,   /* shmem_putmem */
    FORM_CONTEXT = 1 << 4, /* Each of the others also with `ctx_`. */
    CHOICE_SHIFT = 8,
};

/* A number in a row's flags, whose meaning is up to its conversion. */
#define CHOICE(number) ((unsigned)(number) << CHOICE_SHIFT)

struct shmem_family {
    const struct call_row *rows;
    size_t count;
};

extern const struct shmem_family spmd_shmem_setup;
extern const struct shmem_family spmd_shmem_teams;
extern const struct shmem_family spmd_shmem_collectives;
extern const struct shmem_family spmd_shmem_accesses;
extern const struct shmem_family spmd_shmem_waits;

enum {
    SHMEM_COMPARISONS = 6
};

/* The constants on which the headers differ. */
struct shmem_vendor {
    const char *id; /* As the module's `spmd.shmem_abi` has it. */
    const char *name;
    int32_t minor_version;
    int32_t comparisons[SHMEM_COMPARISONS]; /* SHMEM_CMP_EQ, NE, LT, LE, GT and GE */
    int32_t signal_set;
    int32_t signal_add;
};

struct shmem_state {
    const struct shmem_vendor *vendor;
    bool is_vendor_guessed; /* Then calls that depend on its numbers are not converted. */
    bool uses_shared_team;
    bool has_team_contexts;
    bool has_thread_query;
    bool has_finalize;
    bool has_puts; /* Without them there is nothing to complete or to order. */
};

#define SHARED_TEAM_GLOBAL "shmem.shared_team"

static inline struct shmem_state *shmem_state_of(const struct call *call)
{
    return call->conversion->state;
}

static inline unsigned choice_of(const struct call *call)
{
    return call->row->flags >> CHOICE_SHIFT;
}

static inline const struct spmd_type *element_of_call(struct call *call)
{
    return spmd_stored_type(call, call->row->detail);
}

/* The argument with this letter in the row's words, or NULL. */
static inline struct spmd_value *argument_with(struct call *call, enum role role)
{
    struct spmd_value **argument = spmd_argument_for(call, 0, role);
    return argument ? *argument : NULL;
}

/* shmem_setup.c */
struct spmd_value *spmd_make_own_pe(struct call *call);
/* Also the conversion of shmem_fence, where the row says so. */
void spmd_make_quiet(struct call *call);

/* shmem_teams.c. Gives -1 where a team is invalid or lacks the process. */
struct spmd_value *spmd_translate_pe(struct call *call, struct spmd_value *from,
                                     struct spmd_value *pe, struct spmd_value *to);

/* shmem_access.c */
/* The memory at an address as a memref in #spmd.pgas, of unknown size. */
struct spmd_value *spmd_make_global_view(struct call *call, struct spmd_value *address,
                                         const struct spmd_type *element);
/* An operation whose attribute `stringAttr` is `choice`, unless that is NULL, and whose first
 * operand is such a view. Returns its first result. */
struct spmd_value *spmd_make_remote(struct call *call, enum op_kind kind, const char *choice,
                                    struct spmd_value *const *operands, uint32_t count);

#endif
