#include "server/world/keys/rules/furnishing_keys.h"

#include "proto/base/text.h"
#include "server/world/keys/rules/table_cells.h"

#include <string.h>

enum { MOST_MEMBERS_TRIED = WG_MAX_TRIES_PER_CHUNK * WG_MAX_MEMBERS };

static bool is_indoors(const wg_world *world, const wg_rule *rule, const wg_target *target)
{
    return target->kit && !WG_FIND(world->paths, target->name) &&
           (rule->side == WG_INSIDE || !WG_FIND(world->buildings, target->kit->name));
}

/* The first of these that the rule gives, or NULL. */
static const char *first_given(const wg_node *node, const char *const *keys)
{
    while (*keys && !wg_node_get(node, *keys))
        keys++;
    return *keys;
}

static void check_room_type(wg_reading *reading, const wg_node *name, const wg_rule *rule)
{
    wg_suggestion suggestion = {.word = name->text};
    wg_suggestion_offer(&suggestion, wg_corridor.name);
    for (size_t i = 0; i < rule->targets.count; i++) {
        const wg_kit *kit = rule->targets.items[i].kit;
        if (!kit || wg_kit_room_type(kit, name->text))
            return;
        for (size_t type = 0; type < kit->room_types.count; type++)
            wg_suggestion_offer(&suggestion, kit->room_types.items[type].name);
    }
    wg_reject_unknown(reading, name, "room type", &suggestion);
}

static void check_placement(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    const wg_node *placement = wg_node_get_or_map(node, "placement");
    if (rule->step > 0 &&
        (rule->on_top_of.count > 0 || (rule->placement != WG_ON_GRID && rule->placement != WG_AT_WALL)))
        wg_reject(reading, wg_node_get(node, "step"), "step is for `placement: grid` and `placement: wall`");
    if (rule->placement == WG_FACING && (rule->near.count == 0 || rule->surface == WG_ON_WALL))
        wg_reject(reading, placement,
                  "`placement: facing` is for floors and ceilings, and needs `near` to say what it faces");
    if (rule->on_top_of.count > 0 && rule->surface != WG_ON_FLOOR)
        wg_reject(reading, wg_node_get_or_map(node, "surface"),
                  "with `on_top_of` it stands on top of something, so it takes no other surface");
    if (rule->on_top_of.count > 0 && (rule->placement == WG_ON_GRID || rule->placement == WG_FACING))
        wg_reject(reading, placement, "on top of something, placement is anywhere, wall, corner or center");
    if (rule->rotation.kind == WG_ROTATE_TOWARD_ORIGIN && !wg_rule_is_scattered(rule))
        wg_reject(reading, wg_node_get_or_map(node, "rotation"),
                  "toward_origin is for rules that try each cell; `placement` says which way this one faces");

    static const char *const for_cells[] = {"cluster", "every", NULL};
    const char *unused = first_given(node, for_cells);
    if (!unused && rule->per_cell > 1 && rule->on_top_of.count == 0 && rule->placement != WG_FACING)
        unused = "per_cell";
    if (unused && !wg_rule_is_scattered(rule))
        wg_reject(reading, wg_node_get(node, unused),
                  "%s is for rules that try each cell, and one with per_room, placement or on does not",
                  unused);
}

static void check_amount(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    const wg_node *per_room = wg_node_get(node, "per_room");
    double most;
    /* One that could not be read has been reported. */
    if (per_room && wg_node_item_count(per_room) > 0) {
        const wg_node *last = wg_node_item(per_room, wg_node_item_count(per_room) - 1);
        if (last->text && wg_number_parse(last->text, &most) && most == 0)
            wg_reject(reading, per_room, "per_room 0 would place nothing; use `chance: 0`");
    }
    if (per_room || rule->step == 0 || wg_thing_size(&rule->thing) <= WG_MAX_MEMBERS)
        return;
    double across = reading->world->chunk_size / rule->step;
    if (across * across * rule->chance * (double)wg_thing_size(&rule->thing) > MOST_MEMBERS_TRIED)
        wg_reject(reading, wg_node_get_or_map(node, "step"),
                  "step %g has each chunk try more members than the limit of %d", rule->step,
                  MOST_MEMBERS_TRIED);
}

