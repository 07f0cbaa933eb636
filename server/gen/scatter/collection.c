#include "server/gen/scatter/collection.h"

#include "server/gen/base/dice.h"
#include "server/gen/scatter/grid_candidates.h"
#include "server/gen/scatter/mesh_candidates.h"
#include "server/gen/scatter/pose.h"

enum { DRAW_PICK, DRAW_CHANCE, DRAW_SCALE, DRAW_INNER };

/* Appends a thing's items, with `position` and `rotation` still in the frame of the anchor's surface. */
static size_t expand(const wg_placeable *thing, wg_group_item frame, uint64_t seed, wg_group_item *items)
{
    const wg_collection *collection = thing->collection;
    if (!collection) {
        frame.asset = thing->asset;
        items[0] = frame;
        return 1;
    }
    size_t count = 0;
    size_t first =
        collection->is_group ? 0 : WG_BY_WEIGHT(collection->members, wg_hash_number(seed, DRAW_PICK));
    size_t end = collection->is_group ? collection->members.count : first + 1;
    for (size_t i = first; i < end; i++) {
        const wg_member *member = &collection->members.items[i];
        uint64_t own = wg_hash_number(seed, DRAW_INNER + i);
        wg_group_item inner = frame;
        if (member->offset.x != 0 || member->offset.y != 0 || member->offset.z != 0)
            inner.position = wg_vec3_add(
                frame.position, wg_quat_rotate(frame.rotation, wg_vec3_scale(member->offset, frame.scale)));
        if (member->yaw != 0)
            inner.rotation = wg_quat_mul(frame.rotation, wg_quat_yaw(member->yaw / 360));
        inner.scale *= wg_pick_in_range(member->scale, wg_hash_number(own, DRAW_SCALE));
        if (wg_hash_unit(wg_hash_number(own, DRAW_CHANCE)) < member->chance)
            count += expand(&member->thing, inner, own, items + count);
        frame.number += wg_thing_id_count(&member->thing);
    }
    return count;
}

static bool is_clear_between(const wg_scatter *s, const wg_candidate *anchor, wg_vec3 from, wg_vec3 to)
{
    wg_vec3 way = wg_vec3_sub(to, from);
    double length = sqrt(wg_vec3_dot(way, way));
    return length == 0 || !wg_meets_target(s, anchor, (wg_ray){from, wg_vec3_scale(way, 1 / length), length});
}

/* Rays run this far off a surface, so as not to graze it. */
static const double skim = 0.01;

/* On a floor or a ceiling a member finds its own surface, and its offset's y counts from there. */
static bool rest_on_floor_or_ceiling(const wg_scatter *s, const wg_candidate *anchor, wg_vec3 offset,
                                     wg_candidate *found)
{
    if (wg_try_place(s, anchor, wg_snap(anchor->point.x + offset.x), wg_snap(anchor->point.z + offset.z),
                     found) != WG_PASSED)
        return false;
    wg_vec3 lift = wg_vec3_scale(anchor->normal, skim);
    bool clear =
        is_clear_between(s, anchor, wg_vec3_add(anchor->point, lift), wg_vec3_add(found->point, lift));
    found->point.y += offset.y;
    return clear;
}

/* On a wall, a member needs plain wall behind it, in the same plane and room as the anchor. It may not
 * sink into the wall. */
static bool rest_on_wall(const wg_scatter *s, const wg_candidate *anchor, wg_vec3 offset, wg_candidate *found)
{
    *found = *anchor;
    found->point =
        wg_vec3_add(anchor->point, wg_quat_rotate(wg_surface_frame(s->rule, anchor->normal), offset));
    double out = wg_max(offset.z, 0) + skim;
    wg_vec3 before = wg_vec3_add(found->point, wg_vec3_scale(anchor->normal, out - offset.z));
    return offset.z > -skim &&
           is_clear_between(s, anchor, wg_vec3_add(anchor->point, wg_vec3_scale(anchor->normal, skim)),
                            before) &&
           wg_try_wall(s, found, (wg_ray){before, wg_vec3_scale(anchor->normal, -1), out + skim}) ==
               WG_PASSED;
}

/* A mesh is rough, so a member takes the nearest surface that is about where it should be. The way there
 * from the anchor must be clear, but is tested above the surface, at a height that grows with the
 * distance. */
static bool rest_on_mesh(const wg_scatter *s, const wg_candidate *anchor, wg_vec3 offset, wg_candidate *found)
{
    bool on_wall = s->rule->surface == WG_ON_WALL;
    wg_quat frame = on_wall ? wg_surface_frame(s->rule, anchor->normal) : WG_NO_ROTATION;
    wg_vec3 off = wg_quat_rotate(frame, on_wall ? (wg_vec3){0, 0, offset.z} : (wg_vec3){0, offset.y, 0});
    wg_vec3 along = wg_vec3_sub(wg_quat_rotate(frame, offset), off);
    wg_vec3 axis = on_wall ? anchor->normal : wg_vec3_scale(WG_UP, s->rule->surface == WG_ON_FLOOR ? 1 : -1);
    double distance = sqrt(wg_vec3_dot(along, along));
    found->point = wg_vec3_add(anchor->point, along);
    if (wg_settle_on_mesh(s, found, axis, skim + 2 * distance) != WG_PASSED)
        return false;
    wg_vec3 lift = wg_vec3_scale(axis, skim + distance / 4);
    bool clear =
        is_clear_between(s, anchor, wg_vec3_add(anchor->point, lift), wg_vec3_add(found->point, lift));
    found->point = wg_vec3_add(found->point, off);
    return clear;
}

static bool rest(const wg_scatter *s, const wg_candidate *anchor, wg_vec3 offset, wg_candidate *found)
{
    if (wg_mesh_under(s, anchor))
        return rest_on_mesh(s, anchor, offset, found);
    return (s->rule->surface == WG_ON_WALL ? rest_on_wall : rest_on_floor_or_ceiling)(s, anchor, offset,
                                                                                      found);
}

size_t wg_collection_place(const wg_scatter *scatter, const wg_candidate *anchor, wg_quat turn, double scale,
                           wg_group_item items[WG_MAX_MEMBERS])
{
    const wg_rule *rule = scatter->rule;
    size_t count = expand(&rule->thing, (wg_group_item){.rotation = turn, .scale = scale},
                          wg_hash_number(anchor->slot, WG_DRAW_MEMBERS), items);
    for (wg_group_item *item = items; item < items + count; item++) {
        wg_candidate found = *anchor;
        bool moved = item->position.x != 0 || item->position.y != 0 || item->position.z != 0;
        if (moved && !rest(scatter, anchor, item->position, &found))
            return 0;
        item->position = wg_candidate_position(rule, &found);
        item->rotation = wg_pose(rule, found.normal, item->rotation);
    }
    return count;
}
