#include "server/world/keys/rules/run_order.h"

#include "server/world/keys/rules/landmark_keys.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHAIN = 32, MOST_SEARCHED = 10000000 };

/* Where one rule goes. */
typedef struct waiting {
    wg_rule *rule;
    size_t after; /* the last place, in the plain order, of itself and all that it waits for */
    int chain;    /* the longest that leads to it, counting itself; 0 until it is known */
    bool is_being_followed;
} waiting;

typedef struct ordering {
    wg_reading *reading;
    const wg_node *root;
    waiting *all; /* in the plain order, which each rule's `turn` holds meanwhile */
    size_t count;
    size_t searched; /* rules, for the assets that `on_top_of` names */
} ordering;

static void follow(ordering *o, waiting *self, int depth);

/* False, after a problem, if it may not. */
static bool wait_for(ordering *o, waiting *self, const char *key, const wg_rule *named, int depth)
{
    waiting *other = &o->all[named->turn];
    const wg_rule *rule = self->rule;
    if (rule->persist && !named->persist) {
        wg_reject_rule(o->reading, o->root, rule, key,
                       "it is stored, so %s may not name \"%s\", which is decoration", key, named->name);
        return false;
    }
    if (other == self) {
        wg_reject_rule(
            o->reading, o->root, rule, key,
            "a cycle: %s names the rule itself; spacing keeps its own features apart, and cluster together",
            key);
        return false;
    }
    if (other->is_being_followed) {
        wg_reject_rule(o->reading, o->root, rule, key, "a cycle: %s names \"%s\", which leads back to it",
                       key, named->name);
        return false;
    }
    if (depth < LONGEST_CHAIN)
        follow(o, other, depth + 1);
    if (other->chain == 0 || other->chain == LONGEST_CHAIN) {
        wg_reject_rule(o->reading, o->root, rule, key,
                       "it is in a chain of rules that name each other, which is over the limit of %d",
                       LONGEST_CHAIN);
        return false;
    }
    self->after = other->after > self->after ? other->after : self->after;
    self->chain = other->chain >= self->chain ? other->chain + 1 : self->chain;
    return true;
}

static void reject_unknown(const ordering *o, const wg_rule *rule, const char *key, const char *name)
{
    wg_suggestion suggestion = {.word = name};
    wg_offer_landmarks(o->reading->world, true, &suggestion);
    for (size_t i = 0; i < o->count && o->reading->problems->count < WG_PROBLEMS_KEPT; i++) {
        const wg_rule *other = o->all[i].rule;
        wg_suggestion_offer(&suggestion, other->name);
        if (WG_FIND(other->products, name) ||
            (other->zone && strcmp(strchr(other->name, '.') + 1, name) == 0)) {
            suggestion.best = other->name;
            break;
        }
    }
    wg_reject_rule(o->reading, o->root, rule, key, "%s names \"%.96s\", which is no feature rule%s%s%s", key,
                   name, suggestion.best ? "; did you mean \"" : "", suggestion.best ? suggestion.best : "",
                   suggestion.best ? "\"?" : "");
}

static void follow_neighbours(ordering *o, waiting *self, const char *key, wg_neighbours list, int depth)
{
    for (wg_neighbour *neighbour = list.items; neighbour < list.items + list.count; neighbour++) {
        const wg_rule *named = wg_rule_named(o->reading->world, self->rule, neighbour->name);
        if (!named)
            reject_unknown(o, self->rule, key, neighbour->name);
        else if (wait_for(o, self, key, named, depth))
            neighbour->rule = named;
    }
}

/* It waits for each rule that places the asset, but for those that stack it as this one does. */
static void follow_asset(ordering *o, waiting *self, const char *asset, int depth)
{
    bool any = false;
    if (o->searched > MOST_SEARCHED)
        return;
    if ((o->searched += o->count) > MOST_SEARCHED)
        wg_reject_rule(
            o->reading, o->root, self->rule, "on_top_of",
            "the assets that rules stand on, times the rules, are over the limit of %d; name rules instead",
            MOST_SEARCHED);
    for (const waiting *other = o->all; other < o->all + o->count; other++) {
        if (!WG_FIND(other->rule->products, asset))
            continue;
        any = true;
        if (!WG_FIND(other->rule->on_top_of, asset) && (other->rule->persist || !self->rule->persist))
            wait_for(o, self, "on_top_of", other->rule, depth);
    }
    if (!any && !WG_FIND(o->reading->world->assets, asset))
        wg_reject_rule(o->reading, o->root, self->rule, "on_top_of",
                       "on_top_of names \"%.96s\", which is neither a feature rule nor a solid asset", asset);
}

