#include "server/gen/furnish/space.h"

#include "server/gen/furnish/growing.h"

enum { MOST_COMPARISONS = 50000000 };

/* In metres. */
static const double headroom = 2.1;     /* what hangs higher is in nobody's way */
static const double window_depth = 0.4; /* what stands further off does not cover a window */
static const double front_depth = 0.6;
static const double margin = WG_FLUSH * 2 / 3;

/* A bit for each kind of part that an obstacle can stop. */
enum {
    STOPS_SOLID = 1,
    STOPS_SIZELESS = 2,
    STOPS_LOOSE = 4, /* one that has no size, and goes alongside whatever is there */
    STOPS_ALL = 7,
    STOPS_POLITE = 8,
    STOPS_FRONT = 16, /* the floor in front of a thing */
};

typedef struct wg_obstacle {
    wg_volume box; /* with the margin */
    uint8_t stops;
    uint8_t filter;
    uint32_t part; /* for WG_BY_SOLID */
} obstacle;

static void add_obstacle(wg_space *space, wg_volume box, unsigned stops, wg_filter filter)
{
    wg_vec3 grow = {margin, margin, margin};
    if (WG_RESERVE_ONE(space->arena, space->obstacles, space->obstacle_capacity))
        space->obstacles.items[space->obstacles.count++] =
            (obstacle){{wg_vec3_sub(box.min, grow), wg_vec3_add(box.max, grow)},
                       (uint8_t)stops,
                       (uint8_t)filter,
                       (uint32_t)space->parts.count};
}

static void add_fixture(wg_space *space, wg_rect rect)
{
    add_obstacle(space, (wg_volume){{rect.min_x, -INFINITY, rect.min_z}, {rect.max_x, INFINITY, rect.max_z}},
                 STOPS_ALL | STOPS_FRONT, WG_BY_WALL);
    /* A corridor may be exactly as wide as the walkway, and must not count as shut while it is bare. */
    wg_walkways_add(&space->walkways, rect, space->room->kit->walkway - WG_FLUSH);
}

static bool is_inside(const wg_space *space, double x, double z)
{
    for (size_t i = 0; i < space->interior.boxes.count; i++)
        if (wg_rect_holds(&space->interior.boxes.items[i], x, z))
            return true;
    return false;
}

/* The box before one module of wall, out to `depth` from its face. */
static wg_volume box_before(const wg_space *space, const wg_wall_slot *slot, wg_range heights, double depth)
{
    const wg_kit *kit = space->room->kit;
    wg_volume box = {{-kit->module / 2, heights.min, 0},
                     {kit->module / 2, heights.max, kit->wall_thickness / 2 + depth}};
    return wg_box_moved(wg_box_turned(box, slot->heading),
                        (wg_vec3){slot->x, space->interior.floor_y, slot->z});
}

static void add_way_in(wg_space *space, const wg_wall_slot *slot)
{
    const wg_kit *kit = space->room->kit;
    double depth = kit->walkway + 3 * WG_FLUSH;
    add_obstacle(space, box_before(space, slot, (wg_range){-1, headroom}, depth), STOPS_ALL, WG_BY_WALL);
    add_obstacle(space, box_before(space, slot, (wg_range){0, INFINITY}, 0.01), STOPS_ALL, WG_BY_WALL);
    wg_vec3 in = wg_turned((wg_vec3){0, 0, kit->wall_thickness / 2 + depth / 2}, slot->heading);
    if (is_inside(space, slot->x + in.x, slot->z + in.z))
        wg_walkways_add_way_in(&space->walkways, slot->x + in.x, slot->z + in.z);
}

static void add_openings(wg_space *space)
{
    const wg_interior *interior = &space->interior;
    for (size_t i = 0; i < interior->walls.count; i++) {
        const wg_wall_slot *slot = &interior->walls.items[i];
        if (slot->fill == WG_FILL_WINDOW)
            add_obstacle(space,
                         box_before(space, slot, (wg_range){slot->sill + margin, INFINITY}, window_depth),
                         STOPS_ALL, WG_BY_WINDOW);
        else if (slot->fill != WG_FILL_WALL)
            add_way_in(space, slot);
    }
    for (size_t i = 0; i < interior->stairs.count; i++) {
        const wg_room_stairs *stairs = &interior->stairs.items[i];
        wg_vec3 out = wg_turned((wg_vec3){0, 0, space->room->kit->module / 2}, stairs->heading);
        add_way_in(space, &(wg_wall_slot){
                              WG_FILL_OPEN, (stairs->square.min_x + stairs->square.max_x) / 2 + out.x,
                              (stairs->square.min_z + stairs->square.max_z) / 2 + out.z, stairs->heading, 0});
    }
}

