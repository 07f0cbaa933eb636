#include "server/gen/places/scout.h"

#include "server/gen/base/dice.h"
#include "server/gen/base/xz.h"

/* In metres. */
static const double rounding = 1e-6;
static const double farthest_step = 300; /* beyond twice the kind's own reach */

/* A generator whose results last until the next call. */
static wg_generator fresh_generator(wg_scout *scout)
{
    scout->generator->arena->failed |= scout->scratch.failed;
    wg_arena_reset(&scout->scratch);
    return wg_generator_over(scout->generator, &scout->scratch);
}

void wg_scout_close(wg_scout *scout)
{
    scout->generator->arena->failed |= scout->scratch.failed;
    wg_arena_free(&scout->scratch);
}

static wg_rect around(const wg_prospect *spot, double reach)
{
    return wg_rect_grown((wg_rect){spot->x, spot->z, spot->x, spot->z}, reach);
}

static double distance_to(const wg_prospect *spot, double x, double z)
{
    return wg_xz_distance((wg_xz){spot->x, spot->z}, (wg_xz){x, z});
}

static bool is_within(wg_range range, double distance)
{
    return distance >= range.min - rounding && distance <= range.max + rounding;
}

/* Any part of the ring is as likely as any other. Returns the direction in which the spot lies, in turns. */
static double throw_in_ring(wg_dice *dice, double x, double z, wg_range ring, wg_prospect *spot)
{
    double turns = wg_hash_unit(wg_throw(dice));
    double out = sqrt(wg_pick_in_range((wg_range){ring.min * ring.min, ring.max * ring.max}, wg_throw(dice)));
    double sine, cosine;
    wg_sincos(turns, &sine, &cosine);
    spot->x = x + out * sine;
    spot->z = z + out * cosine;
    return turns;
}

static void throw_in_rect(wg_dice *dice, wg_rect rect, wg_prospect *spot)
{
    spot->x = wg_pick_in_range((wg_range){rect.min_x, rect.max_x}, wg_throw(dice));
    spot->z = wg_pick_in_range((wg_range){rect.min_z, rect.max_z}, wg_throw(dice));
}

/* Puts the spot beside a place that it must be near, facing it. Recurring ones are looked for one square at a
 * time, so that those which are never tried are never judged. */
static bool throw_beside(wg_scout *scout, wg_dice *dice, wg_prospect *spot)
{
    const wg_place_neighbour *host = scout->kind->near.items;
    wg_rect rect = wg_rect_grown(scout->bounds, host->distance.max);
    if (host->kind->mode == WG_RECURRING_PLACE) {
        double size = host->kind->site_size;
        throw_in_rect(dice, rect, spot);
        double x = wg_floor(spot->x / size) * size, z = wg_floor(spot->z / size) * size;
        rect = wg_rect_grown((wg_rect){x, z, x + size, z + size}, -1);
    }
    wg_generator generator = fresh_generator(scout);
    wg_places hosts;
    if (!scout->find(&generator, host->kind, rect, &hosts) || hosts.count == 0)
        return false;
    const wg_place *place = &hosts.items[wg_hash_below(wg_throw(dice), (uint32_t)hosts.count)];
    double turns = throw_in_ring(dice, place->x, place->z, host->distance, spot);
    spot->yaw = turns < 0.5 ? turns + 0.5 : turns - 0.5;
    return true;
}

/* `land` may be NULL, if it has not been looked at. */
static wg_objection judge_position(wg_scout *scout, const wg_prospect *spot, const wg_glance *land)
{
    const wg_place_kind *kind = scout->kind;
    if (!wg_rect_holds(&scout->bounds, spot->x, spot->z) ||
        (kind->mode == WG_COUNTED_PLACE && !is_within(kind->distance, distance_to(spot, 0, 0))))
        return WG_OBJECTS_DISTANCE;
    wg_generator generator = fresh_generator(scout);
    wg_glance own;
    if (!land && !wg_glance_at(&generator, &(wg_points){&spot->x, &spot->z, 1}, &own))
        return WG_OBJECTS_WATER;
    return wg_judge_land(&generator, kind, spot, land ? *land : own);
}

/* False if there is no place for it to be near. */
static bool throw_spot(wg_scout *scout, uint64_t seed, uint64_t number, wg_prospect *spot)
{
    const wg_place_kind *kind = scout->kind;
    wg_dice dice = {wg_hash_number(seed, number), 0};
    *spot = (wg_prospect){.roll = wg_hash_unit(wg_throw(&dice))};
    spot->yaw = wg_hash_unit(wg_throw(&dice));
    if (kind->near.count > 0)
        return throw_beside(scout, &dice, spot);
    if (kind->mode == WG_COUNTED_PLACE)
        throw_in_ring(&dice, 0, 0, kind->distance, spot);
    else
        throw_in_rect(&dice, scout->bounds, spot);
    return true;
}

/* The land at a spot, or NULL. The first is often taken, and one that is beside another place is slow to
 * throw, so neither is worth looking ahead for. */
