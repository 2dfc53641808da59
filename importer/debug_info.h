/* Reads the variables and types of the source program from debug information. Every function takes
 * NULL for a node, and gives NULL for what is not known. */
#ifndef SPMD_IMPORTER_DEBUG_INFO_H
#define SPMD_IMPORTER_DEBUG_INFO_H

#include "importer/program.h"

typedef void variable_visitor(void *user, LLVMValueRef address, LLVMMetadataRef variable);

/* Visits the local variables and parameters of a function. It can be done only once. */
void visit_variables(struct program *program, LLVMValueRef function, variable_visitor *visit,
                     void *user);
LLVMMetadataRef variable_of_global(struct program *program, LLVMValueRef global);
const char *variable_name(struct program *program, LLVMMetadataRef variable);
LLVMMetadataRef variable_type(struct program *program, LLVMMetadataRef variable);
/* With its classes and namespaces, as in `Domain::exchange`. */
const char *function_name(struct program *program, LLVMValueRef function);

/* Whether a type or an enumerator, say, has this name. */
bool is_mentioned(struct program *program, const char *name);
const char *path_of_file(struct program *program, LLVMMetadataRef file);
bool is_system_path(const char *path);
/* Whether a defined function comes from the compiler or from a system header. */
bool is_system_function(struct program *program, LLVMValueRef function);

enum type_shape {
    SHAPE_OTHER,
    SHAPE_POINTER,
    SHAPE_REFERENCE,
    SHAPE_ARRAY,
    SHAPE_RECORD,
};

struct source_type {
    enum type_shape shape;
    LLVMMetadataRef node;    /* Without typedefs and qualifiers. */
    LLVMMetadataRef element; /* What a pointer or reference leads to, or an array holds. */
    unsigned dimensions;
    uint64_t size;
};

struct source_member {
    const char *name; /* NULL for a base class or an anonymous member. */
    LLVMMetadataRef type;
    uint64_t offset;
};

struct source_type describe_type(struct program *program, LLVMMetadataRef type);
/* The bytes from one index of a dimension of the array to the next, or 0 if they are not known. */
uint64_t stride_of(struct program *program, struct source_type array, unsigned dimension);
/* The only member of a record that holds the byte at `offset`. Its type is NULL if there is none.
 */
struct source_member member_at(struct program *program, LLVMMetadataRef record, uint64_t offset);

#endif
