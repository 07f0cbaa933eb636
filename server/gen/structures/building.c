#include "server/gen/structures/building.h"

#include "server/gen/structures/roof.h"
#include "server/gen/structures/windows.h"

#include <assert.h>
#include <string.h>

enum { DRAW_FOOTPRINT = WG_DRAW_BUILDING_SIZE + 1, DRAW_DOORS, DRAW_ROOMS, DRAW_WINDOWS, DRAW_VARIANTS };

/* The stairwell and the squares beside it stay in one room, so that it can be walked round and no door opens
 * into it. */
enum { STAIR_HALL = 2 };

static const wg_stairwell back_corner = {0, 0, 0};

typedef struct layout {
    wg_building *building;
    wg_plan *plan;
    const wg_building_spec *spec;
    const wg_style *style;
    wg_arena *arena;
    wg_squares blocks[WG_MAX_BLOCKS]; /* the body, along the back, and the wings that run forward from it */
    size_t block_count;
    int room_count;
} layout;

static wg_footprint choose_footprint(const wg_style *style, wg_dice *dice)
{
    unsigned left = style->footprints;
    for (int skip = wg_throw_between(dice, 0, __builtin_popcount(left) - 1); skip > 0; skip--)
        left &= left - 1;
    return (wg_footprint)__builtin_ctz(left);
}

static void shape_footprint(layout *l, wg_dice dice)
{
    int width = l->plan->columns;
    int depth = l->plan->rows;
    wg_footprint footprint = choose_footprint(l->style, &dice);
    int body = footprint == WG_RECTANGLE
                   ? depth
                   : wg_throw_between(&dice, depth < 6 ? 2 : depth / 3 + 1, depth * 2 / 3);
    l->blocks[l->block_count++] = (wg_squares){0, 0, width, body};
    if (footprint == WG_L_SHAPE) {
        int wing = wg_throw_between(&dice, (width + 2) / 3, width * 2 / 3);
        l->blocks[l->block_count++] =
            (wg_squares){wg_throw_chance(&dice, 0.5) ? 0 : width - wing, body, wing, depth - body};
    } else if (footprint == WG_U_SHAPE) {
        int wing = wg_throw_between(&dice, (width + 3) / 4, (2 * width) / 5);
        l->blocks[l->block_count++] = (wg_squares){0, body, wing, depth - body};
        l->blocks[l->block_count++] = (wg_squares){width - wing, body, wing, depth - body};
    }
    for (const wg_squares *block = l->blocks; block < l->blocks + l->block_count; block++)
        for (int row = block->row; row < block->row + block->rows; row++)
            memset(l->plan->squares + row * width + block->column, 1, (size_t)block->columns);
}

/* A wall of `length` edges with one door in it. Walls follow the grid's lines, so each meets others between
 * slots. */
static void build_inner_wall(const layout *l, wg_dice *dice, int storey, int across, int column, int row,
                             int length)
{
    int door = wg_throw_between(dice, 0, length - 1);
    for (int i = 0; i < length; i++)
        *wg_plan_edge(l->plan, storey, across, column + (across == WG_ACROSS_Z) * i,
                      row + (across == WG_ACROSS_X) * i) = i == door ? WG_INNER_DOOR : WG_INNER_WALL;
}

static void add_part(const layout *l, int storey, wg_squares squares)
{
    wg_plan_add_part(l->plan, (wg_room_part){storey, l->room_count, squares, false}, l->arena);
}

