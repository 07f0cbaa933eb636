#include "server/gen/settlements/streets.h"

#include "server/gen/paths/profile.h"
#include "server/gen/settlements/terraces.h"

enum { MOST_STEPS = 112, MOST_JOINING_STEPS = 16, MOST_ARMS = 16, DEEPEST_RANK = 6 };

/* In metres. */
static const double step = 4, shortest = 20, deepest_cut = 1.5, water_clearance = 4;

/* How far smoothing may move a street from the heights that it grew with. */
static const double leeway = 0.8;

static const wg_street_point nowhere = {WG_NO_STREET, 0};

static void add_street(wg_draft *draft, wg_street street)
{
    for (size_t i = 0; i + 1 < street.count; i++) {
        const wg_way_point *from = &street.points[i], *to = from + 1;
        double lean = wg_max(fabsf(from->tilt), fabsf(to->tilt)) * wg_shelf_of(draft->world, street.width);
        wg_parcels_add(draft->parcels,
                       (wg_parcel){from->is_bridged ? WG_FOR_BRIDGE : WG_FOR_STREET,
                                   wg_strip(wg_way_xz(from), wg_way_xz(to), street.width),
                                   {wg_min(from->y, to->y) - lean, wg_max(from->y, to->y) + lean},
                                   draft->streets.count,
                                   i});
    }
    /* Its end is round. */
    const wg_way_point *end = &street.points[street.count - 1];
    wg_turned_rect cap = {wg_way_xz(end), wg_xz_unit(wg_xz_sub(wg_way_xz(end), wg_way_xz(end - 1))),
                          street.width / 2, street.width / 2};
    wg_parcels_add(draft->parcels, (wg_parcel){end[-1].is_bridged ? WG_FOR_BRIDGE : WG_FOR_STREET,
                                               cap,
                                               {end->y, end->y},
                                               draft->streets.count,
                                               street.count - 1});
    wg_way surface = {.width = street.width,
                      .points = street.points,
                      .count = street.count,
                      .bounds = wg_way_bounds(street.points, street.count, street.width)};
    WG_APPEND(draft->arena, draft->surfaces, surface);
    WG_APPEND(draft->arena, draft->streets, street);
}

/* A road becomes a street with points no more than a step apart. */
static void take_in_road(wg_draft *draft, const wg_way *road)
{
    size_t most =
        road->count + (size_t)((road->points[road->count - 1].distance - road->points->distance) / step);
    wg_way_point *points = WG_ARRAY(draft->arena, wg_way_point, most + 1);
    if (!points)
        return;
    size_t count = 0;
    for (const wg_way_point *from = road->points, *to = from + 1; to < road->points + road->count;
         from = to++) {
        double length = to->distance - from->distance;
        int parts = length > 1e-3 ? wg_floor(length / step - 1e-6) + 1 : 0;
        for (int part = 0; part < parts; part++) {
            double t = (double)part / parts;
            points[count++] = (wg_way_point){from->x + (to->x - from->x) * t,
                                             from->y + (to->y - from->y) * t,
                                             from->z + (to->z - from->z) * t,
                                             from->distance + length * t,
                                             from->tilt + (to->tilt - from->tilt) * (float)t,
                                             .is_bridged = from->is_bridged};
        }
    }
    points[count++] = road->points[road->count - 1];
    if (count > 1)
        add_street(draft, (wg_street){points, count, road->width, .is_road = true, .start = nowhere,
                                      .end = nowhere});
}

/* A street that is growing. */
typedef struct shoot {
    wg_street street;
    wg_way_point points[MOST_STEPS + MOST_JOINING_STEPS + 1]; /* with heights that the street could have */
    wg_xz heading;
    double bend;   /* radians a step, which wanders */
    double circle; /* 1 or -1 if it makes its way round the middle, and 0 if it makes its way out */
    double limit;  /* metres from the middle */
    size_t most_steps;
} shoot;

static wg_way_point *tip_of(shoot *s)
{
    return &s->points[s->street.count - 1];
}

