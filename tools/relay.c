/* A child of ours does the copying, so that a reader who stalls cannot hold up an interrupt. */
#include "tools/relay.h"

#include "tools/output.h"
#include "tools/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 1 << 16,
};

/* These two return an errno value. */
static int write_fully(const char *bytes, size_t length)
{
    while (length) {
        ssize_t written = write(STDOUT_FILENO, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            /* With 2>&1, a launcher that makes its standard error non-blocking does so to ours. */
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            return errno;
        }
    }
    return 0;
}

static int copy_to_standard_output(int source)
{
    char buffer[BUFFER_SIZE];
    int error = 0;
    for (ssize_t length; !error && (length = read(source, buffer, sizeof buffer));)
        error = length < 0 ? errno : write_fully(buffer, (size_t)length);
    return error;
}

/* Returns the end of a pipe that leads to it, or -1 with `errno` set. The child keeps interrupts
 * held, so that it still passes on what an interrupted launcher says last. */
static int start_relay(struct job *relay)
{
    int ends[2];
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0 || pipe(ends))
        return -1;
    relay->child = fork();
    if (!relay->child) {
        close(ends[1]);
        _exit(copy_to_standard_output(ends[0]));
    }
    close(ends[0]);
    if (relay->child < 0) {
        close(ends[1]);
        return -1;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return ends[1];
}

int run_relayed(const struct string_list *command, const struct string_list *settings)
{
    struct job job = {.command = *command};
    /* A terminal does not fill up, and a launcher may want to know that it writes to one. */
    if (isatty(STDOUT_FILENO))
        return run_jobs(&job, 1, settings) ? job.status : -1;
    struct job relay = {0};
    job.output = start_relay(&relay);
    if (job.output < 0) {
        complain_of_writing(NULL, errno);
        return -1;
    }
    bool has_run = run_jobs(&job, 1, settings);
    close(job.output);
    if (!finish_job(&relay) || !has_run)
        return -1;
    return !relay.status || complain_of_writing(NULL, relay.status) ? job.status : -1;
}
