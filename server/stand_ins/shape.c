#include "server/stand_ins/shape.h"

#include "server/stand_ins/names.h"

#include <assert.h>

/* One part's triangles, before they are roughened, turned and moved. A fine blob has the most. */
typedef struct draft {
    wg_vec3 corners[3 * 80];
    size_t count;
} draft;

static void add_triangle(draft *d, wg_vec3 a, wg_vec3 b, wg_vec3 c)
{
    assert(d->count + 3 <= WG_COUNT(d->corners));
    d->corners[d->count++] = a;
    d->corners[d->count++] = b;
    d->corners[d->count++] = c;
}

static void turn_in_plane(double *a, double *b, double degrees)
{
    double sine, cosine, old_a = *a;
    wg_sincos(degrees / 360, &sine, &cosine);
    *a = old_a * cosine - *b * sine;
    *b = old_a * sine + *b * cosine;
}

wg_vec3 wg_rotated(wg_vec3 v, wg_vec3 turn)
{
    turn_in_plane(&v.x, &v.y, turn.z);
    turn_in_plane(&v.y, &v.z, turn.x);
    turn_in_plane(&v.z, &v.x, turn.y);
    return v;
}

/* The dice go by where the corner is, so that triangles which share it stay joined. */
static wg_vec3 placed(const wg_shape_part *part, wg_vec3 p)
{
    double shift[3];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] =
            (2 * WG_DICE(axis, p.x, p.y, p.z, part->at.x, part->at.y, part->at.z) - 1) * part->rough;
    return wg_vec3_add(wg_rotated(wg_vec3_add(p, (wg_vec3){shift[0], shift[1], shift[2]}), part->turn),
                       part->at);
}

wg_vec3 wg_resized(const wg_resizing *stretch, wg_vec3 point)
{
    wg_vec3 by = stretch->scale;
    return wg_vec3_add((wg_vec3){point.x * by.x, point.y * by.y, point.z * by.z}, stretch->shift);
}

static double linear(uint32_t byte)
{
    double value = (byte & 255) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void add_part(wg_shape *shape, const wg_shape_part *part, const draft *d)
{
    const wg_pattern *pattern = &part->pattern;
    wg_vec3 color = {linear(part->color >> 16), linear(part->color >> 8), linear(part->color)};
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < d->count; i++) {
        low = wg_min(low, d->corners[i].y);
        high = wg_max(high, d->corners[i].y);
    }
    for (size_t i = 0; i < d->count; i++) {
        size_t triangle = i / 3;
        double tone = 1 - part->dim;
        if (part->rough > 0)
            tone *= 0.92 + 0.16 * WG_DICE((double)triangle, part->at.x, part->at.y, part->at.z);
        if (part->foot > 0 && high > low)
            tone *= part->foot + (1 - part->foot) * (d->corners[i].y - low) / (high - low);
        wg_vec3 p = placed(part, d->corners[i]), c = wg_vec3_scale(color, tone);
        if (shape->stretch) {
            double girth = part->solid ? shape->stretch->trunk : 1;
            p = wg_resized(shape->stretch, (wg_vec3){p.x * girth, p.y, p.z * girth});
        }
        wg_shape_vertex corner = {
            .position = {(float)p.x, (float)p.y, (float)p.z},
            .color = {(float)c.x, (float)c.y, (float)c.z},
            .finish = {(float)part->glow, (float)part->ceiling},
            .pattern = {(float)pattern->width, (float)pattern->height, (float)pattern->stagger,
                        (float)pattern->joint},
        };
        wg_buffer_append(&shape->corners, &corner, sizeof corner);
        if (part->solid)
            wg_shape_solid_point(shape, p);
    }
}

/* The bits of `corner` say where it is at `max`: 1 for x, 2 for y and 4 for z. */
static wg_vec3 box_corner(wg_vec3 min, wg_vec3 max, int corner)
{
    return (wg_vec3){corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z};
}

void wg_shape_box(wg_shape *shape, const wg_shape_part *part)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    wg_vec3 max = {part->size.x / 2, part->size.y, part->size.z / 2}, min = {-max.x, 0, -max.z};
    draft d = {0};
    for (size_t face = 0; face < 6; face++)
        for (size_t i = 2; i < 4; i++)
            add_triangle(&d, box_corner(min, max, faces[face][0]), box_corner(min, max, faces[face][i - 1]),
                         box_corner(min, max, faces[face][i]));
    add_part(shape, part, &d);
}

static wg_vec3 on_ring(double radius, double y, int side, int sides)
{
    double sine, cosine;
    wg_sincos((double)side / sides, &sine, &cosine);
    return (wg_vec3){radius * sine, y, radius * cosine};
}

void wg_shape_rod(wg_shape *shape, const wg_shape_part *part)
{
    double bottom = part->size.x, top = part->size.y, height = part->size.z;
    int sides = part->sides ? part->sides : 7;
    if (!shape->fine && sides > 5)
        sides = 5;
    draft d = {0};
    for (int i = 0; i < sides; i++) {
        wg_vec3 low = on_ring(bottom, 0, i, sides), next_high = on_ring(top, height, i + 1, sides);
        if (top > 0)
            add_triangle(&d, on_ring(top, height, i, sides), low, next_high);
        if (bottom > 0)
            add_triangle(&d, low, on_ring(bottom, 0, i + 1, sides), next_high);
    }
    for (int i = 0; i < sides && top > 0; i++)
        add_triangle(&d, on_ring(top, height, i, sides), on_ring(top, height, i + 1, sides),
                     (wg_vec3){0, height, 0});
    for (int i = 0; i < sides && bottom > 0; i++)
        add_triangle(&d, on_ring(bottom, 0, i + 1, sides), on_ring(bottom, 0, i, sides), (wg_vec3){0, 0, 0});
    add_part(shape, part, &d);
}

