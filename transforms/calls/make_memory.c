#include "transforms/calls/make.h"

#include "ir/query.h"

enum {
    MOST_VIEWS = 16,
    MOST_UNROLLED = 8,
    MOST_ON_STACK = 256, /* Elements of a temporary. */
};

static bool allocates(const struct spmd_op *op)
{
    static const char *const allocators[] = {"malloc", "calloc", "_Znwm", "_Znam"};
    for (size_t i = 0; op_has_trait(op, CALLS) && i < COUNT_OF(allocators); i++)
        if (string_is(spmd_referenced_name(op), allocators[i]))
            return true;
    return op->kind == OP_ALLOCA || op->kind == OP_LLVM_ALLOCA || op->kind == OP_ALLOC;
}

const struct spmd_op *spmd_object_of(const struct spmd_value *address)
{
    const struct spmd_op *op = defining_op(address);
    for (int i = 0; op && op_has_trait(op, VIEW) && i < MOST_VIEWS; i++)
        op = defining_op(op_operand(op, 0));
    bool is_object =
        op && (allocates(op) || op->kind == OP_GET_GLOBAL || op->kind == OP_LLVM_ADDRESSOF);
    return is_object ? op : NULL;
}

/* ---- The program's memory ---- */

struct spmd_value *spmd_make_element(struct call *call, struct spmd_value *address,
                                     struct spmd_value *index, int64_t size)
{
    struct spmd_context *context = call->context;
    struct spmd_value *pointer = spmd_make_pointer(call, address);
    struct spmd_value *bytes = spmd_make_binary_with(
        call, OP_MULI, spmd_make_cast(call, index, call_integer(call, 64)), size);
    int64_t offset = 0;
    bool is_constant = spmd_known_number(bytes, &offset) && offset >= 0 && offset <= INT32_MAX;
    if (is_constant && !offset)
        return pointer;
    if (!is_constant)
        offset = INT32_MIN;
    struct spmd_value *operands[] = {pointer, bytes};
    struct spmd_value *element =
        spmd_build_value(&call->builder, OP_LLVM_GEP, pointer->type, operands, is_constant ? 1 : 2);
    spmd_set_attr(call->builder.module, element->op, "elem_type",
                  spmd_type_attr(context, call_integer(call, 8)));
    spmd_set_attr(call->builder.module, element->op, "rawConstantIndices",
                  spmd_dense_array_attr(context, call_integer(call, 32), &offset, 1));
    return element;
}

static struct spmd_value *pointer_at(struct call *call, struct spmd_value *address, int64_t offset)
{
    return spmd_make_element(call, address, spmd_make_number(call, call_integer(call, 64), offset),
                             1);
}

/* Whether to access the first element as the memref's type says, so that it can be promoted. */
static bool is_first_element(const struct spmd_value *address, const struct spmd_type *type,
                             int64_t offset)
{
    const struct spmd_type *memref = address->type;
    return !offset && memref->kind == TYPE_MEMREF && memref->rank == 1 &&
           (memref->element == type || (type_is_buffer(memref->element) && type_is_buffer(type)));
}

static struct spmd_value *first_index(struct call *call)
{
    return spmd_make_number(call, spmd_index_type(call->context), 0);
}

struct spmd_value *spmd_make_load(struct call *call, const struct spmd_type *type,
                                  struct spmd_value *address, int64_t offset)
{
    if (is_first_element(address, type, offset))
        return spmd_make_cast(call, spmd_make_get(call, address, first_index(call)), type);
    struct spmd_value *pointer = pointer_at(call, address, offset);
    return spmd_build_value(&call->builder, OP_LLVM_LOAD, type, &pointer, 1);
}

void spmd_make_store(struct call *call, struct spmd_value *value, struct spmd_value *address,
                     int64_t offset)
{
    if (is_first_element(address, value->type, offset)) {
        value = spmd_make_cast(call, value, address->type->element);
        spmd_make_set(call, address, first_index(call), value);
        return;
    }
    struct spmd_value *operands[] = {value, pointer_at(call, address, offset)};
    spmd_build(&call->builder, OP_LLVM_STORE,
               &(struct op_parts){.operands = operands, .operand_count = COUNT_OF(operands)});
}