/* Here a side still runs along the grid's line, from one module's end to another's. */
static void join_side(wg_space *space, const wg_wall_slot *slot)
{
    double half = space->room->kit->module / 2;
    wg_vec3 at = wg_turned((wg_vec3){slot->x, 0, slot->z}, -slot->heading);
    for (size_t i = space->sides.count; i-- > 0;) {
        wg_room_side *side = &space->sides.items[i];
        if (side->heading == slot->heading && fabs(side->z - at.z) < half &&
            at.x > side->ends[0] - 2 * half && at.x < side->ends[1] + 2 * half) {
            side->ends[0] = wg_min(side->ends[0], at.x - half);
            side->ends[1] = wg_max(side->ends[1], at.x + half);
            return;
        }
    }
    space->sides.items[space->sides.count++] =
        (wg_room_side){slot->heading, at.z, {at.x - half, at.x + half}, {false, false}};
}

static void add_wall(wg_space *space, wg_room_side *side)
{
    double half = space->room->kit->module / 2, face = space->room->kit->wall_thickness / 2;
    wg_volume wall = wg_box_turned(
        (wg_volume){{side->ends[0] - face, 0, side->z - face}, {side->ends[1] + face, 0, side->z + face}},
        side->heading);
    add_fixture(space, wg_volume_rect(&wall));
    for (int end = 0; end < 2; end++) {
        double outward = end ? 1 : -1;
        wg_vec3 beyond =
            wg_turned((wg_vec3){side->ends[end] + outward * half, 0, side->z + half}, side->heading);
        side->corners[end] = !is_inside(space, beyond.x, beyond.z);
        side->ends[end] -= side->corners[end] ? outward * face : 0;
    }
    side->z += face;
}

bool wg_space_begin(wg_space *space, const wg_room *room, wg_arena *arena)
{
    *space = (wg_space){.room = room, .arena = arena, .walkways.arena = arena};
    const wg_interior *interior = &space->interior;
    if (!wg_room_interior(room, arena, &space->interior) ||
        !(space->sides.items = WG_ARRAY(arena, wg_room_side, interior->walls.count)))
        return false;
    add_openings(space);
    for (size_t i = 0; i < interior->walls.count; i++)
        join_side(space, &interior->walls.items[i]);
    for (size_t i = 0; i < space->sides.count; i++)
        add_wall(space, &space->sides.items[i]);
    for (size_t i = 0; i < interior->stairs.count; i++)
        add_fixture(space, interior->stairs.items[i].square);
    for (size_t i = 0; i < interior->pillars.count; i++)
        add_fixture(space, interior->pillars.items[i]);
    return !arena->failed;
}

bool wg_space_is_full(const wg_space *space)
{
    return space->parts.count >= WG_MAX_ROOM_FEATURES || space->comparisons >= MOST_COMPARISONS ||
           space->arena->failed;
}

static inline wg_volume box_at(wg_volume box, wg_anchor anchor)
{
    return wg_box_moved(wg_box_turned(box, anchor.heading), anchor.at);
}

static wg_part part_at(const wg_part *part, wg_anchor anchor)
{
    wg_part placed = *part;
    placed.box = box_at(part->box, anchor);
    placed.item.position = wg_vec3_add(anchor.at, wg_turned(part->item.position, anchor.heading));
    placed.item.rotation = wg_quat_mul(wg_quarter_turns(anchor.heading), part->item.rotation);
    return placed;
}

wg_group_item wg_part_in_world(const wg_plan *plan, const wg_part *part)
{
    wg_group_item item = part->item;
    wg_vec3 at = wg_plan_to_world(plan, item.position);
    item.position = (wg_vec3){wg_snap(at.x), wg_snap(at.y), wg_snap(at.z)};
    item.rotation = wg_plan_rotation(plan, item.rotation);
    return item;
}

static wg_solid solid_in_world(const wg_plan *plan, const wg_part *part)
{
    wg_group_item item = wg_part_in_world(plan, part);
    return wg_solid_posed(part->product->solid, part->rule->surface, item.position, item.rotation,
                          item.scale);
}

/* Their boxes overlap, but one that is round or askew may yet pass the other. */
static bool passes_by(wg_space *space, const wg_part *part, wg_anchor anchor, const wg_part *other)
{
    if (!part->product->solid || (part->fills_box && other->fills_box))
        return false;
    space->comparisons += 100;
    wg_part placed = part_at(part, anchor);
    wg_solid a = solid_in_world(space->room->plan, &placed), b = solid_in_world(space->room->plan, other);
    return !wg_solids_intersect(&a, &b);
}

static inline bool boxes_overlap(const wg_volume *a, const wg_volume *b)
{
    return (a->min.x < b->max.x) & (b->min.x < a->max.x) & (a->min.z < b->max.z) & (b->min.z < a->max.z) &&
           a->min.y < b->max.y && b->min.y < a->max.y;
}

