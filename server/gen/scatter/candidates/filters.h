/* The filters that need no other candidate, for any kind of surface. They are inline because they are in
 * the innermost loop. */
#ifndef WG_FILTERS_H
#define WG_FILTERS_H

#include "proto/space/water.h"
#include "server/gen/scatter/candidates/landmark_filter.h"

/* A coordinate within a cell, already on the grid of stored positions, so that the height is that of the
 * stored point. It stays short of the cell's far side, which may belong to the next chunk. */
static inline double wg_jittered(const wg_scatter *s, int32_t cell, uint32_t draw)
{
    double place = (cell + 0.5 + (draw * 0x1p-32 - 0.5) * s->rule->jitter) * s->world->cell_size;
    return wg_snap(place - 0.4999 / WG_POSITION_STEPS);
}

/* A height within `band`, for a ray toward a wall. */
static inline double wg_rise_within(wg_range band, double jitter, uint64_t slot)
{
    double share = 0.5 + (wg_hash_unit(wg_mix(wg_hash_number(slot, WG_DRAW_JITTER))) - 0.5) * jitter;
    return band.min + (band.max - band.min) * share;
}

/* Sets `level` to that of the river, lake or sea over a spot of the terrain. False if it is dry. */
static inline bool wg_spot_is_wet(const wg_spot *spot, double sea_level, double *level)
{
    const wg_ground *ground = &spot->patch->ground;
    wg_water_spot place = {ground->heights, ground->water, ground->columns, spot->sample, spot->u, spot->v};
    return wg_water_over(&place, sea_level, level);
}

/* Applies the filters that look only at the place: zones, altitude, slope, landmarks and `within`. */
static inline wg_filter wg_filter_place(const wg_scatter *s, const wg_candidate *c)
{
    const wg_rule *rule = s->rule;
    if ((rule->zone || s->around->zones.areas.count > 0) &&
        !wg_zones_allow(&s->around->zones, rule, c->point))
        return WG_BY_ZONE;
    if (!wg_range_holds(rule->altitude, c->point.y) ||
        (c->point.y < rule->lowest_ground && wg_on_terrain(s, c)))
        return WG_BY_ALTITUDE;
    if (!wg_range_holds(rule->slope, fabs(c->normal.y)))
        return WG_BY_SLOPE;
    wg_filter fate =
        s->minds_landmarks ? wg_filter_by_landmarks(s, c, wg_candidate_position(rule, c)) : WG_PASSED;
    if (fate != WG_PASSED)
        return fate;
    for (const wg_sphere *sphere = rule->within.items; sphere < rule->within.items + rule->within.count;
         sphere++) {
        wg_vec3 away = wg_vec3_sub(wg_candidate_position(rule, c), sphere->center);
        if (wg_vec3_dot(away, away) <= sphere->radius * sphere->radius)
            return WG_PASSED;
    }
    return rule->within.count > 0 ? WG_BY_WITHIN : WG_PASSED;
}

/* How much of the rule's chance is left in a cell: all within a patch, none outside, and a narrow fringe
 * between. */
static inline double wg_cluster_share(const wg_scatter *s, wg_cell_coord cell)
{
    int32_t columns = s->region.last.x - s->region.first.x + 1;
    double noise = s->cluster_noise[(cell.z - s->region.first.z) * columns + (cell.x - s->region.first.x)];
    return wg_clamp((s->rule->cluster->cover * (1 + WG_CLUSTER_FRINGE) - noise) / WG_CLUSTER_FRINGE, 0, 1);
}

/* Holds the roll against the rule's chance, thinned by its cluster and by the `share` that its biomes have of
 * the ground, from 0 to 255. */
static inline wg_filter wg_filter_share(const wg_scatter *s, wg_candidate *c, double roll, double share)
{
    const wg_rule *rule = s->rule;
    if (roll >= rule->chance)
        return WG_BY_CHANCE;
    if (roll * 255 >= rule->chance * share)
        return WG_BY_BIOMES;
    if (rule->cluster && roll * 255 >= rule->chance * (share *= wg_cluster_share(s, c->cell)))
        return WG_BY_CLUSTER;
    if (rule->spacing > 0 || rule->is_solid || rule->mask)
        c->rank = roll * 255 / share;
    return WG_PASSED;
}

/* The same at a spot, which may be NULL where the ground is known to be all in the rule's biomes. */
static inline wg_filter wg_filter_roll(const wg_scatter *s, wg_candidate *c, double roll, const wg_spot *spot)
{
    return wg_filter_share(
        s, c, roll,
        !spot || (c->own && s->whole_chunk_in_biomes)
            ? 255
            : wg_ground_share(&spot->patch->ground, wg_spot_nearest(spot), &s->rule->biomes));
}

/* The same over a point of the map. Ground beyond the chunk is costly, so it is sampled only if it can
 * matter. */
static inline wg_filter wg_filter_roll_over(const wg_scatter *s, wg_candidate *c, double roll, double x,
                                            double z)
{
    wg_spot spot;
    bool sure = roll >= s->rule->chance || wg_biome_set_is_all(&s->rule->biomes) ||
                (c->own && s->whole_chunk_in_biomes);
    if (!sure && !wg_surroundings_spot(s->around, x, z, &spot))
        return WG_NO_SURFACE;
    return wg_filter_roll(s, c, roll, sure ? NULL : &spot);
}

#endif
