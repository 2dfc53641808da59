#include "analyses/tasks/uses.h"

#include "analyses/externals.h"
#include "ir/query.h"

/* A value that points to the memory, or to a local variable that holds its address. */
struct alias {
    const struct spmd_value *value;
    bool is_holder;
};

struct returned {
    uint32_t position;
    bool is_holder;
};

/* What is returned goes back only to the calls that passed an alias in. */
struct passage {
    VECTOR(const struct spmd_op *) calls;
    VECTOR(struct returned) returns;
};

struct search {
    struct spmd_arena *arena;
    const struct call_graph *graph;
    const struct spmd_op *home; /* The function where the search starts. */
    bool is_deep;
    VECTOR(struct alias) open;
    struct spmd_map seen;
    struct spmd_map passages; /* By the id of a function. */
    struct memory_uses uses;
};

static void add_alias(struct search *search, const struct spmd_value *value, bool is_holder)
{
    uint64_t key = (uint64_t)value->id << 1 | is_holder;
    if (spmd_map_get(&search->seen, key))
        return;
    spmd_map_put(search->arena, &search->seen, key, value);
    PUSH(search->arena, search->open, (struct alias){value, is_holder});
}

static void add_use(struct search *search, enum use_kind kind, const struct spmd_op *op,
                    const struct spmd_op *callee)
{
    PUSH(search->arena, search->uses.list, (struct memory_use){kind, op, callee});
}

static struct passage *passage_of(struct search *search, const struct spmd_op *function)
{
    struct passage *passage = spmd_map_get(&search->passages, function->id);
    if (!passage) {
        passage = NEW(search->arena, struct passage);
        spmd_map_put(search->arena, &search->passages, function->id, passage);
    }
    return passage;
}

static bool may_hold_address(const struct spmd_value *value)
{
    FOR_EACH_USE (use, value)
        if (use->op->kind == OP_LLVM_INTTOPTR)
            return true;
    return !type_is_integer_like(value->type) && value->type->kind != TYPE_FLOAT;
}

enum use_kind spmd_external_use(const struct spmd_op *declaration, uint32_t argument,
                                uint32_t count)
{
    const struct external *row = spmd_find_external(spmd_symbol_name(declaration));
    if (!row || !spmd_external_fits(row, count))
        return USE_UNKNOWN;
    char letter = spmd_external_argument(row, argument).letter;
    if (letter == 'f' ||
        (!argument && (row->kind == EXTERNAL_FREE || row->kind == EXTERNAL_REALLOCATE)))
        return USE_FREE;
    if (!letter || row->kind == EXTERNAL_TOKEN || row->kind == EXTERNAL_FORK)
        return USE_ESCAPE;
    if (strchr("vnrRd", letter))
        return spmd_find_lettered(row, "e") < count ? USE_ESCAPE : USE_READ;
    return strchr("wWuUcD", letter) ? USE_WRITE : USE_ESCAPE;
}

static void pass_to_external(struct search *search, const struct spmd_op *call,
                             const struct spmd_op *callee, uint32_t argument, bool is_holder)
{
    enum use_kind kind =
        spmd_external_use(callee, argument, call->operand_count - first_argument(call));
    const struct external *row = spmd_find_external(spmd_symbol_name(callee));
    bool copies_addresses =
        is_holder || (search->is_deep && kind == USE_READ && row->kind == EXTERNAL_COPY);
    add_use(search, copies_addresses ? USE_ESCAPE : kind, call, callee);
    bool returns_alias = kind == USE_UNKNOWN || (row->flags & (RETURNS_INTO | RETURNS_SAME) &&
                                                 argument == ((row->flags & OF_SECOND) != 0));
    for (uint32_t i = 0; returns_alias && i < call->result_count; i++)
        if (may_hold_address(op_result(call, i)))
            add_alias(search, op_result(call, i), is_holder);
}

static void pass_to(struct search *search, const struct spmd_op *call, const struct spmd_op *callee,
                    uint32_t argument, bool is_holder)
{
    const struct spmd_block *body = op_body(callee, 0);
    if (!body) {
        pass_to_external(search, call, callee, argument, is_holder);
        return;
    }
    if (argument >= body->argument_count) {
        add_use(search, USE_ESCAPE, call, callee);
        return;
    }
    struct passage *passage = passage_of(search, callee);
    PUSH(search->arena, passage->calls, call);
    add_use(search, USE_PASS, call, callee);
    add_alias(search, body->arguments[argument], is_holder);
    for (size_t i = 0; i < passage->returns.count; i++)
        add_alias(search, op_result(call, passage->returns.items[i].position),
                  passage->returns.items[i].is_holder);
}

static void follow_call(struct search *search, const struct spmd_op *call, uint32_t position,
                        bool is_holder)
{
    const struct function_node *callee = spmd_callee_of(search->graph, call);
    if (position < first_argument(call))
        return;
    uint32_t argument = position - first_argument(call);
    if (callee && callee->op)
        pass_to(search, call, callee->op, argument, is_holder);
    else if (!callee || !callee->callees.count)
        add_use(search, USE_ESCAPE, call, NULL);
    else
        for (size_t i = 0; i < callee->callees.count; i++)
            pass_to(search, call, callee->callees.items[i]->op, argument, is_holder);
}

