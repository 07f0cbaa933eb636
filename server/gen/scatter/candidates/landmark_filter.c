#include "server/gen/scatter/candidates/landmark_filter.h"

#include "server/world/definition/rings.h"

/* A pivot is rounded, and so may be just outside an edge that it is meant to be on. */
static const double rounding = 0.001;

static wg_rect rect_round(wg_vec3 point, double reach)
{
    return wg_rect_grown((wg_rect){point.x, point.z, point.x, point.z}, reach);
}

static bool is_ground_of(const wg_rule *rule, const wg_claim *claim)
{
    for (size_t i = 0; i < rule->targeted_landmarks.count; i++)
        if (rule->targeted_landmarks.items[i].place == claim->place &&
            rule->targeted_landmarks.items[i].plot == claim->plot)
            return true;
    return false;
}

/* Those of `cells` that are within `reach` of any claim; or with a rule, of any that is among its grounds. */
static wg_cells cells_near(const wg_scatter *s, wg_cells cells, const wg_claims *claims, const wg_rule *rule,
                           double reach)
{
    wg_rect all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const wg_claim *claim = claims->items; claim < claims->items + claims->count; claim++)
        if (!rule || is_ground_of(rule, claim))
            all = wg_rect_union(&all, &claim->bounds);
    if (all.min_x > all.max_x)
        return (wg_cells){{0, 0}, {-1, -1}};
    all = wg_rect_grown(all, reach + s->rule->stray + 0.01);
    return wg_cells_within(cells, &all, s->world->cell_size);
}

wg_cells wg_mind_landmarks(wg_scatter *s, const wg_claims *claims, wg_cells cells)
{
    const wg_rule *rule = s->rule;
    const wg_generator *generator = s->around->generator;
    s->claims = claims->count > 0 ? claims : NULL;
    s->minds_landmarks = s->claims || rule->only_on_landmarks;
    wg_rect rect = wg_cells_rect(cells, s->world->cell_size);
    if (rule->only_on_landmarks)
        cells = cells_near(s, cells, claims, rule, 0);
    if (rule->distances.count == 0 || !wg_has_cells(cells))
        return cells;
    wg_claims *measured = WG_ARRAY(generator->arena, wg_claims, rule->distances.count);
    if (!(s->measured = measured))
        return (wg_cells){{0, 0}, {-1, -1}};
    for (size_t i = 0; i < rule->distances.count; i++) {
        const wg_landmark_distance *entry = &rule->distances.items[i];
        double reach = entry->is_avoided ? entry->distance.min : entry->distance.max;
        measured[i] = wg_claims_of(generator, &entry->landmark,
                                   wg_rect_grown(rect, reach + rule->stray + wg_rule_pivot_reach(rule)));
        s->minds_landmarks |= measured[i].count > 0 || !entry->is_avoided;
        if (!entry->is_avoided && !s->trace)
            cells = cells_near(s, cells, &measured[i], NULL, reach + rule->offset);
    }
    return cells;
}

const wg_claim *wg_targeted_claim_at(const wg_scatter *s, wg_vec3 point)
{
    if (!s->claims || s->rule->targeted_landmarks.count == 0)
        return NULL;
    wg_claim_walk walk = wg_claim_walk_start(s->claims, rect_round(point, rounding));
    for (const wg_claim *claim; (claim = wg_claim_walk_next(&walk));)
        if (is_ground_of(s->rule, claim) && wg_claim_holds(claim, point, rounding))
            return claim;
    return NULL;
}

bool wg_is_on_plot(const wg_scatter *s, wg_vec3 point)
{
    if (!s->claims)
        return false;
    wg_claim_walk walk = wg_claim_walk_start(s->claims, rect_round(point, rounding));
    for (const wg_claim *claim; (claim = wg_claim_walk_next(&walk));)
        if (claim->plot && wg_claim_holds(claim, point, rounding))
            return true;
    return false;
}

/* What becomes of a candidate that is in a claim. `ground` is the one of the rule's own that it is on. */
static wg_filter fate_in(const wg_scatter *s, const wg_candidate *c, const wg_claim *claim,
                         const wg_claim *ground)
{
    const wg_rule *rule = s->rule;
    if (!claim->is_tube && !wg_on_terrain(s, c))
        return WG_PASSED;
    if (wg_claim_is_way(claim))
        return WG_BY_PATH;
    bool is_welcome = claim->plot
                          ? rule->lines.count > 0 || is_ground_of(rule, claim)
                          : (ground && ground->plot) || (rule->places_entered >> claim->place->index & 1);
    return is_welcome ? WG_PASSED : WG_BY_PLACE;
}

wg_filter wg_filter_by_claims(const wg_scatter *s, const wg_candidate *c, wg_vec3 point)
{
    const wg_rule *rule = s->rule;
    const wg_claim *ground = wg_targeted_claim_at(s, point);
    if (rule->only_on_landmarks && !ground)
        return WG_BY_PLACE;
    if (!s->claims)
        return WG_PASSED;
    /* Furniture is turned only after this, so it keeps off by as far as it could reach. */
    double margin = rule->targets.items[c->target].furnished ? rule->bulk : 0;
    wg_claim_walk walk = wg_claim_walk_start(s->claims, rect_round(point, margin));
    for (const wg_claim *claim; (claim = wg_claim_walk_next(&walk));) {
        wg_filter fate = fate_in(s, c, claim, ground);
        if (fate != WG_PASSED && wg_claim_holds(claim, point, margin))
            return fate;
    }
    return WG_PASSED;
}

static bool is_within(const wg_claims *claims, wg_vec3 point, double distance)
{
    wg_rect reach = rect_round(point, distance);
    for (const wg_claim *claim = claims->items; distance > 0 && claim < claims->items + claims->count;
         claim++)
        if (wg_rects_meet(&claim->bounds, &reach) && wg_claim_distance(claim, point) < distance)
            return true;
    return false;
}

wg_filter wg_filter_by_landmarks(const wg_scatter *s, const wg_candidate *c, wg_vec3 point)
{
    wg_filter fate = wg_filter_by_claims(s, c, point);
    for (size_t i = 0; fate == WG_PASSED && i < s->rule->distances.count; i++) {
        const wg_landmark_distance *entry = &s->rule->distances.items[i];
        if (is_within(&s->measured[i], point, entry->distance.min) ||
            (!entry->is_avoided && !is_within(&s->measured[i], point, entry->distance.max)))
            fate = entry->is_avoided ? WG_BY_AVOID : WG_BY_NEAR;
    }
    return fate;
}

bool wg_claims_are_near(const wg_scatter *s, wg_vec3 point, double reach)
{
    if (!s->claims)
        return false;
    wg_claim_walk walk = wg_claim_walk_start(s->claims, rect_round(point, reach));
    return wg_claim_walk_next(&walk) != NULL;
}

wg_filter wg_filter_solid_by_claims(const wg_scatter *s, const wg_candidate *c, const wg_solid *solid,
                                    wg_rect bounds)
{
    const wg_claim *ground = wg_targeted_claim_at(s, c->point);
    wg_claim_walk walk = wg_claim_walk_start(s->claims, bounds);
    for (const wg_claim *claim; (claim = wg_claim_walk_next(&walk));) {
        wg_filter fate = fate_in(s, c, claim, ground);
        if (fate != WG_PASSED && wg_claim_meets_solid(claim, solid))
            return fate;
    }
    return WG_PASSED;
}
