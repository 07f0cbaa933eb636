#include "server/gen/furnish/walkways.h"

#include "proto/base/hash.h"
#include "server/gen/furnish/growing.h"

#include <assert.h>

typedef struct point {
    double x, z;
} point;

/* A set of them is the exclusive or of their marks. */
typedef struct wg_way_in {
    point at;
    uint64_t mark;
} way_in;

typedef struct wg_walk_obstacle {
    wg_rect rect;
    uint32_t parent;    /* an earlier obstacle, or itself */
    uint32_t joined_by; /* the obstacle whose coming gave it that parent */
    uint64_t crossings; /* on the way from its middle to its parent's */
} obstacle;

void wg_walkways_add_way_in(wg_walkways *walkways, double x, double z)
{
    assert(walkways->obstacles.count == 0);
    size_t count = walkways->ways_in.count;
    way_in *items = wg_arena_grow(walkways->arena, walkways->ways_in.items, count, sizeof *items);
    if (!items)
        return;
    items[count] = (way_in){{x, z}, wg_hash_number(0, count)};
    walkways->all_ways ^= items[count].mark;
    walkways->ways_in.items = items;
    walkways->ways_in.count++;
}

static bool crosses(point from, point a, point b)
{
    return (a.z > from.z) != (b.z > from.z) && a.x + (from.z - a.z) / (b.z - a.z) * (b.x - a.x) > from.x;
}

static point middle(const wg_rect *rect)
{
    return (point){(rect->min_x + rect->max_x) / 2, (rect->min_z + rect->max_z) / 2};
}

static point nearest(const wg_rect *rect, point to)
{
    return (point){wg_clamp(to.x, rect->min_x, rect->max_x), wg_clamp(to.z, rect->min_z, rect->max_z)};
}

/* A link runs from middle to middle through the narrowest gap, where no body can stand. */
static uint64_t crossings_of_link(const wg_walkways *walkways, const wg_rect *a, const wg_rect *b)
{
    point start = middle(a), end = middle(b);
    point leaves = nearest(a, nearest(b, start));
    point arrives = nearest(b, leaves);
    uint64_t crossings = 0;
    for (size_t i = 0; i < walkways->ways_in.count; i++) {
        const way_in *way = &walkways->ways_in.items[i];
        if (crosses(way->at, start, leaves) ^ crosses(way->at, leaves, arrives) ^
            crosses(way->at, arrives, end))
            crossings ^= way->mark;
    }
    return crossings;
}

static bool are_linked(const wg_rect *a, const wg_rect *b, double width)
{
    double x = wg_max(wg_max(a->min_x - b->max_x, b->min_x - a->max_x), 0);
    double z = wg_max(wg_max(a->min_z - b->max_z, b->min_z - a->max_z), 0);
    return x * x + z * z < width * width;
}

static uint32_t root_of(const obstacle *all, uint32_t index, uint64_t *crossings)
{
    for (; all[index].parent != index; index = all[index].parent)
        *crossings ^= all[index].crossings;
    return index;
}

bool wg_walkways_add(wg_walkways *walkways, wg_rect rect, double width)
{
    if (walkways->ways_in.count < 2 ||
        !WG_RESERVE_ONE(walkways->arena, walkways->obstacles, walkways->capacity))
        return true;
    obstacle *all = walkways->obstacles.items;
    uint32_t added = (uint32_t)walkways->obstacles.count++;
    all[added] = (obstacle){.rect = rect, .parent = added};
    bool open = true;
    for (uint32_t other = 0; other < added; other++) {
        if (!are_linked(&rect, &all[other].rect, width))
            continue;
        uint64_t crossings = crossings_of_link(walkways, &rect, &all[other].rect);
        uint32_t a = root_of(all, added, &crossings);
        uint32_t b = root_of(all, other, &crossings);
        if (a == b) {
            open &= crossings == 0 || crossings == walkways->all_ways;
            continue;
        }
        obstacle *later = &all[a > b ? a : b];
        *later = (obstacle){later->rect, a > b ? b : a, added, crossings};
    }
    return open;
}

void wg_walkways_undo(wg_walkways *walkways, size_t count)
{
    assert(count <= walkways->obstacles.count);
    walkways->obstacles.count = count;
    for (uint32_t i = 0; i < count; i++)
        if (walkways->obstacles.items[i].joined_by >= count)
            walkways->obstacles.items[i].parent = i;
}
