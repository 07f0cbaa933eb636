#include "server/export/shape.h"

#include <assert.h>

static uint16_t linear(double channel)
{
    double value = wg_clamp(channel / 255, 0, 1);
    return (uint16_t)(65535 * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)) + 0.5);
}

/* `normal` need not be of unit length. */
static void add_vertex(wg_shape *shape, wg_vec3 position, wg_vec3 normal, wg_rgb color)
{
    normal = wg_vec3_unit(normal);
    wg_vertex vertex = {{(float)position.x, (float)position.y, (float)position.z},
                        {(float)normal.x, (float)normal.y, (float)normal.z},
                        {linear(color.r), linear(color.g), linear(color.b), UINT16_MAX}};
    wg_buffer_append(&shape->vertices, &vertex, sizeof vertex);
}

static uint32_t vertex_count(const wg_shape *shape)
{
    return (uint32_t)(shape->vertices.size / sizeof(wg_vertex));
}

static void add_triangle(wg_shape *shape, uint32_t a, uint32_t b, uint32_t c)
{
    wg_buffer_append(&shape->indices, (uint32_t[]){a, b, c}, 3 * sizeof a);
}

void wg_shape_face(wg_shape *shape, const wg_vec3 *corners, size_t count, wg_rgb color)
{
    wg_vec3 normal = wg_vec3_cross(wg_vec3_sub(corners[1], corners[0]), wg_vec3_sub(corners[2], corners[0]));
    if (wg_vec3_dot(normal, normal) == 0)
        return;
    uint32_t first = vertex_count(shape);
    for (uint32_t i = 0; i < count; i++)
        add_vertex(shape, corners[i], normal, color);
    for (uint32_t i = 2; i < count; i++)
        add_triangle(shape, first, first + i - 1, first + i);
}

void wg_shape_box(wg_shape *shape, wg_vec3 min, wg_vec3 max, wg_rgb color)
{
    /* A corner's bits say where it is at `max`: 1 for x, 2 for y and 4 for z. */
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (size_t face = 0; face < 6; face++) {
        wg_vec3 corners[4];
        for (size_t i = 0; i < 4; i++)
            corners[i] = (wg_vec3){faces[face][i] & 1 ? max.x : min.x, faces[face][i] & 2 ? max.y : min.y,
                                   faces[face][i] & 4 ? max.z : min.z};
        wg_shape_face(shape, corners, 4, color);
    }
}

static wg_vec3 on_ring(const double *ring, int side, int sides)
{
    double sine, cosine;
    wg_sincos((double)side / sides, &sine, &cosine);
    return (wg_vec3){ring[0] * sine, ring[1], ring[0] * cosine};
}

void wg_shape_lathe(wg_shape *shape, const double *profile, size_t count, int sides, wg_rgb color)
{
    assert(count >= 2 && sides >= 3);
    for (const double *low = profile, *high = low + 2; high < profile + 2 * count; low += 2, high += 2) {
        for (int side = 0; side < sides; side++) {
            wg_vec3 corners[] = {on_ring(low, side, sides), on_ring(low, side + 1, sides),
                                 on_ring(high, side + 1, sides), on_ring(high, side, sides)};
            wg_shape_face(shape, corners + (low[0] == 0), low[0] == 0 || high[0] == 0 ? 3 : 4, color);
        }
    }
}

/* The slope along a row or a column of samples, from a sample's neighbours. `apron` has the one before the
 * first, and `count` further on the one after the last. */
static double slope_at(const float *line, size_t stride, size_t index, size_t count, const float *apron)
{
    double before = index > 0 ? line[(index - 1) * stride] : apron[0];
    double after = index + 1 < count ? line[(index + 1) * stride] : apron[count];
    return (after - before) / 2;
}

void wg_shape_terrain(wg_shape *shape, const wg_scenery *scenery, const wg_chunk *chunk)
{
    const wg_ground *ground = &chunk->ground;
    assert(ground->heights && chunk->apron);
    uint32_t columns = (uint32_t)ground->columns;
    uint32_t first = vertex_count(shape);
    for (uint32_t row = 0; row < ground->rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t sample = row * columns + column;
            wg_vec3 normal = {
                -slope_at(ground->heights + row * columns, 1, column, columns,
                          chunk->apron + 2 * columns + row),
                scenery->sample_size,
                -slope_at(ground->heights + column, columns, row, ground->rows, chunk->apron + column)};
            add_vertex(
                shape,
                (wg_vec3){column * scenery->sample_size, ground->heights[sample], row * scenery->sample_size},
                normal, wg_biome_color(scenery, ground, sample));
            if (row == 0 || column == 0)
                continue;
            uint32_t far = first + sample;
            add_triangle(shape, far - columns - 1, far, far - columns);
            add_triangle(shape, far - columns - 1, far - 1, far);
        }
    }
}

void wg_shape_free(wg_shape *shape)
{
    wg_buffer_free(&shape->vertices);
    wg_buffer_free(&shape->indices);
}
