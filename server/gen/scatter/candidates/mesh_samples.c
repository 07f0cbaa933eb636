#include "server/gen/scatter/candidates/mesh_samples.h"

#include "server/gen/scatter/candidates/filters.h"

#include <stdlib.h>
#include <string.h>

typedef struct sampler {
    const wg_scatter *scatter;
    const wg_mesh *mesh;
    wg_cells cells;
    uint64_t seed;
    wg_mesh_samples samples;
} sampler;

static void add_sample(sampler *s, uint64_t slot, double roll, wg_vec3 point, wg_vec3 normal)
{
    double size = s->scatter->world->cell_size;
    wg_cell_coord cell = {wg_floor(point.x / size), wg_floor(point.z / size)};
    if (cell.x < s->cells.first.x || cell.x > s->cells.last.x || cell.z < s->cells.first.z ||
        cell.z > s->cells.last.z)
        return;
    wg_mesh_sample *items = wg_arena_grow(s->scatter->around->generator->arena, s->samples.items,
                                          s->samples.count, sizeof *items);
    if (!items)
        return;
    items[s->samples.count++] = (wg_mesh_sample){slot, roll, point, normal, cell};
    s->samples.items = items;
}

/* ---- By area ----
 *
 * The world is crossed by lines in the six directions of its axes. Each line has a threshold, and there
 * are T lines to the square metre with a threshold under T. A surface takes its points from the lines
 * along the axis nearest its normal. The more it leans, the fewer of those it meets, so it takes them up
 * to a threshold that is higher in proportion. Where the triangles' edges lie plays no part. */

