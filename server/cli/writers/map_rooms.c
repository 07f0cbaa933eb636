#include "server/cli/writers/map_rooms.h"

#include "server/gen/scatter/base/surroundings.h"
#include "server/gen/structures/room.h"

#include <string.h>

static wg_rect rect_of(const wg_world *world, wg_chunk_coord at)
{
    double size = world->chunk_size;
    return (wg_rect){at.x * size, at.z * size, (at.x + 1.0) * size, (at.z + 1.0) * size};
}

static wg_rect rect_of_part(const wg_plan *plan, const wg_room_part *part)
{
    return wg_plan_rect_to_world(plan, wg_squares_rect(part->squares, plan->kits[0]->module));
}

static bool is_on_map(const wg_map *map, wg_rect rect)
{
    return rect.max_x > map->left && rect.min_x < map->left + (double)map->picture.width * map->pixel_size &&
           rect.max_z > map->top && rect.min_z < map->top + (double)map->picture.height * map->pixel_size;
}

static void paint_rect(wg_map *map, wg_rect rect, wg_rgb color)
{
    double size = map->pixel_size;
    wg_picture_box(&map->picture, (rect.min_x - map->left) / size, (rect.min_z - map->top) / size,
                   (rect.max_x - map->left) / size, (rect.max_z - map->top) / size, color);
}

/* Of a part that is askew, all is painted, and else only what is `within` a rectangle. */
static void paint_part(wg_map *map, const wg_plan *plan, const wg_room_part *part, wg_rect within,
                       wg_rgb color)
{
    if (!plan->is_askew) {
        paint_rect(map, within, color);
        return;
    }
    wg_xz corners[4];
    wg_pixel pixels[4];
    wg_plan_outline(plan, wg_squares_rect(part->squares, plan->kits[0]->module), corners);
    for (int i = 0; i < 4; i++)
        pixels[i] = (wg_pixel){(corners[i].x - map->left) / map->pixel_size,
                               (corners[i].z - map->top) / map->pixel_size};
    wg_picture_hull(&map->picture, pixels, 4, color);
}

void wg_map_paint_footprints(wg_map *map, const wg_generator *generator, wg_chunk_coord at)
{
    const wg_rgb slab = {112, 104, 98};
    wg_rect rect = rect_of(generator->world, at);
    wg_sites sites = wg_sites_near(generator, &rect);
    for (size_t i = 0; i < sites.count; i++) {
        const wg_building *building = wg_building_on_site(&sites.items[i], generator->arena);
        for (size_t k = 0; building && k < building->plan.parts.count; k++) {
            const wg_room_part *part = &building->plan.parts.items[k];
            if (part->storey == 0)
                paint_part(map, &building->plan, part, rect_of_part(&building->plan, part), slab);
        }
    }
}

/* A type goes by where its name first stands in the world, so it has one colour on every map. */
static size_t number_of(const wg_world *world, const char *name)
{
    size_t number = 0;
    for (size_t i = 0; i < world->placers.count; i++) {
        const wg_kit *kit = wg_placer_kit(&world->placers.items[i]);
        for (size_t k = 0; kit && k < kit->room_types.count; k++, number++)
            if (strcmp(kit->room_types.items[k].name, name) == 0)
                return number;
    }
    return number;
}

static wg_rgb color_of(const wg_world *world, const wg_room_type *type, wg_type_legend *legend)
{
    size_t at = 0;
    while (at < legend->count && strcmp(legend->rows[at].name, type->name) < 0)
        at++;
    if (at < legend->count && strcmp(legend->rows[at].name, type->name) == 0)
        return legend->rows[at].color;
    wg_rgb color =
        wg_rgb_of(type == &wg_corridor ? 0xe2e0da : wg_pale_color_numbered(number_of(world, type->name)));
    if (legend->count < WG_MOST_TYPES_ON_A_MAP) {
        memmove(legend->rows + at + 1, legend->rows + at, (legend->count++ - at) * sizeof *legend->rows);
        legend->rows[at] = (wg_legend_row){type->name, color};
    }
    return color;
}

static void paint_room(wg_map *map, const wg_map_view *view, const wg_chunk *chunk, const wg_room *room,
                       wg_type_legend *legend)
{
    const wg_world *world = view->world;
    wg_rect within = rect_of(world, chunk->at);
    for (size_t i = 0; i < room->parts.count; i++) {
        wg_rect r = rect_of_part(room->plan, &room->parts.items[i]);
        r = (wg_rect){wg_max(r.min_x, within.min_x), wg_max(r.min_z, within.min_z),
                      wg_min(r.max_x, within.max_x), wg_min(r.max_z, within.max_z)};
        wg_vec3 middle = {(r.min_x + r.max_x) / 2,
                          room->plan->origin.y + room->storey * room->kit->storey_height,
                          (r.min_z + r.max_z) / 2};
        if (r.min_x < r.max_x && r.min_z < r.max_z && is_on_map(map, r) &&
            wg_map_view_shows_kit(view, room->kit, wg_is_buried(world, chunk, middle)))
            paint_part(map, room->plan, &room->parts.items[i], r, color_of(world, room->type, legend));
    }
}

void wg_map_paint_room_types(wg_map *map, const wg_generator *generator, const wg_map_view *view,
                             const wg_chunk *chunk, wg_type_legend *legend)
{
    wg_rect rect = rect_of(view->world, chunk->at);
    wg_surroundings around = wg_surroundings_of(generator, &rect);
    wg_plans plans = wg_surroundings_plans(&around, NULL, &rect);
    for (size_t i = 0; i < plans.count; i++) {
        if (plans.items[i]->is_building && !view->close)
            continue;
        wg_room_list rooms = wg_plan_rooms(plans.items[i], generator, generator->arena);
        for (const wg_room *room = rooms.items; room < rooms.items + rooms.count; room++)
            if (room->storey == view->storey && room->type && room->kit->room_types.count > 0)
                paint_room(map, view, chunk, room, legend);
    }
}
