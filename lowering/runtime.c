/* Cuts the run-time parts into pieces, and copies those that a program needs. */
#include "lowering/runtime.h"

#include "lowering/names.h"

struct span {
    const char *start;
    const char *end;
};

struct piece {
    struct span text;
    bool is_needed;
};

struct definition {
    struct span name;
    struct piece *piece;
};

struct runtime {
    struct spmd_arena *arena;
    struct spmd_set definitions;
    VECTOR(struct piece *) pieces;
};

static size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* The end of the comment, string, word or other character that starts here. */
static const char *skip_token(const char *at)
{
    if (at[0] == '/' && at[1] == '*')
        return strstr(at, "*/") + 2;
    if (*at == '"') {
        for (at++; *at != '"'; at++)
            at += *at == '\\';
        return at + 1;
    }
    if (!is_word_character(*at))
        return at + 1;
    while (is_word_character(*at))
        at++;
    return at;
}

/* Finds the next name of the run time, and moves `rest` past it. */
static bool next_name(struct span *rest, struct span *name)
{
    while (rest->start < rest->end) {
        *name = (struct span){rest->start, skip_token(rest->start)};
        rest->start = name->end;
        if ((*name->start == 's' && starts_with(name->start, "spmd_")) ||
            (*name->start == 'S' && starts_with(name->start, "SPMD_")))
            return true;
    }
    return false;
}

static bool defines(const void *item, const void *wanted)
{
    struct span known = ((const struct definition *)item)->name;
    const struct span *name = wanted;
    return span_length(known) == span_length(*name) &&
           !memcmp(known.start, name->start, span_length(known));
}

static uint64_t hash_name(struct span name)
{
    return spmd_hash_bytes(0, name.start, span_length(name));
}

static struct definition *find_definition(const struct runtime *runtime, struct span name)
{
    return spmd_set_find(&runtime->definitions, hash_name(name), defines, &name);
}

static void add_piece(struct runtime *runtime, struct span text)
{
    struct piece *piece = NEW(runtime->arena, struct piece);
    *piece = (struct piece){text, starts_with(text.start, "#include <")};
    PUSH(runtime->arena, runtime->pieces, piece);
    for (struct span name; next_name(&text, &name);) {
        struct definition definition = {name, piece};
        if (!find_definition(runtime, name))
            spmd_set_add(runtime->arena, &runtime->definitions, hash_name(name),
                         spmd_copy(runtime->arena, &definition, sizeof definition));
    }
}

/* The last paragraph closes the include guard, and is left out. */
static void cut_part(struct runtime *runtime, const char *start)
{
    for (const char *gap = strstr(start, "\n\n"); gap; gap = strstr(gap + 2, "\n\n")) {
        if (gap[2] != ' ') {
            add_piece(runtime, (struct span){start, gap + 2});
            start = gap + 2;
        }
    }
}

static void mark_needs(const struct runtime *runtime, struct span text)
{
    for (struct span name; next_name(&text, &name);) {
        struct definition *definition = find_definition(runtime, name);
        if (definition)
            definition->piece->is_needed = true;
    }
}

void spmd_append_runtime(struct spmd_arena *scratch, const char *const *parts, size_t part_count,
                         const char *program, struct spmd_text *output)
{
    struct runtime runtime = {.arena = scratch};
    for (size_t i = 0; i < part_count; i++)
        cut_part(&runtime, parts[i]);
    mark_needs(&runtime, (struct span){program, program + strlen(program)});
    for (size_t i = runtime.pieces.count; i-- > 0;)
        if (runtime.pieces.items[i]->is_needed)
            mark_needs(&runtime, runtime.pieces.items[i]->text);
    for (size_t i = 0; i < runtime.pieces.count; i++) {
        const struct piece *piece = runtime.pieces.items[i];
        if (piece->is_needed)
            append_bytes(output, piece->text.start, span_length(piece->text));
    }
}
