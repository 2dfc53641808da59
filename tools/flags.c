/* The table of compiler flags. Only those that change what the source means are kept, so a flag
 * that clang lacks needs no row unless it takes a value. */
#include "tools/flags.h"

#include "tools/paths.h"
#include "tools/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RESPONSE_FILES = 64, /* For one command, which also ends a file that names itself. */
};

enum form {
    EXACT,
    PREFIX,
    VALUE, /* Joined to the name, after `=`, or the next word. */
};

enum action {
    DROP,
    KEEP,
    KEEP_PATH,
    ONE_THREAD, /* Keeps OpenMP's macro, but not its directives. */
    SET_LANGUAGE,
    READ_FILE,
    READ_LIST, /* The value is more flags, with commas or blanks between them. */
};

struct flag_row {
    const char *name;
    enum form form;
    enum action action;
    const char *for_clang; /* Where that differs. */
};

/* The first row that fits counts. */
static const struct flag_row flag_table[] = {
    {"@", VALUE, READ_FILE, NULL},
    {"--options-file", VALUE, READ_FILE, NULL},
    {"-optf", VALUE, READ_FILE, NULL},
    {"-Wp,", VALUE, READ_LIST, NULL},
    {"-Xcompiler", VALUE, READ_LIST, NULL},
    {"--compiler-options", VALUE, READ_LIST, NULL},
    {"-Xpreprocessor", EXACT, DROP, NULL},
    {"-x", VALUE, SET_LANGUAGE, NULL},

    {"-I", VALUE, KEEP_PATH, NULL},
    {"--include-path", VALUE, KEEP_PATH, "-I"},
    {"-isystem", VALUE, KEEP_PATH, NULL},
    {"--system-include", VALUE, KEEP_PATH, "-isystem"},
    {"-iquote", VALUE, KEEP_PATH, NULL},
    {"-idirafter", VALUE, KEEP_PATH, NULL},
    {"-isysroot", VALUE, KEEP_PATH, NULL},
    {"--sysroot", VALUE, KEEP_PATH, "--sysroot="},
    {"-include-pch", VALUE, DROP, NULL},
    {"-include", VALUE, KEEP_PATH, NULL},
    {"--pre-include", VALUE, KEEP_PATH, "-include"},
    {"-imacros", VALUE, KEEP_PATH, NULL},
    {"-nostdinc", PREFIX, KEEP, NULL},
    {"-D", VALUE, KEEP, NULL},
    {"--define-macro", VALUE, KEEP, "-D"},
    {"-U", VALUE, KEEP, NULL},
    {"-stdlib=", PREFIX, KEEP, NULL},
    {"-stdpar", PREFIX, DROP, NULL},
    {"-std", VALUE, KEEP, "-std="},
    {"--std", VALUE, KEEP, "-std="},
    {"-ansi", EXACT, KEEP, NULL},
    {"-pthread", EXACT, KEEP, NULL},
    {"-fcommon", EXACT, KEEP, NULL},
    {"-fgnu89-inline", EXACT, KEEP, NULL},
    {"-fms-extensions", EXACT, KEEP, NULL},
    {"-fno-exceptions", EXACT, KEEP, NULL},
    {"-fno-rtti", EXACT, KEEP, NULL},
    {"-fshort-enums", EXACT, KEEP, NULL},
    {"-fsigned-char", EXACT, KEEP, NULL},
    {"-funsigned-char", EXACT, KEEP, NULL},
    {"-fwrapv", EXACT, KEEP, NULL},
    /* Intrinsics compile only for a processor that has them. */
    {"-march=", PREFIX, KEEP, NULL},
    {"-mavx256-", PREFIX, DROP, NULL},
    {"-mavx", PREFIX, KEEP, NULL},
    {"-msse", PREFIX, KEEP, NULL},
    {"-mfma", EXACT, KEEP, NULL},

    /* These would merge or move calls, or write files. */
    {"-O", PREFIX, DROP, NULL},
    {"-g", PREFIX, DROP, NULL},
    {"-W", PREFIX, DROP, NULL},
    {"-flto", PREFIX, DROP, NULL},
    {"-fopenmp-", PREFIX, DROP, NULL},
    {"-fopenmp", PREFIX, ONE_THREAD, NULL},
    {"-fprofile", PREFIX, DROP, NULL},
    {"-fsanitize", PREFIX, DROP, NULL},
    {"--coverage", EXACT, DROP, NULL},
    {"-save-temps", PREFIX, DROP, NULL},
    {"-c", EXACT, DROP, NULL},
    {"-S", EXACT, DROP, NULL},
    {"-E", EXACT, DROP, NULL},
    {"-o", VALUE, DROP, NULL},
    {"-MF", VALUE, DROP, NULL},
    {"-MJ", VALUE, DROP, NULL},
    {"-MQ", VALUE, DROP, NULL},
    {"-MT", VALUE, DROP, NULL},
    {"-M", PREFIX, DROP, NULL},
};

/* Their values are for other programs, and may look like flags of the table. */
static const char *const passing_flags[] = {"-Xclang",  "-Xlinker", "-Xassembler", "-Xptxas",
                                            "-Xcudafe", "-Xnvlink", "-Xfatbin",    "-mllvm"};