static void follow_return(struct search *search, const struct spmd_op *op, uint32_t position,
                          bool is_holder)
{
    struct passage *passage = passage_of(search, op_parent(op));
    if (op_parent(op) == search->home)
        add_use(search, USE_ESCAPE, op, NULL);
    PUSH(search->arena, passage->returns, (struct returned){position, is_holder});
    for (size_t i = 0; i < passage->calls.count; i++)
        add_alias(search, op_result(passage->calls.items[i], position), is_holder);
}

/* Returns false for an operation that hands no value on to a region or out of one. */
static bool follow_control(struct search *search, const struct spmd_op *op, uint32_t position,
                           bool is_holder)
{
    enum {
        FIRST_CARRIED = 3
    };
    const struct spmd_op *owner = op_has_trait(op, TERMINATOR) ? op_parent(op) : op;
    if (op_is_function(owner) && (op->kind == OP_RETURN || op->kind == OP_LLVM_RETURN)) {
        follow_return(search, op, position, is_holder);
    } else if (owner->kind == OP_FOR && (op != owner || position >= FIRST_CARRIED)) {
        position -= op == owner ? FIRST_CARRIED : 0;
        add_alias(search, op_body(owner, 0)->arguments[position + 1], is_holder);
        add_alias(search, op_result(owner, position), is_holder);
    } else if (op->kind == OP_CONDITION && position) {
        add_alias(search, op_body(owner, 1)->arguments[position - 1], is_holder);
        add_alias(search, op_result(owner, position - 1), is_holder);
    } else if (owner->kind == OP_WHILE && op->kind != OP_CONDITION) {
        add_alias(search, op_body(owner, 0)->arguments[position], is_holder);
    } else if (op->kind == OP_YIELD && position < owner->result_count) {
        add_alias(search, op_result(owner, position), is_holder);
    } else {
        return false;
    }
    return true;
}

static void store_address(struct search *search, const struct spmd_op *store, bool is_holder)
{
    const struct spmd_op *variable = defining_op(op_operand(store, 1));
    while (variable && op_has_trait(variable, VIEW))
        variable = defining_op(op_operand(variable, 0));
    if (!is_holder && variable && (variable->kind == OP_ALLOCA || variable->kind == OP_LLVM_ALLOCA))
        add_alias(search, op_result(variable, 0), true);
    else
        add_use(search, USE_ESCAPE, store, NULL);
}

/* Returns false for an operation that is no access. */
static bool follow_access(struct search *search, const struct spmd_op *op, uint32_t position,
                          bool is_holder)
{
    bool is_store = op->kind == OP_STORE || op->kind == OP_LLVM_STORE;
    if (op->kind == OP_LOAD || op->kind == OP_LLVM_LOAD) {
        if (!is_holder)
            add_use(search, USE_READ, op, NULL);
        if ((is_holder || search->is_deep) && may_hold_address(op_result(op, 0)))
            add_alias(search, op_result(op, 0), false);
    } else if (is_store && !position) {
        store_address(search, op, is_holder);
    } else if (op->kind == OP_COPY && !position) {
        const struct spmd_type *element = op_operand(op, 0)->type->element;
        bool is_plain = type_is_integer_like(element) || element->kind == TYPE_FLOAT;
        add_use(search, is_plain && !is_holder ? USE_READ : USE_ESCAPE, op, NULL);
    } else if (is_store || op->kind == OP_COPY || op->kind == OP_DEALLOC) {
        if (!is_holder)
            add_use(search, op->kind == OP_DEALLOC ? USE_FREE : USE_WRITE, op, NULL);
    } else {
        return false;
    }
    return true;
}

static bool hides_address(const struct spmd_op *op)
{
    return op->kind == OP_LLVM_PTRTOINT ||
           (op->kind == OP_CONVERSION_CAST &&
            (op->result_count != 1 || !type_is_buffer(op_result(op, 0)->type)));
}

static void follow_operand(struct search *search, const struct spmd_op *op, uint32_t position,
                           bool is_holder)
{
    if (op_has_trait(op, CALLS)) {
        follow_call(search, op, position, is_holder);
    } else if (op_has_trait(op, PURE) && !hides_address(op)) {
        for (uint32_t i = 0; i < op->result_count; i++)
            if (may_hold_address(op_result(op, i)))
                add_alias(search, op_result(op, i), is_holder);
    } else if (!follow_access(search, op, position, is_holder) &&
               !follow_control(search, op, position, is_holder)) {
        add_use(search, USE_ESCAPE, op, NULL);
    }
}

struct memory_uses spmd_find_uses(struct spmd_arena *arena, const struct call_graph *graph,
                                  const struct spmd_value *address, bool is_deep)
{
    struct search search = {.arena = arena,
                            .graph = graph,
                            .home = address->is_argument ? address->block->region->op
                                                         : spmd_enclosing_function(address->op),
                            .is_deep = is_deep};
    add_alias(&search, address, false);
    while (search.open.count) {
        struct alias alias = POP(search.open);
        FOR_EACH_USE (use, alias.value)
            for (uint32_t i = 0; i < use->op->operand_count; i++)
                if (op_operand(use->op, i) == alias.value)
                    follow_operand(&search, use->op, i, alias.is_holder);
    }
    return search.uses;
}
