#include "server/gen/structures/rooms.h"

#include "proto/base/hash.h"

#include <assert.h>
#include <string.h>

typedef struct wg_cached_block {
    const wg_block *block;
    const wg_plan *plan; /* once it has been asked for */
} wg_cached_block;

/* Divides the block into rooms, unless the cache has it. The pointer lasts until the next call. */
static wg_cached_block *find_or_make_block(const wg_generator *generator, wg_block_cache *cache,
                                           wg_block_place place)
{
    for (wg_cached_block *known = cache->blocks.items; known < cache->blocks.items + cache->blocks.count;
         known++) {
        const wg_squares *s = &known->block->place.squares;
        if (s->column == place.squares.column && s->row == place.squares.row)
            return known;
    }
    const wg_block *block = wg_block_divide(generator, cache->joined, place);
    wg_cached_block *all =
        block ? wg_arena_grow(generator->arena, cache->blocks.items, cache->blocks.count, sizeof *all) : NULL;
    if (!all)
        return NULL;
    cache->blocks.items = all;
    all[cache->blocks.count] = (wg_cached_block){block, NULL};
    return &all[cache->blocks.count++];
}

/* The stretch of wall that two blocks share. */
typedef struct border {
    const wg_block *low, *high;
    int across;
    int from, to;  /* along it, from the high block's corner */
    int low_start; /* where the low block begins, counted likewise */
} border;

/* A staggered block has two neighbours on each side. */
enum { MOST_BORDERS = 8 };

/* False unless `high` lies against the high side of `low`. */
static bool find_border(wg_squares low, wg_squares high, border *found)
{
    bool across_x = low.column + low.columns == high.column;
    if (!across_x && low.row + low.rows != high.row)
        return false;
    int start = across_x ? low.row - high.row : low.column - high.column, end = start + low.columns;
    *found = (border){.across = across_x ? WG_ACROSS_X : WG_ACROSS_Z,
                      .from = start > 0 ? start : 0,
                      .to = end < high.columns ? end : high.columns,
                      .low_start = start};
    return found->from < found->to;
}

/* The rooms on either side of one slot of a border. */
static void find_sides(const border *b, int storey, int along, int *low, int *high)
{
    const wg_storey *before = &b->low->storeys.items[storey], *after = &b->high->storeys.items[storey];
    int own = along - b->low_start, last = before->side - 1;
    bool across_x = b->across == WG_ACROSS_X;
    *low = before->room_at[across_x ? own * before->side + last : last * before->side + own];
    *high = after->room_at[across_x ? along * after->side : along];
}

/* The junctions on one storey of a border, with their edges counted from the high block's corner. */
static size_t find_junctions(const border *b, int storey, wg_shared_wall *junctions)
{
    const wg_storey *low = &b->low->storeys.items[storey], *high = &b->high->storeys.items[storey];
    bool across_x = b->across == WG_ACROSS_X;
    size_t count = 0;
    for (int at = b->from; at < b->to; at++) {
        wg_shared_wall next = {
            .across = b->across, .column = !across_x * at, .row = across_x * at, .length = 1};
        find_sides(b, storey, at, &next.low, &next.high);
        if (!low->rooms.items[next.low].member || !high->rooms.items[next.high].member)
            continue;
        if (count > 0 && junctions[count - 1].low == next.low && junctions[count - 1].high == next.high) {
            junctions[count - 1].length++;
            continue;
        }
        next.draw = wg_hash_number(high->seed, wg_pair(at, b->across + 1));
        wg_junction_roll(&next, low->joined, &low->rooms.items[next.low], &high->rooms.items[next.high]);
        junctions[count++] = next;
    }
    for (wg_shared_wall *one = junctions; one < junctions + count; one++) {
        bool is_first = true;
        for (const wg_shared_wall *other = junctions; other < junctions + count; other++)
            is_first &= other->draw >= one->draw ||
                        low->rooms.items[other->low].group != low->rooms.items[one->low].group ||
                        high->rooms.items[other->high].group != high->rooms.items[one->high].group;
        one->joins |= is_first;
    }
    return count;
}

