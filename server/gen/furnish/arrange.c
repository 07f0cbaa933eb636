#include "server/gen/furnish/arrange.h"

#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/scatter/candidates/mask.h"
#include "server/gen/scatter/placing/pose.h"

/* In metres. */
static const double finest_step = 0.1;
static const double eye_level = 1.6;
static const double elbow_room = 0.05; /* between a thing and the part that it is beside */

enum {
    MOST_STEPS = 12, /* from a station, each way */
    SPOTS_ON_TOP = 8,
    MOST_MISSES = 16, /* things of one rule in a row that fit nowhere */
};

/* A search goes through all the stations at each of these in turn. */
typedef enum effort { EXACTLY, NEARBY, SOMEHOW } effort;

static bool suits_room(const wg_rule *rule, const wg_room *room)
{
    for (size_t i = 0; room->type && i < rule->room.count; i++)
        if (strcmp(rule->room.items[i], room->type->name) == 0)
            return true;
    return rule->room.count == 0;
}

/* Of the rule's features in the room. Infinite if there are none. */
static double distance_to_nearest(wg_space *space, const wg_rule *rule, bool leading, wg_vec3 from)
{
    double least = INFINITY;
    space->comparisons += space->parts.count;
    for (const wg_part *part = space->parts.items; part < space->parts.items + space->parts.count; part++) {
        if (part->rule != rule || (leading && !part->leads))
            continue;
        wg_vec3 away = wg_vec3_sub(part->item.position, from);
        least = wg_min(least, wg_vec3_dot(away, away));
    }
    return sqrt(least);
}

/* The range is narrowed by what rounding could do to the distance. */
static bool keeps_distances(wg_space *space, const wg_neighbours *neighbours, wg_vec3 pivot)
{
    for (size_t i = 0; i < neighbours->count; i++) {
        wg_range range = neighbours->items[i].distance;
        double distance = distance_to_nearest(space, neighbours->items[i].rule, false, pivot);
        double slack = wg_min(WG_FLUSH, (range.max - range.min) / 2 - WG_FLUSH);
        if ((range.min > 0 && distance < range.min + slack) || distance > range.max - slack)
            return false;
    }
    return true;
}

static wg_filter filter_place(const wg_arranger *a, wg_vec3 at, int heading)
{
    const wg_rule *rule = a->scatter.rule;
    const wg_plan *plan = a->space->room->plan;
    wg_candidate candidate = {
        .slot = a->thing.slot, .point = wg_plan_to_world(plan, at), .target = a->target};
    candidate.normal = rule->surface == WG_ON_WALL
                           ? wg_plan_turn(plan, wg_turned((wg_vec3){0, 0, 1}, heading))
                           : (wg_vec3){0, rule->surface == WG_ON_FLOOR ? 1 : -1, 0};
    return wg_filter_place(&a->scatter, &candidate);
}

static wg_filter attempt(wg_arranger *a, wg_fitting *fitting)
{
    const wg_rule *rule = a->scatter.rule;
    wg_anchor anchor = fitting->anchor;
    wg_vec3 pivot = wg_vec3_add(anchor.at, wg_turned(a->thing.parts[0].item.position, anchor.heading));
    fitting->skip = 0;
    if (wg_space_is_full(a->space))
        return WG_BY_CROWD;
    wg_filter fate = filter_place(a, anchor.at, anchor.heading);
    /* Whether a rule is tried outside its zone depends on the chunk, so that must leave no mark on the room.
     * With `per_room` it never is. */
    if (fate != WG_BY_ZONE || rule->per_room.max > 0)
        a->space->comparisons += 20 * a->thing.count + rule->within.count;
    if (fate != WG_PASSED)
        return fate;
    if (!keeps_distances(a->space, &rule->near, pivot))
        return WG_BY_NEAR;
    if (!keeps_distances(a->space, &rule->avoid, pivot))
        return WG_BY_AVOID;
    if (rule->spacing > 0 && distance_to_nearest(a->space, rule, true, pivot) < rule->spacing + WG_FLUSH)
        return WG_BY_SPACING;
    return wg_space_fit(a->space, &a->thing, fitting);
}

/* Tries from the fitting's anchor onward, for `length` metres in the direction of sliding. It
 * skips past what is in the way, so the thing ends flush with that. */
