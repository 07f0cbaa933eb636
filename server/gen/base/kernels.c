/* The blending of biomes, and the table of all kernels. */
#include "server/gen/base/kernels.h"

#include "proto/base/wide.h"

enum { KEPT = 4 };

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

static inline wf climate_distance(const wg_blend_task *task, const wg_climate_point *point, size_t at)
{
    wf sum = wf_all(point->painted ? 1e12F : 0);
    for (size_t i = 0; i < point->count; i++) {
        wf difference = wf_load(task->climate[point->fields[i]] + at) - point->values[i];
        sum += difference * difference;
    }
    return wf_sqrt(sum);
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

/* Fills `claims`, and returns their sum. */
static inline wf weigh(const wg_blend_task *task, size_t at, wf *claims)
{
    size_t count = task->contender_count;
    wf nearest = wf_all(1e9F);
    for (size_t i = 0; i < count; i++) {
        claims[i] = climate_distance(task, task->contenders[i].climate, at);
        nearest = wf_min(nearest, claims[i]);
    }
    wf sum = {0};
    for (size_t i = 0; i < count; i++) {
        wf s = wf_max(1 - (claims[i] - nearest) * task->inverse_width, wf_all(0));
        claims[i] = wf_max(s * s - task->threshold, wf_all(0));
        if (task->cover)
            claims[i] *= 1 - wf_load(task->cover + at);
        if (task->contenders[i].painted)
            claims[i] += wf_load(task->contenders[i].painted + at);
        sum += claims[i];
    }
    if (count <= KEPT)
        return sum;

    wf top[KEPT + 1] = {{0}};
    for (size_t i = 0; i < count; i++)
        rank(top, KEPT + 1, claims[i] * task->contenders[i].priority);
    if (!wi_any(top[KEPT] > 0))
        return sum;
    sum = wf_all(0);
    for (size_t i = 0; i < count; i++) {
        float priority = task->contenders[i].priority;
        wf rest = wf_max(claims[i] - top[KEPT] / priority, wf_all(1e-30F));
        claims[i] = wf_pick((claims[i] * priority > top[KEPT]) |
                                ((claims[i] * priority == top[0]) & (top[0] == top[KEPT])),
                            rest, wf_all(0));
        sum += claims[i];
    }
    return sum;
}

/* A weight and an id in one number, which a float holds exactly and which sorts by weight, then
 * by lower id. */
static inline wf ranking_key(wf weight, uint8_t id)
{
    return wf_from(wi_from(weight * (255 * 128)) << 8 | (255 - id));
}

static inline void store_top(const wg_blend_task *task, size_t at, const wf *top)
{
    wi ids = 255 - (wi_from(top[0]) & 255);
    wi weights = {0};
    wi rest = 255 - weights;
#pragma GCC unroll 3
    for (int slot = 1; slot < KEPT; slot++) {
        /* The lesser weights round down and the heaviest takes what is left, so it stays the heaviest. */
        wi key = wi_from(top[slot]);
        wi weight = key >> 15;
        ids |= (wi)((wu)((~key | (weight == 0)) & 255) << (8 * slot));
        weights |= (wi)((wu)weight << (8 * slot));
        rest -= weight;
    }
    wf_store(task->ids + at, (wf)ids);
    wf_store(task->weights + at, (wf)(weights | rest));
}

static void blend_alone(const wg_blend_task *task)
{
    const wg_contender *biome = &task->contenders[0];
    wu ids = (0xffffff00U | biome->id) + (wu){0};
    for (size_t at = 0; at < task->count; at += WG_LANES) {
        wf base = wf_load(task->base + at);
        wf_store(task->heights + at, base * task->height * curve_at(&biome->curve, base) + 0);
        wf_store(task->ids + at, (wf)ids);
        wf_store(task->weights + at, (wf)(255 + (wi){0}));
    }
}

static void blend(const wg_blend_task *shared)
{
    /* A copy that the stores below cannot alias. */
    const wg_blend_task task = *shared;
    if (task.contender_count == 1) {
        blend_alone(&task);
        return;
    }
    wf claims[WG_MAX_BIOMES];
    for (size_t at = 0; at < task.count; at += WG_LANES) {
        wf sum = weigh(&task, at, claims);
        wf base = wf_load(task.base + at);
        wf shape = {0};
        wf top[KEPT] = {{0}};
        for (size_t i = 0; i < task.contender_count; i++) {
            if (!wi_any(claims[i] > 0))
                continue;
            wf weight = claims[i] / sum;
            shape += weight * curve_at(&task.contenders[i].curve, base);
            rank(top, KEPT, ranking_key(weight, task.contenders[i].id));
        }
        /* Adding zero turns -0 into 0, whichever way it came about. */
        wf_store(task.heights + at, base * task.height * shape + 0);
        store_top(&task, at, top);
    }
}

static void pack(const uint8_t *ids, const uint8_t *weights, size_t count, float *packed)
{
    typedef uint8_t wb __attribute__((vector_size(WG_LANES)));
    for (size_t at = 0; at < count; at += WG_LANES) {
        size_t lanes = count - at < WG_LANES ? count - at : WG_LANES;
        wb id = {0}, weight = {0};
        memcpy(&id, ids + at, lanes);
        memcpy(&weight, weights + at, lanes);
        wf share = wf_min(wf_from(__builtin_convertvector(weight, wi)) / 255, wf_all(255.0F / 256));
        wf value = wf_pick(share > 0, wf_from(__builtin_convertvector(id, wi)) + share, wf_all(0));
        memcpy(packed + at, &value, lanes * sizeof(float));
    }
}

#define WG_QUOTE(name) #name
#define WG_DEFINE_KERNELS_NAMED(name)                                 \
    const wg_kernels wg_kernels_##name = {WG_QUOTE(name),             \
                                          WG_KERNEL(noise),           \
                                          WG_KERNEL(noise_at_points), \
                                          WG_KERNEL(cells),           \
                                          WG_KERNEL(calculate),       \
                                          WG_KERNEL(spline),          \
                                          WG_KERNEL(widen),           \
                                          WG_KERNEL(narrow),          \
                                          blend,                      \
                                          pack,                       \
                                          WG_KERNEL(gullies),         \
                                          WG_KERNEL(weave),           \
                                          WG_KERNEL(roll),            \
                                          WG_KERNEL(land),            \
                                          WG_KERNEL(pose)}
#define WG_DEFINE_KERNELS(name) WG_DEFINE_KERNELS_NAMED(name)
WG_DEFINE_KERNELS(WG_KERNELS);
