/* Calls of functions that the module only declares, as analyses/externals.h describes them. */
#include "analyses/libraries/calls.h"

enum {
    ACCESS_MODE_BITS = 3, /* Of open's flags; 0 is for reading only. */
};

static struct expr *new_seed(const struct library_call *call, enum seed seed)
{
    return spmd_seed_expr(call->flow->pool, seed, call->op, 0, NULL);
}

static struct expr *zero(const struct library_call *call)
{
    return spmd_integer_expr(call->flow->pool, 0, 0);
}

/* The letter of an argument, which is 'v' if it speaks of memory and the argument is no pointer. */
static char role_of(const struct library_call *call, uint32_t index)
{
    char letter = letter_of(call, index);
    if (letter == 'n' || type_is_buffer(call_argument(call, index)->type))
        return letter;
    return 'v';
}

static void count_bytes(struct library_call *call)
{
    struct flow *flow = call->flow;
    for (uint32_t i = 0; i < call->count; i++) {
        if (letter_of(call, i) != 'n')
            continue;
        struct expr *factor = spmd_widen(flow->pool, spmd_expr_of(flow, call_argument(call, i)));
        call->bytes = call->bytes ? spmd_binary(flow->pool, OP_MULI, call->bytes, factor) : factor;
    }
}

static bool opens_for_reading(const struct library_call *call)
{
    if (call->row->flags & DESCRIPTOR) {
        const struct expr *flags = spmd_expr_of(call->flow, call_argument(call, call->count > 1));
        return expr_is_integer(flags) && !(flags->number & ACCESS_MODE_BITS);
    }
    const char *mode = letter_of(call, 0) == 'r' ? spmd_constant_text(call, 1) : "r";
    return mode[0] == 'r' && !strchr(mode, '+');
}

/* Any other descriptor may be of standard input, a pipe or a socket. */
static bool is_opened_by_name(const struct library_call *call)
{
    const struct expr *descriptor = spmd_expr_of(call->flow, call_argument(call, 0));
    if (descriptor->kind == EXPR_FUNCTION && descriptor->tag == FUNCTION_RETYPE)
        descriptor = descriptor->operands[0];
    return descriptor->kind == EXPR_FUNCTION && descriptor->data &&
           (descriptor->data == symbol_named(call, "open") ||
            descriptor->data == symbol_named(call, "open64"));
}

/* Whether the variable or file that the call asks for may be another on each process. */
static bool is_local_input(const struct library_call *call)
{
    const struct external *row = call->row;
    if (row->kind == EXTERNAL_INPUT && row->flags & DESCRIPTOR)
        return !is_opened_by_name(call);
    if (row->kind == EXTERNAL_OPEN && !opens_for_reading(call))
        return true;
    return (row->kind == EXTERNAL_OPEN || row->flags & ENVIRONMENT) &&
           spmd_names_local_input(spmd_constant_text(call, spmd_find_lettered(row, "r")));
}

/* A seed if the outputs may differ whatever the arguments are, or else NULL. */
static struct expr *own_variation(const struct library_call *call)
{
    enum external_kind kind = call->row->kind;
    bool is_input = kind == EXTERNAL_INPUT || kind == EXTERNAL_OPEN;
    if (is_input && call->flow->strict)
        return new_seed(call, SEED_INPUT);
    if (kind == EXTERNAL_VARYING || kind == EXTERNAL_OUTPUT || kind == EXTERNAL_JOIN ||
        (is_input && is_local_input(call)))
        return new_seed(call, SEED_EXTERNAL);
    bool prints_address =
        strstr(call->row->name, "printf") &&
        strstr(spmd_constant_text(call, spmd_find_lettered(call->row, "r")), "%p");
    return prints_address ? new_seed(call, SEED_ADDRESS) : NULL;
}

static struct expr *input_of(const struct library_call *call, uint32_t index)
{
    char letter = role_of(call, index);
    if (call->row->flags & ON_STRINGS && strchr("ru", letter))
        return spmd_read_string(call, index);
    /* The bytes of a communicator tell whether it is null. */
    if (letter == 'R')
        return spmd_code_as_number(
            call->flow, spmd_load(&call->flow->memory, spmd_argument_access(call, index)));
    if (strchr("ruU", letter))
        return spmd_load(&call->flow->memory, spmd_argument_access(call, index));
    if (strchr("dD", letter))
        return spmd_read_reachable(call, argument_address(call, index),
                                   spmd_external_argument(call->row, index).size);
    if (strchr("stm", letter))
        return spmd_read_cxx_object(call, index);
    return strchr("vng", letter) ? spmd_expr_of(call->flow, call_argument(call, index)) : NULL;
}