static bool slide(wg_arranger *a, wg_fitting *fitting, double length)
{
    wg_vec3 start = fitting->anchor.at, way = wg_turned((wg_vec3){0, 0, 1}, fitting->sliding);
    double step = wg_max(finest_step, length / MOST_STEPS);
    for (double gone = 0; attempt(a, fitting) != WG_PASSED;) {
        if (gone >= length || gone + fitting->skip > length || wg_space_is_full(a->space))
            return false;
        gone = fitting->skip > 0 ? gone + fitting->skip : wg_min(gone + step, length);
        fitting->anchor.at = wg_vec3_add(start, wg_vec3_scale(way, gone));
    }
    return true;
}

/* Searches a rectangle around the anchor, row by row from the middle outward. */
static bool search_around(wg_arranger *a, wg_fitting *fitting, const double reach[2])
{
    wg_anchor middle = fitting->anchor;
    int rows = wg_round(wg_min(reach[1] / finest_step, MOST_STEPS));
    for (int i = 0; i <= 2 * rows && !wg_space_is_full(a->space); i++) {
        int row = i % 2 ? (i + 1) / 2 : -i / 2;
        wg_vec3 aside = wg_turned((wg_vec3){0, 0, row ? reach[1] * row / rows : 0}, middle.heading);
        for (int way = 1; way <= 3; way += 2) {
            fitting->anchor.at = wg_vec3_add(middle.at, aside);
            fitting->sliding = middle.heading + way;
            if (slide(a, fitting, reach[0]))
                return true;
        }
    }
    fitting->anchor = middle;
    return false;
}

static wg_quat own_turn(const wg_arranger *a)
{
    const wg_rule *rule = a->scatter.rule;
    return wg_tilted(rule, a->thing.slot, wg_rule_turn(a->scatter.world, rule, a->thing.slot));
}

static double height_of_anchor(const wg_arranger *a, effort level)
{
    const wg_rule *rule = a->scatter.rule;
    const wg_interior *interior = &a->space->interior;
    if (rule->surface != WG_ON_WALL)
        return rule->surface == WG_ON_FLOOR ? interior->floor_y : interior->ceiling_y;
    wg_range band = {
        wg_max(rule->height.min, WG_FLUSH - a->thing.bounds.min.y),
        wg_min(rule->height.max, interior->ceiling_y - interior->floor_y - a->thing.bounds.max.y - WG_FLUSH)};
    double rise = rule->height.max == INFINITY ? wg_clamp(eye_level, band.min, band.max)
                  : level == SOMEHOW           ? band.max
                                               : wg_rise_within(band, rule->jitter, a->thing.slot);
    return interior->floor_y + wg_clamp(rise, rule->height.min, rule->height.max);
}

static wg_filter stand_at(wg_arranger *a, const wg_station *station, effort level, wg_fitting *fitting)
{
    const wg_rule *rule = a->scatter.rule;
    const wg_volume *bounds = &a->thing.bounds;
    wg_vec3 at = {station->x - (bounds->min.x + bounds->max.x) / 2, height_of_anchor(a, level),
                  station->z - (bounds->min.z + bounds->max.z) / 2};
    if (station->kind == WG_AGAINST_A_WALL) {
        at.x -= station->edge * ((bounds->max.x - bounds->min.x) / 2 + WG_FLUSH);
        at.z =
            station->z + WG_FLUSH - (rule->surface == WG_ON_WALL ? wg_min(bounds->min.z, 0) : bounds->min.z);
    } else if (rule->placement == WG_ANYWHERE && level == EXACTLY) {
        uint64_t draw = wg_hash_number(a->thing.slot, WG_DRAW_JITTER);
        at.x += (2 * wg_hash_unit(draw) - 1) * station->reach[0] * rule->jitter;
        at.z += (2 * wg_hash_unit(wg_mix(draw)) - 1) * station->reach[1] * rule->jitter;
    }
    *fitting = (wg_fitting){
        .anchor = {wg_turned(at, station->heading), station->heading},
        .polite = level != SOMEHOW,
        .needs_front = station->kind == WG_AGAINST_A_WALL && rule->surface == WG_ON_FLOOR && rule->is_solid,
    };
    wg_filter fate = attempt(a, fitting);
    bool may_move =
        level != EXACTLY && (fate != WG_BY_ZONE || rule->per_room.max > 0) && station->reach[0] > 0;
    return fate != WG_PASSED && may_move && search_around(a, fitting, station->reach) ? WG_PASSED : fate;
}

