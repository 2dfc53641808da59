#include "text.h"

#include <stdlib.h>
#include <string.h>

bool write_text(void *text, const char *bytes, size_t length)
{
    struct text *whole = text;
    if (whole->length + length >= whole->capacity) {
        whole->capacity = 2 * (whole->length + length) + 1;
        whole->bytes = realloc(whole->bytes, whole->capacity);
        if (!whole->bytes)
            abort();
    }
    if (length)
        memcpy(whole->bytes + whole->length, bytes, length);
    whole->length += length;
    whole->bytes[whole->length] = '\0';
    return true;
}

void overwrite(struct text *text, size_t start, size_t end, const char *bytes, size_t length)
{
    struct text result = {0};
    write_text(&result, text->bytes, start);
    write_text(&result, bytes, length);
    write_text(&result, text->bytes + end, text->length - end);
    free(text->bytes);
    *text = result;
}

size_t roll(uint64_t *dice, size_t sides)
{
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return sides ? (size_t)(*dice >> 33) % sides : 0;
}

uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = hash * 1000003 + (unsigned char)bytes[i];
    return hash;
}
