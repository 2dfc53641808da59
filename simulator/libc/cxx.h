/* What the files for the C++ library share. They follow the layout of libstdc++ on x86-64. */
#ifndef SPMD_SIMULATOR_LIBC_CXX_H
#define SPMD_SIMULATOR_LIBC_CXX_H

#include "simulator/libc/files.h"

/* A part of the machine's text. */
struct piece {
    size_t start;
    size_t length;
};

/* cxx_strings.c */
/* These two append to the machine's text, and add to the call's mark. */
struct piece spmd_read_counted(struct call *call, struct cell address, struct cell length);
struct piece spmd_read_cxx_string(struct call *call, struct cell string);
/* Makes an empty string. */
void spmd_construct_cxx_string(struct call *call, struct cell string);
/* With a doubtful mark of the call's, the string becomes doubtful. */
void spmd_assign_cxx_string(struct call *call, struct cell string, struct piece piece);

/* cxx_streams.c */
void spmd_construct_standard_stream(struct process *process, struct cell object,
                                    enum file_kind kind);

static inline struct cell load_word(struct call *call, struct cell address, int64_t offset)
{
    return spmd_load_integer(call->process, address_after(address, offset), 8);
}

static inline void store_word(struct call *call, struct cell address, int64_t offset,
                              struct cell value)
{
    spmd_store_integer(call->process, address_after(address, offset), 8, value);
}

static inline struct piece piece_since(const struct call *call, size_t start)
{
    return (struct piece){start, call->process->machine->text.length - start};
}

static inline bool is_guessing(const struct call *call)
{
    return is_doubtful(call->mark) && is_searching(call->process);
}

#endif
