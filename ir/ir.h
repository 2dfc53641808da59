/* Modules, operations, regions, blocks and values.
 *
 * In memory an operation is what LLVM 22 prints as its generic form: the same operands in the same
 * order, the same attribute names (`operandSegmentSizes` too), and every implicit terminator
 * present. A known operation keeps its properties among its attributes. A property that has its
 * default value may be absent. Everything lives in the module's arena, erased operations too. */
#ifndef SPMD_IR_IR_H
#define SPMD_IR_IR_H

#include "ir/attribute.h"
#include "ir/op_table.h"

struct spmd_block;
struct spmd_op;
struct spmd_value;

/* An operand, linked among the uses of its value. */
struct spmd_use {
    struct spmd_value *value;
    struct spmd_op *op;
    struct spmd_use *next;
    struct spmd_use **link;
};

struct spmd_value {
    const struct spmd_type *type;
    const struct spmd_string *name; /* Without the `%`. Only a hint: may be NULL, or not unique. */
    struct spmd_use *first_use;
    union {
        struct spmd_op *op;       /* Of a result. */
        struct spmd_block *block; /* Of an argument. */
    };
    uint32_t id; /* Below the module's value_count, for side tables. */
    uint32_t index : 31;
    uint32_t is_argument : 1;
};

struct spmd_region {
    struct spmd_op *op;
    struct spmd_block *first;
    struct spmd_block *last;
};

struct spmd_block {
    struct spmd_region *region;
    struct spmd_block *previous;
    struct spmd_block *next;
    struct spmd_op *first;
    struct spmd_op *last;
    const struct spmd_string *name; /* Without the `^`; a hint like a value's. */
    struct spmd_value **arguments;
    uint32_t argument_count;
    uint32_t id; /* Below the module's block_count. */
};

/* What few operations have. */
struct spmd_op_extra {
    const struct spmd_string *name;     /* Of an OP_UNKNOWN. */
    const struct spmd_attr *properties; /* Of an OP_UNKNOWN: its `<{...}>`. */
    const struct spmd_attr *location;   /* An opaque `loc(...)` other than file:line:column. */
};

enum {
    MAX_OP_REGIONS = (1 << 21) - 1,
};

/* Results, regions and successors follow it in memory; use the accessors. */
struct spmd_op {
    struct spmd_block *block;
    struct spmd_op *previous;
    struct spmd_op *next;
    const struct spmd_attr *attributes; /* A dictionary, or NULL if empty. */
    struct spmd_op_extra *extra;
    struct spmd_use *operands;
    struct spmd_location location; /* From `loc(...)`, or else the place in the IR text. */
    uint32_t id;                   /* Below the module's op_count. */
    uint32_t operand_count;
    uint32_t result_count;
    uint32_t successor_count;
    uint32_t region_count : 21; /* At most MAX_OP_REGIONS. */
    enum op_kind kind : 10;
    bool has_written_location : 1; /* The location is from `loc(...)`, and is printed as one. */
};

struct spmd_module {
    struct spmd_context *context;
    struct spmd_arena *arena;
    struct spmd_op *op; /* The builtin.module, with one block. */
    uint32_t op_count;
    uint32_t value_count;
    uint32_t block_count;
    /* Memory ran out in the middle of a change; only destroying it is safe. */
    bool is_broken;
    struct spmd_map symbols; /* See spmd_index_symbols(). */
};

static inline struct spmd_value *op_operand(const struct spmd_op *op, uint32_t index)
{
    return op->operands[index].value;
}

static inline struct spmd_value *op_result(const struct spmd_op *op, uint32_t index)
{
    return (struct spmd_value *)(op + 1) + index;
}

static inline struct spmd_region *op_region(const struct spmd_op *op, uint32_t index)
{
    return (struct spmd_region *)op_result(op, op->result_count) + index;
}

static inline struct spmd_block **op_successors(const struct spmd_op *op)
{
    return (struct spmd_block **)op_region(op, op->region_count);
}