/* What a part takes up, in its own frame but at its scale. */
static wg_volume own_box(const wg_part *part)
{
    wg_volume box = part->product->solid ? wg_asset_box(part->product->solid, part->rule->surface)
                                         : (wg_volume){{-0.25, 0, -0.25}, {0.25, 0, 0.25}};
    return (wg_volume){wg_vec3_scale(box.min, part->item.scale), wg_vec3_scale(box.max, part->item.scale)};
}

/* Tries the thing at a point in `frame`, which is about a part's pivot. */
static wg_filter attempt_with(wg_arranger *a, const wg_part *part, wg_quat frame, wg_vec3 at,
                              wg_fitting *fitting)
{
    *fitting = (wg_fitting){.anchor.at = wg_vec3_add(part->item.position, wg_quat_rotate(frame, at))};
    if (a->scatter.rule->on_top_of.count == 0)
        fitting->anchor.at.y = height_of_anchor(a, EXACTLY);
    return attempt(a, fitting);
}

static wg_filter stand_beside(wg_arranger *a, const wg_station *station, wg_fitting *fitting)
{
    const wg_rule *rule = a->scatter.rule;
    wg_part partner = a->space->parts.items[station->part];
    wg_volume box = wg_box_turned(own_box(&partner), -station->heading);
    double away = box.max.z + elbow_room + a->thing.bounds.max.z;
    for (size_t i = 0; i < rule->near.count; i++) {
        wg_range range = rule->near.items[i].distance;
        if (rule->near.items[i].rule == partner.rule)
            away = wg_clamp(away, range.min + 2 * WG_FLUSH, wg_max(range.max - 2 * WG_FLUSH, range.min));
    }
    wg_vec3 front = wg_turned(wg_quat_rotate(partner.item.rotation, (wg_vec3){0, 0, 1}), station->heading);
    wg_quat frame = wg_quat_facing(front.x, front.z);
    wg_thing_turn(&a->thing, wg_quat_mul(wg_quat_mul(frame, wg_quarter_turns(2)), own_turn(a)));
    wg_filter fate =
        attempt_with(a, &partner, frame, (wg_vec3){(box.min.x + box.max.x) / 2, 0, away}, fitting);
    if (fate != WG_PASSED)
        wg_thing_turn(&a->thing, own_turn(a));
    return fate;
}

/* Where on a top to try, from 0 to 1 across it and from its back to its front. */
static wg_vec3 spot_on_top(const wg_arranger *a, int try)
{
    uint64_t draw = wg_hash_number(wg_hash_number(a->thing.slot, WG_DRAW_JITTER), (uint64_t)try);
    wg_vec3 spot = {wg_hash_unit(draw), 0, wg_hash_unit(wg_mix(draw))};
    switch (a->scatter.rule->placement) {
    case WG_AT_CENTER:
        return (wg_vec3){0.5, 0, 0.5};
    case WG_AT_WALL:
        return (wg_vec3){try == 0 ? 0.5 : spot.x, 0, 0};
    case WG_IN_CORNER:
        return (wg_vec3){(try ^ (int)(a->thing.slot & 1)) & 1, 0, try >> 1 & 1};
    default: /* The corners come last, as what is likeliest to be free. */
        return try < SPOTS_ON_TOP ? spot : (wg_vec3){try & 1, 0, try >> 1 & 1};
    }
}

