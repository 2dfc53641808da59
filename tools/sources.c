/* Reads each named source file once, and finds its lines. */
#include "tools/sources.h"

#include "tools/paths.h"

#include <stdlib.h>
#include <string.h>

struct source_file {
    struct source_file *next;
    const char *name; /* As diagnostics give it. */
    char *path;       /* Where it was found, or NULL. */
    char *text;
    size_t *starts; /* Of each line, and of the one that would follow the last. */
    size_t line_count;
};

static void index_lines(struct source_file *file, size_t length)
{
    if (length && file->text[length - 1] != '\n')
        file->text[length++] = '\n';
    size_t count = 0;
    for (size_t at = 0; at < length; at++)
        count += file->text[at] == '\n';
    file->starts = resize(NULL, (count + 1) * sizeof *file->starts);
    file->starts[0] = 0;
    for (size_t at = 0; at < length; at++)
        if (file->text[at] == '\n')
            file->starts[++file->line_count] = at + 1;
}

static bool load(struct source_file *file, const char *path)
{
    size_t length = 0;
    file->text = read_file(path, &length);
    if (!file->text)
        return false;
    index_lines(file, length);
    file->path = format_text("%s", path);
    return true;
}

static const struct source_file *find_file(struct source_files *files, const char *name)
{
    for (const struct source_file *file = files->first; file; file = file->next)
        if (!strcmp(file->name, name))
            return file;
    struct source_file *file = resize(NULL, sizeof *file);
    *file = (struct source_file){.next = files->first, .name = name};
    files->first = file;
    bool is_found = load(file, name);
    for (size_t i = 0; !is_found && i < files->inputs->count; i++) {
        char *path = sibling_path(files->inputs->items[i], name);
        is_found = load(file, path);
        free(path);
    }
    return file;
}

const char *find_source_line(struct source_files *files, const spmd_diagnostic *diagnostic,
                             size_t *length)
{
    const char *line = spmd_diagnostic_get_source_line(diagnostic, length);
    uint32_t number = spmd_diagnostic_get_line(diagnostic);
    if (line || !number)
        return line;
    const struct source_file *file = find_file(files, spmd_diagnostic_get_file(diagnostic));
    if (number > file->line_count)
        return NULL;
    line = file->text + file->starts[number - 1];
    *length = file->starts[number] - file->starts[number - 1] - 1;
    if (*length && line[*length - 1] == '\r')
        --*length;
    return line;
}

const char *find_source_path(struct source_files *files, const spmd_diagnostic *diagnostic)
{
    const char *name = spmd_diagnostic_get_file(diagnostic);
    if (!name || spmd_diagnostic_get_source_line(diagnostic, NULL))
        return name;
    const struct source_file *file = find_file(files, name);
    return file->path ? file->path : name;
}

const char *read_source(void *files, const char *name, size_t *length)
{
    const struct source_file *file = find_file(files, name);
    *length = file->text ? file->starts[file->line_count] : 0;
    return file->text;
}

void free_source_files(struct source_files *files)
{
    while (files->first) {
        struct source_file *file = files->first;
        files->first = file->next;
        free(file->path);
        free(file->text);
        free(file->starts);
        free(file);
    }
}
