#include "server/gen/scatter/placing/place_prefabs.h"

#include <assert.h>

/* NULL if memory runs out. */
static const wg_group_item *members_at(const wg_rule *rule, const wg_place *place, wg_arena *arena)
{
    wg_group_item *items = WG_ARRAY(arena, wg_group_item, wg_thing_size(&rule->thing));
    wg_group_item frame = {
        .position = {place->x, place->y, place->z}, .rotation = wg_quat_yaw(place->yaw), .scale = 1};
    if (items)
        wg_prefab_members(rule->thing.prefab, frame, items);
    return items;
}

static wg_places places_reaching(const wg_chunk_work *work, const wg_rule *rule, wg_rect rect, double reach)
{
    wg_places places;
    return wg_places_in(work->around.generator, rule->place, wg_rect_grown(rect, reach + 0.01), &places)
               ? places
               : (wg_places){0};
}

/* It has a level that the terrain lacks, so it takes no cell from any rule. The same member of another place
 * may be in the cell, as its newest occupant. Then this is the next try, and tries go on in the next level.
 */
static uint32_t key_for(const wg_chunk_work *work, const wg_growing_batch *batch, uint32_t member,
                        uint32_t cell)
{
    const wg_chunk_builder *builder = &work->builder;
    const wg_occupant *newest = builder->cells[cell] ? &builder->occupants[builder->cells[cell] - 1] : NULL;
    if (!newest || newest->batch != batch || batch->batch.rows[newest->row].key >> WG_MEMBER_SHIFT != member)
        return member << WG_MEMBER_SHIFT | 1U << WG_LEVEL_SHIFT | cell;
    uint32_t side = (uint32_t)work->around.generator->world->cells_per_side;
    uint32_t used = batch->batch.rows[newest->row].key, place = used % WG_MAX_TRIES_PER_CHUNK;
    if (place - cell + 2 * side * side <= WG_MAX_TRIES_PER_CHUNK)
        return used + side * side;
    /* Places of one kind do not overlap, so far fewer reach a cell than it has keys for. */
    assert(wg_slot_level(used) + 1 < WG_LEVEL_COUNT);
    return used - place + (1U << WG_LEVEL_SHIFT) + cell;
}

static void add_member(wg_chunk_work *work, const wg_rule *rule, const wg_group_item *item,
                       wg_growing_batch **batch)
{
    const wg_world *world = work->around.generator->world;
    wg_vec3 at = {item->position.x - work->square.min_x, item->position.y,
                  item->position.z - work->square.min_z};
    if (at.x < 0 || at.x >= world->chunk_size || at.z < 0 || at.z >= world->chunk_size)
        return;
    const wg_rule_asset *product = WG_FIND(rule->products, item->asset);
    wg_batch_type type = {rule->name, rule->name, product->asset, product->light ? WG_LIGHT : WG_PROP};
    if (!*batch || (*batch)->series != item->series)
        *batch = wg_member_batch(&work->builder, type, wg_batch_owner_of(rule, rule->name), item->series);
    uint32_t cell = (uint32_t)(wg_floor(at.z / world->cell_size) * world->cells_per_side +
                               wg_floor(at.x / world->cell_size));
    if (!*batch)
        return;
    uint32_t key = key_for(work, *batch, item->number, cell);
    wg_placement *row = wg_chunk_builder_add(&work->builder, *batch, cell);
    if (!row)
        return;
    *row = wg_placement_make(key, at, item->rotation, item->scale);
    if (work->trace && work->trace->rule == rule)
        work->trace->counts[WG_PASSED]++;
    if (work->observer && !work->builder.arena->failed)
        work->observer->on_placed(work->observer->context, rule, &(*batch)->batch, WG_UP);
}

void wg_add_place_prefabs(wg_chunk_work *work, const wg_rule *rule)
{
    wg_places places = places_reaching(work, rule, work->square, 0);
    wg_arena *arena = work->builder.arena;
    const wg_group_item **members =
        places.count ? WG_ARRAY(arena, const wg_group_item *, places.count) : NULL;
    if (!members)
        return;
    for (size_t i = 0; i < places.count; i++)
        members[i] = members_at(rule, &places.items[i], arena);
    /* One member of all the places at a time, as key_for needs. */
    wg_growing_batch *batch = NULL;
    for (size_t k = 0; k < wg_thing_size(&rule->thing); k++)
        for (size_t i = 0; i < places.count && !arena->failed; i++)
            add_member(work, rule, &members[i][k], &batch);
}

wg_bodies wg_bodies_of_places(const wg_chunk_work *work)
{
    wg_arena *arena = work->around.generator->arena;
    wg_bodies bodies = {0};
    for (size_t i = 0; i < work->rules.count; i++) {
        const wg_rule *rule = work->rules.items[i];
        wg_places places = rule->place && rule->is_solid
                               ? places_reaching(work, rule, work->around.bounds, rule->girth)
                               : (wg_places){0};
        for (size_t k = 0; k < places.count; k++) {
            const wg_group_item *items = members_at(rule, &places.items[k], arena);
            const wg_body *body = items ? wg_body_of(rule, items, wg_thing_size(&rule->thing), arena) : NULL;
            const wg_body **all = wg_arena_grow(arena, bodies.items, bodies.count, sizeof(const wg_body *));
            if (!body || !all)
                return bodies;
            all[bodies.count++] = body;
            bodies.items = all;
        }
    }
    return bodies;
}
