/* All that stands in and around one piece of the world before any rule runs: ground, buildings, rooms,
 * bridges and zones. What is costly is worked out when it is first asked for. Running out of memory fails the
 * generator's arena. */
#ifndef WG_SURROUNDINGS_H
#define WG_SURROUNDINGS_H

#include "server/gen/ground/ground.h"
#include "server/gen/scatter/base/zones.h"
#include "server/gen/structures/building.h"
#include "server/gen/structures/rooms.h"

typedef struct wg_surroundings {
    const wg_generator *generator;
    wg_rect bounds;
    wg_sites sites;
    const wg_building **buildings; /* for each site: NULL until it is needed */
    wg_block_cache *block_caches;  /* for each of the world's `joined_rooms` */
    wg_plans bridges;              /* once `has_bridges` is set */
    bool has_bridges;
    wg_zones_near zones;     /* the caller fills this in, if rules will run */
    wg_patch patch;          /* the caller samples this too: the ground where most of the work is */
    wg_patch spare;          /* the last quad that was needed outside `patch` */
    wg_sculpting *sculpting; /* lifts `spare`. It is NULL wherever rules run */
} wg_surroundings;

/* The surroundings within `bounds`. The caller must not ask about anything beyond them. */
wg_surroundings wg_surroundings_of(const wg_generator *generator, const wg_rect *bounds);

/* Makes `spare` the quad that holds a point, and finds the point there. */
bool wg_surroundings_sample(wg_surroundings *around, double x, double z, wg_spot *spot);

/* Finds a point on the ground, sampling it if it is outside `patch`. The spot lasts until the next call. */
static inline bool wg_surroundings_spot(wg_surroundings *around, double x, double z, wg_spot *spot)
{
    return wg_patch_find(&around->patch, x, z, spot) || wg_patch_find(&around->spare, x, z, spot) ||
           wg_surroundings_sample(around, x, z, spot);
}

/* False if it is certain that no plan is there. */
static inline bool wg_surroundings_may_have_plans(const wg_surroundings *around)
{
    const wg_world *world = around->generator->world;
    return around->sites.count + world->rooms.count + world->paths.count > 0;
}

/* The plans that may have surfaces or pieces of `kit`, or of any kit if that is NULL, within `rect`. Of
 * endless rooms, a block that only touches the rectangle's edge is left out. */
wg_plans wg_surroundings_plans(wg_surroundings *around, const wg_kit *kit, const wg_rect *rect);

/* Whether a point of the terrain is in or beside a building. */
bool wg_surroundings_built_on(const wg_surroundings *around, double x, double z);

#endif
