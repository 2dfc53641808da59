/* C++ streams. Their format and state lie where inline code expects them, in the virtual base. */
#ifndef SPMD_SIMULATOR_LIBC_CXX_STREAMS_H
#define SPMD_SIMULATOR_LIBC_CXX_STREAMS_H

#include "simulator/libc/cxx.h"

/* Offsets in basic_ios. */
enum ios_field {
    IOS_PRECISION = 8,
    IOS_WIDTH = 16,
    IOS_FLAGS = 24,
    IOS_EXCEPTIONS = 28,
    IOS_STATE = 32,
    IOS_FILL = 224,
    IOS_FILE = 232, /* In the place of the buffer. */
};

enum ios_flag {
    IOS_BOOLALPHA = 1 << 0,
    IOS_DECIMAL = 1 << 1,
    IOS_FIXED = 1 << 2,
    IOS_HEXADECIMAL = 1 << 3,
    IOS_INTERNAL = 1 << 4,
    IOS_LEFT = 1 << 5,
    IOS_OCTAL = 1 << 6,
    IOS_SCIENTIFIC = 1 << 8,
    IOS_SHOWBASE = 1 << 9,
    IOS_SHOWPOINT = 1 << 10,
    IOS_SHOWPOS = 1 << 11,
    IOS_SKIPWS = 1 << 12,
    IOS_UPPERCASE = 1 << 14,
};

enum ios_state {
    IOS_BAD = 1 << 0,
    IOS_END = 1 << 1,
    IOS_FAILED = 1 << 2,
};

/* The stream that a call is about. */
struct cxx_stream {
    struct call *call;
    struct cell base;  /* Its basic_ios. */
    struct file *file; /* NULL if none is open, or that is not known. */
};

/* Of the first argument, which it also makes the result of a call that returns a reference. */
struct cxx_stream spmd_find_cxx_stream(struct call *call);
/* Adds to the call's mark. */
int64_t spmd_read_ios(const struct cxx_stream *stream, enum ios_field field);
void spmd_write_ios(const struct cxx_stream *stream, enum ios_field field, int64_t value);
void spmd_add_ios_state(const struct cxx_stream *stream, int64_t state);

/* A number as the last letter of a mangled name gives its type. */
struct number_type {
    enum number_kind kind;
    int64_t size; /* 0 if it is not supported. */
};
struct number_type spmd_find_number_type(char letter);

#endif
