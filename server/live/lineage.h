/* Whether a stored world and a definition belong together. */
#ifndef WG_LINEAGE_H
#define WG_LINEAGE_H

#include "server/live/worker.h"
#include "server/world/problems.h"

/* wg_world_load under the setup's limits, with the triangles that its database keeps for unchanged meshes. */
wg_world *wg_lineage_load(const char *file, const wg_setup *setup, wg_problems *problems);

/* Appends a line for each thing that shapes the ground and differs, up to `most`. Returns how many differ. */
size_t wg_lineage_compare(const wg_world *world, const wg_definition *stored, size_t most, wg_buffer *lines);

/* WG_CONFLICT if there are edits, and chunks or cells have changed their size: not even `apply` can mend
 * that. */
wg_status wg_lineage_check_sizes(wg_worker *worker, const wg_definition *stored, wg_error *error);

/* WG_CONFLICT, naming what changed, if the stored chunks would not join new ones. */
wg_status wg_lineage_check(wg_worker *worker, wg_error *error);

/* Records the worker's world as the database's definition. The caller holds a transaction. */
wg_status wg_lineage_record(wg_worker *writer, wg_error *error);

/* Checks, then records, in a transaction of its own: what must happen before chunks are stored. */
wg_status wg_lineage_adopt(wg_worker *writer, wg_error *error);

#endif
