/* OpenSHMEM: puts, gets and atomics. The forms that need not block are converted as those that do,
 * which the standard allows. */
#include "ir/global_memory.h"
#include "ir/query.h"
#include "support/limits.h"
#include "transforms/calls/shmem_calls.h"

/* ---- Views ---- */

static const struct spmd_type *view_type(struct call *call, const struct spmd_type *element,
                                         bool is_global, bool is_strided)
{
    const int64_t unknown = DYNAMIC;
    struct spmd_type type = {TYPE_MEMREF, .rank = 1, .element = element, .shape = &unknown};
    if (is_global)
        type.space = spmd_global_space(call->context);
    if (is_strided)
        type.layout = spmd_intern_attr(
            call->context, &(struct spmd_attr){ATTR_STRIDED, .count = 1, .integers = &unknown});
    return spmd_intern_type(call->context, &type);
}

struct spmd_value *spmd_make_global_view(struct call *call, struct spmd_value *address,
                                         const struct spmd_type *element)
{
    return spmd_make_cast(call, address, view_type(call, element, true, false));
}

static void set_integers(struct call *call, struct spmd_op *op, const char *name, uint32_t width,
                         const int64_t *values, uint32_t count)
{
    spmd_set_attr(call->builder.module, op, name,
                  spmd_dense_array_attr(call->context, call_integer(call, width), values, count));
}

/* As many elements as the call moves. `stride` is NULL if they have no gaps. */
static struct spmd_value *make_sized_view(struct call *call, enum role role,
                                          struct spmd_value *stride)
{
    const struct spmd_type *element = element_of_call(call);
    const struct spmd_type *index = spmd_index_type(call->context);
    bool is_global = role == ROLE_REMOTE;
    bool is_strided = stride && !spmd_is_number(stride, 1);
    struct spmd_value *operands[3];
    operands[0] =
        spmd_make_cast(call, argument_with(call, role), view_type(call, element, is_global, false));
    operands[1] = spmd_make_cast(call, argument_with(call, ROLE_COUNT), index);
    operands[2] = is_strided ? spmd_make_cast(call, stride, index) : NULL;
    struct spmd_value *view = spmd_build_value(&call->builder, OP_REINTERPRET_CAST,
                                               view_type(call, element, is_global, is_strided),
                                               operands, 2U + is_strided);
    set_integers(call, view->op, "operandSegmentSizes", 32, (int64_t[]){1, 0, 1, is_strided}, 4);
    set_integers(call, view->op, "static_offsets", 64, (int64_t[]){0}, 1);
    set_integers(call, view->op, "static_sizes", 64, (int64_t[]){DYNAMIC}, 1);
    set_integers(call, view->op, "static_strides", 64, (int64_t[]){is_strided ? DYNAMIC : 1}, 1);
    return view;
}

struct spmd_value *spmd_make_remote(struct call *call, enum op_kind kind, const char *choice,
                                    struct spmd_value *const *operands, uint32_t count)
{
    struct spmd_context *context = call->context;
    const struct spmd_attr *attributes =
        choice ? spmd_with_entry(context, NULL, "stringAttr",
                                 spmd_string_attr(context, intern_string(context, choice)))
               : NULL;
    struct spmd_op *op = spmd_make(call, kind, attributes, operands, count);
    if (spmd_result_role(op, 0) == ROLE_ELEMENT)
        op_result(op, 0)->type = operands[0]->type->element;
    return op_result(op, 0);
}

static struct spmd_value *target_of_call(struct call *call)
{
    return spmd_to_operand(call, ROLE_PEER, argument_with(call, ROLE_PEER));
}

/* ---- Single elements ---- */

/* Splits `&array[index]`, so that the accesses of a loop share a view. NULL for another form. */
static struct spmd_value *take_index(struct spmd_value **address, int64_t size)
{
    const struct spmd_op *op = defining_op(*address);
    struct spmd_value *index = NULL;
    if (op && op->kind == OP_SUBINDEX && op_operand(op, 0)->type->rank == 1 &&
        !op_operand(op, 0)->type->layout && op_operand(op, 0)->type->element->size == size)
        index = op_operand(op, 1);
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = op && op->kind == OP_LLVM_GEP ? spmd_gep_terms(op, terms) : 0;
    for (int i = 0; i < count; i++) {
        if (terms[i].value ? index || terms[i].constant != size : terms[i].constant != 0)
            return NULL;
        index = terms[i].value ? terms[i].value : index;
    }
    if (index)
        *address = op_operand(op, 0);
    return index;
}

