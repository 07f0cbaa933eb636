#include "server/gen/scatter/contest.h"

#include "server/gen/scatter/candidates/grid_candidates.h"
#include "server/gen/scatter/candidates/landmark_filter.h"
#include "server/gen/scatter/candidates/search.h"
#include "server/gen/scatter/candidates/spacing.h"
#include "server/gen/scatter/obstacles.h"
#include "server/gen/scatter/placing/place_prefabs.h"
#include "server/gen/scatter/solid_map.h"

#include <assert.h>

typedef enum contest_round { UNJUDGED, ELIGIBLE, CONTENDING, WINNING, PLACED } contest_round;

/* How far one candidate has got. It starts zeroed. */
typedef struct standing {
    const wg_body *body; /* once it has been laid out, unless it does not fit its surface */
    bool is_misfit;
    uint8_t misfit;  /* why, as a wg_filter */
    uint8_t reached; /* the last contest_round that it has passed */
    bool is_out;     /* it has failed the next */
    uint8_t fate;    /* why, as a wg_filter */
} standing;

struct wg_entrant {
    struct wg_contest *contest;
    uint32_t index;
    wg_scatter scatter;
    standing *standings;            /* for each candidate */
    const wg_solid_circle *circles; /* likewise, once the solids are mapped */
    wg_buckets buckets;             /* its `side` is 0 until it is needed */
    wg_group_item *items;           /* room to lay one candidate out; NULL until it is needed */
};

typedef struct wg_contest {
    wg_chunk_work *work;
    wg_arena *arena;
    wg_entrant **entrants;      /* for each rule of the chunk: NULL until it is needed */
    const wg_solid_map *solids; /* NULL until it is needed */
    wg_bodies prefabs;          /* of the places around */
} wg_contest;

/* Once memory has run out the answers mean nothing, and the chunk is thrown away. */

static bool reaches(wg_entrant *e, wg_candidate *c, contest_round round);

static standing *standing_of(const wg_entrant *e, const wg_candidate *c)
{
    return &e->standings[c - e->scatter.candidates.items];
}

/* `wanted` is as for wg_find_candidates. */
static wg_entrant *add_entrant(wg_contest *contest, size_t index, const wg_rect *wanted)
{
    wg_chunk_work *work = contest->work;
    wg_entrant *e = WG_ZEROED(contest->arena, wg_entrant, 1);
    if (!e)
        return NULL;
    e->contest = contest;
    e->index = (uint32_t)index;
    wg_find_candidates(work, work->rules.items[index], &work->rings[index], wanted, &e->scatter);
    e->standings = WG_ZEROED(contest->arena, standing, e->scatter.candidates.count);
    return e->standings ? contest->entrants[index] = e : NULL;
}

static wg_entrant *entrant_at(wg_contest *contest, size_t index)
{
    return contest->entrants[index] ? contest->entrants[index] : add_entrant(contest, index, NULL);
}

/* False if it has no candidates, or memory runs out. */
static bool has_buckets(wg_entrant *e)
{
    if (!e || e->scatter.candidates.count == 0 || e->contest->arena->failed)
        return false;
    return e->buckets.side > 0 || wg_buckets_fill(&e->buckets, &e->scatter);
}

static wg_filter lay_out(wg_entrant *e, const wg_candidate *c)
{
    standing *own = standing_of(e, c);
    const wg_rule *rule = e->scatter.rule;
    if (own->body || own->is_misfit)
        return own->body ? WG_PASSED : (wg_filter)own->misfit;
    if (!e->items && !(e->items = WG_ARRAY(e->contest->arena, wg_group_item, wg_thing_size(&rule->thing))))
        return WG_BY_GROUP;
    size_t count;
    wg_filter fate = wg_lay_out(&e->scatter, c, e->items, &count);
    own->is_misfit = fate != WG_PASSED;
    own->misfit = (uint8_t)fate;
    if (own->is_misfit)
        return fate;
    own->body = wg_body_of(rule, e->items, count, e->contest->arena);
    return own->body ? WG_PASSED : WG_BY_GROUP;
}