static const wg_glance *look_ahead(wg_scout *scout, uint64_t seed, uint64_t number)
{
    if (number == 0 || scout->kind->near.count > 0)
        return NULL;
    if (number < scout->first_ahead || number >= scout->end_ahead) {
        double xs[WG_SCOUT_AHEAD], zs[WG_SCOUT_AHEAD];
        for (size_t i = 0; i < WG_SCOUT_AHEAD; i++) {
            wg_prospect spot;
            throw_spot(scout, seed, number + i, &spot);
            xs[i] = spot.x;
            zs[i] = spot.z;
        }
        wg_generator generator = fresh_generator(scout);
        if (!wg_glance_at(&generator, &(wg_points){xs, zs, WG_SCOUT_AHEAD}, scout->ahead))
            return NULL;
        scout->first_ahead = number;
        scout->end_ahead = number + WG_SCOUT_AHEAD;
    }
    return &scout->ahead[number - scout->first_ahead];
}

wg_objection wg_scout_propose(wg_scout *scout, uint64_t seed, uint64_t number, wg_prospect *spot)
{
    if (!throw_spot(scout, seed, number, spot))
        return WG_OBJECTS_NEAR;
    return judge_position(scout, spot, look_ahead(scout, seed, number));
}

static wg_objection judge_nearness(wg_scout *scout, const wg_prospect *spot,
                                   const wg_place_neighbour *neighbour)
{
    wg_generator generator = fresh_generator(scout);
    wg_places places = {0};
    scout->find(&generator, neighbour->kind, around(spot, neighbour->distance.max), &places);
    const wg_place *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < places.count; i++) {
        double distance = distance_to(spot, places.items[i].x, places.items[i].z);
        nearest = distance < least ? &places.items[i] : nearest;
        least = wg_min(least, distance);
    }
    if (!nearest || !is_within(neighbour->distance, least))
        return WG_OBJECTS_NEAR;
    bool is_a_walk = least <= WG_SHORT_WALK && scout->kind->water == WG_AVOID_WATER &&
                     nearest->kind->water == WG_AVOID_WATER;
    return is_a_walk && !wg_is_on_same_bank(&generator, spot, nearest->x, nearest->z) ? WG_OBJECTS_WATER
                                                                                      : WG_NO_OBJECTION;
}

bool wg_scout_is_blocked(wg_scout *scout, const wg_prospect *spot)
{
    const wg_world *world = scout->generator->world;
    double reach = wg_place_kind_reach(scout->kind);
    for (const wg_place_kind *other = world->places.items; other < world->places.items + world->places.count;
         other++) {
        wg_generator generator = fresh_generator(scout);
        wg_places places = {0};
        if (other->rank < scout->kind->rank)
            scout->find(&generator, other, around(spot, reach), &places);
        for (size_t i = 0; i < places.count; i++)
            if (distance_to(spot, places.items[i].x, places.items[i].z) <
                reach + wg_place_reach(&places.items[i]))
                return true;
    }
    return false;
}

wg_objection wg_scout_inspect(wg_scout *scout, wg_prospect *spot)
{
    const wg_place_kind *kind = scout->kind;
    for (size_t i = 0; i < kind->near.count; i++) {
        wg_objection objection = judge_nearness(scout, spot, &kind->near.items[i]);
        if (objection)
            return objection;
    }
    if (kind->near.count > 0 && wg_scout_is_blocked(scout, spot))
        return WG_OBJECTS_OTHER_PLACE;
    wg_generator generator = fresh_generator(scout);
    return wg_judge_ground(&generator, kind, spot);
}

bool wg_scout_step_aside(wg_scout *scout, const wg_prospect *from, uint64_t seed, int step, wg_prospect *spot)
{
    wg_dice dice = wg_dice_for(wg_hash_text(seed, "aside"), (uint64_t)step);
    double out = (2 * wg_place_kind_reach(scout->kind) + farthest_step) * (step + 1) / WG_STEPS_ASIDE;
    *spot = *from;
    throw_in_ring(&dice, from->x, from->z, (wg_range){out, out}, spot);
    return !judge_position(scout, spot, NULL) && !wg_scout_is_blocked(scout, spot) &&
           !wg_scout_inspect(scout, spot);
}

wg_place wg_place_on(const wg_place_kind *kind, uint64_t number, const wg_prospect *spot)
{
    uint64_t seed = wg_hash_number(wg_hash_text(kind->seed, "place"), number);
    wg_place place = {
        .kind = kind,
        .id = (wg_hash_text(seed, "id") >> 11) + 1,
        .seed = seed,
        .x = spot->x,
        .y = spot->y,
        .z = spot->z,
        .yaw = isnan(kind->yaw) ? spot->yaw : kind->yaw / 360,
        .radius =
            wg_pick_in_range((wg_range){kind->least_radius, kind->radius}, wg_hash_text(seed, "radius")),
    };
    wg_sincos(place.yaw, &place.direction_x, &place.direction_z);
    return place;
}