static void convert_element(struct call *call)
{
    struct spmd_context *context = call->context;
    const struct spmd_type *element = element_of_call(call);
    struct spmd_value *address = call->arguments[0];
    struct spmd_value *value = argument_with(call, ROLE_ELEMENT);
    struct spmd_value *index = take_index(&address, element->size);
    struct spmd_value *operands[4] = {value ? spmd_make_cast(call, value, element) : NULL};
    operands[1] = spmd_make_global_view(call, address, element);
    operands[2] =
        spmd_make_cast(call, index ? index : spmd_make_i64(call, 0), spmd_index_type(context));
    operands[3] = target_of_call(call);
    struct op_parts parts = {operands + !value, 4U - !value, &element, .result_count = !value};
    struct spmd_op *op = spmd_build(&call->builder, call->row->kind, &parts);
    op->extra = call->op->extra;
    spmd_set_attr(call->builder.module, op, SOURCE_NAME, spmd_string_attr(context, call->name));
    if (call->conversion->model)
        spmd_set_attr(call->builder.module, op, "usedModel",
                      spmd_integer_attr(context, call_integer(call, 32), call->conversion->model));
    if (!value)
        call->returned = op_result(op, 0);
}

/* ---- Blocks. The strides of the destination and the source are the arguments `M` and `y`. ---- */

static void convert_transfer(struct call *call)
{
    bool is_put = call->row->kind == OP_PUT;
    struct spmd_value *destination =
        make_sized_view(call, is_put ? ROLE_REMOTE : ROLE_RECV, argument_with(call, ROLE_NUMBER));
    struct spmd_value *source =
        make_sized_view(call, is_put ? ROLE_SEND : ROLE_REMOTE, argument_with(call, ROLE_BYTES));
    spmd_make(call, call->row->kind, NULL, OPERANDS(destination, source, target_of_call(call)));
}

static void convert_signal(struct call *call)
{
    const struct shmem_vendor *vendor = shmem_state_of(call)->vendor;
    const struct spmd_type *i64 = call_integer(call, 64);
    call->is_unfit |= shmem_state_of(call)->is_vendor_guessed;
    struct spmd_value *kind = argument_with(call, ROLE_TAG);
    struct spmd_value *sets = spmd_make_compare_with(call, CMP_EQ, kind, vendor->signal_set);
    struct spmd_value *adds = spmd_make_compare_with(call, CMP_EQ, kind, vendor->signal_add);
    spmd_make_require(call, spmd_make_binary(call, OP_ORI, sets, adds),
                      "the signal operator is unknown");
    convert_transfer(call);
    spmd_make(call, OP_FENCE, NULL, OPERANDS(spmd_make_world(call)));
    struct spmd_value *operands[3];
    operands[0] = spmd_make_global_view(call, argument_with(call, ROLE_BUFFER), i64);
    operands[1] = target_of_call(call);
    operands[2] = spmd_make_cast(call, argument_with(call, ROLE_ELEMENT), i64);
    for (int i = 0; i < 2; i++) {
        spmd_begin_if(call, i ? adds : sets);
        spmd_make_remote(call, OP_ATOMIC, spmd_update_names[i ? UPDATE_ADD : UPDATE_SWAP], operands,
                         COUNT_OF(operands));
        spmd_end_region(call);
    }
}

/* ---- Atomics ---- */

static bool takes_update(const struct call *call)
{
    const struct number_type *type = call->row->detail;
    bool only_moves = call->row->kind == OP_ATOMIC && choice_of(call) >= UPDATE_SWAP;
    return type->kind <= NUMBER_UNSIGNED ||
           (only_moves && type->kind == NUMBER_FLOAT && type->width <= 64);
}

/* Without a value, an addition adds 1. The expected value is the argument `h`. */
static void convert_atomic(struct call *call)
{
    call->is_unfit |= !takes_update(call);
    const struct spmd_type *element = element_of_call(call);
    struct spmd_value *expected = argument_with(call, ROLE_CODE);
    struct spmd_value *value = argument_with(call, ROLE_ELEMENT);
    struct spmd_value *operands[4];
    uint32_t count = 0;
    operands[count++] = spmd_make_global_view(call, argument_with(call, ROLE_REMOTE), element);
    operands[count++] = target_of_call(call);
    if (expected)
        operands[count++] = spmd_make_cast(call, expected, element);
    if (value)
        operands[count++] = spmd_make_cast(call, value, element);
    else if (choice_of(call) == UPDATE_ADD)
        operands[count++] = spmd_make_number(call, element, 1);
    else
        operands[count++] = spmd_build_value(&call->builder, OP_LLVM_ZERO, element, NULL, 0);
    call->returned =
        spmd_make_remote(call, call->row->kind,
                         expected ? NULL : spmd_update_names[choice_of(call)], operands, count);
    if (spmd_argument_for(call, '>', ROLE_ELEMENT))
        spmd_make_store(call, call->returned, call->arguments[0], 0);
}

