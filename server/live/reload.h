/* Changing the definition of a world that is running. The owner takes these steps:
 *
 *   wg_reload_begin; load the new definition; wg_reload_pause; step until the live world is idle;
 *   wg_renewal_make, with the writer; wg_reload_commit. Or, at any point, wg_reload_fail. */
#ifndef WG_RELOAD_H
#define WG_RELOAD_H

#include "server/live/records.h"
#include "server/stored/apply.h"
#include "server/world/schema/problems.h"

/* The `reload` request. It is answered by the next reload to begin. */
wg_status wg_session_reload(wg_session *session, int64_t request, wg_error *error);
bool wg_reload_is_asked(const wg_live *live);

void wg_reload_begin(wg_live *live);

/* From now on requests stay unread, and only the work that has been promised is started. */
void wg_reload_pause(wg_live *live);
bool wg_reload_has_paused(const wg_live *live);

/* A stored world that has been brought up to a new definition. Starts zeroed. */
typedef struct wg_renewal {
    const wg_setup *setup;
    bool applied; /* if so, even after a failure, the old definition can no longer be served */
    wg_apply_report report;
    wg_records records;
} wg_renewal;

/* On any thread. The worker of `options` is the writer, which already has the new setup. */
wg_status wg_renewal_make(const wg_apply_options *options, wg_renewal *renewal, wg_error *error);
void wg_renewal_free(wg_renewal *renewal);

/* Sends `reset`, and starts every view again. Afterwards nothing refers to the old setup. */
void wg_reload_commit(wg_live *live, wg_renewal *renewal, const char *epoch);

/* The old definition carries on. The problems are logged and sent out. */
void wg_reload_fail(wg_live *live, wg_status status, const wg_problems *problems);

/* Answers all that ask for a reload, when there will be none. */
void wg_reload_cancel(wg_live *live);

#endif
