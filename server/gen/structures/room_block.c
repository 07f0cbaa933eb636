#include "server/gen/structures/room_block.h"

#include "server/gen/base/dice.h"
#include "server/gen/terrain/land.h"

#include <assert.h>
#include <stdlib.h>

enum { DRAW_CUTS, DRAW_JUNCTIONS };

typedef struct division {
    wg_block *block;
    wg_arena *arena;
    wg_dice dice;
    const wg_rooms *pattern;  /* whose sizes the whole block follows */
    const uint8_t *biome_ids; /* at the middle of each square; NULL if the biome makes no difference */
} division;

static uint8_t member_at(const division *d, int column, int row)
{
    const wg_joined_rooms *joined = d->block->joined;
    return joined
        ->member_of[d->biome_ids ? d->biome_ids[(row * joined->block_side + column) * WG_BIOMES_PER_SAMPLE]
                                 : 0];
}

static void add_room(division *d, wg_squares squares, bool corridor)
{
    wg_block *block = d->block;
    wg_block_room *rooms = wg_arena_grow(d->arena, block->rooms.items, block->rooms.count, sizeof *rooms);
    if (!rooms)
        return;
    for (int row = squares.row; row < squares.row + squares.rows; row++)
        for (int column = squares.column; column < squares.column + squares.columns; column++)
            block->room_at[row * block->joined->block_side + column] = (uint16_t)block->rooms.count;
    rooms[block->rooms.count] = (wg_block_room){
        squares, member_at(d, squares.column + squares.columns / 2, squares.row + squares.rows / 2), corridor,
        (int)block->rooms.count};
    block->rooms.items = rooms;
    block->rooms.count++;
}

/* One of the cuts that leave `gap` squares between two parts, each of which rooms can fill. 0 if there is
 * none. */
static int throw_cut(division *d, int length, int gap)
{
    int cuts[WG_MAX_BLOCK_SIDE];
    int count = 0;
    for (int cut = 1; cut + gap < length; cut++)
        if (wg_rooms_can_fill(d->pattern->size, cut) &&
            wg_rooms_can_fill(d->pattern->size, length - cut - gap))
            cuts[count++] = cut;
    return count ? cuts[wg_throw_between(&d->dice, 0, count - 1)] : 0;
}

static wg_squares slice(wg_squares whole, bool across_x, int from, int length)
{
    return across_x ? (wg_squares){whole.column + from, whole.row, length, whole.rows}
                    : (wg_squares){whole.column, whole.row + from, whole.columns, length};
}

static void divide(division *d, wg_squares part)
{
    wg_range size = d->pattern->size;
    bool across_x = part.columns == part.rows ? wg_throw_chance(&d->dice, 0.5) : part.columns > part.rows;
    int length = across_x ? part.columns : part.rows;
    int breadth = across_x ? part.rows : part.columns;
    int cut =
        breadth > size.max && wg_throw_chance(&d->dice, d->pattern->corridors) ? throw_cut(d, length, 1) : 0;
    int gap = cut > 0;
    if (cut == 0 && (length > size.max || wg_throw_chance(&d->dice, 0.2)))
        cut = throw_cut(d, length, 0);
    if (cut == 0) {
        add_room(d, part, false);
        return;
    }
    if (gap)
        add_room(d, slice(part, across_x, cut, gap), true);
    divide(d, slice(part, across_x, 0, cut));
    divide(d, slice(part, across_x, cut + gap, length - cut - gap));
}

void wg_junction_roll(wg_junction *junction, const wg_joined_rooms *joined, const wg_block_room *low,
                      const wg_block_room *high)
{
    junction->open = low->corridor && high->corridor && low->member == high->member;
    junction->joins = junction->open ||
                      wg_hash_unit(wg_mix(junction->draw)) < joined->members.items[high->member - 1]->loops;
}