/* The entry block of a region, or NULL if the region is empty. */
static inline struct spmd_block *op_body(const struct spmd_op *op, uint32_t region)
{
    return op_region(op, region)->first;
}

static inline struct spmd_op *op_parent(const struct spmd_op *op)
{
    return op->block && op->block->region ? op->block->region->op : NULL;
}

static inline const char *op_name(const struct spmd_op *op)
{
    return op->kind == OP_UNKNOWN ? op->extra->name->text : spmd_op_table[op->kind].name;
}

static inline bool op_has_trait(const struct spmd_op *op, unsigned traits)
{
    return (spmd_op_table[op->kind].traits & traits) != 0;
}

static inline const struct spmd_attr *op_attr(const struct spmd_op *op, const char *name)
{
    return spmd_find_entry(op->attributes, name);
}

/* NULL for a block argument. */
static inline struct spmd_op *defining_op(const struct spmd_value *value)
{
    return value->is_argument ? NULL : value->op;
}

static inline struct spmd_block *module_body(const struct spmd_module *module)
{
    return op_body(module->op, 0);
}

/* Declarations cannot be put in parentheses. NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_OP(op, block) for (struct spmd_op *op = (block)->first; op; op = op->next)
#define FOR_EACH_BLOCK(block, region)                                                              \
    for (struct spmd_block *block = (region)->first; block; block = block->next)
#define FOR_EACH_USE(use, value)                                                                   \
    for (struct spmd_use *use = (value)->first_use; use; use = use->next)
/* Every operation inside `root`, each before those that it holds. Does not recurse. */
#define FOR_EACH_NESTED_OP(op, root)                                                               \
    for (struct spmd_op *op = spmd_next_nested_op(root, root); op;                                 \
         op = spmd_next_nested_op(root, op))
/* NOLINTEND(bugprone-macro-parentheses) */

struct spmd_op *spmd_next_nested_op(const struct spmd_op *root, const struct spmd_op *op);

/* An empty module. Its arena is scratch until someone calls spmd_keep_arena() on it. */
struct spmd_module *spmd_create_module(struct spmd_context *context);
void spmd_destroy_module(struct spmd_module *module);

/* An operation that is in no block yet. Its operands, result types and successors are NULL and its
 * regions empty. ir/builder.h has shorter ways. */
struct spmd_op *spmd_create_op(struct spmd_module *module, enum op_kind kind,
                               uint32_t operand_count, uint32_t result_count, uint32_t region_count,
                               uint32_t successor_count);
/* The operation's extra part, made if need be. */
struct spmd_op_extra *spmd_ensure_extra(struct spmd_module *module, struct spmd_op *op);
void spmd_set_operand(struct spmd_op *op, uint32_t index, struct spmd_value *value);
/* Replaces all operands; their number may change. */
void spmd_set_operands(struct spmd_module *module, struct spmd_op *op,
                       struct spmd_value *const *values, uint32_t count);
/* A NULL value removes the attribute. */
void spmd_set_attr(struct spmd_module *module, struct spmd_op *op, const char *name,
                   const struct spmd_attr *value);
void spmd_replace_uses(struct spmd_value *from, struct spmd_value *to);

/* Inserts before `before`, or at the block's end if that is NULL. */
void spmd_insert_op(struct spmd_block *block, struct spmd_op *before, struct spmd_op *op);
/* Takes the operation out of its block, to be inserted elsewhere. */
void spmd_detach_op(struct spmd_op *op);
/* Detaches it, and drops the uses that it and the operations in it make. */
void spmd_erase_op(struct spmd_op *op);

struct spmd_block *spmd_create_block(struct spmd_module *module);
void spmd_append_block(struct spmd_region *region, struct spmd_block *block);
void spmd_detach_block(struct spmd_block *block);
struct spmd_value *spmd_add_argument(struct spmd_module *module, struct spmd_block *block,
                                     const struct spmd_type *type);
/* Moves every block of `from` to the end of `to`. */
void spmd_move_blocks(struct spmd_region *to, struct spmd_region *from);

#endif
