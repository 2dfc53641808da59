/* Calls of functions that the module only declares, as analyses/externals.def describes them. */
#include "analyses/externals.h"
#include "analyses/flow/state.h"

struct library_call {
    const struct spmd_op *op;
    const struct external *row;
    uint32_t first;
    uint32_t count;
    struct expr *bytes;   /* The product of its 'n' arguments, or NULL. */
    struct expr *outcome; /* What its outputs are functions of. */
};

static const struct spmd_value *argument(const struct library_call *call, uint32_t index)
{
    return op_operand(call->op, call->first + index);
}

static const struct spmd_value *argument_for(const struct library_call *call, char letter)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (spmd_external_argument(call->row, i) == letter)
            return argument(call, i);
    return NULL;
}

static struct expr *function_of(struct flow *flow, const struct library_call *call, int64_t which,
                                struct expr *first, struct expr *second)
{
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = call->row,
                                                            .number = which,
                                                            OPERANDS(first, second)});
}

static struct expr *output(struct flow *flow, const struct library_call *call, int64_t which)
{
    return function_of(flow, call, -1 - which, call->outcome, call->outcome);
}

/* The 'n' bytes of an argument, or all from it on, of which only some may be touched. */
static struct access partial_access(struct flow *flow, const struct library_call *call,
                                    const struct spmd_value *buffer)
{
    struct access access = spmd_buffer_access(flow, buffer, call->bytes, call->op);
    access.extent = call->bytes ? call->bytes : flow->pool->undefined;
    return access;
}

static void gather_inputs(struct flow *flow, struct library_call *call)
{
    call->outcome = flow->pool->undefined;
    for (uint32_t i = 0; i < call->count; i++) {
        if (spmd_external_argument(call->row, i) != 'n')
            continue;
        struct expr *factor = spmd_widen(flow->pool, spmd_expr_of(flow, argument(call, i)));
        call->bytes = call->bytes ? spmd_binary(flow->pool, OP_MULI, call->bytes, factor) : factor;
    }
    enum external_kind kind = call->row->kind;
    if (kind == EXTERNAL_VARYING || kind == EXTERNAL_OUTPUT ||
        (flow->strict && (kind == EXTERNAL_INPUT || kind == EXTERNAL_OPEN))) {
        bool is_input = kind == EXTERNAL_INPUT || kind == EXTERNAL_OPEN;
        call->outcome =
            spmd_seed_expr(flow->pool, is_input ? SEED_INPUT : SEED_EXTERNAL, call->op, 0, NULL);
        return;
    }
    for (uint32_t i = 0; i < call->count; i++) {
        char letter = spmd_external_argument(call->row, i);
        const struct spmd_value *value = argument(call, i);
        bool reads = (letter == 'r' || letter == 'u') && type_is_buffer(value->type);
        if (!reads && strchr("wepf", letter))
            continue;
        struct expr *input = reads ? spmd_load(&flow->memory, partial_access(flow, call, value))
                                   : spmd_expr_of(flow, value);
        call->outcome = function_of(flow, call, i, call->outcome, input);
    }
}

static struct expr *pointer_into_first(struct flow *flow, const struct library_call *call)
{
    struct expr *first = spmd_buffer_address(flow, argument(call, 0));
    if (call->row->kind == EXTERNAL_COPY || call->row->kind == EXTERNAL_FILL)
        return first;
    return spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_FUNCTION,
                            .data = call->row,
                            .targets = spmd_shift_targets(flow->arena, first->targets, ANY_OFFSET),
                            OPERANDS(first, call->outcome)});
}

static void store_pointer(struct flow *flow, const struct library_call *call,
                          const struct spmd_value *place, struct expr *pointer)
{
    struct expr *address = spmd_buffer_address(flow, place);
    if (!expr_is_zero(address))
        spmd_store(&flow->memory, (struct access){address, sizeof(int64_t), NULL, call->op},
                   pointer);
}

