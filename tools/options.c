/* The table of options, and reading them. Names are never abbreviated, so that a new option cannot
 * change the meaning of a script. */
#include "tools/options.h"

#include "tools/paths.h"
#include "tools/render.h"

#include <stdlib.h>
#include <string.h>

enum option_id {
    /* These fill a field of the request. */
    SET_FLAG,
    SET_TEXT,
    ADD_TEXT,
    ADD_PARTS,  /* Between commas. */
    ADD_OPTION, /* The name with the value. */

    OPTION_PROCESSES,
    OPTION_ENTRY,
    OPTION_FAIL_ON,
    OPTION_STRICT,
    OPTION_OPTIMISATION,
    OPTION_STRIP_SIZE,
    OPTION_UNROLL_FACTOR,
    OPTION_REMARKS,
};

enum {
    BUILDING = COMMAND_COMPILE | COMMAND_RUN,
    TRANSFORMING = BUILDING | COMMAND_OPT,
    READING = BUILDING | COMMAND_CHECK | COMMAND_OPT | COMMAND_GRAPH,
    HELP_COLUMN = 28,
};

struct option_row {
    const char *name;
    const char *value; /* How the help shows it, or NULL if the option takes none. */
    size_t field;
    enum option_id id;
    unsigned commands;
    const char *help;
};

#define FIELD(name) offsetof(struct request, name)

static const struct option_row option_table[] = {
    {"--format", "text|json|sarif", FIELD(format), SET_TEXT, COMMAND_CHECK,
     "The form of the report"},
    {"-n", "N", 0, OPTION_PROCESSES, COMMAND_RUN | COMMAND_GRAPH, "The number of processes"},
    {"--target", "LIBRARY", FIELD(target), SET_TEXT, COMMAND_COMPILE,
     "mpi (default), shmem, nccl, starpu, or mpi,nccl"},
    {"--target", "sim|LIBRARY", FIELD(target), SET_TEXT, COMMAND_RUN,
     "sim (default), mpi, shmem, nccl, starpu, or mpi,nccl"},
    {"-O", "0|2", 0, OPTION_OPTIMISATION, BUILDING, "How much to optimise (default: 2)"},
    {"--np", "N,...", FIELD(process_counts), ADD_PARTS, COMMAND_CHECK | COMMAND_COMPILE,
     "The process counts to verify for (default: any to 2^24)"},
    {"--entry", "NAME", 0, OPTION_ENTRY, COMMAND_CHECK, "Start at this function instead of main"},
    {"--fail-on", "warning|error", 0, OPTION_FAIL_ON, COMMAND_CHECK,
     "What gives status 1 (default: warning)"},
    {"--strict", NULL, 0, OPTION_STRICT, COMMAND_CHECK | BUILDING,
     "Let arguments, environment and input files differ"},
    {"--run-argument", "ARG", FIELD(run_arguments), ADD_TEXT, COMMAND_CHECK,
     "Simulate with this argument, and read input files"},
    {"--read-files", NULL, FIELD(reads_files), SET_FLAG, COMMAND_CHECK,
     "The same for a program without arguments"},
    {"--baseline", "FILE", FIELD(baseline), SET_TEXT, COMMAND_CHECK,
     "Report only the findings that are not in this file"},
    {"--write-baseline", "FILE", FIELD(new_baseline), SET_TEXT, COMMAND_CHECK,
     "Accept all findings, and write them to this file"},
    {"--list-collectives", NULL, FIELD(lists_collectives), SET_FLAG, COMMAND_CHECK,
     "Do not verify, but list the collective functions"},
    {"--time-report", NULL, FIELD(reports_times), SET_FLAG, READING,
     "Show the time that each phase takes"},
    {"-p", "BUILD_DIR", FIELD(database), SET_TEXT, READING,
     "Read the files of its compile_commands.json, or those named"},
    {"--exclude", "PATTERN", FIELD(excluded), ADD_TEXT, READING,
     "With -p: leave out these files or folders"},
    {"--no-verify", NULL, FIELD(skips_verifying), SET_FLAG, BUILDING, "Do not verify first"},
    {"--link", NULL, FIELD(links), SET_FLAG, COMMAND_COMPILE,
     "Write an executable (default name: a.out)"},
    {"--pass", "NAME,...", FIELD(passes), ADD_PARTS, COMMAND_OPT, "Run these passes, in order"},
    {"--pass", "NAME,...", FIELD(passes), ADD_PARTS, BUILDING,
     "Run these passes instead of those of -O"},
    {"--strip-size", "N", 0, OPTION_STRIP_SIZE, TRANSFORMING,
     "The most elements in a buffer (default: 2048)"},
    {"--unroll-factor", "N", 0, OPTION_UNROLL_FACTOR, TRANSFORMING,
     "How often the pass 'unroll' copies a loop's body"},
    {"--remarks", NULL, 0, OPTION_REMARKS, TRANSFORMING, "Say what the passes did, or why not"},
    {"--list-passes", NULL, FIELD(lists_passes), SET_FLAG, COMMAND_OPT, "List the passes"},
    {"--generic", NULL, FIELD(prints_generic), SET_FLAG, COMMAND_OPT, "Print MLIR's generic form"},
    {"-o", "FILE", FIELD(output), SET_TEXT, COMMAND_COMPILE | COMMAND_OPT | COMMAND_GRAPH,
     "Write here instead of to standard output"},
    {"-I", "DIRECTORY", FIELD(compile_flags), ADD_OPTION, READING, "Search here for headers"},
    {"-D", "NAME[=VALUE]", FIELD(compile_flags), ADD_OPTION, READING, "Define a macro"},
    {"-L", "DIRECTORY", FIELD(link_flags), ADD_OPTION, BUILDING, "Search here for libraries"},
    {"-l", "LIBRARY", FIELD(link_flags), ADD_OPTION, BUILDING, "Link with a library"},
};

