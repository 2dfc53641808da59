/* A regular file is written beside its destination and renamed; anything else is written as is. */
#include "tools/output.h"

#include "tools/cli.h"
#include "tools/interrupt.h"
#include "tools/paths.h"
#include "tools/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
};

static bool is_standard_output(const char *path)
{
    return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

/* Such a link stands for a file that is open already, which renaming would cut off. */
static bool names_descriptor(const char *path)
{
    return starts_with(path, "/dev/fd/") || starts_with(path, "/proc/");
}

static char *follow_links(const char *path)
{
    char *current = format_text("%s", path);
    for (int i = 0; i < MOST_LINKS && !names_descriptor(current); i++) {
        char *next = follow_link(current);
        if (!next)
            break;
        free(current);
        current = next;
    }
    return current;
}

static mode_t new_file_mode(bool is_executable)
{
    mode_t mask = umask(0);
    umask(mask);
    return (is_executable ? 0777 : 0666) & ~mask;
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
    hold_interrupts();
    output->temporary = sibling_path(output->destination, ".spmdc-XXXXXX");
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0) {
        output->temporary[0] = '\0';
        return NULL;
    }
    /* Some file systems have no modes, and the output is still good there. */
    (void)fchmod(descriptor, mode);
    return fdopen(descriptor, "wb");
}

static FILE *open_stream(struct output *output)
{
    if (is_standard_output(output->path)) {
        stop_progress();
        return stdout;
    }
    output->destination = follow_links(output->path);
    struct stat status;
    bool is_there = !stat(output->destination, &status);
    if (!is_there && errno != ENOENT)
        return NULL;
    if (names_descriptor(output->destination) || (is_there && !S_ISREG(status.st_mode))) {
        stop_progress();
        return fopen(output->destination, "ab");
    }
    if (is_there && access(output->destination, W_OK))
        return NULL;
    bool keeps_mode = is_there && !output->is_executable;
    return open_temporary(output, keeps_mode ? status.st_mode & 0777
                                             : new_file_mode(output->is_executable));
}

static void note_failure(struct output *output)
{
    if (!output->error)
        output->error = errno ? errno : EIO;
}

bool write_output(void *user, const char *bytes, size_t length)
{
    struct output *output = user;
    if (!output->stream && !output->error)
        output->stream = open_stream(output);
    if (!output->stream || fwrite(bytes, 1, length, output->stream) != length)
        note_failure(output);
    return !output->error;
}

bool complain_of_writing(const char *path, int error)
{
    if (is_standard_output(path))
        return complain("cannot write to standard output: %s", strerror(error));
    return complain("cannot write '%s': %s", path, strerror(error));
}

bool close_output(struct output *output, bool is_complete)
{
    if (is_complete)
        write_output(output, "", 0);
    if (output->stream && (output->stream == stdout ? fflush(stdout) : fclose(output->stream)))
        note_failure(output);
    if (output->temporary) {
        is_complete = is_complete && !is_interrupted();
        if (is_complete && !output->error && rename(output->temporary, output->destination))
            note_failure(output);
        if (output->temporary[0] && (!is_complete || output->error))
            unlink(output->temporary);
        release_interrupts();
    }
    free(output->temporary);
    free(output->destination);
    return output->error ? complain_of_writing(output->path, output->error) : is_complete;
}

bool flush_standard_output(void)
{
    return (!fflush(stdout) && !ferror(stdout)) || complain_of_writing(NULL, errno ? errno : EIO);
}
