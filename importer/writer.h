/* Writes a prepared program as IR text. */
#ifndef SPMD_IMPORTER_WRITER_H
#define SPMD_IMPORTER_WRITER_H

#include "importer/program.h"

struct position {
    const char *file; /* Quoted. */
    unsigned line;
    unsigned column;
    bool is_system;
};

/* What belongs to the function or initialiser being written. */
struct scope {
    struct spmd_arena *arena;
    struct spmd_map names;       /* Of values and blocks. */
    struct spmd_map name_counts; /* By the hash of a name. */
    unsigned next_number;
    struct spmd_text constants; /* They open the entry block. */
    struct spmd_text body;
    struct position start;
    struct position position;
};

struct writer {
    struct program *program;
    struct spmd_arena *arena;
    struct spmd_text aliases;
    struct spmd_text symbols;
    struct spmd_map type_names;
    struct spmd_map symbol_names;
    struct spmd_map files;
    struct spmd_map padded_structs;
    unsigned alias_count;
    struct scope scope;
};

/* writer.c */
struct spmd_text write_program(struct program *program);
void open_scope(struct writer *writer, struct position start);
/* Appends the scope's operations to the symbols. */
void close_scope(struct writer *writer);
/* Like printf, but with these conversions only: %s text, %q text to be quoted, %d an int64_t,
 * %t a type, %v a value, %T the type of a value, %@ the name of a global or function. */
void put(struct writer *writer, struct spmd_text *text, const char *format, ...);
#define PUT(writer, ...) put((writer), &(writer)->scope.body, __VA_ARGS__)
void put_quoted(struct spmd_text *text, const char *bytes, size_t length);
void put_position(struct spmd_text *text, struct position position);
/* Gives the value a name that is new in the scope. */
const char *define_value(struct writer *writer, LLVMValueRef value);
const char *new_temporary(struct writer *writer);
/* Whether the value is written as its first operand. */
bool is_alias(LLVMValueRef value);
/* How the user writes the value, or NULL. */
const char *spelling_of(struct writer *writer, LLVMValueRef value);

/* locations.c */
struct position position_of_symbol(struct writer *writer, LLVMValueRef symbol);
/* Has line 0 if the instruction has no position. */
struct position position_of_instruction(struct writer *writer, LLVMValueRef instruction);

/* types.c */
const char *type_name(struct writer *writer, LLVMTypeRef type);
uint64_t member_count(LLVMTypeRef aggregate);
bool is_aggregate(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef aggregate, unsigned member);
/* The number of a member in the type as it is written. */
int64_t written_member(struct writer *writer, LLVMTypeRef aggregate, unsigned member);
/* The alignment of the type as it is written. */
unsigned written_alignment(struct writer *writer, LLVMTypeRef type);

/* constants.c */
/* Writes the operations that make the constant, and returns the name of the result. */
const char *write_constant(struct writer *writer, LLVMValueRef constant);
bool is_number(LLVMValueRef constant);
void put_number(struct spmd_text *text, LLVMValueRef number);

/* instructions.c, calls.c */
/* Writes an instruction or constant expression, without its result name and position. */
void put_operation(struct writer *writer, struct spmd_text *text, LLVMValueRef value);
void put_call(struct writer *writer, struct spmd_text *text, LLVMValueRef call);
/* Whether calls of the function are written as an operation, so that it needs no declaration. */
bool is_operation(LLVMValueRef function);

/* libraries.c, functions.c, globals.c */
void write_module_attributes(struct writer *writer);
void write_function(struct writer *writer, LLVMValueRef function);
void write_global(struct writer *writer, LLVMValueRef global);
const char *linkage_of(LLVMValueRef symbol);
/* Whether the constant is a number, or arrays of them to any depth. */
bool is_dense(LLVMValueRef constant);

#endif