/* Whether a piece of street keeps off all but other streets, and spoils no lot. */
static bool is_free(wg_draft *draft, const shoot *s, const wg_turned_rect *strip, double y)
{
    double apron = wg_terrace_apron(draft->world) + wg_shelf_of(draft->world, 0);
    wg_parcel_list near = wg_parcels_near(draft->parcels, strip, apron + WG_TERRACE_REACH);
    for (size_t i = 0; i < near.count; i++) {
        const wg_parcel *parcel = near.items[i];
        if (parcel->use == WG_FOR_STREET || (parcel->use == WG_FOR_SQUARE && s->street.rank == 0))
            continue;
        double gap = wg_gap_between(strip, &parcel->rect) - apron;
        if (gap < 0 || (parcel->use == WG_FOR_LOT && fabs(y - parcel->y.min) + leeway > wg_terrace_step(gap)))
            return false;
    }
    return true;
}

static bool extend(wg_draft *draft, shoot *s, wg_xz to)
{
    const wg_way_point *tip = tip_of(s);
    wg_turned_rect strip = wg_strip(wg_way_xz(tip), to, s->street.width);
    double length = 2 * strip.half_depth, rise = 0.75 * draft->settlement->grade * length;
    double ground = wg_town_land_height(draft->land, to);
    double y = s->street.count == 1 ? tip->y : wg_clamp(ground, tip->y - rise, tip->y + rise);
    wg_xz aside = wg_xz_quarter(strip.front);
    double tilt = wg_town_land_height(draft->land, wg_xz_step(to, aside, strip.half_width)) - ground;
    if (fabs(y - ground) + fabs(tilt) / 2 > deepest_cut || y < draft->land->sea_level + 0.5 ||
        !wg_town_land_is_dry(draft->land, to, strip.half_width + water_clearance) ||
        !wg_draft_holds(draft, &strip, WG_SETTLEMENT_RIM) || !is_free(draft, s, &strip, y))
        return false;
    s->points[s->street.count++] = (wg_way_point){to.x, y, to.z, .distance = tip->distance + length};
    s->heading = strip.front;
    return true;
}

/* Weighs the way that it wants to go against the slope and the water some steps ahead. */
static wg_xz choose_heading(const wg_draft *draft, shoot *s, wg_dice *dice)
{
    const wg_way_point *tip = tip_of(s);
    wg_xz at = wg_way_xz(tip), outward = wg_xz_unit(wg_xz_sub(at, draft->middle));
    wg_xz aim = wg_xz_step((wg_xz){0, 0}, s->circle == 0 ? outward : wg_xz_quarter(outward),
                           s->circle == 0 ? 1 : s->circle);
    s->bend = 0.75 * s->bend + wg_throw_within(dice, -0.08, 0.08);
    double wish = s->bend + (s->circle == 0 ? 0.07 : 0.2) * wg_xz_dot(aim, wg_xz_quarter(s->heading));
    double best_turn = 0, least = INFINITY;
    for (int i = -3; i <= 3; i++) {
        double turn = wish + 0.07 * i;
        wg_xz ahead = wg_xz_step(at, wg_veered(s->heading, 2 * turn), 3 * step);
        double slope =
            (wg_town_land_height(draft->land, ahead) - tip->y) / (3 * step * draft->settlement->grade);
        bool is_wet = !wg_town_land_is_dry(draft->land, ahead, s->street.width + water_clearance);
        double cost = 0.06 * i * i + slope * slope + is_wet;
        if (cost < least) {
            least = cost;
            best_turn = turn;
        }
    }
    return wg_veered(s->heading, wg_clamp(best_turn, -0.25, 0.25));
}

/* How far apart streets keep: room for a row of houses on each, with gardens between their backs. */
static double berth_of(const wg_draft *draft)
{
    const wg_settlement *settlement = draft->settlement;
    double depth = 0, total = 0;
    for (size_t i = 0; i < settlement->buildings.count; i++) {
        const wg_settlement_building *building = &settlement->buildings.items[i];
        double share = building->weight + building->count.max / WG_MAX_REQUIRED_BUILDINGS;
        depth += share * (building->style->depth.min + building->style->depth.max) / 2 *
                 building->style->kit.module;
        total += share;
    }
    double row = depth / total + 3 * draft->world->sample_size + 1;
    return wg_min(settlement->street_width + 2 * row + 4 + 16 * (1 - settlement->density),
                  (MOST_JOINING_STEPS - 2) * step);
}

