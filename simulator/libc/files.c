#include "simulator/libc/files.h"

#include "simulator/inputs.h"

#include <errno.h>
#include <stdio.h>

enum {
    CHUNK = 1 << 16,
    /* As the size of a file in a search: it holds something, which is guessed. */
    SOME_SIZE = 1,
};

static struct file *add_file(struct process *process, enum file_kind kind, unsigned mode,
                             uint64_t index)
{
    struct spmd_arena *arena = process->machine->arena;
    struct file *file = NEW(arena, struct file);
    *file = (struct file){.kind = kind,
                          .mode = mode,
                          .handle = make_handle(TAG_FILE, index),
                          .held.arena = arena,
                          .mark = is_searching(process) && kind != FILE_TEXT ? MARK_UNKNOWN : 0};
    spmd_map_put(arena, &process->library_objects, (uint64_t)file->handle, file);
    return file;
}

struct file *spmd_create_file(struct process *process, enum file_kind kind, unsigned mode)
{
    return add_file(process, kind, mode, FILE_NAMED + process->library_objects.count);
}

void spmd_close_file(struct process *process, struct file *file)
{
    if (!process->skips.count)
        file->mode = 0;
}

struct file *spmd_find_file(struct process *process, struct cell handle)
{
    if (is_doubtful(handle.mark) || !has_tag(handle.bits, TAG_FILE))
        return NULL;
    uint64_t index = handle_index(handle.bits);
    struct file *file = spmd_map_get(&process->library_objects, (uint64_t)handle.bits);
    /* Like a launcher, a plain run gives its standard input to the first process only. */
    bool is_empty = !index && process->rank && !is_searching(process);
    if (!file && index < FILE_NAMED)
        file = add_file(process, is_empty ? FILE_TEXT : (enum file_kind)index,
                        index ? MODE_WRITES : MODE_READS, index);
    return file && file->mode ? file : NULL;
}

bool spmd_use_file(struct call *call, struct file *file)
{
    if (call->process->skips.count)
        file->mark = MARK_SKIPPED;
    call->mark = mix_marks(call->mark, file->mark);
    return !is_doubtful(file->mark) || !is_searching(call->process);
}

struct file *spmd_file_argument(struct call *call, struct cell handle)
{
    struct file *file = spmd_find_file(call->process, handle);
    if (file && spmd_use_file(call, file))
        return file;
    if (file || (is_searching(call->process) && (handle.bits || is_doubtful(handle.mark))))
        spmd_call_opaque(call);
    else
        spmd_crash(call->process, "gives '%s' a file that is not open", call->name);
    return NULL;
}

/* Notes, or asks, whether some process of this run has opened the file for writing. */
static bool is_written(struct call *call, const char *path, bool writes)
{
    struct machine *machine = call->process->machine;
    struct spmd_map *notes = &machine->processes[0].library_objects;
    const char *name = spmd_format(machine->arena, "=written %s", path);
    uint64_t key = address_key(intern_string(machine->program->module->context, name));
    if (writes)
        spmd_map_put(machine->arena, notes, key, name);
    return spmd_map_get(notes, key) != NULL;
}

/* Returns the error, or 0. */
static int open_on_host(const char *path, unsigned mode)
{
    FILE *host = fopen(path, mode & MODE_TRUNCATES ? "wb"
                             : mode & MODE_CREATES ? "ab"
                             : mode & MODE_WRITES  ? "r+b"
                                                   : "rb");
    return host ? fclose(host) : errno;
}

/* A search takes a file to be there, and tries also one that is empty and one that is missing. */
static int64_t choose_size(struct process *process, const char *path)
{
    const char *name = spmd_format(process->machine->arena,
                                   "the size of the file \"%s\" (-1 if it is missing)", path);
    struct cell size = spmd_read_input(process, INPUT_PARAMETER, name, SOME_SIZE);
    if (size.bits == SOME_SIZE) {
        spmd_suggest_distance(process, size.mark, -SOME_SIZE);
        spmd_suggest_distance(process, size.mark, -SOME_SIZE - 1);
    }
    return size.bits;
}

struct presence spmd_look_for_file(struct call *call, const char *path, unsigned mode)
{
    struct process *process = call->process;
    if (is_searching(process) &&
        (is_written(call, is_doubtful(call->mark) ? "" : path, mode & ~(unsigned)MODE_READS) ||
         is_written(call, "", false) || is_doubtful(call->mark) || spmd_names_local_input(path) ||
         process->skips.count))
        return (struct presence){.is_guessed = true};
    if (!is_searching(process) || has_real_inputs(process))
        return (struct presence){.error = open_on_host(path, mode), .is_real = true};
    if (call->mark == MARK_RANK)
        return (struct presence){.is_guessed = true};
    int64_t size = choose_size(process, path);
    return (struct presence){.error = size < 0 ? ENOENT : 0, .is_empty = !size};
}

