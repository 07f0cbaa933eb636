#include "server/gen/regions/hollows.h"

#include <stdlib.h>
#include <string.h>

/* A search gives up when it has flooded more nodes than this, or spans more. Whatever fits these limits, so
 * does any part of it: that is why every pit in a hollow agrees on which hollow is the outermost. */
enum { MAX_FLOODED = 4000, MAX_SPAN = 96 };

/* A closed hollow has at most so many nodes, and its lake at least about so many. */
enum { CLOSED_NODES = 400, CLOSED_LAKE_NODES = 48 };

typedef struct shore_node {
    double height;
    wg_lattice_node node;
} shore_node;

enum { SEEN_SIDE = 2 * MAX_SPAN + 5 };

/* Water rising from a node: it always takes the lowest node on its shore next. */
typedef struct flood {
    wg_node_reader *heights;
    wg_lattice_node start;
    shore_node *heap;
    size_t count, capacity;
    uint8_t seen[SEEN_SIDE * SEEN_SIDE / 8 + 1];
} flood;

/* Adds a node to the shore, unless it has been there. */
static void flood_offer(flood *self, wg_lattice_node node)
{
    size_t bit = (size_t)(node.row - self->start.row + SEEN_SIDE / 2) * SEEN_SIDE +
                 (size_t)(node.column - self->start.column + SEEN_SIDE / 2);
    if (self->seen[bit / 8] >> bit % 8 & 1)
        return;
    self->seen[bit / 8] |= (uint8_t)(1U << bit % 8);
    if (self->count == self->capacity) {
        shore_node *larger = WG_ARRAY(self->heights->generator->arena, shore_node, 2 * self->capacity + 64);
        if (!larger)
            return;
        if (self->count > 0)
            memcpy(larger, self->heap, self->count * sizeof *larger);
        self->heap = larger;
        self->capacity = 2 * self->capacity + 64;
    }
    shore_node added = {wg_node_height(self->heights, node), node};
    size_t at = self->count++;
    for (; at > 0 && added.height < self->heap[(at - 1) / 2].height; at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = added;
}

static shore_node flood_take(flood *self)
{
    shore_node lowest = self->heap[0];
    shore_node moved = self->heap[--self->count];
    size_t at = 0;
    for (size_t child = 1; child < self->count; at = child, child = 2 * at + 1) {
        child += child + 1 < self->count && self->heap[child + 1].height < self->heap[child].height;
        if (self->heap[child].height >= moved.height)
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = moved;
    return lowest;
}

static wg_node_box box_with(wg_node_box box, wg_lattice_node node)
{
    box.first.column = node.column < box.first.column ? node.column : box.first.column;
    box.first.row = node.row < box.first.row ? node.row : box.first.row;
    box.last.column = node.column > box.last.column ? node.column : box.last.column;
    box.last.row = node.row > box.last.row ? node.row : box.last.row;
    return box;
}

static bool is_within_span(wg_lattice_node a, wg_lattice_node b)
{
    return abs(a.column - b.column) <= MAX_SPAN && abs(a.row - b.row) <= MAX_SPAN;
}

/* The way to a node's lowest neighbour, or WG_NO_HEADING in a pit and in the sea. */
static wg_lattice_heading lowest_way(wg_node_reader *heights, wg_lattice_node node)
{
    double around[WG_NEIGHBOURS + 1];
    wg_heights_around(heights, node, around);
    double height = around[WG_NO_HEADING];
    wg_lattice_heading lowest = WG_NO_HEADING;
    if (height < heights->generator->world->terrain.sea_level)
        return lowest;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++) {
        lowest = around[way] < height ? way : lowest;
        height = wg_min(around[way], height);
    }
    return lowest;
}

/* Moves `node` downhill to a pit. False if it meets the sea, or goes too far to be in a hollow with it.
 * Descents from neighbours soon join, so a finder's `steps`, unless NULL, remember the way. */
static bool descend(wg_node_reader *heights, struct wg_known_step *steps, wg_lattice_node *node)
{
    for (wg_lattice_node start = *node; is_within_span(start, *node);) {
        struct wg_known_step own = {0}, *step = &own;
        if (steps)
            step = &steps[wg_node_slot(*node, WG_KNOWN_STEPS_SIDE)];
        if (!step->is_known || !wg_same_node(step->from, *node))
            *step = (struct wg_known_step){*node, (uint8_t)lowest_way(heights, *node), true};
        if (step->way == WG_NO_HEADING)
            return wg_node_height(heights, *node) >= heights->generator->world->terrain.sea_level;
        *node = wg_node_beside(*node, step->way);
    }
    return false;
}

/* One pit's own hollow. */
typedef struct spill {
    double brim;
    wg_lattice_node pass; /* the node that is as high as the brim */
    wg_node_box box;
    size_t count;
    bool is_closed, has_next;
    wg_lattice_node next; /* the lower pit that it spills toward */
} spill;

static const void *build_spill(const wg_region_work *work)
{
    wg_node_reader heights = wg_height_reader(work->generator);
    wg_lattice_node pit = {work->at.x, work->at.z};
    double bottom = wg_node_height(&heights, pit);
    flood water = {.heights = &heights, .start = pit};
    flood_offer(&water, pit);
    wg_node_box box = {pit, pit};
    spill found = {.brim = bottom, .pass = pit, .box = box};
    spill closed = found;
    for (size_t count = 0; water.count > 0 && count <= MAX_FLOODED; count++) {
        shore_node taken = flood_take(&water);
        if (taken.height < bottom) {
            found.next = taken.node;
            found.has_next = descend(&heights, NULL, &found.next);
            return wg_region_copy(work, &found, 1, sizeof found);
        }
        if (taken.height > found.brim)
            found = (spill){.brim = taken.height, .pass = taken.node, .box = box, .count = count};
        if (count <= CLOSED_NODES)
            closed = found;
        box = box_with(box, taken.node);
        if (!is_within_span(box.first, box.last))
            break;
        for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++)
            flood_offer(&water, wg_node_beside(taken.node, way));
    }
    closed.is_closed = true;
    return wg_region_copy(work, &closed, 1, sizeof closed);
}

