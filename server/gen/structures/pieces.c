#include "server/gen/structures/pieces.h"

#include "server/gen/base/dice.h"
#include "server/gen/structures/roof.h"

typedef struct assembly {
    const wg_plan *plan;
    wg_piece_visitor *visit;
    void *context;
    int storey;
} assembly;

/* `at` is in the plan's frame. A class that the kit lacks is left out. */
static inline __attribute__((always_inline)) void finish_piece(const assembly *a, const wg_kit *kit,
                                                               wg_kind kind, wg_vec3 at, int heading,
                                                               int course, uint64_t slot)
{
    const wg_plan *plan = a->plan;
    const wg_variants *variants = &kit->pieces[kind];
    if (variants->count == 0)
        return;
    size_t variant = variants->count > 1 ? WG_BY_WEIGHT(*variants, wg_hash_number(plan->seed, slot)) : 0;
    wg_vec3 point = wg_plan_to_world(plan, at);
    a->visit(a->context, &(wg_piece){kit,
                                     kind,
                                     variants->items[variant].asset,
                                     {wg_snap(point.x), wg_snap(point.y), wg_snap(point.z)},
                                     (heading + plan->heading) & 3,
                                     a->storey,
                                     course,
                                     plan});
}

/* `x` and `z` count half modules, and `rise` is metres above the storey's floor. */
static void emit(const assembly *a, uint8_t square, wg_kind kind, int x, int z, double rise, int heading)
{
    const wg_kit *kit = a->plan->kits[square - 1];
    wg_vec3 at = {x * kit->module / 2, a->storey * kit->storey_height + rise, z * kit->module / 2};
    finish_piece(a, kit, kind, at, heading, 0, wg_pair(x | a->storey << 16, z | (int32_t)kind << 16));
}

static void emit_roof_piece(void *context, wg_roof_piece piece)
{
    const assembly *a = context;
    const wg_kit *kit = a->plan->kits[0];
    wg_vec3 at = {piece.x * kit->module / 4, a->storey * kit->storey_height + piece.course * kit->roof.rise,
                  piece.z * kit->module / 4};
    finish_piece(a, kit, piece.kind, at, piece.heading, piece.course,
                 wg_pair(piece.x | piece.course << 16, piece.z | (int32_t)piece.kind << 16));
}

static inline void emit_square(const assembly *a, uint8_t square, int column, int row)
{
    const wg_plan *plan = a->plan;
    if (!square)
        return;
    int x = 2 * column + 1;
    int z = 2 * row + 1;
    if (a->storey == plan->storeys) {
        if (plan->roof.count == 0)
            emit(a, square, WG_ROOF, x, z, 0, 0);
        else if (wg_plan_has_loft_floor(plan))
            emit(a, square, WG_FLOOR, x, z, 0, 0);
        return;
    }
    const wg_stairwell *stairwell = wg_stairwell_at(plan, column, row);
    const wg_kit *kit = plan->kits[0];
    if (!stairwell || a->storey == 0)
        emit(a, square, WG_FLOOR, x, z, 0, 0);
    if (stairwell && a->storey + 1 < plan->storeys)
        emit(a, square, WG_STAIRS, x, z, 0, stairwell->heading);
    else
        emit(a, square, WG_CEILING, x, z, kit->storey_height - kit->floor_thickness, 0);
}

/* A building's outer wall faces out. Any other faces into the room whose kit it comes from. `low` and `high`
 * are the squares on either side. */
static inline void emit_edge(const assembly *a, int across, uint8_t low, uint8_t high, int column, int row)
{
    const wg_plan *plan = a->plan;
    bool outer = !high != !low;
    uint8_t edge = a->storey < plan->storeys        ? *wg_plan_edge(plan, a->storey, across, column, row)
                   : outer && plan->roof.count == 0 ? WG_PARAPET
                                                    : 0;
    if (edge == 0 || (edge & WG_EDGE_FOREIGN))
        return;
    bool faces_high = outer && plan->is_building ? !high : high;
    int heading = (across == WG_ACROSS_X) + (faces_high ? 0 : 2);
    emit(a, high ? high : low, wg_edge_kind(edge), 2 * column + (across == WG_ACROSS_Z),
         2 * row + (across == WG_ACROSS_X), 0, heading);
}

/* The outside lies toward a corner's +X +Z, whether the walls turn out there or in. `around` has the four
 * squares around the point, in the order in which quarter turns carry +X +Z. */
static inline void emit_corner(const assembly *a, const uint8_t around[4], int column, int row)
{
    if (!(!around[0] ^ !around[1] ^ !around[2] ^ !around[3]))
        return;
    for (int i = 0; i < 4; i++)
        if (!around[i] && around[(i + 2) & 3])
            emit(a, 1, WG_CORNER, 2 * column, 2 * row, 0, i);
}

