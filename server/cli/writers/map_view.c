#include "server/cli/writers/map_view.h"

#include "server/gen/scatter/base/slot.h"
#include "server/gen/structures/pieces.h"

#include <string.h>

/* A building's floor is on the ground, and so is not buried. */
static const double least_burial = 1;

/* NULL for a building's kit. */
static const wg_joined_rooms *level_of(const wg_world *world, const wg_kit *kit)
{
    for (size_t i = 0; i < world->joined_rooms.count; i++)
        for (size_t k = 0; k < world->joined_rooms.items[i].members.count; k++)
            if (&world->joined_rooms.items[i].members.items[k]->kit == kit)
                return &world->joined_rooms.items[i];
    return NULL;
}

wg_status wg_map_view_choose_level(wg_map_view *view, const char *name, wg_error *error)
{
    const wg_rooms *rooms = WG_FIND(view->world->rooms, name);
    if (!rooms)
        return wg_fail(error, WG_INVALID,
                       "--rooms takes the name of an entry of `rooms`, and there is no \"%s\"", name);
    view->level = level_of(view->world, &rooms->kit);
    return WG_OK;
}

static double floor_of(const wg_joined_rooms *level)
{
    return level->members.items[0]->floor_y;
}

/* Whether some of it may be on the side of the terrain that is shown. */
static bool is_in_sight(const wg_map_view *view, const wg_joined_rooms *level)
{
    double y = floor_of(level) + least_burial;
    if (!view->world->terrain.exists)
        return !view->underground;
    return view->underground ? y < view->heights.max : y >= view->heights.min;
}

static bool share_a_biome(const wg_world *world, const wg_joined_rooms *a, const wg_joined_rooms *b)
{
    for (size_t biome = 0; biome < world->biomes.count; biome++)
        if (a->member_of[biome] && b->member_of[biome])
            return true;
    return false;
}

bool wg_map_view_covers(const wg_map_view *view, const wg_joined_rooms *level)
{
    const wg_world *world = view->world;
    for (size_t i = 0; i < world->joined_rooms.count && !view->level && is_in_sight(view, level); i++) {
        const wg_joined_rooms *other = &world->joined_rooms.items[i];
        if (floor_of(other) > floor_of(level) && is_in_sight(view, other) &&
            share_a_biome(world, level, other))
            return true;
    }
    return false;
}

bool wg_map_view_shows_land(const wg_map_view *view)
{
    return !view->underground && !view->level;
}

bool wg_map_view_shows_kit(const wg_map_view *view, const wg_kit *kit, bool buried)
{
    const wg_joined_rooms *level = level_of(view->world, kit);
    if (view->level)
        return level == view->level;
    if (!level)
        return !view->underground;
    return buried == view->underground && !wg_map_view_covers(view, level);
}

bool wg_is_buried(const wg_world *world, const wg_chunk *chunk, wg_vec3 point)
{
    const wg_ground *ground = &chunk->ground;
    double last = (double)ground->columns - 1;
    int column =
        wg_round(wg_clamp((point.x - chunk->at.x * world->chunk_size) / world->sample_size, 0, last));
    int row = wg_round(wg_clamp((point.z - chunk->at.z * world->chunk_size) / world->sample_size, 0, last));
    return ground->heights &&
           point.y + least_burial < ground->heights[(size_t)row * ground->columns + (size_t)column];
}

/* Where a feature was generated. One on the terrain or a bridge, or one that was added, has neither a kit nor
 * a mesh. */
typedef struct origin {
    const wg_kit *kit;
    int storey; /* a roof's is past the last */
    bool on_a_mesh;
} origin;

static origin origin_of(const wg_world *world, const wg_feature *feature)
{
    const wg_placer *placer = feature->rule ? WG_FIND(world->placers, feature->rule) : NULL;
    const wg_kit *kit = placer ? wg_placer_kit(placer) : NULL;
    wg_slot_id slot;
    if ((!kit && !strchr(feature->id, '@')) || !wg_id_parse(feature->id, &slot))
        return (origin){0};
    if (placer && placer->bridge)
        return (origin){0};
    if (kit)
        return (origin){kit, wg_piece_storey(kit, world->chunk_size, slot.key), false};
    const char *target = strchr(slot.source, '@') + 1;
    const wg_placer *host = WG_FIND(world->placers, target);
    if (host && host->bridge)
        return (origin){0};
    return (origin){host ? wg_placer_kit(host) : NULL, wg_slot_level(slot.key),
                    WG_FIND(world->meshes, target) != NULL};
}

bool wg_map_view_shows(const wg_map_view *view, const wg_chunk *chunk, const wg_feature *feature)
{
    origin from = origin_of(view->world, feature);
    if (!from.kit && !from.on_a_mesh)
        return wg_map_view_shows_land(view);
    const double *at = feature->position;
    bool buried = wg_is_buried(view->world, chunk, (wg_vec3){at[0], at[1], at[2]});
    if (!from.kit)
        return !view->level && buried == view->underground;
    if (!wg_map_view_shows_kit(view, from.kit, buried))
        return false;
    if (view->close) /* stairs are seen from the storey that they lead to as well */
        return from.storey == view->storey || (feature->kind == WG_STAIRS && from.storey + 1 == view->storey);
    /* From afar only the roofs of buildings show, and the floors of rooms. */
    return level_of(view->world, from.kit) ? feature->kind == WG_FLOOR && from.storey == view->storey
                                           : wg_is_roof(feature->kind);
}