/* What other streets mean for a shoot. */
typedef struct outlook {
    bool is_crowded;        /* one runs close beside it */
    const wg_parcel *ahead; /* the nearest piece that it could join, or NULL */
} outlook;

static outlook look_about(wg_draft *draft, shoot *s)
{
    const wg_way_point *tip = tip_of(s);
    wg_turned_rect point = {wg_way_xz(tip), s->heading, 0, 0};
    double berth = berth_of(draft), nearest = berth;
    double room = wg_min((s->street.rank == 0 ? 0.5 : 0.8) * tip->distance, berth - 5);
    outlook seen = {0};
    wg_parcel_list near = wg_parcels_near(draft->parcels, &point, berth);
    for (size_t i = 0; i < near.count; i++) {
        const wg_parcel *parcel = near.items[i];
        if (parcel->use != WG_FOR_STREET && parcel->use != WG_FOR_BRIDGE)
            continue;
        wg_xz offset = wg_xz_sub(parcel->rect.middle, point.middle);
        double distance = wg_xz_length(offset);
        seen.is_crowded |= distance < room || (distance < 2 * step && wg_xz_dot(offset, s->heading) > 0);
        if (parcel->use == WG_FOR_STREET && distance < nearest &&
            wg_xz_dot(offset, s->heading) > 0.7 * distance &&
            fabs(wg_xz_dot(offset, parcel->rect.front)) < 0.5 * distance) {
            nearest = distance;
            seen.ahead = parcel;
        }
    }
    return seen;
}

/* Whether a shoot that has reached another street keeps its berth on the way, as far as its ends allow. */
static bool keeps_its_berth(wg_draft *draft, shoot *s)
{
    double berth = berth_of(draft), length = tip_of(s)->distance;
    for (const wg_way_point *at = s->points; at < tip_of(s); at++) {
        double room = wg_min(0.75 * wg_min(at->distance, length - at->distance), berth - 8);
        wg_turned_rect point = {wg_way_xz(at), s->heading, 0, 0};
        wg_parcel_list near = wg_parcels_near(draft->parcels, &point, room);
        for (size_t i = 0; i < near.count; i++)
            if (near.items[i]->use == WG_FOR_STREET &&
                wg_xz_distance(near.items[i]->rect.middle, point.middle) < room)
                return false;
    }
    return length >= berth;
}

/* Curves on to a point of another street. If it cannot, it stays as it was. */
static bool join(wg_draft *draft, shoot *s, const wg_parcel *piece)
{
    size_t street = piece->street, count = s->street.count;
    const wg_way_point *goal = &draft->streets.items[street].points[piece->point];
    wg_xz from = wg_way_xz(tip_of(s)), to = wg_way_xz(goal), heading = s->heading;
    double length = wg_xz_distance(from, to);
    wg_xz pull = wg_xz_step(from, heading, length / 3);
    int steps = wg_floor(length / step) + 1;
    bool fits = length > step;
    for (int i = 1; fits && i <= steps; i++) {
        double t = (double)i / steps;
        wg_xz a = wg_xz_step(from, wg_xz_sub(pull, from), t), b = wg_xz_step(pull, wg_xz_sub(to, pull), t);
        fits = extend(draft, s, i == steps ? to : wg_xz_step(a, wg_xz_sub(b, a), t));
    }
    if (fits && fabs(tip_of(s)[-1].y - goal->y) < 0.5 && keeps_its_berth(draft, s)) {
        s->street.end = (wg_street_point){street, goal->distance};
        return true;
    }
    s->street.count = count;
    s->heading = heading;
    return false;
}

