#include "server/gen/scatter/candidates/buckets.h"

bool wg_buckets_fill(wg_buckets *b, const wg_scatter *s)
{
    double cell_size = s->world->cell_size;
    double size = wg_max(wg_rule_spacing_reach(s->rule) + 0.01, cell_size);
    *b = (wg_buckets){s->region.first.x * cell_size, s->region.first.z * cell_size, 1 / size,
                      .side = (int32_t)((s->region.last.x - s->region.first.x + 1) * cell_size / size) + 1};
    size_t count = (size_t)b->side * (size_t)b->side;
    b->first[0] = WG_ZEROED(s->around->generator->arena, uint32_t, 2 * count);
    b->next = WG_ARRAY(s->around->generator->arena, uint32_t, s->candidates.count);
    if (!b->first[0] || !b->next)
        return false;
    b->first[1] = b->first[0] + count;
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        const wg_candidate *c = &s->candidates.items[i];
        wg_cell_coord at = wg_bucket_at(b, c->point.x, c->point.z);
        uint32_t *first = &b->first[c->fate == WG_UNTRIED][at.z * b->side + at.x];
        b->next[i] = *first;
        *first = i + 1;
    }
    return true;
}

wg_bucket_walk wg_bucket_walk_start(const wg_buckets *buckets, const wg_scatter *scatter, wg_rect rect)
{
    wg_cells range = {wg_bucket_at(buckets, rect.min_x, rect.min_z),
                      wg_bucket_at(buckets, rect.max_x, rect.max_z)};
    return (wg_bucket_walk){
        buckets, scatter->candidates.items, rect, range, {range.first.x - 1, range.first.z}, false, 0};
}

static bool next_bucket(wg_bucket_walk *walk)
{
    if (++walk->at.x > walk->range.last.x) {
        walk->at.x = walk->range.first.x;
        walk->at.z++;
    }
    if (walk->at.z > walk->range.last.z) {
        if (walk->untried)
            return false;
        walk->untried = true;
        walk->at = walk->range.first;
    }
    walk->entry = walk->buckets->first[walk->untried][walk->at.z * walk->buckets->side + walk->at.x];
    return true;
}

wg_candidate *wg_bucket_walk_next(wg_bucket_walk *walk)
{
    do {
        while (walk->entry > 0) {
            wg_candidate *c = &walk->candidates[walk->entry - 1];
            walk->entry = walk->buckets->next[walk->entry - 1];
            if (wg_rect_holds(&walk->rect, c->point.x, c->point.z))
                return c;
        }
    } while (next_bucket(walk));
    return NULL;
}
