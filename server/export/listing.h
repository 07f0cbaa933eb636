/* Features as a CSV table or a JSON list, written as they come. */
#ifndef WG_LISTING_H
#define WG_LISTING_H

#include "proto/feature.h"
#include "server/export/output.h"

/* The surface that a feature was placed on. */
typedef struct wg_footing {
    const char *surface;
    double normal[3];
} wg_footing;

typedef struct wg_listing {
    wg_output output;
    bool as_json;
    bool empty;
    wg_buffer line;
} wg_listing;

/* Failures go to `error`, and are returned at the end. */
wg_listing wg_listing_open(const char *path, bool as_json, bool with_footings, wg_error *error);

/* `footing` is NULL unless the listing was opened with `with_footings`. */
void wg_listing_add(wg_listing *listing, const wg_feature *feature, const wg_footing *footing);

wg_status wg_listing_close(wg_listing *listing);

#endif
