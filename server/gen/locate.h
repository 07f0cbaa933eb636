/* Finds the nearest places, buildings or biomes, without generating chunks. */
#ifndef WG_LOCATE_H
#define WG_LOCATE_H

#include "proto/space/player_area.h"
#include "server/gen/ground/sites.h"
#include "server/gen/sought.h"

/* Metres. It is what the method and the command take if they are told no other. */
enum { WG_USUAL_LOCATE_DISTANCE = 20000 };

typedef struct wg_locate_query {
    wg_sought sought;
    const char *const *names; /* any of these will do */
    size_t name_count;
    double x, z, max_distance;
    size_t count;
    wg_player_area area; /* nothing outside it is found */
} wg_locate_query;

/* A biome has only the first three. */
typedef struct wg_located {
    const char *name;
    wg_vec3 position; /* on the generated ground */
    double distance;
    double radius;       /* of a circle that holds it */
    double direction[2]; /* x and z of the way that its front faces */
    const wg_site *site; /* of a building */
} wg_located;

typedef struct wg_findings {
    wg_located *items; /* nearest first, in the generator's arena */
    size_t count;
    double searched; /* metres: nothing nearer than this has been missed */
} wg_findings;

/* Ground is costly where it is first looked at. A search gives up once it has had to do that in more than
 * `most` squares of this side. */
typedef struct wg_region_budget {
    double side;
    size_t most;
} wg_region_budget;

/* It fails with WG_NOT_FOUND for a name that the world lacks. To find nothing is no failure, nor is it to
 * give up, which takes the same steps on any machine. */
wg_status wg_locate(const wg_generator *generator, const wg_locate_query *query, wg_region_budget budget,
                    wg_findings *findings, wg_error *error);

#endif
