#include "server/gen/furnish/thing.h"

bool wg_thing_begin(wg_thing *thing, const wg_rule *rule, wg_arena *arena)
{
    size_t most = wg_thing_size(&rule->thing);
    *thing = (wg_thing){
        .rule = rule, .items = WG_ARRAY(arena, wg_group_item, most), .parts = WG_ARRAY(arena, wg_part, most)};
    return !arena->failed;
}

bool wg_thing_draw(wg_thing *thing, uint64_t slot)
{
    const wg_rule *rule = thing->rule;
    wg_group_item frame = {.rotation = WG_NO_ROTATION,
                           .scale = wg_pick_in_range(rule->scale, wg_hash_number(slot, WG_DRAW_SCALE))};
    thing->slot = slot;
    thing->count = wg_thing_members(&rule->thing, frame, wg_hash_number(slot, WG_DRAW_MEMBERS), thing->items);
    for (size_t i = 0; i < thing->count; i++) {
        thing->parts[i].rule = rule;
        thing->parts[i].product =
            rule->products.count == 1 ? rule->products.items : WG_FIND(rule->products, thing->items[i].asset);
        thing->parts[i].leads = i == 0;
    }
    return thing->count > 0;
}

/* What has no size is still kept a little way off a wall that it is put against. */
static wg_volume box_without_size(const wg_rule *rule)
{
    const double thin = 0.005;
    double half = rule->on_top_of.count > 0 ? 0.05 : wg_rule_is_scattered(rule) ? thin : 0.25;
    switch (rule->surface) {
    case WG_ON_WALL:
        return (wg_volume){{-half, -half, 0}, {half, half, thin}};
    case WG_ON_CEILING:
        return (wg_volume){{-half, -thin, -half}, {half, 0, half}};
    default:
        return (wg_volume){{-half, 0, -half}, {half, thin, half}};
    }
}

static void measure(wg_part *part)
{
    const wg_asset *asset = part->product->solid;
    part->fills_box = true;
    if (!asset) {
        part->box = wg_box_moved(box_without_size(part->rule), part->item.position);
        return;
    }
    if (part->item.rotation.w == 1 && part->item.scale == 1) {
        part->box = wg_box_moved(wg_asset_box(asset, part->rule->surface), part->item.position);
        part->fills_box = !asset->is_round;
        return;
    }
    wg_solid solid =
        wg_solid_posed(asset, part->rule->surface, (wg_vec3){0, 0, 0}, part->item.rotation, part->item.scale);
    part->box = wg_box_moved(wg_solid_bounds(&solid), part->item.position);
    part->fills_box =
        !solid.is_round && solid.axes[1].y > 1 - 1e-9 && fabs(solid.axes[0].x * solid.axes[0].z) < 1e-9;
}

static wg_solid solid_of(const wg_part *part, const wg_group_item *item)
{
    return wg_solid_posed(part->product->solid, part->rule->surface, item->position, item->rotation,
                          item->scale);
}

/* The most air between the surface and the face that points most nearly at it. `up` is 1 on a floor, and -1
 * on a ceiling. */
static double air_under(const wg_solid *solid, double up)
{
    int axis = 1;
    for (int i = 0; i < 3; i += 2)
        if (fabs(solid->axes[i].y) > fabs(solid->axes[axis].y))
            axis = i;
    return wg_solid_farthest(solid, (wg_vec3){0, up, 0}).y * up -
           2 * solid->half[axis] * fabs(solid->axes[axis].y);
}

/* How far the thing must sink. Of several members, only those at the level of the anchor stand on the
 * surface: a candle on a table does not. */
static double depth_to_settle(const wg_thing *thing, double up)
{
    const double level = 0.05;
    double most = 0;
    for (size_t i = 0; i < thing->count; i++) {
        const wg_part *part = &thing->parts[i];
        if (!part->product->solid)
            continue;
        wg_solid unturned = solid_of(part, &thing->items[i]), turned = solid_of(part, &part->item);
        if (wg_thing_is_single(&thing->rule->thing) ||
            wg_solid_farthest(&unturned, (wg_vec3){0, -up, 0}).y * up <= level)
            most = wg_max(most, air_under(&turned, up));
    }
    return most;
}

void wg_thing_turn(wg_thing *thing, wg_quat turn)
{
    const wg_rule *rule = thing->rule;
    for (size_t i = 0; i < thing->count; i++) {
        wg_group_item *item = &thing->parts[i].item;
        *item = thing->items[i];
        if (turn.w != 1) {
            item->position = wg_quat_rotate(turn, item->position);
            item->rotation = wg_quat_mul(turn, item->rotation);
        }
    }
    double up = rule->surface == WG_ON_CEILING ? -1 : 1, offset = wg_throw_offset(rule, thing->slot);
    if (rule->settle && rule->on_top_of.count == 0)
        offset -= depth_to_settle(thing, up);
    wg_vec3 lift = rule->surface == WG_ON_WALL ? (wg_vec3){0, 0, offset} : (wg_vec3){0, offset * up, 0};
    thing->bounds = WG_NO_VOLUME;
    for (wg_part *part = thing->parts; part < thing->parts + thing->count; part++) {
        part->item.position = wg_vec3_add(part->item.position, lift);
        measure(part);
        thing->bounds = wg_volume_with(wg_volume_with(thing->bounds, part->box.min), part->box.max);
    }
}