void wg_finish_furnishing(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    static const char *const keys[] = {"room", "per_room", "placement", "step", "on_top_of", NULL};
    const char *given = first_given(node, keys);
    for (wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++) {
        bool indoors = is_indoors(reading->world, rule, target);
        target->furnished = indoors && (given || rule->is_solid || rule->near.count + rule->avoid.count > 0);
        if (given && !indoors) {
            wg_reject(reading, wg_node_get(node, given),
                      "%s is for the inside of buildings and rooms, but its target is %s\"%s\"", given,
                      target->kit ? "the outside of " : "", target->name);
            return;
        }
    }
    if (rule->step > 0 && !wg_node_get(node, "placement") && rule->on_top_of.count == 0)
        rule->placement = WG_ON_GRID;
    const wg_node *room = wg_node_get(node, "room");
    for (size_t i = 0; i < rule->room.count; i++)
        check_room_type(reading, wg_node_item(room, i), rule);
    check_placement(reading, node, rule);
    check_amount(reading, node, rule);
}

static void furnish_with(wg_world *world, const wg_neighbours *named, const wg_target *target)
{
    for (size_t i = 0; i < named->count; i++) {
        const wg_rule *other = named->items[i].rule;
        for (size_t at = 0; other && at < other->targets.count; at++) {
            wg_target *same = &other->targets.items[at];
            if (same->kit != target->kit || same->furnished || !is_indoors(world, other, same))
                continue;
            same->furnished = world->is_furnished[other->persist] = true;
            /* That changes a stored rule, even if only decoration names it. */
            world->stored_rules.digest += other->persist ? wg_hash_text(0, same->source) : 0;
        }
    }
}

void wg_plan_furnishing(wg_world *world)
{
    for (const wg_placer *placer = world->placers.items; placer < world->placers.items + world->placers.count;
         placer++) {
        const wg_rule *rule = placer->rule;
        for (size_t i = 0; rule && i < rule->targets.count; i++) {
            if (!rule->targets.items[i].furnished)
                continue;
            furnish_with(world, &rule->near, &rule->targets.items[i]);
            furnish_with(world, &rule->avoid, &rule->targets.items[i]);
            world->is_furnished[rule->persist] = true;
        }
    }
}

static bool share_rooms(const wg_world *world, const wg_rule *rule, const wg_rule *other)
{
    for (size_t i = 0; i < rule->targets.count; i++) {
        const wg_target *same = WG_FIND(other->targets, rule->targets.items[i].name);
        if (same && rule->targets.items[i].furnished && is_indoors(world, other, same))
            return true;
    }
    return false;
}

static void check_neighbours(wg_reading *reading, const wg_node *root, const wg_rule *rule, const char *key,
                             const wg_neighbours *named)
{
    for (const wg_neighbour *n = named->items; n < named->items + named->count; n++)
        if (n->rule && !wg_rule_scatters(rule) && !share_rooms(reading->world, rule, n->rule))
            wg_reject_rule(
                reading, root, rule, key,
                "%s names \"%s\", which places nothing in its rooms; furniture sees only its own room", key,
                n->name);
}

/* Whether a name of `on_top_of` stands for something solid that may be in one of the rule's rooms. */
static bool may_carry(const wg_world *world, const wg_rule *rule, const char *name)
{
    const wg_rule *named = wg_rule_named(world, rule, name);
    if (named && named != rule && named->is_solid && share_rooms(world, rule, named))
        return true;
    for (size_t i = 0; WG_FIND(world->assets, name) && i < world->placers.count; i++) {
        const wg_rule *other = world->placers.items[i].rule;
        if (other && other != rule && WG_FIND(other->products, name) && share_rooms(world, rule, other))
            return true;
    }
    return false;
}

/* A list may serve several rules, so one name that can carry it is enough. */
static void check_supports(wg_reading *reading, const wg_node *root, const wg_rule *rule)
{
    const wg_world *world = reading->world;
    for (size_t i = 0; i < rule->on_top_of.count; i++)
        if (may_carry(world, rule, rule->on_top_of.items[i]))
            return;
    const char *name = rule->on_top_of.items[0];
    const wg_rule *named = wg_rule_named(world, rule, name);
    if (named ? !named->is_solid : !WG_FIND(world->assets, name))
        wg_reject_rule(
            reading, root, rule, "on_top_of",
            "on_top_of names \"%.96s\", which has no top to stand on; give its asset a size under assets",
            name);
    else
        wg_reject_rule(reading, root, rule, "on_top_of",
                       "on_top_of names \"%.96s\", but no other rule puts that in its rooms", name);
}

