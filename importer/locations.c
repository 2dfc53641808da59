/* Source positions, with paths that open from the current directory. */
#include "importer/debug_info.h"
#include "importer/writer.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* The part of `path` below the directory, or NULL. */
static const char *path_below(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    return starts_with(path, directory) && path[length] == '/' ? path + length + 1 : NULL;
}

static const char *find_path(struct writer *writer, LLVMMetadataRef file)
{
    unsigned length = 0;
    const char *text = LLVMDIFileGetFilename(file, &length);
    const char *path = spmd_format(writer->arena, "%.*s", (int)length, length ? text : "");
    text = LLVMDIFileGetDirectory(file, &length);
    if (path[0] != '/' && length)
        path = spmd_format(writer->arena, "%.*s/%s", (int)length, text, path);
    char here[PATH_MAX];
    char resolved[PATH_MAX];
    bool has_here = getcwd(here, sizeof here) != NULL;
    bool is_plain = has_here && path_below(path, here) && !strstr(path, "/.");
    if (!is_plain && realpath(path, resolved))
        path = spmd_format(writer->arena, "%s", resolved);
    return has_here && path_below(path, here) ? path_below(path, here) : path;
}

static struct position position_in(struct writer *writer, LLVMMetadataRef file, unsigned line,
                                   unsigned column)
{
    if (!file)
        return (struct position){0};
    const char *quoted = spmd_map_get(&writer->paths, address_key(file));
    if (!quoted) {
        struct spmd_text text = {.arena = writer->arena};
        put(writer, &text, "%q", find_path(writer, file));
        quoted = spmd_finish_text(&text);
        spmd_map_put(writer->arena, &writer->paths, address_key(file), quoted);
    }
    return (struct position){quoted, line, column};
}

struct position position_of_symbol(struct writer *writer, LLVMValueRef symbol)
{
    bool is_function = LLVMIsAFunction(symbol) != NULL;
    LLVMMetadataRef node =
        is_function ? LLVMGetSubprogram(symbol) : variable_of_global(writer->program, symbol);
    if (!node)
        return (struct position){0};
    return is_function
               ? position_in(writer, LLVMDIScopeGetFile(node), LLVMDISubprogramGetLine(node), 1)
               : position_in(writer, LLVMDIVariableGetFile(node), LLVMDIVariableGetLine(node), 1);
}

struct position position_of_instruction(struct writer *writer, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location)
        return (struct position){0};
    while (LLVMDILocationGetInlinedAt(location))
        location = LLVMDILocationGetInlinedAt(location);
    return position_in(writer, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)),
                       LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location));
}
