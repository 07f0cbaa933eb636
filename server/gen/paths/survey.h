/* What a way needs to know of the land. The ground is costly, so it is sampled sparsely, and only where it is
 * wanted. These heights guide a way; grading then makes the ground fit it exactly. */
#ifndef WG_SURVEY_H
#define WG_SURVEY_H

#include "server/gen/base/generator.h"
#include "server/gen/paths/line.h"

/* Routes are found on a square grid of nodes, so many metres apart, which is cached in tiles. */
enum { WG_SURVEY_STEP = 32, WG_SURVEY_SIDE = 8 };

/* In metres: how far a route likes to keep from rivers. */
enum { WG_RIVER_MARGIN = 30 };

typedef struct wg_survey_node {
    float height;   /* of the natural ground, or of the water over it */
    float to_river; /* or to a lake: at most WG_RIVER_MARGIN */
    bool is_by_lake, is_at_sea;
} wg_survey_node;

/* WG_SURVEY_SIDE nodes each way, in rows along x. It lasts as a region does. NULL if memory runs out. */
const wg_survey_node *wg_survey_tile(const wg_generator *generator, int32_t x, int32_t z);

/* Sets each point's `y` to about the ground's height, with its pads. False if memory runs out. */
bool wg_survey_line(const wg_generator *generator, const wg_way_line *line);

/* As wg_water_distances, for each point. NULL if memory runs out. */
float *wg_survey_water(const wg_generator *generator, const wg_way_line *line);

/* The level of the highest water on a straight line, or of the sea if that is higher. */
double wg_water_level_between(const wg_generator *generator, wg_xz from, wg_xz to);

#endif
