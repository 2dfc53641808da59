/* A strict CUDA on the CPU. The host cannot touch device memory, and work on a stream is done only
 * while the host synchronises with that stream or queries it. */
#include "device.h"

#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    DEFAULT_DEVICES = 64,
    POISON = 0xA5
};

struct allocation {
    struct allocation *next;
    enum cudaMemoryType type;
    char *address; /* For the device, of pages that cannot be accessed. */
    char *contents;
    size_t bytes;
};

struct task {
    struct task *next;
    stand_in_step *step;
    void *work;
};

/* Never freed, so that events outlive their streams. */
struct stand_in_stream {
    struct stand_in_stream *next;
    struct task *first;
    struct task *last;
    uint64_t enqueued;
    uint64_t finished;
    bool is_destroyed;
};

/* A point on a stream. */
struct stand_in_event {
    struct stand_in_stream *stream;
    uint64_t position;
};

struct copy {
    void *to;
    const void *from;
    size_t bytes;
};

static struct allocation *allocations;
static struct stand_in_stream default_stream;
static int current_device;

void stand_in_fail(const char *function, const char *reason)
{
    fprintf(stderr, "stand-in: %s: %s\n", function, reason);
    _Exit(3);
}

void *stand_in_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        stand_in_fail("calloc", "out of memory");
    return memory;
}

void stand_in_trace(const char *text)
{
    if (getenv("STAND_IN_TRACE"))
        fprintf(stderr, "trace %d: %s\n", current_device, text);
}

bool stand_in_should_fail(const char *function)
{
    const char *name = getenv("STAND_IN_FAIL");
    return name && !strcmp(name, function);
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorNoDevice ? "the stand-in has no device" : "an error of the stand-in";
}

static int count_devices(void)
{
    const char *count = getenv("STAND_IN_DEVICES");
    return count ? (int)strtol(count, NULL, 10) : DEFAULT_DEVICES;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (!count_devices())
        return cudaErrorNoDevice;
    *count = count_devices();
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    if (device < 0 || device >= count_devices())
        return cudaErrorInvalidDevice;
    current_device = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current_device;
    return cudaSuccess;
}

static struct stand_in_stream *open_stream(cudaStream_t stream)
{
    if (stream && stream->is_destroyed)
        stand_in_fail("a stream", "it is used after it was destroyed");
    return stream ? stream : &default_stream;
}

void stand_in_enqueue(cudaStream_t stream, stand_in_step *step, void *work)
{
    stream = open_stream(stream);
    struct task *task = stand_in_allocate(sizeof *task);
    *task = (struct task){NULL, step, work};
    *(stream->first ? &stream->last->next : &stream->first) = task;
    stream->last = task;
    stream->enqueued++;
}

bool stand_in_is_idle(cudaStream_t stream)
{
    return !open_stream(stream)->first;
}

/* Works off a stream as far as a point, and no further. */
static bool reach_point(void *work)
{
    const struct stand_in_event *point = work;
    struct stand_in_stream *stream = point->stream;
    while (stream && stream->finished < point->position) {
        struct task *task = stream->first;
        if (!task->step(task->work))
            return false;
        stream->first = task->next;
        stream->finished++;
        free(task->work);
        free(task);
    }
    return true;
}

static cudaError_t query(struct stand_in_event point)
{
    if (reach_point(&point))
        return cudaSuccess;
    sched_yield();
    return cudaErrorNotReady;
}

static struct stand_in_event end_of(struct stand_in_stream *stream)
{
    return (struct stand_in_event){stream, stream->enqueued};
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    *stream = stand_in_allocate(sizeof **stream);
    (*stream)->next = default_stream.next;
    default_stream.next = *stream;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    open_stream(stream)->is_destroyed = true;
    return cudaSuccess;
}

