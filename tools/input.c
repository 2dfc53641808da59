/* Telling the kinds of input apart, reading them and linking them. */
#include "tools/input.h"

#include "tools/progress.h"
#include "tools/render.h"

#include <string.h>

/* What needs the importer. Any other name is IR text, so that /dev/stdin and the like work. */
static const struct {
    const char *extension;
    const char *kind;
} imported_kinds[] = {
    {".c", "C source"},     {".cpp", "C++ source"}, {".cc", "C++ source"},   {".cxx", "C++ source"},
    {".cu", "CUDA source"}, {".ll", "LLVM IR"},     {".bc", "LLVM bitcode"},
};

static bool require_readable_kind(const char *path)
{
    const char *extension = strrchr(base_name(path), '.');
    for (size_t i = 0; extension && i < LENGTH_OF(imported_kinds); i++)
        if (!strcmp(extension, imported_kinds[i].extension))
            return complain("cannot read '%s': %s (%s) needs the importer, which this version "
                            "lacks; give IR text (.mlir)",
                            path, imported_kinds[i].kind, extension);
    return true;
}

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

spmd_module *load_program(const struct request *request)
{
    const struct string_list *inputs = &request->inputs;
    if (!inputs->count) {
        complain("no input; name a .mlir file, or - for standard input");
        return NULL;
    }
    for (size_t i = 0; i < inputs->count; i++)
        if (!require_readable_kind(inputs->items[i]))
            return NULL;
    spmd_module *program = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        spmd_module *module = read_input(request->context, inputs->items[i]);
        if (!module || (program && spmd_module_link(program, module) != SPMD_OK)) {
            print_failure(request);
            return NULL;
        }
        if (program)
            spmd_module_destroy(module);
        else
            program = module;
    }
    return program;
}

spmd_report *check_program(const struct request *request, spmd_module *module)
{
    show_progress("verifying");
    spmd_report *report = spmd_module_check(module, request->options);
    if (!report)
        print_failure(request);
    return report;
}