/* Those along the room's high side, across X or across Z. */
static void find_junctions(wg_block *block, int index, int across, wg_arena *arena)
{
    int side = block->joined->block_side;
    const wg_block_room *room = &block->rooms.items[index];
    bool across_x = across == WG_ACROSS_X;
    int column = room->squares.column + (across_x ? room->squares.columns : 0);
    int row = room->squares.row + (across_x ? 0 : room->squares.rows);
    int length = across_x ? room->squares.rows : room->squares.columns;
    if (column == side || row == side)
        return;
    const uint16_t *beyond = block->room_at + row * side + column;
    int stride = across_x ? side : 1;
    for (int from = 0, to = 0; from < length; from = to) {
        while (to < length && beyond[to * stride] == beyond[from * stride])
            to++;
        wg_junction junction = {index,
                                beyond[from * stride],
                                across,
                                column + !across_x * from,
                                row + across_x * from,
                                .length = to - from};
        const wg_block_room *other = &block->rooms.items[junction.high];
        wg_junction *all = other->member ? wg_arena_grow(arena, block->junctions.items,
                                                         block->junctions.count, sizeof junction)
                                         : NULL;
        if (!all)
            continue;
        junction.draw =
            wg_hash_number(wg_hash_number(block->seed, DRAW_JUNCTIONS), wg_pair(index, junction.high));
        wg_junction_roll(&junction, block->joined, room, other);
        all[block->junctions.count++] = junction;
        block->junctions.items = all;
    }
}

static int group_of(wg_block_room *rooms, int index)
{
    while (rooms[index].group != index)
        index = rooms[index].group = rooms[rooms[index].group].group;
    return index;
}

static int compare_draws(const void *a, const void *b)
{
    return (((const wg_junction *)a)->draw > ((const wg_junction *)b)->draw) -
           (((const wg_junction *)a)->draw < ((const wg_junction *)b)->draw);
}

/* Adds just the doors that are still needed, as Kruskal's algorithm does, and to corridors first. */
static void join_rooms(wg_block *block)
{
    wg_block_room *rooms = block->rooms.items;
    if (block->junctions.count > 0)
        qsort(block->junctions.items, block->junctions.count, sizeof(wg_junction), compare_draws);
    for (int pass = 0; pass < 3; pass++) {
        for (wg_junction *junction = block->junctions.items;
             junction < block->junctions.items + block->junctions.count; junction++) {
            bool its_turn =
                pass == 2 || (pass == 1 ? rooms[junction->low].corridor || rooms[junction->high].corridor
                                        : junction->open);
            int low = group_of(rooms, junction->low);
            int high = group_of(rooms, junction->high);
            if (!its_turn || low == high)
                continue;
            rooms[high].group = low;
            junction->joins = true;
        }
    }
    for (size_t i = 0; i < block->rooms.count; i++)
        rooms[i].group = group_of(rooms, (int)i);
}

static const uint8_t *sample_biomes(const wg_generator *generator, const wg_block *block)
{
    const wg_joined_rooms *joined = block->joined;
    bool uniform = true;
    for (size_t id = 1; id < generator->world->biomes.count; id++)
        uniform &= joined->member_of[id] == joined->member_of[0];
    if (uniform)
        return NULL;
    int side = joined->block_side;
    double module = joined->members.items[0]->kit.module;
    wg_grid grid = {wg_grid_positions(generator->arena, module / 2, block->x * side, module, (size_t)side),
                    wg_grid_positions(generator->arena, module / 2, block->z * side, module, (size_t)side),
                    (size_t)side, (size_t)side};
    wg_ground land;
    return grid.xs && grid.zs && wg_land_sample(generator, &grid, &land) ? land.biome_ids : NULL;
}

wg_block *wg_block_divide(const wg_generator *generator, const wg_joined_rooms *joined, int32_t x, int32_t z)
{
    assert(joined->block_side > 0 && joined->block_side <= WG_MAX_BLOCK_SIDE);
    wg_arena *arena = generator->arena;
    int side = joined->block_side;
    wg_block *block = WG_ZEROED(arena, wg_block, 1);
    uint16_t *room_at = WG_ZEROED(arena, uint16_t, (size_t)(side * side));
    if (!block || !room_at)
        return NULL;
    *block = (wg_block){.joined = joined,
                        .x = x,
                        .z = z,
                        .seed = wg_hash_number(joined->seed, wg_pair(x, z)),
                        .room_at = room_at};
    division d = {block, arena, wg_dice_for(block->seed, DRAW_CUTS),
                  .biome_ids = sample_biomes(generator, block)};
    uint8_t middle = member_at(&d, side / 2, side / 2);
    d.pattern = joined->members.items[middle ? middle - 1 : 0];
    divide(&d, (wg_squares){0, 0, side, side});
    for (int i = 0; i < (int)block->rooms.count && !arena->failed; i++) {
        if (!block->rooms.items[i].member)
            continue;
        find_junctions(block, i, WG_ACROSS_X, arena);
        find_junctions(block, i, WG_ACROSS_Z, arena);
    }
    if (arena->failed)
        return NULL;
    join_rooms(block);
    return block;
}
