/* Where objects come from: globals, allocations, and what an entry is given. */
#include "analyses/externals.h"
#include "analyses/flow/threads.h"
#include "analyses/values/varying.h"

enum {
    MOST_INITIAL_CELLS = 64,
    COST_OF_A_BUSY_ALLOCATOR = 30000,
};

static struct expr *uniform_symbol(struct flow *flow, const struct targets *targets)
{
    return spmd_fresh_expr(flow->pool,
                           (struct expr_parts){.kind = EXPR_SYMBOL, .targets = targets});
}

struct expr *spmd_address_of_symbol(struct flow *flow, const struct spmd_op *symbol)
{
    struct expr *address = spmd_map_get(&flow->addresses, symbol->id);
    if (address)
        return address;
    struct object *object = spmd_new_object(&flow->memory, hash_word(2, symbol->id));
    object->op = symbol;
    if (op_is_function(symbol)) {
        object->is_constant = true;
        address = spmd_intern_expr(
            flow->pool,
            (struct expr_parts){.kind = EXPR_CONSTANT, .data = symbol, .targets = object->start});
    } else {
        address = spmd_new_address(&flow->memory, object, NULL);
        PUSH(flow->arena, flow->globals, object);
        if (!op_attr(symbol, "constant") && spmd_symbol_is_public(symbol))
            PUSH(flow->arena, flow->public_globals, object);
    }
    spmd_map_put(flow->arena, &flow->addresses, symbol->id, address);
    return address;
}

static struct contents *dense_contents(struct flow *flow, const struct spmd_attr *dense)
{
    const struct spmd_type *element = dense->type->element;
    int64_t count = spmd_memref_elements(dense->type);
    if (dense->count == 1 && !dense->integers[0])
        return spmd_filled_contents(flow->pool, spmd_integer_expr(flow->pool, 0, 0));
    /* A table that is too long for cells must still tell which communicators it holds. */
    const struct targets *targets = NULL;
    for (uint32_t i = 0; count > MOST_INITIAL_CELLS && tracked_width(element) && i < dense->count;
         i++)
        for (size_t j = 0; j < POINTING_COUNT; j++)
            if (dense->integers[i] == flow->pool->pointing[j].number)
                targets = spmd_join_targets(flow->arena, targets, flow->pool->pointing[j].targets);
    struct contents *contents = spmd_filled_contents(flow->pool, uniform_symbol(flow, targets));
    for (int64_t i = 0; tracked_width(element) && count <= MOST_INITIAL_CELLS && i < count; i++) {
        struct span span = {.at = {i * element->size, 0}, .size = element->size};
        int64_t value = dense->integers[dense->count == 1 ? 0 : i];
        spmd_write_contents(flow->pool, contents, span,
                            spmd_integer_expr(flow->pool, element->width, value), NULL);
    }
    return contents;
}

/* The value that a global's region computes, or NULL if that is more than plain arithmetic. */
static struct expr *computed_initialiser(struct flow *flow, const struct spmd_block *block)
{
    FOR_EACH_OP (op, block) {
        if (op->kind == OP_LLVM_RETURN && op->operand_count)
            return spmd_expr_of(flow, op_operand(op, 0));
        if (!op_has_trait(op, PURE))
            break;
        spmd_follow_op(flow, op);
    }
    return NULL;
}

static struct contents *initial_contents(struct flow *flow, const struct spmd_op *global)
{
    bool is_llvm = global->kind == OP_LLVM_GLOBAL;
    const struct spmd_attr *initial = op_attr(global, is_llvm ? "value" : "initial_value");
    if (initial && initial->kind == ATTR_DENSE && initial->count)
        return dense_contents(flow, initial);
    const struct spmd_type *type = is_llvm ? op_attr(global, "global_type")->type : NULL;
    struct expr *value = NULL;
    if (type && initial)
        value = spmd_constant_expr(flow, type, initial);
    else if (type && op_body(global, 0))
        value = computed_initialiser(flow, op_body(global, 0));
    if (!value && !initial && !spmd_is_uniform_variable(spmd_symbol_name(global))) {
        struct expr *seed =
            spmd_seed_expr(flow->pool, SEED_UNKNOWN, global, 0, flow->memory.outside->start);
        return spmd_filled_contents(flow->pool, seed);
    }
    if (!value || type->size <= 0 || type->size >= UNBOUNDED)
        return spmd_filled_contents(flow->pool,
                                    uniform_symbol(flow, value ? value->targets : NULL));
    struct contents *contents = spmd_filled_contents(flow->pool, flow->pool->undefined);
    spmd_write_contents(flow->pool, contents, (struct span){.size = type->size}, value, NULL);
    return contents;
}

