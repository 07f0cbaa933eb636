#include "server/gen/scatter/scatter.h"

#include "server/gen/scatter/candidates/search.h"
#include "server/gen/scatter/candidates/spacing.h"
#include "server/gen/scatter/contest.h"
#include "server/gen/scatter/placing/collection.h"
#include "server/gen/scatter/placing/place_prefabs.h"
#include "server/gen/scatter/placing/pose.h"
#include "server/gen/scatter/placing/pose_task.h"

#include <stdlib.h>
#include <string.h>

/* Turns the candidates of one target into rows. */
typedef struct placing {
    wg_chunk_work *work;
    const wg_scatter *scatter;
    const wg_target *target;
    wg_batch_owner owner;
    wg_growing_batch **batches; /* for each of the rule's products, once it is needed */
    wg_entrant *entrant;        /* or NULL, if the rule has no rivals */
    wg_group_item *items;       /* room for the rule's thing */
} placing;

static wg_batch_type type_of(const placing *p, const wg_rule_asset *product)
{
    return (wg_batch_type){p->target->source, p->scatter->rule->name, product->asset,
                           product->light ? WG_LIGHT : WG_PROP};
}

static inline void add_row(const placing *p, const wg_rule_asset *product, const wg_candidate *c,
                           uint32_t cell, uint32_t key, uint32_t series, wg_vec3 position, wg_quat rotation,
                           double scale)
{
    const wg_rule *rule = p->scatter->rule;
    wg_growing_batch **batch = &p->batches[product - rule->products.items];
    if (!*batch || (*batch)->series != series) {
        wg_batch_type type = type_of(p, product);
        *batch = *batch || series
                     ? wg_member_batch(&p->work->builder, type, p->owner, series)
                     : wg_chunk_builder_add_batch(&p->work->builder, type, p->owner,
                                                  p->scatter->candidates.count / rule->products.count);
        if (!*batch)
            return;
    }
    position.x -= p->work->square.min_x;
    position.z -= p->work->square.min_z;
    wg_placement *row = wg_chunk_builder_add(&p->work->builder, *batch, cell);
    if (row)
        *row = wg_placement_make(key, position, rotation, scale);
    wg_observer *observer = p->scatter->observer;
    if (observer && !p->work->builder.arena->failed)
        observer->on_placed(observer->context, rule, &(*batch)->batch, c->normal);
}

/* Whether it does nothing but choose one of a few assets. */
static bool only_picks(const wg_collection *collection)
{
    enum { FEW = 8 };
    bool plain = collection && !collection->is_group && collection->members.count <= FEW;
    for (size_t i = 0; plain && i < collection->members.count; i++) {
        const wg_member *m = &collection->members.items[i];
        plain = wg_thing_is_single(&m->thing) && wg_vec3_dot(m->offset, m->offset) == 0 && m->yaw == 0 &&
                m->scale.min == 1 && m->scale.max == 1 && m->chance >= 1;
    }
    return plain;
}

/* One asset at a time, in a pose that takes no looking at the ground around it. */
static inline bool is_plain(const wg_rule *rule)
{
    return (wg_thing_is_single(&rule->thing) || only_picks(rule->thing.collection)) && !rule->settle &&
           rule->tilt.max == 0 && !rule->join;
}

static inline uint32_t cell_of(const wg_scatter *s, const wg_candidate *c)
{
    return (uint32_t)((c->cell.z - s->chunk.first.z) * s->world->cells_per_side +
                      (c->cell.x - s->chunk.first.x));
}

static wg_filter place(const placing *p, const wg_candidate *c)
{
    const wg_scatter *s = p->scatter;
    const wg_rule *rule = s->rule;
    uint32_t cell = cell_of(s, c);
    const wg_body *body = p->entrant ? wg_entrant_body(p->entrant, c) : NULL;
    const wg_group_item *items = body ? body->items : p->items;
    size_t count = body ? body->count : 0;
    wg_filter fate = body ? WG_PASSED : wg_lay_out(s, c, p->items, &count);
    if (fate != WG_PASSED)
        return fate;
    if (!wg_chunk_builder_claim(&p->work->builder, &p->owner, cell, c->key))
        return WG_BY_OCCUPIED;
    for (const wg_group_item *item = items; item < items + count; item++)
        add_row(p, WG_FIND(rule->products, item->asset), c, cell, c->key | item->number << WG_MEMBER_SHIFT,
                item->series, item->position, item->rotation, item->scale);
    return WG_PASSED;
}

