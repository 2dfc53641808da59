/* Overlap: a transfer goes on while the process computes on other memory. */
#include "ir/global_memory.h"
#include "transforms/optimise/effects.h"
#include "transforms/optimise/emit.h"

enum {
    /* Libraries copy a smaller source at once, so waiting for it later only adds a call. */
    LEAST_DEFERRED_PUT = 1024,
    /* Operations that are looked at for each transfer. */
    LONGEST_SCAN = 4096,
};

struct footprint {
    const struct spmd_value *memory;
    bool is_symmetric;
    bool writes;
};

struct scan {
    struct optimiser *optimiser;
    struct spmd_op *transfer;
    uint32_t budget;
    bool goes_back;
    struct obstacle obstacle;
};

/* Fills in at most two, and returns their number. */
static size_t list_footprints(struct spmd_op *op, struct footprint *footprints)
{
    struct element_access access;
    if (spmd_read_access(op, &access)) {
        *footprints = (struct footprint){accessed_memory(&access), access.is_remote, access.writes};
        return 1;
    }
    if (op->kind != OP_PUT && op->kind != OP_GET)
        return 0;
    for (uint32_t i = 0; i < 2; i++)
        footprints[i] =
            (struct footprint){op_operand(op, i), i == spmd_remote_position(op), i == 0};
    return 2;
}

static bool may_conflict(const struct spmd_module *module, struct footprint one,
                         struct footprint other)
{
    return (one.writes || other.writes) &&
           !spmd_are_apart(module, one.memory, one.is_symmetric, other.memory) &&
           !spmd_are_apart(module, other.memory, other.is_symmetric, one.memory);
}

/* What the operation reads may tell whether the data of a get is ready, or was. */
static bool may_read_flag(const struct scan *scan, const struct spmd_op *op)
{
    return scan->transfer->kind == OP_GET &&
           (op->kind == OP_REMOTE_LOAD || op->kind == OP_GET ||
            (scan->goes_back && op->kind == OP_LOAD && op_operand(op, 0)->type->space));
}

/* What the operation writes may tell another process that it can now overwrite the source. */
static bool may_release_source(const struct scan *scan, const struct spmd_op *op)
{
    bool is_published = op->kind == OP_REMOTE_STORE || op->kind == OP_PUT ||
                        (op->kind == OP_STORE && op_operand(op, 1)->type->space);
    return is_published && !scan->goes_back &&
           (scan->transfer->kind == OP_GET ||
            !spmd_is_private(scan->optimiser->module, op_operand(scan->transfer, 1)));
}

static bool is_harmless(struct scan *scan, struct spmd_op *op)
{
    if (!scan->budget)
        return obstruct(&scan->obstacle, NULL, "the code around it is too long");
    scan->budget--;
    if (may_read_flag(scan, op))
        return obstruct(&scan->obstacle, op, "remote reads keep their order");
    struct footprint own[2];
    struct footprint others[2];
    size_t own_count = list_footprints(scan->transfer, own);
    size_t count = list_footprints(op, others);
    for (size_t i = 0; i < own_count; i++)
        for (size_t j = 0; j < count; j++)
            if (may_conflict(scan->optimiser->module, own[i], others[j]))
                return obstruct(&scan->obstacle, op, "its memory may be used at once");
    if (may_release_source(scan, op))
        return obstruct(&scan->obstacle, op, "a write may tell another process that it is done");
    return count || spmd_is_self_contained(scan->optimiser, op, &scan->obstacle);
}

static bool is_loop(const struct spmd_op *op)
{
    return op->kind == OP_FOR || op->kind == OP_WHILE;
}

/* Whether the transfer may be in progress while the operation runs. */
static bool can_cross(struct scan *scan, struct spmd_op *root, bool *holds_loop)
{
    bool found = is_loop(root);
    if (!is_harmless(scan, root))
        return false;
    FOR_EACH_NESTED_OP (op, root) {
        if (!is_harmless(scan, op))
            return false;
        found |= is_loop(op);
    }
    *holds_loop |= found;
    return true;
}

