/* Reads the input files, and links them into one module. */
#include "importer/debug_info.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>

struct loader {
    struct program *program;
    const char *path;
    struct spmd_map definer_by_name; /* The first file that defines a symbol, by the name's hash. */
};

static int first_line_length(const char *text)
{
    return (int)strcspn(text, "\n");
}

static void report_fatal_error(const char *reason)
{
    fail("LLVM gave up: %.*s", first_line_length(reason), reason);
}

static void report_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *argument)
{
    const struct loader *loader = argument;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    const char *text = LLVMGetDiagInfoDescription(diagnostic);
    fail("%s: %.*s", loader->path, first_line_length(text), text);
}

static LLVMModuleRef read_module(const struct loader *loader)
{
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(loader->path, &buffer, &message))
        fail("cannot read %s: %s", loader->path, message);
    if (!LLVMGetBufferSize(buffer))
        fail("%s is empty", loader->path);
    if (LLVMParseIRInContext(loader->program->context, buffer, &module, &message))
        fail("%s is not bitcode or assembly that LLVM %d reads; make it with clang-%d -g -O0 -c "
             "-emit-llvm (%.*s)",
             loader->path, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR, first_line_length(message),
             message);
    /* The reader has already verified a module with debug information. */
    if (!LLVMGetModuleDebugMetadataVersion(module) &&
        LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        fail("%s is not valid LLVM IR: %.*s", loader->path, first_line_length(message), message);
    if (LLVMPointerSize(LLVMGetModuleDataLayout(module)) != sizeof(uint64_t) ||
        LLVMByteOrder(LLVMGetModuleDataLayout(module)) != LLVMLittleEndian)
        fail("%s is for %s, but only 64-bit little-endian targets are supported", loader->path,
             LLVMGetTarget(module));
    return module;
}

/* At -O0, clang marks every function `optnone` that it may. */
static bool is_optimised(LLVMModuleRef module)
{
    bool has_candidate = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        if (has_attribute(function, "optnone"))
            return false;
        has_candidate |= !has_attribute(function, "noinline") &&
                         !has_attribute(function, "alwaysinline") && LLVMGetSubprogram(function);
    }
    return has_candidate;
}

static void note_definition(struct loader *loader, LLVMValueRef symbol, const char *source)
{
    if (LLVMIsDeclaration(symbol) || LLVMGetLinkage(symbol) != LLVMExternalLinkage)
        return;
    const char *name = name_of(symbol);
    uint64_t key = spmd_hash_bytes(0, name, strlen(name));
    const char *other = spmd_map_get(&loader->definer_by_name, key);
    if (other)
        fail("'%s' is defined in both %s and %s; give the files of one program only", name, other,
             source);
    spmd_map_put(loader->program->arena, &loader->definer_by_name, key, source);
}

static void note_definitions(struct loader *loader, LLVMModuleRef module)
{
    size_t length = 0;
    const char *name = LLVMGetSourceFileName(module, &length);
    const char *source = spmd_format(loader->program->arena, "%.*s", (int)length, name);
    const struct program part = {.module = module};
    FOR_EACH_FUNCTION (function, &part)
        note_definition(loader, function, source);
    FOR_EACH_GLOBAL (global, &part)
        note_definition(loader, global, source);
    if (is_optimised(module))
        warn("%s was optimised, which merges and copies calls; compile it with -O0", source);
}

void load_program(struct program *program, char *const *paths, int count)
{
    struct loader *loader = NEW(program->arena, struct loader);
    loader->program = program;
    LLVMContextRef context = program->context = LLVMContextCreate();
    LLVMInstallFatalErrorHandler(report_fatal_error);
    LLVMContextSetDiagnosticHandler(context, report_diagnostic, loader);
    for (int i = 0; i < count; i++) {
        loader->path = paths[i];
        LLVMModuleRef module = read_module(loader);
        note_definitions(loader, module);
        if (!program->module)
            program->module = module;
        else if (LLVMLinkModules2(program->module, module))
            fail("cannot link %s with the files before it", paths[i]);
    }
    program->layout = LLVMGetModuleDataLayout(program->module);
    program->builder = LLVMCreateBuilderInContext(context);
    program->pointer = LLVMPointerTypeInContext(context, 0);
    program->nothing = LLVMVoidTypeInContext(context);
    program->i1 = LLVMInt1TypeInContext(context);
    program->i8 = LLVMInt8TypeInContext(context);
    program->i32 = LLVMInt32TypeInContext(context);
    program->i64 = LLVMInt64TypeInContext(context);
}
