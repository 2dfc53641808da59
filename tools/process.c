/* Starting children, and leaving nothing of them behind. */
#include "tools/process.h"

#include "tools/interrupt.h"
#include "tools/paths.h"
#include "tools/progress.h"
#include "tools/terminal.h"

#include <fcntl.h>
#include <sched.h>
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

char *find_chosen_program(const char *variable)
{
    const char *chosen = setting_named(variable);
    char *path = find_program(chosen);
    if (!path)
        complain("cannot find the program '%s', which %s names", chosen, variable);
    return path;
}

long count_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed))
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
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
static int spawn(struct job *job, const struct string_list *settings,
                 const posix_spawn_file_actions_t *actions)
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
    error = posix_spawn(&job->child, job->command.items[0], actions, &attributes,
                        job->command.items, environment.count ? environment.items : environ);
    free_strings(&environment);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int redirect(posix_spawn_file_actions_t *actions, const struct job *job)
{
    const char *log = job->log;
    if (!log)
        return job->output ? posix_spawn_file_actions_adddup2(actions, job->output, STDOUT_FILENO)
                           : 0;
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    return error ? error : posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
}

static bool start_job(struct job *job, const struct string_list *settings)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = redirect(&actions, job);
        if (!error)
            error = spawn(job, settings, &actions);
        posix_spawn_file_actions_destroy(&actions);
    }
    if (error)
        job->child = 0;
    return !error || complain("cannot start '%s': %s", job->command.items[0], strerror(error));
}

/* Takes the status of each job that has ended, and returns how many still run. */
static long collect_jobs(struct job *jobs, size_t count)
{
    long running = 0;
    for (struct job *job = jobs; job < jobs + count; job++) {
        int status = 0;
        if (job->child && waitpid(job->child, &status, WNOHANG) == job->child) {
            job->status =
                WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
            job->child = 0;
        }
        running += job->child != 0;
    }
    return running;
}

bool run_jobs(struct job *jobs, size_t count, const struct string_list *settings)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    struct string_list inherited = list_children();
    long cores = count_cores();
    size_t started = 0;
    bool can_start = true;
    while (!is_interrupted()) {
        long running = collect_jobs(jobs, started);
        if (can_start && started < count && (!running || running < cores))
            can_start = start_job(&jobs[started++], settings);
        else if (running)
            wait_for_event();
        else
            break;
    }
    bool is_cut_short = is_interrupted();
    for (size_t i = 0; i < started; i++) {
        if (jobs[i].child)
            stop_child(jobs[i].child);
        is_cut_short |= jobs[i].status > SIGNAL_STATUS;
    }
    if (is_cut_short)
        kill_orphans(&inherited);
    free_strings(&inherited);
    return can_start && !is_interrupted();
}

bool run_compilers(struct job *jobs, size_t count, const char *workspace)
{
    struct string_list settings = {0};
    add_string(&settings, "TMPDIR=%s", workspace);
    bool have_run = run_jobs(jobs, count, &settings);
    free_strings(&settings);
    return have_run;
}

bool finish_job(struct job *job)
{
    while (collect_jobs(job, 1) && !is_interrupted())
        wait_for_event();
    if (job->child)
        stop_child(job->child);
    return !is_interrupted();
}

char *ask_program(const char *path, const char *option, const char *operand, const char *workspace)
{
    struct job job = {.log = format_text("%s/answer", workspace)};
    add_string(&job.command, "%s", path);
    add_string(&job.command, "%s", option);
    if (operand)
        add_string(&job.command, "%s", operand);
    size_t length = 0;
    bool has_answered = run_jobs(&job, 1, &(struct string_list){0}) && !job.status;
    char *answer = has_answered ? read_file(job.log, &length) : NULL;
    if (answer && length && answer[length - 1] == '\n')
        answer[length - 1] = '\0';
    free_job(&job);
    return answer;
}

void print_log(const struct job *job)
{
    size_t length = 0;
    char *log = read_file(job->log, &length);
    if (length)
        stop_progress();
    for (size_t at = 0; at < length;) {
        size_t line = strcspn(log + at, "\n");
        put_visible(stderr, log + at, line);
        fputc('\n', stderr);
        at += line + 1;
    }
    free(log);
}

bool has_logged(const struct job *job, const char *text)
{
    size_t length = 0;
    char *log = read_file(job->log, &length);
    bool is_there = log && strstr(log, text);
    free(log);
    return is_there;
}

void free_job(struct job *job)
{
    free_strings(&job->command);
    free(job->log);
}
