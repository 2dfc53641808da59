/* OpenSHMEM: waiting for a process's own memory to change, and locks. */
#include "ir/global_memory.h"
#include "transforms/calls/shmem_calls.h"

/* ---- Waits and tests. The comparison is the argument `K`; without it they wait for a change. */

/* Makes a waitUntil or testUntil for each comparison that the call may ask for. */
static struct spmd_value *make_watch(struct call *call, enum op_kind kind,
                                     struct spmd_value *address, struct spmd_value *bound)
{
    const struct number_type *type = call->row->detail;
    const int32_t *codes = shmem_state_of(call)->vendor->comparisons;
    struct spmd_value *code = argument_with(call, ROLE_KEY);
    call->is_unfit |= code && shmem_state_of(call)->is_vendor_guessed;
    code = code ? code : spmd_make_i32(call, codes[CMP_NE]);
    call->is_unfit |= type->kind > NUMBER_UNSIGNED;
    struct spmd_value *view = spmd_make_global_view(call, address, element_of_call(call));
    bound = spmd_make_cast(call, bound, element_of_call(call));
    struct spmd_value *is_known = spmd_make_number(call, call_integer(call, 1), 0);
    struct spmd_value *holds = kind == OP_TEST_UNTIL ? spmd_make_local(call, is_known) : NULL;
    for (int i = 0; i < SHMEM_COMPARISONS; i++) {
        int predicate = type->kind == NUMBER_UNSIGNED && i >= CMP_SLT ? i + CMP_ULT - CMP_SLT : i;
        struct spmd_value *is_meant = spmd_make_compare_with(call, CMP_EQ, code, codes[i]);
        is_known = spmd_make_binary(call, OP_ORI, is_known, is_meant);
        spmd_begin_if(call, is_meant);
        struct spmd_value *result =
            spmd_make_remote(call, kind, spmd_comparison_names[predicate], OPERANDS(view, bound));
        if (holds)
            spmd_write_local(call, holds, result);
        spmd_end_region(call);
    }
    spmd_make_require(call, is_known, "the comparison is unknown");
    return holds ? spmd_read_local(call, holds) : NULL;
}

static void convert_one(struct call *call)
{
    call->returned =
        make_watch(call, call->row->kind, call->arguments[0], argument_with(call, ROLE_ELEMENT));
}

static void convert_signal_wait(struct call *call)
{
    static const struct number_type signal = {"uint64", NUMBER_UNSIGNED, 64};
    struct call_row row = *call->row;
    row.detail = &signal;
    call->row = spmd_copy(call->conversion->arena, &row, sizeof row);
    convert_one(call);
    call->returned = spmd_make_load(call, element_of_call(call), call->arguments[0], 0);
}

/* Opens a loop over the variables, and in it a region for those that the array `A` does not
 * exclude. Returns the index. */
static struct spmd_value *begin_included(struct call *call)
{
    const struct spmd_type *i32 = call_integer(call, 32);
    struct spmd_value *excluded = argument_with(call, ROLE_INTEGERS);
    struct spmd_value *index = spmd_begin_loop(call, argument_with(call, ROLE_COUNT));
    struct spmd_value *status = spmd_make_local(call, spmd_make_i32(call, 0));
    spmd_begin_if(call, spmd_make_compare_with(call, CMP_NE, excluded, 0));
    struct spmd_value *entry = spmd_make_element(call, excluded, index, i32->size);
    spmd_write_local(call, status, spmd_make_load(call, i32, entry, 0));
    spmd_end_region(call);
    spmd_begin_if(call, spmd_make_compare_with(call, CMP_EQ, spmd_read_local(call, status), 0));
    return index;
}

static void end_included(struct call *call)
{
    spmd_end_region(call);
    spmd_end_region(call);
}

/* Compares with the argument `E`, or with an element of the array `s`. */
static struct spmd_value *make_watch_at(struct call *call, enum op_kind kind,
                                        struct spmd_value *index)
{
    const struct spmd_type *element = element_of_call(call);
    struct spmd_value *bound = argument_with(call, ROLE_ELEMENT);
    if (!bound) {
        bound = spmd_make_element(call, argument_with(call, ROLE_SEND), index, element->size);
        bound = spmd_make_load(call, element, bound, 0);
    }
    return make_watch(call, kind, spmd_make_element(call, call->arguments[0], index, element->size),
                      bound);
}