static void place_each(placing *p, wg_candidate *first, const wg_candidate *end)
{
    const wg_scatter *s = p->scatter;
    wg_arena *arena = p->work->builder.arena;
    p->batches = WG_ZEROED(arena, wg_growing_batch *, s->rule->products.count);
    p->items = WG_ARRAY(arena, wg_group_item, wg_thing_size(&s->rule->thing));
    for (wg_candidate *c = first; c < end; c++) {
        if (!c->own)
            continue;
        wg_filter fate = p->entrant ? wg_entrant_judge(p->entrant, c) : WG_PASSED;
        if (arena->failed)
            return;
        if (fate == WG_PASSED)
            fate = place(p, c);
        if (s->trace)
            s->trace->counts[fate]++;
    }
}

static void pose_rows(const placing *p, const wg_candidate **placed, size_t count, wg_placement *rows)
{
    const wg_scatter *s = p->scatter;
    const wg_rule *rule = s->rule;
    bool on_floor = rule->surface == WG_ON_FLOOR;
    bool turns_alone = !p->target->kit && (on_floor || (rule->surface == WG_ON_CEILING && rule->align == 0));
    wg_pose_task task = {s->world,
                         rule,
                         placed,
                         count,
                         p->work->square.min_x,
                         p->work->square.min_z,
                         .yaws = turns_alone ? wg_yaw_count(rule->rotation) : 0,
                         .align = on_floor ? rule->align : 0,
                         .rows = rows};
    if (task.yaws == 0 && !(task.turns = WG_ARRAY(p->work->builder.arena, wg_quat, count + WG_MAX_LANES)))
        return;
    for (size_t i = 0; task.yaws == 0 && i < count; i++) {
        wg_quat turn = wg_throw_turn(s, placed[i]);
        task.turns[i] = on_floor ? turn : wg_pose(rule, placed[i]->normal, turn);
    }
    s->around->generator->kernels->pose(&task);
}

/* Those candidates have claimed `cells`. */
static void add_plain(const placing *p, const wg_rule_asset *product, const wg_candidate **placed,
                      const uint32_t *cells, size_t count)
{
    wg_chunk_builder *builder = &p->work->builder;
    wg_growing_batch *batch =
        count > 0 ? wg_chunk_builder_add_batch(builder, type_of(p, product), p->owner, count + WG_MAX_LANES)
                  : NULL;
    wg_placement *rows = batch ? wg_chunk_builder_add_all(builder, batch, cells, count) : NULL;
    if (rows)
        pose_rows(p, placed, count, rows);
}

/* The same for a rule that picks, asset by asset. */
static void add_picked(const placing *p, const wg_candidate **placed, const uint32_t *cells, size_t count)
{
    const wg_rule *rule = p->scatter->rule;
    const wg_collection *pick = rule->thing.collection;
    wg_arena *arena = p->work->builder.arena;
    size_t *members = WG_ARRAY(arena, size_t, count);
    const wg_candidate **own = WG_ARRAY(arena, const wg_candidate *, count + WG_MAX_LANES);
    uint32_t *own_cells = WG_ARRAY(arena, uint32_t, count);
    if (!members || !own || !own_cells)
        return;
    for (size_t i = 0; i < count; i++)
        members[i] = wg_picked_member(pick, wg_hash_number(placed[i]->slot, WG_DRAW_MEMBERS));
    for (const wg_rule_asset *product = rule->products.items;
         product < rule->products.items + rule->products.count; product++) {
        unsigned makers = 0; /* a bit for each member that is this asset */
        for (size_t i = 0; i < pick->members.count; i++)
            makers |= (unsigned)(strcmp(pick->members.items[i].thing.asset, product->asset) == 0) << i;
        size_t own_count = 0;
        for (size_t i = 0; i < count; i++) {
            own[own_count] = placed[i];
            own_cells[own_count] = cells[i];
            own_count += makers >> members[i] & 1;
        }
        add_plain(p, product, own, own_cells, own_count);
    }
}

/* As place_each, for a plain rule that nothing traces or observes. A rule's own rows are never in its way, so
 * all can claim their cells first, and then be posed in one tight loop. */
static void place_plain(const placing *p, wg_candidate *first, const wg_candidate *end)
{
    wg_chunk_builder *builder = &p->work->builder;
    const wg_candidate **placed =
        WG_ARRAY(builder->arena, const wg_candidate *, (size_t)(end - first) + WG_MAX_LANES);
    uint32_t *cells = WG_ARRAY(builder->arena, uint32_t, (size_t)(end - first));
    if (!placed || !cells)
        return;
    size_t count = 0;
    for (wg_candidate *c = first; c < end; c++) {
        if (!c->own ||
            (p->entrant && (wg_entrant_judge(p->entrant, c) != WG_PASSED || builder->arena->failed)))
            continue;
        uint32_t cell = cell_of(p->scatter, c);
        placed[count] = c;
        cells[count] = cell;
        count += wg_chunk_builder_claim(builder, &p->owner, cell, c->key);
    }
    if (p->scatter->rule->thing.collection)
        add_picked(p, placed, cells, count);
    else
        add_plain(p, p->scatter->rule->products.items, placed, cells, count);
}

