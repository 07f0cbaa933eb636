/* What one candidate would place, and the room that this would take up. */
#ifndef WG_BODY_H
#define WG_BODY_H

#include "server/gen/base/solid.h"
#include "server/gen/scatter/placing/collection.h"

typedef struct wg_body_part {
    wg_solid solid;
    wg_volume bounds;
} wg_body_part;

typedef struct wg_body {
    const wg_group_item *items;
    size_t count;
    const wg_body_part *parts; /* for those of the items that are solid, by their least x */
    size_t part_count;
    wg_volume bounds; /* of all the parts */
    double widest;    /* the greatest extent of a part in x */
} wg_body;

/* Fills `items`, which has room for wg_thing_size of them, with the features of a candidate that has passed.
 * Returns WG_PASSED, or why they do not fit their surface. */
wg_filter wg_lay_out(const wg_scatter *scatter, const wg_candidate *candidate, wg_group_item *items,
                     size_t *count);

/* It has a copy of the items. NULL if memory runs out. */
const wg_body *wg_body_of(const wg_rule *rule, const wg_group_item *items, size_t count, wg_arena *arena);

bool wg_bodies_intersect(const wg_body *a, const wg_body *b);
bool wg_body_intersects_solid(const wg_body *body, const wg_solid *solid);

#endif
