#include "server/gen/structures/room_storey.h"

#include "server/gen/base/dice.h"
#include "server/gen/terrain/land.h"

#include <assert.h>
#include <string.h>

enum { DRAW_CUTS, DRAW_JUNCTIONS };

typedef struct wg_cut {
    wg_squares part;
    bool across_x;
    int at;  /* 0 if the part is a room */
    int gap; /* 1 for a corridor between the halves */
} wg_cut;

typedef struct division {
    wg_storey *storey;
    const wg_storey_guide *guide;
    wg_arena *arena;
    wg_dice dice;
    const wg_rooms *pattern;
} division;

static uint8_t member_at(const wg_storey *storey, int column, int row)
{
    const uint8_t *ids = storey->biome_ids;
    return storey->joined->member_of[ids ? ids[(row * storey->side + column) * WG_BIOMES_PER_SAMPLE] : 0];
}

const wg_rooms *wg_storey_pattern(const wg_storey *storey)
{
    uint8_t middle = member_at(storey, storey->side / 2, storey->side / 2);
    return storey->joined->members.items[middle ? middle - 1 : 0];
}

static void add_room(division *d, wg_squares squares, bool corridor)
{
    wg_storey *storey = d->storey;
    wg_block_room *rooms = wg_arena_grow(d->arena, storey->rooms.items, storey->rooms.count, sizeof *rooms);
    if (!rooms)
        return;
    for (int row = squares.row; row < squares.row + squares.rows; row++)
        for (int column = squares.column; column < squares.column + squares.columns; column++)
            storey->room_at[row * storey->side + column] = (uint16_t)storey->rooms.count;
    int middle_column = squares.column + squares.columns / 2, middle_row = squares.row + squares.rows / 2;
    uint8_t member = member_at(storey, middle_column, middle_row);
    if (!member && d->guide)
        member = wg_storey_room(d->guide->ground, middle_column, middle_row)->member;
    rooms[storey->rooms.count++] = (wg_block_room){squares, member, corridor, 0};
    storey->rooms.items = rooms;
}

/* Whether a wall on this line of a part would carry on a border that ends against the block. Such a border
 * meets each side of a large staggered block, and turns with the side: see block_grid.h. */
static bool extends_a_border(const wg_storey *storey, wg_squares part, bool across_x, int line)
{
    int side = storey->side, stagger = storey->joined->stagger;
    if (stagger == 0 || side == stagger)
        return false;
    int first = across_x ? part.row : part.column, end = first + (across_x ? part.rows : part.columns);
    int on_low_side = across_x ? stagger : side - stagger;
    line += across_x ? part.column : part.row;
    return (first == 0 && line == on_low_side) || (end == side && line == side - on_low_side);
}

/* One of the cuts that leave `gap` squares between two parts, each of which rooms can fill. 0 if there is
 * none. It extends a border only if the part is too long for one room, and no other cut will do. */
static int throw_cut(division *d, wg_squares part, bool across_x, int gap)
{
    wg_range size = d->pattern->size;
    int length = across_x ? part.columns : part.rows;
    int cuts[WG_MAX_BLOCK_SIDE];
    int count = 0, last_resort = 0;
    for (int cut = 1; cut + gap < length; cut++) {
        if (!wg_rooms_can_fill(size, cut) || !wg_rooms_can_fill(size, length - cut - gap))
            continue;
        if (!extends_a_border(d->storey, part, across_x, cut) &&
            !extends_a_border(d->storey, part, across_x, cut + gap))
            cuts[count++] = cut;
        else if (gap == 0 && length > size.max)
            last_resort = cut;
    }
    return count ? cuts[wg_throw_between(&d->dice, 0, count - 1)] : last_resort;
}

static wg_squares slice(wg_squares whole, bool across_x, int from, int length)
{
    return across_x ? (wg_squares){whole.column + from, whole.row, length, whole.rows}
                    : (wg_squares){whole.column, whole.row + from, whole.columns, length};
}

