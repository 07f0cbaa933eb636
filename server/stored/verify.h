/* Checks a stored world: its file, that every chunk loads, and that this machine generates what is stored. */
#ifndef WG_VERIFY_H
#define WG_VERIFY_H

#include "server/stored/reading/chunk_difference.h"

typedef struct wg_verify_report {
    uint64_t chunks;
    uint64_t older;     /* made under other rules than today's, so only loaded */
    uint64_t differing; /* from what the same rules give now */
    wg_chunk_coord first_differing;
    wg_difference difference; /* the caller frees its arena */
} wg_verify_report;

/* Reads one snapshot, so a daemon may be serving. Chunks that differ are reported, and are
 * no failure here. */
wg_status wg_verify(wg_workspace *workspace, wg_verify_report *report, wg_error *error);

#endif
