/* Features, or other things, as a CSV table or a JSON list, written as they come. */
#ifndef WG_LISTING_H
#define WG_LISTING_H

#include "proto/feature.h"
#include "server/export/output.h"

#include <jansson.h>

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
wg_listing wg_listing_open_features(const char *path, bool as_json, bool with_footings, wg_error *error);

/* `footing` is NULL unless the listing was opened with `with_footings`. */
void wg_listing_add(wg_listing *listing, const wg_feature *feature, const wg_footing *footing);

/* For other things. `header` has the columns of a table; with NULL it is a JSON list. */
wg_listing wg_listing_open(const char *path, const char *header, wg_error *error);

/* To a table: some texts, and then at least one number. */
void wg_listing_add_row(wg_listing *listing, const char *const *texts, size_t text_count,
                        const double *numbers, size_t number_count);

/* To a JSON list. It releases `item`, and takes NULL to mean that memory has run out. */
void wg_listing_add_item(wg_listing *listing, json_t *item);

wg_status wg_listing_close(wg_listing *listing);

#endif