void spmd_require_address(struct call *call, uint32_t argument)
{
    struct spmd_value *pointer = spmd_make_pointer(call, call->arguments[argument]);
    if (!spmd_object_of(pointer))
        spmd_make_require(
            call, spmd_make_compare_with(call, CMP_NE, pointer, 0),
            spmd_format(call->conversion->arena, "argument %u is a null pointer", argument + 1));
}

void spmd_make_answer(struct call *call, uint32_t argument, struct spmd_value *value)
{
    spmd_require_address(call, argument);
    spmd_make_store(call, value, call->arguments[argument], 0);
}

static const struct spmd_op *declare(struct call *call, const struct spmd_string *name,
                                     const struct spmd_type *result,
                                     struct spmd_value *const *arguments, uint32_t count)
{
    struct spmd_context *context = call->context;
    struct ir_builder builder = call->builder;
    builder.block = module_body(builder.module);
    builder.before = NULL;
    const struct spmd_type *members[MAX_CALL_ARGUMENTS + 1];
    for (uint32_t i = 0; i < count; i++)
        members[i] = arguments[i]->type;
    members[count] = result;
    const struct spmd_type type = {TYPE_FUNCTION, .members = members,
                                   .member_count = count + (result != NULL),
                                   .result_count = result != NULL};
    struct spmd_op *function = spmd_build(&builder, OP_FUNC, &(struct op_parts){.region_count = 1});
    spmd_set_attr(builder.module, function, "function_type",
                  spmd_type_attr(context, spmd_intern_type(context, &type)));
    spmd_set_attr(builder.module, function, "sym_name", spmd_string_attr(context, name));
    spmd_set_attr(builder.module, function, "sym_visibility",
                  spmd_string_attr(context, intern_string(context, "private")));
    spmd_index_symbols(builder.module);
    return function;
}