static void convert_all(struct call *call)
{
    struct spmd_value *all = spmd_make_local(call, spmd_make_i32(call, 1));
    struct spmd_value *holds = make_watch_at(call, call->row->kind, begin_included(call));
    if (holds)
        spmd_write_local(call, all,
                         spmd_make_binary(call, OP_ANDI, spmd_read_local(call, all), holds));
    end_included(call);
    call->returned = spmd_read_local(call, all);
}

/* Of the index found so far, or -1, and a new one: the first from `start` on, going round. */
static struct spmd_value *make_nearer(struct call *call, struct spmd_value *start,
                                      struct spmd_value *found, struct spmd_value *index)
{
    struct spmd_value *distance = spmd_make_binary(call, OP_SUBI, index, start);
    struct spmd_value *is_nearer =
        spmd_make_compare(call, CMP_ULT, distance, spmd_make_binary(call, OP_SUBI, found, start));
    is_nearer =
        spmd_make_binary(call, OP_ORI, is_nearer, spmd_make_compare_with(call, CMP_EQ, found, -1));
    return spmd_make_select(call, is_nearer, index, found);
}

/* With a `start`, gives the index of one variable that compares so, or SIZE_MAX. Otherwise counts
 * them all, and puts their indices in the array `I`. A wait repeats that, unless all are excluded.
 */
static struct spmd_value *make_search(struct call *call, struct spmd_value *start)
{
    const struct spmd_type *i1 = call_integer(call, 1);
    const struct spmd_type *i64 = call_integer(call, 64);
    bool waits = call->row->kind == OP_WAIT_UNTIL;
    int64_t none = start ? -1 : 0;
    struct spmd_value *found = spmd_make_local(call, spmd_make_i64(call, none));
    struct spmd_value *has_any = spmd_make_local(call, spmd_make_number(call, i1, 0));
    if (waits)
        spmd_begin_repeat(call);
    struct spmd_value *index = begin_included(call);
    spmd_write_local(call, has_any, spmd_make_number(call, i1, 1));
    spmd_begin_if(call, make_watch_at(call, OP_TEST_UNTIL, index));
    struct spmd_value *so_far = spmd_read_local(call, found);
    index = spmd_make_cast(call, index, i64);
    if (!start)
        spmd_make_store(
            call, index,
            spmd_make_element(call, argument_with(call, ROLE_INDICES), so_far, i64->size), 0);
    spmd_write_local(call, found,
                     start ? make_nearer(call, start, so_far, index)
                           : spmd_make_binary_with(call, OP_ADDI, so_far, 1));
    spmd_end_region(call);
    end_included(call);
    if (waits) {
        struct spmd_value *has_none =
            spmd_make_compare_with(call, CMP_EQ, spmd_read_local(call, found), none);
        spmd_end_repeat(call,
                        spmd_make_binary(call, OP_ANDI, has_none, spmd_read_local(call, has_any)));
    }
    return spmd_read_local(call, found);
}

static void convert_some(struct call *call)
{
    call->returned = make_search(call, NULL);
}

/* A series of calls must give every index in the end, so each starts behind the last answer. */
static void convert_any(struct call *call)
{
    const struct spmd_type *i64 = call_integer(call, 64);
    struct spmd_value *next = spmd_make_private_global(
        call, spmd_format(call->conversion->arena, "shmem.next_index.%u", call->op->id), i64);
    call->returned = make_search(call, spmd_make_load(call, i64, next, 0));
    spmd_make_store(call, spmd_make_binary_with(call, OP_ADDI, call->returned, 1), next, 0);
}

/* ---- Locks ----
 *
 * The queue lock of Mellor-Crummey and Scott, in the two halves of the program's `long`. On process
 * 0 the first names the last in the queue. On each process the second names its successor, and has
 * its sign bit set when the lock is handed over. A name is a rank plus 1. */

struct lock {
    struct spmd_value *last;
    struct spmd_value *node;
    struct spmd_value *rank;
    struct spmd_value *name;
    struct spmd_value *zero;
};

static struct lock open_lock(struct call *call)
{
    const struct spmd_type *i32 = call_integer(call, 32);
    struct lock lock;
    lock.last = spmd_make_global_view(call, call->arguments[0], i32);
    lock.node = spmd_make_global_view(
        call, spmd_make_element(call, call->arguments[0], spmd_make_i64(call, 1), i32->size), i32);
    lock.rank = spmd_make_own_pe(call);
    lock.name = spmd_make_binary_with(call, OP_ADDI, lock.rank, 1);
    lock.zero = spmd_make_i32(call, 0);
    return lock;
}

