/* measure COMMAND...: runs it, and prints its seconds and peak KiB on standard error.
 * A child's peak includes that of the process it was started from, so that must be a small one. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): POSIX asks for it. */

#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    pid_t child = 0;
    int status = 0;
    double start = now();
    if (argc < 2 || posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) ||
        waitpid(child, &status, 0) < 0) {
        fprintf(stderr, "measure: cannot run the command\n");
        return 127;
    }
    double wall = now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    fprintf(stderr, "%.9f %ld\n", wall, usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
