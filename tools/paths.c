/* Paths as text, and what the file system says of them. */
#include "tools/paths.h"

#include "tools/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE = 1 << 30,
};

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *sibling_path(const char *path, const char *name)
{
    return format_text("%.*s%s", name[0] == '/' ? 0 : (int)(base_name(path) - path), path, name);
}

char *join_path(const char *folder, const char *name)
{
    if (name[0] == '/')
        return format_text("%s", name);
    return format_text("%s%s%s", folder, *base_name(folder) ? "/" : "", name);
}

bool is_within(const char *path, const char *folder)
{
    if (!strcmp(folder, "."))
        return path[0] != '/';
    size_t length = strlen(folder);
    return starts_with(path, folder) &&
           (!path[length] || path[length] == '/' || !*base_name(folder));
}

/* A file that is a link keeps its name and place, which decide what its #include lines find. */
static char *resolve_folders(const char *path)
{
    if (is_folder(path))
        return realpath(path, NULL);
    char *folder = sibling_path(path, ".");
    char *real = realpath(folder, NULL);
    char *resolved = real ? join_path(real, base_name(path)) : NULL;
    free(real);
    free(folder);
    return resolved;
}

char *plain_path(const char *folder, const char *name)
{
    char *path = join_path(folder, name);
    char *resolved = resolve_folders(path);
    if (!resolved)
        return path;
    free(path);
    char *here = realpath(".", NULL);
    const char *rest = resolved;
    if (here && is_within(resolved, here)) {
        rest += strlen(here);
        rest += *rest == '/';
    }
    path = format_text("%s", *rest ? rest : ".");
    free(here);
    free(resolved);
    return path;
}

bool exists(const char *path)
{
    return !access(path, F_OK);
}

bool is_folder(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

char *follow_link(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    return sibling_path(path, target);
}

char *read_file(const char *path, size_t *length)
{
    struct stat status;
    if (stat(path, &status))
        return NULL;
    /* The name may come from an input, and a pipe or a device could block. */
    if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE) {
        errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    char *text = resize(NULL, (size_t)status.st_size + 1);
    *length = fread(text, 1, (size_t)status.st_size, stream);
    text[*length] = '\0';
    fclose(stream);
    return text;
}
