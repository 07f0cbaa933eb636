#include "server/gen/settlements/lots.h"

#include "server/gen/paths/profile.h"
#include "server/gen/settlements/terraces.h"

enum { DRAW_STANCE = 0x10c, PATIENCE = 12 };

static const double steepest_walk = 0.25;

/* In metres. */
typedef struct terms {
    double deepest_cut;
    double farthest_back; /* beyond the least */
    double room;          /* between it and other lots, beyond the least */
} terms;

static const terms terms_by_effort[] = {
    [WG_AT_EASE] = {2.75, 7, 0}, [WG_SQUEEZED] = {3.5, 11, 0}, [WG_SET_BACK] = {5, 30, 0}};

/* A lot that is being judged, and the heights that it could still have. */
typedef struct bid {
    wg_lot lot;
    wg_turned_rect walk;
    wg_range y;
} bid;

static void narrow(wg_range *y, wg_range other, double step)
{
    *y = (wg_range){wg_max(y->min, other.max - step), wg_min(y->max, other.min + step)};
}

/* How far from a lot's walls another parcel must stay. From there its height may begin to differ. */
static double berth_of(const wg_world *world, wg_parcel_use use)
{
    double apron = wg_terrace_apron(world);
    if (use == WG_FOR_PLOT)
        return 2;
    return use == WG_FOR_LOT ? wg_max(2 * apron, 2.5) : wg_max(apron + wg_shelf_of(world, 0), 2);
}

static bool suits_neighbours(wg_draft *draft, bid *b, double room)
{
    const wg_world *world = draft->world;
    wg_parcel_list near = wg_parcels_near(draft->parcels, &b->lot.rect,
                                          berth_of(world, WG_FOR_LOT) + wg_max(room, WG_TERRACE_REACH));
    for (size_t i = 0; i < near.count; i++) {
        const wg_parcel *parcel = near.items[i];
        double gap = wg_gap_between(&b->lot.rect, &parcel->rect) - berth_of(world, parcel->use);
        if (gap < (parcel->use == WG_FOR_LOT ? room : 0))
            return false;
        if (parcel->use != WG_FOR_PLOT)
            narrow(&b->y, parcel->y, wg_terrace_step(gap));
    }
    return b->y.min <= b->y.max;
}

/* The walk runs between the street's height and the lot's, so both must suit the lots beside it. */
static bool walk_is_free(wg_draft *draft, bid *b, const wg_frontage *frontage)
{
    double berth = berth_of(draft->world, WG_FOR_WALK);
    wg_parcel_list near = wg_parcels_near(draft->parcels, &b->walk, berth + WG_TERRACE_REACH);
    for (size_t i = 0; i < near.count; i++) {
        const wg_parcel *parcel = near.items[i];
        double gap = wg_gap_between(&b->walk, &parcel->rect);
        if (parcel->use == WG_FOR_LOT) {
            double step = wg_terrace_step(gap - berth);
            if (gap < berth || fabs(frontage->y - parcel->y.min) > step)
                return false;
            narrow(&b->y, parcel->y, step);
        } else if (parcel->use == WG_FOR_STREET || parcel->use == WG_FOR_SQUARE) {
            /* It touches the one that it starts from, and must meet no other. */
            bool is_own = wg_turned_rect_distance(&parcel->rect, frontage->at) < 3 &&
                          parcel->y.min < frontage->y + 0.3 && parcel->y.max > frontage->y - 0.3;
            if (gap < 1 && !is_own)
                return false;
        } else if (gap < (parcel->use == WG_FOR_PLOT ? 1 : berth)) {
            return false;
        }
    }
    return b->y.min <= b->y.max;
}

static bool suits_land(const wg_draft *draft, bid *b, const wg_frontage *frontage, double deepest_cut)
{
    double apron = wg_terrace_apron(draft->world);
    wg_turned_rect level = b->lot.rect;
    level.half_width += apron;
    level.half_depth += apron;
    wg_lie lie, under_walk;
    double clearance = 2 * draft->world->sample_size + 3;
    if (!wg_town_land_under(draft->land, &level, clearance, &lie) ||
        !wg_town_land_under(draft->land, &b->walk, clearance, &under_walk))
        return false;
    narrow(&b->y, lie.heights, deepest_cut);
    b->y.min = wg_max(b->y.min, draft->land->sea_level + 0.5);
    /* Halfway to the street's height, a house needs less of a ramp and still sits in the land. */
    b->lot.y = wg_snap(wg_clamp((lie.mean + frontage->y) / 2, b->y.min, b->y.max));
    return b->y.min <= b->y.max;
}