/* NULL if it does not fit its surface. */
static const wg_body *body_of(wg_entrant *e, const wg_candidate *c)
{
    return lay_out(e, c) == WG_PASSED ? standing_of(e, c)->body : NULL;
}

/* ---- The fourth round, as the chunk's builder would decide it ---- */

/* Whether a candidate of the rule at `index` that reaches `round` wants the same cell as `c`. */
static bool wants_cell(const wg_entrant *e, const wg_candidate *c, size_t index, contest_round round)
{
    const wg_rule *own = e->scatter.rule, *rule = e->contest->work->rules.items[index];
    const wg_target *target = &own->targets.items[c->target];
    size_t shared = 0;
    while (shared < rule->targets.count && rule->targets.items[shared].name != target->name)
        shared++;
    if (rule->place || rule->surface != own->surface || shared == rule->targets.count ||
        rule->targets.items[shared].furnished)
        return false;
    wg_entrant *other = entrant_at(e->contest, index);
    if (!has_buckets(other))
        return false;
    double size = e->scatter.world->cell_size;
    wg_rect cell = {c->cell.x * size, c->cell.z * size, (c->cell.x + 1) * size, (c->cell.z + 1) * size};
    wg_bucket_walk walk =
        wg_bucket_walk_start(&other->buckets, &other->scatter, wg_rect_grown(cell, rule->stray + 0.01));
    for (wg_candidate *rival; (rival = wg_bucket_walk_next(&walk));)
        if (rival->cell.x == c->cell.x && rival->cell.z == c->cell.z && rival->target == shared &&
            wg_slot_layer(rival->key) == wg_slot_layer(c->key) && reaches(other, rival, round))
            return true;
    return false;
}

/* Whether what the rule at `holder` has in the cell of `c` is displaced by a rule before `end`, with a
 * candidate that reaches `round`. */
static bool is_displaced(const wg_entrant *e, const wg_candidate *c, size_t holder, size_t end,
                         contest_round round)
{
    const wg_rule *const *rules = e->contest->work->rules.items;
    for (size_t i = holder + 1; i < end; i++)
        if (wg_rule_displaces(rules[i], rules[holder]) && wants_cell(e, c, i, round))
            return true;
    return false;
}

static wg_filter try_for_cell(wg_entrant *e, const wg_candidate *c)
{
    const wg_rule *rule = e->scatter.rule;
    for (size_t i = 0; rule->on_occupied != WG_ALONGSIDE && i < e->index; i++)
        if (!wg_rule_displaces(rule, e->contest->work->rules.items[i]) && wants_cell(e, c, i, PLACED) &&
            !is_displaced(e, c, i, e->index, PLACED))
            return WG_BY_OCCUPIED;
    return lay_out(e, c);
}

/* ---- The first round ---- */

static bool is_within(const wg_body *body, wg_vec3 point, double distance)
{
    for (size_t i = 0; body && i < body->count; i++) {
        wg_vec3 between = wg_vec3_sub(body->items[i].position, point);
        if (wg_vec3_dot(between, between) < distance * distance)
            return true;
    }
    return false;
}

/* Whether a placed feature of a rule is within `distance` of a point. Whether a later rule then displaces it
 * may depend on the answer, so with `lasting` it counts only if none even contends for its cell. */
static bool has_feature_within(wg_contest *contest, const wg_rule *rule, wg_vec3 point, double distance,
                               bool lasting)
{
    const wg_chunk_work *work = contest->work;
    size_t index = wg_index_of_turn(work->rules.items, work->rules.count, rule->turn);
    if (distance == 0 || index == work->rules.count || work->rules.items[index] != rule)
        return false;
    wg_entrant *e = entrant_at(contest, index);
    if (!has_buckets(e))
        return false;
    double reach = distance + wg_rule_pivot_reach(rule);
    wg_bucket_walk walk = wg_bucket_walk_start(
        &e->buckets, &e->scatter, wg_rect_grown((wg_rect){point.x, point.z, point.x, point.z}, reach));
    for (wg_candidate *c; (c = wg_bucket_walk_next(&walk));) {
        double x = c->point.x - point.x, z = c->point.z - point.z;
        if (x * x + z * z <= reach * reach && reaches(e, c, PLACED) &&
            is_within(body_of(e, c), point, distance) &&
            !(lasting && is_displaced(e, c, index, work->rules.count, CONTENDING)))
            return true;
    }
    return false;
}

