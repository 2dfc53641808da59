/* The functions that lead to a collective, for people and for scripts. */
#include "tools/listing.h"

#include "tools/json.h"
#include "tools/progress.h"
#include "tools/render.h"
#include "tools/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

struct listing {
    const spmd_module *module;
    json_t *functions; /* NULL for text. */
    size_t count;
};

static void add_function(void *user, const spmd_op *function, const char *name, const char *through,
                         bool needs_pointer)
{
    struct listing *listing = user;
    uint32_t line = 0;
    const char *file = spmd_op_get_location(listing->module, function, &line, NULL);
    listing->count++;
    if (listing->functions) {
        json_array_append_new(listing->functions,
                              json_pack("{s:o, s:o, s:I, s:o, s:b}", "name", text_value(name),
                                        "file", text_value(file), "line", (json_int_t)line, "calls",
                                        text_value(through), "throughPointer", needs_pointer));
        return;
    }
    char *text = format_text("%s:%" PRIu32 ": %s %s %s%s", file ? file : "", line, name,
                             needs_pointer ? "may reach" : "calls", through,
                             needs_pointer ? " (by way of a function pointer)" : "");
    stop_progress();
    put_styled(stdout, STYLE_PLAIN, text);
    putchar('\n');
    free(text);
}

bool list_collectives(const struct request *request, spmd_module *module, bool as_json)
{
    struct listing listing = {.module = module, .functions = as_json ? json_array() : NULL};
    if (spmd_module_visit_collective_functions(module, add_function, &listing) != SPMD_OK) {
        json_decref(listing.functions);
        return print_failure(request);
    }
    stop_progress();
    if (as_json)
        return write_json(json_pack("{s:o}", "collectiveFunctions", listing.functions), NULL);
    if (!listing.count)
        puts("no function is collective");
    return true;
}
