/* The state of one parse, and how it is given up.
 *
 * Lists under construction live on stacks that all operations share. An operation's draft records
 * where its part of each begins, and finishing the operation cuts them back, so scratch memory
 * follows the size of the largest function and not that of the file. */
#ifndef SPMD_PARSER_STATE_H
#define SPMD_PARSER_STATE_H

#include "ir/ir.h"
#include "lexer/lexer.h"
#include "support/side_table.h"

#include <setjmp.h>

struct precedents;
struct word;

/* A part of one of the stacks. */
struct span {
    uint32_t first;
    uint32_t count;
};

struct operand {
    struct token name;
    const struct spmd_type *type; /* NULL where the text does not say. */
};

/* `%name`, or `%name:count`. */
struct result_name {
    struct token name;
    uint32_t count;
};

/* An entry of a signature, or an argument that an operation declares for its next region. */
struct parameter {
    struct token name; /* Empty if it has none. */
    const struct spmd_type *type;
    const struct spmd_attr *attributes;
};

/* A height of each of the stacks that hold parts of operations. */
struct marks {
    uint32_t operands;
    uint32_t types;
    uint32_t results;
    uint32_t entries;
    uint32_t parameters;
    uint32_t integers;
    uint32_t successors;
    uint32_t regions;
    uint32_t blocks;
};

enum {
    MAX_SEGMENTS = 4,
    RECENT_WORDS = 512,
};

/* An operation whose text is being read. */
struct draft {
    enum op_kind kind;
    const char *at;
    const char *symbol_use; /* The symbol that its custom form refers to, or NULL. */
    struct spmd_location location;
    const struct spmd_string *name;     /* Of an OP_UNKNOWN. */
    const struct spmd_attr *properties; /* Likewise. */
    const struct spmd_attr *attributes; /* Once it is complete. */
    struct span names;
    struct marks base;
    int64_t segments[MAX_SEGMENTS];
    uint32_t segment_count;
    bool is_generic;
    bool is_variadic;
    bool is_complete; /* It has the types and attributes of its generic form. */
    bool may_be_precedent;
};

/* What the name of a value means, until its region ends. */
struct binding {
    struct word *name;
    struct spmd_value *first; /* A group's other values are the results that follow it. */
    uint32_t count;
    uint32_t hidden; /* The number of the binding of this name in an outer function, or 0. */
    const char *at;
};

/* An operand whose value is defined further on. */
struct forward_use {
    struct operand operand;
    struct spmd_op *op; /* NULL once it is resolved. */
    uint32_t index;
    uint32_t earlier; /* The number of the use of this name before it, or 0. */
};

struct label {
    struct word *name;
    struct spmd_block *block;
    const char *at;
    uint32_t hidden;
    bool is_defined;
};

struct recent_word {
    uint64_t head;
    uint64_t tail;
    size_t length;
    struct word *word;
};

/* A region that is open. */
struct scope {
    struct spmd_block *block; /* That takes operations; NULL before the first. */
    uint32_t first_block;
    uint32_t first_binding;
    uint32_t first_label;
    /* These two are where the innermost isolated region began. */
    uint32_t first_visible;
    uint32_t first_forward_use;
};

/* A `loc(...)` that names aliases, which may be defined at the end of the file. */
struct late_location {
    struct spmd_op *op;
    struct token text;
};

struct text_place {
    const char *at;
    const char *line_start;
    uint32_t line;
};

struct parser {
    struct spmd_context *context;
    struct spmd_arena *arena;
    struct spmd_module *module;
    jmp_buf failure;

    struct lexer lexer;
    struct token token; /* The last that was scanned. */
    struct token previous;
    int goal;                /* The grammar's token that is to come first, or 0. */
    bool key_is_due;         /* The next word is a dictionary's key, even if it is a keyword. */
    struct side_table words; /* By the id of their string. */
    struct recent_word recent_words[RECENT_WORDS];
    struct precedents *precedents;

    struct text_place located; /* The last that was. */
    struct text_place intact;  /* The text before it has become memory of the module. */
    bool may_use_up_text;
    uint32_t source;

    /* parser/recycle.c must know of each stack whose items point into the text. */
    VECTOR(struct draft) drafts;
    VECTOR(struct result_name) names;
    VECTOR(struct operand) operands;
    VECTOR(const struct spmd_type *) types; /* As they are written. */
    VECTOR(const struct spmd_type *) results;
    VECTOR(struct spmd_named_attr) entries;
    VECTOR(const struct spmd_attr *) elements;
    VECTOR(struct parameter) parameters;
    VECTOR(int64_t) integers;
    VECTOR(struct spmd_block *) successors;
    VECTOR(struct span) regions; /* Of blocks. */
    VECTOR(struct spmd_block *) blocks;

    VECTOR(struct scope) scopes;
    VECTOR(struct binding) bindings;
    VECTOR(struct forward_use) forward_uses;
    VECTOR(struct label) labels;

    struct spmd_map aliases;
    size_t expanded_bytes;
    VECTOR(struct late_location) late_locations;
    struct spmd_text buffer; /* For one function at a time. */

    const struct spmd_type *index_type;
    const struct spmd_type *i32_type;
    const struct spmd_type *i64_type;
    const struct spmd_type *flag_type;
    const struct spmd_attr *fragment; /* What was read, if the goal is a type or an attribute. */
};

/* A source is too short for any stack to outgrow 32 bits. */
#define HEIGHT(stack) ((uint32_t)(stack).count)
#define SPAN_FROM(stack, first) ((struct span){(first), HEIGHT(stack) - (first)})
/* The arguments for a "%.*s" that shows a token, or the start of a long one. */
#define SHOWN(token) (int)((token).length < 80 ? (token).length : 80), (token).text

static inline struct draft *current_draft(const struct parser *parser)
{
    return &LAST(parser->drafts);
}

static inline const char *draft_name(const struct parser *parser)
{
    const struct draft *draft = current_draft(parser);
    return draft->name ? draft->name->text : spmd_op_table[draft->kind].name;
}

static inline bool token_is(struct token token, const char *text)
{
    return strlen(text) == token.length && !memcmp(token.text, text, token.length);
}

static inline bool token_starts_with(struct token token, const char *prefix)
{
    return strlen(prefix) <= token.length && !memcmp(token.text, prefix, strlen(prefix));
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