/* One storey of a plan, while it is built. */
typedef struct construction {
    wg_plan *plan;
    const wg_block *block;
    int storey;
    wg_arena *arena;
} construction;

/* `owner` is WG_EDGE_FOREIGN, or 0. */
static void build_junction(const construction *c, const wg_shared_wall *junction, uint8_t owner)
{
    bool across_x = junction->across == WG_ACROSS_X;
    int door = junction->joins
                   ? (int)wg_hash_below(wg_hash_number(junction->draw, 0), (uint32_t)junction->length)
                   : -1;
    for (int i = 0; i < junction->length; i++)
        *wg_plan_edge(c->plan, c->storey, junction->across, junction->column + !across_x * i,
                      junction->row + across_x * i) =
            junction->open ? 0 : (uint8_t)((i == door ? WG_DOOR : WG_WALL) | owner);
}

/* Where the row of pillars after `bay` of `bays` stands, in half modules from the wall. Rounding toward the
 * nearer wall keeps a hall symmetrical. */
static int pillar_line(int length, int bay, int bays)
{
    return 2 * bay > bays ? 2 * length - pillar_line(length, bays - bay, bays) : 2 * length * bay / bays;
}

/* No bay is under a module and a half, so a pillar is never in the way of a door. */
static void build_pillars(const construction *c, const wg_rooms *rooms, wg_squares s)
{
    wg_plan *plan = c->plan;
    bool wanted = wg_kit_has(&rooms->kit, WG_PILLAR);
    for (size_t i = 0; wanted && i < plan->stairwells.count; i++)
        wanted = !wg_squares_hold(s, plan->stairwells.items[i].column, plan->stairwells.items[i].row);
    if (!wanted)
        return;
    int bays_x = (s.columns - 1) / rooms->pillar_every + 1, bays_z = (s.rows - 1) / rooms->pillar_every + 1;
    for (int z = 1; z < bays_z; z++) {
        for (int x = 1; x < bays_x; x++) {
            wg_pillar *all = wg_arena_grow(c->arena, plan->pillars.items, plan->pillars.count, sizeof *all);
            if (!all)
                return;
            all[plan->pillars.count++] =
                (wg_pillar){c->storey, 2 * s.column + pillar_line(s.columns, x, bays_x),
                            2 * s.row + pillar_line(s.rows, z, bays_z)};
            plan->pillars.items = all;
        }
    }
}

static void build_room(const construction *c, const wg_block_room *room)
{
    wg_plan *plan = c->plan;
    wg_squares s = room->squares;
    for (int row = s.row; row < s.row + s.rows; row++) {
        memset(plan->squares + (c->storey * plan->rows + row) * plan->columns + s.column, room->member,
               (size_t)s.columns);
        *wg_plan_edge(plan, c->storey, WG_ACROSS_X, s.column, row) =
            *wg_plan_edge(plan, c->storey, WG_ACROSS_X, s.column + s.columns, row) = WG_WALL;
    }
    for (int column = s.column; column < s.column + s.columns; column++)
        *wg_plan_edge(plan, c->storey, WG_ACROSS_Z, column, s.row) =
            *wg_plan_edge(plan, c->storey, WG_ACROSS_Z, column, s.row + s.rows) = WG_WALL;
    wg_plan_add_part(plan, (wg_room_part){c->storey, (int)plan->parts.count, s, room->corridor}, c->arena);
    build_pillars(c, c->block->storeys.items->joined->members.items[room->member - 1], s);
}

