#include "server/gen/regions/banks.h"

#include "server/gen/regions/lattice.h"
#include "server/gen/terrain/land.h"

#include <string.h>

typedef struct claim {
    uint8_t id;
    unsigned weight;
} claim;

static bool outranks(claim a, claim b)
{
    return a.weight > b.weight || (a.weight == b.weight && a.id < b.id);
}

void wg_paint_sample(wg_ground *ground, size_t sample, uint8_t biome, unsigned share)
{
    uint8_t *ids = ground->biome_ids + sample * WG_BIOMES_PER_SAMPLE;
    uint8_t *weights = ground->biome_weights + sample * WG_BIOMES_PER_SAMPLE;
    if (share == 255) {
        memset(ids, WG_NO_BIOME, WG_BIOMES_PER_SAMPLE);
        memset(weights, 0, WG_BIOMES_PER_SAMPLE);
        ids[0] = biome;
        weights[0] = 255;
        return;
    }
    claim claims[WG_BIOMES_PER_SAMPLE + 1] = {{biome, 255}};
    size_t count = 1;
    for (size_t i = 0; i < WG_BIOMES_PER_SAMPLE; i++) {
        claim kept = {ids[i], weights[i] * (255 - share) / 255};
        if (kept.id != biome && kept.weight > 0) {
            claims[count++] = kept;
            claims[0].weight -= kept.weight;
        }
    }
    for (size_t i = 1; i < count; i++) {
        claim moved = claims[i];
        size_t at = i;
        for (; at > 0 && outranks(moved, claims[at - 1]); at--)
            claims[at] = claims[at - 1];
        claims[at] = moved;
    }
    /* A fifth biome has no slot. */
    claims[0].weight += claims[WG_BIOMES_PER_SAMPLE].weight;
    for (size_t i = 0; i < WG_BIOMES_PER_SAMPLE; i++) {
        ids[i] = claims[i].weight > 0 ? claims[i].id : WG_NO_BIOME;
        weights[i] = (uint8_t)claims[i].weight;
    }
}

bool wg_paint_banks(const wg_generator *generator, const wg_grid *grid, const float *outside,
                    wg_ground *ground)
{
    const wg_rivers *rivers = generator->world->terrain.rivers;
    wg_noise ragged = {.wavelength = 5 * rivers->bank_width, .octaves = 3, .gain = 0.6, .seed = rivers->seed};
    const float *noise = wg_even_noise(generator, &ragged, grid);
    for (size_t i = 0; noise && i < grid->columns * grid->rows; i++) {
        if (outside[i] >= (float)rivers->bank_width)
            continue;
        double width = rivers->bank_width * (0.3 + 0.7 * noise[i]);
        unsigned share = (unsigned)(255 * (1 - wg_ease_between(width / 2, width, outside[i])));
        if (share > 0)
            wg_paint_sample(ground, i, rivers->biome_id, share);
    }
    return noise != NULL;
}