static void gather_inputs(struct library_call *call)
{
    enum external_kind kind = call->row->kind;
    struct expr *seed = own_variation(call);
    if (seed)
        call->outcome = seed;
    for (uint32_t i = 0; i < call->count && !seed && kind != EXTERNAL_COPY; i++) {
        struct expr *input = input_of(call, i);
        if (input)
            depend_on(call, input);
    }
    if (kind == EXTERNAL_OPEN)
        depend_on(call,
                  spmd_load(&call->flow->memory, word_at(call, call->flow->libc, SLOT_DIRECTORY)));
}

/* The argument that a pointer which the call gives is made from. */
static struct expr *base_of_result(const struct library_call *call)
{
    if (call->row->flags & OF_DATA)
        return spmd_data_of_object(call, letter_of(call, 0) == 'e');
    return argument_address(call, (call->row->flags & OF_SECOND) != 0);
}

/* A null pointer is no fault here: it says that the output is not wanted. */
static void store_output(struct flow *flow, struct access access, struct expr *value)
{
    struct expr *arms[2];
    struct expr *address = spmd_refine(flow->pool, access.address);
    if (spmd_split_pointer(flow->pool, address, arms))
        access.extent = spmd_both(flow->pool, access.extent, address);
    if (!expr_is_zero(address))
        spmd_store(&flow->memory, access, value);
}

static void store_pointer(const struct library_call *call, uint32_t index, struct expr *pointer)
{
    store_output(call->flow, word_at(call, argument_address(call, index), 0), pointer);
}

static void write_memory(const struct library_call *call, uint32_t index)
{
    struct flow *flow = call->flow;
    struct access access = spmd_argument_access(call, index);
    struct expr *value = call_output(call, index + 1);
    if (call->row->flags & YIELDS_ONE)
        value = spmd_integer_expr(flow->pool, 8, 1);
    /* Sorting moves the pointers in an array. */
    if (letter_of(call, index) == 'U')
        value = function_of(call, 0, value, value, spmd_load(&flow->memory, access)->targets);
    if (call->row->flags & (SUCCEEDS | YIELDS_ONE) && spmd_external_argument(call->row, index).size)
        access.extent = NULL;
    store_output(flow, access, value);
    spmd_note_string(call, index, value);
}

/* getline may also use the memory that it is given. */
static void write_new_object(const struct library_call *call, uint32_t index)
{
    struct flow *flow = call->flow;
    struct expr *text = call_output(call, index + 1);
    struct expr *old = spmd_load(&flow->memory, word_at(call, argument_address(call, index), 0));
    if (call->row->kind == EXTERNAL_INPUT && old->targets)
        spmd_store(&flow->memory, text_from(call, old), text);
    store_pointer(call, index, spmd_allocate_object(flow, call->op, NULL, text));
}

static void write_output(const struct library_call *call, uint32_t index)
{
    struct memory *memory = &call->flow->memory;
    char letter = role_of(call, index);
    if (strchr("wuWUc", letter))
        write_memory(call, index);
    else if (strchr("STtmz", letter))
        spmd_write_cxx_object(call, index, letter);
    else if (letter == 'D')
        spmd_write_reachable(call, index);
    else if (letter == 'e')
        store_pointer(call, index, pointer_into(call, base_of_result(call)));
    else if (letter == 'p')
        write_new_object(call, index);
    else if (letter == 'x')
        spmd_escape(memory, &argument_address(call, index)->targets, 1, call->op);
    else if (letter == 'X')
        spmd_escape(memory, &spmd_load(memory, spmd_argument_access(call, index))->targets, 1,
                    call->op);
    else if (letter == 'y')
        store_pointer(call, index, outside_pointer(call));
    else if (letter == 'G')
        spmd_register_callback(call, index);
    else if (letter == 'L' && index + 1 == call->count)
        spmd_change_links(call);
}

static struct access whole_access(const struct library_call *call, const char *letter)
{
    return spmd_buffer_access(call->flow,
                              call_argument(call, spmd_find_lettered(call->row, letter)),
                              call->bytes, call->op);
}

static void copy_or_fill(const struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr *value = zero(call);
    if (call->row->kind == EXTERNAL_COPY) {
        value = spmd_load(&flow->memory, whole_access(call, "R"));
    } else if (letter_of(call, 1) == 'v') {
        struct expr *byte = spmd_expr_of(flow, call_argument(call, 1));
        value = expr_is_zero(byte) ? value : function_of(call, 0, byte, byte, NULL);
    }
    spmd_store(&flow->memory, whole_access(call, "W"), value);
}

