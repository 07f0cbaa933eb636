#include "server/export/map.h"

static const wg_rgb shallows = {94, 163, 184};
static const wg_rgb depths = {28, 68, 112};
static const wg_rgb ink = {22, 34, 24};
static const wg_rgb white = {255, 255, 255};

static wg_rgb biome_color(const wg_map *map, const wg_ground *ground, size_t sample)
{
    wg_rgb color = {0};
    double total = 0;
    for (size_t i = sample * WG_BIOMES_PER_SAMPLE;
         i < (sample + 1) * WG_BIOMES_PER_SAMPLE && ground->biome_weights[i]; i++) {
        total += ground->biome_weights[i];
        color = wg_rgb_mix(color, wg_rgb_of(map->biome_colors[ground->biome_ids[i]]),
                           ground->biome_weights[i] / total);
    }
    return color;
}

/* 1 on level ground. The sun is at the top left, where map readers expect it. */
static double lighting(const wg_map *map, const wg_ground *ground, size_t sample)
{
    const wg_vec3 sun = wg_vec3_unit((wg_vec3){-1, 1.3, -1});
    const float *height = ground->heights + sample;
    wg_vec3 normal = wg_vec3_unit((wg_vec3){height[-1] - height[1], 2 * map->pixel_size,
                                            *(height - ground->columns) - height[ground->columns]});
    return 0.35 + 0.65 * wg_max(wg_vec3_dot(normal, sun), 0) / sun.y;
}

static wg_rgb ground_color(const wg_map *map, const wg_ground *ground, size_t sample)
{
    wg_rgb color = biome_color(map, ground, sample);
    if (!ground->heights)
        return color;
    color = wg_rgb_scale(color, lighting(map, ground, sample));
    double depth = map->sea_level - ground->heights[sample];
    if (depth <= 0)
        return color;
    return wg_rgb_mix(color, wg_rgb_mix(shallows, depths, depth / (depth + 6)),
                      0.7 + 0.3 * depth / (depth + 1));
}

void wg_map_paint_ground(wg_map *map, const wg_ground *ground, size_t first_row)
{
    for (size_t row = 1; row + 1 < ground->rows; row++)
        for (size_t column = 1; column + 1 < ground->columns; column++)
            wg_picture_blend(&map->picture, (int)column - 1, (int)(first_row + row) - 1,
                             ground_color(map, ground, row * ground->columns + column), 1);
}

bool wg_map_is_close(const wg_map *map)
{
    return map->pixel_size <= 0.5;
}

static void paint_disc(wg_map *map, const wg_feature *feature, double radius, wg_rgb color, double opacity)
{
    wg_picture_disc(&map->picture, (feature->position[0] - map->left) / map->pixel_size,
                    (feature->position[2] - map->top) / map->pixel_size, radius, color, opacity);
}

static void paint_feature(wg_map *map, const wg_feature *feature, bool decoration)
{
    double size = wg_clamp(feature->scale, 0.25, 4) / map->pixel_size;
    wg_rgb color = wg_rgb_of(wg_color_for(feature->asset));
    if (feature->rev > 0)
        paint_disc(map, feature, wg_max(0.6 * size, 1.5) + 2.5, white, 1);
    if (decoration) {
        paint_disc(map, feature, 0.15 * size, color, 0.6);
    } else if (wg_map_is_close(map) || feature->rev > 0) {
        paint_disc(map, feature, wg_max(0.6 * size, 1.5) + 0.8, ink, 0.8);
        paint_disc(map, feature, wg_max(0.6 * size, 1.5), color, 1);
    } else {
        paint_disc(map, feature, 1.1 * size, ink, 0.6);
    }
}

void wg_map_paint_features(wg_map *map, const wg_chunk *chunk)
{
    for (int decoration = 1; decoration >= 0; decoration--) {
        for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
            for (size_t i = 0; (batch->origin == WG_BATCH_DECORATION) == decoration && i < batch->count;
                 i++) {
                char id[WG_ID_SIZE];
                wg_feature feature = wg_batch_feature(batch, &batch->rows[i], chunk->at, map->chunk_size, id);
                paint_feature(map, &feature, decoration);
            }
        }
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        paint_feature(map, &chunk->features[i], false);
}