/* Every member must keep its distance, but one is enough to be near. */
static bool suits(wg_contest *contest, const wg_body *body, const wg_neighbours *neighbours)
{
    for (const wg_neighbour *n = neighbours->items; n < neighbours->items + neighbours->count; n++) {
        bool is_near = n->distance.max == INFINITY;
        for (size_t i = 0; i < body->count && !is_near; i++)
            is_near = has_feature_within(contest, n->rule, body->items[i].position, n->distance.max, true);
        if (!is_near)
            return false;
        for (size_t i = 0; i < body->count; i++)
            if (has_feature_within(contest, n->rule, body->items[i].position, n->distance.min, false))
                return false;
    }
    return true;
}

static wg_filter try_filters(wg_entrant *e, wg_candidate *c)
{
    const wg_rule *rule = e->scatter.rule;
    if (!wg_candidate_passes(&e->scatter, c) || !wg_rule_has_neighbours(rule))
        return (wg_filter)c->fate;
    wg_filter fate = lay_out(e, c);
    const wg_body *body = standing_of(e, c)->body;
    return fate != WG_PASSED                        ? fate
           : !suits(e->contest, body, &rule->near)  ? WG_BY_NEAR
           : !suits(e->contest, body, &rule->avoid) ? WG_BY_AVOID
                                                    : WG_PASSED;
}

/* ---- The second round ---- */

static bool is_eligible(void *entrant, wg_candidate *c)
{
    return reaches(entrant, c, ELIGIBLE);
}

static bool is_near_landmark(const wg_entrant *e, wg_vec3 point, double reach)
{
    const wg_contest *contest = e->contest;
    wg_rect rect = wg_rect_grown((wg_rect){point.x, point.z, point.x, point.z}, reach);
    for (size_t i = 0; i < contest->prefabs.count; i++) {
        wg_rect bounds = wg_volume_rect(&contest->prefabs.items[i]->bounds);
        if (wg_rects_meet(&bounds, &rect))
            return true;
    }
    return wg_claims_are_near(&e->scatter, point, reach);
}

static wg_filter try_landmarks(const wg_entrant *e, const wg_candidate *c, const wg_body *body)
{
    wg_filter fate = WG_PASSED;
    for (size_t i = 0; e->scatter.claims && fate == WG_PASSED && i < body->part_count; i++)
        fate = wg_filter_solid_by_claims(&e->scatter, c, &body->parts[i].solid,
                                         wg_volume_rect(&body->parts[i].bounds));
    for (size_t i = 0; fate == WG_PASSED && i < e->contest->prefabs.count; i++)
        if (wg_bodies_intersect(e->contest->prefabs.items[i], body))
            fate = WG_BY_SOLID;
    return fate;
}

static wg_filter try_place(wg_entrant *e, const wg_candidate *c)
{
    const wg_scatter *s = &e->scatter;
    const wg_rule *rule = s->rule;
    if (rule->spacing > 0 &&
        (!has_buckets(e) || !wg_is_spaced_out(s, &e->buckets, c, &(wg_candidate_test){is_eligible, e})))
        return WG_BY_SPACING;
    /* Most are on open ground, and are never laid out. One that would not fit there has no solids to win
     * with. */
    if (!rule->is_solid)
        return WG_PASSED;
    double reach = wg_rule_solid_reach(rule, rule->scale.max);
    bool has_landmarks = s->claims || e->contest->prefabs.count > 0;
    if (!wg_obstacles_are_near(s, c, reach) && !(has_landmarks && is_near_landmark(e, c->point, reach)))
        return WG_PASSED;
    const wg_body *body = body_of(e, c);
    return !body ? WG_PASSED : wg_body_meets_obstacle(s, c, body) ? WG_BY_WALL : try_landmarks(e, c, body);
}

/* ---- The third round ---- */

