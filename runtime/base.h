/* What sequential programs need: stopping, memory and printing.
 *
 * lowering/runtime.h says how the files of this folder are cut into pieces. */
#ifndef SPMD_RUNTIME_BASE_H
#define SPMD_RUNTIME_BASE_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPMD_UNUSED __attribute__((unused))

#define SPMD_INLINE inline __attribute__((always_inline))

#define SPMD_NOT_INLINE __attribute__((noinline))

/* Binds a declaration to a linker symbol, so that it cannot clash with a header's prototype. */
#define SPMD_QUOTE_TOKEN(token) #token
#define SPMD_QUOTE(macro) SPMD_QUOTE_TOKEN(macro)
#define SPMD_SYMBOL(...) __asm__(SPMD_QUOTE(__USER_LABEL_PREFIX__) __VA_ARGS__)

/* Accesses that are defined whatever type and alignment the memory has. */
#define SPMD_LOAD(type, ...)                                                                       \
    (*(type *)memcpy(&(type){0}, (const void *)(__VA_ARGS__), sizeof(type)))

#define SPMD_STORE(type, address, ...)                                                             \
    memcpy((void *)(address), (type[]){__VA_ARGS__}, sizeof(type))

typedef void (*spmd_function)(void);

/* Skips exit handlers, which might wait for other processes. The launcher then ends the job. */
static inline _Noreturn void spmd_stop(const char *message)
{
    fflush(NULL);
    fprintf(stderr, "error: %s\n", message);
    _Exit(1);
}

static inline int64_t spmd_product(int64_t left, int64_t right)
{
    if (left < 0 || right < 0)
        spmd_stop("a size or count is negative");
    if ((left | right) > INT32_MAX && left && right > INT64_MAX / left)
        spmd_stop("a size or count needs more than 63 bits");
    return left * right;
}

/* The first size of a memref that was made from a bare pointer. */
enum {
    SPMD_UNKNOWN_SIZE = -1
};

static inline int64_t spmd_known_size(int64_t size)
{
    if (size == SPMD_UNKNOWN_SIZE)
        spmd_stop("the size of a memref is needed, but it was made from a bare pointer");
    return size;
}

/* False also where a size is unknown, and so negative. */
static inline bool spmd_are_apart(const void *one, double bytes, const void *other,
                                  double other_bytes)
{
    uintptr_t start = (uintptr_t)one;
    uintptr_t other_start = (uintptr_t)other;
    if (bytes <= 0 || other_bytes <= 0)
        return false;
    return start < other_start ? (double)(other_start - start) >= bytes
                               : (double)(start - other_start) >= other_bytes;
}

static inline void *spmd_allocated(void *memory)
{
    if (!memory)
        spmd_stop("out of memory");
    return memory;
}

static inline void *spmd_new(int64_t count, int64_t size)
{
    size_t bytes = (size_t)spmd_product(count, size);
    return spmd_allocated(malloc(bytes ? bytes : 1));
}

static inline void *spmd_new_aligned(int64_t count, int64_t size, size_t alignment)
{
    size_t units = (size_t)spmd_product(count, size) / alignment + 1;
    return spmd_allocated(aligned_alloc(alignment, units * alignment));
}

/* The blocks of one alloca that cannot be a C array. They last until their function returns. */
typedef struct spmd_kept_block {
    struct spmd_kept_block *next;
    void *memory;
} * spmd_blocks;

static inline void *spmd_keep_block(spmd_blocks *blocks, void *memory)
{
    struct spmd_kept_block *block = spmd_new(1, sizeof *block);
    *block = (struct spmd_kept_block){*blocks, memory};
    *blocks = block;
    return memory;
}

static inline void spmd_release_blocks(spmd_blocks *blocks)
{
    while (*blocks) {
        struct spmd_kept_block *block = *blocks;
        *blocks = block->next;
        free(block->memory);
        free(block);
    }
}

/* The precision for "%.*s". A negative one reads up to the first NUL. */
static inline int spmd_text_limit(int64_t size)
{
    return size > INT32_MAX ? INT32_MAX : (int)size;
}

/* POSIX's write: stdio may split a text, and the lines of processes would mix. */
extern long spmd_write(int file, const void *bytes, size_t size) SPMD_SYMBOL("write");

static inline void spmd_print(const char *format, ...)
{
    char line[512];
    char *text = line;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length < 0)
        spmd_stop("a text is too long to print");
    if ((size_t)length >= sizeof line) {
        text = spmd_new((int64_t)length + 1, 1);
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    fflush(stdout);
    for (long done = 0; done < length;) {
        long written = spmd_write(1, text + done, (size_t)(length - done));
        if (written <= 0) {
            /* Interrupted or refused: stdio has another go, and records a lasting failure. */
            fwrite(text + done, 1, (size_t)(length - done), stdout);
            break;
        }
        done += written;
    }
    if (text != line)
        free(text);
}

#endif
