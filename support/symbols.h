/* The names of C and C++ functions, as the linker has them. */
#ifndef SPMD_SUPPORT_SYMBOLS_H
#define SPMD_SUPPORT_SYMBOLS_H

#include <stdbool.h>

/* How the mangled names of std::string's members start. */
#define STD_STRING "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
#define CONST_STRING "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

/* In a pattern, `*` stands for any text and `?` for any byte. */
bool spmd_matches_pattern(const char *pattern, const char *name);
/* Whether a call of the function may start a thread. */
bool spmd_is_thread_starter(const char *name);

#endif
