/* A run of random numbers from one seed. Each stage has its own, so that changing one leaves the others
 * alone. */
#ifndef WG_DICE_H
#define WG_DICE_H

#include "proto/base/hash.h"
#include "server/world/definition/ranges.h"

typedef struct wg_dice {
    uint64_t seed;
    uint64_t throws;
} wg_dice;

static inline wg_dice wg_dice_for(uint64_t seed, uint64_t purpose)
{
    return (wg_dice){wg_hash_number(seed, purpose), 0};
}

/* The next random number. Never throw twice in one expression: C leaves the order of arguments and
 * initialisers open. */
static inline uint64_t wg_throw(wg_dice *dice)
{
    return wg_hash_number(dice->seed, dice->throws++);
}

static inline bool wg_throw_chance(wg_dice *dice, double chance)
{
    return wg_hash_unit(wg_throw(dice)) < chance;
}

/* Both ends are included. */
static inline int wg_throw_between(wg_dice *dice, int least, int most)
{
    return least + (int)wg_hash_below(wg_throw(dice), (uint32_t)(most - least + 1));
}

static inline int wg_throw_count(wg_dice *dice, wg_range range)
{
    return wg_throw_between(dice, (int)range.min, (int)range.max);
}

/* The number in `range` that a hash stands for. */
static inline double wg_pick_in_range(wg_range range, uint64_t hash)
{
    return range.min + (range.max - range.min) * wg_hash_unit(hash);
}

/* The index of one item of a list that is not empty, each as likely as its `weight`. */
#define WG_BY_WEIGHT(list, hash) wg_by_weight(&(list).items->weight, (list).count, sizeof *(list).items, hash)

static inline double wg_weight_at(const double *first, size_t index, size_t stride)
{
    return *(const double *)(const void *)((const char *)first + index * stride);
}

static inline size_t wg_by_weight(const double *first, size_t count, size_t stride, uint64_t hash)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += wg_weight_at(first, i, stride);
    double left = wg_hash_unit(hash) * total;
    size_t chosen = 0;
    while (chosen + 1 < count && (left -= wg_weight_at(first, chosen, stride)) >= 0)
        chosen++;
    return chosen;
}

#endif