static void list_circles(wg_entrant *e, wg_solid_circle *circles)
{
    const wg_rule *rule = e->scatter.rule;
    e->circles = circles;
    for (uint32_t i = 0; i < e->scatter.candidates.count; i++) {
        const wg_candidate *c = &e->scatter.candidates.items[i];
        circles[i] = (wg_solid_circle){c->point.x, c->point.z,
                                       wg_rule_solid_reach(rule, wg_throw_scale(rule, c->slot)), e->index, i};
    }
}

/* Holds the solids of all the entrant's candidates that may be judged. */
static wg_rect rect_of_judged(const wg_entrant *e)
{
    const wg_scatter *s = &e->scatter;
    bool judges_ring = e->contest->work->rings[e->index].placed > 0;
    wg_rect points = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const wg_candidate *c = s->candidates.items; c < s->candidates.items + s->candidates.count; c++)
        if (c->own || judges_ring)
            points = wg_rect_union(&points, &(wg_rect){c->point.x, c->point.z, c->point.x, c->point.z});
    return wg_rect_grown(points, wg_rule_solid_reach(s->rule, s->rule->scale.max));
}

/* Most rules place nothing here, and matter only where they can touch the solids of those that do, and that
 * they outrank. Without `override` those are the later ones. */
static bool enter_solid_rules(wg_contest *contest)
{
    const wg_chunk_work *work = contest->work;
    size_t count = work->rules.count;
    wg_rect *judged_from = WG_ARRAY(contest->arena, wg_rect, count + 1);
    if (!judged_from)
        return false;
    judged_from[count] = (wg_rect){INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = count; i-- > 0;) {
        judged_from[i] = judged_from[i + 1];
        if (!work->rules.items[i]->is_solid || work->rings[i].tried == WG_NO_RING ||
            work->rings[i].placed == WG_NO_RING)
            continue;
        if (!entrant_at(contest, i))
            return false;
        wg_rect own = rect_of_judged(contest->entrants[i]);
        judged_from[i] = wg_rect_union(&judged_from[i], &own);
    }
    for (size_t i = 0; i < count; i++) {
        const wg_rule *rule = work->rules.items[i];
        wg_rect judged = judged_from[rule->on_occupied == WG_OVERRIDE ? 0 : i];
        bool is_watched = work->rings[i].watched != WG_NO_RING;
        if (!rule->is_solid || work->rings[i].tried == WG_NO_RING || contest->entrants[i] ||
            (!is_watched && judged.min_x > judged.max_x))
            continue;
        wg_rect wanted = wg_rect_grown(judged, wg_rule_solid_reach(rule, rule->scale.max) +
                                                   wg_rule_spacing_reach(rule) + 0.01);
        if (!add_entrant(contest, i, is_watched ? NULL : &wanted))
            return false;
    }
    return true;
}

static const wg_solid_map *map_solids(wg_contest *contest)
{
    const wg_chunk_work *work = contest->work;
    if (!enter_solid_rules(contest))
        return NULL;
    size_t count = 0;
    int32_t ring = 0;
    for (size_t i = 0; i < work->rules.count; i++) {
        if (!contest->entrants[i] || !work->rules.items[i]->is_solid)
            continue;
        count += contest->entrants[i]->scatter.candidates.count;
        ring = work->rings[i].placed > ring ? work->rings[i].placed : ring;
    }
    wg_solid_circle *circles = WG_ARRAY(contest->arena, wg_solid_circle, count), *next = circles;
    for (size_t i = 0; circles && i < work->rules.count; i++) {
        wg_entrant *e = contest->entrants[i];
        if (e && e->scatter.rule->is_solid) {
            list_circles(e, next);
            next += e->scatter.candidates.count;
        }
    }
    wg_rect rect = wg_rect_grown(work->square, (ring + 2) * work->around.generator->world->cell_size);
    return circles ? wg_solid_map_of(circles, count, rect, contest->arena) : NULL;
}

/* Rank is `override`, and then the order of running. But a rule yields to whatever it may not displace. */
static bool outranks(const wg_rule *rule, const wg_rule *other)
{
    const wg_rule *later = rule->turn > other->turn ? rule : other, *earlier = later == rule ? other : rule;
    bool overrides = later->on_occupied == WG_OVERRIDE && earlier->on_occupied != WG_OVERRIDE &&
                     earlier->turn >= later->displaces_from;
    return rule == (overrides ? later : earlier);
}