static struct spmd_value *make_update(struct call *call, enum atomic_update update,
                                      struct spmd_value *view, struct spmd_value *rank,
                                      struct spmd_value *value)
{
    return spmd_make_remote(call, OP_ATOMIC, spmd_update_names[update],
                            OPERANDS(view, rank, value));
}

static void convert_set_lock(struct call *call)
{
    struct lock lock = open_lock(call);
    struct spmd_value *previous = make_update(call, UPDATE_SWAP, lock.last, lock.zero, lock.name);
    spmd_begin_if(call, spmd_make_compare(call, CMP_NE, previous, lock.zero));
    make_update(call, UPDATE_OR, lock.node, spmd_make_binary_with(call, OP_SUBI, previous, 1),
                lock.name);
    spmd_make_remote(call, OP_WAIT_UNTIL, spmd_comparison_names[CMP_SLT],
                     OPERANDS(lock.node, lock.zero));
    make_update(call, UPDATE_AND, lock.node, lock.rank, spmd_make_i32(call, INT32_MAX));
    spmd_end_region(call);
}

static void convert_test_lock(struct call *call)
{
    struct lock lock = open_lock(call);
    struct spmd_value *last = spmd_make_remote(
        call, OP_COMPARE_SWAP, NULL, OPERANDS(lock.last, lock.zero, lock.zero, lock.name));
    call->returned = spmd_make_compare(call, CMP_NE, last, lock.zero);
}

static void convert_clear_lock(struct call *call)
{
    struct lock lock = open_lock(call);
    spmd_make_quiet(call);
    struct spmd_value *last = spmd_make_remote(
        call, OP_COMPARE_SWAP, NULL, OPERANDS(lock.last, lock.zero, lock.name, lock.zero));
    spmd_make_require(call, spmd_make_compare(call, CMP_NE, last, lock.zero),
                      "the lock is not set");
    spmd_begin_if(call, spmd_make_compare(call, CMP_NE, last, lock.name));
    spmd_make_remote(call, OP_WAIT_UNTIL, spmd_comparison_names[CMP_NE],
                     OPERANDS(lock.node, lock.zero));
    struct spmd_value *next = make_update(call, UPDATE_SWAP, lock.node, lock.rank, lock.zero);
    next = spmd_make_binary_with(call, OP_SUBI, next, 1);
    make_update(call, UPDATE_OR, lock.node, next, spmd_make_i32(call, INT32_MIN));
    spmd_end_region(call);
}

#define ROW(name, kind, words, convert, forms)                                                     \
    {                                                                                              \
        (name), (kind), (words), NULL, (convert), (forms), NULL                                    \
    }
#define ON_ARRAY(name, kind, words, convert)                                                       \
    ROW(name, kind, "X n " words " K E", convert, FORM_TYPED),                                     \
        ROW(name "_vector", kind, "X n " words " K s", convert, FORM_TYPED)

static const struct call_row rows[] = {
    ROW("wait", OP_WAIT_UNTIL, "X E", convert_one, FORM_PLAIN | FORM_TYPED),
    ROW("wait_until", OP_WAIT_UNTIL, "X K E", convert_one, FORM_PLAIN | FORM_TYPED),
    ROW("test", OP_TEST_UNTIL, "X K E", convert_one, FORM_TYPED),
    ROW("signal_wait_until", OP_WAIT_UNTIL, "X K E", convert_signal_wait, FORM_PLAIN),
    ON_ARRAY("wait_until_all", OP_WAIT_UNTIL, "A", convert_all),
    ON_ARRAY("wait_until_any", OP_WAIT_UNTIL, "A", convert_any),
    ON_ARRAY("wait_until_some", OP_WAIT_UNTIL, "I A", convert_some),
    ON_ARRAY("test_all", OP_TEST_UNTIL, "A", convert_all),
    ON_ARRAY("test_any", OP_TEST_UNTIL, "A", convert_any),
    ON_ARRAY("test_some", OP_TEST_UNTIL, "I A", convert_some),
    ROW("set_lock", OP_ATOMIC, "X", convert_set_lock, FORM_PLAIN),
    ROW("test_lock", OP_COMPARE_SWAP, "X", convert_test_lock, FORM_PLAIN),
    ROW("clear_lock", OP_COMPARE_SWAP, "X", convert_clear_lock, FORM_PLAIN),
};

const struct shmem_family spmd_shmem_waits = {rows, COUNT_OF(rows)};