void spmd_create_globals(struct flow *flow)
{
    struct memory *memory = &flow->memory;
    memory->outside = spmd_new_object(memory, 1);
    memory->outside->start = spmd_shift_targets(flow->arena, memory->outside->start, ANY_OFFSET);
    memory->outside->contents = spmd_filled_contents(
        flow->pool, spmd_give_up_on(flow->pool, flow->pool->blur, memory->outside->start));
    memory->outside->contents->is_many = true;

    flow->foreign = spmd_new_object(memory, 3);
    flow->foreign->start = spmd_shift_targets(flow->arena, flow->foreign->start, ANY_OFFSET);
    flow->foreign->contents = spmd_filled_contents(
        flow->pool, spmd_give_up_on(flow->pool, flow->pool->blur, flow->foreign->start));
    flow->foreign->contents->is_many = true;

    struct object *libc = spmd_new_object(memory, 2);
    libc->contents = spmd_filled_contents(flow->pool, uniform_symbol(flow, NULL));
    flow->libc = spmd_new_address(memory, libc, NULL);

    FOR_EACH_OP (op, module_body(flow->module)) {
        if (op->kind != OP_GLOBAL && op->kind != OP_LLVM_GLOBAL)
            continue;
        struct object *object = spmd_address_of_symbol(flow, op)->targets->items[0].object;
        object->contents = initial_contents(flow, op);
        object->is_constant = op_attr(op, "constant") != NULL;
    }
}

/* What a costly function allocates and does not return is one object for all of its callers. */
static bool tells_objects_apart(const struct flow *flow, const struct call_site *site)
{
    return (site->op->result_count && type_is_buffer(op_result(site->op, 0)->type)) ||
           flow->steps <= flow->steps_before_haste ||
           flow->functions[spmd_function_node(flow->graph, site->callee)->index].cost <
               COST_OF_A_BUSY_ALLOCATOR;
}

static struct object *object_for(struct flow *flow, const struct spmd_op *op, bool is_local)
{
    uint64_t key = hash_word(1, op->id);
    const struct call_site *site = flow->site;
    uint32_t calls = 0;
    for (; !is_local && site && calls < ALLOCATION_CALLS && tells_objects_apart(flow, site);
         calls++, site = site->caller)
        key = hash_word(key, site->op->id);
    if (!is_local && flow->named_calls <= calls)
        flow->named_calls = calls + 1;
    struct object *object = spmd_map_get(&flow->objects, key);
    if (!object) {
        object = spmd_new_object(&flow->memory, key);
        object->is_local = is_local;
        spmd_map_put(flow->arena, &flow->objects, key, object);
    }
    return object;
}

struct expr *spmd_allocate_object(struct flow *flow, const struct spmd_op *op, struct expr *size,
                                  struct expr *fill)
{
    bool is_local = op->kind == OP_ALLOCA || op->kind == OP_LLVM_ALLOCA;
    struct object *object = object_for(flow, op, is_local);
    struct expr *address = spmd_new_address(&flow->memory, object, size);
    const struct contents *earlier = spmd_contents_of(&flow->memory, object);
    struct contents *contents =
        earlier ? spmd_copy_contents(flow->pool, earlier) : spmd_filled_contents(flow->pool, fill);
    contents->is_many = earlier != NULL;
    if (earlier && fill->kind != EXPR_UNDEFINED)
        spmd_write_contents(flow->pool, contents, (struct span){.at = ANY_OFFSET, .size = 1}, fill,
                            address);
    spmd_set_contents(&flow->memory, object, contents);
    if (is_local)
        PUSH(flow->arena, flow->locals, object);
    return address;
}

void spmd_free_object(struct flow *flow, const struct expr *pointer)
{
    /* A thread that is followed later may have used it before. */
    if (flow->log->depth && flow->log->has_synchronisation)
        return;
    /* A pointer that may be null may free nothing. */
    const struct expr *base = pointer->kind == EXPR_VIEW ? pointer->operands[0] : pointer;
    struct object *object = spmd_sole_object(&flow->memory, pointer);
    if (object && !object->op && base->kind == EXPR_SYMBOL && base->data) {
        spmd_note_store(&flow->memory, (struct store){object, EVERYWHERE});
        spmd_set_contents(&flow->memory, object, NULL);
    }
}

struct expr *spmd_given_memory(struct flow *flow, struct expr *seed)
{
    struct object *objects[] = {spmd_new_object(&flow->memory, hash_word(3, ++flow->given_objects)),
                                spmd_new_object(&flow->memory, hash_word(4, flow->given_objects))};
    /* The second stands for all that can be reached from the first. */
    const struct targets *deeper = spmd_shift_targets(flow->arena, objects[1]->start, ANY_OFFSET);
    for (unsigned i = 0; i < 2; i++) {
        struct expr *fill = spmd_fresh_expr(flow->pool, (struct expr_parts){.kind = EXPR_SYMBOL,
                                                                            .targets = deeper,
                                                                            .operands = &seed,
                                                                            .count = seed != NULL});
        struct contents *contents = spmd_filled_contents(flow->pool, fill);
        contents->is_many = i == 1;
        spmd_set_contents(&flow->memory, objects[i], contents);
    }
    return uniform_symbol(flow, objects[0]->start);
}