/* An icosahedron, with each face cut into four if it is large and near. */
void wg_shape_blob(wg_shape *shape, const wg_shape_part *part)
{
    static const int faces[20][3] = {{0, 11, 5}, {0, 5, 1},  {0, 1, 7},   {0, 7, 10}, {0, 10, 11},
                                     {1, 5, 9},  {5, 11, 4}, {11, 10, 2}, {10, 7, 6}, {7, 1, 8},
                                     {3, 9, 4},  {3, 4, 2},  {3, 2, 6},   {3, 6, 8},  {3, 8, 9},
                                     {4, 9, 5},  {2, 4, 11}, {6, 2, 10},  {8, 6, 7},  {9, 8, 1}};
    const double t = (1 + sqrt(5)) / 2;
    const wg_vec3 points[12] = {{-1, t, 0},  {1, t, 0},  {-1, -t, 0}, {1, -t, 0}, {0, -1, t},  {0, 1, t},
                                {0, -1, -t}, {0, 1, -t}, {t, 0, -1},  {t, 0, 1},  {-t, 0, -1}, {-t, 0, 1}};
    wg_vec3 radii = part->size;
    bool cut = shape->fine && wg_max(wg_max(radii.x, radii.y), radii.z) > 0.55;
    draft d = {0};
    for (size_t i = 0; i < WG_COUNT(faces); i++) {
        wg_vec3 a = points[faces[i][0]], b = points[faces[i][1]], c = points[faces[i][2]];
        wg_vec3 ab = wg_vec3_add(a, b), bc = wg_vec3_add(b, c), ca = wg_vec3_add(c, a);
        if (cut) {
            add_triangle(&d, ab, ca, a);
            add_triangle(&d, ab, bc, ca);
            add_triangle(&d, b, bc, ab);
            add_triangle(&d, bc, c, ca);
        } else {
            add_triangle(&d, b, c, a);
        }
    }
    for (size_t i = 0; i < d.count; i++) {
        wg_vec3 p = wg_vec3_unit(d.corners[i]);
        d.corners[i] = (wg_vec3){p.x * radii.x, p.y * radii.y, p.z * radii.z};
    }
    add_part(shape, part, &d);
}

void wg_shape_face(wg_shape *shape, const wg_shape_part *part, const wg_vec3 *corners, size_t count)
{
    draft d = {0};
    for (size_t i = 2; i < count; i++) {
        wg_vec3 area =
            wg_vec3_cross(wg_vec3_sub(corners[i - 1], corners[0]), wg_vec3_sub(corners[i], corners[0]));
        if (wg_vec3_dot(area, area) > 1e-14) /* one without area would have no normal */
            add_triangle(&d, corners[0], corners[i - 1], corners[i]);
    }
    add_part(shape, part, &d);
}

void wg_shape_leaf(wg_shape *shape, const wg_shape_part *part, const wg_vec3 *corners, size_t count)
{
    wg_vec3 reversed[4];
    assert(count <= WG_COUNT(reversed));
    for (size_t i = 0; i < count; i++)
        reversed[i] = corners[count - 1 - i];
    wg_shape_face(shape, part, corners, count);
    wg_shape_face(shape, part, reversed, count);
}

void wg_shape_legs(wg_shape *shape, uint32_t color, wg_vec3 span, double thickness)
{
    EACH_SIDE (x)
        EACH_SIDE (z)
            BOX(shape, color, {thickness, span.y, thickness}, {x * span.x / 2, 0, z * span.z / 2},
                .foot = 0.7, .solid = true);
}

bool wg_shape_is(const wg_shape *shape, const char *words)
{
    return wg_last_word_in(words, shape->asset) > 0;
}

void wg_shape_solid_point(wg_shape *shape, wg_vec3 point)
{
    wg_buffer_append(&shape->solid_points, &point, sizeof point);
}

static wg_hull box_around(const wg_vec3 *points, size_t count)
{
    wg_vec3 min = points[0], max = points[0], corners[8];
    for (const wg_vec3 *p = points; p < points + count; p++) {
        min = (wg_vec3){wg_min(min.x, p->x), wg_min(min.y, p->y), wg_min(min.z, p->z)};
        max = (wg_vec3){wg_max(max.x, p->x), wg_max(max.y, p->y), wg_max(max.z, p->z)};
    }
    for (int i = 0; i < 8; i++)
        corners[i] = box_corner(min, max, i);
    return wg_hull_of(corners, 8);
}

void wg_shape_end_solid(wg_shape *shape, wg_solid_form form)
{
    const wg_vec3 *points = (const wg_vec3 *)(const void *)shape->solid_points.data;
    size_t count = shape->solid_points.size / sizeof *points;
    shape->corners.failed |= shape->solid_points.failed;
    if (count > 0 && shape->fine && !shape->corners.failed) {
        wg_traits *traits = &shape->traits;
        assert(traits->solid_count < WG_MOST_SOLIDS);
        traits->solids[traits->solid_count++] =
            form == WG_AS_BOX ? box_around(points, count) : wg_hull_of(points, count);
    }
    wg_buffer_free(&shape->solid_points);
}

wg_spoke wg_spoke_of(int index, int count, double radius)
{
    double turns = (index + 0.5 * WG_DICE(index, count)) / count, sine, cosine;
    wg_sincos(turns, &sine, &cosine);
    return (wg_spoke){index, radius * sine, radius * cosine, 360 * turns, WG_DICE(index, radius)};
}
