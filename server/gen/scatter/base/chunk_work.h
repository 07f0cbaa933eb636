/* The chunk that is being generated, and all that its rules share. */
#ifndef WG_CHUNK_WORK_H
#define WG_CHUNK_WORK_H

#include "server/gen/landmarks/claims.h"
#include "server/gen/scatter/base/chunk_builder.h"
#include "server/gen/scatter/base/surroundings.h"
#include "server/gen/scatter/base/trace.h"
#include "server/world/definition/rings.h"

typedef struct wg_chunk_work {
    wg_chunk_coord at;
    wg_rect square;
    wg_surroundings around;         /* as far as its rules reach; its patch is the chunk's */
    wg_claims claims;               /* as far as that */
    wg_biome_set biomes;            /* those that the chunk has */
    WG_LIST(const wg_rule *) rules; /* the ordinary ones and those of the zones around, by turn */
    const bool *runs;               /* for each of those: false if it surely places nothing here */
    const wg_rings *rings;          /* likewise for each */
    struct wg_contest *contest;     /* NULL until a rule has rivals */
    wg_chunk_builder builder;
    wg_trace *trace;       /* or NULL */
    wg_observer *observer; /* or NULL */
} wg_chunk_work;

#endif
