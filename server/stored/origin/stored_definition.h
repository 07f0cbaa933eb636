/* Whether a stored world and a definition belong together. */
#ifndef WG_STORED_DEFINITION_H
#define WG_STORED_DEFINITION_H

#include "server/stored/reading/workspace.h"

/* The database's definition, with only such settings as shape the ground: release 1 recorded others too. */
wg_status wg_stored_definition_read(wg_registry *registry, wg_arena *arena, wg_definition *stored,
                                    wg_error *error);

/* Release 1 left the settings that do not shape the ground out of its chunks' digests. Until the database has
 * adopted a definition or had one applied, this gives what to XOR such a digest with; after that, 0. */
uint64_t wg_stored_definition_missing_digest(wg_workspace *workspace, wg_error *error);

/* Appends a line for each thing that shapes the ground and differs, up to `most`. Returns how many differ. */
size_t wg_stored_definition_compare(const wg_world *world, const wg_definition *stored, size_t most,
                                    wg_buffer *lines);

/* WG_CONFLICT if either has a seed of its own, and they differ. A seed that only the world file gives is part
 * of the ground like any other key, and may be applied. */
wg_status wg_stored_definition_check_seed(const wg_workspace *workspace, const wg_definition *stored,
                                          wg_error *error);

/* WG_CONFLICT for what not even `apply` can mend: another seed than the database's own, or chunks or cells
 * that have changed their size under edits. */
wg_status wg_stored_definition_check_sizes(wg_workspace *workspace, const wg_definition *stored,
                                           wg_error *error);

/* Gives a world with the database's ground its `no_building`: the chunks whose ground is kept or eased. */
wg_status wg_stored_definition_complete(const wg_world *world, wg_registry *registry, wg_error *error);

/* WG_CONFLICT, naming what changed, if the stored chunks would not join new ones. Otherwise it completes the
 * world, which no other thread may be using yet. */
wg_status wg_stored_definition_check(wg_workspace *workspace, wg_error *error);

/* Whether the database has a definition, and the world's files are not those that it was made from. */
bool wg_stored_definition_is_outdated(wg_workspace *workspace, wg_error *error);

/* Records the workspace's world as the database's definition. The caller must hold a transaction. */
wg_status wg_stored_definition_record(wg_workspace *writer, wg_error *error);

/* Checks, then records, in a transaction of its own: what must happen before chunks are stored. Once a shared
 * registry has a definition, only applying changes that, so any other world is WG_CONFLICT. */
wg_status wg_stored_definition_adopt(wg_workspace *writer, wg_error *error);

/* The same for a writer that will not follow a change of definition: after one, its transactions fail. */
wg_status wg_stored_definition_pin(wg_workspace *writer, wg_error *error);

#endif
