#include "analyses/externals.h"
#include "support/symbols.h"

#include <stdlib.h>

#define EXTERNAL(name, kind, arguments, flags) {name, EXTERNAL_##kind, flags, arguments},
static const struct external c_rows[] = {
#include "analyses/libraries/c.def"
};
static const struct external mathematics_rows[] = {
#include "analyses/libraries/mathematics.def"
};
static const struct external posix_rows[] = {
#include "analyses/libraries/posix.def"
};
static const struct external threads_rows[] = {
#include "analyses/libraries/threads.def"
};
static const struct external cuda_rows[] = {
#include "analyses/libraries/cuda.def"
};
static const struct external mpi_rows[] = {
#include "analyses/libraries/mpi.def"
};
static const struct external cxx_rows[] = {
#include "analyses/libraries/cxx.def"
};
static const struct external algebra_rows[] = {
#include "analyses/libraries/algebra.def"
};
#undef EXTERNAL

const struct external_table spmd_external_tables[] = {
    {c_rows, COUNT_OF(c_rows), false},
    {mathematics_rows, COUNT_OF(mathematics_rows), false},
    {posix_rows, COUNT_OF(posix_rows), false},
    {threads_rows, COUNT_OF(threads_rows), false},
    {cuda_rows, COUNT_OF(cuda_rows), false},
    {mpi_rows, COUNT_OF(mpi_rows), false},
    {cxx_rows, COUNT_OF(cxx_rows), true},
    {algebra_rows, COUNT_OF(algebra_rows), true},
    {0},
};

enum {
    LONGEST_PLAIN_NAME = 64,
};

static int compare_name(const void *name, const void *row)
{
    return strcmp(name, ((const struct external *)row)->name);
}

static const struct external *find_in_table(const struct external_table *table, const char *name)
{
    if (!table->has_patterns)
        return bsearch(name, table->rows, table->count, sizeof *table->rows, compare_name);
    for (size_t i = 0; i < table->count; i++)
        if (spmd_matches_pattern(table->rows[i].name, name))
            return &table->rows[i];
    return NULL;
}

static const struct external *find_row(const char *name)
{
    const struct external *row = NULL;
    for (const struct external_table *table = spmd_external_tables; table->rows && !row; table++)
        row = find_in_table(table, name);
    return row;
}

/* Headers rename functions by the standard, the size of offsets, or for profiling. */
static const struct external *find_alias(const char *name)
{
    static const struct {
        const char *pattern;
        size_t before;
        size_t after;
    } aliases[] = {{"__isoc??_*", 9, 0}, {"PMPI_*", 1, 0}, {"*64", 0, 2}, {"*_unlocked", 0, 9}};
    char plain[LONGEST_PLAIN_NAME] = {0};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(aliases) && length < sizeof plain; i++) {
        if (spmd_matches_pattern(aliases[i].pattern, name)) {
            memcpy(plain, name + aliases[i].before, length - aliases[i].before - aliases[i].after);
            return find_row(plain);
        }
    }
    return NULL;
}

const struct external *spmd_find_external(const struct spmd_string *name)
{
    if (strlen(name->text) != name->length)
        return NULL;
    const struct external *row = find_row(name->text);
    return row ? row : find_alias(name->text);
}

static const char *read_number(const char *text, int64_t *number)
{
    for (*number = 0; *text >= '0' && *text <= '9'; text++)
        *number = *number < INT32_MAX ? 10 * *number + (*text - '0') : *number;
    return text;
}

static const char *read_argument(const char *letters, struct external_argument *argument)
{
    argument->letter = *letters;
    return read_number(letters + 1, &argument->size);
}

struct external_argument spmd_external_argument(const struct external *function, uint32_t index)
{
    struct external_argument argument = {0};
    const char *letters = function->arguments;
    for (uint32_t i = 0; i <= index && *letters; i++)
        letters = read_argument(letters, &argument);
    return argument;
}