/* Smooths its heights, fits them to the square and the streets that it meets, and adds it to the draft. */
static bool finish_street(wg_draft *draft, const shoot *s)
{
    wg_street street = s->street;
    wg_range limits[WG_COUNT(s->points)];
    for (size_t i = 0; i < street.count; i++) {
        const wg_way_point *at = &s->points[i];
        limits[i] = (wg_range){wg_max(at->y - leeway, draft->land->sea_level + 0.4), at->y + leeway};
        if (wg_turned_rect_distance(&draft->square, wg_way_xz(at)) < step)
            limits[i] = (wg_range){draft->place->y, draft->place->y};
    }
    street.points = wg_arena_copy(draft->arena, s->points, street.count, sizeof *s->points);
    wg_profile profile = {.line = {street.points, street.count},
                          .limits = limits,
                          .grade = draft->settlement->grade,
                          .shelf = wg_shelf_of(draft->world, street.width)};
    if (!street.points || !wg_meet_ways(draft->world, &profile, &draft->surfaces) ||
        !wg_fit_profile(draft->arena, &profile))
        return false;
    add_street(draft, street);
    return true;
}

static bool grow(wg_draft *draft, shoot *s, wg_dice *dice)
{
    s->street.count = 1;
    s->street.end = nowhere;
    bool grows = extend(draft, s, wg_xz_step(wg_way_xz(s->points), s->heading, step));
    while (grows && s->street.count < s->most_steps) {
        outlook seen = look_about(draft, s);
        if ((seen.ahead && s->street.rank > 0 && join(draft, s, seen.ahead)) || seen.is_crowded)
            break;
        wg_xz to = wg_xz_step(wg_way_xz(tip_of(s)), choose_heading(draft, s, dice), step);
        grows = wg_xz_distance(to, draft->middle) <= s->limit && extend(draft, s, to);
    }
    /* A street that is too steep as a whole may still make a shorter one. */
    double least = s->street.rank == 0 ? shortest : 0.8 * berth_of(draft);
    for (; tip_of(s)->distance >= least; s->street.count -= s->street.count / 3) {
        if (finish_street(draft, s))
            return true;
        s->street.end = nowhere;
    }
    return false;
}

/* The directions in which ways leave the square. */
typedef struct arms {
    wg_xz items[MOST_ARMS];
    size_t count;
} arms;

static arms arms_of_roads(const wg_draft *draft)
{
    arms found = {0};
    double ring = draft->settlement->level_radius;
    for (size_t s = 0; s < draft->streets.count; s++) {
        const wg_street *road = &draft->streets.items[s];
        for (size_t i = 0; i + 1 < road->count && found.count < MOST_ARMS; i++) {
            wg_xz from = wg_xz_sub(wg_way_xz(&road->points[i]), draft->middle);
            wg_xz to = wg_xz_sub(wg_way_xz(&road->points[i + 1]), draft->middle);
            if ((wg_xz_length(from) < ring) != (wg_xz_length(to) < ring))
                found.items[found.count++] = wg_xz_unit(wg_xz_step(from, to, 1));
        }
    }
    return found;
}

/* The cosine of the angle to the nearest arm. */
static double nearness_to(const arms *taken, wg_xz direction)
{
    double most = -1;
    for (size_t i = 0; i < taken->count; i++)
        most = wg_max(most, wg_xz_dot(taken->items[i], direction));
    return most;
}

/* It leaves one side of the square, somewhere along it. */
static bool lay_main_street(wg_draft *draft, wg_xz side, arms *taken, wg_dice *dice)
{
    double half = draft->square.half_width, width = draft->settlement->street_width;
    double aside = wg_throw_within(dice, -1, 1) * (half - width);
    wg_xz from = wg_xz_step(wg_xz_step(draft->middle, side, half - width / 2), wg_xz_quarter(side), aside);
    wg_xz direction = wg_xz_unit(wg_xz_sub(from, draft->middle));
    if (nearness_to(taken, direction) > 0.5)
        return false;
    shoot s = {.street = {.width = width, .start = nowhere},
               .points = {{.x = from.x, .y = draft->place->y, .z = from.z}},
               .heading = wg_veered(side, 0.3 * aside / half),
               .limit = draft->place->radius,
               .most_steps = MOST_STEPS};
    if (!grow(draft, &s, dice))
        return false;
    taken->items[taken->count++] = direction;
    return true;
}