struct reading {
    struct flag_reader *reader;
    struct string_list pending; /* The words still to read, with the next one last. */
    int files_read;
};

static void push_words(struct reading *reading, char *const *words, size_t count)
{
    while (count)
        add_string(&reading->pending, "%s", words[--count]);
}

/* To be freed. */
static char *pop_word(struct reading *reading)
{
    struct string_list *pending = &reading->pending;
    /* CMake hides `-include FILE` behind these. */
    if (!reading->reader->keeps_unknown && pending->count > 1 &&
        !strcmp(pending->items[pending->count - 1], "-Xclang"))
        free(pending->items[--pending->count]);
    return pending->count ? pending->items[--pending->count] : NULL;
}

static const struct flag_row *find_row(const char *word)
{
    for (const struct flag_row *row = flag_table; row < flag_table + LENGTH_OF(flag_table); row++)
        if (row->form == EXACT ? !strcmp(word, row->name) : starts_with(word, row->name))
            return row;
    return NULL;
}

static char *resolve(const struct flag_reader *reader, const char *path)
{
    return reader->directory ? plain_path(reader->directory, path) : format_text("%s", path);
}

static bool push_text(struct reading *reading, const char *text, const char *origin)
{
    struct string_list words = {0};
    bool is_split = split_words(text, &words);
    push_words(reading, words.items, words.count);
    free_strings(&words);
    return is_split || complain("a quote is not closed in '%s'", origin);
}

static bool push_file(struct reading *reading, const char *name)
{
    if (++reading->files_read > MOST_RESPONSE_FILES)
        return complain("the response file '%s' includes itself, or too many others", name);
    char *path = resolve(reading->reader, name);
    size_t length = 0;
    char *text = read_file(path, &length);
    bool is_read = text ? push_text(reading, text, path)
                        : complain("cannot read the response file '%s': %s; a build may make it",
                                   path, strerror(errno));
    free(text);
    free(path);
    return is_read;
}

static void keep_path(struct flag_reader *reader, const char *name, const char *value)
{
    char *path = resolve(reader, value);
    /* A header to include that is not there is one for the include path. */
    bool is_searched = (!strcmp(name, "-include") || !strcmp(name, "-imacros")) && !exists(path);
    /* The driver would take the build's precompiled header, which was made with other flags. */
    if (!strcmp(name, "-include"))
        add_string(reader->flags, "-Xclang");
    add_string(reader->flags, "%s%s", name, is_searched ? value : path);
    free(path);
}

static bool apply(struct reading *reading, const struct flag_row *row, char *value)
{
    struct flag_reader *reader = reading->reader;
    const char *name = row->for_clang ? row->for_clang : row->name;
    switch (row->action) {
    case DROP:
        break;
    case KEEP:
        add_string(reader->flags, "%s%s", name, value);
        break;
    case KEEP_PATH:
        keep_path(reader, name, value);
        break;
    case ONE_THREAD:
        /* The importer learns of it from the recorded command. */
        add_string(reader->flags, "-D_OPENMP=201511");
        add_string(reader->flags, "-frecord-command-line");
        break;
    case SET_LANGUAGE:
        if (language_named(value))
            reader->language = language_named(value);
        break;
    case READ_FILE:
        return push_file(reading, value);
    case READ_LIST:
        for (char *comma = strchr(value, ','); comma; comma = strchr(comma, ','))
            *comma = ' ';
        return push_text(reading, value, value);
    }
    return true;
}

static bool passes_value(const char *word)
{
    for (size_t i = 0; i < LENGTH_OF(passing_flags); i++)
        if (!strcmp(word, passing_flags[i]))
            return true;
    return false;
}

static void read_unknown(struct reading *reading, const char *word)
{
    char *value = passes_value(word) ? pop_word(reading) : NULL;
    if (reading->reader->keeps_unknown) {
        add_string(reading->reader->flags, "%s", word);
        if (value)
            add_string(reading->reader->flags, "%s", value);
    }
    free(value);
}

static bool read_flag(struct reading *reading, char *word)
{
    const struct flag_row *row = find_row(word);
    if (!row) {
        read_unknown(reading, word);
        return true;
    }
    char *rest = word + strlen(row->name);
    if (row->form != VALUE || *rest)
        return apply(reading, row, rest + (row->form == VALUE && *rest == '='));
    char *value = pop_word(reading);
    bool is_read = value && *value ? apply(reading, row, value)
                                   : complain("the compiler flag '%s' needs a value", word);
    free(value);
    return is_read;
}

bool read_flags(struct flag_reader *reader, char *const *words, size_t count)
{
    struct reading reading = {.reader = reader};
    push_words(&reading, words, count);
    bool is_read = true;
    while (is_read && reading.pending.count) {
        char *word = pop_word(&reading);
        is_read = read_flag(&reading, word);
        free(word);
    }
    free_strings(&reading.pending);
    return is_read;
}

const char *included_folder(const char *flag)
{
    if (starts_with(flag, "-isystem"))
        return flag + strlen("-isystem");
    return starts_with(flag, "-I") ? flag + strlen("-I") : NULL;
}