static void convert_signal_fetch(struct call *call)
{
    struct spmd_value *operands[3];
    operands[0] = spmd_make_global_view(call, call->arguments[0], element_of_call(call));
    operands[1] = spmd_make_own_pe(call);
    operands[2] = spmd_make_i64(call, 0);
    call->returned = spmd_make_remote(call, OP_ATOMIC, spmd_update_names[UPDATE_FETCH], operands,
                                      COUNT_OF(operands));
}

enum {
    TYPED = FORM_TYPED | FORM_CONTEXT,
    ELEMENTS = TYPED | FORM_SIZED,
    ANY_DATA = ELEMENTS | FORM_BYTES,
};

#define ROW(name, kind, words, convert, flags)                                                     \
    {                                                                                              \
        (name), (kind), (words), NULL, (convert), (flags), NULL                                    \
    }
#define ATOMIC(name, words, update)                                                                \
    ROW("atomic_" name, OP_ATOMIC, words, convert_atomic, TYPED | CHOICE(update))
#define FETCHING(name, words, update)                                                              \
    ATOMIC(name, words, update), ATOMIC(name "_nbi", ">E " words, update)
#define UPDATING(name, words, update)                                                              \
    ATOMIC(name, words, update), FETCHING("fetch_" name, words, update)
#define OLD_ATOMIC(name, words, update)                                                            \
    ROW(name, OP_ATOMIC, words, convert_atomic, FORM_TYPED | CHOICE(update))

static const struct call_row rows[] = {
    ROW("fence", OP_FENCE, "", spmd_make_quiet, FORM_PLAIN | FORM_CONTEXT),
    ROW("quiet", OP_QUIET, "", spmd_make_quiet, FORM_PLAIN | FORM_CONTEXT),
    ROW("p", OP_REMOTE_STORE, "X E p", convert_element, TYPED),
    ROW("g", OP_REMOTE_LOAD, "X p", convert_element, TYPED),
    ROW("put", OP_PUT, "X s n p", convert_transfer, ANY_DATA),
    ROW("put_nbi", OP_PUT, "X s n p", convert_transfer, ANY_DATA),
    ROW("iput", OP_PUT, "X s M y n p", convert_transfer, ELEMENTS),
    ROW("get", OP_GET, "r X n p", convert_transfer, ANY_DATA),
    ROW("get_nbi", OP_GET, "r X n p", convert_transfer, ANY_DATA),
    ROW("iget", OP_GET, "r X M y n p", convert_transfer, ELEMENTS),
    ROW("put_signal", OP_PUT, "X s n B E t p", convert_signal, ANY_DATA),
    ROW("put_signal_nbi", OP_PUT, "X s n B E t p", convert_signal, ANY_DATA),
    ROW("signal_fetch", OP_ATOMIC, "X", convert_signal_fetch, FORM_PLAIN),
    ATOMIC("set", "X E p", UPDATE_SWAP),
    FETCHING("fetch", "X p", UPDATE_FETCH),
    FETCHING("swap", "X E p", UPDATE_SWAP),
    UPDATING("inc", "X p", UPDATE_ADD),
    UPDATING("add", "X E p", UPDATE_ADD),
    UPDATING("and", "X E p", UPDATE_AND),
    UPDATING("or", "X E p", UPDATE_OR),
    UPDATING("xor", "X E p", UPDATE_XOR),
    ROW("atomic_compare_swap", OP_COMPARE_SWAP, "X h E p", convert_atomic, TYPED),
    ROW("atomic_compare_swap_nbi", OP_COMPARE_SWAP, ">E X h E p", convert_atomic, TYPED),
    ROW("cswap", OP_COMPARE_SWAP, "X h E p", convert_atomic, FORM_TYPED),
    ROW("swap", OP_ATOMIC, "X E p", convert_atomic, FORM_PLAIN | FORM_TYPED | CHOICE(UPDATE_SWAP)),
    OLD_ATOMIC("set", "X E p", UPDATE_SWAP),
    OLD_ATOMIC("fetch", "X p", UPDATE_FETCH),
    OLD_ATOMIC("inc", "X p", UPDATE_ADD),
    OLD_ATOMIC("finc", "X p", UPDATE_ADD),
    OLD_ATOMIC("add", "X E p", UPDATE_ADD),
    OLD_ATOMIC("fadd", "X E p", UPDATE_ADD),
};

const struct shmem_family spmd_shmem_accesses = {rows, COUNT_OF(rows)};
