/* Making and removing the temporary directory, and noticing that it is full. */
#include "tools/workspace.h"

#include "tools/interrupt.h"
#include "tools/paths.h"

#include <errno.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

enum {
    OPEN_DIRECTORIES = 16,
    LITTLE_SPACE = 1 << 16,
};

char *create_workspace(void)
{
    const char *parent = setting_named("TMPDIR");
    if (!parent)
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

/* A compiler takes a full disk for a crash of its own, and may have had no room to say even that.
 */
static int find_shortage(const struct job *job, const char *folder)
{
    struct rlimit limit;
    struct stat log;
    if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY &&
        !stat(job->log, &log) &&
        ((rlim_t)log.st_size >= limit.rlim_cur || job->status == SIGNAL_STATUS + SIGXFSZ ||
         has_logged(job, strsignal(SIGXFSZ)) || has_logged(job, strerror(EFBIG))))
        return EFBIG;
    struct statvfs disk;
    bool is_nearly_full = !statvfs(folder, &disk) && disk.f_blocks &&
                          (uintmax_t)disk.f_bavail * disk.f_frsize < LITTLE_SPACE;
    return is_nearly_full || has_logged(job, ": No space left on device\n") ? ENOSPC : 0;
}

bool complain_if_full(const struct job *job)
{
    char *folder = sibling_path(job->log, "..");
    char *real = realpath(folder, NULL);
    int error = job->status && real ? find_shortage(job, real) : 0;
    if (error)
        complain("%s cannot write its temporary files in '%s': %s",
                 base_name(job->command.items[0]), real, strerror(error));
    free(real);
    free(folder);
    return error != 0;
}