static const spill *spill_of(const wg_generator *generator, wg_lattice_node pit)
{
    static const wg_region_kind kind = {.build = build_spill, .is_step = true};
    return wg_region(generator, &kind, (wg_region_at){pit.column, pit.row, 0});
}

wg_lattice_heading wg_heading_down(wg_node_reader *heights, wg_lattice_node node, unsigned ways)
{
    const wg_rivers *rivers = heights->generator->world->terrain.rivers;
    double around[WG_NEIGHBOURS + 1];
    wg_heights_around(heights, node, around);
    unsigned falling = 0;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++)
        falling |= (unsigned)(around[way] < around[WG_NO_HEADING]) << way;
    ways &= falling;
    if ((ways & (ways - 1)) == 0)
        return ways ? wg_take_way(&ways) : WG_NO_HEADING;
    wg_xz position = wg_node_position(rivers, node);
    wg_lattice_heading best = WG_NO_HEADING;
    double best_pull = 0;
    while (ways != 0) {
        wg_lattice_heading way = wg_take_way(&ways);
        double fall = around[WG_NO_HEADING] - around[way];
        double pull = fall / wg_xz_distance(position, wg_node_position(rivers, wg_node_beside(node, way))) *
                      (1 + 3 * wg_node_random(rivers, node, WG_FOR_WAYS + way));
        best = pull > best_pull ? way : best;
        best_pull = wg_max(pull, best_pull);
    }
    return best;
}

static size_t box_columns(wg_node_box box)
{
    return (size_t)(box.last.column - box.first.column) + 1;
}

wg_hollow_node *wg_hollow_node_at(const wg_hollow *hollow, wg_lattice_node node)
{
    wg_node_box box = hollow->box;
    if (node.column < box.first.column || node.column > box.last.column || node.row < box.first.row ||
        node.row > box.last.row)
        return NULL;
    return &hollow->nodes[(size_t)(node.row - box.first.row) * box_columns(box) +
                          (size_t)(node.column - box.first.column)];
}

/* In `steps`, while a hollow is being built: one of its nodes that has no way yet. */
enum { UNDRAINED = UINT16_MAX };

static bool is_undrained(const wg_hollow_node *node)
{
    return node && node->steps == UNDRAINED;
}

/* Marks the hollow's nodes. `list` has room for them all. */
static void mark_nodes(wg_node_reader *heights, wg_hollow *hollow, wg_lattice_node pit, wg_lattice_node *list)
{
    size_t count = 0;
    list[count++] = pit;
    wg_hollow_node_at(hollow, pit)->steps = UNDRAINED;
    for (size_t i = 0; i < count; i++) {
        for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++) {
            wg_lattice_node other = wg_node_beside(list[i], way);
            wg_hollow_node *marked = wg_hollow_node_at(hollow, other);
            if (marked && !is_undrained(marked) && wg_node_height(heights, other) < hollow->brim &&
                !heights->generator->arena->failed) {
                marked->steps = UNDRAINED;
                list[count++] = other;
            }
        }
    }
}

/* Joins a node to a neighbour that is drained already: downhill if it can, or else to the lowest. */
static void drain_node(wg_node_reader *heights, wg_hollow *hollow, wg_lattice_node node)
{
    unsigned ways = 0;
    wg_lattice_heading lowest = WG_NO_HEADING;
    double lowest_height = INFINITY;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++) {
        wg_lattice_node other = wg_node_beside(node, way);
        const wg_hollow_node *drained = wg_hollow_node_at(hollow, other);
        if (!wg_same_node(other, hollow->outlet) && (!drained || drained->way == WG_NO_HEADING))
            continue;
        ways |= 1U << way;
        double height = wg_node_height(heights, other);
        lowest = height < lowest_height ? way : lowest;
        lowest_height = wg_min(height, lowest_height);
    }
    wg_lattice_heading down = wg_heading_down(heights, node, ways);
    wg_lattice_heading way = down != WG_NO_HEADING ? down : lowest;
    const wg_hollow_node *next = wg_hollow_node_at(hollow, wg_node_beside(node, way));
    *wg_hollow_node_at(hollow, node) = (wg_hollow_node){(float)wg_node_height(heights, node),
                                                        (uint16_t)(next ? next->steps + 1 : 1), (uint8_t)way};
}

