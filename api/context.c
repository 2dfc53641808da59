/* Contexts, and how a public call's failure is caught and recorded. */
#include "api/context.h"

#include "support/limits.h"

static const spmd_diagnostic out_of_memory = {.severity = SPMD_SEVERITY_ERROR,
                                              .message = "out of memory"};
_Static_assert(MAX_COUNT == 1073741824, "the message names it");
static const spmd_diagnostic too_many = {
    .severity = SPMD_SEVERITY_ERROR,
    .message = "more operations, values, blocks or other items than the limit of 1073741824"};

const char *spmd_version(void)
{
    return SPMD_VERSION;
}

struct creation {
    struct spmd_context *core;
    spmd_context *handle;
};

static void allocate_handle(void *argument)
{
    struct creation *creation = argument;
    creation->handle = NEW(creation->core->arena, spmd_context);
    creation->handle->core = creation->core;
    /* Errors get an arena of their own, so that they do not pile up in the context's. */
    creation->core->diagnostics.arena = NULL;
}

spmd_context *spmd_context_create_with_allocator(spmd_allocator *allocator, void *user)
{
    struct creation creation = {.core = spmd_create_context(allocator, user)};
    if (creation.core && !spmd_guard(&creation.core->heap, allocate_handle, &creation))
        spmd_destroy_context(creation.core);
    return creation.handle;
}

spmd_context *spmd_context_create(void)
{
    return spmd_context_create_with_allocator(NULL, NULL);
}

void spmd_context_destroy(spmd_context *context)
{
    if (context)
        spmd_destroy_context(context->core);
}

spmd_status spmd_context_get_status(const spmd_context *context)
{
    return context ? context->status : SPMD_ERROR_MISUSE;
}

size_t spmd_context_get_diagnostic_count(const spmd_context *context)
{
    return context ? context->diagnostic_count : 0;
}

const spmd_diagnostic *spmd_context_get_diagnostic(const spmd_context *context, size_t index)
{
    return index < spmd_context_get_diagnostic_count(context) ? &context->diagnostics[index] : NULL;
}

void spmd_context_set_phase_handler(spmd_context *context, spmd_phase_handler *handler, void *user)
{
    if (!context)
        return;
    context->core->observe_phase = handler;
    context->core->observer = user;
}

void spmd_context_set_stack_size(spmd_context *context, size_t bytes)
{
    size_t depth = bytes / STACK_BYTES_PER_REGION;
    if (context)
        context->core->max_region_depth =
            (uint32_t)(depth < MAX_REGION_DEPTH ? depth : MAX_REGION_DEPTH);
}

struct call {
    spmd_context *context;
    call_work *work;
    void *argument;
};

static void perform(void *argument)
{
    struct call *call = argument;
    spmd_context *context = call->context;
    struct spmd_diagnostics *errors = &context->core->diagnostics;
    if (!errors->arena) {
        errors->arena = spmd_create_arena(&context->core->heap);
        spmd_keep_arena(errors->arena);
    }
    context->status = call->work(context, call->argument);
    if (context->status != SPMD_OK) {
        context->diagnostics = spmd_publish_diagnostics(context->core, errors);
        context->diagnostic_count = errors->list.count;
    }
}

spmd_status spmd_run_call(spmd_context *context, call_work *work, void *argument)
{
    if (!context)
        return SPMD_ERROR_MISUSE;
    struct spmd_diagnostics *errors = &context->core->diagnostics;
    if (context->status != SPMD_OK || errors->list.count) {
        spmd_destroy_arena(errors->arena);
        *errors = (struct spmd_diagnostics){0};
        context->diagnostic_count = 0;
    }
    if (!spmd_guard(&context->core->heap, perform, &(struct call){context, work, argument})) {
        context->status = SPMD_ERROR_MEMORY;
        context->diagnostics = context->core->heap.has_passed_count ? &too_many : &out_of_memory;
        context->diagnostic_count = 1;
    }
    enter_phase(context->core, NULL);
    return context->status;
}

spmd_status spmd_fail(spmd_context *context, spmd_status status, const char *format, ...)
{
    struct spmd_diagnostics *errors = &context->core->diagnostics;
    struct spmd_text message = {.arena = errors->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    spmd_add_diagnostic(errors, SEVERITY_ERROR, (struct spmd_location){0},
                        spmd_finish_text(&message));
    return status;
}

spmd_status spmd_refuse_null(spmd_context *context, const char *what)
{
    return spmd_fail(context, SPMD_ERROR_MISUSE, "the %s is NULL", what);
}

spmd_status spmd_report_stopped_writer(spmd_context *context)
{
    return spmd_fail(context, SPMD_ERROR_IO, "the output could not be written");
}

spmd_status spmd_write_text(spmd_context *context, const struct spmd_text *text,
                            spmd_writer *writer, void *user)
{
    if (!writer)
        return spmd_refuse_null(context, "writer");
    return writer(user, text->bytes, text->length) ? SPMD_OK : spmd_report_stopped_writer(context);
}
