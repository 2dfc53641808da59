/* The memory of a process. An address is the number of an object and an offset in it. */
#ifndef SPMD_SIMULATOR_OBJECTS_H
#define SPMD_SIMULATOR_OBJECTS_H

#include "simulator/machine.h"

enum {
    LARGEST_KEPT = 4 << 20 /* A search keeps the contents of no larger object. */
};

enum object_kind {
    OBJECT_STACK,
    OBJECT_HEAP,
    OBJECT_SYMMETRIC,
    OBJECT_GLOBAL,
    OBJECT_LIBRARY,
    OBJECT_FOREIGN, /* Behind a pointer of unknown origin. It has no bounds. */
};

struct object {
    uint8_t *bytes; /* Then as many marks. NULL while all are 0 and marked `fill`. */
    int64_t size;
    int64_t overrun; /* The part of `size` that a search has added, for writes out of bounds. */
    const struct spmd_op *origin;
    struct object *next_dead;
    uint32_t number;
    uint32_t birth;  /* The process's `skip_serial` at the time. */
    uint32_t owners; /* Operations in progress that use it. */
    enum object_kind kind;
    uint8_t fill;
    uint8_t lent_as; /* The `access_mode` of a tile that a task has. */
    bool is_dead;
    bool is_constant;
    bool is_blurred; /* Its contents are not kept any more. */
    bool is_all_skipped;
    bool has_escaped;
    bool is_stray;
    bool have_contents_strayed; /* Since it was last written. */
    bool is_behind_unset_pointer;
};

enum access {
    MEMORY_READ,
    MEMORY_WRITE,
    MEMORY_DELIVER, /* A write by the operation that owns the memory. */
    MEMORY_COLLECT, /* Its read. */
};

/* Without bytes, reads give zeros marked `mark`, and writes have been dealt with. */
struct place {
    uint8_t *bytes;
    uint8_t *marks;
    uint8_t mark;
};

/* Memory that the machine gives back while it runs. It is not zeroed. */
void *spmd_take_block(struct machine *machine, size_t size);
void spmd_return_block(struct machine *machine, void *block, size_t size);

/* Returns its address, which is null if the process has stopped at a bad size. */
struct cell spmd_create_object(struct process *process, enum object_kind kind, struct cell size,
                               uint8_t fill);
struct cell spmd_create_foreign_object(struct process *process);
struct cell spmd_create_string(struct process *process, const char *text, uint8_t mark);
void spmd_end_object(struct process *process, struct object *object);
/* As `free` and `realloc`. */
void spmd_free_allocation(struct process *process, struct cell address);
struct cell spmd_resize_object(struct process *process, struct cell address, enum object_kind kind,
                               struct cell size);

int64_t spmd_locate_symbol(const struct symbol *symbol);
struct symbol *spmd_symbol_at(const struct program *program, int64_t address);
/* NULL if the address is in no object. The object may be dead. */
struct object *spmd_object_at(struct process *process, int64_t address);
int64_t spmd_offset_in_object(int64_t address);
/* `address + index * scale`. */
struct cell spmd_advance(struct cell address, struct cell index, int64_t scale);
struct place spmd_access(struct process *process, struct cell address, int64_t size,
                         enum access access);
/* Makes all that unknown code could write through the address doubtful, now and at later calls. */
void spmd_let_escape(struct process *process, int64_t address);
void spmd_blur_escaped(struct process *process);
/* Makes the object doubtful from the address on, for at most `size` bytes. */
void spmd_blur(struct process *process, struct cell address, int64_t size, uint8_t mark);
void spmd_blur_object(struct process *process, struct object *object, uint8_t mark);

/* strays.c */
/* The run loses track of these bits, which may be an address or a handle. */
void spmd_let_stray(struct process *process, int64_t bits);
void spmd_let_words_stray(struct process *process, const uint8_t *bytes, int64_t size);
void spmd_let_contents_stray(struct process *process, struct object *object);
/* A pointer is loaded from a doubtful address. */
void spmd_note_blind_load(struct process *process, struct cell address);
/* For a write through a skipped pointer with these bits. */
void spmd_blur_strays(struct process *process, int64_t guess);

/* values.c: typed values in memory. */
void spmd_load_value(struct process *process, struct cell address, const struct spmd_type *type,
                     struct cell *value);
void spmd_store_value(struct process *process, struct cell address, const struct spmd_type *type,
                      const struct cell *value);
void spmd_decode_value(struct process *process, struct place place, const struct spmd_type *type,
                       struct cell *value);
void spmd_encode_value(struct place place, const struct spmd_type *type, const struct cell *value);
struct cell spmd_load_integer(struct process *process, struct cell address, int64_t size);
void spmd_store_integer(struct process *process, struct cell address, int64_t size,
                        struct cell value);
void spmd_copy_bytes(struct place to, struct place from, int64_t size);
void spmd_move_memory(struct process *process, struct cell to, struct cell from, int64_t size);
void spmd_fill_memory(struct process *process, struct cell to, struct cell byte, int64_t size);
/* Gives a value of any type from one scalar, or a memref from its address. */
void spmd_set_value(struct cell *value, const struct spmd_type *type, struct cell scalar);
/* A value of which nothing is known. */
void spmd_set_doubtful(struct process *process, struct cell *value, const struct spmd_type *type,
                       uint8_t mark);

/* globals.c */
int64_t spmd_size_of_global(const struct spmd_op *global);
void spmd_initialise_global(struct process *process, struct symbol *symbol, struct object *object);

static inline struct place place_after(struct place place, int64_t bytes)
{
    return place.bytes ? (struct place){place.bytes + bytes, place.marks + bytes, 0} : place;
}

static inline struct cell address_after(struct cell address, int64_t bytes)
{
    address.bits = (int64_t)((uint64_t)address.bits + (uint64_t)bytes);
    return address;
}

#endif
