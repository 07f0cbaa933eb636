/* Three kinds of tile, each made from those before it: ways, areas and levels. */
#include "server/gen/regions/drainage.h"

#include "server/gen/regions/hollows.h"

#include <assert.h>

typedef struct flow {
    /* `top` is the land with its hollows filled to the brim. `bed` is the same outside hollows, and in them
     * is the land with its passes cut through. Neither rises downstream. */
    float top, bed;
    float height;
    float waterline;
    wg_lattice_node outlet; /* of its hollow, as `waterline` is */
    uint16_t steps;         /* to that */
    uint8_t way;
    uint8_t inflows; /* a bit for each way by which a node of the same tile brings it water */
    bool in_sea, in_hollow, has_lake;
} flow;

static_assert(sizeof(flow) <= WG_NODE_ITEM_MAX, "a reader has zeros for it");

enum { RINGED_SIDE = WG_LATTICE_TILE + 2 };

/* The hollow of each node of a tile, and of those around it. */
typedef struct ringed_tile {
    wg_lattice_node first;
    const wg_hollow *hollows[RINGED_SIDE][RINGED_SIDE];
} ringed_tile;

static const wg_hollow *hollow_at(const ringed_tile *tile, wg_lattice_node node)
{
    return tile->hollows[node.row - tile->first.row][node.column - tile->first.column];
}

static flow flow_at_node(wg_node_reader *heights, const ringed_tile *tile, wg_lattice_node node)
{
    double height = wg_node_height(heights, node);
    flow found = {.top = (float)height, .bed = (float)height, .height = (float)height};
    const wg_hollow *hollow = hollow_at(tile, node);
    if (hollow) {
        const wg_hollow_node *own = wg_hollow_node_at(hollow, node);
        return (flow){.top = (float)hollow->brim,
                      .bed = own->lowest <= hollow->waterline ? -2 * (float)WG_WORLD_HEIGHT : own->lowest,
                      .height = found.height,
                      .waterline = hollow->waterline,
                      .outlet = hollow->outlet,
                      .steps = own->steps,
                      .way = own->way,
                      .in_hollow = true,
                      .has_lake = hollow->has_lake};
    }
    found.in_sea = height < heights->generator->world->terrain.sea_level;
    /* A pass must not drain back into the hollow that it drains. */
    unsigned ways = 0;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS && !found.in_sea; way++) {
        const wg_hollow *other = hollow_at(tile, wg_node_beside(node, way));
        ways |= (unsigned)(!other || other->is_closed || other->brim < height) << way;
    }
    found.way = (uint8_t)wg_heading_down(heights, node, ways);
    return found;
}

/* The index in its tile of the node that one drains to, or -1 if there is none or it lies in another. */
static int32_t index_downstream(wg_region_at tile, int32_t index, wg_lattice_heading way)
{
    wg_lattice_node next = wg_node_beside(wg_tile_node(tile, index), way);
    int32_t column = next.column - tile.x * WG_LATTICE_TILE;
    int32_t row = next.row - tile.z * WG_LATTICE_TILE;
    bool inside = column >= 0 && column < WG_LATTICE_TILE && row >= 0 && row < WG_LATTICE_TILE;
    return inside && way != WG_NO_HEADING ? row * WG_LATTICE_TILE + column : -1;
}

static const void *build_flows(const wg_region_work *work)
{
    wg_hollow_finder finder = {.heights = wg_height_reader(work->generator)};
    ringed_tile tile = {.first = {work->at.x * WG_LATTICE_TILE - 1, work->at.z * WG_LATTICE_TILE - 1}};
    for (int32_t row = 0; row < RINGED_SIDE; row++)
        for (int32_t column = 0; column < RINGED_SIDE; column++)
            tile.hollows[row][column] = wg_hollow_around(
                &finder, (wg_lattice_node){tile.first.column + column, tile.first.row + row});
    flow *flows = WG_REGION_ARRAY(work, flow, WG_LATTICE_TILE_NODES);
    for (int32_t i = 0; flows && i < WG_LATTICE_TILE_NODES; i++)
        flows[i] = flow_at_node(&finder.heights, &tile, wg_tile_node(work->at, i));
    for (int32_t i = 0; flows && i < WG_LATTICE_TILE_NODES; i++) {
        int32_t next = index_downstream(work->at, i, flows[i].way);
        if (next >= 0)
            flows[next].inflows |= (uint8_t)(1U << wg_heading_back(flows[i].way));
    }
    return flows;
}

static wg_node_reader flow_reader(const wg_generator *generator)
{
    static const wg_region_kind kind = {.build = build_flows, .is_step = true};
    return (wg_node_reader){.generator = generator, .kind = &kind, .item_size = sizeof(flow)};
}

