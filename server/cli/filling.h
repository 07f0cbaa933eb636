/* Generates a block of chunks on several threads, and tells of their features in the order that one would. */
#ifndef WG_FILLING_H
#define WG_FILLING_H

#include "server/stored/workspace.h"

typedef struct wg_placed {
    wg_feature feature;
    wg_surface surface;
    wg_vec3 normal;
} wg_placed;

typedef struct wg_filling {
    const wg_setup *setup;
    size_t workers;
    wg_chunk_coord first, last;
    void (*on_placed)(void *context, const wg_placed *placed); /* on the caller's thread */
    void *context;
} wg_filling;

/* Returns how many features were left out for crowding. */
uint64_t wg_fill(const wg_filling *filling, wg_error *error);

#endif
