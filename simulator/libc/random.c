/* The random number generators of libc, with the sequences that glibc gives. */
#include "simulator/libc/library.h"

#include <math.h>

/* The state of `rand` is a ring of words, followed by a position in it. */
enum {
    RING_WORDS = 31,
    RING_BYTES = 4 * RING_WORDS,
    RING_LAG = 3,
    DISCARDED_DRAWS = 10 * RING_WORDS,
};

enum draw_kind {
    DRAW_REAL,
    DRAW_NATURAL,
    DRAW_SIGNED,
};

static bool uses_48_bits(const struct call *call)
{
    return call->callee->external->flags & RAND48;
}

/* No nearby seed gives a nearby number, so only doubt is worth passing on. */
static uint8_t keep_doubt(uint8_t mark)
{
    return is_doubtful(mark) ? mix_marks(mark, MARK_PLAIN) : MARK_PLAIN;
}

static struct cell word_of(struct cell state, int64_t index)
{
    return address_after(state, 4 * (int64_t)((uint64_t)index % RING_WORDS));
}

static void seed_ring(struct process *process, struct cell state, struct cell seed)
{
    uint32_t ring[RING_WORDS];
    int64_t word = sign_extend(seed.bits, 32) ? sign_extend(seed.bits, 32) : 1;
    for (size_t i = 0; i < RING_WORDS; i++) {
        ring[i] = (uint32_t)word;
        word = 16807 * (word % 127773) - 2836 * (word / 127773);
        word += word < 0 ? INT32_MAX : 0;
    }
    for (size_t i = 0; i < DISCARDED_DRAWS; i++)
        ring[(i + RING_LAG) % RING_WORDS] += ring[i % RING_WORDS];
    for (int64_t i = 0; i < RING_WORDS; i++)
        spmd_store_integer(process, word_of(state, i), 4, plain_cell(ring[i]));
    spmd_store_integer(process, address_after(state, RING_BYTES), 4,
                       make_cell(0, keep_doubt(seed.mark)));
    process->machine->steps += RING_WORDS;
}

/* Code that the machine does not see may seed a generator or draw from it. */
static void start_generator(struct call *call, struct cell state)
{
    struct process *process = call->process;
    if (!uses_48_bits(call))
        seed_ring(process, state, plain_cell(1));
    if (!is_searching(process))
        return;
    spmd_let_escape(process, state.bits);
    if (process->has_called_unknown || !process->machine->is_whole_program)
        spmd_blur(process, state, INT64_MAX, MARK_UNKNOWN);
}

static struct cell find_generator(struct call *call)
{
    return uses_48_bits(call) ? spmd_library_state(call, "=rand48", 8, start_generator)
                              : spmd_library_state(call, "=rand", RING_BYTES + 4, start_generator);
}

static void call_srand(struct call *call)
{
    seed_ring(call->process, find_generator(call), spmd_argument(call, 0));
}

static void call_rand(struct call *call)
{
    struct process *process = call->process;
    struct cell state = find_generator(call);
    struct cell position = spmd_load_integer(process, address_after(state, RING_BYTES), 4);
    struct cell front = spmd_load_integer(process, word_of(state, position.bits + RING_LAG), 4);
    struct cell rear = spmd_load_integer(process, word_of(state, position.bits), 4);
    uint32_t sum = (uint32_t)front.bits + (uint32_t)rear.bits;
    call->mark = mix_marks(position.mark, mix_marks(front.mark, rear.mark));
    spmd_store_integer(process, word_of(state, position.bits + RING_LAG), 4, plain_cell(sum));
    spmd_store_integer(process, address_after(state, RING_BYTES), 4,
                       make_cell((position.bits + 1) % RING_WORDS, call->mark));
    return_integer(call, sum >> 1);
}

static void call_srand48(struct call *call)
{
    struct cell seed = spmd_argument(call, 0);
    spmd_store_integer(
        call->process, find_generator(call), 8,
        make_cell((int64_t)(zero_extend(seed.bits, 32) << 16 | 0x330e), keep_doubt(seed.mark)));
}

static void call_rand48(struct call *call)
{
    struct cell state = find_generator(call);
    struct cell last = spmd_load_integer(call->process, state, 8);
    int64_t next =
        (int64_t)zero_extend((int64_t)((uint64_t)last.bits * UINT64_C(0x5deece66d) + 11), 48);
    call->mark = last.mark;
    spmd_store_integer(call->process, state, 8, make_cell(next, last.mark));
    return_integer(call, variant_of(call) == DRAW_REAL      ? bits_of_real(ldexp((double)next, -48))
                         : variant_of(call) == DRAW_NATURAL ? next >> 17
                                                            : sign_extend(next >> 16, 32));
}

static void call_rand_r(struct call *call)
{
    struct cell seed = spmd_load_integer(call->process, spmd_argument(call, 0), 4);
    uint32_t state = (uint32_t)seed.bits;
    uint32_t result = 0;
    for (int i = 0; i < 3; i++) {
        state = state * 1103515245 + 12345;
        result = result << 10 ^ (state >> 16) % (i ? 1024 : 2048);
    }
    call->mark = keep_doubt(seed.mark);
    spmd_store_integer(call->process, spmd_argument(call, 0), 4, make_cell(state, call->mark));
    return_integer(call, result);
}

/* These change how a generator works, so that no later seed makes it known again. */
static void call_replace_generator(struct call *call)
{
    struct cell state = find_generator(call);
    spmd_call_opaque(call);
    spmd_rely_on(call->process, MARK_UNKNOWN);
    spmd_blur(call->process, state, INT64_MAX, MARK_UNKNOWN);
}

const struct library_function spmd_random_functions[] = {
    {"srand", call_srand, 0, NULL},
    {"srandom", call_srand, 0, NULL},
    {"rand", call_rand, 0, NULL},
    {"random", call_rand, 0, NULL},
    {"rand_r", call_rand_r, 0, NULL},
    {"srand48", call_srand48, 0, NULL},
    {"drand48", call_rand48, DRAW_REAL, NULL},
    {"lrand48", call_rand48, DRAW_NATURAL, NULL},
    {"mrand48", call_rand48, DRAW_SIGNED, NULL},
    {"initstate", call_replace_generator, 0, NULL},
    {"setstate", call_replace_generator, 0, NULL},
    {"seed48", call_replace_generator, 0, NULL},
    {"lcong48", call_replace_generator, 0, NULL},
    {0},
};