void wg_check_furnishing(wg_reading *reading, const wg_node *root, wg_rule_list rules)
{
    /* A rule that was read only in part would seem to be missing from the rooms. */
    if (reading->problems->count > 0 || reading->world->arena.failed)
        return;
    for (size_t i = 0; i < rules.count; i++) {
        const wg_rule *rule = rules.items[i];
        check_neighbours(reading, root, rule, "near", &rule->near);
        check_neighbours(reading, root, rule, "avoid", &rule->avoid);
        if (rule->on_top_of.count > 0)
            check_supports(reading, root, rule);
    }
}

static void add_key(wg_arena *arena, wg_node *map, const char *key, const char *text)
{
    wg_append_entry(arena, map, wg_make_node(arena, WG_NODE_TEXT, map->at, key),
                    wg_make_node(arena, WG_NODE_TEXT, map->at, text));
}

static void add_room_rule(wg_reading *reading, wg_arena *arena, const wg_node *root, const char *kit,
                          const wg_entry *type, wg_node *features)
{
    const wg_node *prefab = wg_node_get(type->value, "prefab");
    if (!prefab || !prefab->text)
        return;
    const char *name = wg_arena_format(arena, "%s-%s", kit, type->key->text);
    wg_node *rule = wg_make_node(arena, WG_NODE_MAP, prefab->at, NULL);
    if (arena->failed)
        return;
    const wg_node *own = wg_node_get(root, "features");
    if (own && wg_node_entry(own, name)) {
        wg_reject(reading, prefab,
                  "this room's prefab is placed by a rule named \"%s\", but that name is taken", name);
        return;
    }
    add_key(arena, rule, "order", "-1000000000");
    add_key(arena, rule, "per_room", "1");
    add_key(arena, rule, "placement", "center");
    add_key(arena, rule, "prefab", prefab->text);
    add_key(arena, rule, "room", type->key->text);
    add_key(arena, rule, "target", kit);
    wg_append_entry(arena, features, wg_make_node(arena, WG_NODE_TEXT, prefab->at, name), rule);
}

/* The rule has the very node of the place's name, by which it is known not to clash with that. */
static void add_place_rules(wg_arena *arena, const wg_node *root, wg_node *features)
{
    const wg_node *places = wg_node_get(root, "places"), *prefabs = wg_node_get(root, "prefabs");
    const wg_node *own = wg_node_get(root, "features");
    for (size_t i = 0; prefabs && places && places->kind == WG_NODE_MAP && i < places->count; i++) {
        const wg_entry *place = &places->entries[i];
        const wg_node *prefab = wg_node_get(place->value, "prefab");
        if (!prefab || !prefab->text || !wg_node_entry(prefabs, prefab->text) ||
            (own && wg_node_entry(own, place->key->text)))
            continue;
        wg_node *rule = wg_make_node(arena, WG_NODE_MAP, prefab->at, NULL);
        if (!rule)
            return;
        add_key(arena, rule, "chance", "1");
        add_key(arena, rule, "prefab", prefab->text);
        wg_append_entry(arena, features, place->key, rule);
    }
}

const wg_node *wg_include_room_prefabs(wg_reading *reading, const wg_node *root, wg_arena *arena)
{
    static const char *const sections[] = {"buildings", "rooms"};
    const wg_node *own = wg_node_get(root, "features");
    wg_node *features = wg_make_node(arena, WG_NODE_MAP, (own ? own : root)->at, NULL);
    for (size_t i = 0; features && i < WG_COUNT(sections); i++) {
        const wg_node *kits = wg_node_get(root, sections[i]);
        for (size_t k = 0; kits && kits->kind == WG_NODE_MAP && k < kits->count; k++) {
            const wg_node *types = wg_node_get(kits->entries[k].value, "room_types");
            for (size_t t = 0; types && types->kind == WG_NODE_MAP && t < types->count; t++)
                add_room_rule(reading, arena, root, kits->entries[k].key->text, &types->entries[t], features);
        }
    }
    add_place_rules(arena, root, features);
    if (!features || arena->failed || features->count == 0 || (own && own->kind != WG_NODE_MAP))
        return arena->failed ? NULL : root;
    for (size_t i = 0; own && i < own->count; i++)
        wg_append_entry(arena, features, own->entries[i].key, own->entries[i].value);

    return wg_with_features(arena, root, features, features, reading->problems);
}