static void add_lot(wg_draft *draft, const bid *b, const wg_frontage *frontage)
{
    double y = b->lot.y, length = 2 * b->walk.half_depth;
    const double distances[] = {0, wg_shelf_of(draft->world, 0), length - wg_terrace_apron(draft->world),
                                length};
    wg_walk walk = {.width = 2 * b->walk.half_width};
    for (size_t i = 0; i < WG_COUNT(walk.points); i++) {
        wg_xz at = wg_xz_step(frontage->at, b->walk.front, distances[i]);
        walk.points[i] = (wg_way_point){at.x, i < 2 ? frontage->y : y, at.z, .distance = distances[i]};
    }
    WG_APPEND(draft->arena, draft->lots, b->lot);
    WG_APPEND(draft->arena, draft->walks, walk);
    wg_range span = {wg_min(y, frontage->y), wg_max(y, frontage->y)};
    wg_parcels_add(draft->parcels, (wg_parcel){WG_FOR_LOT, b->lot.rect, {y, y}, WG_NO_STREET, 0});
    wg_parcels_add(draft->parcels, (wg_parcel){WG_FOR_WALK, b->walk, span, WG_NO_STREET, 0});
    wg_draft_need(draft, frontage->on);
}

/* Near the middle of the front, and never in a corner if there is a choice. */
static int choose_door(int width, wg_dice *dice)
{
    return width < 3 ? width - 1 : wg_throw_between(dice, (width + 1) / 4, width - 1 - (width + 1) / 4);
}

/* Tries a building with its door opposite a frontage, farther and farther back. */
static bool try_lot(wg_draft *draft, const wg_building_spec *spec, const wg_frontage *frontage, terms limits)
{
    const wg_world *world = draft->world;
    double module = spec->style->kit.module, apron = wg_terrace_apron(world);
    double rustic = frontage->from_middle / draft->place->radius;
    wg_dice dice = wg_dice_for(spec->seed, DRAW_STANCE);
    bid b = {.lot = {spec->style, spec->seed, spec->width, spec->depth, .storeys = spec->storeys}};
    b.lot.door = choose_door(spec->width, &dice);
    wg_xz outward = wg_veered(frontage->outward, 0.2 * rustic * wg_throw_within(&dice, -1, 1));
    wg_turned_rect *rect = &b.lot.rect;
    *rect = (wg_turned_rect){.front = wg_xz_step((wg_xz){0, 0}, outward, -1),
                             .half_width = spec->width * module / 2,
                             .half_depth = spec->depth * module / 2};
    double least =
        berth_of(world, WG_FOR_STREET) + 0.3 + wg_throw_within(&dice, 0, 0.3 + 3 * rustic * rustic);
    for (int back = 0; back <= limits.farthest_back; back += 1 + back / 2) {
        wg_xz door = wg_xz_step(frontage->at, outward, least + back);
        rect->middle = wg_xz_step(wg_xz_step(door, outward, rect->half_depth), wg_xz_quarter(rect->front),
                                  rect->half_width - (b.lot.door + 0.5) * module);
        b.walk = wg_strip(frontage->at, door, wg_max(1.4, 1.4 * world->sample_size));
        double rise = steepest_walk * (least + back - berth_of(world, WG_FOR_STREET));
        b.y = (wg_range){frontage->y - rise, frontage->y + rise};
        if (!wg_draft_holds(draft, rect, apron + WG_TERRACE_REACH))
            return false;
        if (suits_neighbours(draft, &b, limits.room) && walk_is_free(draft, &b, frontage) &&
            suits_land(draft, &b, frontage, limits.deepest_cut)) {
            add_lot(draft, &b, frontage);
            return true;
        }
    }
    return false;
}

/* A quick test, which most frontages fail once their neighbours are built on. */
static bool is_vacant(wg_draft *draft, const wg_frontage *frontage, double room)
{
    wg_turned_rect probe = {wg_xz_step(frontage->at, frontage->outward, 6), frontage->outward, 2, 2};
    wg_parcel_list near = wg_parcels_near(draft->parcels, &probe, 2 + room);
    for (size_t i = 0; i < near.count; i++)
        if (wg_gap_between(&probe, &near.items[i]->rect) < (near.items[i]->use == WG_FOR_LOT ? 2 + room : 1))
            return false;
    return true;
}

static double area_of(const wg_building_spec *spec)
{
    return spec->width * spec->depth * spec->style->kit.module * spec->style->kit.module;
}

