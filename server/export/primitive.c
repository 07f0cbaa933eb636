#include "server/export/primitive.h"

#include "server/stand_ins/stand_in.h"

#include <assert.h>

enum { WATER_COLOR = 0x3f86b0 };

static double linear_channel(double channel)
{
    double value = wg_clamp(channel / 255, 0, 1);
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static wg_vec3 linear(wg_rgb color)
{
    return (wg_vec3){linear_channel(color.r), linear_channel(color.g), linear_channel(color.b)};
}

static uint16_t quantised(double channel)
{
    return (uint16_t)(UINT16_MAX * wg_min(channel, 1) + 0.5);
}

/* `normal` need not be of unit length, and `color` is linear. */
static void add_vertex(wg_primitive *primitive, wg_vec3 position, wg_vec3 normal, wg_vec3 color)
{
    normal = wg_vec3_unit(normal);
    wg_vertex vertex = {{(float)position.x, (float)position.y, (float)position.z},
                        {(float)normal.x, (float)normal.y, (float)normal.z},
                        {quantised(color.x), quantised(color.y), quantised(color.z), UINT16_MAX}};
    wg_buffer_append(&primitive->vertices, &vertex, sizeof vertex);
}

static uint32_t vertex_count(const wg_primitive *primitive)
{
    return (uint32_t)(primitive->vertices.size / sizeof(wg_vertex));
}

static void add_triangle(wg_primitive *primitive, uint32_t a, uint32_t b, uint32_t c)
{
    wg_buffer_append(&primitive->indices, (uint32_t[]){a, b, c}, 3 * sizeof a);
}

/* The slope along a row or a column of samples, from a sample's neighbours. `apron` has the one before the
 * first, and `count` further on the one after the last. */
static double slope_at(const float *line, size_t stride, size_t index, size_t count, const float *apron)
{
    double before = index > 0 ? line[(index - 1) * stride] : apron[0];
    double after = index + 1 < count ? line[(index + 1) * stride] : apron[count];
    return (after - before) / 2;
}

void wg_primitive_terrain(wg_primitive *primitive, const wg_scenery *scenery, const wg_chunk *chunk)
{
    const wg_ground *ground = &chunk->ground;
    assert(ground->heights && chunk->apron);
    uint32_t columns = (uint32_t)ground->columns;
    uint32_t first = vertex_count(primitive);
    for (uint32_t row = 0; row < ground->rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t sample = row * columns + column;
            wg_vec3 normal = {
                -slope_at(ground->heights + row * columns, 1, column, columns,
                          chunk->apron + 2 * columns + row),
                scenery->sample_size,
                -slope_at(ground->heights + column, columns, row, ground->rows, chunk->apron + column)};
            add_vertex(
                primitive,
                (wg_vec3){column * scenery->sample_size, ground->heights[sample], row * scenery->sample_size},
                normal, linear(wg_biome_color(scenery, ground, sample)));
            if (row == 0 || column == 0)
                continue;
            uint32_t far = first + sample;
            add_triangle(primitive, far - columns - 1, far, far - columns);
            add_triangle(primitive, far - columns - 1, far - 1, far);
        }
    }
}

void wg_primitive_sea(wg_primitive *primitive, const wg_scenery *scenery)
{
    double y = scenery->sea_level, size = scenery->chunk_size;
    const wg_vec3 corners[] = {{0, y, 0}, {0, y, size}, {size, y, size}, {size, y, 0}};
    uint32_t first = vertex_count(primitive);
    for (size_t i = 0; i < WG_COUNT(corners); i++)
        add_vertex(primitive, corners[i], WG_UP, linear(wg_rgb_of(WATER_COLOR)));
    add_triangle(primitive, first, first + 1, first + 2);
    add_triangle(primitive, first, first + 2, first + 3);
}

/* By the protocol's rule: a corner without a level takes the highest of the others, or its own height if that
 * is lower. */
static void add_water_triangle(wg_primitive *primitive, const wg_scenery *scenery, const wg_ground *ground,
                               const size_t samples[3])
{
    assert(ground->columns > 1);
    double highest = WG_NO_WATER;
    bool wet = false;
    for (size_t i = 0; i < 3; i++) {
        highest = wg_max(highest, ground->water[samples[i]]);
        wet |= ground->water[samples[i]] > ground->heights[samples[i]];
    }
    if (!wet || highest <= scenery->sea_level + 0.01)
        return;
    uint32_t first = vertex_count(primitive);
    for (size_t i = 0; i < 3; i++) {
        size_t sample = samples[i], row = sample / ground->columns, column = sample % ground->columns;
        double level = ground->water[sample];
        wg_vec3 corner = {(double)column * scenery->sample_size,
                          level > WG_NO_WATER ? level : wg_min(highest, ground->heights[sample]),
                          (double)row * scenery->sample_size};
        add_vertex(primitive, corner, WG_UP, linear(wg_rgb_of(WATER_COLOR)));
    }
    add_triangle(primitive, first, first + 1, first + 2);
}

void wg_primitive_water(wg_primitive *primitive, const wg_scenery *scenery, const wg_ground *ground)
{
    size_t columns = ground->columns;
    for (size_t row = 0; ground->water && row + 1 < ground->rows; row++) {
        for (size_t i = row * columns; i + 1 < (row + 1) * columns; i++) {
            add_water_triangle(primitive, scenery, ground, (size_t[]){i, i + columns + 1, i + 1});
            add_water_triangle(primitive, scenery, ground, (size_t[]){i, i + columns, i + columns + 1});
        }
    }
}

static wg_vec3 vector_of(const float v[3])
{
    return (wg_vec3){v[0], v[1], v[2]};
}

static void add_stand_in(wg_primitive *primitive, const wg_stand_in *stand_in, wg_kind kind)
{
    /* Its copies share one mesh, so what would take the colour of the ground takes that of a meadow. */
    bool grassy = stand_in->traits.ground_color;
    wg_vec3 tint = linear(wg_rgb_of(grassy ? 0x7fae4c : 0xffffff));
    size_t count;
    const wg_shape_vertex *corners = wg_corners_in(&stand_in->details[WG_FINE], &count);
    for (const wg_shape_vertex *c = corners; c < corners + count; c += 3) {
        wg_vec3 origin = vector_of(c[0].position);
        wg_vec3 normal = wg_vec3_cross(wg_vec3_sub(vector_of(c[1].position), origin),
                                       wg_vec3_sub(vector_of(c[2].position), origin));
        /* A ceiling has only its underside, so that rooms can be seen into from above. */
        if (kind == WG_CEILING && normal.y >= 0)
            continue;
        uint32_t first = vertex_count(primitive);
        for (size_t i = 0; i < 3; i++)
            add_vertex(primitive, vector_of(c[i].position), grassy ? WG_UP : normal,
                       (wg_vec3){c[i].color[0] * tint.x, c[i].color[1] * tint.y, c[i].color[2] * tint.z});
        add_triangle(primitive, first, first + 1, first + 2);
    }
}

void wg_primitive_stand_in(wg_primitive *primitive, const wg_stand_in_spec *spec)
{
    wg_stand_in stand_in;
    if (wg_stand_in_make(spec, &stand_in))
        add_stand_in(primitive, &stand_in, spec->kind);
    else
        primitive->vertices.failed = true;
    wg_stand_in_free(&stand_in);
}

void wg_primitive_free(wg_primitive *primitive)
{
    wg_buffer_free(&primitive->vertices);
    wg_buffer_free(&primitive->indices);
}