static double *coordinate(wg_vec3 *v, int axis)
{
    return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

static int nearest_axis(wg_vec3 normal)
{
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    return y >= x && y >= z ? 1 : x >= z ? 0 : 2;
}

static void follow_line(sampler *s, int axis, wg_line line, uint64_t hash, double threshold)
{
    wg_mesh_hit hit;
    while (wg_mesh_cast_next(s->mesh, &line, &hit)) {
        wg_vec3 point = line.origin;
        double along = *coordinate(&point, axis) = wg_snap(*coordinate(&hit.point, axis));
        double roll = threshold * fabs(*coordinate(&hit.normal, axis)) / s->scatter->rule->density;
        /* A line's hits on parallel faces would tie, and under `spacing` each could lose to the other. */
        uint64_t own = wg_hash_number(hash, (uint64_t)(int64_t)(along * WG_POSITION_STEPS));
        roll *= 1 - wg_hash_unit(own) * 0x1p-20;
        if (roll >= 1 || nearest_axis(hit.normal) != axis)
            continue;
        /* Only a coarse position goes into the hash, so that a mesh that is cut up anew keeps its poses. */
        add_sample(s, wg_hash_number(hash, (uint64_t)(int64_t)wg_nearest(along * 4)), roll, point,
                   hit.normal);
    }
}

/* The lines of one direction, in some of the squares of the grid. */
typedef struct line_bundle {
    int direction;
    int32_t first[3], last[3]; /* cells, by axis */
} line_bundle;

/* Lines start outside the mesh, wherever the cells are, so that every chunk finds the same hits. */
static wg_line line_across(const sampler *s, const line_bundle *lines)
{
    int axis = lines->direction / 2;
    wg_volume bounds = s->mesh->bounds;
    double sign = lines->direction % 2 ? -1 : 1, size = s->scatter->world->cell_size;
    double low = *coordinate(&bounds.min, axis), high = *coordinate(&bounds.max, axis);
    double margin = 0.01 + 1e-5 * (high - low);
    double start = sign > 0 ? low - margin : high + margin;
    double ends[] = {(lines->first[axis] * size - start) * sign,
                     ((lines->last[axis] + 1.0) * size - start) * sign};
    wg_line line = {.from = wg_min(ends[0], ends[1]) - margin, .to = wg_max(ends[0], ends[1]) + margin};
    *coordinate(&line.origin, axis) = start;
    *coordinate(&line.direction, axis) = sign;
    return line;
}

static void follow_bundle(sampler *s, const line_bundle *lines, double lines_in_square)
{
    double size = s->scatter->world->cell_size;
    int axis = lines->direction / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    wg_line line = line_across(s, lines);
    uint64_t seed = wg_hash_number(s->seed, (uint64_t)lines->direction);
    for (int32_t row = lines->first[v]; row <= lines->last[v]; row++) {
        for (int32_t column = lines->first[u]; column <= lines->last[u]; column++) {
            uint64_t square = wg_hash_number(seed, wg_pair(column, row));
            for (int nth = 0; nth < lines_in_square; nth++) {
                uint64_t hash = wg_hash_number(square, (uint64_t)nth);
                double place = nth + wg_hash_unit(hash);
                if (place >= lines_in_square)
                    break;
                uint64_t jitter = wg_hash_number(wg_mix(hash), WG_DRAW_JITTER);
                *coordinate(&line.origin, u) = wg_jittered(s->scatter, column, (uint32_t)jitter);
                *coordinate(&line.origin, v) = wg_jittered(s->scatter, row, (uint32_t)(jitter >> 32));
                follow_line(s, axis, line, hash, place / (size * size));
            }
        }
    }
}

static bool is_near_mesh(const sampler *s, const line_bundle *lines)
{
    double size = s->scatter->world->cell_size;
    double margin = 0.01 + 1e-5 * s->mesh->form->bvh.extent * s->mesh->scale;
    wg_volume box = WG_NO_VOLUME;
    for (int axis = 0; axis < 3; axis++) {
        *coordinate(&box.min, axis) = lines->first[axis] * size - margin;
        *coordinate(&box.max, axis) = (lines->last[axis] + 1.0) * size + margin;
    }
    return wg_mesh_is_near(s->mesh, &box);
}

/* Halving a bundle leaves out the empty space, which is nearly all of the box around a long or scattered
 * mesh. */
static void sample_bundle(sampler *s, line_bundle lines)
{
    const double worth_halving = 64;
    if (!is_near_mesh(s, &lines))
        return;
    double size = s->scatter->world->cell_size;
    double lines_in_square = s->scatter->rule->density / WG_LEAST_LEAN * size * size;
    int u = (lines.direction / 2 + 1) % 3, v = (u + 1) % 3;
    double columns = lines.last[u] - lines.first[u] + 1, rows = lines.last[v] - lines.first[v] + 1;
    if (columns * rows == 1 || columns * rows * wg_max(lines_in_square, 1) < worth_halving) {
        follow_bundle(s, &lines, lines_in_square);
        return;
    }
    int longer = columns > rows ? u : v;
    line_bundle rest = lines;
    lines.last[longer] = lines.first[longer] + (lines.last[longer] - lines.first[longer]) / 2;
    rest.first[longer] = lines.last[longer] + 1;
    sample_bundle(s, lines);
    sample_bundle(s, rest);
}

static void sample_direction(sampler *s, int direction)
{
    double size = s->scatter->world->cell_size;
    sample_bundle(s,
                  (line_bundle){direction,
                                {s->cells.first.x, wg_floor(s->mesh->bounds.min.y / size), s->cells.first.z},
                                {s->cells.last.x, wg_floor(s->mesh->bounds.max.y / size), s->cells.last.z}});
}

/* ---- By vertices ---- */

/* A vertex's slot comes from its place in the file, not its number, which an edit elsewhere would change. */
static void sample_vertex(void *context, uint32_t vertex)
{
    sampler *s = context;
    const wg_triangles *triangles = &s->mesh->form->triangles;
    uint32_t bits[3];
    memcpy(bits, triangles->vertices[vertex], sizeof bits);
    uint64_t slot = wg_hash_number(wg_hash_number(s->seed, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
    wg_vec3 normal;
    if ((wg_hash_unit(slot) >= s->scatter->rule->chance && !s->scatter->trace) ||
        !wg_mesh_vertex_normal(s->mesh, vertex, &normal))
        return;
    wg_vec3 at = wg_mesh_point(s->mesh, wg_triangles_vertex(triangles, vertex));
    add_sample(s, slot, wg_hash_unit(slot), (wg_vec3){wg_snap(at.x), wg_snap(at.y), wg_snap(at.z)}, normal);
}

static void sample_vertices(sampler *s)
{
    const double margin = 0.01;
    double size = s->scatter->world->cell_size;
    wg_volume box = {
        {s->cells.first.x * size - margin, s->mesh->bounds.min.y - margin, s->cells.first.z * size - margin},
        {(s->cells.last.x + 1) * size + margin, s->mesh->bounds.max.y + margin,
         (s->cells.last.z + 1) * size + margin}};
    wg_mesh_each_vertex(s->mesh, &box, sample_vertex, s);
}

static int compare_samples(const void *left, const void *right)
{
    const wg_mesh_sample *a = left, *b = right;
    if (a->cell.z != b->cell.z || a->cell.x != b->cell.x)
        return (a->cell.z != b->cell.z ? a->cell.z < b->cell.z : a->cell.x < b->cell.x) ? -1 : 1;
    if (a->roll != b->roll)
        return a->roll < b->roll ? -1 : 1;
    return (a->slot > b->slot) - (a->slot < b->slot);
}

wg_mesh_samples wg_sample_mesh(const wg_scatter *scatter, const wg_mesh *mesh, wg_cells cells,
                               wg_sample_set set)
{
    /* Along X, Y and Z, each forward and back. */
    static const wg_sample_set sets[] = {WG_MET_SIDEWAYS, WG_MET_SIDEWAYS, WG_MET_UPWARD,
                                         WG_MET_DOWNWARD, WG_MET_SIDEWAYS, WG_MET_SIDEWAYS};
    sampler s = {scatter, mesh, cells, scatter->rule->seed + mesh->seed, {0}};
    if (set == WG_VERTICES)
        sample_vertices(&s);
    for (int direction = 0; direction < (int)WG_COUNT(sets); direction++)
        if (sets[direction] == set)
            sample_direction(&s, direction);
    if (s.samples.count > 0)
        qsort(s.samples.items, s.samples.count, sizeof *s.samples.items, compare_samples);
    return s.samples;
}
