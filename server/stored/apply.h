/* Brings a stored world up to a changed definition: every stored chunk is generated again, and every edit
 * kept. */
#ifndef WG_APPLY_H
#define WG_APPLY_H

#include "proto/json.h"
#include "server/stored/difference.h"

/* An added or edited feature that stays where it is, although its world has changed around it. */
typedef struct wg_stranded {
    const char *id;
    const char *lost_rule; /* that is gone, or no longer places it; or NULL */
    bool lost_ground;
    double old_ground, new_ground; /* heights beneath it; NaN for none */
} wg_stranded;

typedef struct wg_apply_report {
    wg_buffer ground_changes; /* lines of text */
    uint64_t chunks;
    wg_difference difference; /* of features that no edit has touched */
    uint64_t edits;           /* features added, changed or removed by edits: all are kept */
    wg_stranded *stranded;
    size_t stranded_count;
    wg_arena arena;
} wg_apply_report;

typedef struct wg_apply_options {
    wg_workspace *workspace; /* has a registry: open for writing, unless this is a dry run */
    bool dry_run;
    /* Called often. Returning false abandons the whole. May be NULL. */
    bool (*on_progress)(uint64_t done, uint64_t total, void *context);
    void *context;
} wg_apply_options;

/* It is one transaction, so it happens wholly or not at all. Free the report even if it fails. */
wg_status wg_apply(const wg_apply_options *options, wg_apply_report *report, wg_error *error);
void wg_apply_report_free(wg_apply_report *report);

/* NULL if memory runs out. */
json_t *wg_apply_report_json(const wg_apply_report *report);

#endif
