/* Modules from text, and to text. */
#include "api/module.h"
#include "api/silence.h"
#include "ir/print.h"
#include "parser/parse.h"

enum {
    LONGEST_KEPT_FILE = 4 * 1024 * 1024,
};

struct reading {
    const char *name;
    const char *bytes; /* The input is these, or else the stream, or else the file `name`. */
    size_t length;
    FILE *stream;
    bool is_file;

    struct source_text *source;
    spmd_module *module;
};

static spmd_status load_text(spmd_context *context, struct reading *reading)
{
    if (reading->bytes)
        return spmd_copy_source(context, reading->source, reading->name, reading->bytes,
                                reading->length);
    if (reading->is_file) {
        reading->stream = fopen(reading->name, "rb");
        if (!reading->stream)
            return spmd_report_unreadable(context, reading->name);
    }
    if (!reading->stream)
        return spmd_refuse_null(context, "input");
    return spmd_read_source(context, reading->source, reading->name, reading->stream);
}

/* Lines are counted by line feeds, so a text that has only carriage returns gets them instead. An
 * editor may have added one line feed at its end. */
static bool convert_line_ends(char *text)
{
    const char *feed = strchr(text, '\n');
    char *end = feed && feed[1] ? NULL : strchr(text, '\r');
    bool has_changed = end != NULL;
    for (; end; end = strchr(end, '\r'))
        *end = '\n';
    return has_changed;
}

/* A large file is read again if a message needs its lines. A verdict must not depend on that. */
static bool may_give_up_text(const struct reading *reading, const char *text, size_t length)
{
    return reading->is_file && length > LONGEST_KEPT_FILE && ftell(reading->stream) > 0 &&
           !strstr(text, SILENCING_MARKER);
}

static spmd_status parse_text(spmd_context *context, void *argument)
{
    struct reading *reading = argument;
    if (!reading->name)
        return spmd_refuse_null(context, "input's name");
    reading->source = spmd_create_source(context->core);
    spmd_status status = load_text(context, reading);
    if (status != SPMD_OK)
        return status;
    enter_phase(context->core, "parsing");
    struct spmd_text *text = &reading->source->text;
    char *bytes = spmd_finish_text(text);
    bool is_converted = convert_line_ends(bytes);
    struct spmd_module *ir =
        !is_converted && may_give_up_text(reading, bytes, text->length)
            ? spmd_parse_module_in_place(context->core, reading->name, bytes, text->length)
            : spmd_parse_module(context->core, reading->name, bytes, text->length);
    if (!ir)
        return SPMD_ERROR_INPUT;
    spmd_module *module = spmd_wrap_module(context, ir);
    if (spmd_require_state(module, MODULE_VALID)) {
        spmd_destroy_module(ir);
        return SPMD_ERROR_INPUT;
    }
    PUSH(ir->arena, module->texts, reading->source);
    spmd_keep_arena(ir->arena);
    reading->module = module;
    return SPMD_OK;
}

/* The file and the text are given up outside the guard, so also when memory ran out, and only after
 * the diagnostics have taken their lines. */
static spmd_module *read_module(spmd_context *context, struct reading *reading)
{
    spmd_run_call(context, parse_text, reading);
    if (reading->is_file && reading->stream)
        (void)fclose(reading->stream);
    if (reading->source) {
        reading->source->end_entry = context->core->sources.count;
        if (!reading->module)
            spmd_release_source(context->core, reading->source);
    }
    return reading->module;
}

spmd_module *spmd_module_parse(spmd_context *context, const char *name, const char *text,
                               size_t length)
{
    return read_module(context, &(struct reading){.name = name, .bytes = text, .length = length});
}

spmd_module *spmd_module_parse_file(spmd_context *context, const char *path)
{
    return read_module(context, &(struct reading){.name = path, .is_file = true});
}

spmd_module *spmd_module_parse_stream(spmd_context *context, const char *name, FILE *stream)
{
    return read_module(context, &(struct reading){.name = name, .stream = stream});
}

struct printing {
    unsigned flags;
    spmd_writer *writer;
    void *user;
};

static spmd_status print(spmd_module *module, void *argument)
{
    const struct printing *printing = argument;
    if (!printing->writer)
        return spmd_refuse_null(module->context, "writer");
    if (printing->flags & ~(unsigned)SPMD_PRINT_GENERIC)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "unknown printing flags 0x%x",
                         printing->flags);
    if (spmd_require_state(module, MODULE_VALID))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, "printing");
    bool generic = (printing->flags & SPMD_PRINT_GENERIC) != 0;
    if (!spmd_print_module(module->ir, generic, printing->writer, printing->user))
        return spmd_report_stopped_writer(module->context);
    return SPMD_OK;
}

spmd_status spmd_module_print(spmd_module *module, unsigned flags, spmd_writer *writer, void *user)
{
    return spmd_run_module_call(module, print, &(struct printing){flags, writer, user});
}