void wg_lay_main_streets(wg_draft *draft, const wg_ways *roads)
{
    for (size_t i = 0; i < roads->count; i++)
        if (!roads->items[i].is_tube)
            take_in_road(draft, &roads->items[i]);
    arms taken = arms_of_roads(draft);
    double half = draft->settlement->square_size / 2, y = draft->place->y;
    wg_xz front =
        taken.count ? taken.items[0] : (wg_xz){draft->place->direction_x, draft->place->direction_z};
    draft->square = (wg_turned_rect){draft->middle, front, half, half};
    wg_parcels_add(draft->parcels, (wg_parcel){WG_FOR_SQUARE, draft->square, {y, y}, WG_NO_STREET, 0});

    wg_dice dice = wg_dice_for(draft->seed, WG_DRAW_STREETS);
    size_t wanted = wg_throw_chance(&dice, draft->place->radius / 300) ? 4 : 3;
    double hand = wg_throw_chance(&dice, 0.5) ? 1 : -1;
    const wg_xz own_sides[] = {{0, 1}, {0, -1}, {hand, 0}, {-hand, 0}};
    for (size_t attempt = 0; attempt < 12 && taken.count < wanted; attempt++) {
        wg_xz side =
            wg_xz_sub(wg_turned_rect_to_world(&draft->square, own_sides[attempt % 4]), draft->middle);
        if (nearness_to(&taken, side) < 0.7)
            lay_main_street(draft, side, &taken, &dice);
    }
}

static bool lay_lane(wg_draft *draft, size_t index, size_t point, double side, wg_dice *dice)
{
    const wg_street *parent = &draft->streets.items[index];
    const wg_way_point *from = &parent->points[point];
    double radius = draft->place->radius, from_middle = wg_xz_distance(wg_way_xz(from), draft->middle);
    if (from_middle < draft->square.half_width + 0.7 * berth_of(draft) || from_middle > 0.75 * radius ||
        from[-1].is_bridged || from->is_bridged || from[1].is_bridged)
        return false;
    wg_xz across = wg_xz_quarter(wg_xz_unit(wg_xz_sub(wg_way_xz(from + 1), wg_way_xz(from - 1))));
    shoot s = {.street = {.width = wg_max(0.7 * draft->settlement->street_width, 2),
                          .rank = parent->rank + 1,
                          .start = {index, from->distance}},
               .points = {{.x = from->x, .y = from->y, .z = from->z}}};
    s.heading = wg_veered(wg_xz_step((wg_xz){0, 0}, across, side), wg_throw_within(dice, -0.3, 0.3));
    wg_xz outward = wg_xz_unit(wg_xz_sub(wg_way_xz(from), draft->middle));
    double round = wg_xz_dot(s.heading, wg_xz_quarter(outward));
    if (fabs(round) > 0.6 && wg_throw_chance(dice, 0.5))
        s.circle = round > 0 ? 1 : -1;
    s.limit = radius * wg_throw_within(dice, 0.75, 0.9);
    s.most_steps = (size_t)wg_throw_between(dice, s.circle == 0 ? 14 : 30, 40);
    return grow(draft, &s, dice);
}

void wg_lay_lanes(wg_draft *draft)
{
    wg_dice dice = wg_dice_for(draft->seed, WG_DRAW_LANES);
    double interval = berth_of(draft) * (2 - draft->settlement->density);
    /* New lanes join the list, and have their own turn. */
    for (size_t index = 0; index < draft->streets.count && !draft->arena->failed; index++) {
        const wg_street street = draft->streets.items[index];
        for (int side = -1; side <= 1 && street.rank < DEEPEST_RANK; side += 2) {
            double next = street.points->distance + interval * wg_throw_within(&dice, 0.3, 1);
            for (size_t point = 1; point + 1 < street.count; point++)
                if (street.points[point].distance >= next && lay_lane(draft, index, point, side, &dice))
                    next = street.points[point].distance + interval * wg_throw_within(&dice, 0.8, 1.4);
        }
    }
}

void wg_trim_streets(wg_draft *draft)
{
    for (size_t index = draft->streets.count; index-- > 0;) {
        wg_street *street = &draft->streets.items[index];
        if (street->is_road)
            continue;
        if (street->needed == 0) {
            street->count = 0;
            continue;
        }
        wg_draft_need(draft, street->start);
        wg_draft_need(draft, street->end);
        while (street->end.street == WG_NO_STREET && street->count > 2 &&
               street->points[street->count - 2].distance > street->needed + 1)
            street->count--;
    }
}
