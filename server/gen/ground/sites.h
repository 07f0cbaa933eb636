/* Decides where buildings stand. A place or a settlement may name one, at any angle, and levels the ground
 * for it. The rest come by their style's `chance`, and have it levelled here. Such a building and its margin
 * lie within one site, and it can lose only to a place, a path, or a building of another style that would
 * overlap it. So any chunk can work it out alone. */
#ifndef WG_SITES_H
#define WG_SITES_H

#include "proto/chunk.h"
#include "server/gen/base/building_spec.h"
#include "server/gen/base/generator.h"
#include "server/gen/regions/relief.h"
#include "server/gen/settlements/turned_rect.h"

typedef struct wg_site {
    wg_building_spec spec;
    bool is_named;        /* by a place or a settlement */
    int32_t column, row;  /* if not: among its style's sites */
    uint64_t roll;        /* likewise */
    wg_turned_rect walls; /* the rectangle around them, facing as the building does */
    wg_rect footprint;    /* the least along the axes that holds that */
    double y;             /* of the ground floor */
} wg_site;

typedef WG_LIST(wg_site) wg_sites;

/* The least rectangle along the axes that holds the walls, each moved out by `distance`. */
static inline wg_rect wg_site_bounds(const wg_site *site, double distance)
{
    return wg_rect_grown(site->footprint, distance * (fabs(site->walls.front.x) + fabs(site->walls.front.z)));
}

/* Running out of memory, in any of these, fails the generator's arena. */

/* The buildings whose margins meet `rect`. */
wg_sites wg_sites_near(const wg_generator *generator, const wg_rect *rect);

/* The buildings that come by chance, and whose margins hold a point of a grid of any size and spacing, whose
 * coordinates may not fall. */
wg_sites wg_sites_on_grid(const wg_generator *generator, const wg_grid *grid);

/* What a style would build by its `chance` in one of its sites, as far as that needs no land. False if the
 * roll fails. */
bool wg_site_propose(const wg_style *style, int32_t column, int32_t row, wg_site *site);

/* Whether a proposal suits the land and beats its rivals. If so, this sets its `y`. */
bool wg_site_is_built(const wg_generator *generator, wg_caching visit, wg_site *site);

/* The nearest building of this style whose margin holds a point. False if there is none. */
bool wg_site_at(const wg_generator *generator, const wg_style *style, double x, double z, wg_site *site);

/* A yard is the walls and a strip around them, wide enough to step out of a door, in which terrain rules
 * place nothing. This is the least rectangle along the axes that holds it. */
wg_rect wg_site_yard(const wg_site *site, double sample_size);
bool wg_site_yard_holds(const wg_site *site, double sample_size, double x, double z);

/* It leaves a named building's ground alone. The grid's coordinates may not fall. */
void wg_site_level(const wg_site *site, double sample_size, const wg_grid *grid, wg_ground *ground);

#endif
