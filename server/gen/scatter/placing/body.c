#include "server/gen/scatter/placing/body.h"

#include "server/gen/scatter/candidates/landmark_filter.h"
#include "server/gen/scatter/placing/pose.h"

#include <stdlib.h>

wg_filter wg_lay_out(const wg_scatter *scatter, const wg_candidate *candidate, wg_group_item *items,
                     size_t *count)
{
    const wg_rule *rule = scatter->rule;
    wg_quat turn = wg_throw_turn(scatter, candidate);
    double scale = wg_throw_scale(rule, candidate->slot);
    if (rule->join)
        scale *= scatter->posts[candidate->post].stretch;
    if (!wg_thing_is_single(&rule->thing)) {
        *count = wg_collection_place(scatter, candidate, turn, scale, items);
        wg_filter fate = *count > 0 ? WG_PASSED : WG_BY_GROUP;
        /* A prefab's members do not look for ground of their own, and so have met no filter. */
        for (size_t i = 0; scatter->claims && fate == WG_PASSED && i < *count; i++)
            if (items[i].series != 0)
                fate = wg_filter_by_claims(scatter, candidate, items[i].position);
        return fate;
    }
    *count = 1;
    items[0] = (wg_group_item){.asset = rule->thing.asset, .rotation = turn, .scale = scale};
    return wg_stand(scatter, candidate, NULL, items) ? WG_PASSED : WG_BY_SETTLE;
}

static int compare_parts(const void *left, const void *right)
{
    double a = ((const wg_body_part *)left)->bounds.min.x, b = ((const wg_body_part *)right)->bounds.min.x;
    return (a > b) - (a < b);
}

const wg_body *wg_body_of(const wg_rule *rule, const wg_group_item *items, size_t count, wg_arena *arena)
{
    wg_body *body = WG_ARRAY(arena, wg_body, 1);
    wg_body_part *parts = WG_ARRAY(arena, wg_body_part, rule->is_solid ? count : 0);
    items = wg_arena_copy(arena, items, count, sizeof *items);
    if (!body || !parts || !items)
        return NULL;
    *body = (wg_body){items, count, parts, 0, WG_NO_VOLUME, 0};
    for (const wg_group_item *item = items; rule->is_solid && item < items + count; item++) {
        const wg_rule_asset *product =
            rule->products.count == 1 ? rule->products.items : WG_FIND(rule->products, item->asset);
        if (!product->solid)
            continue;
        wg_body_part *part = &parts[body->part_count++];
        part->solid =
            wg_solid_posed(product->solid, rule->surface, item->position, item->rotation, item->scale);
        part->bounds = wg_solid_bounds(&part->solid);
        body->bounds = wg_volume_with(wg_volume_with(body->bounds, part->bounds.min), part->bounds.max);
        body->widest = wg_max(body->widest, part->bounds.max.x - part->bounds.min.x);
    }
    if (body->part_count > 1)
        qsort(parts, body->part_count, sizeof *parts, compare_parts);
    return body;
}

static bool volumes_overlap(const wg_volume *a, const wg_volume *b)
{
    return a->min.x < b->max.x && b->min.x < a->max.x && a->min.z < b->max.z && b->min.z < a->max.z &&
           a->min.y < b->max.y && b->min.y < a->max.y;
}

/* `first` moves past the parts that end before `other` begins, in x. */
static bool intersects_part(const wg_body *body, const wg_body_part *other, size_t *first)
{
    const double rounding = 1e-6;
    if (!volumes_overlap(&body->bounds, &other->bounds))
        return false;
    while (*first < body->part_count &&
           body->parts[*first].bounds.min.x + body->widest + rounding < other->bounds.min.x)
        ++*first;
    for (const wg_body_part *part = body->parts + *first;
         part < body->parts + body->part_count && part->bounds.min.x < other->bounds.max.x; part++)
        if (volumes_overlap(&part->bounds, &other->bounds) &&
            wg_solids_intersect(&part->solid, &other->solid))
            return true;
    return false;
}

/* One sweep along x, so that two large prefabs do not compare each member with each. */
bool wg_bodies_intersect(const wg_body *a, const wg_body *b)
{
    size_t first = 0;
    for (const wg_body_part *part = b->parts; part < b->parts + b->part_count; part++)
        if (intersects_part(a, part, &first))
            return true;
    return false;
}

bool wg_body_intersects_solid(const wg_body *body, const wg_solid *solid)
{
    return intersects_part(body, &(wg_body_part){*solid, wg_solid_bounds(solid)}, &(size_t){0});
}