struct spmd_value *spmd_make_call_with(struct call *call, const char *name,
                                       const struct spmd_type *result,
                                       struct spmd_value *const *arguments, uint32_t count)
{
    const struct spmd_string *symbol = intern_string(call->context, name);
    const struct spmd_op *callee = spmd_find_symbol(call->builder.module, symbol);
    if (!callee)
        callee = declare(call, symbol, result, arguments, count);
    const struct spmd_type *type = op_is_function(callee) ? function_type(callee) : NULL;
    uint32_t result_count = result ? 1 : 0;
    if (!type || type->is_variadic || type_input_count(type) != count ||
        type->result_count != result_count)
        return spmd_misfit(call, result ? result : call_integer(call, 1));
    struct spmd_value *operands[MAX_CALL_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = spmd_make_cast(call, arguments[i], type->members[i]);
    struct op_parts parts = {operands, count, type->members + count, result_count,
                             .attributes =
                                 spmd_with_entry(call->context, NULL, "callee",
                                                 spmd_symbol_attr(call->context, symbol))};
    const struct spmd_op *op =
        spmd_build(&call->builder, callee->kind == OP_FUNC ? OP_CALL : OP_LLVM_CALL, &parts);
    return result ? spmd_make_cast(call, op_result(op, 0), result) : NULL;
}

/* ---- Temporaries ---- */

static bool owns_stack(const struct spmd_op *op)
{
    return op_has_trait(op, ISOLATED) || op->kind == OP_PARALLEL || op->kind == OP_SECTIONS ||
           op->kind == OP_SPAWN || op->kind == OP_UNKNOWN;
}

/* Where stack memory is taken once, however often the call runs. Each thread needs its own. */
static struct spmd_block *stack_block(const struct call *call)
{
    struct ancestor_search *owners = &call->conversion->stack_owners;
    owners->arena = call->conversion->arena;
    owners->is_wanted = owns_stack;
    return spmd_find_outer_block(owners, call->op)->region->first;
}

struct spmd_value *spmd_make_temporary(struct call *call, const struct spmd_type *element,
                                       struct spmd_value *count)
{
    struct spmd_context *context = call->context;
    struct ir_builder builder = call->builder;
    struct spmd_value *size = spmd_make_cast(call, spmd_make_binary_with(call, OP_MAXSI, count, 1),
                                             spmd_index_type(context));
    int64_t length = 0;
    bool is_on_stack = spmd_known_number(size, &length) && length <= MOST_ON_STACK;
    if (is_on_stack) {
        builder.block = stack_block(call);
        builder.before = builder.block->first;
    } else {
        length = DYNAMIC;
    }
    const struct spmd_type *type = spmd_intern_type(
        context, &(struct spmd_type){TYPE_MEMREF, .rank = 1, .element = element, .shape = &length});
    struct spmd_value *temporary =
        spmd_build_value(&builder, is_on_stack ? OP_ALLOCA : OP_ALLOC, type, &size, !is_on_stack);
    const int64_t segments[] = {!is_on_stack, 0};
    spmd_set_attr(builder.module, temporary->op, "operandSegmentSizes",
                  spmd_dense_array_attr(context, call_integer(call, 32), segments, 2));
    PUSH(call->conversion->arena, call->conversion->leftovers, temporary->op);
    return temporary;
}

void spmd_release_temporary(struct call *call, struct spmd_value *temporary)
{
    if (temporary->op->kind == OP_ALLOC)
        spmd_build(&call->builder, OP_DEALLOC,
                   &(struct op_parts){.operands = &temporary, .operand_count = 1});
}

struct spmd_value *spmd_make_get(struct call *call, struct spmd_value *temporary,
                                 struct spmd_value *index)
{
    index = spmd_make_cast(call, index, spmd_index_type(call->context));
    return spmd_build_value(&call->builder, OP_LOAD, temporary->type->element,
                            OPERANDS(temporary, index));
}

void spmd_make_set(struct call *call, struct spmd_value *temporary, struct spmd_value *index,
                   struct spmd_value *value)
{
    struct spmd_value *operands[] = {value, temporary,
                                     spmd_make_cast(call, index, spmd_index_type(call->context))};
    spmd_build(&call->builder, OP_STORE,
               &(struct op_parts){.operands = operands, .operand_count = COUNT_OF(operands)});
}

/* ---- Control flow ---- */

static struct spmd_block *enter(struct call *call, enum op_kind kind, const struct op_parts *parts)
{
    struct spmd_op *op = spmd_build(&call->builder, kind, parts);
    struct spmd_block *body = spmd_create_block(call->builder.module);
    spmd_append_block(op_region(op, 0), body);
    call->builder.block = body;
    call->builder.before = NULL;
    return body;
}

void spmd_begin_if(struct call *call, struct spmd_value *condition)
{
    enter(call, OP_IF, &(struct op_parts){&condition, 1, .region_count = 2});
}

struct spmd_value *spmd_begin_loop(struct call *call, struct spmd_value *count)
{
    const struct spmd_type *index = spmd_index_type(call->context);
    struct spmd_value *bounds[3];
    bounds[0] = first_index(call);
    bounds[1] = spmd_make_cast(call, count, index);
    bounds[2] = spmd_make_number(call, index, 1);
    struct spmd_block *body =
        enter(call, OP_FOR, &(struct op_parts){bounds, COUNT_OF(bounds), .region_count = 1});
    return spmd_add_argument(call->builder.module, body, index);
}

void spmd_end_region(struct call *call)
{
    struct spmd_block *body = call->builder.block;
    struct spmd_op *op = body->region->op;
    int64_t holds = 0;
    bool is_decided = op->kind == OP_IF && spmd_known_number(op_operand(op, 0), &holds);
    if (!is_decided)
        spmd_build(&call->builder, OP_YIELD, &(struct op_parts){0});
    call->builder.block = op->block;
    call->builder.before = op->next;
    while (is_decided && holds && body->first) {
        struct spmd_op *inner = body->first;
        spmd_detach_op(inner);
        spmd_insert_op(op->block, op, inner);
    }
    if (is_decided)
        spmd_erase_op(op);
}

void spmd_make_each(struct call *call, struct spmd_value *count, loop_body *body, const void *data)
{
    int64_t known = 0;
    if (spmd_known_number(count, &known) && known <= MOST_UNROLLED) {
        for (int64_t i = 0; i < known; i++)
            body(call, spmd_make_number(call, spmd_index_type(call->context), i), data);
        return;
    }
    body(call, spmd_begin_loop(call, count), data);
    spmd_end_region(call);
}
