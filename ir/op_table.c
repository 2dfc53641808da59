#include "ir/op_table.h"

#include <stdint.h>
#include <string.h>

const struct spmd_op_info spmd_op_table[OP_KIND_COUNT] = {
    [OP_UNKNOWN] = {"", SYNTAX_GENERIC, 0, "", NULL, NULL},
#define OP(id, name, syntax, traits, properties)                                                   \
    [OP_##id] = {name, SYNTAX_##syntax, traits, properties, NULL, NULL},
#define SPMD_OP(id, name, operands, results, traits, properties)                                   \
    [OP_##id] = {name, SYNTAX_SPMD, traits, properties, operands, results},
#include "ir/ops.def"
#undef OP
#undef SPMD_OP
};

enum op_kind spmd_op_kind_named(const char *name, size_t length)
{
    static const uint8_t lengths[OP_KIND_COUNT] = {
#define OP(id, spelling, ...) [OP_##id] = sizeof(spelling) - 1,
#define SPMD_OP OP
#include "ir/ops.def"
#undef OP
#undef SPMD_OP
    };
    for (int kind = OP_UNKNOWN + 1; kind < OP_KIND_COUNT; kind++)
        if (lengths[kind] == length && !memcmp(spmd_op_table[kind].name, name, length))
            return (enum op_kind)kind;
    return OP_UNKNOWN;
}

bool spmd_is_of_own_dialect(const char *name, size_t length)
{
    static const char *const prefixes[] = {"spmd.", "par.", "task."};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (length >= strlen(prefixes[i]) && !memcmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}
