/* The unformatted functions of stdio.h, and POSIX's on descriptors. */
#include "simulator/libc/files.h"

#include <errno.h>
#include <stdio.h>

/* A variant is the position of the file among the arguments, or one of these. */
enum {
    STANDARD_FILE = -1,
    BY_DESCRIPTOR = -2,
};

/* Linux's flags for open. */
enum {
    OPEN_ACCESS = 03,
    OPEN_CREATE = 0100,
    OPEN_TRUNCATE = 01000,
    OPEN_APPEND = 02000,
};

static struct cell handle_of(const struct call *call, enum file_kind standard)
{
    struct cell descriptor = spmd_argument(call, 0);
    if (variant_of(call) == BY_DESCRIPTOR)
        return make_cell(make_handle(TAG_FILE, zero_extend(descriptor.bits, 32)), descriptor.mark);
    return variant_of(call) == STANDARD_FILE ? standard_file(standard)
                                             : spmd_argument(call, (uint32_t)variant_of(call));
}

static struct file *find_source(struct call *call)
{
    return spmd_file_argument(call, handle_of(call, FILE_INPUT));
}

static struct file *find_sink(struct call *call)
{
    return spmd_file_argument(call, handle_of(call, FILE_OUTPUT));
}

static unsigned mode_of_letters(const char *letters)
{
    unsigned mode = letters[0] == 'w'   ? MODE_WRITES | MODE_CREATES | MODE_TRUNCATES
                    : letters[0] == 'a' ? MODE_WRITES | MODE_CREATES | MODE_APPENDS
                                        : MODE_READS;
    return strchr(letters, '+') ? mode | MODE_READS | MODE_WRITES : mode;
}

static unsigned mode_of_flags(int64_t flags)
{
    static const unsigned accesses[] = {MODE_READS, MODE_WRITES, MODE_READS | MODE_WRITES, 0};
    return accesses[flags & OPEN_ACCESS] | (flags & OPEN_CREATE ? MODE_CREATES : 0) |
           (flags & OPEN_TRUNCATE ? MODE_TRUNCATES : 0) | (flags & OPEN_APPEND ? MODE_APPENDS : 0);
}

static void call_open(struct call *call)
{
    bool gives_number = variant_of(call) == BY_DESCRIPTOR;
    unsigned mode = gives_number
                        ? mode_of_flags(spmd_integer_argument(call, 1))
                        : mode_of_letters(text_at(call, spmd_string_argument(call, 1, INT64_MAX)));
    const struct file *file = spmd_open_file(call, spmd_string_argument(call, 0, INT64_MAX), mode);
    if (spmd_yields_to_doubt(call))
        return;
    if (gives_number)
        spmd_return_cell(call, plain_cell(file ? (int64_t)handle_index(file->handle) : -1));
    else
        spmd_return_cell(call, plain_cell(file ? file->handle : 0));
}

static void call_close(struct call *call)
{
    struct file *file = spmd_find_file(call->process, handle_of(call, FILE_OUTPUT));
    if (file)
        spmd_close_file(call->process, file);
    if (file || variant_of(call) == BY_DESCRIPTOR || find_sink(call))
        return_integer(call, file ? 0 : -1);
}

static void call_fileno(struct call *call)
{
    const struct file *file = find_source(call);
    if (file)
        return_integer(call, (int64_t)handle_index(file->handle));
}

static void call_remove(struct call *call)
{
    size_t path = spmd_string_argument(call, 0, INT64_MAX);
    size_t other = call->count > 1 ? spmd_string_argument(call, 1, INT64_MAX) : 0;
    if (is_searching(call->process) || !is_running(call->process)) {
        spmd_call_opaque(call);
        return;
    }
    int status =
        other ? rename(text_at(call, path), text_at(call, other)) : remove(text_at(call, path));
    if (status)
        spmd_set_errno(call, errno);
    return_integer(call, status);
}

static bool put_text(struct call *call, struct file *file)
{
    spmd_warn_if_uninitialised(call->process, call->mark);
    return spmd_put_bytes(call, file, text_at(call, 0), call->process->machine->text.length);
}

