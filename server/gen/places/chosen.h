/* What has been chosen, kept as regions. Each lasts as a region does, and is NULL if memory runs out. */
#ifndef WG_CHOSEN_H
#define WG_CHOSEN_H

#include "server/gen/places/roster.h"
#include "server/gen/places/squares.h"

const wg_roster *wg_roster_of(const wg_generator *generator, const wg_place_kind *kind);

/* Cheap: the rectangle that a square's centre would lie in. Also NULL if it can have none. */
const wg_rect *wg_search_area_of(const wg_generator *generator, wg_square square);

/* Also NULL if it has none. */
const wg_place *wg_place_of(const wg_generator *generator, wg_square square);

/* Appends the places of a kind whose reach meets a rectangle, always in the same order. `found` began empty,
 * and has grown only by this and wg_add_place. */
bool wg_gather_places(const wg_generator *generator, const wg_place_kind *kind, wg_rect rect,
                      wg_places *found);

/* The same, as a list of their own. */
wg_place_finder wg_find_places;

void wg_add_place(wg_arena *arena, wg_places *list, const wg_place *place);

/* By ascending id. */
void wg_sort_places(wg_places *list);

/* Seen from above. It is 0 within the rectangle. */
double wg_distance_to_rect(const wg_rect *rect, double x, double z);

#endif
