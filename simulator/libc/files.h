/* What FILE, a descriptor and a C++ stream stand for. Only a plain run writes the host's files,
 * and a search reads them only if it has real inputs. None is held open between two calls. */
#ifndef SPMD_SIMULATOR_LIBC_FILES_H
#define SPMD_SIMULATOR_LIBC_FILES_H

#include "simulator/libc/library.h"

enum file_kind {
    FILE_INPUT,
    FILE_OUTPUT, /* This and the next have the numbers of their descriptors. */
    FILE_ERRORS,
    FILE_NAMED,
    FILE_TEXT, /* All that it holds is in memory. */
};

enum file_mode {
    MODE_READS = 1 << 0,
    MODE_WRITES = 1 << 1,
    MODE_CREATES = 1 << 2,
    MODE_TRUNCATES = 1 << 3,
    MODE_APPENDS = 1 << 4,
};

enum {
    END_OF_FILE = -1,
};

struct file {
    enum file_kind kind;
    unsigned mode;
    int64_t handle;
    const char *path;
    struct spmd_text held; /* What has been fetched, from the offset `base` on. */
    int64_t base;
    int64_t position;
    int64_t write_position; /* Of a text, which keeps it apart. */
    uint8_t mark;           /* Of the contents. If it is doubtful, they are not kept. */
    bool has_met_end;
};

struct presence {
    int error; /* Of opening the file, or 0. */
    bool is_empty;
    bool is_real;    /* The host was asked. */
    bool is_guessed; /* Nothing tells, so it is taken to be there. */
};

/* files.c */
struct presence spmd_look_for_file(struct call *call, const char *path, unsigned mode);
struct file *spmd_create_file(struct process *process, enum file_kind kind, unsigned mode);
/* The path is in the machine's text. Sets errno and returns NULL if it cannot be opened. */
struct file *spmd_open_file(struct call *call, size_t path, unsigned mode);
void spmd_close_file(struct process *process, struct file *file);
/* NULL if the handle is doubtful, or stands for no open file. */
struct file *spmd_find_file(struct process *process, struct cell handle);
/* The file of an argument, with its mark added to the call's. Returns NULL if the call has been
 * dealt with, as it is when the contents are doubtful. */
struct file *spmd_file_argument(struct call *call, struct cell handle);
/* Whether the contents are known. A use on a path that is being skipped makes them doubtful. */
bool spmd_use_file(struct call *call, struct file *file);
/* The byte so far ahead of the position, or END_OF_FILE. */
int spmd_peek_byte(struct file *file, int64_t ahead);
int spmd_take_byte(struct file *file);
/* Appends to the machine's text, up to `limit` bytes and up to and with the delimiter. */
int64_t spmd_take_bytes(struct call *call, struct file *file, int64_t limit, int delimiter);
void spmd_skip_space(struct file *file);
bool spmd_put_bytes(struct call *call, struct file *file, const char *bytes, size_t length);
/* `origin` is that of fseek. */
bool spmd_seek_file(struct file *file, int64_t offset, int64_t origin);

/* scanning.c */
/* Reads a number of at most `width` characters. Its length is 0 if there is none. */
struct number spmd_scan_number(struct file *file, size_t width, enum number_kind kind, int base);
void spmd_store_number(struct call *call, struct cell target, enum number_kind kind, int64_t size,
                       int64_t bits);

static inline struct cell standard_file(enum file_kind kind)
{
    return plain_cell(make_handle(TAG_FILE, kind));
}

#endif
