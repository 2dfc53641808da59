/* Strings and streams of the C++ library. Each is taken to keep its characters and its state in an
 * object of its own, which its first word points to; its second word stands for its length. */
#include "analyses/libraries/calls.h"
#include "support/symbols.h"

enum {
    WORD_OF_DATA,
    WORD_OF_LENGTH,
    WORD_OF_SECOND_BASE, /* Where the output half of an iostream starts. */
};

/* Whether the pointer is to std::cout or its like, whose state may always differ. */
static bool is_standard_stream(const struct expr *address)
{
    for (uint32_t i = 0; i < target_count(address->targets); i++) {
        const struct spmd_op *global = address->targets->items[i].object->op;
        if (!global || !spmd_matches_pattern("_ZSt?c*", spmd_symbol_name(global)->text))
            return false;
    }
    return true;
}

struct expr *spmd_data_of_object(const struct library_call *call, uint32_t index)
{
    return spmd_load(&call->flow->memory,
                     word_at(call, argument_address(call, index), WORD_OF_DATA));
}

struct expr *spmd_read_cxx_object(const struct library_call *call, uint32_t index)
{
    struct flow *flow = call->flow;
    struct expr *address = argument_address(call, index);
    if (is_standard_stream(address))
        return spmd_seed_expr(flow->pool, SEED_EXTERNAL, call->op, 0, NULL);
    struct expr *length = spmd_load(&flow->memory, word_at(call, address, WORD_OF_LENGTH));
    return function_of(call, 0, length,
                       spmd_load(&flow->memory, text_from(call, spmd_data_of_object(call, index))),
                       NULL);
}

void spmd_write_cxx_object(const struct library_call *call, uint32_t index, char letter)
{
    struct flow *flow = call->flow;
    struct expr *address = argument_address(call, index);
    /* What is moved from is left empty. */
    struct expr *value =
        letter == 'm' ? spmd_integer_expr(flow->pool, 0, 0) : call_output(call, index + 1);
    if (is_standard_stream(address))
        return;
    if (letter == 'z') {
        spmd_free_object(flow, spmd_data_of_object(call, index));
        return;
    }
    if (letter == 'S') {
        struct expr *data = spmd_allocate_object(flow, call->op, NULL, value);
        spmd_store(&flow->memory, word_at(call, address, WORD_OF_DATA), data);
        spmd_store(&flow->memory, word_at(call, address, WORD_OF_SECOND_BASE), data);
    } else {
        struct access data = text_from(call, spmd_data_of_object(call, index));
        if (spmd_sole_object(&flow->memory, data.address))
            data.extent = NULL;
        spmd_store(&flow->memory, data, value);
    }
    /* An 'n' right after a string is its new length. */
    bool is_sized = index + 1 < call->count && letter_of(call, index + 1) == 'n';
    spmd_store(&flow->memory, word_at(call, address, WORD_OF_LENGTH),
               is_sized ? call->bytes : value);
}
