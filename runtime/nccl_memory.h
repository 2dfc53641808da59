/* The NCCL target: checked calls, and the memory through which buffers are staged. */
#ifndef SPMD_RUNTIME_NCCL_MEMORY_H
#define SPMD_RUNTIME_NCCL_MEMORY_H

#include "runtime/buffers.h"

#include <cuda_runtime_api.h>
#include <mpi.h>
#include <nccl.h>
#if NCCL_VERSION_CODE < 21800
#error "the nccl target needs NCCL 2.18 or later"
#endif

static inline _Noreturn void spmd_nccl_fail(const char *call, const char *reason)
{
    char message[512];
    snprintf(message, sizeof message, "%.*s failed: %s", (int)strcspn(call, "("), call, reason);
    spmd_stop(message);
}

static inline void spmd_nccl_check_cuda(cudaError_t result, const char *call)
{
    if (result != cudaSuccess)
        spmd_nccl_fail(call, cudaGetErrorString(result));
}
#define SPMD_CUDA(...) spmd_nccl_check_cuda(__VA_ARGS__, #__VA_ARGS__)

static inline void spmd_nccl_check(ncclResult_t result, const char *call)
{
    if (result != ncclSuccess)
        spmd_nccl_fail(call, ncclGetErrorString(result));
}
#define SPMD_NCCL(...) spmd_nccl_check(__VA_ARGS__, #__VA_ARGS__)

static inline bool spmd_nccl_is_ready(cudaError_t result, const char *call)
{
    if (result != cudaErrorNotReady)
        spmd_nccl_check_cuda(result, call);
    return result == cudaSuccess;
}
#define SPMD_CUDA_READY(...) spmd_nccl_is_ready(__VA_ARGS__, #__VA_ARGS__)

static inline bool spmd_nccl_is_on_device(const void *data)
{
    struct cudaPointerAttributes attributes;
    SPMD_CUDA(cudaPointerGetAttributes(&attributes, data));
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

/* Device memory, and as much pinned host memory once that is needed: a copy from pageable memory
 * would block the host. Blocks are kept until shut-down, since freeing synchronises the device. */
typedef struct spmd_nccl_block {
    struct spmd_nccl_block *next;
    char *device;
    char *host;
    int size_class; /* The size is 2 to this power. */
} spmd_nccl_block;

enum {
    SPMD_NCCL_LEAST_CLASS = 8,
    SPMD_NCCL_CLASSES = 63
};
static struct {
    spmd_nccl_block *spare[SPMD_NCCL_CLASSES];
    /* Allocating may block the host until the device is idle, so this waits for that first. */
    void (*await_idle)(void);
} spmd_nccl_pool;

static inline void spmd_nccl_furnish(spmd_nccl_block *block, bool needs_host)
{
    void *memory = NULL;
    if (!block->device || (needs_host && !block->host))
        spmd_nccl_pool.await_idle();
    if (!block->device) {
        SPMD_CUDA(cudaMalloc(&memory, (size_t)1 << block->size_class));
        block->device = memory;
    }
    if (needs_host && !block->host) {
        SPMD_CUDA(cudaMallocHost(&memory, (size_t)1 << block->size_class));
        block->host = memory;
    }
}

static inline spmd_nccl_block *spmd_nccl_take_block(int64_t bytes, bool needs_host)
{
    int size_class = SPMD_NCCL_LEAST_CLASS;
    while (INT64_C(1) << size_class < bytes)
        if (++size_class == SPMD_NCCL_CLASSES)
            spmd_stop("out of memory");
    spmd_nccl_block *block = spmd_nccl_pool.spare[size_class];
    if (block)
        spmd_nccl_pool.spare[size_class] = block->next;
    else
        block = spmd_allocated(calloc(1, sizeof *block));
    block->size_class = size_class;
    spmd_nccl_furnish(block, needs_host);
    return block;
}

static inline void spmd_nccl_empty_pool(void)
{
    for (int i = 0; i < SPMD_NCCL_CLASSES; i++) {
        while (spmd_nccl_pool.spare[i]) {
            spmd_nccl_block *block = spmd_nccl_pool.spare[i];
            spmd_nccl_pool.spare[i] = block->next;
            SPMD_CUDA(cudaFree(block->device));
            if (block->host)
                SPMD_CUDA(cudaFreeHost(block->host));
            free(block);
        }
    }
}

static inline void spmd_nccl_copy(void *to, const void *from, int64_t bytes, cudaStream_t stream)
{
    SPMD_CUDA(cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, stream));
}

