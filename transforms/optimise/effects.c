#include "transforms/optimise/effects.h"

#include "ir/query.h"
#include "ir/spmd_ops.h"
#include "transforms/optimise/loops.h"

enum {
    LONGEST_VIEW_CHAIN = 64
};

bool spmd_read_access(struct spmd_op *op, struct element_access *access)
{
    bool writes = op->kind == OP_STORE || op->kind == OP_LLVM_STORE || op->kind == OP_REMOTE_STORE;
    if (!writes && op->kind != OP_LOAD && op->kind != OP_LLVM_LOAD && op->kind != OP_REMOTE_LOAD)
        return false;
    const struct spmd_attr *ordering = op_attr(op, "ordering");
    if (op_attr(op, "volatile_") ||
        (ordering && (ordering->kind != ATTR_INTEGER || ordering->integer)))
        return false;
    *access = (struct element_access){
        .op = op,
        .position = writes,
        .element = writes ? op_operand(op, 0)->type : op_result(op, 0)->type,
        .is_remote = op_has_trait(op, REMOTE),
        .writes = writes,
    };
    return true;
}

bool spmd_only_computes(const struct spmd_op *op)
{
    return op_has_trait(op, PURE) || op->kind == OP_RANK || op->kind == OP_SIZE;
}

/* The name of a called function that the module only declares, or NULL. */
static const struct spmd_string *external_callee(const struct spmd_module *module,
                                                 const struct spmd_op *op)
{
    const struct spmd_string *name = op_has_trait(op, CALLS) ? spmd_referenced_name(op) : NULL;
    const struct spmd_op *callee = name ? spmd_find_symbol(module, name) : NULL;
    return callee && op_is_function(callee) && !op_body(callee, 0) ? name : NULL;
}

/* They set errno at most, which is never symmetric. */
static bool calls_mathematics(const struct spmd_module *module, const struct spmd_op *op)
{
    static const char *const names[] = {"sqrt", "cbrt", "exp",  "exp2",  "log",   "log2", "log10",
                                        "pow",  "sin",  "cos",  "tan",   "asin",  "acos", "atan",
                                        "sinh", "cosh", "tanh", "atan2", "hypot", "fmod", "erf"};
    const struct spmd_string *name = external_callee(module, op);
    for (uint32_t i = 0; name && i < op->operand_count; i++)
        if (op_operand(op, i)->type->kind != TYPE_FLOAT)
            return false;
    for (size_t i = 0; name && i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (!strncmp(name->text, names[i], length) &&
            (name->length == length || !strcmp(name->text + length, "f")))
            return true;
    }
    return false;
}

static const char *describe_effect(const struct spmd_op *op)
{
    if (op_has_trait(op, CALLS))
        return "a call may synchronise or touch the same memory";
    if (op->kind == OP_LLVM_LOAD || op->kind == OP_LLVM_STORE)
        return "a volatile or atomic access may synchronise";
    if (op->kind == OP_WHILE)
        return "a loop that is not counted may wait for another process";
    if (op->kind == OP_PUT || op->kind == OP_GET)
        return "another transfer may touch the same memory";
    if (op_has_trait(op, REMOTE | COLLECTIVE | MESSAGE | COMPLETES))
        return "accesses cannot move across synchronisation";
    if (op->kind == OP_PARALLEL || !strncmp(op_name(op), "par.", strlen("par.")))
        return "accesses cannot move across the start or synchronisation of threads";
    return "an operation has effects that accesses cannot move across";
}

/* A bound that is read from memory may be one that another process changes. */
static bool has_fixed_count(struct optimiser *optimiser, struct spmd_op *op)
{
    struct counted_loop loop;
    struct obstacle ignored;
    if (!spmd_read_loop(optimiser, op, &loop, &ignored) || loop.inductions[loop.counter].step.value)
        return false;
    FOR_EACH_OP (inner, loop.head)
        if (inner->kind == OP_LOAD && op_operand(inner, 0)->type->space)
            return false;
    return !spmd_is_defined_in(op, loop.bound) || !loop.bound->is_argument;
}

bool spmd_is_self_contained(struct optimiser *optimiser, struct spmd_op *op,
                            struct obstacle *obstacle)
{
    struct element_access access;
    switch (op->kind) {
    case OP_IF:
    case OP_FOR:
    case OP_INDEX_SWITCH:
    case OP_YIELD:
    case OP_CONDITION:
        return true;
    default:
        return spmd_only_computes(op) || spmd_read_access(op, &access) ||
               calls_mathematics(optimiser->module, op) ||
               (op->kind == OP_WHILE && has_fixed_count(optimiser, op)) ||
               obstruct(obstacle, op, describe_effect(op));
    }
}

enum origin_kind {
    ORIGIN_UNKNOWN,
    ORIGIN_PARAMETER, /* Older than whatever the function allocates. */
    ORIGIN_GLOBAL,
    ORIGIN_SYMMETRIC,
    ORIGIN_PRIVATE,
};

struct origin {
    enum origin_kind kind;
    const void *identity;
};

static struct origin origin_of(const struct spmd_module *module, const struct spmd_value *address)
{
    for (int i = 0; i < LONGEST_VIEW_CHAIN && defining_op(address); i++)
        if (op_has_trait(address->op, VIEW))
            address = op_operand(address->op, 0);
    const struct spmd_op *op = defining_op(address);
    if (!op) {
        bool is_parameter = op_is_function(address->block->region->op);
        return (struct origin){is_parameter ? ORIGIN_PARAMETER : ORIGIN_UNKNOWN, address};
    }
    if (op->kind == OP_GET_GLOBAL || op->kind == OP_LLVM_ADDRESSOF)
        return (struct origin){ORIGIN_GLOBAL, spmd_referenced_name(op)};
    if (op->kind == OP_MALLOC)
        return (struct origin){ORIGIN_SYMMETRIC, op};
    const struct spmd_string *callee = external_callee(module, op);
    bool is_private = op->kind == OP_ALLOC || op->kind == OP_ALLOCA || op->kind == OP_LLVM_ALLOCA ||
                      string_is(callee, "malloc") || string_is(callee, "calloc");
    return (struct origin){is_private ? ORIGIN_PRIVATE : ORIGIN_UNKNOWN, op};
}

bool spmd_is_private(const struct spmd_module *module, const struct spmd_value *address)
{
    return origin_of(module, address).kind == ORIGIN_PRIVATE;
}

bool spmd_are_apart(const struct spmd_module *module, const struct spmd_value *first,
                    bool is_symmetric, const struct spmd_value *second)
{
    struct origin one = origin_of(module, first);
    struct origin other = origin_of(module, second);
    if (one.identity == other.identity)
        return false;
    if (is_symmetric && other.kind == ORIGIN_PRIVATE)
        return true;
    enum origin_kind least = one.kind < other.kind ? one.kind : other.kind;
    enum origin_kind most = one.kind < other.kind ? other.kind : one.kind;
    return least >= ORIGIN_GLOBAL || (least == ORIGIN_PARAMETER && most >= ORIGIN_SYMMETRIC);
}
