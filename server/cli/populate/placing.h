/* Generates a rectangle of chunks on several threads, and reports their features in the same order as a
 * single thread would. */
#ifndef WG_PLACING_H
#define WG_PLACING_H

#include "server/stored/reading/workspace.h"

typedef struct wg_placed_feature {
    wg_feature feature;
    wg_surface surface;
    wg_vec3 normal;
} wg_placed_feature;

typedef struct wg_placing_options {
    const wg_setup *setup;
    size_t workers;
    wg_chunk_coord first, last;
    void (*on_placed)(void *context, const wg_placed_feature *placed); /* on the caller's thread */
    void *context;
} wg_placing_options;

/* Returns how many features were left out for crowding. */
uint64_t wg_generate_features(const wg_placing_options *options, wg_error *error);

#endif
