#include "server/world/keys/rules/landmark_keys.h"

#include <string.h>

enum { LONGEST_PIECE = 32 };

static const char rivers_name[] = "rivers";

/* ---- Names ---- */

static bool find_in_settlement(const wg_settlement *settlement, const char *name, wg_landmark *landmark)
{
    for (size_t i = 0; i <= settlement->plots.count; i++) {
        const wg_plot_kind *plot =
            i < settlement->plots.count ? &settlement->plots.items[i] : &settlement->square_plot;
        if (plot->full_name && strcmp(plot->full_name, name) == 0) {
            *landmark = (wg_landmark){plot->full_name, WG_PLOTS_LANDMARK, .plot = plot};
            return true;
        }
    }
    bool is_walk = settlement->walk_name && strcmp(settlement->walk_name, name) == 0;
    *landmark = (wg_landmark){is_walk ? settlement->walk_name : settlement->name, WG_WAYS_LANDMARK,
                              .settlement = is_walk ? NULL : settlement};
    return strcmp(landmark->name, name) == 0;
}

/* A place and its settlement may share a name. It then means the place, unless `prefers_ways`. */
static bool find_landmark(const wg_world *world, const char *name, bool prefers_ways, wg_landmark *landmark)
{
    const wg_path *path = WG_FIND(world->paths, name);
    const wg_place_kind *place = WG_FIND(world->places, name);
    if (path) {
        *landmark = (wg_landmark){path->name, WG_WAYS_LANDMARK, .path = path};
        return true;
    }
    for (size_t i = 0; (prefers_ways || !place) && i < world->settlements.count; i++)
        if (find_in_settlement(&world->settlements.items[i], name, landmark))
            return true;
    if (place)
        *landmark = (wg_landmark){place->name, WG_PLACES_LANDMARK, .place = place};
    return place != NULL;
}

bool wg_find_landmark(const wg_world *world, const char *name, wg_landmark *landmark)
{
    return find_landmark(world, name, false, landmark);
}

void wg_offer_landmarks(const wg_world *world, bool ways, wg_suggestion *suggestion)
{
    for (size_t i = 0; i < world->places.count; i++)
        wg_suggestion_offer(suggestion, world->places.items[i].name);
    for (size_t i = 0; ways && i < world->paths.count; i++)
        wg_suggestion_offer(suggestion, world->paths.items[i].name);
    for (size_t i = 0; i < world->settlements.count; i++) {
        const wg_settlement *settlement = &world->settlements.items[i];
        wg_suggestion_offer(suggestion, settlement->name);
        for (size_t k = 0; k <= settlement->plots.count; k++) {
            const wg_plot_kind *plot =
                k < settlement->plots.count ? &settlement->plots.items[k] : &settlement->square_plot;
            if (!plot->full_name)
                continue;
            wg_suggestion_offer(suggestion, plot->full_name);
            if (strcmp(strchr(plot->full_name, '.') + 1, suggestion->word) == 0) {
                suggestion->best = plot->full_name;
                return;
            }
        }
    }
}

/* ---- A rule's own keys ---- */

/* Refuses each of these keys that the rule gives. The message is the key, and then `why`. */
static void refuse(wg_reading *reading, const wg_node *node, const char *const *keys, const char *why)
{
    for (; *keys; keys++)
        if (wg_node_get(node, *keys))
            wg_reject(reading, wg_node_get(node, *keys), "%s %s", *keys, why);
}

static void finish_joining(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    const wg_node *join = wg_node_get_or_map(node, "join");
    refuse(reading, node, (const char *const[]){"align", "scale", "settle", "tilt", NULL},
           "would part the pieces that `join` makes meet");
    if (rule->step > LONGEST_PIECE)
        wg_reject(reading, wg_node_get_or_map(node, "step"),
                  "with `join`, step is the length of a piece, and %g is over the limit of %d", rule->step,
                  LONGEST_PIECE);
    if (rule->thing.prefab || wg_thing_reach(&rule->thing) > 0)
        wg_reject(reading, join, "join needs an asset, or a collection whose members have no offset");
    if (rule->side == WG_ALTERNATE)
        wg_reject(reading, join, "pieces that join cannot alternate; side is left, right or both");
    if (!wg_node_get(node, "rotation"))
        rule->rotation.kind = WG_ROTATE_ACROSS;
    else if (!wg_turns_with_landmark(rule->rotation))
        wg_reject(reading, wg_node_get(node, "rotation"),
                  "with `join`, rotation is across, for a piece that is long in X, or along, for one that is "
                  "long in Z");
    rule->align = 1;
}