/* The candidates are in the order of their targets. */
static void place_all(wg_chunk_work *work, const wg_scatter *s, wg_entrant *entrant)
{
    const wg_rule *rule = s->rule;
    wg_candidate *last = s->candidates.items + s->candidates.count;
    for (wg_candidate *first = s->candidates.items, *end; first < last; first = end) {
        end = first->target == last[-1].target ? last : first;
        while (end < last && end->target == first->target)
            end++;
        const wg_target *target = &rule->targets.items[first->target];
        placing p = {work, s, target, wg_batch_owner_of(rule, target->source), .entrant = entrant};
        if (is_plain(rule) && !s->trace && !s->observer)
            place_plain(&p, first, end);
        else
            place_each(&p, first, end);
    }
}

static void run_rule(wg_chunk_work *work, size_t index)
{
    const wg_rule *rule = work->rules.items[index];
    const wg_rings *rings = &work->rings[index];
    if (rule->place) {
        wg_add_place_prefabs(work, rule);
        return;
    }
    if (wg_has_rivals(rule, rings)) {
        wg_entrant *entrant = wg_contest_enter(work, index);
        if (entrant)
            place_all(work, wg_entrant_scatter(entrant), entrant);
        return;
    }
    wg_scatter s;
    wg_find_candidates(work, rule, rings, NULL, &s);
    if (rule->spacing > 0 && s.candidates.count > 0)
        wg_space_out(&s);
    place_all(work, &s, NULL);
}

void wg_run_rules(wg_chunk_work *work, bool stored, const char *rules_run)
{
    for (size_t i = 0; work->rings && i < work->rules.count; i++)
        if (work->runs[i] && work->rules.items[i]->persist == stored &&
            !wg_rule_set_has(rules_run, work->rules.items[i]->name))
            run_rule(work, i);
}

static int compare_turns(const void *left, const void *right)
{
    size_t a = (*(const wg_rule *const *)left)->turn, b = (*(const wg_rule *const *)right)->turn;
    return (a > b) - (a < b);
}

void wg_list_rules(wg_chunk_work *work, bool storing, bool decorating)
{
    const wg_world *world = work->around.generator->world;
    wg_arena *arena = work->around.generator->arena;
    const wg_near_zone *zones = work->around.zones.zones.items, *end = zones + work->around.zones.zones.count;
    /* Far from its zone a rule places nothing, but its candidates still count. */
    const wg_rule *stray = work->trace && work->trace->rule->zone ? work->trace->rule : NULL;
    size_t count = world->features.count;
    for (const wg_near_zone *near = zones; near < end; near++) {
        count += near->zone->rules.count;
        if (stray && stray->zone == near->zone)
            stray = NULL;
    }
    const wg_rule **rules = WG_ARRAY(arena, const wg_rule *, count + 1);
    bool *runs = WG_ARRAY(arena, bool, count + 1);
    if (!rules || !runs)
        return;
    for (count = 0; count < world->features.count; count++)
        rules[count] = world->run_order[count];
    for (const wg_near_zone *near = zones; near < end; near++)
        for (size_t i = 0; i < near->zone->rules.count; i++)
            rules[count++] = &near->zone->rules.items[i];
    if (stray)
        rules[count++] = stray;
    if (count > world->features.count)
        qsort(rules, count, sizeof(const wg_rule *), compare_turns);
    work->rules.items = rules;
    work->rules.count = count;
    work->claims = wg_claims_in(work->around.generator, work->around.bounds);
    for (size_t i = 0; i < count; i++)
        runs[i] = (rules[i]->persist ? storing : decorating) && wg_may_have_candidates(work, rules[i]);
    work->runs = runs;
    work->rings = wg_measure_rings(world, rules, count, runs, arena);
}

void wg_trace_displaced(const wg_chunk_work *work)
{
    /* A group's members are added one after another, and are displaced together. */
    const wg_chunk_builder *builder = &work->builder;
    const wg_occupant *last = NULL;
    for (const wg_occupant *occupant = builder->occupants;
         occupant < builder->occupants + builder->occupant_count; occupant++) {
        const wg_placement *row = &occupant->batch->batch.rows[occupant->row];
        if (occupant->batch->owner.rule != work->trace->rule || row->scale != 0)
            continue;
        bool same_slot = last && last->batch->owner.target == occupant->batch->owner.target &&
                         (last->batch->batch.rows[last->row].key ^ row->key) << (32 - WG_MEMBER_SHIFT) == 0;
        work->trace->counts[WG_PASSED] -= !same_slot;
        work->trace->counts[WG_BY_DISPLACED] += !same_slot;
        last = occupant;
    }
}
