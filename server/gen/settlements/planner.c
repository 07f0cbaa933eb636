#include "server/gen/settlements/planner.h"

#include "server/gen/paths/paths.h"
#include "server/gen/places/places.h"
#include "server/gen/regions/region_cache.h"
#include "server/gen/settlements/frontages.h"
#include "server/gen/settlements/lots.h"
#include "server/gen/settlements/plots.h"
#include "server/gen/settlements/streets.h"

#include <string.h>

/* A street is given out in stretches of this many pieces, so that a chunk is asked about few of them. */
enum { STRETCH_PIECES = 12 };

/* Another place within the radius is left alone, as if it were a lot. */
static void keep_off_places(wg_draft *draft, const wg_places *places)
{
    for (size_t i = 0; i < places->count; i++) {
        const wg_place *other = &places->items[i];
        wg_turned_rect rect = {{other->x, other->z}, {0, 1}, other->radius, other->radius};
        if (other->id != draft->place->id)
            wg_parcels_add(draft->parcels,
                           (wg_parcel){.use = WG_FOR_LOT, .rect = rect, .y = {other->y, other->y}});
    }
}

/* Returns how many required buildings found no room. The best ground goes to them, before any lane takes it.
 */
static size_t fill_draft(wg_draft *draft, const wg_ways *roads, wg_effort least_effort)
{
    wg_lay_main_streets(draft, roads);
    wg_building_specs waiting = wg_required_buildings(draft);
    wg_frontages frontages = wg_list_frontages(draft);
    wg_place_required(draft, &frontages, draft->settlement->level_radius + 12, least_effort, &waiting);
    wg_lay_lanes(draft);
    frontages = wg_list_frontages(draft);
    for (int effort = (int)least_effort; effort <= WG_SET_BACK; effort++)
        wg_place_required(draft, &frontages, INFINITY, (wg_effort)effort, &waiting);
    wg_add_fields(draft, &frontages);
    wg_add_houses(draft, &frontages);
    for (size_t i = 0; i < draft->lots.count; i++)
        wg_add_gardens(draft, &draft->lots.items[i]);
    wg_trim_streets(draft);
    return waiting.count;
}

/* From 1 to 2^53. */
static uint64_t id_of(const wg_draft *draft, const char *what, size_t index)
{
    return (wg_hash_number(wg_hash_text(draft->place->id, what), index) >> 11) + 1;
}

static wg_way way_of(const wg_draft *draft, const wg_way_point *points, size_t count, double width)
{
    int biome = draft->settlement->biome;
    return (wg_way){.width = width,
                    .biome_id = biome < 0 ? WG_NO_BIOME : (uint8_t)biome,
                    .points = points,
                    .count = count,
                    .bounds = wg_way_bounds(points, count, width)};
}

static wg_ways publish_streets(const wg_region_work *work, const wg_draft *draft)
{
    size_t point_count = 0;
    for (size_t i = 0; i < draft->streets.count; i++)
        point_count += draft->streets.items[i].is_road ? 0 : draft->streets.items[i].count;
    wg_ways ways = {WG_REGION_ARRAY(work, wg_way, draft->streets.count + point_count / STRETCH_PIECES), 0};
    wg_way_point *points = WG_REGION_ARRAY(work, wg_way_point, point_count);
    for (size_t i = 0; ways.items && points && i < draft->streets.count; i++) {
        const wg_street *street = &draft->streets.items[i];
        if (street->is_road)
            continue;
        memcpy(points, street->points, street->count * sizeof *points);
        uint64_t whole = id_of(draft, "street", ways.count);
        for (size_t first = 0; first + 1 < street->count; first += STRETCH_PIECES) {
            bool is_last = first + STRETCH_PIECES + 1 >= street->count;
            wg_way way = way_of(draft, points + first, is_last ? street->count - first : STRETCH_PIECES + 1,
                                street->width);
            way.id = id_of(draft, "street", ways.count);
            way.next = is_last ? 0 : id_of(draft, "street", ways.count + 1);
            way.whole = whole;
            way.name = draft->settlement->name;
            way.kind = WG_WAY_STREET;
            ways.items[ways.count++] = way;
        }
        points += street->count;
    }
    return ways;
}

static wg_ways publish_walks(const wg_region_work *work, const wg_draft *draft)
{
    const wg_walk *walks = wg_region_copy(work, draft->walks.items, draft->walks.count, sizeof *walks);
    wg_ways ways = {WG_REGION_ARRAY(work, wg_way, draft->walks.count), draft->walks.count};
    for (size_t i = 0; walks && ways.items && i < ways.count; i++) {
        wg_way *way = &ways.items[i];
        *way = way_of(draft, walks[i].points, WG_COUNT(walks[i].points), walks[i].width);
        way->id = way->whole = id_of(draft, "walk", i);
        way->name = draft->settlement->walk_name;
        way->kind = WG_WAY_PATH;
    }
    return ways;
}

static wg_plots publish_plots(const wg_region_work *work, const wg_draft *draft)
{
    wg_plots plots = {WG_REGION_ARRAY(work, wg_plot, draft->plots.count + 1), draft->plots.count + 1};
    wg_plot square = {.kind = &draft->settlement->square_plot, .rect = draft->square};
    for (size_t i = 0; plots.items && i < plots.count; i++) {
        plots.items[i] = i == 0 ? square : draft->plots.items[i - 1];
        plots.items[i].id = id_of(draft, "plot", i);
    }
    return plots;
}

static const void *build_plan(const wg_region_work *work)
{
    const wg_place *place = work->subject;
    const wg_generator *generator = work->generator;
    wg_rect disc = wg_rect_grown((wg_rect){place->x, place->z, place->x, place->z}, place->radius);
    wg_town_land land;
    wg_ways roads;
    wg_places others;
    if (!wg_town_land_sample(generator, place, &land) || !wg_paths_in(generator, disc, &roads) ||
        !wg_places_in(generator, NULL, disc, &others))
        return NULL;
    wg_draft draft;
    wg_town_plan plan = {.settlement = place->kind->settlement, .missing = 1};
    /* If the first required buildings leave no room for the last, all of them make do with less. */
    for (int effort = WG_AT_EASE; effort <= WG_SET_BACK && plan.missing > 0; effort++) {
        draft = (wg_draft){.world = generator->world,
                           .arena = generator->arena,
                           .place = place,
                           .settlement = plan.settlement,
                           .land = &land,
                           .seed = wg_hash_number(plan.settlement->seed, place->seed),
                           .middle = {place->x, place->z}};
        draft.parcels = wg_parcels_make(generator->arena, draft.middle, place->radius);
        if (!draft.parcels)
            return NULL;
        keep_off_places(&draft, &others);
        plan.missing = fill_draft(&draft, &roads, (wg_effort)effort);
    }
    if (generator->arena->failed)
        return NULL;
    plan.streets = publish_streets(work, &draft);
    plan.walks = publish_walks(work, &draft);
    plan.plots = publish_plots(work, &draft);
    plan.lots =
        (wg_lots){wg_region_copy(work, draft.lots.items, draft.lots.count, sizeof(wg_lot)), draft.lots.count};
    return wg_region_copy(work, &plan, 1, sizeof plan);
}

static const wg_region_kind plans = {.build = build_plan};

const wg_town_plan *wg_town_plan_of(const wg_generator *generator, const wg_place *place)
{
    return wg_region_of(generator, &plans, place->id, place);
}
