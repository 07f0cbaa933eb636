#include "server/gen/structures/room.h"

#include "proto/base/hash.h"
#include "server/gen/structures/room_types.h"
#include "server/gen/terrain/land.h"

#include <stdio.h>

static bool has_square(const wg_room *room, int column, int row)
{
    for (size_t i = 0; i < room->parts.count; i++)
        if (wg_squares_hold(room->parts.items[i].squares, column, row))
            return true;
    return false;
}

/* One module along a side of a rectangle of squares. */
typedef struct rim {
    int heading;     /* inward */
    int column, row; /* the square inside it */
    int out_column, out_row;
    wg_kind kind; /* of the piece there, or 0 */
} rim;

static int rim_length(wg_squares s)
{
    return 2 * (s.columns + s.rows);
}

static rim rim_at(const wg_room *room, wg_squares s, int index)
{
    bool high = index >= s.columns + s.rows;
    index -= high * (s.columns + s.rows);
    bool across_x = index >= s.columns;
    int column = s.column + (across_x ? high * (s.columns - 1) : index);
    int row = s.row + (across_x ? index - s.columns : high * (s.rows - 1));
    int out = high ? 1 : -1;
    uint8_t edge = *wg_plan_edge(room->plan, room->storey, across_x ? WG_ACROSS_X : WG_ACROSS_Z,
                                 column + (across_x && high), row + (!across_x && high));
    return (rim){across_x + 2 * high, column, row, column + across_x * out, row + !across_x * out,
                 wg_edge_kind(edge)};
}

static wg_wall_fill fill_of(wg_kind kind)
{
    return kind == WG_DOOR || kind == WG_INNER_DOOR ? WG_FILL_DOOR
           : kind == WG_WINDOW                      ? WG_FILL_WINDOW
           : kind == 0                              ? WG_FILL_OPEN
                                                    : WG_FILL_WALL;
}

static void measure(wg_room *room)
{
    const wg_plan *plan = room->plan;
    for (size_t i = 0; i < room->parts.count; i++) {
        wg_squares s = room->parts.items[i].squares;
        wg_rect bounds = wg_plan_rect_to_world(plan, wg_squares_rect(s, room->kit->module));
        room->world_bounds = i > 0 ? wg_rect_union(&room->world_bounds, &bounds) : bounds;
        room->area += s.columns * s.rows * room->kit->module * room->kit->module;
        for (int at = 0; at < rim_length(s); at++) {
            wg_kind kind = rim_at(room, s, at).kind;
            room->doors += fill_of(kind) == WG_FILL_DOOR;
            room->outside_doors += plan->is_building && kind == WG_DOOR;
        }
    }
    for (size_t i = 0; i < plan->stairwells.count; i++)
        room->stairs += has_square(room, plan->stairwells.items[i].column, plan->stairwells.items[i].row);
}

/* A building is laid out with no corridors, but a room that is one module wide and leads on is one. */
static bool is_corridor(const wg_room *room)
{
    wg_squares s = room->parts.items[0].squares;
    return room->parts.items[0].corridor ||
           (room->plan->is_building && room->parts.count == 1 && (s.columns == 1) != (s.rows == 1) &&
            room->doors > room->outside_doors + 1);
}

/* The heaviest biome at the room's middle, or WG_ANY_BIOME if that makes no difference. */
static int biome_of(const wg_room *room, const wg_generator *generator)
{
    bool matters = false;
    for (size_t i = 0; generator && i < room->kit->room_types.count; i++)
        matters |= !wg_biome_set_is_all(&room->kit->room_types.items[i].biomes);
    double x = (room->world_bounds.min_x + room->world_bounds.max_x) / 2;
    double z = (room->world_bounds.min_z + room->world_bounds.max_z) / 2;
    wg_ground land;
    return matters && wg_land_sample(generator, &(wg_grid){&x, &z, 1, 1}, &land) ? land.biome_ids[0]
                                                                                 : WG_ANY_BIOME;
}

static void choose_types(wg_room_list rooms, const wg_generator *generator, wg_arena *arena)
{
    const wg_plan *plan = rooms.items[0].plan;
    wg_room_facts *facts = WG_ARRAY(arena, wg_room_facts, rooms.count);
    if (!facts)
        return;
    for (size_t i = 0; i < rooms.count; i++) {
        const wg_room *room = &rooms.items[i];
        facts[i] = (wg_room_facts){room->kit,
                                   room->seed,
                                   room->area,
                                   room->storey,
                                   room->doors,
                                   room->outside_doors,
                                   room->stairs,
                                   biome_of(room, generator),
                                   !plan->is_building && room->stairs > 0,
                                   is_corridor(room) ? &wg_corridor : NULL};
    }
    /* A building is dealt as a whole, and endless rooms a storey at a time. */
    for (size_t first = 0, end = 0; first < rooms.count; first = end) {
        while (end < rooms.count && (plan->is_building || facts[end].storey == facts[first].storey))
            end++;
        wg_deal_room_types(facts + first, end - first, arena);
    }
    for (size_t i = 0; i < rooms.count; i++)
        rooms.items[i].type = facts[i].type;
}