static void write_outputs(struct flow *flow, const struct library_call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        char letter = spmd_external_argument(call->row, i);
        if (letter == 'e')
            store_pointer(flow, call, argument(call, i), pointer_into_first(flow, call));
        else if ((letter == 'w' || letter == 'u') && type_is_buffer(argument(call, i)->type))
            spmd_store(&flow->memory, partial_access(flow, call, argument(call, i)),
                       output(flow, call, i + 1));
    }
}

static void copy_or_fill(struct flow *flow, const struct library_call *call)
{
    struct expr *value = NULL;
    if (call->row->kind == EXTERNAL_COPY) {
        value = spmd_load(&flow->memory,
                          spmd_buffer_access(flow, argument(call, 1), call->bytes, call->op));
    } else {
        struct expr *byte = spmd_expr_of(flow, argument(call, 1));
        value = expr_is_zero(byte) ? spmd_integer_expr(flow->pool, 0, 0)
                                   : function_of(flow, call, 0, byte, byte);
    }
    spmd_store(&flow->memory, spmd_buffer_access(flow, argument(call, 0), call->bytes, call->op),
               value);
}

static struct expr *allocate(struct flow *flow, const struct library_call *call)
{
    struct expr *fill = argument_for(call, 'r') ? output(flow, call, 0) : flow->pool->undefined;
    if (call->row->kind == EXTERNAL_ALLOCATE_ZEROED)
        fill = spmd_integer_expr(flow->pool, 0, 0);
    if (call->row->kind == EXTERNAL_REALLOCATE) {
        struct access old = spmd_buffer_access(flow, argument(call, 0), NULL, call->op);
        if (!expr_is_zero(old.address))
            fill = spmd_load(&flow->memory, old);
        spmd_free_object(flow, old.address);
    }
    struct expr *address = spmd_allocate_object(flow, call->op, call->bytes, fill);
    const struct spmd_value *place = argument_for(call, 'p');
    if (place)
        store_pointer(flow, call, place, address);
    return address;
}

/* The string that an argument points to, or "" if that is not a constant. */
static const char *constant_text(struct flow *flow, const struct spmd_value *pointer)
{
    const struct object *object =
        spmd_sole_object(&flow->memory, spmd_buffer_address(flow, pointer));
    const struct spmd_attr *text =
        object && object->is_constant ? op_attr(object->op, "value") : NULL;
    return text && text->kind == ATTR_STRING ? text->text->text : "";
}

/* Whether the variable or file that the call asks for may be another on each process. */
static bool is_local_input(struct flow *flow, const struct library_call *call)
{
    if (call->row->kind == EXTERNAL_PURE || !call->count)
        return false;
    const char *mode = call->row->kind == EXTERNAL_OPEN
                           ? constant_text(flow, argument(call, call->count - 1))
                           : "r";
    return mode[0] != 'r' || strchr(mode, '+') ||
           spmd_names_local_input(constant_text(flow, argument(call, 0)));
}

/* Memory of the library's that holds the call's output, or a null pointer. */
static struct expr *library_memory(struct flow *flow, struct library_call *call)
{
    if (is_local_input(flow, call))
        call->outcome = spmd_seed_expr(flow->pool, SEED_EXTERNAL, call->op, 0, NULL);
    struct expr *address = spmd_allocate_object(flow, call->op, NULL, output(flow, call, 1));
    return spmd_select(flow->pool, spmd_retype(flow->pool, output(flow, call, 0), 1), address,
                       spmd_integer_expr(flow->pool, 0, 0));
}

/* The part of libc's hidden state that the call uses: a generator, or the environment. */
static struct access hidden_state(struct flow *flow, const struct library_call *call)
{
    int64_t offset = (call->row->flags & (RAND48 | ENVIRONMENT)) * (int64_t)sizeof(int64_t);
    return (struct access){
        spmd_offset_pointer(flow->pool, flow->libc, spmd_integer_expr(flow->pool, 64, offset)),
        sizeof(int64_t), NULL, call->op};
}

