/* The options object and its setters. */
#include "api/options.h"

#include "analyses/values/expression.h"
#include "api/passes.h"

struct spmd_options {
    spmd_context *context;
    struct spmd_arena *arena;
    const char *entry;
    VECTOR(uint32_t) process_counts; /* Ascending, and each once. */
    VECTOR(const char *) arguments;
    bool strict;
    struct report_options report;
    struct lowering_options lowering;
    struct pass_options passes;
};

static const spmd_options defaults = {.lowering = {.target = "mpi", .optimisation = 2},
                                      .passes.tuning.strip_size = DEFAULT_STRIP_SIZE};

struct check_options spmd_get_check_options(const spmd_options *options)
{
    if (!options)
        options = &defaults;
    return (struct check_options){.entry = options->entry,
                                  .process_counts = options->process_counts.items,
                                  .process_count_count = options->process_counts.count,
                                  .arguments = options->arguments.items,
                                  .argument_count = options->arguments.count,
                                  .strict = options->strict};
}

const struct report_options *spmd_get_report_options(const spmd_options *options)
{
    return &(options ? options : &defaults)->report;
}

const struct pass_options *spmd_get_pass_options(const spmd_options *options)
{
    return &(options ? options : &defaults)->passes;
}

struct run_options spmd_get_run_options(const spmd_options *options)
{
    if (!options)
        options = &defaults;
    return (struct run_options){.entry = options->entry,
                                .arguments = options->arguments.items,
                                .argument_count = options->arguments.count};
}

struct lowering_options spmd_get_lowering_options(const spmd_options *options)
{
    return (options ? options : &defaults)->lowering;
}

static spmd_status create_options(spmd_context *context, void *argument)
{
    struct spmd_arena *arena = spmd_create_arena(&context->core->heap);
    spmd_options *options = spmd_copy(arena, &defaults, sizeof defaults);
    options->context = context;
    options->arena = arena;
    spmd_keep_arena(arena);
    *(spmd_options **)argument = options;
    return SPMD_OK;
}

spmd_options *spmd_options_create(spmd_context *context)
{
    spmd_options *options = NULL;
    spmd_run_call(context, create_options, &options);
    return options;
}

void spmd_options_destroy(spmd_options *options)
{
    if (options)
        spmd_destroy_arena(options->arena);
}

struct setting {
    spmd_options *options;
    const char *text;
    int64_t number;
};

static spmd_status apply(spmd_options *options, call_work *work, const char *text, int64_t number)
{
    return spmd_run_call(options ? options->context : NULL, work,
                         &(struct setting){options, text, number});
}

static spmd_status set_entry(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    setting->options->entry =
        setting->text ? intern_string(context->core, setting->text)->text : NULL;
    return SPMD_OK;
}

spmd_status spmd_options_set_entry(spmd_options *options, const char *name)
{
    return apply(options, set_entry, name, 0);
}

static spmd_status add_process_count(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (setting->number < 1 || setting->number > MAX_PROCESSES)
        return spmd_fail(context, SPMD_ERROR_MISUSE, "a process count is from 1 to %d",
                         MAX_PROCESSES);
    spmd_options *options = setting->options;
    uint32_t count = (uint32_t)setting->number;
    size_t place = options->process_counts.count;
    while (place && options->process_counts.items[place - 1] > count)
        place--;
    if (place && options->process_counts.items[place - 1] == count)
        return SPMD_OK;
    size_t larger = options->process_counts.count - place;
    PUSH(options->arena, options->process_counts, count);
    uint32_t *slot = &options->process_counts.items[place];
    memmove(slot + 1, slot, larger * sizeof *slot);
    *slot = count;
    return SPMD_OK;
}

spmd_status spmd_options_add_process_count(spmd_options *options, uint32_t count)
{
    return apply(options, add_process_count, NULL, count);
}

static spmd_status add_argument(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (!setting->text)
        return spmd_refuse_null(context, "argument");
    spmd_options *options = setting->options;
    const char *copy = spmd_copy(options->arena, setting->text, strlen(setting->text) + 1);
    PUSH(options->arena, options->arguments, copy);
    return SPMD_OK;
}

spmd_status spmd_options_add_argument(spmd_options *options, const char *argument)
{
    return apply(options, add_argument, argument, 0);
}

static spmd_status set_strict(spmd_context *context, void *argument)
{
    (void)context;
    const struct setting *setting = argument;
    setting->options->strict = setting->number != 0;
    return SPMD_OK;
}

