/* Structures as a game sees them: pieces, sorted into slots by nothing but their class and position. */
#ifndef WG_KIT_H
#define WG_KIT_H

#include "tests/unit/support/scene.h"

#include <stdlib.h>
#include <string.h>

#define SHELL_PIECES "wall: wall, window: window, door: door, floor: floor, roof: roof"
#define ALL_PIECES                                                                                    \
    SHELL_PIECES ", ceiling: ceiling, corner: corner, parapet: parapet, stairs: stairs, inner_wall: " \
                 "inner_wall, inner_door: inner_door"

/* Along x and z: +Z, +X, -Z and -X. */
static const int ways[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

typedef struct slot {
    const wg_feature *piece; /* of any class but these two */
    const wg_feature *ceiling, *stairs;
    int mark;
} slot;

/* x and z count half modules, so a square's middle is odd both ways and a corner even both ways. */
typedef struct slots {
    double module;
    wg_vec3 origin;
    int side, levels;
    slot *all;
} slots;

static inline slot *slot_at(const slots *s, int level, int x, int z)
{
    static slot none;
    bool inside = level >= 0 && level < s->levels && x >= 0 && x < s->side && z >= 0 && z < s->side;
    return inside ? &s->all[(level * s->side + z) * s->side + x] : &none;
}

/* WG_PROP where there is nothing. */
static inline wg_kind kind_at(const slots *s, int level, int x, int z)
{
    const wg_feature *piece = slot_at(s, level, x, z)->piece;
    return piece ? piece->kind : WG_PROP;
}

static inline int whole_steps(double length, double step)
{
    int count = (int)lround(length / step);
    assert_near(length, count * step, 0.002);
    return count;
}

/* The way that its +Z points. It must stand upright, at a quarter turn. */
static inline int way_of(const wg_feature *piece)
{
    wg_vec3 front = axis_of(piece, 0, 0, 1);
    int way = fabs(front.z) > 0.5 ? (front.z > 0 ? 0 : 2) : (front.x > 0 ? 1 : 3);
    assert_near(front.x * ways[way][0] + front.z * ways[way][1], 1, 1e-4);
    assert_near(axis_of(piece, 0, 1, 0).y, 1, 1e-4);
    return way;
}

static inline bool is_deck(wg_kind kind)
{
    return kind == WG_FLOOR || kind == WG_CEILING || kind == WG_ROOF || kind == WG_STAIRS;
}

static inline void fill_slot(const slots *s, const wg_feature *piece, double height, double floor_thickness)
{
    int x = whole_steps(piece->position[0] - s->origin.x, s->module / 2);
    int z = whole_steps(piece->position[2] - s->origin.z, s->module / 2);
    double rise = piece->kind == WG_CEILING ? height - floor_thickness : 0;
    int level = whole_steps(piece->position[1] - s->origin.y - rise, height);
    assert_true(x >= 0 && z >= 0 && level >= 0);
    assert_int_equal(x % 2 + z % 2, is_deck(piece->kind) ? 2 : piece->kind == WG_CORNER ? 0 : 1);
    if (x % 2 != z % 2)
        assert_int_equal(way_of(piece) % 2, z % 2);
    assert_near(piece->scale, 1, 0);
    slot *at = slot_at(s, level, x, z);
    const wg_feature **place = piece->kind == WG_CEILING  ? &at->ceiling
                               : piece->kind == WG_STAIRS ? &at->stairs
                                                          : &at->piece;
    assert_null(*place);
    *place = piece;
}

/* Fails if two pieces share a slot or an id, or if a pivot is not where its class has it. */
static inline slots slots_of(scene *self, feature_list list, double module, double height,
                             double floor_thickness)
{
    wg_vec3 low = {INFINITY, INFINITY, INFINITY};
    for (const wg_feature *f = list.items; f < list.items + list.count; f++)
        if (f->kind == WG_FLOOR)
            low = (wg_vec3){fmin(low.x, f->position[0] - 1.5 * module), fmin(low.y, f->position[1]),
                            fmin(low.z, f->position[2] - 1.5 * module)};
    assert_true(isfinite(low.y));
    double across = 0, up = 0;
    for (const wg_feature *f = list.items; f < list.items + list.count; f++) {
        across = fmax(across, fmax(f->position[0] - low.x, f->position[2] - low.z));
        up = fmax(up, f->position[1] - low.y);
    }
    slots s = {module, low, (int)(across / module * 2) + 3, (int)lround(up / height) + 1, NULL};
    s.all = WG_ZEROED(&self->arena, slot, (size_t)(s.levels * s.side * s.side));
    for (size_t i = 0; i < list.count; i++) {
        if (i > 0)
            assert_string_not_equal(list.items[i].id, list.items[i - 1].id);
        fill_slot(&s, &list.items[i], height, floor_thickness);
    }
    return s;
}

static inline bool is_indoors(const slots *s, int x, int z)
{
    return kind_at(s, 0, x, z) == WG_FLOOR;
}

/* A floor below, a roof above, and on every storey a wall that faces out wherever the floor ends. */
static inline void assert_closed(const slots *s)
{
    int top = s->levels - 1;
    assert_true(top > 0);
    for (int z = 1; z < s->side; z += 2) {
        for (int x = 1; x < s->side; x += 2) {
            assert_int_equal(kind_at(s, top, x, z), is_indoors(s, x, z) ? WG_ROOF : WG_PROP);
            for (int i = 0; i < 4 * top && is_indoors(s, x, z); i++) {
                const int *way = ways[i % 4];
                wg_kind kind = kind_at(s, i / 4, x + way[0], z + way[1]);
                bool outer = kind == WG_WALL || kind == WG_WINDOW || kind == WG_DOOR;
                assert_int_equal(outer, !is_indoors(s, x + 2 * way[0], z + 2 * way[1]));
                if (outer)
                    assert_int_equal(way_of(slot_at(s, i / 4, x + way[0], z + way[1])->piece), i % 4);
            }
        }
    }
}

#endif
