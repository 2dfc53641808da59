/* Telling the kinds of input apart, reading them and linking them. */
#include "tools/input.h"

#include "tools/database.h"
#include "tools/import.h"
#include "tools/progress.h"
#include "tools/render.h"
#include "tools/sources.h"

#include <string.h>
#include <sys/stat.h>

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

static bool spares(const char *output, const char *input)
{
    struct stat written;
    struct stat read;
    bool is_same = output && !stat(output, &written) && S_ISREG(written.st_mode) &&
                   !stat(input, &read) && read.st_dev == written.st_dev &&
                   read.st_ino == written.st_ino;
    return !is_same || complain("the output '%s' would overwrite an input", output);
}

static bool list_units(const struct request *request, struct unit_list *units)
{
    if (request->database && !read_database(request, units))
        return false;
    for (char **input = request->inputs.items; input && *input; input++)
        if (language_of_file(*input) && !(request->database && selects_entries(*input)))
            add_unit(units, *input, language_of_file(*input));
    for (size_t i = 0; i < units->count; i++)
        if (!spares(request->output, units->items[i].path))
            return false;
    return true;
}

/* A name of any unknown kind is IR text, so that /dev/stdin and the like work. */
static bool is_text(const struct request *request, const char *input)
{
    return !language_of_file(input) && !(request->database && selects_entries(input));
}

spmd_module *load_program(const struct request *request)
{
    if (!request->inputs.count && !request->database) {
        complain("no input; name source or .mlir files, or a build with -p");
        return NULL;
    }
    struct unit_list units = {0};
    bool is_read = list_units(request, &units);
    spmd_module *program = is_read && units.count ? import_units(request, &units) : NULL;
    is_read = is_read && (program || !units.count);
    free_units(&units);
    for (char **input = request->inputs.items; is_read && input && *input; input++)
        if (is_text(request, *input))
            is_read = add_module(request, &program, read_input(request->context, *input));
    return is_read ? program : NULL;
}

spmd_report *check_program(const struct request *request, spmd_module *module)
{
    struct source_files files = {.inputs = &request->inputs};
    spmd_report *report = NULL;
    if (spmd_options_set_source_reader(request->options, read_source, &files) == SPMD_OK)
        report = spmd_module_check(module, request->options);
    if (!report)
        print_failure(request);
    spmd_options_set_source_reader(request->options, NULL, NULL);
    free_source_files(&files);
    return report;
}

bool spares_inputs(const struct request *request, const char *path)
{
    for (char **input = request->inputs.items; input && *input; input++)
        if (!spares(path, *input))
            return false;
    return true;
}