spmd_status spmd_options_set_strict(spmd_options *options, bool strict)
{
    return apply(options, set_strict, NULL, strict);
}

struct reader_setting {
    spmd_options *options;
    spmd_source_reader *reader;
    void *user;
};

static spmd_status set_source_reader(spmd_context *context, void *argument)
{
    (void)context;
    const struct reader_setting *setting = argument;
    setting->options->report.read_source = setting->reader;
    setting->options->report.user = setting->user;
    return SPMD_OK;
}

spmd_status spmd_options_set_source_reader(spmd_options *options, spmd_source_reader *reader,
                                           void *user)
{
    return spmd_run_call(options ? options->context : NULL, set_source_reader,
                         &(struct reader_setting){options, reader, user});
}

static spmd_status add_baseline(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (!setting->text)
        return spmd_refuse_null(context, "fingerprint");
    spmd_add_baseline_entry(setting->options->arena, &setting->options->report.baseline,
                            (struct baseline_entry){setting->text, (spmd_severity)setting->number});
    return SPMD_OK;
}

spmd_status spmd_options_add_baseline(spmd_options *options, const char *fingerprint,
                                      spmd_severity severity)
{
    return apply(options, add_baseline, fingerprint, severity);
}

static spmd_status add_baseline_place(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (!setting->text)
        return spmd_refuse_null(context, "place");
    spmd_add_baseline_place(setting->options->arena, &setting->options->report.baseline,
                            setting->text);
    return SPMD_OK;
}

spmd_status spmd_options_add_baseline_place(spmd_options *options, const char *place)
{
    return apply(options, add_baseline_place, place, 0);
}

static spmd_status set_target(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (!setting->text)
        return spmd_refuse_null(context, "target");
    setting->options->lowering.target = intern_string(context->core, setting->text)->text;
    return SPMD_OK;
}

spmd_status spmd_options_set_target(spmd_options *options, const char *name)
{
    return apply(options, set_target, name, 0);
}

static spmd_status set_optimisation(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (setting->number != 0 && setting->number != 2)
        return spmd_fail(context, SPMD_ERROR_MISUSE, "the optimisation level is 0 or 2");
    setting->options->lowering.optimisation = (int)setting->number;
    return SPMD_OK;
}

spmd_status spmd_options_set_optimisation(spmd_options *options, int level)
{
    return apply(options, set_optimisation, NULL, level);
}

static spmd_status add_pass(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    const struct spmd_pass *pass = spmd_require_pass(context, setting->text);
    if (!pass)
        return SPMD_ERROR_MISUSE;
    PUSH(setting->options->arena, setting->options->passes.passes, pass);
    return SPMD_OK;
}

spmd_status spmd_options_add_pass(spmd_options *options, const char *name)
{
    return apply(options, add_pass, name, 0);
}

static spmd_status set_strip_size(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (setting->number < 1)
        return spmd_fail(context, SPMD_ERROR_MISUSE, "a strip has at least one element");
    setting->options->passes.tuning.strip_size = (uint32_t)setting->number;
    return SPMD_OK;
}

spmd_status spmd_options_set_strip_size(spmd_options *options, uint32_t elements)
{
    return apply(options, set_strip_size, NULL, elements);
}

static spmd_status set_unroll_factor(spmd_context *context, void *argument)
{
    const struct setting *setting = argument;
    if (setting->number < 2 || setting->number > LARGEST_UNROLL_FACTOR)
        return spmd_fail(context, SPMD_ERROR_MISUSE, "the unroll factor is from 2 to %d",
                         LARGEST_UNROLL_FACTOR);
    setting->options->passes.tuning.unroll_factor = (uint32_t)setting->number;
    return SPMD_OK;
}

spmd_status spmd_options_set_unroll_factor(spmd_options *options, uint32_t factor)
{
    return apply(options, set_unroll_factor, NULL, factor);
}

struct remark_setting {
    spmd_options *options;
    spmd_remark_handler *handler;
    void *user;
};

static spmd_status set_remark_handler(spmd_context *context, void *argument)
{
    (void)context;
    const struct remark_setting *setting = argument;
    setting->options->passes.handle_remark = setting->handler;
    setting->options->passes.user = setting->user;
    return SPMD_OK;
}

spmd_status spmd_options_set_remark_handler(spmd_options *options, spmd_remark_handler *handler,
                                            void *user)
{
    return spmd_run_call(options ? options->context : NULL, set_remark_handler,
                         &(struct remark_setting){options, handler, user});
}