/* `part` is NULL for the floor in front of a thing. */
static wg_filter find_obstacle(wg_space *space, const wg_part *part, wg_volume box, unsigned kind,
                               wg_fitting *fitting)
{
    space->comparisons += space->obstacles.count;
    const obstacle *end = space->obstacles.items + space->obstacles.count;
    for (const obstacle *other = space->obstacles.items; other < end; other++) {
        if (!boxes_overlap(&box, &other->box) || !(other->stops & kind) ||
            (part && other->filter == WG_BY_SOLID &&
             passes_by(space, part, fitting->anchor, &space->parts.items[other->part])))
            continue;
        fitting->skip = wg_box_turned(other->box, -fitting->sliding).max.z -
                        wg_box_turned(box, -fitting->sliding).min.z + WG_FLUSH - margin;
        return other->filter;
    }
    return WG_PASSED;
}

static wg_filter check_part(wg_space *space, const wg_part *part, wg_fitting *fitting)
{
    const wg_interior *interior = &space->interior;
    const wg_rule *rule = part->rule;
    wg_volume box = box_at(part->box, fitting->anchor);
    bool solid = part->product->solid;
    if (solid &&
        ((rule->surface != WG_ON_FLOOR && box.min.y < interior->floor_y - 1e-4) ||
         (rule->surface != WG_ON_CEILING && interior->has_ceiling && box.max.y > interior->ceiling_y + 1e-4)))
        return WG_BY_WALL;
    if (!is_inside(space, (box.min.x + box.max.x) / 2, (box.min.z + box.max.z) / 2))
        return WG_BY_WALL;
    unsigned kind = solid                               ? STOPS_SOLID | (fitting->polite ? STOPS_POLITE : 0)
                    : rule->on_occupied == WG_ALONGSIDE ? STOPS_LOOSE
                                                        : STOPS_SIZELESS;
    return find_obstacle(space, part, box, kind, fitting);
}

static wg_volume front_of(const wg_thing *thing, wg_anchor anchor)
{
    wg_volume all = thing->bounds;
    return box_at((wg_volume){{all.min.x + WG_FLUSH, 0, all.max.z},
                              {all.max.x - WG_FLUSH, 0.5, all.max.z + front_depth}},
                  anchor);
}

/* As a computer is on its desk. */
static bool is_over_the_last(const wg_thing *thing, size_t index)
{
    if (index == 0 || !thing->parts[index - 1].product->solid)
        return false;
    const wg_volume *own = &thing->parts[index].box, *last = &thing->parts[index - 1].box;
    return own->min.y >= last->min.y && own->min.x >= last->min.x && own->max.x <= last->max.x &&
           own->min.z >= last->min.z && own->max.z <= last->max.z;
}

static bool leaves_walkways(wg_space *space, const wg_thing *thing, wg_anchor anchor)
{
    size_t before = space->walkways.obstacles.count;
    /* What stands on something else is no more in the way than that. */
    for (size_t i = 0; i < thing->count && thing->rule->on_top_of.count == 0; i++) {
        wg_volume box = box_at(thing->parts[i].box, anchor);
        if (!thing->parts[i].product->solid || box.min.y >= space->interior.floor_y + headroom ||
            is_over_the_last(thing, i))
            continue;
        space->comparisons += space->walkways.obstacles.count;
        if (!wg_walkways_add(&space->walkways, wg_volume_rect(&box), space->room->kit->walkway + WG_FLUSH)) {
            wg_walkways_undo(&space->walkways, before);
            return false;
        }
    }
    return true;
}

static void add_part(wg_space *space, wg_part part)
{
    if (!WG_RESERVE_ONE(space->arena, space->parts, space->part_capacity))
        return;
    if (part.product->solid)
        add_obstacle(space, part.box, STOPS_SOLID | STOPS_SIZELESS | STOPS_FRONT, WG_BY_SOLID);
    else
        add_obstacle(space, part.box, STOPS_SIZELESS, WG_BY_OCCUPIED);
    space->parts.items[space->parts.count++] = part;
}

wg_filter wg_space_fit(wg_space *space, const wg_thing *thing, wg_fitting *fitting)
{
    fitting->skip = 0;
    for (size_t i = 0; i < thing->count; i++) {
        wg_filter fate = check_part(space, &thing->parts[i], fitting);
        if (fate != WG_PASSED)
            return fate;
    }
    if (fitting->needs_front && fitting->polite &&
        find_obstacle(space, NULL, front_of(thing, fitting->anchor), STOPS_FRONT, fitting) != WG_PASSED)
        return WG_BY_WALKWAY;
    if (!leaves_walkways(space, thing, fitting->anchor))
        return WG_BY_WALKWAY;
    for (size_t i = 0; i < thing->count; i++)
        add_part(space, part_at(&thing->parts[i], fitting->anchor));
    if (fitting->needs_front)
        add_obstacle(space, front_of(thing, fitting->anchor), STOPS_POLITE, WG_BY_WALKWAY);
    return space->arena->failed ? WG_BY_CROWD : WG_PASSED;
}