static void call_puts(struct call *call)
{
    struct spmd_text *text = &call->process->machine->text;
    struct file *file = find_sink(call);
    if (!file)
        return;
    spmd_append_string_at(call, spmd_argument(call, 0), INT64_MAX);
    if (variant_of(call) == STANDARD_FILE)
        append_char(text, '\n');
    int64_t count = variant_of(call) == STANDARD_FILE ? (int64_t)text->length : 1;
    return_integer(call, put_text(call, file) ? count : END_OF_FILE);
}

static void call_putc(struct call *call)
{
    struct file *file = find_sink(call);
    if (!file)
        return;
    int64_t byte = spmd_integer_argument(call, 0) & 0xff;
    append_char(&call->process->machine->text, (char)byte);
    return_integer(call, put_text(call, file) ? byte : END_OF_FILE);
}

static void call_perror(struct call *call)
{
    struct spmd_text *text = &call->process->machine->text;
    struct file *file = spmd_file_argument(call, standard_file(FILE_ERRORS));
    if (!file)
        return;
    if (spmd_argument(call, 0).bits)
        spmd_append_string_at(call, spmd_argument(call, 0), INT64_MAX);
    int error = (int)spmd_load_integer(call->process, spmd_locate_errno(call), 4).bits;
    spmd_append_format(text, "%s%s\n", text->length ? ": " : "", strerror(error));
    put_text(call, file);
}

/* The memory of fread and fwrite, or of read and write. */
struct block {
    struct cell address;
    int64_t unit;
    int64_t size;
};

static struct block find_block(struct call *call)
{
    bool has_descriptor = variant_of(call) == BY_DESCRIPTOR;
    int64_t unit = has_descriptor ? 1 : limit_argument(call, 1);
    int64_t count = limit_argument(call, 2);
    return (struct block){spmd_argument(call, has_descriptor), unit ? unit : 1,
                          unit && count > INT64_MAX / unit ? INT64_MAX : unit * count};
}

static void call_write(struct call *call)
{
    struct file *file = find_sink(call);
    if (!file)
        return;
    struct block block = find_block(call);
    struct place place = spmd_access(call->process, block.address, block.size, MEMORY_READ);
    bool is_written =
        place.bytes && spmd_put_bytes(call, file, (const char *)place.bytes, (size_t)block.size);
    return_integer(call, is_written                                        ? block.size / block.unit
                         : variant_of(call) == BY_DESCRIPTOR && block.size ? -1
                                                                           : 0);
}

static void call_read(struct call *call)
{
    struct file *file = find_source(call);
    if (!file)
        return;
    struct block block = find_block(call);
    int64_t count = spmd_take_bytes(call, file, block.size, END_OF_FILE);
    spmd_write_bytes(call, block.address, text_at(call, 0), (size_t)count);
    return_integer(call, count / block.unit);
}

static void call_getc(struct call *call)
{
    struct file *file = find_source(call);
    if (file)
        return_integer(call, spmd_take_byte(file));
}

static void call_ungetc(struct call *call)
{
    struct file *file = find_source(call);
    if (!file)
        return;
    int64_t byte = spmd_integer_argument(call, 0);
    bool goes_back = byte != END_OF_FILE && file->position > 0;
    file->position -= goes_back;
    if (goes_back && spmd_peek_byte(file, 0) != END_OF_FILE)
        file->held.bytes[file->position - file->base] = (char)byte;
    file->has_met_end &= !goes_back;
    return_integer(call, goes_back ? byte : END_OF_FILE);
}

static void call_fgets(struct call *call)
{
    struct file *file = find_source(call);
    if (!file)
        return;
    int64_t count = spmd_take_bytes(call, file, spmd_integer_argument(call, 1) - 1, '\n');
    if (count)
        spmd_write_bytes(call, spmd_argument(call, 0), text_at(call, 0), (size_t)count + 1);
    spmd_return_cell(call, count ? spmd_argument(call, 0) : plain_cell(0));
}

static void call_getline(struct call *call)
{
    struct process *process = call->process;
    struct file *file = find_source(call);
    if (!file)
        return;
    int delimiter = variant_of(call) == 2 ? '\n' : (uint8_t)spmd_integer_argument(call, 2);
    int64_t count = spmd_take_bytes(call, file, INT64_MAX, delimiter);
    struct cell line = spmd_load_integer(process, spmd_argument(call, 0), 8);
    if (!line.bits || spmd_load_integer(process, spmd_argument(call, 1), 8).bits <= count) {
        line = spmd_resize_object(process, line, OBJECT_HEAP, plain_cell(count + 1));
        spmd_store_integer(process, spmd_argument(call, 0), 8, line);
        spmd_store_integer(process, spmd_argument(call, 1), 8, plain_cell(count + 1));
    }
    if (count)
        spmd_write_bytes(call, line, text_at(call, 0), (size_t)count + 1);
    return_integer(call, count ? count : -1);
}