static struct expr *allocate(const struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr *fill = letter_of(call, 0) == 'r' ? call_output(call, 0) : flow->pool->undefined;
    if (call->row->kind == EXTERNAL_ALLOCATE_ZEROED)
        fill = zero(call);
    if (call->row->kind == EXTERNAL_REALLOCATE) {
        struct access old = spmd_buffer_access(flow, call_argument(call, 0), NULL, call->op);
        if (!expr_is_zero(old.address))
            fill = spmd_load(&flow->memory, old);
        spmd_free_object(flow, old.address);
    }
    struct expr *address = spmd_allocate_object(flow, call->op, call->bytes, fill);
    uint32_t place = spmd_find_lettered(call->row, "p");
    if (place < call->count)
        store_pointer(call, place, address);
    return address;
}

/* Memory of the library's that holds the call's output, or a null pointer. */
static struct expr *library_memory(const struct library_call *call)
{
    struct flow *flow = call->flow;
    /* What differs anyway may also be a struct with pointers, as getpwuid gives. */
    struct expr *address = spmd_allocate_object(
        flow, call->op, NULL,
        call->row->kind == EXTERNAL_VARYING ? outside_pointer(call) : call_output(call, 1));
    return spmd_select(flow->pool, spmd_retype(flow->pool, call_output(call, 0), 1), address,
                       zero(call));
}

static struct expr *constant_table(const struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr *table = spmd_allocate_object(flow, call->op, NULL, call_output(call, 1));
    struct expr *pointer = pointer_into(call, table);
    spmd_store(&flow->memory, word_at(call, table, 0), pointer);
    return table;
}

static void use_hidden_state(struct library_call *call)
{
    unsigned flags = call->row->flags;
    enum external_kind kind = call->row->kind;
    struct access state = word_at(call, call->flow->libc,
                                  flags & RAND48        ? SLOT_RAND48
                                  : flags & ENVIRONMENT ? SLOT_ENVIRONMENT
                                  : flags & DIRECTORY   ? SLOT_DIRECTORY
                                  : flags & DESCRIPTOR  ? SLOT_DESCRIPTORS
                                                        : SLOT_RANDOM);
    if (kind != EXTERNAL_SEED)
        depend_on(call, spmd_load(&call->flow->memory, state));
    if (kind != EXTERNAL_INPUT || flags & DESCRIPTOR)
        spmd_store(&call->flow->memory, state, call_output(call, 1));
}

