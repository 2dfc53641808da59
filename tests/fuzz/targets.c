#include "targets.h"

#include <stdlib.h>
#include <string.h>

static _Noreturn void give_up(const spmd_context *context, const char *step, const char *fault,
                              const struct text *text)
{
    const spmd_diagnostic *error = spmd_context_get_diagnostic(context, 0);
    fprintf(stderr, "%sERROR: %s %s: line %u: %s\n", text ? text->bytes : "", step, fault,
            spmd_diagnostic_get_line(error), error ? spmd_diagnostic_get_message(error) : "");
    abort();
}

/* Touches all that a user would show, so that the sanitizers see it. */
static void read_diagnostic(const spmd_context *context, const spmd_diagnostic *diagnostic)
{
    size_t length = 0;
    const char *line = spmd_diagnostic_get_source_line(diagnostic, &length);
    const char *message = spmd_diagnostic_get_message(diagnostic);
    if (!*message || strstr(message, "internal error") == message ||
        (line && memchr(line, '\n', length)))
        give_up(context, "a diagnostic", "is unfit", NULL);
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(diagnostic); i++)
        read_diagnostic(context, spmd_diagnostic_get_note(diagnostic, i));
}

/* Whether the latest call succeeded. It may fail only for its input, and must then say why. */
static bool has_succeeded(const spmd_context *context, const char *step)
{
    size_t count = spmd_context_get_diagnostic_count(context);
    for (size_t i = 0; i < count; i++)
        read_diagnostic(context, spmd_context_get_diagnostic(context, i));
    spmd_status status = spmd_context_get_status(context);
    if (status && (status != SPMD_ERROR_INPUT || !count))
        give_up(context, step, "fails in a wrong way", NULL);
    return !status;
}

static spmd_module *read_input(spmd_context *context, const char *bytes, size_t length)
{
    spmd_module *module = spmd_module_parse(context, "input.mlir", bytes, length);
    if (has_succeeded(context, "reading") != (module != NULL))
        give_up(context, "reading", "contradicts its status", NULL);
    return module;
}

static struct text print(spmd_context *context, spmd_module *module, unsigned flags)
{
    struct text text = {0};
    if (spmd_module_print(module, flags, write_text, &text))
        give_up(context, "printing", "fails", NULL);
    return text;
}

static void require_round_trip(spmd_context *context, spmd_module *module, unsigned flags)
{
    struct text first = print(context, module, flags);
    spmd_module *again = spmd_module_parse(context, "input.mlir", first.bytes, first.length);
    if (!again)
        give_up(context, "printing", "gives a text that is refused", &first);
    struct text second = print(context, again, flags);
    if (first.length != second.length || memcmp(first.bytes, second.bytes, first.length) != 0) {
        fprintf(stderr, "%s// -----\n", first.bytes);
        give_up(context, "printing", "gives another text the second time", &second);
    }
    spmd_module_destroy(again);
    free(first.bytes);
    free(second.bytes);
}

void try_reading(const char *bytes, size_t length)
{
    spmd_context *context = spmd_context_create();
    spmd_module *module = read_input(context, bytes, length);
    if (module) {
        require_round_trip(context, module, 0);
        require_round_trip(context, module, SPMD_PRINT_GENERIC);
    }
    spmd_context_destroy(context);
}

struct pipeline {
    spmd_context *context;
    spmd_module *module;
    uint64_t dice;
};

static void read_remark(void *context, const char *pass, const spmd_diagnostic *remark)
{
    (void)pass;
    read_diagnostic(context, remark);
}

static bool run_pass(struct pipeline *pipeline, const char *name)
{
    static const uint32_t strip_sizes[] = {1, 3, 2048, INT32_MAX};
    spmd_options *options = spmd_options_create(pipeline->context);
    spmd_options_add_pass(options, name);
    spmd_options_set_remark_handler(options, read_remark, pipeline->context);
    spmd_options_set_strip_size(options, PICK(&pipeline->dice, strip_sizes));
    spmd_module_run_passes(pipeline->module, options);
    if (!has_succeeded(pipeline->context, name))
        return false;
    if (spmd_module_validate(pipeline->module))
        give_up(pipeline->context, name, "leaves invalid IR", NULL);
    return true;
}

static bool run_some_passes(struct pipeline *pipeline)
{
    size_t count = 0;
    while (spmd_pass_get_name(count))
        count++;
    while (!roll(&pipeline->dice, 3))
        if (!run_pass(pipeline, spmd_pass_get_name(roll(&pipeline->dice, count))))
            return false;
    return run_pass(pipeline, "normalise");
}

static void work_on_copy(struct pipeline *pipeline)
{
    spmd_module *copy = spmd_module_create(pipeline->context);
    spmd_module_link(copy, pipeline->module);
    if (has_succeeded(pipeline->context, "linking")) {
        spmd_module_destroy(pipeline->module);
        pipeline->module = copy;
    }
}

/* Without arguments for the program, the runs of a check touch no file. */
static void check(struct pipeline *pipeline)
{
    spmd_options *options = spmd_options_create(pipeline->context);
    spmd_options_set_strict(options, !roll(&pipeline->dice, 4));
    if (roll(&pipeline->dice, 2))
        spmd_options_add_process_count(options, 1 + (uint32_t)roll(&pipeline->dice, 5));
    spmd_report *report = spmd_module_check(pipeline->module, options);
    if (!has_succeeded(pipeline->context, "checking"))
        return;
    size_t count = spmd_report_get_finding_count(report);
    for (size_t i = 0; i < count; i++)
        read_diagnostic(pipeline->context, spmd_report_get_finding(report, i));
    if (count && spmd_report_get_verdict(report) == SPMD_VERDICT_VERIFIED)
        give_up(pipeline->context, "checking", "verifies a program with findings", NULL);
}

static void lower(struct pipeline *pipeline)
{
    static const char *const targets[] = {"mpi",    "mpi",      "shmem",    "nccl",
                                          "starpu", "mpi,nccl", "mpi,shmem"};
    /* The passes of level 2 run apart, since lowering would take their faults for the input's. */
    if (roll(&pipeline->dice, 2) &&
        !(run_pass(pipeline, "vectorise") && run_pass(pipeline, "strip-mine") &&
          run_pass(pipeline, "overlap")))
        return;
    spmd_options *options = spmd_options_create(pipeline->context);
    spmd_options_set_optimisation(options, roll(&pipeline->dice, 4) ? 0 : 2);
    spmd_options_set_target(options, PICK(&pipeline->dice, targets));
    struct text code = {0};
    spmd_module_lower(pipeline->module, options, write_text, &code);
    if (has_succeeded(pipeline->context, "lowering") != (code.length != 0))
        give_up(pipeline->context, "lowering", "contradicts its status", NULL);
    free(code.bytes);
    if (spmd_module_validate(pipeline->module))
        give_up(pipeline->context, "lowering", "leaves invalid IR", NULL);
}

bool try_pipeline(const char *bytes, size_t length, uint64_t choices)
{
    struct pipeline pipeline = {.context = spmd_context_create(), .dice = choices};
    pipeline.module = read_input(pipeline.context, bytes, length);
    if (pipeline.module && !roll(&pipeline.dice, 4))
        work_on_copy(&pipeline);
    if (pipeline.module && run_some_passes(&pipeline)) {
        check(&pipeline);
        lower(&pipeline);
        if (!roll(&pipeline.dice, 4))
            require_round_trip(pipeline.context, pipeline.module, 0);
    }
    bool is_accepted = pipeline.module;
    spmd_context_destroy(pipeline.context);
    return is_accepted;
}
