/* The points at which drainage is worked out: a hexagonal lattice, jittered, and kept in square tiles. */
#ifndef WG_DRAINAGE_LATTICE_H
#define WG_DRAINAGE_LATTICE_H

#include "proto/base/hash.h"
#include "server/gen/base/xz.h"
#include "server/gen/regions/region_cache.h"
#include "server/world/definition/rivers.h"

enum {
    WG_LATTICE_TILE_BITS = 4,
    WG_LATTICE_TILE = 1 << WG_LATTICE_TILE_BITS,
    WG_LATTICE_TILE_NODES = WG_LATTICE_TILE * WG_LATTICE_TILE
};

/* Odd rows are shifted half a step toward +x. */
typedef struct wg_lattice_node {
    int32_t column, row;
} wg_lattice_node;

/* From a node to a neighbour: 1 to WG_NEIGHBOURS, going round. */
typedef unsigned wg_lattice_heading;
enum { WG_NO_HEADING = 0, WG_NEIGHBOURS = 6 };

/* Nodes from `first` to `last`, with both. */
typedef struct wg_node_box {
    wg_lattice_node first, last;
} wg_node_box;

/* With WG_NO_HEADING it is the node itself. */
static inline wg_lattice_node wg_node_beside(wg_lattice_node node, wg_lattice_heading way)
{
    static const int32_t columns[2][WG_NEIGHBOURS + 1] = {{0, 1, 0, -1, -1, -1, 0}, {0, 1, 1, 0, -1, 0, 1}};
    static const int32_t rows[WG_NEIGHBOURS + 1] = {0, 0, 1, 1, 0, -1, -1};
    return (wg_lattice_node){node.column + columns[node.row & 1][way], node.row + rows[way]};
}

static inline wg_lattice_heading wg_heading_back(wg_lattice_heading way)
{
    return way > WG_NEIGHBOURS / 2 ? way - WG_NEIGHBOURS / 2 : way + WG_NEIGHBOURS / 2;
}

/* Takes the first way out of a set, which has a bit for each and is not empty. */
static inline wg_lattice_heading wg_take_way(unsigned *ways)
{
    wg_lattice_heading way = (wg_lattice_heading)__builtin_ctz(*ways);
    *ways &= *ways - 1;
    return way;
}

/* For remembering recent nodes in a square table, whose side is a power of two. */
static inline size_t wg_node_slot(wg_lattice_node node, int32_t side)
{
    return (size_t)(node.row & (side - 1)) * (size_t)side + (size_t)(node.column & (side - 1));
}

static inline bool wg_same_node(wg_lattice_node a, wg_lattice_node b)
{
    return a.column == b.column && a.row == b.row;
}

/* From 1 to 2^53, so that JavaScript holds it exactly. */
static inline uint64_t wg_node_id(wg_lattice_node node)
{
    return (uint64_t)(node.row + (1 << 25)) << 26 | (uint64_t)(node.column + (1 << 25));
}

/* 0 up to `from`, easing to 1 at `to`. */
static inline double wg_ease_between(double from, double to, double value)
{
    double t = wg_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* The greater of `value` and 0, with the corner rounded over `width` each way. */
static inline double wg_soft_positive(double value, double width)
{
    double near = wg_max(width - fabs(value), 0);
    return wg_max(value, 0) + near * near / (4 * width);
}

/* What a node's random numbers are for. Those that come several to a node count up from their own. */
typedef enum wg_node_purpose {
    WG_FOR_X,
    WG_FOR_Z,
    WG_FOR_HEIGHT,
    WG_FOR_LAKE,
    WG_FOR_SIDE,
    WG_FOR_ASIDE,
    WG_FOR_SWING,
    WG_FOR_WINDING,
    WG_FOR_WIDTH,
    WG_FOR_WAYS = 10,
    WG_FOR_BENDS = 100,
    WG_FOR_FALLS = 200,
    WG_FOR_NARROWS = 300,
} wg_node_purpose;

/* In [0, 1). */
static inline double wg_node_random(const wg_rivers *rivers, wg_lattice_node node, unsigned purpose)
{
    return wg_hash_unit(wg_hash_number(wg_hash_number(rivers->seed, wg_node_id(node)), purpose));
}

wg_xz wg_node_position(const wg_rivers *rivers, wg_lattice_node node);

/* It has at least the nodes that lie in the rectangle. */
wg_node_box wg_nodes_in(const wg_rivers *rivers, wg_rect rect);

/* The rectangle that they lie in. */
wg_rect wg_node_box_bounds(const wg_rivers *rivers, wg_node_box box);

/* The node at an index of a tile. */
static inline wg_lattice_node wg_tile_node(wg_region_at tile, int32_t index)
{
    return (wg_lattice_node){tile.x * WG_LATTICE_TILE + index % WG_LATTICE_TILE,
                             tile.z * WG_LATTICE_TILE + index / WG_LATTICE_TILE};
}

/* Whether all of a node's neighbours are in its own tile. */
static inline bool wg_is_inside_tile(wg_lattice_node node)
{
    return ((node.column + 1) & (WG_LATTICE_TILE - 1)) > 1 && ((node.row + 1) & (WG_LATTICE_TILE - 1)) > 1;
}

enum { WG_READER_SIDE = 8, WG_NODE_ITEM_MAX = 64 };

/* Reads a kind of region that is an array with an item for each node of a tile, and remembers recent tiles.
 * Start it with only its first three members. */
typedef struct wg_node_reader {
    const wg_generator *generator;
    const wg_region_kind *kind;
    size_t item_size;
    struct wg_read_tile {
        int32_t x, z;
        const char *items;
    } tiles[WG_READER_SIDE * WG_READER_SIDE];
} wg_node_reader;

/* If memory runs out, the arena fails and every item is zero. */
const char *wg_fetch_tile(const wg_node_reader *reader, int32_t x, int32_t z);

static inline const void *wg_read_node(wg_node_reader *reader, wg_lattice_node node)
{
    int32_t column = node.column & (WG_LATTICE_TILE - 1);
    int32_t row = node.row & (WG_LATTICE_TILE - 1);
    int32_t x = node.column >> WG_LATTICE_TILE_BITS;
    int32_t z = node.row >> WG_LATTICE_TILE_BITS;
    struct wg_read_tile *tile =
        &reader->tiles[(z & (WG_READER_SIDE - 1)) * WG_READER_SIDE + (x & (WG_READER_SIDE - 1))];
    if (!tile->items || tile->x != x || tile->z != z)
        *tile = (struct wg_read_tile){x, z, wg_fetch_tile(reader, x, z)};
    return tile->items + (size_t)(row * WG_LATTICE_TILE + column) * reader->item_size;
}

/* For wg_node_height. */
wg_node_reader wg_height_reader(const wg_generator *generator);

/* The land's height, and under a millimetre more, so that no two nodes are level. */
static inline double wg_node_height(wg_node_reader *heights, wg_lattice_node node)
{
    return *(const double *)wg_read_node(heights, node);
}

/* The heights of the nodes beside one, by way, with its own for WG_NO_HEADING. */
void wg_heights_around(wg_node_reader *heights, wg_lattice_node node, double around[WG_NEIGHBOURS + 1]);

#endif
