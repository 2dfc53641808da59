/* Interrupts are blocked, not caught, so that cleaning up is ordinary code. */
#include "tools/interrupt.h"

#include "tools/cli.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static int holds;
static sigset_t held;
static sigset_t original;

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

void hold_interrupts(void)
{
    if (holds++)
        return;
    /* An ignored SIGCHLD, which can be inherited, would lose the exit status of children. */
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGCHLD, &action, NULL);
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    /* What the user has set to be ignored, as nohup does, stays ignored. */
    for (size_t i = 0; i < LENGTH_OF(interrupts); i++)
        if (!sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&held, interrupts[i]);
    sigprocmask(SIG_BLOCK, &held, &original);
}

void release_interrupts(void)
{
    if (!--holds)
        sigprocmask(SIG_SETMASK, &original, NULL);
}

bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < LENGTH_OF(interrupts); i++)
        if (sigismember(&pending, interrupts[i]) == 1)
            return true;
    return false;
}

void wait_for_event(void)
{
    int signal_number = 0;
    if (!sigwait(&held, &signal_number) && signal_number != SIGCHLD)
        raise(signal_number);
}

const sigset_t *original_signal_mask(void)
{
    return &original;
}
