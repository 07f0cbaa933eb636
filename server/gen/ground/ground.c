#include "server/gen/ground/ground.h"

#include "server/gen/ground/stages.h"

#include <string.h>

static bool sample(const wg_generator *generator, const wg_grid *grid, const wg_sites *sites,
                   wg_ground *ground)
{
    if (!grid->xs || !grid->zs || !wg_unbuilt_ground(generator, grid, wg_caching_for_grid(grid), ground))
        return false;
    wg_sites plots = sites ? *sites : wg_sites_on_grid(generator, grid);
    for (size_t i = 0; i < plots.count; i++)
        wg_site_level(&plots.items[i], generator->world->sample_size, grid, ground);
    return !generator->arena->failed;
}

bool wg_ground_grid(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    return sample(generator, grid, NULL, ground);
}

bool wg_ground_map(const wg_generator *generator, double x, double z, double step, size_t columns,
                   size_t rows, wg_ground *ground)
{
    wg_grid grid = {wg_grid_positions(generator->arena, x, 0, step, columns),
                    wg_grid_positions(generator->arena, z, 0, step, rows), columns, rows};
    return sample(generator, &grid, NULL, ground);
}

static bool sample_patch(const wg_generator *generator, int32_t first_x, int32_t first_z, size_t side,
                         const wg_sites *sites, wg_patch *patch)
{
    /* Positions come from the sample's number in the world, so neighbours agree on their shared edge. */
    double size = generator->world->sample_size;
    wg_grid grid = {wg_grid_positions(generator->arena, 0, first_x, size, side),
                    wg_grid_positions(generator->arena, 0, first_z, size, side), side, side};
    *patch = (wg_patch){.first_x = first_x, .first_z = first_z, .sample_size = size, .per_metre = 1 / size};
    if (sample(generator, &grid, sites, &patch->ground))
        return true;
    /* It may be asked again, and then has no points. */
    *patch = (wg_patch){0};
    return false;
}

bool wg_patch_of_chunk(const wg_generator *generator, wg_chunk_coord at, const wg_sites *sites,
                       wg_patch *patch)
{
    int32_t quads = generator->world->quads_per_side;
    return sample_patch(generator, at.x * quads, at.z * quads, (size_t)quads + 1, sites, patch);
}

wg_grid wg_apron_side(const wg_world *world, wg_chunk_coord at, size_t side, wg_arena *arena)
{
    int32_t quads = world->quads_per_side;
    int32_t beyond = side % 2 ? quads + 1 : -1;
    bool is_row = side < 2;
    size_t columns = is_row ? (size_t)quads + 1 : 1;
    size_t rows = is_row ? 1 : (size_t)quads + 1;
    return (wg_grid){
        wg_grid_positions(arena, 0, at.x * quads + (is_row ? 0 : beyond), world->sample_size, columns),
        wg_grid_positions(arena, 0, at.z * quads + (is_row ? beyond : 0), world->sample_size, rows), columns,
        rows};
}

float *wg_apron_of_chunk(const wg_generator *generator, wg_chunk_coord at, const wg_sites *sites)
{
    size_t count = (size_t)generator->world->quads_per_side + 1;
    float *apron = WG_ARRAY(generator->arena, float, WG_APRON_SIDES *count);
    for (size_t side = 0; apron && side < WG_APRON_SIDES; side++) {
        wg_grid grid = wg_apron_side(generator->world, at, side, generator->arena);
        wg_ground ground;
        if (!sample(generator, &grid, sites, &ground))
            return NULL;
        memcpy(apron + side * count, ground.heights, count * sizeof *apron);
    }
    return apron;
}

bool wg_spot_under(const wg_generator *generator, double x, double z, const wg_sites *sites, wg_patch *patch,
                   wg_spot *spot)
{
    double per_metre = 1 / generator->world->sample_size;
    return sample_patch(generator, wg_floor(x * per_metre), wg_floor(z * per_metre), 2, sites, patch) &&
           wg_patch_find(patch, x, z, spot);
}

void wg_quad_lift(wg_patch *quad, wg_sculpting *sculpting)
{
    double size = quad->sample_size;
    const double xs[] = {quad->first_x * size, (quad->first_x + 1) * size};
    const double zs[] = {quad->first_z * size, (quad->first_z + 1) * size};
    if (sculpting && quad->ground.heights)
        sculpting->lift(sculpting, &(wg_grid){xs, zs, 2, 2}, quad->ground.heights);
}

/* A chunk has few combinations of biomes, so it remembers the last one that it has met for each of some
 * hashes. */
wg_biome_set wg_ground_biomes(const wg_ground *ground)
{
    wg_biome_set set = {{0}};
    uint32_t met[64];
    memset(met, WG_NO_BIOME, sizeof met);
    const uint8_t *ids = ground->biome_ids;
    size_t size = ground->columns * ground->rows * WG_BIOMES_PER_SAMPLE;
    if (memcmp(ids, ids + WG_BIOMES_PER_SAMPLE, size - WG_BIOMES_PER_SAMPLE) == 0)
        size = WG_BIOMES_PER_SAMPLE;
    for (const uint8_t *end = ids + size; ids < end; ids += WG_BIOMES_PER_SAMPLE) {
        uint32_t four;
        memcpy(&four, ids, sizeof four);
        uint32_t *last = &met[four * 0x9e3779b1U >> 26];
        if (__builtin_expect(*last == four, true))
            continue;
        *last = four;
        for (size_t slot = 0; slot < WG_BIOMES_PER_SAMPLE && ids[slot] != WG_NO_BIOME; slot++)
            wg_biome_set_add(&set, ids[slot]);
    }
    return set;
}