static void need_operands(struct spmd_arena *arena, struct spmd_map *needed,
                          const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (defining_op(op_operand(op, i)))
            spmd_map_put(arena, needed, op_operand(op, i)->op->id, op);
}

/* Moves a get, with the computation of its operands, before the loops that it does not depend on.
 * Returns whether there were any. */
static bool start_early(struct scan *scan)
{
    struct spmd_arena *arena = scan->optimiser->arena;
    struct spmd_op *get = scan->transfer;
    struct spmd_map needed = {0};
    VECTOR(struct spmd_op *) moved = {0};
    struct spmd_op *place = NULL;
    size_t moved_count = 0;
    PUSH(arena, moved, get);
    need_operands(arena, &needed, get);
    for (struct spmd_op *op = get->previous; op; op = op->previous) {
        bool is_needed = spmd_map_get(&needed, op->id) != NULL;
        bool holds_loop = false;
        if (is_needed ? !spmd_only_computes(op) : !can_cross(scan, op, &holds_loop))
            break;
        if (is_needed) {
            PUSH(arena, moved, op);
            need_operands(arena, &needed, op);
        } else if (holds_loop) {
            place = op;
            moved_count = moved.count;
        }
    }
    for (size_t i = moved_count; place && i--;) {
        spmd_detach_op(moved.items[i]);
        spmd_insert_op(place->block, place, moved.items[i]);
    }
    return place != NULL;
}

static bool is_small_put(const struct spmd_op *op)
{
    const struct spmd_value *source = op_operand(op, 1);
    const struct spmd_op *view = defining_op(source);
    int64_t elements = spmd_memref_elements(source->type);
    if (elements == DYNAMIC && source->type->rank == 1 && view &&
        view->kind == OP_REINTERPRET_CAST) {
        const struct spmd_value *size = spmd_view_entry(view, VIEW_SIZES, 0).value;
        if (!size || !spmd_constant_integer(size, &elements))
            return false;
    }
    return op->kind == OP_PUT && elements != DYNAMIC && source->type->element->size > 0 &&
           elements < LEAST_DEFERRED_PUT / source->type->element->size;
}

static void overlap_transfer(struct optimiser *optimiser, struct spmd_op *transfer)
{
    struct spmd_module *module = optimiser->module;
    struct scan scan = {optimiser, transfer, .budget = LONGEST_SCAN, .goes_back = true};
    bool is_early = transfer->kind == OP_GET && start_early(&scan);
    scan.goes_back = false;
    scan.budget = 2 * LONGEST_SCAN;
    scan.obstacle = (struct obstacle){"no loop follows that could run meanwhile", NULL};
    bool pays = false;
    struct spmd_op *use = transfer->next;
    while (use->next && can_cross(&scan, use, &pays))
        use = use->next;
    if (pays && is_small_put(transfer))
        pays = obstruct(&scan.obstacle, NULL, "it is too small to gain");
    if (!pays) {
        spmd_remark_obstacle(optimiser, transfer, "transfer not overlapped", scan.obstacle);
        return;
    }
    spmd_set_attr(module, transfer, "isDeferred", spmd_bool_attr(module->context, true));
    struct ir_builder builder = spmd_builder_before(module, transfer);
    struct spmd_value *remote = spmd_operand_for(transfer, ROLE_REMOTE);
    builder.before = use;
    spmd_put_spmd_op(&builder, OP_COMPLETE, transfer, &remote, 1);
    spmd_remark(optimiser, transfer,
                is_early ? "transfer overlapped: it starts early, and goes on during a loop"
                         : "transfer overlapped: it goes on during a loop");
    spmd_add_note(LAST(optimiser->remarks.list), use->location, "it is completed before this");
}

void spmd_overlap(struct optimiser *optimiser)
{
    VECTOR(struct spmd_op *) transfers = {0};
    FOR_EACH_NESTED_OP (op, optimiser->module->op)
        if ((op->kind == OP_PUT || op->kind == OP_GET) && op->next &&
            !spmd_has_flag(op, "isDeferred"))
            PUSH(optimiser->arena, transfers, op);
    for (size_t i = 0; i < transfers.count; i++)
        overlap_transfer(optimiser, transfers.items[i]);
}
