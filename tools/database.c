/* Reading the entries of a compilation database, and choosing among them. */
#include "tools/database.h"

#include "tools/flags.h"
#include "tools/headers.h"
#include "tools/json.h"
#include "tools/paths.h"
#include "tools/words.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define DATABASE_NAME "compile_commands.json"

/* Programs that start the compiler, which is their first argument. */
static const char *const launchers[] = {"ccache", "sccache", "buildcache", "distcc",
                                        "icecc",  "env",     "time",       "scorep"};
/* Parts of the names of compilers that take a .c file for C++. */
static const char *const signs_of_cxx[] = {"++", "cxx", "CC", "icpc", "icpx"};

struct database {
    const struct request *request;
    char *path;
    struct unit_list *units;
    struct string_list used; /* The inputs and patterns that have matched an entry. */
    json_t *unit_by_path;    /* Their indices. */
    struct string_list foreign;
    struct string_list ambiguous;
};

struct entry {
    char *directory;
    char *file;
    char *output; /* Or NULL. */
    struct string_list words;
};

bool selects_entries(const char *input)
{
    enum language language = language_of_file(input);
    return language ? language != LANGUAGE_LLVM : is_folder(input);
}

static json_t *load_entries(const char *path)
{
    json_t *entries =
        read_json(path, "Meson writes it, CMake with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, "
                        "and Make as 'bear -- make'");
    if (!entries || json_array_size(entries))
        return entries;
    if (json_is_array(entries))
        complain("'%s' lists no files; bear sees only what is compiled, so clean the build first",
                 path);
    else
        complain("'%s' is not a list of compile commands", path);
    json_decref(entries);
    return NULL;
}

/* These two return what is wrong with the entry, or NULL. */
static const char *read_words(const json_t *object, struct string_list *words)
{
    const json_t *arguments = json_object_get(object, "arguments");
    const char *command = json_string_value(json_object_get(object, "command"));
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        if (!json_is_string(json_array_get(arguments, i)))
            return "an argument that is not a string";
        add_string(words, "%s", json_string_value(json_array_get(arguments, i)));
    }
    if (!words->count && command && !split_words(command, words))
        return "a quote that is not closed in its \"command\"";
    return words->count ? NULL : "neither \"arguments\" nor a \"command\"";
}

static const char *read_entry(const struct database *database, const json_t *object,
                              struct entry *entry)
{
    const char *directory = json_string_value(json_object_get(object, "directory"));
    const char *file = json_string_value(json_object_get(object, "file"));
    const char *output = json_string_value(json_object_get(object, "output"));
    if (!file || !*file || !directory)
        return directory ? "no \"file\"" : "no \"directory\"";
    entry->directory = sibling_path(database->path, *directory ? directory : ".");
    entry->file = plain_path(entry->directory, file);
    entry->output = output ? plain_path(entry->directory, output) : NULL;
    return read_words(object, &entry->words);
}

static void add_once(struct string_list *list, const char *text)
{
    if (!is_listed(list, text))
        add_string(list, "%s", text);
}

/* A pattern may start at any part of the path, and a folder stands for all that it holds. */
static bool fits_pattern(const char *pattern, const char *path)
{
    char *plain = plain_path(".", pattern);
    bool fits = path && is_within(path, plain);
    free(plain);
    char *inside = join_path(pattern, "*");
    for (const char *part = path; part && *part && !fits; part++)
        if (part == path || part[-1] == '/')
            fits = !fnmatch(pattern, part, 0) || !fnmatch(inside, part, 0);
    free(inside);
    return fits;
}

static bool is_chosen(struct database *database, const struct entry *entry)
{
    const struct request *request = database->request;
    bool has_selection = false;
    bool is_selected = false;
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *input = request->inputs.items[i];
        if (!selects_entries(input))
            continue;
        has_selection = true;
        char *plain = plain_path(".", input);
        if (is_within(entry->file, plain)) {
            is_selected = true;
            add_once(&database->used, input);
        }
        free(plain);
    }
    bool is_excluded = false;
    for (size_t i = 0; i < request->excluded.count; i++) {
        const char *pattern = request->excluded.items[i];
        if (fits_pattern(pattern, entry->file) || fits_pattern(pattern, entry->output)) {
            is_excluded = true;
            add_once(&database->used, pattern);
        }
    }
    return (is_selected || !has_selection) && !is_excluded;
}

static bool precedes_compiler(const char *word)
{
    for (size_t i = 0; i < LENGTH_OF(launchers); i++)
        if (!strcmp(base_name(word), launchers[i]))
            return true;
    return word[0] == '-' || word[strcspn(word, "=/")] == '=';
}

