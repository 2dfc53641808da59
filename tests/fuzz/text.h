/* Growing text, and choices that follow from a seed. */
#ifndef SPMD_TESTS_FUZZ_TEXT_H
#define SPMD_TESTS_FUZZ_TEXT_H

#include <spmd/spmd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(dice, array) ((array)[roll((dice), COUNT_OF(array))])

/* Empty when zeroed. Once there are bytes, a NUL follows them. The owner frees them. */
struct text {
    char *bytes;
    size_t length;
    size_t capacity;
};

/* An spmd_writer for a struct text. */
bool write_text(void *text, const char *bytes, size_t length);
/* Replaces the bytes from `start` to before `end`. The new ones may be part of the text. */
void overwrite(struct text *text, size_t start, size_t end, const char *bytes, size_t length);

/* A number below `sides`, or 0 if there is none. */
size_t roll(uint64_t *dice, size_t sides);
uint64_t hash_bytes(const char *bytes, size_t length);

#endif
