/* libFuzzer's entry points: for the pipeline if FUZZES_PIPELINE is 1, and else for reading. */
#include "mutate.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t limit, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);

enum {
    NOT_FOR_THE_CORPUS = -1,
    /* Reading is cheap beside the rest of the pipeline, so mutants are tried until one is valid. */
    ATTEMPTS = FUZZES_PIPELINE ? 12 : 1,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    if (FUZZES_PIPELINE)
        return try_pipeline(bytes, size, hash_bytes(bytes, size)) ? 0 : NOT_FOR_THE_CORPUS;
    try_reading(bytes, size);
    return 0;
}

static bool is_worth_running(const struct text *text)
{
    if (!FUZZES_PIPELINE)
        return true;
    spmd_context *context = spmd_context_create();
    bool is_valid = spmd_module_parse(context, "input.mlir", text->bytes, text->length);
    spmd_context_destroy(context);
    return is_valid;
}

/* Changes `data`, with parts of `donor` if there is one. Returns the new size, or 0 on failure. */
static size_t mutate(uint64_t *dice, uint8_t *data, size_t size, size_t limit,
                     const struct text *donor)
{
    size_t new_size = 0;
    for (int attempt = 0; !new_size && attempt < ATTEMPTS; attempt++) {
        struct text text = {0};
        write_text(&text, (const char *)data, size);
        bool is_valid = !donor && !roll(dice, 3) && mutate_module(dice, &text);
        if (donor)
            graft_text(dice, &text, donor);
        else if (!is_valid && !roll(dice, 20))
            text.length = LLVMFuzzerMutate((uint8_t *)text.bytes, size, size);
        else if (!is_valid)
            mutate_text(dice, &text);
        bool is_new = text.length != size || memcmp(text.bytes, data, size) != 0;
        if (is_new && text.length <= limit && (is_valid || is_worth_running(&text))) {
            memcpy(data, text.bytes, text.length);
            new_size = text.length;
        }
        free(text.bytes);
    }
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed)
{
    uint64_t dice = seed;
    if (!size || (!FUZZES_PIPELINE && roll(&dice, 2)))
        return LLVMFuzzerMutate(data, size, limit);
    return mutate(&dice, data, size, limit, NULL);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t limit, unsigned seed)
{
    uint64_t dice = seed;
    /* Few grafts fit, so most of libFuzzer's calls are turned down. */
    if (!size || !other_size || size > limit || roll(&dice, 6))
        return 0;
    struct text donor = {0};
    write_text(&donor, (const char *)other, other_size);
    memcpy(result, data, size);
    size_t new_size = mutate(&dice, result, size, limit, &donor);
    free(donor.bytes);
    return new_size;
}
