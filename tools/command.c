/* Choosing a command, with --help and --version. */
#include "tools/command.h"

#include "tools/json.h"
#include "tools/options.h"
#include "tools/output.h"
#include "tools/progress.h"
#include "tools/stack.h"
#include "tools/timing.h"
#include "tools/units.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SHORT_INPUT = 16 * 1024,
};

static void print_help(const struct command *commands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf("Usage: %s %s %s\n%s\n", tool_name, commands[i].name, commands[i].synopsis,
               commands[i].summary);
        print_options(&commands[i]);
        putchar('\n');
    }
    printf("An INPUT is C, C++ or CUDA source (.c .cpp .cc .cxx .cu), LLVM IR (.ll .bc),\n"
           "IR text (.mlir), or - for IR text on standard input. Several are one program.\n"
           "Exit status: 0 nothing found; 1 findings; 2 wrong usage or unusable input.\n"
           "'%s --help' shows every command, and '%s --version' the version.\n",
           tool_name, tool_name);
}

static void follow_phase(void *user, const char *phase)
{
    (void)user;
    if (phase)
        show_progress(phase);
    else
        time_phase(NULL);
}

struct invocation {
    const struct command *command;
    struct request *request;
};

static int invoke(void *user, size_t stack_size)
{
    const struct invocation *invocation = user;
    spmd_context_set_stack_size(invocation->request->context, stack_size);
    return invocation->command->run(invocation->request);
}

/* A short IR text cannot nest deeply, and starting a thread would be much of its time. */
static bool has_short_input(const struct request *request)
{
    struct stat file;
    return !request->database && request->inputs.count == 1 &&
           !language_of_file(request->inputs.items[0]) &&
           strcmp(request->inputs.items[0], "-") != 0 && !stat(request->inputs.items[0], &file) &&
           S_ISREG(file.st_mode) && file.st_size <= SHORT_INPUT;
}

static int start_command(const struct command *command, char **arguments)
{
    if (asks_for_help(command, arguments)) {
        print_help(command, 1);
        return STATUS_CLEAN;
    }
    struct request request = {.context = spmd_context_create()};
    request.options = spmd_options_create(request.context);
    spmd_context_set_phase_handler(request.context, follow_phase, NULL);
    struct invocation invocation = {command, &request};
    int status = STATUS_TROUBLE;
    if (!request.options)
        complain("out of memory");
    else if (read_options(command, arguments, &request))
        status = has_short_input(&request) ? run_on_ordinary_stack(invoke, &invocation)
                                           : run_on_large_stack(invoke, &invocation);
    stop_progress();
    if (request.reports_times) {
        fflush(stdout);
        print_times();
    }
    struct string_list *lists[] = {
        &request.inputs,        &request.process_counts, &request.run_arguments, &request.passes,
        &request.compile_flags, &request.link_flags,     &request.excluded};
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        free_strings(lists[i]);
    spmd_context_destroy(request.context);
    return status;
}

static int dispatch(const struct command *commands, size_t count, char **arguments)
{
    const char *name = arguments[0];
    if (is_help_option(name)) {
        print_help(commands, count);
        return STATUS_CLEAN;
    }
    if (!strcmp(name, "--version")) {
        printf("%s %s\n", tool_name, spmd_version());
        return STATUS_CLEAN;
    }
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, commands[i].name))
            return start_command(&commands[i], arguments + 1);
    complain("unknown command '%s'; try '%s %s INPUT', or '%s --help'", name, tool_name,
             commands[0].name, tool_name);
    return STATUS_TROUBLE;
}

int run_tool(const struct command *commands, size_t command_count, int argc, char **argv)
{
    /* A closed pipe and a file size limit then show as failed writes, which get a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    prepare_json();
    if (argc < 2) {
        complain("no command given; try '%s --help'", tool_name);
        return STATUS_TROUBLE;
    }
    int status = dispatch(commands, command_count, argv + 1);
    return status == STATUS_TROUBLE || flush_standard_output() ? status : STATUS_TROUBLE;
}