/* Every cut gets a door, so the two sides are joined, and so in the end are all rooms. */
static void divide(layout *l, wg_dice *dice, int storey, wg_squares room)
{
    int least = (int)l->style->room_size.min;
    bool has_stairs = wg_stairwell_at(l->plan, room.column, room.row);
    int first = has_stairs && least < STAIR_HALL ? STAIR_HALL : least;
    bool across_x = room.columns == room.rows ? wg_throw_chance(dice, 0.5) : room.columns > room.rows;
    int length = across_x ? room.columns : room.rows;
    if (length < first + least || (length <= l->style->room_size.max && wg_throw_chance(dice, 0.5))) {
        add_part(l, storey, room);
        l->room_count++;
        return;
    }
    int cut = wg_throw_between(dice, first, length - least);
    wg_squares high = across_x ? (wg_squares){room.column + cut, room.row, length - cut, room.rows}
                               : (wg_squares){room.column, room.row + cut, room.columns, length - cut};
    *(across_x ? &room.columns : &room.rows) = cut;
    build_inner_wall(l, dice, storey, across_x ? WG_ACROSS_X : WG_ACROSS_Z, high.column, high.row,
                     across_x ? high.rows : high.columns);
    divide(l, dice, storey, room);
    divide(l, dice, storey, high);
}

static void make_rooms(layout *l, wg_dice dice)
{
    bool divided = wg_kit_has(&l->style->kit, WG_INNER_WALL);
    for (int storey = 0; storey < l->plan->storeys; storey++) {
        for (const wg_squares *block = l->blocks; block < l->blocks + l->block_count; block++) {
            if (divided && block > l->blocks)
                build_inner_wall(l, &dice, storey, WG_ACROSS_Z, block->column, block->row, block->columns);
            if (divided)
                divide(l, &dice, storey, *block);
            else
                add_part(l, storey, *block);
        }
        l->room_count += !divided;
    }
}

/* By heading: the step out through a facade. The step along it, to the right, is that of the next heading. */
static const int steps[5][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}};

static bool has_outer_wall(const wg_plan *plan, int heading, int column, int row)
{
    return wg_plan_square(plan, 0, column, row) &&
           !wg_plan_square(plan, 0, column + steps[heading][0], row + steps[heading][1]);
}

/* It starts at its leftmost square, and has no length yet. */
static void add_facade(layout *l, wg_facade facade)
{
    const int *along = steps[facade.heading + 1];
    while (has_outer_wall(l->plan, facade.heading, facade.column + facade.length * along[0],
                          facade.row + facade.length * along[1]))
        facade.length++;
    size_t size = (size_t)facade.length * (size_t)l->plan->storeys;
    if (!(facade.slots = WG_ARRAY(l->arena, uint8_t, size)))
        return;
    memset(facade.slots, WG_WALL, size);
    assert(l->building->facade_count < WG_MAX_FACADES);
    l->building->facades[l->building->facade_count++] = facade;
}

static void find_facades(layout *l)
{
    const wg_plan *plan = l->plan;
    for (int heading = 0; heading < 4; heading++) {
        const int *along = steps[heading + 1];
        for (int row = 0; row < plan->rows; row++)
            for (int column = 0; column < plan->columns; column++)
                if (has_outer_wall(plan, heading, column, row) &&
                    !has_outer_wall(plan, heading, column - along[0], row - along[1]))
                    add_facade(l, (wg_facade){.heading = heading, .column = column, .row = row});
    }
}

/* Lower is better: for the first door the place that is asked for, or the front; then any other slot between
 * corners, and only then a corner. */
enum { AS_ASKED, AT_FRONT, BETWEEN_CORNERS, IN_CORNER, UNFIT };

static int door_rank(const layout *l, const wg_facade *facade, int slot, bool first_door)
{
    const int *along = steps[facade->heading + 1];
    bool stairwell =
        wg_stairwell_at(l->plan, facade->column + slot * along[0], facade->row + slot * along[1]);
    if (stairwell || facade->slots[slot] == WG_DOOR)
        return UNFIT;
    if (first_door && l->spec->has_door_column && facade->heading == 0 &&
        facade->column + slot == l->spec->door_column)
        return AS_ASKED;
    if (slot == 0 || slot == facade->length - 1)
        return IN_CORNER;
    return first_door && facade->heading == 0 ? AT_FRONT : BETWEEN_CORNERS;
}