static wg_building_spec at_its_least(wg_building_spec spec)
{
    spec.width = (int)spec.style->width.min;
    spec.depth = (int)spec.style->depth.min;
    return spec;
}

wg_building_specs wg_required_buildings(wg_draft *draft)
{
    wg_building_specs specs = {WG_ARRAY(draft->arena, wg_building_spec, WG_MAX_REQUIRED_BUILDINGS), 0};
    for (size_t i = 0; specs.items && i < draft->settlement->buildings.count; i++) {
        const wg_settlement_building *building = &draft->settlement->buildings.items[i];
        wg_dice dice = wg_dice_for(wg_hash_text(draft->seed, building->name), WG_DRAW_REQUIRED);
        for (int left = wg_throw_count(&dice, building->count); left > 0; left--) {
            wg_building_spec spec = wg_building_spec_of(building->style, wg_throw(&dice));
            size_t at = specs.count++;
            for (; at > 0 && area_of(&specs.items[at - 1]) < area_of(&spec); at--)
                specs.items[at] = specs.items[at - 1];
            specs.items[at] = spec;
        }
    }
    return specs;
}

void wg_place_required(wg_draft *draft, const wg_frontages *frontages, double reach, wg_effort effort,
                       wg_building_specs *waiting)
{
    size_t left = 0;
    for (size_t i = 0; i < waiting->count; i++) {
        wg_building_spec spec = effort == WG_AT_EASE ? waiting->items[i] : at_its_least(waiting->items[i]);
        bool is_placed = false;
        for (size_t at = 0; at < frontages->count && !is_placed; at++) {
            const wg_frontage *frontage = &frontages->items[at];
            is_placed = frontage->from_middle <= reach &&
                        (effort == WG_SET_BACK || is_vacant(draft, frontage, 0)) &&
                        try_lot(draft, &spec, frontage, terms_by_effort[effort]);
        }
        if (!is_placed)
            waiting->items[left++] = waiting->items[i];
    }
    waiting->count = left;
}

/* The room that a house at a frontage wants from its neighbours, or a negative number if none stands there.
 * It is the same for a whole run of a street's side, so that houses come in clusters. */
static double room_at(const wg_draft *draft, const wg_frontage *frontage)
{
    if (frontage->on.street == WG_NO_STREET)
        return 0;
    uint64_t run =
        wg_pair((int32_t)frontage->on.street * 2 + frontage->side, wg_floor(frontage->on.distance / 28));
    wg_dice dice = wg_dice_for(wg_hash_number(draft->seed, run), WG_DRAW_GAPS);
    double sparse = 1 - draft->settlement->density, out = frontage->from_middle / draft->place->radius;
    if (wg_throw_within(&dice, 0.9 - 0.75 * sparse, 1.15 - 0.45 * sparse) < out)
        return -1;
    return sparse * (12 * sparse * sparse + 30 * out * out * out) * wg_throw_within(&dice, 0.2, 1.5);
}

void wg_add_houses(wg_draft *draft, const wg_frontages *frontages)
{
    const wg_settlement *settlement = draft->settlement;
    double total = 0;
    for (size_t i = 0; i < settlement->buildings.count; i++)
        total += settlement->buildings.items[i].weight;
    wg_dice dice = wg_dice_for(draft->seed, WG_DRAW_HOUSES);
    const wg_style *style = NULL;
    int patience = 0;
    for (size_t i = 0; i < frontages->count && total > 0; i++) {
        const wg_frontage *frontage = &frontages->items[i];
        terms limits = terms_by_effort[WG_AT_EASE];
        limits.room = room_at(draft, frontage);
        if (limits.room < 0 || !is_vacant(draft, frontage, limits.room))
            continue;
        /* A style keeps its turn for a while, or the small ones would take every gap. */
        if (patience-- == 0) {
            style = settlement->buildings.items[WG_BY_WEIGHT(settlement->buildings, wg_throw(&dice))].style;
            patience = PATIENCE;
        }
        wg_building_spec spec = wg_building_spec_of(style, wg_throw(&dice));
        wg_building_spec small = at_its_least(spec);
        /* Toward the middle, gaps are filled with whatever size will fit. */
        bool fills = frontage->from_middle < settlement->density * draft->place->radius &&
                     area_of(&small) < area_of(&spec);
        if (try_lot(draft, &spec, frontage, limits) || (fills && try_lot(draft, &small, frontage, limits)))
            patience = 0;
    }
}
