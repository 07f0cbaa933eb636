/* The blending of biomes. It works on blocks of samples, since in most of a tile only one or two biomes have
 * a claim. */
#include "server/gen/base/kernels.h"

#include "proto/base/wide.h"

enum { KEPT = 4, BLOCK = 12, MOST_CLAIMS = 4 * WG_MAX_BIOMES };

/* A biome that has a claim somewhere in a block. */
typedef struct claimant {
    const wg_contender *biome;
    wf *claims; /* for each vector */
} claimant;

typedef struct block {
    size_t first;   /* sample */
    size_t vectors; /* at most BLOCK, and so few that the claims of all contenders fit */
    wf claims[MOST_CLAIMS];
    claimant claimants[WG_MAX_BIOMES];
    size_t claimant_count;
} block;

static inline wf squared(wf v)
{
    return v * v;
}

static inline wf cubic_at(const wg_curve_segment *segment, wf time)
{
    wf u = (time - segment->start) * segment->rate;
    return ((u * segment->cubic[3] + segment->cubic[2]) * u + segment->cubic[1]) * u + segment->cubic[0];
}

static inline wf curve_at(const wg_curve *curve, wf base)
{
    wf time = wf_clamp(base, curve->segments[0].start, curve->end);
    wf value = cubic_at(&curve->segments[0], time);
    for (size_t i = 1; i < curve->count; i++)
        value = wf_pick(time >= curve->segments[i].start, cubic_at(&curve->segments[i], time), value);
    return value;
}

static void measure_distances(const wg_blend_task *task, const wg_climate_point *point, size_t first,
                              size_t vectors, wf *restrict distances, wf *restrict nearest)
{
    /* Most biomes name three fields or fewer, whose loop is then unrolled. */
    const size_t count = point->count;
    const wf start = wf_all(point->painted ? 1e12F : 0);
    for (size_t v = 0, at = first; v < vectors; v++, at += WG_LANES) {
        wf sum = start;
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++)
            if (i < count)
                sum += squared(wf_load(task->climate[point->fields[i]] + at) - point->values[i]);
        for (size_t i = 3; i < count; i++)
            sum += squared(wf_load(task->climate[point->fields[i]] + at) - point->values[i]);
        distances[v] = wf_sqrt(sum);
        nearest[v] = wf_min(nearest[v], distances[v]);
    }
}

/* Turns a biome's distances into its claims. False if they are all 0. */
static bool stake_claims(const wg_blend_task *task, const wg_contender *biome, size_t first, size_t vectors,
                         const wf *nearest, wf *restrict claims)
{
    wf most = {0};
    for (size_t v = 0, at = first; v < vectors; v++, at += WG_LANES) {
        wf s = wf_max(1 - (claims[v] - nearest[v]) * task->inverse_width, wf_all(0));
        claims[v] = wf_max(s * s - task->threshold, wf_all(0));
        if (task->cover)
            claims[v] *= 1 - wf_load(task->cover + at);
        if (biome->painted)
            claims[v] += wf_load(biome->painted + at);
        most = wf_max(most, claims[v]);
    }
    return wi_any(most > 0);
}

static void find_claimants(const wg_blend_task *task, block *self)
{
    wf nearest[BLOCK];
    for (size_t v = 0; v < BLOCK; v++)
        nearest[v] = wf_all(1e9F);
    for (size_t i = 0; i < task->contender_count; i++)
        measure_distances(task, task->contenders[i].climate, self->first, self->vectors,
                          self->claims + i * self->vectors, nearest);
    self->claimant_count = 0;
    for (size_t i = 0; i < task->contender_count; i++) {
        claimant one = {&task->contenders[i], self->claims + i * self->vectors};
        self->claimants[self->claimant_count] = one;
        self->claimant_count +=
            stake_claims(task, one.biome, self->first, self->vectors, nearest, one.claims);
    }
}

/* Keeps the `count` greatest values seen in each lane, greatest first. */
static inline void rank(wf *top, size_t count, wf value)
{
#pragma GCC unroll 5
    for (size_t i = 0; i < count; i++) {
        wf greater = wf_max(top[i], value);
        value = wf_min(top[i], value);
        top[i] = greater;
    }
}

/* Leaves at most KEPT claims on each sample of one vector. */
static void trim_claims(const block *self, size_t v)
{
    const claimant *end = self->claimants + self->claimant_count;
    wf top[KEPT + 1] = {{0}};
    for (const claimant *c = self->claimants; c < end; c++)
        rank(top, KEPT + 1, c->claims[v] * c->biome->priority);
    if (!wi_any(top[KEPT] > 0))
        return;
    for (const claimant *c = self->claimants; c < end; c++) {
        wf scaled = c->claims[v] * c->biome->priority;
        wf rest = wf_max(c->claims[v] - top[KEPT] / c->biome->priority, wf_all(1e-30F));
        c->claims[v] =
            wf_pick((scaled > top[KEPT]) | ((scaled == top[0]) & (top[0] == top[KEPT])), rest, wf_all(0));
    }
}

