/* A client's tiles: what they hold, what they cover, and how late they may be. */
#ifndef SIM_TILES_H
#define SIM_TILES_H

#include "tests/sim/client/replica.h"

/* Each reads a notification. While `moving`, a request is about to be answered that changes a viewer. */
void tiles_receive(replica *self, wg_value map, bool compressed);
void tiles_drop(replica *self, wg_value map, bool moving, bool stale_claims);

/* Chunks and tiles have all that the viewer asks for. */
void tiles_check_cover(const replica *self, const viewer *one);

/* On a new connection no tile counts until it has been claimed. Some will be claimed badly, by the dice, and
 * some lack an edit that has been `acknowledged`. */
void tiles_disown(replica *self, int64_t acknowledged);

/* Writes a `have` for the next lot of them, which `request` is to carry. False if none is left. */
bool tiles_offer(replica *self, size_t request, wg_buffer *have);
void tiles_settle_offer(replica *self, size_t request, bool accepted);

/* Whether one differs from the model as it is now. */
bool tiles_are_behind(const replica *self);

/* Nothing is under way, and no tile is behind. */
void tiles_check_at_rest(replica *self);

#endif
