/* The client's viewers, which outlast a connection. */
#ifndef WG_VIEWS_H
#define WG_VIEWS_H

#include "client/c/state.h"
#include "proto/encoding/read.h"

void wg_receive_ready(wg_client *client, wg_value params);

/* Whether all of its latest view has arrived on this connection. True if there is no such viewer. */
bool wg_viewer_ready(const wg_client *client, int64_t viewer);

/* On a new connection: sends every view again, with the chunks that the client already has. */
void wg_views_resume(wg_client *client, wg_error *error);

/* After a reset, or with a new area: the daemon streams every view again, and none is ready until it says so.
 */
void wg_views_restart(wg_client *client);

void wg_views_free(wg_client *client);

#endif
