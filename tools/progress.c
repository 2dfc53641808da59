/* Progress is drawn by a timer's signal handler, so it goes on within a phase. */
#include "tools/progress.h"

#include "tools/cli.h"
#include "tools/terminal.h"
#include "tools/timing.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const char *_Atomic current_activity;
static volatile sig_atomic_t seconds;
static volatile sig_atomic_t is_drawn;

static void put(const char *text)
{
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written; /* Progress that cannot be shown is no loss. */
}

static void tick(int signal_number)
{
    (void)signal_number;
    const char *activity = current_activity;
    if (!activity)
        return;
    int saved_errno = errno;
    char digits[16] = {0};
    char *first = digits + sizeof digits - 1;
    for (int rest = ++seconds; rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    const char *const parts[] = {CLEAR_LINE, tool_name, ": ", activity, " (", first, " s)"};
    for (size_t i = 0; i < LENGTH_OF(parts); i++)
        put(parts[i]);
    is_drawn = true;
    alarm(1);
    errno = saved_errno;
}

void show_progress(const char *activity)
{
    time_phase(activity);
    if (!is_terminal(stderr))
        return;
    bool is_running = current_activity != NULL;
    current_activity = activity;
    if (is_running)
        return;
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    alarm(1);
}

void stop_progress(void)
{
    if (!current_activity)
        return;
    current_activity = NULL;
    alarm(0);
    if (is_drawn)
        put(CLEAR_LINE);
    is_drawn = false;
}
