/* What the files of the printer share. Others use ir/print.h. */
#ifndef SPMD_IR_PRINTER_H
#define SPMD_IR_PRINTER_H

#include "ir/print.h"
#include "ir/properties.h"
#include "support/side_table.h"

enum {
    RECENT_SPELLINGS = 256,
};

struct printed_name {
    uint32_t number; /* The id of its string, plus 1; 0 for a value that has no name yet. */
    uint32_t place;  /* 1 for `%name#0`, and so on; 0 for a name that is not shared. */
};

struct name_use {
    const struct spmd_string *text;     /* NULL until it is first wanted. */
    const struct spmd_op *suffix_owner; /* Suffixes start again in each function. */
    uint32_t last_suffix;
    bool is_taken;
};

/* How a type, an attribute or the attributes of an operation were printed, if briefly. */
struct spelling {
    const void *subject;
    uint32_t variant; /* What else the text depends on. */
    uint32_t length;
    char text[48];
};

struct name_table {
    struct side_table uses;          /* By the id of the string. */
    VECTOR(struct name_use *) taken; /* Innermost last. */
};

struct printer {
    const struct spmd_module *module;
    struct spmd_arena *arena;
    struct spmd_text out; /* What the sink has not had yet. */
    text_sink *sink;
    void *user;
    bool is_generic;
    bool is_stopped;
    uint32_t depth;
    struct property_cache properties;
    struct spelling *spellings; /* RECENT_SPELLINGS of them. */

    struct printed_name *value_names;       /* By id. */
    const struct spmd_string **block_names; /* By id. */
    struct name_table values;
    struct name_table blocks;
    struct spmd_text new_name;
    const struct spmd_op *numbered_op; /* New numbers are above all that are written in it. */
    int64_t next_number;               /* Negative until one is needed. */
};

enum region_style {
    /* The operation's syntax shows the entry block's arguments, or there are none. */
    HIDE_ARGUMENTS = 1 << 0,
    /* The parser adds a terminator that has nothing to say. */
    HIDE_TERMINATOR = 1 << 1,
};

static inline void put(struct printer *printer, const char *text)
{
    append_string(&printer->out, text);
}

/* print_spellings.c: most types and attributes come again and again, and are then copied. */

void spmd_print_type(struct printer *printer, const struct spmd_type *type);
void spmd_print_attr(struct printer *printer, const struct spmd_attr *attr);
/* Prints a dictionary as last time for this variant, which is not 0, or else returns false. */
bool spmd_repeat_dictionary(struct printer *printer, const struct spmd_attr *dictionary,
                            uint32_t variant);
/* Notes the output from `start` on for the next time. */
void spmd_note_dictionary(struct printer *printer, const struct spmd_attr *dictionary,
                          uint32_t variant, size_t start);

/* print_attribute.c */

void spmd_append_quoted(struct spmd_text *text, const struct spmd_string *string);
/* The inside of a quoted string. */
void spmd_append_escaped(struct spmd_text *text, const char *bytes, size_t length);
void spmd_append_symbol(struct spmd_text *text, const struct spmd_string *name);
void spmd_append_entry(struct spmd_text *text, const struct spmd_named_attr *entry);
/* `dense<...>` without its type. */
void spmd_append_dense(struct spmd_text *text, const struct spmd_attr *attr);
/* `dense<...> : container<...>` */
void spmd_append_dense_as(struct spmd_text *text, const struct spmd_attr *attr,
                          const char *container);

/* print_names.c */

static inline const struct spmd_string *text_of_name(struct printer *printer,
                                                     struct printed_name name)
{
    return SIDE_RECORD(printer->arena, &printer->values.uses, struct name_use, name.number - 1)
        ->text;
}

/* Starts the numbering of unnamed values afresh for an operation, where no value is in scope. */
void spmd_restart_numbers(struct printer *printer, const struct spmd_op *op);
/* Names the values that have no name yet. They stay in scope until spmd_release_names(). */
void spmd_name_arguments(struct printer *printer, const struct spmd_block *block);
void spmd_name_results(struct printer *printer, const struct spmd_op *op, uint32_t count);
/* Names `first` and the blocks after it. */
void spmd_name_blocks(struct printer *printer, const struct spmd_block *first);
/* Frees all names but the first `kept` that were taken. */
void spmd_release_names(struct name_table *table, size_t kept);

/* print.c */

/* The short form leaves out unused results at the end. */
uint32_t spmd_count_shown_results(const struct printer *printer, const struct spmd_op *op);
void spmd_start_line(struct printer *printer);
void spmd_print_value(struct printer *printer, const struct spmd_value *value);
void spmd_print_label(struct printer *printer, const struct spmd_block *block);
/* These three put commas between the items, and nothing around them. */
void spmd_print_operands(struct printer *printer, const struct spmd_op *op, uint32_t first,
                         uint32_t count);
void spmd_print_operand_types(struct printer *printer, const struct spmd_op *op, uint32_t first,
                              uint32_t count);
void spmd_print_result_types(struct printer *printer, const struct spmd_op *op, uint32_t count);
/* What follows an arrow: the result types, in parentheses where they need them. */
void spmd_print_arrow_types(struct printer *printer, const struct spmd_op *op);
/* `(types of the operands from first on) -> result types` */
void spmd_print_signature(struct printer *printer, const struct spmd_op *op, uint32_t first);
void spmd_print_region(struct printer *printer, const struct spmd_region *region, unsigned style);

/* print_custom.c */

bool spmd_has_custom_form(const struct spmd_op *op);
/* Everything between the results and the location. */
void spmd_print_custom(struct printer *printer, const struct spmd_op *op);
/* The attributes that the custom form does not show otherwise, if any: `prefix{...}`. */
void spmd_print_attributes(struct printer *printer, const struct spmd_op *op, const char *prefix);
/* ` keyword` for an attribute such as `#llvm.linkage<keyword>`, unless it is absent or `unsaid`. */
void spmd_print_keyword(struct printer *printer, const struct spmd_op *op, const char *name,
                        const char *unsaid);
/* The word for the value of an integer attribute, if the operation has it. */
void spmd_print_choice(struct printer *printer, const struct spmd_op *op, const char *name,
                       const char *const *words);
/* The word, if the operation has the attribute. */
void spmd_print_flag(struct printer *printer, const struct spmd_op *op, const char *name,
                     const char *word);
void spmd_print_integers(struct printer *printer, const struct spmd_attr *array);

/* print_control.c and print_symbols.c: what follows the name in the less regular custom forms. */

typedef void form_printer(struct printer *printer, const struct spmd_op *op);

form_printer spmd_print_branch, spmd_print_cond_branch, spmd_print_switch, spmd_print_if,
    spmd_print_for, spmd_print_while, spmd_print_index_switch, spmd_print_parallel,
    spmd_print_execute_region, spmd_print_reduce, spmd_print_thread_regions;
form_printer spmd_print_module_op, spmd_print_function, spmd_print_llvm_call, spmd_print_global,
    spmd_print_llvm_global;

/* print_tasks.c */

form_printer spmd_print_task_creation, spmd_print_task_reduction, spmd_print_submission,
    spmd_print_tile_access;

/* print_mpi.c */

form_printer spmd_print_mpi, spmd_print_mpi_check;

#endif
