#include "server/gen/furnish/stations.h"

#include "server/gen/furnish/growing.h"

typedef struct listing {
    const wg_space *space;
    const wg_rule *rule;
    int wanted;
    wg_stations *stations;
} listing;

static void add(const listing *l, wg_station station)
{
    wg_stations *stations = l->stations;
    if (WG_RESERVE_ONE(l->space->arena, stations->list, stations->capacity))
        stations->list.items[stations->list.count++] = station;
}

static int rows_in(double length, double step)
{
    return wg_round(wg_clamp(length / step, 1, WG_MAX_ROOM_ROWS));
}

static bool is_partner(const wg_rule *rule, const wg_part *part)
{
    for (size_t i = 0; part->leads && i < rule->near.count; i++)
        if (rule->near.items[i].rule == part->rule)
            return true;
    return false;
}

/* Within a zone, its rules go by their short names too. */
static bool is_name_of(const wg_rule *rule, const char *name, const wg_rule *from)
{
    return strcmp(name, rule->name) == 0 ||
           (rule->zone && rule->zone == from->zone && strcmp(name, strchr(rule->name, '.') + 1) == 0);
}

/* A rule's name stands for the first member of its group, as the table among its chairs. */
static bool is_support(const wg_rule *rule, const wg_part *part)
{
    for (size_t i = 0; part->product->solid && part->rule != rule && i < rule->on_top_of.count; i++)
        if (strcmp(rule->on_top_of.items[i], part->product->asset) == 0 ||
            (part->leads && is_name_of(part->rule, rule->on_top_of.items[i], rule)))
            return wg_quat_rotate(part->item.rotation, WG_UP).y > 1 - 1e-9;
    return false;
}

static void list_supports(const listing *l)
{
    for (size_t i = 0; i < l->space->parts.count; i++) {
        int tries = is_support(l->rule, &l->space->parts.items[i]) ? l->rule->per_cell : 0;
        while (tries-- > 0)
            add(l, (wg_station){.kind = WG_ON_A_PART, .part = i});
    }
}

/* The front of each partner, then the back of each, and then their sides. */
static void list_sides_of_partners(const listing *l)
{
    static const int headings[] = {0, 2, 1, 3};
    for (int turn = 0; turn < 4 && (l->wanted > 0 || turn < l->rule->per_cell); turn++)
        for (size_t i = 0; i < l->space->parts.count; i++)
            if (is_partner(l->rule, &l->space->parts.items[i]))
                add(l, (wg_station){.kind = WG_FACING_A_PART, .heading = headings[turn], .part = i});
    l->stations->preferred = l->stations->list.count;
}

static wg_station by_wall(const wg_room_side *side, double x, int edge, double reach)
{
    return (wg_station){WG_AGAINST_A_WALL, side->heading, x, side->z, edge, {reach, 0}, 0};
}

/* Flush with each partner that has its back to a wall, as a nightstand is with its bed. */
static void list_rows_with_partners(const listing *l)
{
    const wg_space *space = l->space;
    for (const wg_part *part = space->parts.items; part < space->parts.items + space->parts.count; part++) {
        if (!is_partner(l->rule, part))
            continue;
        wg_vec3 front = wg_quat_rotate(part->item.rotation, (wg_vec3){0, 0, 1});
        for (size_t i = 0; i < space->sides.count; i++) {
            const wg_room_side *side = &space->sides.items[i];
            wg_volume box = wg_box_turned(part->box, -side->heading);
            if (fabs(box.min.z - side->z) > 0.1 || wg_turned(front, -side->heading).z < 0.5)
                continue;
            if (l->rule->surface == WG_ON_WALL)
                add(l, by_wall(side, (box.min.x + box.max.x) / 2, 0, 0));
            add(l, by_wall(side, box.max.x, -1, 0));
            add(l, by_wall(side, box.min.x, 1, 0));
        }
    }
    l->stations->preferred = l->stations->list.count;
}

static void list_along_walls(const listing *l, double step)
{
    double face = l->space->room->kit->wall_thickness / 2;
    for (size_t i = 0; i < l->space->sides.count; i++) {
        const wg_room_side *side = &l->space->sides.items[i];
        double start = side->ends[0] - side->corners[0] * face;
        double length = side->ends[1] + side->corners[1] * face - start;
        int count = rows_in(length, step);
        for (int at = 0; at < count; at++)
            add(l, by_wall(side, start + (at + 0.5) * length / count, 0, length / count / 2));
    }
}

/* A corner is listed for each of its walls, if a thing has to be fitted in somehow. */
static void list_corners(const listing *l)
{
    for (size_t i = 0; i < l->space->sides.count; i++) {
        const wg_room_side *side = &l->space->sides.items[i];
        if (side->corners[0])
            add(l, by_wall(side, side->ends[0], -1, 0));
        if (side->corners[1] && (l->wanted > 0 || l->rule->surface == WG_ON_WALL))
            add(l, by_wall(side, side->ends[1], 1, 0));
    }
}