static wg_cut choose_cut(division *d, wg_squares part)
{
    wg_range size = d->pattern->size;
    bool across_x = part.columns == part.rows ? wg_throw_chance(&d->dice, 0.5) : part.columns > part.rows;
    int length = across_x ? part.columns : part.rows;
    int breadth = across_x ? part.rows : part.columns;
    int at = breadth > size.max && wg_throw_chance(&d->dice, d->pattern->corridors)
                 ? throw_cut(d, part, across_x, 1)
                 : 0;
    int gap = at > 0;
    if (at == 0 && (length > size.max || wg_throw_chance(&d->dice, 0.2)))
        at = throw_cut(d, part, across_x, 0);
    return (wg_cut){part, across_x, at, gap};
}

/* The ground floor's cut of the same part, if this storey must follow it. */
static const wg_cut *find_kept_cut(const wg_storey_guide *guide, wg_squares part)
{
    bool kept = false;
    for (size_t i = 0; guide && i < guide->kept.count; i++)
        kept |= wg_squares_overlap(guide->kept.items[i], part);
    for (size_t i = 0; kept && i < guide->ground->cuts.count; i++) {
        const wg_cut *cut = &guide->ground->cuts.items[i];
        if (memcmp(&cut->part, &part, sizeof part) == 0)
            return cut;
    }
    assert(!kept);
    return NULL;
}

static void remember_cut(division *d, wg_cut cut)
{
    wg_storey *storey = d->storey;
    wg_cut *cuts = wg_arena_grow(d->arena, storey->cuts.items, storey->cuts.count, sizeof cut);
    if (!cuts)
        return;
    cuts[storey->cuts.count++] = cut;
    storey->cuts.items = cuts;
}

static void divide(division *d, wg_squares part)
{
    const wg_cut *kept = find_kept_cut(d->guide, part);
    wg_cut cut = kept ? *kept : choose_cut(d, part);
    if (!d->guide && d->pattern->storeys > 1)
        remember_cut(d, cut);
    if (cut.at == 0) {
        add_room(d, part, false);
        return;
    }
    int beyond = cut.at + cut.gap;
    if (cut.gap)
        add_room(d, slice(part, cut.across_x, cut.at, cut.gap), true);
    divide(d, slice(part, cut.across_x, 0, cut.at));
    divide(d, slice(part, cut.across_x, beyond, (cut.across_x ? part.columns : part.rows) - beyond));
}

void wg_storey_divide(wg_storey *storey, const wg_storey_guide *guide, wg_arena *arena)
{
    storey->room_at = WG_ZEROED(arena, uint16_t, (size_t)(storey->side * storey->side));
    division d = {storey, guide, arena, wg_dice_for(storey->seed, DRAW_CUTS), wg_storey_pattern(storey)};
    if (storey->room_at)
        divide(&d, (wg_squares){0, 0, storey->side, storey->side});
}

void wg_junction_roll(wg_shared_wall *junction, const wg_joined_rooms *joined, const wg_block_room *low,
                      const wg_block_room *high)
{
    junction->open = low->corridor && high->corridor && low->member == high->member;
    junction->joins = junction->open ||
                      wg_hash_unit(wg_mix(junction->draw)) < joined->members.items[high->member - 1]->loops;
}

/* Shortens a junction by its slots that lie along a stairwell, which can only be at its ends. */
static void keep_off_stairs(wg_shared_wall *junction, wg_stairwells stairwells)
{
    bool across_x = junction->across == WG_ACROSS_X;
    int line = across_x ? junction->column : junction->row;
    int *start = across_x ? &junction->row : &junction->column;
    for (const wg_stairwell *well = stairwells.items; well < stairwells.items + stairwells.count; well++) {
        int beside = across_x ? well->column : well->row, along = across_x ? well->row : well->column;
        if ((beside == line || beside == line - 1) && along >= *start && along < *start + junction->length) {
            *start += along == *start;
            junction->length--;
        }
    }
}

