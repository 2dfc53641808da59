/* A line on the terminal that says what the tool is doing, once that takes over a second. */
#ifndef SPMD_TOOLS_PROGRESS_H
#define SPMD_TOOLS_PROGRESS_H

/* Starts a phase, whose name is a short string constant. Shows nothing unless standard error is a
 * terminal. */
void show_progress(const char *activity);
/* Clears the line. Call it before writing anything that may go to the terminal. */
void stop_progress(void);

#endif