static void use_hidden_state(struct flow *flow, struct library_call *call)
{
    struct access state = hidden_state(flow, call);
    if (call->row->kind != EXTERNAL_SEED)
        call->outcome =
            function_of(flow, call, INT32_MAX, call->outcome, spmd_load(&flow->memory, state));
    if (call->row->kind != EXTERNAL_INPUT)
        spmd_store(&flow->memory, state, output(flow, call, 1));
}

static void exit_process(struct flow *flow, const struct spmd_op *op, const void *unused)
{
    (void)unused;
    spmd_end_path(flow, ITEM_EXIT, op);
}

static void end_job(struct flow *flow, const struct spmd_op *op, const void *unused)
{
    (void)unused;
    spmd_end_path(flow, ITEM_ABORT, op);
}

/* A launcher ends the job when a process exits with a failure status, of which it sees a byte. */
static void follow_exit(struct flow *flow, const struct library_call *call)
{
    struct expr_pool *pool = flow->pool;
    struct expr *status = spmd_widen(pool, spmd_number_of(flow, argument(call, 0), call->op));
    struct expr *byte = spmd_binary(pool, OP_ANDI, status, spmd_integer_expr(pool, 64, 0xff));
    const struct arm arms[] = {
        {.condition = spmd_compare(pool, CMP_EQ, byte, spmd_integer_expr(pool, 64, 0)),
         .follow = exit_process},
        {.follow = end_job}};
    spmd_follow_arms(flow, call->op, arms, COUNT_OF(arms));
}

/* Returns what the call gives, unless that is a plain output. */
static struct expr *perform(struct flow *flow, struct library_call *call)
{
    switch (call->row->kind) {
    case EXTERNAL_PURE:
    case EXTERNAL_INPUT:
    case EXTERNAL_VARYING:
    case EXTERNAL_OUTPUT:
        if (call->row->flags & ENVIRONMENT)
            use_hidden_state(flow, call);
        write_outputs(flow, call);
        return call->row->flags & RETURNS_STATIC ? library_memory(flow, call) : NULL;
    case EXTERNAL_OPEN:
        return library_memory(flow, call);
    case EXTERNAL_ALLOCATE:
    case EXTERNAL_ALLOCATE_ZEROED:
    case EXTERNAL_REALLOCATE:
        return allocate(flow, call);
    case EXTERNAL_FREE:
        spmd_free_object(flow, spmd_buffer_address(flow, argument(call, 0)));
        break;
    case EXTERNAL_COPY:
    case EXTERNAL_FILL:
        copy_or_fill(flow, call);
        break;
    case EXTERNAL_SEED:
    case EXTERNAL_RANDOM:
        use_hidden_state(flow, call);
        break;
    case EXTERNAL_EXIT:
        follow_exit(flow, call);
        break;
    case EXTERNAL_ABORT:
        end_job(flow, call->op, NULL);
        break;
    }
    return NULL;
}

void spmd_call_external(struct flow *flow, const struct spmd_op *op,
                        const struct spmd_op *declaration)
{
    const struct spmd_string *name = spmd_symbol_name(declaration);
    struct library_call call = {
        .op = op, .row = spmd_find_external(name), .first = first_argument(op)};
    call.count = op->operand_count - call.first;
    if (!call.row || !spmd_external_fits(call.row, call.count)) {
        if (spmd_function_node(flow->graph, declaration)->effects)
            spmd_add_gap(flow, op, "'%s' may communicate, but its body is not in the program",
                         name->text);
        else
            flow->result->calls_unknown_functions = true;
        spmd_assume_the_worst(flow, op, false);
        return;
    }
    gather_inputs(flow, &call);
    struct expr *result = perform(flow, &call);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct spmd_type *type = op_result(op, i)->type;
        if (call.row->flags & SUCCEEDS)
            result = spmd_integer_expr(flow->pool, 0, 0);
        else if (call.row->flags & RETURNS_ARGUMENT)
            result = pointer_into_first(flow, &call);
        else if (result && call.bytes)
            result = spmd_buffer_at(flow, type, result, call.bytes);
        spmd_bind(flow, op_result(op, i), result ? result : output(flow, &call, 0));
    }
}
