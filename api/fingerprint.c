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

struct namer {
    struct line_finder *finder;
    struct spmd_arena *arena; /* For the names. */
    struct spmd_map owner_by_line;
    struct spmd_map count_by_hash;
};

static void ask_for_owner(struct namer *namer, struct spmd_location location)
{
    if (!spmd_map_get(&namer->owner_by_line, line_key(location)))
        spmd_map_put(namer->finder->arena, &namer->owner_by_line, line_key(location),
                     NEW(namer->finder->arena, struct owner));
}

/* Maps the line of each finding and place to the first function that has an operation there. */
static void find_owners(struct namer *namer, const struct spmd_module *module,
                        const struct spmd_diagnostics *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct spmd_diagnostic *finding = findings->list.items[i];
        ask_for_owner(namer, finding->location);
        for (size_t j = 0; j < finding->places.count; j++) {
            ask_for_owner(namer, finding->places.items[j].location);
            ask_for_owner(namer, finding->places.items[j].doubted);
        }
    }
    FOR_EACH_OP (top, module_body(module)) {
        if (!findings->list.count || !op_is_function(top))
            continue;
        FOR_EACH_NESTED_OP (op, top) {
            struct owner *owner = spmd_map_get(&namer->owner_by_line, line_key(op->location));
            if (owner && !owner->function && op->location.line)
                owner->function = spmd_display_name(top);
        }
    }
}

static const char *function_at(const struct namer *namer, struct spmd_location location)
{
    const struct owner *owner = spmd_map_get(&namer->owner_by_line, line_key(location));
    return owner->function;
}

static uint64_t add_location(const struct namer *namer, uint64_t hash,
                             struct spmd_location location)
{
    const struct spmd_source *source = spmd_source_of(namer->finder->context, location);
    hash = add_name(hash, source ? file_name(source->path->text) : NULL);
    hash = add_name(hash, function_at(namer, location));
    return add_line(hash, spmd_find_line_text(namer->finder, location));
}

/* Equal ones are told apart by their number. */
static const char *next_name(struct namer *namer, uint64_t hash)
{
    size_t *count = spmd_map_get(&namer->count_by_hash, hash);
    if (!count) {
        count = NEW(namer->finder->arena, size_t);
        spmd_map_put(namer->finder->arena, &namer->count_by_hash, hash, count);
    }
    return spmd_format(namer->arena, "%016" PRIx64 ":%zu", hash, ++*count);
}

static const char *name_finding(struct namer *namer, const struct spmd_diagnostic *finding)
{
    uint64_t hash = add_location(namer, add_name(HASH_START, finding->rule), finding->location);
    /* The same call under another branch is another fault. */
    for (size_t i = 0; i < finding->cause_count; i++)
        hash = add_line(hash, spmd_find_line_text(namer->finder, finding->notes.items[i].location));
    return next_name(namer, hash);
}

/* The finding does not count, since a place may pass from one to another as causes change. */
static const char *name_place(struct namer *namer, const struct spmd_place *place)
{
    uint64_t hash = add_location(namer, add_byte(HASH_START, (char)place->kind), place->location);
    return next_name(namer, add_location(namer, hash, place->doubted));
}

struct finding_names *spmd_name_findings(struct line_finder *finder,
                                         const struct spmd_module *module,
                                         const struct spmd_diagnostics *findings)
{
    struct namer namer = {.finder = finder, .arena = findings->arena};
    find_owners(&namer, module, findings);
    struct finding_names *names =
        NEW_ARRAY(finder->arena, struct finding_names, findings->list.count);
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct spmd_diagnostic *finding = findings->list.items[i];
        names[i].function = function_at(&namer, finding->location);
        names[i].fingerprint = name_finding(&namer, finding);
        names[i].places = NEW_ARRAY(findings->arena, const char *, finding->places.count);
        for (size_t j = 0; j < finding->places.count; j++)
            names[i].places[j] = name_place(&namer, &finding->places.items[j]);
    }
    return names;
}
