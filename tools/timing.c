/* Wall-clock time, so that child processes count. */
#include "tools/timing.h"

#include "tools/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
    MOST_PHASES = 64,
    KIB_PER_MIB = 1024,
};

struct phase {
    const char *name;
    double seconds;
};

static struct phase phases[MOST_PHASES];
static struct phase *current;
static double started;

static struct phase *phase_named(const char *name)
{
    for (struct phase *phase = phases; phase < phases + MOST_PHASES; phase++) {
        if (!phase->name)
            phase->name = name;
        if (!strcmp(phase->name, name))
            return phase;
    }
    return NULL;
}

void time_phase(const char *name)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (current)
        current->seconds += now - started;
    current = name ? phase_named(name) : NULL;
    started = now;
}

void print_times(void)
{
    time_phase(NULL);
    double total = 0;
    for (size_t i = 0; i < MOST_PHASES; i++)
        total += phases[i].seconds;
    for (size_t i = 0; i < MOST_PHASES && phases[i].name; i++)
        fprintf(stderr, "%9.3f s %3.0f%%  %s\n", phases[i].seconds,
                total > 0 ? 100 * phases[i].seconds / total : 0, phases[i].name);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    fprintf(stderr, "%9.3f s in all; %s itself used %ld MiB\n", total, tool_name,
            usage.ru_maxrss / KIB_PER_MIB);
}
