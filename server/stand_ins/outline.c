#include "server/stand_ins/outline.h"

#include "server/stand_ins/shape.h"

enum { SIDES = 5, TRIANGLES = 4 * SIDES };

typedef struct ring {
    double y, radius;
} ring;

static ring widest_from(double least_y, const wg_shape_vertex *corners, size_t count)
{
    ring widest = {least_y, 0};
    for (size_t i = 0; i < count; i++) {
        wg_vec3 out = {corners[i].position[0], 0, corners[i].position[2]};
        double radius = sqrt(wg_vec3_dot(out, out));
        if (corners[i].position[1] >= least_y && radius > widest.radius)
            widest = (ring){corners[i].position[1], radius};
    }
    return widest;
}

/* A corner counts by how far out it is, or else a birch's white trunk would pale its crown. */
static wg_vec3 mean_color_from(double least_y, const wg_shape_vertex *corners, size_t count)
{
    wg_vec3 sum = {0};
    double counted = 0;
    for (const wg_shape_vertex *c = corners; c < corners + count; c++) {
        double weight = 1e-6 + (double)(c->position[0] * c->position[0] + c->position[2] * c->position[2]);
        if (c->position[1] >= least_y) {
            sum = wg_vec3_add(sum, wg_vec3_scale((wg_vec3){c->color[0], c->color[1], c->color[2]}, weight));
            counted += weight;
        }
    }
    return wg_vec3_scale(sum, 1 / counted);
}

static wg_vec3 on(ring r, int side)
{
    return wg_rotated((wg_vec3){0, r.y, 0.95 * r.radius}, (wg_vec3){0, 360.0 * side / SIDES, 0});
}

wg_buffer wg_outline_of(const wg_buffer *buffer)
{
    size_t count;
    const wg_shape_vertex *corners = wg_corners_in(buffer, &count);
    wg_shape s = {0};
    if (count <= 3 * TRIANGLES) {
        wg_buffer_join(&s.corners, buffer);
        return s.corners;
    }
    ring foot = {INFINITY, 0}, top = {-INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        foot.y = wg_min(foot.y, corners[i].position[1]);
        top.y = wg_max(top.y, corners[i].position[1]);
    }
    ring waist = widest_from(foot.y, corners, count);
    ring shoulder = widest_from(wg_min(0.4 * waist.y + 0.6 * top.y, top.y), corners, count);
    for (int i = 0; i < SIDES; i++) {
        FACE(&s, PAINT(0xffffff, .foot = 0.4), on(foot, i), on(waist, i + 1), on(waist, i));
        FACE(&s, PAINT(0xffffff), on(waist, i), on(waist, i + 1), on(shoulder, i + 1), on(shoulder, i));
        FACE(&s, PAINT(0xffffff), on(shoulder, i), on(shoulder, i + 1), on(top, i));
    }

    wg_vec3 color = mean_color_from(waist.y, corners, count);
    for (size_t at = 0; at < s.corners.size; at += sizeof(wg_shape_vertex)) {
        wg_shape_vertex *white = (wg_shape_vertex *)(void *)(s.corners.data + at);
        white->color[0] *= (float)color.x;
        white->color[1] *= (float)color.y;
        white->color[2] *= (float)color.z;
    }
    return s.corners;
}
