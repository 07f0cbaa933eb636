#include "server/export/mesh.h"

static uint16_t linear(double channel)
{
    double value = wg_clamp(channel / 255, 0, 1);
    return (uint16_t)(65535 * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)) + 0.5);
}

void wg_mesh_vertex(wg_mesh *mesh, wg_vec3 position, wg_vec3 normal, wg_rgb color)
{
    normal = wg_vec3_unit(normal);
    wg_vertex vertex = {{(float)position.x, (float)position.y, (float)position.z},
                        {(float)normal.x, (float)normal.y, (float)normal.z},
                        {linear(color.r), linear(color.g), linear(color.b), UINT16_MAX}};
    wg_buffer_append(&mesh->vertices, &vertex, sizeof vertex);
}

static uint32_t vertex_count(const wg_mesh *mesh)
{
    return (uint32_t)(mesh->vertices.size / sizeof(wg_vertex));
}

static void add_triangle(wg_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    wg_buffer_append(&mesh->indices, (uint32_t[]){a, b, c}, 3 * sizeof a);
}

void wg_mesh_face(wg_mesh *mesh, const wg_vec3 *corners, size_t count, wg_rgb color)
{
    wg_vec3 normal = wg_vec3_cross(wg_vec3_sub(corners[1], corners[0]), wg_vec3_sub(corners[2], corners[0]));
    if (wg_vec3_dot(normal, normal) == 0)
        return;
    uint32_t first = vertex_count(mesh);
    for (uint32_t i = 0; i < count; i++)
        wg_mesh_vertex(mesh, corners[i], normal, color);
    for (uint32_t i = 2; i < count; i++)
        add_triangle(mesh, first, first + i - 1, first + i);
}

void wg_mesh_box(wg_mesh *mesh, wg_vec3 min, wg_vec3 max, wg_rgb color)
{
    /* A corner's bits say where it is at `max`: 1 for x, 2 for y and 4 for z. */
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (size_t face = 0; face < 6; face++) {
        wg_vec3 corners[4];
        for (size_t i = 0; i < 4; i++)
            corners[i] = (wg_vec3){faces[face][i] & 1 ? max.x : min.x, faces[face][i] & 2 ? max.y : min.y,
                                   faces[face][i] & 4 ? max.z : min.z};
        wg_mesh_face(mesh, corners, 4, color);
    }
}

static wg_vec3 on_ring(const double *ring, int side, int sides)
{
    double sine, cosine;
    wg_sincos((double)side / sides, &sine, &cosine);
    return (wg_vec3){ring[0] * sine, ring[1], ring[0] * cosine};
}

void wg_mesh_lathe(wg_mesh *mesh, const double *profile, size_t count, int sides, wg_rgb color)
{
    for (const double *low = profile, *high = low + 2; high < profile + 2 * count; low += 2, high += 2) {
        for (int side = 0; side < sides; side++) {
            wg_vec3 corners[] = {on_ring(low, side, sides), on_ring(low, side + 1, sides),
                                 on_ring(high, side + 1, sides), on_ring(high, side, sides)};
            wg_mesh_face(mesh, corners + (low[0] == 0), low[0] == 0 || high[0] == 0 ? 3 : 4, color);
        }
    }
}

/* The slope along a line of samples, from the neighbours that there are. */
static double slope_at(const float *line, size_t stride, size_t index, size_t count)
{
    size_t before = index - (index > 0);
    size_t after = index + (index + 1 < count);
    return ((double)line[after * stride] - line[before * stride]) / (double)(after - before);
}

void wg_mesh_terrain(wg_mesh *mesh, const wg_scenery *scenery, const wg_ground *ground)
{
    uint32_t columns = (uint32_t)ground->columns;
    uint32_t first = vertex_count(mesh);
    for (uint32_t row = 0; row < ground->rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t sample = row * columns + column;
            wg_vec3 normal = {-slope_at(ground->heights + row * columns, 1, column, columns),
                              scenery->sample_size,
                              -slope_at(ground->heights + column, columns, row, ground->rows)};
            wg_mesh_vertex(
                mesh,
                (wg_vec3){column * scenery->sample_size, ground->heights[sample], row * scenery->sample_size},
                normal, wg_biome_color(scenery, ground, sample));
            if (row == 0 || column == 0)
                continue;
            uint32_t far = first + sample;
            add_triangle(mesh, far - columns - 1, far, far - columns);
            add_triangle(mesh, far - columns - 1, far - 1, far);
        }
    }
}

void wg_mesh_free(wg_mesh *mesh)
{
    wg_buffer_free(&mesh->vertices);
    wg_buffer_free(&mesh->indices);
}
