/* What one try of a rule places in a room: an asset, a group or a prefab, as one rigid thing. */
#ifndef WG_THING_H
#define WG_THING_H

#include "server/gen/base/solid.h"
#include "server/gen/scatter/placing/collection.h"

/* One feature. Its pose and its box are about the thing's anchor, or in the plan's frame once it is placed.
 */
typedef struct wg_part {
    const wg_rule *rule;
    const wg_rule_asset *product;
    wg_group_item item;
    wg_volume box;  /* holds its solid. One that is not solid has a small box in its place */
    bool fills_box; /* its solid is that very box */
    bool leads;     /* it is the first of its thing */
} wg_part;

typedef struct wg_thing {
    const wg_rule *rule;
    uint64_t slot;        /* the hash of its try */
    wg_group_item *items; /* as they are before any turn */
    wg_part *parts;
    size_t count;
    wg_volume bounds; /* of all its parts */
} wg_thing;

/* Makes room for the largest thing of a rule. False if memory runs out. */
bool wg_thing_begin(wg_thing *thing, const wg_rule *rule, wg_arena *arena);

/* Draws its members, scale and offset for a try. False if it comes out empty. */
bool wg_thing_draw(wg_thing *thing, uint64_t slot);

/* Works out its parts and bounds, turned about the anchor. */
void wg_thing_turn(wg_thing *thing, wg_quat turn);

static inline wg_volume wg_box_moved(wg_volume box, wg_vec3 by)
{
    return (wg_volume){wg_vec3_add(box.min, by), wg_vec3_add(box.max, by)};
}

static inline wg_volume wg_box_turned(wg_volume b, int quarters)
{
    switch (quarters & 3) {
    case 1:
        return (wg_volume){{b.min.z, b.min.y, -b.max.x}, {b.max.z, b.max.y, -b.min.x}};
    case 2:
        return (wg_volume){{-b.max.x, b.min.y, -b.max.z}, {-b.min.x, b.max.y, -b.min.z}};
    case 3:
        return (wg_volume){{-b.max.z, b.min.y, b.min.x}, {-b.min.z, b.max.y, b.max.x}};
    default:
        return b;
    }
}

#endif
