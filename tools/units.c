/* The tables of languages, and lists of units. */
#include "tools/units.h"

#include "tools/paths.h"

#include <stdlib.h>
#include <string.h>

struct spelling {
    const char *text;
    enum language language;
};

static const struct spelling extensions[] = {
    {".c", LANGUAGE_C},     {".cpp", LANGUAGE_CXX}, {".cc", LANGUAGE_CXX},
    {".cxx", LANGUAGE_CXX}, {".c++", LANGUAGE_CXX}, {".C", LANGUAGE_CXX},
    {".cu", LANGUAGE_CUDA}, {".ll", LANGUAGE_LLVM}, {".bc", LANGUAGE_LLVM},
};

/* Clang's name comes first. */
static const struct spelling names[] = {
    {"c", LANGUAGE_C}, {"c++", LANGUAGE_CXX}, {"cuda", LANGUAGE_CUDA}, {"cu", LANGUAGE_CUDA}};

static enum language look_up(const struct spelling *table, size_t count, const char *text)
{
    for (size_t i = 0; text && i < count; i++)
        if (!strcmp(text, table[i].text))
            return table[i].language;
    return LANGUAGE_NONE;
}

enum language language_of_file(const char *path)
{
    return look_up(extensions, LENGTH_OF(extensions), strrchr(base_name(path), '.'));
}

enum language language_named(const char *name)
{
    return look_up(names, LENGTH_OF(names), name);
}

const char *name_of_language(enum language language)
{
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (names[i].language == language)
            return names[i].text;
    return "none";
}

struct unit *add_unit(struct unit_list *units, const char *path, enum language language)
{
    units->items = resize(units->items, (units->count + 1) * sizeof *units->items);
    struct unit *unit = &units->items[units->count++];
    *unit = (struct unit){.path = format_text("%s", path), .language = language};
    return unit;
}

void free_units(struct unit_list *units)
{
    for (size_t i = 0; i < units->count; i++) {
        free(units->items[i].path);
        free(units->items[i].wrapper);
        free_strings(&units->items[i].flags);
    }
    free(units->items);
    *units = (struct unit_list){0};
}