/* Floods the hollow from its outlet. Such a flood runs down to each pit and leaves it by its lowest pass, so
 * the same ways, taken backward, follow the valleys out. */
static void drain(wg_node_reader *heights, wg_hollow *hollow, wg_lattice_node *order)
{
    flood water = {.heights = heights, .start = hollow->outlet};
    flood_offer(&water, hollow->outlet);
    size_t count = 0;
    while (water.count > 0) {
        shore_node taken = flood_take(&water);
        wg_lattice_node node = taken.node;
        if (hollow->is_closed && count < CLOSED_LAKE_NODES)
            hollow->waterline = (float)wg_max(hollow->waterline, wg_min(taken.height + 0.01, hollow->brim));
        if (!wg_same_node(node, hollow->outlet))
            drain_node(heights, hollow, order[count++] = node);
        else if (hollow->is_closed)
            *wg_hollow_node_at(hollow, node) =
                (wg_hollow_node){.lowest = (float)wg_node_height(heights, node)};
        for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++)
            if (is_undrained(wg_hollow_node_at(hollow, wg_node_beside(node, way))))
                flood_offer(&water, wg_node_beside(node, way));
    }
    while (count-- > 0) {
        wg_hollow_node *node = wg_hollow_node_at(hollow, order[count]);
        wg_hollow_node *next = wg_hollow_node_at(hollow, wg_node_beside(order[count], node->way));
        if (next && node->lowest < next->lowest)
            next->lowest = node->lowest;
    }
}

static const void *build_hollow(const wg_region_work *work)
{
    const wg_generator *generator = work->generator;
    const wg_rivers *rivers = generator->world->terrain.rivers;
    wg_lattice_node pit = {work->at.x, work->at.z};
    const spill *own = spill_of(generator, pit);
    wg_hollow *hollow = own ? WG_REGION_ARRAY(work, wg_hollow, 1) : NULL;
    if (!hollow)
        return NULL;
    size_t rows = (size_t)(own->box.last.row - own->box.first.row) + 1;
    *hollow = (wg_hollow){
        .brim = own->brim,
        .waterline = -INFINITY,
        .outlet = own->is_closed ? pit : own->pass,
        .is_closed = own->is_closed,
        .has_lake = own->is_closed || wg_node_random(rivers, pit, WG_FOR_LAKE) < rivers->lakes,
        .box = own->box,
        .nodes = WG_REGION_ARRAY(work, wg_hollow_node, rows * box_columns(own->box)),
    };
    wg_lattice_node *list = WG_ARRAY(generator->arena, wg_lattice_node, own->count + 1);
    if (!hollow->nodes || !list)
        return NULL;
    wg_node_reader heights = wg_height_reader(generator);
    mark_nodes(&heights, hollow, pit, list);
    drain(&heights, hollow, list);
    return hollow;
}

/* Follows the water from pit to lower pit. One whose brim is above all those before it holds them all. */
static const wg_hollow *outermost_hollow(const wg_generator *generator, wg_lattice_node pit)
{
    static const wg_region_kind kind = {.build = build_hollow, .is_step = true};
    wg_lattice_node outermost = pit;
    double brim = -INFINITY;
    wg_node_box all = {pit, pit};
    for (wg_lattice_node at = pit; is_within_span(all.first, all.last);) {
        const spill *own = spill_of(generator, at);
        if (!own)
            return NULL;
        outermost = own->brim > brim ? at : outermost;
        brim = wg_max(own->brim, brim);
        if (!own->has_next)
            break;
        at = own->next;
        all = box_with(box_with(box_with(all, own->box.first), own->box.last), at);
    }
    return wg_region(generator, &kind, (wg_region_at){outermost.column, outermost.row, 0});
}

const wg_hollow *wg_hollow_around(wg_hollow_finder *finder, wg_lattice_node node)
{
    const wg_generator *generator = finder->heights.generator;
    wg_lattice_node pit = node;
    if (!descend(&finder->heights, finder->steps, &pit) || generator->arena->failed)
        return NULL;
    struct wg_known_pit *known = &finder->pits[wg_node_slot(pit, WG_KNOWN_PITS_SIDE)];
    if (known->id != wg_node_id(pit))
        *known = (struct wg_known_pit){wg_node_id(pit), outermost_hollow(generator, pit)};
    const wg_hollow *hollow = known->hollow;
    return hollow && wg_node_height(&finder->heights, node) < hollow->brim && wg_hollow_node_at(hollow, node)
               ? hollow
               : NULL;
}