/* Things lie along the longer side of the box. `play` is the share of its tile in which each may move. */
static void list_tiles(const listing *l, const wg_rect *box, int columns, int rows, double play)
{
    double width = (box->max_x - box->min_x) / columns, depth = (box->max_z - box->min_z) / rows;
    int heading = depth * rows > width * columns;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            wg_vec3 at = {box->min_x + (column + 0.5) * width, 0, box->min_z + (row + 0.5) * depth};
            at = wg_turned(at, -heading);
            add(l, (wg_station){WG_IN_THE_OPEN,
                                heading,
                                at.x,
                                at.z,
                                0,
                                {(heading ? depth : width) * play / 2, (heading ? width : depth) * play / 2},
                                0});
        }
    }
}

static void list_grid(const listing *l, double step, double play)
{
    for (size_t i = 0; i < l->space->interior.boxes.count; i++) {
        const wg_rect *box = &l->space->interior.boxes.items[i];
        list_tiles(l, box, rows_in(box->max_x - box->min_x, step), rows_in(box->max_z - box->min_z, step),
                   play);
    }
}

static const wg_rect *largest_box(const wg_interior *interior)
{
    const wg_rect *largest = interior->boxes.items;
    for (const wg_rect *box = largest + 1; box < interior->boxes.items + interior->boxes.count; box++)
        if ((box->max_x - box->min_x) * (box->max_z - box->min_z) >
            (largest->max_x - largest->min_x) * (largest->max_z - largest->min_z))
            largest = box;
    return largest;
}

/* Of the grids that have enough places, the one with the fewest to spare and the squarest tiles. */
static void list_grid_of_wanted(const listing *l)
{
    const wg_rect *box = largest_box(&l->space->interior);
    int best = 1;
    double least = INFINITY;
    for (int columns = 1; columns <= l->wanted; columns++) {
        int rows = (l->wanted + columns - 1) / columns;
        double shape = (box->max_x - box->min_x) / columns / ((box->max_z - box->min_z) / rows);
        double flaws = wg_max(shape, 1 / shape) + 2 * (columns * rows - l->wanted);
        best = flaws < least ? columns : best;
        least = wg_min(least, flaws);
    }
    list_tiles(l, box, best, (l->wanted + best - 1) / best, 1);
}

/* A prefab has its front toward the first door. */
static void list_center(const listing *l)
{
    const wg_interior *interior = &l->space->interior;
    list_tiles(l, largest_box(interior), 1, 1, l->rule->thing.prefab ? 1 : 0.5);
    if (!l->rule->thing.prefab || interior->doors.count == 0 || l->stations->list.count == 0)
        return;
    wg_station *center = l->stations->list.items;
    *center = wg_station_turned(*center, interior->doors.items[0].heading + 2 - center->heading);
}

wg_station wg_station_turned(wg_station station, int quarters)
{
    wg_vec3 at = wg_turned((wg_vec3){station.x, 0, station.z}, -quarters);
    return (wg_station){station.kind,
                        (station.heading + quarters) & 3,
                        at.x,
                        at.z,
                        0,
                        {station.reach[quarters & 1], station.reach[~quarters & 1]},
                        0};
}

static void list_in_the_open(const listing *l)
{
    const wg_rule *rule = l->rule;
    double module = l->space->room->kit->module;
    if (rule->placement == WG_AT_CENTER)
        list_center(l);
    else if (rule->placement == WG_ANYWHERE)
        list_grid(l, module, 1);
    else if (rule->step == 0 && l->wanted > 0)
        list_grid_of_wanted(l);
    else /* A lamp moves aside for a pillar, but a row of desks stays nearly straight. */
        list_grid(l, rule->step > 0 ? rule->step : 2 * module,
                  l->wanted > 0 || rule->surface == WG_ON_CEILING ? 1 : 0.2);
}

void wg_find_stations(const wg_space *space, const wg_rule *rule, int wanted, wg_stations *stations)
{
    listing l = {space, rule, wanted, stations};
    stations->list.count = stations->preferred = 0;
    bool partnered = wanted > 0 && rule->near.count > 0;
    if (rule->on_top_of.count > 0) {
        list_supports(&l);
    } else if (rule->placement == WG_FACING) {
        list_sides_of_partners(&l);
    } else if (rule->placement == WG_IN_CORNER) {
        list_corners(&l);
    } else if (rule->placement == WG_AT_WALL || rule->surface == WG_ON_WALL) {
        if (partnered && rule->placement != WG_AT_CENTER)
            list_rows_with_partners(&l);
        list_along_walls(&l, rule->placement == WG_AT_CENTER ? INFINITY
                             : rule->step > 0                ? rule->step
                                                             : space->room->kit->module);
    } else {
        if (partnered && rule->placement == WG_ANYWHERE && rule->surface == WG_ON_FLOOR)
            list_sides_of_partners(&l);
        list_in_the_open(&l);
    }
}
