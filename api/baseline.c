#include "api/baseline.h"

enum {
    MOST_NEW_PLACES = 8,
};

static uint64_t hash_name(const char *name)
{
    return spmd_hash_bytes(0, name, strlen(name));
}

static bool has_fingerprint(const void *entry, const void *fingerprint)
{
    return !strcmp(((const struct baseline_entry *)entry)->fingerprint, fingerprint);
}

static bool is_same_name(const void *name, const void *other)
{
    return !strcmp(name, other);
}

static bool has_place(const struct baseline *baseline, const char *place)
{
    return spmd_set_find(&baseline->places, hash_name(place), is_same_name, place) != NULL;
}

struct baseline_entry *spmd_find_baseline_entry(const struct baseline *baseline,
                                                const char *fingerprint)
{
    return spmd_set_find(&baseline->entries, hash_name(fingerprint), has_fingerprint, fingerprint);
}

void spmd_add_baseline_entry(struct spmd_arena *arena, struct baseline *baseline,
                             struct baseline_entry entry)
{
    struct baseline_entry *known = spmd_find_baseline_entry(baseline, entry.fingerprint);
    if (known) {
        known->severity = known->severity > entry.severity ? known->severity : entry.severity;
        return;
    }
    entry.fingerprint = spmd_copy(arena, entry.fingerprint, strlen(entry.fingerprint) + 1);
    spmd_set_add(arena, &baseline->entries, hash_name(entry.fingerprint),
                 spmd_copy(arena, &entry, sizeof entry));
    baseline->entry_count++;
}

void spmd_add_baseline_place(struct spmd_arena *arena, struct baseline *baseline, const char *place)
{
    if (!has_place(baseline, place))
        spmd_set_add(arena, &baseline->places, hash_name(place),
                     spmd_copy(arena, place, strlen(place) + 1));
    baseline->has_places = true;
}

static bool is_among(const uint64_t *lines, size_t count, struct spmd_location location)
{
    for (size_t i = 0; i < count; i++)
        if (lines[i] == line_key(location))
            return true;
    return false;
}

static bool is_mentioned(const struct spmd_diagnostic *finding, struct spmd_location location)
{
    for (size_t i = 0; i < finding->notes.count; i++)
        if (line_key(finding->notes.items[i].location) == line_key(location))
            return true;
    return line_key(finding->location) == line_key(location);
}

bool spmd_note_new_places(const struct baseline *baseline, struct spmd_diagnostic *finding,
                          const struct finding_names *names)
{
    static const char *const phrases[PLACE_KINDS] = {
        [PLACE_CONDITION] = "processes may go different ways here",
        [PLACE_COLLECTIVE] = "processes may disagree on this collective",
        [PLACE_BEFORE] = "this call leads to what is in doubt",
        [PLACE_UNDER] = "this comes under a condition that is in doubt",
    };
    bool is_known = spmd_find_baseline_entry(baseline, names->fingerprint) != NULL;
    uint64_t told[MOST_NEW_PLACES];
    size_t count = 0;
    /* What is newly in doubt comes first, and speaks for all that is before and under it. */
    for (enum place_kind kind = 0; baseline->has_places && kind < PLACE_KINDS; kind++)
        for (size_t i = 0; i < finding->places.count && count < MOST_NEW_PLACES; i++) {
            const struct spmd_place *place = &finding->places.items[i];
            if (place->kind != kind || has_place(baseline, names->places[i]) ||
                is_among(told, count, place->location) || is_among(told, count, place->doubted))
                continue;
            told[count++] = line_key(place->location);
            if (is_known || !is_mentioned(finding, place->location))
                spmd_add_note(finding, place->location, "new since the baseline: %s",
                              phrases[kind]);
        }
    return count != 0;
}

static struct spmd_diagnostic *find_heir(const struct spmd_diagnostic *warning,
                                         const struct spmd_diagnostics *findings)
{
    struct spmd_diagnostic *heir = NULL;
    int best = -1;
    for (size_t i = 0; i < findings->list.count; i++) {
        struct spmd_diagnostic *error = findings->list.items[i];
        int likeness = 2 * (line_key(error->decider) == line_key(warning->decider)) +
                       (line_key(error->location) == line_key(warning->location));
        if (error->severity == SEVERITY_ERROR && likeness > best) {
            heir = error;
            best = likeness;
        }
    }
    return heir;
}

void spmd_pass_on_places(struct spmd_arena *scratch, const struct spmd_diagnostics *before,
                         const struct spmd_diagnostics *after)
{
    struct spmd_map kept = {0};
    for (size_t i = 0; i < after->list.count; i++)
        spmd_map_put(scratch, &kept, (uintptr_t)after->list.items[i], after->list.items[i]);
    for (size_t i = 0; i < before->list.count; i++) {
        const struct spmd_diagnostic *warning = before->list.items[i];
        struct spmd_diagnostic *heir =
            spmd_map_get(&kept, (uintptr_t)warning) ? NULL : find_heir(warning, after);
        if (!heir || !warning->places.count)
            continue;
        /* A run shows where the processes fail to meet, which may be far from where they part. */
        const struct spmd_place *cause = &warning->places.items[0];
        if (cause->kind == PLACE_CONDITION && !is_mentioned(heir, cause->location))
            spmd_add_note(heir, cause->location, "processes may go different ways here");
        for (size_t j = 0; j < warning->places.count; j++)
            PUSH(heir->arena, heir->places, warning->places.items[j]);
    }
}