static enum language default_language(const char *compiler, const char *file)
{
    enum language language = language_of_file(file);
    for (size_t i = 0; language == LANGUAGE_C && i < LENGTH_OF(signs_of_cxx); i++)
        if (strstr(base_name(compiler), signs_of_cxx[i]))
            return LANGUAGE_CXX;
    return language;
}

/* Meson has each target search a folder of its own, which mostly holds only what it compiles to. */
static bool searches_in_vain(const char *flag)
{
    const char *path = included_folder(flag);
    DIR *folder = path ? opendir(path) : NULL;
    if (!folder)
        return path && !exists(path);
    const struct dirent *file;
    while ((file = readdir(folder)) &&
           (file->d_name[0] == '.' || !fnmatch("*.[od]", file->d_name, 0)))
        continue;
    bool is_empty = !file;
    closedir(folder);
    return is_empty;
}

static size_t next_that_matters(const struct string_list *flags, size_t index)
{
    while (index < flags->count && searches_in_vain(flags->items[index]))
        index++;
    return index;
}

static bool have_same_effect(const struct string_list *first, const struct string_list *second)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        i = next_that_matters(first, i);
        j = next_that_matters(second, j);
        if (i == first->count || j == second->count)
            return i == first->count && j == second->count;
        if (strcmp(first->items[i], second->items[j]) != 0)
            return false;
    }
}

static bool add_entry(struct database *database, const struct entry *entry)
{
    const struct string_list *words = &entry->words;
    size_t start = 0;
    while (start + 1 < words->count && precedes_compiler(words->items[start]))
        start++;
    const char *compiler = words->items[start++];
    struct string_list flags = {0};
    struct flag_reader reader = {.directory = entry->directory,
                                 .flags = &flags,
                                 .language = default_language(compiler, entry->file)};
    bool is_read = read_flags(&reader, words->items + start, words->count - start);
    const json_t *earlier = json_object_get(database->unit_by_path, entry->file);
    if (!reader.language) {
        add_once(&database->foreign, entry->file);
    } else if (earlier) {
        if (!have_same_effect(&flags, &database->units->items[json_integer_value(earlier)].flags))
            add_once(&database->ambiguous, entry->file);
    } else {
        json_object_set_new_nocheck(database->unit_by_path, entry->file,
                                    json_integer((json_int_t)database->units->count));
        struct unit *unit = add_unit(database->units, entry->file, reader.language);
        add_strings(&unit->flags, &flags);
        if (is_wrapper(compiler))
            unit->wrapper = strchr(compiler, '/') ? join_path(entry->directory, compiler)
                                                  : format_text("%s", compiler);
    }
    free_strings(&flags);
    return is_read;
}

static bool take_entry(struct database *database, const json_t *entries, size_t index)
{
    struct entry entry = {0};
    const char *fault = read_entry(database, json_array_get(entries, index), &entry);
    bool is_taken = fault ? complain("entry %zu of '%s' has %s", index + 1, database->path, fault)
                          : !is_chosen(database, &entry) || add_entry(database, &entry);
    free(entry.directory);
    free(entry.file);
    free(entry.output);
    free_strings(&entry.words);
    return is_taken;
}

static bool review_choice(const struct database *database)
{
    const struct request *request = database->request;
    for (char **input = request->inputs.items; input && *input; input++)
        if (selects_entries(*input) && !is_listed(&database->used, *input))
            return complain("'%s' has no entry for '%s'", database->path, *input);
    for (char **pattern = request->excluded.items; pattern && *pattern; pattern++)
        if (!is_listed(&database->used, *pattern))
            warn_user("--exclude=%s matches no file", *pattern);
    warn_of_files(&database->foreign, "left out and not checked, as neither C, C++ nor CUDA");
    warn_of_files(&database->ambiguous, "listed again with other flags, which are not used");
    return database->units->count ||
           complain("no C, C++ or CUDA file of '%s' is left to read", database->path);
}

bool read_database(const struct request *request, struct unit_list *units)
{
    const char *given = request->database;
    bool names_file = exists(given) ? !is_folder(given) : strstr(base_name(given), ".json") != NULL;
    struct database database = {.request = request,
                                .path = names_file ? format_text("%s", given)
                                                   : join_path(given, DATABASE_NAME),
                                .units = units,
                                .unit_by_path = json_object()};
    json_t *entries = load_entries(database.path);
    bool is_read = entries != NULL;
    for (size_t i = 0; is_read && i < json_array_size(entries); i++)
        is_read = take_entry(&database, entries, i);
    is_read = is_read && review_choice(&database);
    json_decref(entries);
    json_decref(database.unit_by_path);
    free_strings(&database.used);
    free_strings(&database.foreign);
    free_strings(&database.ambiguous);
    free(database.path);
    return is_read;
}
