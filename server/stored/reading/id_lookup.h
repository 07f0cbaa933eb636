/* Looks features up by id, for one request. In a stored chunk that reads one row. A chunk that is not stored
 * has to be generated, so a request with several ids names them first, and each chunk is generated once. */
#ifndef WG_ID_LOOKUP_H
#define WG_ID_LOOKUP_H

#include "proto/base/table.h"
#include "proto/space/player_area.h"
#include "server/stored/reading/workspace.h"

/* Starts zeroed, except for `workspace` and perhaps `area`. It lasts no longer than the transaction, and
 * resets the workspace's arena. */
typedef struct wg_id_lookup {
    wg_workspace *workspace;
    wg_player_area area; /* no chunk is generated that can have no feature in it */
    wg_table generated;  /* by the hash of their id: the expected features that the registry lacks */
    wg_arena arena;
} wg_id_lookup;

void wg_id_lookup_free(wg_id_lookup *lookup);

/* The ids that will be looked for, in any order. NULLs among them are skipped. */
wg_status wg_id_lookup_expect(wg_id_lookup *lookup, const char *const *ids, size_t count, wg_error *error);

/* Looks for a stored or storable feature, removed or not, and copies it to `arena`. WG_NOT_FOUND if there is
 * none. */
wg_status wg_id_lookup_find(wg_id_lookup *lookup, const char *id, wg_arena *arena, wg_edited *found,
                            wg_error *error);

/* Call it after looking for an id that a client gave, with the feature or NULL. Outside the area it
 * fails with WG_UNAUTHORIZED, in the same words whether or not the feature exists. */
wg_status wg_check_id_in_area(const wg_player_area *area, double chunk_size, const char *id,
                              const wg_feature *found, wg_error *error);

/* Whether it is a generated prop that lies in a clearing. */
bool wg_id_lookup_is_kept_out(wg_id_lookup *lookup, const wg_edited *edited, wg_error *error);

/* Whether a feature has the asset, position, rotation and scale with which it is generated. */
bool wg_id_lookup_lies_as_generated(wg_id_lookup *lookup, const wg_feature *feature, wg_error *error);

#endif
