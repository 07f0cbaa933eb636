#include "server/cli/writers/map_places.h"

#include "proto/encoding/json.h"
#include "server/export/legend.h"
#include "server/gen/places/places.h"
#include "server/gen/settlements/settlements.h"

#include <stdio.h>
#include <string.h>

/* Recurring places take time by the area, and so do their roads. On a wider map they would be a haze. */
enum { MOST_SITES = 16384, WIDEST_MAP_OF_ROADS = 100000 };

static const wg_rgb ink = {58, 42, 30}, paper = {250, 249, 245}, road = {246, 214, 140},
                    street = {250, 240, 215}, deck = {150, 60, 40}, tube = {190, 120, 230},
                    roof = {154, 74, 52}, marker = {205, 40, 40}, start = {30, 110, 230};

static wg_rect rect_of(const wg_map *map)
{
    return (wg_rect){map->left, map->top, map->left + (double)map->picture.width * map->pixel_size,
                     map->top + (double)map->picture.height * map->pixel_size};
}

/* Each is painted for all ways before the next, so that they join. */
typedef enum coat { EDGES, SURFACES, BRIDGES, COAT_COUNT } coat;

static void paint_way(wg_map *map, const wg_way *way, coat layer)
{
    double least = way->kind == WG_WAY_ROAD ? 1.6 : way->path ? 1.2 : 0;
    double width = wg_max(way->width / map->pixel_size, least);
    /* From close by, the ground shows a way that has a biome as players will see it. */
    bool shows_itself = wg_map_is_close(map) && way->biome_id != WG_NO_BIOME && !way->is_tube;
    wg_rgb color = way->is_tube ? tube : way->kind == WG_WAY_ROAD ? road : street;
    for (const wg_way_point *p = way->points; p + 1 < way->points + way->count && width > 0.3; p++) {
        wg_pixel from = wg_map_pixel(map, p->x, p->z), to = wg_map_pixel(map, p[1].x, p[1].z);
        if (layer == BRIDGES && p->is_bridged && !wg_map_is_close(map))
            wg_picture_line(&map->picture, from, to, width + 1.5, deck);
        else if (layer == SURFACES && !shows_itself)
            wg_picture_line(&map->picture, from, to, width, color);
        else if (layer == EDGES && !shows_itself && width > 1)
            wg_picture_line(&map->picture, from, to, width + 1.3, ink);
    }
}

static void paint_plot(wg_map *map, const wg_plot *plot)
{
    static const wg_rgb colors[] = {[WG_GARDEN] = {52, 104, 44}, [WG_FIELD] = {140, 104, 36}};
    wg_xz outline[WG_PLOT_OUTLINE_POINTS];
    wg_plot_outline(plot, outline);
    for (size_t i = 1; i < WG_PLOT_OUTLINE_POINTS && plot->kind->use != WG_SQUARE; i++)
        wg_picture_line(&map->picture, wg_map_pixel(map, outline[i - 1].x, outline[i - 1].z),
                        wg_map_pixel(map, outline[i].x, outline[i].z), 1, colors[plot->kind->use]);
}

static void paint_lot(wg_map *map, const wg_turned_rect *rect)
{
    wg_pixel corners[4];
    for (int i = 0; i < 4; i++) {
        wg_xz own = {i & 1 ? rect->half_width : -rect->half_width,
                     i & 2 ? rect->half_depth : -rect->half_depth};
        wg_xz corner = wg_turned_rect_to_world(rect, own);
        corners[i] = wg_map_pixel(map, corner.x, corner.z);
    }
    wg_picture_hull(&map->picture, corners, 4, roof);
}

static void paint_settlements(wg_map *map, const wg_generator *generator)
{
    wg_plots plots;
    wg_lots lots;
    if (map->pixel_size <= 4 && wg_plots_in(generator, rect_of(map), &plots))
        for (size_t i = 0; i < plots.count; i++)
            paint_plot(map, &plots.items[i]);
    /* Any nearer, and their roofs give them their true shapes. */
    if (map->pixel_size > 4 && map->pixel_size <= 16 && wg_lots_in(generator, rect_of(map), &lots))
        for (size_t i = 0; i < lots.count; i++)
            paint_lot(map, &lots.items[i].rect);
}