static const flow *flow_at(wg_node_reader *flows, wg_lattice_node node)
{
    return wg_read_node(flows, node);
}

/* A bit for each way by which a node of another tile brings water. */
static unsigned inflows_from_outside(wg_node_reader *flows, wg_lattice_node node)
{
    unsigned ways = 0;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS && !wg_is_inside_tile(node); way++) {
        wg_lattice_node other = wg_node_beside(node, way);
        if (((other.column ^ node.column) | (other.row ^ node.row)) >> WG_LATTICE_TILE_BITS != 0)
            ways |= (unsigned)(flow_at(flows, other)->way == wg_heading_back(way)) << way;
    }
    return ways;
}

static inline unsigned inflows_at(wg_node_reader *flows, wg_lattice_node node)
{
    return flow_at(flows, node)->inflows | inflows_from_outside(flows, node);
}

/* Breadth first, so that a count that reaches the limit has touched few tiles. */
static uint32_t count_upstream(wg_node_reader *flows, wg_lattice_node node)
{
    wg_lattice_node found[WG_MAX_DRAINED + WG_NEIGHBOURS];
    uint32_t count = 0;
    found[count++] = node;
    for (uint32_t i = 0; i < count && count < WG_MAX_DRAINED; i++)
        for (unsigned ways = inflows_at(flows, found[i]); ways != 0;)
            found[count++] = wg_node_beside(found[i], wg_take_way(&ways));
    return count;
}

static const void *build_areas(const wg_region_work *work)
{
    wg_node_reader flows = flow_reader(work->generator);
    const flow *own = flow_at(&flows, wg_tile_node(work->at, 0));
    int32_t next[WG_LATTICE_TILE_NODES];
    for (int32_t i = 0; i < WG_LATTICE_TILE_NODES; i++)
        next[i] = index_downstream(work->at, i, own[i].way);
    uint16_t *areas = WG_REGION_ARRAY(work, uint16_t, WG_LATTICE_TILE_NODES);
    for (int32_t i = 0; areas && i < WG_LATTICE_TILE_NODES; i++) {
        wg_lattice_node node = wg_tile_node(work->at, i);
        uint32_t added = 1;
        for (unsigned ways = own[i].in_sea ? 0 : inflows_from_outside(&flows, node); ways != 0;)
            added += count_upstream(&flows, wg_node_beside(node, wg_take_way(&ways)));
        for (int32_t at = i; at >= 0 && areas[at] < WG_MAX_DRAINED; at = next[at])
            areas[at] = (uint16_t)(areas[at] + added < WG_MAX_DRAINED ? areas[at] + added : WG_MAX_DRAINED);
    }
    return areas;
}

/* How far downstream a node looks. */
enum { STEPS_AHEAD = 6 };

enum { KNOWN_SIDE = 16 };

typedef struct leveller {
    const wg_terrain *terrain;
    wg_node_reader flows, areas;
    /* Each node is looked at from some six upstream. */
    struct known_level {
        uint64_t id;
        double level;
    } known[KNOWN_SIDE * KNOWN_SIDE];
} leveller;

static uint16_t area_at(leveller *self, wg_lattice_node node)
{
    return *(const uint16_t *)wg_read_node(&self->areas, node);
}

/* How far a river has worn its whole course down. This is one half of `cut`, and grading is the other. */
static double wear_at(leveller *self, wg_lattice_node node)
{
    return self->terrain->rivers->cut / 2 * (sqrt(sqrt(area_at(self, node))) - 1) /
           (sqrt(sqrt(WG_MAX_DRAINED)) - 1);
}

/* Wear tapers off toward the sea, so that the last of a river is flat and none of it is below the sea. */
static double worn(const leveller *self, double height, double wear)
{
    double above_sea = wg_clamp(height - self->terrain->sea_level, 1e-9, 1e9);
    return height - wear * above_sea / (above_sea + wear);
}

/* In a hollow, water stands at least as high as at the outlet. Silt slopes up from there. */
static double work_out_worn_level(leveller *self, wg_lattice_node node)
{
    const flow *own = flow_at(&self->flows, node);
    if (own->in_sea)
        return self->terrain->sea_level;
    double wear = wear_at(self, node);
    double level = worn(self, own->bed, wear);
    if (!own->in_hollow)
        return level;
    double silted = own->has_lake ? 0 : 0.6 * own->steps / (own->steps + 20);
    double outlet_wear = wear_at(self, own->outlet);
    return wg_max(level, worn(self, own->top, outlet_wear + (wear - outlet_wear) * silted));
}