struct file *spmd_open_file(struct call *call, size_t path, unsigned mode)
{
    struct process *process = call->process;
    const char *name = spmd_format(process->machine->arena, "%s", text_at(call, path));
    struct presence presence = spmd_look_for_file(call, name, mode);
    if (presence.error) {
        spmd_set_errno(call, presence.error);
        return NULL;
    }
    struct file *file = spmd_create_file(process, presence.is_empty ? FILE_TEXT : FILE_NAMED, mode);
    file->path = name;
    if (presence.is_real)
        file->mark = MARK_PLAIN;
    return file;
}

static FILE *open_at(const struct file *file, const char *mode, int64_t offset)
{
    FILE *host = fopen(file->path, mode);
    if (host && offset && fseek(host, offset, SEEK_SET)) {
        (void)fclose(host);
        return NULL;
    }
    return host;
}

/* Returns false at the end. Standard input comes by lines, since someone may be typing it. */
static bool fetch_more(struct file *file)
{
    struct spmd_text *held = &file->held;
    size_t before = held->length;
    if (file->kind == FILE_INPUT) {
        for (int byte = 0; byte != '\n' && (byte = getchar()) != EOF;)
            append_char(held, (char)byte);
    } else if (file->kind == FILE_NAMED) {
        spmd_reserve_text(held, CHUNK);
        FILE *host = open_at(file, "rb", file->base + (int64_t)before);
        if (host) {
            held->length += fread(held->bytes + before, 1, CHUNK, host);
            (void)fclose(host);
        }
    }
    return held->length > before;
}

int spmd_peek_byte(struct file *file, int64_t ahead)
{
    int64_t inside = file->position - file->base;
    if (!(file->mode & MODE_READS))
        return END_OF_FILE;
    if (file->kind == FILE_NAMED && (inside < 0 || inside >= (int64_t)file->held.length)) {
        file->base = file->position;
        file->held.length = 0;
        inside = 0;
    }
    while (inside + ahead >= (int64_t)file->held.length) {
        if (!fetch_more(file)) {
            file->has_met_end |= !ahead;
            return END_OF_FILE;
        }
    }
    return (uint8_t)file->held.bytes[inside + ahead];
}

int spmd_take_byte(struct file *file)
{
    int byte = spmd_peek_byte(file, 0);
    file->position += byte != END_OF_FILE;
    return byte;
}

int64_t spmd_take_bytes(struct call *call, struct file *file, int64_t limit, int delimiter)
{
    int64_t count = 0;
    while (count < limit) {
        int byte = spmd_take_byte(file);
        if (byte == END_OF_FILE)
            break;
        append_char(&call->process->machine->text, (char)byte);
        count++;
        if (byte == delimiter)
            break;
    }
    return count;
}

void spmd_skip_space(struct file *file)
{
    while (is_white_space(spmd_peek_byte(file, 0)))
        file->position++;
}

static void put_in_text(struct file *file, const char *bytes, size_t length)
{
    struct spmd_text *held = &file->held;
    size_t at = file->mode & MODE_APPENDS ? held->length : (size_t)file->write_position;
    size_t kept = held->length;
    held->length = at;
    append_bytes(held, bytes, length);
    file->write_position = (int64_t)held->length;
    held->length = kept > held->length ? kept : held->length;
}

static bool put_on_host(struct file *file, const char *bytes, size_t length)
{
    bool appends = file->mode & MODE_APPENDS;
    FILE *host = open_at(file, appends ? "ab" : "r+b", appends ? 0 : file->position);
    if (!host)
        return false;
    bool is_complete = fwrite(bytes, 1, length, host) == length;
    file->position = appends ? ftell(host) : file->position + (int64_t)length;
    file->held.length = 0;
    return !fclose(host) && is_complete;
}

bool spmd_put_bytes(struct call *call, struct file *file, const char *bytes, size_t length)
{
    if (!(file->mode & MODE_WRITES))
        return false;
    if (!length || !is_running(call->process))
        return true;
    if (file->kind == FILE_TEXT) {
        file->mark = mix_marks(file->mark, call->mark);
        put_in_text(file, bytes, length);
        return true;
    }
    if (is_searching(call->process))
        return true;
    if (file->kind == FILE_NAMED)
        return put_on_host(file, bytes, length);
    spmd_write_output(call->process, (int)file->kind, bytes, length);
    return true;
}

static int64_t size_of_file(const struct file *file)
{
    if (file->kind == FILE_TEXT)
        return (int64_t)file->held.length;
    FILE *host = fopen(file->path, "rb");
    int64_t size = host && !fseek(host, 0, SEEK_END) ? ftell(host) : -1;
    return host && fclose(host) ? -1 : size;
}

bool spmd_seek_file(struct file *file, int64_t offset, int64_t origin)
{
    if (file->kind < FILE_NAMED)
        return false;
    int64_t from = origin == 0 ? 0 : origin == 1 ? file->position : size_of_file(file);
    if (from < 0 || offset < -from || offset > INT64_MAX / 2 - from)
        return false;
    file->position = from + offset;
    file->has_met_end = false;
    if (file->kind == FILE_NAMED)
        file->held.length = 0;
    return true;
}
