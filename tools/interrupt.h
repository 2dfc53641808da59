/* Putting off the signals that end the tool while it has something to clean up. */
#ifndef SPMD_TOOLS_INTERRUPT_H
#define SPMD_TOOLS_INTERRUPT_H

#include <signal.h>
#include <stdbool.h>

/* These nest. The outermost release lets a signal that came in between end the tool. */
void hold_interrupts(void);
void release_interrupts(void);

/* The rest is for use while they are held. */
bool is_interrupted(void);
/* Sleeps until a child process changes state or an interrupt comes, which stays pending. */
void wait_for_event(void);
/* The signals that were blocked before, as a child process should have them. */
const sigset_t *original_signal_mask(void);

#endif
