/* The small types that every part of a definition is made of. */
#ifndef WG_PARTS_H
#define WG_PARTS_H

#include "proto/geometry.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WG_LIST(type) \
    struct {          \
        type *items;  \
        size_t count; \
    }

/* A list sorted by name, which is each item's first member. */
#define WG_NAMED(type) WG_LIST(type)

/* The item with this name, or NULL. */
#define WG_FIND(named, name) wg_find_named((named).items, (named).count, sizeof *(named).items, name)
const void *wg_find_named(const void *items, size_t count, size_t item_size, const char *name);

typedef struct wg_range {
    double min, max;
} wg_range;

static inline bool wg_range_holds(wg_range range, double value)
{
    return value >= range.min && value <= range.max;
}

/* On the ground plan, with its edges. */
typedef struct wg_rect {
    double min_x, min_z, max_x, max_z;
} wg_rect;

static inline wg_rect wg_rect_grown(wg_rect rect, double by)
{
    return (wg_rect){rect.min_x - by, rect.min_z - by, rect.max_x + by, rect.max_z + by};
}

static inline wg_rect wg_rect_union(const wg_rect *a, const wg_rect *b)
{
    return (wg_rect){wg_min(a->min_x, b->min_x), wg_min(a->min_z, b->min_z), wg_max(a->max_x, b->max_x),
                     wg_max(a->max_z, b->max_z)};
}

static inline bool wg_rect_holds(const wg_rect *rect, double x, double z)
{
    return x >= rect->min_x && x <= rect->max_x && z >= rect->min_z && z <= rect->max_z;
}

static inline bool wg_rects_meet(const wg_rect *a, const wg_rect *b)
{
    return a->min_x <= b->max_x && b->min_x <= a->max_x && a->min_z <= b->max_z && b->min_z <= a->max_z;
}

/* A bit for each biome id. */
typedef struct wg_biome_set {
    uint64_t bits[4];
} wg_biome_set;

#define WG_EVERY_BIOME                                     \
    {                                                      \
        {                                                  \
            UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX \
        }                                                  \
    }

static inline bool wg_biome_set_has(const wg_biome_set *set, uint8_t id)
{
    return set->bits[id >> 6] >> (id & 63) & 1;
}

static inline void wg_biome_set_add(wg_biome_set *set, uint8_t id)
{
    set->bits[id >> 6] |= UINT64_C(1) << (id & 63);
}

static inline bool wg_biome_set_is_all(const wg_biome_set *set)
{
    return (set->bits[0] & set->bits[1] & set->bits[2] & set->bits[3]) == UINT64_MAX;
}

static inline bool wg_biome_sets_meet(const wg_biome_set *a, const wg_biome_set *b)
{
    return (a->bits[0] & b->bits[0]) | (a->bits[1] & b->bits[1]) | (a->bits[2] & b->bits[2]) |
           (a->bits[3] & b->bits[3]);
}

#endif
