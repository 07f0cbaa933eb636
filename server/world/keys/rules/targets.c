#include "server/world/keys/rules/targets.h"

#include "server/world/keys/rules/landmark_keys.h"
#include "server/world/schema/values.h"

#include <stdlib.h>
#include <string.h>

static const char terrain_name[] = "terrain";

static int compare_targets(const void *a, const void *b)
{
    return strcmp(((const wg_target *)a)->name, ((const wg_target *)b)->name);
}

static bool resolve_target(wg_reading *reading, const wg_node *node, wg_target *target)
{
    const wg_world *world = reading->world;
    if (!node->text)
        return wg_reject_kind(reading, node, "a name");
    const wg_kit *building = WG_FIND(world->buildings, node->text);
    const wg_path *path = WG_FIND(world->paths, node->text);
    const wg_kit *kit = building                 ? building
                        : path && !path->is_tube ? &path->bridge.kit
                                                 : WG_FIND(world->rooms, node->text);
    const wg_mesh *mesh = kit ? NULL : WG_FIND(world->meshes, node->text);
    *target = (wg_target){kit ? kit->name : mesh ? mesh->name : terrain_name, kit, mesh, NULL, false};
    if (strcmp(node->text, target->name) == 0)
        return true;
    wg_landmark ground;
    if (wg_find_landmark(world, node->text, &ground)) {
        target->name = ground.name;
        return ground.kind != WG_WAYS_LANDMARK || ground.settlement ||
               wg_reject(reading, node,
                         "nothing stands on a way; use `along: %s`, or name a place or a plot as the target",
                         ground.name);
    }
    wg_suggestion suggestion = {.word = node->text};
    wg_suggestion_offer(&suggestion, terrain_name);
    for (size_t i = 0; i < world->buildings.count; i++)
        wg_suggestion_offer(&suggestion, world->buildings.items[i].kit.name);
    for (size_t i = 0; i < world->rooms.count; i++)
        wg_suggestion_offer(&suggestion, world->rooms.items[i].kit.name);
    for (size_t i = 0; i < world->meshes.count; i++)
        wg_suggestion_offer(&suggestion, world->meshes.items[i].name);
    wg_offer_landmarks(world, false, &suggestion);
    return wg_reject_unknown(reading, node, "target", &suggestion);
}

static bool read_targets(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    if (wg_node_item_count(node) == 0)
        return wg_reject(reading, node, "the list is empty");
    WG_LIST(wg_target) targets = {WG_ARRAY(&reading->world->arena, wg_target, wg_node_item_count(node)), 0};
    if (!targets.items)
        return false;
    for (size_t i = 0; i < wg_node_item_count(node); i++)
        targets.count += resolve_target(reading, wg_node_item(node, i), &targets.items[targets.count]);
    qsort(targets.items, targets.count, sizeof *targets.items, compare_targets);
    for (size_t i = 0; i < targets.count; i++) {
        if (i > 0 && targets.items[i].name == targets.items[i - 1].name)
            wg_reject(reading, node, "\"%s\" is listed twice", targets.items[i].name);
        if (targets.count > 1 || targets.items[i].name != terrain_name)
            wg_note_value(reading, targets.items[i].name);
    }
    memcpy(field, &targets, sizeof targets);
    return true;
}

const wg_key_type wg_targets_type = {sizeof(wg_target *), read_targets, WG_ONE_OR_LIST_FORM(WG_TEXT_FORM, 1)};

static void check_targets(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    const wg_world *world = reading->world;
    bool any_building = false;
    for (const wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++) {
        any_building |= target->kit && WG_FIND(world->buildings, target->kit->name);
        if (WG_FIND(world->paths, target->name) && rule->surface != WG_ON_FLOOR)
            wg_reject(reading, wg_node_get_or_map(node, "surface"), "a bridge's deck is all floor");
        if (!wg_is_terrain(target))
            continue;
        if (!world->terrain.exists)
            wg_reject(reading, wg_node_get_or_map(node, "target"),
                      "there is no terrain to place it on; give it a target, or add `terrain: {height: 0}`");
        else if (rule->surface != WG_ON_FLOOR)
            wg_reject(reading, wg_node_get_or_map(node, "surface"),
                      "terrain is all floor; for walls and ceilings, give it a building, rooms or a mesh as "
                      "its target");
    }
    if (rule->side == WG_OUTSIDE && rule->targets.count > 0 && !any_building && rule->along.count == 0)
        wg_reject(reading, wg_node_get_or_map(node, "side"), "only a building has an outside");
    if (rule->side == WG_OUTSIDE && rule->surface == WG_ON_CEILING)
        wg_reject(reading, wg_node_get_or_map(node, "side"),
                  "a building has no ceiling outside; its roof is a floor");
    if (rule->surface != WG_ON_WALL && wg_node_get(node, "height"))
        wg_reject(reading, wg_node_get(node, "height"),
                  "height is for walls; altitude limits world y, and offset lifts it off the surface");
}

