/* Telling the kinds of input apart, reading them and linking them. */
#include "tools/input.h"

#include "tools/import.h"
#include "tools/progress.h"
#include "tools/render.h"

#include <string.h>

static spmd_module *read_input(spmd_context *context, const char *path)
{
    /* Standard input may be the user typing. */
    if (!strcmp(path, "-")) {
        stop_progress();
        return spmd_module_parse_stream(context, STANDARD_INPUT_NAME, stdin);
    }
    show_progress("reading");
    return spmd_module_parse_file(context, path);
}

/* Makes `module`, which is NULL after a failure of the library, a part of the program. */
static bool add_module(const struct request *request, spmd_module **program, spmd_module *module)
{
    if (!module || (*program && spmd_module_link(*program, module) != SPMD_OK))
        return print_failure(request);
    if (*program)
        spmd_module_destroy(module);
    else
        *program = module;
    return true;
}

spmd_module *load_program(const struct request *request)
{
    const struct string_list *inputs = &request->inputs;
    if (!inputs->count) {
        complain("no input; name a source file or a .mlir file, or - for standard input");
        return NULL;
    }
    struct unit_list units = {0};
    for (size_t i = 0; i < inputs->count; i++)
        if (language_of_file(inputs->items[i]))
            add_unit(&units, inputs->items[i], language_of_file(inputs->items[i]));
    spmd_module *program = units.count ? import_units(request, &units) : NULL;
    bool is_read = program || !units.count;
    free_units(&units);
    /* Any other name is IR text, so that /dev/stdin and the like work. */
    for (size_t i = 0; is_read && i < inputs->count; i++)
        if (!language_of_file(inputs->items[i]))
            is_read = add_module(request, &program, read_input(request->context, inputs->items[i]));
    return is_read ? program : NULL;
}

spmd_report *check_program(const struct request *request, spmd_module *module)
{
    show_progress("verifying");
    spmd_report *report = spmd_module_check(module, request->options);
    if (!report)
        print_failure(request);
    return report;
}
