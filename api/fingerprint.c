/* Users keep fingerprints in files, so a change to what is hashed, or how, voids their baselines.
 */
#include "api/fingerprint.h"

#include "ir/query.h"

#include <inttypes.h>

/* FNV-1a, which is the same on every machine. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
#define HASH_PRIME UINT64_C(0x100000001b3)

static uint64_t add_byte(uint64_t hash, char byte)
{
    return (hash ^ (unsigned char)byte) * HASH_PRIME;
}

static uint64_t add_name(uint64_t hash, const char *name)
{
    for (; name && *name; name++)
        hash = add_byte(hash, *name);
    return add_byte(hash, '\0');
}

/* Blanks and a comment at the end do not count. */
static uint64_t add_line(uint64_t hash, struct text_span line)
{
    bool has_code = false;
    for (size_t i = 0; i < line.length; i++) {
        const char *at = line.start + i;
        if (has_code && i + 1 < line.length && at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            break;
        if (*at == ' ' || *at == '\t')
            continue;
        hash = add_byte(hash, *at);
        has_code = true;
    }
    return add_byte(hash, '\0');
}

/* The folder is left out, since it depends on where the project and the check are. */
static const char *file_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path;
}

struct owner {
    const char *function;
};

/* Maps the line of each finding to the first function that has an operation there. */
static struct spmd_map find_owners(struct spmd_arena *scratch, const struct spmd_module *module,
                                   const struct spmd_diagnostics *findings)
{
    struct spmd_map owners = {0};
    for (size_t i = 0; i < findings->list.count; i++)
        spmd_map_put(scratch, &owners, line_key(findings->list.items[i]->location),
                     NEW(scratch, struct owner));
    FOR_EACH_OP (top, module_body(module)) {
        if (!owners.count || !op_is_function(top))
            continue;
        FOR_EACH_NESTED_OP (op, top) {
            struct owner *owner = spmd_map_get(&owners, line_key(op->location));
            if (owner && !owner->function && op->location.line)
                owner->function = spmd_display_name(top);
        }
    }
    return owners;
}

void spmd_fingerprint_findings(struct line_finder *finder, const struct spmd_module *module,
                               const struct spmd_diagnostics *findings, spmd_diagnostic *published)
{
    struct spmd_map owners = find_owners(finder->arena, module, findings);
    struct spmd_map count_by_hash = {0};
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct spmd_diagnostic *finding = findings->list.items[i];
        const struct owner *owner = spmd_map_get(&owners, line_key(finding->location));
        uint64_t hash = add_name(HASH_START, finding->rule);
        hash = add_name(add_name(hash, file_name(published[i].file)), owner->function);
        hash = add_line(hash, spmd_find_line_text(finder, finding->location));
        /* The same call under another branch is another fault. */
        for (size_t cause = 0; cause < finding->cause_count; cause++)
            hash =
                add_line(hash, spmd_find_line_text(finder, finding->notes.items[cause].location));
        size_t *count = spmd_map_get(&count_by_hash, hash);
        if (!count) {
            count = NEW(finder->arena, size_t);
            spmd_map_put(finder->arena, &count_by_hash, hash, count);
        }
        published[i].function = owner->function;
        published[i].fingerprint =
            spmd_format(findings->arena, "%016" PRIx64 ":%zu", hash, ++*count);
    }
}
