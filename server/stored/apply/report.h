/* What applying a definition has changed, or would. */
#ifndef WG_APPLY_REPORT_H
#define WG_APPLY_REPORT_H

#include "proto/encoding/json.h"
#include "server/stored/reading/chunk_difference.h"

/* An added or edited feature that stays where it is, although its world has changed around it. */
typedef struct wg_stranded {
    const char *id;
    int64_t rev;
    const char *lost_rule; /* that is gone, or no longer places it; or NULL */
    bool lost_ground;
    double old_ground, new_ground; /* heights beneath it; NaN for none */
} wg_stranded;

typedef struct wg_apply_report {
    wg_buffer ground_changes; /* lines of text */
    uint64_t chunks;          /* that were generated again */
    uint64_t chunks_kept;     /* as they were */
    uint64_t chunks_eased;    /* around those, from their ground into the new */
    uint64_t chunks_released; /* that had been kept until now */
    uint64_t writes;          /* rises whenever more is prepared */
    wg_difference difference; /* of features that no edit has touched */
    uint64_t edits;           /* features added, changed or removed by edits: all are kept */
    wg_stranded *stranded;    /* by id */
    size_t stranded_count;
    wg_arena arena;
} wg_apply_report;

void wg_apply_report_free(wg_apply_report *report);

/* NULL if memory runs out. */
json_t *wg_apply_report_json(const wg_apply_report *report);

#endif
