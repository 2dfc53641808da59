/* Embeds libspmd: reads a program, lists its collectives, verifies it and lowers it to C.
 *
 *     cc embed.c $(pkg-config --cflags --libs spmd) -o embed && ./embed ring.mlir */
#include <spmd/spmd.h>

#include <inttypes.h>

static void print_diagnostic(FILE *stream, const spmd_diagnostic *diagnostic)
{
    if (spmd_diagnostic_get_file(diagnostic))
        fprintf(stream, "%s:%" PRIu32 ": ", spmd_diagnostic_get_file(diagnostic),
                spmd_diagnostic_get_line(diagnostic));
    fprintf(stream, "%s\n", spmd_diagnostic_get_message(diagnostic));
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(diagnostic); i++)
        print_diagnostic(stream, spmd_diagnostic_get_note(diagnostic, i));
}

static void list_collectives(const spmd_module *module)
{
    const spmd_op *root = spmd_module_get_op(module);
    for (const spmd_op *op = root; op; op = spmd_op_walk(root, op)) {
        uint32_t line = 0;
        if (spmd_op_is_collective(op) && spmd_op_get_location(module, op, &line, NULL))
            printf("line %" PRIu32 ": %s\n", line, spmd_op_get_name(op));
    }
}

static bool count_bytes(void *total, const char *bytes, size_t length)
{
    (void)bytes;
    *(size_t *)total += length;
    return true;
}

/* Returns 0 if the program is verified and lowered, 1 for findings, 2 if a call failed. */
static int examine(spmd_context *context, const char *path)
{
    spmd_module *module = spmd_module_parse_file(context, path);
    if (!module)
        return 2;
    list_collectives(module);

    spmd_report *report = spmd_module_check(module, NULL);
    if (!report)
        return 2;
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        print_diagnostic(stdout, spmd_report_get_finding(report, i));
    if (spmd_report_get_verdict(report) != SPMD_VERDICT_VERIFIED)
        return 1;

    size_t total = 0;
    if (spmd_module_lower(module, NULL, count_bytes, &total) != SPMD_OK)
        return 2;
    printf("verified, and lowered to %zu bytes of C by libspmd %s\n", total, spmd_version());
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: embed PROGRAM.mlir\n", stderr);
        return 2;
    }
    spmd_context *context = spmd_context_create();
    int status = examine(context, argv[1]);
    for (size_t i = 0; i < spmd_context_get_diagnostic_count(context); i++)
        print_diagnostic(stderr, spmd_context_get_diagnostic(context, i));
    spmd_context_destroy(context); /* And with it the module and the report. */
    return status;
}
