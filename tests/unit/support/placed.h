/* Judges placed features as a client could: from their ids, the heights and the pieces. */
#ifndef WG_PLACED_H
#define WG_PLACED_H

#include "tests/unit/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(feature, list) \
    for (const wg_feature *feature = (list).items; feature < (list).items + (list).count; feature++)

#define FLAT "terrain: {height: 0}\n"
#define HILLS "terrain: {height: 60, noise: {wavelength: 90, octaves: 4}}\n"
#define TWO_BIOMES                       \
    "climate: {wet: {wavelength: 90}}\n" \
    "biomes: {dry: {climate: {wet: 0.3}}, damp: {climate: {wet: 0.7}}}\n"
#define KIT                                                                                           \
    "pieces: {wall: w, window: o, door: d, floor: f, ceiling: c, roof: r, stairs: s, inner_wall: i, " \
    "inner_door: j}"
/* Both are named home. */
#define HOUSES                                                                             \
    HILLS "buildings: {home: {chance: 1, site_size: 32, storeys: 2, wall_thickness: 0.2, " \
          "floor_thickness: 0.3, " KIT "}}\n"
#define ROOMS "rooms: {home: {wall_thickness: 0.2, pieces: {wall: w, door: d, floor: f, ceiling: c}}}\n"

static const double degree = 0.017453292519943295;

static inline wg_vec3 position_of(const wg_feature *feature)
{
    return (wg_vec3){feature->position[0], feature->position[1], feature->position[2]};
}

static inline double distance_between(wg_vec3 a, wg_vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline bool is_asset(const wg_feature *feature, const char *asset)
{
    return strcmp(feature->asset, asset) == 0;
}

static inline size_t count_asset(feature_list list, const char *asset)
{
    size_t count = 0;
    EACH(feature, list)
    count += is_asset(feature, asset);
    return count;
}

/* Within 4.5 standard deviations of a binomial's mean. */
#define assert_share(count, tries, chance)                   \
    assert_near((double)(count), (double)(tries) * (chance), \
                4.5 * sqrt((double)(tries) * (chance) * (1 - (chance))))

/* The chunk that an id names. */
static inline wg_chunk_coord home_of(const wg_feature *feature)
{
    char *end;
    int32_t x = (int32_t)strtol(strchr(feature->id, ':') + 1, &end, 10);
    return (wg_chunk_coord){x, (int32_t)strtol(end + 1, NULL, 10)};
}

static inline uint32_t key_of(const wg_feature *feature)
{
    return (uint32_t)strtoul(strrchr(feature->id, ':') + 1, NULL, 10);
}

/* Every feature of `part` is in `whole`, unchanged. */
static inline void assert_subset(feature_list part, feature_list whole)
{
    assert_true(part.count > 0);
    EACH(feature, part)
    {
        const wg_feature *same = find_feature(whole, feature->id);
        assert_true(same && is_asset(same, feature->asset) && same->scale == feature->scale &&
                    distance_between(position_of(same), position_of(feature)) == 0 &&
                    distance_between(axis_of(same, 1, 2, 3), axis_of(feature, 1, 2, 3)) == 0);
    }
}

typedef struct footing {
    double y;
    wg_vec3 normal;
} footing;

/* The triangle of `chunk` under a point. Each quad is split from (x, z) to (x + 1, z + 1). */
static inline footing footing_at(const scene *self, const wg_chunk *chunk, wg_vec3 point)
{
    double size = self->world->chunk_size, step = self->world->sample_size;
    double u = (point.x - chunk->at.x * size) / step, v = (point.z - chunk->at.z * size) / step;
    size_t n = chunk->ground.columns;
    assert_true(u >= 0 && v >= 0 && u < (double)(n - 1) && v < (double)(n - 1));
    const float *h = chunk->ground.heights + (size_t)v * n + (size_t)u;
    u -= floor(u);
    v -= floor(v);
    double dx = u > v ? h[1] - h[0] : h[n + 1] - h[n], dz = u > v ? h[n + 1] - h[1] : h[n] - h[0];
    double length = sqrt(dx * dx + step * step + dz * dz);
    return (footing){h[0] + u * dx + v * dz, {-dx / length, step / length, -dz / length}};
}

/* A point in a piece's own frame. */
static inline wg_vec3 seen_from(const wg_feature *piece, wg_vec3 point)
{
    wg_vec3 away = wg_vec3_sub(point, position_of(piece));
    return (wg_vec3){wg_vec3_dot(away, axis_of(piece, 1, 0, 0)), away.y,
                     wg_vec3_dot(away, axis_of(piece, 0, 0, 1))};
}

static inline bool is_plain_wall(const wg_feature *piece)
{
    return piece->kind == WG_WALL || piece->kind == WG_INNER_WALL;
}

static inline bool is_upright(const wg_feature *piece)
{
    return is_plain_wall(piece) || piece->kind == WG_WINDOW || piece->kind == WG_DOOR ||
           piece->kind == WG_INNER_DOOR;
}

static inline bool is_beside(const wg_feature *piece, wg_vec3 point, double module)
{
    return fabs(piece->position[0] - point.x) <= module && fabs(piece->position[2] - point.z) <= module;
}

/* The plain wall, 3 m high, whose face is within 1 cm of a point. NULL if there is none. */
static inline const wg_feature *wall_behind(feature_list pieces, wg_vec3 point, double module,
                                            double thickness)
{
    const wg_feature *nearest = NULL;
    double least = 0.01;
    EACH(piece, pieces)
    {
        if (!is_beside(piece, point, module) || !is_plain_wall(piece))
            continue;
        wg_vec3 own = seen_from(piece, point);
        double gap = fabs(fabs(own.z) - thickness / 2);
        if (fabs(own.x) <= module / 2 + 0.002 && own.y >= -0.002 && own.y <= 3.002 && gap < least) {
            nearest = piece;
            least = gap;
        }
    }
    return nearest;
}

/* The level piece of a class that is within 1 cm of a point, or NULL. */
static inline const wg_feature *deck_at(feature_list pieces, wg_kind kind, wg_vec3 point, double module)
{
    EACH(piece, pieces)
    if (piece->kind == kind && is_beside(piece, point, module / 2 + 0.002) &&
        fabs(piece->position[1] - point.y) <= 0.01)
        return piece;
    return NULL;
}

#endif