/* A room that touches no other could have no door, so it is left out. */
static void build_storey(const construction *c, const border *borders, size_t border_count)
{
    const wg_storey *storey = &c->block->storeys.items[c->storey];
    bool *touches = WG_ZEROED(c->arena, bool, storey->rooms.count);
    if (!touches)
        return;
    for (size_t i = 0; i < storey->junctions.count; i++)
        touches[storey->junctions.items[i].low] = touches[storey->junctions.items[i].high] = true;

    /* A wall between two rooms belongs to the one on its high side. */
    wg_shared_wall outer[4 * WG_MAX_BLOCK_SIDE];
    uint8_t owners[4 * WG_MAX_BLOCK_SIDE];
    size_t count = 0;
    for (const border *b = borders; b < borders + border_count; b++) {
        bool foreign = b->low == c->block;
        wg_squares own = c->block->place.squares, high = b->high->place.squares;
        for (size_t end = count + find_junctions(b, c->storey, outer + count); count < end; count++) {
            outer[count].column += high.column - own.column;
            outer[count].row += high.row - own.row;
            owners[count] = foreign ? WG_EDGE_FOREIGN : 0;
            touches[foreign ? outer[count].low : outer[count].high] = true;
        }
    }

    for (size_t i = 0; i < storey->rooms.count; i++)
        if (touches[i])
            build_room(c, &storey->rooms.items[i]);
    for (size_t i = 0; i < storey->junctions.count; i++)
        build_junction(c, &storey->junctions.items[i], 0);
    for (size_t i = 0; i < count; i++)
        build_junction(c, &outer[i], owners[i]);
}

static bool list_kits(wg_block_cache *cache, wg_arena *arena)
{
    if (cache->kits)
        return true;
    cache->kits = WG_ARRAY(arena, const wg_kit *, cache->joined->members.count);
    for (size_t i = 0; cache->kits && i < cache->joined->members.count; i++)
        cache->kits[i] = &cache->joined->members.items[i]->kit;
    return cache->kits != NULL;
}

static size_t find_borders(const wg_generator *generator, wg_block_cache *cache, const wg_block *block,
                           border borders[MOST_BORDERS])
{
    wg_squares own = block->place.squares;
    wg_block_places near = wg_blocks_over(cache->joined, wg_squares_grown(own, 1), generator->arena);
    size_t count = 0;
    for (const wg_block_place *place = near.items; place < near.items + near.count; place++) {
        border found;
        bool is_low = find_border(own, place->squares, &found);
        const wg_cached_block *other = is_low || find_border(place->squares, own, &found)
                                           ? find_or_make_block(generator, cache, *place)
                                           : NULL;
        if (!other)
            continue;
        found.low = is_low ? block : other->block;
        found.high = is_low ? other->block : block;
        assert(count < MOST_BORDERS);
        borders[count++] = found;
    }
    return count;
}

static const wg_plan *plan_of_block(const wg_generator *generator, wg_block_cache *cache,
                                    wg_block_place place)
{
    wg_arena *arena = generator->arena;
    wg_cached_block *known = find_or_make_block(generator, cache, place);
    if (!known || known->plan)
        return known ? known->plan : NULL;
    const wg_block *block = known->block;
    border borders[MOST_BORDERS];
    size_t border_count = find_borders(generator, cache, block, borders);

    const wg_rooms *first = cache->joined->members.items[0];
    wg_squares s = place.squares;
    wg_plan *plan = WG_ARRAY(arena, wg_plan, 1);
    if (!plan || !list_kits(cache, arena))
        return NULL;
    *plan = (wg_plan){.kits = cache->kits,
                      .origin = {s.column * first->kit.module, first->floor_y, s.row * first->kit.module},
                      .columns = s.columns,
                      .rows = s.rows,
                      .storeys = first->storeys,
                      .seed = place.seed,
                      .stairwells = block->stairwells};
    if (!wg_plan_clear(plan, arena))
        return NULL;
    for (construction c = {plan, block, 0, arena}; c.storey < plan->storeys; c.storey++)
        build_storey(&c, borders, border_count);
    return arena->failed ? NULL : (find_or_make_block(generator, cache, place)->plan = plan);
}

void wg_rooms_plans(const wg_generator *generator, wg_block_cache *cache, const wg_rect *rect,
                    wg_plans *plans)
{
    wg_block_places places = wg_blocks_in(cache->joined, rect, generator->arena);
    for (size_t i = 0; i < places.count; i++)
        wg_plans_add(plans, plan_of_block(generator, cache, places.items[i]), generator->arena);
}