typedef struct challenge {
    wg_entrant *entrant;
    const wg_candidate *candidate;
} challenge;

static bool touches(const wg_solid_circle *circle, const wg_volume *box)
{
    double x = wg_max(wg_max(box->min.x - circle->x, circle->x - box->max.x), 0);
    double z = wg_max(wg_max(box->min.z - circle->z, circle->z - box->max.z), 0);
    return x * x + z * z < circle->radius * circle->radius;
}

static bool beats(void *context, const wg_solid_circle *circle)
{
    const challenge *own = context;
    wg_entrant *e = own->entrant->contest->entrants[circle->rule];
    wg_candidate *rival = &e->scatter.candidates.items[circle->candidate];
    /* Pieces that join cut into each other at every bend. */
    if (e == own->entrant && e->scatter.rule->join)
        return false;
    if (e != own->entrant ? !outranks(e->scatter.rule, own->entrant->scatter.rule)
        : rival->fate == WG_UNTRIED
            ? wg_hash_unit(rival->slot) > own->candidate->rank * (1 + 1e-9)
            : rival->fate != WG_PASSED || !wg_candidate_outranks(rival, own->candidate))
        return false;
    /* Circles are loose, and to try a rival may take sampling its ground. */
    const wg_body *body = body_of(own->entrant, own->candidate);
    if (!body || !touches(circle, &body->bounds) || !wg_candidate_passes(&e->scatter, rival) ||
        (e == own->entrant && !wg_candidate_outranks(rival, own->candidate)))
        return false;
    const wg_body *other = body_of(e, rival);
    return other && wg_bodies_intersect(body, other) && reaches(e, rival, CONTENDING);
}

static wg_filter try_solids(wg_entrant *e, const wg_candidate *c)
{
    wg_contest *contest = e->contest;
    if (!e->scatter.rule->is_solid || (!contest->solids && !(contest->solids = map_solids(contest))))
        return WG_PASSED;
    const wg_solid_circle *circle = &e->circles[c - e->scatter.candidates.items];
    return wg_solid_map_any(contest->solids, circle, beats, &(challenge){e, c}) ? WG_BY_SOLID : WG_PASSED;
}

/* ---- All the rounds ---- */

static bool reaches(wg_entrant *e, wg_candidate *c, contest_round round)
{
    standing *own = standing_of(e, c);
    while (own->reached < round && !own->is_out) {
        uint8_t reached = own->reached;
        wg_filter fate = reached == UNJUDGED     ? try_filters(e, c)
                         : reached == ELIGIBLE   ? try_place(e, c)
                         : reached == CONTENDING ? try_solids(e, c)
                                                 : try_for_cell(e, c);
        assert(own->reached == reached);
        own->fate = (uint8_t)fate;
        own->is_out = fate != WG_PASSED;
        own->reached = (uint8_t)(reached + !own->is_out);
    }
    return own->reached >= round;
}

wg_entrant *wg_contest_enter(wg_chunk_work *work, size_t index)
{
    wg_arena *arena = work->around.generator->arena;
    if (!work->contest) {
        wg_contest contest = {
            .work = work, .arena = arena, .entrants = WG_ZEROED(arena, wg_entrant *, work->rules.count)};
        if (work->around.generator->world->places.count > 0)
            contest.prefabs = wg_bodies_of_places(work);
        work->contest = contest.entrants ? wg_arena_copy(arena, &contest, 1, sizeof contest) : NULL;
    }
    return work->contest ? entrant_at(work->contest, index) : NULL;
}

const wg_scatter *wg_entrant_scatter(const wg_entrant *entrant)
{
    return &entrant->scatter;
}

wg_filter wg_entrant_judge(wg_entrant *entrant, wg_candidate *candidate)
{
    return reaches(entrant, candidate, WINNING) ? WG_PASSED
                                                : (wg_filter)standing_of(entrant, candidate)->fate;
}

const wg_body *wg_entrant_body(const wg_entrant *entrant, const wg_candidate *candidate)
{
    return standing_of(entrant, candidate)->body;
}
