/* What the parser knows about each spelling: of a keyword, a type, a key, a value or a block. */
#ifndef SPMD_PARSER_WORDS_H
#define SPMD_PARSER_WORDS_H

#include "parser/state.h"

/* What a word is to the grammar. */
struct meaning {
    int token; /* 0 until it has been looked up. */
    char body; /* The bracket that opens a body which is part of the token, or 0. */
    enum op_kind op;
    const struct spmd_type *type;
};

struct word {
    const struct spmd_string *string;
    struct meaning meaning;
    /* The numbers, counted from 1, of the newest entries that have the word as their name. */
    uint32_t binding;
    uint32_t forward_use;
    uint32_t label;
};

/* The word with this text, which is not empty. */
struct word *spmd_find_word(struct parser *parser, const char *text, size_t length);

#endif