/* Copies the rest of a row of a strided buffer, from this position in row-major order on, or one
 * element if CUDA cannot take the stride as a pitch. Returns how many of `bytes` that was. */
static inline int64_t spmd_nccl_copy_row(spmd_buffer buffer, char *dense, int64_t position,
                                         int64_t bytes, bool packs, cudaStream_t stream)
{
    struct spmd_axis row = buffer.layout->axes[buffer.layout->rank - 1];
    int64_t width = buffer.layout->element_bytes;
    int64_t pitch = row.stride * width;
    int64_t count = row.size - position / width % row.size;
    count = count < bytes / width ? count : bytes / width;
    if (count == 0 || pitch <= 0 || pitch > INT32_MAX) {
        count = 1;
        pitch = width = width < bytes ? width : bytes;
    }
    char *strided = (char *)buffer.data + spmd_offset_at(buffer.layout, position);
    dense += position;
    SPMD_CUDA(cudaMemcpy2DAsync(packs ? dense : strided, (size_t)(packs ? width : pitch),
                                packs ? strided : dense, (size_t)(packs ? pitch : width),
                                (size_t)width, (size_t)count, cudaMemcpyDefault, stream));
    return count * width;
}

/* One buffer of an operation. Zeroed, it is one that this process does not use. */
typedef struct {
    spmd_buffer buffer;
    spmd_layout *layout; /* The buffer's own does not outlive the call. */
    int64_t bytes;
    bool is_on_host;
    spmd_nccl_block *block; /* NULL where NCCL uses the buffer itself. */
    char *memory;           /* What NCCL is given. */
} spmd_nccl_side;

static inline void spmd_nccl_describe(spmd_nccl_side *side, spmd_buffer buffer, int processes)
{
    side->bytes = processes ? spmd_product(spmd_bytes_of(buffer), processes) : 0;
    side->buffer = buffer;
    side->buffer.layout = side->layout = buffer.layout ? spmd_copy_layout(buffer.layout) : NULL;
    side->is_on_host = side->bytes && !spmd_nccl_is_on_device(buffer.data);
}

/* Chooses the memory for NCCL: the buffer itself where it can be, unless `copies`. */
static inline void spmd_nccl_place(spmd_nccl_side *side, bool copies)
{
    if (side->bytes && !side->block && (copies || side->is_on_host || side->layout))
        side->block = spmd_nccl_take_block(side->bytes, side->is_on_host);
    side->memory = side->block ? side->block->device : side->buffer.data;
}

/* Copies between a buffer on the device and its block. */
static inline void spmd_nccl_transfer(const spmd_nccl_side *side, bool packs, cudaStream_t stream)
{
    char *data = side->buffer.data;
    char *dense = side->block->device;
    if (!side->layout) {
        spmd_nccl_copy(packs ? dense : data, packs ? data : dense, side->bytes, stream);
        return;
    }
    if (side->layout->is_map)
        spmd_stop("the nccl target cannot use a datatype with gaps for a buffer on the device");
    int64_t room = side->layout->element_bytes;
    for (int i = 0; i < side->layout->rank; i++)
        room = spmd_product(room, side->layout->axes[i].size);
    if (room < side->bytes)
        spmd_stop("a count is larger than its strided buffer");
    for (int64_t done = 0; done < side->bytes;)
        done += spmd_nccl_copy_row(side->buffer, dense, done, side->bytes - done, packs, stream);
}

/* Brings the buffer's values to where NCCL reads them. */
static inline void spmd_nccl_load(spmd_nccl_side *side, bool copies, cudaStream_t stream)
{
    spmd_nccl_place(side, copies);
    if (side->block && side->is_on_host) {
        spmd_transfer(side->buffer, side->block->host, side->bytes, true);
        spmd_nccl_copy(side->block->device, side->block->host, side->bytes, stream);
    } else if (side->block) {
        spmd_nccl_transfer(side, true, stream);
    }
}

/* Enqueues the way back. For a host buffer it ends in the block, and the host does the rest. */
static inline void spmd_nccl_unload(const spmd_nccl_side *side, cudaStream_t stream)
{
    if (side->block && side->is_on_host)
        spmd_nccl_copy(side->block->host, side->block->device, side->bytes, stream);
    else if (side->block && side->buffer.data)
        spmd_nccl_transfer(side, false, stream);
}

static inline void spmd_nccl_release(spmd_nccl_side *side)
{
    if (side->block) {
        side->block->next = spmd_nccl_pool.spare[side->block->size_class];
        spmd_nccl_pool.spare[side->block->size_class] = side->block;
    }
    free(side->layout);
    *side = (spmd_nccl_side){0};
}

#endif
