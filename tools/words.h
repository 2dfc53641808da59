/* Command lines that are given as text. */
#ifndef SPMD_TOOLS_WORDS_H
#define SPMD_TOOLS_WORDS_H

#include "tools/cli.h"

/* Splits as a shell does, but expands nothing. Returns false if a quote is not closed. */
bool split_words(const char *text, struct string_list *words);

#endif
