#include "server/gen/structures/bridges.h"

#include "server/gen/base/dice.h"
#include "server/gen/ground/ground.h"
#include "server/gen/paths/paths.h"

/* A key is a layer, and a place on a fine grid over the chunk. A pier has a layer for each of its pieces. */
enum { PLACES_PER_SIDE = 4096, LAYERS = 256 };
enum { DECK_LAYER, RAIL_LAYER, FIRST_PIER_LAYER };

/* Metres that a pier goes into the bed, at least. */
static const double footing = 0.05;

/* In metres: a deck that is less than this above the ground rests on it. */
static const double least_drop = 0.1;

typedef struct span {
    wg_plan plan;
    const wg_kit *kit; /* the plan points here */
} span;

static const wg_plan *plan_of(const wg_bridge_kit *kit, const wg_bridge *bridge, wg_arena *arena)
{
    span *own = WG_ARRAY(arena, span, 1);
    if (!own)
        return NULL;
    wg_xz way = {bridge->to.x - bridge->from.x, bridge->to.z - bridge->from.z};
    double length = wg_xz_length(way);
    own->kit = &kit->kit;
    own->plan = (wg_plan){.kits = &own->kit,
                          .origin = bridge->from,
                          .storeys = 1,
                          .seed = wg_hash_number(kit->kit.seed, bridge->id),
                          .deck = {kit, length, (bridge->to.y - bridge->from.y) / length}};
    wg_plan_face(&own->plan, (wg_xz){way.x / length, way.z / length});
    return &own->plan;
}

wg_plans wg_bridges_near(const wg_generator *generator, const wg_rect *rect)
{
    wg_plans plans = {0};
    wg_ways ways;
    if (generator->world->paths.count == 0 || !wg_paths_in(generator, *rect, &ways))
        return plans;
    for (const wg_way *way = ways.items; way < ways.items + ways.count; way++)
        for (size_t i = 0; i < way->bridge_count; i++)
            wg_plans_add(&plans, plan_of(&way->path->bridge, &way->bridges[i], generator->arena),
                         generator->arena);
    return plans;
}

typedef struct assembly {
    const wg_generator *generator;
    wg_chunk_coord chunk;
    const wg_plan *plan;
    wg_bridge_pieces pieces;
} assembly;

/* A point on the deck. */
static wg_vec3 point_at(const assembly *a, double across, double along)
{
    wg_vec3 at = wg_plan_to_world(a->plan, (wg_vec3){across, along * a->plan->deck.gradient, along});
    return (wg_vec3){wg_snap(at.x), wg_snap(at.y), wg_snap(at.z)};
}

static bool is_in_chunk(const assembly *a, wg_vec3 at)
{
    return wg_chunk_same(wg_chunk_at(at.x, at.z, a->generator->world->chunk_size), a->chunk);
}

static void add_piece(assembly *a, wg_kind kind, uint32_t layer, wg_vec3 at, wg_quat rotation, double scale)
{
    const wg_kit *kit = a->plan->kits[0];
    const wg_variants *variants = &kit->pieces[kind];
    if (variants->count == 0 || !is_in_chunk(a, at))
        return;
    double size = a->generator->world->chunk_size, step = size / (PLACES_PER_SIDE - 1);
    wg_vec3 local = {at.x - a->chunk.x * size, at.y, at.z - a->chunk.z * size};
    uint32_t key =
        (layer * PLACES_PER_SIDE + (uint32_t)(local.z / step)) * PLACES_PER_SIDE + (uint32_t)(local.x / step);
    /* A path that crosses itself over water could put two in one place. */
    for (size_t i = 0; i < a->pieces.count; i++)
        if (a->pieces.items[i].row.key == key && a->pieces.items[i].kit == kit)
            return;
    wg_bridge_piece *items =
        wg_arena_grow(a->generator->arena, a->pieces.items, a->pieces.count, sizeof *items);
    if (!items)
        return;
    const char *asset = variants->items[WG_BY_WEIGHT(*variants, wg_hash_number(a->plan->seed, key))].asset;
    items[a->pieces.count++] =
        (wg_bridge_piece){kit, kind, asset, wg_placement_make(key, local, rotation, scale)};
    a->pieces.items = items;
}

/* The lowest ground under the deck's middle and its two edges. */
static double bed_under(const assembly *a, double along)
{
    double lowest = INFINITY;
    for (int side = -1; side <= 1; side++) {
        wg_vec3 at = point_at(a, side * a->plan->deck.bridge->width / 2, along);
        wg_patch quad;
        wg_spot spot;
        if (wg_spot_under(a->generator, at.x, at.z, &(wg_sites){0}, &quad, &spot))
            lowest = wg_min(lowest, wg_spot_slant(&spot).y);
    }
    return lowest;
}

static void add_pier(assembly *a, double along)
{
    const wg_kit *kit = a->plan->kits[0];
    wg_vec3 top = point_at(a, 0, along);
    if (!is_in_chunk(a, top))
        return;
    double bed = bed_under(a, along) - footing;
    top.y -= kit->floor_thickness;
    for (uint32_t layer = FIRST_PIER_LAYER; layer < LAYERS && top.y > bed; layer++) {
        add_piece(a, WG_PIER, layer, top, wg_plan_rotation(a->plan, WG_NO_ROTATION), 1);
        top.y -= kit->storey_height;
    }
}

static void add_bridge(assembly *a)
{
    const wg_deck *deck = &a->plan->deck;
    int count = (int)wg_max(wg_round(deck->length / deck->bridge->kit.module), 1);
    double step = deck->length / count;
    /* A deck that climbs is longer than it looks from above. */
    double scale = step * sqrt(1 + deck->gradient * deck->gradient) / deck->bridge->kit.module;
    wg_quat pitched = wg_plan_rotation(a->plan, wg_quat_tilt(wg_deck_normal(deck)));
    for (int i = 0; i < count; i++) {
        add_piece(a, WG_DECK, DECK_LAYER, point_at(a, 0, (i + 0.5) * step), pitched, scale);
        for (int side = -1; side <= 1; side += 2)
            add_piece(a, WG_RAIL, RAIL_LAYER, point_at(a, side * deck->bridge->width / 2, (i + 0.5) * step),
                      wg_quat_mul(pitched, wg_quarter_turns(side)), scale);
    }
    /* One that goes on from another begins in the air. */
    if (is_in_chunk(a, point_at(a, 0, 0)) && bed_under(a, 0) < a->plan->origin.y - least_drop)
        add_pier(a, 0);
    int spans = (count + deck->bridge->pier_every - 1) / deck->bridge->pier_every;
    for (int i = 1; i < spans; i++)
        add_pier(a, deck->length * i / spans);
}

wg_bridge_pieces wg_bridge_pieces_in(const wg_generator *generator, wg_plans plans, wg_chunk_coord at)
{
    assembly a = {.generator = generator, .chunk = at};
    for (size_t i = 0; i < plans.count; i++) {
        a.plan = plans.items[i];
        if (wg_plan_is_bridge(a.plan))
            add_bridge(&a);
    }
    return a.pieces;
}
