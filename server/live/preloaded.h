/* What the loop thread needs to know of the registry and the generator before it serves a definition. */
#ifndef WG_PRELOADED_H
#define WG_PRELOADED_H

#include "server/live/base/visibilities.h"
#include "server/live/lights/light_types.h"
#include "server/stored/jobs/follower.h"

/* Starts zeroed. */
typedef struct wg_preloaded {
    wg_buffer rules; /* the `rules` of `hello` */
    bool has_spawn;
    wg_vec3 spawn;
    wg_light_types light_types;
    wg_visibilities visibilities;
    int64_t rev, next_restore_ms;
    wg_journal_place place; /* zeros unless the registry is shared */
} wg_preloaded;

/* Call it on the thread that has the writer, in a transaction if the registry is shared. Free `preloaded`
 * even if it fails. */
wg_status wg_preloaded_read(wg_workspace *writer, wg_preloaded *preloaded, wg_error *error);

/* The same, outside a transaction. */
wg_status wg_preloaded_fetch(wg_workspace *writer, wg_preloaded *preloaded, wg_error *error);

void wg_preloaded_free(wg_preloaded *preloaded);

#endif
