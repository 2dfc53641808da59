#include "analyses/externals.h"

#include <stdlib.h>

static const struct external externals[] = {
#define EXTERNAL(name, kind, arguments, flags) {name, EXTERNAL_##kind, flags, arguments},
#include "analyses/externals.def"
#undef EXTERNAL
};

static int compare_name(const void *name, const void *row)
{
    return strcmp(name, ((const struct external *)row)->name);
}

const struct external *spmd_find_external(const struct spmd_string *name)
{
    const struct external *row =
        bsearch(name->text, externals, COUNT_OF(externals), sizeof *externals, compare_name);
    return row && string_is(name, row->name) ? row : NULL;
}

char spmd_external_argument(const struct external *function, uint32_t index)
{
    size_t count = strlen(function->arguments);
    return function->arguments[index < count ? index : count - 1];
}

bool spmd_external_fits(const struct external *function, uint32_t argument_count)
{
    enum external_kind kind = function->kind;
    size_t letters = strlen(function->arguments);
    /* The last letter may stand for no argument, unless the function is nothing without it. */
    bool needs_last =
        kind == EXTERNAL_EXIT || kind == EXTERNAL_OPEN || function->arguments[letters - 1] == 'n' ||
        (letters == 1 && (kind == EXTERNAL_FREE || function->flags & RETURNS_ARGUMENT));
    return argument_count + !needs_last >= letters;
}

bool spmd_external_never_returns(const struct spmd_string *name)
{
    const struct external *row = spmd_find_external(name);
    return row && (row->kind == EXTERNAL_EXIT || row->kind == EXTERNAL_ABORT);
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
