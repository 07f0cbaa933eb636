/* `locate`, as both the method and the command give it. */
#ifndef WG_LOCATING_H
#define WG_LOCATING_H

#include "server/gen/locate.h"
#include "server/stored/reading/workspace.h"

#include <jansson.h>

/* Searches within the setup's limits, and returns {found, searched}, which the caller releases; or NULL. */
json_t *wg_workspace_locate(wg_workspace *workspace, const wg_locate_query *query, wg_error *error);

#endif
