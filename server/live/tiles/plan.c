#include "server/live/tiles/plan.h"

#include <stdlib.h>

/* A tile is split while it is nearer than so many of its sides. With 32 quads a side, none is then wider than
 * about a degree. */
static const double split_within_sides = 1.75;

/* Features come from whole chunks, so this bounds the work for one tile, and its size. */
enum { MOST_FEATURE_LEVEL = 3 };

typedef struct planner {
    const wg_world *world;
    const wg_far_sight *sight;
    unsigned ground_layers;
    int32_t feature_level;
    double far_reach, reach; /* of features, and of anything; negative for none */
    wg_disc chunks, area;
    size_t count, most;
    wg_buffer *tiles; /* or NULL */
} planner;

unsigned wg_tile_layers(const wg_world *world)
{
    return world->terrain.exists ? WG_TILE_LAYERS : WG_TILE_LAYERS & ~WG_LAYER_TERRAIN;
}

int32_t wg_highest_feature_level(const wg_world *world)
{
    int32_t level = MOST_FEATURE_LEVEL;
    while (level > 0 && (world->cells_per_side << level > WG_MAX_CELLS_PER_SIDE ||
                         world->quads_per_side << level > 2 * WG_MAX_QUADS_PER_SIDE))
        level--;
    return level;
}

static bool sees_far_features(const wg_far_sight *sight)
{
    return sight->layers & WG_LAYER_FEATURES && sight->far_radius > sight->radius;
}

static bool sees_far_ground(const wg_world *world, const wg_far_sight *sight)
{
    /* Beyond an area there are no chunks, however large the radius. */
    return sight->layers & wg_tile_layers(world) & WG_TILE_GROUND &&
           sight->horizon > (sight->area.bounded ? 0 : sight->radius);
}

bool wg_sight_needs_tiles(const wg_world *world, const wg_far_sight *sight)
{
    return sees_far_features(sight) || sees_far_ground(world, sight);
}

bool wg_tile_plan_serves(const wg_world *world, const wg_far_sight *planned, const wg_far_sight *now)
{
    if (planned->layers != now->layers || !wg_player_area_same(&planned->area, &now->area) ||
        sees_far_features(planned) != sees_far_features(now) ||
        sees_far_ground(world, planned) != sees_far_ground(world, now))
        return false;
    double resized = wg_max(fabs(planned->radius - now->radius), fabs(planned->horizon - now->horizon));
    resized = wg_max(resized, fabs(planned->far_radius - now->far_radius));
    return hypot(planned->x - now->x, planned->z - now->z) + resized <= world->chunk_size;
}

/* A disc is convex, so its corners decide. */
static bool holds_all_of(const wg_disc *disc, wg_tile_coord at)
{
    wg_chunk_coord first = wg_tile_first_chunk(at);
    int32_t more = wg_tile_chunks_across(at) - 1;
    for (int32_t corner = 0; corner < 4; corner++)
        if (!wg_disc_holds(disc, (wg_chunk_coord){first.x + corner % 2 * more, first.z + corner / 2 * more}))
            return false;
    return true;
}

static bool area_touches(const planner *p, wg_chunk_coord square, double side)
{
    /* A millimetre more, so that rounding leaves out none of the area's chunks. */
    double reach = p->area.radius + 1e-3;
    return wg_chunk_distance2(square, side, p->area.x, p->area.z) <= reach * reach;
}

static void visit(planner *p, wg_tile_coord at)
{
    double side = p->world->chunk_size * wg_tile_chunks_across(at);
    wg_chunk_coord square = {at.x, at.z};
    double distance2 = wg_chunk_distance2(square, side, p->sight->x, p->sight->z);
    double distance = sqrt(distance2);
    bool bounded = p->sight->area.bounded;
    bool in_area = !bounded || holds_all_of(&p->area, at);
    if (p->count > p->most || distance > p->reach || !wg_chunk_in_world(square, side) ||
        (distance <= p->chunks.radius && in_area && holds_all_of(&p->chunks, at)))
        return;
    bool wants_features = distance <= p->far_reach && (!bounded || area_touches(p, square, side));
    bool has_features = wants_features && at.level <= p->feature_level && in_area;
    if ((at.level > 1 && distance < split_within_sides * side) ||
        (at.level > 0 && wants_features && !has_features)) {
        for (int32_t i = 0; i < 4; i++)
            visit(p, (wg_tile_coord){at.level - 1, 2 * at.x + i % 2, 2 * at.z + i / 2});
        return;
    }
    wg_planned_tile tile = {at, p->ground_layers | (has_features ? WG_LAYER_FEATURES : 0), distance2};
    p->count += tile.layers != 0;
    if (p->tiles && tile.layers)
        wg_buffer_append(p->tiles, &tile, sizeof tile);
}

static size_t plan(const wg_world *world, const wg_far_sight *sight, size_t most, wg_buffer *tiles)
{
    double spare = world->chunk_size;
    planner p = {
        .world = world,
        .sight = sight,
        .ground_layers = sight->layers & wg_tile_layers(world) & WG_TILE_GROUND,
        .feature_level = wg_highest_feature_level(world),
        .far_reach = sees_far_features(sight) ? sight->far_radius + spare : -1,
        .chunks = {sight->x, sight->z, sight->radius - spare, world->chunk_size},
        .area = wg_player_area_chunks(&sight->area, world->chunk_size),
        .most = most,
        .tiles = tiles,
    };
    p.reach = wg_max(p.far_reach, sees_far_ground(world, sight) ? sight->horizon + spare : -1);
    int32_t level = 1;
    while (level < WG_MAX_TILE_LEVEL && world->chunk_size * (1 << level) < p.reach)
        level++;
    double side = world->chunk_size * (1 << level);
    wg_chunk_coord low = wg_chunk_at(sight->x - p.reach - 1, sight->z - p.reach - 1, side);
    wg_chunk_coord high = wg_chunk_at(sight->x + p.reach, sight->z + p.reach, side);
    for (int32_t z = low.z; z <= high.z; z++)
        for (int32_t x = low.x; x <= high.x; x++)
            visit(&p, (wg_tile_coord){level, x, z});
    return p.count;
}

size_t wg_tile_plan_count(const wg_world *world, const wg_far_sight *sight, size_t most)
{
    return plan(world, sight, most, NULL);
}

static int compare_tiles(const void *left, const void *right)
{
    const wg_planned_tile *a = left;
    const wg_planned_tile *b = right;
    if (a->distance2 != b->distance2)
        return a->distance2 < b->distance2 ? -1 : 1;
    return (wg_tile_key(a->at) > wg_tile_key(b->at)) - (wg_tile_key(a->at) < wg_tile_key(b->at));
}

void wg_tile_plan_make(const wg_world *world, const wg_far_sight *sight, wg_buffer *tiles)
{
    plan(world, sight, SIZE_MAX, tiles);
    if (tiles->size > 0)
        qsort(tiles->data, tiles->size / sizeof(wg_planned_tile), sizeof(wg_planned_tile), compare_tiles);
}