static double worn_level(leveller *self, wg_lattice_node node)
{
    struct known_level *known = &self->known[wg_node_slot(node, KNOWN_SIDE)];
    if (known->id != wg_node_id(node))
        *known = (struct known_level){wg_node_id(node), work_out_worn_level(self, node)};
    return known->level;
}

/* A river cuts back into a slope that is too steep for its size, and so a stream comes down to meet it. */
static double graded_level(leveller *self, wg_lattice_node node)
{
    const wg_rivers *rivers = self->terrain->rivers;
    double rise = rivers->spacing * 0.25 / sqrt(wg_max(area_at(self, node), 1));
    double own = worn_level(self, node);
    double level = own;
    for (int steps = 1; steps <= STEPS_AHEAD; steps++) {
        node = wg_node_beside(node, flow_at(&self->flows, node)->way);
        level = wg_min(level, worn_level(self, node) + steps * rise);
    }
    return wg_max(level, own - rivers->cut / 2);
}

/* Counts from whichever of the next few nodes has the least random number, which neighbours mostly share. */
static bool swings_left(leveller *self, wg_lattice_node node)
{
    double least = 1;
    bool is_odd = false;
    for (int steps = 0; steps <= STEPS_AHEAD; steps++) {
        double random = wg_node_random(self->terrain->rivers, node, WG_FOR_SIDE);
        is_odd = random < least ? steps % 2 : is_odd;
        least = wg_min(random, least);
        node = wg_node_beside(node, flow_at(&self->flows, node)->way);
    }
    return is_odd != wg_floor(least * 1e6) % 2;
}

static bool is_in_lake(const flow *node, float lake_level)
{
    return node->has_lake && (node->height < lake_level || node->height <= node->waterline);
}

static wg_node_drainage drain_at_node(leveller *self, wg_lattice_node node)
{
    const flow *own = flow_at(&self->flows, node);
    if (own->in_sea)
        return (wg_node_drainage){.level = (float)self->terrain->sea_level, .cover = WG_IN_SEA};
    double level = graded_level(self, node);
    wg_node_drainage drain = {.level = (float)level, .area = area_at(self, node), .way = own->way};
    drain.swings_left = swings_left(self, node);
    if (own->has_lake) {
        /* The lake sinks with its outlet, so there is no step between them. */
        double lake = graded_level(self, own->outlet);
        drain.level = (float)wg_max(lake, wg_min(level, worn(self, own->bed, wear_at(self, node))));
        if (is_in_lake(own, (float)lake)) {
            drain.cover = WG_IN_LAKE;
            drain.level = (float)lake;
            drain.shore = (float)wg_max(lake, own->waterline);
        }
    } else if (own->height < drain.level) {
        drain.cover = WG_ON_SILT;
    }
    uint16_t most = 0;
    for (unsigned ways = inflows_at(&self->flows, node); ways != 0;) {
        wg_lattice_heading way = wg_take_way(&ways);
        uint16_t area = area_at(self, wg_node_beside(node, way));
        drain.source = area > most ? (uint8_t)way : drain.source;
        most = area > most ? area : most;
    }
    return drain;
}

static const void *build_drains(const wg_region_work *work)
{
    static const wg_region_kind area_kind = {.build = build_areas, .is_step = true};
    const wg_generator *generator = work->generator;
    leveller self = {&generator->world->terrain, flow_reader(generator),
                     .areas = {.generator = generator, .kind = &area_kind, .item_size = sizeof(uint16_t)}};
    wg_node_drainage *drains = WG_REGION_ARRAY(work, wg_node_drainage, WG_LATTICE_TILE_NODES);
    for (int32_t i = 0; drains && i < WG_LATTICE_TILE_NODES; i++)
        drains[i] = drain_at_node(&self, wg_tile_node(work->at, i));
    return drains;
}

wg_node_reader wg_drain_reader(const wg_generator *generator)
{
    static const wg_region_kind kind = {.build = build_drains};
    return (wg_node_reader){.generator = generator, .kind = &kind, .item_size = sizeof(wg_node_drainage)};
}

bool wg_lake_exit(const wg_generator *generator, wg_lattice_node *node, float level)
{
    wg_node_reader flows = flow_reader(generator);
    for (wg_lattice_heading way = flow_at(&flows, *node)->way; way != WG_NO_HEADING;
         way = flow_at(&flows, *node)->way) {
        if (!is_in_lake(flow_at(&flows, wg_node_beside(*node, way)), level))
            return true;
        *node = wg_node_beside(*node, way);
    }
    return false;
}
