/* Starting children, and leaving nothing of them behind. */
#include "tools/process.h"

#include "tools/interrupt.h"

#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    /* How long an interrupted child may take to end by itself. Launchers sometimes hang. */
    GRACE_MILLISECONDS = 3000,
    POLL_MILLISECONDS = 20,
    OPEN_DIRECTORIES = 16,
    SIGNAL_STATUS = 128,
};

extern char **environ; /* NOLINT(readability-redundant-declaration): not on every system. */

static bool is_program(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? format_text("%s", name) : NULL;
    const char *rest = getenv("PATH");
    if (!rest)
        rest = "/usr/bin:/bin";
    do {
        int length = (int)strcspn(rest, ":");
        char *path = format_text("%.*s%s/%s", length, rest, length ? "" : ".", name);
        if (is_program(path))
            return path;
        free(path);
        rest += length;
    } while (*rest++);
    return NULL;
}

char *create_workspace(void)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    /* Absolute, so that it is neither read as an option nor lost by a child that moves. */
    char *absolute = realpath(parent, NULL);
    char *path = format_text("%s/spmdc-XXXXXX", absolute ? absolute : parent);
    free(absolute);
    hold_interrupts();
    if (mkdtemp(path))
        return path;
    complain("cannot make a temporary directory in '%s': %s", parent, strerror(errno));
    release_interrupts();
    free(path);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void remove_workspace(char *path)
{
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    free(path);
    release_interrupts();
}

/* The ids of this process's children, where the system tells them. */
static struct string_list list_children(void)
{
    struct string_list children = {0};
    char *path = format_text("/proc/self/task/%ld/children", (long)getpid());
    FILE *stream = fopen(path, "r");
    free(path);
    if (!stream)
        return children;
    for (char id[24]; fscanf(stream, "%23s", id) == 1;)
        add_string(&children, "%s", id);
    fclose(stream);
    return children;
}

static bool is_listed(const struct string_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return true;
    return false;
}

static void kill_child(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

/* Launchers put the program's processes in groups of their own, so no one signal reaches them all.
 * But orphans become our children, and are ended generation by generation. Children that the tool
 * inherited, as from a shell's process substitution, are not ours to end. */
static void kill_orphans(const struct string_list *inherited)
{
    for (bool found = true; found;) {
        found = false;
        struct string_list children = list_children();
        for (size_t i = 0; i < children.count; i++) {
            pid_t child = (pid_t)strtol(children.items[i], NULL, 10);
            /* The wait also makes sure that the id is of a child of ours. */
            pid_t ended = child > 0 && !is_listed(inherited, children.items[i])
                              ? waitpid(child, NULL, WNOHANG)
                              : -1;
            if (!ended)
                kill_child(child);
            found |= ended >= 0;
        }
        free_strings(&children);
    }
}

static void stop_child(pid_t child)
{
    kill(child, SIGTERM);
    for (int waited = 0; waited < GRACE_MILLISECONDS; waited += POLL_MILLISECONDS) {
        if (waitpid(child, NULL, WNOHANG))
            return;
        nanosleep(&(struct timespec){.tv_nsec = POLL_MILLISECONDS * 1000000L}, NULL);
    }
    kill_child(child);
}

static int wait_for_child(pid_t child)
{
    for (; !is_interrupted(); wait_for_event()) {
        int status = 0;
        if (waitpid(child, &status, WNOHANG) == child)
            return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    }
    stop_child(child);
    return -1;
}

static struct string_list merge_environment(const struct string_list *settings)
{
    struct string_list merged = {0};
    for (size_t i = 0; i < settings->count; i++)
        add_string(&merged, "%s", settings->items[i]);
    for (char **entry = environ; *entry; entry++) {
        bool is_replaced = false;
        for (size_t i = 0; i < settings->count; i++)
            is_replaced |= !strncmp(*entry, settings->items[i], strcspn(*entry, "=") + 1);
        if (!is_replaced)
            add_string(&merged, "%s", *entry);
    }
    return merged;
}

/* Returns an errno value. */
static int spawn(const struct string_list *command, const struct string_list *settings,
                 pid_t *child)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setsigmask(&attributes, original_signal_mask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    struct string_list environment = merge_environment(settings);
    error = posix_spawn(child, command->items[0], NULL, &attributes, command->items,
                        environment.count ? environment.items : environ);
    free_strings(&environment);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int run_process(const struct string_list *command, const struct string_list *settings)
{
    if (is_interrupted())
        return -1;
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    struct string_list inherited = list_children();
    pid_t child = 0;
    int error = spawn(command, settings, &child);
    int status = error ? -1 : wait_for_child(child);
    if (error)
        complain("cannot start '%s': %s", command->items[0], strerror(error));
    if (is_interrupted()) {
        kill_orphans(&inherited);
        status = -1;
    }
    free_strings(&inherited);
    return status;
}
