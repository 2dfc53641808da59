/* The table of options, and reading them. Names are never abbreviated, so that a new option cannot
 * change the meaning of a script. */
#include "tools/options.h"

#include "tools/render.h"

#include <stdlib.h>
#include <string.h>

enum option_id {
    OPTION_FORMAT,
    OPTION_PROCESSES,
    OPTION_PROCESS_COUNTS,
    OPTION_ENTRY,
    OPTION_FAIL_ON,
    OPTION_STRICT,
    OPTION_DATABASE,
    OPTION_EXCLUDE,
    OPTION_TARGET,
    OPTION_OPTIMISATION,
    OPTION_NO_VERIFY,
    OPTION_LINK,
    OPTION_OUTPUT,
    OPTION_COMPILE_FLAG,
    OPTION_LINK_FLAG,
    OPTION_PASS,
    OPTION_LIST_PASSES,
    OPTION_GENERIC,
};

enum {
    BUILDING = COMMAND_COMPILE | COMMAND_RUN,
    READING = BUILDING | COMMAND_CHECK | COMMAND_OPT,
    HELP_COLUMN = 28,
};

struct option_row {
    const char *name;
    const char *value; /* How the help shows it, or NULL if the option takes none. */
    enum option_id id;
    unsigned commands;
    const char *help;
};

static const struct option_row option_table[] = {
    {"--format", "text|json|sarif", OPTION_FORMAT, COMMAND_CHECK, "The form of the report"},
    {"-n", "N", OPTION_PROCESSES, COMMAND_RUN, "The number of processes"},
    {"--target", "mpi|shmem|nccl", OPTION_TARGET, COMMAND_COMPILE,
     "The library (default: mpi), or a hybrid: mpi,nccl"},
    {"--target", "sim|LIBRARY", OPTION_TARGET, COMMAND_RUN,
     "sim (default), mpi, shmem, nccl, or a hybrid: mpi,nccl"},
    {"-O", "0|2", OPTION_OPTIMISATION, BUILDING, "How much to optimise (default: 2)"},
    {"--np", "N,...", OPTION_PROCESS_COUNTS, COMMAND_CHECK | COMMAND_COMPILE,
     "The process counts to verify for (default: any to 2^24)"},
    {"--entry", "NAME", OPTION_ENTRY, COMMAND_CHECK, "Start at this function instead of main"},
    {"--fail-on", "warning|error", OPTION_FAIL_ON, COMMAND_CHECK,
     "What gives status 1 (default: warning)"},
    {"--strict", NULL, OPTION_STRICT, COMMAND_CHECK | BUILDING,
     "Let arguments, environment and input files differ"},
    {"-p", "BUILD_DIR", OPTION_DATABASE, READING,
     "Read the files of its compile_commands.json, or those named"},
    {"--exclude", "PATTERN", OPTION_EXCLUDE, READING, "With -p: leave out these files or folders"},
    {"--no-verify", NULL, OPTION_NO_VERIFY, BUILDING, "Do not verify first"},
    {"--link", NULL, OPTION_LINK, COMMAND_COMPILE, "Write an executable (default name: a.out)"},
    {"--pass", "NAME,...", OPTION_PASS, COMMAND_OPT, "Run these passes, in order"},
    {"--list-passes", NULL, OPTION_LIST_PASSES, COMMAND_OPT, "List the passes"},
    {"--generic", NULL, OPTION_GENERIC, COMMAND_OPT, "Print MLIR's generic form"},
    {"-o", "FILE", OPTION_OUTPUT, COMMAND_COMPILE | COMMAND_OPT,
     "Write here instead of to standard output"},
    {"-I", "DIRECTORY", OPTION_COMPILE_FLAG, READING, "Search here for headers"},
    {"-D", "NAME[=VALUE]", OPTION_COMPILE_FLAG, READING, "Define a macro"},
    {"-L", "DIRECTORY", OPTION_LINK_FLAG, BUILDING, "Search here for libraries"},
    {"-l", "LIBRARY", OPTION_LINK_FLAG, BUILDING, "Link with a library"},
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

static bool read_count(const char *text, uint32_t *count)
{
    bool is_number = *text && strspn(text, "0123456789") == strlen(text);
    unsigned long long number = is_number ? strtoull(text, NULL, 10) : 0;
    if (number < 1 || number > INT32_MAX)
        return complain("'%s' is not a process count: expected a number from 1 to %ld", text,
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

static bool apply(struct request *request, const struct option_row *option, const char *value)
{
    switch (option->id) {
    case OPTION_FORMAT:
        request->format = value;
        break;
    case OPTION_PROCESSES:
        free_strings(&request->process_counts);
        add_string(&request->process_counts, "%s", value);
        return read_count(value, &request->processes);
    case OPTION_PROCESS_COUNTS:
        add_split(&request->process_counts, value);
        break;
    case OPTION_ENTRY:
        return succeeded(request, spmd_options_set_entry(request->options, value));
    case OPTION_FAIL_ON:
        return choose(option, value, "error", "warning", &request->fails_on_errors_only);
    case OPTION_STRICT:
        return succeeded(request, spmd_options_set_strict(request->options, true));
    case OPTION_DATABASE:
        request->database = value;
        break;
    case OPTION_EXCLUDE:
        add_string(&request->excluded, "%s", value);
        break;
    case OPTION_TARGET:
        request->target = value;
        break;
    case OPTION_OPTIMISATION:
        return choose(option, value, "0", "2", &request->is_unoptimised);
    case OPTION_NO_VERIFY:
        request->skips_verifying = true;
        break;
    case OPTION_LINK:
        request->links = true;
        break;
    case OPTION_OUTPUT:
        request->output = value;
        break;
    case OPTION_COMPILE_FLAG:
        add_string(&request->compile_flags, "%s%s", option->name, value);
        break;
    case OPTION_LINK_FLAG:
        add_string(&request->link_flags, "%s%s", option->name, value);
        break;
    case OPTION_PASS:
        add_split(&request->passes, value);
        break;
    case OPTION_LIST_PASSES:
        request->lists_passes = true;
        break;
    case OPTION_GENERIC:
        request->prints_generic = true;
        break;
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

/* Reads the option at `*next`, and leaves that at its last argument. */
static bool read_option(const struct command *command, char ***next, struct request *request)
{
    const char *argument = **next;
    const struct option_row *option = find_option(command, argument);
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
    if (*request->trailing && !(command->id & (COMMAND_CHECK | COMMAND_RUN)))
        return complain("'%s' takes no arguments after --", command->name);
    if (request->excluded.count && !request->database)
        return complain("--exclude needs -p");
    for (char **flag = request->trailing; command->id == COMMAND_CHECK && *flag; flag++)
        add_string(&request->compile_flags, "%s", *flag);
    for (size_t i = 0; i < request->process_counts.count; i++) {
        uint32_t count = 0;
        if (!read_count(request->process_counts.items[i], &count) ||
            !succeeded(request, spmd_options_add_process_count(request->options, count)))
            return false;
    }
    return !request->is_unoptimised ||
           succeeded(request, spmd_options_set_optimisation(request->options, 0));
}