static void follow(ordering *o, waiting *self, int depth)
{
    const wg_rule *rule = self->rule;
    if (self->chain > 0)
        return;
    self->chain = 1;
    self->is_being_followed = true;
    follow_neighbours(o, self, "near", rule->near, depth);
    follow_neighbours(o, self, "avoid", rule->avoid, depth);
    for (size_t i = 0; i < rule->on_top_of.count; i++) {
        const wg_rule *named = wg_rule_named(o->reading->world, rule, rule->on_top_of.items[i]);
        if (named && named != rule)
            wait_for(o, self, "on_top_of", named, depth);
        else
            follow_asset(o, self, rule->on_top_of.items[i], depth);
    }
    self->is_being_followed = false;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_plainly(const void *left, const void *right)
{
    const wg_rule *a = ((const waiting *)left)->rule, *b = ((const waiting *)right)->rule;
    if (a->persist != b->persist)
        return a->persist ? -1 : 1;
    if (a->zone != b->zone)
        return !a->zone ? -1 : !b->zone ? 1 : COMPARE(a->zone->rank, b->zone->rank);
    if (a->order != b->order)
        return COMPARE(a->order, b->order);
    /* What a room must have gets its place before what it may have. */
    if ((a->per_room.max > 0) != (b->per_room.max > 0))
        return a->per_room.max > 0 ? -1 : 1;
    /* A forest makes way for a fence. */
    if (a->has_posts != b->has_posts)
        return a->has_posts ? -1 : 1;
    return strcmp(a->name, b->name);
}

static int compare_waiting(const void *left, const void *right)
{
    const waiting *a = left, *b = right;
    return a->after != b->after   ? COMPARE(a->after, b->after)
           : a->chain != b->chain ? COMPARE(a->chain, b->chain)
                                  : COMPARE(a->rule->turn, b->rule->turn);
}

/* `from`, or the turn after the last rule in the list if that is later. */
static size_t turn_after(const wg_neighbours *list, size_t from)
{
    for (const wg_neighbour *n = list->items; n < list->items + list->count; n++)
        if (n->rule && n->rule->turn >= from)
            from = n->rule->turn + 1;
    return from;
}

static void take_turns(wg_world *world, const ordering *o, wg_rule **rules)
{
    size_t ordinary = 0, stored = 0;
    for (size_t i = 0; i < o->count; i++) {
        wg_rule *rule = rules[i] = o->all[i].rule;
        rule->turn = rule->displaces_from = i;
        stored += rule->persist;
        if (!rule->zone)
            world->run_order[ordinary++] = rule;
        if (rule->on_occupied == WG_OVERRIDE || rule->zone)
            rule->displaces_from =
                turn_after(&rule->near, turn_after(&rule->avoid, rule->persist ? 0 : stored));
    }
}

wg_rule_list wg_order_rules(wg_reading *reading, const wg_node *root)
{
    wg_world *world = reading->world;
    ordering o = {reading, root, WG_ZEROED(&world->arena, waiting, world->placers.count), 0, 0};
    wg_rule **rules = WG_ARRAY(&world->arena, wg_rule *, world->placers.count);
    world->run_order = WG_ARRAY(&world->arena, const wg_rule *, world->features.count);
    if (world->arena.failed)
        return (wg_rule_list){0};
    for (size_t i = 0; i < world->placers.count; i++)
        if (world->placers.items[i].rule)
            o.all[o.count++].rule = (wg_rule *)world->placers.items[i].rule;
    for (size_t i = 0; i < o.count; i++)
        wg_resolve_landmarks(reading, root, o.all[i].rule);
    qsort(o.all, o.count, sizeof *o.all, compare_plainly);
    for (size_t i = 0; i < o.count; i++)
        o.all[i].after = o.all[i].rule->turn = i;
    for (size_t i = 0; i < o.count; i++)
        follow(&o, &o.all[i], 1);
    qsort(o.all, o.count, sizeof *o.all, compare_waiting);
    take_turns(world, &o, rules);
    return (wg_rule_list){rules, o.count};
}
