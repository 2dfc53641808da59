/* Gives files to the fuzzers' targets without libFuzzer: replay FILE...
 * Each part between `// -----` lines is one input. */
#include "targets.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHOICES = 8 /* An edited input has another hash, so each is tried in many ways. */
};

static void replay(const char *bytes, size_t length)
{
    /* A copy, so that ASan sees a read past its end. */
    char *input = malloc(length + !length);
    if (!input)
        abort();
    memcpy(input, bytes, length);
    try_reading(input, length);
    for (uint64_t i = 0; i < CHOICES; i++)
        try_pipeline(input, length, hash_bytes(input, length) + i);
    free(input);
}

static bool replay_file(const char *path)
{
    static const char separator[] = "// -----";
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    struct text text = {0};
    char buffer[4096];
    do
        write_text(&text, buffer, fread(buffer, 1, sizeof buffer, file));
    while (!feof(file) && !ferror(file));
    fclose(file);
    const char *part = text.bytes;
    for (const char *end = NULL; (end = strstr(part, separator)); part = end + strlen(separator))
        replay(part, (size_t)(end - part));
    replay(part, text.length - (size_t)(part - text.bytes));
    free(text.bytes);
    return true;
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        if (!replay_file(arguments[i]))
            return 1;
    return count < 2;
}