/* All that starts on one line of the grid. */
static void emit_row(const assembly *a, int row)
{
    const wg_plan *plan = a->plan;
    bool corners = plan->is_building && wg_kit_has(plan->kits[0], WG_CORNER) && a->storey < plan->storeys;
    uint8_t left = 0, behind_left = 0;
    for (int column = 0; column <= plan->columns; column++) {
        uint8_t own = wg_plan_square(plan, a->storey, column, row);
        uint8_t behind = wg_plan_square(plan, a->storey, column, row - 1);
        emit_square(a, own, column, row);
        emit_edge(a, WG_ACROSS_X, left, own, column, row);
        emit_edge(a, WG_ACROSS_Z, behind, own, column, row);
        if (corners)
            emit_corner(a, (uint8_t[]){own, behind, behind_left, left}, column, row);
        left = own;
        behind_left = behind;
    }
}

void wg_plan_pieces(const wg_plan *plan, wg_piece_visitor *visit, void *context)
{
    for (assembly a = {plan, visit, context, 0}; a.storey < plan->storeys + plan->is_building; a.storey++)
        for (int row = 0; row <= plan->rows; row++)
            emit_row(&a, row);
    for (const wg_pillar *p = plan->pillars.items; p < plan->pillars.items + plan->pillars.count; p++)
        emit(&(assembly){plan, visit, context, p->storey}, wg_pillar_square(plan, p), WG_PILLAR, p->x, p->z,
             0, 0);
    wg_roof_pieces(plan, emit_roof_piece, &(assembly){plan, visit, context, plan->storeys});
}

/* A key is a layer and a place. Each storey has three layers. After those of all storeys come the tiers of
 * pitched roofs, each with a layer for every height of building. */
enum { LAYERS_PER_STOREY = 3, FIRST_ROOF_LAYER = LAYERS_PER_STOREY * (WG_MAX_STOREYS + 1) };
enum { TILE_TIER, CORNER_TIER, TRIM_TIERS, GABLE_TIERS = TRIM_TIERS + 2 };
enum { MOST_PLACES = 4 * WG_MAX_PITCHED_MODULES_PER_CHUNK + 1 };
_Static_assert((FIRST_ROOF_LAYER + (GABLE_TIERS + WG_MAX_BUILDING_SIDE) * 1ULL * WG_MAX_STOREYS) *
                       MOST_PLACES * MOST_PLACES <=
                   UINT32_MAX,
               "the tallest gable has keys");

static int roof_tier(const wg_piece *piece)
{
    switch (piece->kind) {
    case WG_GABLE:
    case WG_GABLE_LEFT:
    case WG_GABLE_RIGHT:
        return GABLE_TIERS + piece->course;
    case WG_EAVE:
    case WG_RIDGE:
        return TRIM_TIERS + piece->heading % 2;
    case WG_EAVE_CORNER:
        return CORNER_TIER;
    default:
        return TILE_TIER;
    }
}

static int layer_of(const wg_piece *piece)
{
    wg_kind kind = piece->kind;
    if (wg_is_roof(kind) && kind != WG_ROOF)
        return FIRST_ROOF_LAYER + roof_tier(piece) * WG_MAX_STOREYS + piece->storey - 1;
    return piece->storey * LAYERS_PER_STOREY + (kind == WG_CEILING                       ? 1
                                                : kind == WG_STAIRS || kind == WG_PILLAR ? 2
                                                                                         : 0);
}

/* Pieces of one layer lie half a module apart or more, so at any angle a grid of quarter modules has at most
 * one in a place. */
static uint32_t places_per_side(const wg_kit *kit, double chunk_size)
{
    return (uint32_t)(chunk_size / (kit->module / 4)) + 1;
}

wg_placement wg_piece_row(const wg_piece *piece, double chunk_size, wg_chunk_coord *home)
{
    /* wg_chunk_at, which costs a tenth of a piece as a call. */
    wg_vec3 at = piece->position;
    int32_t x = wg_floor(at.x / chunk_size), z = wg_floor(at.z / chunk_size);
    wg_vec3 local = {at.x - x * chunk_size, at.y, at.z - z * chunk_size};
    *home = (wg_chunk_coord){x, z};
    double step = piece->kit->module / 4;
    uint32_t side = places_per_side(piece->kit, chunk_size);
    uint32_t layer = (uint32_t)layer_of(piece);
    uint32_t key = (layer * side + (uint32_t)(local.z / step)) * side + (uint32_t)(local.x / step);
    wg_quat turn = wg_quarter_turns(piece->heading);
    if (piece->plan->is_askew)
        return wg_placement_make(key, local, wg_quat_mul(wg_plan_skew(piece->plan), turn), 1);
    return wg_placement_make(key, local, (wg_quat){0, turn.y, 0, turn.w}, 1);
}

void wg_piece_locate(const wg_kit *kit, double chunk_size, wg_chunk_coord home, uint32_t key, double *x,
                     double *z)
{
    uint32_t side = places_per_side(kit, chunk_size);
    uint32_t column = key % side;
    uint32_t row = key / side % side;
    *x = home.x * chunk_size + (column + 0.5) * kit->module / 4;
    *z = home.z * chunk_size + (row + 0.5) * kit->module / 4;
}

int wg_piece_storey(const wg_kit *kit, double chunk_size, uint32_t key)
{
    uint32_t side = places_per_side(kit, chunk_size);
    int layer = (int)(key / side / side);
    return layer < FIRST_ROOF_LAYER ? layer / LAYERS_PER_STOREY
                                    : (layer - FIRST_ROOF_LAYER) % WG_MAX_STOREYS + 1;
}