static void call_feof(struct call *call)
{
    const struct file *file = find_source(call);
    if (file)
        return_integer(call, file->has_met_end);
}

static void call_clearerr(struct call *call)
{
    struct file *file = find_source(call);
    if (file)
        file->has_met_end = false;
}

static void call_ftell(struct call *call)
{
    const struct file *file = find_source(call);
    if (file)
        return_integer(call, file->position);
}

/* Also rewind, which has only the first argument. */
static void call_seek(struct call *call)
{
    struct file *file = find_source(call);
    if (!file)
        return;
    bool has_moved = call->count < 3 ? spmd_seek_file(file, 0, 0)
                                     : spmd_seek_file(file, spmd_integer_argument(call, 1),
                                                      spmd_integer_argument(call, 2));
    return_integer(call, !has_moved ? -1 : variant_of(call) == BY_DESCRIPTOR ? file->position : 0);
}

static void call_access(struct call *call)
{
    enum {
        FOR_READING = 4
    };
    const char *path = text_at(call, spmd_string_argument(call, 0, INT64_MAX));
    struct presence presence = spmd_integer_argument(call, 1) & ~FOR_READING
                                   ? (struct presence){.is_guessed = true}
                                   : spmd_look_for_file(call, path, MODE_READS);
    if (presence.is_guessed) {
        spmd_call_opaque(call);
        return;
    }
    if (presence.error)
        spmd_set_errno(call, presence.error);
    return_integer(call, presence.error ? -1 : 0);
}

const struct library_function spmd_file_functions[] = {
    {"access", call_access, 0, NULL},
    {"fopen", call_open, 0, NULL},
    {"open", call_open, BY_DESCRIPTOR, NULL},
    {"fclose", call_close, 0, NULL},
    {"close", call_close, BY_DESCRIPTOR, NULL},
    {"fileno", call_fileno, 0, NULL},
    {"remove", call_remove, 0, NULL},
    {"unlink", call_remove, 0, NULL},
    {"rename", call_remove, 0, NULL},
    {"puts", call_puts, STANDARD_FILE, NULL},
    {"fputs", call_puts, 1, NULL},
    {"putchar", call_putc, STANDARD_FILE, NULL},
    {"putc", call_putc, 1, NULL},
    {"fputc", call_putc, 1, NULL},
    {"perror", call_perror, 0, NULL},
    {"fwrite", call_write, 3, NULL},
    {"write", call_write, BY_DESCRIPTOR, NULL},
    {"fread", call_read, 3, NULL},
    {"read", call_read, BY_DESCRIPTOR, NULL},
    {"getchar", call_getc, STANDARD_FILE, NULL},
    {"getc", call_getc, 0, NULL},
    {"fgetc", call_getc, 0, NULL},
    {"ungetc", call_ungetc, 1, NULL},
    {"fgets", call_fgets, 2, NULL},
    {"getline", call_getline, 2, NULL},
    {"getdelim", call_getline, 3, NULL},
    {"__getdelim", call_getline, 3, NULL},
    {"feof", call_feof, 0, NULL},
    {"clearerr", call_clearerr, 0, NULL},
    {"ftell", call_ftell, 0, NULL},
    {"ftello", call_ftell, 0, NULL},
    {"fseek", call_seek, 0, NULL},
    {"fseeko", call_seek, 0, NULL},
    {"rewind", call_seek, 0, NULL},
    {"lseek", call_seek, BY_DESCRIPTOR, NULL},
    /* Nothing is buffered, and no error is kept. */
    {"fflush", spmd_return_variant, 0, NULL},
    {"fsync", spmd_return_variant, 0, NULL},
    {"ferror", spmd_return_variant, 0, NULL},
    {"setbuf", spmd_return_variant, 0, NULL},
    {"setvbuf", spmd_return_variant, 0, NULL},
    {"setlinebuf", spmd_return_variant, 0, NULL},
    {0},
};