/* A weight and an id in one number, which a float holds exactly and which sorts by weight, then
 * by lower id. */
static inline wf ranking_key(wf weight, uint8_t id)
{
    return wf_from(wi_from(weight * (255 * 128)) << 8 | (255 - id));
}

/* `count` is how many of `top` there are. */
static inline void store_top(const wg_blend_task *task, size_t at, const wf *top, size_t count)
{
    wi ids = 255 - (wi_from(top[0]) & 255);
    wi weights = {0};
    wi rest = 255 - weights;
#pragma GCC unroll 3
    for (size_t slot = 1; slot < KEPT; slot++) {
        /* The lesser weights round down and the heaviest takes what is left, so it stays the heaviest. */
        wi key = slot < count ? wi_from(top[slot]) : (wi){0};
        wi weight = key >> 15;
        ids |= (wi)((wu)((~key | (weight == 0)) & 255) << (8 * slot));
        weights |= (wi)((wu)weight << (8 * slot));
        rest -= weight;
    }
    wf_store(task->ids + at, (wf)ids);
    wf_store(task->weights + at, (wf)(weights | rest));
}

/* `count` is that of the claimants. Where it is a constant, the loops over them unroll. */
static inline __attribute__((always_inline)) void blend_block(const wg_blend_task *task, const block *self,
                                                              size_t count)
{
    const size_t kept = count == 2 ? 2 : KEPT;
    for (size_t v = 0, at = self->first; v < self->vectors; v++, at += WG_LANES) {
        if (count > KEPT)
            trim_claims(self, v);
        wf sum = {0}, shape = {0}, top[KEPT] = {{0}}, base = wf_load(task->base + at);
        for (size_t i = 0; i < count; i++)
            sum += self->claimants[i].claims[v];
        for (size_t i = 0; i < count; i++) {
            const claimant *c = &self->claimants[i];
            if (count > KEPT && !wi_any(c->claims[v] > 0))
                continue;
            wf weight = c->claims[v] / sum;
            shape += weight * curve_at(&c->biome->curve, base);
            rank(top, kept, ranking_key(weight, c->biome->id));
        }
        /* Adding zero turns -0 into 0, whichever way it came about. */
        wf_store(task->heights + at, base * task->height * shape + 0);
        store_top(task, at, top, kept);
    }
}

static inline void fill_alone(const wg_blend_task *task, const wg_curve *curve, uint8_t id, size_t first,
                              size_t end)
{
    wu ids = (0xffffff00U | id) + (wu){0};
    for (size_t at = first; at < end; at += WG_LANES) {
        wf base = wf_load(task->base + at);
        wf_store(task->heights + at, base * task->height * curve_at(curve, base) + 0);
        wf_store(task->ids + at, (wf)ids);
        wf_store(task->weights + at, (wf)(255 + (wi){0}));
    }
}

/* A tile mostly reaches one segment of a curve, and a copy of that stays in registers. */
static inline void blend_alone(const wg_blend_task *task, const wg_contender *biome, size_t first, size_t end)
{
    wg_curve_segment only = biome->curve.segments[0];
    if (biome->curve.count == 1)
        fill_alone(task, &(wg_curve){&only, 1, biome->curve.end}, biome->id, first, end);
    else
        fill_alone(task, &biome->curve, biome->id, first, end);
}

void WG_KERNEL(blend)(const wg_blend_task *shared)
{
    /* A copy that the stores below cannot alias. */
    const wg_blend_task task = *shared;
    if (task.contender_count == 1) {
        blend_alone(&task, task.contenders, 0, task.count);
        return;
    }
    size_t most = task.contender_count * BLOCK <= MOST_CLAIMS ? BLOCK : MOST_CLAIMS / task.contender_count;
    block self; /* too large to zero */
    for (self.first = 0; self.first < task.count; self.first += most * WG_LANES) {
        size_t left = (task.count - self.first + WG_LANES - 1) / WG_LANES;
        self.vectors = left < most ? left : most;
        find_claimants(&task, &self);
        if (self.claimant_count == 1)
            blend_alone(&task, self.claimants[0].biome, self.first, self.first + self.vectors * WG_LANES);
        else if (self.claimant_count == 2)
            blend_block(&task, &self, 2);
        else
            blend_block(&task, &self, self.claimant_count);
    }
}
