/* Runs one rule over one chunk: candidates, then spacing, then occupancy. */
#ifndef WG_SCATTER_H
#define WG_SCATTER_H

#include "server/gen/scatter/chunk_builder.h"
#include "server/gen/scatter/surroundings.h"
#include "server/gen/scatter/trace.h"

/* The chunk that is being generated, and all that its rules share. */
typedef struct wg_chunk_work {
    wg_chunk_coord at;
    wg_rect square;
    wg_surroundings around; /* out to the world's `reach`; its patch is the chunk's */
    wg_biome_set biomes;    /* those that the chunk has */
    wg_chunk_builder builder;
    wg_trace *trace;       /* or NULL */
    wg_observer *observer; /* or NULL */
} wg_chunk_work;

/* `bounds`, which may be NULL, holds all the ground on which the rule can place anything. */
void wg_run_rule(wg_chunk_work *work, const wg_rule *rule, const wg_rect *bounds);

/* Once all rules have run: moves the traced rule's candidates that were displaced to that count. */
void wg_trace_displaced(const wg_chunk_work *work);

#endif
