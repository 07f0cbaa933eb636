/* What the loop thread needs to know of the registry before it serves a definition. */
#ifndef WG_RECORDS_H
#define WG_RECORDS_H

#include "server/live/base/visibilities.h"
#include "server/live/lights/light_types.h"
#include "server/stored/workspace.h"

/* Starts zeroed. */
typedef struct wg_records {
    wg_buffer rules; /* the `rules` of `hello` */
    wg_light_types light_types;
    wg_visibilities visibilities;
    int64_t rev, next_restore_ms;
} wg_records;

/* Call it on the thread that has the writer. Free `records` even if it fails. */
wg_status wg_records_read(wg_workspace *writer, wg_records *records, wg_error *error);

void wg_records_free(wg_records *records);

#endif
