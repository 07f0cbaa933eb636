#include "server/gen/scatter/candidates/spacing.h"

#include <assert.h>

#include "server/gen/scatter/candidates/grid_candidates.h"

static bool beats(const wg_scatter *s, wg_candidate *rival, const wg_candidate *own)
{
    const wg_rule *rule = s->rule;
    /* Trying a neighbour's candidate means sampling its ground, so it is put off until nothing cheaper can
     * tell. Its rank is never below its roll. */
    double dx = rival->point.x - own->point.x;
    double dz = rival->point.z - own->point.z;
    double reach = wg_rule_spacing_reach(rule) + 0.01;
    if (rival == own || dx * dx + dz * dz >= reach * reach ||
        (rival->fate == WG_UNTRIED && wg_hash_unit(rival->slot) > own->rank * (1 + 1e-9)) ||
        !wg_candidate_passes(s, rival))
        return false;
    if (!wg_candidate_outranks(rival, own))
        return false;
    wg_vec3 between = wg_vec3_sub(wg_candidate_position(rule, rival), wg_candidate_position(rule, own));
    if (wg_on_terrain(s, rival) && wg_on_terrain(s, own))
        between.y = 0;
    return wg_vec3_dot(between, between) < rule->spacing * rule->spacing;
}

/* Its own bucket is searched first: in a crowd, one of the first few candidates there beats it. */
static bool is_beaten(const wg_scatter *s, const wg_buckets *b, const wg_candidate *own, bool by_untried,
                      const wg_candidate_test *test)
{
    static const wg_cell_coord steps[] = {{0, 0},   {-1, 0}, {1, 0},  {0, -1}, {0, 1},
                                          {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    wg_cell_coord at = wg_bucket_at(b, own->point.x, own->point.z);
    for (const wg_cell_coord *step = steps; step < steps + WG_COUNT(steps); step++) {
        int32_t x = at.x + step->x, z = at.z + step->z;
        if (x < 0 || z < 0 || x >= b->side || z >= b->side)
            continue;
        for (uint32_t i = b->first[by_untried][z * b->side + x]; i > 0; i = b->next[i - 1])
            if (beats(s, &s->candidates.items[i - 1], own) &&
                (!test || test->passes(test->context, &s->candidates.items[i - 1])))
                return true;
    }
    return false;
}

bool wg_is_spaced_out(const wg_scatter *scatter, const wg_buckets *buckets, const wg_candidate *candidate,
                      const wg_candidate_test *test)
{
    return !is_beaten(scatter, buckets, candidate, false, test) &&
           !is_beaten(scatter, buckets, candidate, true, test);
}

void wg_space_out(wg_scatter *scatter)
{
    assert(scatter->rule->spacing > 0);
    wg_buckets b;
    bool *wins = WG_ARRAY(scatter->around->generator->arena, bool, scatter->candidates.count);
    size_t count = wins && wg_buckets_fill(&b, scatter) ? scatter->candidates.count : 0;
    wg_candidate *all = scatter->candidates.items;
    for (size_t i = 0; i < count; i++)
        wins[i] = all[i].own && wg_is_spaced_out(scatter, &b, &all[i], NULL);
    scatter->candidates.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (wins[i])
            all[scatter->candidates.count++] = all[i];
        else if (all[i].own && scatter->trace)
            scatter->trace->counts[WG_BY_SPACING]++;
    }
}