static wg_filter stand_on_top(wg_arranger *a, const wg_station *station, wg_fitting *fitting)
{
    wg_part support = a->space->parts.items[station->part];
    wg_volume top = own_box(&support), own = a->thing.bounds;
    wg_vec3 middle = wg_vec3_scale(wg_vec3_add(top.min, top.max), 0.5);
    wg_vec3 half = wg_vec3_scale(wg_vec3_sub(top.max, middle), support.product->solid->is_round ? 0.7 : 1);
    wg_vec3 low = wg_vec3_sub(wg_vec3_sub(middle, half), own.min);
    wg_vec3 play = wg_vec3_sub(wg_vec3_sub(wg_vec3_add(middle, half), own.max), low);
    *fitting = (wg_fitting){.anchor.at = support.item.position};
    if (play.x < 0 || play.z < 0)
        return WG_BY_FIT;
    wg_vec3 rim = {wg_min(elbow_room, play.x / 2), 0, wg_min(elbow_room, play.z / 2)};
    wg_thing_turn(&a->thing, wg_quat_mul(support.item.rotation, own_turn(a)));
    /* A solid that leans, or reaches below its pivot, would cut into the top. */
    double y = top.max.y + WG_FLUSH - (a->scatter.rule->is_solid ? wg_min(own.min.y, 0) : 0);
    wg_filter fate = WG_BY_FIT;
    for (int try = 0; try < SPOTS_ON_TOP + 4 && fate != WG_PASSED; try++) {
        wg_vec3 spot = spot_on_top(a, try);
        wg_vec3 at = {low.x + rim.x + spot.x * (play.x - 2 * rim.x), y,
                      low.z + rim.z + spot.z * (play.z - 2 * rim.z)};
        fate = attempt_with(a, &support, support.item.rotation, at, fitting);
    }
    if (fate != WG_PASSED)
        wg_thing_turn(&a->thing, own_turn(a));
    return fate;
}

static wg_filter try_station(wg_arranger *a, const wg_station *station, effort level, wg_fitting *fitting)
{
    if (station->kind == WG_ON_A_PART)
        return stand_on_top(a, station, fitting);
    if (station->kind == WG_FACING_A_PART)
        return stand_beside(a, station, fitting);
    wg_filter fate = stand_at(a, station, level, fitting);
    const wg_rule *rule = a->scatter.rule;
    bool may_turn = station->kind == WG_IN_THE_OPEN && rule->rotation.kind != WG_ROTATE_FIXED &&
                    (rule->per_room.max > 0 || rule->placement == WG_AT_CENTER) && level != EXACTLY;
    /* Half a turn changes nothing for a single box. */
    for (int turn = 1; may_turn && fate != WG_PASSED && turn < (a->thing.count > 1 ? 4 : 2); turn++) {
        wg_station turned = wg_station_turned(*station, turn);
        if (stand_at(a, &turned, level, fitting) == WG_PASSED)
            return WG_PASSED;
    }
    return fate;
}

/* A large prefab takes long to draw, so none is drawn for a room that is full. */
static wg_filter draw(wg_arranger *a, uint64_t slot)
{
    return wg_space_is_full(a->space)       ? WG_BY_CROWD
           : wg_thing_draw(&a->thing, slot) ? WG_PASSED
                                            : WG_BY_GROUP;
}

/* `next` is where to begin among the stations that are all as good, and moves on past the one that is taken.
 */
static bool search_stations(wg_arranger *a, size_t *next, wg_fitting *fitting)
{
    size_t count = a->stations.list.count, preferred = a->stations.preferred;
    for (effort level = EXACTLY; level <= SOMEHOW; level++) {
        for (size_t i = 0; i < count && !wg_space_is_full(a->space); i++) {
            size_t index = i < preferred ? i : preferred + (*next + i - preferred) % (count - preferred);
            const wg_station *station = &a->stations.list.items[index];
            if ((level == EXACTLY || station->kind < WG_FACING_A_PART) &&
                try_station(a, station, level, fitting) == WG_PASSED) {
                *next = i < preferred ? *next : index - preferred + 1;
                return true;
            }
        }
    }
    return false;
}

static wg_filter place_somewhere(wg_arranger *a, uint64_t slot, size_t *next, wg_fitting *fitting)
{
    const wg_rule *rule = a->scatter.rule;
    wg_filter fate = draw(a, slot);
    if (fate != WG_PASSED)
        return fate;
    wg_thing_turn(&a->thing, own_turn(a));
    if (rule->placement == WG_ANYWHERE && rule->on_top_of.count == 0)
        *next = wg_hash_below(slot, 1 << 20);
    return search_stations(a, next, fitting) ? WG_PASSED
           : wg_space_is_full(a->space)      ? WG_BY_CROWD
                                             : WG_BY_FIT;
}

