#include "server/gen/scatter/spacing.h"

#include <assert.h>

#include "server/gen/scatter/grid_candidates.h"

/* Candidates sorted into squares no smaller than the rule's reach, so that rivals are in the nine around. */
typedef struct buckets {
    double min_x, min_z, per_metre;
    int32_t side;
    uint32_t *first[2]; /* of those tried already, and of the rest: one more than a candidate's index, or 0 */
    uint32_t *next;
} buckets;

static wg_cell_coord bucket_of(const buckets *b, const wg_candidate *candidate)
{
    return (wg_cell_coord){(int32_t)wg_clamp((candidate->point.x - b->min_x) * b->per_metre, 0, b->side - 1),
                           (int32_t)wg_clamp((candidate->point.z - b->min_z) * b->per_metre, 0, b->side - 1)};
}

static bool fill_buckets(const wg_scatter *s, buckets *b)
{
    double cell_size = s->world->cell_size;
    double size = wg_max(wg_rule_spacing_reach(s->rule) + 0.01, cell_size);
    *b = (buckets){s->region.first.x * cell_size, s->region.first.z * cell_size, 1 / size,
                   .side = (int32_t)((s->region.last.x - s->region.first.x + 1) * cell_size / size) + 1};
    size_t count = (size_t)b->side * (size_t)b->side;
    b->first[0] = WG_ZEROED(s->around->generator->arena, uint32_t, 2 * count);
    b->next = WG_ARRAY(s->around->generator->arena, uint32_t, s->candidates.count);
    if (!b->first[0] || !b->next)
        return false;
    b->first[1] = b->first[0] + count;
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        wg_cell_coord at = bucket_of(b, &s->candidates.items[i]);
        uint32_t *first = &b->first[s->candidates.items[i].fate == WG_UNTRIED][at.z * b->side + at.x];
        b->next[i] = *first;
        *first = i + 1;
    }
    return true;
}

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
    if (rival->rank != own->rank ? rival->rank > own->rank : rival->slot > own->slot)
        return false;
    wg_vec3 between = wg_vec3_sub(wg_candidate_position(rule, rival), wg_candidate_position(rule, own));
    if (wg_on_terrain(s, rival) && wg_on_terrain(s, own))
        between.y = 0;
    return wg_vec3_dot(between, between) < rule->spacing * rule->spacing;
}

/* Its own bucket is searched first: in a crowd, one of the first few candidates there beats it. */
static bool is_beaten(const wg_scatter *s, const buckets *b, const wg_candidate *own, bool by_untried)
{
    static const wg_cell_coord steps[] = {{0, 0},   {-1, 0}, {1, 0},  {0, -1}, {0, 1},
                                          {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    wg_cell_coord at = bucket_of(b, own);
    for (const wg_cell_coord *step = steps; step < steps + WG_COUNT(steps); step++) {
        int32_t x = at.x + step->x, z = at.z + step->z;
        if (x < 0 || z < 0 || x >= b->side || z >= b->side)
            continue;
        for (uint32_t i = b->first[by_untried][z * b->side + x]; i > 0; i = b->next[i - 1])
            if (beats(s, &s->candidates.items[i - 1], own))
                return true;
    }
    return false;
}

void wg_space_out(wg_scatter *scatter)
{
    assert(scatter->rule->spacing > 0);
    buckets b;
    bool *wins = WG_ARRAY(scatter->around->generator->arena, bool, scatter->candidates.count);
    size_t count = wins && fill_buckets(scatter, &b) ? scatter->candidates.count : 0;
    wg_candidate *all = scatter->candidates.items;
    for (size_t i = 0; i < count; i++)
        wins[i] =
            all[i].own && !is_beaten(scatter, &b, &all[i], false) && !is_beaten(scatter, &b, &all[i], true);
    scatter->candidates.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (wins[i])
            all[scatter->candidates.count++] = all[i];
        else if (all[i].own && scatter->trace)
            scatter->trace->counts[WG_BY_SPACING]++;
    }
}
