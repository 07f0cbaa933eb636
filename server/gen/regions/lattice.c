#include "server/gen/regions/lattice.h"

#include "server/gen/terrain/land.h"

/* Both are in spacings. */
static const double row_step = 0.8660254037844386;
static const double jitter = 0.3;

wg_xz wg_node_position(const wg_rivers *rivers, wg_lattice_node node)
{
    double x = node.column + 0.5 * (node.row & 1) + jitter * (2 * wg_node_random(rivers, node, WG_FOR_X) - 1);
    double z = node.row * row_step + jitter * (2 * wg_node_random(rivers, node, WG_FOR_Z) - 1);
    return (wg_xz){x * rivers->spacing, z * rivers->spacing};
}

wg_node_box wg_nodes_in(const wg_rivers *rivers, wg_rect rect)
{
    double size = rivers->spacing;
    return (wg_node_box){
        {wg_floor(rect.min_x / size - 0.5 - jitter) + 1,
         wg_floor((rect.min_z / size - jitter) / row_step) + 1},
        {wg_floor(rect.max_x / size + jitter), wg_floor((rect.max_z / size + jitter) / row_step)}};
}

wg_rect wg_node_box_bounds(const wg_rivers *rivers, wg_node_box box)
{
    double size = rivers->spacing;
    return (wg_rect){(box.first.column - jitter) * size, (box.first.row * row_step - jitter) * size,
                     (box.last.column + 0.5 + jitter) * size, (box.last.row * row_step + jitter) * size};
}

const char *wg_fetch_tile(const wg_node_reader *reader, int32_t x, int32_t z)
{
    static const double zeros[WG_LATTICE_TILE_NODES * WG_NODE_ITEM_MAX / sizeof(double)];
    const wg_generator *generator = reader->generator;
    const void *items =
        generator->arena->failed ? NULL : wg_region(generator, reader->kind, (wg_region_at){x, z, 0});
    return items ? items : (const void *)zeros;
}

static const void *build_heights(const wg_region_work *work)
{
    const wg_rivers *rivers = work->generator->world->terrain.rivers;
    double xs[WG_LATTICE_TILE_NODES], zs[WG_LATTICE_TILE_NODES];
    for (int32_t i = 0; i < WG_LATTICE_TILE_NODES; i++) {
        wg_xz position = wg_node_position(rivers, wg_tile_node(work->at, i));
        xs[i] = position.x;
        zs[i] = position.z;
    }
    wg_ground land;
    double *heights = WG_REGION_ARRAY(work, double, WG_LATTICE_TILE_NODES);
    if (!heights || !wg_land_at_points(work->generator, &(wg_points){xs, zs, WG_LATTICE_TILE_NODES}, &land))
        return NULL;
    for (int32_t i = 0; i < WG_LATTICE_TILE_NODES; i++)
        heights[i] =
            land.heights[i] + 1e-3 * wg_node_random(rivers, wg_tile_node(work->at, i), WG_FOR_HEIGHT);
    return heights;
}

wg_node_reader wg_height_reader(const wg_generator *generator)
{
    static const wg_region_kind kind = {.build = build_heights, .is_step = true};
    return (wg_node_reader){.generator = generator, .kind = &kind, .item_size = sizeof(double)};
}

void wg_heights_around(wg_node_reader *heights, wg_lattice_node node, double around[WG_NEIGHBOURS + 1])
{
    if (!wg_is_inside_tile(node)) {
        for (wg_lattice_heading way = WG_NO_HEADING; way <= WG_NEIGHBOURS; way++)
            around[way] = wg_node_height(heights, wg_node_beside(node, way));
        return;
    }
    const double *own = wg_read_node(heights, node);
    for (wg_lattice_heading way = WG_NO_HEADING; way <= WG_NEIGHBOURS; way++) {
        wg_lattice_node step = wg_node_beside((wg_lattice_node){0, 0}, way);
        around[way] = own[step.row * WG_LATTICE_TILE + step.column + (step.row & node.row & 1)];
    }
}