static void place_doors(const layout *l, wg_dice dice)
{
    const wg_building *building = l->building;
    int count = wg_throw_count(&dice, l->style->doors);
    for (int door = 0; door < count; door++) {
        uint8_t *best[4 * 2 * WG_MAX_BUILDING_SIDE];
        int best_count = 0;
        int best_rank = IN_CORNER;
        for (const wg_facade *facade = building->facades; facade < building->facades + building->facade_count;
             facade++) {
            for (int slot = 0; slot < facade->length; slot++) {
                int rank = door_rank(l, facade, slot, door == 0);
                if (rank < best_rank)
                    best_count = 0;
                if (rank <= best_rank)
                    best[best_count++] = &facade->slots[slot];
                if (rank < best_rank)
                    best_rank = rank;
            }
        }
        if (best_count > 0)
            *best[wg_throw_between(&dice, 0, best_count - 1)] = WG_DOOR;
    }
}

static void build_facade(const wg_plan *plan, const wg_facade *facade)
{
    const int *out = steps[facade->heading];
    const int *along = steps[facade->heading + 1];
    for (int storey = 0; storey < plan->storeys; storey++)
        for (int slot = 0; slot < facade->length; slot++)
            *wg_plan_edge(plan, storey, out[0] ? WG_ACROSS_X : WG_ACROSS_Z,
                          facade->column + slot * along[0] + (out[0] > 0),
                          facade->row + slot * along[1] + (out[1] > 0)) =
                facade->slots[storey * facade->length + slot];
}

wg_building *wg_building_lay_out(const wg_building_spec *spec, wg_arena *arena)
{
    assert(spec->width <= WG_MAX_BUILDING_SIDE && spec->depth <= WG_MAX_BUILDING_SIDE);
    assert(spec->storeys >= 1 && spec->storeys <= WG_MAX_STOREYS);
    assert(wg_min(spec->width, spec->depth) >= wg_style_least_side(spec->style, spec->storeys));
    const wg_style *style = spec->style;
    wg_building *building = WG_ZEROED(arena, wg_building, 1);
    if (!building)
        return NULL;
    building->kit = &style->kit;
    building->plan = (wg_plan){
        .kits = &building->kit,
        .is_building = true,
        .stairwells = {&back_corner, wg_style_has_stairs(style, spec->storeys)},
        .columns = spec->width,
        .rows = spec->depth,
        .storeys = spec->storeys,
        .seed = wg_hash_number(spec->seed, DRAW_VARIANTS),
    };
    if (!wg_plan_clear(&building->plan, arena))
        return NULL;
    layout l = {.building = building, .plan = &building->plan, .spec = spec, .style = style, .arena = arena};
    shape_footprint(&l, wg_dice_for(spec->seed, DRAW_FOOTPRINT));
    if (style->kit.roof.shape != WG_FLAT) {
        wg_roof_lay_out(style->kit.roof.shape, l.blocks, l.block_count, building->spans);
        building->plan.roof.items = building->spans;
        building->plan.roof.count = l.block_count;
    }
    make_rooms(&l, wg_dice_for(spec->seed, DRAW_ROOMS));
    find_facades(&l);
    place_doors(&l, wg_dice_for(spec->seed, DRAW_DOORS));
    for (size_t i = 0; i < building->facade_count; i++) {
        const wg_facade *facade = &building->facades[i];
        wg_place_windows(&style->windows, wg_dice_for(wg_hash_number(spec->seed, DRAW_WINDOWS), i),
                         facade->slots, facade->length, spec->storeys);
        build_facade(l.plan, facade);
    }
    return arena->failed ? NULL : building;
}

const wg_building *wg_building_on_site(const wg_site *site, wg_arena *arena)
{
    wg_building *building = wg_building_lay_out(&site->spec, arena);
    if (!building)
        return NULL;
    wg_plan *plan = &building->plan;
    wg_plan_face(plan, site->walls.front);
    const wg_rect *rect = &site->footprint;
    wg_xz corner = {plan->heading >= 2 ? rect->max_x : rect->min_x,
                    plan->heading == 1 || plan->heading == 2 ? rect->max_z : rect->min_z};
    if (plan->is_askew)
        corner =
            wg_turned_rect_to_world(&site->walls, (wg_xz){-site->walls.half_width, -site->walls.half_depth});
    plan->origin = (wg_vec3){corner.x, site->y, corner.z};
    return building;
}
