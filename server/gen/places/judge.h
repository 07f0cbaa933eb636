/* Whether the natural ground at a spot suits a kind of place. If memory runs out, the generator's arena has
 * failed and the answer means nothing. */
#ifndef WG_JUDGE_H
#define WG_JUDGE_H

#include "server/gen/base/generator.h"

/* What has ruled a spot out. */
typedef enum wg_objection {
    WG_NO_OBJECTION,
    WG_OBJECTS_DISTANCE,
    WG_OBJECTS_NEAR,
    WG_OBJECTS_WATER,
    WG_OBJECTS_BIOMES,
    WG_OBJECTS_ALTITUDE,
    WG_OBJECTS_SLOPE,
    WG_OBJECTS_MASK,
    WG_OBJECTS_SETTLEMENT,
    WG_OBJECTS_OTHER_PLACE,
    WG_OBJECTS_APART,
    WG_OBJECTION_COUNT
} wg_objection;

/* A spot that a place might take. */
typedef struct wg_prospect {
    double x, y, z; /* `y` is set by wg_judge_ground */
    double yaw;     /* in turns */
    double roll;    /* in [0, 1): the mask must be above it */
} wg_prospect;

/* The land at a point, before valleys and water. */
typedef struct wg_glance {
    float height;
    uint8_t biome; /* the heaviest */
} wg_glance;

/* False if memory runs out. */
bool wg_glance_at(const wg_generator *generator, const wg_points *points, wg_glance *glances);

/* Judges by the land alone, in microseconds. It lets through all that valleys and water might yet change. */
wg_objection wg_judge_land(const wg_generator *generator, const wg_place_kind *kind, const wg_prospect *spot,
                           wg_glance land);

/* The rest, for a spot that has passed that. It needs the drainage for kilometres around. */
wg_objection wg_judge_ground(const wg_generator *generator, const wg_place_kind *kind, wg_prospect *spot);

/* In metres: a neighbour this near is one to walk to. */
enum { WG_SHORT_WALK = 300 };

/* Whether no river or lake lies between a spot and a point that is at most that far off. */
bool wg_is_on_same_bank(const wg_generator *generator, const wg_prospect *spot, double x, double z);

/* For a place that was given its spot: sets `y`, and objects only to water on the pad or at the centre. */
wg_objection wg_judge_fixed(const wg_generator *generator, const wg_place_kind *kind, wg_prospect *spot);

#endif