/* Any call may set errno, or leave it. */
static void set_errno(const struct library_call *call, struct expr *cause)
{
    if (!symbol_named(call, "__errno_location"))
        return;
    struct access variable = word_at(call, call->flow->libc, SLOT_ERRNO);
    variable.size = sizeof(int32_t);
    variable.extent = cause;
    spmd_store(&call->flow->memory, variable, cause);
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
static void follow_exit(const struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr_pool *pool = flow->pool;
    struct expr *status = spmd_widen(pool, spmd_number_of(flow, call_argument(call, 0), call->op));
    struct expr *byte = spmd_binary(pool, OP_ANDI, status, spmd_integer_expr(pool, 64, 0xff));
    const struct arm arms[] = {
        {.condition = spmd_compare(pool, CMP_EQ, byte, spmd_integer_expr(pool, 64, 0)),
         .follow = exit_process},
        {.follow = end_job}};
    spmd_follow_arms(flow, call->op, arms, COUNT_OF(arms));
}

static void follow_jump(const struct library_call *call)
{
    const struct call_graph *graph = call->flow->graph;
    unsigned effects = 0;
    for (size_t i = 0; i < graph->functions.count; i++)
        effects |= graph->functions.items[i]->effects;
    if (effects & MAY_COMMUNICATE)
        spmd_add_gap(call->flow, call->op,
                     "'%s' is not followed, and may skip or repeat communication",
                     spmd_symbol_name(call->declaration)->text);
    end_job(call->flow, call->op, NULL);
}

/* Does what the kind adds to the letters. Returns the result, if the kind decides it. */
static struct expr *perform(struct library_call *call)
{
    unsigned flags = call->row->flags;
    struct expr *result = NULL;
    switch (call->row->kind) {
    case EXTERNAL_PURE:
    case EXTERNAL_INPUT:
        if (flags & (ENVIRONMENT | DIRECTORY | DESCRIPTOR))
            use_hidden_state(call);
        break;
    case EXTERNAL_OPEN:
        if (letter_of(call, 0) == 'r' && !(flags & DESCRIPTOR))
            result = library_memory(call);
        break;
    case EXTERNAL_ALLOCATE:
    case EXTERNAL_ALLOCATE_ZEROED:
    case EXTERNAL_REALLOCATE:
        return allocate(call);
    case EXTERNAL_FREE:
        spmd_free_object(call->flow, argument_address(call, 0));
        break;
    case EXTERNAL_COPY:
    case EXTERNAL_FILL:
        copy_or_fill(call);
        return NULL;
    case EXTERNAL_SEED:
    case EXTERNAL_RANDOM:
        use_hidden_state(call);
        break;
    case EXTERNAL_TOKEN:
        return spmd_follow_token(call);
    case EXTERNAL_OPTION:
        spmd_follow_option(call);
        break;
    case EXTERNAL_JOIN:
        spmd_follow_join(call);
        break;
    default:
        break;
    }
    for (uint32_t i = 0; i < call->count; i++)
        write_output(call, i);
    return result;
}

static struct expr *result_by_flags(const struct library_call *call)
{
    unsigned flags = call->row->flags;
    if (flags & MAY_FAIL)
        return new_seed(call, SEED_EXTERNAL);
    if (flags & SUCCEEDS)
        return zero(call);
    if (flags & YIELDS_ONE)
        return spmd_integer_expr(call->flow->pool, 32, 1);
    if (flags & RETURNS_SAME)
        return base_of_result(call);
    if (flags & RETURNS_INTO)
        return pointer_into(call, base_of_result(call));
    if (flags & RETURNS_LINK)
        return spmd_follow_links(call);
    if (flags & RETURNS_ERRNO)
        return word_at(call, call->flow->libc, SLOT_ERRNO).address;
    if (flags & RETURNS_TABLE)
        return constant_table(call);
    return flags & RETURNS_STATIC ? library_memory(call) : NULL;
}

static void follow_returning_call(struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr *address = perform(call);
    if (!(call->row->flags & RETURNS_ERRNO))
        set_errno(call,
                  call->row->flags & MAY_FAIL ? new_seed(call, SEED_EXTERNAL) : call->outcome);
    for (uint32_t i = 0; i < call->op->result_count; i++) {
        const struct spmd_value *value = op_result(call->op, i);
        struct expr *result = result_by_flags(call);
        if (!result && address)
            result =
                call->bytes ? spmd_buffer_at(flow, value->type, address, call->bytes) : address;
        spmd_bind(flow, value, result ? result : call_output(call, 0));
    }
}

/* Returns false if the call does more than its row can say. */
static bool follow_known_call(struct library_call *call)
{
    if (!spmd_row_describes(call))
        return false;
    count_bytes(call);
    switch ((int)call->row->kind) {
    case EXTERNAL_EXIT:
        follow_exit(call);
        return true;
    case EXTERNAL_ABORT:
        end_job(call->flow, call->op, NULL);
        return true;
    case EXTERNAL_JUMP:
        follow_jump(call);
        return true;
    case EXTERNAL_FORK:
        return spmd_follow_fork(call);
    default:
        break;
    }
    gather_inputs(call);
    uint32_t callback = spmd_find_lettered(call->row, "g");
    if (callback < call->count && !spmd_consult_callback(call, callback))
        return false;
    follow_returning_call(call);
    return true;
}

static void disturb_hidden_state(const struct library_call *call)
{
    bool is_system_call = call->row && call->row->flags & SYSTEM_CALL;
    const int slots[] = {is_system_call ? SLOT_DIRECTORY : SLOT_RANDOM,
                         is_system_call ? SLOT_DESCRIPTORS : SLOT_RAND48};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        spmd_store(&call->flow->memory, word_at(call, call->flow->libc, slots[i]),
                   new_seed(call, SEED_UNKNOWN));
}

void spmd_call_external(struct flow *flow, const struct spmd_op *op,
                        const struct spmd_op *declaration)
{
    const struct spmd_string *name = spmd_symbol_name(declaration);
    struct library_call call = {.flow = flow,
                                .op = op,
                                .declaration = declaration,
                                .row = spmd_find_external(name),
                                .first = first_argument(op),
                                .count = op->operand_count - first_argument(op),
                                .outcome = flow->pool->undefined};
    bool is_left_out =
        call.row && call.row->flags & COLLECTIVE_CALL && !op_attr(op, "spmd.is_modelled");
    if (call.row && !is_left_out && spmd_external_fits(call.row, call.count) &&
        follow_known_call(&call))
        return;
    if (is_left_out || spmd_function_node(flow->graph, declaration)->effects)
        spmd_add_gap(flow, op, "'%s' may communicate, but its body is not in the program",
                     name->text);
    else
        flow->result->calls_unknown_functions = true;
    spmd_assume_the_worst(flow, op, false);
    disturb_hidden_state(&call);
    set_errno(&call, new_seed(&call, SEED_UNKNOWN));
}