void wg_map_paint_ways(wg_map *map, const wg_generator *generator, const wg_map_view *view)
{
    wg_rect rect = wg_rect_grown(rect_of(map), 2 * map->pixel_size);
    wg_ways ways;
    if (generator->world->paths.count + generator->world->settlements.count == 0 || view->level)
        return;
    if ((double)map->picture.width * map->pixel_size > WIDEST_MAP_OF_ROADS + 1) {
        fprintf(stderr, "worldgen: roads are left out of a map more than %d km wide\n",
                WIDEST_MAP_OF_ROADS / 1000);
        return;
    }
    if (!wg_ways_in(generator, rect, &ways))
        return;
    for (coat layer = EDGES; layer < COAT_COUNT; layer++)
        for (size_t i = 0; i < ways.count; i++)
            if (ways.items[i].is_tube == view->underground)
                paint_way(map, &ways.items[i], layer);
    if (!view->underground)
        paint_settlements(map, generator);
}

enum { MOST_NAMES = 24 }; /* of one kind of place; the rest have only their dots */

typedef WG_LIST(wg_rect) labels;

/* A name goes above its place, or else beneath it. If both would cover another's, it is left out. */
static void paint_name(wg_map *map, const char *name, wg_pixel at, double gap, labels *taken, wg_arena *arena)
{
    wg_pixel size = wg_label_size(&map->picture, name);
    double left = wg_max(wg_min(at.x - size.x / 2, (double)map->picture.width - size.x), 0);
    const double tops[] = {at.y - gap - size.y, at.y + gap};
    for (size_t i = 0; i < WG_COUNT(tops); i++) {
        wg_rect box = {left, tops[i], left + size.x, tops[i] + size.y};
        bool is_free = box.min_z >= 0 && box.max_z <= (double)map->picture.height;
        for (size_t k = 0; k < taken->count && is_free; k++)
            is_free = !wg_rects_meet(&box, &taken->items[k]);
        wg_rect *items = is_free ? wg_arena_grow(arena, taken->items, taken->count, sizeof box) : NULL;
        if (items) {
            items[taken->count++] = box;
            taken->items = items;
            wg_label_draw(&map->picture, (wg_pixel){left, tops[i]}, name);
            return;
        }
    }
}

static void paint_place(wg_map *map, const wg_place *place, bool is_named, labels *taken, wg_arena *arena)
{
    wg_pixel at = wg_map_pixel(map, place->x, place->z);
    double radius = place->radius / map->pixel_size;
    bool is_spawn = strcmp(place->kind->name, WG_SPAWN) == 0;
    /* What it carries speaks for it, once that is large enough to see. */
    bool is_small = radius < 12 || !(place->kind->prefab || place->kind->building || place->kind->settlement);
    if (is_small) {
        wg_picture_disc(&map->picture, at.x, at.y, 4.5, paper, 1);
        wg_picture_disc(&map->picture, at.x, at.y, 3.2, is_spawn ? start : marker, 1);
    }
    double room = wg_max(at.y, (double)map->picture.height - at.y) - 24;
    if (is_named)
        paint_name(map, place->kind->name, at, is_small ? 7 : wg_min(radius, room), taken, arena);
}

static bool are_too_many(const wg_place_kind *kind, const wg_rect *rect)
{
    double across = kind->mode == WG_RECURRING_PLACE ? (rect->max_x - rect->min_x) / kind->site_size : 0;
    if (across * across > MOST_SITES)
        fprintf(stderr, "worldgen: \"%s\" is left out of a map of more than %d of its sites\n", kind->name,
                MOST_SITES);
    return across * across > MOST_SITES;
}

json_t *wg_map_paint_places(wg_map *map, const wg_generator *generator)
{
    const wg_world *world = generator->world;
    wg_rect rect = rect_of(map);
    labels taken = {0};
    json_t *list = json_array();
    /* The rare ones have first choice of room for their names. */
    for (wg_place_mode mode = WG_FIXED_PLACE; mode <= WG_RECURRING_PLACE; mode++) {
        for (size_t k = 0; k < world->places.count; k++) {
            const wg_place_kind *kind = &world->places.items[k];
            wg_places places;
            if (kind->mode != mode || are_too_many(kind, &rect) ||
                !wg_places_in(generator, kind, rect, &places))
                continue;
            size_t named_every = (places.count + MOST_NAMES - 1) / MOST_NAMES, shown = 0;
            for (const wg_place *place = places.items; place < places.items + places.count; place++) {
                if (!wg_rect_holds(&rect, place->x, place->z))
                    continue;
                paint_place(map, place, shown++ % named_every == 0, &taken, generator->arena);
                list = wg_json_with(
                    list, NULL,
                    json_pack("{ss s[fff]}", "name", kind->name, "position", place->x, place->y, place->z));
            }
        }
    }
    generator->arena->failed |= !list;
    return list;
}
