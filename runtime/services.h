/* Local functions of the libraries, which a program may call on any target. lowering/services.c
 * says which each stands for. Also the start of a model that has no init. */
#ifndef SPMD_RUNTIME_SERVICES_H
#define SPMD_RUNTIME_SERVICES_H

#include "runtime/base.h"

/* The least room that a library's header gives a name or a message. */
enum {
    SPMD_NAME_BYTES = 128
};

static inline void spmd_give_text(void *room, void *length, const char *text)
{
    snprintf(room, SPMD_NAME_BYTES, "%s", text);
    SPMD_STORE(int32_t, length, (int32_t)strlen(room));
}

extern int spmd_read_host_name(char *name, size_t room) SPMD_SYMBOL("gethostname");

static inline void spmd_get_processor_name(void *name, void *length)
{
    char host[SPMD_NAME_BYTES] = {0};
    spmd_read_host_name(host, sizeof host - 1);
    spmd_give_text(name, length, host);
}

/* The run time's clocks count microseconds or less. */
static inline double spmd_get_tick(void)
{
    return 1e-6;
}

static inline void *spmd_describe_error(int64_t code)
{
    static char texts[2][16] = {"no error", "unknown error"};
    return texts[code != 0];
}

static inline void spmd_get_error_string(int64_t code, void *text, void *length)
{
    spmd_give_text(text, length, spmd_describe_error(code));
}

static inline void spmd_get_error_class(int64_t code, void *class)
{
    SPMD_STORE(int32_t, class, (int32_t)code);
}

static inline void spmd_get_mpi_version(void *major, void *minor)
{
    SPMD_STORE(int32_t, major, 3);
    SPMD_STORE(int32_t, minor, 1);
}

static inline void spmd_get_shmem_version(void *major, void *minor)
{
    SPMD_STORE(int32_t, major, 1);
    SPMD_STORE(int32_t, minor, 5);
}

static inline void spmd_get_library_name(void *name)
{
    spmd_give_text(name, &(int32_t){0}, "spmdc");
}

static inline void spmd_get_library_version(void *text, void *length)
{
    spmd_get_library_name(text);
    SPMD_STORE(int32_t, length, (int32_t)strlen(text));
}

/* Buffered sends have memory of their own, so the program's is only remembered. */
static struct {
    void *memory;
    int32_t bytes;
} spmd_attached;

static inline void spmd_attach_buffer(void *memory, int64_t bytes)
{
    spmd_attached.memory = memory;
    spmd_attached.bytes = (int32_t)bytes;
}

static inline void spmd_detach_buffer(void *variable, void *bytes)
{
    SPMD_STORE(void *, variable, spmd_attached.memory);
    SPMD_STORE(int32_t, bytes, spmd_attached.bytes);
    spmd_attach_buffer(NULL, 0);
}

/* glibc's atexit with a status. A process that fails must not wait for the others. */
extern int spmd_on_exit(void (*handler)(int status, void *data), void *data) SPMD_SYMBOL("on_exit");

typedef struct {
    void (*finalize)(int model, unsigned models);
    int model;
    unsigned models;
} spmd_ending;

static inline void spmd_end_model(int status, void *data)
{
    const spmd_ending *ending = data;
    if (!status)
        ending->finalize(ending->model, ending->models);
}

/* For a model that has no init. */
static inline void spmd_start_model(void (*init)(unsigned), void (*finalize)(int, unsigned),
                                    int model, unsigned models)
{
    static spmd_ending endings[8 * sizeof models];
    if (endings[model].finalize)
        return;
    endings[model] = (spmd_ending){finalize, model, models};
    init(models);
    spmd_on_exit(spmd_end_model, &endings[model]);
}

#endif
