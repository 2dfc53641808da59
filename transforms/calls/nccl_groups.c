/* NCCL's groups, which last from one call to another through any loops and functions. The program
 * gets a count of open groups, and a list of the operations that the outermost one will wait for.
 */
#include "transforms/calls/nccl_calls.h"

/* The offsets in an entry of the list. The last four are a `struct average`. */
enum {
    ENTRY_NEXT = 0,
    ENTRY_REQUEST = 8,
    ENTRY_ADDRESS = 16,
    ENTRY_COUNT = 24,
    ENTRY_TYPE = 32,
    ENTRY_DIVISOR = 36,
    ENTRY_SIZE = 40,
};

static struct spmd_value *depth_address(struct call *call)
{
    return spmd_make_private_global(call, "nccl.open_groups", call_integer(call, 32));
}

static struct spmd_value *list_address(struct call *call)
{
    return spmd_make_private_global(call, "nccl.grouped", spmd_pointer_type(call->context));
}

static const struct spmd_type *entry_type(struct call *call)
{
    const int64_t words = ENTRY_SIZE / 8;
    struct spmd_type type = {TYPE_MEMREF, .rank = 1, .element = call_integer(call, 64),
                             .shape = &words};
    return spmd_intern_type(call->context, &type);
}

static unsigned depths_at(const struct call *call)
{
    const struct nccl_state *state = call->conversion->state;
    return state->depths && state->depths[call->op->id] ? state->depths[call->op->id]
                                                        : OUTSIDE_GROUPS;
}

bool spmd_is_always_grouped(const struct call *call)
{
    return !(depths_at(call) & OUTSIDE_GROUPS);
}

/* Whether just so many groups are open. A constant where that is known. */
static struct spmd_value *has_depth(struct call *call, unsigned depth)
{
    unsigned depths = depths_at(call);
    if (depths == 1U << depth || !(depths >> depth & 1))
        return spmd_make_number(call, call_integer(call, 1), depths >> depth & 1);
    struct spmd_value *open = spmd_make_load(call, call_integer(call, 32), depth_address(call), 0);
    return spmd_make_compare_with(call, CMP_EQ, open, depth);
}

static struct spmd_value *negate(struct call *call, struct spmd_value *condition)
{
    return spmd_make_binary_with(call, OP_XORI, condition, -1);
}

static void add_entry(struct call *call, struct spmd_value *request, const struct average *average)
{
    const struct nccl_state *state = call->conversion->state;
    struct spmd_value *block =
        spmd_build_value(&call->builder, OP_ALLOC, entry_type(call), NULL, 0);
    spmd_set_attr(
        call->builder.module, block->op, "operandSegmentSizes",
        spmd_dense_array_attr(call->context, call_integer(call, 32), (int64_t[]){0, 0}, 2));
    struct spmd_value *entry = spmd_make_pointer(call, block);
    struct spmd_value *list = list_address(call);
    spmd_make_store(call, spmd_make_load(call, entry->type, list, 0), entry, ENTRY_NEXT);
    spmd_make_store(call, request, entry, ENTRY_REQUEST);
    spmd_make_store(call, entry, list, 0);
    if (!state->may_average)
        return;
    struct average none = {entry, spmd_make_i64(call, 0), NULL, NULL};
    none.type = none.divisor = spmd_make_i32(call, 0);
    average = average ? average : &none;
    spmd_make_store(call, average->address, entry, ENTRY_ADDRESS);
    spmd_make_store(call, average->count, entry, ENTRY_COUNT);
    spmd_make_store(call, average->type, entry, ENTRY_TYPE);
    spmd_make_store(call, average->divisor, entry, ENTRY_DIVISOR);
}

void spmd_launch_nccl(struct call *call, const struct average *average)
{
    struct spmd_value *is_alone = has_depth(call, 0);
    spmd_begin_if(call, is_alone);
    spmd_convert_row(call);
    if (average)
        spmd_make_average(call, average);
    spmd_end_region(call);
    if (depths_at(call) == OUTSIDE_GROUPS)
        return;
    spmd_begin_if(call, negate(call, is_alone));
    spmd_set_call_flag(call, "isBlocking", false);
    add_entry(call, op_result(spmd_convert_row(call), 0), average);
    spmd_end_region(call);
}

static void change_depth(struct call *call, int change)
{
    struct spmd_value *address = depth_address(call);
    struct spmd_value *depth = spmd_make_load(call, call_integer(call, 32), address, 0);
    spmd_make_store(call, spmd_make_binary_with(call, OP_ADDI, depth, change), address, 0);
}

void spmd_convert_group_start(struct call *call)
{
    change_depth(call, 1);
}

static void finish_average(struct call *call, struct spmd_value *entry)
{
    struct average average;
    average.count = spmd_make_load(call, call_integer(call, 64), entry, ENTRY_COUNT);
    average.address = spmd_make_load(call, entry->type, entry, ENTRY_ADDRESS);
    average.type = spmd_make_load(call, call_integer(call, 32), entry, ENTRY_TYPE);
    average.divisor = spmd_make_load(call, call_integer(call, 32), entry, ENTRY_DIVISOR);
    spmd_make_average(call, &average);
}

static struct spmd_value *has_entries(struct call *call, struct spmd_value *list)
{
    return spmd_make_compare_with(call, CMP_NE, spmd_make_load(call, list->type, list, 0), 0);
}

static void finish_entries(struct call *call)
{
    const struct nccl_state *state = call->conversion->state;
    struct spmd_value *list = list_address(call);
    spmd_begin_if(call, has_entries(call, list));
    spmd_begin_repeat(call);
    struct spmd_value *entry = spmd_make_load(call, list->type, list, 0);
    struct spmd_value *request =
        spmd_make_load(call, spmd_handle_type(call->context, HANDLE_REQUEST), entry, ENTRY_REQUEST);
    spmd_make(call, OP_WAIT, NULL, OPERANDS(request));
    if (state->may_average)
        finish_average(call, entry);
    spmd_make_store(call, spmd_make_load(call, list->type, entry, ENTRY_NEXT), list, 0);
    struct spmd_value *block = spmd_make_cast(call, entry, entry_type(call));
    spmd_build(&call->builder, OP_DEALLOC, &(struct op_parts){&block, .operand_count = 1});
    spmd_end_repeat(call, has_entries(call, list));
    spmd_end_region(call);
}

void spmd_convert_group_end(struct call *call)
{
    spmd_make_require(call, negate(call, has_depth(call, 0)), "no group is open");
    struct spmd_value *is_outermost = has_depth(call, 1);
    change_depth(call, -1);
    spmd_begin_if(call, is_outermost);
    finish_entries(call);
    spmd_end_region(call);
}
