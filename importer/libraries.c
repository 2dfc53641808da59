/* The module's attributes: the libraries that it needs, and which implementation's header it was
 * compiled with, where only the debug information shows that. */
#include "importer/debug_info.h"
#include "importer/writer.h"

static const struct clue {
    const char *attribute;
    const char *library;   /* How the names of its functions start. */
    const char *mentioned; /* A name in the debug information. */
    const char *if_mentioned;
    /* Parts of the names of functions that take such a value, and what it means if one is called
     * and the name is not mentioned. */
    const char *takers[2];
    const char *otherwise;
} clues[] = {
    {"spmd.mpi_abi", "MPI_", "ompi_communicator_t", "openmpi", {NULL, NULL}, NULL},
    {"spmd.shmem_abi", "shmem_", "SHMEM_CMP_EQ", "openmpi", {"wait_until", "_test"}, "sandia"},
};

/* `part` may be NULL, which no name has. */
static bool calls_function(struct program *program, const char *prefix, const char *part)
{
    FOR_EACH_FUNCTION (function, program)
        if (part && LLVMIsDeclaration(function) && starts_with(name_of(function), prefix) &&
            strstr(name_of(function), part))
            return true;
    return false;
}

static const char *follow_clue(struct program *program, const struct clue *clue)
{
    if (!calls_function(program, clue->library, "") ||
        !LLVMGetNamedMetadataNumOperands(program->module, "llvm.dbg.cu"))
        return NULL;
    if (is_mentioned(program, clue->mentioned))
        return clue->if_mentioned;
    for (size_t i = 0; i < COUNT_OF(clue->takers); i++)
        if (calls_function(program, clue->library, clue->takers[i]))
            return clue->otherwise;
    return NULL;
}

static bool is_from_cxx_library(LLVMValueRef symbol)
{
    static const char *const prefixes[] = {"_Z", "__cxa_", "__dynamic_cast"};
    return LLVMIsDeclaration(symbol) && LLVMGetFirstUse(symbol) &&
           starts_with_any(name_of(symbol), prefixes, COUNT_OF(prefixes)) &&
           strcmp(name_of(symbol), "__cxa_atexit") != 0;
}

static bool needs_cxx_library(struct program *program)
{
    FOR_EACH_GLOBAL (global, program)
        if (is_from_cxx_library(global))
            return true;
    FOR_EACH_FUNCTION (function, program)
        if (is_from_cxx_library(function))
            return true;
    return false;
}

/* Whether some file was compiled with OpenMP's macro alone, as the tools do for -fopenmp. */
static bool ignores_openmp(struct program *program)
{
    static const char name[] = "llvm.commandline";
    unsigned count = LLVMGetNamedMetadataNumOperands(program->module, name);
    LLVMValueRef *nodes = NEW_ARRAY(program->arena, LLVMValueRef, count + 1);
    LLVMGetNamedMetadataOperands(program->module, name, nodes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef command = NULL;
        unsigned length = 0;
        if (LLVMGetMDNodeNumOperands(nodes[i]) == 1)
            LLVMGetMDNodeOperands(nodes[i], &command);
        const char *text = command ? LLVMGetMDString(command, &length) : NULL;
        if (text && strstr(spmd_format(program->arena, "%.*s", (int)length, text), "_OPENMP="))
            return true;
    }
    return false;
}

static bool needs_openmp_library(struct program *program)
{
    FOR_EACH_FUNCTION (function, program)
        if (LLVMIsDeclaration(function) && starts_with(name_of(function), "omp_"))
            return ignores_openmp(program);
    return false;
}

void write_module_attributes(struct writer *writer)
{
    struct spmd_text list = {.arena = writer->arena};
    bool needs_cxx = needs_cxx_library(writer->program);
    bool needs_openmp = needs_openmp_library(writer->program);
    if (needs_cxx || needs_openmp)
        spmd_append_format(&list, "spmd.link = [%s%s%s]", needs_cxx ? "\"stdc++\"" : "",
                           needs_cxx && needs_openmp ? ", " : "", needs_openmp ? "\"gomp\"" : "");
    if (ignores_openmp(writer->program))
        spmd_append_format(&list, "%sspmd.ignores_openmp", list.length ? ", " : "");
    for (size_t i = 0; i < COUNT_OF(clues); i++) {
        const char *value = follow_clue(writer->program, &clues[i]);
        if (value)
            put(writer, &list, "%s%s = %q", list.length ? ", " : "", clues[i].attribute, value);
    }
    if (list.length)
        put(writer, &writer->symbols, "attributes {%s} ", spmd_finish_text(&list));
}
