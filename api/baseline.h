/* The findings that a user has accepted, and what they left unproven then. */
#ifndef SPMD_API_BASELINE_H
#define SPMD_API_BASELINE_H

#include "api/diagnostic.h"
#include "api/fingerprint.h"

struct baseline_entry {
    const char *fingerprint;
    spmd_severity severity;
};

struct baseline {
    struct spmd_set entries;
    struct spmd_set places;
    size_t entry_count;
    bool has_places;
};

/* Both copy what they add. Of two entries with one fingerprint, the more severe counts. */
void spmd_add_baseline_entry(struct spmd_arena *arena, struct baseline *baseline,
                             struct baseline_entry entry);
void spmd_add_baseline_place(struct spmd_arena *arena, struct baseline *baseline,
                             const char *place);
struct baseline_entry *spmd_find_baseline_entry(const struct baseline *baseline,
                                                const char *fingerprint);

/* Returns whether the finding has places that the baseline lacks, and adds notes on the first. */
bool spmd_note_new_places(const struct baseline *baseline, struct spmd_diagnostic *finding,
                          const struct finding_names *names);

/* An error takes the place of the warnings that it settles, and so takes over their places.
 * `before` has the findings before the search for errors, and `after` those that are left. */
void spmd_pass_on_places(struct spmd_arena *scratch, const struct spmd_diagnostics *before,
                         const struct spmd_diagnostics *after);

#endif