/* The default stream waits for all others. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    if (stream)
        return query(end_of(open_stream(stream)));
    cudaError_t result = cudaSuccess;
    for (stream = &default_stream; stream; stream = stream->next)
        if (query(end_of(stream)) != cudaSuccess)
            result = cudaErrorNotReady;
    return result;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    while (cudaStreamQuery(stream) != cudaSuccess)
        continue;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return cudaStreamSynchronize(NULL);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    struct stand_in_event *point = stand_in_allocate(sizeof *point);
    *point = *event;
    stand_in_enqueue(stream, reach_point, point);
    return flags ? cudaErrorInvalidValue : cudaSuccess;
}

void stand_in_follow(cudaStream_t stream, cudaStream_t other)
{
    struct stand_in_event point = end_of(open_stream(other));
    if (stream != other)
        cudaStreamWaitEvent(stream, &point, 0);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    (void)flags;
    *event = stand_in_allocate(sizeof **event);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    *event = end_of(open_stream(stream));
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return query(*event);
}

static struct allocation **find_allocation(const void *pointer)
{
    struct allocation **link = &allocations;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->address >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

char *stand_in_reach(const void *pointer, size_t bytes, const char *function)
{
    const struct allocation *allocation = *find_allocation(pointer);
    if (!allocation)
        stand_in_fail(function, "a buffer is not device-accessible");
    size_t offset = (uintptr_t)pointer - (uintptr_t)allocation->address;
    if (bytes > allocation->bytes - offset)
        stand_in_fail(function, "a buffer ends before its count");
    return allocation->contents + offset;
}

/* Like a real one it may synchronise the device, and this one always does. */
static cudaError_t allocate(void **memory, size_t bytes, enum cudaMemoryType type,
                            const char *function)
{
    *memory = NULL;
    if (stand_in_should_fail(function))
        return cudaErrorMemoryAllocation;
    if (!bytes)
        return cudaSuccess;
    cudaDeviceSynchronize();
    char *contents = memset(stand_in_allocate(bytes), POISON, bytes);
    *memory = type == cudaMemoryTypeDevice
                  ? mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                  : contents;
    if (*memory == MAP_FAILED)
        stand_in_fail(function, "out of addresses");
    struct allocation *allocation = stand_in_allocate(sizeof *allocation);
    *allocation = (struct allocation){allocations, type, *memory, contents, bytes};
    allocations = allocation;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate(memory, bytes, cudaMemoryTypeDevice, __func__);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return allocate(memory, bytes, cudaMemoryTypeHost, __func__);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    (void)flags;
    return allocate(memory, bytes, cudaMemoryTypeManaged, __func__);
}

static cudaError_t release(void *memory, bool is_host)
{
    cudaDeviceSynchronize();
    if (!memory)
        return cudaSuccess;
    struct allocation **link = find_allocation(memory);
    struct allocation *allocation = *link;
    if (!allocation || allocation->address != memory ||
        (allocation->type == cudaMemoryTypeHost) != is_host)
        return cudaErrorInvalidValue;
    *link = allocation->next;
    if (allocation->type == cudaMemoryTypeDevice)
        munmap(memory, allocation->bytes);
    free(allocation->contents);
    free(allocation);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    return release(memory, false);
}

cudaError_t cudaFreeHost(void *memory)
{
    return release(memory, true);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    const struct allocation *allocation = *find_allocation(pointer);
    attributes->type = allocation ? allocation->type : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

static bool do_copy(void *work)
{
    const struct copy *copy = work;
    memmove(copy->to, copy->from, copy->bytes);
    return true;
}

/* With pageable memory at either end, the copy blocks the host. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)kind;
    if (!bytes)
        return cudaSuccess;
    stand_in_trace("copy");
    bool knows_to = *find_allocation(to) != NULL;
    bool knows_from = *find_allocation(from) != NULL;
    struct copy *copy = stand_in_allocate(sizeof *copy);
    *copy = (struct copy){knows_to ? stand_in_reach(to, bytes, __func__) : to,
                          knows_from ? stand_in_reach(from, bytes, __func__) : from, bytes};
    stand_in_enqueue(stream, do_copy, copy);
    return knows_to && knows_from ? cudaSuccess : cudaStreamSynchronize(stream);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    if (width > to_pitch || width > from_pitch || (to_pitch | from_pitch) > INT32_MAX)
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < height; i++)
        cudaMemcpyAsync((char *)to + i * to_pitch, (const char *)from + i * from_pitch, width, kind,
                        stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    cudaDeviceSynchronize();
    cudaMemcpyAsync(to, from, bytes, kind, NULL);
    return cudaDeviceSynchronize();
}

cudaError_t cudaMemset(void *memory, int value, size_t bytes)
{
    cudaDeviceSynchronize();
    if (bytes)
        memset(stand_in_reach(memory, bytes, __func__), value, bytes);
    return cudaSuccess;
}