wg_room_list wg_plan_rooms(const wg_plan *plan, const wg_generator *generator, wg_arena *arena)
{
    const wg_room_part *parts = plan->parts.items;
    wg_room_list rooms = {WG_ARRAY(arena, wg_room, plan->parts.count), 0};
    for (size_t first = 0, end = 0; rooms.items && first < plan->parts.count; first = end) {
        while (end < plan->parts.count && parts[end].room == parts[first].room)
            end++;
        int storey = parts[first].storey;
        wg_squares s = parts[first].squares;
        wg_room *room = &rooms.items[rooms.count++];
        *room = (wg_room){
            .plan = plan,
            .kit = plan->kits[wg_plan_square(plan, storey, s.column, s.row) - 1],
            .storey = storey,
            .seed = wg_hash_number(wg_hash_text(plan->seed, "room"), wg_pair(s.column | storey << 16, s.row)),
            .parts = {parts + first, end - first},
        };
        measure(room);
    }
    if (rooms.count > 0)
        choose_types(rooms, generator, arena);
    return rooms;
}

const char *wg_room_id(const wg_room *room, char text[WG_ROOM_ID_SIZE])
{
    /* The middles of two squares are a module apart, so at any angle they differ on a grid of half modules.
     */
    double module = room->kit->module;
    wg_squares s = room->parts.items[0].squares;
    wg_vec3 middle =
        wg_plan_to_world(room->plan, (wg_vec3){(s.column + 0.5) * module, 0, (s.row + 0.5) * module});
    snprintf(text, WG_ROOM_ID_SIZE, "%s/%d/%d/%d", room->kit->name, room->storey,
             wg_floor(middle.x * 2 / module + 0.25), wg_floor(middle.z * 2 / module + 0.25));
    return text;
}

static void list_walls(const wg_room *room, wg_squares s, wg_interior *interior)
{
    double module = room->kit->module;
    for (int at = 0; at < rim_length(s); at++) {
        rim r = rim_at(room, s, at);
        if (r.kind == 0 && has_square(room, r.out_column, r.out_row))
            continue;
        wg_wall_slot slot = {fill_of(r.kind), (r.column + r.out_column + 1) * module / 2,
                             (r.row + r.out_row + 1) * module / 2, r.heading,
                             r.kind == WG_WINDOW ? room->kit->sill_height : 0};
        interior->walls.items[interior->walls.count++] = slot;
        if (slot.fill == WG_FILL_DOOR || slot.fill == WG_FILL_OPEN)
            interior->doors.items[interior->doors.count++] = slot;
    }
}

static void list_stairs(const wg_room *room, wg_interior *interior)
{
    const wg_plan *plan = room->plan;
    for (size_t i = 0; i < plan->stairwells.count; i++) {
        const wg_stairwell *well = &plan->stairwells.items[i];
        if (has_square(room, well->column, well->row))
            interior->stairs.items[interior->stairs.count++] = (wg_room_stairs){
                wg_squares_rect((wg_squares){well->column, well->row, 1, 1}, room->kit->module),
                well->heading, room->storey + 1 < plan->storeys, room->storey > 0};
    }
}

static void list_pillars(const wg_room *room, wg_arena *arena, wg_interior *interior)
{
    const wg_plan *plan = room->plan;
    for (const wg_pillar *p = plan->pillars.items; p < plan->pillars.items + plan->pillars.count; p++) {
        if (p->storey != room->storey || !has_square(room, p->x / 2, p->z / 2))
            continue;
        wg_rect *all = wg_arena_grow(arena, interior->pillars.items, interior->pillars.count, sizeof *all);
        if (!all)
            return;
        all[interior->pillars.count++] = wg_pillar_rect(plan, p);
        interior->pillars.items = all;
    }
}

bool wg_room_interior(const wg_room *room, wg_arena *arena, wg_interior *interior)
{
    const wg_kit *kit = room->kit;
    size_t slots = 0;
    for (size_t i = 0; i < room->parts.count; i++)
        slots += (size_t)rim_length(room->parts.items[i].squares);
    *interior = (wg_interior){
        .floor_y = room->storey * kit->storey_height,
        .ceiling_y = (room->storey + 1) * kit->storey_height - kit->floor_thickness,
        .has_ceiling = wg_plan_has_ceiling(room->plan, kit, room->storey),
        .boxes.items = WG_ARRAY(arena, wg_rect, room->parts.count),
        .walls.items = WG_ARRAY(arena, wg_wall_slot, slots),
        .doors.items = WG_ARRAY(arena, wg_wall_slot, slots),
        .stairs.items = WG_ARRAY(arena, wg_room_stairs, (size_t)room->stairs),
    };
    if (arena->failed)
        return false;
    for (size_t i = 0; i < room->parts.count; i++) {
        wg_squares s = room->parts.items[i].squares;
        interior->boxes.items[interior->boxes.count++] = wg_squares_rect(s, kit->module);
        list_walls(room, s, interior);
    }
    list_stairs(room, interior);
    list_pillars(room, arena, interior);
    return !arena->failed;
}
