/* What a session wants of one chunk. */
#ifndef WG_INTEREST_H
#define WG_INTEREST_H

#include "server/live/state.h"

/* How far beyond its radius a viewer keeps a chunk, so that pacing across a border sends nothing. */
static inline double wg_keep_margin(const wg_world *world)
{
    return world->chunk_size;
}

static inline wg_interest *wg_interest_find(const wg_session *session, wg_chunk_coord at)
{
    return wg_table_get(&session->interests, wg_chunk_key(at));
}

/* The union of the layers that its viewers want. */
static inline unsigned wg_interest_wanted(const wg_interest *interest)
{
    unsigned layers = 0;
    for (unsigned i = 0; i < WG_LAYER_COUNT; i++)
        layers |= (unsigned)(interest->wants[i] > 0) << i;
    return layers;
}

/* The layers that must be at hand before it is settled; 0 if it is. */
static inline unsigned wg_interest_needs(const wg_interest *interest)
{
    unsigned wanted = interest ? wg_interest_wanted(interest) : 0;
    return interest && (interest->claimed || (wanted & ~interest->held)) ? wanted | interest->claimed : 0;
}

#endif
