/* Works out the features that a collection or a prefab places at one candidate, which is called its anchor.
 */
#ifndef WG_COLLECTION_H
#define WG_COLLECTION_H

#include "server/gen/scatter/base/chunk_builder.h"
#include "server/gen/scatter/placing/stance.h"

/* Each of these three fills `items`, which has room for wg_thing_size of them, and returns how many there
 * are. */

/* A prefab's members, when its origin has the position, rotation and scale of `frame`. */
size_t wg_prefab_members(const wg_prefab *prefab, wg_group_item frame, wg_group_item *items);

/* The same for any thing. No surface is looked at. `seed` settles its picks, chances and scales. */
size_t wg_thing_members(const wg_placeable *thing, wg_group_item frame, uint64_t seed, wg_group_item *items);

/* The rule's thing on its surface. `turn` and `scale` are the anchor's. 0 if any member does not fit. */
size_t wg_collection_place(const wg_scatter *scatter, const wg_candidate *anchor, wg_quat turn, double scale,
                           wg_group_item *items);

/* The batch for items of one series, even of 0, which is added if need be. `type` has the source that a
 * single asset would have. NULL if memory runs out. */
wg_growing_batch *wg_member_batch(wg_chunk_builder *builder, wg_batch_type type, wg_batch_owner owner,
                                  uint32_t series);

/* The index of the member that a pick chooses. */
size_t wg_picked_member(const wg_collection *pick, uint64_t seed);

#endif
