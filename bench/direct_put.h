/* The library's own bulk put, which transfers.mlir times its loops against. */
#ifndef BENCH_DIRECT_PUT_H
#define BENCH_DIRECT_PUT_H

#include <stdint.h>

/* Makes a private and a symmetric buffer of this size. */
void open_direct(int64_t bytes);
void close_direct(void);

/* Each puts one buffer into the other, and completes that. */
void put_directly(int32_t target);
void put_each_directly(int32_t target);

#endif