static void finish_along(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    refuse(reading, node, (const char *const[]){"placement", "row_step", NULL}, "does not go with `along`");
    if (!wg_node_get(node, "step"))
        wg_reject(reading, wg_node_get_or_map(node, "along"),
                  "along needs a step: how many metres apart they stand");
    if (rule->side <= WG_OUTSIDE && wg_node_get(node, "side"))
        wg_reject(
            reading, wg_node_get(node, "side"),
            "with `along`, side is left, right, both or alternate; inside an edge, `beside` is negative");
    for (const wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++)
        if (target->kit || (target->mesh && rule->join))
            wg_reject(reading, wg_node_get_or_map(node, "target"), "%s, and \"%s\" is among its targets",
                      target->kit ? "along is for the terrain and for meshes" : "join is for the terrain",
                      target->name);
    if (rule->join)
        finish_joining(reading, node, rule);
}

static void finish_rows(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    const wg_node *placement = wg_node_get(node, "placement");
    if (!placement && rule->step > 0)
        rule->placement = WG_ON_GRID;
    if (rule->placement != WG_ANYWHERE && rule->placement != WG_AT_CENTER && rule->placement != WG_ON_GRID)
        wg_reject(reading, placement, "on a place or a plot, placement is anywhere, center or grid");
    else if (rule->placement != WG_ON_GRID)
        refuse(reading, node, (const char *const[]){"row_step", "step", NULL},
               "is for a grid, which has a `step` and no other placement");
    else if (!wg_node_get(node, "step"))
        wg_reject(reading, placement, "a grid needs a step: how many metres apart they stand in a row");
    if (rule->row_step == 0)
        rule->row_step = rule->step;
}

/* The key of a feature's id numbers those of one cell. */
static void check_crowding(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    const wg_world *world = reading->world;
    double across = world->chunk_size / world->cell_size, diagonal = 1.5 * world->cell_size;
    double most = floor(WG_MAX_TRIES_PER_CHUNK / (across * across));
    double count = rule->along.count > 0 ? 2 * floor(diagonal / rule->step + 1)
                                         : floor(world->cell_size / rule->step + 2) *
                                               floor(world->cell_size / rule->row_step + 2);
    if (count > most)
        wg_reject(reading, wg_node_get_or_map(node, "step"),
                  "step %g may put %.0f of them in one cell, over the limit of %.0f", rule->step, count,
                  most);
}

void wg_finish_landmarks(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    bool is_along = wg_node_get(node, "along") != NULL;
    if (is_along) {
        finish_along(reading, node, rule);
    } else {
        refuse(reading, node, (const char *const[]){"beside", "join", NULL},
               "is for rules that have `along`");
        if (rule->side > WG_OUTSIDE)
            refuse(reading, node, (const char *const[]){"side", NULL},
                   "is inside or outside, unless the rule has `along`");
        if (rule->only_on_landmarks)
            finish_rows(reading, node, rule);
        else
            refuse(reading, node, (const char *const[]){"row_step", NULL},
                   "is for rules whose targets are all places or plots");
    }
    if (wg_turns_with_landmark(rule->rotation) &&
        (!(is_along || rule->only_on_landmarks) || rule->surface == WG_ON_WALL))
        wg_reject(reading, wg_node_get_or_map(node, "rotation"),
                  "this rotation is for what stands or hangs `along` something, or on a place or a plot");
    if (!is_along && !rule->only_on_landmarks)
        return;
    refuse(reading, node, (const char *const[]){"on_top_of", "per_room", "room", NULL},
           "is for the inside of buildings and rooms");
    rule->has_posts = is_along || rule->placement != WG_ANYWHERE;
    if (!rule->has_posts)
        return;
    refuse(reading, node,
           (const char *const[]){"density", "every", "height", "jitter", "per_cell", "sampling", NULL},
           "is for rules that try each cell, and one with along, step or placement does not");
    if (!wg_node_get(node, "on_occupied"))
        rule->on_occupied = WG_ALONGSIDE;
    if (rule->step > 0)
        check_crowding(reading, node, rule);
}

/* ---- What they name ---- */

static void reject_unknown(wg_reading *reading, const wg_node *root, const wg_rule *rule, const char *name)
{
    const wg_world *world = reading->world;
    wg_suggestion suggestion = {.word = name};
    wg_suggestion_offer(&suggestion, rivers_name);
    for (size_t i = 0; i < world->zones.count && reading->problems->count < WG_PROBLEMS_KEPT; i++)
        wg_suggestion_offer(&suggestion, world->zones.items[i].name);
    wg_offer_landmarks(world, true, &suggestion);
    wg_reject_rule(reading, root, rule, "along",
                   "along names \"%.96s\", which is no path, settlement, plot, place or zone%s%s%s", name,
                   suggestion.best ? "; did you mean \"" : "", suggestion.best ? suggestion.best : "",
                   suggestion.best ? "\"?" : "");
}