/* Those along the room's high side, across X or across Z. */
static void find_junctions(wg_storey *storey, wg_stairwells stairwells, int index, int across,
                           wg_arena *arena)
{
    int side = storey->side;
    const wg_block_room *room = &storey->rooms.items[index];
    bool across_x = across == WG_ACROSS_X;
    int column = room->squares.column + (across_x ? room->squares.columns : 0);
    int row = room->squares.row + (across_x ? 0 : room->squares.rows);
    int length = across_x ? room->squares.rows : room->squares.columns;
    if (column == side || row == side)
        return;
    const uint16_t *beyond = storey->room_at + row * side + column;
    int stride = across_x ? side : 1;
    for (int from = 0, to = 0; from < length; from = to) {
        while (to < length && beyond[to * stride] == beyond[from * stride])
            to++;
        wg_shared_wall junction = {index,
                                   beyond[from * stride],
                                   across,
                                   column + !across_x * from,
                                   row + across_x * from,
                                   .length = to - from};
        const wg_block_room *other = &storey->rooms.items[junction.high];
        keep_off_stairs(&junction, stairwells);
        wg_shared_wall *all =
            other->member && junction.length > 0
                ? wg_arena_grow(arena, storey->junctions.items, storey->junctions.count, sizeof junction)
                : NULL;
        if (!all)
            continue;
        junction.draw =
            wg_hash_number(wg_hash_number(storey->seed, DRAW_JUNCTIONS), wg_pair(index, junction.high));
        wg_junction_roll(&junction, storey->joined, room, other);
        all[storey->junctions.count++] = junction;
        storey->junctions.items = all;
    }
}

static int group_of(wg_block_room *rooms, int index)
{
    while (rooms[index].group != index)
        index = rooms[index].group = rooms[rooms[index].group].group;
    return index;
}

/* Draws are spread evenly, so once they are dealt out by their highest bits, few are left out of order. */
static void sort_junctions(wg_storey *storey, wg_arena *arena)
{
    enum { BITS = 8, PILES = 1 << BITS };
    size_t count = storey->junctions.count;
    const wg_shared_wall *all = storey->junctions.items;
    wg_shared_wall *sorted = WG_ARRAY(arena, wg_shared_wall, count);
    if (!sorted)
        return;
    uint32_t starts[PILES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(all[i].draw >> (64 - BITS)) + 1]++;
    for (size_t pile = 1; pile < PILES; pile++)
        starts[pile] += starts[pile - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[all[i].draw >> (64 - BITS)]++] = all[i];
    for (size_t i = 1; i < count; i++) {
        if (sorted[i - 1].draw <= sorted[i].draw)
            continue;
        wg_shared_wall moved = sorted[i];
        size_t at = i;
        for (; at > 0 && sorted[at - 1].draw > moved.draw; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = moved;
    }
    storey->junctions.items = sorted;
}

/* Adds just the doors that are still needed, as Kruskal's algorithm does, and to corridors first. */
static void join_rooms(wg_storey *storey)
{
    wg_block_room *rooms = storey->rooms.items;
    for (int pass = 0; pass < 3; pass++) {
        for (wg_shared_wall *junction = storey->junctions.items;
             junction < storey->junctions.items + storey->junctions.count; junction++) {
            bool its_turn =
                pass == 2 || (pass == 1 ? rooms[junction->low].corridor || rooms[junction->high].corridor
                                        : junction->open);
            if (!its_turn)
                continue;
            int low = group_of(rooms, junction->low);
            int high = group_of(rooms, junction->high);
            if (low == high)
                continue;
            rooms[high].group = low;
            junction->joins = true;
        }
    }
    for (size_t i = 0; i < storey->rooms.count; i++)
        rooms[i].group = group_of(rooms, (int)i);
}

void wg_storey_join(wg_storey *storey, wg_stairwells stairwells, wg_arena *arena)
{
    storey->junctions.count = 0;
    for (int i = 0; i < (int)storey->rooms.count && !arena->failed; i++) {
        storey->rooms.items[i].group = i;
        if (!storey->rooms.items[i].member)
            continue;
        find_junctions(storey, stairwells, i, WG_ACROSS_X, arena);
        find_junctions(storey, stairwells, i, WG_ACROSS_Z, arena);
    }
    sort_junctions(storey, arena);
    if (!arena->failed)
        join_rooms(storey);
}
