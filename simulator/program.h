/* A module in the form that the machine runs. Each function is decoded when it is first called,
 * once for all processes and runs. */
#ifndef SPMD_SIMULATOR_PROGRAM_H
#define SPMD_SIMULATOR_PROGRAM_H

#include "analyses/call_graph.h"
#include "analyses/externals.h"
#include "ir/evaluate.h"
#include "ir/handle_codes.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"
#include "simulator/datatypes.h"
#include "support/limits.h"

struct call;
struct process;
struct step;

typedef void step_action(struct process *process, struct step *step);
typedef void library_action(struct call *call);

/* A value takes one or more slots of its frame. These are a memref's; the strides follow the
 * sizes. An aggregate's slots hold its bytes. */
enum {
    MEMREF_ADDRESS,
    MEMREF_OFFSET,
    MEMREF_SIZES,
};

struct body {
    struct step *first; /* NULL for an empty region. */
    uint32_t arguments; /* The slot of the first; the others follow it. */
};

enum silence {
    SILENCE_UNASKED,
    SILENT,       /* Nothing in it can communicate or end the process. */
    SILENT_ALONE, /* The same, but it takes locks, so other threads may matter to it. */
    NOT_SILENT,
};

/* A step with regions. */
struct construct {
    struct step *step;
    struct construct *outer;
    struct body *bodies;
    const struct spmd_value *tested; /* Its condition, selector or bound. */
    enum silence silence;
    bool is_traced; /* It holds communication or calls, so its decisions go into the trace. */
};

/* One term of an address: `scale` bytes, times the value in `slot`. */
struct address_term {
    int64_t scale;
    uint32_t slot;
};

struct symbol {
    const struct spmd_op *op;
    uint32_t index;
    struct body body; /* Of a function or an initialiser, once decoded. */
    uint32_t slot_count;
    const struct external *external; /* Of a declaration. */
    library_action *action;
    const struct library_function *function; /* If its name, not its kind, gave the action. */
};

/* One operation. The steps of a block follow each other in memory. */
struct step {
    step_action *run;
    const struct spmd_op *op;
    const uint32_t *operands; /* Their slots. */
    uint32_t result;          /* The slot of the first; the others follow it. */
    bool went[2];             /* The outcomes that a comparison has had in any run. */
    uint8_t proposals;        /* How often it has suggested another run. */
    union {
        struct scalar_op scalar;
        int64_t constant;
        struct symbol *symbol; /* NULL in an indirect call. */
        struct {
            struct construct *construct; /* Its own, if it has regions. */
            struct construct *owner;     /* What a terminator ends a region of. */
            uint32_t region;
        };
        struct {
            const struct address_term *terms;
            int64_t offset;
            uint32_t term_count;
        };
        struct {
            char roles[16]; /* Of the operands of an `spmd` operation. */
            uint8_t model;
            bool is_blocking;
        };
    };
};

struct program {
    struct spmd_arena *arena;
    const struct spmd_module *module;
    uint32_t *slot_of; /* By the id of a value. */
    struct spmd_map symbol_by_op;
    VECTOR(struct symbol *) symbols;
    struct spmd_map datatype_by_type;
    VECTOR(struct datatype *) datatypes;
    const struct call_graph *graph;
    bool *has_communicated; /* By the id of an operation: in any run. */
    bool *was_checked;      /* The same, in a run of several processes that could report. */
};

struct program *spmd_create_program(struct spmd_arena *arena, const struct call_graph *graph);
struct symbol *spmd_symbol_for(struct program *program, const struct spmd_op *op);
/* Decodes the symbol's region. Returns false if its values need too many slots. */
bool spmd_decode_symbol(struct program *program, struct symbol *symbol);
const struct datatype *spmd_datatype_for(struct program *program, const struct spmd_type *type);
const struct datatype *spmd_datatype_for_code(struct program *program,
                                              const struct handle_code *code);
enum silence spmd_find_silence(struct program *program, struct construct *construct);

static inline bool has_role(const struct step *step, enum role role)
{
    return strchr(step->roles, (int)role) != NULL;
}

static inline bool is_held_as_bytes(const struct spmd_type *type)
{
    return type->size > 0 && type->kind != TYPE_MEMREF &&
           (type->size > 8 || type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT);
}

static inline size_t slots_for(const struct spmd_type *type)
{
    if (type->kind == TYPE_MEMREF)
        return MEMREF_SIZES + 2 * (size_t)type->rank;
    return type->size > 8 ? ((size_t)type->size + 7) / 8 : 1;
}

#endif