/* False after a problem. */
static bool find_line(wg_reading *reading, const wg_node *root, const wg_rule *rule, const char *name,
                      wg_landmark *line)
{
    const wg_zone *zone = WG_FIND(reading->world->zones, name);
    if (find_landmark(reading->world, name, true, line)) {
        if (zone)
            wg_reject_rule(reading, root, rule, "along",
                           "along names \"%s\", which is both a zone and a path, settlement or place; rename "
                           "the zone",
                           name);
        return !zone;
    }
    *line = (wg_landmark){name, zone ? WG_ZONE_LANDMARK : WG_RIVERS_LANDMARK, .zone = zone};
    if (!zone && strcmp(name, rivers_name) != 0)
        reject_unknown(reading, root, rule, name);
    else if (!zone && !reading->world->terrain.rivers)
        wg_reject_rule(reading, root, rule, "along", "the world has no rivers; give `terrain` `rivers: {}`");
    else
        return true;
    return false;
}

/* Mistakes that would otherwise show only as an empty roadside. */
static void check_line(wg_reading *reading, const wg_node *root, const wg_rule *rule, const wg_landmark *line)
{
    double width = line->path ? line->path->width : line->settlement ? line->settlement->street_width : 0;
    bool is_tube = line->path && line->path->is_tube;
    if (line->kind == WG_WAYS_LANDMARK && !is_tube && rule->beside <= width / 2)
        wg_reject_rule(reading, root, rule, "beside",
                       "beside counts from the middle of \"%s\", and nothing stands on a way; make it more "
                       "than %g, or leave it out",
                       line->name, width / 2);
    for (size_t i = 0; !is_tube && i < rule->targets.count; i++)
        if (rule->targets.items[i].mesh)
            wg_reject_rule(reading, root, rule, "along",
                           "on a mesh it can follow only a tube, whose points have heights, and \"%s\" is "
                           "not one",
                           line->name);
}

static void resolve_along(wg_reading *reading, const wg_node *root, wg_rule *rule)
{
    rule->lines.items = WG_ARRAY(&reading->world->arena, wg_landmark, rule->along.count);
    for (size_t i = 0; rule->lines.items && i < rule->along.count; i++) {
        const char *name = rule->along.items[i];
        wg_landmark *line = &rule->lines.items[rule->lines.count];
        if (i > 0 && strcmp(name, rule->along.items[i - 1]) == 0) {
            wg_reject_rule(reading, root, rule, "along", "\"%s\" is listed twice", name);
        } else if (find_line(reading, root, rule, name, line)) {
            check_line(reading, root, rule, line);
            rule->lines.count++;
        }
    }
}

static bool furnishes(const wg_rule *rule)
{
    for (size_t i = 0; i < rule->targets.count; i++)
        if (rule->targets.items[i].furnished)
            return true;
    return false;
}

static void move_distances(wg_reading *reading, const wg_node *root, wg_rule *rule, bool is_avoided)
{
    wg_world *world = reading->world;
    wg_neighbours *list = is_avoided ? &rule->avoid : &rule->near;
    const char *key = is_avoided ? "avoid" : "near";
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        wg_landmark_distance entry = {.distance = list->items[i].distance, .is_avoided = is_avoided};
        const wg_rule *named = wg_rule_named(world, rule, list->items[i].name);
        if ((named && !named->place) || !wg_find_landmark(world, list->items[i].name, &entry.landmark)) {
            list->items[kept++] = list->items[i];
            continue;
        }
        if (furnishes(rule))
            wg_reject_rule(reading, root, rule, key,
                           "%s names \"%s\", which is out of doors; furniture sees only its own room", key,
                           entry.landmark.name);
        wg_landmark_distance *items =
            wg_arena_grow(&world->arena, rule->distances.items, rule->distances.count, sizeof entry);
        if (items) {
            items[rule->distances.count++] = entry;
            rule->distances.items = items;
        }
    }
    list->count = kept;
}

static uint64_t places_of_zone(const wg_zone *zone)
{
    return zone ? zone->places : 0;
}

static uint64_t places_of(const wg_landmark *landmark)
{
    return landmark->place ? UINT64_C(1) << landmark->place->index : places_of_zone(landmark->zone);
}

static uint64_t places_entered(const wg_world *world, const wg_rule *rule)
{
    uint64_t entered = places_of_zone(rule->zone);
    for (size_t i = 0; i < rule->lines.count; i++)
        entered |= places_of(&rule->lines.items[i]);
    for (size_t i = 0; i < rule->targeted_landmarks.count; i++)
        entered |= places_of(&rule->targeted_landmarks.items[i]);
    for (size_t i = 0; i < rule->distances.count; i++)
        if (!rule->distances.items[i].is_avoided)
            entered |= places_of(&rule->distances.items[i].landmark);
    bool is_at_home = rule->along.count > 0 || (!rule->persist && !rule->is_solid);
    for (size_t i = 0; is_at_home && i < world->places.count && i < WG_MAX_PLACE_KINDS; i++)
        entered |= (uint64_t)(world->places.items[i].settlement != NULL) << i;
    return entered;
}

void wg_resolve_landmarks(wg_reading *reading, const wg_node *root, wg_rule *rule)
{
    if (rule->along.count > 0)
        resolve_along(reading, root, rule);
    move_distances(reading, root, rule, false);
    move_distances(reading, root, rule, true);
    rule->places_entered = places_entered(reading->world, rule);
}
