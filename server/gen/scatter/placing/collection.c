#include "server/gen/scatter/placing/collection.h"

#include "server/gen/base/dice.h"
#include "server/gen/scatter/candidates/grid_candidates.h"
#include "server/gen/scatter/candidates/mesh_candidates.h"
#include "server/gen/scatter/placing/pose.h"

#include <inttypes.h>
#include <string.h>

_Static_assert((int)WG_SERIES_SIZE == WG_MAX_MEMBERS, "a series is numbered in the member field of a key");

enum { DRAW_PICK, DRAW_CHANCE, DRAW_SCALE, DRAW_INNER };

/* A single asset or a whole prefab: what finds its own place on a surface. */
typedef struct part {
    wg_group_item frame;
    const wg_prefab *prefab;
} part;

static bool is_zero(wg_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static wg_vec3 position_in(const wg_group_item *frame, wg_vec3 offset)
{
    return wg_vec3_add(frame->position, wg_quat_rotate(frame->rotation, wg_vec3_scale(offset, frame->scale)));
}

size_t wg_picked_member(const wg_collection *pick, uint64_t seed)
{
    return WG_BY_WEIGHT(pick->members, wg_hash_number(seed, DRAW_PICK));
}

/* Appends a thing's parts, in the frame that `frame` is given in. */
static size_t expand(const wg_placeable *thing, wg_group_item frame, uint64_t seed, part *parts)
{
    const wg_collection *collection = thing->collection;
    if (!collection) {
        frame.asset = thing->asset;
        parts[0] = (part){frame, thing->prefab};
        return 1;
    }
    size_t count = 0;
    size_t first = collection->is_group ? 0 : wg_picked_member(collection, seed);
    size_t end = collection->is_group ? collection->members.count : first + 1;
    for (size_t i = first; i < end; i++) {
        const wg_member *member = &collection->members.items[i];
        uint64_t own = wg_hash_number(seed, DRAW_INNER + i);
        wg_group_item inner = frame;
        if (!is_zero(member->offset))
            inner.position = position_in(&frame, member->offset);
        if (member->yaw != 0)
            inner.rotation = wg_quat_mul(frame.rotation, wg_quat_yaw(member->yaw / 360));
        inner.scale *= wg_pick_in_range(member->scale, wg_hash_number(own, DRAW_SCALE));
        if (wg_hash_unit(wg_hash_number(own, DRAW_CHANCE)) < member->chance)
            count += expand(&member->thing, inner, own, parts + count);
        frame.number += wg_thing_id_count(&member->thing);
    }
    return count;
}

size_t wg_prefab_members(const wg_prefab *prefab, wg_group_item frame, wg_group_item *items)
{
    for (size_t i = 0; i < prefab->members.count; i++) {
        const wg_prefab_member *member = &prefab->members.items[i];
        wg_vec3 at = position_in(&frame, member->position);
        /* A group may hold one prefab twice, so its number there is part of the series. */
        items[i] = (wg_group_item){member->asset,
                                   member->number,
                                   member->series | frame.number << WG_SERIES_BITS,
                                   {wg_snap(at.x), wg_snap(at.y), wg_snap(at.z)},
                                   wg_quat_mul(frame.rotation, member->rotation),
                                   frame.scale * member->scale};
    }
    return prefab->members.count;
}

static size_t unfold(const part *p, wg_group_item *items)
{
    if (p->prefab)
        return wg_prefab_members(p->prefab, p->frame, items);
    items[0] = p->frame;
    return 1;
}

size_t wg_thing_members(const wg_placeable *thing, wg_group_item frame, uint64_t seed, wg_group_item *items)
{
    part parts[WG_MAX_MEMBERS];
    size_t part_count = expand(thing, frame, seed, parts);
    size_t count = 0;
    for (size_t i = 0; i < part_count; i++)
        count += unfold(&parts[i], items + count);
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

/* A prefab does not bend to its surface. But in a room or on a mesh each member must have that surface
 * beneath or behind it, so that none is beyond a wall. */
static bool stays_on_surface(const wg_scatter *s, const wg_candidate *anchor, const part *p)
{
    const wg_prefab *prefab = p->prefab;
    const wg_group_item *frame = &p->frame;
    for (size_t i = 0; i < prefab->members.count; i++) {
        wg_vec3 offset = position_in(frame, prefab->members.items[i].position);
        if (s->rule->surface == WG_ON_WALL)
            offset.z = wg_max(offset.z, 0);
        else
            offset.y = 0;
        wg_candidate found = *anchor;
        if (!is_zero(offset) && !rest(s, anchor, offset, &found))
            return false;
    }
    return true;
}

size_t wg_collection_place(const wg_scatter *scatter, const wg_candidate *anchor, wg_quat turn, double scale,
                           wg_group_item *items)
{
    const wg_rule *rule = scatter->rule;
    part parts[WG_MAX_MEMBERS];
    size_t part_count = expand(&rule->thing, (wg_group_item){.rotation = turn, .scale = scale},
                               wg_hash_number(anchor->slot, WG_DRAW_MEMBERS), parts);
    size_t count = 0;
    for (part *p = parts; p < parts + part_count; p++) {
        wg_candidate found = *anchor;
        if (!is_zero(p->frame.position) && !rest(scatter, anchor, p->frame.position, &found))
            return 0;
        if (p->prefab && !wg_on_terrain(scatter, anchor) && !stays_on_surface(scatter, anchor, p))
            return 0;
        if (!wg_stand(scatter, &found, p->prefab, &p->frame))
            return 0;
        count += unfold(p, items + count);
    }
    return count;
}

wg_growing_batch *wg_member_batch(wg_chunk_builder *builder, wg_batch_type type, wg_batch_owner owner,
                                  uint32_t series)
{
    for (wg_growing_batch *batch = builder->batches; batch; batch = batch->next)
        if (batch->series == series && batch->owner.rule == owner.rule &&
            batch->owner.target == owner.target && batch->owner.origin == owner.origin &&
            strcmp(batch->batch.type.asset, type.asset) == 0 &&
            strcmp(batch->batch.type.rule, type.rule) == 0)
            return batch;
    int rule_size = (int)strcspn(type.source, "@");
    if (series != 0)
        type.source = wg_arena_format(builder->arena, "%.*s%c%06" PRIx32 "%s", rule_size, type.source,
                                      WG_SERIES_MARK, series, type.source + rule_size);
    wg_growing_batch *batch = type.source ? wg_chunk_builder_add_batch(builder, type, owner, 3) : NULL;
    if (batch)
        batch->series = series;
    return batch;
}