static void place_wanted(wg_arranger *a, int wanted, uint64_t seed, wg_anchor middle)
{
    const wg_rule *rule = a->scatter.rule;
    size_t next = wg_hash_below(wg_mix(seed), 1 << 20);
    /* After a miss, it is worth going on only if the next one may be smaller. */
    int misses = 0,
        most_misses = rule->thing.collection || rule->scale.min < rule->scale.max ? MOST_MISSES : 1;
    for (int i = 0; i < wanted; i++) {
        wg_fitting fitting;
        wg_filter fate = misses >= most_misses
                             ? WG_BY_FIT
                             : place_somewhere(a, wg_hash_number(seed, (uint64_t)i), &next, &fitting);
        misses = fate == WG_PASSED ? 0 : misses + (fate == WG_BY_FIT);
        a->on_tried(a, fate, fate == WG_PASSED ? fitting.anchor : middle, NULL);
    }
}

static wg_filter filter_roll(const wg_rule *rule, uint64_t hash, double mask)
{
    double roll = wg_hash_unit(hash);
    return roll >= rule->chance ? WG_BY_CHANCE : roll >= rule->chance * mask ? WG_BY_MASK : WG_PASSED;
}

static void place_by_chance(wg_arranger *a, uint64_t seed, wg_anchor middle, double mask)
{
    for (size_t i = 0; i < a->stations.list.count; i++) {
        uint64_t slot = wg_hash_number(seed, i);
        wg_fitting fitting;
        wg_filter fate = filter_roll(a->scatter.rule, slot, mask);
        if (fate == WG_PASSED)
            fate = draw(a, slot);
        if (fate == WG_PASSED) {
            wg_thing_turn(&a->thing, own_turn(a));
            fate = try_station(a, &a->stations.list.items[i], NEARBY, &fitting);
        }
        a->on_tried(a, fate, fate == WG_PASSED ? fitting.anchor : middle, NULL);
    }
}

void wg_arrange_room(wg_arranger *a, uint8_t biome)
{
    const wg_rule *rule = a->scatter.rule;
    const wg_interior *interior = &a->space->interior;
    const wg_rect *box = interior->boxes.items;
    wg_anchor middle = {{(box->min_x + box->max_x) / 2, interior->floor_y, (box->min_z + box->max_z) / 2}, 0};
    wg_dice dice = wg_dice_for(a->space->room->seed, rule->seed);
    int wanted = wg_throw_count(&dice, rule->per_room);
    bool counted = rule->per_room.max > 0;
    wg_vec3 center = wg_plan_to_world(a->space->room->plan, middle.at);
    wg_filter fate = !suits_room(rule, a->space->room)         ? WG_BY_ROOM
                     : !wg_biome_set_has(&rule->biomes, biome) ? WG_BY_BIOMES
                                                               : WG_PASSED;
    double mask = fate == WG_PASSED ? wg_mask_share(&a->scatter, center, WG_UP) : 0;
    if (fate == WG_PASSED && counted)
        fate = filter_roll(rule, wg_throw(&dice), mask);
    if (fate == WG_PASSED && counted && !wg_zones_allow(&a->scatter.around->zones, rule, center))
        fate = WG_BY_ZONE;
    if (fate != WG_PASSED) {
        for (int i = 0; a->scatter.trace && i < (counted ? wanted : 1); i++)
            a->on_tried(a, fate, middle, NULL);
        return;
    }
    wg_find_stations(a->space, rule, wanted, &a->stations);
    if (counted)
        place_wanted(a, wanted, wg_throw(&dice), middle);
    else
        place_by_chance(a, wg_throw(&dice), middle, mask);
}

void wg_arrange_candidate(wg_arranger *a, const wg_candidate *candidate)
{
    const wg_rule *rule = a->scatter.rule;
    const wg_plan *plan = a->space->room->plan;
    wg_fitting fitting = {{wg_plan_from_world(plan, candidate->point), -plan->heading}, .polite = true};
    if (rule->surface == WG_ON_WALL) {
        wg_anchor *anchor = &fitting.anchor;
        anchor->heading += wg_slot_face(candidate->key) - WG_ON_WALL + 2;
        anchor->at = wg_vec3_add(anchor->at, wg_turned((wg_vec3){0, 0, WG_FLUSH}, anchor->heading));
    }
    wg_filter fate = suits_room(rule, a->space->room) ? draw(a, candidate->slot) : WG_BY_ROOM;
    if (fate == WG_PASSED) {
        wg_thing_turn(&a->thing, wg_tilted(rule, candidate->slot, wg_throw_turn(&a->scatter, candidate)));
        fate = attempt(a, &fitting);
    }
    a->on_tried(a, fate, fitting.anchor, candidate);
}