static bool is_long(const struct option_row *option)
{
    return option->name[1] == '-';
}

void print_options(const struct command *command)
{
    for (size_t i = 0; i < LENGTH_OF(option_table); i++) {
        const struct option_row *option = &option_table[i];
        if (!(option->commands & command->id))
            continue;
        int width = printf("  %s", option->name);
        if (option->value)
            width += printf("%c%s", is_long(option) ? '=' : ' ', option->value);
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

static void add_split(struct string_list *list, const char *text)
{
    do {
        size_t length = strcspn(text, ",");
        add_string(list, "%.*s", (int)length, text);
        text += length;
    } while (*text++);
}

static bool succeeded(const struct request *request, spmd_status status)
{
    return status == SPMD_OK || print_failure(request);
}

static bool read_count(const char *text, const char *what, uint32_t *count)
{
    bool is_number = *text && strspn(text, "0123456789") == strlen(text);
    unsigned long long number = is_number ? strtoull(text, NULL, 10) : 0;
    if (number < 1 || number > INT32_MAX)
        return complain("'%s' is not %s: expected a number from 1 to %ld", text, what,
                        (long)INT32_MAX);
    *count = (uint32_t)number;
    return true;
}

/* For an option with two values: sets `flag` to whether the value is `chosen`. */
static bool choose(const struct option_row *option, const char *value, const char *chosen,
                   const char *other, bool *flag)
{
    *flag = !strcmp(value, chosen);
    return *flag || !strcmp(value, other) ||
           complain("%s takes %s, not '%s'", option->name, option->value, value);
}

static void *field_of(struct request *request, const struct option_row *option)
{
    return (char *)request + option->field;
}

static bool apply(struct request *request, const struct option_row *option, const char *value)
{
    uint32_t number = 0;
    switch (option->id) {
    case SET_FLAG:
        *(bool *)field_of(request, option) = true;
        break;
    case SET_TEXT:
        *(const char **)field_of(request, option) = value;
        break;
    case ADD_TEXT:
        add_string(field_of(request, option), "%s", value);
        break;
    case ADD_PARTS:
        add_split(field_of(request, option), value);
        break;
    case ADD_OPTION:
        add_string(field_of(request, option), "%s%s", option->name, value);
        break;
    case OPTION_PROCESSES:
        free_strings(&request->process_counts);
        add_string(&request->process_counts, "%s", value);
        return read_count(value, "a process count", &request->processes);
    case OPTION_ENTRY:
        return succeeded(request, spmd_options_set_entry(request->options, value));
    case OPTION_FAIL_ON:
        return choose(option, value, "error", "warning", &request->fails_on_errors_only);
    case OPTION_STRICT:
        return succeeded(request, spmd_options_set_strict(request->options, true));
    case OPTION_OPTIMISATION:
        return choose(option, value, "0", "2", &request->is_unoptimised);
    case OPTION_STRIP_SIZE:
        return read_count(value, "a strip size", &number) &&
               succeeded(request, spmd_options_set_strip_size(request->options, number));
    case OPTION_UNROLL_FACTOR:
        return read_count(value, "an unroll factor", &number) &&
               succeeded(request, spmd_options_set_unroll_factor(request->options, number));
    case OPTION_REMARKS:
        return succeeded(request,
                         spmd_options_set_remark_handler(request->options, print_remark, request));
    }
    return true;
}

static const struct option_row *find_option(const struct command *command, const char *argument)
{
    for (size_t i = 0; i < LENGTH_OF(option_table); i++) {
        const struct option_row *option = &option_table[i];
        if (!(option->commands & command->id) || !starts_with(argument, option->name))
            continue;
        char after = argument[strlen(option->name)];
        if (!is_long(option) || after == '\0' || after == '=')
            return option;
    }
    return NULL;
}

bool is_help_option(const char *argument)
{
    return !strcmp(argument, "--help") || !strcmp(argument, "-h");
}

bool asks_for_help(const struct command *command, char **arguments)
{
    for (char **next = arguments; *next && strcmp(*next, "--") != 0; next++) {
        if (is_help_option(*next))
            return true;
        const struct option_row *option = find_option(command, *next);
        next += option && option->value && !strcmp(*next, option->name) && next[1];
    }
    return false;
}

/* Reads the option at `*next`, and leaves that at its last argument. */
static bool read_option(const struct command *command, char ***next, struct request *request)
{
    const char *argument = **next;
    const struct option_row *option = find_option(command, argument);
    if (!option && exists(argument))
        return complain("'%s' has no option '%s'; for the file, write './%s'", command->name,
                        argument, argument);
    if (!option)
        return complain("'%s' has no option '%s'; try '%s %s --help'", command->name, argument,
                        tool_name, command->name);
    const char *value = argument + strlen(option->name);
    if (!option->value)
        return *value ? complain("%s takes no value", option->name) : apply(request, option, value);
    if (!*value && (*next)[1])
        value = *++*next;
    else if (*value && is_long(option))
        value++;
    if (!*value)
        return complain("%s needs a value: %s", option->name, option->value);
    return apply(request, option, value);
}

static bool add_pass(const struct request *request, const char *name)
{
    for (size_t i = 0; spmd_pass_get_name(i); i++)
        if (!strcmp(name, spmd_pass_get_name(i)))
            return succeeded(request, spmd_options_add_pass(request->options, name));
    return complain("this version has no pass '%s'; 'spmdc opt --list-passes' lists them", name);
}

bool read_options(const struct command *command, char **arguments, struct request *request)
{
    char **next = arguments;
    for (; *next && strcmp(*next, "--") != 0; next++) {
        if ((*next)[0] != '-' || !(*next)[1])
            add_string(&request->inputs, "%s", *next);
        else if (!read_option(command, &next, request))
            return false;
    }
    request->trailing = *next ? next + 1 : next;
    const char *first = *request->trailing;
    if (first && exists(first) && !request->inputs.count && !request->database)
        return complain("inputs go before --; write '%s%s' there", *first == '-' ? "./" : "",
                        first);
    if (first && !(command->id & (COMMAND_CHECK | COMMAND_RUN | COMMAND_GRAPH)))
        return complain("'%s' takes no arguments after --", command->name);
    if (request->excluded.count && !request->database)
        return complain("--exclude needs -p");
    for (char **flag = request->trailing; command->id == COMMAND_CHECK && *flag; flag++)
        add_string(&request->compile_flags, "%s", *flag);
    for (size_t i = 0; i < request->process_counts.count; i++) {
        uint32_t count = 0;
        if (!read_count(request->process_counts.items[i], "a process count", &count) ||
            !succeeded(request, spmd_options_add_process_count(request->options, count)))
            return false;
    }
    for (size_t i = 0; i < request->passes.count; i++)
        if (!add_pass(request, request->passes.items[i]))
            return false;
    return !request->is_unoptimised ||
           succeeded(request, spmd_options_set_optimisation(request->options, 0));
}