uint32_t spmd_find_lettered(const struct external *function, const char *letters)
{
    const char *rest = function->arguments;
    for (uint32_t i = 0; *rest; i++) {
        struct external_argument argument;
        rest = read_argument(rest, &argument);
        if (strchr(letters, argument.letter))
            return i;
    }
    return UINT32_MAX;
}

static int64_t size_of_conversion(const char *modifier, char conversion, int64_t width)
{
    if (strchr("cs[", conversion))
        return *modifier != conversion ? 0 : conversion == 'c' ? width + !width : width + !!width;
    if (*modifier == 'h')
        return modifier[1] == 'h' ? 1 : 2;
    if (*modifier == 'L' && strchr("aefgAEFG", conversion))
        return 16;
    return *modifier != conversion || conversion == 'p' ? 8 : 4;
}

int64_t spmd_conversion_size(const char *format, uint32_t index)
{
    while ((format = strchr(format, '%'))) {
        bool stores = format[1] != '*' && format[1] != '%';
        int64_t width = 0;
        const char *modifier = read_number(format + 1 + (format[1] == '*'), &width);
        format = modifier + strspn(modifier, "hljztLq");
        if (!*format || !strchr("diouxXnpaefgAEFGcs[%", *format))
            return 0;
        if (stores && !index--)
            return size_of_conversion(modifier, *format, width);
        if (*format == '[') {
            format += 1 + (format[1] == '^');
            format = *format ? strchr(format + 1, ']') : NULL;
        }
        if (!format)
            return 0;
        format++;
    }
    return 0;
}

bool spmd_external_fits(const struct external *function, uint32_t argument_count)
{
    uint32_t letters = 0;
    struct external_argument last = {0};
    for (const char *rest = function->arguments; *rest; letters++)
        rest = read_argument(rest, &last);
    /* The last letter may stand for no argument, unless the function is nothing without it. */
    enum external_kind kind = function->kind;
    bool needs_first = kind == EXTERNAL_EXIT || kind == EXTERNAL_OPEN || kind == EXTERNAL_FREE ||
                       function->flags & (RETURNS_INTO | RETURNS_SAME | DESCRIPTOR);
    bool needs_last = kind >= EXTERNAL_TOKEN && kind <= EXTERNAL_FORK;
    needs_last |= !strchr("vrwcdD", last.letter) || function->flags & OF_SECOND;
    return argument_count >= needs_first && argument_count + !needs_last >= letters;
}

bool spmd_external_never_returns(const struct spmd_string *name)
{
    const struct external *row = spmd_find_external(name);
    return row && (row->kind == EXTERNAL_EXIT || row->kind == EXTERNAL_ABORT ||
                   row->kind == EXTERNAL_JUMP);
}

bool spmd_names_local_input(const char *name)
{
    static const char *const parts[] = {"RANK",     "PROCID",   "LOCALID", "NODEID",
                                        "NODENAME", "HOSTNAME", "PMI_ID",  "VISIBLE_DEVICES",
                                        "/dev/",    "/proc/",   "/sys/",   "/etc/hostname"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i][0] == '/' ? !strncmp(name, parts[i], strlen(parts[i]))
                               : strstr(name, parts[i]) != NULL)
            return true;
    return false;
}

bool spmd_is_uniform_variable(const struct spmd_string *name)
{
    return string_is(name, "optarg") || string_is(name, "optind") || string_is(name, "opterr") ||
           string_is(name, "optopt");
}

bool spmd_is_communication_name(const struct spmd_string *name)
{
    static const char *const prefixes[] = {"MPI_",   "PMPI_",   "MPIX_",     "mpi_",    "nccl",
                                           "shmem_", "shmemx_", "start_pes", "nvshmem", "mpi."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(name->text, prefixes[i], strlen(prefixes[i])))
            return !spmd_find_external(name);
    return false;
}
