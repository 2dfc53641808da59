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

static const char *shorten_path(struct writer *writer, const char *path)
{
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
    struct position *start = spmd_map_get(&writer->files, address_key(file));
    if (!start) {
        const char *path = path_of_file(writer->program, file);
        struct spmd_text text = {.arena = writer->arena};
        put(writer, &text, "%q", shorten_path(writer, path));
        start = NEW(writer->arena, struct position);
        *start = (struct position){spmd_finish_text(&text), .is_system = is_system_path(path)};
        spmd_map_put(writer->arena, &writer->files, address_key(file), start);
    }
    return (struct position){start->file, line, column, start->is_system};
}

/* Code that was inlined from a system header has the position of the user's call. */
struct position position_of_instruction(struct writer *writer, LLVMValueRef instruction)
{
    struct position position = {0};
    for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
         location && (!position.line || position.is_system);
         location = LLVMDILocationGetInlinedAt(location))
        position = position_in(writer, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)),
                               LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location));
    return position;
}

static struct position position_of_definition(struct writer *writer, LLVMValueRef symbol)
{
    if (!LLVMIsAFunction(symbol)) {
        LLVMMetadataRef variable = variable_of_global(writer->program, symbol);
        return variable ? position_in(writer, LLVMDIVariableGetFile(variable),
                                      LLVMDIVariableGetLine(variable), 1)
                        : (struct position){0};
    }
    LLVMMetadataRef scope = LLVMGetSubprogram(symbol);
    struct position position = {0};
    if (scope)
        position =
            position_in(writer, LLVMDIScopeGetFile(scope), LLVMDISubprogramGetLine(scope), 1);
    for (LLVMValueRef instruction = first_instruction(symbol); instruction && !position.line;
         instruction = next_instruction(instruction))
        position = position_of_instruction(writer, instruction);
    return position;
}

/* What is not written in the source has the position of a use, or else that of `main`. */
struct position position_of_symbol(struct writer *writer, LLVMValueRef symbol)
{
    struct position position = position_of_definition(writer, symbol);
    for (LLVMUseRef use = LLVMGetFirstUse(symbol); use && !position.line; use = LLVMGetNextUse(use))
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            position = position_of_instruction(writer, LLVMGetUser(use));
    LLVMValueRef entry = LLVMGetNamedFunction(writer->program->module, "main");
    return position.line || !entry ? position : position_of_definition(writer, entry);
}
