/* spmd-import: prints LLVM bitcode or assembly as the IR of docs/ir.md. */
#include "importer/writer.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: spmd-import [-o FILE] INPUT...\n"
    "\n"
    "Links LLVM bitcode or assembly files as one program, and prints it as SPMD IR.\n"
    "Make each input with: clang -g -O0 -c -emit-llvm\n"
    "\n"
    "  -o FILE     Write to FILE instead of standard output\n"
    "  --clang     Print the clang whose output this importer reads\n"
    "  --version   Print the version\n"
    "  -h, --help  Print this help\n";

struct request {
    struct spmd_heap heap;
    const char *output;
    char **inputs;
    int input_count;
};

static void print_clang(void)
{
    if (access(LLVM_BINDIR "/clang", X_OK) == 0)
        puts(LLVM_BINDIR "/clang");
    else
        printf("clang-%d\n", LLVM_VERSION_MAJOR);
}

/* Returns false if an option has been answered, and nothing is left to do. */
static bool read_arguments(struct request *request, int count, char **arguments)
{
    bool takes_options = true;
    request->inputs = arguments;
    for (int i = 1; i < count; i++) {
        char *argument = arguments[i];
        if (!takes_options || argument[0] != '-') {
            request->inputs[request->input_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            takes_options = false;
        } else if (strcmp(argument, "-o") == 0) {
            if (++i == count)
                fail("-o needs a file name");
            request->output = arguments[i];
        } else if (strcmp(argument, "--clang") == 0) {
            print_clang();
            return false;
        } else if (strcmp(argument, "--version") == 0) {
            puts("spmd-import " SPMD_VERSION " (LLVM " LLVM_VERSION_STRING ")");
            return false;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            fputs(usage, stdout);
            return false;
        } else {
            fail("unknown option '%s'; see spmd-import --help", argument);
        }
    }
    if (!request->input_count)
        fail("no input file; see spmd-import --help");
    return true;
}

static bool write_and_close(FILE *file, const struct spmd_text *text)
{
    return file && fwrite(text->bytes, 1, text->length, file) == text->length && fclose(file) == 0;
}

/* A plain file is replaced only by a complete one. Links and devices are written as they are. */
static bool write_file(struct spmd_arena *arena, const char *path, const struct spmd_text *text)
{
    struct stat status;
    bool is_there = lstat(path, &status) == 0;
    if (is_there && (!S_ISREG(status.st_mode) || access(path, W_OK) != 0))
        return write_and_close(fopen(path, "w"), text);
    const char *temporary = spmd_format(arena, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(temporary, "wx");
    if (!file)
        return false;
    if (is_there)
        (void)fchmod(fileno(file), status.st_mode & 0777);
    if (write_and_close(file, text) && rename(temporary, path) == 0)
        return true;
    int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

static void import(void *argument)
{
    struct request *request = argument;
    struct program program = {.arena = spmd_create_arena(&request->heap)};
    load_program(&program, request->inputs, request->input_count);
    prepare_program(&program);
    struct spmd_text text = write_program(&program);
    bool is_file = request->output && strcmp(request->output, "-") != 0;
    if (is_file ? !write_file(program.arena, request->output, &text)
                : !write_and_close(stdout, &text))
        fail("cannot write %s: %s", is_file ? request->output : "the output", strerror(errno));
    /* Taking a large module apart costs a tenth of the whole run. */
    _Exit(EXIT_SUCCESS);
}

int main(int count, char **arguments)
{
    /* A closed pipe and a file size limit then show as failed writes, which get a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct request request = {0};
    if (read_arguments(&request, count, arguments) && !spmd_guard(&request.heap, import, &request))
        fail("out of memory");
    if (fflush(stdout) != 0)
        fail("cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}