/* Mistakes that would otherwise show only as an empty room. */
static void check_surface_exists(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    for (const wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++) {
        const wg_kit *kit = target->kit;
        if (kit && WG_FIND(reading->world->paths, kit->name))
            continue;
        if (kit && rule->surface == WG_ON_CEILING && !wg_kit_has(kit, WG_CEILING) &&
            WG_FIND(reading->world->rooms, kit->name))
            wg_reject(reading, wg_node_get_or_map(node, "surface"),
                      "\"%s\" has no ceiling piece, so it is open at the top", kit->name);
        if (kit && rule->surface == WG_ON_WALL &&
            rule->height.min > kit->storey_height - kit->floor_thickness)
            wg_reject(
                reading, wg_node_get_or_map(node, "height"),
                "height %g is above the walls of \"%s\", which end at %g; it counts from each storey's floor",
                rule->height.min, kit->name, kit->storey_height - kit->floor_thickness);
    }
}

static void check_area(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    double most = wg_most_density(reading->world->chunk_size);
    if (!wg_node_entry(node, "density"))
        wg_reject(reading, wg_node_get_or_map(node, "sampling"),
                  "sampling by area needs a density, per square metre");
    else if (rule->density > most)
        wg_reject(reading, wg_node_get_or_map(node, "density"),
                  "density %g is over the limit of %.4g; a smaller chunk_size allows more", rule->density,
                  most);
}

static void check_sampling(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    if (rule->sampling == WG_SAMPLE_AREA)
        check_area(reading, node, rule);
    else if (wg_node_get(node, "density"))
        wg_reject(reading, wg_node_get(node, "density"), "density is for `sampling: area`; here, use chance");
    if (rule->sampling == WG_SAMPLE_RAYS)
        return;
    const char *for_rays = rule->jitter != 1     ? "jitter"
                           : rule->per_cell != 1 ? "per_cell"
                           : rule->every != 1    ? "every"
                                                 : NULL;
    if (for_rays)
        wg_reject(reading, wg_node_get_or_map(node, for_rays), "%s is for `sampling: rays`", for_rays);
    if (rule->height.min == rule->height.max)
        wg_reject(reading, wg_node_get_or_map(node, "height"),
                  "one exact height needs `sampling: rays`; here, give [min, max]");
    for (size_t i = 0; i < rule->targets.count; i++)
        if (!rule->targets.items[i].mesh)
            wg_reject(reading,
                      wg_node_get_or_map(node, wg_node_get(node, "sampling") ? "sampling" : "density"),
                      "only a mesh can be sampled by area or by vertices, and \"%s\" is not one",
                      rule->targets.items[i].name);
}

static void add_ground(wg_world *world, wg_rule *rule, wg_landmark ground)
{
    for (size_t i = 0; i < rule->targeted_landmarks.count; i++)
        if (rule->targeted_landmarks.items[i].name == ground.name)
            return;
    wg_landmark *items = wg_arena_grow(&world->arena, rule->targeted_landmarks.items,
                                       rule->targeted_landmarks.count, sizeof *items);
    if (items) {
        items[rule->targeted_landmarks.count++] = ground;
        rule->targeted_landmarks.items = items;
    }
}

/* A settlement stands for all the places that carry it. */
static void add_grounds(wg_world *world, wg_rule *rule, const char *name)
{
    wg_landmark named;
    if (!wg_find_landmark(world, name, &named))
        return;
    if (!named.settlement)
        add_ground(world, rule, named);
    for (size_t i = 0; named.settlement && i < world->places.count; i++) {
        const wg_place_kind *place = &world->places.items[i];
        if (place->settlement == named.settlement)
            add_ground(world, rule, (wg_landmark){place->name, WG_PLACES_LANDMARK, .place = place});
    }
}

/* Places and plots are parts of the terrain, which takes their place among the targets. */
static void separate_grounds(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    size_t kept = 0, named = rule->targets.count;
    bool has_terrain = false;
    for (size_t i = 0; i < named; i++) {
        wg_target target = rule->targets.items[i];
        has_terrain |= target.name == terrain_name;
        if (!wg_is_terrain(&target) || target.name == terrain_name)
            rule->targets.items[kept++] = target;
        else
            add_grounds(reading->world, rule, target.name);
    }
    rule->targets.count = kept;
    if (kept == named || has_terrain)
        return;
    if (kept > 0)
        wg_reject(reading, wg_node_get_or_map(node, "target"),
                  "places and plots go with no other target but terrain; give \"%s\" a rule of its own",
                  rule->targets.items[0].name);
    rule->only_on_landmarks = kept == 0;
    rule->targets.items[rule->targets.count++] = (wg_target){.name = terrain_name};
}

void wg_finish_targets(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    wg_world *world = reading->world;
    if (!rule->targets.items) {
        rule->targets.items =
            wg_arena_copy(&world->arena, &(wg_target){.name = terrain_name}, 1, sizeof(wg_target));
        rule->targets.count = rule->targets.items != NULL;
    }
    if (rule->place)
        return;
    separate_grounds(reading, node, rule);
    if (wg_node_entry(node, "density") && !wg_node_entry(node, "sampling"))
        rule->sampling = WG_SAMPLE_AREA;
    check_targets(reading, node, rule);
    check_surface_exists(reading, node, rule);
    check_sampling(reading, node, rule);
    for (size_t i = 0; i < rule->targets.count; i++) {
        const wg_mesh *mesh = rule->targets.items[i].mesh;
        if (mesh && rule->sampling == WG_SAMPLE_RAYS && rule->surface == WG_ON_WALL)
            rule->stray = world->cell_size;
        if (mesh && mesh->form && rule->sampling == WG_SAMPLE_VERTICES &&
            !wg_mesh_file_find_normals(mesh->form))
            world->arena.failed = true;
    }
}
