/* Prints what the static proof alone finds in a file, one `line rule` for each finding.
 * Usage: prove FILE [--strict] [--hasty] [PROCESS COUNT...] */
#include "analyses/analysis.h"
#include "ir/validate.h"
#include "parser/parse.h"
#include "transforms/normalise.h"

#include <stdio.h>
#include <stdlib.h>

struct job {
    struct spmd_context *context;
    char **arguments;
    FILE *file;
    bool is_done;
};

static void print_all(const struct spmd_diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const struct spmd_diagnostic *found = diagnostics->list.items[i];
        printf("%u %s %s\n", found->location.line, found->rule ? found->rule : "refused",
               found->message);
        for (size_t j = 0; j < found->notes.count; j++)
            printf("%u note %s\n", found->notes.items[j].location.line,
                   found->notes.items[j].message);
    }
}

static void prove(void *argument)
{
    struct job *job = argument;
    struct spmd_arena *arena = job->context->arena;
    struct spmd_text text = {.arena = arena};
    for (int byte = fgetc(job->file); byte != EOF; byte = fgetc(job->file))
        append_char(&text, (char)byte);
    VECTOR(uint32_t) counts = {0};
    struct check_options options = {0};
    for (char **option = job->arguments + 2; *option; option++) {
        if (strcmp(*option, "--strict") == 0)
            options.strict = true;
        else if (strcmp(*option, "--hasty") == 0)
            options.is_hasty = true;
        else
            PUSH(arena, counts, (uint32_t)strtoul(*option, NULL, 10));
    }
    options.process_counts = counts.items;
    options.process_count_count = counts.count;
    const char *source = spmd_finish_text(&text);
    struct spmd_module *module =
        spmd_parse_module(job->context, job->arguments[1], source, text.length);
    if (!module || !spmd_validate(module) || !spmd_normalise(module)) {
        print_all(&job->context->diagnostics);
        return;
    }
    struct check_result result = {.findings.arena = arena};
    spmd_prove_collectives(spmd_analyse(arena, module, &options), &result);
    print_all(&result.findings);
    job->is_done = true;
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    struct job job = {spmd_create_context(NULL, NULL), argv, file, false};
    if (job.context)
        spmd_guard(&job.context->heap, prove, &job);
    spmd_destroy_context(job.context);
    return fclose(file) == 0 && job.is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
