/* The world's `cottage` with two storeys, laid out and made into pieces. */
#include "tests/bench/probe/probe.h"

#include "server/gen/structures/building.h"
#include "server/gen/structures/pieces.h"

typedef struct village {
    const wg_style *style;
    wg_arena arena;
    double chunk_size;
    size_t pieces;
} village;

enum { COTTAGES = 200 };

static void count_piece(void *context, const wg_piece *piece)
{
    village *self = context;
    wg_chunk_coord home;
    self->pieces += wg_piece_row(piece, self->chunk_size, &home).scale > 0;
}

static double make_cottages(void *context)
{
    village *self = context;
    self->pieces = 0;
    for (uint64_t seed = 0; seed < COTTAGES; seed++) {
        wg_building_spec spec = wg_building_spec_of(self->style, seed);
        spec.storeys = 2;
        wg_arena_reset(&self->arena);
        const wg_building *building = wg_building_lay_out(&spec, &self->arena);
        if (!building)
            probe_fail("out of memory");
        wg_plan_pieces(&building->plan, count_piece, self);
    }
    return COTTAGES;
}

json_t *probe_cottages(const json_t *params)
{
    wg_world *world = probe_world(params);
    village self = {.style = WG_FIND(world->buildings, "cottage"), .chunk_size = world->chunk_size};
    if (!self.style)
        probe_fail("the world has no cottage");
    double rate = probe_rate(params, make_cottages, &self);
    wg_arena_free(&self.arena);
    wg_world_free(world);
    return json_pack("{sf sf}", "rate", rate, "pieces", (double)self.pieces / COTTAGES);
}
